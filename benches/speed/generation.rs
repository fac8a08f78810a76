//! Benchmarks of `generate` and `stress`.

use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::process::{BenchCommand, compile_cpp, write_file};
use crate::report::{compute_percentile, format_duration, print_table_header};

const SEED_COUNT: usize = 5;
const DIALECTS: [&str; 3] = ["grid", "holedox", "kattis"];
const MISTAKES: [&str; 10] = [
    "no-body",
    "frozen-body",
    "head-only",
    "head-and-neck",
    "tail-rule",
    "neck",
    "goal-first",
    "row-stride",
    "move-cap",
    "short-snake",
];

pub fn bench_generation(directory: &Path, rng: &mut Rng) {
    let seeds: [String; SEED_COUNT] = std::array::from_fn(|_| rng.u32(..).to_string());
    print_table_header(&["`generate`, five seeds", "Median", "Slowest", "Result"]);
    bench_hardest(&seeds);
    bench_unique_pack(&seeds);
    for dialect in DIALECTS {
        bench_suite(directory, dialect, &seeds);
    }
    bench_stress(directory, &seeds);
}

/// Runs `build_command(seed)` for each of `seeds`, and returns the outputs and the times.
fn run_with_seeds(
    seeds: &[String],
    mut build_command: impl FnMut(&str) -> BenchCommand,
) -> (Vec<String>, Vec<Duration>) {
    let run_timed = |seed: &String| {
        let command = build_command(seed);
        let start_time = Instant::now();
        (command.capture_stdout(), start_time.elapsed())
    };
    seeds.iter().map(run_timed).unzip()
}

fn build_generate_command(flags: &str, seed: &str) -> BenchCommand {
    let args = ["generate", "--seed", seed].into_iter().chain(flags.split(' '));
    BenchCommand::new_snake_lsp(&args.collect::<Vec<_>>())
}

fn print_row(name: &str, times: Vec<Duration>, result: &str) {
    let max_time = format_duration(*times.iter().max().unwrap());
    println!(
        "| {name} | {} | {max_time} | {result} |",
        format_duration(compute_percentile(times, 50))
    );
}

fn parse_expected_answers(pack: &str) -> Vec<i32> {
    pack.lines().filter_map(|line| line.strip_prefix("// expect ")?.parse().ok()).collect()
}

fn bench_hardest(seeds: &[String]) {
    let flags = "--rows 15 --cols 15 --length 9 --hardest";
    let (packs, times) = run_with_seeds(seeds, |seed| build_generate_command(flags, seed));
    let mut move_counts: Vec<i32> =
        packs.iter().map(|pack| parse_expected_answers(pack)[0]).collect();
    move_counts.sort_unstable();
    let min = move_counts[0];
    let median = move_counts[SEED_COUNT / 2];
    let max = move_counts[SEED_COUNT - 1];
    print_row(&format!("`{flags}`"), times, &format!("{median} moves, from {min} to {max}"));
}

fn bench_unique_pack(seeds: &[String]) {
    let flags = "--rows 6 --cols 6 --length 4..8 --moves 3..21 --count 10 --unique";
    let (packs, times) = run_with_seeds(seeds, |seed| build_generate_command(flags, seed));
    let min_puzzle_count =
        packs.iter().map(|pack| parse_expected_answers(pack).len()).min().unwrap();
    print_row(&format!("`{flags}`"), times, &format!("{min_puzzle_count} of 10 levels"));
}

fn bench_suite(directory: &Path, dialect: &str, seeds: &[String]) {
    let flags = format!("--dialect {dialect} --suite");
    let (packs, times) = run_with_seeds(seeds, |seed| build_generate_command(&flags, seed));
    for pack in &packs {
        let path = write_file(directory, "suite.snake", pack);
        let report =
            BenchCommand::new_snake_lsp(&["check", "--format", "json", path.to_str().unwrap()])
                .capture_stdout();
        assert!(!report.contains("\"code\""), "a {dialect} suite has diagnostics: {report}");
    }
    let mut puzzle_counts: Vec<usize> =
        packs.iter().map(|pack| parse_expected_answers(pack).len()).collect();
    puzzle_counts.sort_unstable();
    print_row(
        &format!("`{flags}`"),
        times,
        &format!("{} to {} puzzles", puzzle_counts[0], puzzle_counts[SEED_COUNT - 1]),
    );
}

fn bench_stress(directory: &Path, seeds: &[String]) {
    // It makes the mistake that its arguments name.
    let solution = compile_cpp(directory, "tests/cli/programs/solution.cpp", "-O2");
    print_table_header(&["`stress`, five seeds for each mistake", "Median", "Slowest", "Result"]);
    for dialect in DIALECTS {
        // `generate` prints nothing for a mistake that the dialect does not allow.
        let is_allowed = |mistake: &&str| {
            !build_generate_command(&format!("--dialect {dialect} --catches {mistake}"), "0")
                .capture_stdout()
                .is_empty()
        };
        let mut counterexamples = Vec::new();
        let mut times = Vec::new();
        for mistake in MISTAKES.into_iter().filter(is_allowed) {
            let mut direction_orders = ["RDLU", "LURD", "DRUL", "URDL", "LRUD"].into_iter().cycle();
            let (outputs, run_times) = run_with_seeds(seeds, |seed| {
                let program = [
                    solution.to_str().unwrap(),
                    dialect,
                    mistake,
                    direction_orders.next().unwrap(),
                ];
                BenchCommand::new_snake_lsp(
                    &[&["stress", "--dialect", dialect, "--seed", seed, "--"], &program[..]]
                        .concat(),
                )
            });
            counterexamples.extend(outputs);
            times.extend(run_times);
        }
        let cell_counts: Vec<usize> =
            counterexamples.iter().filter_map(|input| count_first_board_cells(input)).collect();
        let detected_count = cell_counts.len();
        let run_count = counterexamples.len();
        let max_cells = cell_counts.iter().max().unwrap_or(&0);
        let result = format!("{detected_count} of {run_count} found, {max_cells} cells at most");
        print_row(dialect, times, &result);
    }
}

/// Returns `None` if `input` does not start with a header.
fn count_first_board_cells(input: &str) -> Option<usize> {
    let mut sides = input.split_whitespace().map(|token| token.parse::<usize>().ok());
    Some(sides.next()?? * sides.next()??)
}
