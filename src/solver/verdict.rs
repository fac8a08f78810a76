//! The result of a search.

use crate::puzzle::Route;

/// What is proven about a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No route is shorter than this one.
    Solved(Route),
    /// There is no route.
    Unsolvable,
    /// The budget ran out.
    Undecided {
        /// No route has fewer moves.
        at_least: u32,
        /// The shortest route that was found.
        best: Option<Route>,
    },
}

impl Verdict {
    /// `solved`, `unsolvable` or `undecided`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Solved(_) => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Undecided { .. } => "undecided",
        }
    }

    /// The proven fewest moves, `Some(None)` if it is unsolvable, and `None` if it is undecided.
    pub fn answer(&self) -> Option<Option<u32>> {
        match self {
            Self::Solved(route) => Some(Some(route.moves())),
            Self::Unsolvable => Some(None),
            Self::Undecided { .. } => None,
        }
    }

    /// Converts the verdict for the state after the `forced` moves into the verdict for the whole
    /// puzzle.
    pub(super) fn prepend_forced_moves(self, forced: &Route) -> Self {
        let prepend_forced = |suffix: Route| Route([&forced.0[..], &suffix.0].concat());
        match self {
            Self::Solved(suffix) => Self::Solved(prepend_forced(suffix)),
            Self::Unsolvable => Self::Unsolvable,
            Self::Undecided { at_least, best } => Self::Undecided {
                at_least: forced.moves() + at_least,
                best: best.map(prepend_forced),
            },
        }
    }
}
