//! Computes diagnostics for the workspace's files that are not open. All of it runs in the pool.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::capabilities::ClientSupport;
use super::convert::DocumentView;
use super::diagnostics::DiagnosticPublication;
use super::disk::list_ancestor_settings_paths;
use super::snapshot::MAX_LABELLED;
use super::uri::Uri;
use super::watch::{PollGroup, Watcher};
use crate::analysis::document::Document;
use crate::analysis::{
    AnalysisOptions, DirectoryIndex, DistinctPuzzles, FileContext, MajorityDialect,
};
use crate::workspace::{
    ConfigError, Discovery, FileState, InputFile, RelatedReport, SETTINGS_FILE, SettingsFinder,
    TestDetection, TestFile, discover_tests, get_file_name, is_answer_like_path,
    is_autodetectable_test_input_path,
};

/// An incremental result of a scan.
pub enum ScanUpdate {
    /// All publications for the file at this path. The check is present if long searches remain.
    Diagnostics(PathBuf, Vec<DiagnosticPublication>, Option<DiskFileCheck>),
    /// The publications after those searches. The flag is set if the file has changed since.
    Searched(PathBuf, Vec<DiagnosticPublication>, Arc<AtomicBool>),
    Siblings(PathBuf, Arc<DirectoryIndex>),
    ConfigErrors(Vec<ConfigError>),
    /// Why some directory is not watched, if any is not.
    WatchFailure(Option<String>),
    /// The number of checked files, and the total number of files.
    Progress(usize, usize),
}

/// The input of one scan.
pub struct ScanScope {
    pub folders: Vec<PathBuf>,
    /// The paths that have changed since the last scan.
    pub changed: HashSet<PathBuf>,
    /// Whether to scan even if no path in `changed` is relevant.
    pub is_forced: bool,
    pub watcher: Watcher,
    pub support: ClientSupport,
}

/// The cache that persists between scans.
#[derive(Default)]
pub struct Scanner {
    settings: SettingsFinder,
    cache: HashMap<PathBuf, CachedFile>,
    /// The files that hold no puzzles and have diagnostics of their own.
    related_paths: HashSet<PathBuf>,
    siblings: HashMap<PathBuf, Arc<DirectoryIndex>>,
}

struct CachedFile {
    inputs: CheckInputs,
    puzzles: DistinctPuzzles,
    is_duplicate: bool,
    /// Stops the searches for this state of the file.
    outdated: Arc<AtomicBool>,
}

/// The inputs of a file's diagnostics: the size and modification time of its files, and its
/// settings.
#[derive(PartialEq)]
struct CheckInputs {
    stamps: Vec<(PathBuf, Option<FileState>)>,
    pairing_failure: Option<String>,
    inferred_answer_path: Option<PathBuf>,
    majority_dialect: Option<MajorityDialect>,
    options: Arc<AnalysisOptions>,
}

impl CheckInputs {
    fn from_test(TestFile { file, pairing, majority_dialect }: &TestFile) -> Self {
        let answers = pairing
            .get_answer_file_candidates(&file.absolute)
            .iter()
            .map(|candidate| &candidate.path);
        let read_stamp = |path: &PathBuf| (path.clone(), FileState::read_from(path));
        let stamps = answers.chain([&file.absolute]).map(read_stamp).collect();
        Self {
            stamps,
            pairing_failure: pairing.find_answer_lookup_error(&file.absolute),
            inferred_answer_path: pairing.infer_answer_path(&file.absolute),
            majority_dialect: *majority_dialect,
            options: Arc::clone(&file.settings.options),
        }
    }
}

impl Scanner {
    pub fn scan_workspace(&mut self, scope: &ScanScope, emit_update: impl Fn(ScanUpdate)) {
        if !scope.is_forced
            && !scope.changed.iter().any(|path| self.does_path_change_require_rescan(path))
        {
            return;
        }
        let (discovery, watch_failure) = self.discover_tests_and_watch_directories(scope);
        emit_update(ScanUpdate::WatchFailure(watch_failure));
        emit_update(ScanUpdate::ConfigErrors(std::mem::take(&mut self.settings.config_errors)));
        let test_paths: HashSet<&PathBuf> =
            discovery.tests.iter().map(|test| &test.file.absolute).collect();
        let iter_related = || discovery.orphans.iter().chain(&discovery.unmatched_includes);
        let related_paths: HashSet<PathBuf> =
            iter_related().map(|file| file.absolute.clone()).collect();
        for (path, cached) in self.cache.extract_if(|path, _| !test_paths.contains(path)) {
            cached.outdated.store(true, Ordering::Relaxed);
            emit_update(ScanUpdate::Diagnostics(path, Vec::new(), None));
        }
        for path in self.related_paths.difference(&related_paths) {
            emit_update(ScanUpdate::Diagnostics(path.clone(), Vec::new(), None));
        }
        self.related_paths = related_paths;
        for file in iter_related() {
            emit_update(build_related_file_diagnostics_update(file, scope.support));
        }

        let mut tests_by_directory = HashMap::<&Path, Vec<&TestFile>>::new();
        for (index, test) in discovery.tests.iter().enumerate() {
            let path = &test.file.absolute;
            tests_by_directory.entry(path.parent().unwrap_or(path)).or_default().push(test);
            let inputs = CheckInputs::from_test(test);
            // An edit can keep both the size and the time of a file.
            let is_changed = |(path, _): &(PathBuf, _)| scope.changed.contains(path);
            let is_current = self.cache.get(path).is_some_and(|cached| cached.inputs == inputs);
            if !is_current || inputs.stamps.iter().any(is_changed) {
                emit_update(ScanUpdate::Progress(index, discovery.tests.len()));
                emit_update(self.check_and_cache_test_file(test, inputs, None, scope.support));
            }
        }
        let has_no_tests =
            |directory: &PathBuf, _: &mut _| !tests_by_directory.contains_key(directory.as_path());
        for (directory, _) in self.siblings.extract_if(has_no_tests) {
            emit_update(ScanUpdate::Siblings(directory, Arc::default()));
        }
        for (directory, tests) in tests_by_directory {
            self.recheck_duplicates_in_directory(directory, &tests, scope.support, &emit_update);
        }
    }

    fn does_path_change_require_rescan(&mut self, path: &Path) -> bool {
        [SETTINGS_FILE, ".gitignore"].iter().any(|name| path.ends_with(name))
            || is_answer_like_path(path)
            || path.is_dir()
            || self.settings.find_for_file(path).is_ok_and(|settings| {
                settings.is_included_or_snake_file(path) || is_autodetectable_test_input_path(path, &settings)
            })
            // Any file beside a test may be the test of an answer file there.
            || self.cache.keys().chain(&self.related_paths).any(|cached| cached.starts_with(path) || cached.parent() == path.parent())
    }

    /// Returns the tests, and why some directory is not watched.
    fn discover_tests_and_watch_directories(
        &mut self,
        scope: &ScanScope,
    ) -> (Discovery, Option<String>) {
        // A `snake.toml` may be above the workspace, and a root may be moved or created.
        let settings_paths =
            scope.folders.iter().flat_map(|root| list_ancestor_settings_paths(root));
        let missing_roots = scope.folders.iter().filter(|root| !root.is_dir()).cloned();
        scope.watcher.poller.replace_polled_path_group(
            PollGroup::Workspace,
            settings_paths.chain(missing_roots).collect(),
        );
        let roots: Vec<PathBuf> =
            scope.folders.iter().filter(|root| root.is_dir()).cloned().collect();
        loop {
            self.settings = std::mem::take(&mut self.settings).reset_cache_keeping_fallbacks();
            let mut discovery = discover_tests(&roots, &mut self.settings, TestDetection::On);
            let update = scope.watcher.native.update_watches(&roots, &discovery.directories);
            // A directory that was not watched yet may have changed since it was listed.
            if !update.has_new_watch {
                // One workspace folder may be inside another.
                discovery.deduplicate_tests();
                return (discovery, update.failure);
            }
        }
    }

    fn check_and_cache_test_file(
        &mut self,
        test: &TestFile,
        inputs: CheckInputs,
        siblings: Option<Arc<DirectoryIndex>>,
        support: ClientSupport,
    ) -> ScanUpdate {
        let path = test.file.absolute.clone();
        let is_duplicate = siblings.is_some();
        let check = DiskFileCheck {
            test: test.clone(),
            siblings: siblings.unwrap_or_default(),
            support,
            outdated: Arc::default(),
        };
        let DiskCheckResult { publications, puzzles, is_complete } = check.run_check(false);
        let cached =
            CachedFile { inputs, puzzles, is_duplicate, outdated: Arc::clone(&check.outdated) };
        if let Some(previous) = self.cache.insert(path.clone(), cached) {
            previous.outdated.store(true, Ordering::Relaxed);
        }
        ScanUpdate::Diagnostics(path, publications, (!is_complete).then_some(check))
    }

    /// Rechecks the `tests` in `directory` that duplicate an earlier file, or no longer do.
    fn recheck_duplicates_in_directory(
        &mut self,
        directory: &Path,
        tests: &[&TestFile],
        support: ClientSupport,
        emit_update: &impl Fn(ScanUpdate),
    ) {
        let mut siblings = DirectoryIndex::default();
        siblings.majority_dialect = tests.iter().find_map(|test| test.majority_dialect);
        let add_sibling = |test: &&TestFile| {
            siblings.add_file_and_detect_duplicates(
                get_file_name(&test.file.absolute),
                &self.cache[&test.file.absolute].puzzles,
            )
        };
        let duplicate_flags: Vec<bool> = tests.iter().map(add_sibling).collect();
        let siblings = Arc::new(siblings);
        let old_siblings = self.siblings.remove(directory);
        let has_changed = old_siblings.as_ref() != Some(&siblings);
        for (test, is_duplicate) in tests.iter().zip(duplicate_flags) {
            if self.cache[&test.file.absolute].is_duplicate != is_duplicate
                || is_duplicate && has_changed
            {
                emit_update(self.check_and_cache_test_file(
                    test,
                    CheckInputs::from_test(test),
                    is_duplicate.then(|| Arc::clone(&siblings)),
                    support,
                ));
            }
        }
        if has_changed {
            emit_update(ScanUpdate::Siblings(directory.to_owned(), Arc::clone(&siblings)));
        }
        self.siblings.insert(directory.to_owned(), siblings);
    }
}

fn build_related_file_diagnostics_update(
    file: &RelatedReport,
    support: ClientSupport,
) -> ScanUpdate {
    let to_publication =
        |uri| DiagnosticPublication::from_text(uri, &file.text, support, &file.report);
    let publications = Vec::from_iter(Uri::from_path(&file.absolute).map(to_publication));
    ScanUpdate::Diagnostics(file.absolute.clone(), publications, None)
}

/// The check of one file on disk.
pub struct DiskFileCheck {
    test: TestFile,
    siblings: Arc<DirectoryIndex>,
    support: ClientSupport,
    pub outdated: Arc<AtomicBool>,
}

#[derive(Default)]
pub struct DiskCheckResult {
    pub publications: Vec<DiagnosticPublication>,
    puzzles: DistinctPuzzles,
    /// Whether the search of every puzzle has finished.
    is_complete: bool,
}

impl DiskFileCheck {
    /// If `run_full_search` is false, runs only the quick search of each puzzle.
    pub fn run_check(&self, run_full_search: bool) -> DiskCheckResult {
        let InputFile { absolute: path, settings, .. } = &self.test.file;
        let support = self.support;
        let build_complete_result = |publications| DiskCheckResult {
            publications,
            is_complete: true,
            ..DiskCheckResult::default()
        };
        let Some(uri) = Uri::from_path(path) else { return build_complete_result(Vec::new()) };
        let file = match self.test.file.load_content() {
            Ok(file) => file,
            Err(report) => {
                return build_complete_result(vec![DiagnosticPublication::from_text(
                    uri, "", support, &report,
                )]);
            }
        };
        let options = &settings.options;
        let kind = self.test.file.kind();
        let mut document = Document::new(&file.decode_text().text, kind, Arc::clone(options));
        let mut unsolved = document.take_unsolved_sections();
        unsolved.retain(|entry| !entry.try_quick_solve(options.budget));
        unsolved.retain(|entry| {
            !(run_full_search && entry.solve_cancellable(options.budget, &self.outdated))
        });
        let recorded = self.test.load_answers();
        let report = document.build_diagnostic_report(FileContext {
            recorded_answers: &recorded,
            siblings: Some((get_file_name(path), &self.siblings)),
            max_labelled: MAX_LABELLED,
            ..self.test.build_analysis_context(&file)
        });
        let publication = DiagnosticPublication::new(
            DocumentView { uri: &uri, buffer: document.buffer(), support },
            None,
            &report,
        );
        let answer_publications =
            DiagnosticPublication::from_answer_reports(&report, &recorded, support)
                .into_iter()
                .map(|(_, publication)| publication);
        let publications = std::iter::once(publication).chain(answer_publications).collect();
        DiskCheckResult {
            publications,
            puzzles: report.distinct_puzzles,
            is_complete: unsolved.is_empty(),
        }
    }
}
