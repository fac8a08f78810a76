//! Lowers the lists of a case to its snake and stones.

use rustc_hash::FxHashMap;

use super::lists::{self, CaseCoordinateLists, CoordinatePair, EXIT};
use crate::puzzle::{Cell, Flaw, Piece, Setup, Size, TailRule};
use crate::syntax::error::{Quantity, SyntaxError, SyntaxErrorKind};
use crate::syntax::lex::find_enclosing_line;
use crate::syntax::lower::{self, LoweredPuzzle};
use crate::syntax::token::PuzzleToken;
use crate::syntax::tree::{HeaderKind, PuzzleNode};

pub fn lower_coordinates_to_puzzle(text: &str, node: &PuzzleNode, rule: TailRule) -> LoweredPuzzle {
    let size = match lower::validate_header_and_get_size(&node.header) {
        Ok(size) => size,
        Err(error) => return LoweredPuzzle::from_errors(Size::default(), vec![error]),
    };
    if !lists::is_case_well_formed(node) {
        return LoweredPuzzle::from_errors(
            size,
            vec![diagnose_malformed_coordinate_lists(text, node)],
        );
    }
    let lists = CaseCoordinateLists::from_node(node);
    let snake = convert_pairs_to_cells(lists.segments);
    let stones = convert_pairs_to_cells(lists.stones);
    // With no early exit, this loop is vectorized.
    let is_exit_free = stones.iter().fold(true, |is_free, &stone| is_free & (stone != EXIT));
    match Setup::new(size, stones, snake, rule) {
        Ok(setup) => {
            let are_stones_valid = is_exit_free && setup.walls().len() == lists.stones.len();
            let errors =
                if are_stones_valid { Vec::new() } else { find_stone_errors(lists.stones) };
            LoweredPuzzle { size, setup: Some(setup), goal: is_exit_free.then_some(EXIT), errors }
        }
        // A word that is not a number gives a cell that is off the board.
        Err(_) if !lists::are_all_numbers(&node.body) => {
            let words = node.body.iter().filter(|word| word.as_number().is_none());
            LoweredPuzzle::from_errors(
                size,
                words.map(|word| SyntaxErrorKind::BadNumber.with_span(word.span)).collect(),
            )
        }
        Err(flaws) => LoweredPuzzle {
            size,
            setup: None,
            goal: Some(EXIT),
            errors: convert_flaws_to_errors(node, lists, &flaws),
        },
    }
}

fn convert_pairs_to_cells(pairs: &[CoordinatePair]) -> Vec<Cell> {
    pairs.iter().map(lists::pair_to_cell).collect()
}

/// Returns the one error that best explains why the lists are not as declared.
fn diagnose_malformed_coordinate_lists(text: &str, node: &PuzzleNode) -> SyntaxError {
    let is_multiline = node.body.iter().any(|word| word.starts_line);
    if is_multiline && lists::has_declared_word_count(node) && !node.body[0].starts_line {
        return SyntaxErrorKind::SplitCase.with_span(node.header.span);
    }
    if !lists::is_body_on_header_line(node)
        && let Some(error) = find_non_pair_line_error(text, node)
    {
        return error;
    }
    let CaseCoordinateLists { segments, stone_count: count, stones } =
        CaseCoordinateLists::from_node(node);
    let build_mismatch_error = |quantity: Quantity,
                                field: PuzzleToken,
                                pairs: &[CoordinatePair]| {
        let declared = field.as_number_or_zero() as usize;
        let pair_count = pairs.len();
        let kind = if declared.max(pair_count) > quantity.get_max_value() {
            SyntaxErrorKind::TooMany(quantity)
        } else {
            SyntaxErrorKind::CountMismatch { quantity, declared, actual: pair_count }
        };
        kind.with_span(field.span).with_related(
            pairs.get(declared).or(pairs.last()).map(|pair| lists::get_span_covering_tokens(pair)),
        )
    };
    let last_segment =
        segments.last().map_or(node.header.span, |tail| lists::get_span_covering_tokens(tail));
    match (node.header.kind, count) {
        (HeaderKind::Fields { length: Some(length), .. }, _)
            if length.as_number() != Some(segments.len() as u32) =>
        {
            build_mismatch_error(Quantity::Segments, length, segments)
        }
        (_, Some(count)) if count.as_number().is_none() => {
            SyntaxErrorKind::BadNumber.with_span(count.span)
        }
        // Where the count belongs, there is the first number of a pair.
        (_, Some(_)) if node.body.len().is_multiple_of(2) && is_multiline => {
            SyntaxErrorKind::MissingStoneCount.with_span(last_segment)
        }
        (_, Some(count)) if count.as_number() == Some(stones.len() as u32) => {
            SyntaxErrorKind::NotAPair(1).with_span(node.body[node.body.len() - 1].span)
        }
        (_, Some(count)) => build_mismatch_error(Quantity::Stones, count, stones),
        (_, None) => SyntaxErrorKind::MissingStoneCount.with_span(last_segment),
    }
}

/// Returns an error for the first line that is neither pairs nor the stone count.
fn find_non_pair_line_error(text: &str, node: &PuzzleNode) -> Option<SyntaxError> {
    let count = CaseCoordinateLists::from_node(node).stone_count;
    let is_count = |line: &[PuzzleToken]| line.len() == 1 && Some(line[0]) == count;
    let find_prose_line = |line: &[PuzzleToken]| {
        let may_be_prose = line[0].starts_line && !lists::are_all_numbers(line) && !is_count(line);
        may_be_prose
            .then(|| find_enclosing_line(text, line[0].span))
            .flatten()
            .filter(|line| line.classify_content().is_prose())
    };
    if let Some(line) = lists::group_tokens_by_line(&node.body).find_map(find_prose_line) {
        return Some(SyntaxErrorKind::TextInBody.with_span(line.span));
    }
    let unpaired_line = lists::group_tokens_by_line(&node.body)
        .find(|line| line.len() % 2 == 1 && !is_count(line))?;
    Some(match unpaired_line.iter().find(|word| word.as_number().is_none()) {
        Some(word) => SyntaxErrorKind::BadNumber.with_span(word.span),
        None => SyntaxErrorKind::NotAPair(unpaired_line.len())
            .with_span(lists::get_span_covering_tokens(unpaired_line)),
    })
}

/// A misplaced pair breaks several rules, so only the first rule that is broken is reported.
fn convert_flaws_to_errors(
    node: &PuzzleNode,
    lists: CaseCoordinateLists,
    flaws: &[Flaw],
) -> Vec<SyntaxError> {
    let get_piece_span = |piece| match piece {
        Piece::Segment(index) => lists::get_span_covering_tokens(&lists.segments[index]),
        Piece::Wall(index) => lists::get_span_covering_tokens(&lists.stones[index]),
    };
    let mut off_board_spans = flaws.iter().filter_map(|flaw| match *flaw {
        Flaw::OffBoard(piece) => Some(get_piece_span(piece)),
        _ => None,
    });
    if let Some(first) = off_board_spans.next() {
        return vec![SyntaxErrorKind::OutOfBounds.with_span(first).with_related(off_board_spans)];
    }
    let to_overlap_error = |flaw: &Flaw| {
        let Flaw::OnSegment(piece, under) = *flaw else { return None };
        let segment = if let Piece::Segment(index) = piece { Some(index) } else { None };
        Some(
            SyntaxErrorKind::Overlap { segment, under }
                .with_span(get_piece_span(piece))
                .with_related([get_piece_span(Piece::Segment(under))]),
        )
    };
    let break_errors =
        lower::find_nonadjacent_segment_errors(&convert_pairs_to_cells(lists.segments), |index| {
            get_piece_span(Piece::Segment(index))
        });
    match flaws[0] {
        Flaw::NoSnake => vec![SyntaxErrorKind::MissingSnake.with_span(node.header.span)],
        Flaw::OnSegment(Piece::Segment(_), _) => Vec::from_iter(to_overlap_error(&flaws[0])),
        _ if !break_errors.is_empty() => break_errors,
        _ => flaws.iter().filter_map(to_overlap_error).collect(),
    }
}

/// Returns errors for `stones` on the exit, and for duplicates.
fn find_stone_errors(stones: &[CoordinatePair]) -> Vec<SyntaxError> {
    let mut first_span_by_cell = FxHashMap::default();
    let check_stone = |stone: &CoordinatePair| {
        let cell = lists::pair_to_cell(stone);
        let span = lists::get_span_covering_tokens(stone);
        match *first_span_by_cell.entry(cell).or_insert(span) {
            first if first != span => {
                Some(SyntaxErrorKind::DuplicateStone.with_span(span).with_related([first]))
            }
            _ => (cell == EXIT).then(|| SyntaxErrorKind::BlockedExit.with_span(span)),
        }
    };
    stones.iter().filter_map(check_stone).collect()
}
