//! What an editor shows and offers, as plain functions of a document. Speaks in offsets.

pub mod actions;
pub mod fixes;
pub mod hover;
pub mod level;
pub mod play;
pub mod preview;
pub mod problems;
pub mod slow_actions;
pub mod snippets;
pub mod spans;
#[cfg(test)]
mod tests;
