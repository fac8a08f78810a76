//! Benchmarks of route counting, wall hovers, `stats` and `play`.

use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use snake_lsp::Dialect::{self, Grid, Holedox, Kattis};
use snake_lsp::{Budget, Direction, Puzzle, Route, RouteCount, Verdict, count_routes, solve};

use crate::editor::Editor;
use crate::generate::{PuzzleSpec, SamplePuzzle, WallDistribution, join_puzzle_texts};
use crate::process::{BenchCommand, measure_medians, write_file};
use crate::report::{compute_percentile, format_duration, print_table_header};

const URI: &str = "untitled:bench";
const SAMPLE_COUNT: usize = 10_000;

pub fn bench_routes(directory: &Path, rng: &mut Rng) {
    print_table_header(&["Largest contest size", "Median", "p99", "Worst"]);
    for dialect in [Grid, Holedox, Kattis] {
        print_percentile_row(
            &format!("{dialect}, solving and counting"),
            measure_route_counting(|| generate_max_size_puzzle(dialect, rng)),
        );
    }
    for dialect in [Grid, Holedox, Kattis] {
        print_percentile_row(
            &format!("{dialect}, the goal under the neck"),
            measure_route_counting(|| generate_goal_under_neck(dialect, rng)),
        );
    }
    print_percentile_row("grid, a wall's hover", measure_wall_hovers(rng));
    print_table_header(&["Whole process", "Time", "On one core"]);
    for dialect in [Grid, Holedox, Kattis] {
        let texts: Vec<String> =
            (0..SAMPLE_COUNT).map(|_| generate_max_size_puzzle(dialect, rng).to_text()).collect();
        let input = write_file(directory, "stats.in", &join_puzzle_texts(dialect, &texts));
        let command = BenchCommand::new_snake_lsp(&["stats", "-"]).with_stdin(&input);
        assert_eq!(
            command.capture_stdout().lines().take_while(|line| !line.is_empty()).count(),
            SAMPLE_COUNT + 1
        );
        bench_process(
            &format!("`stats`, 10,000 {dialect} puzzles of the largest size"),
            &command,
            3,
        );
    }
    bench_play(directory, rng);
}

fn print_percentile_row(name: &str, times: Vec<Duration>) {
    let [median, p99] =
        [50, 99].map(|percent| format_duration(compute_percentile(times.clone(), percent)));
    println!(
        "| {name} | {median} | {p99} | {} |",
        format_duration(times.into_iter().max().unwrap())
    );
}

fn bench_process(name: &str, command: &BenchCommand, round_count: usize) {
    let [all_cores_time, one_core_time] =
        measure_medians([command, &command.clone().pin_to_one_core()], round_count)
            .map(format_duration);
    println!("| {name} | {all_cores_time} | {one_core_time} |");
}

/// Generates a puzzle with the contest's maximum board size and snake length. In dialects with
/// walls, the snake is cornered with probability 1/5.
fn generate_max_size_puzzle(dialect: Dialect, rng: &mut Rng) -> SamplePuzzle {
    let contest = PuzzleSpec::from_contest_limits(dialect);
    let side = *contest.sides.end();
    let length = *contest.lengths.end();
    let config = PuzzleSpec { sides: side..=side, lengths: length..=length, ..contest };
    if dialect != Kattis && rng.u8(..5) == 0 {
        config.sample_corridor_puzzle(rng)
    } else {
        config.sample_puzzle(rng)
    }
}

/// The head must circle until its body has passed, and nearly every way of doing so is shortest.
/// Only Holedox can express such a puzzle, but it shows the cost of waiting under any rules.
fn generate_goal_under_neck(dialect: Dialect, rng: &mut Rng) -> SamplePuzzle {
    let generated = generate_max_size_puzzle(dialect, rng);
    SamplePuzzle { goal: generated.snake[1], walls: Vec::new(), ..generated }
}

/// Returns the minimum of two timings of `operation`, so that the worst case reflects the puzzle
/// and not scheduler noise.
fn measure_best_of_two(mut operation: impl FnMut()) -> Duration {
    let mut measure_once = || {
        let start_time = Instant::now();
        operation();
        start_time.elapsed()
    };
    measure_once().min(measure_once())
}

fn measure_route_counting(generate_puzzle: impl FnMut() -> SamplePuzzle) -> Vec<Duration> {
    let measure_puzzle = |generated: SamplePuzzle| {
        let puzzle = Puzzle { setup: &generated.to_setup(), goal: generated.goal };
        measure_best_of_two(|| {
            let route_count = count_routes(puzzle, &mut Budget::new(u64::MAX));
            assert!(matches!(route_count, RouteCount::Exactly(_)), "{}", generated.to_text());
        })
    };
    std::iter::repeat_with(generate_puzzle).take(SAMPLE_COUNT).map(measure_puzzle).collect()
}

fn measure_wall_hovers(rng: &mut Rng) -> Vec<Duration> {
    let mut editor = Editor::start_as_client("vscode");
    let mut times = Vec::new();
    for _ in 0..100 {
        let generated = generate_max_size_puzzle(Grid, rng);
        editor.open_document(URI, &generated.to_text());
        for wall in &generated.walls {
            times.push(measure_best_of_two(|| {
                let hover_text =
                    editor.request_hover_text(URI, usize::from(wall.row) + 1, wall.col.into());
                assert!(hover_text.contains("Without it"), "{hover_text}");
            }));
        }
        editor.close_document(URI);
        editor.backlog.clear();
    }
    times
}

/// The input is one third each: shortest routes, their prefixes, and copies with one move changed.
fn bench_play(directory: &Path, rng: &mut Rng) {
    let config = PuzzleSpec {
        dialect: Grid,
        sides: 15..=15,
        lengths: 9..=9,
        walls: WallDistribution::Scattered(0.3),
    };
    let (generated, shortest_route) = loop {
        let generated = config.sample_corridor_puzzle(rng);
        match solve(
            Puzzle { setup: &generated.to_setup(), goal: generated.goal },
            &mut Budget::default(),
        ) {
            Verdict::Solved(route) => break (generated, route),
            _ => continue,
        }
    };
    let generate_csv_line = |student| {
        let mut moves = shortest_route.0.clone();
        let move_index = rng.usize(..moves.len());
        match student % 3 {
            0 => moves.truncate(move_index),
            1 => moves[move_index] = Direction::ALL[rng.usize(..4)],
            _ => {}
        }
        format!("Student {student},{}\n", Route(moves))
    };
    let routes_path = write_file(
        directory,
        "routes.csv",
        &(0..SAMPLE_COUNT).map(generate_csv_line).collect::<String>(),
    );
    let puzzle_path = write_file(directory, "play.in", &generated.to_text());
    let command = BenchCommand::new_snake_lsp(&["play", puzzle_path.to_str().unwrap()])
        .with_stdin(&routes_path);
    assert_eq!(command.capture_stdout().lines().count(), SAMPLE_COUNT);
    bench_process(
        &format!("`play`, 10,000 routes of up to {} moves", shortest_route.moves()),
        &command,
        15,
    );
}
