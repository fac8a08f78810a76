//! Times every command and editor request, side by side with baselines.
//!
//! `cargo bench -- [SEED] [PART...]`; `BENCHMARKS` lists the values of `PART`. `SEED` defaults to a
//! random value, so that nothing can be tuned to the inputs.

mod commands;
#[path = "../../tests/support/editor.rs"]
mod editor;
mod extreme_inputs;
#[path = "../../tests/support/generate.rs"]
mod generate;
mod generation;
mod process;
mod report;
mod requests;
mod routes;
mod server_load;

use std::path::Path;

use fastrand::Rng;

/// Takes a temporary directory and a seeded generator, and prints its tables.
type Benchmark = fn(&Path, &mut Rng);

const BENCHMARKS: [(&str, Benchmark); 8] = [
    ("contest", commands::bench_contest_sizes),
    ("reach", commands::bench_large_puzzles),
    ("commands", commands::bench_commands),
    ("extremes", extreme_inputs::bench_extreme_inputs),
    ("editor", requests::bench_editor_latency),
    ("load", server_load::bench_server_load),
    ("routes", routes::bench_routes),
    ("generating", generation::bench_generation),
];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    let seed =
        args.iter().find_map(|arg| arg.parse().ok()).unwrap_or_else(|| fastrand::u64(..1_000_000));
    let directory = tempfile::tempdir().unwrap();
    let core_count = std::thread::available_parallelism().unwrap();
    println!("Seed {seed}, {core_count} cores. Times are medians.");
    let is_requested = |name: &str| args.iter().any(|arg| arg == name);
    let runs_all = !BENCHMARKS.iter().any(|(name, _)| is_requested(name));
    for (name, benchmark) in BENCHMARKS {
        if runs_all || is_requested(name) {
            benchmark(directory.path(), &mut Rng::with_seed(seed));
        }
    }
}
