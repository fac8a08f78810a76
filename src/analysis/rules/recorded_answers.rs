//! Compares recorded answers with proven answers.

use std::path::PathBuf;

use super::answer_fixes::AnswerFixer;
use super::verdict::{format_move_count_bounds, format_truncated_route};
use crate::analysis::outcome::SolveOutcome;
use crate::analysis::report::DiagnosticCollector;
use crate::analysis::source::LocatedSection;
use crate::diagnostic::{
    Code, Diagnostic, Fix, Span, format_count_with_noun, replace_control_characters,
    truncate_and_quote_text,
};
use crate::solver::Verdict;
use crate::syntax::answers::{self, AnswerEntry};
use crate::syntax::{Dialect, Expectation};

/// The judge's output that is saved for a puzzle file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnswerFile {
    pub path: PathBuf,
    /// The name that messages use.
    pub name: String,
    /// The content, or the error from reading it.
    pub text: Result<String, String>,
}

/// The answer files of a test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordedAnswers {
    pub files: Vec<AnswerFile>,
    /// The name of the missing answer file, if other tests in the directory have one.
    pub missing: Option<String>,
    /// The error that may have prevented finding other answer files.
    pub failure: Option<String>,
}

#[derive(Clone, Copy)]
enum RecordedClaim {
    Moves(i64),
    Solvable,
    Unsolvable,
}

impl RecordedClaim {
    fn from_answer_value(answer: i64, counts_moves: bool) -> Self {
        match (answer, counts_moves) {
            (-1, _) | (0, false) => Self::Unsolvable,
            (_, false) => Self::Solvable,
            (moves, true) => Self::Moves(moves),
        }
    }

    /// The rule that this claim violates, or `None` if `outcome` proves it.
    fn find_violated_rule_code(self, outcome: &SolveOutcome) -> Option<Code> {
        let is_decided = outcome.verdict.answer().is_some();
        let has_witness = matches!(self, Self::Solvable) && outcome.best_route().is_some();
        if self.is_refuted_by(outcome) {
            Some(Code::WrongAnswer)
        } else if is_decided || has_witness {
            None
        } else {
            Some(Code::UnverifiedAnswer)
        }
    }

    fn is_refuted_by(self, outcome: &SolveOutcome) -> bool {
        let best = outcome.best_route().map(|route| i64::from(route.moves()));
        match (self, &outcome.verdict) {
            (Self::Unsolvable, _) => best.is_some(),
            (_, Verdict::Unsolvable) => true,
            (Self::Solvable, _) => false,
            (Self::Moves(moves), Verdict::Solved(_)) => best != Some(moves),
            (Self::Moves(moves), Verdict::Undecided { at_least, .. }) => {
                moves < i64::from(*at_least) || best.is_some_and(|best| best < moves)
            }
        }
    }
}

/// The diagnostic for an answer that is refuted or unverified. `claim` names its source and value.
fn diagnose_wrong_or_unverified_answer(
    code: Code,
    span: Span,
    claim: &str,
    outcome: &SolveOutcome,
) -> Diagnostic {
    if let Verdict::Undecided { at_least, best } = &outcome.verdict
        && code == Code::UnverifiedAnswer
    {
        return Diagnostic::new(code, span, format!("{claim}, but the search limit was reached"))
            .with_note(format!(
                "a solution takes {}",
                format_move_count_bounds(*at_least, best.as_ref())
            ))
            .with_help("a larger `budget` may verify it");
    }
    let proven = match &outcome.verdict {
        Verdict::Solved(route) => {
            format!("takes {}", format_count_with_noun(route.moves(), "move"))
        }
        Verdict::Unsolvable => "is unsolvable".to_owned(),
        Verdict::Undecided { at_least, best } => {
            format!("takes {}", format_move_count_bounds(*at_least, best.as_ref()))
        }
    };
    let route = outcome.best_route().filter(|route| route.moves() > 0);
    let note = route.map(|route| format!("one route is {}", format_truncated_route(route, 400)));
    Diagnostic {
        note,
        ..Diagnostic::new(Code::WrongAnswer, span, format!("{claim}, but the puzzle {proven}"))
    }
}

/// The diagnostic for one `// expect`.
pub fn check_expect_comment(
    text: &str,
    expectation: Expectation,
    outcome: Option<&SolveOutcome>,
) -> Option<Diagnostic> {
    let Expectation { span, answer, comment } = expectation;
    let diagnose_bad_answer = |span, actual: &str| {
        Diagnostic::new(
            Code::BadAnswer,
            span,
            format!("expected a number of moves or -1, found {actual}"),
        )
    };
    let diagnostic = match answer {
        Some(answer) => {
            let outcome = outcome?;
            let code =
                RecordedClaim::from_answer_value(answer, true).find_violated_rule_code(outcome)?;
            diagnose_wrong_or_unverified_answer(
                code,
                span,
                &format!("the recorded answer is {answer}"),
                outcome,
            )
        }
        None if span.is_empty() => diagnose_bad_answer(comment, "nothing"),
        None => diagnose_bad_answer(span, &truncate_and_quote_text(span.slice_text(text))),
    };
    let proven = outcome
        .and_then(|outcome| outcome.verdict.answer())
        .map(|moves| moves.map_or(-1, i64::from));
    let create_fix = |proven| {
        Some(Fix::new(
            format!("Change the recorded answer to {proven}"),
            [expectation.build_correction_edit(text, proven)?],
        ))
    };
    Some(proven.and_then(create_fix).into_iter().fold(diagnostic, Diagnostic::with_fix))
}

/// Compares one answer file with the puzzles of its test, in order.
pub struct AnswerComparison<'a> {
    file: &'a AnswerFile,
    dialect: Dialect,
    entries: Vec<AnswerEntry>,
    /// Reported only if the file has exactly one answer for each puzzle.
    mismatches: Vec<AnswerMismatch>,
    /// The judge's answer for each puzzle so far, if it is proven.
    proven_answers: Vec<Option<i64>>,
}

struct AnswerMismatch {
    /// The index of the puzzle, and of its entry.
    index: usize,
    header: Span,
    code: Code,
    /// Present if the entry is an answer, but a wrong or unverified one.
    proven: Option<SolveOutcome>,
}

impl<'a> AnswerComparison<'a> {
    pub fn new(file: &'a AnswerFile, dialect: Dialect) -> Self {
        let entries = answers::parse_answers(file.text.as_deref().unwrap_or_default(), dialect);
        Self { file, dialect, entries, mismatches: Vec::new(), proven_answers: Vec::new() }
    }

    pub fn is_recorded_as_unsolvable(&self, index: usize) -> bool {
        let unsolvable = answers::to_judge_answer(self.dialect, None);
        self.entries.get(index).is_some_and(|entry| entry.answer == Some(unsolvable))
    }

    pub fn compare_recorded_with_proven_answer(
        &mut self,
        index: usize,
        located: LocatedSection,
        outcome: Option<&SolveOutcome>,
    ) {
        let moves = outcome.and_then(|outcome| outcome.verdict.answer());
        self.proven_answers.push(moves.map(|moves| answers::to_judge_answer(self.dialect, moves)));
        let Some(entry) = self.entries.get(index) else { return };
        let header = located.header_span();
        let is_for_this_case = entry.case_number.is_none_or(|case| case == index + 1);
        let Some(answer) = entry.answer.filter(|_| is_for_this_case) else {
            return self.mismatches.push(AnswerMismatch {
                index,
                header,
                code: Code::BadAnswer,
                proven: None,
            });
        };
        let claim =
            RecordedClaim::from_answer_value(answer, answers::has_move_count_answers(self.dialect));
        if let Some(code) = outcome.and_then(|outcome| claim.find_violated_rule_code(outcome)) {
            self.mismatches.push(AnswerMismatch { index, header, code, proven: outcome.cloned() });
        }
    }

    /// Returns whether the file has exactly `puzzle_count` entries.
    pub fn has_entry_count(&self, puzzle_count: usize) -> bool {
        self.entries.len() == puzzle_count
    }

    /// Returns a diagnostic if the answers are correct, but formatted so that a judge would reject
    /// every solution. Its span is in the answer file.
    pub fn diagnose_answer_file_formatting(&self, puzzle_count: usize) -> Option<Diagnostic> {
        if !self.has_entry_count(puzzle_count) || !self.mismatches.is_empty() {
            return None;
        }
        let text = self.file.text.as_ref().ok()?;
        let (span, line) = answers::find_judge_format_mismatch(text, &self.entries, self.dialect)?;
        let name = replace_control_characters(&self.file.name);
        let actual = truncate_and_quote_text(span.slice_text(text));
        let message = format!("`{name}` has {actual} where the judge prints only `{line}`");
        let fixes = Vec::from_iter(self.to_fixer().build_rewrite_answer_file_fix());
        let diagnostic = Diagnostic { fixes, ..Diagnostic::new(Code::BadAnswer, span, message) };
        Some(diagnostic.with_help("`snake-lsp solve --write --force` writes the judge's form"))
    }

    /// Adds the diagnostics for the test to `test_collector`, with those about the whole file on
    /// `last_header`, and the same diagnostics for the answer file's text to `answer_collector`.
    pub fn report_mismatches(
        self,
        puzzle_count: usize,
        last_header: Span,
        test_collector: &mut DiagnosticCollector,
        answer_collector: &mut DiagnosticCollector,
    ) {
        let name = replace_control_characters(&self.file.name);
        let diagnose_bad_answer = |message| Diagnostic::new(Code::BadAnswer, last_header, message);
        let unreadable = self.entries.iter().position(|entry| entry.answer.is_none());
        let unreadable = unreadable.map(|index| AnswerMismatch {
            index,
            header: last_header,
            code: Code::BadAnswer,
            proven: None,
        });
        if let Err(error) = &self.file.text {
            test_collector
                .add_diagnostic(diagnose_bad_answer(format!("cannot read `{name}`: {error}")));
        } else if self.has_entry_count(puzzle_count) || unreadable.is_some() {
            for mismatch in if self.has_entry_count(puzzle_count) {
                &self.mismatches
            } else {
                unreadable.as_slice()
            } {
                let code = mismatch.code;
                let entry = self.entries[mismatch.index];
                let has_several_entries = self.entries.len() > 1;
                let line = if has_several_entries {
                    format!("line {} of ", entry.line_number)
                } else {
                    String::new()
                };
                test_collector.add_lazily(code, || {
                    self.diagnose_mismatch(mismatch, mismatch.header, &format!("{line}`{name}`"))
                });
                answer_collector.add_lazily(code, || {
                    let fixer = self.to_fixer();
                    let fix = if self.has_entry_count(puzzle_count) {
                        fixer.build_entry_fix(mismatch.index)
                    } else {
                        fixer.build_entry_count_fix()
                    };
                    Diagnostic {
                        fixes: Vec::from_iter(fix),
                        ..self.diagnose_mismatch(mismatch, entry.span, "this line")
                    }
                });
            }
        } else {
            let expected = format_count_with_noun(puzzle_count, "answer");
            let entry_count = self.entries.len();
            test_collector.add_diagnostic(diagnose_bad_answer(format!(
                "expected {expected} in `{name}`, found {entry_count}"
            )));
            let span = self
                .entries
                .get(puzzle_count)
                .or(self.entries.last())
                .map(|entry| entry.span)
                .unwrap_or_default();
            let fixes = Vec::from_iter(self.to_fixer().build_entry_count_fix());
            answer_collector.add_diagnostic(Diagnostic {
                span,
                fixes,
                ..diagnose_bad_answer(format!("expected {expected}, found {entry_count}"))
            });
        }
    }

    /// Builds the diagnostic for one mismatch. The message refers to the entry as `location`.
    fn diagnose_mismatch(
        &self,
        AnswerMismatch { index, code, proven, .. }: &AnswerMismatch,
        span: Span,
        location: &str,
    ) -> Diagnostic {
        let entry = self.entries[*index];
        let counts_moves = answers::has_move_count_answers(self.dialect);
        let diagnose_bad_answer = |message| Diagnostic::new(Code::BadAnswer, span, message);
        match (entry.answer, proven) {
            (Some(answer), Some(outcome)) => {
                let meaning = match answer {
                    _ if counts_moves => "",
                    0 => " (unsolvable)",
                    _ => " (solvable)",
                };
                diagnose_wrong_or_unverified_answer(
                    *code,
                    span,
                    &format!("{location} says {answer}{meaning}"),
                    outcome,
                )
            }
            (Some(_), None) => diagnose_bad_answer(format!(
                "{location} is for case {}, but should be for case {}",
                entry.case_number.unwrap_or(0),
                index + 1
            )),
            (None, _) => {
                let actual = truncate_and_quote_text(
                    entry.span.slice_text(self.file.text.as_deref().unwrap_or_default()),
                );
                let expected = if counts_moves {
                    "a number of moves or -1"
                } else {
                    "1 for solvable or 0 for unsolvable"
                };
                diagnose_bad_answer(format!(
                    "{location} says {actual}, but an answer is {expected}"
                ))
            }
        }
    }

    fn to_fixer(&self) -> AnswerFixer<'_> {
        let text = self.file.text.as_deref().unwrap_or_default();
        AnswerFixer {
            text,
            entries: &self.entries,
            dialect: self.dialect,
            proven: &self.proven_answers,
        }
    }
}

pub fn diagnose_missing_answer(header: Span, name: &str) -> Diagnostic {
    Diagnostic::new(
        Code::MissingAnswer,
        header,
        format!("this test has no answer file: `{}` is missing", replace_control_characters(name)),
    )
    .with_note("other tests in this directory have one")
    .with_help("`snake-lsp solve --write` records the answer")
}

pub fn diagnose_orphan_answer() -> Diagnostic {
    Diagnostic::new(Code::OrphanAnswer, Span::empty_at(0), "this answer file has no test")
        .with_note("its test may have been lost or renamed")
}
