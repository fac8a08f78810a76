//! Flood fills that detect whether walls alone separate the head from the goal.

use super::bitboard::Bitboard;
use crate::puzzle::{Cell, Puzzle, Setup};

/// The number of layers between checks of `max_cells`, as counting cells is slow.
const LAYERS_PER_COUNT: usize = 16;

/// The result of a flood fill over the floor.
enum FloodFillResult {
    /// The fill reached the target cell.
    Connected,
    /// The region has this many cells, and does not contain the target cell.
    Enclosed(usize),
    /// The region has more than `max_cells` cells.
    TooLarge,
}

/// Flood-fills the floor of `setup` from `start`, until it reaches `target` or exceeds `max_cells`.
fn flood_fill_until_target(
    board: &mut Bitboard,
    setup: &Setup,
    start: Cell,
    target: Cell,
    max_cells: usize,
) -> FloodFillResult {
    board.load_setup(setup);
    board.start_search(start);
    let target = board.cell_to_bit_position(target);
    for layer_count in 1..=max_cells {
        if board.is_reached(target) {
            return FloodFillResult::Connected;
        }
        let is_exhausted = !board.expand_bfs_layer();
        if (is_exhausted || layer_count % LAYERS_PER_COUNT == 0)
            && board.count_reached() > max_cells
        {
            break;
        }
        if is_exhausted {
            return FloodFillResult::Enclosed(board.count_reached());
        }
    }
    FloodFillResult::TooLarge
}

/// Returns whether the goal is enclosed in a small region of a large board. A search from the head
/// would have to visit the rest of the board to prove that.
pub fn is_goal_enclosed(board: &mut Bitboard, Puzzle { setup, goal }: Puzzle) -> bool {
    // Small enough to add little to a search from the head, and nothing on a contest's board.
    let max_cells = setup.size().area() / 512;
    max_cells > 0
        && matches!(
            flood_fill_until_target(board, setup, goal, setup.head(), max_cells),
            FloodFillResult::Enclosed(_)
        )
}

/// Returns the walls around the smaller of the goal's and the head's regions, in row-major order.
/// `None` if both are in the same region.
pub fn find_separating_walls(Puzzle { setup, goal }: Puzzle) -> Option<Vec<Cell>> {
    let mut goal_region = Bitboard::default();
    let mut head_region = Bitboard::default();
    let FloodFillResult::Enclosed(goal_cell_count) =
        flood_fill_until_target(&mut goal_region, setup, goal, setup.head(), usize::MAX)
    else {
        return None;
    };
    let smaller_region = match flood_fill_until_target(
        &mut head_region,
        setup,
        setup.head(),
        goal,
        goal_cell_count - 1,
    ) {
        FloodFillResult::Enclosed(_) => head_region,
        FloodFillResult::Connected | FloodFillResult::TooLarge => goal_region,
    };
    let mut walls = smaller_region.filter_cells_adjacent_to_reached(setup.walls());
    walls.sort_unstable();
    Some(walls)
}
