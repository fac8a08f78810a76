//! Edits, searches and slow requests at the same time.

use serde_json::{Value, json};
use snake_lsp::Dialect;

use crate::editor::{Editor, ResponsePolicy, build_position_params, build_range, path_to_uri};
use crate::generate::PuzzleSpec;
use crate::{PUZZLE, UNDECIDED_PUZZLE, URI};

/// Starts `client` with the undecided puzzle open, under a budget that no test exhausts.
fn start_unbounded_search(client: &str) -> (Editor, String, tempfile::TempDir) {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(
        directory.path().join("snake.toml"),
        "budget = 9_000_000_000_000\n[rules]\nboard-size = 'off'\nsnake-length = 'off'",
    )
    .unwrap();
    let mut editor = Editor::start_as_client(client);
    let uri = path_to_uri(&directory.path().join("hard.snake"));
    editor.open_document(&uri, UNDECIDED_PUZZLE);
    assert_eq!(editor.wait_for_next_codes(&uri), [""; 0]);
    assert_eq!(editor.request_lens_titles(&uri), ["Solving…"]);
    (editor, uri, directory)
}

fn find_header_line() -> usize {
    UNDECIDED_PUZZLE.lines().position(|line| line.starts_with(char::is_numeric)).unwrap()
}

#[test]
fn edits_apply_in_order_without_waiting_and_memory_stays_flat() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, PUZZLE);
    let mut rss_samples = Vec::new();
    for _ in 0..10 {
        for _ in 0..5_000 {
            editor.replace_range(URI, (1, 4), (1, 5), "\n// a line\n");
            editor.replace_range(URI, (1, 4), (3, 0), ".");
        }
        assert_eq!(editor.request_lens_titles(URI), ["4 moves"]);
        editor.backlog.clear();
        rss_samples.extend(editor.read_memory_kib("VmRSS"));
    }
    // Memory usage is available only on Linux.
    if cfg!(target_os = "linux") {
        assert!(
            rss_samples[9] <= rss_samples[..3].iter().max().unwrap() * 3 / 2,
            "{rss_samples:?}"
        );
    }
}

#[test]
fn a_long_search_ends_in_its_bounds_and_refreshes_lens_and_hint() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, UNDECIDED_PUZZLE);
    editor.wait_for_message(|message| message["method"] == "workspace/codeLens/refresh");
    editor.wait_for_message(|message| message["method"] == "workspace/inlayHint/refresh");
    assert!(editor.request_lens_titles(URI)[0].starts_with("Undecided: at least "));
    assert!(
        editor.request_hover_text(URI, find_header_line(), 0).starts_with("**Undecided: at least ")
    );
    editor.wait_for_codes_via(
        URI,
        &[&["snake-length", "board-size"]],
        &["undecided", "snake-length", "board-size"],
    );
}

#[test]
fn an_edit_cancels_the_search_and_syntax_errors_do_not_wait_for_it() {
    let (mut editor, uri, _directory) = start_unbounded_search("vscode");
    editor.wait_for_message(|message| message["params"]["value"]["kind"] == "begin");
    editor.replace_range(&uri, (0, 0), (0, 0), "2 2 2\n1 1\n1 ?\n0\n");
    assert_eq!(editor.wait_for_next_codes(&uri), ["bad-number"]);
    assert_eq!(editor.request_lens_titles(&uri), ["Invalid: bad number", "Solving…"]);
    editor.change_document(&uri, json!([{ "text": PUZZLE }]));
    editor.wait_for_message(|message| message["params"]["value"]["kind"] == "end");
    assert_eq!(editor.request_lens_titles(&uri), ["6 moves"]);
}

#[test]
fn closing_in_mid_search_shows_no_late_result() {
    let (mut editor, uri, _directory) = start_unbounded_search("vscode");
    editor.wait_for_message(|message| message["params"]["value"]["kind"] == "begin");
    editor.close_document(&uri);
    editor.open_document(&uri, PUZZLE);
    editor.wait_for_message(|message| message["params"]["value"]["kind"] == "end");
    assert_eq!(editor.request_lens_titles(&uri), ["6 moves"]);
    let mut published = editor
        .backlog
        .iter()
        .filter(|message| message["method"] == "textDocument/publishDiagnostics");
    assert!(published.all(|message| message["params"]["diagnostics"] == json!([])));
}

#[test]
fn slow_requests_do_not_block_edits_and_can_be_cancelled() {
    let (mut editor, uri, _directory) = start_unbounded_search("vscode");
    let slow_request_ids: Vec<u64> = (0..40)
        .map(|_| {
            editor.send_request("snake/heat", build_position_params(&uri, find_header_line(), 0))
        })
        .collect();
    editor.open_document(URI, PUZZLE);
    assert_eq!(editor.request_lens_titles(URI), ["6 moves"]);
    editor.send_notification("$/cancelRequest", json!({ "id": slow_request_ids[0] }));
    assert_eq!(editor.wait_for_response(slow_request_ids[0])["error"]["code"], -32800);
    editor.replace_range(&uri, (find_header_line() + 1, 2), (find_header_line() + 1, 3), "@");
    for &id in &slow_request_ids[1..] {
        assert_eq!(editor.wait_for_response(id)["error"]["code"], -32801);
    }
    assert!(editor.request_hover_text(&uri, find_header_line(), 0).contains("Invalid"));
}

#[test]
fn an_editor_that_cannot_refresh_gets_its_hint_when_the_search_ends() {
    let mut editor = Editor::start_as_client("helix");
    editor.open_document(URI, UNDECIDED_PUZZLE);
    let hints = editor.request_result(
        "textDocument/inlayHint",
        json!({ "textDocument": { "uri": URI }, "range": build_range((0, 0), (99, 0)) }),
    );
    assert!(hints[0]["label"].as_str().unwrap().starts_with("Undecided"));
}

#[test]
fn a_client_may_refuse_our_requests_or_never_answer() {
    for policy in [ResponsePolicy::Reject, ResponsePolicy::Ignore] {
        let mut editor = Editor::start_as_client("vscode");
        editor.response_policy = policy;
        editor.open_document(URI, UNDECIDED_PUZZLE);
        editor.wait_for_codes_via(
            URI,
            &[&["snake-length", "board-size"]],
            &["undecided", "snake-length", "board-size"],
        );
        editor.change_document(URI, json!([{ "text": PUZZLE }]));
        assert_eq!(editor.request_lens_titles(URI), ["6 moves"]);
        editor.request_result("shutdown", Value::Null);
    }
}

#[test]
fn exit_ends_a_search() {
    let (mut editor, _, _directory) = start_unbounded_search("neovim");
    assert_eq!(editor.shut_down(), Some(0));
}

#[test]
fn the_last_diagnostics_of_a_large_pack_are_for_its_last_text() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(
        URI,
        &PuzzleSpec::from_contest_limits(Dialect::Grid)
            .sample_pack_text(3_000, &mut fastrand::Rng::with_seed(1)),
    );
    for round in 0..201 {
        editor.replace_range(URI, (1, 0), (1, usize::from(round > 0)), ["?", "."][round % 2]);
    }
    let version = editor.version;
    let last = editor.wait_for_message(|message| message["params"]["version"] == version);
    assert_eq!(last["params"]["diagnostics"][0]["range"]["start"]["line"], 1);
    assert!(editor.backlog.len() < 150, "long lists are coalesced");
}

#[test]
fn a_small_file_is_served_while_a_large_one_is_parsed_and_formatted() {
    let mut editor = Editor::start_as_client("vscode");
    let large_uri = "untitled:large";
    editor.open_document(URI, PUZZLE);
    editor.wait_for_diagnostics(URI);
    editor.open_document(large_uri, &" 1 4\n321@\n".repeat(100_000));
    editor.replace_range(large_uri, (0, 0), (0, 0), "First\n");
    let formatting_id = editor
        .send_request("textDocument/formatting", json!({ "textDocument": { "uri": large_uri } }));
    assert!(editor.request_hover_text(URI, 0, 0).contains("6 moves"));
    assert!(editor.backlog.iter().all(|message| message["id"] != formatting_id));
    // The messages for the large file kept their order.
    assert_eq!(editor.wait_for_response(formatting_id)["result"][0]["range"]["start"]["line"], 1);
}

#[test]
fn lenses_of_a_large_pack_are_resolved_one_by_one() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, &("1 4\n321@\n".repeat(1_500) + PUZZLE));
    let last = editor.request_for_document("codeLens", URI)[1_500].take();
    assert!(last["command"].is_null());
    assert_eq!(editor.request_result("codeLens/resolve", last)["command"]["title"], "6 moves");
}

#[test]
fn token_deltas_add_up_to_the_full_list() {
    let mut editor = Editor::start_as_client("vscode");
    let mut rng = fastrand::Rng::with_seed(3);
    editor.open_document(
        URI,
        &PuzzleSpec::from_contest_limits(Dialect::Grid).sample_pack_text(40, &mut rng),
    );
    let mut full_tokens = editor.request_for_document("semanticTokens/full", URI);
    let mut small_delta_count = 0;
    for _ in 0..150 {
        for _ in 0..rng.usize(1..3) {
            let line = rng.usize(..300);
            let inserted_text =
                ["", "\n", "Title\n", "#", "1 4\n321@\n\n", "// note\n"][rng.usize(..6)];
            editor.replace_range(
                URI,
                (line, 0),
                (line + [0, 0, 1, 12][rng.usize(..4)], 0),
                inserted_text,
            );
        }
        let params =
            json!({ "textDocument": { "uri": URI }, "previousResultId": full_tokens["resultId"] });
        let delta = editor.request_result("textDocument/semanticTokens/full/delta", params);
        let mut data = full_tokens["data"].as_array().unwrap().clone();
        let edit = &delta["edits"][0];
        let [start, delete_count] =
            ["start", "deleteCount"].map(|key| edit[key].as_u64().unwrap() as usize);
        data.splice(start..start + delete_count, edit["data"].as_array().unwrap().iter().cloned());
        full_tokens = editor.request_for_document("semanticTokens/full", URI);
        assert_eq!(
            (&json!(data), &delta["resultId"]),
            (&full_tokens["data"], &full_tokens["resultId"])
        );
        small_delta_count += usize::from(4 * delete_count < data.len());
    }
    assert!(small_delta_count > 50);
}
