//! Computes the minimum move count to every cell in one pass.
//!
//! A cell that starts out as floor takes one move more than its nearest neighbour: the route to
//! that neighbour cannot have used the cell, or the cell would be nearer still. So only the cells
//! under the snake can need a search, and one search gives the rest.

use std::collections::{BTreeMap, HashSet};

use super::budget::Budget;
use super::grid::{CellIndex, FLOOR, SearchGrid, WALL};
use super::solve::solve;
use super::verdict::Verdict;
use crate::puzzle::{Cell, Puzzle, Setup, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reachability {
    Moves(u32),
    /// Proven out of reach, or a wall.
    Unreachable,
    Undecided,
}

pub struct ReachabilityMap {
    size: Size,
    cells: Vec<Reachability>,
}

/// The cells scheduled for one move number, as an exact count (`proven`) or a lower bound
/// (`lower_bounded`).
#[derive(Default)]
struct ScheduledCells {
    proven: Vec<CellIndex>,
    lower_bounded: Vec<CellIndex>,
    /// Body cells that become free on this move, and are adjacent to a cell reached earlier.
    freed: Vec<CellIndex>,
}

impl ReachabilityMap {
    pub fn from_setup(setup: &Setup, budget: &mut Budget) -> Self {
        let (mut grid, snake) = SearchGrid::build_grid_and_snake_indices(setup);
        grid.block_snake_cells(&snake[..]);
        grid.free_at[snake[0] as usize] = FLOOR;
        let size = setup.size();
        let mut cells = vec![Reachability::Unreachable; size.area()];
        let mut searched_cells = HashSet::new();
        let mut schedule = BTreeMap::from([(
            0,
            ScheduledCells { proven: vec![snake[0]], ..ScheduledCells::default() },
        )]);

        while let Some((time, scheduled)) = schedule.pop_first() {
            let proven = scheduled.proven.iter().map(|&cell| (cell, Reachability::Moves(time)));
            let freed = scheduled.freed.iter().map(|&cell| (cell, Reachability::Unreachable));
            let lower_bounded =
                scheduled.lower_bounded.iter().map(|&cell| (cell, Reachability::Undecided));
            for (cell, mut reach) in proven.chain(freed).chain(lower_bounded) {
                if grid.get_earliest_entry_move(cell) == WALL {
                    continue;
                }
                if reach == Reachability::Unreachable {
                    if !searched_cells.insert(cell) {
                        continue;
                    }
                    let (at_least, solved_reach) =
                        solve_with_cell_as_goal(setup, grid.index_to_cell(cell), time, budget);
                    if solved_reach == Reachability::Unreachable {
                        grid.free_at[cell as usize] = WALL;
                        continue;
                    } else if at_least > time {
                        grid.free_at[cell as usize] = at_least;
                        schedule.entry(at_least).or_default().push_cell(cell, solved_reach);
                        continue;
                    }
                    reach = solved_reach;
                }
                if grid.get_earliest_entry_move(cell) > time {
                    continue;
                }
                grid.free_at[cell as usize] = WALL;
                cells[size.index(grid.index_to_cell(cell))] = reach;
                for next in grid.get_neighbours(cell) {
                    match grid.get_earliest_entry_move(next) {
                        WALL => {}
                        free_at if free_at <= time + 1 => {
                            schedule.entry(time + 1).or_default().push_cell(next, reach)
                        }
                        free_at => schedule.entry(free_at).or_default().freed.push(next),
                    }
                }
            }
        }
        Self { size, cells }
    }

    pub fn get_reachability(&self, cell: Cell) -> Reachability {
        self.cells[self.size.index(cell)]
    }
}

impl ScheduledCells {
    fn push_cell(&mut self, cell: CellIndex, reach: Reachability) {
        if reach == Reachability::Undecided {
            self.lower_bounded.push(cell);
        } else {
            self.proven.push(cell);
        }
    }
}

/// Solves for `goal`, which needs `at_least` moves or more. Returns a lower bound on its move
/// count, and its reachability.
fn solve_with_cell_as_goal(
    setup: &Setup,
    goal: Cell,
    at_least: u32,
    budget: &mut Budget,
) -> (u32, Reachability) {
    if budget.is_spent() {
        return (at_least, Reachability::Undecided);
    }
    match budget.run_with_budget_fraction(|share| solve(Puzzle { setup, goal }, share)) {
        Verdict::Solved(route) => (route.moves(), Reachability::Moves(route.moves())),
        Verdict::Unsolvable => (at_least, Reachability::Unreachable),
        Verdict::Undecided { at_least, .. } => (at_least, Reachability::Undecided),
    }
}
