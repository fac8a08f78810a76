//! The meaning of a puzzle's text: the parts that all notations share.
//!
//! Lowering checks the header, the shape of the body, its characters, and then the snake and the
//! goal. It stops after the first stage that fails, so that one typo gives one error.

use super::error::{Quantity, SyntaxError, SyntaxErrorKind};
use super::token::PuzzleToken;
use super::tree::{Header, HeaderKind};
use crate::diagnostic::Span;
use crate::puzzle::{Cell, Setup, Size};

/// The maximum number of rows or columns of a board.
pub const MAX_BOARD_SIDE: usize = 1_000;
/// The maximum number of segments of a snake.
pub const MAX_SEGMENTS: usize = 10_000;

/// The parts of a puzzle that its text determines, and the errors in the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoweredPuzzle {
    pub size: Size,
    /// Present if the board and the snake are valid, even if the goal is not.
    pub setup: Option<Setup>,
    pub goal: Option<Cell>,
    pub errors: Vec<SyntaxError>,
}

impl LoweredPuzzle {
    pub fn from_errors(size: Size, errors: Vec<SyntaxError>) -> Self {
        Self { size, errors, ..Self::default() }
    }

    pub fn is_valid(&self) -> bool {
        self.setup.is_some() && self.goal.is_some()
    }
}

impl Quantity {
    pub const fn get_max_value(self) -> usize {
        match self {
            Self::Rows | Self::Columns => MAX_BOARD_SIDE,
            Self::Segments => MAX_SEGMENTS,
            Self::Stones => MAX_BOARD_SIDE * MAX_BOARD_SIDE,
        }
    }
}

/// Validates `header`, and returns the size that it declares.
#[inline]
pub fn validate_header_and_get_size(header: &Header) -> Result<Size, SyntaxError> {
    let validate_field = |token: PuzzleToken, quantity: Quantity, min| match token.as_number() {
        Some(number) if number as usize > quantity.get_max_value() => {
            Err(SyntaxErrorKind::TooMany(quantity).with_span(token.span))
        }
        Some(number) if number >= min => Ok(number as u16),
        _ => Err(SyntaxErrorKind::BadSize(quantity).with_span(token.span)),
    };
    match header.kind {
        HeaderKind::Missing => Err(SyntaxErrorKind::MissingHeader.with_span(header.span)),
        HeaderKind::Malformed => Err(SyntaxErrorKind::MalformedHeader.with_span(header.span)),
        HeaderKind::Fields { rows, cols, length } => {
            let rows = validate_field(rows, Quantity::Rows, 1)?;
            let cols = validate_field(cols, Quantity::Columns, 1)?;
            length.map(|length| validate_field(length, Quantity::Segments, 0)).transpose()?;
            Ok(Size { rows, cols })
        }
    }
}

/// Returns an error for each break in `snake`. A misplaced segment causes two breaks, and two
/// swapped segments three, so breaks that are this close count as one.
pub fn find_nonadjacent_segment_errors(
    snake: &[Cell],
    get_segment_span: impl Fn(usize) -> Span,
) -> Vec<SyntaxError> {
    let mut errors = Vec::new();
    let mut index = 1;
    while index < snake.len() {
        if !snake[index].touches(snake[index - 1]) {
            errors.push(
                SyntaxErrorKind::BrokenSnake(index)
                    .with_span(get_segment_span(index))
                    .with_related([get_segment_span(index - 1)]),
            );
            index += 2;
        }
        index += 1;
    }
    errors
}
