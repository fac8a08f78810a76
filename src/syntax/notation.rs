//! What the rest of `syntax` needs to know about a way of writing puzzles.

use super::error::SyntaxError;
use super::lex::{LexedLine, Lexer};
use super::lower::LoweredPuzzle;
use super::redraw::Redraw;
use super::tile::Tile;
use super::tree::{Header, PuzzleNode, SectionItem, SourceTile};
use crate::diagnostic::{Edit, Fix};
use crate::puzzle::{Cell, CellSet, Size};

/// What a line below a header could be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    Body,
    Header,
    Other,
}

pub trait Notation: Redraw + Sync {
    /// Parses the header at `start` and its body, if the body has exactly the declared size.
    fn parse_puzzle_of_declared_size(&self, lexer: &Lexer, start: usize) -> Option<PuzzleNode>;

    /// Returns whether the line at `start` is unambiguously a header.
    fn is_header_at(&self, lexer: &Lexer, start: usize) -> bool;

    /// Parses a damaged puzzle at `start` that shares its line with a later puzzle.
    fn parse_inline_puzzle(&self, _lexer: &Lexer, _start: usize) -> Option<PuzzleNode> {
        None
    }

    /// Parses the line that ends the puzzles of a file, if one is at `start`.
    fn parse_terminator(&self, _lexer: &Lexer, _start: usize) -> Option<SectionItem> {
        None
    }

    /// Parses the header on `line`, if it is sufficient to start a puzzle on its own.
    fn parse_header(&self, lexer: &Lexer, line: &LexedLine) -> Option<Header>;

    /// Returns the malformed or missing header of the damaged puzzle, if any, that starts with
    /// `first`, which is not a header, and the body lines directly `below` it.
    fn recover_header(
        &self,
        lexer: &Lexer,
        first: &LexedLine,
        below: &[LexedLine],
    ) -> Option<Header>;

    /// Returns whether `first` and `below` form a complete puzzle body, and so are not extra lines
    /// of the preceding puzzle.
    fn is_complete_puzzle_body(&self, first: &LexedLine, below: &[LexedLine]) -> bool;

    /// Classifies `line`, assuming that the lines `above` it are the body of `header`.
    fn classify_line_below_header(
        &self,
        header: &Header,
        above: &[LexedLine],
        line: &LexedLine,
    ) -> LineRole;

    /// Counts the errors that `lines` contain if parsed as the body of `header`.
    fn count_body_errors(&self, lexer: &Lexer, header: &Header, lines: &[LexedLine]) -> usize;

    fn build_puzzle_node(&self, lexer: &Lexer, header: Header, lines: &[LexedLine]) -> PuzzleNode;

    fn lower_node_to_puzzle(&self, text: &str, node: &PuzzleNode) -> LoweredPuzzle;

    /// The source map: the tiles or pairs in the order of the text. Those on lines that end before
    /// `from` may be left out.
    fn iter_source_tiles<'a>(
        &'a self,
        text: &'a str,
        node: &'a PuzzleNode,
        from: usize,
    ) -> Box<dyn Iterator<Item = SourceTile> + 'a>;

    /// Counts the tokens of the body that are specific to this notation.
    fn count_notation_specific_tokens(&self, text: &str, node: &PuzzleNode) -> usize;

    /// Returns candidate fixes for `error`, most likely first. The caller verifies each.
    fn list_candidate_fixes(&self, text: &str, node: &PuzzleNode, error: &SyntaxError) -> Vec<Fix>;

    /// The edits that put floor, a wall or the only apple on `cell`, or why there are none.
    fn build_set_tile_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        cell: Cell,
        tile: Tile,
    ) -> Result<Vec<Edit>, &'static str>;

    /// The edits that put `segment` on the cell `target`, unless the format cannot clear that cell.
    fn build_move_segment_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        segment: SourceTile,
        target: Cell,
    ) -> Option<Vec<Edit>>;

    /// The edits that add floor to each row that is too short to hold one of `cells`.
    fn build_row_padding_edits(
        &self,
        _text: &str,
        _node: &PuzzleNode,
        _size: Size,
        _cells: &[Cell],
    ) -> Vec<Edit> {
        Vec::new()
    }

    /// The edits that take the walls on `cells` out of a valid puzzle.
    fn build_remove_walls_edits(&self, text: &str, node: &PuzzleNode, cells: &CellSet)
    -> Vec<Edit>;

    /// Formats a puzzle of `size` in the contest's exact form. `pieces` yields the segments in
    /// order.
    fn format_puzzle(&self, size: Size, pieces: &mut dyn Iterator<Item = (Tile, Cell)>) -> String;
}
