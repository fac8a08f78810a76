//! Settings, answer files, and files that are not open.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::editor::{BINARY, Editor, build_range, load_capabilities, path_to_uri};
use crate::{PUZZLE, find_action_by_title};

const NO_APPLE: &str = "1 4\n321.\n";

fn write_and_notify(editor: &mut Editor, path: &Path, text: &str) {
    let change_type = if path.exists() { 2 } else { 1 };
    fs::write(path, text).unwrap();
    notify_file_change(editor, path, change_type);
}

fn notify_file_change(editor: &mut Editor, path: &Path, change_type: u8) {
    editor.send_notification(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": path_to_uri(path), "type": change_type }] }),
    );
}

#[test]
fn the_server_and_the_cli_report_the_same_diagnostics_for_every_fixture() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let files = ignore::Walk::new(&fixtures).flatten().map(|entry| entry.into_path());
    let mut editor = Editor::start_with_params(
        json!({ "capabilities": { "general": { "positionEncodings": ["utf-32"] } } }),
    );
    let mut compared_count = 0;
    for path in files.filter(|path| {
        path.extension().is_some_and(|extension| extension == "snake" || extension == "in")
    }) {
        let output =
            Command::new(BINARY).args(["check", "--format", "json"]).arg(&path).output().unwrap();
        let to_lsp_position = |point: &Value| json!({ "line": point["line"].as_u64().unwrap() - 1, "character": point["column"].as_u64().unwrap() - 1 });
        let to_lsp_diagnostic = |diagnostic: Value| {
            let range = json!({ "start": to_lsp_position(&diagnostic["start"]), "end": to_lsp_position(&diagnostic["end"]) });
            let severity = 1 + u8::from(diagnostic["severity"] == "warning");
            json!({ "code": diagnostic["code"], "message": diagnostic["message"], "range": range, "severity": severity, "source": "snake" })
        };
        let mut expected: Vec<Value> = serde_json::from_slice::<Vec<Value>>(&output.stdout)
            .unwrap()
            .into_iter()
            .map(to_lsp_diagnostic)
            .collect();
        expected.sort_by_key(|diagnostic| diagnostic["severity"].as_u64());

        let uri = path_to_uri(&path);
        editor.open_document(&uri, &fs::read_to_string(&path).unwrap());
        let mut published = editor.wait_for_diagnostics(&uri);
        let needs_long_search = path.ends_with("hard.snake") || path.ends_with("undecided.snake");
        if published != expected && needs_long_search {
            published = editor.wait_for_diagnostics(&uri);
        }
        assert_eq!(published, expected, "{}", path.display());
        compared_count += expected.len();
    }
    assert!(compared_count >= 12);
}

#[test]
fn unopened_files_are_kept_current_and_an_open_buffer_wins() {
    let directory = tempfile::tempdir().unwrap();
    let [first, second, levels, moved] =
        ["a.SNAKE", "levels/b.snake", "levels", "moved"].map(|name| directory.path().join(name));
    fs::write(&first, NO_APPLE).unwrap();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(directory.path(), directory.path().join("loop")).unwrap();
        assert!(
            Command::new("mkfifo")
                .arg(directory.path().join("0-pipe.snake"))
                .status()
                .unwrap()
                .success()
        );
    }
    let mut editor = Editor::start_in_workspace("vscode", directory.path());
    let uri = path_to_uri(&first);
    assert_eq!(editor.wait_for_next_codes(&uri), ["missing-apple"]);

    write_and_notify(&mut editor, &first, "1 4\n321?\n");
    assert_eq!(editor.wait_for_next_codes(&uri), ["unknown-tile"]);
    editor.open_document(&uri, PUZZLE);
    assert_eq!(editor.wait_for_next_codes(&uri), [""; 0]);
    write_and_notify(&mut editor, &first, NO_APPLE);
    fs::create_dir(&levels).unwrap();
    write_and_notify(&mut editor, &second, NO_APPLE);
    assert_eq!(editor.wait_for_next_codes(&path_to_uri(&second)), ["missing-apple"]);
    assert!(editor.backlog.iter().all(|message| message["params"]["uri"] != uri));
    editor.close_document(&uri);
    editor.wait_for_codes(&uri, &["missing-apple"]);

    fs::rename(&levels, &moved).unwrap();
    notify_file_change(&mut editor, &levels, 3);
    notify_file_change(&mut editor, &moved, 1);
    assert_eq!(editor.wait_for_next_codes(&path_to_uri(&second)), [""; 0]);
    assert_eq!(editor.wait_for_next_codes(&path_to_uri(&moved.join("b.snake"))), ["missing-apple"]);
    fs::remove_file(&first).unwrap();
    notify_file_change(&mut editor, &first, 3);
    assert_eq!(editor.wait_for_next_codes(&uri), [""; 0]);
}

#[test]
fn settings_and_answers_are_followed_with_or_without_a_watcher() {
    for client in ["vscode", "neovim"] {
        let directory = tempfile::tempdir().unwrap();
        let [open, closed, answers, settings] =
            ["01.in", "02.in", "01.ans", "snake.toml"].map(|name| directory.path().join(name));
        fs::write(&closed, NO_APPLE).unwrap();
        let mut editor = Editor::start_in_workspace(client, directory.path());
        let uri = path_to_uri(&open);
        let save_file = |editor: &mut Editor, path: &Path, text: &str| {
            if client == "vscode" {
                write_and_notify(editor, path, text)
            } else {
                fs::write(path, text).unwrap()
            }
        };
        editor.open_document(&uri, &format!("{PUZZLE}\n"));
        assert_eq!(editor.wait_for_next_codes(&uri), [""; 0]);
        assert_eq!(editor.request_result("snake/isPuzzleFile", json!({ "uri": uri })), false);

        save_file(&mut editor, &answers, "5\n");
        editor.wait_for_codes(&uri, &["wrong-answer"]);
        save_file(&mut editor, &answers, "6");
        editor.wait_for_codes(&uri, &[]);
        save_file(&mut editor, &settings, "strict = true\ninclude = ['*.in']");
        editor.wait_for_codes(&uri, &["layout"]);
        editor.wait_for_codes(&path_to_uri(&closed), &["missing-apple"]);
        assert_eq!(editor.request_result("snake/isPuzzleFile", json!({ "uri": uri })), true);

        editor.open_document(&path_to_uri(&answers), "7");
        editor.wait_for_codes(&uri, &["wrong-answer", "layout"]);
        editor.close_document(&path_to_uri(&answers));
        save_file(&mut editor, &settings, "stirct = true");
        let config_error = editor.wait_for_diagnostics(&path_to_uri(&settings)).remove(0);
        assert!(config_error["message"].as_str().unwrap().contains("stirct"));
        assert_eq!(config_error["range"], build_range((0, 0), (0, 6)));
        // The files that the last valid settings included are still checked.
        save_file(&mut editor, &closed, "1 4\n321?\n");
        editor.wait_for_codes(&path_to_uri(&closed), &["unknown-tile"]);
        save_file(&mut editor, &settings, "");
        editor.wait_for_codes(&path_to_uri(&settings), &[]);
        editor.wait_for_codes(&path_to_uri(&closed), &[]);
    }
}

#[test]
fn under_strict_the_answer_is_recorded_in_the_answer_file() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("snake.toml"), "strict = true").unwrap();
    let mut editor = Editor::start_as_client("vscode");
    let uri = path_to_uri(&directory.path().join("01.in"));
    editor.open_document(&uri, PUZZLE);
    let run_record_action = |editor: &mut Editor, title| {
        let command =
            find_action_by_title(&editor.request_code_actions(&uri, (0, 0)), title)["command"]
                .clone();
        editor.request_result("workspace/executeCommand", command);
        fs::read_to_string(directory.path().join("01.ans")).unwrap()
    };
    fs::write(directory.path().join("01.in"), PUZZLE).unwrap();
    assert_eq!(run_record_action(&mut editor, "Record the answer in 01.ans"), "6\n");
    editor.replace_range(&uri, (1, 4), (1, 5), ".");
    editor.wait_for_codes(&uri, &["wrong-answer"]);
    assert_eq!(run_record_action(&mut editor, "Correct the answers in 01.ans"), "6\n");
    editor.wait_for_message(|message| {
        message["params"]["message"].as_str().is_some_and(|text| text.contains("save 01.in first"))
    });
    fs::write(directory.path().join("01.in"), PUZZLE.replacen('#', ".", 1)).unwrap();
    assert_eq!(run_record_action(&mut editor, "Correct the answers in 01.ans"), "4\n");
    editor.wait_for_codes(&uri, &[]);
}

/// Writes `files` to a temporary directory. Also returns a function from a relative path to its URI.
pub fn create_test_directory(
    files: &[(&str, &str)],
) -> (tempfile::TempDir, impl Fn(&str) -> String + use<>) {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let root = directory.path().to_owned();
    (directory, move |name| path_to_uri(&root.join(name)))
}

#[test]
fn an_answer_file_is_checked_as_it_is_typed_while_its_test_is_closed() {
    let (_directory, uri) = create_test_directory(&[
        ("in/1.txt", &format!("{PUZZLE}1 4\n321@\n")),
        ("out/1.txt", "6\n1\n"),
    ]);
    let mut editor = Editor::start_as_client("vscode");
    let answers = uri("out/1.txt");
    editor.open_document(&answers, "6\n1\n");
    editor.replace_range(&answers, (1, 1), (1, 1), "2");
    let wrong = editor.wait_for_diagnostics(&answers).remove(0);
    assert_eq!(
        (&wrong["code"], &wrong["range"]),
        (&json!("wrong-answer"), &build_range((1, 0), (1, 2)))
    );
    let fix = find_action_by_title(
        &editor.request_code_actions(&answers, (1, 1)),
        "Change the answer to 1",
    )
    .clone();
    let edits = json!([{ "range": build_range((1, 0), (1, 2)), "newText": "1" }]);
    assert_eq!(fix["edit"]["documentChanges"][0]["edits"], edits);
    editor.replace_range(&answers, (1, 1), (1, 2), "");
    assert_eq!(editor.wait_for_next_codes(&answers), [""; 0]);
    editor.replace_range(&answers, (1, 0), (2, 0), "");
    assert_eq!(editor.wait_for_next_codes(&answers), ["bad-answer"]);
    editor.close_document(&answers);
    assert_eq!(editor.wait_for_next_codes(&answers), [""; 0]);
}

#[test]
fn a_test_directory_has_the_same_diagnostics_as_on_the_command_line() {
    let (directory, uri) = create_test_directory(&[
        ("snake.toml", "include = ['*.in']"),
        (".gitignore", "*.in"),
        ("1.in", PUZZLE),
        ("1.ans", "5\n"),
        ("2.in", "1 4\n321@\n"),
        ("3.ans", "1\n"),
        ("10.in", PUZZLE),
        ("10.ans", "6\n"),
    ]);
    let mut editor = Editor::start_in_workspace("vscode", directory.path());
    for (name, code) in [
        ("1.in", "wrong-answer"),
        ("1.ans", "wrong-answer"),
        ("2.in", "missing-answer"),
        ("3.ans", "orphan-answer"),
        ("10.in", "duplicate-puzzle"),
    ] {
        editor.wait_for_codes(&uri(name), &[code]);
    }
    assert_eq!(editor.request_result("snake/isAnswerFile", json!({ "uri": uri("1.ans") })), true);
    editor.open_document(&uri("10.in"), PUZZLE);
    assert_eq!(editor.wait_for_next_codes(&uri("10.in")), ["duplicate-puzzle"]);
    write_and_notify(&mut editor, &directory.path().join("1.in"), "1 8\n321....@\n");
    ["1.in", "1.ans", "10.in"].iter().for_each(|name| editor.wait_for_codes(&uri(name), &[]));
    fs::rename(directory.path().join("3.ans"), directory.path().join("2.ans")).unwrap();
    notify_file_change(&mut editor, &directory.path().join("2.ans"), 1);
    ["2.in", "3.ans"].iter().for_each(|name| editor.wait_for_codes(&uri(name), &[]));
}

#[test]
fn settings_above_the_workspace_are_followed_for_unopened_files() {
    let (directory, uri) =
        create_test_directory(&[("levels/a.snake", NO_APPLE), ("levels/b.snake", "1 4\n321@")]);
    let mut editor = Editor::start_in_workspace("vscode", &directory.path().join("levels"));
    editor.wait_for_codes(&uri("levels/a.snake"), &["missing-apple"]);
    fs::write(directory.path().join("snake.toml"), "strict = true").unwrap();
    editor.wait_for_codes(&uri("levels/b.snake"), &["layout"]);
}

#[test]
fn errors_in_unopened_files_wait_for_no_search() {
    let hard = format!("2 2 2\n1 1\n1 ?\n0\n\n{}", crate::UNDECIDED_PUZZLE);
    let unbounded_settings =
        "budget = 9_000_000_000_000\n[rules]\nboard-size = 'off'\nsnake-length = 'off'";
    let (directory, uri) = create_test_directory(&[
        ("snake.toml", unbounded_settings),
        ("a.snake", &hard),
        ("z.snake", NO_APPLE),
    ]);
    let mut editor = Editor::start_in_workspace("vscode", directory.path());
    assert_eq!(editor.wait_for_next_codes(&uri("a.snake")), ["bad-number"]);
    assert_eq!(editor.wait_for_next_codes(&uri("z.snake")), ["missing-apple"]);
}

#[test]
fn the_fix_for_line_ends_is_offered_only_where_it_can_work() {
    let (_directory, uri) = create_test_directory(&[("snake.toml", "strict = true")]);
    for can_change_line_ends in [true, false] {
        let mut capabilities = load_capabilities("vscode");
        capabilities["experimental"] = json!({ "snakeLineEnds": can_change_line_ends });
        let mut editor = Editor::start_with_params(json!({ "capabilities": capabilities }));
        editor.open_document(&uri("1.in"), &PUZZLE.replace('\n', "\r\n"));
        let actions = editor.request_code_actions(&uri("1.in"), (0, 3));
        let fix =
            actions.iter().find(|action| action["title"] == "Give the file the contest's layout");
        assert_eq!(
            fix.map(|fix| &fix["command"]["command"]),
            can_change_line_ends.then_some(&json!("snake.useLineFeeds"))
        );
    }
}

#[test]
fn a_directory_that_was_moved_away_and_back_is_still_watched() {
    let (directory, uri) = create_test_directory(&[("tests/1.snake", NO_APPLE)]);
    let mut editor = Editor::start_in_workspace("neovim", directory.path());
    editor.wait_for_codes(&uri("tests/1.snake"), &["missing-apple"]);
    for (from, to) in [("tests", "moved"), ("moved", "tests")] {
        fs::rename(directory.path().join(from), directory.path().join(to)).unwrap();
        editor.wait_for_codes_via(&uri(&format!("{to}/1.snake")), &[&[]], &["missing-apple"]);
    }
    fs::write(directory.path().join("tests/1.snake"), format!("// expect 9\n{PUZZLE}")).unwrap();
    editor.wait_for_codes(&uri("tests/1.snake"), &["wrong-answer"]);
}

#[test]
fn an_open_settings_file_is_not_read_as_a_puzzle() {
    let (_directory, uri) = create_test_directory(&[("snake.toml", "strict = true")]);
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(&uri("snake.toml"), "strict = true");
    assert_eq!(editor.request_for_document("codeLens", &uri("snake.toml")), Value::Null);
}
