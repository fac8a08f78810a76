//! Whether text that is not read holds a puzzle.

use super::lines::{split_lines, strip_whitespace_and_quote_markers};
use crate::syntax::lex::{Lexer, LineShape};
use crate::syntax::{Section, detect_dialect, section::parse_sections};

/// The variants are in order of strength, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PuzzleEvidence {
    Absent,
    /// It parses as a damaged puzzle, as many tables of numbers do.
    Possible,
    /// It is not valid, but has a valid snake, rows of tiles, a recorded answer or `0 0 0`.
    Damaged,
    Valid,
}

/// Returns the strongest evidence of a puzzle in `body`, whose lines may have margins.
pub fn estimate_puzzle_likelihood(body: &str) -> PuzzleEvidence {
    let text: String = split_lines(body)
        .flat_map(|line| [strip_whitespace_and_quote_markers(line), "\n"])
        .collect();
    let mut strongest = PuzzleEvidence::Absent;
    for (start, section) in parse_sections(&text, detect_dialect(&text).dialect, 0) {
        let evidence = if section.as_puzzle().is_some() {
            return PuzzleEvidence::Valid;
        } else if section.has_puzzle() {
            estimate_invalid_puzzle_likelihood(&text[start..], &section)
        } else if section.find_terminator_line().is_some() && strongest == PuzzleEvidence::Possible
        {
            PuzzleEvidence::Damaged
        } else {
            PuzzleEvidence::Absent
        };
        strongest = strongest.max(evidence);
    }
    strongest
}

fn estimate_invalid_puzzle_likelihood(text: &str, section: &Section) -> PuzzleEvidence {
    // Decimal numbers have the shape of tiles too, but none of these.
    let has_board_tiles = |row: &str| row.contains(['@', '#']) || row.contains("..");
    let lexer = Lexer::new(section.get_puzzle_span().slice_text(text));
    let has_row = lexer
        .iter_content_lines(0)
        .any(|line| line.classify_content() == LineShape::Tiles && has_board_tiles(line.text));
    if has_row || section.setup.is_some() || !section.expectations.is_empty() {
        PuzzleEvidence::Damaged
    } else {
        PuzzleEvidence::Possible
    }
}
