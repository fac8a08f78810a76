//! A set of cells, as bit masks.

use smallvec::SmallVec;

use super::{Cell, Size};

/// The number of cells along a side of a tile.
pub const TILE_SIDE: usize = 16;

/// One mask for each row of a tile. Bit `n` is the cell in column `n`.
pub type TileMasks = [u16; TILE_SIDE];

/// A set of the cells of one board, in square tiles. A contest's grid is one tile.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CellSet {
    size: Size,
    /// In row-major order. The bits of cells that are off the board are 0.
    tiles: SmallVec<[TileMasks; 1]>,
}

impl CellSet {
    /// Returns the empty set for a board of `size`.
    #[inline]
    pub fn new(size: Size) -> Self {
        let tile_count =
            usize::from(size.rows).div_ceil(TILE_SIDE) * count_bitmask_tiles_per_row(size);
        let tiles = if tile_count == 1 {
            SmallVec::from_buf([[0; TILE_SIDE]])
        } else {
            SmallVec::from_vec(vec![[0; TILE_SIDE]; tile_count])
        };
        Self { size, tiles }
    }

    /// The set of `cells`, leaving out any that are off the board.
    pub fn from_cells(size: Size, cells: &[Cell]) -> Self {
        let mut set = Self::new(size);
        set.insert_all(cells);
        set
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn tile_bitmasks(&self) -> &[TileMasks] {
        &self.tiles
    }

    /// The caller must leave the bits of cells that are off the board at 0.
    pub fn tile_bitmasks_mut(&mut self) -> &mut [TileMasks] {
        &mut self.tiles
    }

    /// Inserts `cells`, and returns whether all were on the board and not yet in the set.
    #[inline]
    pub fn insert_all(&mut self, cells: &[Cell]) -> bool {
        let size = self.size;
        let masks = self.tiles.as_flattened_mut();
        let mut all_new = true;
        for &cell in cells {
            if !size.contains(cell) {
                all_new = false;
                continue;
            }
            let (index, bit) = locate_cell_bit(size, cell);
            all_new &= masks[index] & bit == 0;
            masks[index] |= bit;
        }
        all_new
    }

    /// Removes `cell`, which must be on the board.
    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        let (index, bit) = locate_cell_bit(self.size, cell);
        self.tiles.as_flattened_mut()[index] &= !bit;
    }

    /// Whether the set holds `cell`.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        let (index, bit) = locate_cell_bit(self.size, cell);
        self.size.contains(cell) && self.tiles.as_flattened()[index] & bit != 0
    }

    pub fn count_cells(&self) -> usize {
        let words = self.tiles.iter().flat_map(pack_row_masks_into_u64s);
        words.map(|word| word.count_ones() as usize).sum()
    }

    /// Calls `visit` with each cell, tile by tile.
    #[inline]
    pub fn for_each_cell(&self, mut visit: impl FnMut(Cell)) {
        for (origin, tile) in iter_bitmask_tile_origins(self.size).zip(&self.tiles) {
            for_each_cell_in_bitmask(origin, tile, &mut visit);
        }
    }
}

/// Returns the top left cell of each tile of a board of `size`, in row-major order.
#[inline]
pub fn iter_bitmask_tile_origins(size: Size) -> impl Iterator<Item = Cell> {
    let tops = (0..size.rows).step_by(TILE_SIDE);
    tops.flat_map(move |top| (0..size.cols).step_by(TILE_SIDE).map(move |col| Cell::new(top, col)))
}

/// Calls `visit` with each cell of `tile`, whose top left cell is `origin`, in row-major order.
#[inline]
pub fn for_each_cell_in_bitmask(origin: Cell, tile: &TileMasks, mut visit: impl FnMut(Cell)) {
    const SIDE: u16 = TILE_SIDE as u16;
    for (first_index, mut word) in (0..).step_by(64).zip(pack_row_masks_into_u64s(tile)) {
        while word != 0 {
            let index = first_index + word.trailing_zeros() as u16;
            visit(Cell::new(origin.row + index / SIDE, origin.col + index % SIDE));
            word &= word - 1;
        }
    }
}

/// Returns the masks of `tile`, four rows to a word.
#[inline]
fn pack_row_masks_into_u64s(tile: &TileMasks) -> [u64; 4] {
    let pack_rows = |rows: &[u16]| rows.iter().rfold(0, |word, &row| word << 16 | u64::from(row));
    std::array::from_fn(|index| pack_rows(&tile[4 * index..][..4]))
}

#[inline]
fn count_bitmask_tiles_per_row(size: Size) -> usize {
    usize::from(size.cols).div_ceil(TILE_SIDE)
}

/// Returns the index of the mask that holds `cell`, and its bit in that mask.
#[inline]
fn locate_cell_bit(size: Size, cell: Cell) -> (usize, u16) {
    let row = usize::from(cell.row);
    let col = usize::from(cell.col);
    let tile_index = row / TILE_SIDE * count_bitmask_tiles_per_row(size) + col / TILE_SIDE;
    (tile_index * TILE_SIDE + row % TILE_SIDE, 1 << (col % TILE_SIDE))
}
