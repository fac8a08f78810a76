//! Applies the rules to the sections of a file in order, for the editor and the commands alike.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use super::context::FileContext;
use super::outcome::SolveOutcome;
use super::report::{DiagnosticCollector, FileReport};
use super::rewrite::visit_layout_violations;
use super::rule_set::RuleSet;
use super::rules::design::DesignRules;
use super::rules::duplicates::{DistinctPuzzles, build_duplicate_puzzle_diagnostic};
use super::rules::recorded_answers::{self, AnswerComparison};
use super::rules::structure::BlockStructureChecker;
use super::rules::{limits, routes, verdict};
use super::source::LocatedSection;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::puzzle::Puzzle;
use crate::solver::{Budget, Verdict};
use crate::syntax::layout::LayoutViolation;
use crate::syntax::{self, PuzzleFingerprint};

pub struct FileChecker<'a> {
    context: FileContext<'a>,
    rule_set: RuleSet,
    collector: DiagnosticCollector<'a>,
    ends: BlockStructureChecker,
    design: DesignRules<'a>,
    comparisons: Vec<AnswerComparison<'a>>,
    distinct_puzzles: DistinctPuzzles,
    violations: BTreeMap<LayoutViolation, Span>,
    /// Shared by the whole file, so that help never takes longer than one more puzzle would.
    wall_budget: Budget<'static>,
    puzzle_count: usize,
    /// The number of puzzles with a proven answer.
    decided_count: usize,
    /// The number of those that have a `// expect` line.
    expectation_count: usize,
    /// The header of the first puzzle with no `// expect` line.
    first_unrecorded: Option<Span>,
    labelled_count: usize,
    last_header: Span,
}

impl<'a> FileChecker<'a> {
    pub fn new(context: FileContext<'a>, rule_set: RuleSet) -> Self {
        let encoding_violation =
            context.encoding_violation.map(|violation| (violation, Span::empty_at(0)));
        Self {
            context,
            rule_set,
            collector: DiagnosticCollector::new(context.options, rule_set),
            ends: BlockStructureChecker::default(),
            design: DesignRules::new(context.options),
            comparisons: Vec::new(),
            distinct_puzzles: DistinctPuzzles::default(),
            violations: BTreeMap::from_iter(encoding_violation),
            wall_budget: Budget::new(context.options.budget),
            puzzle_count: 0,
            decided_count: 0,
            expectation_count: 0,
            first_unrecorded: None,
            labelled_count: 0,
            last_header: Span::empty_at(0),
        }
    }

    /// If false, [`Self::increment_clean_puzzle_count`] may replace the visit of a valid, decided puzzle that
    /// is neither first nor last in its block.
    pub fn must_visit_every_section(&self) -> bool {
        // A missing terminator is reported on the last case, which a note may follow.
        self.rule_set == RuleSet::All || self.collector.is_enabled(Code::MissingTerminator)
    }

    pub fn increment_clean_puzzle_count(&mut self) {
        self.puzzle_count += 1;
        self.ends.increment_puzzle_count();
    }

    /// Checks the next section. A valid puzzle with no `outcome` has not been solved yet.
    pub fn visit_section(
        &mut self,
        located: LocatedSection,
        fingerprint: Option<PuzzleFingerprint>,
        outcome: Option<&SolveOutcome>,
    ) {
        let is_puzzle = located.section.has_puzzle();
        if !is_puzzle || self.rule_set.reports_syntax_errors_for_puzzle(self.puzzle_count) {
            self.report_syntax_errors(located);
        }
        if self.rule_set == RuleSet::All {
            self.apply_full_rule_set(located, fingerprint, outcome);
        }
        if let Some(Verdict::Undecided { at_least, best }) = outcome.map(|outcome| &outcome.verdict)
        {
            self.collector.add_diagnostic(verdict::build_undecided_puzzle_diagnostic(
                located,
                *at_least,
                best.as_ref(),
            ));
        }
        for diagnostic in self.ends.visit_section(located, self.context.options) {
            self.collector.add_diagnostic(diagnostic);
        }
        self.puzzle_count += usize::from(is_puzzle);
    }

    fn report_syntax_errors(
        &mut self,
        LocatedSection { start, text, section, .. }: LocatedSection,
    ) {
        for error in &section.errors {
            self.collector.add_lazily(error.code(), || {
                let mut diagnostic = syntax::build_syntax_error_diagnostic(text, section, error);
                if self.context.suggests_fixes {
                    diagnostic.fixes = syntax::find_quick_fixes(text, section, error);
                }
                diagnostic.shift_spans_by(start)
            });
        }
    }

    /// Applies the rules that only [`RuleSet::All`] has.
    fn apply_full_rule_set(
        &mut self,
        located: LocatedSection,
        fingerprint: Option<PuzzleFingerprint>,
        outcome: Option<&SolveOutcome>,
    ) {
        let section = located.section;
        if located.start == 0 {
            self.init_comparisons_and_check_dialect(located);
        }
        if self.context.options.requires_exact_contest_layout() {
            visit_layout_violations(located, |violation, span| {
                self.violations.entry(violation).or_insert(span);
            });
        }
        for diagnostic in routes::validate_route_comments(located, outcome) {
            self.collector.add_diagnostic(diagnostic);
        }
        if !section.has_puzzle() {
            return;
        }
        self.last_header = located.header_span();
        self.design.check_puzzle(self.puzzle_count, located, outcome, &mut self.collector);
        for diagnostic in limits::check_contest_limits(section) {
            self.collector.add_diagnostic(diagnostic.shift_spans_by(located.start));
        }
        self.check_recorded_answers(located, outcome);
        if let Some(fingerprint) = fingerprint {
            self.register_puzzle_and_report_duplicate(fingerprint);
        }
        if let Some((puzzle, outcome)) = section.as_puzzle().zip(outcome) {
            self.report_unexpected_unsolvable_puzzle(located, puzzle, outcome);
        }
    }

    /// The first section gives the dialect of the file, and so that of its answer files.
    fn init_comparisons_and_check_dialect(&mut self, first: LocatedSection) {
        let answer_files = self.context.recorded_answers.files.iter();
        self.comparisons =
            answer_files.map(|file| AnswerComparison::new(file, first.dialect())).collect();
        let majority = self.context.majority_dialect;
        if let Some(diagnostic) =
            majority.and_then(|majority| majority.diagnose_dialect_mismatch(first))
        {
            self.collector.add_diagnostic(diagnostic);
        }
    }

    fn check_recorded_answers(&mut self, located: LocatedSection, outcome: Option<&SolveOutcome>) {
        let expectations = &located.section.expectations;
        for &expectation in expectations {
            if let Some(diagnostic) =
                recorded_answers::check_expect_comment(located.text, expectation, outcome)
            {
                self.collector.add_diagnostic(diagnostic.shift_spans_by(located.start));
            }
        }
        for comparison in &mut self.comparisons {
            comparison.compare_recorded_with_proven_answer(self.puzzle_count, located, outcome);
        }
        let is_decided = outcome.is_some_and(|outcome| outcome.verdict.answer().is_some());
        let is_recorded = expectations.iter().any(|expectation| expectation.answer.is_some());
        self.decided_count += usize::from(is_decided);
        self.expectation_count += usize::from(is_decided && is_recorded);
        if !is_recorded {
            self.first_unrecorded.get_or_insert(self.last_header);
        }
    }

    fn register_puzzle_and_report_duplicate(&mut self, fingerprint: PuzzleFingerprint) {
        let header = self.last_header;
        match self.distinct_puzzles.entry(fingerprint) {
            Entry::Occupied(entry) => self.collector.add_lazily(Code::DuplicatePuzzle, || {
                let &(number, first_header) = entry.get();
                build_duplicate_puzzle_diagnostic(header, &format!("puzzle {number}"))
                    .with_labels([first_header], "it first appears here")
            }),
            Entry::Vacant(entry) => {
                entry.insert((self.puzzle_count as u32 + 1, header));
                if let Some((own_name, siblings)) = self.context.siblings
                    && let Some(describe_original) =
                        siblings.find_duplicate_in_other_file(fingerprint, own_name)
                {
                    self.collector.add_lazily(Code::DuplicatePuzzle, || {
                        build_duplicate_puzzle_diagnostic(header, &describe_original())
                    });
                }
            }
        }
    }

    fn report_unexpected_unsolvable_puzzle(
        &mut self,
        located: LocatedSection,
        puzzle: Puzzle,
        outcome: &SolveOutcome,
    ) {
        if outcome.verdict != Verdict::Unsolvable || self.is_recorded_as_unsolvable(located) {
            return;
        }
        let dialect = located.dialect();
        self.collector.add_lazily(Code::Unsolvable, || {
            let find_wall =
                |budget: &mut Budget| verdict::suggest_wall_removal(dialect, puzzle, budget);
            let help = if !self.context.suggests_fixes {
                None
            } else if dialect.limits().allows_size_and_max_length(puzzle.setup) {
                find_wall(&mut Budget::new(u64::MAX))
            } else {
                self.wall_budget.run_with_budget_fraction(find_wall)
            };
            self.labelled_count += 1;
            let has_labels = self.labelled_count <= self.context.max_labelled;
            Diagnostic {
                help,
                ..verdict::diagnose_unsolvable(located, puzzle, outcome, has_labels)
            }
        });
    }

    fn is_recorded_as_unsolvable(&self, located: LocatedSection) -> bool {
        let mut expectations = located.section.expectations.iter();
        let mut comparisons = self.comparisons.iter();
        expectations.any(|expectation| expectation.answer == Some(-1))
            || comparisons.any(|comparison| comparison.is_recorded_as_unsolvable(self.puzzle_count))
    }

    pub fn into_report(mut self) -> FileReport {
        let puzzle_count = self.puzzle_count;
        if puzzle_count == 0 || self.rule_set != RuleSet::All {
            return self.collector.into_report(puzzle_count);
        }
        self.report_layout_violations();
        if let Some(name) = &self.context.recorded_answers.missing
            && let Some(header) = self.first_unrecorded
        {
            self.collector.add_diagnostic(recorded_answers::diagnose_missing_answer(header, name));
        }
        let comparisons = std::mem::take(&mut self.comparisons);
        let has_answer_file =
            comparisons.iter().any(|comparison| comparison.has_entry_count(puzzle_count));
        let answer_file_reports = comparisons
            .into_iter()
            .map(|comparison| self.report_answer_file_mismatches(comparison))
            .collect();
        FileReport {
            answer_file_reports,
            failures: Vec::from_iter(self.context.recorded_answers.failure.clone()),
            verified_count: if has_answer_file {
                self.decided_count
            } else {
                self.expectation_count
            },
            distinct_puzzles: self.distinct_puzzles,
            ..self.collector.into_report(puzzle_count)
        }
    }

    fn report_layout_violations(&mut self) {
        for (&violation, &span) in &self.violations {
            let mut diagnostic = Diagnostic::new(Code::Layout, span, violation.get_message());
            if violation.is_fixable() {
                diagnostic = diagnostic.with_help("`snake-lsp fmt --strict` fixes this");
            }
            self.collector.add_diagnostic(diagnostic);
        }
    }

    /// Adds the test's diagnostics for one answer file, and returns those for that file's own text.
    fn report_answer_file_mismatches(&mut self, comparison: AnswerComparison) -> FileReport {
        let mut answer_collector = DiagnosticCollector::new(self.context.options, self.rule_set);
        if self.context.options.requires_exact_contest_layout()
            && let Some(mismatch) = comparison.diagnose_answer_file_formatting(self.puzzle_count)
        {
            // Its fix is for the text of the answer file.
            self.collector.add_diagnostic(Diagnostic {
                span: self.last_header,
                fixes: Vec::new(),
                ..mismatch.clone()
            });
            answer_collector.add_diagnostic(mismatch);
        }
        let puzzle_count = self.puzzle_count;
        let header = self.last_header;
        comparison.report_mismatches(
            puzzle_count,
            header,
            &mut self.collector,
            &mut answer_collector,
        );
        answer_collector.into_report(0)
    }
}
