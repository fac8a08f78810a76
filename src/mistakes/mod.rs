//! The classic mistakes of contest solutions, and which of them a puzzle catches.

pub mod flood;
mod kind;
mod merging;
mod simulator;
#[cfg(test)]
mod tests;

pub use kind::Mistake;
pub use simulator::MistakeSimulator;

use crate::puzzle::Puzzle;
use crate::solver::Budget;
use crate::syntax::Dialect;

/// What is proven about the mistakes that a dialect allows. The puzzle does not catch the others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaughtMistakes {
    /// A solution with one of these is wrong, whichever order it tries the directions in.
    pub caught: Vec<Mistake>,
    /// The budget ran out before a proof either way.
    pub undecided: Vec<Mistake>,
}

/// Finds the mistakes that `puzzle` catches, in the order of [`Mistake::ALL`].
pub fn find_mistakes_exposed_by_puzzle(
    dialect: Dialect,
    puzzle: Puzzle,
    budget: &mut Budget,
) -> CaughtMistakes {
    let simulator = MistakeSimulator::new(dialect, puzzle, budget);
    let mut catches = CaughtMistakes::default();
    for mistake in Mistake::list_catchable(dialect) {
        match simulator.and_then(|simulator| {
            budget.run_with_budget_fraction(|share| simulator.catches_mistake(mistake, share))
        }) {
            Ok(true) => catches.caught.push(mistake),
            Ok(false) => {}
            Err(_) => catches.undecided.push(mistake),
        }
    }
    catches
}
