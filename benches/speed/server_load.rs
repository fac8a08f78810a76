//! Benchmarks of the language server with very large files, and with a small file open as well.

use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use snake_lsp::Dialect::Grid;

use crate::editor::{Editor, build_range};
use crate::generate::{PuzzleSpec, WallDistribution};
use crate::process::write_file;
use crate::report::{compute_percentile, format_duration, print_table_header};

const SMALL_URI: &str = "untitled:small";
const LARGE_URI: &str = "untitled:large";
const UNDECIDED_PUZZLE: &str = include_str!("../../fixtures/undecided.snake");

pub fn bench_server_load(directory: &Path, rng: &mut Rng) {
    print_table_header(&["The server under load", "Time", "Peak memory"]);
    let pack = PuzzleSpec::from_contest_limits(Grid).sample_pack_text(110_000, rng);
    let document = json!({ "uri": LARGE_URI });
    bench_hover_during_request(
        "formatted",
        &pack.replace('\n', " \n"),
        "textDocument/formatting",
        json!({ "textDocument": document, "options": { "tabSize": 4, "insertSpaces": true } }),
    );
    bench_hover_during_request(
        "fixed",
        &pack.replace('@', "﹫"),
        "textDocument/codeAction",
        json!({
            "textDocument": document,
            "range": build_range((0, 0), (0, 0)),
            "context": { "diagnostics": [], "only": ["source.fixAll"] },
        }),
    );
    bench_many_lenses(rng);
    bench_oversized_file(&pack);
    bench_diagnostic_during_searches(directory);
}

fn print_row(name: &str, time: Duration, editor: &Editor) {
    let memory =
        editor.read_memory_kib("VmHWM").map_or("-".to_owned(), |kib| format!("{} MiB", kib / 1024));
    println!("| {name} | {} | {memory} |", format_duration(time));
}

fn count_megabytes(text: &str) -> usize {
    text.len() / 1_000_000
}

/// Times hovers in a small file while the request `method` on `large_text` is in progress.
fn bench_hover_during_request(
    operation_label: &str,
    large_text: &str,
    method: &str,
    params: Value,
) {
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(SMALL_URI, "1 5\n321.@\n");
    editor.open_document(LARGE_URI, large_text);
    editor.wait_for_diagnostics(LARGE_URI);
    let request_id = editor.send_request(method, params);
    let mut times = Vec::new();
    let is_response = |message: &Value| message["id"] == request_id && message["method"].is_null();
    loop {
        let start_time = Instant::now();
        assert!(editor.request_hover_text(SMALL_URI, 0, 0).starts_with("**2 moves"));
        let time = start_time.elapsed();
        // Discard the last sample: its response is queued behind the large response in the pipe, so
        // it measures this program's read time.
        if editor.backlog.iter().any(is_response) {
            break;
        }
        times.push(time);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert_ne!(
        editor.wait_for_response(request_id)["result"],
        json!([]),
        "{method} returned an empty result"
    );
    let size_mb = count_megabytes(large_text);
    let name = format!("A hover in a small file while {size_mb} MB are {operation_label}, p99");
    print_row(&name, compute_percentile(times, 99), &editor);
}

fn bench_many_lenses(rng: &mut Rng) {
    let config = PuzzleSpec {
        dialect: Grid,
        sides: 3..=5,
        lengths: 3..=4,
        walls: WallDistribution::Scattered(0.2),
    };
    let text = config.sample_pack_text(300_000, rng);
    let mut editor = Editor::start_as_client("vscode");
    let start_time = Instant::now();
    editor.open_document(LARGE_URI, &text);
    assert_eq!(
        editor.request_for_document("codeLens", LARGE_URI).as_array().unwrap().len(),
        300_000
    );
    print_row(
        "Opening 300,000 small puzzles, and all their lenses",
        editor.last_arrival_time - start_time,
        &editor,
    );
}

fn bench_oversized_file(pack: &str) {
    let text = pack.repeat(60_000_000 / pack.len() + 1);
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(LARGE_URI, &text);
    let send_time = Instant::now();
    assert_eq!(editor.wait_for_next_codes(LARGE_URI), ["too-large"]);
    print_row(
        &format!("Refusing a file of {} MB", count_megabytes(&text)),
        editor.last_arrival_time - send_time,
        &editor,
    );
}

fn bench_diagnostic_during_searches(directory: &Path) {
    let workspace = directory.join("workspace");
    std::fs::create_dir(&workspace).unwrap();
    for index in 0..20 {
        write_file(&workspace, &format!("{index}.snake"), UNDECIDED_PUZZLE);
    }
    let invalid_uri =
        crate::editor::path_to_uri(&write_file(&workspace, "last.snake", "1 5\n321..\n"));
    let start_time = Instant::now();
    let mut editor = Editor::start_in_workspace("vscode", &workspace);
    assert_eq!(editor.wait_for_next_codes(&invalid_uri), ["missing-apple"]);
    let name = "From the start to an error in an unopened file, beside 20 undecided puzzles";
    print_row(name, editor.last_arrival_time - start_time, &editor);
}
