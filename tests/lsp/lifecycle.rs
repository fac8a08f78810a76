//! Startup, shutdown, and input that must not terminate the server.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::{PUZZLE, URI};

fn assert_serves(editor: &mut Editor) {
    editor.open_document(URI, PUZZLE);
    assert_eq!(editor.request_lens_titles(URI), ["6 moves"]);
}

#[test]
fn exit_ends_the_server_while_its_input_is_open() {
    for (sends_shutdown, params) in [(true, json!({})), (true, Value::Null), (false, json!({}))] {
        let mut editor = Editor::start_as_client("eglot");
        if sends_shutdown {
            editor.request_result("shutdown", params.clone());
        }
        editor.send_notification("exit", params);
        assert_eq!(editor.wait_for_exit(), Some(i32::from(!sends_shutdown)));
    }
}

#[test]
fn the_server_exits_when_its_input_closes() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, crate::UNDECIDED_PUZZLE);
    editor.close_input();
    assert_eq!(editor.wait_for_exit(), Some(1));
}

#[test]
#[cfg(target_os = "linux")]
fn the_server_exits_with_the_editor_process_while_its_input_is_open() {
    let mut editor_process = std::process::Command::new("sleep").arg("100").spawn().unwrap();
    let mut editor =
        Editor::start_with_params(json!({ "capabilities": {}, "processId": editor_process.id() }));
    assert_serves(&mut editor);
    editor_process.kill().unwrap();
    editor_process.wait().unwrap();
    assert_eq!(editor.wait_for_exit(), Some(1));
}

#[test]
fn initialized_needs_no_params_and_requests_need_initialize() {
    let mut editor = Editor::spawn();
    let early_request_id =
        editor.send_request("textDocument/codeLens", json!({ "textDocument": { "uri": URI } }));
    assert_eq!(editor.wait_for_response(early_request_id)["error"]["code"], -32002);
    editor.request_result("initialize", json!({ "capabilities": crate::editor::load_capabilities("helix"), "rootUri": null, "initializationOptions": 3 }));
    editor.write_frame(r#"{"jsonrpc":"2.0","method":"initialized"}"#);
    editor.wait_for_message(|message| message["method"] == "client/registerCapability");
}

#[test]
fn malformed_frames_are_dropped() {
    let mut editor = Editor::start_as_client("none");
    for bytes in [
        &b"Content-Length: 5\r\n\r\n{oops"[..],
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: 99999999999999\r\n\r\n{}",
        b"Content-Length: 3\r\n\r\n{\"too\": \"long\"}",
        b"Content-Type: text\r\n\r\n",
        b"Content-Length: 2\r\n\r\n[]",
        b"Content-Length: 13\r\n\r\n{\"method\": 7}",
        b"Content-Length: 38\r\n\r\n{\"jsonrpc\":\"2.0\",\"id\":99,\"result\":{} }",
        b"just noise\n",
    ] {
        editor.write_bytes(bytes);
        assert_serves(&mut editor);
    }
    editor.send_notification("textDocument/didChange", json!({ "textDocument": 1 }));
    editor.replace_range("untitled:never-opened", (0, 0), (0, 0), "x");
    let invalid_request_id =
        editor.send_request("textDocument/hover", json!({ "position": "here" }));
    assert_eq!(editor.wait_for_response(invalid_request_id)["error"]["code"], -32602);
    assert_serves(&mut editor);
}

#[test]
fn a_large_board_is_solved_in_the_pool() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(
        URI,
        &format!(
            "100 100\n321{}@\n{}",
            "#".repeat(96),
            format!("{}\n", "#".repeat(100)).repeat(99)
        ),
    );
    editor.wait_for_codes_via(URI, &[&["board-size"]], &["unsolvable", "board-size"]);
}
