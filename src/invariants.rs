//! Invariants that hold for any input text. The property tests and the fuzzer both check them.

use std::ops::Range;
use std::sync::Arc;

use crate::analysis::document::Document;
use crate::analysis::{
    AnalysisOptions, FileContext, FileKind, LocatedSection, RuleSet, SolveOutcome, SourceFile,
    analyze_source, rewrite,
};
use crate::diagnostic::Edit;
use crate::ide::{actions, fixes, hover, preview, snippets, spans};
use crate::solver::Budget;
use crate::syntax::{self, Dialect, find_comments, parse_sections};

/// Enough for any small puzzle, and low enough that a large one does not look like a hang.
const SEARCH_BUDGET: u64 = 20_000;

/// A text with a fence or a directive that is tagged `snake` is treated as Markdown.
fn detect_file_kind(text: &str) -> FileKind {
    let has_fence = ["```snake", "~~~snake", "} snake"].iter().any(|fence| text.contains(fence));
    if has_fence { FileKind::Markdown } else { FileKind::Puzzles }
}

fn solve_pending_puzzles(document: &mut Document) {
    for entry in document.take_unsolved_sections() {
        assert!(entry.solve(SEARCH_BUDGET) || entry.is_search_cancelled());
    }
}

/// Asserts that in each dialect the sections cover `text`, and each puzzle is valid or has an
/// error.
pub fn assert_section_invariants(text: &str) {
    for dialect in Dialect::ALL {
        let mut end = 0;
        for (start, section) in parse_sections(text, dialect, 0) {
            assert!(start == end && (section.len > 0 || text.is_empty()), "{text:?}");
            end += section.len;
            let section_text = &text[start..end];
            assert!(section.has_puzzle() || end == text.len(), "{text:?}");
            let has_answer_or_error =
                section.as_puzzle().is_some() != section.find_fatal_error().is_some();
            assert_eq!(has_answer_or_error, section.has_puzzle(), "{text:?}");
            for error in &section.errors {
                let diagnostic =
                    syntax::build_syntax_error_diagnostic(section_text, &section, error);
                let mut spans =
                    error.related.iter().copied().chain([error.span, section.get_puzzle_span()]);
                assert!(
                    spans.all(|span| section_text.get(span.to_range()).is_some()),
                    "{error:?} in {text:?}"
                );
                assert!(!diagnostic.message.contains(char::is_control), "{text:?}");
                for fix in syntax::find_quick_fixes(section_text, &section, error) {
                    assert_ne!(Edit::apply_all(section_text, &fix.edits), section_text, "{fix:?}");
                }
            }
        }
        assert_eq!(end, text.len());
    }
}

/// Returns the text before, between and after the blocks of `source`.
fn get_prose<'a>(source: &SourceFile<'a>) -> Vec<&'a str> {
    let mut prose = Vec::new();
    let mut prose_start = 0;
    for block in &source.blocks {
        prose.push(&source.text[prose_start..block.start]);
        prose_start = block.start + block.text.len();
    }
    prose.push(&source.text[prose_start..]);
    prose
}

/// Asserts that formatting changes only layout, and is idempotent. Returns whether `text` changed.
pub fn assert_format_invariants(text: &str) -> bool {
    let options = AnalysisOptions::default();
    let kind = detect_file_kind(text);
    let format_text = |text: &str| {
        Edit::apply_all(
            text,
            &rewrite::compute_formatting_edits(&SourceFile::new(text, kind), &options, false),
        )
    };
    let extract_content = |located: LocatedSection| {
        let LocatedSection { text, section, .. } = located;
        let items =
            section.items.iter().filter(|item| Some(**item) != section.find_terminator_line());
        let words = items
            .map(|item| item.span)
            .chain(find_comments(text))
            .map(|span| span.slice_text(text).to_owned());
        let codes: Vec<_> = section.errors.iter().map(|error| error.code()).collect();
        let unreadable = section
            .find_cell_mapping_error()
            .map(|_| section.get_puzzle_span().slice_text(text).to_owned());
        (section.setup.clone(), section.goal, words.collect::<Vec<_>>(), codes, unreadable)
    };
    let collect_contents = |text: &str| {
        let mut contents = Vec::new();
        SourceFile::new(text, kind).parse_and_map_sections_parallel(
            &options,
            extract_content,
            |content| contents.push(content),
        );
        contents.retain(|content| *content != Default::default());
        contents
    };
    let formatted = format_text(text);
    let get_dialects = |source: SourceFile| -> Vec<Dialect> {
        source.blocks.iter().map(|block| options.resolve_dialect(&block.text)).collect()
    };
    let before = SourceFile::new(text, kind);
    let after = SourceFile::new(&formatted, kind);
    assert_eq!(get_prose(&after), get_prose(&before), "{text:?} became {formatted:?}");
    assert_eq!(get_dialects(after), get_dialects(before), "{text:?} became {formatted:?}");
    assert_eq!(
        collect_contents(&formatted),
        collect_contents(text),
        "{text:?} became {formatted:?}"
    );
    assert_eq!(format_text(&formatted), formatted, "{text:?}");
    formatted != text
}

/// Asserts that no editor feature panics, or points outside `text`, with the cursor near `offset`.
pub fn assert_ide_invariants(text: &str, offset: usize) {
    let options = AnalysisOptions { strict: true, ..AnalysisOptions::default() };
    let mut document = Document::new(text, detect_file_kind(text), Arc::new(options.clone()));
    let offset = text.floor_char_boundary(offset);
    solve_pending_puzzles(&mut document);
    for reported in
        document.build_diagnostic_report(FileContext::new(document.kind(), &options)).diagnostics
    {
        let diagnostic = reported.diagnostic;
        let mut spans = diagnostic.labels.iter().map(|(span, _)| *span).chain([diagnostic.span]);
        assert!(spans.all(|span| text.get(span.to_range()).is_some()), "{text:?}");
        for fix in diagnostic.fixes {
            Edit::apply_all(text, &document.add_markdown_margins_to_edits(fix.edits));
        }
    }
    rewrite::apply_safe_fixes(&SourceFile::new(text, detect_file_kind(text)), &options, true);
    snippets::list_new_puzzle_snippets(&document, offset);
    let Some((index, start, entry)) = document.find_puzzle_near_offset(offset) else { return };
    let budget = Budget::new(SEARCH_BUDGET);
    hover::build_hover(entry, offset - start, budget).map(|hover| hover.render(true));
    let design = actions::list_wall_and_apple_actions(entry, offset - start, budget);
    let design = design
        .into_iter()
        .chain(actions::build_add_expect_comment_action(entry, true, "\n"))
        .map(|action| action.edits);
    let quick_fixes = fixes::diagnose_errors_in_lines(entry, entry.section.get_puzzle_span())
        .into_iter()
        .flat_map(|error| error.fixes);
    for edits in design.chain(quick_fixes.map(|fix| fix.edits)) {
        assert_ne!(Edit::apply_all(&entry.text, &edits), *entry.text);
        Edit::apply_all(
            text,
            &document.add_markdown_margins_to_edits(
                edits.into_iter().map(|edit| edit.shift_by(start)).collect(),
            ),
        );
    }
    let tokens = spans::collect_semantic_tokens(entry);
    assert!(tokens.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start), "{text:?}");
    for (span, _) in tokens {
        assert!(
            !span.is_empty() && !span.slice_text(&entry.text).contains(['\n', '\r']),
            "{text:?}"
        );
    }
    let extent = spans::get_puzzle_span_with_title(entry);
    let header = entry.section.get_header_span();
    assert!(extent.start <= header.start && header.end <= extent.end, "{text:?}");
    assert!(extent.end as usize <= entry.text.len(), "{text:?}");
    let board = preview::build_board_preview(entry, index);
    let mut cells = board.walls.iter().chain(&board.marked).chain(&board.goals);
    assert!(cells.all(|&cell| cell < entry.section.size.area()), "{text:?}");
}

/// Asserts that a document equals a full parse after each edit. `next_edit` gets the current text.
pub fn assert_edits_match_full_parse<'a>(
    text: &str,
    mut next_edit: impl FnMut(&str) -> Option<(Range<usize>, &'a str)>,
) {
    let options = Arc::new(AnalysisOptions { budget: SEARCH_BUDGET, ..AnalysisOptions::default() });
    let kind = detect_file_kind(text);
    let mut document = Document::new(text, kind, Arc::clone(&options));
    let mut text = text.to_owned();
    while let Some((range, inserted_text)) = next_edit(&text) {
        let edit_description = format!("{range:?} to {inserted_text:?} in {text:?}");
        document.replace_range(range.clone(), inserted_text);
        text.replace_range(range, inserted_text);
        solve_pending_puzzles(&mut document);
        let describe_section = |located: LocatedSection, outcome: Option<&SolveOutcome>| {
            let LocatedSection { start, text, section, is_first, is_last, .. } = located;
            let verdict = outcome.map(|outcome| outcome.verdict.clone());
            (start, text.to_owned(), section.clone(), is_first, is_last, verdict)
        };
        let context = FileContext { requires_block: false, ..FileContext::new(kind, &options) };
        let mut expected = Vec::new();
        let report =
            analyze_source(&text, context, RuleSet::All, describe_section, |description| {
                expected.push(description)
            });
        let entries = document.iter_sections_in_span(document.full_span());
        let actual: Vec<_> = entries
            .map(|(start, entry)| {
                describe_section(entry.to_located_section(start), entry.outcome())
            })
            .collect();
        assert_eq!(actual, expected, "{edit_description}");
        assert_eq!(document.build_diagnostic_report(context), report, "{edit_description}");
    }
}
