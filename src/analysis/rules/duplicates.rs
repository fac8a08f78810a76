//! Duplicate puzzles, within one file or across the files of one directory.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::mixed_dialects::MajorityDialect;
use crate::diagnostic::{Code, Diagnostic, Span, replace_control_characters};
use crate::syntax::PuzzleFingerprint;

/// The one-based number and the header span of each distinct puzzle of a file.
pub type DistinctPuzzles = FxHashMap<PuzzleFingerprint, (u32, Span)>;

/// The data by which the tests of one directory are compared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DirectoryIndex {
    pub majority_dialect: Option<MajorityDialect>,
    /// The name and the distinct puzzle count of each file, in insertion order.
    files: Vec<(Arc<str>, usize)>,
    /// For each puzzle, the index of the first file that contains it, and its number in that file.
    first_occurrences: FxHashMap<PuzzleFingerprint, (u32, u32)>,
}

impl DirectoryIndex {
    /// Adds the file `name`, and returns whether one of its `puzzles` occurs in an earlier file.
    pub fn add_file_and_detect_duplicates(
        &mut self,
        name: &str,
        puzzles: &DistinctPuzzles,
    ) -> bool {
        let file_index = self.files.len() as u32;
        let mut has_duplicate = false;
        self.files.push((name.into(), puzzles.len()));
        for (&fingerprint, &(number, _)) in puzzles {
            match self.first_occurrences.entry(fingerprint) {
                Entry::Vacant(entry) => drop(entry.insert((file_index, number))),
                Entry::Occupied(_) => has_duplicate = true,
            }
        }
        has_duplicate
    }

    pub fn has_other_file(&self, own_name: &str) -> bool {
        self.files.iter().any(|(name, _)| **name != *own_name)
    }

    /// Returns a function that describes the first occurrence of `fingerprint`, unless that is in
    /// the file `own_name`.
    pub fn find_duplicate_in_other_file(
        &self,
        fingerprint: PuzzleFingerprint,
        own_name: &str,
    ) -> Option<impl Fn() -> String> {
        let &(file_index, number) = self.first_occurrences.get(&fingerprint)?;
        let (name, puzzle_count) = &self.files[file_index as usize];
        let describe = move || match puzzle_count {
            1 => format!("the puzzle in `{}`", replace_control_characters(name)),
            _ => format!("puzzle {number} of `{}`", replace_control_characters(name)),
        };
        (**name != *own_name).then_some(describe)
    }
}

pub fn build_duplicate_puzzle_diagnostic(header: Span, original: &str) -> Diagnostic {
    Diagnostic::new(Code::DuplicatePuzzle, header, format!("this is the same as {original}"))
}
