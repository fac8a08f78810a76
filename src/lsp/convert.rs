//! Converts between byte offsets and the protocol's positions, ranges and diagnostics.

use std::sync::Arc;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tower_lsp::lsp_types::{Position, Range, TextEdit};

use super::capabilities::ClientSupport;
use super::uri::Uri;
use crate::analysis::ReportedDiagnostic;
use crate::analysis::document::{
    Document, DocumentSection, LineColumn, PositionCursor, TextBuffer,
};
use crate::diagnostic::{Edit, MAX_DIAGNOSTICS, Severity, Span};

/// JSON text. A large reply is serialized by the job that computes it, off the event loop.
pub type Json = Box<RawValue>;

pub fn to_json(value: &impl Serialize) -> Json {
    serde_json::value::to_raw_value(value).unwrap_or_default()
}

/// Serializes `elements` as a JSON array without collecting them.
pub fn to_json_array<T: Serialize>(elements: impl Iterator<Item = T>) -> Json {
    struct LazyArray<I>(std::cell::RefCell<I>);
    impl<I: Iterator<Item: Serialize>> Serialize for LazyArray<I> {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(&mut *self.0.borrow_mut())
        }
    }
    to_json(&LazyArray(elements.into()))
}

#[derive(Serialize)]
pub struct LspLocation<'a> {
    pub uri: &'a Uri,
    pub range: Range,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LspDiagnostic<'a> {
    range: Range,
    severity: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'a str>,
    source: &'static str,
    message: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_information: Vec<RelatedInformation<'a>>,
}

#[derive(Serialize)]
struct RelatedInformation<'a> {
    location: LspLocation<'a>,
    message: String,
}

/// A document's text, with the client's position encoding and capabilities.
#[derive(Clone, Copy)]
pub struct DocumentView<'a> {
    pub uri: &'a Uri,
    pub buffer: &'a TextBuffer,
    pub support: ClientSupport,
}

pub fn to_line_column(position: Position) -> LineColumn {
    LineColumn { line: position.line, column: position.character }
}

fn to_lsp_position(line_column: LineColumn) -> Position {
    Position::new(line_column.line, line_column.column)
}

/// Converts the spans of one entry to ranges. It is fastest for spans in ascending order.
pub struct RangeConverter<'e>(PositionCursor<'e>);

impl RangeConverter<'_> {
    pub fn span_to_lsp_range(&mut self, span: Span) -> Range {
        Range::new(
            to_lsp_position(self.0.seek_to_offset(span.start as usize)),
            to_lsp_position(self.0.seek_to_offset(span.end as usize)),
        )
    }
}

impl<'a> DocumentView<'a> {
    pub fn position_to_offset(&self, position: Position) -> usize {
        self.buffer.position_to_offset(to_line_column(position), self.support.encoding)
    }

    pub fn range_to_span(&self, range: Range) -> Span {
        let start = self.position_to_offset(range.start);
        let end = self.position_to_offset(range.end);
        Span::new(start.min(end), start.max(end))
    }

    pub fn offset_to_position(&self, offset: usize) -> Position {
        to_lsp_position(self.buffer.offset_to_position(offset, self.support.encoding))
    }

    pub fn span_to_lsp_range(&self, span: Span) -> Range {
        Range::new(
            self.offset_to_position(span.start as usize),
            self.offset_to_position(span.end as usize),
        )
    }

    /// Returns a converter for `entry`, which starts at the byte offset `start`.
    pub fn create_range_converter<'e>(
        &self,
        start: usize,
        entry: &'e DocumentSection,
    ) -> RangeConverter<'e> {
        let encoding = self.support.encoding;
        RangeConverter(PositionCursor::new(
            &entry.text,
            self.buffer.offset_to_position(start, encoding),
            encoding,
        ))
    }

    /// Yields the start offset, the entry and a range converter for each puzzle of `document`.
    pub fn iter_puzzles_with_range_converters<'e>(
        self,
        document: &'e Document,
    ) -> impl Iterator<Item = (usize, &'e Arc<DocumentSection>, RangeConverter<'e>)> + use<'a, 'e>
    {
        // An entry usually starts where the previous one ends, which saves a search of the rope.
        let encoding = self.support.encoding;
        let mut previous_end_offset = 0;
        let mut previous_end_position = LineColumn::default();
        document.iter_puzzles_in_span(document.full_span()).map(move |(start, entry)| {
            let origin = if previous_end_offset == start {
                previous_end_position
            } else {
                self.buffer.offset_to_position(start, encoding)
            };
            let create_cursor = || PositionCursor::new(&entry.text, origin, encoding);
            previous_end_offset = start + entry.text.len();
            previous_end_position = create_cursor().seek_to_offset(entry.text.len());
            (start, entry, RangeConverter(create_cursor()))
        })
    }

    pub fn convert_edits(&self, edits: impl IntoIterator<Item = Edit>) -> Vec<TextEdit> {
        edits
            .into_iter()
            .map(|edit| TextEdit::new(self.span_to_lsp_range(edit.span), edit.text))
            .collect()
    }

    /// Builds an error diagnostic without a rule code.
    pub fn build_error_diagnostic(&self, span: Span, message: &'a str) -> LspDiagnostic<'a> {
        let range = self.span_to_lsp_range(span);
        LspDiagnostic {
            range,
            severity: 1,
            code: None,
            source: "snake",
            message,
            related_information: Vec::new(),
        }
    }

    pub fn convert_diagnostic(
        &self,
        ReportedDiagnostic { severity, diagnostic }: &'a ReportedDiagnostic,
    ) -> LspDiagnostic<'a> {
        let mut converted = self.build_error_diagnostic(diagnostic.span, &diagnostic.message);
        converted.code = Some(diagnostic.code.name());
        converted.severity = if *severity == Severity::Error { 1 } else { 2 };
        if self.support.related_information {
            let labels = diagnostic
                .labels
                .iter()
                .map(|(span, message)| (self.span_to_lsp_range(*span), message.clone()));
            let footnotes = diagnostic.format_note_and_help().map(|text| (converted.range, text));
            let to_related_information = |(range, message)| RelatedInformation {
                location: LspLocation { uri: self.uri, range },
                message,
            };
            converted.related_information =
                labels.chain(footnotes).map(to_related_information).collect();
        }
        converted
    }

    /// Builds the workspace edit that applies `edits` to this `version` of the document.
    pub fn build_workspace_edit(&self, version: Option<i32>, edits: Vec<Edit>) -> Value {
        let edits = self.convert_edits(edits);
        if !self.support.versioned_edits {
            return json!({ "changes": { self.uri.as_str(): edits } });
        }
        let document = json!({ "uri": self.uri, "version": version });
        json!({ "documentChanges": [{ "textDocument": document, "edits": edits }] })
    }

    /// Serializes `failures`, then `diagnostics` with errors first. The diagnostic that counts the
    /// omitted ones stays last. Returns `None` if both are empty.
    pub fn serialize_diagnostics(
        &self,
        failures: &'a [String],
        diagnostics: &'a [ReportedDiagnostic],
    ) -> Option<Json> {
        let mut ordered: Vec<(usize, &ReportedDiagnostic)> =
            diagnostics.iter().enumerate().collect();
        ordered.sort_by_key(|&(index, reported)| (index >= MAX_DIAGNOSTICS, reported.severity));
        let is_empty = failures.is_empty() && diagnostics.is_empty();
        let failures =
            failures.iter().map(|failure| self.build_error_diagnostic(Span::empty_at(0), failure));
        let converted = ordered.into_iter().map(|(_, reported)| self.convert_diagnostic(reported));
        (!is_empty).then(|| to_json_array(failures.chain(converted)))
    }
}
