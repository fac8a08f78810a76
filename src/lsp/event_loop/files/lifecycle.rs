//! Opens, edits and closes documents, and takes the results of their jobs.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::table::OpenFiles;
use crate::lsp::event::Event;
use crate::lsp::event_loop::jobs;
use crate::lsp::event_loop::params::{DidChangeParams, TextDocumentItem};
use crate::lsp::event_loop::session::{FileResult, Session};
use crate::lsp::file::{OpenFile, apply_leading_small_text_changes, quick_solve_until_timeout};
use crate::lsp::pool::TaskQueue;
use crate::lsp::uri::Uri;

/// Timeout for solving on the event loop; remaining puzzles go to the thread pool.
const INLINE_SOLVE_TIMEOUT: Duration = Duration::from_millis(2);

impl OpenFiles {
    pub fn open_document(&mut self, session: &mut Session, item: TextDocumentItem) {
        let uri = item.uri.clone();
        let path = uri.to_file_path();
        // It may have been read from disk under another spelling, or be open already.
        let same_path = path.as_deref().and_then(|path| self.find_puzzle_uri_by_path(path));
        if let Some(unopened) = same_path.filter(|other| self.unopened_tests.contains(other)) {
            self.remove_puzzle_file(session, &unopened);
        }
        self.remove_puzzle_file(session, &uri);
        self.answers.remove(&uri);
        let job =
            jobs::create_open_document_job(item, self.list_open_puzzle_paths(), session.support);
        self.add_puzzle_file(session, uri, path, job);
    }

    /// The file is busy until `job` has loaded it.
    fn add_puzzle_file(
        &mut self,
        session: &mut Session,
        uri: Uri,
        path: Option<PathBuf>,
        job: impl FnOnce() -> FileResult + Send + 'static,
    ) {
        self.last_id += 1;
        session.run_file_job(&uri, self.last_id, job);
        self.puzzles.insert(uri, OpenFile::new(self.last_id, path));
    }

    /// Leaves its diagnostics in place, for a file that is about to be loaded again.
    fn remove_puzzle_file(&mut self, session: &mut Session, uri: &Uri) -> Option<OpenFile> {
        self.unopened_tests.remove(uri);
        let mut file = self.puzzles.remove(uri)?;
        file.cancel_all_searches();
        self.resumed_events.extend(file.deferred_hint_requests.drain(..).map(Event::Request));
        self.resumed_events.extend(file.deferred_events.drain(..));
        if let Some(snapshot) = file.snapshot.take() {
            // Freeing a large pack takes a while.
            session.pool.submit_job(TaskQueue::Text, move || {
                snapshot.document.cancel_searches();
                None
            });
        }
        Some(file)
    }

    /// Removes a puzzle file with its diagnostics, and leaves it to the workspace scan.
    fn release_file_to_workspace_scan(
        &mut self,
        session: &mut Session,
        uri: &Uri,
    ) -> Option<PathBuf> {
        let file = self.remove_puzzle_file(session, uri)?;
        session.publish_diagnostics(&file.to_diagnostic_source(uri), Vec::new());
        self.released_paths.extend(file.path.clone());
        file.path
    }

    pub fn close_document(&mut self, session: &mut Session, uri: &Uri) {
        match self.answers.remove(uri) {
            Some(answer) => self.recheck_test_file_at_path(session, answer.test.as_deref()),
            None if self.unopened_tests.contains(uri) => {}
            None => drop(self.release_file_to_workspace_scan(session, uri)),
        }
        self.load_or_release_tests_for_open_answers(session);
        self.request_disk_context_refresh(session);
    }

    /// Loads from disk exactly the tests that are closed and have an open answer file.
    pub(super) fn load_or_release_tests_for_open_answers(&mut self, session: &mut Session) {
        let tests = self.answers.values().filter_map(|answer| answer.test.clone());
        let required: HashSet<PathBuf> =
            tests.filter(|test| !self.unreadable_tests.contains(test)).collect();
        let is_obsolete =
            |uri: &&Uri| uri.to_file_path().is_none_or(|path| !required.contains(&path));
        let obsolete: Vec<Uri> = self.unopened_tests.iter().filter(is_obsolete).cloned().collect();
        for uri in obsolete {
            self.release_file_to_workspace_scan(session, &uri);
        }
        for path in required {
            if let Some(uri) = Uri::from_path(&path).filter(|_| !self.contains_path(&path)) {
                self.load_unopened_test(session, &uri, path);
            }
        }
    }

    /// Reads the test at `path` from disk, and replaces any earlier copy.
    pub(super) fn load_unopened_test(&mut self, session: &mut Session, uri: &Uri, path: PathBuf) {
        self.remove_puzzle_file(session, uri);
        self.unopened_tests.insert(uri.clone());
        let job = jobs::create_load_test_job(uri.clone(), path.clone(), session.support);
        self.add_puzzle_file(session, uri.clone(), Some(path), job);
    }

    pub fn cancel_all_searches(&mut self) {
        let snapshots = self.puzzles.values().filter_map(|file| file.snapshot.as_ref());
        snapshots.for_each(|snapshot| snapshot.document.cancel_searches());
    }

    pub fn change_document(&mut self, session: &mut Session, params: DidChangeParams) {
        let DidChangeParams { text_document, content_changes } = params;
        let uri = &text_document.uri;
        let encoding = session.support.encoding;
        if let Some(answer) = self.answers.get_mut(uri) {
            content_changes.iter().for_each(|change| change.apply_to(&mut answer.buffer, encoding));
            answer.version = text_document.version;
            let test = answer.test.clone();
            return self.recheck_test_file_at_path(session, test.as_deref());
        }
        let Some(file) = self.puzzles.get_mut(uri) else { return };
        let Some(mut snapshot) = file.snapshot.take() else { return };
        snapshot.version = Some(text_document.version);
        let document = Arc::make_mut(&mut snapshot.document);
        let slow_changes = apply_leading_small_text_changes(document, content_changes, encoding);
        if !slow_changes.is_empty() {
            return session.run_file_job(uri, file.id, move || {
                jobs::apply_text_changes_and_solve(snapshot, &slow_changes)
            });
        }
        let unsolved = quick_solve_until_timeout(document, INLINE_SOLVE_TIMEOUT);
        session.submit_priority_solver_jobs(uri, document.options().budget, unsolved);
        file.snapshot = Some(snapshot);
        file.cancel_requests_for_removed_puzzles();
        self.recheck_file(session, uri);
    }

    /// Applies the `result` of a job for the file with this `uri` and `id`.
    pub fn apply_job_result(
        &mut self,
        session: &mut Session,
        uri: &Uri,
        id: u64,
        result: FileResult,
    ) {
        let Some(file) = self.puzzles.get_mut(uri).filter(|file| file.id == id) else { return };
        match result {
            FileResult::Parsed(snapshot, unsolved, context) => {
                session.submit_priority_solver_jobs(
                    uri,
                    snapshot.document.options().budget,
                    unsolved,
                );
                file.snapshot = Some(snapshot);
                file.cancel_requests_for_removed_puzzles();
                // A file that was busy has missed any refresh, and a new one has no polled paths yet.
                let needs_refresh = std::mem::take(&mut file.needs_refresh) || context.is_some();
                if let Some(context) = context {
                    file.answers_on_disk = context.recorded;
                    file.config_error = context.config_error;
                }
                self.resumed_events.extend(file.deferred_events.drain(..));
                self.recheck_file(session, uri);
                if needs_refresh {
                    self.request_disk_context_refresh(session);
                }
            }
            FileResult::IsAnswer(answer) => {
                self.release_file_to_workspace_scan(session, uri);
                let test = answer.test.clone();
                self.answers.insert(uri.clone(), answer);
                self.load_or_release_tests_for_open_answers(session);
                self.recheck_test_file_at_path(session, test.as_deref());
                self.request_disk_context_refresh(session);
            }
            FileResult::IsSettings => drop(self.remove_puzzle_file(session, uri)),
            FileResult::IsUnreadable => {
                let path = self.release_file_to_workspace_scan(session, uri);
                self.unreadable_tests.extend(path);
            }
            FileResult::Checked(result) => self.publish_check_result(session, uri, result),
        }
    }
}
