//! The solver's board representation: one integer per cell.

use smallvec::SmallVec;

use crate::puzzle::{Cell, Direction, Setup};

/// A cell, as an index into the grid.
pub type CellIndex = u32;

pub const FLOOR: u32 = 0;
pub const WALL: u32 = u32::MAX;

/// The BFS state of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BfsMark {
    Blocked = 0,
    Open = 1,
    /// The search has examined the cell, and has enqueued it if it was open.
    Visited = 2,
}

impl BfsMark {
    fn from_earliest_entry_move(free_at: u32) -> Self {
        if free_at == FLOOR { Self::Open } else { Self::Blocked }
    }
}

/// The board in one array, with a border of walls so that no step needs a test for the edge.
#[derive(Default)]
pub struct SearchGrid {
    /// Odd, so that the lowest bit of a cell is its colour on a chessboard.
    stride: u32,
    /// For each cell, the first move on which the head may enter it.
    pub free_at: Vec<u32>,
    /// Between searches, `Open` exactly on the floor cells without a body segment.
    pub marks: Vec<BfsMark>,
    /// The head may return to a cell after this many moves: see [`Setup::shortest_loop`].
    pub min_cycle_len: u32,
}

impl SearchGrid {
    /// Returns a new grid with the walls of `setup`, and the cell indices of its snake, which is
    /// not placed yet.
    pub fn build_grid_and_snake_indices(setup: &Setup) -> (Self, Vec<CellIndex>) {
        let mut grid = Self::default();
        grid.load_setup(setup);
        let snake = setup.snake().iter().map(|&segment| grid.cell_to_index(segment)).collect();
        (grid, snake)
    }

    /// Resets the grid to the size and walls of `setup`.
    pub fn load_setup(&mut self, setup: &Setup) {
        let (rows, cols) = (usize::from(setup.size().rows), usize::from(setup.size().cols));
        let stride = (cols + 1) | 1;
        self.stride = stride as u32;
        self.min_cycle_len = setup.shortest_loop();
        self.free_at.clear();
        self.free_at.resize((rows + 2) * stride, FLOOR);
        self.free_at[..stride].fill(WALL);
        self.free_at[(rows + 1) * stride..].fill(WALL);
        for row in self.free_at.chunks_exact_mut(stride) {
            row[cols] = WALL;
            row[stride - 1] = WALL;
        }
        setup.to_wall_set().for_each_cell(|wall| {
            let cell = self.cell_to_index(wall);
            self.free_at[cell as usize] = WALL;
        });
        self.marks.clear();
        self.marks.extend(self.free_at.iter().copied().map(BfsMark::from_earliest_entry_move));
    }

    pub fn padded_cell_count(&self) -> usize {
        self.free_at.len()
    }

    /// The index offset between rows. The `| 1` lets the compiler prove that it is nonzero.
    #[inline]
    pub fn stride(&self) -> usize {
        self.stride as usize | 1
    }

    pub fn cell_to_index(&self, cell: Cell) -> CellIndex {
        (u32::from(cell.row) + 1) * self.stride + u32::from(cell.col)
    }

    pub fn index_to_cell(&self, index: CellIndex) -> Cell {
        let (padded_row, col) = (index / self.stride, index % self.stride);
        Cell::new((padded_row as u16).wrapping_sub(1), col as u16)
    }

    #[inline]
    pub fn get_earliest_entry_move(&self, cell: CellIndex) -> u32 {
        self.free_at[cell as usize]
    }

    /// In the order of [`Direction::ALL`].
    #[inline]
    pub fn get_neighbours(&self, cell: CellIndex) -> [CellIndex; 4] {
        [cell - self.stride, cell + self.stride, cell - 1, cell + 1]
    }

    /// Blocks each cell of `body` (head first) until the move on which it becomes free.
    pub fn block_snake_cells(&mut self, body: &[CellIndex]) {
        for (index, &cell) in body.iter().enumerate() {
            self.set_earliest_entry_move(cell, self.min_cycle_len - index as u32);
        }
    }

    /// Resets the cells of the placed `body` to `FLOOR`.
    pub fn unblock_snake_cells(&mut self, body: &[CellIndex]) {
        for &cell in body {
            self.set_earliest_entry_move(cell, FLOOR);
        }
    }

    fn set_earliest_entry_move(&mut self, cell: CellIndex, free_at: u32) {
        self.free_at[cell as usize] = free_at;
        self.marks[cell as usize] = BfsMark::from_earliest_entry_move(free_at);
    }

    /// Restores the marks after a search that reached `cells`.
    pub fn reset_bfs_marks(&mut self, cells: impl ExactSizeIterator<Item = CellIndex>) {
        // A linear pass is faster than random access unless `cells` is small.
        if cells.len() * 16 > self.padded_cell_count() {
            for (mark, &free_at) in self.marks.iter_mut().zip(&self.free_at) {
                *mark = BfsMark::from_earliest_entry_move(free_at);
            }
            return;
        }
        for cell in cells {
            for touched in self.get_neighbours(cell).into_iter().chain([cell]) {
                self.set_earliest_entry_move(touched, self.get_earliest_entry_move(touched));
            }
        }
    }

    /// Returns whether `path`, which starts on the head of the placed body, is a legal sequence of
    /// moves.
    pub fn is_legal_path(&mut self, path: &[CellIndex]) -> bool {
        let mut saved_free_at = SmallVec::<[u32; 64]>::new();
        for (time, &cell) in (1..).zip(&path[1..]) {
            if self.get_earliest_entry_move(cell) > time {
                break;
            }
            saved_free_at.push(std::mem::replace(
                &mut self.free_at[cell as usize],
                time + self.min_cycle_len,
            ));
        }
        for (&cell, &free_at) in path[1..].iter().zip(&saved_free_at).rev() {
            self.free_at[cell as usize] = free_at;
        }
        saved_free_at.len() == path.len() - 1
    }
}

/// Returns the direction of each step of `path`.
pub fn path_to_directions(path: &[CellIndex]) -> impl Iterator<Item = Direction> {
    path.windows(2).map(|pair| {
        let (sideways, forward) = (pair[0].abs_diff(pair[1]) == 1, pair[1] > pair[0]);
        Direction::ALL[2 * usize::from(sideways) + usize::from(forward)]
    })
}
