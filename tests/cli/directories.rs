//! Directories of tests: nothing passes unchecked, and nothing is overwritten.

use crate::{NO_APPLE, PUZZLE, TestDirectory, assert_diagnostics, encode_utf16, run_with_stdin};

/// Builds a one-row puzzle whose shortest route has `move_count` moves.
fn build_corridor_puzzle(move_count: usize) -> String {
    format!("1 {}\n321{}@\n", move_count + 3, ".".repeat(move_count - 1))
}

#[test]
fn answers_are_found_in_each_judges_layout() {
    for (test, answer) in [
        ("01.in", "01.ans"),
        ("02.in", "02.out"),
        ("03", "03.a"),
        ("T4.IN", "T4.ANS"),
        ("test.05", "test.05.a"),
        ("input/input00.txt", "output/output00.txt"),
        ("in/1.txt", "out/1.txt"),
        ("In/1.in", "Out/1.out"),
        ("I.1", "O.1"),
        ("s.g1-1.in", "s.g1-1.sol"),
        ("snake.in.3", "snake.out.3"),
    ] {
        let directory =
            TestDirectory::with_files(&[(test, PUZZLE), (answer, "5\n"), (".gitignore", "*\n")]);
        for args in ["--include *".to_owned(), test.to_owned(), format!("{answer} {test}")] {
            assert_diagnostics(&directory, &args, 1, &[&format!("{test} wrong-answer")]);
        }
        directory.write_file(answer, encode_utf16("6\r\n"));
        let summary = directory.run_command("check --include * --format concise").stdout;
        assert_eq!(
            summary,
            "Checked 1 puzzle in 1 file (1 against a recorded answer): no problems.\n"
        );
    }
    assert!(run_with_stdin("check -", PUZZLE).stdout.contains("(none against a recorded answer)"));
}

#[test]
fn a_problems_letter_is_not_taken_for_a_marker() {
    let puzzle_a = build_corridor_puzzle(1);
    let puzzle_i = build_corridor_puzzle(2);
    let directory = TestDirectory::with_files(&[
        ("A.in", &puzzle_a),
        ("A.ans", "1"),
        ("I.in", &puzzle_i),
        ("I.ans", "2"),
        ("i.snake", PUZZLE),
        ("o.snake", NO_APPLE),
    ]);
    assert_diagnostics(&directory, "--include *.in", 1, &["o.snake missing-apple"]);
}

#[test]
fn missing_orphaned_and_repeated_tests_are_reported_in_natural_order() {
    let one_move = build_corridor_puzzle(1);
    let two_moves = build_corridor_puzzle(2);
    let directory = TestDirectory::with_files(&[
        ("in/1.txt", &one_move),
        ("out/1.txt", "1"),
        ("in/2.txt", &two_moves),
        ("in/10.txt", &one_move),
        ("out/10.txt", "1"),
        ("out/3.txt", "1"),
    ]);
    let expected =
        ["in/2.txt missing-answer", "in/10.txt duplicate-puzzle", "out/3.txt orphan-answer"];
    for args in ["--include *.TXT", "--include in/*", "in/1.txt in/2.txt in/10.txt"] {
        assert_diagnostics(&directory, args, 0, &expected);
    }
    assert_diagnostics(&directory, "in/1.txt", 0, &[]);
}

#[test]
fn include_wins_over_git_and_other_repositories_are_skipped() {
    let directory = TestDirectory::with_files(&[
        (".gitignore", "secret/\n"),
        ("problem/snake.toml", "include = ['*.in']"),
        ("problem/secret/1.in", NO_APPLE),
        ("problem/secret/draft.snake", NO_APPLE),
        ("tools/x/.git", "gitdir: elsewhere"),
        ("tools/x/broken.snake", NO_APPLE),
    ]);
    assert_diagnostics(&directory, "", 1, &["problem/secret/1.in missing-apple"]);
}

#[test]
fn write_saves_answers_and_replaces_none_without_force() {
    let directory = TestDirectory::with_files(&[
        ("1.in", PUZZLE),
        ("2", PUZZLE),
        ("2.a", "5 // checked\r\n"),
        ("x/3.in", PUZZLE),
        ("x/3.out", " 6\r\n"),
        ("4.in", NO_APPLE),
    ]);
    assert_eq!(directory.run_command("solve --write 1.in 2 x/3.in 4.in").status, 1);
    assert_eq!(
        ["1.ans", "2.a", "x/3.out"].map(|name| directory.read_file(name)),
        ["6\n", "5 // checked\r\n", " 6\r\n"]
    );
    assert!(
        ["2.ans", "x/3.ans", "4.ans"].iter().all(|name| !directory.resolve_path(name).exists())
    );
    assert_eq!(directory.run_command("solve --write --force 2 x/3.in").status, 0);
    assert_eq!(
        ["2.a", "x/3.out"].map(|name| directory.read_file(name)),
        ["6 // checked\r\n", " 6\r\n"]
    );
    assert_eq!(run_with_stdin("solve --write -", PUZZLE).status, 2);
}

#[test]
fn a_new_answer_file_follows_the_layout_of_its_siblings() {
    let two_moves = build_corridor_puzzle(2);
    let pack = format!("// expect 5 (old)\n{PUZZLE}\nNext\n{two_moves}");
    let directory = TestDirectory::with_files(&[
        ("input/input1.txt", PUZZLE),
        ("output/output1.txt", "6"),
        ("input/input2.txt", &two_moves),
        ("pack.snake", &pack),
    ]);
    assert_eq!(
        (directory.run_command("solve --write .").status, directory.read_file("pack.snake")),
        (1, pack.clone())
    );
    assert_eq!(directory.run_command("solve --write --force --include *.txt .").status, 0);
    assert_eq!(directory.read_file("output/output2.txt"), "2\n");
    assert_eq!(
        directory.read_file("pack.snake"),
        pack.replace("5 (", "6 (").replace("Next\n", "Next\n// expect 2\n")
    );
    assert!(!directory.resolve_path("pack.ans").exists());
}

#[test]
fn write_overwrites_no_program_no_output_and_no_longer_answer() {
    let case = "2 2 2\n1 1\n1 2\n0\n";
    let program = "\x7fELF\x02\0\0";
    let preserved_files = [
        ("a.out", program),
        ("b/1.ans", program),
        ("c/1.out", "9\n"),
        ("d/1.ans", "Case 1: 0\nCase 2: 4\n"),
    ];
    let directory = TestDirectory::with_files(&[
        ("a.in", PUZZLE),
        ("b/1.in", PUZZLE),
        ("c/1.in", PUZZLE),
        ("c/1.ans", "5\n"),
        ("d/1.in", case),
    ]);
    preserved_files.iter().for_each(|(name, text)| directory.write_file(name, text));
    let output = directory.run_command("solve --write --force --include *.in .");
    assert!(
        output.status == 1
            && output.stderr.contains("is not text")
            && output.stderr.contains("cut short"),
        "{output:?}"
    );
    preserved_files.iter().for_each(|&(name, text)| assert_eq!(directory.read_file(name), text));
    assert_eq!(["a.ans", "c/1.ans"].map(|name| directory.read_file(name)), ["6\n", "6\n"]);
}

#[test]
fn two_tests_never_write_one_file() {
    let directory =
        TestDirectory::with_files(&[("5.in", PUZZLE), ("5.txt", &build_corridor_puzzle(1))]);
    assert_eq!(directory.run_command("solve --write --force 5.in 5.txt").status, 1);
    assert!(!directory.resolve_path("5.ans").exists());
    directory.write_file("5.ans", "6\n");
    assert_eq!(
        (
            directory.run_command("solve --write --force 5.in 5.txt").status,
            directory.read_file("5.ans")
        ),
        (1, "6\n".to_owned())
    );
}

#[test]
#[cfg(unix)]
fn two_tests_never_write_hard_links_to_one_file() {
    let directory = TestDirectory::with_files(&[
        ("1.in", PUZZLE),
        ("1.ans", "6\n"),
        ("2.in", &build_corridor_puzzle(1)),
    ]);
    std::fs::hard_link(directory.resolve_path("1.ans"), directory.resolve_path("2.ans")).unwrap();
    let output = directory.run_command("solve --write --force 1.in 2.in");
    assert_eq!((output.status, directory.read_file("1.ans")), (1, "6\n".to_owned()), "{output:?}");
}

#[test]
fn a_zip_archive_gets_a_hint_to_unpack_it() {
    let output = run_with_stdin("check -", b"PK\x03\x04\x14\0\0\0\x08\0\x11\x22\0\0\0\x001.in");
    assert!(output.status == 1 && output.stdout.contains("unpack"), "{output:?}");
}

#[test]
fn force_overwrites_no_file_that_is_only_named_like_an_answer() {
    let one_move = build_corridor_puzzle(1);
    let two_moves = build_corridor_puzzle(2);
    let directory =
        TestDirectory::with_files(&[("level-a.txt", &one_move), ("level-i.txt", &two_moves)]);
    assert_eq!(directory.run_command("solve --write --force --include *.txt .").stdout, "1\n2\n");
    assert_eq!(
        [directory.read_file("level-a.txt"), directory.read_file("level-i.ans")],
        [&one_move, "2\n"]
    );

    for (test, other) in [("p.in", "p.sol"), ("in.txt", "out.txt")] {
        let directory = TestDirectory::with_files(&[(test, PUZZLE), (other, "print(1)\n")]);
        let output = directory.run_command(&format!("solve --write --force {test}"));
        assert!(output.status != 0 && output.stderr.contains("other than answers"), "{output:?}");
        assert_eq!(directory.read_file(other), "print(1)\n");
    }
}

#[test]
fn an_ans_file_that_is_not_text_is_reported_and_kept() {
    let directory = TestDirectory::with_files(&[("01.in", PUZZLE), ("01.ans", "9\0\n\0")]);
    assert_diagnostics(&directory, "01.in", 1, &["01.in bad-answer"]);
    assert_ne!(directory.run_command("solve --write --force 01.in").status, 0);
    assert_eq!(directory.read_file("01.ans"), "9\0\n\0");
}

#[test]
fn strict_requires_the_judges_answer_format() {
    let case = "1 3 2\n1 2\n1 3\n0\n\n0 0 0\n";
    for answer_text in ["1\n", "case #1: 1\n", "Case 1: 01\n", "Case 1: 1 // easy\n"] {
        let directory = TestDirectory::with_files(&[("1.in", case), ("1.ans", answer_text)]);
        assert_diagnostics(&directory, "1.in", 0, &[]);
        directory.write_file("snake.toml", "strict = true");
        assert_diagnostics(&directory, "1.in", 1, &["1.in bad-answer"]);
        directory.run_command("solve --write --force 1.in");
        assert_eq!(directory.read_file("1.ans"), "Case 1: 1\n");
    }
    let directory = TestDirectory::with_files(&[("1.in", case), ("1.ans", "Case  1: 1\r\n\r\n")]);
    assert_diagnostics(&directory, "--strict 1.in", 0, &[]);
}

#[test]
fn a_run_that_missed_a_path_does_not_say_no_problems() {
    let directory = TestDirectory::with_files(&[("a.snake", PUZZLE), ("other/1.txt", PUZZLE)]);
    let output = directory.run_command("check --include *.in a.snake other");
    assert!(output.stdout.ends_with("answer): 1 error, the run is incomplete.\n"), "{output:?}");
    assert!(output.stderr.contains("none matches `include`"), "{output:?}");
}

#[test]
fn an_include_that_matches_no_file_is_an_error() {
    for (settings, pattern, args, expected) in [
        ("snake.toml", "test/*.in", ".", Some(("snake.toml:1:12", "test/*.in"))),
        ("snake.toml", "test/*.in", "levels", Some(("snake.toml:1:12", "test/*.in"))),
        ("tests/snake.toml", "tests/*.in", ".", Some(("snake.toml:1:12", "tests/*.in"))),
        ("snake.toml", "tests/*.in", "--include test/*.in .", Some(("--include:1:1", "test/*.in"))),
        ("snake.toml", "tests/*.in', 'test/*.txt", ".", Some(("snake.toml:1:26", "test/*.txt"))),
        (
            "snake.toml",
            "tests/*.in",
            "--include *.in --include *.txt .",
            Some(("--include:1:1", "*.txt")),
        ),
        ("snake.toml", "tests/*.in", ".", None),
        ("snake.toml", "*.in', 'tests/*', '!old.in", ".", None),
        ("snake.toml", "tests/*.in", "levels", None),
        ("snake.toml", "test/*.in", "--include *.in levels tests", None),
    ] {
        let directory =
            TestDirectory::with_files(&[("levels/a.snake", PUZZLE), ("tests/1.in", PUZZLE)]);
        directory.write_file(settings, format!("include = ['{pattern}']"));
        for command in ["check --format concise", "solve", "stats", "fmt"] {
            let output = directory.run_command(&format!("{command} {args}"));
            assert_eq!(output.status, i32::from(expected.is_some()), "{args}: {output:?}");
            let Some((location, pattern)) = expected else { continue };
            let line = format!(
                "{location}: error[unmatched-include]: the pattern `{pattern}` matches no file"
            );
            assert!(
                format!("{}{}", output.stdout, output.stderr).contains(&line),
                "{args}: {output:?}"
            );
        }
    }
}
