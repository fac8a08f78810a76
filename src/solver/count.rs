//! Counts the shortest routes of a puzzle.
//!
//! The solver's shortcuts and state merging discard ties, so this is a separate search. Given the
//! minimum move count, it advances one layer per move, and stores the number of paths into each
//! state:
//!
//! - A move is pruned if the goal is then too far away, even for a head with no body.
//! - A state is the head and its blockers: the segments that the head could get to before they
//!   leave, and from where it could still get to the goal in time. No other segment can affect a
//!   shortest route, so snakes that differ only in those are counted together.
//! - A state that was reached in fewer moves is pruned: any path from it to the goal would
//!   have made a route shorter than the shortest.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::bfs::DistanceMap;
use super::budget::Budget;
use super::grid::SearchGrid;
use super::solve::solve;
use super::verdict::Verdict;
use crate::puzzle::{Cell, Direction, Puzzle, Route};

/// Memory limit for states. Including the buffers for the largest board and spare capacity, a count
/// stays under 256 MiB.
const MAX_STATE_BYTES: usize = 100 << 20;
/// Fixed cost of a move, excluding the blockers that it visits.
const WORK_PER_MOVE: usize = 6;
/// The maximum states per layer of the beam search, which yields only a lower bound.
const BEAM_WIDTH: usize = 32;

/// The number of shortest routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RouteCount {
    /// No more than [`Self::MAX`]. It is 0 for an unsolvable puzzle.
    Exactly(u64),
    /// There are more than [`Self::MAX`], or the budget or the memory ran out.
    AtLeast(u64),
}

impl RouteCount {
    /// The largest count that is given. A number in JSON holds it exactly.
    pub const MAX: u64 = 1_000_000_000_000_000;

    /// As [`count_routes`], for a puzzle whose `verdict` is known.
    pub(crate) fn from_verdict(puzzle: Puzzle, verdict: &Verdict, budget: &mut Budget) -> Self {
        RouteCounter::default().count_shortest_routes(puzzle, verdict, None, budget).count
    }
}

/// Counts the shortest routes, taking the work from `budget`.
pub fn count_routes(puzzle: Puzzle, budget: &mut Budget) -> RouteCount {
    let verdict = solve(puzzle, budget);
    RouteCount::from_verdict(puzzle, &verdict, budget)
}

/// The result of counting the shortest routes.
pub(super) struct RouteCountResult {
    pub count: RouteCount,
    /// Whether a shortest route passes the watched cell, if that is known.
    pub passes_watched: Option<bool>,
}

/// A segment that may block a shortest route.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Blocker {
    cell: Cell,
    /// The first move from now on which the head may enter the cell.
    free_at: u32,
}

impl Hash for Blocker {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let cell = u32::from(self.cell.row) << 16 | u32::from(self.cell.col);
        hasher.write_u64(u64::from(cell) << 32 | u64::from(self.free_at));
    }
}

/// The move sequences that lead to a state.
#[derive(Clone, Copy)]
struct PathCount {
    /// Saturates at `u64::MAX`, far above [`RouteCount::MAX`].
    count: u64,
    /// Whether any of the sequences passes the watched cell.
    any_passes_watched: bool,
}

struct CountState {
    head: Cell,
    /// Its range in [`RouteCounter::blockers`], nearest to the head first.
    blockers: Range<u32>,
    hash: u64,
    paths: PathCount,
}

/// Counts shortest routes, and reuses its buffers between calls.
#[derive(Default)]
pub(super) struct RouteCounter {
    grid: SearchGrid,
    from_goal: DistanceMap,
    watched_cell: Option<Cell>,
    /// Sorted by move count. The first state of each layer lies on the known route.
    states: Vec<CountState>,
    blockers: Vec<Blocker>,
    /// Indices into `states`.
    table: HashTable<u32>,
}

/// The layer under construction: the states with the same move count.
struct CountLayer {
    /// The index of its first state in `states`.
    start: usize,
    max_width: usize,
    /// The number of moves from this layer to the goal.
    remaining_moves: u32,
}

impl RouteCounter {
    /// Counts the shortest routes of a puzzle whose `verdict` is known.
    pub fn count_shortest_routes(
        &mut self,
        puzzle: Puzzle,
        verdict: &Verdict,
        watched_cell: Option<Cell>,
        budget: &mut Budget,
    ) -> RouteCountResult {
        let route = match verdict {
            Verdict::Solved(route) => route,
            Verdict::Unsolvable => {
                return RouteCountResult {
                    count: RouteCount::Exactly(0),
                    passes_watched: Some(false),
                };
            }
            Verdict::Undecided { best, .. } => {
                let count = RouteCount::AtLeast(best.is_some().into());
                return RouteCountResult { count, passes_watched: None };
            }
        };
        self.watched_cell = watched_cell;
        self.grid.load_setup(puzzle.setup);
        self.from_goal.reset_for_grid(&self.grid);
        let goal = self.grid.cell_to_index(puzzle.goal);
        self.from_goal.compute_distances_from(&mut self.grid, goal);
        budget.charge_work(
            self.from_goal.reached_cell_count()
                + self.grid.padded_cell_count() / 16
                + puzzle.setup.count_walls(),
        );

        let reserve = budget.remaining_work() / 8;
        let full_search_paths =
            match self.count_routes_by_layer(puzzle, route, usize::MAX, budget, reserve) {
                Ok(PathCount { count, any_passes_watched }) => {
                    let count = match count {
                        0..=RouteCount::MAX => RouteCount::Exactly(count),
                        _ => RouteCount::AtLeast(RouteCount::MAX),
                    };
                    return RouteCountResult { count, passes_watched: Some(any_passes_watched) };
                }
                Err(partial_paths) => partial_paths,
            };
        let (Ok(beam_paths) | Err(beam_paths)) =
            self.count_routes_by_layer(puzzle, route, BEAM_WIDTH, budget, 0);
        RouteCountResult {
            count: RouteCount::AtLeast(
                full_search_paths.count.max(beam_paths.count).min(RouteCount::MAX),
            ),
            passes_watched: (full_search_paths.any_passes_watched || beam_paths.any_passes_watched)
                .then_some(true),
        }
    }

    /// Counts the paths to the goal with as many moves as the shortest `route`, keeping the first
    /// `max_width` states of each layer.
    ///
    /// If the memory limit is reached, or `budget` falls to `reserve`, `Err` holds the paths to a
    /// state on `route`. Each of them extends to the goal along `route`.
    fn count_routes_by_layer(
        &mut self,
        Puzzle { setup, .. }: Puzzle,
        route: &Route,
        max_width: usize,
        budget: &mut Budget,
        reserve: u64,
    ) -> Result<PathCount, PathCount> {
        self.states.clear();
        self.blockers.clear();
        self.table.clear();
        let mut layer = CountLayer { start: 0, max_width, remaining_moves: route.moves() };
        for (index, &cell) in setup.snake().iter().enumerate().skip(1) {
            let free_at = self.grid.min_cycle_len - index as u32;
            self.push_segment_if_blocking(
                Blocker { cell, free_at },
                setup.head(),
                layer.remaining_moves,
            );
        }
        self.insert_or_merge_state(
            setup.head(),
            0,
            PathCount { count: 1, any_passes_watched: false },
            &layer,
        );

        for &known_move in &route.0 {
            let parents = layer.start..self.states.len();
            let paths_on_route = self.states[parents.start].paths;
            layer = CountLayer {
                start: parents.end,
                remaining_moves: layer.remaining_moves - 1,
                ..layer
            };
            let mut directions = Direction::ALL;
            directions.swap(0, known_move as usize);
            for parent in parents {
                if budget.remaining_work() <= reserve
                    || budget.is_cancelled()
                    || self.exceeds_memory_limit()
                {
                    return Err(paths_on_route);
                }
                for direction in directions {
                    budget.charge_work(self.add_successor(parent, direction, &layer));
                }
            }
        }
        // With no moves left, the head is on the goal and nothing can block it.
        assert_eq!(self.states.len(), layer.start + 1, "all routes end in one state");
        Ok(self.states[layer.start].paths)
    }

    /// Adds the successor of `parent` in `direction`, unless it is pruned. Returns the work done.
    #[inline]
    fn add_successor(&mut self, parent: usize, direction: Direction, layer: &CountLayer) -> usize {
        let CountState { head: neck, ref blockers, paths, .. } = self.states[parent];
        let parent_blockers = blockers.start as usize..blockers.end as usize;
        let index = self.grid.get_neighbours(self.grid.cell_to_index(neck))[direction as usize];
        // Walls and the border are `UNREACHABLE` from the goal.
        if self.from_goal.get_distance(index) > layer.remaining_moves {
            return 1;
        }
        let head = neck.step(direction);
        let work = WORK_PER_MOVE + parent_blockers.len();
        if self.blockers[parent_blockers.clone()].iter().any(|blocker| blocker.cell == head) {
            return work;
        }
        let first_blocker = self.blockers.len();
        let free_at = self.grid.min_cycle_len - 1;
        self.push_segment_if_blocking(Blocker { cell: neck, free_at }, head, layer.remaining_moves);
        for index in parent_blockers {
            let Blocker { cell, free_at } = self.blockers[index];
            self.push_segment_if_blocking(
                Blocker { cell, free_at: free_at - 1 },
                head,
                layer.remaining_moves,
            );
        }
        let any_passes_watched = paths.any_passes_watched || self.watched_cell == Some(head);
        self.insert_or_merge_state(
            head,
            first_blocker,
            PathCount { any_passes_watched, ..paths },
            layer,
        );
        work
    }

    /// Pushes `segment` to `blockers` if it can block a shortest route. A move brings `head` at
    /// most one step nearer, so a dropped segment never becomes a blocker again.
    #[inline]
    fn push_segment_if_blocking(&mut self, segment: Blocker, head: Cell, remaining_moves: u32) {
        let earliest_arrival = head.distance(segment.cell);
        let goal_distance = self.from_goal.get_distance(self.grid.cell_to_index(segment.cell));
        if earliest_arrival < segment.free_at && earliest_arrival + goal_distance <= remaining_moves
        {
            self.blockers.push(segment);
        }
    }

    /// Adds `paths` to the state keyed by `head` and `blockers[first_blocker..]`, inserting it if it
    /// is new.
    #[inline]
    fn insert_or_merge_state(
        &mut self,
        head: Cell,
        first_blocker: usize,
        paths: PathCount,
        layer: &CountLayer,
    ) {
        let Self { states, blockers, table, .. } = self;
        let new_blockers = &blockers[first_blocker..];
        let mut hasher = FxHasher::default();
        (head, new_blockers).hash(&mut hasher);
        let hash = hasher.finish();
        let has_same_key = |&index: &u32| {
            let other = &states[index as usize];
            let other_range = other.blockers.start as usize..other.blockers.end as usize;
            other.head == head && blockers[other_range] == *new_blockers
        };
        match table.find(hash, has_same_key).map(|&index| index as usize) {
            Some(index) if index >= layer.start => {
                let existing = &mut states[index].paths;
                existing.count = existing.count.saturating_add(paths.count);
                existing.any_passes_watched |= paths.any_passes_watched;
            }
            None if states.len() - layer.start < layer.max_width => {
                table
                    .insert_unique(hash, states.len() as u32, |&index| states[index as usize].hash);
                let blockers = first_blocker as u32..blockers.len() as u32;
                return states.push(CountState { head, blockers, hash, paths });
            }
            _ => {}
        }
        blockers.truncate(first_blocker);
    }

    /// Estimates memory from element counts only, so that the result is the same on every machine.
    fn exceeds_memory_limit(&self) -> bool {
        48 * self.states.len() + 8 * self.blockers.len() > MAX_STATE_BYTES
    }
}
