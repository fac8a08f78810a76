//! The errors that make a puzzle invalid, each with its cell.

use crate::analysis::document::DocumentSection;
use crate::diagnostic::{Fix, Span, capitalize_first};
use crate::puzzle::Cell;
use crate::syntax::{self, Section, SourceTile, SyntaxError};

/// Limits the list, as a longer one is not useful and each problem's fixes must be verified.
const MAX_PROBLEMS: usize = 100;

pub struct PuzzleProblem {
    pub message: String,
    pub span: Span,
    /// `None` for an error in the header or a count, and for a coordinate pair outside the board.
    pub cell: Option<Cell>,
    pub fixes: Vec<Fix>,
}

pub fn iterate_fatal_errors(section: &Section) -> impl Iterator<Item = &SyntaxError> {
    section.errors.iter().filter(|error| error.is_fatal())
}

pub fn format_error_sentence(entry: &DocumentSection, error: &SyntaxError) -> String {
    capitalize_first(
        &syntax::build_syntax_error_diagnostic(&entry.text, &entry.section, error).message,
    ) + "."
}

/// The first problems of the puzzle.
pub fn list_fatal_errors_with_fixes(entry: &DocumentSection) -> Vec<PuzzleProblem> {
    let DocumentSection { text, section, .. } = entry;
    if section.find_fatal_error().is_none() {
        return Vec::new();
    }
    let placed: Vec<SourceTile> = section
        .iter_source_tiles(text)
        .filter(|placed| section.size.contains(placed.cell))
        .collect();
    // An error that spans a row concerns its width, so it is shown on the row's last cell.
    let find_last_cell = |span: Span| {
        let last =
            placed[..placed.partition_point(|placed| placed.span.start < span.end)].last()?;
        (last.span.overlaps(span) && span != section.get_header_span()).then_some(last.cell)
    };
    let find_fixes = |error: &SyntaxError| match syntax::find_quick_fixes(text, section, error) {
        none if none.is_empty() => Vec::from_iter(section.find_size_mismatch_fix(text, error)),
        fixes => fixes,
    };
    let to_problem = |error: &SyntaxError| PuzzleProblem {
        message: format_error_sentence(entry, error),
        span: error.span,
        cell: find_last_cell(error.span),
        fixes: find_fixes(error),
    };
    iterate_fatal_errors(section).take(MAX_PROBLEMS).map(to_problem).collect()
}
