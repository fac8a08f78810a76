//! The library's functions on text.

use std::fmt;
use std::ops::Range;

use crate::analysis::{
    self, AnalysisOptions, FileContext, FileKind, FileReport, LocatedSection, RuleSet,
    SolveOutcome, analyze_source,
};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::puzzle::OwnedPuzzle;
use crate::solver::Verdict;
use crate::syntax::{self, Dialect};

/// The result of [`parse_text`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsedText {
    /// The valid puzzles, in the order of the text.
    pub puzzles: Vec<ParsedPuzzle>,
    /// The errors that make a puzzle invalid, or mean that one may be missing. After the first
    /// 1,000, one more error counts the rest.
    pub errors: Vec<ParseError>,
}

/// A valid puzzle, and where it is in its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsedPuzzle {
    /// The board, the snake and the goal.
    pub puzzle: OwnedPuzzle,
    /// Its zero-based index among all puzzles of the text, invalid ones included.
    pub index: usize,
    /// The line above its header, if that is a title.
    pub title: Option<String>,
    /// The dialect that it was read in.
    pub dialect: Dialect,
    /// The bytes from its header to the end of its body.
    pub range: Range<usize>,
}

/// An error in the text of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseError {
    /// The rule that the text violates.
    pub code: Code,
    /// The message that `snake-lsp check` gives.
    pub message: String,
    /// The byte range of the error.
    pub range: Range<usize>,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for ParseError {}

/// Parses the puzzles of `text`. If `dialect` is `None`, it is detected.
///
/// ```
/// use snake_lsp::{Budget, Code, parse_text, solve};
///
/// let parsed = parse_text("1 4\n321.\n\nEasy\n1 5\n321.@\n", None);
/// assert_eq!((parsed.errors[0].code, parsed.errors[0].range.clone()), (Code::MissingApple, 0..3));
///
/// let easy = &parsed.puzzles[0];
/// assert_eq!((easy.index, easy.title.as_deref(), easy.range.clone()), (1, Some("Easy"), 15..24));
/// assert_eq!(solve(easy.puzzle.as_puzzle(), &mut Budget::default()).answer(), Some(Some(2)));
/// ```
pub fn parse_text(text: &str, dialect: Option<Dialect>) -> ParsedText {
    if text.len() > syntax::MAX_FILE_BYTES {
        return ParsedText {
            puzzles: Vec::new(),
            errors: vec![to_parse_error(analysis::build_file_too_large_diagnostic())],
        };
    }
    let options = AnalysisOptions { dialect, ..AnalysisOptions::default() };
    let context = FileContext::new(FileKind::Puzzles, &options);
    let copy_puzzle = |located: LocatedSection, _: Option<&SolveOutcome>| {
        Some(ParsedPuzzle {
            puzzle: located.section.as_puzzle()?.into(),
            index: 0,
            title: located.title().map(str::to_owned),
            dialect: located.dialect(),
            range: located.section.get_puzzle_span().shift_by(located.start).to_range(),
        })
    };
    // Only the last section can be without a puzzle, so a section's index is its puzzle's.
    let mut indexes = 0..;
    let mut puzzles = Vec::new();
    let push_puzzle = |puzzle: Option<ParsedPuzzle>| {
        let numbered = indexes.next().zip(puzzle);
        puzzles.extend(numbered.map(|(index, puzzle)| ParsedPuzzle { index, ..puzzle }));
    };
    let rule_set = RuleSet::Puzzles { selected_index: None };
    let report = analyze_source(text, context, rule_set, copy_puzzle, push_puzzle);
    ParsedText { puzzles, errors: collect_errors(report) }
}

fn collect_errors(report: FileReport) -> Vec<ParseError> {
    let errors =
        report.diagnostics.into_iter().filter(|reported| reported.severity == Severity::Error);
    errors.map(|reported| to_parse_error(reported.diagnostic)).collect()
}

fn to_parse_error(Diagnostic { code, message, span, .. }: Diagnostic) -> ParseError {
    ParseError { code, message, range: span.to_range() }
}

/// The verdict on each puzzle of `text`, or the message of its first error.
///
/// If `dialect` is `None`, it is detected. Each puzzle gets `work` as its
/// [`crate::Budget`].
pub fn solve_text(text: &str, dialect: Option<Dialect>, work: u64) -> Vec<Result<Verdict, String>> {
    if text.len() > syntax::MAX_FILE_BYTES {
        return vec![Err(analysis::build_file_too_large_diagnostic().message)];
    }
    let options = AnalysisOptions { dialect, budget: work, ..AnalysisOptions::default() };
    let context = FileContext::new(FileKind::Puzzles, &options);
    let get_verdict = |LocatedSection { text, section, .. }: LocatedSection,
                       outcome: Option<&SolveOutcome>| {
        if let Some(outcome) = outcome {
            return Some(Ok(outcome.verdict.clone()));
        }
        let error = section.find_fatal_error()?;
        Some(Err(syntax::build_syntax_error_diagnostic(text, section, error).message))
    };
    let mut verdicts = Vec::new();
    analyze_source(text, context, RuleSet::Answers, get_verdict, |verdict| {
        verdicts.extend(verdict)
    });
    verdicts
}
