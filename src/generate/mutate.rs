//! The random mutations of the local search. They preserve the board size and the snake length.

use crate::puzzle::OwnedPuzzle;
use fastrand::Rng;

use super::random::{self, extend_random_walk, sample_item, sample_random_index_below};
use crate::puzzle::{Cell, CellSet, Direction, Size};
use crate::syntax::Dialect;

/// What a search may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MutationScope {
    Walls,
    Everything,
}

/// A puzzle while it is being changed, when it need not be valid.
struct UncheckedPuzzle {
    size: Size,
    walls: Vec<Cell>,
    snake: Vec<Cell>,
    goal: Cell,
}

/// Applies one random mutation. Returns `None` if the result is not a valid puzzle.
pub fn mutate_puzzle(
    puzzle: &OwnedPuzzle,
    dialect: Dialect,
    scope: MutationScope,
    rng: &mut Rng,
) -> Option<OwnedPuzzle> {
    let rules = dialect.rules();
    let setup = &puzzle.setup;
    let mut mutated = UncheckedPuzzle {
        size: setup.size(),
        walls: setup.walls().to_vec(),
        snake: setup.snake().to_vec(),
        goal: puzzle.goal,
    };
    let changes_walls = scope == MutationScope::Walls || rules.has_walls && rng.u8(..10) < 7;
    if changes_walls {
        mutated.toggle_random_nearby_walls(rng);
    } else {
        match rng.u8(..8) {
            0..2 if rules.has_apple() => mutated.move_goal(rng),
            2 => mutated.snake.reverse(),
            3 => mutated.translate_snake_randomly(rng),
            4..6 => mutated.step_snake_forward_or_backward(rng),
            _ => mutated.regrow_random_snake_end(rng)?,
        }
    }
    let UncheckedPuzzle { size, mut walls, snake, goal } = mutated;
    walls.retain(|wall| *wall != goal && !snake.contains(wall));
    dialect.rules().build_puzzle(size, walls, snake, goal)
}

fn sample_random_direction(rng: &mut Rng) -> Direction {
    Direction::ALL[sample_random_index_below(4, rng)]
}

impl UncheckedPuzzle {
    /// Toggles up to four cells, each beside or diagonal to the last. One alone would mostly close
    /// a corridor or open a shortcut; together they can move it.
    fn toggle_random_nearby_walls(&mut self, rng: &mut Rng) {
        let mut cell = random::sample_cell(self.size, rng);
        for _ in 0..sample_item(&[1, 1, 2, 2, 2, 3, 3, 4], rng).unwrap_or(1) {
            match self.walls.iter().position(|&wall| wall == cell) {
                Some(index) => drop(self.walls.swap_remove(index)),
                None if self.size.contains(cell) => self.walls.push(cell),
                None => {}
            }
            let (row_offset, col_offset) = (rng.i16(-1..=1), rng.i16(-1..=1));
            let row = cell.row.wrapping_add_signed(row_offset);
            cell = Cell::new(row, cell.col.wrapping_add_signed(col_offset));
        }
    }

    fn move_goal(&mut self, rng: &mut Rng) {
        self.goal = if rng.bool() {
            self.goal.step(sample_random_direction(rng))
        } else {
            random::sample_cell(self.size, rng)
        };
    }

    fn translate_snake_randomly(&mut self, rng: &mut Rng) {
        let direction = sample_random_direction(rng);
        for segment in &mut self.snake {
            *segment = segment.step(direction);
        }
    }

    /// Moves the snake one cell forwards or backwards.
    fn step_snake_forward_or_backward(&mut self, rng: &mut Rng) {
        let direction = sample_random_direction(rng);
        let tail_index = self.snake.len() - 1;
        if rng.bool() {
            self.snake.insert(0, self.snake[0].step(direction));
            self.snake.pop();
        } else {
            self.snake.push(self.snake[tail_index].step(direction));
            self.snake.remove(0);
        }
    }

    /// Cuts off some of the snake at either end, and grows it again on the floor.
    fn regrow_random_snake_end(&mut self, rng: &mut Rng) -> Option<()> {
        let length = self.snake.len();
        let is_head_end = rng.bool();
        if is_head_end {
            self.snake.reverse();
        }
        self.snake.truncate(1 + sample_random_index_below(length, rng));
        extend_random_walk(
            &mut self.snake,
            length,
            self.size,
            CellSet::from_cells(self.size, &self.walls),
            rng,
        )?;
        if is_head_end {
            self.snake.reverse();
        }
        Some(())
    }
}
