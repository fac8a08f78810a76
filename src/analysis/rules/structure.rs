//! Rules for a whole file or Markdown block: its puzzle count, its terminator, and having no
//! puzzle.

use super::blocks::{diagnose_skipped_markdown_block, diagnose_unclosed_markdown_fence};
use crate::analysis::options::AnalysisOptions;
use crate::analysis::source::LocatedSection;
use crate::diagnostic::{Code, Diagnostic, Edit, Fix, RuleGroup, Span, format_count_with_noun};
use crate::syntax::{Dialect, MAX_FILE_BYTES, SectionItemKind, detect_line_ending};

/// Visits the sections of one block, to check its puzzle count and its terminator.
#[derive(Default)]
pub struct BlockStructureChecker {
    puzzle_count: usize,
    /// The count at the top of the block, unless an unreadable puzzle makes the actual count
    /// uncertain.
    declared_count: Option<(u32, Span)>,
    /// The last number of the last case, unless that case is damaged: it may be `0 0 0` mistyped.
    last_number: Option<Span>,
}

impl BlockStructureChecker {
    /// Counts a valid puzzle that is neither first nor last in its block.
    pub fn increment_puzzle_count(&mut self) {
        self.puzzle_count += 1;
    }

    /// Visits the next section. Returns diagnostics only for the last section of a block.
    pub fn visit_section(
        &mut self,
        located: LocatedSection,
        options: &AnalysisOptions,
    ) -> Vec<Diagnostic> {
        let LocatedSection { start, text, section, .. } = located;
        if let Some(item) = section.items.first()
            && let SectionItemKind::PuzzleCount(declared_count) = item.kind
        {
            self.declared_count = Some((declared_count, item.span.shift_by(start)));
        }
        if section.has_puzzle() {
            let is_readable = section
                .find_fatal_error()
                .is_none_or(|error| error.code().group() != RuleGroup::Text);
            self.puzzle_count += 1;
            self.declared_count = self.declared_count.filter(|_| is_readable);
            self.last_number = (is_readable && section.dialect.file_format().has_terminator)
                .then(|| section.find_last_token_span(text).shift_by(start));
        }
        if !located.is_last {
            return Vec::new();
        }
        let Self { puzzle_count, declared_count, last_number } = std::mem::take(self);
        let unclosed = diagnose_unclosed_markdown_fence(located);
        if puzzle_count == 0 {
            let no_puzzle = diagnose_skipped_markdown_block(located)
                .unwrap_or_else(|| diagnose_no_puzzle_with_fixes(located, options));
            return [no_puzzle].into_iter().chain(unclosed).collect();
        }
        let count_mismatch = declared_count
            .filter(|&(declared_count, _)| declared_count as usize != puzzle_count)
            .map(|(declared_count, span)| {
                Diagnostic::new(
                    Code::CountMismatch,
                    span,
                    format!(
                        "expected {}, found {puzzle_count}",
                        format_count_with_noun(declared_count, "puzzle")
                    ),
                )
                .with_note("a number alone at the top of a file counts its puzzles")
                .with_fix(Fix::new(
                    format!("Change the count to {puzzle_count}"),
                    [Edit::new(span, puzzle_count)],
                ))
            });
        let unterminated =
            last_number.filter(|_| section.find_terminator_line().is_none()).map(|span| {
                Diagnostic::new(Code::MissingTerminator, span, "the last line, `0 0 0`, is missing")
                    .with_note("the file may have been cut short")
                    .with_fix(Fix::new(
                        "Add `0 0 0`",
                        [build_append_lines_edit(located, "0 0 0\n", 2)],
                    ))
            });
        count_mismatch.into_iter().chain(unterminated).chain(unclosed).collect()
    }
}

/// Returns the edit that appends `lines` to the last section, after at least `line_ending_count`
/// line endings.
fn build_append_lines_edit(located: LocatedSection, lines: &str, line_ending_count: usize) -> Edit {
    let LocatedSection { start, text, .. } = located;
    let existing_count =
        text[text.trim_end().len()..].replace("\r\n", "\n").matches(['\n', '\r']).count();
    let missing_count =
        if text.trim().is_empty() { 0 } else { line_ending_count.saturating_sub(existing_count) };
    let added = "\n".repeat(missing_count) + lines;
    Edit::new(Span::empty_at(start + text.len()), added.replace('\n', get_line_ending(located)))
}

/// Returns the line ending for new lines in the section `located`.
fn get_line_ending(located: LocatedSection) -> &'static str {
    located.fence.map_or_else(|| detect_line_ending(located.text), |fence| fence.line_ending)
}

/// The diagnostic for a block with no puzzle, whose only section is `located`.
fn diagnose_no_puzzle_with_fixes(located: LocatedSection, options: &AnalysisOptions) -> Diagnostic {
    let terminator = located.section.find_terminator_line();
    let pinned = options.dialect.or(terminator.map(|_| located.dialect()));
    let create_sample_fix = |dialect: Dialect| {
        let sample = dialect.file_format().sample;
        let edit = match terminator {
            Some(item) => {
                let cases =
                    sample.trim_end_matches("0 0 0\n").replace('\n', get_line_ending(located));
                Edit::new(item.span.collapse_to_start().shift_by(located.start), cases)
            }
            None => build_append_lines_edit(located, sample, 1),
        };
        Fix::new(format!("Start from a {dialect} sample"), [edit])
    };
    let dialects =
        Dialect::ALL.into_iter().filter(|&dialect| pinned.is_none_or(|pinned| pinned == dialect));
    // Stray text could run together with a sample.
    let dialects = dialects
        .filter(|_| located.section.errors.iter().all(|error| error.code() != Code::StrayText));
    dialects.map(create_sample_fix).fold(diagnose_no_puzzle(located), Diagnostic::with_fix)
}

fn diagnose_no_puzzle(located: LocatedSection) -> Diagnostic {
    let container = if located.fence.is_some() { "block" } else { "file" };
    Diagnostic::new(
        Code::EmptyFile,
        Span::empty_at(located.start),
        format!("this {container} has no puzzle"),
    )
}

/// Returns the diagnostic for a file larger than [`MAX_FILE_BYTES`].
pub fn build_file_too_large_diagnostic() -> Diagnostic {
    let message = format!("this file is too large: the limit is {} MiB", MAX_FILE_BYTES >> 20);
    Diagnostic::new(Code::TooLarge, Span::empty_at(0), message)
}
