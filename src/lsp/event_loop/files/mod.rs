//! The open documents.
//!
//! `table` holds their state, `lifecycle` opens, edits and closes them, `diagnostics` publishes
//! their diagnostics, and `refresh` reloads their roles, settings and answers from disk.

mod diagnostics;
mod lifecycle;
mod refresh;
mod table;

pub use table::OpenFiles;
