//! Breadth-first search for a head that has no body, and enters each cell once.

use crate::puzzle::{Cell, Size};

/// The move on which the head gets to each cell.
pub struct FloodFill {
    size: Size,
    distances: Vec<Option<u32>>,
    /// In the order of arrival.
    reached: Vec<Cell>,
}

impl FloodFill {
    /// Runs the BFS from `start`. `may_enter` receives a cell and the number of the move into it.
    pub fn from_start(size: Size, start: Cell, may_enter: impl Fn(Cell, u32) -> bool) -> Self {
        let mut distances = vec![None; size.area()];
        let mut reached = Vec::with_capacity(size.area());
        distances[size.index(start)] = Some(0);
        reached.push(start);
        let mut layer = 0..1;
        let mut moves = 0;
        while !layer.is_empty() {
            moves += 1;
            for index in layer.clone() {
                for next in reached[index].neighbours() {
                    let is_new = size.contains(next) && distances[size.index(next)].is_none();
                    if is_new && may_enter(next, moves) {
                        distances[size.index(next)] = Some(moves);
                        reached.push(next);
                    }
                }
            }
            layer = layer.end..reached.len();
        }
        Self { size, distances, reached }
    }

    pub fn get_distance(&self, cell: Cell) -> Option<u32> {
        if self.size.contains(cell) { self.distances[self.size.index(cell)] } else { None }
    }

    /// The number of cells that were reached.
    pub fn reached_count(&self) -> usize {
        self.reached.len()
    }
}
