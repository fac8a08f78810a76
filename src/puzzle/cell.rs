//! Board positions, directions and sizes.

use std::fmt;

/// A zero-based board position, with the origin at the top left. It is displayed one-based.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Rows above this cell.
    pub row: u16,
    /// Columns to the left of this cell.
    pub col: u16,
}

impl Cell {
    /// The cell at `row` and `col`, both from 0.
    pub const fn new(row: u16, col: u16) -> Self {
        Self { row, col }
    }

    /// The neighbour in `direction`. Past the top or left edge it wraps to a cell of no board.
    #[inline]
    pub fn step(self, direction: Direction) -> Self {
        // A table, as a branch on the direction would often be mispredicted.
        let (row_offset, col_offset) = [(-1, 0), (1, 0), (0, -1), (0, 1)][direction as usize];
        Self::new(
            self.row.wrapping_add_signed(row_offset),
            self.col.wrapping_add_signed(col_offset),
        )
    }

    /// The four cells that share a side with this one, on the board or not.
    pub fn neighbours(self) -> [Self; 4] {
        Direction::ALL.map(|direction| self.step(direction))
    }

    /// The Manhattan distance to `other`.
    pub fn distance(self, other: Self) -> u32 {
        u32::from(self.row.abs_diff(other.row)) + u32::from(self.col.abs_diff(other.col))
    }

    /// Whether the two cells share a side.
    pub fn touches(self, other: Self) -> bool {
        self.distance(other) == 1
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", u32::from(self.row) + 1, u32::from(self.col) + 1)
    }
}

/// One move of the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// Every direction.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// `U`, `D`, `L` or `R`.
    pub fn letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }
}

/// The extent of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Size {
    pub rows: u16,
    pub cols: u16,
}

impl Size {
    /// The number of cells.
    pub fn area(self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    /// Whether `cell` is on the board.
    pub fn contains(self, cell: Cell) -> bool {
        (cell.row < self.rows) & (cell.col < self.cols)
    }

    /// The row-major index of `cell`.
    pub fn index(self, cell: Cell) -> usize {
        usize::from(cell.row) * usize::from(self.cols) + usize::from(cell.col)
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Cell::new(row, col)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.rows, self.cols)
    }
}
