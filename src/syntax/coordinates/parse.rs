//! Determines which words belong to a case.
//!
//! Line breaks are significant: three numbers start a case, the stone count is alone on its line,
//! and no pair spans lines.
//! Only a case that is entirely on one line is read by its counts alone.

use super::lists::{self, CaseCoordinateLists};
use crate::puzzle::Cell;
use crate::syntax::error::Quantity;
use crate::syntax::lex::{LexedLine, Lexer};
use crate::syntax::lower::{self, MAX_SEGMENTS};
use crate::syntax::notation::LineRole;
use crate::syntax::shape::LineShape;
use crate::syntax::token::{PuzzleToken, WordTokens};
use crate::syntax::tree::{Header, HeaderKind, PuzzleNode, SectionItem, SectionItemKind};

/// More words than the largest case has.
const MAX_WORDS: usize = 2 * (Quantity::Stones.get_max_value() + MAX_SEGMENTS) + 4;
/// The number of pairs that are read at once. It bounds the work that a wrong count can waste.
const PAIRS_PER_BATCH: usize = 64;

pub fn parse_case_of_declared_size(lexer: &Lexer, start: usize) -> Option<PuzzleNode> {
    let mut words = lexer.iter_words(start);
    let header = Header::from_fields(words.next()?, words.next()?, Some(words.next()?));
    let [Some(_), Some(_), Some(length @ ..=MAX_SEGMENTS)] = header.get_declared_sizes() else {
        return None;
    };
    // Enough for most cases, and small enough for the allocator's fast path.
    let mut body = Vec::with_capacity(64);
    read_coordinate_pairs(&mut words, length, &mut body)?;
    let count = read_next_word(&mut words)?;
    let stone_count = Some(count.as_number()? as usize)
        .filter(|&stone_count| stone_count <= Quantity::Stones.get_max_value())?;
    body.push(count);
    body.reserve(2 * stone_count.min(1_000));
    read_coordinate_pairs(&mut words, stone_count, &mut body)?;
    let node = PuzzleNode { header, end: body[body.len() - 1].span.end as usize, body };
    let is_well_formed = if count.starts_line {
        node.body.get(2 * length + 1).is_none_or(|first| first.starts_line)
            && words.next().is_none()
    } else {
        lists::is_case_well_formed(&node) && is_valid_text_after_case(words, 2)
    };
    is_well_formed.then_some(node)
}

#[inline(always)]
fn read_next_word(words: &mut WordTokens) -> Option<PuzzleToken> {
    loop {
        match words.next() {
            None if words.advance_to_next_line() => {}
            word => return word,
        }
    }
}

fn read_coordinate_pairs(
    words: &mut WordTokens,
    mut remaining_pairs: usize,
    body: &mut Vec<PuzzleToken>,
) -> Option<()> {
    let require_number = |word: Option<PuzzleToken>| word.filter(|word| word.as_number().is_some());
    while remaining_pairs > 0 {
        let batch_size = remaining_pairs.min(PAIRS_PER_BATCH);
        if !words.try_read_short_coordinate_pairs(batch_size, body) {
            for _ in 0..batch_size {
                body.extend([
                    require_number(read_next_word(words))?,
                    require_number(words.next())?,
                ]);
            }
        }
        remaining_pairs -= batch_size;
    }
    Some(())
}

/// Consumes a header and its snake from `words`, and returns whether they are valid. A snake of
/// one segment is too little evidence, and counts as invalid.
fn consume_and_validate_snake(words: &mut WordTokens) -> Option<bool> {
    let header = Header::from_fields(words.next()?, words.next()?, Some(words.next()?));
    let size = lower::validate_header_and_get_size(&header).ok();
    let length = header.get_declared_sizes()[2]?;
    let mut is_valid = length > 1;
    let mut previous = None::<Cell>;
    for _ in 0..length {
        let cell = lists::pair_to_cell(&[words.next()?, words.next()?]);
        is_valid &= size.is_some_and(|size| size.contains(cell))
            && previous.is_none_or(|previous| previous.touches(cell));
        previous = Some(cell);
    }
    Some(is_valid)
}

fn skip_stone_list_tokens(words: &mut WordTokens) -> Option<()> {
    let word_count = 2 * words.next()?.as_number()? as usize;
    (words.take(word_count).count() == word_count).then_some(())
}

fn is_terminator(words: WordTokens) -> bool {
    words.take(3).map(PuzzleToken::as_number).eq([Some(0); 3])
}

/// Returns whether `words` can follow a case on its line: nothing, `0 0 0`, or another case. That
/// case may have an invalid snake, if up to `max_lookahead` cases after it confirm its counts.
fn is_valid_text_after_case(mut words: WordTokens, max_lookahead: u32) -> bool {
    if words.clone().next().is_none() || is_terminator(words.clone()) {
        return true;
    }
    match consume_and_validate_snake(&mut words) {
        Some(true) => true,
        Some(false) => {
            max_lookahead > 0
                && skip_stone_list_tokens(&mut words).is_some()
                && is_valid_text_after_case(words, max_lookahead - 1)
        }
        None => false,
    }
}

/// Returns whether `words` start with `0 0 0`, or with a complete case that has a valid snake and
/// more words after it.
fn is_unambiguous_case_start(mut words: WordTokens) -> bool {
    let leading_numbers: Vec<u32> =
        words.clone().take(8).map_while(PuzzleToken::as_number).collect();
    match leading_numbers[..] {
        [0, 0, 0] => true,
        // The first two segments rule out nearly every position immediately.
        [_, _, _, row, col, next_row, next_col, _]
            if row.abs_diff(next_row) + col.abs_diff(next_col) == 1 =>
        {
            consume_and_validate_snake(&mut words) == Some(true)
                && skip_stone_list_tokens(&mut words).is_some()
                && words.clone().next().is_some()
                && is_valid_text_after_case(words, 0)
        }
        _ => false,
    }
}

pub fn parse_damaged_inline_case(lexer: &Lexer, start: usize) -> Option<PuzzleNode> {
    let mut words = lexer.iter_words(start);
    let mut case_words = Vec::new();
    while case_words.is_empty() || !is_unambiguous_case_start(words.clone()) {
        case_words.push(words.next().filter(|_| case_words.len() < MAX_WORDS)?);
    }
    let (header, body) = match case_words[..] {
        [rows, cols, length, ref body @ ..] => {
            (Header::from_fields(rows, cols, Some(length)), body)
        }
        _ => (
            Header {
                span: lists::get_span_covering_tokens(&case_words),
                kind: HeaderKind::Malformed,
            },
            &[][..],
        ),
    };
    Some(PuzzleNode {
        header,
        body: body.to_vec(),
        end: lists::get_span_covering_tokens(&case_words).end as usize,
    })
}

/// A short last line that is mostly zeros is treated as a mistyped `0 0 0`.
pub fn parse_terminator(lexer: &Lexer, start: usize) -> Option<SectionItem> {
    let words: Vec<PuzzleToken> = lexer.iter_words(start).take(4).collect();
    let zero_count = words.iter().filter(|word| word.as_number() == Some(0)).count();
    if is_terminator(lexer.iter_words(start)) {
        return Some(SectionItem {
            kind: SectionItemKind::Terminator,
            span: lists::get_span_covering_tokens(&words[..3]),
        });
    }
    let is_mistyped = words.len() <= 3
        && 2 * zero_count > words.len()
        && lexer.iter_content_lines(start).nth(1).is_none();
    is_mistyped.then(|| SectionItem {
        kind: SectionItemKind::MistypedTerminator,
        span: lists::get_span_covering_tokens(&words),
    })
}

pub fn looks_like_case_header(line: &LexedLine) -> bool {
    matches!(line.classify_content(), LineShape::Numbers(3..) | LineShape::MalformedNumbers(3..))
}

pub fn parse_header(lexer: &Lexer, line: &LexedLine) -> Header {
    let words: Vec<PuzzleToken> = lexer.iter_words(line.start).take(5).collect();
    match words[..] {
        [rows, cols, length] | [rows, cols, length, _, _] => {
            Header::from_fields(rows, cols, Some(length))
        }
        _ => Header { span: line.span, kind: HeaderKind::Malformed },
    }
}

pub fn recover_damaged_case_header(
    lexer: &Lexer,
    first: &LexedLine,
    below: &[LexedLine],
) -> Option<Header> {
    let parse_cell = |line: &LexedLine| {
        let mut words = lexer.iter_words(line.start);
        Some(lists::pair_to_cell(&[words.next()?, words.next()?]))
    };
    let is_pair = first.classify_content() == LineShape::Numbers(2);
    let starts_split_line = || {
        let next = lexer
            .iter_content_lines(first.next_start)
            .next()
            .filter(|next| next.blank_lines_above == 0);
        next.is_some_and(|next| {
            matches!(next.classify_content(), LineShape::Numbers(5..))
                && parse_case_of_declared_size(lexer, next.start).is_none()
        })
    };
    let has_lists = below.iter().any(|line| line.classify_content() != LineShape::Numbers(1))
        && (below[0].blank_lines_above == 0 || below.len() > 2);
    if !(has_lists || is_pair && starts_split_line()) {
        return None;
    }
    let is_head = is_pair
        && below
            .first()
            .and_then(parse_cell)
            .zip(parse_cell(first))
            .is_some_and(|(next, head)| next.touches(head));
    Some(if is_head {
        Header { span: first.span, kind: HeaderKind::Missing }
    } else {
        parse_header(lexer, first)
    })
}

pub fn classify_line_below_case_header(above: &[LexedLine], line: &LexedLine) -> LineRole {
    let has_several_pairs = |line: &LexedLine| matches!(line.classify_content(), LineShape::Numbers(numbers @ 4..) if numbers % 2 == 0);
    match line.classify_content() {
        // `0 0` may be a partly typed `0 0 0`.
        LineShape::Numbers(2) if line.text.contains(|digit| ('1'..='9').contains(&digit)) => {
            LineRole::Body
        }
        LineShape::Numbers(1)
            if !above.iter().any(|line| line.classify_content() == LineShape::Numbers(1)) =>
        {
            LineRole::Body
        }
        _ if has_several_pairs(line) && above.last().is_some_and(has_several_pairs) => {
            LineRole::Body
        }
        LineShape::MalformedNumbers(..=2)
            if line.blank_lines_above == 0
                && above
                    .last()
                    .is_some_and(|above| above.classify_content() == line.classify_content()) =>
        {
            LineRole::Body
        }
        // A board in a file of cases is one damaged puzzle.
        LineShape::Tiles | LineShape::Label
            if above
                .iter()
                .take(2)
                .all(|line| !matches!(line.classify_content(), LineShape::Numbers(_)))
                && line.blank_lines_above == 0 =>
        {
            LineRole::Body
        }
        _ if looks_like_case_header(line) => LineRole::Header,
        _ => LineRole::Other,
    }
}

pub fn build_coordinate_puzzle_node(
    lexer: &Lexer,
    header: Header,
    lines: &[LexedLine],
) -> PuzzleNode {
    let mut body = Vec::new();
    if header.kind != HeaderKind::Missing {
        let rest = lexer.iter_words(header.get_body_start()).take(MAX_WORDS);
        body.extend(rest.map(PuzzleToken::with_line_start_flag_cleared));
    }
    let last = lines.last().copied().or_else(|| lexer.read_line(header.span.start as usize));
    body.extend(lines.iter().flat_map(|line| lexer.iter_words(line.start)).take(MAX_WORDS));
    PuzzleNode { header, body, end: last.map_or(header.span, |last| last.span).end as usize }
}

pub fn count_case_body_errors(lexer: &Lexer, header: Header, lines: &[LexedLine]) -> usize {
    let node = build_coordinate_puzzle_node(lexer, header, lines);
    if node.body.first().is_some_and(|first| !first.starts_line)
        && lists::has_declared_word_count(&node)
    {
        return usize::from(!lists::is_case_well_formed(&node));
    }
    let mut prose_lines = 0;
    let mut prose_word_count = 0;
    let mut malformed_lines = 0;
    let mut single_number_lines = 0_usize;
    for (index, line) in lines.iter().enumerate() {
        match line.classify_content() {
            shape if shape.is_prose() => {
                prose_lines += 1;
                prose_word_count += lexer.iter_words(line.start).count();
            }
            LineShape::Numbers(1) => single_number_lines += 1,
            LineShape::Numbers(numbers) if numbers % 2 == 0 => {}
            // The same error on consecutive lines counts once.
            shape => {
                malformed_lines +=
                    usize::from(index == 0 || lines[index - 1].classify_content() != shape)
            }
        }
    }
    let malformed_lines = malformed_lines + single_number_lines.saturating_sub(1);
    // A line that is wrong explains a few words too many or too few.
    let CaseCoordinateLists { segments, stone_count: count, .. } =
        CaseCoordinateLists::from_node(&node);
    let length = header.get_declared_sizes()[2].unwrap_or(segments.len());
    let declared_words =
        2 * length + 1 + 2 * count.and_then(PuzzleToken::as_number).unwrap_or(0) as usize;
    let actual_words = node.body.len();
    let actual_without_prose = actual_words.saturating_sub(prose_word_count);
    let difference =
        declared_words.abs_diff(actual_words).min(declared_words.abs_diff(actual_without_prose));
    let is_miscounted = difference > 3 * malformed_lines
        || malformed_lines + prose_lines == 0 && !lists::is_case_well_formed(&node);
    prose_lines + malformed_lines + usize::from(is_miscounted)
}
