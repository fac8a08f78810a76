//! The diagnostic message for each syntax error.

use super::dialect::Dialect;
use super::error::{Quantity, SyntaxError, SyntaxErrorKind};
use super::lex::is_invisible_character;
use super::section::Section;
use super::tile::{Alphabet, Tile, get_single_character, normalize_confusable};
use crate::diagnostic::{Diagnostic, format_count_with_noun, truncate_and_quote_text};

impl Quantity {
    fn get_noun(self) -> &'static str {
        match self {
            Self::Rows => "row",
            Self::Columns => "column",
            Self::Segments => "segment",
            Self::Stones => "stone",
        }
    }
}

/// Builds the diagnostic, without fixes, for `error` of `section`, whose source is `text`.
pub fn build_syntax_error_diagnostic(
    text: &str,
    section: &Section,
    error: &SyntaxError,
) -> Diagnostic {
    let format = section.dialect.file_format();
    let error_text = error.span.slice_text(text);
    let quoted = truncate_and_quote_text(error_text.split(['\n', '\r']).next().unwrap_or_default());
    let with_message = |message: &str| Diagnostic::new(error.code(), error.span, message);
    let with_labels = |message: &str, label: &str| {
        with_message(message).with_labels(error.related.iter().copied(), label)
    };
    let header = if format.has_coordinates { "`rows cols length`" } else { "`rows cols`" };
    let segment = |index| format.format_segment_name(index);
    match error.kind {
        SyntaxErrorKind::NotText if text.starts_with("PK\x03\x04") => {
            with_message("this file is a zip archive")
                .with_help("unpack it, and check the directory")
        }
        SyntaxErrorKind::NotText => with_message("this file is not text")
            .with_note("it is binary, or UTF-16 without a byte-order mark")
            .with_help("if it holds a puzzle, save it as UTF-8"),
        SyntaxErrorKind::StrayText => with_message(&format!("{quoted} is not part of any puzzle")),
        SyntaxErrorKind::MistypedTerminator => {
            with_message(&format!("expected `0 0 0`, found {quoted}"))
        }
        SyntaxErrorKind::AfterTerminator => {
            with_labels("text after `0 0 0` is not read", "the cases end here")
        }
        SyntaxErrorKind::MisplacedExpectation => {
            with_message("`// expect` must come before a puzzle's header")
        }
        SyntaxErrorKind::UnreadExpectation => {
            with_message("this answer is not checked, as it follows `0 0 0`")
        }
        SyntaxErrorKind::MisspeltExpectation => with_message("this answer is not checked")
            .with_note("a recorded answer starts with `// expect`"),

        SyntaxErrorKind::MissingHeader => with_message("this puzzle has no header")
            .with_note(format!("a puzzle starts with the line {header}")),
        SyntaxErrorKind::MalformedHeader => {
            with_message(&format!("expected the header {header}, found {quoted}"))
        }
        SyntaxErrorKind::BadSize(quantity) => with_message(&format!(
            "expected the number of {}s, found {quoted}",
            quantity.get_noun()
        ))
        .with_note("it must be a whole number, 1 or more"),
        SyntaxErrorKind::TooMany(quantity) => with_message(&format!(
            "too many {}s: the limit is {}",
            quantity.get_noun(),
            quantity.get_max_value()
        )),

        SyntaxErrorKind::TextInBody => {
            with_message(&format!("{quoted} is in the middle of a puzzle"))
        }
        SyntaxErrorKind::CountMismatch { quantity, declared, actual } => {
            let noun = quantity.get_noun();
            let message =
                format!("expected {}, found {actual}", format_count_with_noun(declared, noun));
            let label = if actual > declared {
                format!("this is {noun} {}", declared + 1)
            } else {
                format!("this is the last {noun}")
            };
            with_labels(&message, &label)
        }
        SyntaxErrorKind::RowWidth { row, declared, actual } => with_message(&format!(
            "expected {} in row {}, found {actual}",
            format_count_with_noun(declared, "tile"),
            row + 1
        )),
        SyntaxErrorKind::SplitRow(row) => {
            with_message(&format!("row {} is split over two lines", row + 1))
        }
        SyntaxErrorKind::JoinedRows(row) => {
            with_message(&format!("rows {} and {} are on the same line", row + 1, row + 2))
        }
        SyntaxErrorKind::NotAPair(number_count) => with_message(&format!(
            "expected a row and a column, found {}",
            format_count_with_noun(number_count, "number")
        ))
        .with_note("a pair stays on one line, and the stone count has a line of its own"),
        SyntaxErrorKind::MissingStoneCount => with_message("the stone count is missing")
            .with_note("it comes after the snake, and is 0 if there are no stones"),
        SyntaxErrorKind::SplitCase => {
            with_message("this case breaks its lines in the wrong places")
                .with_note("write a case on one line, or give the stone count a line of its own")
        }

        SyntaxErrorKind::UnknownTile => {
            build_unknown_tile_diagnostic(error_text, &format.alphabet, error)
        }
        SyntaxErrorKind::BadNumber => with_message(&format!("expected a number, found {quoted}")),

        SyntaxErrorKind::MissingSnake if format.has_coordinates => {
            with_message("the case has no snake").with_note("its length is 0")
        }
        SyntaxErrorKind::MissingSnake => with_message("the board has no snake").with_help(format!(
            "draw one, with `{}` for its head",
            format.alphabet.get_segment_character(0)
        )),
        SyntaxErrorKind::MissingSegments { first, last } => {
            build_missing_segments_diagnostic(section.dialect, first, last, error)
        }
        SyntaxErrorKind::DuplicateSegment(index) => with_labels(
            &format!("segment {} appears more than once", segment(index)),
            "it is also here",
        ),
        SyntaxErrorKind::BrokenSnake(index) => {
            let current = segment(index);
            let previous = segment(index - 1);
            with_labels(
                &format!("segment {current} is not next to segment {previous}"),
                &format!("segment {previous} is here"),
            )
            .with_note("each segment shares a side with the one before it")
        }
        SyntaxErrorKind::Overlap { segment: index, under } => {
            let piece = index
                .map_or("this stone".to_owned(), |index| format!("segment {}", segment(index)));
            let under = segment(under);
            with_labels(
                &format!("{piece} is on the same cell as segment {under}"),
                &format!("segment {under} is here"),
            )
        }
        SyntaxErrorKind::OutOfBounds => {
            let Section { size, .. } = section;
            with_labels(&format!("{quoted} is outside the board"), "so is this").with_note(format!(
                "rows go from 1 to {}, and columns from 1 to {}",
                size.rows, size.cols
            ))
        }
        SyntaxErrorKind::MissingApple => with_message("the board has no apple").with_help(format!(
            "put `{}` on the cell that the snake must reach",
            format.alphabet.apple
        )),
        SyntaxErrorKind::ExtraApple => {
            with_labels("the board has more than one apple", "another apple is here")
        }
        SyntaxErrorKind::BlockedExit => {
            with_message("this stone blocks the exit").with_note("the exit is at row 1, column 1")
        }
        SyntaxErrorKind::DuplicateStone => {
            with_labels("this stone is listed twice", "it is first listed here")
        }
    }
}

fn build_missing_segments_diagnostic(
    dialect: Dialect,
    first: usize,
    last: usize,
    error: &SyntaxError,
) -> Diagnostic {
    let format_name = |index| dialect.file_format().format_segment_name(index);
    let message = match last - first {
        0 => format!("segment {} is missing", format_name(first)),
        _ => format!("segments {} to {} are missing", format_name(first), format_name(last)),
    };
    let diagnostic = Diagnostic::new(error.code(), error.span, message);
    match first.checked_sub(1) {
        Some(previous) => diagnostic.with_labels(
            error.related.iter().copied(),
            &format!("segment {} is here", format_name(previous)),
        ),
        None if dialect == Dialect::Kattis => diagnostic.with_note(
            "this is read as a Kattis board, where the head is `0` and the apple is `A`",
        ),
        None => diagnostic.with_note("the head of the snake is `1`"),
    }
}

fn build_unknown_tile_diagnostic(
    error_text: &str,
    alphabet: &Alphabet,
    error: &SyntaxError,
) -> Diagnostic {
    let character = get_single_character(error_text);
    let name = match character {
        Some(' ') => "a space".to_owned(),
        Some(char::REPLACEMENT_CHARACTER) => "a byte that is not UTF-8".to_owned(),
        Some(invisible) if invisible.is_control() || is_invisible_character(invisible) => {
            format!("the invisible character U+{:04X}", invisible as u32)
        }
        _ if error_text.is_empty() => "an empty cell".to_owned(),
        _ => truncate_and_quote_text(error_text),
    };
    let diagnostic = Diagnostic::new(error.code(), error.span, format!("{name} is not a tile"))
        .with_labels(error.related.iter().copied(), "also here");
    let intended = character
        .and_then(normalize_confusable)
        .filter(|&intended| alphabet.parse_tile(intended) != Tile::Unknown);
    diagnostic.with_note(match (character, intended) {
        (_, Some(intended)) => format!("it only looks like `{intended}`"),
        (Some('#'), _) => "Kattis boards have no walls".to_owned(),
        (Some(letter), _) if matches!(alphabet.parse_tile(letter), Tile::Segment(_)) => {
            "letters are the segments after 9, and this one does not continue the snake".to_owned()
        }
        _ if error_text.parse().is_ok_and(|number: u8| number > 9) => {
            "the segments after 9 are the letters from `a`".to_owned()
        }
        _ => alphabet.format_legend(),
    })
}
