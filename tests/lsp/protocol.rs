//! Details of LSP 3.17 that strict clients depend on.

use serde_json::{Value, json};

use crate::editor::{Editor, build_position_params, build_range};
use crate::workspace::create_test_directory;
use crate::{PUZZLE, URI};

#[test]
fn a_new_dialect_refreshes_tokens_with_a_request_that_has_no_params() {
    let (directory, uri) = create_test_directory(&[("a.snake", PUZZLE)]);
    let mut editor = Editor::start_in_workspace("vscode", directory.path());
    editor.open_document(&uri("a.snake"), PUZZLE);
    assert_eq!(editor.request_lens_titles(&uri("a.snake")), ["6 moves"]);
    std::fs::write(directory.path().join("snake.toml"), "dialect = 'kattis'").unwrap();
    for method in ["workspace/semanticTokens/refresh", "workspace/codeLens/refresh"] {
        assert_eq!(
            editor.wait_for_message(|message| message["method"] == method).get("params"),
            None
        );
    }
}

#[test]
fn a_lens_of_a_closed_file_resolves_to_a_lens() {
    let lens = json!({ "range": build_range((0, 0), (0, 3)), "data": URI });
    let resolved =
        Editor::start_as_client("vscode").request_result("codeLens/resolve", lens.clone());
    assert_eq!((&resolved["range"], &resolved["command"]["title"]), (&lens["range"], &json!("")));
}

#[test]
fn a_request_is_answered_for_its_own_text_while_an_edit_is_waiting() {
    let mut editor = Editor::start_as_client("vscode");
    let large_board = format!("1 900\n321{}@\n", ".".repeat(896));
    editor.open_document(URI, &(PUZZLE.repeat(5_000) + &large_board));
    let symbols = editor
        .send_request("textDocument/documentSymbol", json!({ "textDocument": { "uri": URI } }));
    let heat = editor.send_request("snake/heat", build_position_params(URI, 20_000, 0));
    editor.replace_range(URI, (0, 0), (0, 0), PUZZLE);
    assert_eq!(editor.wait_for_response(symbols)["result"].as_array().unwrap().len(), 5_001);
    assert_eq!(editor.wait_for_response(heat)["result"][899], 897);
}

#[test]
fn exit_after_a_refused_shutdown_has_status_1() {
    let mut editor = Editor::spawn();
    let id = editor.send_request("shutdown", Value::Null);
    assert_eq!(editor.wait_for_response(id)["error"]["code"], -32002);
    editor.send_notification("exit", Value::Null);
    assert_eq!(editor.wait_for_exit(), Some(1));
}
