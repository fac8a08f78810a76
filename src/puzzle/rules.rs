//! The rules of a game, independent of its text format and its size limits.

use super::{Cell, OwnedPuzzle, Setup, Size, TailRule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameRules {
    pub tail: TailRule,
    /// The goal of every puzzle, which the snake may cover. If `None`, each puzzle has an apple on a
    /// free cell.
    pub fixed_goal: Option<Cell>,
    pub has_walls: bool,
}

impl GameRules {
    pub fn has_apple(self) -> bool {
        self.fixed_goal.is_none()
    }

    /// `None` if the pieces make no valid puzzle under these rules.
    pub fn build_puzzle(
        self,
        size: Size,
        walls: Vec<Cell>,
        snake: Vec<Cell>,
        goal: Cell,
    ) -> Option<OwnedPuzzle> {
        let is_goal_allowed = match self.fixed_goal {
            Some(fixed_goal) => goal == fixed_goal,
            None => !snake.contains(&goal),
        };
        if !is_goal_allowed || !size.contains(goal) || walls.contains(&goal) {
            return None;
        }
        Some(OwnedPuzzle { setup: Setup::new(size, walls, snake, self.tail).ok()?, goal })
    }
}
