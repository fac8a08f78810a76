//! Changing many pairs of a case at once. Unchanged pairs keep their text.

use rustc_hash::FxHashSet;

use super::CoordinateNotation;
use super::edit::{
    COUNT_MISMATCH_MESSAGE, build_add_stones_edits, build_insert_pairs_edit,
    build_remove_pair_edit, build_remove_stones_edits, format_pair_like_template,
    get_span_with_brackets,
};
use super::lists::{self, CaseCoordinateLists, CoordinatePair};
use crate::diagnostic::{Edit, Span};
use crate::puzzle::{Cell, Size};
use crate::syntax::redraw::{Redraw, build_insert_puzzle_below_edit};
use crate::syntax::sketch::{BoardResize, PuzzleSketch, RejectionReason};
use crate::syntax::tile::Tile;
use crate::syntax::tree::{HeaderKind, PuzzleNode};

impl Redraw for CoordinateNotation {
    fn build_edits_to_match_sketch(
        &self,
        text: &str,
        node: &PuzzleNode,
        sketch: &PuzzleSketch,
    ) -> Result<Vec<Edit>, RejectionReason> {
        let lists = require_well_formed_coordinate_lists(node)?;
        let mut snake = Vec::new();
        let mut stones = Vec::new();
        for &(cell, tile) in &sketch.pieces {
            match tile {
                Tile::Segment(index) => snake.push((index, cell)),
                _ => stones.push(cell),
            }
        }
        snake.sort_unstable();
        let snake: Vec<Cell> = snake.into_iter().map(|(_, cell)| cell).collect();
        let mut edits = build_snake_redraw_edits(text, node, &lists, &snake);

        // No change both adds and removes stones.
        let old_stones: FxHashSet<Cell> = lists.stones.iter().map(lists::pair_to_cell).collect();
        let added_stones: Vec<Cell> =
            stones.iter().copied().filter(|stone| !old_stones.contains(stone)).collect();
        if added_stones.is_empty() {
            let is_removed = |stone| stones.binary_search(&stone).is_err();
            edits.extend(build_remove_stones_edits(text, &lists, is_removed));
        } else {
            edits.extend(build_add_stones_edits(text, node, &added_stones));
        }
        Ok(edits)
    }

    fn build_resize_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        size: Size,
        resize: BoardResize,
    ) -> Result<Vec<Edit>, RejectionReason> {
        let lists = require_well_formed_coordinate_lists(node)?;
        let mut edits = build_remove_stones_edits(text, &lists, |cell| {
            resize.apply_to_cell(size, cell).is_none()
        });
        for pair in lists.segments.iter().chain(lists.stones) {
            if let Some(cell) = resize.apply_to_cell(size, lists::pair_to_cell(pair)) {
                edits.extend(build_update_pair_edits(pair, cell));
            }
        }
        Ok(edits)
    }

    fn build_append_puzzle_edit(&self, text: &str, node: &PuzzleNode, printed: &str) -> Edit {
        let template = CaseCoordinateLists::from_node(node)
            .segments
            .first()
            .filter(|_| lists::is_case_well_formed(node));
        let restyle_line = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
            [row, col] => format_pair_like_template(text, template, row, col),
            _ => line.to_owned(),
        };
        let lines = printed.lines().map(restyle_line);
        if !lists::is_body_on_header_line(node) {
            return build_insert_puzzle_below_edit(text, node, lines);
        }
        let case = lines.collect::<Vec<_>>().join(" ");
        let last_item = CaseCoordinateLists::from_node(node).stones.last();
        let end = last_item.map_or(Span::empty_at(node.end), |stone| {
            get_span_with_brackets(text, stone).collapse_to_end()
        });
        // The section of a case that shares its line with the next one ends within that line.
        if text[node.end..].contains(['\n', '\r']) {
            build_insert_puzzle_below_edit(text, node, std::iter::once(case))
        } else {
            Edit::new(end, format!(" {case}"))
        }
    }
}

fn require_well_formed_coordinate_lists(
    node: &PuzzleNode,
) -> Result<CaseCoordinateLists<'_>, RejectionReason> {
    let is_valid = lists::is_case_well_formed(node) && lists::are_all_numbers(&node.body);
    is_valid.then(|| CaseCoordinateLists::from_node(node)).ok_or(COUNT_MISMATCH_MESSAGE)
}

fn build_update_pair_edits(pair: &CoordinatePair, cell: Cell) -> Vec<Edit> {
    if lists::pair_to_cell(pair) == cell {
        return Vec::new();
    }
    vec![Edit::new(pair[0].span, cell.row + 1), Edit::new(pair[1].span, cell.col + 1)]
}

fn build_snake_redraw_edits(
    text: &str,
    node: &PuzzleNode,
    lists: &CaseCoordinateLists,
    snake: &[Cell],
) -> Vec<Edit> {
    let old_segments = lists.segments;
    let mut edits: Vec<Edit> = old_segments
        .iter()
        .zip(snake)
        .flat_map(|(pair, &cell)| build_update_pair_edits(pair, cell))
        .collect();
    edits.extend(
        old_segments.iter().skip(snake.len()).map(|pair| build_remove_pair_edit(text, pair)),
    );
    if snake.len() > old_segments.len() {
        let last_item =
            old_segments.last().map_or(node.header.span, |tail| get_span_with_brackets(text, tail));
        edits.push(build_insert_pairs_edit(text, node, last_item, &snake[old_segments.len()..]));
    }
    if let HeaderKind::Fields { length: Some(length), .. } = node.header.kind {
        edits.push(Edit::new(length.span, snake.len()));
    }
    edits
}
