//! Adding and removing stones, in the style of the pairs around them.

use std::fmt::Display;

use super::lists::{self, CaseCoordinateLists, CoordinatePair, EXIT};
use crate::diagnostic::{Edit, Span};
use crate::puzzle::Cell;
use crate::syntax::lex::{Lexer, find_enclosing_line};
use crate::syntax::lower;
use crate::syntax::redraw::build_insert_lines_below_edit;
use crate::syntax::tile::Tile;
use crate::syntax::tree::PuzzleNode;

pub const COUNT_MISMATCH_MESSAGE: &str = "Fix the counts of this case first.";

pub fn build_set_tile_edits(
    text: &str,
    node: &PuzzleNode,
    cell: Cell,
    tile: Tile,
) -> Result<Vec<Edit>, &'static str> {
    let lists = CaseCoordinateLists::from_node(node);
    let size = lower::validate_header_and_get_size(&node.header)
        .ok()
        .filter(|_| lists::is_case_well_formed(node));
    let size = size.ok_or(COUNT_MISMATCH_MESSAGE)?;
    let is_under_snake = lists.segments.iter().any(|segment| lists::pair_to_cell(segment) == cell);
    match tile {
        Tile::Floor => Ok(build_remove_stones_edits(text, &lists, |stone| stone == cell)),
        Tile::Wall if !size.contains(cell) => Err("The board has no such cell."),
        Tile::Wall if cell == EXIT || is_under_snake => {
            Err("A stone cannot lie on the snake or the exit.")
        }
        Tile::Wall => Ok(build_add_stones_edits(text, node, &[cell])),
        _ => Err("The exit is always at row 1, column 1."),
    }
}

/// Removes the stones on the cells for which `should_remove` returns true, and corrects their
/// count.
pub fn build_remove_stones_edits(
    text: &str,
    lists: &CaseCoordinateLists,
    should_remove: impl Fn(Cell) -> bool,
) -> Vec<Edit> {
    let stones = lists.stones.iter().filter(|stone| should_remove(lists::pair_to_cell(stone)));
    let mut edits: Vec<Edit> = stones.map(|stone| build_remove_pair_edit(text, stone)).collect();
    let remaining_count = lists.stones.len() - edits.len();
    edits.extend(lists.stone_count.map(|count| Edit::new(count.span, remaining_count)));
    edits
}

/// Returns the span of `pair`, including any brackets.
pub fn get_span_with_brackets(text: &str, pair: &CoordinatePair) -> Span {
    let span = lists::get_span_covering_tokens(pair).to_range();
    let bracket_len = usize::from(
        text[..span.start].ends_with(['(', '[']) && text[span.end..].starts_with([')', ']']),
    );
    Span::new(span.start - bracket_len, span.end + bracket_len)
}

/// Returns an edit that removes `pair`, and its line if that contains nothing else.
pub fn build_remove_pair_edit(text: &str, pair: &CoordinatePair) -> Edit {
    let span = get_span_with_brackets(text, pair);
    let is_alone =
        pair[0].starts_line && Lexer::new(text).iter_words(span.end as usize).next().is_none();
    let line = is_alone.then(|| find_enclosing_line(text, span)).flatten();
    let spaces_start = text[..span.start as usize].trim_end_matches(' ').len();
    let removed_span = match line {
        Some(line) if line.comment.is_none() => line.get_span_with_line_ending(),
        _ if pair[0].starts_line => span,
        _ => Span::new(spaces_start, span.end as usize),
    };
    Edit::new(removed_span, "")
}

/// Adds stones at the end of the case, and corrects their count.
pub fn build_add_stones_edits(text: &str, node: &PuzzleNode, cells: &[Cell]) -> Vec<Edit> {
    let lists = CaseCoordinateLists::from_node(node);
    let Some(count) = lists.stone_count else { return Vec::new() };
    let last_span =
        lists.stones.last().map_or(count.span, |stone| get_span_with_brackets(text, stone));
    vec![
        Edit::new(count.span, lists.stones.len() + cells.len()),
        build_insert_pairs_edit(text, node, last_span, cells),
    ]
}

/// Returns an edit that adds a pair for each of `cells` after the pair or the number at
/// `last_span`.
pub fn build_insert_pairs_edit(
    text: &str,
    node: &PuzzleNode,
    last_span: Span,
    cells: &[Cell],
) -> Edit {
    let lists = CaseCoordinateLists::from_node(node);
    let template = lists.stones.last().or(lists.segments.last());
    let pairs = cells
        .iter()
        .map(|cell| format_pair_like_template(text, template, cell.row + 1, cell.col + 1));
    if lists::is_body_on_header_line(node) {
        Edit::new(
            last_span.collapse_to_end(),
            pairs.map(|pair| format!(" {pair}")).collect::<String>(),
        )
    } else {
        build_insert_lines_below_edit(text, last_span, pairs)
    }
}

/// Formats `row` and `col` with the brackets and the separator of `template`.
pub fn format_pair_like_template(
    text: &str,
    template: Option<&CoordinatePair>,
    row: impl Display,
    col: impl Display,
) -> String {
    let Some(template @ [first, second]) = template else { return format!("{row} {col}") };
    let outer_span = get_span_with_brackets(text, template);
    let open =
        outer_span.collapse_to_start().extend_to(first.span.collapse_to_start()).slice_text(text);
    let separator =
        first.span.collapse_to_end().extend_to(second.span.collapse_to_start()).slice_text(text);
    let close =
        second.span.collapse_to_end().extend_to(outer_span.collapse_to_end()).slice_text(text);
    format!("{open}{row}{separator}{col}{close}")
}
