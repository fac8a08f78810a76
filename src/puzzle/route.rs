//! A sequence of moves.

use std::fmt::{self, Write};

use super::{Cell, Direction};

/// The moves of the head, in order. It is displayed as letters, such as `URRD`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route(pub Vec<Direction>);

impl Route {
    /// The number of moves.
    pub fn moves(&self) -> u32 {
        self.0.len() as u32
    }

    /// The cell that the head is on after each move, when it sets out from `start`.
    pub fn cells(&self, start: Cell) -> impl Iterator<Item = Cell> {
        self.0.iter().scan(start, |head, &direction| {
            *head = head.step(direction);
            Some(*head)
        })
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|direction| f.write_char(direction.letter()))
    }
}
