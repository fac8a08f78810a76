//! The A* heuristic: a lower bound on the remaining moves, and the path that attains it.
//!
//! Until the head first enters a cell that the snake has been on, its path is simple and keeps off
//! the body. That prefix ends in one of three ways, and the bound is the cheapest of them:
//!
//! - on the goal;
//! - on a body cell, if the blocks on the way hold a path long enough for that cell to come free;
//!   from there the head is relaxed: it has no body and may wait;
//! - on its own trail, having gone around a loop in a block that can hold the snake.
//!
//! Only floor cells within a horizon on the route length are searched. The horizon grows until the
//! cheapest path within it is no longer than any path that leaves it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::bfs::{DistanceMap, UNREACHABLE};
use super::blocks::BlockDecomposition;
use super::budget::Budget;
use super::cycles::may_contain_long_cycle;
use super::grid::{CellIndex, SearchGrid, WALL};

/// The predecessor of a cell in the relaxed search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CrossingParent {
    cell: CellIndex,
    /// Whether the step from `cell` is the first onto the body.
    is_before_body: bool,
}

/// The kind of the cheapest path to the goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathPlan {
    /// Around the body. This is a legal route.
    Direct,
    /// Across the body to this cell, after which no segment blocks the path.
    CrossBody(CellIndex),
    /// Around a loop that starts and ends on this cell.
    Loop(CellIndex),
}

/// A lower bound on the remaining moves, and the plan that attains it.
#[derive(Clone, Copy)]
pub struct HeuristicEstimate {
    pub moves: u32,
    pub plan: PathPlan,
}

/// A priority queue entry of the relaxed search. The maximum is the most promising.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CrossingQueueEntry {
    bound: Reverse<u32>,
    time: u32,
    cell: CellIndex,
    parent: CrossingParent,
}

#[derive(Default)]
pub struct Heuristic {
    goal: CellIndex,
    /// Distances from the goal, ignoring the snake.
    pub from_goal: DistanceMap,
    /// Distances from the head, avoiding the body.
    pub from_head: DistanceMap,
    /// A lower bound on the moves of any route that leaves the measured floor. [`UNREACHABLE`] if
    /// none can.
    bound_beyond_horizon: u32,
    /// The cell visits since the caller last reset it, weighted by cost.
    pub work: usize,
    blocks: BlockDecomposition,
    /// The cells that a loop may use, once [`Self::exclude_blocks_without_long_cycle`] has narrowed them down.
    loop_cells: Option<FxHashSet<CellIndex>>,
    queue: BinaryHeap<CrossingQueueEntry>,
    /// Present for the cells in `settled`.
    parents: Vec<Option<CrossingParent>>,
    settled: Vec<CellIndex>,
}

impl Heuristic {
    /// Prepares for a grid that has no body on it.
    pub fn reset_for_goal(&mut self, grid: &mut SearchGrid, goal: CellIndex) {
        self.goal = goal;
        self.from_goal.reset_for_grid(grid);
        self.from_goal.compute_distances_from(grid, goal);
        self.from_head.reset_for_grid(grid);
        self.blocks.reset_for_grid(grid);
        self.loop_cells = None;
        self.parents.clear();
        self.parents.resize(grid.padded_cell_count(), None);
        self.settled.clear();
    }

    /// Excludes from `loop_cells` the blocks that pass the colour bound but contain no cycle of
    /// `min_cycle_len` cells. `grid` must have no body placed. A body only removes floor, so the
    /// result holds for every state.
    pub fn exclude_blocks_without_long_cycle(&mut self, grid: &SearchGrid, budget: &mut Budget) {
        self.blocks.compute_biconnected_components(grid, &self.from_goal, self.goal);
        budget.charge_work(3 * self.from_goal.reached_cell_count());
        let may_contain_loop = |block: &Vec<CellIndex>| {
            let floor: Vec<_> = block.iter().map(|&cell| grid.index_to_cell(cell)).collect();
            budget.run_with_budget_fraction(|share| {
                may_contain_long_cycle(&floor, grid.min_cycle_len as usize, share)
            })
        };
        let blocks = self.blocks.group_cycle_candidate_cells(grid.min_cycle_len);
        self.loop_cells = Some(blocks.filter(may_contain_loop).flatten().collect());
    }

    /// The moves of the shortest route that keeps off the body, or [`UNREACHABLE`].
    pub fn get_goal_distance_avoiding_body(&self) -> u32 {
        self.from_head.get_distance(self.goal)
    }

    /// Computes `from_head` for the cells that a route of length `moves` could use. `head` is the
    /// head of the placed body.
    ///
    /// The horizon always allows a detour of `min_cycle_len` moves: the body is gone after that.
    pub fn compute_distances_from_head(
        &mut self,
        grid: &mut SearchGrid,
        head: CellIndex,
        moves: u32,
    ) {
        let Self { from_goal, from_head, .. } = self;
        let min_horizon = from_goal.get_distance(head) + grid.min_cycle_len;
        let horizon = moves.max(min_horizon);
        let mut min_excluded_length = UNREACHABLE;
        from_head.compute_distances_with_filter(grid, head, |cell, distance| {
            let route_length = distance + from_goal.get_distance(cell);
            let excluded_length = if route_length > horizon { route_length } else { UNREACHABLE };
            min_excluded_length = min_excluded_length.min(excluded_length);
            route_length <= horizon
        });
        self.bound_beyond_horizon = min_excluded_length;
        self.work += self.from_head.reached_cell_count();
    }

    /// The bound for the placed `body`, after [`Self::compute_distances_from_head`]. `None` unless it is below `limit`.
    pub fn estimate_remaining_moves(
        &mut self,
        grid: &mut SearchGrid,
        body: &[CellIndex],
        limit: u32,
    ) -> Option<HeuristicEstimate> {
        loop {
            let HeuristicEstimate { moves, plan } =
                self.estimate_moves_within_distance_limit(grid, body);
            if moves.min(self.bound_beyond_horizon) >= limit {
                return None;
            }
            if moves <= self.bound_beyond_horizon {
                return Some(HeuristicEstimate { moves, plan });
            }
            let detour = self.bound_beyond_horizon - self.from_goal.get_distance(body[0]);
            self.compute_distances_from_head(
                grid,
                body[0],
                moves.min(self.bound_beyond_horizon + detour),
            );
        }
    }

    fn estimate_moves_within_distance_limit(
        &mut self,
        grid: &SearchGrid,
        body: &[CellIndex],
    ) -> HeuristicEstimate {
        let mut best = HeuristicEstimate {
            moves: self.get_goal_distance_avoiding_body(),
            plan: PathPlan::Direct,
        };
        if best.moves == self.from_goal.get_distance(body[0]) {
            return best;
        }
        self.blocks.compute_biconnected_components(grid, &self.from_head, body[0]);
        best = self
            .estimate_shortest_route_via_loop(grid)
            .filter(|loop_estimate| loop_estimate.moves < best.moves)
            .unwrap_or(best);
        self.enqueue_body_crossings(grid, body, best.moves);
        let best = self.estimate_shortest_route_across_body(grid, best.moves).unwrap_or(best);
        self.work += 3 * self.from_head.reached_cell_count() + 12 * self.settled.len() + body.len();
        best
    }

    fn may_be_on_loop(&self, cell: CellIndex) -> bool {
        self.loop_cells.as_ref().is_none_or(|cells| cells.contains(&cell))
    }

    /// A loop starts and ends on one cell, and takes `min_cycle_len` moves or more. It also passes
    /// its cell farthest from the head, which has two neighbours that are nearer.
    fn estimate_shortest_route_via_loop(&self, grid: &SearchGrid) -> Option<HeuristicEstimate> {
        let mut start = (UNREACHABLE, 0);
        let mut min_length_via_far_cell = UNREACHABLE;
        let cells = self.blocks.iter_cycle_candidate_cells(grid.min_cycle_len);
        for cell in cells.filter(|&cell| self.may_be_on_loop(cell)) {
            let distance = self.from_head.get_distance(cell);
            let route_length = distance + self.from_goal.get_distance(cell);
            start = start.min((route_length, cell));
            if route_length < min_length_via_far_cell {
                let nearer_flags = grid
                    .get_neighbours(cell)
                    .map(|next| u32::from(self.from_head.get_distance(next) < distance));
                min_length_via_far_cell = if nearer_flags.iter().sum::<u32>() > 1 {
                    route_length
                } else {
                    min_length_via_far_cell
                };
            }
        }
        let (length_via_start, start) = start;
        let moves = min_length_via_far_cell.max(length_via_start + grid.min_cycle_len);
        (length_via_start < UNREACHABLE)
            .then_some(HeuristicEstimate { moves, plan: PathPlan::Loop(start) })
    }

    /// Writes the cells of `plan` from the head to the goal into `path`, without its waits or its
    /// loop.
    pub fn trace_planned_path(&self, grid: &SearchGrid, plan: PathPlan, path: &mut Vec<CellIndex>) {
        path.clear();
        match plan {
            PathPlan::Direct => path.extend(self.from_head.trace_path_to_start(grid, self.goal)),
            PathPlan::Loop(cell) => {
                path.extend(self.from_goal.trace_path_to_start(grid, cell).skip(1));
                path.reverse();
                path.extend(self.from_head.trace_path_to_start(grid, cell));
            }
            PathPlan::CrossBody(last) => {
                path.extend(self.from_goal.trace_path_to_start(grid, last));
                path.reverse();
                let get_parent = |cell| self.parents[cell as usize].expect("the cell is settled");
                let mut parent = get_parent(last);
                while !parent.is_before_body {
                    path.push(parent.cell);
                    parent = get_parent(parent.cell);
                }
                path.extend(self.from_head.trace_path_to_start(grid, parent.cell));
            }
        }
        path.reverse();
    }

    fn enqueue_body_crossings(&mut self, grid: &SearchGrid, body: &[CellIndex], limit: u32) {
        self.queue.clear();
        // A path onto a body cell forms a loop with the segments from that cell to the head.
        let loop_segment_count = body.iter().take_while(|&&cell| self.may_be_on_loop(cell)).count();
        for &cell in body[..loop_segment_count].iter().skip(1) {
            for from in grid.get_neighbours(cell) {
                let head_distance = self.from_head.get_distance(from);
                if head_distance < UNREACHABLE
                    && self.blocks.get_max_path_length(from) + 1
                        >= grid.get_earliest_entry_move(cell)
                {
                    let parent = CrossingParent { cell: from, is_before_body: true };
                    self.enqueue_cell_below_limit(grid, cell, parent, head_distance + 1, limit);
                }
            }
        }
    }

    fn enqueue_cell_below_limit(
        &mut self,
        grid: &SearchGrid,
        cell: CellIndex,
        parent: CrossingParent,
        earliest: u32,
        limit: u32,
    ) {
        let time = grid.get_earliest_entry_move(cell).max(earliest);
        let bound = time + self.from_goal.get_distance(cell);
        if bound < limit {
            self.queue.push(CrossingQueueEntry { bound: Reverse(bound), time, cell, parent });
        }
    }

    /// Runs A* for the relaxed head from the queued crossings. `None` if no bound is below `limit`.
    fn estimate_shortest_route_across_body(
        &mut self,
        grid: &SearchGrid,
        limit: u32,
    ) -> Option<HeuristicEstimate> {
        for cell in self.settled.drain(..) {
            self.parents[cell as usize] = None;
        }
        while let Some(CrossingQueueEntry { bound, time, cell, parent }) = self.queue.pop() {
            if self.parents[cell as usize].is_some() {
                continue;
            }
            self.parents[cell as usize] = Some(parent);
            self.settled.push(cell);
            if time >= grid.min_cycle_len || cell == self.goal {
                return Some(HeuristicEstimate { moves: bound.0, plan: PathPlan::CrossBody(cell) });
            }
            for next in grid.get_neighbours(cell) {
                if grid.get_earliest_entry_move(next) != WALL
                    && self.parents[next as usize].is_none()
                {
                    let parent = CrossingParent { cell, is_before_body: false };
                    self.enqueue_cell_below_limit(grid, next, parent, time + 1, limit);
                }
            }
        }
        None
    }
}
