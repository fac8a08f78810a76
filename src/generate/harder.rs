//! Changes a puzzle's walls so that it takes more moves.

use crate::puzzle::OwnedPuzzle;
use fastrand::Rng;

use super::anneal::optimize_puzzle_by_annealing;
use super::level::GeneratedLevel;
use super::mutate::MutationScope;
use super::objective::{Objective, TargetVerdict};
use super::shapes::MAX_SIDE;
use crate::puzzle::{Cell, Puzzle, Setup};
use crate::solver::{Budget, solve};
use crate::syntax::Dialect;

const ANNEALING_STEPS: u32 = 12_000;
/// Work limit of the search, as a contest-size puzzle comes with an unlimited budget.
const MAX_WORK: u64 = 15_000_000;

/// Changes only the walls to increase the move count, and reverts each change that adds no move.
///
/// `None` if the puzzle is not proven solvable, if it has more than [`MAX_BOARD_SIDE`] rows or columns,
/// if nothing harder is found, or if `budget` is cancelled. The same puzzle gives the same result.
pub fn generate_harder_level(
    dialect: Dialect,
    puzzle: Puzzle,
    budget: Budget,
) -> Option<GeneratedLevel> {
    let size = puzzle.setup.size();
    if !dialect.rules().has_walls || u32::from(size.rows.max(size.cols)) > MAX_SIDE {
        return None;
    }
    let mut search_budget = create_capped_half_budget(budget);
    let mut undo_budget = create_capped_half_budget(budget);
    let original_moves = solve(puzzle, &mut search_budget).answer()??;
    let original = OwnedPuzzle { setup: puzzle.setup.clone(), goal: puzzle.goal };
    let objective = Objective::new(dialect, TargetVerdict::MaxMoves);
    let mut rng = Rng::with_seed(0);
    let best = optimize_puzzle_by_annealing(
        original,
        &objective,
        MutationScope::Walls,
        ANNEALING_STEPS,
        &mut rng,
        &mut search_budget,
    )?;

    let mut level = GeneratedLevel { puzzle: best.puzzle, moves: best.rating.moves };
    for cell in find_changed_walls(puzzle.setup, &level.puzzle.setup) {
        let reverted = toggle_wall(dialect, &level.puzzle, cell)?;
        let moves = solve(reverted.as_puzzle(), &mut undo_budget).answer().flatten();
        if moves >= level.moves {
            level = GeneratedLevel { puzzle: reverted, moves };
        }
    }
    (level.moves > Some(original_moves) && !budget.is_cancelled()).then_some(level)
}

/// The cells that are a wall on just one of two boards of the same size.
pub fn find_changed_walls(old: &Setup, new: &Setup) -> Vec<Cell> {
    let (old_walls, new_walls) = (old.to_wall_set(), new.to_wall_set());
    old.size()
        .cells()
        .filter(|&cell| old_walls.contains(cell) != new_walls.contains(cell))
        .collect()
}

/// Half of `budget`, and no more than [`MAX_WORK`]. It is cancelled when `budget` is.
fn create_capped_half_budget(mut budget: Budget) -> Budget {
    let work = (budget.remaining_work() / 2).min(MAX_WORK);
    // A `usize` may be too narrow to spend it all at once.
    while budget.remaining_work() > work {
        budget.charge_work(usize::try_from(budget.remaining_work() - work).unwrap_or(usize::MAX));
    }
    budget
}

fn toggle_wall(
    dialect: Dialect,
    OwnedPuzzle { setup, goal }: &OwnedPuzzle,
    cell: Cell,
) -> Option<OwnedPuzzle> {
    let mut walls = setup.without_wall(cell).walls().to_vec();
    if walls.len() == setup.walls().len() {
        walls.push(cell);
    }
    dialect.rules().build_puzzle(setup.size(), walls, setup.snake().to_vec(), *goal)
}
