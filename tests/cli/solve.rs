use serde_json::{Value, json};

use crate::{CommandOutput, NO_APPLE, PUZZLE, encode_utf16, run_with_stdin};

fn build_success_output(stdout: &str) -> CommandOutput {
    CommandOutput { status: 0, stdout: stdout.to_owned(), stderr: String::new() }
}

#[test]
fn it_prints_what_each_judge_expects_and_nothing_else() {
    assert_eq!(
        run_with_stdin("solve", format!("// expect 1\n{PUZZLE}1 3\n12@\n")),
        build_success_output("6\n-1\n")
    );
    assert_eq!(
        run_with_stdin(
            "solve",
            encode_utf16("2 2 2\r\n1 1\r\n1 2\r\n0\r\n1 3 2\r\n1 3\r\n1 2\r\n0")
        ),
        build_success_output("Case 1: 0\nCase 2: -1\n")
    );
    assert_eq!(run_with_stdin("solve -", "1 4\n10.A\n1 3\nA10\n"), build_success_output("1\n0\n"));
    assert_eq!(
        run_with_stdin("solve fixtures/contest/01.in fixtures/valid/kattis.snake", ""),
        build_success_output("6\n1\n")
    );
}

#[test]
fn a_missing_answer_prints_a_question_mark_and_its_cause() {
    for (args, input, expected_stdout, cause) in [
        ("solve", format!("{NO_APPLE}{PUZZLE}"), "?\n6\n", "<stdin>:1:1: error[missing-apple]"),
        ("solve", String::new(), "?\n", "error[empty-file]"),
        ("solve --dialect holedox", PUZZLE.to_owned(), "Case 1: ?\n", "error[bad-header]"),
        ("solve --budget 1000 fixtures/undecided.snake", String::new(), "Case 1: ?\n", "at least "),
    ] {
        let output = run_with_stdin(args, input);
        assert!(
            output.status == 1 && output.stdout == expected_stdout && output.stderr.contains(cause),
            "{output:?}"
        );
    }
    assert_eq!(run_with_stdin("solve missing.in", "").status, 2);
}

#[test]
fn it_warns_of_text_that_it_did_not_read() {
    let output = run_with_stdin("solve", "2 2 2 1 1 1 2 0 0 0 0 2 2 2");
    assert!(
        output.status == 0
            && output.stdout == "Case 1: 0\n"
            && output.stderr.contains("warning[after-terminator]"),
        "{output:?}"
    );
}

#[test]
fn json_has_an_entry_for_each_puzzle() {
    let hard = "3 16\n@.7654321.......\n#############...\n#############...\n";
    let output = run_with_stdin(
        "solve --format json --budget 1",
        format!("Easy\n{PUZZLE}{NO_APPLE}1 5\n321#@\n{hard}"),
    );
    let entries: Vec<Value> = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(
        entries[0],
        json!({ "path": "<stdin>", "puzzle": 1, "title": "Easy", "dialect": "grid", "verdict": "solved", "moves": 6, "route": "RDDRRU" })
    );
    assert_eq!(
        entries.iter().map(|entry| &entry["verdict"]).collect::<Vec<_>>(),
        ["solved", "invalid", "unsolvable", "undecided"]
    );
    assert_eq!(entries[2]["reason"], "walls separate the snake from the apple");
    assert!(entries[3]["lower_bound"].as_u64() > Some(0) && entries[3]["moves"].is_null());
}

#[test]
fn drawings_as_a_person_sees_them() {
    insta::assert_snapshot!(run_with_stdin("solve --show fixtures/tour.snake fixtures/valid/holedox.snake fixtures/broken/holedox.snake", "").stdout);
}
