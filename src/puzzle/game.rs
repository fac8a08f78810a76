//! The rules of a move.

use std::collections::VecDeque;

use super::{Cell, CellSet, Direction, Puzzle, Route, Setup};

/// Why the head cannot make a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IllegalMove {
    /// It would leave the board.
    OffBoard,
    /// It would hit the wall on this cell.
    Wall(Cell),
    /// It would turn back onto the second segment, which is on this cell.
    Neck(Cell),
    /// It would hit a later segment.
    Segment {
        /// The segment's index in the snake before the move. The head is 0.
        index: usize,
        /// Where the segment is.
        cell: Cell,
    },
    /// The head is on the goal, where a route ends. Only [`Puzzle::play_route`] knows of a goal.
    AfterGoal,
}

/// The result of playing a route: the final state, and why it stopped.
pub struct PlaybackResult<'a> {
    /// The snake after the last legal move.
    pub game: GameState<'a>,
    /// The number of legal moves.
    pub moves: usize,
    pub outcome: PlaybackOutcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaybackOutcome {
    /// The last move puts the head on the goal.
    Solved,
    /// Every move is legal, but the head has not got to the goal.
    Unfinished,
    /// The next move cannot be made.
    Illegal(Direction, IllegalMove),
}

/// The mutable state of a snake on its board. A legal move is O(1) in the snake's length.
#[derive(Clone, Debug)]
pub struct GameState<'a> {
    start: &'a Setup,
    /// Head first.
    snake: VecDeque<Cell>,
    /// The walls and the segments.
    occupied: CellSet,
}

impl<'a> GameState<'a> {
    /// The snake of `start`, before its first move.
    pub fn new(start: &'a Setup) -> Self {
        let mut occupied = start.to_wall_set().into_owned();
        occupied.insert_all(start.snake());
        Self { start, snake: start.snake().iter().copied().collect(), occupied }
    }

    /// Moves the head in `direction`. An illegal move leaves the state unchanged.
    pub fn apply_move(&mut self, direction: Direction) -> Result<(), IllegalMove> {
        let cell = self.head().step(direction);
        if !self.start.size().contains(cell) {
            return Err(IllegalMove::OffBoard);
        }
        let tail_index = self.snake.len() - 1;
        let tail = self.snake[tail_index];
        let follows_tail = cell == tail && self.start.comes_free(tail_index) == 1;
        if self.occupied.contains(cell) && !follows_tail {
            return Err(match self.snake.iter().position(|&segment| segment == cell) {
                None => IllegalMove::Wall(cell),
                Some(1) => IllegalMove::Neck(cell),
                Some(index) => IllegalMove::Segment { index, cell },
            });
        }
        self.snake.pop_back();
        self.occupied.remove(tail);
        self.snake.push_front(cell);
        self.occupied.insert_all(&[cell]);
        Ok(())
    }

    /// Where the head is now.
    pub fn head(&self) -> Cell {
        self.snake[0]
    }

    /// Where the segments are now, head first.
    pub fn snake(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.snake.iter().copied()
    }

    /// The board with the snake where it is now.
    pub fn to_setup(&self) -> Setup {
        self.start.with_moved_snake(self.snake().collect())
    }
}

impl Setup {
    /// The snake after `route`, head first, or `None` if a move breaks the rules.
    pub fn replay(&self, route: &Route) -> Option<Vec<Cell>> {
        let mut game = GameState::new(self);
        route.0.iter().try_for_each(|&direction| game.apply_move(direction)).ok()?;
        Some(game.snake.into())
    }
}

impl<'a> Puzzle<'a> {
    /// Makes the moves of `route`, up to the first that is illegal.
    pub(crate) fn play_route(
        self,
        route: impl IntoIterator<Item = Direction>,
    ) -> PlaybackResult<'a> {
        let mut game = GameState::new(self.setup);
        let mut moves = 0;
        for direction in route {
            let is_on_goal = game.head() == self.goal;
            let step =
                if is_on_goal { Err(IllegalMove::AfterGoal) } else { game.apply_move(direction) };
            if let Err(illegal_move) = step {
                return PlaybackResult {
                    game,
                    moves,
                    outcome: PlaybackOutcome::Illegal(direction, illegal_move),
                };
            }
            moves += 1;
        }
        let outcome = if game.head() == self.goal {
            PlaybackOutcome::Solved
        } else {
            PlaybackOutcome::Unfinished
        };
        PlaybackResult { game, moves, outcome }
    }
}
