//! Determines which lines belong to a board.

use crate::syntax::lex::{LexedLine, Lexer, is_separator};
use crate::syntax::lower::MAX_BOARD_SIDE;
use crate::syntax::notation::LineRole;
use crate::syntax::shape::{LineShape, has_separated_tiles};
use crate::syntax::token::{PuzzleToken, WordTokens};
use crate::syntax::tree::{Header, HeaderKind, PuzzleNode};

/// Parses a line of exactly two numbers.
#[inline(always)]
pub fn parse_header(words: &mut WordTokens) -> Option<Header> {
    let mut next_number = || words.next().filter(|word| word.as_number().is_some());
    let rows = next_number()?;
    let cols = next_number()?;
    words.next().is_none().then(|| Header::from_fields(rows, cols, None))
}

pub fn parse_board_of_declared_size(lexer: &Lexer, start: usize) -> Option<PuzzleNode> {
    let header = parse_header(&mut lexer.iter_words(start))?;
    let [Some(rows @ ..=MAX_BOARD_SIDE), Some(cols), _] = header.get_declared_sizes() else {
        return None;
    };
    let start = lexer.find_next_line_start(header.get_body_start());
    let read_irregular_rows = || {
        let mut lines = lexer.iter_content_lines(start);
        let read_row = |_| {
            lines
                .next()
                .filter(|line| line.count_tiles() == cols)
                .as_ref()
                .map(PuzzleToken::from_row)
        };
        (0..rows).map(read_row).collect()
    };
    let body = lexer.read_fixed_width_tile_rows(start, rows, cols).or_else(read_irregular_rows)?;
    Some(PuzzleNode { header, end: body[rows - 1].span.end as usize, body })
}

pub fn recover_damaged_board_header(
    lexer: &Lexer,
    first: &LexedLine,
    below: &[LexedLine],
) -> Option<Header> {
    let looks_like_row = |line: &LexedLine| {
        line.classify_content() == LineShape::Tiles
            || below.len() > 1 && line.text.contains(char::is_alphabetic)
    };
    let has_piece =
        |line: &LexedLine| line.text.contains(|c: char| c.is_ascii_digit() || c == '@' || c == 'A');
    let widths: Vec<usize> = below.iter().map(LexedLine::count_tiles).collect();
    let is_row = match below.first() {
        Some(row) => {
            has_inner_separator(first) == has_inner_separator(row)
                && (first.classify_content() == LineShape::Tiles
                    || Some(first.count_tiles()) == find_most_common_width(&widths)
                        && !first.text.contains(['x', 'X', '-']))
        }
        // With other letters than the apple's, a line on its own is a title.
        None => {
            first.classify_content() == LineShape::Tiles
                && !first.text.contains(|c: char| c.is_alphabetic() && c != 'A')
        }
    };
    if is_row {
        let rows = || std::iter::once(first).chain(below);
        let is_board =
            (rows().any(looks_like_row) || first.text.contains('A')) && rows().any(has_piece);
        return is_board.then_some(Header { span: first.span, kind: HeaderKind::Missing });
    }
    if !below.iter().any(looks_like_row)
        || below[0].blank_lines_above > 0 && !below.iter().any(has_piece)
    {
        return None;
    }
    let is_number = |line: &LexedLine| line.classify_content() == LineShape::Numbers(1);
    let is_split = is_number(first)
        && is_number(&below[0])
        && below[0].count_tiles() != below[1].count_tiles();
    let mut words = lexer.iter_words(first.start);
    Some(match [words.next(), words.next(), words.next()] {
        [Some(rows), Some(cols), None] => Header::from_fields(rows, cols, None),
        _ if is_split => {
            Header { span: first.span.extend_to(below[0].span), kind: HeaderKind::Malformed }
        }
        _ => Header { span: first.span, kind: HeaderKind::Malformed },
    })
}

fn has_inner_separator(line: &LexedLine) -> bool {
    line.text.trim_matches(is_separator).contains(is_separator)
}

pub fn classify_line_below_board_header(
    header: &Header,
    above: &[LexedLine],
    line: &LexedLine,
) -> LineRole {
    let [rows, cols, _] = header.get_declared_sizes();
    let previous = above.last();
    let has_expected_width =
        || [cols, previous.map(LexedLine::count_tiles)].contains(&Some(line.count_tiles()));
    let is_row = match line.classify_content() {
        LineShape::Tiles => {
            has_expected_width()
                || previous.is_none_or(|row| has_inner_separator(row) == has_inner_separator(line))
        }
        // On a board of two columns with separated tiles, a row can look like a header.
        LineShape::Numbers(2) => {
            let follows_pair =
                previous.is_some_and(|row| has_separated_tiles(row.text) && row.count_tiles() == 2);
            if !(follows_pair && line.blank_lines_above == 0 && Some(above.len()) < rows) {
                return LineRole::Header;
            }
            true
        }
        LineShape::Numbers(1) | LineShape::Label => {
            line.blank_lines_above == 0 && (has_expected_width() || cols.is_none())
        }
        LineShape::Numbers(_) => {
            has_separated_tiles(line.text) && (has_expected_width() || cols.is_none())
        }
        LineShape::Words | LineShape::MalformedNumbers(_) => {
            let starts_board = cols.is_none() && above.is_empty() && line.could_be_row();
            // Below a complete board, `map1` is a title, whatever its width.
            let is_row_expected = rows.is_none_or(|rows| above.len() < rows);
            let is_unlike_title = line.count_tiles() > 2 && !line.text.contains(char::is_lowercase);
            let is_row = starts_board
                || has_expected_width()
                    && line.is_likely_board_row()
                    && (is_row_expected || is_unlike_title);
            line.blank_lines_above == 0
                && (is_row
                    || previous.is_some_and(|row| {
                        row.text == line.text || continues_snake_from_row_above(row, line)
                    }))
        }
        LineShape::Punctuation => false,
    };
    if is_row { LineRole::Body } else { LineRole::Other }
}

/// Returns whether `line` is a row with letters, and has the next segment to one in the row above
/// it.
fn continues_snake_from_row_above(above: &LexedLine, line: &LexedLine) -> bool {
    // Where it is the digit that follows, a title such as `2nd` can do so by chance.
    let has_letters_after_f = line.text.contains(|letter| ('g'..='z').contains(&letter));
    let is_next_segment = |(upper, lower): (char, char)| {
        let numbers = upper.to_digit(36).zip(lower.to_digit(36));
        let is_consecutive = numbers.is_some_and(|(upper, lower)| upper.abs_diff(lower) == 1);
        is_consecutive && (lower.is_alphabetic() || !has_letters_after_f)
    };
    let has_same_width = line.count_tiles() == above.count_tiles();
    has_same_width
        && line.could_be_row()
        && above.text.chars().zip(line.text.chars()).any(is_next_segment)
}

pub fn count_board_body_errors(header: &Header, lines: &[LexedLine]) -> usize {
    let [rows, cols, _] = header.get_declared_sizes();
    let is_row = |&index: &usize| match classify_line_below_board_header(
        header,
        &lines[..index],
        &lines[index],
    ) {
        LineRole::Other => {
            lines[index].blank_lines_above == 0 && lines[index].is_likely_board_row()
        }
        role => role == LineRole::Body,
    };
    let widths: Vec<usize> =
        (0..lines.len()).filter(is_row).map(|index| lines[index].count_tiles()).collect();
    let count_errors_at_width = |width: Option<usize>| {
        let matching_count = widths.iter().filter(|&&row_width| Some(row_width) == width).count();
        // A line that is wrong may be one of the declared rows, unless it is clearly prose.
        let has_similar_width = |line: &LexedLine| {
            width.is_some_and(|width| {
                line.count_tiles().abs_diff(width) <= usize::from(line.blank_lines_above == 0)
            })
        };
        let possible_rows = lines
            .iter()
            .filter(|line| !line.classify_content().is_prose() || has_similar_width(line));
        let is_miscounted =
            rows.is_some_and(|rows| !(matching_count..=possible_rows.count()).contains(&rows));
        lines.len() - matching_count + usize::from(is_miscounted) + usize::from(width != cols)
    };
    count_errors_at_width(cols).min(count_errors_at_width(find_most_common_width(&widths)))
}

pub fn find_most_common_width(widths: &[usize]) -> Option<usize> {
    let mut sorted = widths.to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(usize::eq).max_by_key(|run| run.len()).map(|run| run[0])
}
