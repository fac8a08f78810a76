//! The sizes that a contest or a request allows.

use std::ops::RangeInclusive;

use super::{Setup, Size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    pub rows: RangeInclusive<u32>,
    pub cols: RangeInclusive<u32>,
    /// The number of segments of the snake.
    pub lengths: RangeInclusive<u32>,
}

impl Limits {
    pub fn min_snake_length(&self) -> usize {
        *self.lengths.start() as usize
    }

    pub fn max_snake_length(&self) -> usize {
        *self.lengths.end() as usize
    }

    pub fn max_board_size(&self) -> Size {
        Size { rows: *self.rows.end() as u16, cols: *self.cols.end() as u16 }
    }

    pub fn allows_snake_length(&self, length: usize) -> bool {
        (self.min_snake_length()..=self.max_snake_length()).contains(&length)
    }

    pub fn allows_board_size(&self, size: Size) -> bool {
        self.rows.contains(&size.rows.into()) && self.cols.contains(&size.cols.into())
    }

    /// Whether the board of `setup` is allowed, and its snake is not too long.
    pub fn allows_size_and_max_length(&self, setup: &Setup) -> bool {
        self.allows_board_size(setup.size()) && setup.snake().len() <= self.max_snake_length()
    }

    pub fn is_within(&self, outer: &Self) -> bool {
        let is_subrange = |inner: &RangeInclusive<u32>, outer: &RangeInclusive<u32>| {
            outer.contains(inner.start()) && outer.contains(inner.end())
        };
        is_subrange(&self.rows, &outer.rows)
            && is_subrange(&self.cols, &outer.cols)
            && is_subrange(&self.lengths, &outer.lengths)
    }
}
