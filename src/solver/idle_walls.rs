//! Computes the effect of removing a wall, and finds idle walls.
//!
//! A wall is idle if removing it changes neither the fewest moves nor the number of shortest
//! routes. Removing it leaves every route legal. So it is idle exactly if, without it, no shortest
//! route passes its cell, and that can be decided even where the routes are too many to count.

use super::bfs::{DistanceMap, UNREACHABLE};
use super::budget::Budget;
use super::count::{RouteCount, RouteCounter};
use super::grid::{CellIndex, SearchGrid, WALL};
use super::solve::solve;
use super::verdict::Verdict;
use crate::puzzle::{Cell, Puzzle, Setup};

/// The result of solving a puzzle without one of its walls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WallEffect {
    /// The verdict without the wall.
    pub verdict: Verdict,
    /// The shortest routes without the wall.
    pub routes: RouteCount,
    /// `None` if the budget ran out before a proof.
    pub is_idle: Option<bool>,
}

/// Walls that are proven idle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdleWalls {
    /// In row-major order.
    pub walls: Vec<Cell>,
    /// Whether each other wall is proven not to be idle.
    pub is_complete: bool,
}

/// Solves `puzzle` and counts its routes without `wall`, which must be one of its walls.
pub fn compute_wall_removal_effect(puzzle: Puzzle, wall: Cell, budget: &mut Budget) -> WallEffect {
    let reduced_puzzle = Puzzle { setup: &puzzle.setup.without_wall(wall), ..puzzle };
    let verdict = solve(reduced_puzzle, budget);
    let count_result =
        RouteCounter::default().count_shortest_routes(reduced_puzzle, &verdict, Some(wall), budget);
    WallEffect {
        verdict,
        routes: count_result.count,
        is_idle: count_result.passes_watched.map(|passes| !passes),
    }
}

/// Finds each wall that is idle when removed alone. Removing two of them may change the result.
pub fn find_idle_walls(puzzle: Puzzle, budget: &mut Budget) -> IdleWalls {
    let Some(mut classifier) = WallClassifier::new(puzzle, budget) else {
        return IdleWalls::new_undecided();
    };
    let (mut idle, near_walls) = classifier.partition_walls_by_route_bound(puzzle);
    classifier.compute_head_and_goal_distances(puzzle, budget);
    idle.extend(
        near_walls.into_iter().filter(|&wall| classifier.prove_wall_idle(puzzle, wall, budget)),
    );
    classifier.into_idle_walls(idle)
}

/// Removes idle walls one at a time until none remains, and returns them. The puzzle has the same
/// shortest routes without all of them.
///
/// One pass suffices: a route that proves a wall not idle stays legal when other walls are removed.
pub fn find_jointly_removable_walls(puzzle: Puzzle, budget: &mut Budget) -> IdleWalls {
    let Some(mut classifier) = WallClassifier::new(puzzle, budget) else {
        return IdleWalls::new_undecided();
    };
    let (mut removed, near_walls) = classifier.partition_walls_by_route_bound(puzzle);
    let size = puzzle.setup.size();
    let snake = puzzle.setup.snake();
    let rule = puzzle.setup.rule();
    let mut setup = Setup::new(size, near_walls.clone(), snake.to_vec(), rule)
        .expect("a valid setup stays valid with fewer walls");
    classifier.compute_head_and_goal_distances(Puzzle { setup: &setup, ..puzzle }, budget);
    for wall in near_walls {
        if classifier.prove_wall_idle(Puzzle { setup: &setup, ..puzzle }, wall, budget) {
            removed.push(wall);
            setup = setup.without_wall(wall);
            classifier.compute_head_and_goal_distances(Puzzle { setup: &setup, ..puzzle }, budget);
        }
    }
    classifier.into_idle_walls(removed)
}

impl IdleWalls {
    fn new_undecided() -> Self {
        Self { walls: Vec::new(), is_complete: false }
    }
}

/// Classifies walls as idle or not, using the cheapest sufficient test.
#[derive(Default)]
struct WallClassifier {
    /// The minimum move count, or `None` if the puzzle is unsolvable.
    moves: Option<u32>,
    grid: SearchGrid,
    from_head: DistanceMap,
    from_goal: DistanceMap,
    counter: RouteCounter,
    /// Whether any wall is undecided.
    has_undecided_wall: bool,
}

impl WallClassifier {
    /// `None` if the puzzle itself is undecided.
    fn new(puzzle: Puzzle, budget: &mut Budget) -> Option<Self> {
        Some(Self { moves: solve(puzzle, budget).answer()?, ..Self::default() })
    }

    /// Partitions the walls into those that no shortest route could pass even on an empty board,
    /// and the rest. Both are in row-major order.
    fn partition_walls_by_route_bound(
        &self,
        Puzzle { setup, goal }: Puzzle,
    ) -> (Vec<Cell>, Vec<Cell>) {
        let mut walls = setup.walls().to_vec();
        walls.sort_unstable();
        let is_goal_off_board = !setup.size().contains(goal);
        let is_far = |wall: &Cell| {
            let route_length = setup.head().distance(*wall) + wall.distance(goal);
            is_goal_off_board || self.moves.is_some_and(|moves| route_length > moves)
        };
        walls.into_iter().partition(is_far)
    }

    /// Computes the grid and distances that [`Self::prove_wall_idle`] needs for `puzzle`.
    fn compute_head_and_goal_distances(
        &mut self,
        Puzzle { setup, goal }: Puzzle,
        budget: &mut Budget,
    ) {
        if !setup.size().contains(goal) {
            return;
        }
        let Self { grid, from_head, from_goal, .. } = self;
        grid.load_setup(setup);
        for (distances, start) in [(from_head, setup.head()), (from_goal, goal)] {
            let start = grid.cell_to_index(start);
            distances.reset_for_grid(grid);
            distances.compute_distances_from(grid, start);
            budget.charge_work(
                distances.reached_cell_count()
                    + grid.padded_cell_count() / 16
                    + setup.walls().len(),
            );
        }
    }

    /// Whether `wall` is proven idle.
    fn prove_wall_idle(&mut self, puzzle: Puzzle, wall: Cell, budget: &mut Budget) -> bool {
        let is_idle = if budget.is_spent() {
            None
        } else if wall != puzzle.goal && self.is_trivially_idle(self.grid.cell_to_index(wall)) {
            Some(true)
        } else {
            budget.run_with_budget_fraction(|share| {
                self.decide_wall_idle_by_search(puzzle, wall, share)
            })
        };
        self.has_undecided_wall |= is_idle.is_none();
        is_idle == Some(true)
    }

    /// Returns whether the cell of `wall` would be a dead end, or on no path within the minimum
    /// move count even for a head with no body.
    fn is_trivially_idle(&self, wall: CellIndex) -> bool {
        let neighbours = self.grid.get_neighbours(wall);
        let exit_count = neighbours
            .iter()
            .filter(|&&neighbour| self.grid.get_earliest_entry_move(neighbour) != WALL)
            .count();
        let compute_wall_distance = |distances: &DistanceMap| {
            neighbours
                .iter()
                .map(|&neighbour| distances.get_distance(neighbour) + 1)
                .fold(UNREACHABLE, u32::min)
        };
        let route_length =
            compute_wall_distance(&self.from_head) + compute_wall_distance(&self.from_goal);
        exit_count < 2 || route_length > self.moves.unwrap_or(UNREACHABLE)
    }

    /// Solves `puzzle` without `wall`, and returns whether `wall` is idle. `None` if undecided.
    fn decide_wall_idle_by_search(
        &mut self,
        puzzle: Puzzle,
        wall: Cell,
        budget: &mut Budget,
    ) -> Option<bool> {
        let reduced_puzzle = Puzzle { setup: &puzzle.setup.without_wall(wall), ..puzzle };
        let verdict = solve(reduced_puzzle, budget);
        if let Verdict::Solved(route) = &verdict
            && route.cells(puzzle.setup.head()).any(|cell| cell == wall)
        {
            return Some(false);
        }
        let count_result =
            self.counter.count_shortest_routes(reduced_puzzle, &verdict, Some(wall), budget);
        count_result.passes_watched.map(|passes| !passes)
    }

    fn into_idle_walls(self, mut walls: Vec<Cell>) -> IdleWalls {
        walls.sort_unstable();
        IdleWalls { walls, is_complete: !self.has_undecided_wall }
    }
}
