//! What `solve --format json` and `solve --show` print for a puzzle.

use serde::Serialize;

use crate::analysis::{LocatedSection, SolveOutcome, verdict};
use crate::render::drawing::TextDrawing;
use crate::render::json::to_json_line;
use crate::render::label::PuzzleLabel;
use crate::render::verdict::format_verdict_headline;
use crate::solver::Verdict;
use crate::syntax;

/// `--show` crops a larger board.
const MAX_SIDE: u16 = 100;

/// The JSON keys of a puzzle, apart from `path` and `puzzle`.
#[derive(Default, Serialize)]
pub struct PuzzleResultJson {
    title: Option<String>,
    dialect: Option<&'static str>,
    verdict: &'static str,
    moves: Option<u32>,
    route: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_route: Option<String>,
}

impl PuzzleResultJson {
    pub fn new(located: LocatedSection, outcome: Option<&SolveOutcome>) -> Self {
        let mut entry = Self {
            title: located.title().map(str::to_owned),
            dialect: Some(located.dialect().name()),
            verdict: outcome.map_or("invalid", |outcome| outcome.verdict.name()),
            reason: explain_invalid_or_unsolvable(located, outcome),
            ..Self::default()
        };
        match outcome.map(|outcome| &outcome.verdict) {
            Some(Verdict::Solved(route)) => {
                entry.moves = Some(route.moves());
                entry.route = Some(route.to_string());
            }
            Some(Verdict::Undecided { at_least, best }) => {
                entry.lower_bound = Some(*at_least);
                entry.best_route = best.as_ref().map(ToString::to_string);
            }
            _ => {}
        }
        entry
    }

    pub fn for_missing_puzzle(reason: Option<String>) -> Self {
        Self { verdict: "invalid", reason, ..Self::default() }
    }

    /// The element for the puzzle with the one-based number `puzzle` in the file at `path`.
    pub fn serialize_with_path_and_number(&self, path: &str, puzzle: usize) -> String {
        #[derive(Serialize)]
        struct NumberedPuzzleJson<'a> {
            path: &'a str,
            puzzle: usize,
            #[serde(flatten)]
            entry: &'a PuzzleResultJson,
        }
        to_json_line(&NumberedPuzzleJson { path, puzzle, entry: self })
    }
}

pub struct PuzzleResultDrawing {
    label: PuzzleLabel,
    /// The lines from the headline on.
    body: String,
}

impl PuzzleResultDrawing {
    pub fn new(located: LocatedSection, outcome: Option<&SolveOutcome>) -> Self {
        let LocatedSection { text, section, .. } = located;
        let mut lines = vec![format_verdict_headline(section, outcome)];
        let head = section.setup.as_ref().map(|setup| setup.head()).unwrap_or_default();
        let mut drawing = TextDrawing::new(text, section, head, MAX_SIDE);
        if let Some(route) =
            outcome.and_then(SolveOutcome::best_route).filter(|route| route.moves() > 0)
        {
            lines.push(format!("Route: {route}"));
            drawing = drawing.with_route(head, route, section.dialect);
        }
        lines.extend(
            explain_invalid_or_unsolvable(located, outcome)
                .map(|reason| format!("Reason: {reason}")),
        );
        lines.extend((section.size.area() > 0).then(|| drawing.render()));
        Self { label: PuzzleLabel::new(located), body: lines.join("\n") }
    }

    /// The text for the puzzle with the zero-based `index`, after `prefix`.
    pub fn format_with_label(&self, prefix: &str, index: usize) -> String {
        format!("{prefix}{}: {}\n", self.label.format_numbered(index), self.body)
    }
}

/// Why the puzzle is invalid or unsolvable.
fn explain_invalid_or_unsolvable(
    LocatedSection { text, section, .. }: LocatedSection,
    outcome: Option<&SolveOutcome>,
) -> Option<String> {
    match outcome {
        Some(outcome) => {
            verdict::explain_unsolvable(section, outcome).map(|reason| reason.statement)
        }
        None => section
            .find_fatal_error()
            .map(|error| syntax::build_syntax_error_diagnostic(text, section, error).message),
    }
}
