//! Boards, snakes, routes and the rules of movement. Independent of any text format.

mod cell;
mod cell_set;
mod game;
mod limits;
mod route;
mod rules;
mod setup;
mod symmetry;
#[cfg(test)]
mod tests;

pub use cell::{Cell, Direction, Size};
pub use cell_set::{
    CellSet, TILE_SIDE, TileMasks, for_each_cell_in_bitmask, iter_bitmask_tile_origins,
};
pub use game::{GameState, IllegalMove, PlaybackOutcome, PlaybackResult};
pub use limits::Limits;
pub use route::Route;
pub use rules::GameRules;
pub use setup::{Flaw, Piece, Setup, TailRule};
pub use symmetry::Symmetry;

/// A snake on its board, and the cell that its head must reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle<'a> {
    /// The board and the snake.
    pub setup: &'a Setup,
    /// The apple or the exit. A goal on a wall or off the board cannot be reached.
    pub goal: Cell,
}

impl Puzzle<'_> {
    /// Whether every move of `route` is legal and the last one leaves the head on the goal.
    pub fn is_solved_by(&self, route: &Route) -> bool {
        self.setup.replay(route).is_some_and(|snake| snake[0] == self.goal)
    }
}

/// A [`Puzzle`] that owns its board and its snake.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OwnedPuzzle {
    /// The board and the snake.
    pub setup: Setup,
    /// The apple or the exit.
    pub goal: Cell,
}

impl OwnedPuzzle {
    /// Borrows the puzzle, as the solver takes it.
    pub fn as_puzzle(&self) -> Puzzle<'_> {
        Puzzle { setup: &self.setup, goal: self.goal }
    }

    /// The same puzzle with only the walls for which `predicate` is true, in reading order.
    pub(crate) fn filter_walls(&self, predicate: impl Fn(&Cell) -> bool) -> Self {
        let Self { setup, goal } = self;
        let mut walls: Vec<Cell> = setup.walls().iter().copied().filter(predicate).collect();
        walls.sort_unstable();
        let setup = Setup::new(setup.size(), walls, setup.snake().to_vec(), setup.rule());
        Self { setup: setup.expect("a valid setup stays valid with fewer walls"), goal: *goal }
    }
}

impl From<Puzzle<'_>> for OwnedPuzzle {
    fn from(puzzle: Puzzle) -> Self {
        Self { setup: puzzle.setup.clone(), goal: puzzle.goal }
    }
}
