//! Converts a path that enters body cells too early into a legal route, by replacing waits with
//! detours.

use std::ops::Range;

use super::grid::{CellIndex, FLOOR, SearchGrid};

#[derive(Default)]
pub struct DetourInserter {
    on_path: Vec<bool>,
    /// The unprocessed suffix of the path, in reverse order.
    pending_cells: Vec<CellIndex>,
}

impl DetourInserter {
    /// Inserts a loop into `path` at `loop_index`, if given, or else detours so that it enters each
    /// body cell exactly when that becomes free. Returns whether the result is legal, and adds the
    /// cost to `work`.
    pub fn insert_detours(
        &mut self,
        grid: &mut SearchGrid,
        path: &mut Vec<CellIndex>,
        loop_index: Option<usize>,
        work: &mut usize,
    ) -> bool {
        self.on_path.resize(grid.padded_cell_count(), false);
        self.set_on_path(path, true);
        let is_complete = match loop_index {
            Some(loop_index) => self.insert_loop(grid, path, loop_index),
            None => self.replace_waits_with_detours(grid, path, work),
        };
        self.set_on_path(path, false);
        *work += 4 * path.len();
        is_complete && grid.is_legal_path(path)
    }

    fn replace_waits_with_detours(
        &mut self,
        grid: &SearchGrid,
        path: &mut Vec<CellIndex>,
        work: &mut usize,
    ) -> bool {
        let mut time = 1;
        while let Some(&cell) = path.get(time) {
            let free_at = grid.get_earliest_entry_move(cell) as usize;
            if free_at > time {
                *work += path.len();
                if !self.insert_three_step_detours(grid, path, 0..time, (free_at - time) / 2) {
                    return false;
                }
                time = free_at;
            }
            time += 1;
        }
        true
    }

    /// Inserts a 2 x 2 cycle at `loop_index`, and extends it to `min_cycle_len` cells. Returns
    /// whether it fits.
    fn insert_loop(
        &mut self,
        grid: &SearchGrid,
        path: &mut Vec<CellIndex>,
        loop_index: usize,
    ) -> bool {
        let corner = path[loop_index];
        let [up, down, left, right] = grid.get_neighbours(corner);
        let squares =
            [(up, left), (up, right), (down, left), (down, right)].map(|(vertical, horizontal)| {
                [vertical, (vertical + horizontal).wrapping_sub(corner), horizontal]
            });
        let is_free = |square: &[CellIndex; 3]| {
            square.iter().all(|&cell| {
                grid.free_at.get(cell as usize) == Some(&FLOOR) && !self.on_path[cell as usize]
            })
        };
        let Some(square) = squares.into_iter().find(is_free) else { return false };
        self.set_on_path(&square, true);
        path.splice(loop_index..loop_index, [corner, square[0], square[1], square[2]]);
        let bend_count = (grid.min_cycle_len as usize).saturating_sub(4) / 2;
        self.insert_three_step_detours(grid, path, loop_index..loop_index + 4, bend_count)
    }

    fn set_on_path(&mut self, path: &[CellIndex], on_path: bool) {
        for &cell in path {
            self.on_path[cell as usize] = on_path;
        }
    }

    /// Replaces single steps of `path` within `steps` by three-step detours. Returns whether
    /// `bend_count` of them were inserted.
    fn insert_three_step_detours(
        &mut self,
        grid: &SearchGrid,
        path: &mut Vec<CellIndex>,
        steps: Range<usize>,
        mut bend_count: usize,
    ) -> bool {
        let suffix_len = path.len() - steps.end - 1;
        self.pending_cells.clear();
        self.pending_cells.extend(path.drain(steps.start + 1..).rev());
        while bend_count > 0 && self.pending_cells.len() > suffix_len {
            let time = path.len() as u32;
            let from = path[path.len() - 1];
            let to = self.pending_cells[self.pending_cells.len() - 1];
            let is_free_at = |cell: CellIndex, time| {
                grid.get_earliest_entry_move(cell) <= time && !self.on_path[cell as usize]
            };
            let mut parallel_steps =
                grid.get_neighbours(from).into_iter().zip(grid.get_neighbours(to));
            if let Some((detour_start, detour_end)) =
                parallel_steps.find(|&(detour_start, detour_end)| {
                    is_free_at(detour_start, time) && is_free_at(detour_end, time + 1)
                })
            {
                self.set_on_path(&[detour_start, detour_end], true);
                self.pending_cells.extend([detour_end, detour_start]);
                bend_count -= 1;
            } else {
                path.extend(self.pending_cells.pop());
            }
        }
        path.extend(self.pending_cells.drain(..).rev());
        bend_count == 0
    }
}
