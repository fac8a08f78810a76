//! Puzzles as self-contained pictures: an SVG image of one, or an HTML sheet of many.
//!
//! Everything is black, white or grey, for printers. maud escapes the users' text.

mod board;
mod figure;
mod image;
mod sheet;
mod steps;

pub use figure::{Figure, FigureSolution};
pub use image::render_svg;
pub use sheet::render_html_worksheet;
