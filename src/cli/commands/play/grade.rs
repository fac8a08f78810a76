//! Grades one route for `play`.

use serde::Serialize;

use super::submissions::RouteSubmission;
use crate::analysis::routes::format_illegal_move;
use crate::cli::selection::SelectedPuzzle;
use crate::diagnostic::{format_count_with_noun, truncate_and_quote_text};
use crate::puzzle::{GameState, PlaybackOutcome, PlaybackResult, Puzzle};
use crate::solver::{self, Verdict};
use crate::syntax::route;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GradeStatus {
    Solves,
    Unfinished,
    Illegal,
}

/// Its fields are the keys of the JSON output.
#[derive(Serialize)]
pub struct RouteGrade<'a> {
    pub name: Option<&'a str>,
    pub route: String,
    pub result: GradeStatus,
    /// The length of the route, legal or not.
    moves: usize,
    /// `None` if the puzzle is unsolvable or undecided.
    fewest: Option<u32>,
    failed_move: Option<usize>,
    reason: Option<String>,
}

pub struct RouteGrader<'a> {
    pub selected: &'a SelectedPuzzle,
    pub verdict: Verdict,
}

impl RouteGrader<'_> {
    /// `played` is the result of replaying the moves of `submission`.
    pub fn grade_submission<'s>(
        &self,
        submission: &'s RouteSubmission,
        played: &PlaybackResult,
    ) -> RouteGrade<'s> {
        let route = submission.normalize_route();
        let claims_no_route = submission.claims_no_route();
        let move_error = self.describe_first_illegal_move(&route, played);
        let (result, failed_move, reason) = match (move_error, played.outcome) {
            _ if claims_no_route && self.verdict == Verdict::Unsolvable => {
                (GradeStatus::Solves, None, None)
            }
            _ if claims_no_route => {
                (GradeStatus::Unfinished, None, Some(self.describe_remaining_moves(&played.game)))
            }
            (Some(move_error), _) => {
                (GradeStatus::Illegal, Some(played.moves + 1), Some(move_error))
            }
            (None, PlaybackOutcome::Solved) => (GradeStatus::Solves, None, None),
            (None, _) => {
                (GradeStatus::Unfinished, None, Some(self.describe_remaining_moves(&played.game)))
            }
        };
        let name = submission.name.as_deref();
        let moves = if claims_no_route { 0 } else { route.chars().count() };
        let fewest = match self.verdict {
            // A solution that meets the lower bound is the proof that the solver did not find.
            Verdict::Undecided { at_least, .. } => {
                (result == GradeStatus::Solves && moves == at_least as usize).then_some(at_least)
            }
            _ => self.verdict.answer().flatten(),
        };
        RouteGrade { name, route, result, moves, fewest, failed_move, reason }
    }

    /// Describes the first illegal move. An invalid letter is reported at any position.
    fn describe_first_illegal_move(
        &self,
        letters: &str,
        played: &PlaybackResult,
    ) -> Option<String> {
        let invalid_letter =
            letters.chars().find(|&letter| route::parse_direction(letter).is_none());
        let invalid_letter =
            invalid_letter.map(|letter| truncate_and_quote_text(&letter.to_string()));
        let move_number = played.moves + 1;
        let PlaybackOutcome::Illegal(direction, cause) = played.outcome else {
            return Some(format!(
                "move {move_number} is {}, which is not U, D, L or R",
                invalid_letter?
            ));
        };
        let suffix = invalid_letter.map(|letter| format!("; later, {letter} is not U, D, L or R"));
        let dialect = self.selected.section.dialect;
        Some(
            format_illegal_move(dialect, move_number, direction, cause)
                + &suffix.unwrap_or_default(),
        )
    }

    fn describe_remaining_moves(&self, game: &GameState) -> String {
        let goal = self.selected.section.dialect.file_format().goal_noun;
        if self.verdict == Verdict::Unsolvable {
            return format!("no route reaches the {goal}");
        }
        let remaining_puzzle = Puzzle { setup: &game.to_setup(), ..self.selected.as_puzzle() };
        let format_needed = |moves: u32| {
            format!(
                "{} {} needed",
                format_count_with_noun(moves, "more move"),
                if moves == 1 { "is" } else { "are" }
            )
        };
        match solver::solve(remaining_puzzle, &mut self.selected.create_budget()) {
            Verdict::Solved(route) => format_needed(route.moves()),
            Verdict::Unsolvable => format!("the {goal} can no longer be reached"),
            Verdict::Undecided { at_least, .. } => format!("at least {}", format_needed(at_least)),
        }
    }

    /// Formats `grade` for the last column of the table.
    pub fn format_grade_description(&self, grade: &RouteGrade) -> String {
        let reason = grade.reason.as_deref().unwrap_or_default();
        match grade.result {
            GradeStatus::Illegal => format!("illegal: {reason}"),
            GradeStatus::Unfinished => format!("unfinished: {reason}"),
            GradeStatus::Solves if self.verdict == Verdict::Unsolvable => {
                "right: there is no route".to_owned()
            }
            GradeStatus::Solves => {
                format!(
                    "solves it in {}, {}",
                    format_count_with_noun(grade.moves, "move"),
                    self.describe_length_versus_shortest(grade)
                )
            }
        }
    }

    /// Describes how a solution's length compares with the minimum.
    fn describe_length_versus_shortest(&self, grade: &RouteGrade) -> String {
        match (grade.fewest.map(|fewest| grade.moves - fewest as usize), &self.verdict) {
            (Some(0), _) => "the fewest".to_owned(),
            (Some(extra_moves), _) => format!("{extra_moves} more than the fewest"),
            (None, Verdict::Undecided { at_least, .. }) => {
                format!("and the fewest is undecided: at least {at_least}")
            }
            (None, _) => unreachable!("a route solves a puzzle that has none"),
        }
    }
}
