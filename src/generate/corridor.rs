//! Initial puzzles for the searches that maximize the move count.
//!
//! In those, the snake faces away from the goal in one long corridor, turns around in a room at its
//! far end, and comes all the way back. Small changes lengthen a corridor only slowly, so a beam
//! search builds it.

use crate::puzzle::OwnedPuzzle;
use std::cmp::Reverse;

use fastrand::Rng;

use super::level::EXIT;
use crate::mistakes::flood::FloodFill;
use crate::puzzle::{Cell, CellSet, Size};
use crate::solver::{Budget, solve};
use crate::syntax::Dialect;

/// The beam width is chosen so that its flood fills visit about this number of cells.
const BEAM_WORK: usize = 4_000_000;
const MAX_BEAM_WIDTH: usize = 64;
/// The number of cells at the corridor's end at which a room is tried.
const ROOM_CORNER_COUNT: usize = 24;
/// The solver's work on each room.
const ROOM_WORK: u64 = 4_000_000;

/// A corridor that never touches itself.
#[derive(Clone)]
struct Corridor {
    cells: Vec<Cell>,
    /// Its cells, and those beside any but the last.
    blocked: CellSet,
}

/// The snake at the far end of a corridor, facing the goal. `None` if the board is too small.
pub fn build_one_way_corridor_puzzle(
    dialect: Dialect,
    size: Size,
    length: usize,
    rng: &mut Rng,
) -> Option<OwnedPuzzle> {
    let corridor = generate_long_corridor_from_exit(size, rng);
    let snake = corridor[corridor.len().checked_sub(length)?..].to_vec();
    dialect.rules().build_puzzle(size, list_non_floor_cells(size, &corridor), snake, EXIT)
}

/// The snake beside the goal, facing a room at the far end. `None` if the board is too small.
pub fn build_corridor_turnaround_puzzle(
    dialect: Dialect,
    size: Size,
    length: usize,
    rng: &mut Rng,
) -> Option<OwnedPuzzle> {
    let corridor = generate_long_corridor_from_exit(size, rng);
    let behind_tail = usize::from(dialect.rules().has_apple());
    let snake: Vec<Cell> =
        corridor.get(behind_tail..behind_tail + length)?.iter().rev().copied().collect();
    let solve_with_room = |room: Vec<Cell>| {
        let walls = list_non_floor_cells(size, &[&corridor[..], &room].concat());
        let puzzle = dialect.rules().build_puzzle(size, walls, snake.clone(), EXIT)?;
        let moves = solve(puzzle.as_puzzle(), &mut Budget::new(ROOM_WORK)).answer()??;
        Some((moves, puzzle))
    };
    let without_walls = dialect.rules().build_puzzle(size, Vec::new(), snake.clone(), EXIT)?;
    let room_length = (without_walls.setup.shortest_loop() as u16 / 2).max(2);
    let rooms = corridor
        .iter()
        .rev()
        .take(ROOM_CORNER_COUNT)
        .flat_map(|&corner| list_two_wide_rectangles_at(corner, room_length));
    rooms.filter_map(solve_with_room).max_by_key(|(moves, _)| *moves).map(|(_, puzzle)| puzzle)
}

fn list_non_floor_cells(size: Size, floor: &[Cell]) -> Vec<Cell> {
    let floor = CellSet::from_cells(size, floor);
    size.cells().filter(|&cell| !floor.contains(cell)).collect()
}

/// The rooms of two cells by `length` that have a corner at `corner`. They may leave the board.
fn list_two_wide_rectangles_at(corner: Cell, length: u16) -> impl Iterator<Item = Vec<Cell>> {
    let shapes = [Size { rows: 2, cols: length }, Size { rows: length, cols: 2 }];
    shapes.into_iter().flat_map(move |shape| {
        let top = corner.row.saturating_sub(shape.rows - 1);
        let left = corner.col.saturating_sub(shape.cols - 1);
        [(corner.row, corner.col), (top, corner.col), (corner.row, left), (top, left)].map(
            |(row, col)| {
                shape.cells().map(|cell| Cell::new(row + cell.row, col + cell.col)).collect()
            },
        )
    })
}

/// Finds a long corridor from `EXIT`. The beam keeps those with the largest reachable area.
fn generate_long_corridor_from_exit(size: Size, rng: &mut Rng) -> Vec<Cell> {
    let width = (BEAM_WORK / size.area() / size.area()).clamp(2, MAX_BEAM_WIDTH);
    let mut beam =
        vec![Corridor { cells: vec![EXIT], blocked: CellSet::from_cells(size, &[EXIT]) }];
    loop {
        let extended: Vec<Corridor> =
            beam.iter().flat_map(|corridor| corridor.list_extensions(size)).collect();
        if extended.is_empty() {
            return beam.swap_remove(0).cells;
        }
        let add_rank = |corridor: Corridor| {
            let rank = (Reverse(corridor.count_reachable_cells(size)), rng.u32(..));
            (rank, corridor)
        };
        let mut ranked: Vec<_> = extended.into_iter().map(add_rank).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        beam = ranked.into_iter().take(width).map(|(_, corridor)| corridor).collect();
    }
}

impl Corridor {
    fn last_cell(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }

    fn list_extensions(&self, size: Size) -> impl Iterator<Item = Self> {
        let neighbours = self.last_cell().neighbours();
        let is_open = move |&cell: &Cell| size.contains(cell) && !self.blocked.contains(cell);
        neighbours.into_iter().filter(is_open).map(move |next| {
            let mut extended = self.clone();
            extended.blocked.insert_all(&neighbours);
            extended.cells.push(next);
            extended
        })
    }

    fn count_reachable_cells(&self, size: Size) -> usize {
        FloodFill::from_start(size, self.last_cell(), |cell, _| !self.blocked.contains(cell))
            .reached_count()
    }
}
