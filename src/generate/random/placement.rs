//! Random placement of walls, a snake and a goal.
//!
//! `tests/support/generate.rs` includes this file with `#[path]`, so it may use only the crate's
//! public types, and imports them from its parent module.

use std::collections::HashSet;

use fastrand::Rng;

use super::{Cell, Size};

/// A set of occupied cells. It is a trait because the crate's bit set is not public.
pub trait OccupancySet: Clone {
    fn from_cells(size: Size, cells: &[Cell]) -> Self;
    fn mark_occupied(&mut self, cells: &[Cell]);
    fn is_occupied(&self, cell: Cell) -> bool;
}

/// A distribution of walls.
#[derive(Clone, Copy, Debug)]
pub enum WallDistribution {
    /// Each cell is a wall with the same probability, which is sampled between 0 and this maximum.
    Scattered(f64),
    /// Rooms with this minimum and maximum side length, connected by doors.
    Rooms(u16, u16),
}

impl WallDistribution {
    /// Samples the walls of a board of `size`, in row-major order.
    pub fn sample_walls(self, size: Size, rng: &mut Rng) -> Vec<Cell> {
        match self {
            Self::Scattered(max_density) => {
                let density = max_density * rng.f64();
                size.cells().filter(|_| rng.f64() < density).collect()
            }
            Self::Rooms(min_side, max_side) => {
                let height = rng.u16(min_side..=max_side);
                let width = rng.u16(min_side..=max_side);
                build_room_walls(size, Size { rows: height, cols: width }, |_| {
                    let offsets = [rng.u16(..width), rng.u16(..height)];
                    offsets.map(|offset| (rng.f64() < 0.75).then_some(offset))
                })
            }
        }
    }
}

/// Returns the walls that divide a board into rooms of `room_size`, in row-major order.
///
/// `choose_doors` receives the top left cell of each room, and returns the offsets of the doors in
/// its bottom and right walls, or `None` for no door.
pub fn build_room_walls(
    size: Size,
    room_size: Size,
    mut choose_doors: impl FnMut(Cell) -> [Option<u16>; 2],
) -> Vec<Cell> {
    let Size { rows: height, cols: width } = room_size;
    let is_corner =
        |cell: &Cell| cell.row.is_multiple_of(height + 1) && cell.col.is_multiple_of(width + 1);
    let mut doors = HashSet::new();
    for corner in size.cells().filter(is_corner) {
        let [bottom, right] = choose_doors(corner);
        doors.extend(bottom.map(|offset| Cell::new(corner.row + height, corner.col + offset)));
        doors.extend(right.map(|offset| Cell::new(corner.row + offset, corner.col + width)));
    }
    let is_wall =
        |cell: &Cell| cell.row % (height + 1) == height || cell.col % (width + 1) == width;
    size.cells().filter(|cell| is_wall(cell) && !doors.contains(cell)).collect()
}

/// Samples a snake of `length` segments and a goal, and returns `None` if this attempt finds no
/// space for them. A `fixed_goal` is removed from `walls` and returned as the goal.
pub fn place_snake_and_goal<Set: OccupancySet>(
    size: Size,
    walls: &mut Vec<Cell>,
    length: usize,
    fixed_goal: Option<Cell>,
    rng: &mut Rng,
) -> Option<(Vec<Cell>, Cell)> {
    walls.retain(|&wall| Some(wall) != fixed_goal);
    let mut occupied = Set::from_cells(size, walls);
    let mut snake = vec![sample_free_cell(size, &occupied, rng)?];
    extend_self_avoiding_walk(&mut snake, length, size, occupied.clone(), |cells| {
        sample_item(cells, rng)
    })?;
    if rng.bool() {
        snake.reverse();
    }
    occupied.mark_occupied(&snake);
    let goal = fixed_goal.or_else(|| sample_free_cell(size, &occupied, rng))?;
    Some((snake, goal))
}

/// Extends `walk` to `length` cells, backtracking out of dead ends, or returns `None` if there is
/// no space. `choose_next` selects one of the free neighbours, and returns `None` if there are none.
pub fn extend_self_avoiding_walk(
    walk: &mut Vec<Cell>,
    length: usize,
    size: Size,
    mut occupied: impl OccupancySet,
    mut choose_next: impl FnMut(&[Cell]) -> Option<Cell>,
) -> Option<()> {
    occupied.mark_occupied(walk);
    while walk.len() < length {
        let last = *walk.last()?;
        occupied.mark_occupied(&[last]);
        let mut candidates = last.neighbours().to_vec();
        candidates.retain(|&cell| size.contains(cell) && !occupied.is_occupied(cell));
        match choose_next(&candidates) {
            Some(next) => walk.push(next),
            None => drop(walk.pop()),
        }
    }
    Some(())
}

pub fn sample_cell(size: Size, rng: &mut Rng) -> Cell {
    Cell::new(rng.u16(..size.rows), rng.u16(..size.cols))
}

fn sample_free_cell(size: Size, occupied: &impl OccupancySet, rng: &mut Rng) -> Option<Cell> {
    (0..20).map(|_| sample_cell(size, rng)).find(|&candidate| !occupied.is_occupied(candidate))
}

/// Samples an index in `0..end`. Unlike `Rng::usize`, it does not depend on the pointer width.
pub fn sample_random_index_below(end: usize, rng: &mut Rng) -> usize {
    rng.u64(..end as u64) as usize
}

pub fn sample_item<T: Copy>(items: &[T], rng: &mut Rng) -> Option<T> {
    (!items.is_empty()).then(|| items[sample_random_index_below(items.len(), rng)])
}
