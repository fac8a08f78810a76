//! The diagnostics that the editor is showing, and where each list came from.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::Serialize;
use serde_json::value::RawValue;

use super::capabilities::ClientSupport;
use super::convert::{DocumentView, Json, to_json, to_json_array};
use super::outbox::Outbox;
use super::uri::Uri;
use crate::analysis::document::TextBuffer;
use crate::analysis::{FileReport, RecordedAnswers};
use crate::workspace::ConfigError;

/// The diagnostics for one document.
pub struct DiagnosticPublication {
    pub uri: Uri,
    pub version: Option<i32>,
    /// `None` if it has none.
    pub diagnostics: Option<Json>,
}

impl DiagnosticPublication {
    pub fn new(view: DocumentView, version: Option<i32>, report: &FileReport) -> Self {
        let diagnostics = view.serialize_diagnostics(&report.failures, &report.diagnostics);
        Self { uri: view.uri.clone(), version, diagnostics }
    }

    pub fn from_text(uri: Uri, text: &str, support: ClientSupport, report: &FileReport) -> Self {
        Self::new(DocumentView { uri: &uri, buffer: &TextBuffer::new(text), support }, None, report)
    }

    pub fn from_config_error(error: &ConfigError, support: ClientSupport) -> Option<Self> {
        let uri = Uri::from_path(&error.path)?;
        let buffer = TextBuffer::new(&error.text);
        let view = DocumentView { uri: &uri, buffer: &buffer, support };
        let diagnostics = Some(to_json(&[view.build_error_diagnostic(error.span, &error.message)]));
        Some(Self { uri, version: None, diagnostics })
    }

    /// Builds a publication for each answer file that has diagnostics in `report`.
    pub fn from_answer_reports(
        report: &FileReport,
        recorded: &RecordedAnswers,
        support: ClientSupport,
    ) -> Vec<(PathBuf, Self)> {
        let with_diagnostics = recorded
            .files
            .iter()
            .zip(&report.answer_file_reports)
            .filter(|(_, answer_report)| !answer_report.diagnostics.is_empty());
        let publications = with_diagnostics.filter_map(|(file, answer_report)| {
            let uri = Uri::from_path(&file.path)?;
            let text = file.text.as_ref().ok()?;
            Some((file.path.clone(), Self::from_text(uri, text, support, answer_report)))
        });
        publications.collect()
    }
}

/// The origin of a list of diagnostics. A test is the source for its answer files too.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DiagnosticSource {
    File(PathBuf),
    /// A document that is not on disk.
    Unsaved(Uri),
    Settings,
}

/// A document shows the diagnostics of all its sources: two tests may share one answer file.
#[derive(Default)]
pub struct DiagnosticStore {
    /// The documents that each source has published to.
    uris_by_source: HashMap<DiagnosticSource, Vec<Uri>>,
    diagnostics_by_uri: HashMap<Uri, BTreeMap<DiagnosticSource, Json>>,
}

impl DiagnosticStore {
    /// Replaces all that `source` has published.
    pub fn publish_diagnostics(
        &mut self,
        outbox: &Outbox,
        source: &DiagnosticSource,
        publications: Vec<DiagnosticPublication>,
    ) {
        let old_uris = self.uris_by_source.remove(source).unwrap_or_default();
        let new_uris: Vec<Uri> = publications.iter().map(|new| new.uri.clone()).collect();
        // Cleared first, as the editor may take two spellings for one document.
        for uri in old_uris.into_iter().filter(|uri| !new_uris.contains(uri)) {
            self.store_and_send_document_diagnostics(
                outbox,
                source,
                DiagnosticPublication { uri, version: None, diagnostics: None },
            );
        }
        for publication in publications {
            self.store_and_send_document_diagnostics(outbox, source, publication);
        }
        if !new_uris.is_empty() {
            self.uris_by_source.insert(source.clone(), new_uris);
        }
    }

    /// Publishes for every version of an open document, and for other documents only on a change.
    fn store_and_send_document_diagnostics(
        &mut self,
        outbox: &Outbox,
        source: &DiagnosticSource,
        publication: DiagnosticPublication,
    ) {
        let DiagnosticPublication { uri, version, diagnostics } = publication;
        let by_source = self.diagnostics_by_uri.entry(uri.clone()).or_default();
        let old_diagnostics = by_source.remove(source);
        let is_changed = old_diagnostics.as_deref().map(RawValue::get)
            != diagnostics.as_deref().map(RawValue::get);
        by_source.extend(diagnostics.map(|diagnostics| (source.clone(), diagnostics)));
        if is_changed || version.is_some() {
            send_diagnostics(outbox, &uri, version, by_source);
        }
        if by_source.is_empty() {
            self.diagnostics_by_uri.remove(&uri);
        }
    }
}

fn send_diagnostics(
    outbox: &Outbox,
    uri: &Uri,
    version: Option<i32>,
    by_source: &BTreeMap<DiagnosticSource, Json>,
) {
    #[derive(Serialize)]
    struct Params<'a> {
        uri: &'a Uri,
        #[serde(skip_serializing_if = "Option::is_none")]
        version: Option<i32>,
        diagnostics: &'a RawValue,
    }
    let merged;
    let diagnostics = match by_source.first_key_value() {
        Some((_, only)) if by_source.len() == 1 => only,
        _ => {
            let parse_array =
                |array| serde_json::from_str::<Vec<&RawValue>>(array).unwrap_or_default();
            // A test has published to this document, so it is an answer file. Its diagnostics as a
            // puzzle file are stale, even if its role has not been derived again yet.
            let own_source = uri.to_file_path().map(DiagnosticSource::File);
            let current_arrays =
                by_source.iter().filter(|&(source, _)| Some(source) != own_source.as_ref());
            merged = to_json_array(current_arrays.flat_map(|(_, array)| parse_array(array.get())));
            &merged
        }
    };
    outbox.notify("textDocument/publishDiagnostics", &Params { uri, version, diagnostics });
}
