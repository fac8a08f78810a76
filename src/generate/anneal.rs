//! The local search: simulated annealing.

use crate::puzzle::OwnedPuzzle;
use fastrand::Rng;

use super::mutate::{MutationScope, mutate_puzzle};
use super::objective::{MOVE_COST, Objective, Rating};
use crate::solver::Budget;

/// Work limit for rating a puzzle, per cell and segment. A puzzle that exceeds it is skipped.
const RATING_WORK: usize = 300;
/// Initially, a mutation that adds this cost is accepted half of the time. It decreases to zero.
const START_TEMPERATURE: i64 = MOVE_COST * 6 / 10;

#[derive(Clone, Debug)]
pub struct RatedPuzzle {
    pub puzzle: OwnedPuzzle,
    pub rating: Rating,
}

/// Returns the best puzzle seen in `steps` mutations of `start`, or `None` if none was decided.
pub fn optimize_puzzle_by_annealing(
    start: OwnedPuzzle,
    objective: &Objective,
    scope: MutationScope,
    steps: u32,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Option<RatedPuzzle> {
    let rating = rate_within_budget(objective, &start, i64::MAX, budget);
    let mut best = rating.map(|rating| RatedPuzzle { puzzle: start.clone(), rating });
    let mut current = start;
    let mut cost = rating.map(|rating| rating.cost);
    for steps_left in (1..=steps).rev() {
        let is_done =
            best.as_ref().is_some_and(|best| objective.should_stop_search_at_rating(best.rating));
        if is_done || budget.is_spent() {
            break;
        }
        let Some(puzzle) = mutate_puzzle(&current, objective.dialect, scope, rng) else { continue };
        let temperature = START_TEMPERATURE * i64::from(steps_left) / i64::from(steps);
        let max_cost = cost.map_or(i64::MAX, |cost| {
            cost + sample_annealing_acceptance_threshold(temperature, rng)
        });
        let Some(rating) = rate_within_budget(objective, &puzzle, max_cost, budget) else {
            continue;
        };
        if best.as_ref().is_none_or(|best| rating.to_sort_key() < best.rating.to_sort_key()) {
            best = Some(RatedPuzzle { puzzle: puzzle.clone(), rating });
        }
        current = puzzle;
        cost = Some(rating.cost);
    }
    best
}

fn rate_within_budget(
    objective: &Objective,
    puzzle: &OwnedPuzzle,
    max_cost: i64,
    budget: &mut Budget,
) -> Option<Rating> {
    let work =
        (RATING_WORK * puzzle.setup.size().area() * puzzle.setup.snake().len().max(4)) as u64;
    let mut rating_budget = Budget::new(work);
    let rating = objective.rate_puzzle(puzzle.as_puzzle(), max_cost, &mut rating_budget);
    budget.charge_work((work - rating_budget.remaining_work()) as usize);
    rating
}

/// Samples the acceptable cost increase by the Metropolis rule: each further `temperature` is half
/// as likely. It uses integers, as `exp` and `ln` round differently across platforms.
fn sample_annealing_acceptance_threshold(temperature: i64, rng: &mut Rng) -> i64 {
    let halvings = i64::from(rng.u32(..).leading_zeros());
    temperature * halvings + rng.i64(0..=temperature)
}
