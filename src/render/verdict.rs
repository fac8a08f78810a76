//! One-line summaries of a verdict.

use crate::analysis::SolveOutcome;
use crate::analysis::document::DocumentSection;
use crate::analysis::routes::format_route_count;
use crate::analysis::verdict::format_move_count_bounds;
use crate::diagnostic::format_count_with_noun;
use crate::puzzle::Route;
use crate::solver::{Obstacle, RouteCount, Verdict};
use crate::syntax::{self, Section};

/// The verdict in a few words. A valid puzzle with no `outcome` is still being solved.
pub fn format_verdict_headline(section: &Section, outcome: Option<&SolveOutcome>) -> String {
    let Some((puzzle, outcome)) = section.as_puzzle().zip(outcome) else {
        let format_invalid = |error: &syntax::SyntaxError| {
            format!("Invalid: {}", error.code().name().replace('-', " "))
        };
        return section.find_fatal_error().map_or("Solving…".to_owned(), format_invalid);
    };
    match (&outcome.verdict, outcome.find_unsolvability_cause(puzzle)) {
        (Verdict::Solved(route), _) => format_count_with_noun(route.moves(), "move"),
        (Verdict::Undecided { at_least, best }, _) => {
            format!("Undecided: {}", format_move_count_bounds(*at_least, best.as_ref()))
        }
        (_, Some(Obstacle::WalledOff { .. })) => "Unsolvable: walled off".to_owned(),
        (_, Some(Obstacle::Trapped { .. })) => "Unsolvable: trapped".to_owned(),
        _ => "Unsolvable: no room to turn around".to_owned(),
    }
}

/// [`format_verdict_headline`] for a section of an open document.
pub fn format_section_verdict_headline(entry: &DocumentSection) -> String {
    format_verdict_headline(&entry.section, entry.outcome())
}

/// `9 moves, 3 shortest routes`.
pub fn format_move_and_route_counts(shortest: &Route, routes: RouteCount) -> String {
    format!("{}, {}", format_count_with_noun(shortest.moves(), "move"), format_route_count(routes))
}
