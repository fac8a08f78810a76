//! Computes and publishes the diagnostics of the open files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::table::OpenFiles;
use crate::analysis::{DirectoryIndex, RecordedAnswers};
use crate::lsp::event::{Event, Timer};
use crate::lsp::event_loop::jobs;
use crate::lsp::event_loop::session::{FileResult, OpenFileCheckResult, Session};
use crate::lsp::file::{JobState, MAX_INLINE_BYTES, OpenAnswer};
use crate::lsp::uri::Uri;
use crate::workspace::get_file_name;

impl OpenFiles {
    /// Recomputes and publishes the diagnostics of a file whose text, verdicts or context have
    /// changed.
    pub(super) fn recheck_file(&mut self, session: &mut Session, uri: &Uri) {
        let Some(file) = self.puzzles.get_mut(uri) else { return };
        let Some(snapshot) = &mut file.snapshot else { return };
        self.resumed_events.extend(file.deferred_hint_requests.drain(..).map(Event::Request));
        let directory = file.path.as_deref().and_then(Path::parent);
        let siblings = directory.and_then(|directory| self.siblings.get(directory));
        snapshot.siblings = siblings.cloned().unwrap_or_default();
        snapshot.recorded =
            override_answers_with_editor_buffers(&file.answers_on_disk, &self.answers).into();
        snapshot.report = None;
        if file.check_state != JobState::Idle {
            file.check_state = JobState::Outdated;
            return;
        }
        let answer_texts = snapshot.recorded.files.iter().flat_map(|answer| &answer.text);
        let total_bytes =
            snapshot.document.byte_len() + answer_texts.map(String::len).sum::<usize>();
        let snapshot = snapshot.clone();
        if total_bytes <= MAX_INLINE_BYTES && !snapshot.document.options().needs_route_counts() {
            self.publish_check_result(session, uri, jobs::compute_snapshot_diagnostics(&snapshot));
        } else {
            file.check_state = JobState::Running;
            session.run_file_job(uri, file.id, move || {
                FileResult::Checked(jobs::compute_snapshot_diagnostics(&snapshot))
            });
        }
    }

    /// Rechecks the test at `path`, if it is loaded.
    pub(super) fn recheck_test_file_at_path(&mut self, session: &mut Session, path: Option<&Path>) {
        if let Some(uri) = path.and_then(|path| self.find_puzzle_uri_by_path(path)) {
            self.recheck_file(session, &uri);
        }
    }

    pub(super) fn publish_check_result(
        &mut self,
        session: &mut Session,
        uri: &Uri,
        result: OpenFileCheckResult,
    ) {
        let Some(file) = self.puzzles.get_mut(uri) else { return };
        let is_current = std::mem::take(&mut file.check_state) != JobState::Outdated;
        let Some(snapshot) = file.snapshot.as_mut().filter(|_| is_current) else {
            return self.recheck_file(session, uri);
        };
        snapshot.report = Some(result.report);
        let mut publications = vec![result.publication];
        for (path, mut publication) in result.answer_publications {
            if let Some((answer_uri, answer)) =
                self.answers.iter().find(|(_, open)| open.path == path)
            {
                publication.uri = answer_uri.clone();
                publication.version = Some(answer.version);
            }
            publications.push(publication);
        }
        session.publish_diagnostics(&file.to_diagnostic_source(uri), publications);
    }

    pub fn schedule_verdict_publication(&mut self, session: &mut Session, uri: Uri) {
        self.newly_solved.insert(uri);
        session.set_timer(Timer::SearchesEnded);
    }

    pub fn republish_newly_solved_files(&mut self, session: &mut Session) {
        for uri in std::mem::take(&mut self.newly_solved) {
            self.recheck_file(session, &uri);
        }
        session.outbox.request_lens_and_hint_refresh(session.support);
    }

    pub fn update_directory_index_and_recheck(
        &mut self,
        session: &mut Session,
        directory: PathBuf,
        siblings: Arc<DirectoryIndex>,
    ) {
        let files_in_directory = self
            .puzzles
            .iter()
            .filter(|(_, file)| file.path.as_deref().and_then(Path::parent) == Some(&directory));
        // A file is compared only with files other than itself.
        let old = self.siblings.get(&directory);
        let is_affected = |name: &str| {
            siblings.has_other_file(name) || old.is_some_and(|old| old.has_other_file(name))
        };
        let affected = files_in_directory
            .filter(|(_, file)| file.path.as_deref().map(get_file_name).is_some_and(is_affected));
        let affected: Vec<Uri> = affected.map(|(uri, _)| uri.clone()).collect();
        self.siblings.insert(directory, siblings);
        for uri in &affected {
            self.recheck_file(session, uri);
        }
    }
}

fn override_answers_with_editor_buffers(
    answers_on_disk: &RecordedAnswers,
    open: &HashMap<Uri, OpenAnswer>,
) -> RecordedAnswers {
    let mut recorded = answers_on_disk.clone();
    for file in &mut recorded.files {
        if let Some(answer) = open.values().find(|answer| answer.path == file.path) {
            file.text = Ok(answer.buffer.to_text());
        }
    }
    recorded
}
