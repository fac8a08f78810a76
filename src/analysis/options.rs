//! The settings that change how a file is read and what is reported.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, RuleGroup, Severity};
use crate::solver::Budget;
use crate::syntax::{Dialect, detect_dialect};

/// A rule's severity, or `None` if the rule is disabled.
pub type RuleLevel = Option<Severity>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnalysisOptions {
    pub dialect: Option<Dialect>,
    pub strict: bool,
    pub budget: u64,
    pub levels: BTreeMap<Code, RuleLevel>,
}

impl Default for AnalysisOptions {
    fn default() -> Self {
        Self { dialect: None, strict: false, budget: Budget::DEFAULT, levels: BTreeMap::new() }
    }
}

impl AnalysisOptions {
    pub fn resolve_dialect(&self, text: &str) -> Dialect {
        self.dialect.unwrap_or_else(|| detect_dialect(text).dialect)
    }

    /// Returns whether an enabled rule counts routes, which requires additional searches.
    pub fn needs_route_counts(&self) -> bool {
        [Code::SeveralRoutes, Code::IdleWall]
            .into_iter()
            .any(|code| self.resolve_severity(code).is_some())
    }

    /// Whether a file must have the contest's exact form.
    pub fn requires_exact_contest_layout(&self) -> bool {
        self.resolve_severity(Code::Layout).is_some()
    }

    pub fn resolve_severity(&self, code: Code) -> RuleLevel {
        self.levels.get(&code).copied().unwrap_or(match code.group() {
            RuleGroup::Design => None,
            RuleGroup::Layout if !self.strict => None,
            RuleGroup::Contest if !self.strict => Some(Severity::Warning),
            RuleGroup::Warnings => Some(Severity::Warning),
            _ => Some(Severity::Error),
        })
    }
}
