//! The name of a puzzle in lists and messages.

use crate::analysis::LocatedSection;
use crate::diagnostic::replace_control_characters;

/// The maximum number of characters of a title in a label.
const MAX_TITLE_LENGTH: usize = 200;

/// The parts of a puzzle's name that are known before its index is.
pub struct PuzzleLabel {
    noun: &'static str,
    title: Option<String>,
}

impl PuzzleLabel {
    pub fn new(located: LocatedSection) -> Self {
        let noun = located.dialect().file_format().puzzle_noun;
        let truncate = |title: &str| title.chars().take(MAX_TITLE_LENGTH).collect::<String>();
        Self {
            noun,
            title: located.title().map(|title| replace_control_characters(&truncate(title))),
        }
    }

    /// `Puzzle 1 (Title)`. The title never comes first, where a CI log might interpret it.
    pub fn format_numbered(&self, index: usize) -> String {
        match &self.title {
            Some(title) => format!("{} {} ({title})", self.noun, index + 1),
            None => format!("{} {}", self.noun, index + 1),
        }
    }

    /// The title, or else `Puzzle 1`.
    pub fn format_title_or_number(&self, index: usize) -> String {
        self.title.clone().unwrap_or_else(|| self.format_numbered(index))
    }
}
