//! An exact solver for snake puzzles, and the `snake-lsp` command that is built on it.
//!
//! ```
//! use snake_lsp::{Budget, Verdict};
//!
//! let verdicts = snake_lsp::solve_text("2 4\n321#\n...@\n", None, Budget::DEFAULT);
//! let [Ok(Verdict::Solved(route))] = &verdicts[..] else { panic!("it has one solvable puzzle") };
//! assert_eq!(route.to_string(), "DR");
//! ```
//!
//! [`parse_text`] returns the puzzles themselves, and typed errors. Puzzles can also be built without text,
//! from a [`Setup`], and passed to [`solve`].

#![warn(missing_docs)]

// Each layer uses only those above it.
mod puzzle;

mod solver;

mod diagnostic;

mod syntax;

mod mistakes;

mod generate;

mod analysis;

mod render;

mod ide;

mod workspace;

mod stress;

mod lsp;

mod cli;

mod library;

#[cfg(any(test, feature = "fuzzing"))]
pub mod invariants;
#[cfg(test)]
mod testing;
// `tests/support/generate.rs` is shared with external test crates, so it imports from `snake_lsp`.
#[cfg(test)]
extern crate self as snake_lsp;

pub use cli::run;
pub use diagnostic::Code;
pub use library::{ParseError, ParsedPuzzle, ParsedText, parse_text, solve_text};
pub use puzzle::{Cell, Direction, Flaw, OwnedPuzzle, Piece, Puzzle, Route, Setup, Size, TailRule};
pub use solver::{Budget, RouteCount, Verdict, count_routes, solve};
pub use syntax::Dialect;
