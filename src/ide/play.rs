//! Interactive play. Each function takes all the moves so far, so no game state is stored.

use serde::Serialize;

use crate::analysis::document::DocumentSection;
use crate::analysis::routes::format_illegal_move;
use crate::analysis::verdict::format_move_count_bounds;
use crate::diagnostic::{Edit, capitalize_first, format_count_with_noun};
use crate::puzzle::{Direction, PlaybackOutcome, Puzzle, Route};
use crate::solver::{self, Budget, Verdict};
use crate::syntax::{RejectionReason, route};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Progress"))]
pub struct PlayProgress {
    /// The letters of the moves, up to the first that is refused.
    pub route: String,
    /// The cell that the head is on after each of them.
    pub path: Vec<usize>,
    /// Why the next move was refused.
    pub refusal: Option<String>,
    /// How the route compares with the shortest, once the head is on the goal.
    pub arrival: Option<String>,
    pub is_recorded: bool,
}

/// `None` if the puzzle is invalid.
pub fn compute_play_progress(entry: &DocumentSection, moves: &str) -> Option<PlayProgress> {
    let section = &entry.section;
    let puzzle = entry.section.as_puzzle()?;
    let replay = puzzle.play_route(route::parse_moves(moves));
    let legal_route = Route(route::parse_moves(moves).take(replay.moves).collect());
    let refusal = match replay.outcome {
        PlaybackOutcome::Illegal(direction, cause) => Some(
            capitalize_first(&format_illegal_move(
                section.dialect,
                replay.moves + 1,
                direction,
                cause,
            )) + ".",
        ),
        PlaybackOutcome::Solved | PlaybackOutcome::Unfinished => None,
    };
    Some(PlayProgress {
        route: legal_route.to_string(),
        path: legal_route.cells(puzzle.setup.head()).map(|cell| section.size.index(cell)).collect(),
        refusal,
        arrival: (replay.game.head() == puzzle.goal)
            .then(|| format_goal_reached_message(entry, legal_route.moves())),
        is_recorded: has_matching_route_comment(entry, &legal_route),
    })
}

fn format_goal_reached_message(entry: &DocumentSection, moves: u32) -> String {
    let comparison = match entry.outcome().map(|outcome| &outcome.verdict) {
        Some(Verdict::Solved(shortest)) if shortest.moves() < moves => {
            format!("It can be done in {}.", shortest.moves())
        }
        Some(Verdict::Undecided { at_least, best }) if *at_least < moves => {
            let best = best.as_ref().filter(|best| best.moves() < moves);
            format!("The shortest route takes {}.", format_move_count_bounds(*at_least, best))
        }
        Some(_) => "No route is shorter.".to_owned(),
        None => "The search for the shortest route is still running.".to_owned(),
    };
    format!("Solved in {}. {comparison}", format_count_with_noun(moves, "move"))
}

fn has_matching_route_comment(entry: &DocumentSection, route: &Route) -> bool {
    let recorded = entry.section.routes.iter().filter(|recorded| recorded.is_above_header);
    let mut texts = recorded.map(|recorded| recorded.span.slice_text(&entry.text));
    texts.any(|text| route::is_route(text) && route::parse_moves(text).eq(route.0.iter().copied()))
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hint {
    /// The verdict of the position after the moves.
    #[cfg_attr(test, ts(type = r#""solved" | "unsolvable" | "undecided""#))]
    pub verdict: &'static str,
    pub message: String,
    /// The cell of the next move, if it is proven to be a best one.
    pub next: Option<usize>,
}

/// Returns a hint for the position after `moves`, or `None` if they are illegal or reach the goal.
pub fn compute_next_move_hint(
    entry: &DocumentSection,
    moves: &str,
    mut budget: Budget,
) -> Option<Hint> {
    let section = &entry.section;
    let puzzle = entry.section.as_puzzle()?;
    let replay = puzzle.play_route(route::parse_moves(moves));
    if replay.outcome != PlaybackOutcome::Unfinished {
        return None;
    }
    let verdict = solver::solve(Puzzle { setup: &replay.game.to_setup(), ..puzzle }, &mut budget);
    let goal = section.dialect.file_format().goal_noun;
    let (message, next) = match &verdict {
        Verdict::Solved(remaining_route) => {
            let first_move = *remaining_route.0.first()?;
            let distance = format_count_with_noun(remaining_route.moves(), "move");
            let message =
                format!("The {goal} is {distance} away. Go {}.", format_direction(first_move));
            (message, Some(section.size.index(replay.game.head().step(first_move))))
        }
        Verdict::Unsolvable => (format!("The {goal} cannot be reached from here."), None),
        Verdict::Undecided { at_least, best } => {
            let bounds = format_move_count_bounds(*at_least, best.as_ref());
            (format!("The search limit was reached. A route from here takes {bounds}."), None)
        }
    };
    Some(Hint { verdict: verdict.name(), message, next })
}

fn format_direction(direction: Direction) -> &'static str {
    match direction {
        Direction::Up => "up",
        Direction::Down => "down",
        Direction::Left => "left",
        Direction::Right => "right",
    }
}

/// Writes `moves` above the header as `// route`. Routes that are recorded there already stay.
pub fn build_route_comment_edit(
    entry: &DocumentSection,
    moves: &str,
    starts_line: bool,
    newline: &str,
) -> Result<Edit, RejectionReason> {
    let route = Route(route::parse_moves(moves).collect());
    let solves = |puzzle: Puzzle| {
        puzzle.play_route(route::parse_moves(moves)).outcome == PlaybackOutcome::Solved
    };
    if !route::is_route(moves) || !entry.section.as_puzzle().is_some_and(solves) {
        return Err("This route does not solve the puzzle.");
    }
    if has_matching_route_comment(entry, &route) {
        return Err("This route is recorded already.");
    }
    Ok(entry.section.build_add_comment_edit(
        &entry.text,
        &format!("// route {route}"),
        starts_line,
        newline,
    ))
}
