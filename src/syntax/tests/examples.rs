//! Ambiguous inputs, and how they are parsed. `|` ends a line.

use super::parse_puzzles;
use crate::analysis::AnalysisOptions;
use crate::analysis::FileKind;
use crate::analysis::SourceFile;
use crate::analysis::rewrite;
use crate::diagnostic::Edit;
use crate::syntax::{Dialect, answers, detect_dialect};

#[track_caller]
fn assert_error_codes(text: &str, expected: &str) {
    let puzzles = parse_puzzles(&text.replace('|', "\n"))
        .into_iter()
        .map(|puzzle| puzzle.map_or_else(|codes| codes.join(" "), |_| "ok".to_owned()));
    assert_eq!(puzzles.collect::<Vec<_>>().join(", "), expected, "{text}");
}

#[test]
fn titles_are_distinguished_from_rows() {
    assert_error_codes("2 4|321.|...@|Easy|1 4|321@", "ok, ok");
    assert_error_codes("3 4|321.|...@|Easy|1 4|321@", "row-count, ok");
    assert_error_codes("2 4|321.|...@|..x.|1 4|321@", "row-count, ok");
    assert_error_codes("3 4|321.|...@|xxxx||1 4|321@", "unknown-tile, ok");
    assert_error_codes("4 4|123@|654.|789.|cba.|1 4|321@", "ok, ok");
    assert_error_codes("Easy|321.|...@", "missing-header");
}

#[test]
fn a_malformed_header_gives_one_error() {
    for header in [
        "24", "2x4", "# 2 4", "#2 4", "2 x 4", "2", "2 four", "2|4", "2.4", "2 4 3", "0 0",
        "2 4 Easy",
    ] {
        assert_error_codes(&format!("{header}|321.|...@"), "bad-header");
        assert_error_codes(&format!("1 4|321@|{header}|321.|...@"), "ok, bad-header");
    }
    assert_error_codes("1 4|321@|2x3|14@|23#", "ok, bad-header");
    assert_error_codes("4 2|321.|...@", "row-count");
    assert_error_codes("2 4", "row-count");
    assert_error_codes("2 4|1 4|321@", "row-count, ok");
}

#[test]
fn invalid_tiles_give_specific_errors() {
    assert_error_codes("2 4|321.|. .@", "unknown-tile");
    assert_error_codes("2 4|321.|.. .@", "unknown-tile");
    assert_error_codes("2 4|321,|...@", "unknown-tile");
    assert_error_codes("2 4|321.|…@", "unknown-tile");
    assert_error_codes("2 4|３21.|...＠", "unknown-tile unknown-tile");
    assert_error_codes("2 4|321x|xx.@", "unknown-tile");
    assert_error_codes(&format!("12 4|321@|{}|1 4|321@", "____|".repeat(11)), "unknown-tile, ok");
    assert_error_codes("2 4|321A|#...", "unknown-tile");
    assert_error_codes("3 4|3 2 1 .|....|. . . @", "row-width");
    assert_error_codes("1 12|123456789bc@", "missing-segment");
    assert_error_codes("1 7|13245.@", "broken-snake");
    assert_error_codes("2 5|1.3.5|....@", "missing-segment");
    assert_error_codes("2 5|12..3|@...@", "broken-snake extra-apple");
}

#[test]
fn an_empty_spreadsheet_cell_shifts_no_tile() {
    assert_error_codes("2,4|3,2,,1,@|.,.,.,.", "row-width");
    assert_error_codes("2,5,,,|3,2,1,,@|.,.,.,.,.", "unknown-tile");
    assert_error_codes("2\t5|3\t2\t1\t\t@|.\t.\t.\t.\t.", "unknown-tile");
    assert_error_codes("2,4,,|3,2,1,.|,,,@", "unknown-tile");
    assert_error_codes(",,2,4|,,3,2,1,.|,,.,.,.,@", "ok");
    assert_error_codes("2 4|3\t\t2\t\t1\t\t.|.\t\t.\t\t.\t\t@", "ok");
}

#[test]
fn a_typo_in_a_row_gives_one_error() {
    assert_error_codes("3,4|3,2,1,.|.,.,#o,.|.,.,.,@", "unknown-tile");
    assert_error_codes("2 10|9 8 7 6 5 4 3 2 1 .|10 . . . . . . . . @", "unknown-tile");
    assert_error_codes("2 4|210.|... A", "unknown-tile");
    assert_error_codes("2 4|321. # note|...@", "row-width");
    assert_error_codes("3 4|321.|..|..|...@", "row-width");
    assert_error_codes("3 4|321.....|...@", "row-width");
}

#[test]
fn a_line_without_words_is_not_a_title() {
    assert_error_codes("2 4|321@|....|#..x.|1 4|321@", "row-count, ok");
    assert_error_codes("2 4|210.|...A||v2.0|1 3|10A", "ok, ok");
}

#[test]
fn utf16_without_a_bom_gives_one_error() {
    let text = "1 4|321@|1 4|@123|";
    assert_error_codes(
        &text.chars().flat_map(|character| [character, '\0']).collect::<String>(),
        "unexpected-text",
    );
    assert_error_codes(
        &text.chars().flat_map(|character| ['\0', character]).collect::<String>(),
        "unexpected-text",
    );
}

#[test]
fn malformed_holedox_cases_give_specific_errors() {
    assert_error_codes("4 4 3|3 33 4|4 4|0|0 0 0", "count-mismatch");
    assert_error_codes("3 3 2|2 2|2 3|0||0 0 O", "ok");
    assert_error_codes("3 3 2 2 2 2 3 1 3 1 3 2 0 0 0", "count-mismatch");
    assert_error_codes("3 3 2 2 2 2 3 2 3 1", "count-mismatch");
    assert_error_codes("3 3 2 2 2 3 3 0 3 3 2 2 2 2 3 0 0 0 0", "broken-snake, ok");
    assert_error_codes("3 3 2 2 2 2 3 0 3 3 2 2 2 3 3 0 0 0 0", "ok, broken-snake");
    assert_error_codes("3 3 2|2 2|2 3|1 3 1|0 0 0", "count-mismatch");
    assert_error_codes("3 3|2 2|2 1|0|0 0 0", "bad-header");
    assert_error_codes("3 3 2 1|2 2|2 3|0|0 0 0", "bad-header");
    assert_error_codes("3 3 0|0|0 0 0", "missing-snake");
    assert_error_codes("3 3 3|0 0|0 1|0 2|0|0 0 0", "out-of-bounds");
    assert_error_codes("3 3 2|2 2|2 3|9999999999|0 0 0", "too-large");
    assert_error_codes("3 3 2|2 2|2 3|two|3 1|3 2|0 0 0", "bad-number");
}

#[test]
fn one_typo_does_not_flip_the_dialect() {
    let detect_dialect = |text: &str| detect_dialect(&text.replace('|', "\n")).dialect;
    assert_eq!(detect_dialect("2 4 3|321.|...@"), Dialect::Grid);
    assert_eq!(detect_dialect("2 4|321.|0..@"), Dialect::Grid);
    assert_eq!(detect_dialect("A quiz|2 4|321.|...."), Dialect::Grid);
    assert_eq!(detect_dialect("3 3|2 2|2 3|0||0 0 0"), Dialect::Holedox);
    assert_eq!(detect_dialect("8 5 3|7 1|6 1|6|2|0||0 0 0"), Dialect::Holedox);
    assert_eq!(detect_dialect("3 3 2|2.2|2 3|0"), Dialect::Holedox);
    assert_eq!(detect_dialect("3 3 2|2 2|2 @|0"), Dialect::Holedox);
    assert_eq!(detect_dialect("2 4|210.|.#.A"), Dialect::Kattis);
    assert_eq!(detect_dialect("2 4|210.|...."), Dialect::Kattis);
    assert_eq!(detect_dialect("3 3|654|723|01🐍"), Dialect::Kattis);
}

#[test]
fn formatting_gives_the_canonical_layout() {
    let format_text = |text: &str| {
        Edit::apply_all(
            text,
            &rewrite::compute_formatting_edits(
                &SourceFile::new(text, FileKind::Puzzles),
                &AnalysisOptions::default(),
                false,
            ),
        )
    };
    assert_eq!(
        format_text(
            "\r\n // top \r\n\r\n\r\n Easy\r\n01,12,,\r\n// own line\r\nA,9,8,7,6,5,4,3,2,1,.,@  // row\r\n1 4\r\n321@"
        ),
        "// top\r\n\r\nEasy\r\n1 12\r\n// own line\r\na987654321.@ // row\r\n\r\n1 4\r\n321@\r\n"
    );
    assert_eq!(
        format_text("3 3 2\n(2,2) (2,3) // snake\n0\n3 3 2 3 2 3 3 0 0 0 0"),
        "3 3 2\n2 2\n2 3 // snake\n0\n\n3 3 2\n3 2\n3 3\n0\n\n0 0 0\n"
    );
}

#[test]
fn answer_files_are_read_leniently() {
    let parse_answers = |text, dialect| {
        answers::parse_answers(text, dialect)
            .into_iter()
            .map(|entry| entry.answer)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        parse_answers("Sample Output\r\n\r\n case #1 : 4 // fine\r\nCase 2:-1", Dialect::Holedox),
        [Some(4), Some(-1)]
    );
    assert_eq!(parse_answers("4, −1;\t07\n", Dialect::Grid), [Some(4), Some(-1), Some(7)]);
    assert_eq!(parse_answers("no way\n-2\n4.5\n", Dialect::Grid), [None; 3]);
    assert_eq!(parse_answers("1\n0\n4\n-1", Dialect::Kattis), [Some(1), Some(0), None, None]);
}
