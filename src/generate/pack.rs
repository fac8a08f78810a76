//! Generates a pack of distinct levels for a user's request.

use crate::puzzle::Limits;
use crate::puzzle::OwnedPuzzle;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use fastrand::Rng;
use rayon::prelude::*;

use super::ProgressCallback;
use super::error::GenerationError;
use super::level::GeneratedLevel;
use super::objective::{Objective, TargetVerdict, UnsolvableReason};
use super::request::{GenerationRequest, PuzzlePurpose};
use super::shapes::ShapeSet;
use crate::diagnostic::format_count_with_noun;
use crate::mistakes::Mistake;
use crate::puzzle::Symmetry;
use crate::syntax::Dialect;
use crate::syntax::answers::has_move_count_answers;

/// Maximum number of levels in a pack.
pub const MAX_PACK_LEVELS: u32 = 10_000;

#[derive(Clone, Debug)]
pub struct PackRequest {
    pub dialect: Dialect,
    /// No more than [`super::MAX_BOARD_SIDE`] and [`super::MAX_LENGTH`].
    pub limits: Limits,
    /// From 1 to [`MAX_PACK_LEVELS`].
    pub count: u32,
    pub difficulty: Difficulty,
    pub unique: bool,
    pub catches: Option<Mistake>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difficulty {
    /// A move count that is derived from the board sizes.
    Any,
    /// Spread evenly over this range of moves.
    Moves(RangeInclusive<u32>),
    Hardest,
    Unsolvable,
}

/// Generates the levels, easiest first. None has a redundant wall.
pub fn generate_level_pack(
    request: &PackRequest,
    seed: u64,
    progress: ProgressCallback,
) -> Result<Vec<GeneratedLevel>, GenerationError> {
    let shapes = request.select_feasible_shapes().map_err(GenerationError::Impossible)?;
    let mut seeds = Rng::with_seed(seed);
    let mut rngs: Vec<(u32, Rng)> = (0..request.count).map(|index| (index, seeds.fork())).collect();
    let generate_candidate = |(index, rng): &mut (u32, Rng)| {
        let level_request = request.build_level_request(*index, &shapes);
        let level_count = request.count as usize;
        if request.difficulty == Difficulty::Hardest {
            let on_attempt = || progress(level_count * level_request.attempts as usize);
            return level_request.generate_level(rng, &|_| true, &on_attempt);
        }
        level_request.generate_level(rng, &|_| true, &|| {}).inspect(|_| progress(level_count))
    };
    // The last level is the most likely to fail, so it is generated first to fail fast.
    let (last, others) = rngs.split_last_mut().expect("a pack has a level");
    let last = generate_candidate(last)?;
    let others: Vec<GeneratedLevel> =
        others.par_iter_mut().map(generate_candidate).collect::<Result<_, _>>()?;

    // To a player, a rotated or mirrored level is a duplicate.
    let mut levels = Vec::new();
    let mut seen = HashSet::<OwnedPuzzle>::new();
    for (mut level, (index, mut rng)) in others.into_iter().chain([last]).zip(rngs) {
        if seen.contains(&level.puzzle) {
            let is_new = |puzzle: &OwnedPuzzle| !seen.contains(puzzle);
            let retried = request
                .build_duplicate_replacement_request(index, &shapes)
                .generate_level(&mut rng, &is_new, &|| {});
            level = retried.map_err(|_| build_too_few_levels_error(levels.len(), request.count))?;
        }
        for symmetry in &Symmetry::ALL {
            let (setup, goal) = symmetry.transform_puzzle(&level.puzzle.setup, level.puzzle.goal);
            seen.insert(OwnedPuzzle { setup, goal });
        }
        seen.insert(level.puzzle.clone());
        levels.push(level);
    }
    levels.sort_by_key(|level| level.moves);
    Ok(levels)
}

/// Generates one level of moderate size and difficulty. It takes a few hundredths of a second, on
/// the calling thread.
pub fn generate_single_level(dialect: Dialect, seed: u64) -> GeneratedLevel {
    let has_walls = dialect.rules().has_walls;
    let (lengths, moves) = if has_walls { (4..=8, 12..=26) } else { (9..=14, 9..=16) };
    let limits = Limits { rows: 5..=8, cols: 6..=9, lengths };
    let shapes = ShapeSet::new(dialect, &limits).expect("the boards have room");
    let mut rng = Rng::with_seed(seed);
    let target = TargetVerdict::near_moves(rng.u32(moves));
    let objective = Objective::new(dialect, target);
    let level_request = GenerationRequest {
        shapes,
        objective,
        purpose: PuzzlePurpose::Level,
        attempts: 1,
        steps_per_cell: 180,
    };
    // Any solvable puzzle will do, so an attempt hardly ever fails.
    loop {
        if let Ok(level) = level_request.generate_level(&mut rng, &|_| true, &|| {}) {
            return level;
        }
    }
}

fn build_too_few_levels_error(level_count: usize, requested_count: u32) -> GenerationError {
    let closest = format!(
        "the search ran out after {}",
        format_count_with_noun(level_count, "different level")
    );
    GenerationError::NotFound { requested: format!("pack of {requested_count} levels"), closest }
}

impl PackRequest {
    /// The shapes that can meet the request, or why nothing can.
    fn select_feasible_shapes(&self) -> Result<ShapeSet, String> {
        let Self { dialect, limits, .. } = self;
        let shapes = ShapeSet::new(*dialect, limits).ok_or_else(|| {
            let (rows, cols) = (limits.rows.end(), limits.cols.end());
            let snake = format_count_with_noun(*limits.lengths.start(), "segment");
            let apple = if dialect.rules().has_apple() { " and an apple" } else { "" };
            format!("a board of {rows} x {cols} has no room for a snake of {snake}{apple}")
        })?;
        let Some(mistake) = self.catches else { return Ok(shapes) };
        if let Some(reason) = mistake.explain_why_undetectable(*dialect) {
            return Err(format!("no {dialect} test catches {mistake}, as {reason}"));
        }
        let requires_route =
            self.unique || matches!(self.difficulty, Difficulty::Moves(_) | Difficulty::Hardest);
        if self.difficulty == Difficulty::Unsolvable && !mistake.allows_illegal_moves(*dialect) {
            return Err(format!("only a solvable puzzle catches {mistake}"));
        }
        if requires_route
            && choose_verdict_exposing_mistake(mistake, *dialect) != TargetVerdict::Solvable
        {
            return Err(format!("only an unsolvable {dialect} puzzle catches {mistake}"));
        }
        shapes
            .restrict_to_shapes_catching_mistake(mistake, *dialect)
            .map_err(|requirement| format!("catching {mistake} takes {requirement}"))
    }

    fn build_level_request(&self, index: u32, shapes: &ShapeSet) -> GenerationRequest {
        let target = self.choose_target_verdict(index, shapes);
        let (attempts, steps_per_cell) = match (&target, self.catches) {
            (TargetVerdict::MaxMoves, _) => ((8 / self.count).max(2), (120 / self.count).max(10)),
            (_, Some(_)) => (255, 40),
            // In a large pack, speed matters more than quality.
            _ => (24, (10_000 / self.count).clamp(20, 200)),
        };
        let base_objective = Objective::new(self.dialect, target);
        let objective = Objective { unique: self.unique, catches: self.catches, ..base_objective };
        GenerationRequest {
            shapes: shapes.clone(),
            objective,
            purpose: PuzzlePurpose::Level,
            attempts,
            steps_per_cell,
        }
    }

    /// Builds the request that replaces a duplicate level. Long searches converge on the same few
    /// puzzles, so this runs many short ones, and has no ideal that is only a preference.
    fn build_duplicate_replacement_request(
        &self,
        index: u32,
        shapes: &ShapeSet,
    ) -> GenerationRequest {
        let level_request = self.build_level_request(index, shapes);
        let steps_per_cell = if self.difficulty == Difficulty::Any && self.catches.is_none() {
            index % 3
        } else {
            20
        };
        GenerationRequest { attempts: 255, steps_per_cell, ..level_request }
    }

    fn choose_target_verdict(&self, index: u32, shapes: &ShapeSet) -> TargetVerdict {
        match (&self.difficulty, self.catches) {
            (Difficulty::Hardest, _) => TargetVerdict::MaxMoves,
            (Difficulty::Unsolvable, _) => TargetVerdict::Unsolvable(UnsolvableReason::Body),
            (Difficulty::Moves(range), _) if self.count == 1 => TargetVerdict::Moves {
                ideal: self.interpolate_level_move_count(range, index),
                allowed: range.clone(),
            },
            (Difficulty::Moves(range), _) => {
                TargetVerdict::exact_moves(self.interpolate_level_move_count(range, index))
            }
            (Difficulty::Any, Some(mistake)) => {
                choose_verdict_exposing_mistake(mistake, self.dialect)
            }
            (Difficulty::Any, None) => {
                let smallest = shapes.min_size();
                let largest = shapes.max_size();
                let half_perimeter = u32::from(largest.rows + largest.cols);
                let min_moves = u32::from(smallest.rows + smallest.cols).max(6).min(half_perimeter);
                let max_moves = if self.dialect.rules().has_walls {
                    (min_moves * 2).max(half_perimeter).min(largest.area() as u32)
                } else {
                    half_perimeter
                };
                TargetVerdict::near_moves(
                    self.interpolate_level_move_count(
                        &(min_moves..=max_moves.max(min_moves)),
                        index,
                    ),
                )
            }
        }
    }

    /// Returns the move count of level `index`. A single level gets the midpoint of `range`.
    fn interpolate_level_move_count(&self, range: &RangeInclusive<u32>, index: u32) -> u32 {
        let (min, max) = (*range.start(), *range.end());
        let gap_count = u64::from(self.count - 1);
        match (u64::from(max - min) * u64::from(index) + gap_count / 2).checked_div(gap_count) {
            Some(offset) => min + offset as u32,
            None => min.midpoint(max),
        }
    }
}

/// The verdict of a puzzle that catches `mistake`. Where the judge asks only whether there is a
/// route, a solution that makes illegal moves is wrong only when there is none.
pub fn choose_verdict_exposing_mistake(mistake: Mistake, dialect: Dialect) -> TargetVerdict {
    if mistake.allows_illegal_moves(dialect) && !has_move_count_answers(dialect) {
        TargetVerdict::Unsolvable(UnsolvableReason::Body)
    } else {
        TargetVerdict::Solvable
    }
}
