//! The server's copy of a document stays in sync with the editor's.

use serde_json::json;

use crate::editor::{Editor, build_range};
use crate::{PUZZLE, URI};

#[test]
fn columns_count_in_each_encoding() {
    for (encoding, width) in [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)] {
        let mut editor = Editor::start_with_params(
            json!({ "capabilities": { "general": { "positionEncodings": ["utf-7", encoding] } } }),
        );
        editor.open_document(URI, "1 7\n🐍é321?@\n");
        assert_eq!(
            editor.wait_for_diagnostics(URI)[2]["range"],
            build_range((1, width + 3), (1, width + 4))
        );
        editor.replace_range(URI, (1, width + 3), (1, width + 4), ".");
        editor.replace_range(URI, (1, 0), (1, width), "..");
        assert_eq!(editor.request_lens_titles(URI), ["2 moves"]);
    }
}

#[test]
fn a_lone_surrogate_keeps_its_column() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, "1 6\n🐍321.@\n");
    editor.replace_range(URI, (1, 1), (1, 2), "");
    let change = json!({ "range": build_range((1, 1), (1, 1)), "text": "HALF" });
    let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": { "textDocument": { "uri": URI, "version": 9 }, "contentChanges": [change] } });
    editor.write_frame(&message.to_string().replace("HALF", "\\ud83d"));
    editor.replace_range(URI, (1, 0), (1, 2), ".");
    assert_eq!(editor.request_lens_titles(URI), ["2 moves"]);
}

#[test]
fn line_ends_are_those_that_editors_count() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, "// a\x0cb\u{2028}c\u{85}d\r2 4\rx\n321.\r\n...@\n");
    // This joins a CR to an LF, and so takes one line away.
    editor.replace_range(URI, (2, 0), (2, 1), "");
    editor.replace_range(URI, (3, 3), (3, 4), "?");
    editor.wait_for_diagnostics(URI);
    assert_eq!(editor.wait_for_next_codes(URI), [""; 0]);
    assert_eq!(editor.wait_for_diagnostics(URI)[0]["range"], build_range((3, 3), (3, 4)));
}

#[test]
fn ranges_may_be_reversed_or_past_the_end() {
    let mut editor = Editor::start_as_client("neovim");
    editor.open_document(URI, PUZZLE);
    editor.replace_range(URI, (1, 5), (1, 4), ".");
    assert_eq!(editor.request_lens_titles(URI), ["4 moves"]);
    editor.replace_range(URI, (1, 99), (1, 100), " // still line 1");
    editor.replace_range(URI, (50, 3), (60, 0), "1 4\n321@");
    assert_eq!(editor.request_lens_titles(URI), ["4 moves", "1 move"]);
    assert!(editor.request_hover_text(URI, 900, 900).contains("1 move"));
    editor.change_document(
        URI,
        json!([{ "text": "1 5\n321.@" }, { "range": build_range((1, 3), (1, 5)), "text": "@." }]),
    );
    assert_eq!(editor.request_lens_titles(URI), ["1 move"]);
}

#[test]
fn every_uri_is_answered_in_the_clients_spelling() {
    let mut editor = Editor::start_as_client("vscode");
    for uri in [
        "file:///c%3A/Users/Ann/a.snake",
        "file:///C:/Users/Ann/b.snake",
        "file://server/share/c.snake",
        "file:///tmp/[id] é/🐍.snake",
        "file:///tmp/%5Bid%5D%20%c3%a9/d.snake",
        "vscode-vfs://github/owner/e.snake",
    ] {
        editor.open_document(uri, "2 4\n321@\n...@\n");
        assert_eq!(
            editor.wait_for_diagnostics(uri)[0]["relatedInformation"][0]["location"]["uri"],
            uri
        );
        assert_eq!(
            editor.request_code_actions(uri, (2, 3))[0]["edit"]["documentChanges"][0]["textDocument"]
                ["uri"],
            uri
        );
    }
}

#[test]
fn a_title_that_looks_like_a_uri_stays_as_it_is() {
    let mut editor = Editor::start_as_client("vscode");
    let uri = "untitled:/é";
    editor.open_document(uri, &format!("untitled:/%C3%A9\n{PUZZLE}"));
    assert_eq!(editor.request_for_document("documentSymbol", uri)[0]["name"], "untitled:/%C3%A9");
}

#[test]
fn users_text_stays_out_of_hovers() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, "![x](y) <img> ```\n2 4\n321.\n<b>@ // [a](b)\n");
    let hovers: String = (0..4)
        .flat_map(|line| (0..9).map(move |col| (line, col)))
        .map(|(line, col)| editor.request_hover_text(URI, line, col))
        .collect();
    assert!(hovers.contains("Invalid") && !hovers.contains(['<', '[']), "{hovers}");
}

#[test]
fn excess_diagnostics_are_counted_and_oversized_text_is_rejected() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, &"1 4\n321?\n".repeat(20_000));
    let diagnostics = editor.wait_for_diagnostics(URI);
    assert_eq!(diagnostics.len(), 1_001);
    assert!(diagnostics[1_000]["message"].as_str().unwrap().starts_with("19000 more"));
    editor.replace_range(
        URI,
        (0, 0),
        (0, 0),
        &"// padding, padding, padding, pad\n".repeat(2 << 20),
    );
    editor.wait_for_codes(URI, &["too-large"]);
    editor.change_document(URI, json!([{ "text": PUZZLE }]));
    assert_eq!(editor.request_lens_titles(URI), ["6 moves"]);
}
