//! The requests behind the board editor.

use serde_json::{Value, json};

use crate::editor::{Editor, build_position_params};
use crate::{PUZZLE, URI, apply_text_edits};

const MARKDOWN_URI: &str = "untitled:notes.md";

/// Opens `text` as `uri`, and returns the result of `method` at `line` with `extra_params`.
fn request_at_line(uri: &str, text: &str, line: usize, method: &str, extra_params: Value) -> Value {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(uri, text);
    let mut params = build_position_params(uri, line, 0);
    params["version"] = 1.into();
    params.as_object_mut().unwrap().extend(extra_params.as_object().unwrap().clone());
    editor.request_result(method, params)
}

/// Returns `text` after `gesture`, or the refusal message.
fn apply_gesture_at(uri: &str, text: &str, line: usize, gesture: Value) -> String {
    let reply = request_at_line(uri, text, line, "snake/edit", gesture);
    reply["refusal"].as_str().map_or_else(|| apply_text_edits(text, &reply["edits"]), str::to_owned)
}

fn apply_gesture(text: &str, gesture: Value) -> String {
    apply_gesture_at(URI, text, 0, gesture)
}

#[test]
fn gestures_keep_the_style_of_the_text() {
    let spaced = "1 4 // small\r\n  3 2 1 @ // row\r\n";
    assert_eq!(
        apply_gesture(spaced, json!({ "change": "grow", "edge": "top" })),
        "2 4 // small\r\n  . . . .\r\n  3 2 1 @ // row\r\n"
    );
    assert_eq!(
        apply_gesture(spaced, json!({ "change": "grow", "edge": "right" })),
        "1 5 // small\r\n  3 2 1 @ . // row\r\n"
    );
    let holedox_text = "3 3 2\n(3,3) // head\n(3,2)\n1\n(2,2)\n\n0 0 0\n";
    assert_eq!(
        apply_gesture(
            holedox_text,
            json!({ "change": "drawSnake", "cells": [[1, 0], [1, 1], [1, 2]] })
        ),
        "3 3 3\n(2,1) // head\n(2,2)\n(2,3)\n0\n\n0 0 0\n"
    );
    assert_eq!(
        apply_gesture(
            holedox_text,
            json!({ "change": "paintWalls", "cells": [[0, 0], [0, 1], [0, 2]] })
        ),
        "3 3 2\n(3,3) // head\n(3,2)\n3\n(2,2)\n(1,2)\n(1,3)\n\n0 0 0\n"
    );
    assert_eq!(
        apply_gesture("1 4\n10.A\n", json!({ "change": "drawSnake", "cells": [[0, 1], [0, 2]] })),
        "1 4\n.01A\n"
    );
}

#[test]
fn an_invalid_gesture_is_refused_with_a_reason() {
    let get_refusal = |gesture| apply_gesture(PUZZLE, gesture);
    assert_eq!(
        get_refusal(json!({ "change": "shrink", "edge": "top" })),
        "Move the snake off that edge first."
    );
    assert_eq!(
        get_refusal(json!({ "change": "drawSnake", "cells": [[0, 0], [2, 2]] })),
        "A snake is a chain of neighbouring cells that does not cross itself."
    );
    assert_eq!(
        get_refusal(json!({ "change": "recordRoute", "route": "RD" })),
        "This route does not solve the puzzle."
    );
    let long_snake: Vec<_> = (0..36).map(|col| [0, col]).collect();
    let wide_board = format!("1 40\n{}321@\n", ".".repeat(36));
    assert_eq!(
        apply_gesture(&wide_board, json!({ "change": "drawSnake", "cells": long_snake })),
        "This format cannot hold so long a snake."
    );
}

#[test]
fn a_block_in_a_quote_stays_in_its_quote() {
    let text = "Prose\n\n> ```snake\n> 1 4\n> 321@\n> ```\n";
    assert_eq!(
        apply_gesture_at(MARKDOWN_URI, text, 3, json!({ "change": "grow", "edge": "bottom" })),
        "Prose\n\n> ```snake\n> 2 4\n> 321@\n> ....\n> ```\n"
    );
    let added = apply_gesture_at(MARKDOWN_URI, text, 3, json!({ "change": "newLevel" }));
    assert!(added.contains("> 321@\n>\n> 7 9\n> .........\n"), "{added}");
    let nearest = request_at_line(
        MARKDOWN_URI,
        &added,
        0,
        "snake/board",
        json!({ "nearest": true, "full": true }),
    );
    assert_eq!((&nearest["count"], &nearest["next"]["line"]), (&json!(2), &json!(6)));
}

#[test]
fn a_new_level_is_valid_in_the_dialect_of_its_file() {
    let cases = [
        ("", "grid", 1),
        ("", "kattis", 1),
        ("// Caves", "holedox", 1),
        ("0 0 0\n", "holedox", 1),
        ("1\n1 4\n321@\n", "grid", 2),
        ("2 2 2 1 2 2 2 0 2 2 2 2 1 2 2 0 0 0 0", "holedox", 3),
    ];
    let both_kinds = cases.into_iter().flat_map(|case| [(case, false), (case, true)]);
    for ((text, dialect, count), generated) in both_kinds {
        let gesture = json!({ "change": "newLevel", "dialect": dialect, "generated": generated });
        let added = apply_gesture(text, gesture);
        assert!(!generated || dialect != "grid" || added.contains('#'), "{added}");
        let mut editor = Editor::start_as_client("vscode");
        editor.open_document(URI, &added);
        assert_eq!(
            (editor.wait_for_next_codes(URI), editor.request_lens_titles(URI).len()),
            (vec![], count),
            "{added}"
        );
        let reply = request_at_line(URI, &added, 0, "snake/board", json!({ "full": true }));
        assert_eq!(reply["board"]["dialect"], dialect);
    }
}

#[test]
fn a_problem_has_its_cell_and_its_fixes() {
    let text = "2 4\n321.\n..@\n";
    let problem =
        &request_at_line(URI, text, 0, "snake/board", json!({ "full": true }))["problems"][0];
    assert_eq!(problem["message"], "Expected 4 tiles in row 2, found 3.");
    assert_eq!(problem["cell"], 6);
    let fix = json!({ "change": "fix", "problem": 0, "title": "Change row 2 to `..@.`" });
    assert!(problem["fixes"].as_array().unwrap().contains(&fix["title"]));
    assert_eq!(apply_gesture(text, fix), "2 4\n321.\n..@.\n");

    // The short row hides the `?`. It gets floor, not the missing apple or segment.
    for text in ["2 4\n3?1.\n...\n", "2 4\n3?1@\n...\n"] {
        let reply = request_at_line(URI, text, 0, "snake/board", json!({ "full": true }));
        assert_eq!(reply["problems"][0]["fixes"], json!(["Change row 2 to `....`"]));
    }

    let apples = format!("1 153\n321{}\n", "@".repeat(150));
    let reply = request_at_line(URI, &apples, 0, "snake/board", json!({ "full": true }));
    assert_eq!(reply["problems"].as_array().unwrap().len(), 100);
    assert_eq!(reply["problemCount"], 149);
}

#[test]
fn routes_are_counted_and_idle_walls_are_found() {
    let text = "2 5\n321..\n#...@\n";
    assert_eq!(
        request_at_line(URI, text, 0, "snake/routes", json!({})),
        json!({ "count": 3, "isExact": true, "summary": "3 shortest routes" })
    );
    assert_eq!(
        request_at_line(URI, text, 0, "snake/idleWalls", json!({})),
        json!({ "cells": [5], "isComplete": true })
    );
}

#[test]
fn a_played_route_is_validated_compared_and_recorded() {
    let play_route =
        |route| request_at_line(URI, PUZZLE, 0, "snake/play", json!({ "route": route }));
    let refused = play_route("RRD");
    assert_eq!((&refused["route"], &refused["path"]), (&json!("R"), &json!([3])));
    assert_eq!(refused["refusal"], "Move 2 (R) hits the wall at row 1, column 5.");
    assert_eq!(play_route("RDDRRU")["arrival"], "Solved in 6 moves. No route is shorter.");
    assert_eq!(
        play_route("RDDLLLUURRRDDRRU")["arrival"],
        "Solved in 16 moves. It can be done in 6."
    );

    let record = json!({ "change": "recordRoute", "route": "RDDRRU" });
    let recorded = apply_gesture(PUZZLE, record.clone());
    assert_eq!(recorded, format!("// route RDDRRU\n{PUZZLE}"));
    assert_eq!(apply_gesture(&recorded, record), "This route is recorded already.");
}

#[test]
fn a_hint_is_about_the_position_after_the_moves() {
    let request_hint =
        |text, route| request_at_line(URI, text, 0, "snake/hint", json!({ "route": route }));
    assert_eq!(
        request_hint(PUZZLE, "R"),
        json!({ "verdict": "solved", "message": "The apple is 5 moves away. Go down.", "next": 9 })
    );
    assert_eq!(
        request_hint("2 4\n321.\n##@#\n", "R")["message"],
        "The apple cannot be reached from here."
    );
    assert_eq!(request_hint(PUZZLE, "L"), Value::Null);
}
