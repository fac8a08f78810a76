//! The hover for the header, the cell or the coordinate under the pointer.
//!
//! No hover repeats any of the user's text, so there is nothing in one to escape.

use crate::analysis::document::DocumentSection;
use crate::analysis::routes::format_route_count;
use crate::analysis::verdict::{
    explain_unsolvable, format_move_count_bounds, format_truncated_route,
};
use crate::diagnostic::{Span, capitalize_first, format_cell_position, format_count_with_noun};
use crate::puzzle::{Cell, Puzzle, Route, Setup, TailRule};
use crate::render::drawing::TextDrawing;
use crate::render::verdict::{format_move_and_route_counts, format_section_verdict_headline};
use crate::solver::{self, Budget, RouteCount, Verdict, WallEffect};
use crate::syntax::{SourceTile, Tile};

/// A larger board is cropped.
const MAX_SIDE: u16 = 24;
const MAX_ROUTE_MOVES: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq)]
enum HoverBlock {
    Text(String),
    Code(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleHover {
    pub span: Span,
    headline: String,
    blocks: Vec<HoverBlock>,
}

impl PuzzleHover {
    fn new(span: Span, headline: impl Into<String>) -> Self {
        Self { span, headline: headline.into(), blocks: Vec::new() }
    }

    fn with_text(mut self, text: impl Into<String>) -> Self {
        self.blocks.push(HoverBlock::Text(text.into()));
        self
    }

    fn with_drawing(mut self, drawing: &TextDrawing) -> Self {
        self.blocks.push(HoverBlock::Code(drawing.render()));
        self
    }

    fn with_route(
        self,
        entry: &DocumentSection,
        setup: &Setup,
        label: &str,
        route: &Route,
    ) -> Self {
        if route.moves() == 0 {
            return self.with_text("The head is already there.");
        }
        let head = setup.head();
        let end = route.cells(head).last().unwrap_or_default();
        // Both ends are shown where they fit; otherwise the start, where the snake is in the way.
        let both_ends_fit =
            head.row.abs_diff(end.row).max(head.col.abs_diff(end.col)) < MAX_SIDE - 1;
        let focus = if both_ends_fit {
            Cell::new(head.row.midpoint(end.row), head.col.midpoint(end.col))
        } else {
            head
        };
        let drawing = draw_board(entry, focus).with_route(head, route, entry.section.dialect);
        self.with_text(format!("{label}: `{}`", format_truncated_route(route, MAX_ROUTE_MOVES)))
            .with_drawing(&drawing)
    }

    pub fn render(&self, markdown: bool) -> String {
        let headline =
            if markdown { format!("**{}**", self.headline) } else { self.headline.clone() };
        let blocks = self.blocks.iter().map(|block| match block {
            HoverBlock::Code(code) if markdown => format!("```text\n{code}\n```"),
            HoverBlock::Text(text) if !markdown => text.replace('`', ""),
            HoverBlock::Text(text) | HoverBlock::Code(text) => text.clone(),
        });
        std::iter::once(headline).chain(blocks).collect::<Vec<_>>().join("\n\n")
    }
}

fn draw_board(entry: &DocumentSection, focus: Cell) -> TextDrawing {
    TextDrawing::new(&entry.text, &entry.section, focus, MAX_SIDE)
}

/// The hover at `offset` in the entry's text.
pub fn build_hover(entry: &DocumentSection, offset: usize, budget: Budget) -> Option<PuzzleHover> {
    let section = &entry.section;
    let Some(placed) = section.find_source_tile_at(&entry.text, offset) else {
        return is_on_header(entry, offset)
            .then(|| build_verdict_hover(entry, section.get_header_span(), budget));
    };
    let hover = match placed.tile {
        Tile::Apple => return Some(build_verdict_hover(entry, placed.span, budget)),
        Tile::Floor => {
            return Some(build_empty_cell_route_hover(
                entry,
                section.setup.as_ref()?,
                placed,
                budget,
            ));
        }
        Tile::Unknown => return None,
        Tile::Segment(index) => build_snake_segment_hover(entry, placed.span, index, budget),
        Tile::Wall => match section.as_puzzle() {
            Some(puzzle) => build_wall_hover(entry, placed)
                .with_text(describe_verdict_without_wall(entry, puzzle, placed.cell, budget)),
            None => build_wall_hover(entry, placed),
        },
    };
    let has_drawing =
        section.dialect.file_format().has_coordinates && section.size.contains(placed.cell);
    Some(if has_drawing {
        hover.with_drawing(&draw_board(entry, placed.cell).with_bracketed_cell(placed.cell))
    } else {
        hover
    })
}

/// Whether the hover at `offset` takes a search.
pub fn does_hover_require_solver(entry: &DocumentSection, offset: usize) -> bool {
    let is_valid = entry.section.as_puzzle().is_some();
    match entry.section.find_source_tile_at(&entry.text, offset).map(|placed| placed.tile) {
        Some(Tile::Floor) => true,
        Some(Tile::Wall | Tile::Apple) => is_valid,
        Some(Tile::Segment(_)) => entry.section.setup.is_some(),
        Some(Tile::Unknown) => false,
        None => is_valid && is_on_header(entry, offset),
    }
}

fn is_on_header(entry: &DocumentSection, offset: usize) -> bool {
    entry.section.get_header_span().overlaps_or_touches(Span::empty_at(offset))
}

/// The lens's headline, with the number of shortest routes if there are any.
fn format_headline_with_route_count(entry: &DocumentSection, budget: Budget) -> String {
    if let Some((puzzle, outcome)) = entry.section.as_puzzle().zip(entry.outcome())
        && let Verdict::Solved(route) = &outcome.verdict
    {
        return format_move_and_route_counts(route, outcome.count_shortest_routes(puzzle, budget));
    }
    format_section_verdict_headline(entry)
}

/// Builds the hover with the verdict, the route and the rules.
fn build_verdict_hover(entry: &DocumentSection, span: Span, budget: Budget) -> PuzzleHover {
    let section = &entry.section;
    let mut hover = PuzzleHover::new(span, format_headline_with_route_count(entry, budget));
    if let Some(error) = section.find_fatal_error() {
        hover = hover.with_text(error.code().rule().summary);
    }
    if let (Some(puzzle), Some(outcome)) = (section.as_puzzle(), entry.outcome()) {
        hover = match (&outcome.verdict, outcome.find_unsolvability_cause(puzzle)) {
            (Verdict::Solved(route), _) => hover.with_route(entry, puzzle.setup, "Route", route),
            (Verdict::Undecided { best, .. }, _) => {
                append_search_limit_hover_text(hover, entry, puzzle.setup, best.as_ref())
            }
            (_, Some(obstacle)) => {
                let reason =
                    explain_unsolvable(section, outcome).map(|reason| reason.format_sentences());
                hover.with_text(reason.unwrap_or_default()).with_drawing(&draw_board(
                    entry,
                    obstacle.blocking_cells().first().copied().unwrap_or(puzzle.setup.head()),
                ))
            }
            _ => hover,
        };
    }
    let dialect = section.dialect;
    let permission = if dialect.rules().tail == TailRule::Follows { "may" } else { "may not" };
    hover.with_text(format!(
        "{} ({}): the head {permission} enter the cell that the tail is leaving.",
        capitalize_first(dialect.name()),
        dialect.contest_name()
    ))
}

fn append_search_limit_hover_text(
    hover: PuzzleHover,
    entry: &DocumentSection,
    setup: &Setup,
    best: Option<&Route>,
) -> PuzzleHover {
    let hover = hover.with_text("The search limit was reached.");
    match best {
        Some(route) => hover.with_route(entry, setup, "Best route found", route),
        None => hover,
    }
}

fn build_empty_cell_route_hover(
    entry: &DocumentSection,
    setup: &Setup,
    SourceTile { cell, span, .. }: SourceTile,
    mut budget: Budget,
) -> PuzzleHover {
    match solver::solve(Puzzle { setup, goal: cell }, &mut budget) {
        Verdict::Solved(route) => {
            PuzzleHover::new(span, format_count_with_noun(route.moves(), "move")).with_route(
                entry,
                setup,
                &format!("Route to {}", format_cell_position(cell)),
                &route,
            )
        }
        Verdict::Unsolvable => PuzzleHover::new(span, "Unreachable")
            .with_text(format!("The head cannot get to {}.", format_cell_position(cell))),
        Verdict::Undecided { at_least, best } => append_search_limit_hover_text(
            PuzzleHover::new(
                span,
                format!("Undecided: {}", format_move_count_bounds(at_least, best.as_ref())),
            ),
            entry,
            setup,
            best.as_ref(),
        ),
    }
}

fn build_snake_segment_hover(
    entry: &DocumentSection,
    span: Span,
    index: usize,
    mut budget: Budget,
) -> PuzzleHover {
    let name = entry.section.dialect.file_format().format_segment_name(index);
    let Some(setup) = &entry.section.setup else {
        return PuzzleHover::new(span, format!("Segment {name}"));
    };
    let role = match index {
        0 => ", the head",
        _ if index + 1 == setup.snake().len() => ", the tail",
        _ => "",
    };
    let availability = format!(
        "It is at {}. The head can enter that cell from move {} on.",
        format_cell_position(setup.snake()[index]),
        setup.comes_free(index)
    );
    let hover = PuzzleHover::new(span, format!("Segment {name}{role}")).with_text(availability);
    if index == 0 {
        return hover;
    }
    hover.with_text(
        match solver::solve(Puzzle { setup, goal: setup.snake()[index] }, &mut budget) {
            Verdict::Solved(route) => {
                format!("Getting there takes {}.", format_count_with_noun(route.moves(), "move"))
            }
            Verdict::Unsolvable => "No route gets there.".to_owned(),
            Verdict::Undecided { at_least, best } => {
                format!(
                    "Getting there takes {}.",
                    format_move_count_bounds(at_least, best.as_ref())
                )
            }
        },
    )
}

fn build_wall_hover(
    entry: &DocumentSection,
    SourceTile { cell, span, .. }: SourceTile,
) -> PuzzleHover {
    let section = &entry.section;
    let name = capitalize_first(section.dialect.file_format().wall_noun);
    let number = if section.dialect.file_format().has_coordinates {
        let walls_so_far = section
            .iter_source_tiles(&entry.text)
            .filter(|other| other.tile == Tile::Wall && other.span <= span);
        format!(" {}", walls_so_far.count())
    } else {
        String::new()
    };
    let location = if section.size.contains(cell) {
        format!(" at {}", format_cell_position(cell))
    } else {
        String::new()
    };
    PuzzleHover::new(span, format!("{name}{number}{location}"))
}

/// Describes the verdict of `puzzle` without `wall`.
fn describe_verdict_without_wall(
    entry: &DocumentSection,
    puzzle: Puzzle,
    wall: Cell,
    budget: Budget,
) -> String {
    let mut own_budget = budget;
    let effect = solver::compute_wall_removal_effect(puzzle, wall, &mut own_budget);
    let moves = match &effect.verdict {
        Verdict::Solved(route) if effect.is_idle != Some(true) => route.moves(),
        Verdict::Undecided { at_least, best } => {
            return format!(
                "Without it: undecided, {}",
                format_move_count_bounds(*at_least, best.as_ref())
            );
        }
        _ => return "Without it, nothing changes.".to_owned(),
    };
    let comparison = match entry.outcome().map(|outcome| (outcome, outcome.verdict.answer())) {
        Some((outcome, Some(Some(current)))) if current == moves => {
            format!(
                " as now, {}",
                describe_routes_gained_without_wall(&effect, || outcome
                    .count_shortest_routes(puzzle, budget))
            )
        }
        Some((_, Some(Some(current)))) => format!(" (now {current})"),
        Some((outcome, _)) => format!(" (now {})", outcome.verdict.name()),
        None => String::new(),
    };
    format!("Without it: {}{comparison}", format_count_with_noun(moves, "move"))
}

/// Describes the routes gained by removing a wall that does not change the minimum move count, and
/// is not proven idle.
fn describe_routes_gained_without_wall(
    effect: &WallEffect,
    count_current_routes: impl FnOnce() -> RouteCount,
) -> String {
    if effect.is_idle.is_none() {
        return "but the search limit left its routes uncounted".to_owned();
    }
    match (effect.routes, count_current_routes()) {
        (RouteCount::Exactly(_), RouteCount::Exactly(current)) => {
            format!("but {} (now {current})", format_route_count(effect.routes))
        }
        _ => "but more shortest routes".to_owned(),
    }
}
