//! `generate`.

use std::process::Command;

use crate::{BINARY, TestDirectory, run_with_stdin};

const GENERATE_PACK_ARGS: &str =
    "generate --rows 6 --cols 6 --length 4..8 --moves 3..21 --count 10 --unique";

#[test]
fn a_pack_has_titles_and_the_requested_answers() {
    let pack = run_with_stdin(&format!("{GENERATE_PACK_ARGS} --seed 1"), "");
    assert_eq!((pack.status, &*pack.stderr), (0, ""));
    assert!(pack.stdout.starts_with("// Generated with --seed 1\n\nLevel 1\n// expect 3\n6 6\n"));
    assert_eq!(
        run_with_stdin("solve", &pack.stdout).stdout,
        "3\n5\n7\n9\n11\n13\n15\n17\n19\n21\n"
    );
}

#[test]
fn a_pack_is_clean_and_formatted_in_each_dialect() {
    for dialect in ["grid", "holedox", "kattis"] {
        for flags in ["--moves 5..8", "--unsolvable"] {
            let pack = run_with_stdin(
                &format!("generate --dialect {dialect} --count 2 --seed 1 {flags}"),
                "",
            );
            let checked = run_with_stdin("check --deny-warnings -", &pack.stdout);
            assert_eq!((pack.status, checked.status), (0, 0), "{checked:?}");
            assert_eq!(run_with_stdin("fmt -", &pack.stdout).stdout, pack.stdout);
        }
    }
}

#[test]
fn the_recorded_seed_gives_the_same_bytes_on_any_number_of_cores() {
    for args in [
        GENERATE_PACK_ARGS,
        "generate --rows 5 --cols 5 --hardest",
        "generate --dialect kattis --suite",
    ] {
        let first = run_with_stdin(args, "").stdout;
        let seed = first.lines().next().unwrap().rsplit(' ').next().unwrap();
        for threads in ["1", "5"] {
            let mut command = Command::new(BINARY);
            command.args(args.split(' ')).args(["--seed", seed]).env("RAYON_NUM_THREADS", threads);
            assert_eq!(String::from_utf8(command.output().unwrap().stdout).unwrap(), first);
        }
    }
}

#[test]
fn a_request_that_is_not_met_prints_nothing_and_says_why() {
    for (args, status, message) in [
        ("--rows 8..4", 2, "the range is empty; try 4..8"),
        ("--rows 0", 2, "it must be from 1 to 50"),
        ("--length 3..99", 2, "it must be from 1 to 35"),
        ("--moves 3-9", 2, "expected a number, or a range such as 4..8"),
        ("--count 0", 2, "0 is not in 1..=10000"),
        ("--hardest --cols 31", 2, "at most 30 rows and columns"),
        ("--hardest --unsolvable", 2, "cannot be used with"),
        ("--suite --moves 3", 2, "cannot be used with"),
        ("--rows 16 --out tests", 2, "allows 15 x 15 and 3 to 9 segments"),
        ("--rows 2 --cols 2 --length 4", 1, "no room for a snake of 4 segments and an apple"),
        ("--catches neck", 1, "no grid test catches neck"),
        ("--catches short-snake --length 5", 1, "takes a snake of 9 segments"),
        ("--catches row-stride --rows 5 --cols 5", 1, "takes more columns than rows"),
        ("--catches head-only --unsolvable", 1, "only a solvable puzzle catches head-only"),
        ("--dialect kattis --catches no-body --unique", 1, "only an unsolvable kattis puzzle"),
        ("--rows 1 --cols 9 --moves 7", 1, "found no puzzle of 7 moves; the closest takes 6 moves"),
    ] {
        let output =
            TestDirectory::with_files(&[]).run_command(&format!("generate --seed 1 {args}"));
        assert_eq!((output.status, &*output.stdout), (status, ""), "{args}");
        assert!(output.stderr.contains(message), "{args}: {}", output.stderr);
    }
}

#[test]
fn out_overwrites_nothing() {
    let directory = TestDirectory::with_files(&[("tests/02.ans", "mine\n")]);
    for flags in ["--count 3", "--dialect kattis --suite"] {
        let output = directory.run_command(&format!("generate {flags} --out tests --seed 1"));
        assert!(
            output.status == 2 && output.stderr.contains("02.ans exists already"),
            "{output:?}"
        );
        assert_eq!(std::fs::read_dir(directory.resolve_path("tests")).unwrap().count(), 1);
        assert_eq!(directory.read_file("tests/02.ans"), "mine\n");
    }
}

#[cfg(unix)]
#[test]
fn a_suite_is_valid_accepts_a_correct_solution_and_rejects_each_mistake() {
    use crate::solution::{DIRECTION_ORDERS, SOLUTION_PATH, list_mistakes_by_dialect};

    for (dialect, mistakes) in list_mistakes_by_dialect() {
        let directory = TestDirectory::with_files(&[]);
        let written = directory
            .run_command(&format!("generate --dialect {dialect} --suite --out t --seed 3"));
        assert_eq!((written.status, &*written.stdout), (0, ""), "{written:?}");
        let checked = directory.run_command("check --strict --deny-warnings --include *.in t");
        assert_eq!(checked.status, 0, "{checked:?}");

        let test_count = std::fs::read_dir(directory.resolve_path("t")).unwrap().count() / 2;
        assert!((20..=40).contains(&test_count));
        let count_failures = |bug: &str, order: &str, max_count: usize| {
            let is_failing = |number: &usize| {
                let input =
                    std::fs::File::open(directory.resolve_path(&format!("t/{number:02}.in")))
                        .unwrap();
                let run =
                    Command::new(&*SOLUTION_PATH).args([dialect, bug, order]).stdin(input).output();
                run.unwrap().stdout != directory.read_file(&format!("t/{number:02}.ans")).as_bytes()
            };
            (1..=test_count).filter(is_failing).take(max_count).count()
        };
        assert_eq!(count_failures("none", DIRECTION_ORDERS[0], 1), 0, "{dialect}");
        for (mistake, order) in
            mistakes.iter().flat_map(|bug| DIRECTION_ORDERS.map(|order| (bug, order)))
        {
            assert_eq!(count_failures(mistake, order, 3), 3, "{dialect} {mistake} {order}");
        }
        if dialect == "holedox" {
            assert_eq!(count_failures("keeps-visited", DIRECTION_ORDERS[0], 1), 1);
        }
    }
}

#[test]
fn no_level_is_a_rotation_or_reflection_of_another() {
    let pack =
        run_with_stdin("generate --seed 2 --count 20 --dialect kattis --rows 5 --cols 5", "")
            .stdout;
    let rules = "[rules]\nmirrored-puzzle = 'error'";
    let checked = TestDirectory::with_files(&[("pack.snake", &pack), ("snake.toml", rules)])
        .run_command("check");
    assert!(
        checked.stdout.ends_with("(20 against a recorded answer): no problems.\n"),
        "{checked:?}"
    );
}
