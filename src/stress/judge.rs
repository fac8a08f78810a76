//! Compares a program's output with the proven answers, and remembers what it answered.

use std::collections::HashMap;
use std::io;

use super::program::{Program, ProgramRun, Termination};
use crate::generate::{GeneratedLevel, GeneratedTest};
use crate::syntax::{Dialect, answers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    WrongAnswer,
    Crash,
    TimeOut,
    TooMuchOutput,
}

pub struct TestFailure {
    pub kind: FailureKind,
    pub test: GeneratedTest,
    pub run: ProgramRun,
}

impl TestFailure {
    /// For a wrong answer to several cases, the index of the first wrong one, and its line.
    pub fn find_first_wrong_case(&self, dialect: Dialect) -> Option<(usize, &str)> {
        if self.kind != FailureKind::WrongAnswer || self.test.levels.len() == 1 {
            return None;
        }
        let expected = self.test.format_expected_output(dialect);
        let printed = self.run.stdout.lines().filter(|line| !line.trim().is_empty()).enumerate();
        let mut cases = printed.zip(expected.lines());
        let mismatch =
            cases.find(|((_, line), expected_line)| !has_same_tokens(line, expected_line));
        mismatch.map(|(case, _)| case)
    }
}

/// What the program answered for a puzzle that was alone in its file.
pub struct Observation {
    pub level: GeneratedLevel,
    pub answer: i64,
}

pub struct Judge<'a> {
    pub dialect: Dialect,
    program: &'a Program<'a>,
    pub observations: Vec<Observation>,
    /// How each input failed, or `None` if it passed.
    results: HashMap<String, Option<FailureKind>>,
}

impl<'a> Judge<'a> {
    pub fn new(dialect: Dialect, program: &'a Program<'a>) -> Self {
        Self { dialect, program, observations: Vec::new(), results: HashMap::new() }
    }

    pub fn run_test(&mut self, test: GeneratedTest) -> io::Result<Option<TestFailure>> {
        let input = test.format_input(self.dialect);
        let expected = test.format_expected_output(self.dialect);
        let run = self.program.run_on_input(&input)?;
        let is_correct = has_same_tokens(&run.stdout, &expected);
        let kind = match run.termination {
            Termination::TimedOut => Some(FailureKind::TimeOut),
            Termination::TooMuchOutput => Some(FailureKind::TooMuchOutput),
            Termination::Exited(status) if !status.success() => Some(FailureKind::Crash),
            Termination::Exited(_) => (!is_correct).then_some(FailureKind::WrongAnswer),
        };
        if let (None | Some(FailureKind::WrongAnswer), [level]) = (kind, &test.levels[..]) {
            let observation = |answer| Observation { level: level.clone(), answer };
            self.observations
                .extend(parse_output_if_single_answer(&run.stdout, self.dialect).map(observation));
        }
        self.results.insert(input, kind);
        Ok(kind.map(|kind| TestFailure { kind, test, run }))
    }

    /// Returns the failure on `test` if it is of this `kind`. Skips the run if a cached result
    /// differs.
    pub fn reproduce_failure(
        &mut self,
        kind: FailureKind,
        test: GeneratedTest,
    ) -> io::Result<Option<TestFailure>> {
        if self
            .results
            .get(&test.format_input(self.dialect))
            .is_some_and(|cached| *cached != Some(kind))
        {
            return Ok(None);
        }
        Ok(self.run_test(test)?.filter(|failure| failure.kind == kind))
    }
}

/// Compares tokens, as a judge ignores whitespace.
fn has_same_tokens(left: &str, right: &str) -> bool {
    left.split_ascii_whitespace().eq(right.split_ascii_whitespace())
}

/// The answer in `output`, if it holds just one.
pub fn parse_output_if_single_answer(output: &str, dialect: Dialect) -> Option<i64> {
    match answers::parse_answers(output, dialect)[..] {
        [recorded] => recorded.answer,
        _ => None,
    }
}
