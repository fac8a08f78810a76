//! Sorts input files into tests and answer files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::detection::{detect_file_dialect, file_starts_with_valid_board};
use super::input::{InputFile, Origin, RelatedReport};
use super::listing::get_file_name;
use super::load::{LoadedFile, load_file};
use super::markers::{self, has_any_answer_file_extension};
use super::pairing::{Pairing, is_answer_like_path};
use super::pairing_cache::PairingCache;
use crate::analysis::{self, FileContext, FileKind, FileReport, MajorityDialect, RecordedAnswers};
use crate::diagnostic::Code;

/// A puzzle file, and what is known of its directory.
#[derive(Clone)]
pub struct TestFile {
    pub file: InputFile,
    pub pairing: Arc<Pairing>,
    pub majority_dialect: Option<MajorityDialect>,
}

impl TestFile {
    /// A test with no answer files and no siblings.
    pub fn new(file: InputFile) -> Self {
        Self { file, pairing: Arc::default(), majority_dialect: None }
    }

    pub fn load_answers(&self) -> RecordedAnswers {
        self.pairing.load_answers(&self.file.absolute)
    }

    /// The context for analysing `loaded`, which is this test's content. It has no answer files.
    pub fn build_analysis_context(&self, loaded: &LoadedFile) -> FileContext<'_> {
        let kind = self.file.kind();
        FileContext {
            majority_dialect: self.majority_dialect,
            encoding_violation: loaded
                .find_bom_or_utf16_violation()
                .filter(|_| kind == FileKind::Puzzles),
            requires_block: self.file.origin == Origin::Named,
            ..FileContext::new(kind, &self.file.settings.options)
        }
    }
}

pub struct TestSet {
    pub tests: Vec<TestFile>,
    /// Answer files among those of the tests that have no test themselves.
    pub orphans: Vec<RelatedReport>,
}

impl TestSet {
    /// Keeps the order of the tests.
    pub fn from_files(files: Vec<InputFile>) -> Self {
        let mut pairings = PairingCache::default();
        let given: HashSet<PathBuf> = files.iter().map(|file| file.absolute.clone()).collect();
        let mut tests = Vec::new();
        for file in files {
            if file.is_stdin() {
                tests.push(TestFile::new(file));
            } else if !is_answer_file(&file, &given, &mut pairings) {
                tests.push(TestFile {
                    pairing: pairings.get_for_file(&file.absolute),
                    ..TestFile::new(file)
                });
            }
        }
        let orphans = find_orphan_answer_files(&tests, &given);
        tests.retain(|test| !orphans.contains_key(&test.file.absolute));
        let orphans = orphans
            .iter()
            .filter_map(|(path, test)| build_orphan_answer_report(path, test))
            .collect();
        assign_majority_dialects(&mut tests);
        Self { tests, orphans }
    }
}

/// `given` holds the paths of all input files.
fn is_answer_file(file: &InputFile, given: &HashSet<PathBuf>, pairings: &mut PairingCache) -> bool {
    let path = &file.absolute;
    let has_given_test = given.len() > 1
        && is_answer_like_path(path)
        && pairings.find_tests_for_answer_file(path).iter().any(|test| given.contains(test));
    has_given_test || is_discovered_answer_file(file)
}

/// Whether a walk found `file`, and it has the extension of an answer file. A test may be called
/// `case.a`, so the name alone does not decide.
pub(super) fn is_discovered_answer_file(file: &InputFile) -> bool {
    let path = &file.absolute;
    file.origin != Origin::Named
        && has_any_answer_file_extension(get_file_name(path))
        && !file_starts_with_valid_board(path)
}

/// Each answer file with no test, and a test that it is near.
fn find_orphan_answer_files(
    tests: &[TestFile],
    given: &HashSet<PathBuf>,
) -> BTreeMap<PathBuf, InputFile> {
    let mut visited_kinds = HashSet::new();
    let mut orphans = BTreeMap::new();
    for TestFile { file, pairing, .. } in tests {
        let path = &file.absolute;
        if !visited_kinds
            .insert((path.parent(), markers::get_lowercase_extension(get_file_name(path))))
        {
            continue;
        }
        // Someone who names only some tests has not asked about the rest of their directory.
        if file.origin != Origin::Named
            || pairing.list_paired_tests_with_same_extension(path).all(|test| given.contains(&test))
        {
            orphans.extend(
                pairing
                    .find_orphan_answer_files(path)
                    .into_iter()
                    .map(|orphan| (orphan, file.clone())),
            );
        }
    }
    orphans
}

fn build_orphan_answer_report(absolute: &Path, nearby_test: &InputFile) -> Option<RelatedReport> {
    let settings = &nearby_test.settings;
    if settings.is_excluded(absolute) {
        return None;
    }
    let text = load_file(absolute).map(|file| file.decode_text().text.into_owned());
    Some(RelatedReport {
        path: nearby_test.to_display_path(absolute),
        absolute: absolute.to_owned(),
        text: text.unwrap_or_default(),
        report: FileReport::from_diagnostics(
            [analysis::diagnose_orphan_answer()],
            &settings.options,
        ),
    })
}

/// Sets `majority_dialect` where the settings check for mixed dialects.
fn assign_majority_dialects(tests: &mut [TestFile]) {
    let mut by_directory = HashMap::<PathBuf, Vec<&mut TestFile>>::new();
    for test in tests {
        let options = &test.file.settings.options;
        let is_checked =
            options.dialect.is_none() && options.resolve_severity(Code::MixedDialects).is_some();
        if is_checked && test.file.kind() == FileKind::Puzzles && !test.file.is_stdin() {
            let directory = test.file.absolute.parent().unwrap_or(&test.file.absolute);
            by_directory.entry(directory.to_owned()).or_default().push(test);
        }
    }
    for tests in by_directory.into_values().filter(|tests| tests.len() > 1) {
        let dialects: Vec<_> =
            tests.iter().filter_map(|test| detect_file_dialect(&test.file.absolute)).collect();
        let majority = MajorityDialect::from_dialects(&dialects);
        tests.into_iter().for_each(|test| test.majority_dialect = majority);
    }
}
