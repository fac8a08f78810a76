//! The quick fixes for the syntax errors at a cursor.

use crate::analysis::document::DocumentSection;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::{self, SyntaxError};

/// The maximum number of errors whose fixes are listed in one menu.
const MAX_ERRORS: usize = 20;

/// The errors that concern `lines` of the entry's text, with their fixes.
pub fn diagnose_errors_in_lines(entry: &DocumentSection, lines: Span) -> Vec<Diagnostic> {
    let DocumentSection { text, section, .. } = entry;
    // A typo is often far from the count that it contradicts.
    let is_only_error = section.errors.iter().filter(|error| error.is_fatal()).nth(1).is_none();
    let is_relevant = |error: &&SyntaxError| {
        let mut spans = std::iter::once(&error.span).chain(&error.related);
        spans.any(|span| span.overlaps_or_touches(lines))
            || is_only_error
                && error.is_fatal()
                && section.get_puzzle_span().overlaps_or_touches(lines)
    };
    let diagnose_with_fixes = |error| Diagnostic {
        fixes: syntax::find_quick_fixes(text, section, error),
        ..syntax::build_syntax_error_diagnostic(text, section, error)
    };
    section.errors.iter().filter(is_relevant).take(MAX_ERRORS).map(diagnose_with_fixes).collect()
}
