//! Changing the tiles, rows and columns of a board. Separators are preserved.

use super::BoardNotation;
use super::rows::BoardRows;
use crate::diagnostic::{Edit, Span};
use crate::puzzle::Size;
use crate::syntax::lex::{detect_line_ending, find_enclosing_line, get_substring_span};
use crate::syntax::redraw::{
    Redraw, build_insert_lines_below_edit, build_insert_puzzle_below_edit,
};
use crate::syntax::sketch::{BoardResize, Edge, PuzzleSketch, RejectionReason};
use crate::syntax::tile::Tile;
use crate::syntax::tree::{PuzzleNode, SourceTile};

const SIZE_MISMATCH_MESSAGE: RejectionReason =
    "Fix the rows first, so that they have the size that the header gives.";

impl Redraw for BoardNotation {
    fn build_edits_to_match_sketch(
        &self,
        text: &str,
        node: &PuzzleNode,
        sketch: &PuzzleSketch,
    ) -> Result<Vec<Edit>, RejectionReason> {
        let rows = BoardRows::new(text, node, &self.alphabet);
        let mut pieces_on_board =
            sketch.pieces.iter().filter(|&&(cell, _)| sketch.size.contains(cell));
        if pieces_on_board.any(|&(cell, _)| rows.find_cell_span(cell).is_none()) {
            return Err(SIZE_MISMATCH_MESSAGE);
        }
        let has_capitals = rows.iter_source_tiles_from_row(0).any(|placed| {
            matches!(placed.tile, Tile::Segment(_))
                && placed.span.slice_text(text).starts_with(char::is_uppercase)
        });
        let build_edit = |placed: SourceTile| {
            let tile = sketch.get_tile(placed.cell);
            let character = self.alphabet.format_tile(tile);
            let character = if has_capitals { character.to_ascii_uppercase() } else { character };
            (tile != placed.tile).then(|| Edit::new(placed.span, character))
        };
        Ok(rows.iter_source_tiles_from_row(0).filter_map(build_edit).collect())
    }

    fn build_resize_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        size: Size,
        resize: BoardResize,
    ) -> Result<Vec<Edit>, RejectionReason> {
        let rows = BoardRows::new(text, node, &self.alphabet);
        let has_declared_width = |row| rows.count_tiles(row) == usize::from(size.cols);
        if rows.len() != usize::from(size.rows) || !(0..rows.len()).all(has_declared_width) {
            return Err(SIZE_MISMATCH_MESSAGE);
        }
        if !resize.changes_row_count() {
            return Ok((0..rows.len())
                .map(|row| build_row_width_change_edit(&rows, row, resize))
                .collect());
        }
        let row = if resize.edge == Edge::Top { 0 } else { rows.len() - 1 };
        let line =
            find_enclosing_line(text, rows.get_line_span(row)).ok_or(SIZE_MISMATCH_MESSAGE)?;
        let edit = match resize {
            BoardResize { grows: false, .. } if line.comment.is_some() => Edit::new(line.span, ""),
            BoardResize { grows: false, .. } => Edit::new(line.get_span_with_line_ending(), ""),
            BoardResize { edge: Edge::Top, .. } => {
                let indent = line
                    .get_span_with_line_ending()
                    .collapse_to_start()
                    .extend_to(line.span.collapse_to_start());
                let floor = [
                    indent.slice_text(text),
                    &format_row_with_tiles_cleared(&rows, row),
                    detect_line_ending(text),
                ]
                .concat();
                Edit::new(indent.collapse_to_start(), floor)
            }
            BoardResize { .. } => build_insert_lines_below_edit(
                text,
                line.span,
                [format_row_with_tiles_cleared(&rows, row)],
            ),
        };
        Ok(vec![edit])
    }

    fn build_append_puzzle_edit(&self, text: &str, node: &PuzzleNode, printed: &str) -> Edit {
        // A spreadsheet's quotes would be left open at the ends of a row.
        let separator =
            BoardRows::new(text, node, &self.alphabet).detect_tile_separator().replace('"', "");
        let insert_separators =
            |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(&separator);
        let header = printed.lines().take(1).map(str::to_owned);
        build_insert_puzzle_below_edit(
            text,
            node,
            header.chain(printed.lines().skip(1).map(insert_separators)),
        )
    }
}

fn collect_tile_spans(rows: &BoardRows, row: usize) -> Vec<Span> {
    rows.split_tiles(row).map(|tile| get_substring_span(rows.text, tile)).collect()
}

/// Returns the line of `row`, with each tile replaced by floor.
fn format_row_with_tiles_cleared(rows: &BoardRows, row: usize) -> String {
    let line = rows.get_line_span(row).slice_text(rows.text);
    let replace_with_floor =
        |tile| Edit::new(get_substring_span(line, tile), rows.alphabet.format_tile(Tile::Floor));
    Edit::apply_all(line, &rows.split_tiles(row).map(replace_with_floor).collect::<Vec<_>>())
}

/// Adds or removes the tile at one end of `row`. A row that loses a tile has at least two.
fn build_row_width_change_edit(rows: &BoardRows, row: usize, resize: BoardResize) -> Edit {
    let tiles = collect_tile_spans(rows, row);
    let separator = rows.detect_tile_separator();
    let floor = rows.alphabet.format_tile(Tile::Floor);
    let last = tiles.len() - 1;
    match (resize.edge == Edge::Left, resize.grows) {
        (true, true) => Edit::new(tiles[0].collapse_to_start(), format!("{floor}{separator}")),
        (false, true) => Edit::new(tiles[last].collapse_to_end(), format!("{separator}{floor}")),
        (true, false) => Edit::new(tiles[0].extend_to(tiles[1].collapse_to_start()), ""),
        (false, false) => Edit::new(tiles[last - 1].collapse_to_end().extend_to(tiles[last]), ""),
    }
}
