//! Decides whether a set of floor cells contains a long cycle, by frontier dynamic programming.
//!
//! A sweep processes the cells in row-major order. The processed part of a cycle is a set of paths
//! whose ends cross the frontier. Planar paths do not cross, so those ends pair up like brackets.
//! For each pattern of ends, only the maximum cell count is stored. The cost is exponential in the
//! width of the floor, and linear in its length.

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::Budget;
use crate::puzzle::{Cell, Direction};

/// A frontier has one position per column, plus one.
const MAX_WIDTH: u16 = 31;
/// A sweep aborts above this many simultaneous frontiers, as it would exceed any budget.
const MAX_FRONTIERS: usize = 100_000;
const WORK_PER_FRONTIER: usize = 8;

/// The path end, if any, at one position of the frontier.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PathEnd {
    None,
    /// The left end of a path.
    Left,
    /// The right end of a path.
    Right,
}

/// The path ends, two bits each. For a cell in column `c`, position `c` is its left side and
/// position `c + 1` its top; after it is processed, they are its bottom and its right side.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Frontier(u64);

/// The maximum cell count of the paths behind each frontier.
type MaxLengthByFrontier = FxHashMap<Frontier, usize>;

impl Frontier {
    fn get_path_end_at(self, position: u16) -> PathEnd {
        match self.0 >> (2 * position) & 3 {
            0 => PathEnd::None,
            1 => PathEnd::Left,
            _ => PathEnd::Right,
        }
    }

    fn with_path_end_at(self, position: u16, end: PathEnd) -> Self {
        Self(self.0 & !(3 << (2 * position)) | (end as u64) << (2 * position))
    }

    /// Returns the first of `positions` that closes the bracket `end`, which immediately precedes
    /// them.
    fn find_other_path_end_position(
        self,
        end: PathEnd,
        mut positions: impl Iterator<Item = u16>,
    ) -> u16 {
        let mut depth = 1;
        let closes_bracket = |&position: &u16| {
            match self.get_path_end_at(position) {
                PathEnd::None => {}
                other if other == end => depth += 1,
                _ => depth -= 1,
            }
            depth == 0
        };
        positions.find(closes_bracket).expect("every path has two ends")
    }

    /// The last position of a row becomes the first of the next; both are empty.
    fn shift_to_next_row(self) -> Self {
        Self(self.0 << 2)
    }
}

/// False proves that no cycle within the connected `floor` has `length` cells or more.
pub fn may_contain_long_cycle(floor: &[Cell], length: usize, budget: &mut Budget) -> bool {
    // The sweep does not count a step and its reverse as a cycle.
    let Some(cells) = translate_and_transpose_cells(floor).filter(|_| length > 2) else {
        return true;
    };
    let floor_set: FxHashSet<Cell> = cells.iter().copied().collect();
    let mut lengths = MaxLengthByFrontier::from_iter([(Frontier::default(), 0)]);
    let mut row = 0;
    for (index, &cell) in cells.iter().enumerate() {
        budget.charge_work(WORK_PER_FRONTIER * lengths.len());
        if budget.is_spent() || lengths.len() > MAX_FRONTIERS {
            return true;
        }
        let starts_row = std::mem::replace(&mut row, cell.row) != cell.row;
        let remaining_cells = cells.len() - index - 1;
        let [can_go_down, can_go_right] = [Direction::Down, Direction::Right]
            .map(|direction| floor_set.contains(&cell.step(direction)));
        let mut next_lengths =
            MaxLengthByFrontier::with_capacity_and_hasher(lengths.len(), Default::default());
        let mut record_frontier = |frontier: Frontier, cell_count: usize| {
            if cell_count + remaining_cells >= length {
                let max_length = next_lengths.entry(frontier).or_default();
                *max_length = cell_count.max(*max_length);
            }
        };
        let (left, top) = (cell.col, cell.col + 1);
        for (frontier, cell_count) in lengths {
            let frontier = if starts_row { frontier.shift_to_next_row() } else { frontier };
            let cleared =
                frontier.with_path_end_at(left, PathEnd::None).with_path_end_at(top, PathEnd::None);
            match (frontier.get_path_end_at(left), frontier.get_path_end_at(top)) {
                (PathEnd::None, PathEnd::None) => {
                    record_frontier(cleared, cell_count);
                    if can_go_down && can_go_right {
                        record_frontier(
                            cleared
                                .with_path_end_at(left, PathEnd::Left)
                                .with_path_end_at(top, PathEnd::Right),
                            cell_count + 1,
                        );
                    }
                }
                (end, PathEnd::None) | (PathEnd::None, end) => {
                    if can_go_down {
                        record_frontier(cleared.with_path_end_at(left, end), cell_count + 1);
                    }
                    if can_go_right {
                        record_frontier(cleared.with_path_end_at(top, end), cell_count + 1);
                    }
                }
                // Two paths join, and their far ends become a pair.
                (PathEnd::Left, PathEnd::Left) => {
                    let matching_position =
                        cleared.find_other_path_end_position(PathEnd::Left, top + 1..=MAX_WIDTH);
                    record_frontier(
                        cleared.with_path_end_at(matching_position, PathEnd::Left),
                        cell_count + 1,
                    );
                }
                (PathEnd::Right, PathEnd::Right) => {
                    let matching_position =
                        cleared.find_other_path_end_position(PathEnd::Right, (0..left).rev());
                    record_frontier(
                        cleared.with_path_end_at(matching_position, PathEnd::Right),
                        cell_count + 1,
                    );
                }
                (PathEnd::Right, PathEnd::Left) => record_frontier(cleared, cell_count + 1),
                // A path closes. It is the cycle only if there is no other path.
                (PathEnd::Left, PathEnd::Right) => {
                    if cleared == Frontier::default() && cell_count + 1 >= length {
                        return true;
                    }
                }
            }
        }
        lengths = next_lengths;
    }
    false
}

/// Returns `floor` translated to the origin, transposed if it is wider than high, and sorted in
/// row-major order. `None` if its width still exceeds `MAX_WIDTH`.
fn translate_and_transpose_cells(floor: &[Cell]) -> Option<Vec<Cell>> {
    let rows = floor.iter().map(|cell| cell.row);
    let cols = floor.iter().map(|cell| cell.col);
    let (top, left) = (rows.clone().min()?, cols.clone().min()?);
    let (height, width) = (rows.max()? - top + 1, cols.max()? - left + 1);
    if height.min(width) > MAX_WIDTH {
        return None;
    }
    let normalize_cell = |cell: &Cell| {
        let (row, col) = (cell.row - top, cell.col - left);
        if width > height { Cell::new(col, row) } else { Cell::new(row, col) }
    };
    let mut cells: Vec<Cell> = floor.iter().map(normalize_cell).collect();
    cells.sort_unstable();
    Some(cells)
}
