//! An immutable view of one open file. A clone is cheap, and can be sent to another thread.

use std::path::PathBuf;
use std::sync::Arc;

use tower_lsp::lsp_types::Position;

use super::capabilities::ClientSupport;
use super::convert::DocumentView;
use super::uri::Uri;
use crate::analysis::document::{Document, DocumentSection, TextBuffer};
use crate::analysis::{DirectoryIndex, FileContext, FileReport, RecordedAnswers};
use crate::workspace::get_file_name;

/// Labels on more unsolvable puzzles than this would make a long list slow to send.
pub const MAX_LABELLED: usize = 50;

#[derive(Clone)]
pub struct Snapshot {
    pub uri: Uri,
    pub path: Option<PathBuf>,
    /// `None` for a test that was read from disk, because its answer file is open.
    pub version: Option<i32>,
    pub document: Arc<Document>,
    pub recorded: Arc<RecordedAnswers>,
    pub siblings: Arc<DirectoryIndex>,
    /// The last report, unless something has changed since.
    pub report: Option<Arc<FileReport>>,
    pub support: ClientSupport,
    pub shows_hints: bool,
}

/// An answer file that is open in the editor.
pub struct AnswerDocument {
    pub uri: Uri,
    pub path: PathBuf,
    pub buffer: TextBuffer,
    pub version: i32,
}

/// The puzzle that a request is about.
#[derive(Clone, Copy)]
pub struct TargetPuzzle<'a> {
    pub index: usize,
    pub entry: &'a Arc<DocumentSection>,
    /// The byte offset of `entry` in the document.
    pub start: usize,
    /// The byte offset of the request's position in the text of `entry`.
    pub offset: usize,
}

impl Snapshot {
    pub fn as_view(&self) -> DocumentView<'_> {
        DocumentView { uri: &self.uri, buffer: self.document.buffer(), support: self.support }
    }

    pub fn find_puzzle_near_position(&self, position: Position) -> Option<TargetPuzzle<'_>> {
        let offset = self.as_view().position_to_offset(position);
        let (index, start, entry) = self.document.find_puzzle_near_offset(offset)?;
        Some(TargetPuzzle { index, entry, start, offset: offset - start })
    }

    pub fn get_or_build_report(&self) -> Arc<FileReport> {
        let siblings = self.path.as_deref().map(|path| (get_file_name(path), &*self.siblings));
        let context = FileContext {
            recorded_answers: &self.recorded,
            siblings,
            majority_dialect: self.siblings.majority_dialect,
            max_labelled: MAX_LABELLED,
            ..FileContext::new(self.document.kind(), self.document.options())
        };
        self.report.clone().unwrap_or_else(|| self.document.build_diagnostic_report(context).into())
    }
}
