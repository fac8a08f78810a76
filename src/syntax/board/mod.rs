//! Puzzles that are drawn as rows of tiles: the grid and Kattis formats.

mod dimensions;
mod lower;
mod parse;
mod redraw;
mod repair;
mod rows;

use std::collections::BTreeSet;

use super::error::SyntaxError;
use super::lex::{LexedLine, Lexer};
use super::lower::LoweredPuzzle;
use super::notation::{LineRole, Notation};
use super::tile::{Alphabet, Tile};
use super::token::PuzzleToken;
use super::tree::{Header, PuzzleNode, SourceTile};
use crate::diagnostic::{Edit, Fix};
use crate::puzzle::{Cell, CellSet, Size, TailRule};
use rows::BoardRows;

pub struct BoardNotation {
    pub alphabet: Alphabet,
    pub rule: TailRule,
}

impl Notation for BoardNotation {
    fn parse_puzzle_of_declared_size(&self, lexer: &Lexer, start: usize) -> Option<PuzzleNode> {
        parse::parse_board_of_declared_size(lexer, start)
    }

    fn is_header_at(&self, lexer: &Lexer, start: usize) -> bool {
        parse::parse_header(&mut lexer.iter_words(start)).is_some()
    }

    fn parse_header(&self, lexer: &Lexer, line: &LexedLine) -> Option<Header> {
        parse::parse_header(&mut lexer.iter_words(line.start))
    }

    fn recover_header(
        &self,
        lexer: &Lexer,
        first: &LexedLine,
        below: &[LexedLine],
    ) -> Option<Header> {
        parse::recover_damaged_board_header(lexer, first, below)
    }

    fn is_complete_puzzle_body(&self, first: &LexedLine, below: &[LexedLine]) -> bool {
        let has_tile =
            |tile: char| std::iter::once(first).chain(below).any(|row| row.text.contains(tile));
        !below.is_empty()
            && has_tile(self.alphabet.apple)
            && has_tile(self.alphabet.get_segment_character(0))
    }

    fn classify_line_below_header(
        &self,
        header: &Header,
        above: &[LexedLine],
        line: &LexedLine,
    ) -> LineRole {
        parse::classify_line_below_board_header(header, above, line)
    }

    fn count_body_errors(&self, _: &Lexer, header: &Header, lines: &[LexedLine]) -> usize {
        parse::count_board_body_errors(header, lines)
    }

    fn build_puzzle_node(&self, _: &Lexer, header: Header, lines: &[LexedLine]) -> PuzzleNode {
        let end = lines.last().map_or(header.span, |last| last.span).end as usize;
        PuzzleNode { header, body: lines.iter().map(PuzzleToken::from_row).collect(), end }
    }

    fn lower_node_to_puzzle(&self, text: &str, node: &PuzzleNode) -> LoweredPuzzle {
        lower::lower_board_rows_to_puzzle(
            &BoardRows::new(text, node, &self.alphabet),
            &node.header,
            self.rule,
        )
    }

    fn iter_source_tiles<'a>(
        &'a self,
        text: &'a str,
        node: &'a PuzzleNode,
        start_offset: usize,
    ) -> Box<dyn Iterator<Item = SourceTile> + 'a> {
        let first_row = node.body.partition_point(|row| (row.span.end as usize) < start_offset);
        Box::new(BoardRows::new(text, node, &self.alphabet).iter_source_tiles_from_row(first_row))
    }

    fn count_notation_specific_tokens(&self, text: &str, node: &PuzzleNode) -> usize {
        // Capitals are segments in a grid, but far more often the apple of a Kattis board.
        let is_other_format_tile = |character: char| {
            "#@0A".contains(character)
                && self.alphabet.format_tile(self.alphabet.parse_tile(character)) != character
        };
        let rows = node.body.iter().map(|row| row.span.slice_text(text));
        let looks_like_row = |row: &&str| {
            row.contains(['.', '#', '@', 'A'])
                || row.len() > 1 && row.chars().all(char::is_alphanumeric)
                || Some(row.chars().count()) == node.header.get_declared_sizes()[1]
                    && !row.contains(' ')
        };
        rows.filter(looks_like_row).filter(|row| !row.contains(is_other_format_tile)).count()
    }

    fn list_candidate_fixes(&self, text: &str, node: &PuzzleNode, error: &SyntaxError) -> Vec<Fix> {
        repair::suggest_board_syntax_fixes(
            BoardRows::new(text, node, &self.alphabet),
            &node.header,
            error,
        )
    }

    fn build_set_tile_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        cell: Cell,
        tile: Tile,
    ) -> Result<Vec<Edit>, &'static str> {
        let rows = BoardRows::new(text, node, &self.alphabet);
        let span = rows.find_cell_span(cell).ok_or("The text has no such cell.")?;
        let mut edits = vec![Edit::new(span, self.alphabet.format_tile(tile))];
        match (rows.parse_tile(span.slice_text(text)), tile) {
            (_, Tile::Wall) if !self.alphabet.has_walls => Err("This format has no walls."),
            (Tile::Floor, Tile::Apple) => {
                let apples =
                    rows.iter_source_tiles_from_row(0).filter(|placed| placed.tile == Tile::Apple);
                edits.extend(apples.map(|apple| Edit::new(apple.span, '.')));
                Ok(edits)
            }
            (_, Tile::Apple) => Err("The apple needs a free floor cell."),
            (Tile::Apple | Tile::Segment(_), _) => {
                Err("A wall cannot stand on the snake or the apple.")
            }
            _ => Ok(edits),
        }
    }

    fn build_move_segment_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        segment: SourceTile,
        target: Cell,
    ) -> Option<Vec<Edit>> {
        let target_span = BoardRows::new(text, node, &self.alphabet).find_cell_span(target)?;
        Some(vec![
            Edit::new(segment.span, target_span.slice_text(text)),
            Edit::new(target_span, segment.span.slice_text(text)),
        ])
    }

    fn build_row_padding_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        size: Size,
        cells: &[Cell],
    ) -> Vec<Edit> {
        let rows = BoardRows::new(text, node, &self.alphabet);
        let widths: Vec<usize> = (0..rows.len()).map(|row| rows.count_tiles(row)).collect();
        let is_missing = |cell: &&Cell| {
            size.contains(**cell)
                && widths.get(usize::from(cell.row)).is_some_and(|&width| width <= cell.col.into())
        };
        let short_rows: BTreeSet<usize> =
            cells.iter().filter(is_missing).map(|cell| cell.row.into()).collect();
        let floor_tile =
            format!("{}{}", rows.detect_tile_separator(), self.alphabet.format_tile(Tile::Floor));
        let pad_row = |row| {
            Edit::new(
                rows.get_row_span(row).collapse_to_end(),
                floor_tile.repeat(usize::from(size.cols) - widths[row]),
            )
        };
        short_rows.into_iter().map(pad_row).collect()
    }

    fn build_remove_walls_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        cells: &CellSet,
    ) -> Vec<Edit> {
        let walls =
            self.iter_source_tiles(text, node, 0).filter(|placed| cells.contains(placed.cell));
        walls.map(|wall| Edit::new(wall.span, self.alphabet.format_tile(Tile::Floor))).collect()
    }

    fn format_puzzle(&self, size: Size, pieces: &mut dyn Iterator<Item = (Tile, Cell)>) -> String {
        let mut tiles = vec!['.'; size.area()];
        for (tile, cell) in pieces {
            tiles[size.index(cell)] = self.alphabet.format_tile(tile);
        }
        let mut text = format!("{} {}\n", size.rows, size.cols);
        for row in tiles.chunks(size.cols.into()) {
            text.extend(row.iter().chain(&['\n']));
        }
        text
    }
}
