//! The parts of a text that an editor colours, highlights, folds or lists.

use rustc_hash::FxHashMap;

use crate::analysis::document::DocumentSection;
use crate::diagnostic::Span;
use crate::puzzle::{Cell, Direction};
use crate::syntax::{SectionItemKind, Tile, find_comments};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SemanticTokenKind {
    Comment,
    Title,
    Header,
    Wall,
    Head,
    Body,
    Apple,
}

/// Returns the semantic tokens of `entry`, in order. Floor tiles have no token.
pub fn collect_semantic_tokens(entry: &DocumentSection) -> Vec<(Span, SemanticTokenKind)> {
    let DocumentSection { text, section, .. } = entry;
    let mut tokens: Vec<(Span, SemanticTokenKind)> = Vec::new();
    for placed in section.iter_source_tiles(text) {
        let token = match placed.tile {
            Tile::Wall => SemanticTokenKind::Wall,
            Tile::Apple => SemanticTokenKind::Apple,
            Tile::Segment(0) => SemanticTokenKind::Head,
            Tile::Segment(_) => SemanticTokenKind::Body,
            Tile::Floor | Tile::Unknown => continue,
        };
        match tokens.last_mut() {
            Some((last, kind)) if *kind == token && last.end == placed.span.start => {
                last.end = placed.span.end
            }
            _ => tokens.push((placed.span, token)),
        }
    }
    let header = section.get_header_span();
    let extent = section.get_puzzle_span();
    let is_body = section
        .iter_source_tiles(text)
        .next()
        .is_some_and(|first| first.span.overlaps_or_touches(header));
    // A token has to stay within one line.
    if !extent.is_empty() && !is_body && !header.slice_text(text).contains(['\n', '\r']) {
        tokens.push((header, SemanticTokenKind::Header));
    }
    tokens.extend(section.items.iter().filter_map(|item| match item.kind {
        SectionItemKind::Title => Some((item.span, SemanticTokenKind::Title)),
        SectionItemKind::Note => Some((item.span, SemanticTokenKind::Comment)),
        SectionItemKind::PuzzleCount(_) | SectionItemKind::Terminator => {
            Some((item.span, SemanticTokenKind::Header))
        }
        _ => None,
    }));
    tokens.extend(
        find_comments(text).into_iter().map(|comment| (comment, SemanticTokenKind::Comment)),
    );
    tokens.sort_by_key(|&(span, _)| span);
    tokens
}

/// Returns the span and the direction of each cell that the head leaves on its route, if the text
/// shows that cell.
pub fn collect_route_spans_with_directions(entry: &DocumentSection) -> Vec<(Span, Direction)> {
    let DocumentSection { text, section, .. } = entry;
    let (Some(setup), Some(route)) =
        (&section.setup, entry.outcome().and_then(|outcome| outcome.best_route()))
    else {
        return Vec::new();
    };
    let cells = std::iter::once(setup.head()).chain(route.cells(setup.head()));
    let directions: FxHashMap<Cell, Direction> = cells.zip(route.0.iter().copied()).collect();
    section
        .iter_source_tiles(text)
        .filter_map(|placed| Some((placed.span, *directions.get(&placed.cell)?)))
        .collect()
}

/// Returns the spans of the route if `offset` is on the goal, or those of the snake if it is on a
/// segment.
pub fn find_route_or_snake_spans(entry: &DocumentSection, offset: usize) -> Vec<Span> {
    let DocumentSection { text, section, .. } = entry;
    let Some(placed) = section.find_source_tile_at(text, offset) else { return Vec::new() };
    match placed.tile {
        Tile::Apple => collect_route_spans_with_directions(entry)
            .into_iter()
            .map(|(span, _)| span)
            .chain([placed.span])
            .collect(),
        Tile::Segment(_) => section
            .iter_source_tiles(text)
            .filter(|other| matches!(other.tile, Tile::Segment(_)))
            .map(|other| other.span)
            .collect(),
        _ => Vec::new(),
    }
}

/// Returns the span from the title, or else the header, to the end of the body.
pub fn get_puzzle_span_with_title(entry: &DocumentSection) -> Span {
    let body = entry.section.get_puzzle_span();
    entry.section.find_title_span().map_or(body, |title| title.extend_to(body))
}
