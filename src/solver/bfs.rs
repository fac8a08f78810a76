//! The distance of each cell, by breadth-first search.

use super::grid::{BfsMark, CellIndex, SearchGrid};
use crate::puzzle::Setup;

/// The distance of a cell that the search did not reach. Small sums with it do not overflow.
pub const UNREACHABLE: u32 = u32::MAX / 4;
// A shortest route is a simple path, a loop and another simple path, and a bound on the remaining
// moves is no longer. The sum of both must stay below `UNREACHABLE`.
const _: () = assert!(6 * Setup::MAX_AREA < UNREACHABLE as usize);

/// A cell index in the low 32 bits and its distance in the high 32, so that one store enqueues
/// both.
#[derive(Clone, Copy, Default)]
struct BfsQueueEntry(u64);

impl BfsQueueEntry {
    fn new(cell: CellIndex, distance: u32) -> Self {
        Self(u64::from(distance) << 32 | u64::from(cell))
    }

    fn cell(self) -> CellIndex {
        self.0 as CellIndex
    }

    fn distance(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// The BFS distance from a start cell to every other cell, over floor cells only.
#[derive(Default)]
pub struct DistanceMap {
    distances: Vec<u32>,
    /// Its first `len` entries are the cells reached, nearest first.
    queue: Vec<BfsQueueEntry>,
    len: usize,
}

impl DistanceMap {
    /// Computes the distances from `start` in newly allocated buffers.
    pub fn from_start(grid: &mut SearchGrid, start: CellIndex) -> Self {
        let mut distances = Self::default();
        distances.reset_for_grid(grid);
        distances.compute_distances_from(grid, start);
        distances
    }

    /// Clears the distances and resizes the buffers for `grid`.
    pub fn reset_for_grid(&mut self, grid: &SearchGrid) {
        self.distances.clear();
        self.distances.resize(grid.padded_cell_count(), UNREACHABLE);
        self.queue
            .resize(self.queue.len().max(grid.padded_cell_count() + 4), BfsQueueEntry::default());
        self.len = 0;
    }

    pub fn compute_distances_from(&mut self, grid: &mut SearchGrid, start: CellIndex) {
        self.compute_distances_with_filter(grid, start, |_, _| true);
    }

    /// Runs BFS from `start`. A cell for which `should_visit(cell, distance)` is false is not
    /// expanded, and stays `UNREACHABLE`.
    ///
    /// Walls defeat branch prediction, so the loop does not branch on them. The value written to a
    /// mark is independent of the value read, so there is no data dependency between cells.
    #[inline]
    pub fn compute_distances_with_filter(
        &mut self,
        grid: &mut SearchGrid,
        start: CellIndex,
        mut should_visit: impl FnMut(CellIndex, u32) -> bool,
    ) {
        let distances = &mut self.distances[..];
        let queue = &mut self.queue[..];
        for stale_entry in &queue[..self.len] {
            distances[stale_entry.cell() as usize] = UNREACHABLE;
        }
        let stride = grid.stride();
        let marks = &mut grid.marks[..];
        marks[start as usize] = BfsMark::Visited;
        queue[0] = BfsQueueEntry::new(start, 0);
        let mut front = 0;
        let mut len = 1;
        while front < len {
            let (cell, distance) = (queue[front].cell(), queue[front].distance());
            front += 1;
            if !should_visit(cell, distance) {
                continue;
            }
            distances[cell as usize] = distance;
            let above = cell - stride as CellIndex;
            // Slicing here removes the bounds checks from the loop.
            let mark_window = &mut marks[above as usize..][..=2 * stride];
            let free_slots = &mut queue[len..][..4];
            let mut enqueued_count = 0;
            for offset in [0, 2 * stride, stride - 1, stride + 1] {
                free_slots[enqueued_count] =
                    BfsQueueEntry(BfsQueueEntry::new(above, distance + 1).0 + offset as u64);
                enqueued_count +=
                    std::mem::replace(&mut mark_window[offset], BfsMark::Visited) as usize & 1;
            }
            len += enqueued_count;
        }
        self.len = len;
        grid.reset_bfs_marks(queue[..len].iter().map(|entry| entry.cell()));
    }

    #[inline]
    pub fn get_distance(&self, cell: CellIndex) -> u32 {
        self.distances[cell as usize]
    }

    /// The number of cells reached.
    pub fn reached_cell_count(&self) -> usize {
        self.len
    }

    /// Returns a shortest path from the reached `cell` to the start, both inclusive.
    pub fn trace_path_to_start<'a>(
        &'a self,
        grid: &'a SearchGrid,
        cell: CellIndex,
    ) -> impl Iterator<Item = CellIndex> + 'a {
        std::iter::successors(Some(cell), |&cell| {
            grid.get_neighbours(cell)
                .into_iter()
                .find(|&next| self.get_distance(next) < self.get_distance(cell))
        })
    }
}
