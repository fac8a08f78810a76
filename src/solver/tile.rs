//! 16 x 16 cells as bits, and one step of a search over all of them at once.
//!
//! A tile is four words of 8 x 8 bits, one for each pairing of even or odd rows with even or odd
//! columns. A layer of a search lies on one colour of a chessboard, which is two of those words,
//! and comes from the other two by shifts.

use wide::{i16x8, u8x16, u16x8};

use crate::puzzle::{Cell, Direction, Size, TILE_SIDE, TileMasks};

const TOP_ROW: u64 = 0xff;
const BOTTOM_ROW: u64 = TOP_ROW << 56;
const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;
/// Masks of the first `n` rows or columns, indexed by `n` in `0..=8`.
const TOP_ROWS: [u64; 9] = build_row_or_column_prefix_masks(TOP_ROW, 8);
const LEFT_COLUMNS: [u64; 9] = build_row_or_column_prefix_masks(LEFT_COLUMN, 1);

const fn build_row_or_column_prefix_masks(line: u64, shift: u32) -> [u64; 9] {
    let mut lines = [0; 9];
    let mut count = 1;
    while count < lines.len() {
        lines[count] = lines[count - 1] << shift | line;
        count += 1;
    }
    lines
}

/// The parity of a cell's row plus its column.
pub type Colour = usize;

/// One bit for each of 64 cells, in row-major order.
#[derive(Clone, Copy, Default)]
pub struct TileWord {
    /// Cells that the search may enter, and has not entered yet.
    pub open: u64,
    pub reached: u64,
    /// Cells entered by a move left or right.
    pub sideways: u64,
    /// Cells entered by a move down or right.
    pub forward: u64,
}

#[derive(Clone, Copy, Default)]
pub struct BitTile {
    /// In the order of [`get_bitboard_word_index`].
    pub words: [TileWord; 4],
    /// A bit for each [`Direction`] in which the board extends past this tile.
    pub inner_sides: u8,
    /// The last layer that it was queued for.
    pub last_queued_layer: u32,
    /// The number of reached cells before layer `last_counted_layer`.
    pub reached_count: u16,
    pub last_counted_layer: u32,
}

/// The cells of one word that have a reached cell on each side.
#[derive(Clone, Copy)]
pub struct SourceMasks {
    above: u64,
    below: u64,
    left: u64,
    right: u64,
}

/// The cells of a tile that one layer has entered.
#[derive(Clone, Copy)]
pub struct EnteredCells<const COLOUR: Colour> {
    even_rows: u64,
    odd_rows: u64,
}

/// The position of a cell's bit: tile index, word index and bit index.
#[derive(Clone, Copy)]
pub struct BitPosition {
    pub tile: usize,
    pub word: usize,
    bit: u32,
}

/// Returns the index of the word that holds the cell at `row` and `col`.
const fn get_bitboard_word_index(row: usize, col: usize) -> usize {
    row % 2 * 2 + col % 2
}

/// Returns the even columns of eight `rows` as one word of 8 x 8 bits, and the odd as another.
#[inline]
fn split_columns_by_parity(rows: u16x8) -> [u64; 2] {
    let gather_even_bits = |rows: u16x8| -> i16x8 {
        let bits = rows & u16x8::splat(0x5555);
        let pairs = (bits | bits >> 1_u32) & u16x8::splat(0x3333);
        let nibbles = (pairs | pairs >> 2_u32) & u16x8::splat(0x0f0f);
        ((nibbles | nibbles >> 4_u32) & u16x8::splat(0x00ff)).cast_signed()
    };
    let bytes = u8x16::narrow_i16x8(gather_even_bits(rows), gather_even_bits(rows >> 1_u32));
    let bits = u128::from_le_bytes(bytes.to_array());
    [bits as u64, (bits >> 64) as u64]
}

impl BitTile {
    /// Returns the tile with its origin at row `top` and column `left`, on an empty board of
    /// `size`.
    #[inline]
    pub fn new_empty(size: Size, top: usize, left: usize) -> Self {
        let (rows, cols) = (usize::from(size.rows) - top, usize::from(size.cols) - left);
        let build_word = |row_parity: usize, col_parity: usize| {
            let height = (rows.min(TILE_SIDE) + 1 - row_parity) / 2;
            let width = (cols.min(TILE_SIDE) + 1 - col_parity) / 2;
            TileWord { open: TOP_ROWS[height] & LEFT_COLUMNS[width], ..TileWord::default() }
        };
        Self {
            words: [build_word(0, 0), build_word(0, 1), build_word(1, 0), build_word(1, 1)],
            inner_sides: pack_direction_mask([
                top > 0,
                rows > TILE_SIDE,
                left > 0,
                cols > TILE_SIDE,
            ]),
            ..Self::default()
        }
    }

    /// Closes the cells whose bits are set in `cells`.
    #[inline]
    pub fn mark_cells_blocked(&mut self, cells: &TileMasks) {
        for row_parity in 0..2 {
            let rows =
                u16x8::from_array(std::array::from_fn(|index| cells[2 * index + row_parity]));
            for (col_parity, bits) in split_columns_by_parity(rows).into_iter().enumerate() {
                self.words[get_bitboard_word_index(row_parity, col_parity)].open &= !bits;
            }
        }
    }

    /// The sources for the cells of `COLOUR` in even rows, and for those in odd rows.
    #[inline(always)]
    pub fn compute_reached_neighbour_masks<'a, const COLOUR: Colour>(
        &self,
        get_neighbour: impl Fn(Direction) -> &'a Self,
    ) -> [SourceMasks; 2] {
        [
            self.compute_word_neighbour_masks(0, COLOUR, &get_neighbour),
            self.compute_word_neighbour_masks(1, 1 - COLOUR, &get_neighbour),
        ]
    }

    /// On each axis, one neighbour of a cell has the same bit in another word. The other is a bit
    /// further in that word, or in the next tile.
    #[inline(always)]
    fn compute_word_neighbour_masks<'a>(
        &self,
        row_parity: usize,
        col_parity: usize,
        get_neighbour: &impl Fn(Direction) -> &'a Self,
    ) -> SourceMasks {
        let get_horizontal_bits =
            |tile: &Self| tile.words[get_bitboard_word_index(row_parity, col_parity + 1)].reached;
        let (left, right) = if col_parity == 0 {
            let carry_bits = get_horizontal_bits(get_neighbour(Direction::Left)) >> 7 & LEFT_COLUMN;
            (get_horizontal_bits(self) << 1 & !LEFT_COLUMN | carry_bits, get_horizontal_bits(self))
        } else {
            let carry_bits =
                get_horizontal_bits(get_neighbour(Direction::Right)) << 7 & RIGHT_COLUMN;
            (get_horizontal_bits(self), get_horizontal_bits(self) >> 1 & !RIGHT_COLUMN | carry_bits)
        };
        let get_vertical_bits =
            |tile: &Self| tile.words[get_bitboard_word_index(row_parity + 1, col_parity)].reached;
        let (above, below) = if row_parity == 0 {
            (
                get_vertical_bits(self) << 8
                    | get_vertical_bits(get_neighbour(Direction::Up)) >> 56,
                get_vertical_bits(self),
            )
        } else {
            (
                get_vertical_bits(self),
                get_vertical_bits(self) >> 8
                    | get_vertical_bits(get_neighbour(Direction::Down)) << 56,
            )
        };
        SourceMasks { above, below, left, right }
    }

    /// Enters the open cells of `COLOUR` that have a source.
    #[inline(always)]
    pub fn expand_into_open_cells<const COLOUR: Colour>(
        &mut self,
        sources: [SourceMasks; 2],
    ) -> EnteredCells<COLOUR> {
        EnteredCells {
            even_rows: self.words[get_bitboard_word_index(0, COLOUR)]
                .mark_adjacent_open_cells_reached(sources[0]),
            odd_rows: self.words[get_bitboard_word_index(1, 1 - COLOUR)]
                .mark_adjacent_open_cells_reached(sources[1]),
        }
    }

    /// Opens the cells that have a source, given for each colour, and closes all others.
    pub fn open_only_cells_beside_reached(&mut self, sources: [[SourceMasks; 2]; 2]) {
        for (colour, sources) in sources.into_iter().enumerate() {
            for (row, SourceMasks { above, below, left, right }) in sources.into_iter().enumerate()
            {
                self.words[get_bitboard_word_index(row, row + colour)].open =
                    above | below | left | right;
            }
        }
    }
}

impl<const COLOUR: Colour> EnteredCells<COLOUR> {
    #[inline(always)]
    pub fn has_cells(self) -> bool {
        self.even_rows | self.odd_rows != 0
    }

    /// Returns a bit mask of the tile edges that have an entered cell.
    #[inline(always)]
    pub fn compute_reached_tile_edge_mask(self) -> u8 {
        let Self { even_rows, odd_rows } = self;
        let (even_cols, odd_cols) =
            if COLOUR == 0 { (even_rows, odd_rows) } else { (odd_rows, even_rows) };
        pack_direction_mask([
            even_rows & TOP_ROW != 0,
            odd_rows & BOTTOM_ROW != 0,
            even_cols & LEFT_COLUMN != 0,
            odd_cols & RIGHT_COLUMN != 0,
        ])
    }
}

/// Packs flags, in the order of [`Direction::ALL`], into a bit mask.
#[inline(always)]
pub fn pack_direction_mask([up, down, left, right]: [bool; 4]) -> u8 {
    u8::from(up) | u8::from(down) << 1 | u8::from(left) << 2 | u8::from(right) << 3
}

impl TileWord {
    #[inline(always)]
    fn mark_adjacent_open_cells_reached(
        &mut self,
        SourceMasks { above, below, left, right }: SourceMasks,
    ) -> u64 {
        let horizontal = left | right;
        let entered = (horizontal | above | below) & self.open;
        self.open ^= entered;
        self.reached |= entered;
        // Ties go to a last move sideways, so that a route makes its moves up and down first.
        self.sideways |= entered & horizontal;
        self.forward |= entered & (left | above & !horizontal);
        entered
    }
}

impl BitPosition {
    #[inline]
    pub fn from_cell(cell: Cell, tiles_per_row: usize) -> Self {
        /// For each cell of a tile, 64 times its word plus its bit.
        const BIT_OFFSETS: [[u8; TILE_SIDE]; TILE_SIDE] = {
            let mut table = [[0; TILE_SIDE]; TILE_SIDE];
            let mut cell = 0;
            while cell < TILE_SIDE * TILE_SIDE {
                let (row, col) = (cell / TILE_SIDE, cell % TILE_SIDE);
                table[row][col] =
                    (64 * get_bitboard_word_index(row, col) + row / 2 * 8 + col / 2) as u8;
                cell += 1;
            }
            table
        };
        let (row, col) = (usize::from(cell.row), usize::from(cell.col));
        let bit_offset = BIT_OFFSETS[row % TILE_SIDE][col % TILE_SIDE];
        Self {
            tile: row / TILE_SIDE * tiles_per_row + col / TILE_SIDE,
            word: usize::from(bit_offset / 64),
            bit: u32::from(bit_offset % 64),
        }
    }

    #[inline]
    pub fn to_mask(self) -> u64 {
        1 << self.bit
    }

    #[inline]
    pub fn is_set_in(self, bits: u64) -> bool {
        bits >> self.bit & 1 == 1
    }
}
