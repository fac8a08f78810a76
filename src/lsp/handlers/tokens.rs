//! Semantic tokens: of a file, of a range, or as a delta from an earlier response.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::Position;

use super::dispatch::{RangeParams, RequestContext, WholeFileParams};
use crate::analysis::document::DocumentSection;
use crate::diagnostic::Span;
use crate::ide::spans;
use crate::lsp::snapshot::Snapshot;

const NUMBERS_PER_TOKEN: usize = 5;

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum TokensResponse {
    Full {
        #[serde(skip_serializing_if = "Option::is_none")]
        result_id: Option<String>,
        data: Vec<u32>,
    },
    Delta {
        result_id: String,
        edits: [TokensEdit; 1],
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TokensEdit {
    start: usize,
    delete_count: usize,
    data: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeltaParams {
    previous_result_id: String,
}

/// An entry with its byte offset in the document.
type EntryAtOffset<'a> = (usize, &'a Arc<DocumentSection>);

/// Encodes the tokens of `entries` that intersect `span`, each relative to the previous one.
fn encode_semantic_tokens<'a>(
    file: &Snapshot,
    entries: impl Iterator<Item = EntryAtOffset<'a>>,
    span: Span,
) -> Vec<u32> {
    let mut data = Vec::new();
    let mut previous_start = Position::default();
    for (start, entry) in entries {
        let mut ranges = file.as_view().create_range_converter(start, entry);
        let tokens = spans::collect_semantic_tokens(entry);
        entry.token_count.get_or_init(|| tokens.len() as u32);
        for (token_span, token) in tokens
            .into_iter()
            .filter(|(token_span, _)| token_span.shift_by(start).overlaps_or_touches(span))
        {
            let range = ranges.span_to_lsp_range(token_span);
            let base_character =
                if range.start.line == previous_start.line { previous_start.character } else { 0 };
            let length = range.end.character - range.start.character;
            data.extend([
                range.start.line - previous_start.line,
                range.start.character - base_character,
                length,
                token as u32,
                0,
            ]);
            previous_start = range.start;
        }
    }
    data
}

/// Returns the length of the encoded tokens of `entries`.
fn compute_encoded_tokens_len(entries: &[EntryAtOffset]) -> usize {
    let count_tokens = |(_, entry): &EntryAtOffset| {
        *entry.token_count.get_or_init(|| spans::collect_semantic_tokens(entry).len() as u32)
            as usize
    };
    NUMBERS_PER_TOKEN * entries.iter().map(count_tokens).sum::<usize>()
}

/// The id holds all that a delta needs, so the server caches no response.
fn format_semantic_tokens_result_id(file: &Snapshot, len: usize) -> String {
    format!("{}:{len}", file.document.revision())
}

pub fn get_document_semantic_tokens(
    RequestContext { file, .. }: RequestContext,
    _: WholeFileParams,
) -> TokensResponse {
    let whole = file.document.full_span();
    let data = encode_semantic_tokens(file, file.document.iter_sections_in_span(whole), whole);
    TokensResponse::Full {
        result_id: Some(format_semantic_tokens_result_id(file, data.len())),
        data,
    }
}

pub fn get_semantic_tokens_in_range(
    RequestContext { file, .. }: RequestContext,
    RangeParams { range }: RangeParams,
) -> TokensResponse {
    let span = file.as_view().range_to_span(range);
    TokensResponse::Full {
        result_id: None,
        data: encode_semantic_tokens(file, file.document.iter_sections_in_span(span), span),
    }
}

/// Falls back to the full list if no delta from `previous_result_id` can be computed.
pub fn handle_semantic_tokens_delta_request(
    context: RequestContext,
    DeltaParams { previous_result_id }: DeltaParams,
) -> TokensResponse {
    compute_semantic_token_delta(context.file, &previous_result_id)
        .unwrap_or_else(|| get_document_semantic_tokens(context, WholeFileParams {}))
}

/// Every edit parses a section again, so the entries before the first new one, and after the last,
/// are those that the earlier response started and ended with.
fn compute_semantic_token_delta(
    file: &Snapshot,
    previous_result_id: &str,
) -> Option<TokensResponse> {
    let whole = file.document.full_span();
    let entries: Vec<EntryAtOffset> = file.document.iter_sections_in_span(whole).collect();
    let (revision, previous_len) = previous_result_id.split_once(':')?;
    let revision: u64 = revision.parse().ok()?;
    let previous_len: usize = previous_len.parse().ok()?;
    let is_new = |(_, entry): &EntryAtOffset| entry.revision > revision;
    let has_tokens = |&index: &usize| compute_encoded_tokens_len(&entries[index..=index]) > 0;
    let first = entries.iter().position(is_new)?;
    let last = entries.iter().rposition(is_new)?;
    // A token's position is relative to the previous token, so each side needs one more entry.
    let anchor = (0..first).rfind(has_tokens).unwrap_or(first);
    let end = (last + 1..entries.len()).find(has_tokens).map_or(entries.len(), |next| next + 1);
    let prefix_len = compute_encoded_tokens_len(&entries[..first]);
    let suffix_len = compute_encoded_tokens_len(&entries[end..]);
    let data = encode_semantic_tokens(file, entries[anchor..end].iter().copied(), whole)
        .split_off(compute_encoded_tokens_len(&entries[anchor..first]));
    let result_id = format_semantic_tokens_result_id(file, prefix_len + data.len() + suffix_len);
    let delete_count = previous_len.checked_sub(prefix_len + suffix_len)?;
    Some(TokensResponse::Delta {
        result_id,
        edits: [TokensEdit { start: prefix_len, delete_count, data }],
    })
}
