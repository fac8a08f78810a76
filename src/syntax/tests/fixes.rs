//! Quick fixes give valid puzzles. `|` ends a line.

use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};

use super::parse_puzzles;
use crate::analysis::AnalysisOptions;
use crate::diagnostic::{Edit, Fix};
use crate::syntax::Dialect;
use crate::testing::{
    SamplePuzzle, analyze_puzzle_text, arbitrary_contest_puzzle, arbitrary_contest_puzzles,
    check_property, join_puzzle_texts,
};

fn collect_fixes(text: &str) -> Vec<Fix> {
    let diagnostics = analyze_puzzle_text(text, &AnalysisOptions::default()).diagnostics;
    diagnostics.into_iter().flat_map(|reported| reported.diagnostic.fixes).collect()
}

/// Asserts that the title and the resulting text of each fix for `text` are as `expected`.
#[track_caller]
fn assert_fixes(text: &str, expected: &[(&str, &str)]) {
    let text = text.replace('|', "\n");
    let apply_fix = |fix: Fix| (fix.title, Edit::apply_all(&text, &fix.edits).replace('\n', "|"));
    let actual: Vec<(String, String)> = collect_fixes(&text).into_iter().map(apply_fix).collect();
    assert_eq!(
        actual.iter().map(|(title, text)| (&title[..], &text[..])).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_dropped_or_doubled_tile_gets_fixes_with_valid_rows() {
    assert_fixes(
        "3 5|@#..#|.654|##123",
        &[
            ("Change row 2 to `..654`", "3 5|@#..#|..654|##123"),
            ("Change row 2 to `.#654`", "3 5|@#..#|.#654|##123"),
            ("Change row 2 to `#.654`", "3 5|@#..#|#.654|##123"),
        ],
    );
    let doubled = collect_fixes("3 5\n@#...#\n..654\n##123\n");
    assert_eq!(doubled[0].title, "Change row 1 to `@#..#`");
    assert!(doubled.len() > 1 && doubled.iter().all(|fix| !fix.safe));
}

#[test]
fn no_fix_deletes_a_title_or_a_comment() {
    assert_fixes(
        "1 4|321@|.... // mine|Next|1 4|@123",
        &[
            ("Change the header to `2 4`", "2 4|321@|.... // mine|Next|1 4|@123"),
            ("Remove row 2, `....`", "1 4|321@| // mine|Next|1 4|@123"),
        ],
    );
    assert_fixes(
        "2|// mine|4|321.|...@",
        &[("Join the header's two lines", "2 4|// mine|321.|...@")],
    );
    assert_fixes("1.|321.|...@", &[("Add the header `2 4`", "1.|2 4|321.|...@")]);
}

#[test]
fn fixes_for_text_around_puzzles() {
    assert_fixes("1 4|321@|Output|1|7", &[("Make this a comment", "1 4|321@|Output|// 1|// 7")]);
    assert_fixes("// expects 1|1 4|321@", &[("Change it to `// expect`", "// expect 1|1 4|321@")]);
    assert_fixes("2|1 4|321@", &[("Change the count to 1", "1|1 4|321@")]);
    assert_fixes("2 2 2|1 1|1 2|0", &[("Add `0 0 0`", "2 2 2|1 1|1 2|0||0 0 0|")]);
    assert_fixes(
        "0 0 0|2 2 2 1 1 1 2 0|",
        &[
            ("Start from a holedox sample", "4 5 3|3 4|3 3|3 2|2|2 2|2 3||0 0 0|2 2 2 1 1 1 2 0|"),
            ("Move `0 0 0` to the end", "2 2 2 1 1 1 2 0||0 0 0|"),
        ],
    );
    let with_sample = Edit::apply_all("// mine", &collect_fixes("// mine")[0].edits);
    assert!(with_sample.starts_with("// mine\n4 6\n"), "{with_sample}");
}

#[test]
fn after_one_typo_each_fix_leaves_every_puzzle_valid() {
    const INSERTED_TEXTS: &[&str] =
        &["", "", "\n", " ", "0", "1", "7", ".", "#", "@", "A", "x", "\ntodo\n"];
    let mut fixed_codes = std::collections::BTreeSet::new();
    let inputs = (
        arbitrary_contest_puzzles(1..=3),
        any::<Index>(),
        any::<Index>(),
        0..=1_usize,
        select(INSERTED_TEXTS),
    );
    check_property(
        15_000,
        inputs,
        |(drawn, target_index, position, removed_len, inserted_text)| {
            let target_index = target_index.index(drawn.len());
            let mut texts: Vec<String> = drawn.iter().map(SamplePuzzle::to_text).collect();
            let offset = position.index(texts[target_index].len() - 1);
            texts[target_index].replace_range(offset..offset + removed_len, inserted_text);
            let titled: Vec<String> =
                texts.iter().map(|text| format!("Title\n// mine\n{text}")).collect();
            let text = join_puzzle_texts(drawn[0].dialect, &titled);
            let errors = analyze_puzzle_text(&text, &AnalysisOptions::default()).diagnostics;
            let errors: Vec<_> = errors
                .iter()
                .map(|reported| &reported.diagnostic)
                .filter(|diagnostic| diagnostic.code.group().is_fatal())
                .collect();
            let [error] = errors[..] else { return };
            for fix in &error.fixes {
                let fixed = Edit::apply_all(&text, &fix.edits);
                let puzzles = parse_puzzles(&fixed);
                assert!(
                    puzzles.len() == drawn.len() && puzzles.iter().all(Result::is_ok),
                    "{}: {text:?}",
                    fix.title
                );
                assert_eq!(
                    fixed.matches("Title\n// mine\n").count(),
                    drawn.len(),
                    "{}: {text:?}",
                    fix.title
                );
                fixed_codes.insert(error.code.name());
            }
        },
    );
    assert!(fixed_codes.len() >= 12, "{fixed_codes:?}");
}

#[test]
fn every_dropped_or_doubled_tile_has_a_fix() {
    let boards = select(&[Dialect::Grid, Dialect::Kattis])
        .prop_flat_map(|dialect| arbitrary_contest_puzzle(dialect, 3..=10));
    check_property(
        4_000,
        (boards, any::<Index>(), proptest::bool::ANY),
        |(drawn, position, is_doubled)| {
            let mut text = drawn.to_text();
            let tiles: Vec<usize> = (text.find('\n').unwrap()..text.len())
                .filter(|&offset| &text[offset..=offset] != "\n")
                .collect();
            let offset = *position.get(&tiles);
            text.replace_range(
                offset..=offset,
                &text[offset..=offset].repeat(if is_doubled { 2 } else { 0 }),
            );
            assert!(!collect_fixes(&text).is_empty(), "{text}");
        },
    );
}
