//! Benchmarks of the language server's latency, measured over the protocol.

use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use snake_lsp::Dialect::{self, Grid, Holedox};
use snake_lsp::{Budget, Puzzle, solve};

use crate::editor::{Editor, build_position_params, build_range};
use crate::generate::{PuzzleSpec, SamplePuzzle, WallDistribution, join_puzzle_texts};
use crate::report::{compute_percentile, format_duration, format_ratio, print_table_header};

const URI: &str = "untitled:bench";
/// Row label for a `codeAction` request that the user invokes, which also searches for a harder
/// puzzle.
const INVOKED_CODE_ACTION: &str = "codeAction, invoked";
const EDIT_ROUND_COUNT: usize = 3_000;

fn measure_time(operation: impl FnOnce()) -> Duration {
    let start_time = Instant::now();
    operation();
    start_time.elapsed()
}

fn find_move_count(puzzle: &SamplePuzzle) -> Option<u32> {
    solve(Puzzle { setup: &puzzle.to_setup(), goal: puzzle.goal }, &mut Budget::default())
        .answer()
        .flatten()
}

/// Opens a pack with `puzzle` in the middle of `other_count` random puzzles. Returns the editor
/// and the line of the header of `puzzle`.
fn open_in_pack(puzzle: &SamplePuzzle, other_count: usize, rng: &mut Rng) -> (Editor, usize) {
    let mut texts: Vec<String> = (0..other_count)
        .map(|_| PuzzleSpec::from_contest_limits(puzzle.dialect).sample_puzzle(rng).to_text())
        .collect();
    let header_line = texts[..other_count / 2].iter().map(|text| text.lines().count() + 1).sum();
    texts.insert(other_count / 2, puzzle.to_text());
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(URI, &join_puzzle_texts(puzzle.dialect, &texts));
    while editor.request_lens_titles(URI).iter().any(|lens| lens.starts_with("Solving")) {}
    std::thread::sleep(Duration::from_millis(200));
    editor.request_hover_text(URI, header_line, 0);
    editor.backlog.clear();
    (editor, header_line)
}

pub fn bench_editor_latency(_: &Path, rng: &mut Rng) {
    print_table_header(&[
        "An edit, then a hover with the new count",
        "Median",
        "p99",
        "Of doing nothing",
        "Of the single puzzle",
    ]);
    for dialect in [Grid, Holedox] {
        bench_edits(dialect, rng);
    }
    bench_requests(rng);
}

/// Two solvable puzzles with different move counts, whose texts differ in one wall on one line.
struct PuzzlePair {
    puzzles: [SamplePuzzle; 2],
    /// Zero-based, relative to the header.
    changed_line_index: usize,
    /// The text of that line in each of `puzzles`.
    line_texts: [String; 2],
}

fn generate_puzzle_pair(dialect: Dialect, rng: &mut Rng) -> PuzzlePair {
    loop {
        let original = PuzzleSpec { sides: 12..=15, ..PuzzleSpec::from_contest_limits(dialect) }
            .sample_puzzle(rng);
        let Some((_, remaining_walls)) = original.walls.split_last() else { continue };
        let mut edited = SamplePuzzle { walls: remaining_walls.to_vec(), ..original.clone() };
        if dialect == Holedox {
            // Moving the wall preserves the wall count, so the edit changes only one line.
            let destination = original.size.cells().nth(1).unwrap();
            if original.walls.contains(&destination) || original.snake.contains(&destination) {
                continue;
            }
            edited.walls.push(destination);
        }
        let move_counts = find_move_count(&original).zip(find_move_count(&edited));
        if move_counts.is_some_and(|(before, after)| before != after) {
            let puzzles = [original, edited];
            let texts = puzzles.each_ref().map(SamplePuzzle::to_text);
            let (changed_line_index, (old_line, new_line)) = texts[0]
                .lines()
                .zip(texts[1].lines())
                .enumerate()
                .find(|(_, (old_line, new_line))| old_line != new_line)
                .unwrap();
            let line_texts = [old_line.to_owned(), new_line.to_owned()];
            return PuzzlePair { puzzles, changed_line_index, line_texts };
        }
    }
}

fn bench_edits(dialect: Dialect, rng: &mut Rng) {
    let PuzzlePair { puzzles, changed_line_index, line_texts } = generate_puzzle_pair(dialect, rng);
    let expected_hovers =
        puzzles.each_ref().map(|puzzle| format!("**{} move", find_move_count(puzzle).unwrap()));
    let mut single_puzzle_median = Duration::ZERO;
    for (name, other_count, inserts_line) in [
        ("one puzzle", 0, false),
        ("pack of 10,000", 9_999, false),
        ("pack of 10,000, inserting lines", 9_999, true),
    ] {
        let (mut editor, header_line) = open_in_pack(&puzzles[0], other_count, rng);
        let line = header_line + changed_line_index;
        let count_lines = |puzzle_index: usize| 1 + usize::from(inserts_line) * puzzle_index;
        let mut noop_times = Vec::new();
        let mut edit_times = Vec::new();
        for round in 1..=EDIT_ROUND_COUNT {
            noop_times.push(measure_time(|| {
                editor.send_notification("$/setTrace", json!({ "value": "off" }));
                editor.request_hover_text("untitled:closed", 0, 0);
            }));
            let new_index = round % 2;
            let old_index = 1 - new_index;
            let text = line_texts[new_index].clone() + &"\n".repeat(count_lines(new_index));
            edit_times.push(measure_time(|| {
                editor.replace_range(URI, (line, 0), (line + count_lines(old_index), 0), &text);
                assert!(
                    editor
                        .request_hover_text(URI, header_line, 0)
                        .starts_with(&expected_hovers[new_index])
                );
            }));
            editor.backlog.clear();
        }
        let median = compute_percentile(edit_times.clone(), 50);
        if other_count == 0 {
            single_puzzle_median = median;
        }
        let p99 = compute_percentile(edit_times, 99);
        let noop_median = compute_percentile(noop_times, 50);
        println!(
            "| {dialect}, {name} | {} | {} | {} ({}) | {} |",
            format_duration(median),
            format_duration(p99),
            format_ratio(median, noop_median),
            format_duration(noop_median),
            format_ratio(median, single_puzzle_median)
        );
    }
}

fn bench_requests(rng: &mut Rng) {
    let contest_config = PuzzleSpec {
        sides: 15..=15,
        lengths: 9..=9,
        walls: WallDistribution::Scattered(0.45),
        dialect: Grid,
    };
    let large_config = PuzzleSpec {
        sides: 200..=200,
        lengths: 35..=35,
        walls: WallDistribution::Scattered(0.3),
        dialect: Grid,
    };
    let mut single_puzzle = open_in_pack(&contest_config.sample_puzzle(rng), 0, rng);
    let mut pack = open_in_pack(&contest_config.sample_puzzle(rng), 9_999, rng);
    let mut large_board = open_in_pack(&large_config.sample_puzzle(rng), 0, rng);
    let format_resident_memory = |editor: &Editor| {
        editor
            .read_memory_kib("VmRSS")
            .map_or("-".to_owned(), |kib| format!("{:.1} MiB", kib as f64 / 1024.0))
    };
    print_table_header(&[
        "Request, after an edit",
        "15 x 15",
        "15 x 15, p99",
        "In a pack of 10,000",
        "200 x 200",
    ]);
    let resident_memory = [&single_puzzle.0, &pack.0, &large_board.0].map(format_resident_memory);

    let build_range_params = |line: usize| {
        json!({
            "textDocument": { "uri": URI },
            "range": build_range((line, 0), (line + 60, 0)),
            "options": { "tabSize": 4, "insertSpaces": true },
        })
    };
    let build_cell_params = |line: usize| {
        let mut params = build_position_params(URI, line + 8, 7);
        params["range"] = build_range((line + 8, 7), (line + 8, 7));
        params["context"] = json!({ "diagnostics": [], "triggerKind": 2 });
        params["full"] = json!(true);
        params
    };
    let build_invoked_params = |line: usize| {
        let mut params = build_cell_params(line);
        params["context"]["triggerKind"] = json!(1);
        params
    };
    let methods: [(&str, &dyn Fn(usize) -> Value); 16] = [
        ("publishDiagnostics", &build_range_params),
        ("hover", &build_cell_params),
        ("codeAction", &build_cell_params),
        (INVOKED_CODE_ACTION, &build_invoked_params),
        ("codeLens", &build_range_params),
        ("inlayHint", &build_range_params),
        ("documentHighlight", &build_cell_params),
        ("completion", &build_cell_params),
        ("documentSymbol", &build_range_params),
        ("foldingRange", &build_range_params),
        ("semanticTokens/full", &build_range_params),
        ("semanticTokens/full/delta", &build_range_params),
        ("semanticTokens/range", &build_range_params),
        ("formatting", &build_range_params),
        ("snake/board", &build_cell_params),
        ("snake/heat", &build_cell_params),
    ];
    for (name, build_params) in methods {
        let method = if name.starts_with("snake/") {
            name.to_owned()
        } else {
            format!("textDocument/{}", name.trim_end_matches(", invoked"))
        };
        let mut measure_requests = |(editor, line): &mut (Editor, usize),
                                    config: &PuzzleSpec,
                                    round_count| {
            editor.send_notification(
                "workspace/didChangeConfiguration",
                json!({ "settings": { "inlayHints": "on" } }),
            );
            let measure_round = |_| {
                // Each round has a new puzzle, so that no result is cached.
                let text = config.sample_puzzle(rng).to_text();
                let mut params = build_params(*line);
                if name.ends_with("delta") {
                    params["previousResultId"] =
                        editor.request_for_document("semanticTokens/full", URI)["resultId"].take();
                }
                editor.backlog.clear();
                let mut start_time = Instant::now();
                editor.replace_range(URI, (*line, 0), (*line + text.lines().count(), 0), &text);
                let version = editor.version;
                editor.wait_for_message(|message| message["params"]["version"] == version);
                if name != "publishDiagnostics" {
                    start_time = Instant::now();
                    editor.request_result(&method, params);
                }
                let time = editor.last_arrival_time - start_time;
                // Lets the server's edit coalescing go idle, as it does between keystrokes.
                std::thread::sleep(Duration::from_millis(if round_count > 100 { 0 } else { 60 }));
                time
            };
            (0..round_count).map(measure_round).collect::<Vec<_>>()
        };
        let round_count = if name == INVOKED_CODE_ACTION { 101 } else { 1_000 };
        let single_puzzle_times =
            measure_requests(&mut single_puzzle, &contest_config, round_count);
        let pack_times = measure_requests(&mut pack, &contest_config, 7);
        let large_board_times = measure_requests(&mut large_board, &large_config, 7);
        println!(
            "| `{name}` | {} | {} | {} | {} |",
            format_duration(compute_percentile(single_puzzle_times.clone(), 50)),
            format_duration(compute_percentile(single_puzzle_times, 99)),
            format_duration(compute_percentile(pack_times, 50)),
            format_duration(compute_percentile(large_board_times, 50))
        );
    }
    println!(
        "| Memory of the server | {} | | {} | {} |",
        resident_memory[0], resident_memory[1], resident_memory[2]
    );
}
