//! Quick fixes for misplaced segments and for answer files.

use serde_json::{Value, json};

use crate::editor::{Editor, build_position_params};
use crate::workspace::create_test_directory;
use crate::{PUZZLE, URI, apply_text_edits, find_action_by_title};

fn apply_action(text: &str, action: &Value) -> String {
    apply_text_edits(text, &action["edit"]["documentChanges"][0]["edits"])
}

/// The actions at the first diagnostic of `uri`.
fn get_first_fixes(editor: &mut Editor, uri: &str) -> Vec<Value> {
    let start = &editor.wait_for_diagnostics(uri)[0]["range"]["start"];
    let [line, character] = ["line", "character"].map(|key| start[key].as_u64().unwrap() as usize);
    editor.request_code_actions(uri, (line, character))
}

#[test]
fn a_segment_that_is_out_of_line_can_be_moved() {
    for (text, title, expected) in [
        ("2 6\n32.1#.\n.....@\n", "Move segment 1 to row 1, column 3", "2 6\n321.#.\n.....@\n"),
        ("1 9\n@5.4321..\n", "Move segment 5 to row 1, column 3", "1 9\n@.54321..\n"),
        ("2 4\n.21.\n3..@\n", "Move segment 3 to row 1, column 1", "2 4\n321.\n...@\n"),
        ("2 4\n3.1.\n.2.@\n", "Move segment 2 to row 1, column 2", "2 4\n321.\n...@\n"),
        ("1 5\n32#1@\n", "Swap segment 1 with the wall", "1 5\n321#@\n"),
        (
            "4 4 3\n2 2\n(4,3)\n2 4\n0\n0 0 0\n",
            "Move segment 2 to row 2, column 3",
            "4 4 3\n2 2\n(2,3)\n2 4\n0\n0 0 0\n",
        ),
        (
            "4 4 3\n2 2\n22 3\n2 4\n0\n0 0 0\n",
            "Move segment 2 to row 2, column 3",
            "4 4 3\n2 2\n2 3\n2 4\n0\n0 0 0\n",
        ),
        (
            "4 4 3\n2 2\n2 3\n2 2\n0\n0 0 0\n",
            "Move segment 3 to row 2, column 4",
            "4 4 3\n2 2\n2 3\n2 4\n0\n0 0 0\n",
        ),
    ] {
        let mut editor = Editor::start_as_client("vscode");
        editor.open_document(URI, text);
        assert_eq!(
            apply_action(text, find_action_by_title(&get_first_fixes(&mut editor, URI), title)),
            expected
        );
    }
}

#[test]
fn an_unreadable_answer_file_has_a_fix_in_that_file() {
    let (_directory, uri) =
        create_test_directory(&[("1.in", &format!("{PUZZLE}1 4\n321@\n")), ("1.ans", "6\n1\n")]);
    for (text, title, expected) in [
        ("", "Replace the text", "6\n1\n"),
        ("6\nseven\n", "Change it to `1`", "6\n1\n"),
        ("6\n1 // easy\n9\n", "Remove 1 surplus answer", "6\n1 // easy\n"),
        ("6 1 9\n", "Remove 1 surplus answer", "6 1\n"),
        ("6 // hard\n", "Add 1 missing answer", "6 // hard\n1\n"),
        ("9\n6\n1\n", "Replace the text", "6\n1\n"),
    ] {
        let mut editor = Editor::start_as_client("vscode");
        editor.open_document(&uri("1.ans"), text);
        assert_eq!(
            apply_action(
                text,
                find_action_by_title(&get_first_fixes(&mut editor, &uri("1.ans")), title)
            ),
            expected
        );
    }
}

#[test]
fn answers_with_unsaved_changes_are_corrected_in_the_editor() {
    let (directory, uri) = create_test_directory(&[("in/1.txt", PUZZLE), ("out/1.txt", "6\n")]);
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(&uri("in/1.txt"), PUZZLE);
    editor.open_document(&uri("out/1.txt"), "7 // mine\n");
    editor.wait_for_codes(&uri("in/1.txt"), &["wrong-answer"]);
    let actions = editor.request_code_actions(&uri("in/1.txt"), (0, 0));
    editor.request_result(
        "workspace/executeCommand",
        find_action_by_title(&actions, "Correct the answers")["command"].clone(),
    );
    let request = editor.wait_for_message(|message| message["method"] == "workspace/applyEdit");
    assert_eq!(apply_action("7 // mine\n", &request["params"]), "6 // mine\n");
    assert_eq!(std::fs::read_to_string(directory.path().join("out/1.txt")).unwrap(), "6\n");
}

#[test]
fn a_test_among_tests_with_answer_files_is_offered_one_and_no_comment() {
    let (_directory, uri) =
        create_test_directory(&[("1.in", "1 4\n321@\n"), ("1.ans", "1\n"), ("2.in", PUZZLE)]);
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(&uri("2.in"), PUZZLE);
    let actions = editor.request_code_actions(&uri("2.in"), (0, 0));
    let titles = actions.iter().map(|action| action["title"].as_str().unwrap());
    assert_eq!(
        Vec::from_iter(titles.filter(|title| title.starts_with("Record"))),
        ["Record the answer in 2.ans"]
    );
}

#[test]
fn the_hover_of_a_segment_agrees_with_the_heat_map() {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, "2 4\n321.\n...@\n");
    assert_eq!(editor.request_result("snake/heat", build_position_params(URI, 0, 0))[0], 4);
    assert!(editor.request_hover_text(URI, 1, 0).contains("Getting there takes 4 moves."));
}

#[test]
fn the_missing_cell_of_a_short_row_can_be_edited() {
    let text = "2 4\n3 2 1 @\n. .\n";
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, text);
    for (gesture, expected_row) in [
        (json!({ "change": "paintWalls", "cells": [[1, 3]] }), ". . . #"),
        (json!({ "change": "toggleWall", "row": 1, "col": 2 }), ". . # ."),
        (json!({ "change": "erase", "cells": [[1, 3]] }), ". . . ."),
    ] {
        let mut params = build_position_params(URI, 0, 0);
        params["version"] = editor.version.into();
        params.as_object_mut().unwrap().extend(gesture.as_object().unwrap().clone());
        let reply = editor.request_result("snake/edit", params);
        assert_eq!(
            apply_text_edits(text, &reply["edits"]),
            format!("2 4\n3 2 1 @\n{expected_row}\n"),
            "{reply}"
        );
    }
}
