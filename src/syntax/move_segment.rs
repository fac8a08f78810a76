//! Candidate fixes that repair a snake by moving one segment.

use super::error::{SyntaxError, SyntaxErrorKind};
use super::section::Section;
use super::tile::Tile;
use super::tree::SourceTile;
use crate::diagnostic::{Fix, format_cell_position};
use crate::puzzle::Cell;

/// The moves that put a segment involved in `error` next to both of its neighbours, the shortest
/// first. Moves onto a wall or the apple, which then takes the segment's cell, come last.
pub fn list_segment_move_fixes(text: &str, section: &Section, error: &SyntaxError) -> Vec<Fix> {
    let Some(node) = &section.node else { return Vec::new() };
    let pieces: Vec<SourceTile> =
        section.iter_source_tiles(text).filter(|piece| piece.tile != Tile::Floor).collect();
    let find_segment = |index| pieces.iter().find(|piece| piece.tile == Tile::Segment(index));
    let get_tile =
        |cell: Cell| pieces.iter().find(|piece| piece.cell == cell).map(|piece| piece.tile);

    let mut moves = Vec::new();
    for index in list_possibly_misplaced_segments(&pieces, error) {
        let Some(segment) = find_segment(index) else { continue };
        let adjacent_indexes = index.checked_sub(1).into_iter().chain([index + 1]);
        let neighbours: Vec<Cell> =
            adjacent_indexes.filter_map(find_segment).map(|neighbour| neighbour.cell).collect();
        for target in neighbours.first().into_iter().flat_map(|first| first.neighbours()) {
            let displaced = get_tile(target);
            let is_free =
                section.size.contains(target) && !matches!(displaced, Some(Tile::Segment(_)));
            if !is_free || !neighbours.iter().all(|neighbour| neighbour.touches(target)) {
                continue;
            }
            let edits = section
                .dialect
                .file_format()
                .notation
                .build_move_segment_edits(text, node, *segment, target);
            let title = format_segment_move_fix_title(section, index, target, displaced);
            let rank = (displaced.is_some(), segment.cell.distance(target));
            moves.extend(edits.map(|edits| (rank, Fix::new(title, edits))));
        }
    }
    moves.sort_by_key(|&(rank, _)| rank);
    moves.into_iter().map(|(_, fix)| fix).collect()
}

/// The indexes of the segments that may be misplaced.
fn list_possibly_misplaced_segments(pieces: &[SourceTile], error: &SyntaxError) -> Vec<usize> {
    match error.kind {
        SyntaxErrorKind::BrokenSnake(index) => vec![index, index - 1],
        SyntaxErrorKind::Overlap { segment, under } => segment.into_iter().chain([under]).collect(),
        SyntaxErrorKind::OutOfBounds => {
            let overlapping = pieces.iter().filter(|piece| piece.span.overlaps(error.span));
            let to_index = |piece: &SourceTile| match piece.tile {
                Tile::Segment(index) => Some(index),
                _ => None,
            };
            overlapping.filter_map(to_index).collect()
        }
        _ => Vec::new(),
    }
}

fn format_segment_move_fix_title(
    section: &Section,
    index: usize,
    target: Cell,
    displaced: Option<Tile>,
) -> String {
    let name = section.dialect.file_format().format_segment_name(index);
    let target = format_cell_position(target);
    match displaced {
        None => format!("Move segment {name} to {target}"),
        Some(Tile::Apple) => format!("Swap segment {name} with the apple"),
        Some(_) => format!("Swap segment {name} with the wall at {target}"),
    }
}
