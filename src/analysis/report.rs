//! The diagnostics of one file, at their levels and bounded in number.

use super::options::AnalysisOptions;
use super::rule_set::RuleSet;
use super::rules::duplicates::DistinctPuzzles;
use crate::diagnostic::{Code, Diagnostic, MAX_DIAGNOSTICS, Severity, format_count_with_noun};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReportedDiagnostic {
    pub severity: Severity,
    pub diagnostic: Diagnostic,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileReport {
    /// In the order of the text. If there were too many, the last one counts the rest.
    pub diagnostics: Vec<ReportedDiagnostic>,
    /// The errors that prevented checking or writing the file. These have no rule and no position.
    pub failures: Vec<String>,
    pub error_count: usize,
    pub warning_count: usize,
    pub puzzle_count: usize,
    /// The number of puzzles whose proven answer was compared with a recorded one.
    pub verified_count: usize,
    pub distinct_puzzles: DistinctPuzzles,
    /// For each answer file, its diagnostics again, with spans in the answer file's text.
    pub answer_file_reports: Vec<FileReport>,
}

impl FileReport {
    /// Creates a report whose only content is `diagnostic`, as an error.
    pub fn from_error(diagnostic: Diagnostic) -> Self {
        let diagnostics = vec![ReportedDiagnostic { severity: Severity::Error, diagnostic }];
        Self { diagnostics, error_count: 1, ..Self::default() }
    }

    pub fn from_failure(failure: String) -> Self {
        Self { failures: vec![failure], ..Self::default() }
    }

    /// The report for diagnostics whose level `options` can change.
    pub fn from_diagnostics(
        diagnostics: impl IntoIterator<Item = Diagnostic>,
        options: &AnalysisOptions,
    ) -> Self {
        let mut collector = DiagnosticCollector::new(options, RuleSet::All);
        for diagnostic in diagnostics {
            collector.add_diagnostic(diagnostic);
        }
        collector.into_report(0)
    }
}

/// Collects diagnostics at the severity that the options give them. This is the only cap on their
/// number.
pub struct DiagnosticCollector<'a> {
    options: &'a AnalysisOptions,
    rule_set: RuleSet,
    /// Errors, then warnings. One diagnostic beyond `MAX_DIAGNOSTICS` marks where the omitted ones
    /// begin.
    retained: [Vec<Diagnostic>; 2],
    counts: [usize; 2],
}

impl<'a> DiagnosticCollector<'a> {
    pub fn new(options: &'a AnalysisOptions, rule_set: RuleSet) -> Self {
        Self { options, rule_set, retained: Default::default(), counts: [0; 2] }
    }

    pub fn is_enabled(&self, code: Code) -> bool {
        self.rule_set.resolve_rule_severity(code, self.options).is_some()
    }

    pub fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.add_lazily(diagnostic.code, || diagnostic);
    }

    /// Calls `build_diagnostic` only if the result may be shown, and gives it the severity of the
    /// rule `code`.
    pub fn add_lazily(&mut self, code: Code, build_diagnostic: impl FnOnce() -> Diagnostic) {
        let Some(severity) = self.rule_set.resolve_rule_severity(code, self.options) else {
            return;
        };
        self.counts[severity as usize] += 1;
        if self.retained[severity as usize].len() <= MAX_DIAGNOSTICS {
            self.retained[severity as usize].push(build_diagnostic());
        }
    }

    pub fn into_report(self, puzzle_count: usize) -> FileReport {
        let [error_count, warning_count] = self.counts;
        let by_severity = self.retained.into_iter().zip([Severity::Error, Severity::Warning]);
        let mut all = by_severity.flat_map(|(retained, severity)| {
            retained.into_iter().map(move |diagnostic| ReportedDiagnostic { severity, diagnostic })
        });
        let mut diagnostics: Vec<ReportedDiagnostic> = all.by_ref().take(MAX_DIAGNOSTICS).collect();
        diagnostics.sort_by_key(|ReportedDiagnostic { severity, diagnostic }| {
            (diagnostic.span.start, *severity, diagnostic.code)
        });
        if let Some(ReportedDiagnostic { severity, diagnostic }) = all.next() {
            let omitted = format_count_with_noun(
                error_count + warning_count - MAX_DIAGNOSTICS,
                "more problem",
            );
            let message = format!("{omitted} not shown, starting here");
            diagnostics.push(ReportedDiagnostic {
                severity,
                diagnostic: Diagnostic::new(diagnostic.code, diagnostic.span, message),
            });
        }
        FileReport {
            diagnostics,
            error_count,
            warning_count,
            puzzle_count,
            ..FileReport::default()
        }
    }
}
