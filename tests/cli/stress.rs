//! `stress`, against real programs.

#![cfg(unix)]

use std::io::Read;
use std::process::{Command, Stdio};

use crate::solution::{DIRECTION_ORDERS, SOLUTION_PATH, list_mistakes_by_dialect};
use crate::{BINARY, CommandOutput, TestDirectory, run_with_stdin};

/// Long enough that no test times out on a loaded machine.
const LONG_TIME_LIMIT_FLAG: &str = "--time-limit 60";

fn create_solution_directory() -> TestDirectory {
    let directory = TestDirectory::with_files(&[]);
    std::os::unix::fs::symlink(&*SOLUTION_PATH, directory.resolve_path("solution")).unwrap();
    directory
}

fn run_stress_on_solution(dialect: &str, bug: &str, order: &str, flags: &str) -> CommandOutput {
    let program = format!("./solution {dialect} {bug} {order}");
    create_solution_directory()
        .run_command(&format!("stress --dialect {dialect} --seed 1 {flags} -- {program}"))
}

fn run_stress_on_script(script: &str, flags: &str) -> CommandOutput {
    let directory = TestDirectory::with_files(&[("script", script)]);
    directory.run_command(&format!("stress --dialect grid --seed 1 {flags} -- sh script"))
}

/// Counts the cells of the first board of a failing input, which must be valid under `strict`.
fn count_counterexample_cells(dialect: &str, output: &CommandOutput) -> usize {
    assert_eq!(output.status, 1, "{output:?}");
    let checked = run_with_stdin(&format!("check --strict --dialect {dialect} -"), &output.stdout);
    assert_eq!(checked.status, 0, "{checked:?}");
    output.stdout.split_whitespace().take(2).map(|side| side.parse::<usize>().unwrap()).product()
}

#[test]
fn each_classic_mistake_is_found_shrunk_and_named() {
    for (dialect, mistakes) in list_mistakes_by_dialect() {
        for (mistake, order) in mistakes.into_iter().zip(DIRECTION_ORDERS.into_iter().cycle()) {
            let output = run_stress_on_solution(dialect, mistake, order, LONG_TIME_LIMIT_FLAG);
            assert!(count_counterexample_cells(dialect, &output) <= 20, "{output:?}");
            let expected =
                run_with_stdin(&format!("solve --dialect {dialect}"), &output.stdout).stdout;
            assert!(
                output.stderr.starts_with(&format!("error: wrong answer\nexpected: {expected}"))
            );
            let notes: Vec<_> =
                output.stderr.lines().filter(|line| line.starts_with("note")).collect();
            assert!(
                matches!(notes[..], [note] if note.ends_with(&format!("({mistake})"))),
                "{output:?}"
            );
        }
    }
}

#[test]
fn a_correct_solution_passes() {
    for (dialect, _) in list_mistakes_by_dialect() {
        let output = run_stress_on_solution(
            dialect,
            "none",
            "LDRU",
            &format!("{LONG_TIME_LIMIT_FLAG} --tests 20"),
        );
        assert_eq!((output.status, &*output.stdout), (0, ""), "{output:?}");
        assert!(output.stderr.starts_with("No failure in"));
    }
}

#[test]
fn output_is_compared_by_tokens() {
    let padded_script = format!("printf '\\r\\n\\t %s  ' \"$('{BINARY}' solve)\"");
    assert_eq!(
        run_stress_on_script(&padded_script, &format!("{LONG_TIME_LIMIT_FLAG} --tests 0")).status,
        0
    );
    let extra_token_output =
        run_stress_on_script(&format!("'{BINARY}' solve; echo moves"), LONG_TIME_LIMIT_FLAG);
    assert!(
        extra_token_output.status == 1 && !extra_token_output.stderr.contains("note"),
        "{extra_token_output:?}"
    );
}

#[test]
fn state_that_is_kept_between_cases_takes_two_cases_to_show() {
    for bug in ["keeps-stones", "keeps-visited"] {
        let output = run_stress_on_solution("holedox", bug, "RULD", LONG_TIME_LIMIT_FLAG);
        assert!(count_counterexample_cells("holedox", &output) <= 20);
        assert_eq!(run_with_stdin("solve", &output.stdout).stdout.lines().count(), 2, "{output:?}");
        assert!(output.stderr.contains("may keep state between cases"));
        assert!(output.stderr.contains("case:     2 of 2\nexpected: Case 2: "), "{output:?}");
    }
}

#[test]
fn a_crash_is_shrunk_to_the_shortest_snake_that_causes_it() {
    let output = run_stress_on_solution("grid", "crashes", "RULD", LONG_TIME_LIMIT_FLAG);
    assert!(
        count_counterexample_cells("grid", &output) <= 9
            && output.stdout.contains('5')
            && !output.stdout.contains('7')
    );
    assert!(output.stderr.starts_with("error: the program crashed (signal: 6"), "{output:?}");
    assert!(output.stderr.contains("stderr:   the snake does not fit\n"));
}

#[test]
fn an_infinite_loop_is_a_timeout() {
    let output = run_stress_on_solution("grid", "loops", "RULD", "--time-limit 0.3");
    assert!(count_counterexample_cells("grid", &output) <= 20);
    assert!(output.stderr.starts_with("error: the program took more than 0.3 s"), "{output:?}");
}

#[test]
fn unbounded_output_is_truncated() {
    let output = run_stress_on_script("yes", LONG_TIME_LIMIT_FLAG);
    assert_eq!(count_counterexample_cells("grid", &output), 4);
    assert!(output.stderr.starts_with("error: the program printed more than 1 MiB"), "{output:?}");
    assert!(output.stderr.len() < 1000);
}

#[test]
fn program_output_is_sanitized() {
    let output = run_stress_on_script(
        r"printf '\033[2J\377\n'; printf '\033]0;title\007' >&2",
        LONG_TIME_LIMIT_FLAG,
    );
    assert!(output.stderr.contains("actual:   ␛[2J\u{fffd}\n"), "{output:?}");
    assert!(output.stderr.contains("stderr:   ␛]0;title␇\n"), "{output:?}");
}

#[test]
fn a_program_that_cannot_start_gets_a_hint() {
    let directory = TestDirectory::with_files(&[("solution.py", "print(1)\n")]);
    for (program, message) in [
        ("./missing", "error: cannot start `./missing`: No such file"),
        ("solution.py", "write `./solution.py`"),
        ("./solution.py", "name its interpreter"),
    ] {
        let output = directory.run_command(&format!("stress --dialect grid -- {program}"));
        assert_eq!((output.status, &*output.stdout), (2, ""));
        assert!(output.stderr.contains(message), "{output:?}");
    }
}

/// The program's child writes to a named pipe, which closes only when that child is gone.
#[test]
fn no_child_process_outlives_the_command() {
    const SPAWN_CHILD_SCRIPT: &str =
        "exec 3> pipe; (sleep 20; echo survived) >&3 & echo started >&3";
    for (script_suffix, is_interrupted) in [("exit 1", false), ("wait", false), ("wait", true)] {
        let script =
            format!("[ -e done ] && exit; : > done; {SPAWN_CHILD_SCRIPT}; {script_suffix}");
        let directory = TestDirectory::with_files(&[("script", &script)]);
        assert!(
            Command::new("mkfifo").arg(directory.resolve_path("pipe")).status().unwrap().success()
        );
        let limit = if script_suffix == "wait" && !is_interrupted { "2" } else { "60" };
        let mut stress = Command::new(BINARY)
            .args(["stress", "--dialect", "grid", "--time-limit", limit, "--", "sh", "script"])
            .current_dir(directory.resolve_path(""))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut pipe = std::fs::File::open(directory.resolve_path("pipe")).unwrap();
        pipe.read_exact(&mut [0; "started\n".len()]).unwrap();
        if is_interrupted {
            let interrupt = format!("kill -INT {}", stress.id());
            assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
        }
        assert_eq!(stress.wait().unwrap().code(), Some(if is_interrupted { 130 } else { 1 }));
        assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
    }
}
