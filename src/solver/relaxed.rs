//! The relaxed search, which decides most puzzles.
//!
//! It applies the snake's moves while they are forced. It then searches for a head without a body,
//! which may enter a body cell once that is free, and may wait until then. This gives a lower bound
//! for the snake. A shortest path without waits never crosses itself, so it is also a legal route.

use super::bitboard::Bitboard;
use super::tile::{BitPosition, pack_direction_mask};
use crate::puzzle::{Cell, Direction, Puzzle, Route};

/// The shortest path to the goal under the relaxed rules.
pub struct RelaxedSolution {
    /// The move count including waits: a lower bound for the snake.
    pub moves: u32,
    /// Without the waits. If there were none, it is a shortest route.
    pub route: Route,
    /// The number of forced moves at the start of `route`.
    pub forced_move_count: usize,
}

#[derive(Default)]
pub struct RelaxedSearch {
    pub board: Bitboard,
    /// The snake, tail first, and then the cells that its forced moves lead to.
    trail: Vec<Cell>,
    /// `trail[index]` becomes free on move `index + free_delay`.
    free_delay: usize,
    forced_moves: Vec<Direction>,
}

impl RelaxedSearch {
    /// `None` proves the puzzle unsolvable. The goal is on the board, and not under the head.
    pub fn solve_with_waits(&mut self, puzzle: Puzzle) -> Option<RelaxedSolution> {
        self.solve_relaxation::<true>(puzzle)
    }

    /// Returns the shortest path without waits. It is a legal route, but not a lower bound.
    pub fn solve_without_waits(&mut self, puzzle: Puzzle) -> Option<Route> {
        let RelaxedSolution { moves, route, .. } = self.solve_relaxation::<false>(puzzle)?;
        assert_eq!(route.moves(), moves, "the head must not wait");
        Some(route)
    }

    fn solve_relaxation<const MAY_WAIT: bool>(
        &mut self,
        Puzzle { setup, goal }: Puzzle,
    ) -> Option<RelaxedSolution> {
        self.board.load_setup(setup);
        if !self.board.is_open(goal) {
            return None;
        }
        let min_cycle_len = setup.shortest_loop() as usize;
        self.free_delay = min_cycle_len + 1 - setup.snake().len();
        self.forced_moves.clear();
        self.trail.clear();
        self.trail.extend(setup.snake().iter().rev().copied());
        for &cell in setup.snake() {
            self.board.mark_cell_blocked(cell);
        }

        let mut head = setup.head();
        let first_move_mask = loop {
            self.open_cell_freed_at_move(self.forced_moves.len() + 1);
            let moves = self.compute_legal_move_mask(head);
            // In a ring, the moves would be forced for ever.
            if !moves.is_power_of_two() || self.forced_moves.len() == setup.size().area() {
                break moves;
            }
            let direction = Direction::ALL[moves.trailing_zeros() as usize % 4];
            head = head.step(direction);
            self.board.mark_cell_blocked(head);
            self.trail.push(head);
            self.forced_moves.push(direction);
            if head == goal {
                let forced_move_count = self.forced_moves.len();
                let route = Route(self.forced_moves.clone());
                return Some(RelaxedSolution { moves: route.moves(), route, forced_move_count });
            }
        };
        let moves = self.forced_moves.len()
            + self.search_distance_to_goal::<MAY_WAIT>(head, goal, min_cycle_len)?;
        let route = self.reconstruct_route_from_parents(head, first_move_mask, goal, moves);
        Some(RelaxedSolution {
            moves: moves as u32,
            route,
            forced_move_count: self.forced_moves.len(),
        })
    }

    /// The snake after the forced moves, head first.
    pub fn iter_snake_after_forced_moves(&self) -> impl Iterator<Item = Cell> {
        self.trail[self.forced_moves.len()..].iter().rev().copied()
    }

    /// Returns a bit mask of the directions in which the neighbour of `head` is open.
    #[inline]
    fn compute_legal_move_mask(&self, head: Cell) -> u8 {
        let is_open = |direction| self.board.is_open(head.step(direction));
        pack_direction_mask([
            is_open(Direction::Up),
            is_open(Direction::Down),
            is_open(Direction::Left),
            is_open(Direction::Right),
        ])
    }

    /// Opens the cell that the head may first enter on move `time`.
    #[inline(always)]
    fn open_cell_freed_at_move(&mut self, time: usize) -> Option<(Cell, BitPosition)> {
        self.get_cell_freed_at_move(time)
            .map(|cell| (cell, self.board.unblock_and_enqueue_cell(cell)))
    }

    #[inline(always)]
    fn get_cell_freed_at_move(&self, time: usize) -> Option<Cell> {
        self.trail.get(time.wrapping_sub(self.free_delay)).copied()
    }

    /// Returns the number of steps and waits from `head` to `goal`, or `None` if it is unreachable.
    fn search_distance_to_goal<const MAY_WAIT: bool>(
        &mut self,
        head: Cell,
        goal: Cell,
        min_cycle_len: usize,
    ) -> Option<usize> {
        let goal = self.board.cell_to_bit_position(goal);
        self.board.start_search(head);
        let mut steps = 0;
        let mut previous_tail_cell = None;
        let mut freed = self
            .get_cell_freed_at_move(self.forced_moves.len() + 1)
            .map(|cell| (cell, self.board.cell_to_bit_position(cell)));
        loop {
            if !MAY_WAIT
                && let Some(next_freed_cell) =
                    self.get_cell_freed_at_move(self.forced_moves.len() + steps + 2)
            {
                // Only cells of the next layer may be parents of that cell.
                self.board.clear_reached_neighbours(next_freed_cell);
            }
            let has_advanced = self.board.expand_bfs_layer();
            steps += 1;
            // Once the head is directly behind the tail, it follows the tail. Joining later would
            // be as short, but needs a longer wait, which is harder to replace with a detour.
            let reached_tail_cell =
                freed.filter(|&(_, position)| self.board.is_reached(position)).unzip().0;
            if let (Some(parent), Some(cell)) = (previous_tail_cell, reached_tail_cell) {
                self.board.set_bfs_parent(cell, parent);
            }
            previous_tail_cell = reached_tail_cell;
            if self.board.is_reached(goal) {
                return Some(steps);
            }
            // Until the body is gone the head may wait, but each move takes a cell of its own.
            if !has_advanced
                && (steps == 1 || steps >= min_cycle_len || self.board.count_reached() < steps)
            {
                return None;
            }
            if steps == 1 {
                // The head cannot wait before its first move.
                self.board.clear_reached_bit(head);
            }
            freed = self.open_cell_freed_at_move(self.forced_moves.len() + steps + 1);
        }
    }

    /// Returns the forced moves, followed by the moves from `head` to `goal`, which may revisit
    /// `head`.
    #[inline(always)]
    fn reconstruct_route_from_parents(
        &self,
        head: Cell,
        first_move_mask: u8,
        goal: Cell,
        max_moves: usize,
    ) -> Route {
        let mut moves = Vec::with_capacity(max_moves);
        let mut cell = goal;
        loop {
            let (parent, direction) = self.board.get_bfs_parent_and_direction(cell);
            moves.push(direction);
            cell = parent;
            if cell == head && first_move_mask >> direction as u8 & 1 == 1 {
                break;
            }
        }
        moves.extend(self.forced_moves.iter().rev());
        moves.reverse();
        Route(moves)
    }
}
