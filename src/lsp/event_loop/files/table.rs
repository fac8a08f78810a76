//! The state of the open documents, and lookups in it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::DirectoryIndex;
use crate::lsp::event::Event;
use crate::lsp::event_loop::params::find_document_uri;
use crate::lsp::file::{JobState, OpenAnswer, OpenFile};
use crate::lsp::snapshot::{AnswerDocument, Snapshot};
use crate::lsp::uri::Uri;
use crate::workspace::ConfigError;

#[derive(Default)]
pub struct OpenFiles {
    pub puzzles: HashMap<Uri, OpenFile>,
    pub(super) answers: HashMap<Uri, OpenAnswer>,
    /// The entries of `puzzles` that were read from disk because an answer file of theirs is open.
    pub(super) unopened_tests: HashSet<Uri>,
    /// Such tests that could not be read since the last change on disk.
    pub(super) unreadable_tests: HashSet<PathBuf>,
    pub(super) siblings: HashMap<PathBuf, Arc<DirectoryIndex>>,
    /// The files with a search that has ended since their diagnostics were published.
    pub(super) newly_solved: HashSet<Uri>,
    /// Messages whose file is no longer busy.
    pub(super) resumed_events: VecDeque<Event>,
    /// Files whose diagnostics the workspace scan has to publish again.
    pub(super) released_paths: Vec<PathBuf>,
    pub(super) refresh_state: JobState,
    pub(super) last_id: u64,
}

impl OpenFiles {
    /// Returns `event`, unless it has to wait for a job on its file.
    pub fn defer_event_if_file_busy(&mut self, event: Event) -> Option<Event> {
        let params = match &event {
            Event::Request(request) => &request.params,
            Event::Notification { params, .. } => params,
            _ => return Some(event),
        };
        let file = find_document_uri(params).and_then(|uri| self.puzzles.get_mut(&uri));
        let Some(busy_file) = file.filter(|file| file.snapshot.is_none()) else {
            return Some(event);
        };
        busy_file.deferred_events.push_back(event);
        None
    }

    pub fn pop_resumed_event(&mut self) -> Option<Event> {
        self.resumed_events.pop_front()
    }

    pub fn take_closed_paths_to_rescan(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.released_paths)
    }

    pub fn iter_config_errors(&self) -> impl Iterator<Item = &ConfigError> {
        self.puzzles.values().filter_map(|file| file.config_error.as_ref())
    }

    /// The URI of the puzzle file at `path`, if it is open or was read for its answer file.
    pub(super) fn find_puzzle_uri_by_path(&self, path: &Path) -> Option<Uri> {
        let (uri, _) = self.puzzles.iter().find(|(_, file)| file.path.as_deref() == Some(path))?;
        Some(uri.clone())
    }

    pub fn contains_path(&self, path: &Path) -> bool {
        self.find_puzzle_uri_by_path(path).is_some()
    }

    /// The paths of the puzzle files that the editor has open.
    pub fn list_open_puzzle_paths(&self) -> Vec<PathBuf> {
        let open_files = self.puzzles.iter().filter(|(uri, _)| !self.unopened_tests.contains(uri));
        open_files.filter_map(|(_, file)| file.path.clone()).collect()
    }

    /// The open answer file with this `uri`, and its test.
    pub fn find_answer_document_and_test(&self, uri: &Uri) -> Option<(AnswerDocument, Snapshot)> {
        let answer = self.answers.get(uri)?;
        let test = self.puzzles.get(&self.find_puzzle_uri_by_path(answer.test.as_ref()?)?)?;
        Some((answer.to_document(uri), test.snapshot.clone()?))
    }

    pub fn list_answer_documents(&self) -> Vec<AnswerDocument> {
        self.answers.iter().map(|(uri, answer)| answer.to_document(uri)).collect()
    }
}
