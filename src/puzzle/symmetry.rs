//! The rotations and reflections of a puzzle.

use super::{Cell, Setup, Size};

/// A rotation or reflection: the flips are applied first, and then the transposition.
pub struct Symmetry {
    flips_rows: bool,
    flips_cols: bool,
    transposes: bool,
    /// Describes the transformed puzzle relative to the original, for messages.
    pub description: &'static str,
}

impl Symmetry {
    /// Every symmetry except the identity.
    pub const ALL: [Self; 7] = [
        Self::new([false, true, false], "mirrored left to right"),
        Self::new([true, false, false], "mirrored top to bottom"),
        Self::new([true, true, false], "rotated by a half turn"),
        Self::new([false, true, true], "rotated by a quarter turn to the right"),
        Self::new([true, false, true], "rotated by a quarter turn to the left"),
        Self::new([false, false, true], "mirrored in a diagonal"),
        Self::new([true, true, true], "mirrored in a diagonal"),
    ];

    const fn new(
        [flips_rows, flips_cols, transposes]: [bool; 3],
        description: &'static str,
    ) -> Self {
        Self { flips_rows, flips_cols, transposes, description }
    }

    /// Returns `setup` and `goal` transformed by this symmetry.
    pub fn transform_puzzle(&self, setup: &Setup, goal: Cell) -> (Setup, Cell) {
        let original_size = setup.size();
        let size = if self.transposes {
            Size { rows: original_size.cols, cols: original_size.rows }
        } else {
            original_size
        };
        let transform_cells = |cells: &[Cell]| {
            cells.iter().map(|&cell| self.transform_cell(original_size, cell)).collect()
        };
        let setup = Setup::new(
            size,
            transform_cells(setup.walls()),
            transform_cells(setup.snake()),
            setup.rule(),
        )
        .expect("the image of a valid setup is valid");
        (setup, self.transform_cell(original_size, goal))
    }

    fn transform_cell(&self, size: Size, Cell { row, col }: Cell) -> Cell {
        let row = if self.flips_rows { size.rows - 1 - row } else { row };
        let col = if self.flips_cols { size.cols - 1 - col } else { col };
        if self.transposes { Cell::new(col, row) } else { Cell::new(row, col) }
    }
}
