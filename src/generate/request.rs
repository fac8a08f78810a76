//! Generates one puzzle for a request, by searching one board after another until success.

use crate::puzzle::OwnedPuzzle;
use std::cmp::Reverse;

use fastrand::Rng;
use rayon::prelude::*;

use super::anneal::{RatedPuzzle, optimize_puzzle_by_annealing};
use super::corridor;
use super::error::{AttemptFailure, GenerationError};
use super::level::GeneratedLevel;
use super::mutate::MutationScope;
use super::objective::{Objective, TargetVerdict};
use super::random::{self, sample_item};
use super::shapes::ShapeSet;
use crate::mistakes::Mistake;
use crate::puzzle::Size;
use crate::solver::{Budget, find_jointly_removable_walls};

/// The number of attempts that also optimize appearance. Later ones only meet the requirements.
const APPEARANCE_ATTEMPTS: u32 = 4;
/// Average solver work per step. It ends a search whose puzzles are slow to rate.
const WORK_PER_STEP: u64 = 4_000;
/// Finding the redundant walls takes one search per wall, and the largest maze has a thousand.
const WALL_REMOVAL_WORK: u64 = 40 * Budget::DEFAULT;
/// Cap on the board area from which the step count is computed.
const MAX_COUNTED_AREA: usize = 225;

#[derive(Clone, Debug)]
pub struct GenerationRequest {
    pub shapes: ShapeSet,
    pub objective: Objective,
    pub purpose: PuzzlePurpose,
    pub attempts: u32,
    pub steps_per_cell: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzlePurpose {
    /// For players, so it has no redundant wall.
    Level,
    /// For programs, so redundant walls are allowed.
    Test,
}

impl GenerationRequest {
    /// Many short attempts, as a rare puzzle depends more on the board than on a long search.
    pub fn for_test(shapes: ShapeSet, objective: Objective) -> Self {
        Self { shapes, objective, purpose: PuzzlePurpose::Test, attempts: 1023, steps_per_cell: 30 }
    }

    /// Generates a puzzle that meets the objective and `is_new`. Calls `on_attempt` after each
    /// attempt.
    ///
    /// The successful attempt with the lowest index wins, not the first to finish, so the result is
    /// the same on any number of cores. For `MaxMoves`, all attempts run and the best wins.
    pub fn generate_level(
        &self,
        rng: &mut Rng,
        is_new: &dyn Fn(&OwnedPuzzle) -> bool,
        on_attempt: &(dyn Fn() + Sync),
    ) -> Result<GeneratedLevel, GenerationError> {
        let maximizes_moves = self.objective.target == TargetVerdict::MaxMoves;
        let mut completed_count = 0;
        let mut closest_failure = AttemptFailure::Undecided;
        while completed_count < self.attempts {
            // Batches double, so an easy request wastes little work and a hard one uses every core.
            let end = if maximizes_moves {
                self.attempts
            } else {
                self.attempts.min(2 * completed_count + 1)
            };
            let batch: Vec<(u32, Rng)> =
                (completed_count..end).map(|attempt_index| (attempt_index, rng.fork())).collect();
            let run_and_report = |(attempt_index, mut rng): (u32, Rng)| {
                let result = self.run_attempt(attempt_index, &mut rng);
                on_attempt();
                result
            };
            let mut results: Vec<_> =
                batch.into_par_iter().with_max_len(1).map(run_and_report).collect();
            if maximizes_moves {
                results.sort_by_key(|result| {
                    Reverse(result.as_ref().ok().map(|best| best.rating.moves))
                });
            }
            for result in results {
                match result.and_then(|best| self.simplify_and_verify_level(&best.puzzle)) {
                    Ok(level) if is_new(&level.puzzle) => return Ok(level),
                    Ok(_) => closest_failure = AttemptFailure::Duplicate,
                    Err(failure) => closest_failure = closest_failure.max(failure),
                }
            }
            completed_count = end;
        }
        Err(closest_failure.to_generation_error(&self.objective))
    }

    fn run_attempt(
        &self,
        attempt_index: u32,
        rng: &mut Rng,
    ) -> Result<RatedPuzzle, AttemptFailure> {
        let start = self.build_initial_puzzle(attempt_index, rng);
        let objective = self.build_attempt_objective(attempt_index, rng);
        let steps = self.steps_per_cell * start.setup.size().area().min(MAX_COUNTED_AREA) as u32;
        let mut budget = Budget::new(u64::from(steps + 1) * WORK_PER_STEP);
        let best = optimize_puzzle_by_annealing(
            start,
            &objective,
            MutationScope::Everything,
            steps,
            rng,
            &mut budget,
        );
        let best = best.ok_or(AttemptFailure::Undecided)?;
        match best.rating.unmet {
            Some(requirement) => {
                Err(AttemptFailure::from_unmet(requirement, &objective.target, best.rating.moves))
            }
            None => Ok(best),
        }
    }

    fn simplify_and_verify_level(
        &self,
        puzzle: &OwnedPuzzle,
    ) -> Result<GeneratedLevel, AttemptFailure> {
        let puzzle = match self.purpose {
            PuzzlePurpose::Level => remove_redundant_walls(puzzle)?,
            PuzzlePurpose::Test => puzzle.filter_walls(|_| true),
        };
        // The requirements apply to the final puzzle, so they are verified on it.
        let final_rating =
            self.objective.rate_puzzle(puzzle.as_puzzle(), i64::MAX, &mut Budget::default());
        match final_rating.ok_or(AttemptFailure::Undecided)? {
            rating if rating.unmet.is_none() => Ok(GeneratedLevel { puzzle, moves: rating.moves }),
            _ => Err(AttemptFailure::NeedsRedundantWalls),
        }
    }

    fn should_optimize_appearance(&self, attempt_index: u32) -> bool {
        self.purpose == PuzzlePurpose::Level && attempt_index < APPEARANCE_ATTEMPTS
    }

    fn build_initial_puzzle(&self, attempt_index: u32, rng: &mut Rng) -> OwnedPuzzle {
        let Objective { dialect, target, unique, catches, .. } = &self.objective;
        let size = self.choose_size(attempt_index, rng);
        // A short snake leaves room to play in, and turns around in less of it.
        let leaves_room =
            self.should_optimize_appearance(attempt_index) || *catches == Some(Mistake::MoveCap);
        let max_cover = if leaves_room { size.area() / 3 } else { size.area() };
        let length = self.shapes.sample_snake_length(size, max_cover, rng);
        let is_long = match target {
            TargetVerdict::Moves { allowed, .. } => *allowed.start() as usize > size.area() / 2,
            _ => *target == TargetVerdict::MaxMoves || *catches == Some(Mistake::MoveCap),
        };
        // On a small board, the search does as well by itself, and finds other designs.
        let uses_corridor =
            is_long && dialect.rules().has_walls && (size.area() > 100 || rng.bool());
        // A snake can go around a room either way, so a route that turns in one is not unique.
        let build_corridor_puzzle = if *unique {
            corridor::build_one_way_corridor_puzzle
        } else {
            corridor::build_corridor_turnaround_puzzle
        };
        let corridor_puzzle =
            uses_corridor.then(|| build_corridor_puzzle(*dialect, size, length, rng)).flatten();
        corridor_puzzle.unwrap_or_else(|| random::sample_puzzle(*dialect, size, length, rng))
    }

    fn choose_size(&self, attempt_index: u32, rng: &mut Rng) -> Size {
        let Self { shapes, objective, .. } = self;
        let has_walls = objective.dialect.rules().has_walls;
        let distance_from_square = |area: usize| {
            move |size: Size| {
                size.area().abs_diff(area) + size.rows.abs_diff(size.cols).pow(2) as usize
            }
        };
        match (&objective.target, attempt_index % 4) {
            (TargetVerdict::MaxMoves, phase) if has_walls || phase < 2 => shapes.max_size(),
            (TargetVerdict::Moves { .. }, 3) => shapes.max_size(),
            (TargetVerdict::Moves { ideal, .. }, 0 | 1) => shapes.choose_cheapest_sampled_size(
                24,
                distance_from_square(16 + 2 * *ideal as usize),
                rng,
            ),
            (_, 0) if self.purpose == PuzzlePurpose::Level => {
                shapes.choose_cheapest_sampled_size(12, distance_from_square(40), rng)
            }
            // A rare puzzle is more likely on a small board.
            (_, 1) => shapes.choose_cheapest_sampled_size(3, Size::area, rng),
            _ => shapes.sample_board_size(rng),
        }
    }

    /// The objective, with preferences that guide this attempt.
    fn build_attempt_objective(&self, attempt_index: u32, rng: &mut Rng) -> Objective {
        use Mistake::{FrozenBody, HeadAndNeck, HeadOnly, NoBody, TailRule};
        let objective = self.objective.clone();
        match (&objective.target, objective.catches) {
            // Both need a route that comes back to a cell, and the first is the easier to find.
            (_, Some(HeadAndNeck)) => Objective { misleading_mistake: Some(HeadOnly), ..objective },
            (TargetVerdict::Moves { ideal, .. }, None)
                if self.should_optimize_appearance(attempt_index) =>
            {
                let candidates: &[Mistake] = match ideal {
                    ..5 => &[NoBody, FrozenBody],
                    5..10 => &[NoBody, FrozenBody, TailRule],
                    _ => &[FrozenBody, TailRule, HeadOnly],
                };
                Objective {
                    misleading_mistake: sample_item(candidates, rng),
                    optimizes_appearance: true,
                    ..objective
                }
            }
            _ => objective,
        }
    }
}

fn remove_redundant_walls(puzzle: &OwnedPuzzle) -> Result<OwnedPuzzle, AttemptFailure> {
    let redundant =
        find_jointly_removable_walls(puzzle.as_puzzle(), &mut Budget::new(WALL_REMOVAL_WORK));
    let simplified = puzzle.filter_walls(|wall| !redundant.walls.contains(wall));
    redundant.is_complete.then_some(simplified).ok_or(AttemptFailure::Undecided)
}
