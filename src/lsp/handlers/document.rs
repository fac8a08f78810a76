//! Requests that return one item for each puzzle of a file.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp::lsp_types::{FoldingRange, FoldingRangeKind, Position, Range, TextEdit};

use super::dispatch::{RangeParams, RequestContext, Schedule, WholeFileParams};
use crate::analysis::document::DocumentSection;
use crate::analysis::{FileKind, SourceFile, rewrite};
use crate::diagnostic::{Edit, Span};
use crate::ide::spans;
use crate::lsp::capabilities::SHOW_SOLUTION;
use crate::lsp::convert::{Json, LspLocation, to_json_array};
use crate::lsp::file::MAX_INLINE_BYTES;
use crate::lsp::pool::TaskQueue;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::uri::Uri;
use crate::render::label::PuzzleLabel;
use crate::render::verdict::format_section_verdict_headline;

/// In a file with more puzzles, a lens gets its text when the editor shows it.
const MAX_RESOLVED_LENSES: usize = 1_000;

#[derive(Serialize)]
pub struct CodeLens {
    range: Range,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<LensCommand>,
    /// The document's URI, for `codeLens/resolve`.
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Uri>,
}

#[derive(Serialize)]
struct LensCommand {
    title: String,
    command: &'static str,
    arguments: (Uri, Position),
}

fn build_resolved_lens(uri: &Uri, entry: Option<&DocumentSection>, range: Range) -> CodeLens {
    let title = entry.map(format_section_verdict_headline).unwrap_or_default();
    let command =
        LensCommand { title, command: SHOW_SOLUTION, arguments: (uri.clone(), range.start) };
    CodeLens { range, command: Some(command), data: None }
}

pub fn list_lenses(RequestContext { file, .. }: RequestContext, _: WholeFileParams) -> Json {
    let is_lazy = file.document.puzzle_count() > MAX_RESOLVED_LENSES;
    to_json_array(file.as_view().iter_puzzles_with_range_converters(&file.document).map(
        |(_, entry, mut ranges)| {
            let range = ranges.span_to_lsp_range(entry.section.get_header_span());
            if is_lazy {
                CodeLens { range, command: None, data: Some(file.uri.clone()) }
            } else {
                build_resolved_lens(&file.uri, Some(entry), range)
            }
        },
    ))
}

pub fn resolve_lens(
    RequestContext { file, .. }: RequestContext,
    RangeParams { range }: RangeParams,
) -> CodeLens {
    // After an edit the lens may be on another puzzle's text, and must not show that one's count.
    let target = file
        .find_puzzle_near_position(range.start)
        .filter(|target| target.entry.section.get_header_span().start as usize == target.offset);
    build_resolved_lens(&file.uri, target.map(|target| &**target.entry), range)
}

/// The reply must be a lens even if its document has been closed meanwhile.
pub fn resolve_lens_for_closed_document(uri: Uri, params: &Value) -> CodeLens {
    build_resolved_lens(&uri, None, Range::deserialize(&params["range"]).unwrap_or_default())
}

pub fn choose_inlay_hint_execution_mode(file: &Snapshot, params: &Value) -> Schedule {
    let span = Range::deserialize(&params["range"])
        .map(|range| file.as_view().range_to_span(range))
        .unwrap_or_default();
    let is_pending =
        || file.document.iter_puzzles_in_span(span).any(|(_, entry)| entry.is_solve_pending());
    if !file.shows_hints {
        Schedule::Inline
    } else if !file.support.refreshes_hints && is_pending() {
        // An editor that cannot be told to refresh would show `Solving…` until the next edit.
        Schedule::Deferred
    } else if span.len() > MAX_INLINE_BYTES {
        Schedule::Pool(TaskQueue::Text)
    } else {
        Schedule::Inline
    }
}

pub fn list_inlay_hints(
    RequestContext { file, .. }: RequestContext,
    RangeParams { range }: RangeParams,
) -> Json {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct InlayHint {
        position: Position,
        label: String,
        padding_left: bool,
    }
    let view = file.as_view();
    let span = view.range_to_span(range);
    let puzzles = file.document.iter_puzzles_in_span(span).take_while(|_| file.shows_hints);
    to_json_array(puzzles.filter_map(|(start, entry)| {
        let header = Some(entry.to_located_section(start).header_span())
            .filter(|header| header.overlaps_or_touches(span))?;
        Some(InlayHint {
            position: view.offset_to_position(header.end as usize),
            label: format_section_verdict_headline(entry),
            padding_left: true,
        })
    }))
}

pub fn list_symbols(RequestContext { file, .. }: RequestContext, _: WholeFileParams) -> Json {
    #[derive(Serialize)]
    #[serde(untagged, rename_all_fields = "camelCase")]
    enum PuzzleSymbol<'a> {
        Nested { name: String, detail: String, kind: u32, range: Range, selection_range: Range },
        Flat { name: String, kind: u32, location: LspLocation<'a> },
    }
    let kind = file.support.symbol_kind;
    to_json_array(
        file.as_view().iter_puzzles_with_range_converters(&file.document).enumerate().map(
            |(index, (start, entry, mut ranges))| {
                let name =
                    PuzzleLabel::new(entry.to_located_section(start)).format_title_or_number(index);
                let detail = format_section_verdict_headline(entry);
                let selection_range = ranges.span_to_lsp_range(entry.section.get_header_span());
                let range = ranges.span_to_lsp_range(spans::get_puzzle_span_with_title(entry));
                if file.support.nested_symbols {
                    PuzzleSymbol::Nested { name, detail, kind, range, selection_range }
                } else {
                    let location = LspLocation { uri: &file.uri, range };
                    PuzzleSymbol::Flat { name: format!("{name}: {detail}"), kind, location }
                }
            },
        ),
    )
}

pub fn list_folding_ranges(
    RequestContext { file, .. }: RequestContext,
    _: WholeFileParams,
) -> Json {
    let bodies = file
        .as_view()
        .iter_puzzles_with_range_converters(&file.document)
        .map(|(_, entry, mut ranges)| ranges.span_to_lsp_range(entry.section.get_puzzle_span()));
    to_json_array(bodies.filter(|body| body.start.line < body.end.line).map(|body| FoldingRange {
        start_line: body.start.line,
        end_line: body.end.line,
        kind: Some(FoldingRangeKind::Region),
        ..Default::default()
    }))
}

pub fn format_document(
    RequestContext { file, .. }: RequestContext,
    _: WholeFileParams,
) -> Vec<TextEdit> {
    let document = &file.document;
    let text = document.buffer().to_text();
    if document.kind() == FileKind::Puzzles
        && document.iter_sections_in_span(Span::empty_at(0)).next().is_none()
    {
        return Vec::new();
    }
    // The kind of line end is the editor's to change, so it is kept even under `strict`.
    let edits = rewrite::compute_formatting_edits(
        &SourceFile::new(&text, document.kind()),
        document.options(),
        false,
    );
    let minimize_edit = |edit: Edit| {
        Some(
            Edit::from_diff(edit.span.slice_text(&text), &edit.text)?
                .shift_by(edit.span.start as usize),
        )
    };
    file.as_view().convert_edits(edits.into_iter().filter_map(minimize_edit))
}
