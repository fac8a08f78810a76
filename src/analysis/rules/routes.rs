//! Messages for routes and moves, and the check of `// route` comments.

use crate::analysis::outcome::SolveOutcome;
use crate::analysis::source::LocatedSection;
use crate::diagnostic::{
    Code, Diagnostic, Edit, Fix, Span, format_cell_position, format_count_with_noun,
    truncate_and_quote_text,
};
use crate::puzzle::{Direction, IllegalMove, PlaybackOutcome, Puzzle};
use crate::solver::{RouteCount, Verdict};
use crate::syntax::{Dialect, route};

/// `move 1 (D) hits segment 2 at row 2, column 3`. Moves are numbered from 1.
pub fn format_illegal_move(
    dialect: Dialect,
    number: usize,
    direction: Direction,
    cause: IllegalMove,
) -> String {
    let format = dialect.file_format();
    let hits_segment = |index, cell| {
        format!(
            "hits segment {} at {}",
            format.format_segment_name(index),
            format_cell_position(cell)
        )
    };
    let description = match cause {
        IllegalMove::OffBoard => "leaves the board".to_owned(),
        IllegalMove::Wall(cell) => {
            format!("hits the {} at {}", format.wall_noun, format_cell_position(cell))
        }
        IllegalMove::Neck(cell) => hits_segment(1, cell),
        IllegalMove::Segment { index, cell } => hits_segment(index, cell),
        IllegalMove::AfterGoal => format!("comes after the {} is reached", format.goal_noun),
    };
    format!("move {number} ({}) {description}", direction.letter())
}

/// `the only shortest route`, `3 shortest routes` or `at least 3 shortest routes`.
pub fn format_route_count(routes: RouteCount) -> String {
    match routes {
        RouteCount::Exactly(1) => "the only shortest route".to_owned(),
        RouteCount::Exactly(routes) => format_count_with_noun(routes, "shortest route"),
        RouteCount::AtLeast(routes) => {
            format!("at least {}", format_count_with_noun(routes, "shortest route"))
        }
    }
}

/// Returns the diagnostics for the section's recorded routes. It runs no search.
pub fn validate_route_comments(
    LocatedSection { start, text, section, .. }: LocatedSection,
    outcome: Option<&SolveOutcome>,
) -> impl Iterator<Item = Diagnostic> {
    let check_route = move |recorded: &route::RecordedRoute| {
        let span = recorded.span;
        if !recorded.is_above_header {
            let message = "`// route` must come before a puzzle's header";
            return Some(Diagnostic::new(Code::BadAnswer, span, message));
        }
        let diagnostic = diagnose_wrong_route(text, span, section.dialect, section.as_puzzle()?)?;
        Some(match outcome.map(|outcome| &outcome.verdict) {
            Some(Verdict::Solved(shortest)) if shortest.moves() > 0 => diagnostic
                .with_fix(Fix::new("Record a shortest route", [Edit::new(span, shortest)])),
            Some(Verdict::Unsolvable) => diagnostic.with_note("no route solves this puzzle"),
            _ => diagnostic,
        })
    };
    section
        .routes
        .iter()
        .filter_map(check_route)
        .map(move |diagnostic| diagnostic.shift_spans_by(start))
}

fn diagnose_wrong_route(
    text: &str,
    span: Span,
    dialect: Dialect,
    puzzle: Puzzle,
) -> Option<Diagnostic> {
    let route_text = span.slice_text(text);
    let mut symbols = route::iter_route_symbols(route_text);
    if let Some((symbol, _)) = symbols.find(|&(_, symbol)| route::parse_direction(symbol).is_none())
    {
        let message =
            format!("{} is not a move", truncate_and_quote_text(symbol.slice_text(route_text)));
        let diagnostic =
            Diagnostic::new(Code::WrongRoute, symbol.shift_by(span.start as usize), message);
        return Some(diagnostic.with_note("the moves are `U`, `D`, `L` and `R`"));
    }
    let replay = puzzle.play_route(route::parse_moves(route_text));
    let (span, message) = match replay.outcome {
        PlaybackOutcome::Solved => return None,
        PlaybackOutcome::Unfinished => {
            let head = format_cell_position(replay.game.head());
            let goal = dialect.file_format().goal_noun;
            (span, format!("the route stops at {head}, short of the {goal}"))
        }
        PlaybackOutcome::Illegal(direction, cause) => {
            let (letter, _) = route::iter_route_symbols(route_text).nth(replay.moves)?;
            let message = format_illegal_move(dialect, replay.moves + 1, direction, cause);
            (letter.shift_by(span.start as usize), message)
        }
    };
    Some(Diagnostic::new(Code::WrongRoute, span, message))
}
