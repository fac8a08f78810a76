//! An open file: its text, its sections and their search results.

mod buffer;
mod position;
mod section;
mod state;
#[cfg(test)]
mod tests;

pub use buffer::TextBuffer;
pub use position::{LineColumn, PositionCursor, PositionEncoding};
pub use section::DocumentSection;
pub use state::Document;
