//! Exit status 0 means that every puzzle and recorded answer was verified.

use std::fs;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::property::check_property;
use crate::{BINARY, NO_APPLE, PUZZLE, TestDirectory, assert_diagnostics};

const TWO_MOVES: &str = "1 5\n321.@\n";
const KATTIS: &str = "1 3\n10A\n";
/// It is undecided with `--budget 1`, and takes 26 moves.
const UNDECIDED_PUZZLE: &str = "3 16\n@.7654321.......\n#############...\n#############...\n";

/// Each command that reads puzzles, for the file `name`.
fn list_commands(name: &str) -> Vec<String> {
    let commands =
        ["check", "solve", "stats", "fmt --check"].map(|command| format!("{command} {name}"));
    let selection_commands =
        [format!("render {name} -o out.html"), format!("play {name} --puzzle 1 RR")];
    commands.into_iter().chain(selection_commands).collect()
}

#[test]
fn the_same_bad_input_gives_the_same_status_in_every_command() {
    let block = format!("```snake\n{TWO_MOVES}```\n");
    for (name, text, code) in [
        ("a.md", format!("{block}\n```snak\n{PUZZLE}```\n"), "unread-block"),
        ("a.md", format!("{block}\n```snake\n{PUZZLE}\n```text\nx\n```\n"), "unclosed-block"),
        ("a.md", "# No puzzles\n".to_owned(), "empty-file"),
        ("a.snake", String::new(), "empty-file"),
        ("a.snake", format!("4\n{TWO_MOVES}\n{PUZZLE}\n{TWO_MOVES}"), "count-mismatch"),
        ("a.snake", "2 5\n321.@\n".to_owned(), "row-count"),
        ("large.snake", String::new(), "too-large"),
    ] {
        let directory = TestDirectory::with_files(&[(name, &text)]);
        if code == "too-large" {
            fs::File::create(directory.resolve_path(name)).unwrap().set_len(65 << 20).unwrap();
        }
        for command in list_commands(name) {
            let output = directory.run_command(&command);
            let is_reported =
                format!("{}{}", output.stdout, output.stderr).contains(&format!("error[{code}]"));
            assert!(output.status == 1 && is_reported, "{command}: {output:?}");
        }
        assert!(!directory.resolve_path("out.html").exists());
    }
    for command in list_commands("missing.snake") {
        assert_eq!(TestDirectory::with_files(&[]).run_command(&command).status, 2, "{command}");
    }
}

#[test]
fn a_lowered_level_holds_in_every_command() {
    let text = format!("```snake\n{TWO_MOVES}```\n\n```snak\n{PUZZLE}```\n");
    let directory = TestDirectory::with_files(&[
        ("a.md", &text),
        ("snake.toml", "rules.unread-block = 'warning'"),
    ]);
    for command in list_commands("a.md") {
        let output = directory.run_command(&command);
        let is_reported =
            format!("{}{}", output.stdout, output.stderr).contains("warning[unread-block]");
        assert!(output.status == 0 && is_reported, "{command}: {output:?}");
    }
}

#[test]
fn write_saves_nothing_for_a_file_that_may_lack_a_puzzle() {
    let directory = TestDirectory::with_files(&[("1.in", &format!("3\n{TWO_MOVES}\n{PUZZLE}"))]);
    assert_eq!(directory.run_command("solve --write 1.in").status, 1);
    assert!(!directory.resolve_path("1.ans").exists());
}

#[test]
fn the_answer_of_an_undecided_puzzle_is_unverified_or_refuted() {
    let directory =
        TestDirectory::with_files(&[("snake.toml", "budget = 1\nrules.board-size = 'off'")]);
    for (answer, code) in
        [("26", "unverified-answer"), ("-1", "unverified-answer"), ("1", "wrong-answer")]
    {
        directory.write_file("a.snake", format!("// expect {answer}\n{UNDECIDED_PUZZLE}"));
        assert_diagnostics(
            &directory,
            "a.snake",
            1,
            &[&format!("a.snake {code}"), "a.snake undecided"],
        );
        directory.write_file("1.in", UNDECIDED_PUZZLE);
        directory.write_file("1.ans", answer);
        assert_diagnostics(&directory, "1.in", 1, &[&format!("1.in {code}"), "1.in undecided"]);
    }
}

#[test]
fn strict_tests_of_one_directory_share_a_dialect() {
    let directory = TestDirectory::with_files(&[
        ("1.in", KATTIS),
        ("2.in", PUZZLE),
        ("3.in", TWO_MOVES),
        ("other/1.in", KATTIS),
    ]);
    assert_diagnostics(&directory, "", 0, &[]);
    assert_diagnostics(&directory, "--strict", 1, &["1.in mixed-dialects"]);
    assert_diagnostics(&directory, "--strict 1.in 2.in", 1, &["2.in mixed-dialects"]);
}

#[test]
fn tests_are_detected_for_reading_only() {
    let unformatted = "1  5\n321。@";
    let large =
        format!("200 200\n321@{}\n{}", ".".repeat(196), (".".repeat(200) + "\n").repeat(199));
    let directory = TestDirectory::with_files(&[
        ("a.snake", TWO_MOVES),
        ("tests/1.in", NO_APPLE),
        ("tests/2.IN", PUZZLE),
        ("tests/3.in", unformatted),
        ("large/1.in", &large),
        ("graph/1.in", "3 2\n1 2\n2 3\n"),
        ("Makefile.in", "all:\n"),
    ]);
    let expected = ["large/1.in board-size", "tests/1.in missing-apple", "tests/3.in unknown-tile"];
    assert_diagnostics(&directory, "", 1, &expected);
    assert_diagnostics(&directory, "--fix", 1, &expected);
    assert_eq!(directory.run_command("solve tests").stdout, "?\n6\n?\n");
    assert_eq!(["fmt", "solve --write ."].map(|args| directory.run_command(args).status), [0, 0]);
    assert_eq!(directory.read_file("tests/3.in"), unformatted);
    assert!(!directory.resolve_path("tests/2.ans").exists());
    assert_diagnostics(&directory, "--include a.snake", 0, &[]);
}

#[test]
fn a_damaged_or_ignored_test_is_detected_without_a_valid_neighbour() {
    let directory = TestDirectory::with_files(&[
        ("a.snake", TWO_MOVES),
        (".gitignore", "*.in\n"),
        ("01.in", "1 5\n321.x@\n"),
        ("digits/1.in", "2 3\n123\n456\n"),
        ("maze/1.in", "2 3\n1.#\n..2\n"),
    ]);
    assert_diagnostics(&directory, "", 1, &["01.in row-width"]);
}

#[test]
#[cfg(unix)]
fn a_possible_test_or_an_answer_that_cannot_be_read_is_a_failure() {
    for link in ["tests/1.in", "a.ans"] {
        let directory =
            TestDirectory::with_files(&[("a.snake", TWO_MOVES), ("tests/notes.txt", "")]);
        std::os::unix::fs::symlink("missing", directory.resolve_path(link)).unwrap();
        assert_eq!(directory.run_command("check").status, 2, "{link}");
    }
}

#[test]
fn an_answer_after_the_terminator_is_an_error() {
    let case = "3 3 2\n2 2\n2 3\n0\n\n";
    let directory =
        TestDirectory::with_files(&[("a.snake", &format!("{case}0 0 0\n// expect 99\n{case}"))]);
    assert_diagnostics(&directory, "", 1, &["a.snake bad-answer", "a.snake after-terminator"]);
}

#[test]
fn only_the_ignore_files_that_git_would_use_apply() {
    let directory = TestDirectory::with_files(&[
        (".gitignore", "tests/\n"),
        (".ignore", "tests/\n"),
        ("repository/.git/HEAD", ""),
        ("repository/.gitignore", "built/\n"),
        ("repository/levels/built/a.snake", NO_APPLE),
        ("repository/levels/tests/a.snake", NO_APPLE),
        ("plain/tests/a.snake", NO_APPLE),
    ]);
    for root in ["repository", "repository/levels"] {
        assert_diagnostics(&directory, root, 1, &["repository/levels/tests/a.snake missing-apple"]);
    }
    assert_diagnostics(&directory, "plain", 1, &["plain/tests/a.snake missing-apple"]);
}

#[test]
fn a_test_with_the_extension_of_an_answer_is_checked() {
    let directory = TestDirectory::with_files(&[("first.a", NO_APPLE), ("second.b", PUZZLE)]);
    assert_diagnostics(&directory, "--include *", 1, &["first.a missing-apple"]);
}

#[test]
fn an_answer_file_with_nul_bytes_is_not_taken_for_a_program() {
    for damaged in ["9\0\n\0", "\0\0"] {
        let directory = TestDirectory::with_files(&[("1.in", PUZZLE), ("1.out", damaged)]);
        assert_diagnostics(&directory, "", 1, &["1.in bad-answer"]);
    }
}

#[test]
fn a_walk_that_reads_no_puzzle_fails() {
    let directory = TestDirectory::with_files(&[
        ("notes.md", "# Nothing\n"),
        ("snake.toml", "include = ['*.md']"),
    ]);
    for command in ["check .", "solve .", "stats .", "fmt ."] {
        assert_eq!(directory.run_command(command).status, 2, "{command}");
    }
}

#[test]
#[cfg(unix)]
fn settings_behind_a_broken_link_are_a_failure() {
    let directory = TestDirectory::with_files(&[("a.snake", PUZZLE)]);
    std::os::unix::fs::symlink("missing.toml", directory.resolve_path("snake.toml")).unwrap();
    assert_eq!(directory.run_command("check").status, 2);
}

#[test]
#[cfg(target_os = "linux")]
fn answers_that_cannot_be_looked_up_are_a_failure() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let directory = TestDirectory::with_files(&[]);
    fs::write(directory.resolve_path("").join(OsStr::from_bytes(b"caf\xe9.in")), PUZZLE).unwrap();
    assert_eq!(directory.run_command("check").status, 0);
    fs::write(directory.resolve_path("").join(OsStr::from_bytes(b"caf\xe9.ans")), "9\n").unwrap();
    assert_eq!(directory.run_command("check").status, 2);

    let directory = TestDirectory::with_files(&[("in/1.txt", PUZZLE), ("out/1.txt", "9\n")]);
    // Another user may not reach the build directory.
    fs::copy(BINARY, directory.resolve_path("snake-lsp")).unwrap();
    fs::set_permissions(directory.resolve_path(""), fs::Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(directory.resolve_path("out"), fs::Permissions::from_mode(0o311)).unwrap();
    let mut command = Command::new(directory.resolve_path("snake-lsp"));
    // Root can list any directory.
    if directory.resolve_path("").metadata().unwrap().uid() == 0 {
        command.uid(65_534);
    }
    command.args(["check", "in/1.txt"]).current_dir(directory.resolve_path(""));
    // A child of another test thread may briefly hold the copy open for writing.
    let attempts = std::iter::repeat_with(|| command.output());
    let is_busy = |error: &std::io::Error| error.kind() == std::io::ErrorKind::ExecutableFileBusy;
    let output =
        attempts.into_iter().find(|result| !result.as_ref().is_err_and(is_busy)).unwrap().unwrap();
    fs::set_permissions(directory.resolve_path("out"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot look for answer files"));
}

#[test]
fn a_closed_standard_output_changes_no_status_and_no_write() {
    let directory = TestDirectory::with_files(&[
        ("many/999.snake", NO_APPLE),
        ("pack.snake", &TWO_MOVES.repeat(3_000)),
    ]);
    (0..700).for_each(|index| directory.write_file(&format!("many/{index}.snake"), "1 5\n321#@\n"));
    let routes = "RR ".repeat(3_000) + "L";
    for (args, expected_status) in [
        ("check many".to_owned(), 1),
        ("stats many".to_owned(), 1),
        ("solve --show many".to_owned(), 1),
        (format!("play pack.snake --puzzle 1 --show {routes}"), 1),
        ("solve --write --show pack.snake".to_owned(), 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(BINARY);
        command.args(args.split(' ')).current_dir(directory.resolve_path(""));
        let status = command.stdout(writer).stderr(Stdio::null()).status().unwrap();
        assert_eq!(status.code(), Some(expected_status), "{args:.40}");
    }
    assert_eq!(directory.read_file("pack.snake").matches("// expect 2\n").count(), 3_000);
}

/// One edit to the bytes of a file.
#[derive(Clone, Debug)]
enum TextMutation {
    DeleteByte,
    InsertText(&'static str),
    ReplaceByte(&'static str),
    DeleteLine,
    DuplicateLine,
    IndentLine,
}

impl TextMutation {
    fn apply_to_text(&self, text: &str, position: Index) -> String {
        let offset = position.index(text.len());
        let line_start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let line_end = text[offset..].find('\n').map_or(text.len(), |end| offset + end + 1);
        let (range, replacement) = match *self {
            Self::DeleteByte => (offset..offset + 1, ""),
            Self::InsertText(inserted) => (offset..offset, inserted),
            Self::ReplaceByte(inserted) => (offset..offset + 1, inserted),
            Self::DeleteLine => (line_start..line_end, ""),
            Self::DuplicateLine => (line_start..line_start, &text[line_start..line_end]),
            Self::IndentLine => (line_start..line_start, "    "),
        };
        [&text[..range.start], replacement, &text[range.end..]].concat()
    }
}

fn any_text_mutation() -> impl Strategy<Value = TextMutation> {
    let texts =
        || select(&["\n", " ", "\0", "\r", "0", "1", "x", "#", "`", "/", "-", ">", "\"", "é"][..]);
    prop_oneof![
        Just(TextMutation::DeleteByte),
        texts().prop_map(TextMutation::InsertText),
        texts().prop_map(TextMutation::ReplaceByte),
        select(vec![
            TextMutation::DeleteLine,
            TextMutation::DuplicateLine,
            TextMutation::IndentLine
        ]),
    ]
}

/// A valid directory with nine puzzles, each with a recorded answer.
fn build_valid_files(has_settings: bool) -> Vec<(&'static str, String)> {
    let cases = "1 3 2\n1 2\n1 3\n0\n\n2 4 2\n2 3\n2 4\n1\n1 2\n\n0 0 0\n";
    let notes = String::from(
        "# Notes\n\n```snake\n// expect 1\n1 4\n321@\n```\n\nProse.\n\n```snake\n// expect 3\n1 6\n321..@\n```\n",
    );
    let mut files = vec![
        ("pack.snake", format!("First\n// expect 2\n{TWO_MOVES}\nSecond\n// expect 6\n{PUZZLE}")),
        ("grid/1.in", TWO_MOVES.to_owned()),
        ("grid/1.ans", "2\n".to_owned()),
        ("grid/2.in", PUZZLE.to_owned()),
        ("grid/2.ans", "6\n".to_owned()),
        ("cases/1.in", cases.to_owned()),
        ("cases/1.out", "Case 1: 1\nCase 2: 3\n".to_owned()),
        ("cases/2.in", "1 4 2\n1 3\n1 4\n0\n\n0 0 0\n".to_owned()),
        ("cases/2.out", "Case 1: 2\n".to_owned()),
    ];
    if has_settings {
        files.push(("snake.toml", "include = ['*.in', '*.md']\n".to_owned()));
        files.push(("notes.md", notes));
    }
    files
}

#[test]
fn after_any_damage_check_verifies_every_puzzle_or_fails() {
    let inputs = (any::<bool>(), any::<Index>(), any_text_mutation(), any::<Index>());
    let mut pass_count = 0;
    check_property(600, inputs, |(has_settings, file_index, damage, position)| {
        let mut files = build_valid_files(has_settings);
        let (name, text) = file_index.get_mut(&mut files);
        // A deleted line takes its settings or its answer with it, which no check can know.
        let expectation_count = text.matches("// expect ").count();
        *text = damage.apply_to_text(text, position);
        let lost_expectations =
            expectation_count.saturating_sub(text.matches("// expect ").count());
        if *name == "snake.toml" && !text.starts_with("include") {
            return;
        }
        let damaged = format!("{name}: {text:?}");
        let directory = TestDirectory::with_files(&[]);
        files.iter().for_each(|(name, text)| directory.write_file(name, text));

        let output = directory.run_command("check --format concise");
        let puzzle_count: usize = if has_settings { 9 } else { 7 };
        let summaries = (puzzle_count - lost_expectations..=puzzle_count).map(|verified_count| {
            (format!("Checked {puzzle_count} puzzles"), format!("({verified_count} against"))
        });
        let is_verified = summaries.into_iter().any(|(puzzles, verified)| {
            output.stdout.contains(&puzzles) && output.stdout.contains(&verified)
        });
        assert!(output.status != 0 || is_verified, "{damaged}\n{output:?}");
        pass_count += usize::from(output.status == 0);

        for command in ["solve --format json .", "stats --format json"] {
            let other = directory.run_command(command);
            let entry_count = other.stdout.matches("\"path\"").count();
            assert!(other.status != 0 || entry_count == puzzle_count, "{damaged}\n{other:?}");
            assert!(other.status == 0 || other.status == output.status, "{damaged}\n{other:?}");
        }
    });
    assert!(pass_count > 50, "{pass_count}");
}
