//! `snake-lsp stress`.

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::CommandResult;
use crate::cli::args::{build_dialect_argument_parser, get_seed_or_random};
use crate::cli::console::Console;
use crate::diagnostic::format_count_with_noun;
use crate::generate::{GeneratedLevel, MAX_SUITE_TESTS};
use crate::solver::{Budget, Verdict, solve};
use crate::stress::{
    self, Counterexample, FailureKind, MAX_OUTPUT_BYTES, Program, StressOutcome, Termination,
    TestFailure,
};
use crate::syntax::Dialect;

const MAX_TIME_LIMIT_SECONDS: f64 = 3600.0;
/// Maximum number of lines, and of characters per line, printed from a program's output.
const MAX_OUTPUT_LINES: usize = 10;
const MAX_LINE_LENGTH: usize = 200;
/// The exit status that a shell reports for a command terminated by Ctrl+C.
const INTERRUPTED_STATUS: i32 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(
    after_help = "The failing input goes to standard output, and the rest to standard error.\n\
    Exit status: 0 no failure, 1 a failure, 2 the program cannot start."
)]
pub struct StressArgs {
    /// The contest that the program solves
    #[arg(long, value_parser = build_dialect_argument_parser())]
    dialect: Dialect,
    /// Random tests to run after the suite
    #[arg(long, value_name = "N", default_value_t = 300)]
    tests: u32,
    /// The time that the program gets for each test
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_time_limit)]
    time_limit: Duration,
    /// The same seed gives the same tests [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The program and its arguments. It reads a test on standard input
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

fn parse_time_limit(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= MAX_TIME_LIMIT_SECONDS => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => {
            Err(format!("expected a number of seconds above 0 and up to {MAX_TIME_LIMIT_SECONDS}"))
        }
    }
}

pub fn run_stress(args: StressArgs, console: &mut Console) -> CommandResult {
    let StressArgs { dialect, tests, time_limit, seed, mut command } = args;
    let seed = get_seed_or_random(seed);
    let path = command.remove(0);
    // The program has a process group of its own, so the terminal's signals do not reach it.
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))
        .map_err(|error| error.to_string())?;
    let program = Program { path, args: command, time_limit, interrupted: &INTERRUPTED };
    let progress = console.start_progress("Testing", 1);
    let on_test = || progress.advance_by_fraction(1, MAX_SUITE_TESTS + tests as usize);
    let outcome = stress::run_stress_test(dialect, &program, tests as usize, seed, &on_test);
    console.finish_progress();
    if INTERRUPTED.load(Ordering::Relaxed) {
        std::process::exit(INTERRUPTED_STATUS);
    }
    match outcome.map_err(|error| error.to_string())? {
        StressOutcome::Passed { tests } => {
            console.print_stderr(format_args!(
                "No failure in {} with --seed {seed}.",
                format_count_with_noun(tests, "test")
            ));
        }
        StressOutcome::Failed(counterexample) => {
            console.print_stdout(counterexample.failure.test.format_input(dialect));
            report_test_failure(&counterexample.failure, dialect, time_limit, console);
            for note in build_counterexample_notes(&counterexample, dialect) {
                console.print_stderr(format_args!("note: {note}"));
            }
            let test_number = counterexample.first_failed_number;
            console
                .print_stderr(format_args!("Shrunk from test {test_number} with --seed {seed}."));
        }
    }
    Ok(())
}

fn report_test_failure(
    failure: &TestFailure,
    dialect: Dialect,
    time_limit: Duration,
    console: &mut Console,
) {
    let TestFailure { test, run, .. } = failure;
    let headline = match run.termination {
        Termination::Exited(status) if status.success() => "wrong answer".to_owned(),
        Termination::Exited(status) => format!("the program crashed ({status})"),
        Termination::TimedOut => {
            format!("the program took more than {} s", time_limit.as_secs_f64())
        }
        Termination::TooMuchOutput => {
            format!("the program printed more than {} MiB", MAX_OUTPUT_BYTES >> 20)
        }
    };
    console.report_error(headline);
    let expected = test.format_expected_output(dialect);
    if let Some((case_index, actual)) = failure.find_first_wrong_case(dialect) {
        console.print_stderr(format_args!(
            "{:9} {} of {}",
            "case:",
            case_index + 1,
            test.levels.len()
        ));
        print_labelled_lines(console, "expected", expected.lines().nth(case_index).into_iter());
        print_labelled_lines(console, "actual", [actual].into_iter());
        print_labelled_lines(
            console,
            "route",
            [&format_shortest_route(&test.levels[case_index])[..]].into_iter(),
        );
    } else {
        print_labelled_lines(console, "expected", expected.lines());
        match run.stdout.trim_end() {
            "" => print_labelled_lines(console, "actual", ["(nothing)"].into_iter()),
            // Only the tail of oversized output is retained, and it starts mid-line.
            _ if run.termination == Termination::TooMuchOutput => {}
            output => print_labelled_lines(console, "actual", output.lines()),
        }
        let routes: Vec<String> = test.levels.iter().map(format_shortest_route).collect();
        print_labelled_lines(console, "route", routes.iter().map(String::as_str));
    }
    // The cause of a crash comes last.
    let stderr_lines: Vec<&str> = run.stderr.trim_end().lines().collect();
    print_labelled_lines(
        console,
        "stderr",
        stderr_lines[stderr_lines.len().saturating_sub(MAX_OUTPUT_LINES)..].iter().copied(),
    );
}

fn format_shortest_route(level: &GeneratedLevel) -> String {
    match solve(level.puzzle.as_puzzle(), &mut Budget::new(u64::MAX)) {
        Verdict::Solved(route) if route.moves() == 0 => "(the head starts on the goal)".to_owned(),
        Verdict::Solved(route) => route.to_string(),
        _ => "(there is none)".to_owned(),
    }
}

/// Prints up to `MAX_OUTPUT_LINES` of `lines`, with `label` before the first.
fn print_labelled_lines<'a>(
    console: &mut Console,
    label: &str,
    mut lines: impl Iterator<Item = &'a str>,
) {
    let mut label = format!("{label}:");
    for line in lines.by_ref().take(MAX_OUTPUT_LINES) {
        let truncated: String = line.chars().take(MAX_LINE_LENGTH).collect();
        let ellipsis = if truncated.len() < line.len() { "…" } else { "" };
        console
            .print_stderr(format_args!("{:9} {truncated}{ellipsis}", std::mem::take(&mut label)));
    }
    if let omitted_count @ 1.. = lines.count() {
        console.print_stderr(format_args!(
            "{label:9} (and {})",
            format_count_with_noun(omitted_count, "more line")
        ));
    }
}

fn build_counterexample_notes(counterexample: &Counterexample, dialect: Dialect) -> Vec<String> {
    let mut notes = Vec::new();
    for mistake in &counterexample.suspects {
        let description = mistake.describe_behaviour(dialect);
        notes.push(format!("a solution that {description} prints the same ({mistake})"));
    }
    if counterexample.needs_several_cases {
        notes
            .push("each case passes alone, so the program may keep state between cases".to_owned());
    }
    if counterexample.failure.kind == FailureKind::TimeOut {
        notes.push("--time-limit gives a slow program longer".to_owned());
    }
    if !counterexample.is_minimal {
        notes.push("shrinking ran out of time, so a smaller input may fail too".to_owned());
    }
    notes
}
