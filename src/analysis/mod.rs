//! From the text of a file to its puzzles, verdicts and diagnostics. This layer does no I/O.
//!
//! The commands and the library call [`analyze_source`]. An editor keeps a [`document::Document`],
//! which parses incrementally and runs the same `checker`.

mod analyze;
mod checker;
mod context;
pub mod document;
mod options;
mod outcome;
mod report;
pub mod rewrite;
#[cfg(test)]
mod route_tests;
mod rule_set;
mod rules;
mod search_cache;
mod source;
#[cfg(test)]
mod tests;

pub use analyze::analyze_source;
pub use context::FileContext;
pub use options::{AnalysisOptions, RuleLevel};
pub use outcome::{NEVER_CANCELLED, SolveOutcome, create_search_budget_for_section};
pub use report::{FileReport, ReportedDiagnostic};
pub use rule_set::RuleSet;
pub use rules::duplicates::{DirectoryIndex, DistinctPuzzles};
pub use rules::mixed_dialects::MajorityDialect;
pub use rules::recorded_answers::{AnswerFile, RecordedAnswers, diagnose_orphan_answer};
pub use rules::structure::build_file_too_large_diagnostic;
pub use rules::{routes, verdict};
pub use source::{FileKind, LocatedSection, SourceFile};
