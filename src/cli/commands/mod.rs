//! One module for each command.

pub mod check;
pub mod explain;
pub mod fmt;
pub mod generate;
pub mod play;
pub mod render;
pub mod solve;
pub mod stats;
pub mod stress;

/// The error is the message of a failure that ended the command.
pub type CommandResult = Result<(), String>;
