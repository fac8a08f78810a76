//! The pairings of the directories that one run or one request looks at.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing::{get_file_name, iter_sibling_directories, list_directory};
use super::markers::{self, AnswerNaming};
use super::pairing::Pairing;

/// Caches the pairings, so that each directory is listed once.
#[derive(Default)]
pub struct PairingCache {
    by_directory: HashMap<PathBuf, Arc<Pairing>>,
    unsaved: Vec<PathBuf>,
    /// Those that were listed to find the tests of an answer file.
    listed_parents: Vec<PathBuf>,
}

impl PairingCache {
    /// It counts the files that an editor has open, even if they are not on disk yet.
    pub fn with_open_files(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { unsaved: paths.into_iter().collect(), ..Self::default() }
    }

    /// Every directory whose entries the pairings depend on.
    pub fn into_listed_directories(self) -> impl Iterator<Item = PathBuf> {
        let pairings = self.by_directory.into_values();
        pairings
            .flat_map(|pairing| pairing.listed_directories().to_vec())
            .chain(self.listed_parents)
    }

    /// Returns the pairing for the directory of the file at the absolute `path`.
    pub fn get_for_file(&mut self, path: &Path) -> Arc<Pairing> {
        self.get_for_directory(path.parent().unwrap_or(path))
    }

    fn get_for_directory(&mut self, directory: &Path) -> Arc<Pairing> {
        if let Some(cached) = self.by_directory.get(directory) {
            return Arc::clone(cached);
        }
        let pairing = Arc::new(Pairing::from_directory(directory, &self.unsaved));
        self.by_directory.insert(directory.to_owned(), Arc::clone(&pairing));
        pairing
    }

    /// Finds the tests for which the file at the absolute `path` is an answer candidate.
    pub fn find_tests_for_answer_file(&mut self, path: &Path) -> Vec<PathBuf> {
        let Some(directory) = path.parent() else { return Vec::new() };
        let mut directories = vec![directory.to_owned()];
        if !markers::find_answer_filename_markers(get_file_name(directory)).is_empty() {
            self.listed_parents.extend(directory.parent().map(Path::to_owned));
            let listing = directory.parent().and_then(|parent| list_directory(parent).ok());
            directories.extend(
                iter_sibling_directories(directory, listing.unwrap_or_default()).filter(|other| {
                    AnswerNaming::find_marker_substitutions(
                        get_file_name(other),
                        get_file_name(directory),
                    )
                    .is_some()
                }),
            );
        }
        let list_tests = |directory: PathBuf| {
            let names = self.get_for_directory(&directory).get_test_names_for_answer(path).to_vec();
            names.into_iter().map(move |name| directory.join(name))
        };
        directories.into_iter().flat_map(list_tests).collect()
    }
}
