//! The two lists of a case: its segments and its stones.

use crate::diagnostic::Span;
use crate::puzzle::Cell;
use crate::syntax::tile::Tile;
use crate::syntax::token::PuzzleToken;
use crate::syntax::tree::{PuzzleNode, SourceTile};

pub const EXIT: Cell = Cell::new(0, 0);

/// A row and a column.
pub type CoordinatePair = [PuzzleToken; 2];

#[derive(Clone, Copy)]
pub struct CaseCoordinateLists<'a> {
    pub segments: &'a [CoordinatePair],
    pub stone_count: Option<PuzzleToken>,
    pub stones: &'a [CoordinatePair],
}

impl<'a> CaseCoordinateLists<'a> {
    /// Splits the body of `node` at the stone count, which is a best guess if the case is
    /// malformed.
    #[inline]
    pub fn from_node(node: &'a PuzzleNode) -> Self {
        let (snake, rest) =
            node.body.split_at(find_stone_count_token_index(node).min(node.body.len()));
        let stones = rest.get(1..).unwrap_or_default().as_chunks().0;
        Self { segments: snake.as_chunks().0, stone_count: rest.first().copied(), stones }
    }

    pub fn iter_segment_and_stone_tiles(self) -> impl Iterator<Item = SourceTile> + 'a {
        let segments =
            self.segments.iter().enumerate().map(|(index, pair)| (Tile::Segment(index), pair));
        let pieces = segments.chain(self.stones.iter().map(|pair| (Tile::Wall, pair)));
        // A pair that spans lines is two halves of different pairs.
        let unsplit_pieces = pieces.take_while(|(_, [_, col])| !col.starts_line);
        unsplit_pieces.map(|(tile, pair)| SourceTile {
            tile,
            cell: pair_to_cell(pair),
            span: get_span_covering_tokens(pair),
        })
    }
}

/// Returns the index in `node.body` where the stone count is, or would be.
#[inline]
pub fn find_stone_count_token_index(node: &PuzzleNode) -> usize {
    let declared_index = node.header.get_declared_sizes()[2].map(|length| 2 * length);
    let standalone_indexes =
        || (0..node.body.len()).filter(|&index| is_alone_on_line(&node.body, index));
    let counts_remaining_pairs =
        |&index: &usize| node.body[index].as_number() == Some((node.body.len() - index) as u32 / 2);
    match declared_index {
        Some(declared_index)
            if is_body_on_header_line(node) || is_alone_on_line(&node.body, declared_index) =>
        {
            declared_index
        }
        _ => standalone_indexes()
            .find(counts_remaining_pairs)
            .or(standalone_indexes().next())
            .or(declared_index)
            .unwrap_or(node.body.len()),
    }
}

/// Returns whether the header's line contains more than the snake, or the whole body.
#[inline]
pub fn is_body_on_header_line(node: &PuzzleNode) -> bool {
    let snake_word_count = 2 * node.header.get_declared_sizes()[2].unwrap_or(0);
    !node.body.is_empty()
        && !node.body.iter().take(snake_word_count + 1).any(|token| token.starts_line)
}

#[inline]
fn is_alone_on_line(body: &[PuzzleToken], index: usize) -> bool {
    body.get(index).is_some_and(|token| token.starts_line)
        && body.get(index + 1).is_none_or(|next| next.starts_line)
}

/// Returns whether the case has as many words as its counts declare, ignoring line breaks.
#[inline]
pub fn has_declared_word_count(node: &PuzzleNode) -> bool {
    let Some(snake_word_count) = node.header.get_declared_sizes()[2].map(|length| 2 * length)
    else {
        return false;
    };
    let stone_count = node.body.get(snake_word_count).and_then(|count| count.as_number());
    stone_count.is_some_and(|stone_count| {
        node.body.len() == snake_word_count + 1 + 2 * stone_count as usize
    })
}

/// Returns whether the case has the declared number of words, and either is on one line, or has
/// its stone count alone on a line and no pair split across lines.
#[inline]
pub fn is_case_well_formed(node: &PuzzleNode) -> bool {
    let Some(snake_word_count) = node.header.get_declared_sizes()[2]
        .map(|length| 2 * length)
        .filter(|_| has_declared_word_count(node))
    else {
        return false;
    };
    let has_split_pair = |list: &[PuzzleToken]| {
        list.as_chunks().0.iter().any(|[_, col]: &CoordinatePair| col.starts_line)
    };
    if is_body_on_header_line(node) {
        return !node.body.iter().any(|token| token.starts_line);
    }
    is_alone_on_line(&node.body, snake_word_count)
        && !has_split_pair(&node.body[..snake_word_count])
        && !has_split_pair(&node.body[snake_word_count + 1..])
}

pub fn group_tokens_by_line(body: &[PuzzleToken]) -> impl Iterator<Item = &[PuzzleToken]> {
    body.chunk_by(|_, next| !next.starts_line)
}

#[inline]
pub fn are_all_numbers(tokens: &[PuzzleToken]) -> bool {
    tokens.iter().fold(true, |all, token| all & token.as_number().is_some())
}

/// Returns the span that covers `tokens`, which must not be empty.
pub fn get_span_covering_tokens(tokens: &[PuzzleToken]) -> Span {
    tokens[0].span.extend_to(tokens[tokens.len() - 1].span)
}

/// Converts the one-based `pair` to a cell. An invalid `pair` gives a cell outside every board.
#[inline]
pub fn pair_to_cell(pair: &CoordinatePair) -> Cell {
    let to_index =
        |token: PuzzleToken| token.as_number_or_zero().wrapping_sub(1).min(u16::MAX.into()) as u16;
    Cell::new(to_index(pair[0]), to_index(pair[1]))
}
