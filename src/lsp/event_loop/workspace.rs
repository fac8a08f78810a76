//! Schedules scans of the workspace folders, and applies their results.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use tower_lsp::lsp_types::MessageType;

use super::files::OpenFiles;
use super::session::{JobResult, Session};
use crate::diagnostic::replace_control_characters;
use crate::lsp::diagnostics::{DiagnosticPublication, DiagnosticSource};
use crate::lsp::event::Timer;
use crate::lsp::pool::TaskQueue;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::scan::{DiskFileCheck, ScanScope, ScanUpdate, Scanner};
use crate::workspace::{ConfigError, SETTINGS_FILE};

#[derive(Default)]
pub struct Workspace {
    folders: Vec<PathBuf>,
    /// `None` while a scan owns it, and after a scan has panicked.
    scanner: Option<Box<Scanner>>,
    progress: Option<ProgressReporter>,
    /// The changes on disk that the next [`Timer::DiskDebounce`] takes.
    pending_changes: HashSet<PathBuf>,
    /// The changed paths for the next scan.
    changed: HashSet<PathBuf>,
    is_scan_forced: bool,
    has_watch_failure: bool,
    scanned_config_errors: Vec<ConfigError>,
    published_config_errors: Vec<ConfigError>,
}

impl Workspace {
    pub fn add_and_remove_root_directories(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(added);
        self.folders.sort();
        self.folders.dedup();
    }

    pub fn queue_disk_changes(
        &mut self,
        session: &mut Session,
        paths: impl IntoIterator<Item = PathBuf>,
    ) {
        self.pending_changes.extend(
            paths.into_iter().filter(|path| !path.iter().any(|component| component == ".git")),
        );
        if !self.pending_changes.is_empty() {
            session.set_timer(Timer::DiskDebounce);
        }
    }

    /// Starts a scan for the debounced changes, and returns their paths.
    pub fn scan_pending_disk_changes(&mut self, session: &mut Session) -> HashSet<PathBuf> {
        let changes = std::mem::take(&mut self.pending_changes);
        let is_relevant = |path: &&PathBuf| {
            path.ends_with(SETTINGS_FILE)
                || self
                    .folders
                    .iter()
                    .any(|folder| path.starts_with(folder) || folder.starts_with(path))
        };
        self.changed.extend(changes.iter().filter(is_relevant).cloned().collect::<Vec<_>>());
        self.start_scan_if_needed(session);
        changes
    }

    /// Scans `paths`, which are no longer open.
    pub fn rescan_paths(&mut self, session: &mut Session, paths: Vec<PathBuf>) {
        self.changed.extend(paths);
        self.start_scan_if_needed(session);
    }

    pub fn request_full_scan(&mut self, session: &mut Session) {
        self.is_scan_forced = true;
        self.start_scan_if_needed(session);
    }

    fn start_scan_if_needed(&mut self, session: &mut Session) {
        if session.pool.count_jobs(TaskQueue::Scan) > 0
            || !self.is_scan_forced && self.changed.is_empty()
        {
            return;
        }
        let scope = ScanScope {
            folders: self.folders.clone(),
            changed: std::mem::take(&mut self.changed),
            is_forced: std::mem::take(&mut self.is_scan_forced),
            watcher: session.watcher.clone(),
            support: session.support,
        };
        let mut scanner = self.scanner.take().unwrap_or_default();
        let reports = session.reports.clone();
        session.pool.submit_job(TaskQueue::Scan, move || {
            scanner
                .scan_workspace(&scope, |update| drop(reports.send(JobResult::ScanUpdate(update))));
            Some(JobResult::Scanned(scanner))
        });
    }

    pub fn store_idle_scanner(&mut self, scanner: Box<Scanner>) {
        self.scanner = Some(scanner);
    }

    pub fn handle_scan_end(&mut self, session: &mut Session) {
        self.progress = None;
        self.start_scan_if_needed(session);
    }

    pub fn apply_scan_update(
        &mut self,
        session: &mut Session,
        files: &mut OpenFiles,
        update: ScanUpdate,
    ) {
        match update {
            // The buffer of an open file overrides the content on disk.
            ScanUpdate::Diagnostics(path, ..) if files.contains_path(&path) => {}
            ScanUpdate::Diagnostics(path, publications, unfinished_check) => {
                session.publish_diagnostics(&DiagnosticSource::File(path.clone()), publications);
                if let Some(check) = unfinished_check {
                    start_background_check(session, path, check);
                }
            }
            ScanUpdate::Searched(path, publications, outdated) => {
                if !outdated.load(Ordering::Relaxed) && !files.contains_path(&path) {
                    session.publish_diagnostics(&DiagnosticSource::File(path), publications);
                }
            }
            ScanUpdate::Siblings(directory, siblings) => {
                files.update_directory_index_and_recheck(session, directory, siblings)
            }
            ScanUpdate::WatchFailure(failure) => self.handle_watch_failure(session, failure),
            ScanUpdate::ConfigErrors(errors) => self.scanned_config_errors = errors,
            ScanUpdate::Progress(done, total) => {
                self.progress = self
                    .progress
                    .take()
                    .or_else(|| session.start_progress("Checking puzzle files"));
                if let Some(progress) = &self.progress {
                    progress.set_counts(done, total);
                }
            }
        }
    }

    /// While a directory has no watch, scans repeat. Each tries the watch again, and finds changes.
    fn handle_watch_failure(&mut self, session: &mut Session, failure: Option<String>) {
        let was_reported = std::mem::replace(&mut self.has_watch_failure, failure.is_some());
        let Some(failure) = failure else { return };
        session.set_timer(Timer::RetryWatches);
        if !was_reported {
            let message = format!(
                "Cannot watch the workspace, so it is scanned every few seconds: {failure}"
            );
            session
                .outbox
                .show_message(MessageType::WARNING, &replace_control_characters(&message));
        }
    }

    /// Publishes the config errors that the scan found, and `open_file_errors`.
    pub fn publish_config_errors<'a>(
        &'a mut self,
        session: &mut Session,
        open_file_errors: impl Iterator<Item = &'a ConfigError>,
    ) {
        let mut errors: Vec<&ConfigError> =
            self.scanned_config_errors.iter().chain(open_file_errors).collect();
        errors.sort_by_key(|error| &error.path);
        errors.dedup_by_key(|error| &error.path);
        if !errors.iter().copied().eq(&self.published_config_errors) {
            let publications = errors.iter().filter_map(|error| {
                DiagnosticPublication::from_config_error(error, session.support)
            });
            session.publish_diagnostics(&DiagnosticSource::Settings, publications.collect());
            self.published_config_errors = errors.into_iter().cloned().collect();
        }
    }
}

/// Runs the long searches of `check` in the background queue, where they delay no other file's
/// errors.
fn start_background_check(session: &mut Session, path: PathBuf, check: DiskFileCheck) {
    session.pool.submit_job(TaskQueue::Background, move || {
        if check.outdated.load(Ordering::Relaxed) {
            return None;
        }
        let publications = check.run_check(true).publications;
        Some(JobResult::ScanUpdate(ScanUpdate::Searched(path, publications, check.outdated)))
    });
}
