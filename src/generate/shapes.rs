//! The boards and the lengths that a search may use.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::random::sample_random_index_below;
use crate::mistakes::Mistake;
use crate::puzzle::{Limits, Size};
use crate::syntax::Dialect;
use crate::syntax::answers::has_move_count_answers;

/// Maximum row or column count. A search needs a step per cell, and each step gets slower too.
pub const MAX_SIDE: u32 = 50;
/// Maximum segment count, limited by the available digits and letters.
pub const MAX_LENGTH: u32 = 35;

/// Boards, each with room for the shortest of the snakes. There is at least one.
#[derive(Clone, Debug)]
pub struct ShapeSet {
    /// The smallest first.
    sizes: Vec<Size>,
    lengths: RangeInclusive<u32>,
    /// The cells that the snake may not cover: one for an apple, none for an exit.
    reserved_cells: u32,
}

impl ShapeSet {
    /// `None` if no board has room for a snake.
    pub fn new(dialect: Dialect, limits: &Limits) -> Option<Self> {
        let Limits { rows, cols, lengths } = limits.clone();
        let sizes_with_rows = |rows| cols.clone().map(move |cols| Size { rows, cols: cols as u16 });
        let mut sizes: Vec<Size> = rows.flat_map(|rows| sizes_with_rows(rows as u16)).collect();
        sizes.sort_by_key(|size| size.area());
        Self { sizes, lengths, reserved_cells: u32::from(dialect.rules().has_apple()) }
            .filter_board_sizes(|_| true)
    }

    pub fn from_dialect(dialect: Dialect) -> Self {
        Self::new(dialect, dialect.limits()).expect("a contest has valid puzzles")
    }

    /// Keeps the sizes for which `keep` is true. Returns `None` if none is left.
    pub fn filter_board_sizes(&self, keep: impl Fn(Size) -> bool) -> Option<Self> {
        let has_room =
            |size: Size| size.area() as u32 >= self.lengths.start() + self.reserved_cells;
        let sizes: Vec<Size> =
            self.sizes.iter().copied().filter(|&size| has_room(size) && keep(size)).collect();
        (!sizes.is_empty()).then(|| Self { sizes, ..self.clone() })
    }

    pub fn restrict_to_snake_length(&self, length: usize) -> Option<Self> {
        let length = Some(length as u32).filter(|length| self.lengths.contains(length))?;
        Self { lengths: length..=length, ..self.clone() }.filter_board_sizes(|_| true)
    }

    /// Keeps the shapes that can catch `mistake`. The error describes the missing requirement.
    pub fn restrict_to_shapes_catching_mistake(
        &self,
        mistake: Mistake,
        dialect: Dialect,
    ) -> Result<Self, String> {
        let with_length = |length| {
            self.restrict_to_snake_length(length)
                .ok_or_else(|| format!("a snake of {length} segments"))
        };
        match mistake {
            Mistake::Neck if has_move_count_answers(dialect) => with_length(2),
            // With a second row and column, two segments can always turn around.
            Mistake::Neck => with_length(2)?
                .filter_board_sizes(|size| size.rows.min(size.cols) == 1)
                .ok_or_else(|| "a board of one row or one column".to_owned()),
            Mistake::ShortSnake => with_length(dialect.limits().max_snake_length()),
            Mistake::RowStride => self
                .filter_board_sizes(|size| (2..size.cols).contains(&size.rows))
                .ok_or_else(|| "more columns than rows, and at least 2 rows".to_owned()),
            Mistake::MoveCap => self
                .filter_board_sizes(|size| size.rows.min(size.cols) > 1)
                .ok_or_else(|| "at least 2 rows and 2 columns".to_owned()),
            _ => Ok(self.clone()),
        }
    }

    pub fn min_size(&self) -> Size {
        self.sizes[0]
    }

    pub fn max_size(&self) -> Size {
        self.sizes[self.sizes.len() - 1]
    }

    pub fn sample_board_size(&self, rng: &mut Rng) -> Size {
        self.sizes[sample_random_index_below(self.sizes.len(), rng)]
    }

    /// Returns the size with the lowest `cost` among `sample_count` random sizes.
    pub fn choose_cheapest_sampled_size(
        &self,
        sample_count: usize,
        cost: impl Fn(Size) -> usize,
        rng: &mut Rng,
    ) -> Size {
        let samples = (0..sample_count).map(|_| self.sample_board_size(rng));
        samples.min_by_key(|&size| cost(size)).unwrap_or(self.min_size())
    }

    /// A length that fits the board, and covers no more than `max_cover` cells if one can.
    pub fn sample_snake_length(&self, size: Size, max_cover: usize, rng: &mut Rng) -> usize {
        let available_cells = (size.area() as u32 - self.reserved_cells).min(max_cover as u32);
        let (min, max) = (*self.lengths.start(), *self.lengths.end());
        rng.u32(min..=available_cells.clamp(min, max)) as usize
    }
}
