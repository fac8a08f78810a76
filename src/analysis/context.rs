//! What the analysis of a file needs besides its text.

use super::options::AnalysisOptions;
use super::rules::duplicates::DirectoryIndex;
use super::rules::mixed_dialects::MajorityDialect;
use super::rules::recorded_answers::RecordedAnswers;
use super::source::FileKind;
use crate::syntax::layout::LayoutViolation;

static NO_ANSWER_FILES: RecordedAnswers =
    RecordedAnswers { files: Vec::new(), missing: None, failure: None };

#[derive(Clone, Copy)]
pub struct FileContext<'a> {
    pub kind: FileKind,
    pub options: &'a AnalysisOptions,
    pub recorded_answers: &'a RecordedAnswers,
    /// The file's own name, and the puzzles of its directory.
    pub siblings: Option<(&'a str, &'a DirectoryIndex)>,
    /// The dialect that the tests of its directory must share, if any.
    pub majority_dialect: Option<MajorityDialect>,
    /// How the file's encoding differs from the contest's form. An editor's buffer does not show it.
    pub encoding_violation: Option<LayoutViolation>,
    /// Whether Markdown without a `snake` block is an error. It is false for a file that a pattern
    /// such as `*.md` matched.
    pub requires_block: bool,
    /// Whether to search for fixes to syntax errors, and for the wall that is best removed. An
    /// editor requests those separately, for the puzzle under the cursor.
    pub suggests_fixes: bool,
    /// The number of unsolvable puzzles that get labels on their blocking cells.
    pub max_labelled: usize,
}

impl<'a> FileContext<'a> {
    /// The context of a file with no answer files and no siblings.
    pub fn new(kind: FileKind, options: &'a AnalysisOptions) -> Self {
        Self {
            kind,
            options,
            recorded_answers: &NO_ANSWER_FILES,
            siblings: None,
            majority_dialect: None,
            encoding_violation: None,
            requires_block: true,
            suggests_fixes: false,
            max_labelled: usize::MAX,
        }
    }
}
