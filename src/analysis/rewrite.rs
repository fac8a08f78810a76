//! Lossless rewrites of a whole file: formatting and safe fixes.

use super::options::AnalysisOptions;
use super::source::{LocatedSection, SourceBlock, SourceFile};
use crate::diagnostic::{Edit, Span};
use crate::syntax::layout::{self, LayoutViolation};
use crate::syntax::markdown::Fence;
use crate::syntax::{self, Dialect, Section, detect_line_ending, map_sections_in_parallel};

/// Returns the edits that give `source` its canonical layout, with LF line endings if `force_lf`. A
/// Markdown block keeps the line ending of its fence.
///
/// Comments, titles and notes are kept. So is every byte of a puzzle that cannot be read, of a
/// block that is not closed, and of a file that has no puzzle.
pub fn compute_formatting_edits(
    source: &SourceFile,
    options: &AnalysisOptions,
    force_lf: bool,
) -> Vec<Edit> {
    let format = |block| compute_block_formatting_edits(source, block, options, force_lf);
    let edits: Vec<Edit> = source.blocks.iter().flat_map(format).collect();
    if !edits.is_empty() && source.has_puzzle(options) { edits } else { Vec::new() }
}

/// Returns the edits of `source` that format its `block`.
fn compute_block_formatting_edits(
    source: &SourceFile,
    block: &SourceBlock,
    options: &AnalysisOptions,
    force_lf: bool,
) -> Vec<Edit> {
    // Formatting could move control characters to the start, where they mark a binary file.
    if syntax::is_binary(&block.text) || is_fence_unclosed(block.fence.as_ref()) {
        return Vec::new();
    }
    let line_ending = match &block.fence {
        Some(fence) => fence.line_ending,
        None if force_lf => "\n",
        None => detect_line_ending(&block.text),
    };
    let dialect = options.resolve_dialect(&block.text);
    let edits = compute_section_formatting_edits(&block.text, dialect, line_ending);
    if edits.is_empty() {
        return edits;
    }
    // Where too few puzzles are valid, the layout decides the dialect, so it has to stay.
    let original = &source.text[block.start..][..block.text.len()];
    let formatted_dialect = match &block.fence {
        Some(fence) => options.resolve_dialect(
            &fence.mask_blockquote_markers(&fence.apply_edits_preserving_margin(original, &edits)),
        ),
        None => options.resolve_dialect(&Edit::apply_all(original, &edits)),
    };
    if formatted_dialect != dialect {
        return Vec::new();
    }
    source.add_markdown_margins_to_edits(
        edits.into_iter().map(|edit| edit.shift_by(block.start)).collect(),
    )
}

/// An unclosed block is never rewritten, as its content may include the Markdown below it.
fn is_fence_unclosed(fence: Option<&Fence>) -> bool {
    fence.is_some_and(|fence| fence.unclosed.is_some())
}

/// The result of formatting a readable section.
struct FormattedSection {
    /// `None` if its layout is canonical already.
    edit: Option<Edit>,
    /// It starts a line and has a valid puzzle or no error, so no layout can move its start.
    has_stable_start: bool,
}

/// Returns the edits of `text` that format its sections.
fn compute_section_formatting_edits(text: &str, dialect: Dialect, line_ending: &str) -> Vec<Edit> {
    let format_section = |start: usize, section: Section| {
        let span = Span::new(start, start + section.len);
        let is_last = span.end as usize == text.len();
        let mut canonical = syntax::format_section(span.slice_text(text), &section, is_last)?;
        if line_ending != "\n" {
            canonical = canonical.replace('\n', line_ending);
        }
        let starts_line = start == 0 || text[..start].ends_with(['\n', '\r']);
        let is_valid = section.as_puzzle().is_some() || section.errors.is_empty();
        Some(FormattedSection {
            edit: (canonical != span.slice_text(text)).then_some(Edit { span, text: canonical }),
            has_stable_start: starts_line && is_valid,
        })
    };
    let mut edits = Vec::new();
    let mut follows_unreadable = false;
    map_sections_in_parallel(text, dialect, format_section, |formatted| match formatted {
        // The layout after an unreadable puzzle decides where that puzzle ends.
        Some(section) if section.has_stable_start || !follows_unreadable => {
            edits.extend(section.edit);
            follows_unreadable = false;
        }
        _ => follows_unreadable = true,
    });
    edits
}

/// Returns the text after the fixes that cannot hide an error: confusable tiles and, if `options`
/// check it, layout. `force_lf` is as for [`compute_formatting_edits`].
pub fn apply_safe_fixes(source: &SourceFile, options: &AnalysisOptions, force_lf: bool) -> String {
    let mut edits = Vec::new();
    let collect_safe_edits = |located: LocatedSection| {
        let LocatedSection { start, text, section, fence, .. } = located;
        let edits = if is_fence_unclosed(fence) {
            Vec::new()
        } else {
            syntax::collect_safe_fix_edits(text, section)
        };
        edits.into_iter().map(move |edit| edit.shift_by(start))
    };
    source.parse_and_map_sections_parallel(options, collect_safe_edits, |section_edits| {
        edits.extend(section_edits)
    });
    let fixed = Edit::apply_all(source.text, &edits);
    if !options.requires_exact_contest_layout() {
        return fixed;
    }
    Edit::apply_all(
        &fixed,
        &compute_formatting_edits(&SourceFile::new(&fixed, source.kind), options, force_lf),
    )
}

/// Calls `on_violation` for each difference between `located` and the contest's exact layout.
pub fn visit_layout_violations(
    located: LocatedSection,
    mut on_violation: impl FnMut(LayoutViolation, Span),
) {
    use LayoutViolation::{CarriageReturn, Indentation, TrailingSpace};
    let LocatedSection { start, text, section, fence, is_first, is_last } = located;
    // Formatting skips an unclosed block, which has an error of its own.
    if is_fence_unclosed(fence) {
        return;
    }
    layout::report_layout_violations(text, section, is_first, is_last, &mut |violation, span| {
        // Line ends and margins belong to the Markdown around a block.
        let belongs_to_markdown = fence.is_some_and(|fence| match violation {
            CarriageReturn => true,
            Indentation | TrailingSpace => !fence.margin.is_empty(),
            _ => false,
        });
        if !belongs_to_markdown {
            on_violation(violation, span.shift_by(start));
        }
    });
}

/// Returns the first violation that formatting could fix only by deleting text.
pub fn find_unfixable_layout_violation(
    source: &SourceFile,
    options: &AnalysisOptions,
) -> Option<(LayoutViolation, Span)> {
    let find_in_section = |located: LocatedSection| {
        let mut first = None;
        visit_layout_violations(located, |violation, span| {
            first = first.or((!violation.is_fixable()).then_some((violation, span)));
        });
        first
    };
    let mut first = None;
    source.parse_and_map_sections_parallel(options, find_in_section, |violation| {
        first = first.or(violation)
    });
    first
}
