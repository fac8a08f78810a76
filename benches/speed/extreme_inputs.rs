//! Benchmarks of the command line on inputs that maximise time or memory per byte.

use std::path::Path;

use fastrand::Rng;

use crate::process::{BenchCommand, write_file};
use crate::report::{format_duration, format_memory, print_table_header};

const INPUT_BYTES: usize = 60_000_000;

fn repeat_to_input_size(unit: &str) -> String {
    unit.repeat(INPUT_BYTES / unit.len())
}

pub fn bench_extreme_inputs(directory: &Path, _: &mut Rng) {
    let unreachable_exits =
        "1000 1000 2\n500 500\n500 501\n2\n1 2\n2 1\n\n".repeat(2_000) + "0 0 0\n";
    let inputs = [
        ("2,000 Holedox cases of 1,000 x 1,000 with the exit walled in", unreachable_exits),
        ("60 MB of Holedox cases on one line", repeat_to_input_size("3 3 2 2 2 2 3 0 ") + "0 0 0"),
        ("60 MB of puzzles of 1 x 4", repeat_to_input_size("1 4\n321@\n")),
        ("60 MB of headers with no board", repeat_to_input_size("1 4\n")),
    ];
    let commands: [&[&str]; 3] = [&["solve"], &["solve", "--format", "json"], &["check", "-"]];
    print_table_header(&[
        "Extreme input: time, peak memory",
        "`solve`",
        "`solve --format json`",
        "`check`",
    ]);
    for (name, text) in inputs {
        let input = write_file(directory, "extreme.in", &text);
        let measure_command = |args| {
            let command = BenchCommand::new_snake_lsp(args).with_stdin(&input);
            let memory = format_memory(command.measure_peak_memory());
            format!("{}, {memory}", format_duration(command.measure_time()))
        };
        println!("| {name} | {} |", commands.map(measure_command).join(" | "));
    }
}
