//! The single walls whose removal makes an unsolvable puzzle solvable.

use super::bfs::{DistanceMap, UNREACHABLE};
use super::budget::Budget;
use super::grid::{SearchGrid, WALL};
use super::obstacle::filter_cells_adjacent_to_region;
use super::solve::solve;
use super::verdict::Verdict;
use crate::puzzle::{Cell, Puzzle};

/// Without `wall`, the puzzle takes exactly `moves`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WallOpening {
    pub moves: u32,
    pub wall: Cell,
}

/// Finds the openings that can be proven within `budget`, sorted by move count.
pub fn find_solving_wall_removals(puzzle: Puzzle, budget: &mut Budget) -> Vec<WallOpening> {
    let (mut grid, snake) = SearchGrid::build_grid_and_snake_indices(puzzle.setup);
    let goal = grid.cell_to_index(puzzle.goal);
    let goal_region = DistanceMap::from_start(&mut grid, goal);
    if goal_region.get_distance(snake[0]) < UNREACHABLE {
        // The snake never gets past its own body, so only walls on this side of it can help.
        grid.block_snake_cells(&snake);
    }
    let head_region = DistanceMap::from_start(&mut grid, snake[0]);
    budget.charge_work(2 * grid.padded_cell_count());
    let goal_region_walls =
        filter_cells_adjacent_to_region(&grid, &goal_region, puzzle.setup.walls());
    let mut walls = filter_cells_adjacent_to_region(&grid, &head_region, &goal_region_walls);
    let has_multiple_exits = |&wall: &Cell| {
        let neighbours = grid.get_neighbours(grid.cell_to_index(wall));
        neighbours.iter().filter(|&&next| grid.get_earliest_entry_move(next) != WALL).count() > 1
    };
    walls.retain(has_multiple_exits);
    // Try the most likely walls first, in case `budget` runs out.
    walls.sort_by_key(|wall| wall.distance(puzzle.setup.head()) + wall.distance(puzzle.goal));

    let mut openings = Vec::new();
    for wall in walls {
        if budget.is_spent() {
            break;
        }
        let setup = &puzzle.setup.without_wall(wall);
        if let Verdict::Solved(route) =
            budget.run_with_budget_fraction(|share| solve(Puzzle { setup, ..puzzle }, share))
        {
            openings.push(WallOpening { moves: route.moves(), wall });
        }
    }
    openings.sort_unstable();
    openings
}
