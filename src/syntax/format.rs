//! How the puzzles and the answers of a contest are written.

use super::notation::Notation;
use super::tile::Alphabet;

/// What the judge prints for a puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JudgeOutput {
    Moves,
    NumberedMoves,
    Solvable,
}

pub struct Format {
    pub notation: &'static dyn Notation,
    /// The characters that its puzzles are written or drawn with.
    pub alphabet: Alphabet,
    /// Whether a puzzle is a list of coordinates, and not rows of tiles.
    pub has_coordinates: bool,
    /// Whether a contest file holds several cases, and ends with the line `0 0 0`.
    pub has_terminator: bool,
    pub judge: JudgeOutput,
    /// What messages call a puzzle, its goal and a wall.
    pub puzzle_noun: &'static str,
    pub goal_noun: &'static str,
    pub wall_noun: &'static str,
    /// A complete file, used as a template.
    pub sample: &'static str,
}

impl Format {
    /// Formats the segment at `index` as the text names it: `3`, or `10 (a)`.
    pub fn format_segment_name(&self, index: usize) -> String {
        if self.has_coordinates {
            (index + 1).to_string()
        } else {
            self.alphabet.format_segment_name(index)
        }
    }
}
