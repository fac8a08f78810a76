//! The standard language features, and the preview's requests.

use serde_json::{Value, json};

use crate::editor::{Editor, build_position_params, build_range};
use crate::{PUZZLE, URI, apply_text_edits, find_action_by_title};

fn request_hint_labels(editor: &mut Editor) -> Vec<Value> {
    let response = editor.request_result(
        "textDocument/inlayHint",
        json!({ "textDocument": { "uri": URI }, "range": build_range((0, 0), (99, 0)) }),
    );
    response.as_array().unwrap().iter().map(|hint| hint["label"].clone()).collect()
}

#[test]
fn verdicts_and_diagnostics_follow_edits_in_every_editor() {
    for (client, encoding) in [
        ("vscode", "utf-16"),
        ("neovim", "utf-8"),
        ("helix", "utf-8"),
        ("eglot", "utf-32"),
        ("none", "utf-16"),
    ] {
        let mut editor = Editor::start_as_client(client);
        let has_lenses = ["vscode", "neovim"].contains(&client);
        assert_eq!(editor.server_capabilities["positionEncoding"], encoding);
        editor.open_document(URI, PUZZLE);
        assert_eq!(editor.wait_for_next_codes(URI), [""; 0]);
        assert_eq!(editor.request_lens_titles(URI), ["6 moves"]);
        assert_eq!(
            request_hint_labels(&mut editor),
            if has_lenses { vec![] } else { vec!["6 moves"] }
        );
        let bold = if has_lenses || client == "helix" { "**" } else { "" };
        let headline = format!("{bold}6 moves, the only shortest route{bold}\n");
        assert!(editor.request_hover_text(URI, 0, 1).starts_with(&headline));
        assert_eq!(editor.request_hover_text(URI, 2, 5), editor.request_hover_text(URI, 0, 1));

        editor.replace_range(URI, (2, 5), (2, 6), ".");
        assert_eq!(editor.wait_for_next_codes(URI), ["missing-apple"]);
        assert_eq!(editor.request_lens_titles(URI), ["Invalid: missing apple"]);
        assert!(editor.request_hover_text(URI, 3, 0).contains("6 moves"));

        editor.replace_range(URI, (1, 5), (1, 6), "@");
        assert_eq!(editor.wait_for_next_codes(URI), [""; 0]);
        assert_eq!(editor.request_lens_titles(URI), ["7 moves"]);

        editor.replace_range(URI, (1, 0), (1, 2), ".2");
        editor.replace_range(URI, (3, 0), (3, 1), "3");
        editor.wait_for_diagnostics(URI);
        let broken = editor.wait_for_diagnostics(URI).remove(0);
        assert_eq!(
            (&broken["code"], &broken["range"]),
            (&json!("broken-snake"), &build_range((3, 0), (3, 1)))
        );
        assert_eq!(
            broken["relatedInformation"][0]["location"]["range"],
            if has_lenses { build_range((1, 1), (1, 2)) } else { Value::Null }
        );

        editor.close_document(URI);
        assert_eq!(editor.wait_for_next_codes(URI), [""; 0]);
        assert_eq!(editor.shut_down(), Some(0));
    }
}

#[test]
fn a_click_on_the_lens_shows_the_solution() {
    let mut editor = Editor::start_as_client("neovim");
    editor.open_document(URI, PUZZLE);
    let command = editor.request_for_document("codeLens", URI)[0]["command"].take();
    assert!(
        editor.server_capabilities["executeCommandProvider"]["commands"]
            .as_array()
            .unwrap()
            .contains(&command["command"])
    );
    editor.request_result("workspace/executeCommand", command);
    assert_eq!(
        editor.wait_for_message(|message| message["method"] == "window/showMessage")["params"]["message"],
        "6 moves: RDDRRU"
    );
}

#[test]
fn hints_follow_their_setting_and_ignore_invalid_values() {
    let mut editor = Editor::start_with_params(
        json!({ "capabilities": crate::editor::load_capabilities("vscode"), "initializationOptions": { "inlayHints": "on" } }),
    );
    editor.open_document(URI, PUZZLE);
    for settings in
        [Value::Null, json!(7), json!({ "snake": null }), json!({ "snake": { "inlayHints": [] } })]
    {
        editor
            .send_notification("workspace/didChangeConfiguration", json!({ "settings": settings }));
        assert_eq!(request_hint_labels(&mut editor), ["6 moves"]);
    }
    editor.send_notification(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "snake": { "inlayHints": "auto" } } }),
    );
    assert_eq!(request_hint_labels(&mut editor), [""; 0]);
}

#[test]
fn fixes_and_design_actions_edit_the_text() {
    let text = "1 4\n321@\n\n2 5\n321#@\n...#.\n\n2 4\n321.\n..@\n";
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, text);
    let apply_action =
        |action: &Value| apply_text_edits(text, &action["edit"]["documentChanges"][0]["edits"]);
    assert!(
        apply_action(find_action_by_title(
            &editor.request_code_actions(URI, (9, 1)),
            "Change row 2 to `..@.`"
        ))
        .ends_with("..@.\n")
    );
    let on_wall = editor.request_code_actions(URI, (5, 3));
    let removal = find_action_by_title(&on_wall, "Remove this wall: solvable in 4 moves");
    assert_eq!(apply_action(removal), text.replace("...#.", "....."));
    assert_eq!(
        (
            &removal["diagnostics"][0]["code"],
            &removal["edit"]["documentChanges"][0]["textDocument"]["version"]
        ),
        (&json!("unsolvable"), &json!(1))
    );
    assert_eq!(
        apply_action(find_action_by_title(&on_wall, "Record the answer")),
        text.replace("2 5", "// expect -1\n2 5")
    );
}

#[test]
fn a_harder_puzzle_is_offered_on_request_or_on_the_header_and_takes_the_moves_it_says() {
    let text = "5 6\n321...\n......\n......\n......\n.....@\n";
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, text);
    let mut is_offered_automatically = |position| {
        let context = json!({ "diagnostics": [], "triggerKind": 2 });
        let params = json!({ "textDocument": { "uri": URI }, "range": build_range(position, position), "context": context });
        editor
            .request_result("textDocument/codeAction", params)
            .to_string()
            .contains("Make it harder")
    };
    assert_eq!([is_offered_automatically((0, 1)), is_offered_automatically((3, 1))], [true, false]);

    let actions = editor.request_code_actions(URI, (3, 1));
    let harder = find_action_by_title(&actions, "Make it harder: ");
    let expected_headline =
        harder["title"].as_str().unwrap().trim_start_matches("Make it harder: ");
    assert!(expected_headline.trim_end_matches(" moves").parse::<u32>().unwrap() > 7);
    editor.change_document(
        URI,
        json!([{ "text": apply_text_edits(text, &harder["edit"]["documentChanges"][0]["edits"]) }]),
    );
    assert_eq!(editor.request_lens_titles(URI), [expected_headline]);
}

#[test]
fn fix_all_replaces_only_confusable_characters() {
    let literals = json!({ "textDocument": { "codeAction": { "codeActionLiteralSupport": {} } } });
    let mut editor = Editor::start_with_params(json!({ "capabilities": literals }));
    editor.open_document(URI, "2 4\n321。\n...@\n3 4\n321@\n");
    let params = json!({ "textDocument": { "uri": URI }, "range": build_range((0, 0), (0, 0)), "context": { "diagnostics": [], "only": ["source"] } });
    let actions = editor.request_result("textDocument/codeAction", params);
    assert_eq!(actions.as_array().unwrap().len(), 1);
    assert_eq!(
        actions[0]["edit"]["changes"][URI],
        json!([{ "range": build_range((1, 3), (1, 4)), "newText": "." }])
    );
}

#[test]
fn formatting_outline_folds_tokens_highlights_and_snippets() {
    let text = "Easy \x1b[1m\n2,4 // size\n3 2 1 #\n. . . @\n";
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, text);
    let edits = editor.request_result("textDocument/formatting", json!({ "textDocument": { "uri": URI }, "options": { "tabSize": 4, "insertSpaces": true } }));
    assert_eq!(apply_text_edits(text, &edits), "Easy \x1b[1m\n2 4 // size\n321#\n...@\n");
    let symbol = editor.request_for_document("documentSymbol", URI)[0].take();
    assert_eq!(
        (&symbol["name"], &symbol["detail"], &symbol["range"]),
        (&json!("Easy ␛[1m"), &json!("2 moves"), &build_range((0, 0), (3, 7)))
    );
    assert_eq!(
        editor.request_for_document("foldingRange", URI),
        json!([{ "startLine": 1, "endLine": 3, "kind": "region" }])
    );

    let data: Vec<usize> = serde_json::from_value(
        editor.request_for_document("semanticTokens/full", URI)["data"].take(),
    )
    .unwrap();
    let legend = &editor.server_capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let tokens: Vec<String> = data
        .chunks(5)
        .map(|token| format!("{}+{} {}", token[0], token[1], legend[token[3]].as_str().unwrap()))
        .collect();
    assert_eq!(
        tokens,
        [
            "0+0 namespace",
            "1+0 number",
            "0+4 comment",
            "1+0 type",
            "0+2 type",
            "0+2 function",
            "0+2 keyword",
            "1+6 string"
        ]
    );

    let route =
        editor.request_result("textDocument/documentHighlight", build_position_params(URI, 3, 6));
    assert_eq!(
        route.as_array().unwrap().iter().map(|cell| cell["range"].clone()).collect::<Vec<_>>(),
        [(2, 4), (3, 4), (3, 6)].map(|(line, col)| build_range((line, col), (line, col + 1)))
    );
    assert_eq!(
        editor.request_result("textDocument/completion", build_position_params(URI, 4, 0))[0]["label"],
        "grid"
    );
}

#[test]
fn the_preview_gets_boards_heat_and_edits() {
    let text = "3 3 2\n3 3\n3 2\n2\n1 2\n2 1\n\n0 0 0\n";
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, text);
    let mut params = build_position_params(URI, 7, 0);
    params["full"] = true.into();
    let board = editor.request_result("snake/board", params.clone())["board"].take();
    assert_eq!(
        (&board["verdict"], &board["marked"], &board["snake"]),
        (&json!("unsolvable"), &json!([1, 3]), &json!([[8, 0], [7, 1]]))
    );
    assert_eq!(
        editor.request_result("snake/heat", params.clone()),
        json!([-1, -3, 2, -3, 2, 1, 4, 3, 0])
    );

    params.as_object_mut().unwrap().extend(
        [
            ("version", json!(1)),
            ("change", json!("toggleWall")),
            ("row", json!(0)),
            ("col", json!(1)),
        ]
        .map(|(key, value)| (key.to_owned(), value)),
    );
    assert_eq!(
        apply_text_edits(text, &editor.request_result("snake/edit", params.clone())["edits"]),
        "3 3 2\n3 3\n3 2\n1\n2 1\n\n0 0 0\n"
    );
    editor.replace_range(URI, (0, 0), (0, 0), "\n");
    assert_eq!(
        editor.request_result("snake/edit", params)["refusal"],
        "The text has changed; try again."
    );
}

#[test]
fn the_fix_for_a_count_is_on_the_surplus_stone_too() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, "3 3 2\n2 2\n2 3\n1\n3 1\n3 2\n\n0 0 0\n");
    find_action_by_title(&editor.request_code_actions(URI, (5, 3)), "Change the stone count to 2");
}

#[test]
fn only_the_snake_blocks_of_markdown_are_served() {
    let mut editor = Editor::start_as_client("vscode");
    let uri = "untitled:notes.md";
    let text = "# Search\n\n1 2\n\n> ```snake\n> 1 4\n> 321@\n> ```\n\nThe end\n";
    editor.open_document(uri, text);
    assert_eq!(
        (editor.wait_for_next_codes(uri), editor.request_lens_titles(uri)),
        (vec![], vec!["1 move".to_owned()])
    );
    assert_eq!(editor.request_for_document("documentSymbol", uri)[0]["name"], "Search");
    assert!(
        editor.request_hover_text(uri, 5, 2).contains("1 move")
            && editor.request_hover_text(uri, 9, 0).is_empty()
    );
    let record =
        find_action_by_title(&editor.request_code_actions(uri, (5, 2)), "Record the answer")
            .clone();
    assert_eq!(
        apply_text_edits(text, &record["edit"]["documentChanges"][0]["edits"]),
        text.replace("> 1 4", "> // expect 1\n> 1 4")
    );
    editor.change_document(uri, json!([{ "text": "# No blocks\n\n1 2\n" }]));
    assert_eq!(
        (
            editor.wait_for_next_codes(uri),
            editor.request_lens_titles(uri),
            editor.request_code_actions(uri, (2, 0))
        ),
        (vec![], vec![], vec![])
    );
    assert_eq!(
        editor.request_result("textDocument/completion", build_position_params(uri, 1, 0)),
        json!([])
    );
}

#[test]
fn a_client_gets_only_what_it_announced() {
    let capabilities = json!({
        "workspace": { "applyEdit": true },
        "textDocument": { "hover": { "contentFormat": ["html"] }, "completion": { "completionItem": { "insertTextModeSupport": 7 } } },
    });
    let mut editor =
        Editor::start_with_params(json!({ "capabilities": capabilities, "trace": "loud" }));
    editor.open_document(URI, "2 4\n321。\n...@\n");
    assert_eq!(editor.request_for_document("documentSymbol", URI)[0]["kind"], 5);
    let command =
        find_action_by_title(&editor.request_code_actions(URI, (1, 3)), "Change it to `.`").clone();
    editor.request_result("workspace/executeCommand", command);
    let edit = editor.wait_for_message(|message| message["method"] == "workspace/applyEdit");
    assert_eq!(edit["params"]["edit"]["changes"][URI][0]["newText"], ".");
    let unknown_request_id = editor.send_request("$/unknown", json!({}));
    assert_eq!(editor.wait_for_response(unknown_request_id)["error"]["code"], -32601);
}
