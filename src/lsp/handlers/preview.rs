//! The requests that show a board. `docs/board.md` describes them.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{Position, Range};

use super::dispatch::{PositionParams, RequestContext};
use crate::diagnostic::Span;
use crate::ide::{preview, problems, spans};
use crate::lsp::snapshot::{Snapshot, TargetPuzzle};
use crate::render::drawing::direction_to_arrow;
use crate::render::verdict::format_section_verdict_headline;

#[derive(Deserialize)]
pub struct BoardParams {
    position: Position,
    /// Whether to send the picture and the route over the text, and not the verdict alone.
    #[serde(default)]
    full: bool,
    /// Whether a position in prose stands for the puzzle above it, or else for the first.
    #[serde(default)]
    nearest: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PuzzleAtCursor"))]
pub struct BoardReply {
    /// Present for every document that the editor has open.
    #[cfg_attr(test, ts(type = "number"))]
    version: Option<i32>,
    index: usize,
    count: usize,
    #[cfg_attr(test, ts(type = "Range"))]
    header: Range,
    headline: String,
    board: Option<preview::BoardPreview>,
    #[cfg_attr(test, ts(type = "Array<[Range, string]>"))]
    arrows: Vec<(Range, char)>,
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    details: Option<BoardDetails>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Details"))]
pub struct BoardDetails {
    problems: Vec<BoardProblem>,
    /// With those that are not listed.
    problem_count: usize,
    /// The headers of the puzzles before and after this one.
    #[cfg_attr(test, ts(type = "Position | null"))]
    previous: Option<Position>,
    #[cfg_attr(test, ts(type = "Position | null"))]
    next: Option<Position>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Problem"))]
pub struct BoardProblem {
    message: String,
    #[cfg_attr(test, ts(type = "Range"))]
    range: Range,
    cell: Option<usize>,
    /// Their titles.
    fixes: Vec<String>,
}

pub fn handle_board_preview_request(
    RequestContext { file, .. }: RequestContext,
    params: BoardParams,
) -> Option<BoardReply> {
    let BoardParams { position, full, nearest } = params;
    let target = match file.find_puzzle_near_position(position) {
        None if nearest => find_nearest_puzzle(file, position)?,
        target => target?,
    };
    let TargetPuzzle { index, entry, start, .. } = target;
    let mut ranges = file.as_view().create_range_converter(start, entry);
    let header = ranges.span_to_lsp_range(entry.section.get_header_span());
    let route = if full { spans::collect_route_spans_with_directions(entry) } else { Vec::new() };
    Some(BoardReply {
        version: file.version,
        index,
        count: file.document.puzzle_count(),
        header,
        headline: format_section_verdict_headline(entry),
        board: full.then(|| preview::build_board_preview(entry, index)),
        arrows: route
            .into_iter()
            .map(|(span, direction)| {
                (ranges.span_to_lsp_range(span), direction_to_arrow(direction))
            })
            .collect(),
        details: full.then(|| build_board_problems_and_navigation(file, target)),
    })
}

fn find_nearest_puzzle(file: &Snapshot, position: Position) -> Option<TargetPuzzle<'_>> {
    let preceding_count = file
        .document
        .iter_puzzles_in_span(Span::new(0, file.as_view().position_to_offset(position)))
        .count();
    file.find_puzzle_near_position(find_header_position(file, preceding_count.saturating_sub(1))?)
}

fn find_header_position(file: &Snapshot, index: usize) -> Option<Position> {
    let (start, entry) =
        file.document.iter_puzzles_in_span(file.document.full_span()).nth(index)?;
    Some(file.as_view().span_to_lsp_range(entry.to_located_section(start).header_span()).start)
}

fn build_board_problems_and_navigation(
    file: &Snapshot,
    TargetPuzzle { index, entry, start, .. }: TargetPuzzle,
) -> BoardDetails {
    let convert_problem = |problem: problems::PuzzleProblem| BoardProblem {
        message: problem.message,
        range: file.as_view().span_to_lsp_range(problem.span.shift_by(start)),
        cell: problem.cell.map(|cell| entry.section.size.index(cell)),
        fixes: problem.fixes.into_iter().map(|fix| fix.title).collect(),
    };
    BoardDetails {
        problems: problems::list_fatal_errors_with_fixes(entry)
            .into_iter()
            .map(convert_problem)
            .collect(),
        problem_count: problems::iterate_fatal_errors(&entry.section).count(),
        previous: index.checked_sub(1).and_then(|previous| find_header_position(file, previous)),
        next: find_header_position(file, index + 1),
    }
}

pub fn compute_min_moves_per_cell(
    context: RequestContext,
    PositionParams { position }: PositionParams,
) -> Option<Vec<i64>> {
    let entry = context.file.find_puzzle_near_position(position)?.entry;
    preview::compute_min_moves_per_cell(entry, context.get_search_budget(entry))
}

pub fn handle_route_count_request(
    context: RequestContext,
    PositionParams { position }: PositionParams,
) -> Option<preview::RouteCountPreview> {
    let entry = context.file.find_puzzle_near_position(position)?.entry;
    preview::count_shortest_routes_for_preview(entry, context.get_search_budget(entry))
}

pub fn find_idle_walls(
    context: RequestContext,
    PositionParams { position }: PositionParams,
) -> Option<preview::IdleWallsPreview> {
    let entry = context.file.find_puzzle_near_position(position)?.entry;
    preview::find_idle_walls(entry, context.get_search_budget(entry))
}
