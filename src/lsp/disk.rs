//! Reads the roles, settings and answers of the open files from disk. It runs in the pool.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::{AnalysisOptions, RecordedAnswers};
use crate::workspace::{
    ConfigError, PairingCache, SETTINGS_FILE, SettingsFinder, get_file_name,
    has_any_answer_file_extension, has_input_filename_marker, is_answer_like_path,
    would_directory_scan_include_file,
};

/// The options and recorded answers that a puzzle file is checked against.
#[derive(Default)]
pub struct DiskContext {
    /// `None` while its settings have an error.
    pub options: Option<Arc<AnalysisOptions>>,
    pub config_error: Option<ConfigError>,
    pub recorded: RecordedAnswers,
}

/// How the server treats an open document.
pub enum DocumentRole {
    Puzzles(DiskContext),
    /// A `snake.toml`. Only its content on disk is used.
    Settings,
    /// The answer file of this test, or of none.
    Answer(Option<PathBuf>),
}

/// Reads each directory and each `snake.toml` once, and records which paths the results depend on.
pub struct DiskReader {
    pairings: PairingCache,
    settings: SettingsFinder,
    dependencies: HashSet<PathBuf>,
}

impl DiskReader {
    /// The files at `open_paths` count as present even if they are not saved yet.
    pub fn new(open_paths: Vec<PathBuf>) -> Self {
        Self {
            pairings: PairingCache::with_open_files(open_paths),
            settings: SettingsFinder::default(),
            dependencies: HashSet::new(),
        }
    }

    pub fn classify_file_and_load_context(&mut self, path: &Path) -> DocumentRole {
        if path.ends_with(SETTINGS_FILE) {
            return DocumentRole::Settings;
        }
        self.dependencies.extend(list_ancestor_settings_paths(path));
        let test = self.find_test_for_answer_file(path);
        if test.is_some() || has_any_answer_file_extension(get_file_name(path)) {
            self.dependencies.extend(test.clone());
            return DocumentRole::Answer(test);
        }
        DocumentRole::Puzzles(self.read_options_and_recorded_answers(path))
    }

    pub fn read_options_and_recorded_answers(&mut self, path: &Path) -> DiskContext {
        let recorded = self.pairings.get_for_file(path).load_answers(path);
        self.dependencies.extend(recorded.files.iter().map(|file| file.path.clone()));
        let settings = self.settings.find_for_file(path);
        let options = settings.as_ref().ok().map(|settings| Arc::clone(&settings.options));
        DiskContext { options, config_error: settings.err(), recorded }
    }

    /// The test whose answer file is at `path`.
    pub fn find_test_for_answer_file(&mut self, path: &Path) -> Option<PathBuf> {
        if !is_answer_like_path(path) {
            return None;
        }
        // A picture or a description may share the name of the test.
        let tests = self.pairings.find_tests_for_answer_file(path).into_iter().rev();
        tests.max_by_key(|test| {
            (is_included_by_test_discovery(test), has_input_filename_marker(get_file_name(test)))
        })
    }

    /// The files and directories whose change may change what was read.
    pub fn into_dependencies(mut self) -> HashSet<PathBuf> {
        self.dependencies.extend(self.pairings.into_listed_directories());
        self.dependencies
    }
}

/// The paths at which a `snake.toml` would apply to the file or directory at `path`.
pub fn list_ancestor_settings_paths(path: &Path) -> impl Iterator<Item = PathBuf> {
    path.ancestors().skip(1).map(|directory| directory.join(SETTINGS_FILE))
}

/// Returns whether test discovery would include the file at `path`.
pub fn is_included_by_test_discovery(path: &Path) -> bool {
    let settings = SettingsFinder::default().reset_cache_keeping_fallbacks().find_for_file(path);
    settings.is_ok_and(|settings| would_directory_scan_include_file(path, &settings))
}
