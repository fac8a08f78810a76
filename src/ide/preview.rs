//! A puzzle as data for a picture. Cells are indexes in reading order.

use serde::Serialize;

use super::problems;
use crate::analysis::document::DocumentSection;
use crate::analysis::routes::format_route_count;
use crate::analysis::verdict::explain_unsolvable;
use crate::diagnostic::Span;
use crate::puzzle::Cell;
use crate::render::label::PuzzleLabel;
use crate::render::verdict::format_section_verdict_headline;
use crate::solver::{Budget, Reachability, RouteCount, Verdict};
use crate::syntax::Tile;

const MAX_REASONS: usize = 5;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Board"))]
pub struct BoardPreview {
    pub name: String,
    pub dialect: &'static str,
    /// What the dialect calls its goal and its walls.
    pub goal_name: &'static str,
    pub wall_name: Option<&'static str>,
    pub goal_moves: bool,
    pub rows: u16,
    pub cols: u16,
    pub walls: Vec<usize>,
    /// Each segment's cell and index. Unless the puzzle is invalid, they run from head to tail.
    pub snake: Vec<(usize, usize)>,
    /// The number that the text gives the head.
    pub head_number: u32,
    pub goals: Vec<usize>,
    #[cfg_attr(
        test,
        ts(type = r#""solved" | "unsolvable" | "undecided" | "solving" | "invalid""#)
    )]
    pub verdict: &'static str,
    pub headline: String,
    /// Why the puzzle has no move count.
    pub reasons: Vec<String>,
    /// The cells that cause the `reasons`.
    pub marked: Vec<usize>,
    /// The letters of the shortest route, or else of the best found.
    pub route: String,
    /// The cell that the head is on after each move of the route.
    pub path: Vec<usize>,
}

/// Builds the preview of the readable part of the puzzle at `index`.
pub fn build_board_preview(entry: &DocumentSection, index: usize) -> BoardPreview {
    let DocumentSection { text, section, .. } = entry;
    let size = section.size;
    let format = section.dialect.file_format();
    let rules = section.dialect.rules();
    let mut board = BoardPreview {
        name: PuzzleLabel::new(entry.to_located_section(0)).format_title_or_number(index),
        dialect: section.dialect.name(),
        goal_name: format.goal_noun,
        wall_name: rules.has_walls.then_some(format.wall_noun),
        rows: size.rows,
        cols: size.cols,
        verdict: if entry.is_solve_pending() { "solving" } else { "invalid" },
        headline: format_section_verdict_headline(entry),
        ..BoardPreview::default()
    };
    board.goal_moves = rules.has_apple();
    board.head_number = format.alphabet.head_number;
    board
        .goals
        .extend(rules.fixed_goal.filter(|&goal| size.contains(goal)).map(|goal| size.index(goal)));

    board.reasons = problems::iterate_fatal_errors(section)
        .take(MAX_REASONS)
        .map(|error| problems::format_error_sentence(entry, error))
        .collect();
    let mut error_spans: Vec<Span> = problems::iterate_fatal_errors(section)
        .map(|error| error.span)
        .filter(|&span| span != section.get_header_span())
        .collect();
    error_spans.sort_unstable();
    for placed in section.iter_source_tiles(text).filter(|placed| size.contains(placed.cell)) {
        let cell = size.index(placed.cell);
        match placed.tile {
            Tile::Wall => board.walls.push(cell),
            Tile::Apple => board.goals.push(cell),
            Tile::Segment(index) => board.snake.push((cell, index)),
            Tile::Floor | Tile::Unknown => {}
        }
        let next_error_span = error_spans
            .get(error_spans.partition_point(|error_span| error_span.end <= placed.span.start));
        if placed.tile == Tile::Unknown
            || next_error_span.is_some_and(|error_span| error_span.overlaps(placed.span))
        {
            board.marked.push(cell);
        }
    }
    board.snake.sort_by_key(|&(_, index)| index);

    let (Some(puzzle), Some(outcome)) = (section.as_puzzle(), entry.outcome()) else {
        return board;
    };
    board.verdict = outcome.verdict.name();
    if let Some(route) = outcome.best_route() {
        board.route = route.to_string();
        board.path = route.cells(puzzle.setup.head()).map(|cell| size.index(cell)).collect();
    }
    if let Some(obstacle) = outcome.find_unsolvability_cause(puzzle) {
        board
            .reasons
            .extend(explain_unsolvable(section, outcome).map(|reason| reason.format_sentences()));
        board.marked = obstacle.blocking_cells().iter().map(|&cell| size.index(cell)).collect();
    }
    if let Verdict::Undecided { .. } = outcome.verdict {
        board.reasons.push("The search limit was reached.".to_owned());
    }
    board
}

pub const UNREACHABLE: i64 = -1;
pub const UNDECIDED: i64 = -2;
pub const WALL: i64 = -3;

/// Returns the minimum move count to each cell, or `UNREACHABLE`, `UNDECIDED` or `WALL`. Returns
/// `None` without a valid snake.
pub fn compute_min_moves_per_cell(entry: &DocumentSection, budget: Budget) -> Option<Vec<i64>> {
    let reach = entry.compute_min_moves_per_cell(budget)?;
    let walls = entry.section.setup.as_ref()?.to_wall_set();
    let encode_reach = |cell: Cell| match reach.get_reachability(cell) {
        Reachability::Moves(moves) => i64::from(moves),
        Reachability::Unreachable if walls.contains(cell) => WALL,
        Reachability::Unreachable => UNREACHABLE,
        Reachability::Undecided => UNDECIDED,
    };
    Some(entry.section.size.cells().map(encode_reach).collect())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Routes"))]
pub struct RouteCountPreview {
    pub count: u64,
    /// If false, `count` is a lower bound.
    pub is_exact: bool,
    pub summary: String,
}

/// The number of shortest routes, once the puzzle is proven solvable.
pub fn count_shortest_routes_for_preview(
    entry: &DocumentSection,
    budget: Budget,
) -> Option<RouteCountPreview> {
    let outcome =
        entry.outcome().filter(|outcome| matches!(outcome.verdict, Verdict::Solved(_)))?;
    let routes = outcome.count_shortest_routes(entry.section.as_puzzle()?, budget);
    let (RouteCount::Exactly(count) | RouteCount::AtLeast(count)) = routes;
    let is_exact = routes == RouteCount::Exactly(count);
    Some(RouteCountPreview { count, is_exact, summary: format_route_count(routes) })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "IdleWalls"))]
pub struct IdleWallsPreview {
    pub cells: Vec<usize>,
    /// If false, other walls may be idle too.
    pub is_complete: bool,
}

/// The walls that are proven idle, once the puzzle is decided.
pub fn find_idle_walls(entry: &DocumentSection, budget: Budget) -> Option<IdleWallsPreview> {
    let outcome = entry.outcome().filter(|outcome| outcome.verdict.answer().is_some())?;
    let idle = outcome.find_idle_walls(entry.section.as_puzzle()?, budget);
    let cells = idle.walls.iter().map(|&cell| entry.section.size.index(cell)).collect();
    Some(IdleWallsPreview { cells, is_complete: idle.is_complete })
}
