//! Seeded random puzzles from the product's placement code, for the tests and the benchmark. They
//! are formatted here, independently of the product's printer, so that each checks the other.

#![allow(dead_code, reason = "each program that includes this file uses a part of it")]

#[allow(clippy::duplicate_mod, reason = "the unit tests include this file in the library")]
#[path = "../../src/generate/random/placement.rs"]
pub mod placement;

use std::fmt::{self, Write};
use std::ops::RangeInclusive;

use fastrand::Rng;
pub use placement::WallDistribution;
use placement::{OccupancySet, place_snake_and_goal};
use rustc_hash::FxHashSet;
use snake_lsp::{Cell, Dialect, Setup, Size, TailRule};

/// The parameters of a distribution of puzzles.
#[derive(Clone, Debug)]
pub struct PuzzleSpec {
    pub dialect: Dialect,
    pub sides: RangeInclusive<u16>,
    pub lengths: RangeInclusive<usize>,
    pub walls: WallDistribution,
}

/// A generated puzzle, with fields that a test can modify.
#[derive(Clone)]
pub struct SamplePuzzle {
    pub dialect: Dialect,
    pub size: Size,
    pub walls: Vec<Cell>,
    pub snake: Vec<Cell>,
    pub goal: Cell,
}

impl OccupancySet for FxHashSet<Cell> {
    fn from_cells(_: Size, cells: &[Cell]) -> Self {
        cells.iter().copied().collect()
    }

    fn mark_occupied(&mut self, cells: &[Cell]) {
        self.extend(cells);
    }

    fn is_occupied(&self, cell: Cell) -> bool {
        self.contains(&cell)
    }
}

/// Returns the goal that all puzzles of `dialect` share, if there is one.
pub fn get_fixed_goal(dialect: Dialect) -> Option<Cell> {
    (dialect == Dialect::Holedox).then_some(Cell::new(0, 0))
}

impl PuzzleSpec {
    /// Covers the full range of the contest's limits.
    pub fn from_contest_limits(dialect: Dialect) -> Self {
        let (sides, lengths, max_density) = match dialect {
            Dialect::Grid => (2..=15, 3..=9, 0.4),
            Dialect::Holedox => (2..=20, 2..=8, 0.4),
            Dialect::Kattis => (2..=10, 1..=16, 0.0),
        };
        Self { dialect, sides, lengths, walls: WallDistribution::Scattered(max_density) }
    }

    pub fn sample_puzzle(&self, rng: &mut Rng) -> SamplePuzzle {
        std::iter::repeat_with(|| self.try_sample(rng)).flatten().next().unwrap()
    }

    /// Samples a puzzle whose snake is in a corridor and faces away from the goal, so it must turn
    /// around.
    pub fn sample_corridor_puzzle(&self, rng: &mut Rng) -> SamplePuzzle {
        let is_wide_enough =
            |sample: &SamplePuzzle| usize::from(sample.size.cols) >= sample.snake.len() + 3;
        let mut sample =
            std::iter::repeat_with(|| self.sample_puzzle(rng)).find(is_wide_enough).unwrap();
        let length = sample.snake.len() as u16;
        let head_col = rng.u16(length..sample.size.cols - 2);
        sample.walls.retain(|wall| wall.row > 1);
        sample
            .walls
            .extend((0..rng.u16(head_col..sample.size.cols - 1)).map(|col| Cell::new(1, col)));
        sample.snake = (0..length).map(|index| Cell::new(0, head_col - index)).collect();
        SamplePuzzle { goal: Cell::new(0, 0), ..sample }
    }

    pub fn sample_pack_text(&self, puzzle_count: usize, rng: &mut Rng) -> String {
        let texts: Vec<String> =
            (0..puzzle_count).map(|_| self.sample_puzzle(rng).to_text()).collect();
        join_puzzle_texts(self.dialect, &texts)
    }

    fn try_sample(&self, rng: &mut Rng) -> Option<SamplePuzzle> {
        let size = Size { rows: rng.u16(self.sides.clone()), cols: rng.u16(self.sides.clone()) };
        let mut walls = self.walls.sample_walls(size, rng);
        let length = rng.usize(self.lengths.clone());
        let fixed_goal = get_fixed_goal(self.dialect);
        let (snake, goal) =
            place_snake_and_goal::<FxHashSet<Cell>>(size, &mut walls, length, fixed_goal, rng)?;
        Some(SamplePuzzle { dialect: self.dialect, size, walls, snake, goal })
    }
}

impl SamplePuzzle {
    pub fn to_setup(&self) -> Setup {
        let rule =
            if self.dialect == Dialect::Holedox { TailRule::Blocks } else { TailRule::Follows };
        Setup::new(self.size, self.walls.clone(), self.snake.clone(), rule).unwrap()
    }

    /// Formats the puzzle in the contest's exact format, without the `0 0 0` terminator.
    pub fn to_text(&self) -> String {
        match self.dialect {
            Dialect::Grid => self.format_board('@', 1),
            Dialect::Kattis => self.format_board('A', 0),
            Dialect::Holedox => self.format_coordinates(),
        }
    }

    fn format_coordinates(&self) -> String {
        let mut text = format!("{} {} ", self.size.rows, self.size.cols);
        for cells in [&self.snake, &self.walls] {
            writeln!(text, "{}", cells.len()).unwrap();
            for cell in cells {
                writeln!(text, "{} {}", cell.row + 1, cell.col + 1).unwrap();
            }
        }
        text
    }

    fn format_board(&self, apple_tile: char, head_number: u32) -> String {
        let Size { rows, cols } = self.size;
        let mut tiles = vec!['.'; self.size.area()];
        for &wall in &self.walls {
            tiles[self.size.index(wall)] = '#';
        }
        for (number, &segment) in (head_number..).zip(&self.snake) {
            tiles[self.size.index(segment)] = char::from_digit(number, 36).unwrap();
        }
        tiles[self.size.index(self.goal)] = apple_tile;
        tiles
            .chunks(cols.into())
            .fold(format!("{rows} {cols}\n"), |text, row| text + &String::from_iter(row) + "\n")
    }
}

/// Prints the puzzle as text, so that the input of a failed property can be pasted into a file.
impl fmt::Debug for SamplePuzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { dialect, goal, .. } = self;
        // A board has no tile for a segment past `z`.
        if self.snake.len() > 35 {
            write!(formatter, "{dialect:?} puzzle, goal {goal}:\n{}", self.format_coordinates())
        } else {
            write!(formatter, "{dialect:?} puzzle:\n{}", self.to_text())
        }
    }
}

/// Joins the texts in `puzzles` into a complete file.
pub fn join_puzzle_texts(dialect: Dialect, puzzles: &[String]) -> String {
    puzzles.join("\n") + if dialect == Dialect::Holedox { "\n0 0 0\n" } else { "" }
}
