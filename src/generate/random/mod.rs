//! Random puzzles, as initial states for the local search.

mod placement;

use fastrand::Rng;
use placement::{OccupancySet, WallDistribution, extend_self_avoiding_walk, place_snake_and_goal};
pub use placement::{sample_cell, sample_item, sample_random_index_below};

use super::level::EXIT;
use crate::puzzle::{Cell, CellSet, OwnedPuzzle, Size};
use crate::syntax::Dialect;

impl OccupancySet for CellSet {
    fn from_cells(size: Size, cells: &[Cell]) -> Self {
        CellSet::from_cells(size, cells)
    }

    fn mark_occupied(&mut self, cells: &[Cell]) {
        self.insert_all(cells);
    }

    fn is_occupied(&self, cell: Cell) -> bool {
        self.contains(cell)
    }
}

/// Samples a puzzle with any kind of walls that `dialect` allows. A board of `size` must have space
/// for a snake of `length` segments.
pub fn sample_puzzle(dialect: Dialect, size: Size, length: usize, rng: &mut Rng) -> OwnedPuzzle {
    const MAX_ATTEMPTS: usize = 30;
    let rules = dialect.rules();
    let distribution = if !rules.has_walls {
        WallDistribution::Scattered(0.0)
    } else if rng.u8(..4) == 0 {
        WallDistribution::Rooms(1, 4)
    } else {
        WallDistribution::Scattered(0.45)
    };
    let fixed_goal = (!rules.has_apple()).then_some(EXIT);
    let try_sample = |_| {
        let mut walls = distribution.sample_walls(size, rng);
        let (snake, goal) =
            place_snake_and_goal::<CellSet>(size, &mut walls, length, fixed_goal, rng)?;
        rules.build_puzzle(size, walls, snake, goal)
    };
    (0..MAX_ATTEMPTS)
        .find_map(try_sample)
        .unwrap_or_else(|| build_serpentine_puzzle(dialect, size, length))
}

/// Builds a puzzle without walls, with the goal in the top left cell and the snake on the last
/// `length` cells of the serpentine order.
pub fn build_serpentine_puzzle(dialect: Dialect, size: Size, length: usize) -> OwnedPuzzle {
    let mut snake: Vec<Cell> = iter_serpentine_cells(size).skip(size.area() - length).collect();
    snake.reverse();
    dialect
        .rules()
        .build_puzzle(size, Vec::new(), snake, EXIT)
        .expect("the board has space for the snake")
}

/// Iterates over all cells by row, in alternating directions, so consecutive cells are adjacent.
pub fn iter_serpentine_cells(size: Size) -> impl Iterator<Item = Cell> {
    size.cells().map(move |cell| {
        let col = if cell.row.is_multiple_of(2) { cell.col } else { size.cols - 1 - cell.col };
        Cell::new(cell.row, col)
    })
}

/// Extends `walk` to `length` cells by a random walk that backtracks out of dead ends. Returns
/// `None` if there is no space.
pub fn extend_random_walk(
    walk: &mut Vec<Cell>,
    length: usize,
    size: Size,
    occupied: CellSet,
    rng: &mut Rng,
) -> Option<()> {
    extend_self_avoiding_walk(walk, length, size, occupied, |cells| sample_item(cells, rng))
}
