//! The data that a picture shows of one puzzle, and the geometry of its cells.

use crate::diagnostic::replace_control_characters;
use crate::puzzle::{Cell, Puzzle, Route};
use crate::syntax::Dialect;

/// The side of a cell, in the units of the SVG.
pub const CELL_SIZE: f32 = 40.0;

pub struct Figure<'a> {
    pub title: &'a str,
    pub dialect: Dialect,
    pub puzzle: Puzzle<'a>,
    /// Without it, nothing in the picture depends on the answer.
    pub solution: Option<FigureSolution>,
}

pub struct FigureSolution {
    /// The verdict in a few words.
    pub summary: String,
    pub route: Option<Route>,
    /// False if the puzzle is undecided. The route is then the best that was found.
    pub is_proven: bool,
}

#[derive(Clone, Copy)]
pub struct SvgPoint {
    pub x: f32,
    pub y: f32,
}

impl SvgPoint {
    pub fn from_cell_centre(cell: Cell) -> Self {
        Self {
            x: (f32::from(cell.col) + 0.5) * CELL_SIZE,
            y: (f32::from(cell.row) + 0.5) * CELL_SIZE,
        }
    }
}

/// Formats `points` as the `points` attribute of a `polyline`.
pub fn format_polyline_points(points: impl Iterator<Item = SvgPoint>) -> String {
    points.map(|SvgPoint { x, y }| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

/// Returns `text` without the characters that XML forbids, escaped or not.
pub fn sanitize_xml(text: &str) -> String {
    replace_control_characters(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
