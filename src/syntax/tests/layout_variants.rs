//! Layout variants of a file parse to the same puzzles as its canonical text.

use proptest::collection::vec;
use proptest::strategy::Union;

use super::parse_puzzles;
use crate::puzzle::{Cell, Size};
use crate::syntax::Dialect;
use crate::testing::{
    PuzzleSpec, SamplePuzzle, WallDistribution, arbitrary_puzzle_from_specs, check_property,
    join_puzzle_texts,
};

fn map_lines(text: &str, transform: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| transform(line) + "\n").collect()
}

fn insert_separators(text: &str, separator: &str) -> String {
    map_lines(text, |line| {
        if line.contains(' ') || !text.contains(['@', 'A']) {
            line.replace(' ', separator)
        } else {
            line.chars().map(String::from).collect::<Vec<_>>().join(separator)
        }
    })
}

fn build_layout_variants(dialect: Dialect, puzzles: &[String]) -> Vec<String> {
    let text = join_puzzle_texts(dialect, puzzles);
    let prefix_puzzles = |prefix: &str| {
        join_puzzle_texts(
            dialect,
            &puzzles.iter().map(|puzzle| format!("{prefix}{puzzle}")).collect::<Vec<_>>(),
        )
    };
    let mut variants = vec![
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "\n\n"),
        text.replace("\n\n", "\n"),
        text.trim_end().to_owned(),
        format!("\u{feff}\n \n{text}\n\n\x1a"),
        map_lines(&text, |line| format!("\t {line}\u{a0} ")),
        map_lines(&text, |line| format!("{line} // 1 2 3 @")),
        map_lines(&text, |line| format!("// @ 0\n{line}")),
        map_lines(&insert_separators(&text, ","), |line| format!("{line},,,")),
        map_lines(&insert_separators(&text, "\",\""), |line| format!("\"{line}\"")),
        map_lines(&text, |line| format!("{};", line.replace(' ', ";"))),
    ];
    variants.extend(
        [" ", "\t", ",", ";", ", ", "\u{a0}"].map(|separator| insert_separators(&text, separator)),
    );
    for title in [
        "Easy\n",
        "# Level 1\n",
        "Case #1:\n",
        "Test 2 of 10\n\n",
        "A maze\nby Ann\n",
        "=== Boss ===\n",
        "2nd try\n",
        "Ünï 🐍\n",
        "1. Warm-up\n",
        "01.in\n",
    ] {
        // `01.in` has the width and the tiles of some boards, so below one it parses as a row.
        if title != "01.in\n" || puzzles.len() == 1 {
            variants.extend([prefix_puzzles(title), prefix_puzzles(title).replace("\n\n", "\n")]);
        }
    }
    if dialect == Dialect::Holedox {
        let is_pair = |line: &str| line.split(' ').count() == 2;
        let bracketed = map_lines(&text, |line| {
            if is_pair(line) { format!("({})", line.replace(' ', ",")) } else { line.to_owned() }
        });
        let padded = map_lines(&text, |line| {
            line.split_terminator(' ').map(|number| format!("{number:0>3} ")).collect()
        });
        let case_lines = join_puzzle_texts(
            dialect,
            &puzzles.iter().map(|case| case.replace('\n', " ")).collect::<Vec<_>>(),
        );
        variants.extend([
            text.replace('\n', " "),
            case_lines,
            padded,
            bracketed.replace(")\n(", ") ("),
            bracketed.replace(")\n(", " ").replace(['(', ')'], ""),
            bracketed,
        ]);
    } else if dialect == Dialect::Grid {
        variants.push(text.to_uppercase());
    }
    variants
}

#[test]
fn every_layout_variant_parses_to_the_same_puzzles() {
    let arbitrary_pack = |dialect| {
        let walls = WallDistribution::Scattered(if dialect == Dialect::Kattis { 0.0 } else { 0.1 });
        let thin = PuzzleSpec { dialect, sides: 1..=7, lengths: 1..=20, walls };
        let small = PuzzleSpec { sides: 2..=5, ..PuzzleSpec::from_contest_limits(dialect) };
        vec(arbitrary_puzzle_from_specs(vec![small, thin]), 1..=3)
    };
    check_property(1_200, Union::new(Dialect::ALL.map(arbitrary_pack)), |samples| {
        let dialect = samples[0].dialect;
        let expected: Vec<_> =
            samples.iter().map(|sample| Ok((sample.to_setup(), sample.goal))).collect();
        let puzzles: Vec<String> = samples.iter().map(|sample| sample.to_text()).collect();
        for text in build_layout_variants(dialect, &puzzles)
            .into_iter()
            .chain([join_puzzle_texts(dialect, &puzzles)])
        {
            let parsed = parse_puzzles(&text);
            assert!(
                parsed == expected,
                "{:?} in\n{text}",
                parsed.iter().map(|puzzle| puzzle.as_ref().err()).collect::<Vec<_>>()
            );
        }
    });
}

#[test]
fn wall_positions_are_exact_on_the_largest_boards() {
    for (cols, newline) in [(1_000, "\n"), (1_000, "\r\n"), (999, "\n"), (640, "\n"), (3, "\n")] {
        let size = Size { rows: 1_000, cols };
        let snake = vec![Cell::new(999, cols - 1)];
        let goal = Cell::new(998, 0);
        let walls = size.cells().filter(|&cell| cell != goal && cell != snake[0]).collect();
        let sample = SamplePuzzle { dialect: Dialect::Grid, size, walls, snake, goal };
        let parsed = parse_puzzles(&sample.to_text().replace('\n', newline));
        assert!(parsed == [Ok((sample.to_setup(), goal))], "{cols} columns, {newline:?}");
    }
}
