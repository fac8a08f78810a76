//! The state of one open file, and how edits apply to it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::Deserialize;
use tower_lsp::lsp_types::{Position, Range};

use super::convert::to_line_column;
use super::diagnostics::DiagnosticSource;
use super::event::{Event, PendingRequest};
use super::snapshot::{AnswerDocument, Snapshot};
use super::uri::Uri;
use crate::analysis::RecordedAnswers;
use crate::analysis::document::{Document, DocumentSection, PositionEncoding, TextBuffer};
use crate::workspace::ConfigError;

/// Work on more text than this goes to the pool.
pub const MAX_INLINE_BYTES: usize = 32 << 10;
/// With more changes than this at once, parsing the whole text again is faster.
const MAX_SEPARATE_CHANGES: usize = 64;

pub struct OpenFile {
    /// Distinguishes its job results from those for an earlier file with the same URI.
    pub id: u64,
    pub path: Option<PathBuf>,
    /// `None` while a job loads or parses it.
    pub snapshot: Option<Snapshot>,
    /// The events that arrived while `snapshot` was `None`, in order. They block no other file.
    pub deferred_events: VecDeque<Event>,
    /// Requests for hints that wait for a search to end.
    pub deferred_hint_requests: Vec<PendingRequest>,
    /// Its requests that search in the pool: the cancellation flag of each, and its puzzle.
    pub searching_requests: Vec<(Arc<AtomicBool>, Arc<DocumentSection>)>,
    /// Its answer files as they are on disk.
    pub answers_on_disk: RecordedAnswers,
    pub config_error: Option<ConfigError>,
    pub check_state: JobState,
    /// It was busy when the open files were last refreshed.
    pub needs_refresh: bool,
}

/// An answer file that is open in the editor. Its `buffer` overrides the content on disk.
pub struct OpenAnswer {
    pub path: PathBuf,
    pub test: Option<PathBuf>,
    pub buffer: TextBuffer,
    pub version: i32,
    /// The editor opened it as an answer file, so it stays one without a test.
    pub is_declared: bool,
}

impl OpenAnswer {
    pub fn to_document(&self, uri: &Uri) -> AnswerDocument {
        let Self { path, buffer, version, .. } = self;
        AnswerDocument {
            uri: uri.clone(),
            path: path.clone(),
            buffer: buffer.clone(),
            version: *version,
        }
    }
}

/// The state of a pool job of which at most one instance runs at a time.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum JobState {
    #[default]
    Idle,
    Running,
    /// Its input has changed since it started, so it has to run again.
    Outdated,
}

impl OpenFile {
    pub fn new(id: u64, path: Option<PathBuf>) -> Self {
        Self {
            id,
            path,
            snapshot: None,
            deferred_events: VecDeque::new(),
            deferred_hint_requests: Vec::new(),
            searching_requests: Vec::new(),
            answers_on_disk: RecordedAnswers::default(),
            config_error: None,
            check_state: JobState::Idle,
            needs_refresh: false,
        }
    }

    pub fn to_diagnostic_source(&self, uri: &Uri) -> DiagnosticSource {
        self.path
            .clone()
            .map_or_else(|| DiagnosticSource::Unsaved(uri.clone()), DiagnosticSource::File)
    }

    pub fn cancel_all_searches(&mut self) {
        for (cancelled, _) in self.searching_requests.drain(..) {
            cancelled.store(true, Ordering::Relaxed);
        }
    }

    /// Cancels the requests whose puzzle has left the document. Any other request is still answered,
    /// for the text that it was sent for.
    pub fn cancel_requests_for_removed_puzzles(&mut self) {
        self.searching_requests.retain(|(cancelled, entry)| {
            cancelled.fetch_or(entry.is_search_cancelled(), Ordering::Relaxed);
            // The flag is also set once a request has been answered.
            !cancelled.load(Ordering::Relaxed)
        });
    }
}

#[derive(Deserialize)]
pub struct ContentChange {
    range: Option<Range>,
    text: String,
}

impl ContentChange {
    /// Returns the byte range of `buffer` that the change replaces, and the replacement text.
    fn resolve_edit(
        &self,
        buffer: &TextBuffer,
        encoding: PositionEncoding,
    ) -> (std::ops::Range<usize>, String) {
        let range =
            self.range.unwrap_or(Range::new(Position::new(0, 0), Position::new(u32::MAX, 0)));
        buffer.convert_to_byte_range_edit(
            to_line_column(range.start),
            to_line_column(range.end),
            &self.text,
            encoding,
        )
    }

    pub fn apply_to(&self, buffer: &mut TextBuffer, encoding: PositionEncoding) {
        let (bytes, text) = self.resolve_edit(buffer, encoding);
        buffer.replace_range(bytes, &text);
    }
}

/// Applies the leading `changes` that each parse at most `MAX_INLINE_BYTES`, and returns the rest.
pub fn apply_leading_small_text_changes(
    document: &mut Document,
    mut changes: Vec<ContentChange>,
    encoding: PositionEncoding,
) -> Vec<ContentChange> {
    let try_apply = |change: &&ContentChange| {
        change.text.len() <= MAX_INLINE_BYTES && {
            let (bytes, text) = change.resolve_edit(document.buffer(), encoding);
            document.try_replace_within_reparse_limit(bytes, &text, MAX_INLINE_BYTES).is_some()
        }
    };
    if changes.len() > MAX_SEPARATE_CHANGES {
        return changes;
    }
    let applied_count = changes.iter().take_while(try_apply).count();
    changes.split_off(applied_count)
}

pub fn apply_content_changes_to_document(
    document: &mut Document,
    changes: &[ContentChange],
    encoding: PositionEncoding,
) {
    if let [change] = changes {
        let (bytes, text) = change.resolve_edit(document.buffer(), encoding);
        document.replace_range(bytes, &text);
    } else {
        let mut buffer = document.buffer().clone();
        changes.iter().for_each(|change| change.apply_to(&mut buffer, encoding));
        document.replace_text_and_reparse(buffer);
    }
}

/// Runs a quick search for each new puzzle until `timeout` elapses, and returns the unsolved
/// entries.
pub fn quick_solve_until_timeout(
    document: &mut Document,
    timeout: Duration,
) -> Vec<Arc<DocumentSection>> {
    let budget = document.options().budget;
    let start_time = Instant::now();
    let mut entries = document.take_unsolved_sections();
    entries.retain(|entry| {
        !entry.is_search_cancelled()
            && (start_time.elapsed() > timeout || !entry.try_quick_solve(budget))
    });
    entries
}
