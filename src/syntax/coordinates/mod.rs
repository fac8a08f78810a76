//! Puzzles that are written as lists of coordinates: the Holedox format.

mod edit;
mod lists;
mod lower;
mod parse;
mod redraw;
mod repair;

use std::fmt::Write;

use super::error::SyntaxError;
use super::lex::{LexedLine, Lexer};
use super::lower::LoweredPuzzle;
use super::notation::{LineRole, Notation};
use super::tile::Tile;
use super::token::PuzzleToken;
use super::tree::{Header, PuzzleNode, SectionItem, SourceTile};
use crate::diagnostic::{Edit, Fix};
use crate::puzzle::{Cell, CellSet, Size, TailRule};
use lists::CaseCoordinateLists;

pub struct CoordinateNotation {
    pub rule: TailRule,
}

impl Notation for CoordinateNotation {
    fn parse_puzzle_of_declared_size(&self, lexer: &Lexer, start: usize) -> Option<PuzzleNode> {
        parse::parse_case_of_declared_size(lexer, start)
    }

    fn is_header_at(&self, lexer: &Lexer, start: usize) -> bool {
        lexer.iter_words(start).take(4).map_while(PuzzleToken::as_number).count() == 3
    }

    fn parse_inline_puzzle(&self, lexer: &Lexer, start: usize) -> Option<PuzzleNode> {
        parse::parse_damaged_inline_case(lexer, start)
    }

    fn parse_terminator(&self, lexer: &Lexer, start: usize) -> Option<SectionItem> {
        parse::parse_terminator(lexer, start)
    }

    fn parse_header(&self, lexer: &Lexer, line: &LexedLine) -> Option<Header> {
        parse::looks_like_case_header(line).then(|| parse::parse_header(lexer, line))
    }

    fn recover_header(
        &self,
        lexer: &Lexer,
        first: &LexedLine,
        below: &[LexedLine],
    ) -> Option<Header> {
        parse::recover_damaged_case_header(lexer, first, below)
    }

    fn is_complete_puzzle_body(&self, _: &LexedLine, below: &[LexedLine]) -> bool {
        let is_stone_count =
            |(stone_count, line): (usize, &LexedLine)| line.text.parse() == Ok(stone_count);
        below.len() > 1 && below.iter().rev().enumerate().any(is_stone_count)
    }

    fn classify_line_below_header(
        &self,
        _: &Header,
        above: &[LexedLine],
        line: &LexedLine,
    ) -> LineRole {
        parse::classify_line_below_case_header(above, line)
    }

    fn count_body_errors(&self, lexer: &Lexer, header: &Header, lines: &[LexedLine]) -> usize {
        parse::count_case_body_errors(lexer, *header, lines)
    }

    fn build_puzzle_node(&self, lexer: &Lexer, header: Header, lines: &[LexedLine]) -> PuzzleNode {
        parse::build_coordinate_puzzle_node(lexer, header, lines)
    }

    fn lower_node_to_puzzle(&self, text: &str, node: &PuzzleNode) -> LoweredPuzzle {
        lower::lower_coordinates_to_puzzle(text, node, self.rule)
    }

    fn iter_source_tiles<'a>(
        &'a self,
        _: &'a str,
        node: &'a PuzzleNode,
        _: usize,
    ) -> Box<dyn Iterator<Item = SourceTile> + 'a> {
        Box::new(CaseCoordinateLists::from_node(node).iter_segment_and_stone_tiles())
    }

    fn count_notation_specific_tokens(&self, _: &str, node: &PuzzleNode) -> usize {
        let is_numbers = |line: &&[_]| lists::are_all_numbers(line);
        lists::group_tokens_by_line(&node.body).filter(is_numbers).map(|line| line.len() / 2).sum()
    }

    fn list_candidate_fixes(&self, text: &str, node: &PuzzleNode, error: &SyntaxError) -> Vec<Fix> {
        repair::suggest_coordinate_syntax_fixes(text, node, error)
    }

    fn build_set_tile_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        cell: Cell,
        tile: Tile,
    ) -> Result<Vec<Edit>, &'static str> {
        edit::build_set_tile_edits(text, node, cell, tile)
    }

    fn build_move_segment_edits(
        &self,
        _: &str,
        node: &PuzzleNode,
        segment: SourceTile,
        target: Cell,
    ) -> Option<Vec<Edit>> {
        let lists = CaseCoordinateLists::from_node(node);
        let [row, col] = lists
            .segments
            .iter()
            .find(|pair| lists::get_span_covering_tokens(*pair) == segment.span)?;
        let has_stone = lists.stones.iter().any(|stone| lists::pair_to_cell(stone) == target);
        (!has_stone)
            .then(|| vec![Edit::new(row.span, target.row + 1), Edit::new(col.span, target.col + 1)])
    }

    fn build_remove_walls_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        cells: &CellSet,
    ) -> Vec<Edit> {
        edit::build_remove_stones_edits(text, &CaseCoordinateLists::from_node(node), |cell| {
            cells.contains(cell)
        })
    }

    fn format_puzzle(&self, size: Size, pieces: &mut dyn Iterator<Item = (Tile, Cell)>) -> String {
        let listed_pieces =
            pieces.filter(|(tile, _)| matches!(tile, Tile::Wall | Tile::Segment(_)));
        let (stones, snake): (Vec<_>, Vec<_>) =
            listed_pieces.partition(|&(tile, _)| tile == Tile::Wall);
        let mut text = format!("{} {} ", size.rows, size.cols);
        for list in [snake, stones] {
            let _ = writeln!(text, "{}", list.len());
            for (_, cell) in list {
                let _ = writeln!(text, "{} {}", cell.row + 1, cell.col + 1);
            }
        }
        text
    }
}
