//! Presentation, for the editor and the commands alike: sentences, text drawings, diagnostics,
//! tables, JSON, SVG and HTML. Every function returns a string, and none prints.

pub mod diagnostics;
pub mod drawing;
pub mod json;
pub mod label;
pub mod picture;
pub mod table;
pub mod verdict;
