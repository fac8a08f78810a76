//! A generated puzzle with its answer.

use crate::puzzle::{Cell, OwnedPuzzle};
use crate::solver::{Budget, solve};
use crate::syntax::{Dialect, answers};

/// The goal of every Holedox case.
pub const EXIT: Cell = Cell::new(0, 0);

/// A finished puzzle with its proven answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedLevel {
    pub puzzle: OwnedPuzzle,
    /// `None` if it is unsolvable.
    pub moves: Option<u32>,
}

impl GeneratedLevel {
    /// Solves a puzzle that is within its contest's limits, where the solver needs no budget.
    pub fn from_solving_puzzle(puzzle: OwnedPuzzle) -> Self {
        let answer = solve(puzzle.as_puzzle(), &mut Budget::new(u64::MAX)).answer();
        let moves = answer.expect("a puzzle of a contest's size is always decided");
        Self { puzzle, moves }
    }

    /// Returns the answer that the judge expects.
    pub fn to_judge_answer(&self, dialect: Dialect) -> i64 {
        answers::to_judge_answer(dialect, self.moves)
    }
}
