//! Bit-parallel breadth-first search, 64 cells per operation.
//!
//! The board is split into tiles, and a BFS layer visits only the tiles that the previous layer
//! reached. A contest-size board has one or a few tiles, and on a large board the cost is
//! proportional to the area searched.

use super::tile::{BitPosition, BitTile, Colour, EnteredCells, TileWord};
use crate::puzzle::{Cell, Direction, Setup, Size, TILE_SIDE};

/// The cost of visiting a tile, in budget units.
const WORK_PER_TILE: usize = 4;
/// Up to this many tiles along each side, visiting every tile is cheaper than the branch
/// mispredictions of a queue.
const MAX_FIXED_TILES_PER_SIDE: usize = 2;

#[derive(Default)]
pub struct Bitboard {
    size: Size,
    /// In row-major order, followed by an empty sentinel for tiles off the board.
    tiles: Vec<BitTile>,
    /// Includes a padding column of cells, so that no step wraps from the end of one tile row to
    /// the start of the next.
    tiles_per_row: usize,
    queue: TileQueue,
    /// The number of reached cells, as of the first `counted_entries` entries of `queue`.
    reached_count: usize,
    counted_entries: usize,
    /// The number of tile visits in all layers so far.
    tile_visit_count: usize,
}

/// The indices of the tiles to visit, layer by layer.
#[derive(Default)]
struct TileQueue {
    tiles: Vec<u32>,
    /// The index in `tiles` at which the next layer starts.
    next_layer_start: usize,
    /// The number of the next layer. Its parity is that layer's colour.
    layer: u32,
    /// If true, `tiles` lists every tile once and is reused for each layer.
    is_fixed: bool,
}

impl TileQueue {
    #[inline(always)]
    fn enqueue_tile_once(&mut self, tiles: &mut [BitTile], tile: usize) {
        if !self.is_fixed
            && std::mem::replace(&mut tiles[tile].last_queued_layer, self.layer) != self.layer
        {
            self.tiles.push(tile as u32);
        }
    }

    /// Enqueues the neighbour of `tile` for each direction bit in `sides`.
    #[inline]
    fn push_neighbours(
        &mut self,
        tiles: &mut [BitTile],
        tile: usize,
        tiles_per_row: usize,
        mut sides: u8,
    ) {
        while !self.is_fixed && sides != 0 {
            self.enqueue_tile_once(
                tiles,
                get_neighbour_tile_indices(tile, tiles_per_row)
                    [sides.trailing_zeros() as usize % 4],
            );
            sides &= sides - 1;
        }
    }
}

/// Returns the indices of the neighbours of `tile`, in the order of [`Direction::ALL`]. They may be
/// out of range.
#[inline(always)]
fn get_neighbour_tile_indices(tile: usize, tiles_per_row: usize) -> [usize; 4] {
    [tile.wrapping_sub(tiles_per_row), tile + tiles_per_row, tile.wrapping_sub(1), tile + 1]
}

/// Returns a function from a direction to that neighbour of `tile`, or to the sentinel.
#[inline(always)]
fn build_neighbour_tile_lookup<'a>(
    tiles: &'a [BitTile],
    tile: usize,
    tiles_per_row: usize,
) -> impl Fn(Direction) -> &'a BitTile + Copy {
    move |side| {
        &tiles[get_neighbour_tile_indices(tile, tiles_per_row)[side as usize].min(tiles.len() - 1)]
    }
}

#[inline(always)]
fn expand_bfs_layer_in_tile<const COLOUR: Colour>(
    tiles: &mut [BitTile],
    tile: usize,
    tiles_per_row: usize,
) -> EnteredCells<COLOUR> {
    let sources = tiles[tile].compute_reached_neighbour_masks::<COLOUR>(
        build_neighbour_tile_lookup(tiles, tile, tiles_per_row),
    );
    tiles[tile].expand_into_open_cells(sources)
}

/// Expands each of `ROWS` x `COLS` tiles, and returns whether any cell was entered. With constant
/// dimensions, the compiler unrolls the loops and drops the steps across the edges of the board.
#[inline(always)]
fn expand_bfs_in_all_tiles<const COLOUR: Colour, const ROWS: usize, const COLS: usize>(
    tiles: &mut [BitTile],
) -> bool {
    let tiles = &mut tiles[..ROWS * COLS];
    let sentinel = BitTile::default();
    let mut has_advanced = false;
    for row in 0..ROWS {
        for col in 0..COLS {
            let tile = row * COLS + col;
            let get_neighbour = |side| match side {
                Direction::Up if row > 0 => &tiles[tile - COLS],
                Direction::Down if row + 1 < ROWS => &tiles[tile + COLS],
                Direction::Left if col > 0 => &tiles[tile - 1],
                Direction::Right if col + 1 < COLS => &tiles[tile + 1],
                _ => &sentinel,
            };
            let sources = tiles[tile].compute_reached_neighbour_masks::<COLOUR>(get_neighbour);
            has_advanced |= tiles[tile].expand_into_open_cells::<COLOUR>(sources).has_cells();
        }
    }
    has_advanced
}

impl Bitboard {
    /// Opens all cells but the walls of `setup`, for one search.
    pub fn load_setup(&mut self, setup: &Setup) {
        self.size = setup.size();
        let tiles_per_row = usize::from(self.size.cols) / TILE_SIDE + 1;
        self.tiles_per_row = tiles_per_row;
        self.tiles.clear();
        let wall_set = setup.to_wall_set();
        let mut wall_tiles = wall_set.tile_bitmasks().iter();
        for top in (0..usize::from(self.size.rows)).step_by(TILE_SIDE) {
            for left in (0..tiles_per_row).map(|col| col * TILE_SIDE) {
                let mut tile = BitTile::new_empty(self.size, top, left);
                let is_padding = left == usize::from(self.size.cols);
                if !is_padding
                    && let Some(walls) = wall_tiles.next()
                    && *walls != [0; TILE_SIDE]
                {
                    tile.mark_cells_blocked(walls);
                }
                self.tiles.push(tile);
            }
        }
        let tiles_per_column = usize::from(self.size.rows).div_ceil(TILE_SIDE);
        self.queue.is_fixed = tiles_per_row.max(tiles_per_column) <= MAX_FIXED_TILES_PER_SIDE;
        self.queue.tiles.clear();
        if self.queue.is_fixed {
            self.queue.tiles.extend(0..self.tiles.len() as u32);
        }
        self.tiles.push(BitTile::default());
        self.queue.next_layer_start = 0;
        self.queue.layer = 0;
        self.reached_count = 0;
        self.counted_entries = 0;
        self.tile_visit_count = 0;
    }

    /// Returns the position of the bit for `cell`, which must be on the board.
    #[inline]
    pub fn cell_to_bit_position(&self, cell: Cell) -> BitPosition {
        BitPosition::from_cell(cell, self.tiles_per_row)
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        // Edge tests defeat branch prediction, so clamp the tile index of an off-board cell
        // instead.
        let mut position = self.cell_to_bit_position(cell);
        position.tile = position.tile.min(self.tiles.len() - 1);
        self.size.contains(cell) & position.is_set_in(self.get_word(position).open)
    }

    #[inline]
    pub fn is_reached(&self, position: BitPosition) -> bool {
        position.is_set_in(self.get_word(position).reached)
    }

    #[inline]
    pub fn mark_cell_blocked(&mut self, cell: Cell) {
        let position = self.cell_to_bit_position(cell);
        self.get_word_mut(position).open &= !position.to_mask();
    }

    /// Opens `cell`, which must have the colour of the next layer. That layer enters it if it is
    /// adjacent to a cell reached in any earlier layer.
    #[inline]
    pub fn unblock_and_enqueue_cell(&mut self, cell: Cell) -> BitPosition {
        let position = self.cell_to_bit_position(cell);
        self.get_word_mut(position).open |= position.to_mask();
        self.queue.enqueue_tile_once(&mut self.tiles, position.tile);
        position
    }

    /// Starts the search, with `cell` as its first layer.
    #[inline]
    pub fn start_search(&mut self, cell: Cell) {
        let position = self.cell_to_bit_position(cell);
        let word = self.get_word_mut(position);
        word.open &= !position.to_mask();
        word.reached |= position.to_mask();
        self.queue.layer = 1 + u32::from((cell.row ^ cell.col) % 2);
        self.queue.enqueue_tile_once(&mut self.tiles, position.tile);
        let sides = self.tiles[position.tile].inner_sides;
        self.queue.push_neighbours(&mut self.tiles, position.tile, self.tiles_per_row, sides);
    }

    /// Clears the reached bit of `cell`, so that no later layer expands from it.
    #[inline]
    pub fn clear_reached_bit(&mut self, cell: Cell) {
        let position = self.cell_to_bit_position(cell);
        self.get_word_mut(position).reached &= !position.to_mask();
    }

    /// Clears the reached bit of each neighbour of `cell`.
    pub fn clear_reached_neighbours(&mut self, cell: Cell) {
        for neighbour in cell.neighbours() {
            if self.size.contains(neighbour) {
                self.clear_reached_bit(neighbour);
            }
        }
    }

    /// Enters each open cell of the next colour that is adjacent to a reached cell. Returns whether
    /// there was any.
    #[inline(always)]
    pub fn expand_bfs_layer(&mut self) -> bool {
        if self.queue.layer.is_multiple_of(2) {
            self.expand_layer_with_parity::<0>()
        } else {
            self.expand_layer_with_parity::<1>()
        }
    }

    #[inline(always)]
    fn expand_layer_with_parity<const COLOUR: Colour>(&mut self) -> bool {
        let tiles = &mut self.tiles[..];
        let queue = &mut self.queue;
        let tiles_per_row = self.tiles_per_row;
        queue.layer += 1;
        if queue.is_fixed {
            let tile_count = tiles.len() - 1;
            self.tile_visit_count += tile_count;
            return match (tile_count, tiles_per_row) {
                (1, _) => expand_bfs_in_all_tiles::<COLOUR, 1, 1>(tiles),
                (2, 1) => expand_bfs_in_all_tiles::<COLOUR, 2, 1>(tiles),
                (2, _) => expand_bfs_in_all_tiles::<COLOUR, 1, 2>(tiles),
                _ => expand_bfs_in_all_tiles::<COLOUR, 2, 2>(tiles),
            };
        }
        let layer = queue.next_layer_start..queue.tiles.len();
        queue.next_layer_start = layer.end;
        self.tile_visit_count += layer.len();
        let mut has_advanced = false;
        for index in layer {
            let tile = queue.tiles[index] as usize;
            let entered = expand_bfs_layer_in_tile::<COLOUR>(tiles, tile, tiles_per_row);
            if entered.has_cells() {
                queue.enqueue_tile_once(tiles, tile);
                queue.push_neighbours(
                    tiles,
                    tile,
                    tiles_per_row,
                    entered.compute_reached_tile_edge_mask() & tiles[tile].inner_sides,
                );
                has_advanced = true;
            }
        }
        has_advanced
    }

    /// Returns the number of reached cells. Population counts are slow, so they are computed
    /// lazily.
    pub fn count_reached(&mut self) -> usize {
        for &tile in &self.queue.tiles[self.counted_entries..] {
            let tile = &mut self.tiles[tile as usize];
            if std::mem::replace(&mut tile.last_counted_layer, self.queue.layer) != self.queue.layer
            {
                let reached = tile.words.iter().map(|word| word.reached.count_ones() as u16).sum();
                self.reached_count += usize::from(reached);
                self.reached_count -=
                    usize::from(std::mem::replace(&mut tile.reached_count, reached));
            }
        }
        self.counted_entries = self.queue.next_layer_start;
        self.reached_count
    }

    /// Returns the BFS parent of the reached `cell`, and the direction from that parent to `cell`.
    #[inline]
    pub fn get_bfs_parent_and_direction(&self, cell: Cell) -> (Cell, Direction) {
        let position = self.cell_to_bit_position(cell);
        let word = self.get_word(position);
        let (sideways, forward) =
            (position.is_set_in(word.sideways), position.is_set_in(word.forward));
        // Arithmetic is faster than `Cell::step` here, where each lookup depends on the previous
        // one.
        let parent_offset = 1 - 2 * i16::from(forward);
        let col_offset = parent_offset * i16::from(sideways);
        let row = cell.row.wrapping_add_signed(parent_offset - col_offset);
        let parent = Cell::new(row, cell.col.wrapping_add_signed(col_offset));
        (parent, Direction::ALL[2 * usize::from(sideways) + usize::from(forward)])
    }

    /// Sets the BFS parent of the reached `cell` to the adjacent cell `parent`.
    #[inline]
    pub fn set_bfs_parent(&mut self, cell: Cell, parent: Cell) {
        let position = self.cell_to_bit_position(cell);
        let word = self.get_word_mut(position);
        let assign_bit = |bits: u64, value: bool| {
            bits & !position.to_mask() | (position.to_mask() * u64::from(value))
        };
        word.sideways = assign_bit(word.sideways, cell.row == parent.row);
        word.forward = assign_bit(word.forward, cell > parent);
    }

    /// Ends the search, and returns those of `cells` that share a side with a reached cell.
    pub fn filter_cells_adjacent_to_reached(mut self, cells: &[Cell]) -> Vec<Cell> {
        // The `open` bits are no longer needed, so reuse them for the adjacency of every cell.
        for tile in 0..self.tiles.len() - 1 {
            let get_neighbour = build_neighbour_tile_lookup(&self.tiles, tile, self.tiles_per_row);
            let sources = [
                self.tiles[tile].compute_reached_neighbour_masks::<0>(get_neighbour),
                self.tiles[tile].compute_reached_neighbour_masks::<1>(get_neighbour),
            ];
            self.tiles[tile].open_only_cells_beside_reached(sources);
        }
        let mut adjacent = cells.to_vec();
        let mut len = 0;
        for &cell in cells {
            let position = self.cell_to_bit_position(cell);
            adjacent[len] = cell;
            len += usize::from(position.is_set_in(self.get_word(position).open));
        }
        adjacent.truncate(len);
        adjacent
    }

    /// Returns the work done since the board was loaded, in budget units.
    pub fn compute_spent_work(&self) -> usize {
        WORK_PER_TILE * (self.tiles.len() + self.tile_visit_count)
    }

    #[inline]
    fn get_word(&self, position: BitPosition) -> &TileWord {
        &self.tiles[position.tile].words[position.word]
    }

    #[inline]
    fn get_word_mut(&mut self, position: BitPosition) -> &mut TileWord {
        &mut self.tiles[position.tile].words[position.word]
    }
}
