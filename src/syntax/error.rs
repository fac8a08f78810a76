//! Syntax errors as data. `report` formats their messages, and `fix` builds their quick fixes.

use smallvec::SmallVec;

use crate::diagnostic::{Code, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub span: Span,
    /// The other spans involved.
    pub related: SmallVec<[Span; 2]>,
}

/// What a number in a header or a list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Rows,
    Columns,
    Segments,
    Stones,
}

/// Rows and segments are zero-based indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    NotText,
    StrayText,
    MistypedTerminator,
    AfterTerminator,
    MisplacedExpectation,
    /// `// expect` follows `0 0 0`.
    UnreadExpectation,
    MisspeltExpectation,

    MissingHeader,
    MalformedHeader,
    BadSize(Quantity),
    TooMany(Quantity),

    TextInBody,
    /// The body's count of `quantity` differs from `declared`.
    CountMismatch {
        quantity: Quantity,
        declared: usize,
        actual: usize,
    },
    RowWidth {
        row: usize,
        declared: usize,
        actual: usize,
    },
    SplitRow(usize),
    JoinedRows(usize),
    /// A line of a coordinate list has this count of numbers instead of two.
    NotAPair(usize),
    MissingStoneCount,
    /// A case has the correct numbers, but its line breaks are at the wrong positions.
    SplitCase,

    /// `related` has the other occurrences of the same character.
    UnknownTile,
    BadNumber,

    MissingSnake,
    /// The segments from `first` to `last` are missing.
    MissingSegments {
        first: usize,
        last: usize,
    },
    DuplicateSegment(usize),
    /// The segment is not next to the one before it.
    BrokenSnake(usize),
    /// A segment, or else a stone, is on the segment `under`.
    Overlap {
        segment: Option<usize>,
        under: usize,
    },
    /// `related` has the other pairs that are off the board.
    OutOfBounds,
    MissingApple,
    ExtraApple,
    BlockedExit,
    DuplicateStone,
}

impl SyntaxErrorKind {
    pub fn with_span(self, span: Span) -> SyntaxError {
        SyntaxError { kind: self, span, related: SmallVec::new() }
    }
}

impl SyntaxError {
    pub fn with_related(mut self, spans: impl IntoIterator<Item = Span>) -> Self {
        self.related.extend(spans);
        self
    }

    pub fn code(&self) -> Code {
        use SyntaxErrorKind::*;
        match self.kind {
            NotText | TextInBody => Code::UnexpectedText,
            StrayText => Code::StrayText,
            MistypedTerminator => Code::MissingTerminator,
            AfterTerminator => Code::AfterTerminator,
            MisplacedExpectation | UnreadExpectation | MisspeltExpectation => Code::BadAnswer,
            MissingHeader => Code::MissingHeader,
            MalformedHeader | BadSize(_) => Code::BadHeader,
            TooMany(_) => Code::TooLarge,
            CountMismatch { quantity: Quantity::Rows, .. } => Code::RowCount,
            CountMismatch { quantity: Quantity::Columns, .. } => Code::RowWidth,
            RowWidth { .. } | SplitRow(_) | JoinedRows(_) => Code::RowWidth,
            CountMismatch { .. } | NotAPair(_) | MissingStoneCount | SplitCase => {
                Code::CountMismatch
            }
            UnknownTile => Code::UnknownTile,
            BadNumber => Code::BadNumber,
            MissingSnake => Code::MissingSnake,
            MissingSegments { .. } => Code::MissingSegment,
            DuplicateSegment(_) => Code::DuplicateSegment,
            BrokenSnake(_) => Code::BrokenSnake,
            Overlap { .. } => Code::Overlap,
            OutOfBounds => Code::OutOfBounds,
            MissingApple => Code::MissingApple,
            ExtraApple => Code::ExtraApple,
            BlockedExit => Code::BlockedExit,
            DuplicateStone => Code::DuplicateStone,
        }
    }

    /// Returns whether the error prevents solving its puzzle.
    pub fn is_fatal(&self) -> bool {
        self.code().group().is_fatal()
    }
}
