//! Pairs the tests of a directory with their answer files.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::detection::file_starts_with_valid_board;
use super::listing::{
    Listing, get_file_name, is_snake_file, iter_sibling_directories, list_directory,
};
use super::load::load_file;
use super::markers::{self, AnswerFileKind, AnswerNaming};
use crate::analysis::{AnswerFile, FileKind, RecordedAnswers};

/// Why an answer file that could be read has no text.
const NOT_TEXT_ERROR: &str = "it is not text";

/// A file that is named as an answer of some test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnswerCandidate {
    pub path: PathBuf,
    renaming: AnswerNaming,
    kind: AnswerFileKind,
}

/// The files of one directory, with the candidates for their answers.
#[derive(Default)]
pub struct Pairing {
    directory: PathBuf,
    candidates: BTreeMap<String, Vec<AnswerCandidate>>,
    /// The tests that each candidate may belong to.
    tests: HashMap<PathBuf, Vec<String>>,
    /// The files in this directory or a sibling that could be answers, and have no test.
    unclaimed: Vec<PathBuf>,
    /// For each test extension, an existing answer file that serves as the naming example.
    naming_examples: HashMap<Option<String>, AnswerCandidate>,
    listed_directories: Vec<PathBuf>,
    /// Why a directory that may hold answer files could not be listed.
    listing_error: Option<String>,
    /// The number of files whose name is not Unicode, and so cannot be paired.
    unpaired_count: usize,
}

/// `NAME.ans`.
pub fn build_default_answer_name(test: &Path) -> String {
    AnswerNaming::with_ans_extension().build_answer_name(get_file_name(test)).unwrap_or_default()
}

impl Pairing {
    /// Lists `directory`, and records why if that fails.
    fn list_or_record_error(&mut self, directory: &Path) -> Listing {
        self.listed_directories.push(directory.to_owned());
        list_directory(directory).unwrap_or_else(|error| {
            let directory = directory.display();
            self.listing_error =
                Some(format!("cannot look for answer files in {directory}: {error}"));
            Listing::default()
        })
    }

    /// The names of the files in `directory`, with those of `unsaved` that are not on disk yet.
    fn list_files(&mut self, directory: &Path, unsaved: &[PathBuf]) -> Vec<String> {
        let Listing { mut files, non_unicode_count, .. } = self.list_or_record_error(directory);
        self.unpaired_count += non_unicode_count;
        let inside =
            unsaved.iter().filter(|path| path.parent() == Some(directory) && !path.exists());
        files.extend(inside.map(|path| get_file_name(path).to_owned()));
        files
    }

    pub(super) fn from_directory(directory: &Path, unsaved: &[PathBuf]) -> Self {
        let mut pairing = Self { directory: directory.to_owned(), ..Self::default() };
        let names = pairing.list_files(directory, unsaved);
        let mut by_key = HashMap::<String, Vec<&str>>::new();
        for name in names.iter().filter(|name| !markers::has_any_answer_file_extension(name)) {
            by_key.entry(markers::build_test_answer_filename_key(name)).or_default().push(name);
        }
        for name in
            names.iter().filter(|name| !markers::find_answer_filename_markers(name).is_empty())
        {
            pairing.add_answer_file_candidate(directory.join(name), &[], &by_key);
        }
        let parent = directory
            .parent()
            .filter(|_| markers::has_input_filename_marker(get_file_name(directory)));
        let parent_listing = parent.map(|parent| pairing.list_or_record_error(parent));
        for sibling in iter_sibling_directories(directory, parent_listing.unwrap_or_default()) {
            let Some(markers) = AnswerNaming::find_marker_substitutions(
                get_file_name(directory),
                get_file_name(&sibling),
            ) else {
                continue;
            };
            for name in pairing.list_files(&sibling, unsaved) {
                pairing.add_answer_file_candidate(sibling.join(name), &markers, &by_key);
            }
        }
        pairing.record_example_answer_per_extension();
        pairing
    }

    /// Records in `naming_examples` the first usable answer file for each test extension.
    fn record_example_answer_per_extension(&mut self) {
        for (test, candidates) in &self.candidates {
            let Entry::Vacant(entry) =
                self.naming_examples.entry(markers::get_lowercase_extension(test))
            else {
                continue;
            };
            let readable =
                candidates.iter().filter(|candidate| is_readable_non_binary(&candidate.path));
            let answers =
                prefer_answer_over_output_files(readable.collect(), |candidate| candidate.kind);
            if let Some(&first) = answers.first() {
                entry.insert(first.clone());
            }
        }
    }

    fn add_answer_file_candidate(
        &mut self,
        path: PathBuf,
        directory_markers: &[String],
        by_key: &HashMap<String, Vec<&str>>,
    ) {
        let name = get_file_name(&path);
        if is_snake_file(&path) || FileKind::from_path(&path) == FileKind::Markdown {
            return;
        }
        let same_key_tests =
            by_key.get(&markers::build_test_answer_filename_key(name)).into_iter().flatten();
        let others = same_key_tests.filter(|&&test| test != name || !directory_markers.is_empty());
        let mut tests: Vec<(&str, AnswerNaming)> = others
            .filter_map(|&test| Some((test, AnswerNaming::infer_from_filename_pair(test, name)?)))
            .collect();
        // Beside `A.in`, the file `A.ans` is not the answer of `I.in`.
        if tests.iter().any(|(_, renaming)| renaming.changes_only_extension()) {
            tests.retain(|(_, renaming)| renaming.changes_only_extension());
        }
        // Nor is a puzzle in `level-a.txt` the answer of `level-i.txt`.
        let may_be_coincidence =
            |(_, renaming): &(_, AnswerNaming)| renaming.changes_only_single_letter_markers();
        if tests.iter().any(may_be_coincidence) && file_starts_with_valid_board(&path) {
            return;
        }
        if tests.is_empty() {
            self.unclaimed.push(path.clone());
        }
        for (test, renaming) in tests {
            let candidate = AnswerCandidate {
                path: path.clone(),
                kind: renaming.classify_answer_file(directory_markers),
                renaming,
            };
            self.candidates.entry(test.to_owned()).or_default().push(candidate);
            self.tests.entry(path.clone()).or_default().push(test.to_owned());
        }
    }

    /// The directories whose entries this pairing depends on.
    pub(super) fn listed_directories(&self) -> &[PathBuf] {
        &self.listed_directories
    }

    /// The names of the tests for which the file at `answer` is a candidate.
    pub(super) fn get_test_names_for_answer(&self, answer: &Path) -> &[String] {
        self.tests.get(answer).map_or(&[], |names| names)
    }

    pub fn get_answer_file_candidates(&self, test: &Path) -> &[AnswerCandidate] {
        self.candidates.get(get_file_name(test)).map_or(&[], |candidates| candidates)
    }

    /// The answer files of `test`, or the one that it lacks.
    pub fn load_answers(&self, test: &Path) -> RecordedAnswers {
        let files = self.load_answer_files(test);
        let missing = self.infer_answer_path(test).filter(|_| files.is_empty());
        let missing = missing.map(|path| self.format_answer_display_path(&path));
        let describe_error = |file: &AnswerFile| {
            let error = file.text.as_ref().err().filter(|error| *error != NOT_TEXT_ERROR)?;
            Some(format!("cannot read {}: {error}", file.path.display()))
        };
        let failure =
            files.iter().find_map(describe_error).or_else(|| self.find_answer_lookup_error(test));
        RecordedAnswers { files, missing, failure }
    }

    /// Why `test` may have an answer file that was not found.
    pub fn find_answer_lookup_error(&self, test: &Path) -> Option<String> {
        if FileKind::from_path(test) != FileKind::Puzzles {
            return None;
        }
        let has_unicode_name = test.file_name().is_none_or(|name| name.to_str().is_some());
        if !has_unicode_name && self.unpaired_count > 1 {
            let test = test.display();
            return Some(format!(
                "cannot look for the answer file of {test}: its name is not UTF-8"
            ));
        }
        self.listing_error.clone()
    }

    fn load_answer_files(&self, test: &Path) -> Vec<AnswerFile> {
        let load_candidate = |candidate: &AnswerCandidate| {
            let text = match load_file(&candidate.path) {
                Ok(file) if file.is_text() => Ok(file.decode_text().text.into_owned()),
                // No compiler writes such a name or content, so it is an answer that was damaged.
                Ok(file)
                    if !file.is_binary()
                        || markers::has_ans_extension(get_file_name(&candidate.path)) =>
                {
                    Err(NOT_TEXT_ERROR.to_owned())
                }
                Ok(_) => return None,
                Err(error) => Err(error.to_string()),
            };
            Some((
                candidate.kind,
                AnswerFile {
                    name: self.format_answer_display_path(&candidate.path),
                    path: candidate.path.clone(),
                    text,
                },
            ))
        };
        let candidates = self
            .get_answer_file_candidates(test)
            .iter()
            .filter(|_| FileKind::from_path(test) == FileKind::Puzzles);
        let files = prefer_answer_over_output_files(
            candidates.filter_map(load_candidate).collect(),
            |(kind, _)| *kind,
        );
        let mut files: Vec<AnswerFile> = files.into_iter().map(|(_, file)| file).collect();
        if files.len() > 1 {
            // Two names can be one file, through a link.
            files.dedup_by_key(|file| {
                file.path.canonicalize().unwrap_or_else(|_| file.path.clone())
            });
        }
        files
    }

    /// Returns an answer file's name, prefixed with its directory's if that differs from the
    /// test's.
    pub fn format_answer_display_path(&self, path: &Path) -> String {
        match path.parent().filter(|&parent| parent != self.directory) {
            Some(parent) => format!("{}/{}", get_file_name(parent), get_file_name(path)),
            None => get_file_name(path).to_owned(),
        }
    }

    /// Infers the answer path of `test` from the naming of the other tests in its directory.
    pub fn infer_answer_path(&self, test: &Path) -> Option<PathBuf> {
        let example = self
            .naming_examples
            .get(&markers::get_lowercase_extension(get_file_name(test)))
            .filter(|_| FileKind::from_path(test) == FileKind::Puzzles)?;
        Some(example.path.with_file_name(example.renaming.build_answer_name(get_file_name(test))?))
    }

    /// Where a new answer file for `test` goes.
    pub fn choose_new_answer_path(&self, test: &Path) -> PathBuf {
        let default_path = || test.with_file_name(build_default_answer_name(test));
        self.infer_answer_path(test).filter(|path| !path.exists()).unwrap_or_else(default_path)
    }

    /// Lists the tests that have an answer candidate and the same extension as `test`.
    pub fn list_paired_tests_with_same_extension(
        &self,
        test: &Path,
    ) -> impl Iterator<Item = PathBuf> {
        let extension = markers::get_lowercase_extension(get_file_name(test));
        let names = self
            .candidates
            .keys()
            .filter(move |name| markers::get_lowercase_extension(name) == extension);
        names.map(|name| self.directory.join(name))
    }

    /// The files that are named like the answers of tests such as `test`, and have no test.
    pub fn find_orphan_answer_files(&self, test: &Path) -> Vec<PathBuf> {
        let get_name_pattern = |path: &Path| {
            let name = get_file_name(path);
            (
                path.parent().map(Path::to_owned),
                markers::find_answer_filename_markers(name).pop(),
                markers::get_lowercase_extension(name),
            )
        };
        let Some(example) =
            self.naming_examples.get(&markers::get_lowercase_extension(get_file_name(test)))
        else {
            return Vec::new();
        };
        let is_orphan = |path: &&PathBuf| {
            get_name_pattern(path) == get_name_pattern(&example.path)
                && is_readable_non_binary(path)
        };
        self.unclaimed.iter().filter(is_orphan).cloned().collect()
    }
}

/// Whether the file at `path` is readable, and is not a program or an archive.
fn is_readable_non_binary(path: &Path) -> bool {
    load_file(path).is_ok_and(|file| !file.is_binary())
}

fn prefer_answer_over_output_files<T>(
    mut files: Vec<T>,
    get_kind: impl Fn(&T) -> AnswerFileKind,
) -> Vec<T> {
    if files.iter().any(|file| get_kind(file) == AnswerFileKind::Answer) {
        files.retain(|file| get_kind(file) != AnswerFileKind::Output);
    }
    files
}

/// Whether a file at `path` could be an answer, by its name alone.
pub fn is_answer_like_path(path: &Path) -> bool {
    path.ancestors()
        .take(2)
        .any(|part| !markers::find_answer_filename_markers(get_file_name(part)).is_empty())
}
