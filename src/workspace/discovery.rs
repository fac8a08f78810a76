//! From the paths that a user gives to the tests of a run, for the commands and the server alike.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::includes::{report_unmatched_config_includes, report_unmatched_include_flags};
use super::input::{InputFile, RelatedReport};
use super::settings::{Settings, SettingsFinder};
use super::test_set::{TestFile, TestSet, is_discovered_answer_file};
use super::walk::{TestDetection, walk_directory};

#[derive(Default)]
pub struct Discovery {
    /// In the order of the paths. A file that two paths cover is listed twice.
    pub tests: Vec<TestFile>,
    /// The answer files that have no test.
    pub orphans: Vec<RelatedReport>,
    /// The settings with a pattern of `include` that matches no file.
    pub unmatched_includes: Vec<RelatedReport>,
    /// Every directory that was listed.
    pub directories: Vec<PathBuf>,
    /// The directories that could not be listed. Errors in settings are with the [`SettingsFinder`].
    pub errors: Vec<String>,
    /// The given directories with no test, each with whether an `include` applied in it.
    pub empty_roots: Vec<(PathBuf, bool)>,
}

/// A directory in `paths` stands for the puzzle files below it.
pub fn discover_tests(
    paths: &[PathBuf],
    finder: &mut SettingsFinder,
    detection: TestDetection,
) -> Discovery {
    let mut discovery = Discovery::default();
    let mut files = Vec::new();
    let mut including_settings = Vec::new();
    let mut empty_roots = Vec::new();
    for path in paths {
        if path == Path::new("-") || !path.is_dir() {
            files.extend(InputFile::from_named_path(path, finder));
            continue;
        }
        let walk = walk_directory(path, finder, detection);
        if walk.files.iter().all(is_discovered_answer_file) {
            empty_roots.push((path.clone(), !walk.including_settings.is_empty()));
        }
        files.extend(walk.files);
        including_settings.extend(walk.including_settings);
        discovery.directories.extend(walk.directories);
        discovery.errors.extend(walk.errors);
    }
    // After an incomplete walk, it is unknown what a pattern matches.
    let is_complete = discovery.errors.is_empty() && finder.config_errors.is_empty();
    if is_complete {
        discovery.unmatched_includes =
            report_unmatched_include_patterns(including_settings, &files, finder);
    }
    let TestSet { tests, orphans } = TestSet::from_files(files);
    empty_roots.retain(|_| is_complete);
    Discovery { tests, orphans, empty_roots, ..discovery }
}

fn report_unmatched_include_patterns(
    mut all_settings: Vec<Arc<Settings>>,
    files: &[InputFile],
    finder: &mut SettingsFinder,
) -> Vec<RelatedReport> {
    if finder.has_include_flag() {
        let report = all_settings
            .first()
            .and_then(|settings| report_unmatched_include_flags(settings, files));
        return Vec::from_iter(report);
    }
    all_settings.sort_by(|left, right| left.directory.cmp(&right.directory));
    all_settings.dedup_by(|left, right| left.directory == right.directory);
    all_settings
        .iter()
        .filter_map(|settings| report_unmatched_config_includes(settings, files, finder))
        .collect()
}

impl Discovery {
    /// Drops each test that is listed earlier too.
    pub fn deduplicate_tests(&mut self) {
        let mut seen = HashSet::new();
        self.tests.retain(|test| seen.insert(test.file.absolute.clone()));
    }
}
