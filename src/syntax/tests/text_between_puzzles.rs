//! Text between puzzles does not affect how they are parsed. `|` ends a line.

use std::sync::Arc;

use proptest::sample::select;

use crate::analysis::AnalysisOptions;
use crate::analysis::FileKind;
use crate::analysis::document::Document;
use crate::render::verdict::format_section_verdict_headline;
use crate::solver::Budget;
use crate::syntax::{Dialect, detect_dialect, parse_sections};
use crate::testing::{
    SamplePuzzle, analyze_puzzle_text, arbitrary_contest_puzzles, check_property,
};

/// `G` and `H` stand for a grid and a Holedox case. `expected` lists each puzzle's title, with `?`
/// if it has no answer, followed by the diagnostics.
#[track_caller]
fn assert_titles_and_codes(text: &str, expected: &str) {
    let text =
        text.replace("|G", "|2 4|321.|...@").replace("|H", "|3 3 2|2 2|2 3|0").replace('|', "\n");
    let puzzles = parse_sections(&text, detect_dialect(&text).dialect, 0)
        .filter(|(_, section)| section.has_puzzle());
    let titles = puzzles.map(|(start, section)| {
        let title = section.find_title_span().map_or("-", |title| title.slice_text(&text[start..]));
        format!("{title}{}", if section.as_puzzle().is_some() { "" } else { "?" })
    });
    let diagnostics = analyze_puzzle_text(&text, &AnalysisOptions::default()).diagnostics;
    let codes = diagnostics.iter().map(|reported| format!("[{}]", reported.diagnostic.code));
    let codes = codes.filter(|code| code != "[duplicate-puzzle]");
    assert_eq!(titles.chain(codes).collect::<Vec<_>>().join(", "), expected, "{text}");
}

#[test]
fn words_and_punctuation_are_notes() {
    assert_titles_and_codes("|G|Author: A. N. Other|=====", "-");
    assert_titles_and_codes("|G||Fourth", "-");
    assert_titles_and_codes("```snake|G|```", "-");
    assert_titles_and_codes("```|H||0 0 0|```|Sample Output|Case 1: 2", "-");
}

#[test]
fn the_last_line_above_a_header_is_its_title() {
    for title in [
        "Easy",
        "1.",
        "#2",
        "# 2",
        "1-2",
        "; 3",
        "2 B",
        "2.1",
        "🐍",
        "\u{fffd}\u{fffd}",
        "7",
        "v2.0.1",
    ] {
        assert_titles_and_codes(
            &format!("|G||A note|{title}|// a comment|-----|G"),
            &format!("-, {title}"),
        );
        assert_titles_and_codes(&format!("|H||{title}|H||0 0 0"), &format!("-, {title}"));
    }
    assert_titles_and_codes("|G|2.|G|#3|G|map1|G|v2.0|G", "-, 2., #3, map1, v2.0");
    assert_titles_and_codes("See https://example.com//x|G", "See https://example.com//x");
}

#[test]
fn a_number_at_the_top_counts_the_puzzles() {
    assert_titles_and_codes("2|G|G", "-, -");
    assert_titles_and_codes("// top|2|Easy|G|G", "Easy, -");
    assert_titles_and_codes("3|G|G", "-, -, [count-mismatch]");
    assert_titles_and_codes("1|H||0 0 0", "-");
    assert_titles_and_codes("1|map1|G", "map1");
    assert_titles_and_codes("1|G||2|G", "1, 2");
    assert_titles_and_codes("3|1|G||2|G", "1, 2, [count-mismatch]");
}

#[test]
fn tiles_that_touch_a_board_are_a_surplus_row() {
    assert_titles_and_codes("|G|..#|Next|G", "-?, Next, [row-count]");
    assert_titles_and_codes("|G|..x.|G", "-?, -, [row-count]");
    assert_titles_and_codes("2 4||321.||...@||....||Next|G", "-?, Next, [row-count]");
    assert_titles_and_codes("|H|3 3||0 0 0", "-?, [count-mismatch]");
}

#[test]
fn a_possible_puzzle_start_is_parsed_as_an_invalid_puzzle() {
    assert_titles_and_codes("|G||321@||Next|G", "-, -?, Next, [missing-header]");
    assert_titles_and_codes("|G|321.|...@|Next|G", "-, -?, Next, [missing-header]");
    assert_titles_and_codes("|G||3 4||Next|G", "-, -?, Next, [row-count]");
    assert_titles_and_codes("3 3 2 2 2 2 3 0|3 3 2 2 Z 2 3 0|0 0 0", "-, -?, [bad-number]");
    assert_titles_and_codes("|H|3 3|2 2|2 1|0|0 0 0", "-, -?, [bad-header]");
    assert_titles_and_codes("|H||H||G||0 0 0", "-, -, -?, [bad-header]");
}

#[test]
fn other_numbers_and_tiles_are_stray() {
    assert_titles_and_codes("|G|Output|2|-1", "-, [stray-text]");
    assert_titles_and_codes("|G||..#||Next|G", "-, Next, [stray-text]");
    assert_titles_and_codes("|H||3 3||Next|H||0 0 0", "-, Next, [stray-text]");
}

#[test]
fn strict_mode_rejects_all_text_between_puzzles() {
    let strict = AnalysisOptions { strict: true, ..AnalysisOptions::default() };
    for text in ["Easy|G", "---|G", "1|G", "G|Bye", "G|2"] {
        let text = text.replace('G', "2 4|321.|...@").replace('|', "\n") + "\n";
        assert_eq!(analyze_puzzle_text(&text, &strict).error_count, 1, "{text}");
    }
}

#[test]
fn a_recorded_answer_is_distinguished_from_prose() {
    for (comment, expected) in [
        ("// expect 2, by the short way", "-"),
        ("// Expect: 2 moves.", "-"),
        ("// expected 3 (old)", "-, [wrong-answer]"),
        ("// Expect a trap", "-"),
        ("// expert 3", "-"),
        ("// expect about 2 moves", "-, [bad-answer]"),
        ("// expect", "-, [bad-answer]"),
        ("// expects 2", "-, [bad-answer]"),
        ("// exepct 2", "-, [bad-answer]"),
        ("/ expect 2", "/ expect 2, [bad-answer]"),
    ] {
        assert_titles_and_codes(&format!("{comment}|G"), expected);
    }
}

#[test]
fn typing_a_level_never_changes_a_neighbours_lens() {
    let titles = select(&["", "Fourth\n", "4.\n", "# Level 4\n", "// expect 3\n"]);
    let inputs =
        (arbitrary_contest_puzzles(4..=4), titles, proptest::bool::ANY, proptest::bool::ANY);
    check_property(600, inputs, |(drawn, title, are_titled, on_one_line)| {
        let is_holedox = drawn[0].dialect == Dialect::Holedox;
        let format_puzzle = |drawn: &SamplePuzzle| {
            if on_one_line && is_holedox {
                drawn.to_text().trim_end().replace('\n', " ") + "\n"
            } else {
                drawn.to_text()
            }
        };
        let puzzle_texts: Vec<String> = (1..4)
            .map(|number| {
                let title = if are_titled { format!("Level {number}\n") } else { String::new() };
                title + &format_puzzle(&drawn[number]) + "\n"
            })
            .collect();
        for insert_index in 0..=puzzle_texts.len() {
            let above = puzzle_texts[..insert_index].concat();
            let file_text = above.clone()
                + "\n\n"
                + &puzzle_texts[insert_index..].concat()
                + if is_holedox { "0 0 0\n" } else { "" };
            let mut document = Document::new(&file_text, FileKind::Puzzles, Arc::default());
            let collect_other_lenses = |document: &mut Document| {
                for entry in document.take_unsolved_sections() {
                    assert!(entry.solve(Budget::DEFAULT) || entry.is_search_cancelled());
                }
                let describe_lens =
                    |(_, entry): (usize, &Arc<crate::analysis::document::DocumentSection>)| {
                        (
                            entry
                                .to_located_section(0)
                                .title()
                                .filter(|_| are_titled)
                                .map(String::from),
                            format_section_verdict_headline(entry),
                        )
                    };
                let lenses: Vec<_> = document
                    .iter_puzzles_in_span(document.full_span())
                    .map(describe_lens)
                    .collect();
                [
                    &lenses[..insert_index],
                    &lenses[lenses.len() - (puzzle_texts.len() - insert_index)..],
                ]
                .concat()
            };
            let before = collect_other_lenses(&mut document);
            for (offset, character) in (title.to_owned() + &format_puzzle(&drawn[0])).char_indices()
            {
                document.replace_range(
                    above.len() + offset..above.len() + offset,
                    &character.to_string(),
                );
                assert_eq!(
                    collect_other_lenses(&mut document),
                    before,
                    "in\n{}",
                    document.buffer().to_text()
                );
            }
        }
    });
}
