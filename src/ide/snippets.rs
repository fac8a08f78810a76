//! Completion snippets that insert a sample puzzle.

use crate::analysis::document::Document;
use crate::diagnostic::Span;
use crate::syntax::Dialect;

pub struct Snippet {
    pub dialect: Dialect,
    pub text: String,
    /// The typed prefix of the dialect's name.
    pub replaces: Span,
}

/// The snippets for a line between puzzles that is empty, or holds the start of a dialect's name.
pub fn list_new_puzzle_snippets(document: &Document, offset: usize) -> Vec<Snippet> {
    let Some((start, entry)) = document.iter_sections_in_span(Span::empty_at(offset)).next() else {
        return Vec::new();
    };
    let located = entry.to_located_section(start);
    let cursor = offset - start;
    let (before, after) = entry.text.split_at(cursor);
    let prefix = before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start();
    let ends_line = after.split(['\n', '\r']).next().is_none_or(|rest| rest.trim().is_empty());
    let is_in_puzzle =
        entry.section.get_puzzle_span().to_range().contains(&(cursor - prefix.len()));
    let terminator = entry.section.find_terminator_line();
    let is_after_terminator =
        terminator.is_some_and(|terminator| (terminator.span.start as usize) < cursor);
    let is_on_fence = located.fence.is_some() && located.is_last && after.is_empty();
    if !ends_line || is_in_puzzle || is_after_terminator || is_on_fence {
        return Vec::new();
    }
    let has_content = !located.is_first || entry.section.has_puzzle() || terminator.is_some();
    let fixed_dialect = document.options().dialect.or(has_content.then_some(located.dialect()));
    let is_offered = |dialect: &Dialect| {
        dialect.name().starts_with(prefix)
            && fixed_dialect.is_none_or(|fixed_dialect| fixed_dialect == *dialect)
    };
    let build_snippet = |dialect: Dialect| {
        let sample = dialect.file_format().sample;
        let lines = if has_content { sample.trim_end_matches("\n0 0 0\n") } else { sample };
        let margin = located.fence.map_or("", |fence| &fence.margin);
        let text =
            lines.replace('\n', &format!("{}{margin}", document.buffer().detect_line_ending()));
        Snippet { dialect, text, replaces: Span::new(offset - prefix.len(), offset) }
    };
    Dialect::ALL.into_iter().filter(is_offered).map(build_snippet).collect()
}
