//! A test whose dialect differs from that of the other tests in its directory.

use crate::analysis::source::LocatedSection;
use crate::diagnostic::{Code, Diagnostic, format_count_with_noun};
use crate::syntax::Dialect;

/// The most common dialect among the tests of a directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MajorityDialect {
    dialect: Dialect,
    test_count: usize,
}

impl MajorityDialect {
    /// Takes the dialect of each test. In a tie the earliest test wins, as the tests are mixed either
    /// way.
    pub fn from_dialects(dialects: &[Dialect]) -> Option<Self> {
        let count_tests =
            |dialect: Dialect| dialects.iter().filter(|&&other| other == dialect).count();
        let counts = Dialect::ALL.map(|dialect| Self { dialect, test_count: count_tests(dialect) });
        let max_count = counts.iter().map(|entry| entry.test_count).max()?;
        dialects.iter().find_map(|&dialect| {
            counts.into_iter().find(|entry| *entry == Self { dialect, test_count: max_count })
        })
    }

    /// Checks the first section of a test. An invalid puzzle has its own error.
    pub fn diagnose_dialect_mismatch(self, first: LocatedSection) -> Option<Diagnostic> {
        let actual = first.dialect();
        let expected = self.dialect;
        if actual == expected || first.section.as_puzzle().is_none() {
            return None;
        }
        let others = format_count_with_noun(self.test_count, &format!("{expected} test"));
        let message =
            format!("this test is in the {actual} dialect, but its directory has {others}");
        let diagnostic = Diagnostic::new(Code::MixedDialects, first.header_span(), message);
        Some(diagnostic.with_help("correct the test, or set `dialect` in snake.toml"))
    }
}
