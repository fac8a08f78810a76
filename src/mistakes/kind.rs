//! The table of classic mistakes.

use std::fmt;

use crate::puzzle::TailRule;
use crate::syntax::Dialect;

/// A way in which a breadth-first search over snakes goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mistake {
    NoBody,
    FrozenBody,
    HeadOnly,
    HeadAndNeck,
    TailRule,
    Neck,
    GoalFirst,
    RowStride,
    MoveCap,
    ShortSnake,
}

impl Mistake {
    pub const ALL: [Self; 10] = [
        Self::NoBody,
        Self::FrozenBody,
        Self::HeadOnly,
        Self::HeadAndNeck,
        Self::TailRule,
        Self::Neck,
        Self::GoalFirst,
        Self::RowStride,
        Self::MoveCap,
        Self::ShortSnake,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::NoBody => "no-body",
            Self::FrozenBody => "frozen-body",
            Self::HeadOnly => "head-only",
            Self::HeadAndNeck => "head-and-neck",
            Self::TailRule => "tail-rule",
            Self::Neck => "neck",
            Self::GoalFirst => "goal-first",
            Self::RowStride => "row-stride",
            Self::MoveCap => "move-cap",
            Self::ShortSnake => "short-snake",
        }
    }

    /// What the wrong solution does, to follow "it" or "a solution that".
    pub fn describe_behaviour(self, dialect: Dialect) -> &'static str {
        match self {
            Self::NoBody => "ignores the body",
            Self::FrozenBody => "treats the starting body as walls",
            Self::HeadOnly => "marks visited states by the head's cell alone",
            Self::HeadAndNeck => "marks visited states by the head and the second segment alone",
            Self::TailRule => match dialect.rules().tail {
                TailRule::Follows => "keeps the head out of the cell that the tail is leaving",
                TailRule::Blocks => "lets the head enter the cell that the tail is leaving",
            },
            Self::Neck => "lets a snake of two segments reverse",
            Self::GoalFirst => "tests for the goal before it tests for a collision",
            Self::RowStride => "numbers cells with the row count where the column count belongs",
            Self::MoveCap => "gives up after rows x columns moves",
            Self::ShortSnake => "drops the last segment of a snake of the greatest length",
        }
    }

    /// The mistakes that a test within the contest's limits can catch.
    pub fn list_catchable(dialect: Dialect) -> Vec<Self> {
        Self::ALL
            .into_iter()
            .filter(|mistake| mistake.explain_why_undetectable(dialect).is_none())
            .collect()
    }

    /// Why no test of this contest catches the mistake, if none does.
    pub fn explain_why_undetectable(self, dialect: Dialect) -> Option<&'static str> {
        let rules = dialect.rules();
        let limits = dialect.limits();
        match self {
            Self::Neck if !limits.allows_snake_length(2) => {
                Some("it has no snakes of two segments")
            }
            Self::GoalFirst if rules.has_apple() => Some("its snakes never start on the apple"),
            Self::MoveCap if !rules.has_walls => Some("it has no walls to make a route so long"),
            // Every loop on a grid is even, so where the head may follow the tail, an even snake
            // needs the same room as one that is a segment shorter.
            Self::ShortSnake
                if rules.tail == TailRule::Follows
                    && limits.max_snake_length().is_multiple_of(2) =>
            {
                Some("its longest snake has the same routes without its last segment")
            }
            _ => None,
        }
    }

    /// Whether the wrong solution makes illegal moves. Each of the others misses legal ones, and so
    /// is right about every unsolvable puzzle.
    pub fn allows_illegal_moves(self, dialect: Dialect) -> bool {
        match self {
            Self::NoBody | Self::Neck | Self::GoalFirst | Self::ShortSnake => true,
            Self::TailRule => dialect.rules().tail == TailRule::Blocks,
            _ => false,
        }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
