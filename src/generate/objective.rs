//! The objective of a search, and the cost function that rates a puzzle against it.

use std::ops::RangeInclusive;

use crate::mistakes::{Mistake, MistakeSimulator};
use crate::puzzle::{Cell, Puzzle, Route};
use crate::solver::{Budget, Obstacle, RouteCount, Verdict, count_routes, solve};
use crate::syntax::Dialect;

/// The unit of cost: that of one move too few or too many.
pub const MOVE_COST: i64 = 100;
/// Cost per move of distance from an ideal that is only a preference.
const PREFERRED_MOVE_COST: i64 = 30;
const WRONG_VERDICT_COST: i64 = 4 * MOVE_COST;
const MULTIPLE_ROUTES_COST: i64 = MOVE_COST;
const ROUTE_DOUBLING_COST: i64 = 20;
const UNCAUGHT_MISTAKE_COST: i64 = 3 * MOVE_COST;
const NOT_MISLEADING_COST: i64 = 150;
const WALL_COST: i64 = 4;
const ISOLATED_WALL_COST: i64 = 14;
const UNUSED_LINE_COST: i64 = 25;
/// From this move count on, it is not obvious to a player that the snake gets trapped.
const NONOBVIOUS_TRAP_MOVES: u32 = 8;

/// The verdict that the generated puzzle must have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TargetVerdict {
    /// Any move count in `allowed`, preferably close to `ideal`.
    Moves {
        ideal: u32,
        allowed: RangeInclusive<u32>,
    },
    /// Any route, preferably one that is long for its board.
    Solvable,
    MaxMoves,
    Unsolvable(UnsolvableReason),
}

/// Why a puzzle is to be unsolvable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnsolvableReason {
    CannotMove,
    GetsStuck,
    NoRoom,
    /// Any of the others: anything but walls alone.
    Body,
}

#[derive(Clone, Debug)]
pub struct Objective {
    pub dialect: Dialect,
    pub target: TargetVerdict,
    pub unique: bool,
    pub catches: Option<Mistake>,
    /// Preference: a player who makes this mistake finds the wrong move count.
    pub misleading_mistake: Option<Mistake>,
    /// Preference: walls are few and connected, and the whole board is used.
    pub optimizes_appearance: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rating {
    pub cost: i64,
    /// `None` if the puzzle is unsolvable.
    pub moves: Option<u32>,
    /// The first requirement that is not proven.
    pub unmet: Option<Requirement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Requirement {
    TargetVerdict,
    Unique,
    Catches(Mistake),
}

impl TargetVerdict {
    pub const ANY_MOVES: RangeInclusive<u32> = 1..=u32::MAX;

    pub fn near_moves(ideal: u32) -> Self {
        Self::Moves { ideal, allowed: Self::ANY_MOVES }
    }

    pub fn exact_moves(moves: u32) -> Self {
        Self::Moves { ideal: moves, allowed: moves..=moves }
    }
}

impl Rating {
    /// Lower is better. A puzzle that meets the requirements sorts before any that does not.
    pub fn to_sort_key(self) -> (bool, i64) {
        (self.unmet.is_some(), self.cost)
    }

    fn penalize_unmet_requirement(&mut self, requirement: Requirement, cost: i64) {
        self.unmet.get_or_insert(requirement);
        // Only moves make a cost negative. Two thirds of that gain are dropped, or it would
        // outweigh any penalty.
        self.cost = self.cost.max(self.cost / 3) + cost;
    }
}

impl Objective {
    pub fn new(dialect: Dialect, target: TargetVerdict) -> Self {
        Self {
            dialect,
            target,
            unique: false,
            catches: None,
            misleading_mistake: None,
            optimizes_appearance: false,
        }
    }

    /// Whether a search can stop at a puzzle with this rating.
    pub fn should_stop_search_at_rating(&self, rating: Rating) -> bool {
        let is_good_enough = rating.cost == 0 || self.catches.is_some();
        self.target != TargetVerdict::MaxMoves && rating.unmet.is_none() && is_good_enough
    }

    /// Returns `None` if `puzzle` is undecided or costs more than `max_cost`. The cheap terms are
    /// computed first, as they suffice to reject most puzzles.
    pub fn rate_puzzle(
        &self,
        puzzle: Puzzle,
        max_cost: i64,
        budget: &mut Budget,
    ) -> Option<Rating> {
        let verdict = solve(puzzle, budget);
        let simulator =
            MistakeSimulator { dialect: self.dialect, puzzle, min_moves: verdict.answer()? };
        let mut rating = self.rate_verdict(simulator);
        let check_max_cost = |rating: Rating| (rating.cost <= max_cost).then_some(rating);
        check_max_cost(rating)?;
        if self.optimizes_appearance {
            let route = if let Verdict::Solved(route) = verdict { route } else { Route::default() };
            rating.cost += compute_wall_appearance_penalty(puzzle)
                + UNUSED_LINE_COST * count_unused_rows_and_columns(puzzle, &route);
            check_max_cost(rating)?;
        }
        if self.misleading_mistake.is_some_and(|misleading_mistake| {
            !simulator.mistake_changes_move_count(misleading_mistake, budget)
        }) {
            rating.cost += NOT_MISLEADING_COST;
            check_max_cost(rating)?;
        }
        if self.unique {
            let routes = count_routes(puzzle, budget);
            let (RouteCount::Exactly(count) | RouteCount::AtLeast(count)) = routes;
            if routes != RouteCount::Exactly(1) {
                let doublings = i64::from(count.max(1).ilog2());
                rating.penalize_unmet_requirement(
                    Requirement::Unique,
                    MULTIPLE_ROUTES_COST + ROUTE_DOUBLING_COST * doublings,
                );
                check_max_cost(rating)?;
            }
        }
        if let Some(mistake) = self.catches
            && simulator.catches_mistake(mistake, budget) != Ok(true)
        {
            rating.penalize_unmet_requirement(Requirement::Catches(mistake), UNCAUGHT_MISTAKE_COST);
        }
        check_max_cost(rating)
    }

    fn rate_verdict(&self, MistakeSimulator { puzzle, min_moves, .. }: MistakeSimulator) -> Rating {
        let moves = min_moves.unwrap_or(0);
        let distance_from = |ideal: u32| i64::from(moves.abs_diff(ideal));
        let (cost, is_met) = match &self.target {
            TargetVerdict::Unsolvable(reason) if min_moves.is_none() => {
                let (cost, is_met) =
                    score_unsolvable_reason_match(*reason, &Obstacle::from_puzzle(puzzle));
                return Rating {
                    cost,
                    moves: None,
                    unmet: (!is_met).then_some(Requirement::TargetVerdict),
                };
            }
            TargetVerdict::Unsolvable(_) => (WRONG_VERDICT_COST, false),
            TargetVerdict::Moves { ideal, allowed } => {
                (MOVE_COST * distance_from(*ideal), allowed.contains(&moves))
            }
            TargetVerdict::Solvable => (
                PREFERRED_MOVE_COST * distance_from(self.estimate_long_route_moves(puzzle)),
                moves > 0,
            ),
            TargetVerdict::MaxMoves => (-MOVE_COST * i64::from(moves), moves > 0),
        };
        let mut rating = Rating { cost, moves: min_moves, unmet: None };
        if min_moves.is_none() {
            rating.penalize_unmet_requirement(Requirement::TargetVerdict, WRONG_VERDICT_COST);
        } else if !is_met {
            rating.penalize_unmet_requirement(Requirement::TargetVerdict, 0);
        }
        rating
    }

    fn estimate_long_route_moves(&self, Puzzle { setup, .. }: Puzzle) -> u32 {
        let size = setup.size();
        match self.catches {
            Some(Mistake::MoveCap) => size.area() as u32 + 2,
            _ => u32::from(size.rows + size.cols) + setup.snake().len() as u32 / 2,
        }
    }
}

/// Returns the cost, and whether `obstacle` matches `reason`. The longer a trapped snake can move,
/// the closer it is to one that only has no room to turn.
fn score_unsolvable_reason_match(reason: UnsolvableReason, obstacle: &Obstacle) -> (i64, bool) {
    let moves = match *obstacle {
        Obstacle::WalledOff { .. } => return (WRONG_VERDICT_COST + MOVE_COST, false),
        Obstacle::Trapped { moves, .. } => Some(moves),
        Obstacle::NoRoom { .. } => None,
    };
    let deficit_cost =
        |ideal: u32, moves: u32| PREFERRED_MOVE_COST * i64::from(ideal.saturating_sub(moves));
    match (reason, moves) {
        (UnsolvableReason::NoRoom | UnsolvableReason::Body, None)
        | (UnsolvableReason::CannotMove, Some(0)) => (0, true),
        (UnsolvableReason::Body, Some(moves)) => (deficit_cost(NONOBVIOUS_TRAP_MOVES, moves), true),
        (UnsolvableReason::GetsStuck, Some(moves)) => (deficit_cost(3, moves), moves > 0),
        (UnsolvableReason::NoRoom, Some(moves)) => {
            (MOVE_COST + deficit_cost(NONOBVIOUS_TRAP_MOVES, moves), false)
        }
        (UnsolvableReason::CannotMove | UnsolvableReason::GetsStuck, _) => (MOVE_COST, false),
    }
}

fn compute_wall_appearance_penalty(Puzzle { setup, .. }: Puzzle) -> i64 {
    let walls = setup.to_wall_set();
    let is_isolated =
        |wall: Cell| !wall.neighbours().iter().any(|&neighbour| walls.contains(neighbour));
    setup
        .walls()
        .iter()
        .map(|&wall| WALL_COST + if is_isolated(wall) { ISOLATED_WALL_COST } else { 0 })
        .sum()
}

/// Counts the rows and columns that the snake never occupies.
fn count_unused_rows_and_columns(Puzzle { setup, .. }: Puzzle, route: &Route) -> i64 {
    let mut top_left = setup.head();
    let mut bottom_right = setup.head();
    for cell in route.cells(setup.head()).chain(setup.snake().iter().copied()) {
        top_left = Cell::new(top_left.row.min(cell.row), top_left.col.min(cell.col));
        bottom_right = Cell::new(bottom_right.row.max(cell.row), bottom_right.col.max(cell.col));
    }
    let far_corner = Cell::new(setup.size().rows - 1, setup.size().cols - 1);
    i64::from(Cell::new(0, 0).distance(top_left) + bottom_right.distance(far_corner))
}
