//! Benchmarks of the command line.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use snake_lsp::Dialect::{self, Grid, Holedox};

use crate::generate::{PuzzleSpec, WallDistribution, join_puzzle_texts};
use crate::process::{BenchCommand, compile_cpp, measure_medians, write_file};
use crate::report::{format_duration, format_memory, format_ratio, print_table_header};

fn build_max_size_config(dialect: Dialect) -> PuzzleSpec {
    let contest = PuzzleSpec::from_contest_limits(dialect);
    PuzzleSpec {
        sides: *contest.sides.end()..=*contest.sides.end(),
        lengths: *contest.lengths.end()..=*contest.lengths.end(),
        ..contest
    }
}

/// Generates a pack within the contest limits, in which every fifth snake is cornered.
fn generate_mixed_pack(dialect: Dialect, puzzle_count: usize, rng: &mut Rng) -> String {
    let config = PuzzleSpec::from_contest_limits(dialect);
    let generate_text = |index| {
        let puzzle = if index % 5 == 0 {
            config.sample_corridor_puzzle(rng)
        } else {
            config.sample_puzzle(rng)
        };
        puzzle.to_text()
    };
    join_puzzle_texts(dialect, &(0..puzzle_count).map(generate_text).collect::<Vec<_>>())
}

pub fn bench_contest_sizes(directory: &Path, rng: &mut Rng) {
    compare_with_baseline(directory, rng);
    compare_with_peers(directory, rng);
}

fn compare_with_baseline(directory: &Path, rng: &mut Rng) {
    let baseline_binary = compile_cpp(directory, "benches/speed/tuned-astar.cpp", "-O3");
    print_table_header(&[
        "`solve`, whole process",
        "tuned-astar",
        "snake-lsp",
        "Speed-up",
        "Speed-up on one core",
        "`check`, as a multiple of `solve`",
    ]);
    for dialect in [Grid, Holedox] {
        let max_size = build_max_size_config(dialect);
        let workloads = [
            (
                "40,000 of any size",
                PuzzleSpec::from_contest_limits(dialect).sample_pack_text(40_000, rng),
                15,
            ),
            ("40,000 of the largest size", max_size.sample_pack_text(40_000, rng), 9),
            (
                "40,000 of any size, every fifth cornered",
                generate_mixed_pack(dialect, 40_000, rng),
                15,
            ),
            ("one puzzle", max_size.sample_pack_text(1, rng), 301),
        ];
        for (name, text, round_count) in workloads {
            let input = write_file(directory, "contest.in", &text);
            let baseline =
                BenchCommand::new(&baseline_binary, &[&dialect.to_string()]).with_stdin(&input);
            let solve = BenchCommand::new_snake_lsp(&["solve"]).with_stdin(&input);
            assert!(
                baseline.capture_stdout() == solve.capture_stdout(),
                "the answers differ on {name}"
            );
            let check = BenchCommand::new_snake_lsp(&["check", "-"]).with_stdin(&input);
            let pinned_baseline = baseline.clone().pin_to_one_core();
            let pinned_solve = solve.clone().pin_to_one_core();
            let [baseline_time, solve_time, pinned_baseline_time, pinned_solve_time, check_time] =
                measure_medians(
                    [&baseline, &solve, &pinned_baseline, &pinned_solve, &check],
                    round_count,
                );
            println!(
                "| {dialect}, {name} | {} | {} | {} | {} | {} |",
                format_duration(baseline_time),
                format_duration(solve_time),
                format_ratio(baseline_time, solve_time),
                format_ratio(pinned_baseline_time, pinned_solve_time),
                format_ratio(check_time, solve_time)
            );
        }
    }
}

/// Compares `solve` with each Holedox solver that `SNAKE_PEERS` lists, if the variable is set.
fn compare_with_peers(directory: &Path, rng: &mut Rng) {
    let Some(peer_paths) = std::env::var_os("SNAKE_PEERS") else { return };
    let input = write_file(directory, "250.in", &generate_mixed_pack(Holedox, 250, rng));
    print_table_header(&[
        "`solve`, 250 Holedox cases, every fifth cornered",
        "Theirs",
        "snake-lsp",
        "Speed-up",
    ]);
    for peer_path in std::env::split_paths(&peer_paths) {
        let peer = BenchCommand::new(&peer_path, &[]).with_stdin(&input);
        let solve = BenchCommand::new_snake_lsp(&["solve"]).with_stdin(&input);
        assert!(peer.capture_stdout() == solve.capture_stdout(), "the answers differ");
        let [peer_time] = measure_medians([&peer], 3);
        let [solve_time] = measure_medians([&solve], 101);
        println!(
            "| {} | {} | {} | {} |",
            peer_path.file_name().unwrap().display(),
            format_duration(peer_time),
            format_duration(solve_time),
            format_ratio(peer_time, solve_time)
        );
    }
}

/// Counts the puzzles beyond the contest limits that `solve` decides with the default budget.
pub fn bench_large_puzzles(directory: &Path, rng: &mut Rng) {
    let build_config =
        |sides, lengths, walls| PuzzleSpec { dialect: Holedox, sides, lengths, walls };
    let workloads = [
        (
            "1,000 segments, 200 x 200, up to 30% walls",
            build_config(200..=200, 1_000..=1_000, WallDistribution::Scattered(0.3)),
            1_000,
        ),
        (
            "10-200 segments, 10-64 a side, up to 35% walls",
            build_config(10..=64, 10..=200, WallDistribution::Scattered(0.35)),
            3_000,
        ),
        (
            "30-100 segments, rooms of 6-11 a side",
            build_config(24..=48, 30..=100, WallDistribution::Rooms(6, 11)),
            3_000,
        ),
        (
            "10,000 segments, 1,000 x 1,000, up to 20% walls",
            build_config(1_000..=1_000, 10_000..=10_000, WallDistribution::Scattered(0.2)),
            30,
        ),
    ];
    print_table_header(&[
        "Random snakes, default budget",
        "Puzzles",
        "Solved",
        "Unsolvable",
        "Undecided",
        "Time",
        "Peak memory",
    ]);
    for (index, (name, config, puzzle_count)) in workloads.into_iter().enumerate() {
        let input = write_file(
            directory,
            &format!("reach-{index}.in"),
            &config.sample_pack_text(puzzle_count, rng),
        );
        let solve = BenchCommand::new_snake_lsp(&["solve"]).with_stdin(&input);
        let output = solve.capture_stdout();
        assert_eq!(output.lines().count(), puzzle_count);
        let undecided_count = output.matches('?').count();
        let unsolvable_count = output.matches("-1").count();
        let solved_count = puzzle_count - undecided_count - unsolvable_count;
        let memory = format_memory(solve.measure_peak_memory());
        let time = format_duration(solve.measure_time());
        println!(
            "| {name} | {puzzle_count} | {solved_count} | {unsolvable_count} | {undecided_count} | {time} | {memory} |"
        );
    }
}

pub fn bench_commands(directory: &Path, rng: &mut Rng) {
    bench_input_scaling(directory, rng);
    bench_many_files(directory, rng);
}

fn bench_input_scaling(directory: &Path, rng: &mut Rng) {
    let mut write_pack = |name: &str, config: PuzzleSpec, puzzle_count| {
        write_file(directory, name, &config.sample_pack_text(puzzle_count, rng))
    };
    let build_square_config = |side| PuzzleSpec {
        dialect: Grid,
        sides: side..=side,
        lengths: 30..=30,
        walls: WallDistribution::Scattered(0.2),
    };
    let single_puzzle = write_pack("one.snake", build_max_size_config(Grid), 1);
    let large_packs = [
        write_pack("some.snake", PuzzleSpec::from_contest_limits(Grid), 10_000),
        write_pack("many.snake", PuzzleSpec::from_contest_limits(Grid), 100_000),
    ];
    let large_boards = [
        write_pack("wide.snake", build_square_config(316), 20),
        write_pack("wider.snake", build_square_config(1_000), 20),
    ];
    print_table_header(&[
        "Command",
        "One puzzle",
        "10,000 puzzles",
        "Ten times as many: time, memory",
        "20 of 316 x 316",
        "Ten times the cells: time, memory",
    ]);
    let command_lines = [
        "solve",
        "solve --format json",
        "solve --show",
        "check",
        "check --strict --format json",
        "fmt --check",
    ];
    for command_line in command_lines {
        let build_command = |input: &PathBuf| {
            let args: Vec<&str> =
                command_line.split(' ').chain([input.to_str().unwrap()]).collect();
            BenchCommand::new_snake_lsp(&args)
        };
        let [single_puzzle_time] = measure_medians([&build_command(&single_puzzle)], 101);
        println!(
            "| `{command_line}` | {} | {} | {} |",
            format_duration(single_puzzle_time),
            measure_scaling(large_packs.each_ref().map(build_command)),
            measure_scaling(large_boards.each_ref().map(build_command))
        );
    }
    for args in [["explain", "layout"], ["completions", "bash"]] {
        let [time] = measure_medians([&BenchCommand::new_snake_lsp(&args)], 101);
        println!("| `{}` | {} | | | | |", args.join(" "), format_duration(time));
    }
}

/// Returns two table cells: the time of `base`, and the time and memory of `tenfold` relative to it.
fn measure_scaling([base, tenfold]: [BenchCommand; 2]) -> String {
    let [base_time, tenfold_time] = measure_medians([&base, &tenfold], 5);
    let memory_ratio = match (base.measure_peak_memory(), tenfold.measure_peak_memory()) {
        (Some(base_mib), Some(tenfold_mib)) => format!("{:.1}x", tenfold_mib / base_mib),
        _ => "-".to_owned(),
    };
    let time_ratio = format_ratio(tenfold_time, base_time);
    format!("{} | {time_ratio}, {memory_ratio}", format_duration(base_time))
}

fn bench_many_files(directory: &Path, rng: &mut Rng) {
    let test_directory = directory.join("tests");
    std::fs::create_dir(&test_directory).unwrap();
    let write_test = |index| {
        let text = join_puzzle_texts(
            Grid,
            &[PuzzleSpec::from_contest_limits(Grid).sample_puzzle(rng).to_text()],
        );
        write_file(&test_directory, &format!("{index}.snake"), &text)
    };
    let paths: Vec<PathBuf> = (0..10_000).map(write_test).collect();
    let path_args: Vec<&str> = paths.iter().map(|path| path.to_str().unwrap()).collect();
    let cat = BenchCommand::new("cat".as_ref(), &path_args);
    let check = BenchCommand::new_snake_lsp(&["check", test_directory.to_str().unwrap()]);
    let solve = BenchCommand::new_snake_lsp(&[&["solve"], &path_args[..]].concat());
    print_table_header(&[
        "`check` on 10,000 small files",
        "`cat`",
        "snake-lsp",
        "Of the time of `cat`",
    ]);
    for name in [
        "No answer files; a warning for each unsolvable puzzle",
        "An answer file beside each, which `cat` does not read",
    ] {
        let [cat_time, check_time] = measure_medians([&cat, &check], 9);
        println!(
            "| {name} | {} | {} | {} |",
            format_duration(cat_time),
            format_duration(check_time),
            format_ratio(check_time, cat_time)
        );
        for (path, answer) in paths.iter().zip(solve.capture_stdout().lines()) {
            std::fs::write(path.with_extension("ans"), answer).unwrap();
        }
    }
}
