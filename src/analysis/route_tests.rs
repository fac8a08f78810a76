//! `// route` and the design rules.

use proptest::collection::vec;
use proptest::sample::select;

use crate::analysis::AnalysisOptions;
use crate::diagnostic::{Code, Edit, Severity};
use crate::puzzle::{Cell, Direction, Size};
use crate::syntax::Dialect;
use crate::testing::{
    SamplePuzzle, analyze_puzzle_text, arbitrary_contest_puzzle, arbitrary_contest_puzzles,
    check_property, join_puzzle_texts, list_successors,
};

/// Its shortest routes are `RD` and `DR`.
const PUZZLE: &str = "2 4\n321.\n...@\n";

fn enable_rule(code: Code) -> AnalysisOptions {
    AnalysisOptions {
        levels: [(code, Some(Severity::Warning))].into(),
        ..AnalysisOptions::default()
    }
}

/// Each diagnostic as `code: marked text: message`.
fn format_diagnostics(text: &str, options: &AnalysisOptions) -> Vec<String> {
    let diagnostics = analyze_puzzle_text(text, options)
        .diagnostics
        .into_iter()
        .map(|reported| reported.diagnostic);
    diagnostics
        .map(|diagnostic| {
            format!(
                "{}: {}: {}",
                diagnostic.code,
                diagnostic.span.slice_text(text),
                diagnostic.message
            )
        })
        .collect()
}

#[test]
fn a_recorded_route_is_marked_at_its_first_bad_move() {
    let check = |comment| {
        format_diagnostics(&format!("{comment}\n{PUZZLE}"), &AnalysisOptions::default()).concat()
    };
    for valid in ["// route RD", "//Route: d r", "// route ↓→ // why", "// route DLLURRRD"] {
        assert_eq!(check(valid), "", "{valid}");
    }
    for prose in ["// route", "// route 66", "// route UX", "// router", "// route up and down"] {
        assert_eq!(check(prose), "", "{prose}");
    }
    assert_eq!(check("// route r u l"), "wrong-route: u: move 2 (U) leaves the board");
    assert_eq!(
        check("// route: →↓←"),
        "wrong-route: ←: move 3 (L) comes after the apple is reached"
    );
    assert_eq!(check("// route L"), "wrong-route: L: move 1 (L) hits segment 2 at row 1, column 2");
    assert_eq!(
        check("// route DL"),
        "wrong-route: DL: the route stops at row 2, column 2, short of the apple"
    );
}

#[test]
fn an_uppercase_word_of_mostly_moves_is_a_route_with_an_invalid_letter() {
    let check = |comment| {
        format_diagnostics(&format!("{comment}\n{PUZZLE}"), &AnalysisOptions::default()).concat()
    };
    assert_eq!(check("// route RDDRRX"), "wrong-route: X: `X` is not a move");
    assert_eq!(check("// route RDX"), "wrong-route: X: `X` is not a move");
    assert_eq!(check("// route: É↓→ // why"), "wrong-route: É: `É` is not a move");
    assert_eq!(check("// route R0DD"), "wrong-route: 0: `0` is not a move");
    for prose in ["// route TODO", "// route Rudder", "// route RDD OR DR", "// route R2D2"] {
        assert_eq!(check(prose), "", "{prose}");
    }
}

#[test]
fn each_comment_on_a_line_is_checked() {
    for (line, code) in [
        ("// expect 2 // route L", "wrong-route"),
        ("// route RD // expect 3", "wrong-answer"),
        ("// see http://a/b // expect 3", "wrong-answer"),
        ("// by Ann //expects 2", "bad-answer"),
    ] {
        let diagnostics =
            format_diagnostics(&format!("{line}\n{PUZZLE}"), &AnalysisOptions::default());
        assert!(
            matches!(&diagnostics[..], [only] if only.starts_with(code)),
            "{line}: {diagnostics:?}"
        );
    }
}

#[test]
fn route_without_a_puzzle_is_reported() {
    assert_eq!(
        format_diagnostics(&format!("{PUZZLE}// route RD\n"), &AnalysisOptions::default()),
        ["bad-answer: RD: `// route` must come before a puzzle's header"]
    );
}

#[test]
fn route_check_matches_the_reference_rules_and_its_fix_solves_the_puzzle() {
    let mut solving_count = 0;
    let mut fix_count = 0;
    check_property(
        6_000,
        (arbitrary_contest_puzzles(1..=1), vec(select(&Direction::ALL), 1..5)),
        |(generated, route)| {
            let generated = &generated[0];
            let setup = generated.to_setup();
            let mut snake = generated.snake.clone();
            let mut first_illegal_index = None;
            for (index, &direction) in route.iter().enumerate() {
                let legal = list_successors(&setup, &snake);
                match legal.into_iter().find(|next| next[0] == snake[0].step(direction)) {
                    Some(next) if snake[0] != generated.goal => snake = next,
                    _ => first_illegal_index = first_illegal_index.or(Some(index)),
                }
            }
            let letters: String = route.iter().map(|direction| direction.letter()).collect();
            let text = join_puzzle_texts(
                generated.dialect,
                &[format!("// route {letters}\n{}", generated.to_text())],
            );
            let find_wrong_route = |text: &str| {
                let all =
                    analyze_puzzle_text(text, &AnalysisOptions::default()).diagnostics.into_iter();
                all.map(|reported| reported.diagnostic)
                    .find(|diagnostic| diagnostic.code == Code::WrongRoute)
            };
            let expected_index = first_illegal_index.or((snake[0] != generated.goal).then_some(0));
            let diagnostic = find_wrong_route(&text);
            let actual_index = diagnostic
                .as_ref()
                .map(|diagnostic| diagnostic.span.start as usize - "// route ".len());
            assert_eq!(actual_index, expected_index, "{text}");
            solving_count += usize::from(expected_index.is_none());
            for fix in diagnostic.iter().flat_map(|diagnostic| &diagnostic.fixes) {
                assert_eq!(find_wrong_route(&Edit::apply_all(&text, &fix.edits)), None, "{text}");
                fix_count += 1;
            }
        },
    );
    assert!(solving_count > 30 && fix_count > 1_000, "{solving_count} and {fix_count}");
}

#[test]
fn design_rules_are_off_by_default_even_under_strict() {
    let text = "2 4\n321.\n#..@\n";
    let strict = AnalysisOptions { strict: true, ..AnalysisOptions::default() };
    assert!(format_diagnostics(text, &strict).is_empty() && !strict.needs_route_counts());
    assert!(
        enable_rule(Code::IdleWall).needs_route_counts()
            && !enable_rule(Code::MirroredPuzzle).needs_route_counts()
    );
    assert_eq!(
        format_diagnostics(text, &enable_rule(Code::SeveralRoutes)),
        ["several-routes: 2 4: the puzzle has 2 shortest routes"]
    );
    // The other wall blocks a route that is just as short.
    assert_eq!(
        format_diagnostics("2 4\n321#\n#..@\n", &enable_rule(Code::IdleWall)),
        ["idle-wall: #: the wall at row 2, column 1 does nothing"]
    );
    assert_eq!(format_diagnostics("2 4\n321#\n#..@\n", &enable_rule(Code::SeveralRoutes)), [""; 0]);
}

#[test]
fn design_rule_reports_an_exhausted_budget() {
    let text = format!("2 16\n321#{}\n{}@\n", ".".repeat(12), ".".repeat(15));
    for code in [Code::SeveralRoutes, Code::IdleWall] {
        let mut options = AnalysisOptions { budget: 1, ..enable_rule(code) };
        options.levels.insert(Code::BoardSize, None);
        assert_eq!(
            format_diagnostics(&text, &options),
            ["undecided: 2 16: search limit reached"],
            "{code}"
        );
        for severity in [Severity::Error, Severity::Warning] {
            options.levels.insert(code, Some(severity));
            assert_eq!(
                analyze_puzzle_text(&text, &options).diagnostics[0].severity,
                severity,
                "{code}"
            );
        }
    }
}

fn map_cells(generated: &SamplePuzzle, size: Size, map: impl Fn(Cell) -> Cell) -> SamplePuzzle {
    let map_all = |cells: &[Cell]| cells.iter().map(|&cell| map(cell)).collect();
    let walls = map_all(&generated.walls);
    let snake = map_all(&generated.snake);
    SamplePuzzle { size, walls, snake, goal: map(generated.goal), ..*generated }
}

fn rotate_clockwise(generated: &SamplePuzzle) -> SamplePuzzle {
    let Size { rows, cols } = generated.size;
    map_cells(generated, Size { rows: cols, cols: rows }, |cell| {
        Cell::new(cell.col, rows - 1 - cell.row)
    })
}

#[test]
fn each_rotation_and_reflection_is_found_and_nothing_else() {
    let grid = || arbitrary_contest_puzzle(Dialect::Grid, 3..=6);
    check_property(500, (grid(), grid()), |(generated, other)| {
        let last_col = generated.size.cols - 1;
        let mirrored =
            map_cells(&generated, generated.size, |cell| Cell::new(cell.row, last_col - cell.col));
        let iterate_rotations =
            |start| std::iter::successors(Some(start), |last| Some(rotate_clockwise(last)));
        let images: Vec<String> = iterate_rotations(generated.clone())
            .take(4)
            .chain(iterate_rotations(mirrored).take(4))
            .map(|image| image.to_text())
            .collect();
        let find_mirror_diagnostic = |second: &str| {
            let text = format!("{}\n{second}", images[0]);
            let all = format_diagnostics(&text, &enable_rule(Code::MirroredPuzzle));
            all.into_iter().find(|diagnostic| diagnostic.starts_with("mirrored-puzzle"))
        };
        for second in images.iter().chain([&other.to_text()]) {
            let is_mirror = images.contains(second) && *second != images[0];
            assert_eq!(find_mirror_diagnostic(second).is_some(), is_mirror, "{second}");
        }
        if images.iter().filter(|&image| *image == images[1]).count() == 1 {
            assert!(
                find_mirror_diagnostic(&images[1])
                    .unwrap()
                    .ends_with("a quarter turn to the right")
            );
        }
    });
}
