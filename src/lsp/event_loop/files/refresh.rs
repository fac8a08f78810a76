//! Derives the role and the context of every open file again, as opening it would.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::table::OpenFiles;
use crate::analysis::FileKind;
use crate::lsp::disk::{DiskContext, DocumentRole};
use crate::lsp::event_loop::jobs;
use crate::lsp::event_loop::params::TextDocumentItem;
use crate::lsp::event_loop::session::{JobResult, RefreshedFile, Session};
use crate::lsp::file::JobState;
use crate::lsp::pool::TaskQueue;
use crate::lsp::uri::Uri;
use crate::workspace::SETTINGS_FILE;

impl OpenFiles {
    /// Refreshes the open files if one of the `changed` paths may concern them.
    pub fn handle_disk_changes(&mut self, session: &mut Session, changed: &HashSet<PathBuf>) {
        let is_replaced = |path: &Path| path.ancestors().any(|ancestor| changed.contains(ancestor));
        self.unreadable_tests.retain(|path| !is_replaced(path));
        let is_relevant = |(_, open_path): &(Uri, PathBuf)| {
            changed.iter().any(|path| may_affect_file(path, open_path))
        };
        if self.list_uris_with_paths().iter().any(is_relevant) {
            self.request_disk_context_refresh(session);
        }
    }

    /// Only one refresh runs at a time, so that an older result never replaces a newer one.
    pub fn request_disk_context_refresh(&mut self, session: &mut Session) {
        if self.refresh_state != JobState::Idle {
            self.refresh_state = JobState::Outdated;
            return;
        }
        self.refresh_state = JobState::Running;
        let files = self.list_uris_with_paths();
        let open_paths = self.list_open_puzzle_paths();
        let unopened_tests = self.unopened_tests.clone();
        let poller = session.watcher.poller.clone();
        session.pool.submit_job(TaskQueue::Text, move || {
            Some(JobResult::Refreshed(jobs::classify_files_and_watch_dependencies(
                files,
                open_paths,
                &unopened_tests,
                &poller,
            )))
        });
    }

    fn list_uris_with_paths(&self) -> Vec<(Uri, PathBuf)> {
        let puzzles =
            self.puzzles.iter().filter_map(|(uri, file)| Some((uri, file.path.as_ref()?)));
        let answers = self.answers.iter().map(|(uri, answer)| (uri, &answer.path));
        puzzles.chain(answers).map(|(uri, path)| (uri.clone(), path.clone())).collect()
    }

    pub fn apply_refreshed_disk_contexts(
        &mut self,
        session: &mut Session,
        results: Vec<RefreshedFile>,
    ) {
        let is_outdated = std::mem::take(&mut self.refresh_state) == JobState::Outdated;
        for RefreshedFile { uri, role, disk_text } in results {
            if self.answers.contains_key(&uri) {
                self.update_answer_pairing(session, &uri, role);
            } else {
                self.refresh_puzzle_file(session, &uri, role, disk_text);
            }
        }
        self.load_or_release_tests_for_open_answers(session);
        if is_outdated {
            self.request_disk_context_refresh(session);
        }
    }

    fn update_answer_pairing(&mut self, session: &mut Session, uri: &Uri, role: DocumentRole) {
        let Some(answer) = self.answers.get_mut(uri) else { return };
        let old_test = answer.test.clone();
        let new_test = match role {
            DocumentRole::Answer(test) => test,
            _ if answer.is_declared => None,
            _ => {
                let item = TextDocumentItem::new(
                    uri.clone(),
                    FileKind::Puzzles,
                    answer.version,
                    answer.buffer.to_text(),
                );
                self.open_document(session, item);
                return self.recheck_test_file_at_path(session, old_test.as_deref());
            }
        };
        if new_test != old_test {
            answer.test = new_test.clone();
            self.recheck_test_file_at_path(session, old_test.as_deref());
            self.recheck_test_file_at_path(session, new_test.as_deref());
        }
    }

    /// `disk_text` is present for a test that is not open and can be read.
    fn refresh_puzzle_file(
        &mut self,
        session: &mut Session,
        uri: &Uri,
        role: DocumentRole,
        disk_text: Option<String>,
    ) {
        let Some(file) = self.puzzles.get_mut(uri) else { return };
        let Some(snapshot) = &file.snapshot else {
            file.needs_refresh = true;
            return;
        };
        let document = &snapshot.document;
        match (role, snapshot.version) {
            (_, None) if disk_text.is_none_or(|text| text != document.buffer().to_text()) => {
                let path = snapshot.path.clone().unwrap_or_default();
                self.load_unopened_test(session, uri, path)
            }
            (DocumentRole::Puzzles(context), _) => {
                self.apply_options_and_recorded_answers(session, uri, context)
            }
            (_, Some(version)) => {
                let item = TextDocumentItem::new(
                    uri.clone(),
                    document.kind(),
                    version,
                    document.buffer().to_text(),
                );
                self.open_document(session, item);
                self.schedule_verdict_publication(session, uri.clone());
            }
            (_, None) => {}
        }
    }

    fn apply_options_and_recorded_answers(
        &mut self,
        session: &mut Session,
        uri: &Uri,
        context: DiskContext,
    ) {
        let Some(file) = self.puzzles.get_mut(uri) else { return };
        let has_new_answers = file.answers_on_disk != context.recorded;
        file.answers_on_disk = context.recorded;
        file.config_error = context.config_error;
        // While the settings have an error, the file keeps its last options.
        if let Some(options) = context.options
            && let Some(snapshot) = file.snapshot.take_if(|old| *old.document.options() != options)
        {
            session
                .run_file_job(uri, file.id, move || jobs::reparse_with_options(snapshot, options));
            session.outbox.request_semantic_tokens_refresh(session.support);
            self.schedule_verdict_publication(session, uri.clone());
        } else if has_new_answers {
            self.recheck_file(session, uri);
        }
    }
}

/// Whether a change of the path `changed` may concern the open file at `open_path`. Answer files and
/// tests are in its directory or in a sibling of that.
fn may_affect_file(changed: &Path, open_path: &Path) -> bool {
    let grandparent = open_path.ancestors().nth(2);
    let is_near = changed.ancestors().take(3).any(|ancestor| Some(ancestor) == grandparent);
    is_near
        || grandparent.is_none()
        || open_path.starts_with(changed)
        || changed.ends_with(SETTINGS_FILE)
}
