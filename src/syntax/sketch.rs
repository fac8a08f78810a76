//! The readable pieces of a puzzle, valid or not, and the board editor's operations on them.

use serde::Deserialize;

use super::lower::MAX_BOARD_SIDE;
use super::tile::Tile;
use super::tree::SourceTile;
use crate::puzzle::{Cell, CellSet, Setup, Size, TailRule};

/// Why a change cannot be made, as a sentence for the user.
pub type RejectionReason = &'static str;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BoardChange {
    /// Puts walls on these cells, except those of the snake and the goal.
    PaintWalls(Vec<Cell>),
    /// Clears these cells of walls, and of characters that are no tiles.
    Erase(Vec<Cell>),
    /// Replaces the snake, head first. Walls under it are removed.
    DrawSnake(Vec<Cell>),
    Resize(BoardResize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

/// Adds or removes one row or column at `edge`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardResize {
    pub edge: Edge,
    pub grows: bool,
}

impl BoardResize {
    pub fn changes_row_count(self) -> bool {
        matches!(self.edge, Edge::Top | Edge::Bottom)
    }

    fn increment_or_decrement(self, number: u16) -> u16 {
        if self.grows { number.saturating_add(1) } else { number.saturating_sub(1) }
    }

    fn apply_to_size(self, size: Size) -> Size {
        if self.changes_row_count() {
            Size { rows: self.increment_or_decrement(size.rows), ..size }
        } else {
            Size { cols: self.increment_or_decrement(size.cols), ..size }
        }
    }

    /// Returns the new position of `cell` on a board of `size`, or `None` if it is removed.
    pub fn apply_to_cell(self, size: Size, cell: Cell) -> Option<Cell> {
        let (is_on_edge, moved) = match self.edge {
            Edge::Top => {
                (cell.row == 0, Cell { row: self.increment_or_decrement(cell.row), ..cell })
            }
            Edge::Left => {
                (cell.col == 0, Cell { col: self.increment_or_decrement(cell.col), ..cell })
            }
            Edge::Bottom => (cell.row == size.rows - 1, cell),
            Edge::Right => (cell.col == size.cols - 1, cell),
        };
        (self.grows || !is_on_edge).then_some(moved)
    }
}

/// What a dialect allows on its boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SketchRules {
    pub has_walls: bool,
    /// The goal, where it is not a piece but always on the same cell.
    pub exit: Option<Cell>,
    pub max_length: usize,
    pub tail: TailRule,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleSketch {
    rules: SketchRules,
    pub size: Size,
    /// All but floor, sorted. In a list of coordinates, pieces may share a cell or be off the board.
    pub pieces: Vec<(Cell, Tile)>,
}

impl PuzzleSketch {
    pub fn new(rules: SketchRules, size: Size, tiles: impl Iterator<Item = SourceTile>) -> Self {
        let non_floor = tiles.filter(|piece| piece.tile != Tile::Floor);
        let mut pieces: Vec<_> = non_floor.map(|piece| (piece.cell, piece.tile)).collect();
        pieces.sort_unstable();
        Self { rules, size, pieces }
    }

    pub fn get_tile(&self, cell: Cell) -> Tile {
        let search_result = self.pieces.binary_search_by_key(&cell, |&(cell, _)| cell);
        search_result.map_or(Tile::Floor, |index| self.pieces[index].1)
    }

    pub fn apply_change(mut self, change: &BoardChange) -> Result<Self, RejectionReason> {
        match change {
            BoardChange::PaintWalls(cells) => self.add_walls_on_free_cells(cells)?,
            BoardChange::Erase(cells) => self.erase_walls_and_unknown_tiles(cells),
            BoardChange::DrawSnake(snake) => self.replace_snake(snake)?,
            BoardChange::Resize(resize) => self.apply_resize(*resize)?,
        }
        self.pieces.sort_unstable();
        Ok(self)
    }

    fn is_exit_cell(&self, cell: Cell) -> bool {
        self.rules.exit == Some(cell)
    }

    fn add_walls_on_free_cells(&mut self, cells: &[Cell]) -> Result<(), RejectionReason> {
        if !self.rules.has_walls {
            return Err("This format has no walls.");
        }
        let is_free = |&cell: &Cell| {
            let is_empty = matches!(self.get_tile(cell), Tile::Floor | Tile::Unknown);
            is_empty && self.size.contains(cell) && !self.is_exit_cell(cell)
        };
        let mut free_cells: Vec<Cell> = cells.iter().copied().filter(is_free).collect();
        free_cells.sort_unstable();
        free_cells.dedup();
        self.erase_walls_and_unknown_tiles(&free_cells);
        self.pieces.extend(free_cells.into_iter().map(|cell| (cell, Tile::Wall)));
        Ok(())
    }

    fn erase_walls_and_unknown_tiles(&mut self, cells: &[Cell]) {
        let cells = CellSet::from_cells(self.size, cells);
        self.pieces.retain(|&(cell, tile)| {
            !(matches!(tile, Tile::Wall | Tile::Unknown) && cells.contains(cell))
        });
    }

    fn replace_snake(&mut self, snake: &[Cell]) -> Result<(), RejectionReason> {
        if snake.len() > self.rules.max_length {
            return Err("This format cannot hold so long a snake.");
        }
        Setup::new(self.size, Vec::new(), snake.to_vec(), self.rules.tail)
            .map_err(|_| "A snake is a chain of neighbouring cells that does not cross itself.")?;
        if snake.iter().any(|&cell| self.get_tile(cell) == Tile::Apple) {
            return Err("The snake cannot lie on the apple.");
        }
        self.erase_walls_and_unknown_tiles(snake);
        self.pieces.retain(|(_, tile)| !matches!(tile, Tile::Segment(_)));
        let segments = snake.iter().enumerate().map(|(index, &cell)| (cell, Tile::Segment(index)));
        self.pieces.extend(segments);
        Ok(())
    }

    fn apply_resize(&mut self, resize: BoardResize) -> Result<(), RejectionReason> {
        let size = resize.apply_to_size(self.size);
        if size.area() == 0 {
            return Err("A board needs at least one row and one column.");
        }
        if usize::from(size.rows.max(size.cols)) > MAX_BOARD_SIDE {
            return Err("The board is as large as it can be.");
        }
        let mut pieces = Vec::new();
        for &(cell, tile) in &self.pieces {
            match (resize.apply_to_cell(self.size, cell), tile) {
                (Some(moved), _) if moved != cell && !self.size.contains(cell) => {
                    return Err("Fix the pieces that are off the board first.");
                }
                (Some(moved), Tile::Wall) if moved != cell && self.is_exit_cell(moved) => {
                    return Err("That would put a stone on the exit. Erase the stone first.");
                }
                (Some(moved), _) => pieces.push((moved, tile)),
                (None, Tile::Segment(_)) => return Err("Move the snake off that edge first."),
                (None, Tile::Apple) => return Err("Move the apple off that edge first."),
                (None, _) => {}
            }
        }
        self.size = size;
        self.pieces = pieces;
        Ok(())
    }
}
