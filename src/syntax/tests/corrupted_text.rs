//! Parser and formatter invariants that hold for any text, including corrupted text.

use proptest::collection::vec;
use proptest::sample::select;
use proptest::strategy::{Just, Union};

use crate::invariants::{assert_format_invariants, assert_section_invariants};
use crate::syntax::{Dialect, Section, map_sections_in_parallel, parse_sections};
use crate::testing::{
    PuzzleSpec, WALLED_DIALECTS, arbitrary_corrupted_pack, arbitrary_puzzle, check_property,
    join_puzzle_texts,
};

#[test]
fn sections_cover_the_text_and_each_puzzle_is_valid_or_has_an_error() {
    check_property(6_000, arbitrary_corrupted_pack(8), |text| assert_section_invariants(&text));
}

#[test]
fn section_depends_only_on_the_scanned_prefix() {
    let inputs = (
        arbitrary_corrupted_pack(4),
        arbitrary_corrupted_pack(4),
        select(&Dialect::ALL),
        proptest::bool::ANY,
    );
    check_property(15_000, inputs, |(text, suffix, dialect, starts_file)| {
        let section = Section::parse(&text, dialect, starts_file);
        if section.examined_len <= text.len() {
            let other_text =
                text[..text.ceil_char_boundary(section.examined_len)].to_owned() + &suffix;
            assert_eq!(Section::parse(&other_text, dialect, starts_file), section);
        }
    });
}

fn assert_parallel_matches_sequential(text: &str, dialect: Dialect) {
    let mut parallel = Vec::new();
    map_sections_in_parallel(
        text,
        dialect,
        |start, section| (start, section),
        |section| parallel.push(section),
    );
    assert!(parse_sections(text, dialect, 0).eq(parallel));
}

#[test]
fn parallel_parsing_matches_sequential() {
    check_property(
        30,
        (vec(arbitrary_corrupted_pack(2), 0..300), select(&Dialect::ALL)),
        |(packs, dialect)| {
            assert_parallel_matches_sequential(&packs.concat().replace("0 0 0", ""), dialect);
        },
    );
}

#[test]
fn parallel_parsing_matches_sequential_for_large_and_mixed_sizes() {
    const SEPARATORS: &[&str] = &["", "\n", "\nTitle\n", "\n// A note\n\n", "\n7 7\n\n"];
    let arbitrary_pack = |dialect| {
        let large_puzzle = arbitrary_puzzle(PuzzleSpec {
            sides: 20..=150,
            ..PuzzleSpec::from_contest_limits(dialect)
        });
        let small_puzzle = arbitrary_puzzle(PuzzleSpec::from_contest_limits(dialect));
        // The lengths are ranges so that shrinking can remove puzzles.
        (
            Just(dialect),
            vec((large_puzzle, select(SEPARATORS)), 0..=160),
            vec(small_puzzle, 0..=4_000),
        )
    };
    let inputs = Union::new(WALLED_DIALECTS.map(arbitrary_pack));
    check_property(12, inputs, |(dialect, large_puzzles, small_puzzles)| {
        let mut text = String::new();
        for (sample, separator) in large_puzzles {
            text.extend([&sample.to_text(), separator]);
        }
        let small_texts: Vec<String> =
            small_puzzles.iter().map(|sample| sample.to_text()).collect();
        assert_parallel_matches_sequential(
            &(text + &join_puzzle_texts(dialect, &small_texts)),
            dialect,
        );
    });
    // With this input, a parallel batch ends at its maximum section count.
    let tall_board = format!("1000 40\n{}", format!("{}\n", ".".repeat(40)).repeat(1_000));
    assert_parallel_matches_sequential(&(tall_board + &"1 2\n1@\n".repeat(200_000)), Dialect::Grid);
}

#[test]
fn formatting_keeps_everything_but_layout_and_is_idempotent() {
    let mut changed_count = 0;
    check_property(15_000, arbitrary_corrupted_pack(3), |text| {
        changed_count += usize::from(assert_format_invariants(&text))
    });
    assert!(changed_count > 2_000);
}

#[test]
fn an_empty_first_cell_with_no_header_gets_no_second_token() {
    let text = ",#,5,\n4,,#,.,.,.\n.,.,,#,5,\n4,,#,.,.,.\n.,.,1,4,\0\0\0,.\n";
    crate::invariants::assert_ide_invariants(text, text.len() / 2);
}

#[test]
fn formatting_does_not_make_a_text_look_binary() {
    let text = format!("{}Notes{}\n\n1 4\n321@\n", " ".repeat(64), "\0".repeat(6));
    assert!(!crate::invariants::assert_format_invariants(&text));
}
