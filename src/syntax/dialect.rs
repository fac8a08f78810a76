//! The contests, each a preset of a format, rules and limits.

use std::fmt;
use std::str::FromStr;

use super::board::BoardNotation;
use super::coordinates::CoordinateNotation;
use super::format::{Format, JudgeOutput};
use super::tile::{Alphabet, Tile};
use crate::puzzle::{Cell, GameRules, Limits, Puzzle, TailRule};

/// A contest's file format, rules and limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Codeforces 225D.
    #[default]
    Grid,
    /// POJ 1324 and ZOJ 1361.
    Holedox,
    /// Kattis "Snake".
    Kattis,
}

/// The three values that a [`Dialect`] stands for, and its names.
struct DialectPreset {
    name: &'static str,
    contest_name: &'static str,
    format: Format,
    rules: GameRules,
    limits: Limits,
}

const GRID_ALPHABET: Alphabet =
    Alphabet { apple: '@', head_number: 1, has_walls: true, allows_uppercase: true };
const KATTIS_ALPHABET: Alphabet =
    Alphabet { apple: 'A', head_number: 0, has_walls: false, allows_uppercase: false };

const GRID: DialectPreset = DialectPreset {
    name: "grid",
    contest_name: "Codeforces 225D",
    format: Format {
        notation: &BoardNotation { alphabet: GRID_ALPHABET, rule: TailRule::Follows },
        alphabet: GRID_ALPHABET,
        has_coordinates: false,
        has_terminator: false,
        judge: JudgeOutput::Moves,
        puzzle_noun: "Puzzle",
        goal_noun: "apple",
        wall_noun: "wall",
        sample: "4 6\n......\n.321#.\n.##.#@\n......\n",
    },
    rules: GameRules { tail: TailRule::Follows, fixed_goal: None, has_walls: true },
    limits: Limits { rows: 1..=15, cols: 1..=15, lengths: 3..=9 },
};

const HOLEDOX: DialectPreset = DialectPreset {
    name: "holedox",
    contest_name: "POJ 1324",
    format: Format {
        notation: &CoordinateNotation { rule: TailRule::Blocks },
        alphabet: GRID_ALPHABET,
        has_coordinates: true,
        has_terminator: true,
        judge: JudgeOutput::NumberedMoves,
        puzzle_noun: "Case",
        goal_noun: "exit",
        wall_noun: "stone",
        sample: "4 5 3\n3 4\n3 3\n3 2\n2\n2 2\n2 3\n\n0 0 0\n",
    },
    rules: GameRules { tail: TailRule::Blocks, fixed_goal: Some(Cell::new(0, 0)), has_walls: true },
    limits: Limits { rows: 1..=20, cols: 1..=20, lengths: 2..=8 },
};

const KATTIS: DialectPreset = DialectPreset {
    name: "kattis",
    contest_name: "ICPC NAQ 2024",
    format: Format {
        notation: &BoardNotation { alphabet: KATTIS_ALPHABET, rule: TailRule::Follows },
        alphabet: KATTIS_ALPHABET,
        has_coordinates: false,
        has_terminator: false,
        judge: JudgeOutput::Solvable,
        puzzle_noun: "Puzzle",
        goal_noun: "apple",
        wall_noun: "wall",
        sample: "3 6\n......\nA.3210\n......\n",
    },
    rules: GameRules { tail: TailRule::Follows, fixed_goal: None, has_walls: false },
    limits: Limits { rows: 1..=10, cols: 1..=10, lengths: 1..=16 },
};

impl Dialect {
    pub(crate) const ALL: [Self; 3] = [Self::Grid, Self::Holedox, Self::Kattis];

    fn get_preset(self) -> &'static DialectPreset {
        match self {
            Self::Grid => &GRID,
            Self::Holedox => &HOLEDOX,
            Self::Kattis => &KATTIS,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.get_preset().name
    }

    pub(crate) fn contest_name(self) -> &'static str {
        self.get_preset().contest_name
    }

    pub(crate) fn file_format(self) -> &'static Format {
        &self.get_preset().format
    }

    pub(crate) fn rules(self) -> GameRules {
        self.get_preset().rules
    }

    pub(crate) fn limits(self) -> &'static Limits {
        &self.get_preset().limits
    }

    /// The puzzle in the contest's exact form, without the `0 0 0` that ends a Holedox file.
    ///
    /// The format must be able to hold it: a board has no letters for a snake past `z`, Kattis has
    /// no walls, and the goal of a Holedox case is always its top left cell.
    pub fn print(self, puzzle: Puzzle) -> String {
        let setup = puzzle.setup;
        let walls = setup.walls().iter().map(|&cell| (Tile::Wall, cell));
        let snake =
            setup.snake().iter().enumerate().map(|(index, &cell)| (Tile::Segment(index), cell));
        let goal = setup.size().contains(puzzle.goal).then_some((Tile::Apple, puzzle.goal));
        self.file_format()
            .notation
            .format_puzzle(setup.size(), &mut goal.into_iter().chain(walls).chain(snake))
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Dialect {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|dialect| dialect.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(|dialect| dialect.name()).join(", ");
            format!("unknown dialect `{name}`; the dialects are {names}")
        })
    }
}
