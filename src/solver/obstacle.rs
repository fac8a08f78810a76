//! Why an unsolvable puzzle is unsolvable.

use super::bfs::{DistanceMap, UNREACHABLE};
use super::grid::{CellIndex, SearchGrid};
use super::region::find_separating_walls;
use crate::puzzle::{Cell, Puzzle};

/// Step limit of the exhaustive search for a trapped snake's maximum move count.
const MAX_STEPS: u32 = 5_000;
/// Move limit of that search, which bounds the recursion depth.
const MAX_DEPTH: u32 = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// No floor leads to the goal.
    WalledOff { walls: Vec<Cell> },
    /// The snake has no legal move after at most `moves`, before it has moved its own length.
    Trapped { moves: u32, blockers: Vec<Cell> },
    /// The snake's body blocks the path, and no reachable loop is long enough for it to turn
    /// around.
    NoRoom { blockers: Vec<Cell> },
}

impl Obstacle {
    /// The reason for a puzzle that is proven unsolvable.
    ///
    /// A snake on a loop can go around until any way out is clear. So where floor joins the head
    /// and the goal, the snake can reach no such loop, and never enters a cell twice.
    pub fn from_puzzle(puzzle: Puzzle) -> Self {
        if let Some(walls) = find_separating_walls(puzzle) {
            return Self::WalledOff { walls };
        }
        let (mut grid, snake) = SearchGrid::build_grid_and_snake_indices(puzzle.setup);
        grid.block_snake_cells(&snake);
        let head_region = DistanceMap::from_start(&mut grid, snake[0]);
        let mut blockers =
            filter_cells_adjacent_to_region(&grid, &head_region, &puzzle.setup.snake()[1..]);
        match count_max_moves_until_trapped(&mut grid, snake[0], 0, &mut { MAX_STEPS }) {
            Some(moves) => {
                blockers.extend(filter_cells_adjacent_to_region(
                    &grid,
                    &head_region,
                    puzzle.setup.walls(),
                ));
                Self::Trapped { moves, blockers }
            }
            None => Self::NoRoom { blockers },
        }
    }

    /// The walls and segments that cause the obstacle.
    pub fn blocking_cells(&self) -> &[Cell] {
        match self {
            Self::WalledOff { walls: cells }
            | Self::Trapped { blockers: cells, .. }
            | Self::NoRoom { blockers: cells } => cells,
        }
    }
}

/// Returns the `cells` adjacent to a cell reached in `floor`, in row-major order.
pub(super) fn filter_cells_adjacent_to_region(
    grid: &SearchGrid,
    floor: &DistanceMap,
    cells: &[Cell],
) -> Vec<Cell> {
    let is_adjacent = |&cell: &Cell| {
        grid.get_neighbours(grid.cell_to_index(cell))
            .iter()
            .any(|&next| floor.get_distance(next) < UNREACHABLE)
    };
    let mut cells: Vec<Cell> = cells.iter().copied().filter(is_adjacent).collect();
    cells.sort_unstable();
    cells
}

/// Returns the snake's maximum move count, or `None` if it reaches `min_cycle_len` or `MAX_DEPTH`,
/// or `remaining_steps` runs out.
fn count_max_moves_until_trapped(
    grid: &mut SearchGrid,
    head: CellIndex,
    moves: u32,
    remaining_steps: &mut u32,
) -> Option<u32> {
    if moves >= grid.min_cycle_len.min(MAX_DEPTH) {
        return None;
    }
    *remaining_steps = remaining_steps.checked_sub(1)?;
    let mut max_moves = moves;
    for next in grid.get_neighbours(head) {
        let saved_free_at = grid.get_earliest_entry_move(next);
        if saved_free_at <= moves + 1 {
            grid.free_at[next as usize] = moves + 1 + grid.min_cycle_len;
            max_moves = max_moves.max(count_max_moves_until_trapped(
                grid,
                next,
                moves + 1,
                remaining_steps,
            )?);
            grid.free_at[next as usize] = saved_free_at;
        }
    }
    Some(max_moves)
}
