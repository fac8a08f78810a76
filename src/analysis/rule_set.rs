//! The rules that each command applies.

use super::options::{AnalysisOptions, RuleLevel};
use crate::diagnostic::{Code, RuleGroup, Severity};

/// Every set has the rules for text that was not read, so the same bad input fails every command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleSet {
    /// Solves each puzzle and applies every rule.
    All,
    /// Solves each puzzle, and reports whatever leaves one without an answer.
    Answers,
    /// Reports invalid puzzles: all of them, or only the one with this zero-based index.
    Puzzles { selected_index: Option<usize> },
    /// Reports only text that cannot be read.
    Text,
}

impl RuleSet {
    pub(super) fn requires_solver_verdicts(self) -> bool {
        matches!(self, Self::All | Self::Answers)
    }

    /// Whether syntax errors are reported for the puzzle with this zero-based `index`.
    pub(super) fn reports_syntax_errors_for_puzzle(self, index: usize) -> bool {
        !matches!(self, Self::Puzzles { selected_index: Some(selected) } if selected != index)
    }

    /// The severity of `code` in this set, or `None` if it is not reported.
    pub(super) fn resolve_rule_severity(self, code: Code, options: &AnalysisOptions) -> RuleLevel {
        let configured = options.resolve_severity(code);
        if self == Self::All
            || code.group() == RuleGroup::Unchecked
            || code.group() == RuleGroup::Text
        {
            return configured;
        }
        match code {
            Code::StrayText | Code::AfterTerminator | Code::OutOfBounds => configured,
            // No text is unread, so only settings that require the terminator make this a failure.
            Code::MissingTerminator => configured.filter(|&severity| severity == Severity::Error),
            Code::Undecided => Some(Severity::Error),
            _ if code.group().is_fatal() && self != Self::Text => configured,
            _ => None,
        }
    }
}
