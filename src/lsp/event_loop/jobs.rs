//! The work on open files that is too slow for the event loop.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::params::TextDocumentItem;
use super::session::{FileResult, OpenFileCheckResult, RefreshedFile};
use crate::analysis::document::{Document, TextBuffer};
use crate::analysis::{AnalysisOptions, FileKind};
use crate::lsp::capabilities::ClientSupport;
use crate::lsp::diagnostics::DiagnosticPublication;
use crate::lsp::disk::{DiskContext, DiskReader, DocumentRole};
use crate::lsp::file::{
    ContentChange, OpenAnswer, apply_content_changes_to_document, quick_solve_until_timeout,
};
use crate::lsp::snapshot::Snapshot;
use crate::lsp::uri::Uri;
use crate::lsp::watch::{PollGroup, Poller};
use crate::workspace::load_file;

/// Timeout for solving while a file loads; remaining puzzles get a job each.
const LOAD_SOLVE_TIMEOUT: Duration = Duration::from_millis(500);

/// Returns the job that loads `item`. `open_paths` lists the other open files.
pub fn create_open_document_job(
    item: TextDocumentItem,
    mut open_paths: Vec<PathBuf>,
    support: ClientSupport,
) -> impl FnOnce() -> FileResult + use<> {
    move || {
        let kind = item.detect_kind();
        let is_declared = item.has_answer_language_id();
        let TextDocumentItem { uri, version, text, .. } = item;
        let path = uri.to_file_path();
        open_paths.extend(path.clone());
        let to_answer = |test| {
            let path = uri.to_file_path().unwrap_or_default();
            let buffer = TextBuffer::new(&text);
            FileResult::IsAnswer(OpenAnswer { path, test, buffer, version, is_declared })
        };
        let context = match path
            .map(|path| DiskReader::new(open_paths).classify_file_and_load_context(&path))
        {
            Some(DocumentRole::Answer(test)) => return to_answer(test),
            Some(DocumentRole::Puzzles(_)) if is_declared => return to_answer(None),
            Some(DocumentRole::Settings) => return FileResult::IsSettings,
            Some(DocumentRole::Puzzles(context)) => context,
            None => DiskContext::default(),
        };
        parse_and_quick_solve(uri, Some(version), text, kind, context, support)
    }
}

/// Returns the job that loads the test at `path` from disk.
pub fn create_load_test_job(
    uri: Uri,
    path: PathBuf,
    support: ClientSupport,
) -> impl FnOnce() -> FileResult + use<> {
    move || {
        let Some(text) = read_text(&path) else { return FileResult::IsUnreadable };
        let context = DiskReader::new(Vec::new()).read_options_and_recorded_answers(&path);
        parse_and_quick_solve(uri, None, text, FileKind::from_path(&path), context, support)
    }
}

fn read_text(path: &Path) -> Option<String> {
    load_file(path).ok().map(|file| file.decode_text().text.into_owned())
}

fn parse_and_quick_solve(
    uri: Uri,
    version: Option<i32>,
    text: String,
    kind: FileKind,
    context: DiskContext,
    support: ClientSupport,
) -> FileResult {
    let document = Document::new(&text, kind, context.options.clone().unwrap_or_default());
    drop(text);
    let snapshot = Snapshot {
        path: uri.to_file_path(),
        uri,
        version,
        document: document.into(),
        recorded: Arc::default(),
        siblings: Arc::default(),
        report: None,
        support,
        shows_hints: false,
    };
    quick_solve_snapshot_until_timeout(snapshot, Some(context))
}

fn quick_solve_snapshot_until_timeout(
    mut snapshot: Snapshot,
    context: Option<DiskContext>,
) -> FileResult {
    let unsolved =
        quick_solve_until_timeout(Arc::make_mut(&mut snapshot.document), LOAD_SOLVE_TIMEOUT);
    FileResult::Parsed(snapshot, unsolved, context)
}

/// Reads the role of each of `files`, and has `poller` follow every path that the roles depend on.
pub fn classify_files_and_watch_dependencies(
    files: Vec<(Uri, PathBuf)>,
    open_paths: Vec<PathBuf>,
    unopened_tests: &HashSet<Uri>,
    poller: &Poller,
) -> Vec<RefreshedFile> {
    loop {
        let mut reader = DiskReader::new(open_paths.clone());
        let read_file = |(uri, path): &(Uri, PathBuf)| {
            let (role, disk_text) = if unopened_tests.contains(uri) {
                (
                    DocumentRole::Puzzles(reader.read_options_and_recorded_answers(path)),
                    read_text(path),
                )
            } else {
                (reader.classify_file_and_load_context(path), None)
            };
            RefreshedFile { uri: uri.clone(), role, disk_text }
        };
        let results = files.iter().map(read_file).collect();
        // A path that was not polled yet may have changed since it was read.
        if !poller.replace_polled_path_group(PollGroup::OpenFiles, reader.into_dependencies()) {
            return results;
        }
    }
}

pub fn apply_text_changes_and_solve(
    mut snapshot: Snapshot,
    changes: &[ContentChange],
) -> FileResult {
    apply_content_changes_to_document(
        Arc::make_mut(&mut snapshot.document),
        changes,
        snapshot.support.encoding,
    );
    quick_solve_snapshot_until_timeout(snapshot, None)
}

/// Parses and solves the text again with `options`.
pub fn reparse_with_options(mut snapshot: Snapshot, options: Arc<AnalysisOptions>) -> FileResult {
    let old_document = &snapshot.document;
    old_document.cancel_searches();
    snapshot.document =
        Document::new(&old_document.buffer().to_text(), old_document.kind(), options).into();
    quick_solve_snapshot_until_timeout(snapshot, None)
}

pub fn compute_snapshot_diagnostics(snapshot: &Snapshot) -> OpenFileCheckResult {
    let document = &snapshot.document;
    let options = document.options();
    if options.needs_route_counts() {
        document
            .iter_puzzles_in_span(document.full_span())
            .for_each(|(_, entry)| entry.precompute_design_rule_results(options));
    }
    let report = snapshot.get_or_build_report();
    let publication = DiagnosticPublication::new(snapshot.as_view(), snapshot.version, &report);
    let answer_publications =
        DiagnosticPublication::from_answer_reports(&report, &snapshot.recorded, snapshot.support);
    OpenFileCheckResult { report, publication, answer_publications }
}
