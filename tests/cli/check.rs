use std::io::{BufRead, BufReader};
use std::path::MAIN_SEPARATOR_STR;
use std::process::{Command, Stdio};

use crate::{
    BINARY, NO_APPLE, PUZZLE, TestDirectory, assert_diagnostics, encode_utf16, run_with_stdin,
};

#[test]
fn each_format_as_a_person_sees_it() {
    let outputs = ["full", "concise", "github", "json"].map(|format| {
        let output = run_with_stdin(&format!("check --format {format} fixtures/broken"), "").stdout;
        // The walk joins the argument and each file name with the platform's separator, which JSON
        // escapes on Windows. The snapshot has `/`.
        let separator = match format {
            "json" => MAIN_SEPARATOR_STR.replace('\\', r"\\"),
            _ => MAIN_SEPARATOR_STR.to_owned(),
        };
        output.replace(&format!("fixtures/broken{separator}"), "fixtures/broken/")
    });
    insta::assert_snapshot!(outputs.join("\n=====\n"));
}

#[test]
fn each_rules_message_as_a_person_sees_it() {
    let rules = run_with_stdin("explain", "").stdout;
    let codes = rules.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let outputs = codes.map(|code| {
        let page = run_with_stdin(&format!("explain {code}"), "").stdout;
        let example = page.split("```").nth(1).unwrap().strip_prefix("text\n").unwrap();
        if page.contains("as the files of a directory") {
            let directory = TestDirectory::with_files(&[]);
            for line in example.lines() {
                let (name, text) = line.split_once(": ").unwrap_or_else(|| match line {
                    "1.in" => (line, PUZZLE),
                    _ if line.ends_with(".ans") => (line, "6\n"),
                    _ => (line, "1 4\n321@\n"),
                });
                directory.write_file(name, text.trim_end().replace("\\n", "\n") + "\n");
            }
            let printed = directory.run_command("check").stdout;
            assert!(printed.contains(&format!("[{code}]")), "{code}");
            return printed;
        }
        if page.contains("as a Markdown file") {
            let printed = TestDirectory::with_files(&[("notes.md", example)])
                .run_command("check notes.md")
                .stdout;
            assert!(printed.contains(&format!("[{code}]")), "{code}");
            return printed;
        }
        let flags = page
            .split_once("Example, with `")
            .map_or("--no-strict", |(_, rest)| rest.split('`').next().unwrap());
        let directory = TestDirectory::with_files(&[]);
        if page.contains("Level: off by default") {
            directory.write_file("snake.toml", format!("rules.{code} = 'warning'"));
        }
        let output = crate::run_in_directory(
            &directory.resolve_path(""),
            &format!("check {flags} -"),
            example.as_bytes(),
        );
        assert!(output.stdout.contains(&format!("[{code}]")), "{code}");
        output.stdout
    });
    insta::assert_snapshot!(outputs.collect::<Vec<_>>().join("\n=====\n"));
    assert_eq!(run_with_stdin("explain nothing", "").status, 2);
}

#[test]
fn walks_take_puzzle_files_in_order_and_respect_ignore_files() {
    let names = ["b.snake", "a/z.SNAKE", "built/x.snake", ".hidden/x.snake", "01.in", "notes.txt"];
    let directory = TestDirectory::with_files(&names.map(|name| (name, NO_APPLE)));
    directory.write_file(".gitignore", "built\n");
    assert_diagnostics(
        &directory,
        "",
        1,
        &["01.in missing-apple", "a/z.SNAKE missing-apple", "b.snake missing-apple"],
    );
    assert_diagnostics(
        &directory,
        "--include *.in a 01.in ./01.in",
        1,
        &["a/z.SNAKE missing-apple", "01.in missing-apple"],
    );
    assert_diagnostics(
        &directory,
        "built/x.snake notes.txt",
        1,
        &["built/x.snake missing-apple", "notes.txt missing-apple"],
    );
}

#[test]
fn a_walk_without_puzzle_files_suggests_include() {
    let output = TestDirectory::with_files(&[("01.txt", PUZZLE)]).run_command("check");
    assert!(output.status == 2 && output.stderr.contains("--include '*.in'"), "{output:?}");
}

#[test]
#[cfg(unix)]
fn unreadable_files_are_reported_and_the_rest_are_checked() {
    let directory = TestDirectory::with_files(&[("z.snake", NO_APPLE)]);
    directory.write_file("binary.snake", (0..=255).cycle().take(4_000).collect::<Vec<u8>>());
    std::os::unix::fs::symlink(".", directory.resolve_path("loop")).unwrap();
    std::os::unix::fs::symlink("self.snake", directory.resolve_path("self.snake")).unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(directory.resolve_path("pipe.snake"))
            .status()
            .unwrap()
            .success()
    );
    assert_diagnostics(
        &directory,
        "",
        2,
        &["binary.snake unexpected-text", "z.snake missing-apple"],
    );
    let errors = directory.run_command("check . missing.snake").stderr;
    assert!(
        ["pipe.snake", "self.snake", "missing.snake"].iter().all(|name| errors.contains(name)),
        "{errors}"
    );
}

#[test]
fn the_nearest_settings_apply_and_flags_override_them() {
    let directory = TestDirectory::with_files(&[
        (
            "snake.toml",
            "include = ['tests/*.in']\nexclude = ['old']\nstrict = true\n[rules]\nunsolvable = 'error'\nsnake-length = 'off'",
        ),
        ("tests/1.in", "1 3\n12@"),
        ("other/2.in", NO_APPLE),
        ("old/3.snake", NO_APPLE),
        ("loose/snake.toml", "dialect = 'kattis'"),
        ("loose/4.snake", "1 3\n12@"),
    ]);
    assert_diagnostics(
        &directory,
        "",
        1,
        &["loose/4.snake unknown-tile", "tests/1.in unsolvable", "tests/1.in layout"],
    );
    assert_diagnostics(
        &directory,
        "--no-strict loose/../tests",
        1,
        &["loose/../tests/1.in unsolvable"],
    );
    assert_diagnostics(
        &directory,
        "--dialect grid loose",
        0,
        &["loose/4.snake unsolvable", "loose/4.snake snake-length"],
    );
    assert_eq!(directory.run_command("check --dialect grid --deny-warnings loose").status, 1);
}

#[test]
fn a_config_error_names_the_key_or_value() {
    for (settings, expected_name) in [
        ("stirct = true", "stirct"),
        ("budget = 'lots'", "budget"),
        ("dialect = 'python'", "python"),
        ("include = ['{a']", "{a"),
        ("[rules]\nunsolveable = 'off'", "unsolveable"),
        ("[rules]\nunsolvable = 'loud'", "loud"),
        ("[rules]\nrow-count = 'off'", "row-count"),
    ] {
        let output = TestDirectory::with_files(&[("snake.toml", settings), ("a.snake", PUZZLE)])
            .run_command("check");
        assert!(
            output.status == 2
                && output.stderr.contains(expected_name)
                && output.stderr.contains("snake.toml"),
            "{output:?}"
        );
    }
}

#[test]
fn strict_checks_the_file_encoding() {
    for bytes in [encode_utf16(PUZZLE), format!("\u{feff}{PUZZLE}").into_bytes()] {
        assert_eq!(run_with_stdin("check -", &bytes).status, 0);
        assert_eq!(
            run_with_stdin("check --strict --format concise -", &bytes)
                .stdout
                .matches("error[layout]")
                .count(),
            1
        );
    }
}

#[test]
#[cfg(unix)]
fn file_names_and_titles_are_sanitized_for_terminals_and_logs() {
    let title = "::error::x\x1b]0;y\x07\u{9b}2J\u{202e}##[group]z";
    let name = "::error file=a,b::%\x1b[2J\n::warning::c.snake";
    let directory = TestDirectory::with_files(&[(
        name,
        &format!("{title}\n1 5\n321#@ // {title}\n{title} 2\n1 4\n321\x1b\n{title}\n"),
    )]);
    let args = [
        "check",
        "check --strict --format concise",
        "check --format json",
        "check --strict --format github",
        "fmt --check",
    ];
    let solved = ["solve --show", "solve --format json"]
        .map(|args| run_with_stdin(args, directory.read_file(name)));
    for output in args.map(|args| directory.run_command(args)).into_iter().chain(solved) {
        let printed = output.stdout + &output.stderr;
        assert!(
            !printed.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']) && !printed.contains("##["),
            "{printed}"
        );
        for command in printed.lines().map(str::trim_start).filter(|line| line.starts_with("::")) {
            assert!(
                command.contains(
                    " file=%3A%3Aerror file=a%2Cb%3A%3A%25␛[2J%0A%3A%3Awarning%3A%3Ac.snake,line="
                ),
                "{command}"
            );
        }
    }
}

#[test]
fn colour_follows_the_environment() {
    let has_colour = |variables: &[&str]| {
        let mut command = Command::new(BINARY);
        command
            .args(["check", "fixtures/broken"])
            .env_remove("NO_COLOR")
            .envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_colour),
        [false, true, false]
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let directory = TestDirectory::with_files(&[("many.snake", &PUZZLE.repeat(50_000))]);
    for args in [&["check"][..], &["solve", "--show"]] {
        let mut child = Command::new(BINARY)
            .args(args)
            .arg(directory.resolve_path("many.snake"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_limits_and_a_million_errors_fit_in_512_mib() {
    let directory = TestDirectory::with_files(&[
        ("rows", "1001 5\n"),
        ("cells", "999999999999 999999999999 3\n"),
        ("segments", "5 5 10001\n"),
        ("wide", &format!("1 5\n{}\n", ".".repeat(5_000_000))),
        ("stones", &"3 3 2 2 2 2 9 0 ".repeat(999_999)),
        ("puzzles", &"1 4\n321?\n".repeat(1_000_000)),
        ("cases", &("3 3 2 2 2 2 3 1 2 2 ".repeat(1_000_000) + "0 0 0")),
        ("apples", &format!("1000 1000\n{}", format!("{}\n", "@".repeat(1_000)).repeat(1_000))),
        ("numbers", &format!("3 3 2\n1 2\n1 3\n1000000\n{}", "2 x\n".repeat(1_000_000))),
    ]);
    std::fs::File::create(directory.resolve_path("bytes"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    let check_with_memory_limit = |name: &str| {
        let script =
            "ulimit -v 524288 && RAYON_NUM_THREADS=2 exec \"$0\" check --format concise \"$1\"";
        let output = Command::new("sh")
            .args(["-c", script, BINARY])
            .arg(directory.resolve_path(name))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1), "{name}");
        String::from_utf8(output.stdout).unwrap()
    };
    for name in ["rows", "cells", "segments", "wide", "stones", "bytes"] {
        let printed = check_with_memory_limit(name);
        assert!(
            printed.contains("error[too-large]") && printed.contains(": 1 error."),
            "{name}: {printed}"
        );
    }
    for name in ["puzzles", "cases", "apples", "numbers"] {
        let printed = check_with_memory_limit(name);
        assert!(
            printed.lines().count() == 1_002 && printed.contains(": 1000000 errors"),
            "{name}: {:?}",
            printed.lines().last()
        );
    }
}

#[test]
fn completions_name_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            run_with_stdin(&format!("completions {shell}"), "").stdout.contains("deny-warnings")
        );
    }
}

#[test]
fn a_recorded_answer_in_an_unusual_comment_or_fence_is_checked() {
    let block = format!("/* expect 9 */\n{PUZZLE}");
    assert!(run_with_stdin("check -", block).stdout.contains("error[bad-answer]"));
    for tag in ["{snake}", "{.snake}", "{ .snake #first }"] {
        let notes = format!("```{tag}\n// expect 9\n{PUZZLE}```\n");
        let output =
            TestDirectory::with_files(&[("notes.md", &notes)]).run_command("check notes.md");
        assert!(output.stdout.contains("error[wrong-answer]"), "{tag}: {output:?}");
    }
}
