//! A* over the states of the whole snake.

use std::collections::{BTreeMap, VecDeque};

use super::bfs::UNREACHABLE;
use super::budget::Budget;
use super::detours::DetourInserter;
use super::grid::{CellIndex, SearchGrid, path_to_directions};
use super::heuristic::{Heuristic, HeuristicEstimate, PathPlan};
use super::states::{StateId, StateTable, compute_collidable_body_prefix};
use super::verdict::Verdict;
use crate::puzzle::Route;

/// Memory limit for states. Including the buffers for the largest board, a search stays under 256
/// MiB with any budget.
const MAX_STATE_BYTES: usize = 140 << 20;
/// Fixed cost of expanding a state, excluding the cells that it visits.
const WORK_PER_STATE: usize = 40;
/// Expansion count that triggers the longest-cycle sweep. Few searches reach it, and only those
/// justify the cost.
const STATES_BEFORE_SWEEP: u32 = 4_096;

#[derive(Default)]
pub struct AStar {
    heuristic: Heuristic,
    pub detours: DetourInserter,
    states: StateTable,
    /// The open set, keyed by a lower bound on the routes through each state. The heuristic is
    /// evaluated when a state is popped.
    open_set: BTreeMap<u32, VecDeque<StateId>>,
    /// The cells of the shortest route found so far. Empty if there is none.
    best_path: Vec<CellIndex>,
    body: Vec<CellIndex>,
    path: Vec<CellIndex>,
    work: usize,
}

impl AStar {
    /// Finds a shortest route to `goal`, given that it has `at_least` moves or more. `grid` must
    /// have no body placed.
    pub fn find_shortest_route(
        &mut self,
        grid: &mut SearchGrid,
        snake: &[CellIndex],
        goal: CellIndex,
        at_least: u32,
        budget: &mut Budget,
    ) -> Verdict {
        self.heuristic.reset_for_goal(grid, goal);
        budget.charge_work(self.heuristic.from_goal.reached_cell_count());
        self.best_path.clear();
        self.open_set.clear();
        let start = self.states.reset_to_initial_state(snake);
        self.push_to_open_set(start, at_least);
        for expansion_count in 1.. {
            let best_move_count = self.get_best_route_length();
            let Some(mut min_bucket) = self
                .open_set
                .first_entry()
                .filter(|min_bucket| *min_bucket.key() < best_move_count)
            else {
                break;
            };
            let at_least = *min_bucket.key();
            if budget.is_spent() || self.states.estimate_bytes() > MAX_STATE_BYTES {
                return Verdict::Undecided { at_least, best: self.build_best_route() };
            }
            if expansion_count == STATES_BEFORE_SWEEP {
                self.heuristic.exclude_blocks_without_long_cycle(grid, budget);
            }
            // Pop the deepest state, but periodically the oldest, so that a stalled depth-first
            // descent does not starve the alternatives.
            let should_pop_oldest = expansion_count % (4 * grid.min_cycle_len) == 0;
            let states = min_bucket.get_mut();
            let state = if should_pop_oldest { states.pop_front() } else { states.pop_back() };
            if states.is_empty() {
                min_bucket.remove();
            }
            if let Some(state) = state {
                self.body.clear();
                self.body.extend(self.states.iter_recent_head_cells(state, snake.len()));
                self.work = WORK_PER_STATE + snake.len();
                grid.block_snake_cells(&self.body);
                self.expand_state(grid, state, at_least);
                grid.unblock_snake_cells(&self.body);
                budget.charge_work(self.work + std::mem::take(&mut self.heuristic.work));
            }
        }
        self.build_best_route().map_or(Verdict::Unsolvable, Verdict::Solved)
    }

    fn build_best_route(&self) -> Option<Route> {
        (!self.best_path.is_empty()).then(|| Route(path_to_directions(&self.best_path).collect()))
    }

    fn get_best_route_length(&self) -> u32 {
        self.best_path.len().checked_sub(1).map_or(UNREACHABLE, |moves| moves as u32)
    }

    fn push_to_open_set(&mut self, state: StateId, at_least: u32) {
        self.open_set.entry(at_least).or_default().push_back(state);
    }

    fn expand_state(&mut self, grid: &mut SearchGrid, state: StateId, at_least: u32) {
        let head = self.body[0];
        let moves = self.states.get_move_count(state);
        let legal_move_count = grid
            .get_neighbours(head)
            .into_iter()
            .filter(|&next| grid.get_earliest_entry_move(next) <= 1)
            .count();
        // A forced move needs no estimate.
        if legal_move_count <= 1 && moves > 0 && self.heuristic.from_goal.get_distance(head) > 0 {
            return self.enqueue_successors(grid, state, at_least, None);
        }
        self.heuristic.compute_distances_from_head(grid, head, at_least - moves);
        self.work += self.body.len();
        // Merging relies on the minimum horizon of `compute_distances_from_head`: see `compute_collidable_body_prefix`.
        if !self.states.mark_visited_if_fewer_moves(
            state,
            compute_collidable_body_prefix(grid, &self.heuristic.from_head, &self.body),
        ) {
            return;
        }
        let estimate = self.heuristic.estimate_remaining_moves(
            grid,
            &self.body,
            self.get_best_route_length() - moves,
        );
        if moves + self.heuristic.get_goal_distance_avoiding_body() < self.get_best_route_length() {
            self.heuristic.trace_planned_path(grid, PathPlan::Direct, &mut self.path);
            self.store_best_route(state);
        }
        let Some(HeuristicEstimate { moves: remaining_moves, plan }) = estimate else { return };
        let at_least = at_least.max(moves + remaining_moves);
        if at_least >= self.get_best_route_length() {
            return;
        }
        self.heuristic.trace_planned_path(grid, plan, &mut self.path);
        let loop_index = if let PathPlan::Loop(cell) = plan {
            Some(self.heuristic.from_head.get_distance(cell) as usize)
        } else {
            None
        };
        if self.detours.insert_detours(grid, &mut self.path, loop_index, &mut self.work) {
            // This state gets no successors, which is sound only if the route meets the bound.
            assert_eq!(
                self.path.len() - 1,
                remaining_moves as usize,
                "a route must meet its bound"
            );
            return self.store_best_route(state);
        }
        self.enqueue_successors(grid, state, at_least, self.path.get(1).copied());
        if let Some(loop_index @ 2..) = loop_index {
            // The path up to the loop is already legal, so try its last state before the
            // intermediate ones.
            let loop_state = self.path[1..=loop_index]
                .iter()
                .fold(state, |parent, &cell| self.states.push_successor(parent, cell));
            self.push_to_open_set(loop_state, at_least);
        }
    }

    /// Enqueues the successor for each legal move, so that `preferred` is popped first.
    fn enqueue_successors(
        &mut self,
        grid: &SearchGrid,
        state: StateId,
        at_least: u32,
        preferred: Option<CellIndex>,
    ) {
        let mut neighbours = grid.get_neighbours(self.body[0]);
        neighbours.sort_by_key(|&next| Some(next) == preferred);
        for next in neighbours.into_iter().filter(|&next| grid.get_earliest_entry_move(next) <= 1) {
            let child = self.states.push_successor(state, next);
            let distance_bound =
                self.states.get_move_count(child) + self.heuristic.from_goal.get_distance(next);
            self.push_to_open_set(child, at_least.max(distance_bound));
        }
    }

    /// Stores the path to `state`, followed by `self.path`, as the best route.
    fn store_best_route(&mut self, state: StateId) {
        self.best_path.clear();
        self.best_path.extend(
            self.states
                .iter_recent_head_cells(state, self.states.get_move_count(state) as usize + 1),
        );
        self.best_path.reverse();
        self.best_path.extend(&self.path[1..]);
        self.work += self.best_path.len();
    }
}
