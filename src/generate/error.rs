//! Why there is no puzzle, and how close the search came.

use std::fmt;

use super::objective::{Objective, Requirement, TargetVerdict};
use crate::diagnostic::format_count_with_noun;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GenerationError {
    /// No search could succeed, for this reason.
    Impossible(String),
    /// All attempts failed.
    NotFound { requested: String, closest: String },
}

/// How one attempt failed. The closest to success is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AttemptFailure {
    Undecided,
    Unmet {
        requirement: Requirement,
        /// How close `moves` is to the requested count. `None` if there is no route.
        closeness: Option<i64>,
        moves: Option<u32>,
    },
    NeedsRedundantWalls,
    Duplicate,
}

impl fmt::Display for GenerationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Impossible(reason) => f.write_str(reason),
            Self::NotFound { requested, closest } => write!(f, "found no {requested}; {closest}"),
        }
    }
}

impl AttemptFailure {
    pub fn from_unmet(
        requirement: Requirement,
        target: &TargetVerdict,
        moves: Option<u32>,
    ) -> Self {
        let closeness = moves.map(|moves| match target {
            TargetVerdict::Moves { ideal, .. } => -i64::from(ideal.abs_diff(moves)),
            _ => moves.into(),
        });
        Self::Unmet { requirement, closeness, moves }
    }

    pub fn to_generation_error(self, objective: &Objective) -> GenerationError {
        let closest = match self {
            Self::Undecided => "the solver reached its limit on those that were tried".to_owned(),
            Self::NeedsRedundantWalls => "the closest has idle walls".to_owned(),
            Self::Duplicate => "the closest is the same as another".to_owned(),
            Self::Unmet { requirement, moves, .. } => {
                describe_closest_failed_attempt(requirement, &objective.target, moves)
            }
        };
        GenerationError::NotFound { requested: describe_objective(objective), closest }
    }
}

fn describe_objective(Objective { target, unique, catches, .. }: &Objective) -> String {
    let mut requested = match target {
        TargetVerdict::Moves { allowed, .. } if *allowed != TargetVerdict::ANY_MOVES => {
            match (*allowed.start(), *allowed.end()) {
                (min, max) if min == max => {
                    format!("puzzle of {}", format_count_with_noun(min, "move"))
                }
                (min, max) => format!("puzzle of {min} to {max} moves"),
            }
        }
        TargetVerdict::Unsolvable(_) => "unsolvable puzzle".to_owned(),
        _ => "solvable puzzle".to_owned(),
    };
    requested.extend(unique.then_some(" with one shortest route"));
    requested.extend(catches.map(|mistake| format!(" that catches {mistake}")));
    requested
}

fn describe_closest_failed_attempt(
    unmet: Requirement,
    target: &TargetVerdict,
    moves: Option<u32>,
) -> String {
    let verdict = match moves {
        Some(moves) => format!("the closest takes {}", format_count_with_noun(moves, "move")),
        None => "the closest is unsolvable".to_owned(),
    };
    match (unmet, target, moves) {
        (Requirement::TargetVerdict, TargetVerdict::Unsolvable(_), None) => {
            format!("{verdict} for another reason")
        }
        (Requirement::TargetVerdict, ..) => verdict,
        (Requirement::Unique, ..) => format!("{verdict} but has several shortest routes"),
        (Requirement::Catches(mistake), ..) => format!("{verdict} but does not catch {mistake}"),
    }
}
