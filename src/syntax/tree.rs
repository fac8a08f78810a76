//! The syntax tree. It records positions, and does not validate.

use super::tile::Tile;
use super::token::PuzzleToken;
use crate::diagnostic::Span;
use crate::puzzle::Cell;

/// Text that is outside every puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectionItem {
    pub kind: SectionItemKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionItemKind {
    /// Words or punctuation.
    Note,
    Title,
    /// The number of puzzles, at the top of a file.
    PuzzleCount(u32),
    /// Numbers or tiles that are left over.
    Stray,
    /// `0 0 0`.
    Terminator,
    /// A last line such as `0 0`.
    MistypedTerminator,
    /// The first line after `0 0 0` that is more than a note.
    AfterTerminator,
}

/// The text of one puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleNode {
    pub header: Header,
    /// The rows of a board, or the words of a list of coordinates.
    pub body: Vec<PuzzleToken>,
    /// Where the body ends, before any comment.
    pub end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Where there is no header, the first line of the body.
    pub span: Span,
    pub kind: HeaderKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderKind {
    /// It has the right number of words, though they may not be numbers.
    Fields {
        rows: PuzzleToken,
        cols: PuzzleToken,
        length: Option<PuzzleToken>,
    },
    Malformed,
    Missing,
}

impl Header {
    pub fn from_fields(rows: PuzzleToken, cols: PuzzleToken, length: Option<PuzzleToken>) -> Self {
        let span = rows.span.extend_to(length.unwrap_or(cols).span);
        Self { span, kind: HeaderKind::Fields { rows, cols, length } }
    }

    /// Returns the declared row count, column count and snake length, each `None` if invalid.
    #[inline]
    pub fn get_declared_sizes(&self) -> [Option<usize>; 3] {
        let HeaderKind::Fields { rows, cols, length } = self.kind else { return [None; 3] };
        let number = |field: PuzzleToken| field.as_number().map(|number| number as usize);
        let to_side = |field| number(field).filter(|&side| side > 0);
        [to_side(rows), to_side(cols), length.and_then(number)]
    }

    /// Where the body may start.
    pub fn get_body_start(&self) -> usize {
        (if self.kind == HeaderKind::Missing { self.span.start } else { self.span.end }) as usize
    }
}

/// A tile or a pair of coordinates, with its `cell` on the board and its `span` in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceTile {
    pub tile: Tile,
    pub cell: Cell,
    pub span: Span,
}
