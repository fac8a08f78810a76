//! `play`, `render` and `stats`.

use serde_json::{Value, json};

use crate::{
    CommandOutput, NO_APPLE, PUZZLE, TestDirectory, encode_utf16, run_in_directory, run_with_stdin,
};

/// The snake faces away from the apple, so its route crosses itself.
const SELF_CROSSING_PUZZLE: &str = "3 9\n@.54321..\n######.#.\n######...\n";
const WALLED_OFF: &str = "1 5\n321#@\n";

fn run_play(puzzles: &str, args: &str, input: impl AsRef<[u8]>) -> CommandOutput {
    let directory = TestDirectory::with_files(&[("a.snake", puzzles)]);
    run_in_directory(
        &directory.resolve_path(""),
        format!("play a.snake {args}").trim_end(),
        input.as_ref(),
    )
}

fn parse_json_output(output: &CommandOutput) -> Value {
    serde_json::from_str(&output.stdout).unwrap()
}

/// A board without walls, with the apple in the far corner.
fn build_open_board(side: usize) -> String {
    let mut tiles = vec![b'.'; side * side];
    tiles[..3].copy_from_slice(b"321");
    tiles[side * side - 1] = b'@';
    let rows = tiles.chunks(side).map(|row| String::from_utf8_lossy(row) + "\n");
    format!("{side} {side}\n{}", rows.collect::<String>())
}

#[test]
fn play_as_a_person_sees_it() {
    let lines = "Name,Route\nAnn,rddrru\n李雷: R D D R R U U\n\"Lee, Al\"\t→↓↓→→\nBo,RXD\nCy,LX\n\
        Di,RR\nEd,U\nFlo,\n::x\x1b[1m\tRD\n";
    let outputs = [
        run_play(PUZZLE, "", lines),
        run_play(PUZZLE, "--show RDDL RDL", ""),
        run_play("2 4\n321.\n...@\n", "RD DLLURRRD", ""),
        run_play("2 5\n@321.\n####.\n", "R", ""),
        run_play("3 4\n321.\n##.#\n##@#\n", "R", ""),
        run_play("2 2 4\n2 1\n2 2\n1 2\n1 1\n0\n0 0 0\n", "U", ""),
        run_play("2 3\n03A\n12.\n", "RR D", ""),
    ];
    insta::assert_snapshot!(outputs.map(|output| output.stdout + &output.stderr).join("=====\n"));
}

#[test]
fn play_gives_json_and_succeeds_only_if_every_route_solves() {
    let output = run_play(PUZZLE, "--format json", encode_utf16("Ann\trddrru\r\nRD\r\nRRD\r\n"));
    let expected = json!([
        {"name": "Ann", "route": "RDDRRU", "result": "solves", "moves": 6, "fewest": 6,
         "failed_move": null, "reason": null},
        {"name": null, "route": "RD", "result": "unfinished", "moves": 2, "fewest": 6,
         "failed_move": null, "reason": "4 more moves are needed"},
        {"name": null, "route": "RRD", "result": "illegal", "moves": 3, "fewest": 6,
         "failed_move": 2, "reason": "move 2 (R) hits the wall at row 1, column 5"},
    ]);
    assert_eq!((output.status, parse_json_output(&output)), (1, expected));
    assert_eq!(run_play(PUZZLE, "RDDRRU rddrru", "").status, 0);
    assert_eq!(run_with_stdin("play - RDDRRU", PUZZLE).status, 0);
}

#[test]
fn play_rejects_missing_routes_and_invalid_puzzle_selections() {
    let pack = format!("{NO_APPLE}\n{PUZZLE}");
    for (output, status, expected_message) in [
        (run_play(PUZZLE, "", "Name,Route\n"), 2, "no route"),
        (run_with_stdin("play -", PUZZLE), 2, "as arguments"),
        (run_play(&pack, "R", ""), 2, "--puzzle N"),
        (run_play(&pack, "--puzzle 3 R", ""), 2, "no puzzle 3"),
        (run_play(&pack, "--puzzle 1 R", ""), 1, "missing-apple"),
        (run_play("", "--puzzle 2 R", ""), 1, "empty-file"),
        (run_play(PUZZLE, "", "R\n".repeat(1_000_001)), 2, "too many routes"),
    ] {
        assert_eq!((output.status, &*output.stdout), (status, ""), "{expected_message}");
        assert!(output.stderr.contains(expected_message), "{output:?}");
    }
    assert_eq!(run_play(&pack, "--puzzle 2 RDDRRU", "").status, 0);
}

#[test]
fn play_calls_no_route_the_fewest_without_a_proof() {
    let puzzle = "3 16\n@.7654321.......\n#############...\n#############...\n";
    let shortest = "RRRRRRRDDLLUULLLLLLLLLLLLL";
    let longer = "RRRRRRRDDLLUURRDDLLUULLLLLLLLLLLLL";
    let play_with_min_budget = |route| run_play(puzzle, &format!("--budget 1 {route}"), "").stdout;
    assert!(
        play_with_min_budget(longer)
            .ends_with("34 moves, and the fewest is undecided: at least 26\n")
    );
    assert!(play_with_min_budget(shortest).ends_with("26 moves, the fewest\n"));
    assert!(run_play(puzzle, longer, "").stdout.ends_with("34 moves, 8 more than the fewest\n"));
}

#[test]
fn a_worksheet_omits_solutions_and_its_key_numbers_every_step() {
    let pack =
        format!("// expect 14\n// route RRDDLLUULLLLLL\n{SELF_CROSSING_PUZZLE}\n{WALLED_OFF}");
    let directory = TestDirectory::with_files(&[("a.snake", &pack)]);
    assert_eq!(directory.run_command("render a.snake --output sheet.html").status, 0);
    assert_eq!(directory.run_command("render a.snake --solution --output key.html").status, 0);
    let sheet = directory.read_file("sheet.html");
    let key = directory.read_file("key.html");
    for solution_text in ["14 moves, 2 shortest routes", "RRDDLLUULLLLLL", "Unsolvable", "\"step\""]
    {
        assert!(key.contains(solution_text) && !sheet.contains(solution_text), "{solution_text}");
    }
    assert_eq!([&sheet, &key].map(|page| page.matches("<svg").count()), [2, 2]);
    let steps: Vec<(&str, &str)> = (key.split("<text class=\"step\"").skip(1))
        .map(|step| step.split_once("</text>").unwrap().0.split_once('>').unwrap())
        .collect();
    assert!(steps.iter().map(|step| step.1.parse::<u32>().unwrap()).eq(1..=14));
    let positions: std::collections::HashSet<_> =
        steps.iter().map(|step| step.0.split(" dy").next()).collect();
    assert_eq!(positions.len(), 14);
}

#[test]
fn titles_are_escaped_in_svg_and_html() {
    let title = "<script>alert(\"x\")</script> & \u{1b}\u{ffff} more";
    let directory = TestDirectory::with_files(&[("a&b.snake", &format!("{title}\n{PUZZLE}"))]);
    for name in ["a.svg", "a.html"] {
        assert_eq!(directory.run_command(&format!("render a&b.snake -o {name}")).status, 0);
        let picture = directory.read_file(name);
        assert!(picture.contains("&lt;script&gt;alert(&quot;x&quot;)&lt;/script&gt; &amp; "));
        for raw in ["<script", "a&b", "\u{1b}", "\u{ffff}", "href", "src="] {
            assert!(!picture.contains(raw), "{raw} in {name}");
        }
    }
}

#[test]
fn a_sheet_states_the_tail_rule_of_each_puzzle() {
    let blocks =
        ["2 2 2\n2 1\n2 2\n0\n0 0 0\n", PUZZLE].map(|text| format!("```snake\n{text}```\n"));
    let directory = TestDirectory::with_files(&[("a.md", &blocks.concat())]);
    let render_sheet = |flags| {
        assert_eq!(directory.run_command(&format!("render a.md {flags}-o a.html")).status, 0);
        directory.read_file("a.html")
    };
    assert!(render_sheet("--puzzle 1 ").contains("not even the cell that the tail"));
    assert!(render_sheet("--puzzle 2 ").contains("but it may enter the cell that the tail"));
    assert!(
        ["head may not enter", "head may enter"].iter().all(|rule| render_sheet("").contains(rule))
    );
}

#[test]
fn render_writes_nothing_if_it_cannot_draw_everything() {
    let directory = TestDirectory::with_files(&[
        ("two.snake", &format!("{PUZZLE}\n{NO_APPLE}")),
        ("large.snake", &build_open_board(201)),
        ("many.snake", &PUZZLE.repeat(1_001)),
        ("own.html", PUZZLE),
    ]);
    for (args, status, expected_message) in [
        ("two.snake -o out.html", 1, "missing-apple"),
        ("two.snake -o out.svg", 2, "--puzzle N"),
        ("two.snake -o out.png", 2, ".svg or .html"),
        ("large.snake -o out.svg", 2, "200 x 200"),
        ("many.snake -o out.html", 2, "limit is 1000"),
        ("own.html -o own.html", 2, "is the puzzle file"),
    ] {
        let output = directory.run_command(&format!("render {args}"));
        assert!(output.status == status && output.stderr.contains(expected_message), "{output:?}");
    }
    assert_eq!(std::fs::read_dir(directory.resolve_path("")).unwrap().count(), 4);
    assert_eq!(directory.read_file("own.html"), PUZZLE);
}

#[test]
fn stats_as_a_person_sees_it() {
    let directory = TestDirectory::with_files(&[
        ("01.in", &build_open_board(15)),
        ("02.in", &build_open_board(40)),
        ("pack.snake", &format!("Easy\n{PUZZLE}\n{WALLED_OFF}\n{NO_APPLE}")),
    ]);
    let output = directory.run_command("stats --include *.in");
    assert_eq!(output.status, 1);
    insta::assert_snapshot!((output.stdout + &output.stderr).replace('\\', "/"));
}

#[test]
fn stats_json_distinguishes_exact_counts_from_lower_bounds() {
    let output = run_with_stdin("stats --format json -", format!("Open\n{}", build_open_board(15)));
    // The head goes 14 cells down and 12 to the right, in any order: 26 choose 12.
    let expected = json!([{
        "path": "<stdin>", "puzzle": 1, "title": "Open", "rows": 15, "cols": 15, "length": 3,
        "verdict": "solved", "moves": 26, "routes": 9_657_700, "routes_exact": true,
        "catches": [],
    }]);
    assert_eq!((output.status, parse_json_output(&output)), (0, expected));
    let count_routes = |args, text: &str| {
        let output = run_with_stdin(args, text);
        let row = &parse_json_output(&output)[0];
        (output.status, row["routes"].as_u64(), row["routes_exact"] == true)
    };
    let default_budget_args = "stats --format json -";
    let min_budget_args = "stats --format json --budget 1 -";
    assert_eq!(
        count_routes(default_budget_args, &build_open_board(40)),
        (0, Some(10_u64.pow(15)), false)
    );
    assert_eq!(count_routes(min_budget_args, &build_open_board(16)), (0, Some(1), false));
    assert_eq!(count_routes(default_budget_args, WALLED_OFF), (0, Some(0), true));
    let undecided = "3 16\n@.7654321.......\n#############...\n#############...\n";
    assert_eq!(count_routes(min_budget_args, undecided), (1, None, false));
}

#[test]
fn stats_names_the_mistakes_that_a_puzzle_catches_and_those_that_none_does() {
    // The snake faces away from the apple in a corridor, so only a head with no body gets there.
    let corridor = "1 4\n@321\n";
    let catches =
        parse_json_output(&run_with_stdin("stats --format json -", corridor))[0]["catches"].clone();
    assert_eq!(catches, json!(["no-body"]));
    let table = run_with_stdin("stats -", corridor).stdout;
    let (rows, uncaught) = table.split_once("No grid puzzle catches these mistakes:").unwrap();
    assert!(rows.contains("no-body") && !uncaught.contains("no-body"), "{table}");
    assert!(uncaught.contains("tail-rule") && !rows.contains("tail-rule"), "{table}");

    let suite = run_with_stdin("generate --dialect kattis --suite --seed 1", "").stdout;
    assert!(
        run_with_stdin("stats -", suite).stdout.ends_with("puzzles catch every classic mistake.\n")
    );
}

#[test]
fn none_is_correct_only_for_an_unsolvable_puzzle() {
    let directory =
        TestDirectory::with_files(&[("open.snake", PUZZLE), ("shut.snake", "1 5\n321#@\n")]);
    let [open, blocked] =
        ["open", "shut"].map(|name| directory.run_command(&format!("play {name}.snake None")));
    assert_eq!((open.status, &open.stdout[..]), (1, "None  unfinished: 6 more moves are needed\n"));
    assert_eq!((blocked.status, &blocked.stdout[..]), (0, "None  right: there is no route\n"));
    let misplaced = directory.run_command("play open.snake shut.snake");
    assert!(misplaced.status == 2 && misplaced.stderr.contains("`< shut.snake`"), "{misplaced:?}");
}
