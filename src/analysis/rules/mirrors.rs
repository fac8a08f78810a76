//! Puzzles that are rotations or reflections of earlier ones.

use std::hash::BuildHasher;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::puzzle::{Puzzle, Symmetry};

fn hash_puzzle(puzzle: Puzzle) -> u64 {
    foldhash::quality::FixedState::default().hash_one((puzzle, puzzle.setup.rule()))
}

/// The index and the header of each different puzzle so far, by its hash.
#[derive(Default)]
pub struct MirrorDetector(FxHashMap<u64, (usize, Span)>);

impl MirrorDetector {
    /// Checks `puzzle` against the earlier ones. An exact copy is left to `duplicate-puzzle`.
    pub fn check_against_earlier_puzzles(
        &mut self,
        index: usize,
        header: Span,
        puzzle: Puzzle,
    ) -> Option<Diagnostic> {
        let puzzle_hash = hash_puzzle(puzzle);
        if self.0.contains_key(&puzzle_hash) {
            return None;
        }
        let find_original = |symmetry: &Symmetry| {
            let (setup, goal) = symmetry.transform_puzzle(puzzle.setup, puzzle.goal);
            Some((*self.0.get(&hash_puzzle(Puzzle { setup: &setup, goal }))?, symmetry.description))
        };
        let earliest = Symmetry::ALL.iter().filter_map(find_original).min_by_key(|&(seen, _)| seen);
        self.0.insert(puzzle_hash, (index, header));
        let ((index, original), relation) = earliest?;
        let message = format!("this is puzzle {}, {relation}", index + 1);
        Some(
            Diagnostic::new(Code::MirroredPuzzle, header, message)
                .with_labels([original], "the original is here"),
        )
    }
}
