mod changes;
mod corrupted_text;
mod examples;
mod fences;
mod fixes;
mod layout_variants;
mod markdown;
mod single_error;
mod text_between_puzzles;
mod wall_masks;

use super::{detect_dialect, parse_sections};
use crate::puzzle::{Cell, Setup};

/// Returns each puzzle of `text`, or the codes of its errors.
fn parse_puzzles(text: &str) -> Vec<Result<(Setup, Cell), Vec<&'static str>>> {
    let puzzles = parse_sections(text, detect_dialect(text).dialect, 0)
        .filter(|(_, section)| section.has_puzzle());
    let to_result = |(_, section): (usize, super::Section)| {
        let codes = section.errors.iter().map(|error| error.code().name()).collect();
        section.setup.zip(section.goal).ok_or(codes)
    };
    puzzles.map(to_result).collect()
}
