//! The one pass over a whole file that every command runs.

use super::checker::FileChecker;
use super::context::FileContext;
use super::outcome::{NEVER_CANCELLED, SolveOutcome};
use super::report::FileReport;
use super::rule_set::RuleSet;
use super::rules::blocks::diagnose_markdown_without_snake_blocks;
use super::source::{LocatedSection, SourceBlock, SourceFile};
use crate::syntax::{self, PuzzleFingerprint, Section};

/// A section that a worker thread sends to the checker.
struct PendingSection {
    /// The offset in its block.
    offset: usize,
    section: Section,
    fingerprint: Option<PuzzleFingerprint>,
    outcome: Option<SolveOutcome>,
}

/// Parses `text`, solves its puzzles if `rule_set` needs verdicts, and applies the rules.
///
/// `summarize` runs on worker threads, once for each section. `consume` receives its results on the
/// calling thread, in the order of the text.
pub fn analyze_source<T: Send>(
    text: &str,
    context: FileContext,
    rule_set: RuleSet,
    summarize: impl Fn(LocatedSection, Option<&SolveOutcome>) -> T + Sync,
    mut consume: impl FnMut(T),
) -> FileReport {
    let source = SourceFile::new(text, context.kind);
    if source.blocks.is_empty() && context.requires_block {
        return FileReport::from_error(diagnose_markdown_without_snake_blocks(text));
    }
    let mut checker = FileChecker::new(context, rule_set);
    let visits_every_section = checker.must_visit_every_section();
    for block in &source.blocks {
        let dialect = context.options.resolve_dialect(&block.text);
        syntax::map_sections_in_parallel(
            &block.text,
            dialect,
            // A section is large, and each call that is not inlined copies it.
            #[inline(always)]
            |offset, section| {
                let outcome = solve_section(&section, context, rule_set);
                let located = block.to_located_section(offset, &section);
                let summary = summarize(located, outcome.as_ref());
                if !visits_every_section && is_clean_inner_puzzle(located, outcome.as_ref()) {
                    return (summary, None);
                }
                let fingerprint = section.compute_fingerprint();
                (summary, Some(Box::new(PendingSection { offset, section, fingerprint, outcome })))
            },
            |(summary, pending)| {
                check_section(&mut checker, block, pending.as_deref());
                consume(summary);
            },
        );
    }
    checker.into_report()
}

#[inline(always)]
fn solve_section(
    section: &Section,
    context: FileContext,
    rule_set: RuleSet,
) -> Option<SolveOutcome> {
    if !rule_set.requires_solver_verdicts() {
        return None;
    }
    let outcome = SolveOutcome::solve_section(section, context.options.budget, &NEVER_CANCELLED)?;
    if rule_set == RuleSet::All {
        outcome.precompute_design_rule_results(section, context.options, &NEVER_CANCELLED);
    }
    Some(outcome)
}

/// Whether only [`RuleSet::All`] can report anything about the section. Other rule sets just count
/// such a section, so it never leaves the thread that parsed it.
fn is_clean_inner_puzzle(located: LocatedSection, outcome: Option<&SolveOutcome>) -> bool {
    let is_undecided = outcome.is_some_and(|outcome| outcome.verdict.answer().is_none());
    let is_inner = !located.is_first && !located.is_last;
    is_inner && located.section.errors.is_empty() && !is_undecided
}

fn check_section(checker: &mut FileChecker, block: &SourceBlock, pending: Option<&PendingSection>) {
    let Some(pending) = pending else { return checker.increment_clean_puzzle_count() };
    let located = block.to_located_section(pending.offset, &pending.section);
    checker.visit_section(located, pending.fingerprint, pending.outcome.as_ref());
}
