//! Requests about the cursor position.

use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::dispatch::{
    PositionParams, RequestContext, Schedule, choose_execution_mode_by_puzzle_size,
    choose_solver_request_execution_mode, find_puzzle_at_lsp_position,
};
use crate::ide::snippets::list_new_puzzle_snippets;
use crate::ide::{self, spans};
use crate::lsp::snapshot::Snapshot;

pub fn choose_hover_execution_mode(file: &Snapshot, params: &Value) -> Schedule {
    let target = find_puzzle_at_lsp_position(file, &params["position"]);
    let is_large = matches!(choose_execution_mode_by_puzzle_size(file, params), Schedule::Pool(_));
    let may_be_slow = target.is_some_and(|target| {
        is_large || ide::hover::does_hover_require_solver(target.entry, target.offset)
    });
    if may_be_slow { choose_solver_request_execution_mode(file, params) } else { Schedule::Inline }
}

pub fn get_hover(
    context: RequestContext,
    PositionParams { position }: PositionParams,
) -> Option<Hover> {
    let file = context.file;
    let target = file.find_puzzle_near_position(position)?;
    let hover = ide::hover::build_hover(
        target.entry,
        target.offset,
        context.get_search_budget(target.entry),
    )?;
    let kind = if file.support.markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let contents =
        HoverContents::Markup(MarkupContent { kind, value: hover.render(file.support.markdown) });
    Some(Hover {
        contents,
        range: Some(file.as_view().span_to_lsp_range(hover.span.shift_by(target.start))),
    })
}

pub fn list_route_or_snake_highlights(
    RequestContext { file, .. }: RequestContext,
    PositionParams { position }: PositionParams,
) -> Vec<DocumentHighlight> {
    let Some(target) = file.find_puzzle_near_position(position) else { return Vec::new() };
    let mut ranges = file.as_view().create_range_converter(target.start, target.entry);
    let to_highlight = |span| DocumentHighlight {
        range: ranges.span_to_lsp_range(span),
        kind: Some(DocumentHighlightKind::TEXT),
    };
    spans::find_route_or_snake_spans(target.entry, target.offset)
        .into_iter()
        .map(to_highlight)
        .collect()
}

pub fn list_completions(
    RequestContext { file, .. }: RequestContext,
    PositionParams { position }: PositionParams,
) -> Vec<CompletionItem> {
    let view = file.as_view();
    let to_completion_item = |snippet: ide::snippets::Snippet| CompletionItem {
        label: snippet.dialect.to_string(),
        kind: Some(CompletionItemKind::SNIPPET),
        detail: Some(format!("A puzzle to start from ({})", snippet.dialect.contest_name())),
        documentation: Some(Documentation::String(snippet.dialect.file_format().sample.to_owned())),
        insert_text_mode: Some(InsertTextMode::AS_IS),
        text_edit: Some(
            TextEdit::new(view.span_to_lsp_range(snippet.replaces), snippet.text).into(),
        ),
        ..Default::default()
    };
    list_new_puzzle_snippets(&file.document, view.position_to_offset(position))
        .into_iter()
        .map(to_completion_item)
        .collect()
}
