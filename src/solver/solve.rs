//! The solver's stages, run in order of increasing cost.

use super::astar::AStar;
use super::budget::Budget;
use super::grid::{CellIndex, SearchGrid, path_to_directions};
use super::region;
use super::relaxed::{RelaxedSearch, RelaxedSolution};
use super::verdict::Verdict;
use crate::puzzle::{Direction, Puzzle, Route};

/// Buffers that are reused between puzzles.
#[derive(Default)]
struct StagedSolver {
    grid: SearchGrid,
    relaxed: RelaxedSearch,
    astar: AStar,
    body: Vec<CellIndex>,
    path: Vec<CellIndex>,
}

/// The buffers are freed, not cached, if the work plus ten times the board area exceeds this.
const MAX_RETAINED_WORK: u64 = 2_000_000;

thread_local! {
    static SOLVER: std::cell::Cell<Option<Box<StagedSolver>>> = const { std::cell::Cell::new(None) };
}

/// Finds the fewest moves that put the head on the goal, taking the work from `budget`.
pub fn solve(puzzle: Puzzle, budget: &mut Budget) -> Verdict {
    if puzzle.goal == puzzle.setup.head() {
        return Verdict::Solved(Route::default());
    }
    if !puzzle.setup.size().contains(puzzle.goal) {
        return Verdict::Unsolvable;
    }
    let mut solver = SOLVER.take().unwrap_or_default();
    let initial_work = budget.remaining_work();
    let verdict = solver.run_stages(puzzle, budget);
    let work_done = initial_work - budget.remaining_work();
    if work_done + 10 * puzzle.setup.size().area() as u64 <= MAX_RETAINED_WORK {
        SOLVER.set(Some(solver));
    }
    verdict
}

impl StagedSolver {
    fn run_stages(&mut self, puzzle: Puzzle, budget: &mut Budget) -> Verdict {
        if region::is_goal_enclosed(&mut self.relaxed.board, puzzle) {
            budget.charge_work(self.relaxed.board.compute_spent_work());
            return Verdict::Unsolvable;
        }
        let relaxation = self.relaxed.solve_with_waits(puzzle);
        let piece_count = puzzle.setup.snake().len() + puzzle.setup.count_walls();
        budget.charge_work(self.relaxed.board.compute_spent_work() + piece_count);
        let Some(RelaxedSolution { moves, mut route, forced_move_count }) = relaxation else {
            return Verdict::Unsolvable;
        };
        if route.moves() == moves {
            return Verdict::Solved(route);
        }
        if budget.is_spent() {
            return Verdict::Undecided { at_least: moves, best: None };
        }
        // The relaxed path has waits. A snake cannot wait, but detours may replace them.
        self.load_after_forced_moves(puzzle, route.0.drain(forced_move_count..), budget);
        if self.insert_detours(budget) {
            route.0.extend(path_to_directions(&self.path));
            assert_eq!(route.moves(), moves, "a route must meet its bound");
            return Verdict::Solved(route);
        }
        // Otherwise, a different path of the same length may need no waits.
        let without_waits = self.relaxed.solve_without_waits(puzzle);
        budget.charge_work(self.relaxed.board.compute_spent_work() + piece_count);
        if let Some(route) = without_waits.filter(|route| route.moves() == moves) {
            return Verdict::Solved(route);
        }
        let goal = self.grid.cell_to_index(puzzle.goal);
        let at_least = moves - route.moves();
        self.astar
            .find_shortest_route(&mut self.grid, &self.body, goal, at_least, budget)
            .prepend_forced_moves(&route)
    }

    /// Loads `grid`, `body` as it is after the forced moves, and `path` from `remaining_moves`.
    fn load_after_forced_moves(
        &mut self,
        puzzle: Puzzle,
        remaining_moves: impl Iterator<Item = Direction>,
        budget: &mut Budget,
    ) {
        let Self { grid, relaxed, body, path, .. } = self;
        grid.load_setup(puzzle.setup);
        budget.charge_work(grid.padded_cell_count() / 16);
        body.clear();
        body.extend(
            relaxed.iter_snake_after_forced_moves().map(|segment| grid.cell_to_index(segment)),
        );
        let mut head = body[0];
        path.clear();
        path.push(head);
        path.extend(remaining_moves.map(|direction| {
            head = grid.get_neighbours(head)[direction as usize];
            head
        }));
    }

    /// Inserts detours into `path`, and returns whether it is then legal.
    fn insert_detours(&mut self, budget: &mut Budget) -> bool {
        let mut work = 0;
        self.grid.block_snake_cells(&self.body);
        let is_legal =
            self.astar.detours.insert_detours(&mut self.grid, &mut self.path, None, &mut work);
        self.grid.unblock_snake_cells(&self.body);
        budget.charge_work(work);
        is_legal
    }
}
