//! Quick fixes. Each candidate is applied and reparsed, and offered only if it removes errors.

use super::error::{SyntaxError, SyntaxErrorKind};
use super::lex::{Lexer, detect_line_ending, find_comments, find_enclosing_line};
use super::move_segment::list_segment_move_fixes;
use super::section::{Section, parse_sections};
use super::tile::{Tile, normalize_confusable};
use crate::diagnostic::{Edit, Fix, Span};

/// The maximum number of fixes for one error. A longer menu is not useful.
const MAX_FIXES: usize = 4;
/// The maximum number of bytes parsed to evaluate the candidates for one section.
const MAX_REPARSED_BYTES: usize = 8 << 20;

/// Returns the fixes for `error`, one of the errors of `section`, most likely first.
pub fn find_quick_fixes(text: &str, section: &Section, error: &SyntaxError) -> Vec<Fix> {
    let max_attempts = MAX_REPARSED_BYTES / text.len().max(1) / section.errors.len();
    if max_attempts == 0 {
        return Vec::new();
    }
    let mut complete = Vec::new();
    let mut partial = Vec::new();
    for fix in list_candidate_fixes(text, section, error).into_iter().take(max_attempts) {
        match evaluate_fix_by_reparsing(text, section, error, &fix) {
            _ if fix.safe => return vec![fix],
            FixEffect::Complete => complete.push(fix),
            FixEffect::Partial => partial.push(fix),
            FixEffect::Harmful => {}
        }
        if complete.len() == MAX_FIXES {
            break;
        }
    }
    // If any fix is complete, the partial ones do not address the actual typo.
    partial.truncate(MAX_FIXES);
    if complete.is_empty() { partial } else { complete }
}

/// Returns the edits of the fixes that cannot hide a mistake, for all errors of `section`.
pub fn collect_safe_fix_edits(text: &str, section: &Section) -> Vec<Edit> {
    let is_confusable_error = |error: &&SyntaxError| {
        let is_confusable = |c| c == '…' || normalize_confusable(c).is_some();
        error.kind == SyntaxErrorKind::UnknownTile
            && error.span.slice_text(text).starts_with(is_confusable)
    };
    let candidates = section
        .errors
        .iter()
        .filter(is_confusable_error)
        .flat_map(|error| list_candidate_fixes(text, section, error));
    candidates.filter(|fix| fix.safe).flat_map(|fix| fix.edits).collect()
}

enum FixEffect {
    /// The section has no fatal error left.
    Complete,
    /// It has fewer errors, and none that is new.
    Partial,
    Harmful,
}

fn evaluate_fix_by_reparsing(
    text: &str,
    before: &Section,
    error: &SyntaxError,
    fix: &Fix,
) -> FixEffect {
    let mut protected_spans = before
        .find_title_span()
        .into_iter()
        .chain(find_comments(text))
        .filter(|span| !span.overlaps(error.span) || error.is_fatal());
    if protected_spans.any(|span| fix.edits.iter().any(|edit| edit.span.overlaps(span))) {
        return FixEffect::Harmful;
    }
    // The leading newline keeps a number on the first line from being parsed as the puzzle count.
    let fixed_text = format!("\n{}", Edit::apply_all(text, &fix.edits));
    let after: Vec<Section> =
        parse_sections(&fixed_text, before.dialect, 1).map(|(_, section)| section).collect();
    let splits_puzzle =
        before.has_puzzle() && after.iter().filter(|section| section.has_puzzle()).count() != 1;
    let remaining_errors = || after.iter().flat_map(|section| &section.errors);
    let is_preexisting =
        |error: &SyntaxError| before.errors.iter().any(|old| old.code() == error.code());
    if splits_puzzle
        || remaining_errors().count() >= before.errors.len()
        || !remaining_errors().all(is_preexisting)
    {
        FixEffect::Harmful
    } else if remaining_errors().any(SyntaxError::is_fatal) {
        FixEffect::Partial
    } else {
        FixEffect::Complete
    }
}

fn list_candidate_fixes(text: &str, section: &Section, error: &SyntaxError) -> Vec<Fix> {
    let span = error.span;
    match (error.kind, &section.node) {
        (SyntaxErrorKind::StrayText | SyntaxErrorKind::TextInBody, _) => {
            let lexer = Lexer::new(&text[..span.end as usize]);
            let edits = lexer
                .iter_content_lines(span.start as usize)
                .map(|line| Edit::new(line.span.collapse_to_start(), "// "));
            vec![Fix::new("Make this a comment", edits)]
        }
        (SyntaxErrorKind::MistypedTerminator, _) => {
            vec![Fix::new("Change it to `0 0 0`", [Edit::new(span, "0 0 0")])]
        }
        (SyntaxErrorKind::AfterTerminator, _) => {
            Vec::from_iter(build_early_terminator_fix(text, section, error.related[0]))
        }
        (SyntaxErrorKind::MisspeltExpectation, _) => {
            vec![Fix::new("Change it to `// expect`", [Edit::new(span, "// expect ")])]
        }
        (SyntaxErrorKind::BrokenSnake(index), _) => {
            let swaps = [index, index - 1]
                .into_iter()
                .filter_map(|first| build_segment_swap_fix(text, section, first));
            swaps.chain(list_segment_move_fixes(text, section, error)).collect()
        }
        (SyntaxErrorKind::Overlap { .. } | SyntaxErrorKind::OutOfBounds, Some(node)) => {
            let repairs =
                section.dialect.file_format().notation.list_candidate_fixes(text, node, error);
            [repairs, list_segment_move_fixes(text, section, error)].concat()
        }
        (SyntaxErrorKind::NotText, _) | (_, None) => Vec::new(),
        (_, Some(node)) => {
            section.dialect.file_format().notation.list_candidate_fixes(text, node, error)
        }
    }
}

/// Builds the fix that swaps the segments at `first_index` and `first_index + 1`.
fn build_segment_swap_fix(text: &str, section: &Section, first_index: usize) -> Option<Fix> {
    let find_segment_span = |index| {
        Some(section.iter_source_tiles(text).find(|piece| piece.tile == Tile::Segment(index))?.span)
    };
    let first_span = find_segment_span(first_index)?;
    let second_span = find_segment_span(first_index + 1)?;
    let names = [first_index, first_index + 1]
        .map(|index| section.dialect.file_format().format_segment_name(index));
    let edits = [
        Edit::new(first_span, second_span.slice_text(text)),
        Edit::new(second_span, first_span.slice_text(text)),
    ];
    Some(Fix::new(format!("Swap segments {} and {}", names[0], names[1]), edits))
}

fn build_early_terminator_fix(text: &str, section: &Section, terminator: Span) -> Option<Fix> {
    let line = find_enclosing_line(text, terminator)?;
    let is_alone_on_line = line.span == terminator && line.comment.is_none();
    let removal =
        Edit::new(if is_alone_on_line { line.get_span_with_line_ending() } else { terminator }, "");
    let rest = &text[terminator.end as usize..];
    let (_, last_section) = parse_sections(rest, section.dialect, 0).last()?;
    if last_section.find_terminator_line().is_some() {
        return Some(Fix::new("Remove this early `0 0 0`", [removal]));
    }
    let end = Span::empty_at(text.trim_end().len());
    let newline = detect_line_ending(text);
    Some(Fix::new(
        "Move `0 0 0` to the end",
        [removal, Edit::new(end, format!("{newline}{newline}0 0 0"))],
    ))
}
