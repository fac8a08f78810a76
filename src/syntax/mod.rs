//! From text to puzzles with spans, and back.
//!
//! | Stage | Modules | Output |
//! |---|---|---|
//! | Lex | `lex`, `token`, `byte_masks`, `shape` | Lines and words, and the shape of each line |
//! | Parse | `parse`, `recover` | A `tree`: the items between puzzles, and a node for each puzzle |
//! | Lower | `lower` | The puzzle, or typed `error`s |
//! | Report | `report`, `fix` | Messages and quick fixes, built on demand |
//! | Print | `print`, `layout` | The canonical text, and how a text differs from it |
//! | Redraw | `sketch`, `change`, `redraw` | Edits for a change that is made on the board, in the text's own style |
//!
//! What differs between `board`s and `coordinates` is behind the trait in `notation`. A file is a
//! sequence of `section`s. Each is parsed independently of those before it, so any one can be
//! reparsed alone.

pub mod answers;
mod board;
mod byte_masks;
mod change;
mod coordinates;
mod detect;
mod dialect;
mod error;
mod expect;
mod fix;
mod format;
pub mod layout;
mod lex;
mod lower;
pub mod markdown;
mod move_segment;
mod notation;
mod parallel;
mod parse;
mod print;
mod recover;
mod redraw;
mod report;
pub mod route;
mod section;
mod shape;
mod sketch;
#[cfg(test)]
mod tests;
mod tile;
mod token;
mod tree;

pub use detect::{DialectDetection, detect_dialect};
pub use dialect::Dialect;
pub use error::SyntaxError;
pub use expect::Expectation;
pub use fix::{collect_safe_fix_edits, find_quick_fixes};
pub use lex::{CELL_DELIMITERS, detect_line_ending, find_comments, get_substring_span};
pub use parallel::map_sections_in_parallel;
pub use parse::is_binary;
pub use print::format_section;
pub use report::build_syntax_error_diagnostic;
#[cfg(any(test, feature = "fuzzing"))]
pub use section::parse_sections;
pub use section::{PuzzleFingerprint, Section};
pub use sketch::{BoardChange, BoardResize, Edge, RejectionReason};
pub use tile::Tile;
pub use tree::{SectionItemKind, SourceTile};

/// The maximum file size in bytes.
pub const MAX_FILE_BYTES: usize = 64 << 20;
