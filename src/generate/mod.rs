//! Generates puzzles that meet a request. It works on puzzles, not text.
//!
//! | Module | Job |
//! |---|---|
//! | `level`, `random`, `corridor` | A generated level, and the initial puzzles of a search |
//! | `mutate`, `objective`, `anneal` | The local search: mutation, cost function and main loop |
//! | `shapes`, `request`, `error` | Repeats the search on different boards until a request is met |
//! | `pack`, `suite`, `test_file`, `harder` | The requests for a pack, a test suite or an edit |
//!
//! A seed gives the same puzzles on every machine. So each search has its own RNG, work is counted
//! and never timed, costs are integers, and no random `usize` is drawn.

mod anneal;
mod corridor;
mod error;
mod harder;
mod level;
mod mutate;
mod objective;
mod pack;
pub mod random;
mod request;
mod shapes;
mod suite;
mod test_file;
#[cfg(test)]
mod tests;

pub use error::GenerationError;
pub use harder::{find_changed_walls, generate_harder_level};
pub use level::GeneratedLevel;
pub use pack::{
    Difficulty, MAX_PACK_LEVELS, PackRequest, generate_level_pack, generate_single_level,
};
pub use shapes::{MAX_LENGTH, MAX_SIDE};
pub use suite::{MAX_SUITE_TESTS, generate_suite};
pub use test_file::{GeneratedTest, generate_random_test};

/// Called with `n` each time that `1/n` of the work completes.
pub type ProgressCallback<'a> = &'a (dyn Fn(usize) + Sync);
