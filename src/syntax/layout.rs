//! How a text differs from the contest's exact form.

use super::lex::{LexedLine, Lexer, get_substring_span, is_separator};
use super::section::Section;
use super::tree::SectionItemKind;
use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayoutViolation {
    ByteOrderMark,
    Utf16,
    CarriageReturn,
    NoFinalNewline,
    BlankLine,
    NoBlankLine,
    Indentation,
    TrailingSpace,
    Separator,
    SpacedTiles,
    SharedLine,
    LeadingZero,
    UppercaseSegment,
    Comment,
    Title,
    Note,
    PuzzleCount,
    SecondPuzzle,
}

impl LayoutViolation {
    pub fn get_message(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "a byte-order mark is not allowed in strict mode",
            Self::Utf16 => "UTF-16 is not allowed in strict mode",
            Self::CarriageReturn => "lines must end with LF, not CRLF or CR, in strict mode",
            Self::NoFinalNewline => "the last line must end with a newline in strict mode",
            Self::BlankLine => "this blank line is not allowed in strict mode",
            Self::NoBlankLine => "a blank line must follow each case in strict mode",
            Self::Indentation => "indentation is not allowed in strict mode",
            Self::TrailingSpace => "spaces at the end of a line are not allowed in strict mode",
            Self::Separator => "numbers must be separated by one space in strict mode",
            Self::SpacedTiles => "tiles must have nothing between them in strict mode",
            Self::SharedLine => "each header, pair and count needs its own line in strict mode",
            Self::LeadingZero => "leading zeros are not allowed in strict mode",
            Self::UppercaseSegment => "segments must be small letters in strict mode",
            Self::Comment => "comments are not allowed in strict mode",
            Self::Title => "titles are not allowed in strict mode",
            Self::Note => "notes are not allowed in strict mode",
            Self::PuzzleCount => "a count of the puzzles is not allowed in strict mode",
            Self::SecondPuzzle => "a second puzzle is not allowed in strict mode",
        }
    }

    /// Whether formatting fixes it without dropping anything that the author wrote.
    pub fn is_fixable(self) -> bool {
        !matches!(
            self,
            Self::Comment | Self::Title | Self::Note | Self::PuzzleCount | Self::SecondPuzzle
        )
    }
}

type ViolationCallback<'a> = &'a mut dyn FnMut(LayoutViolation, Span);

/// Calls `report` for each layout violation of `section`.
pub fn report_layout_violations(
    text: &str,
    section: &Section,
    is_first: bool,
    is_last: bool,
    report: ViolationCallback,
) {
    use LayoutViolation::*;
    let is_case = section.has_puzzle() && section.dialect.file_format().has_coordinates;
    if section.has_puzzle() && !is_case && !is_first {
        report(SecondPuzzle, section.get_header_span());
    }
    // Stray text, and what comes after `0 0 0`, have diagnostics of their own.
    let invalid_terminator =
        section.find_terminator_line().filter(|_| section.has_terminator_error());
    let checked_end =
        invalid_terminator.map_or(text.len(), |terminator| terminator.span.end as usize);
    for item in &section.items {
        match item.kind {
            SectionItemKind::Note => report(Note, item.span),
            SectionItemKind::Title => report(Title, item.span),
            SectionItemKind::PuzzleCount(_) => report(PuzzleCount, item.span),
            _ => {}
        }
    }
    let lexer = Lexer::new(text);
    let body = section
        .find_terminator_line()
        .map_or(section.get_puzzle_span(), |terminator| terminator.span);
    let is_readable = section.find_cell_mapping_error().is_none() && invalid_terminator.is_none();
    let mut blank_lines_below = 0;
    for line in lexer.iter_lines(0).take_while(|line| line.start < checked_end) {
        let end = line.start + line.get_raw_text(text).len();
        match &text[end..line.next_start] {
            "\n" => {}
            "" if is_last => report(NoFinalNewline, Span::empty_at(end)),
            "" => report(SharedLine, section.get_header_span()),
            _ => report(CarriageReturn, Span::empty_at(end)),
        }
        if let Some(comment) = line.comment {
            report(Comment, comment);
        }
        if line.is_lone_quote() {
            report(Note, line.span);
        } else if line.has_no_content_or_comment() {
            let is_below = !body.is_empty() && line.start >= body.end as usize;
            blank_lines_below += usize::from(is_below);
            // A blank line between two boards is covered by the violation of the second board.
            let is_expected = is_below && blank_lines_below == 1 && (is_case || !is_last);
            if !is_expected {
                report(BlankLine, Span::new(line.start, end));
            } else if line.start < end {
                report(TrailingSpace, Span::new(line.start, end));
            }
        } else if !line.has_no_content() && line.span.overlaps(body) {
            let content = line.span.to_range();
            if line.start < content.start {
                report(Indentation, Span::new(line.start, content.start));
            }
            if line.comment.is_none() && content.end < end && (end < line.next_start || is_last) {
                report(TrailingSpace, Span::new(content.end, end));
            }
            let is_header = content.start <= body.start as usize;
            if is_readable && (is_header || is_case) {
                report_number_layout_violations(&lexer, &line, is_header, report);
            } else if is_readable {
                report_row_layout_violations(text, section, &line, report);
            }
        }
    }
    if is_case && is_readable && !is_last && blank_lines_below == 0 && text.ends_with(['\n', '\r'])
    {
        report(NoBlankLine, body.collapse_to_end());
    }
}

fn report_row_layout_violations(
    text: &str,
    section: &Section,
    row: &LexedLine,
    report: ViolationCallback,
) {
    if let Some(separator) = row.text.matches(is_separator).next() {
        report(LayoutViolation::SpacedTiles, get_substring_span(text, separator));
    }
    let is_uppercase_segment = |tile: char| {
        tile.is_ascii_uppercase() && section.dialect.file_format().alphabet.allows_uppercase
    };
    if let Some(uppercase) = row.text.matches(is_uppercase_segment).next() {
        report(LayoutViolation::UppercaseSegment, get_substring_span(text, uppercase));
    }
}

fn report_number_layout_violations(
    lexer: &Lexer,
    line: &LexedLine,
    is_header: bool,
    report: ViolationCallback,
) {
    let text = lexer.text;
    let max_numbers = if is_header { 3 } else { 2 };
    let mut previous_end = line.span.collapse_to_start();
    for (index, number) in lexer.iter_words(line.start).enumerate() {
        let gap = previous_end.extend_to(number.span.collapse_to_start());
        let expected_gap = if index == 0 { "" } else { " " };
        if gap.slice_text(text) != expected_gap {
            report(LayoutViolation::Separator, gap);
        }
        if number.span.len() > 1 && number.span.slice_text(text).starts_with('0') {
            report(LayoutViolation::LeadingZero, number.span);
        }
        if index == max_numbers {
            report(LayoutViolation::SharedLine, number.span);
        }
        previous_end = number.span.collapse_to_end();
    }
    if previous_end.end < line.span.end {
        report(LayoutViolation::Separator, previous_end.extend_to(line.span));
    }
}
