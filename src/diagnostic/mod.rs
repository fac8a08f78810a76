//! The catalogue of rules, and the types of a diagnostic.

mod catalogue;
mod formatting;
mod span;

#[cfg(test)]
pub use catalogue::ExampleKind;
pub use catalogue::{Code, RuleGroup};
pub use formatting::{
    capitalize_first, format_cell_position, format_count_with_noun, replace_control_characters,
    truncate_and_quote_text,
};
pub use span::{Edit, Span};

/// The maximum number of diagnostics that are shown for one file.
pub const MAX_DIAGNOSTICS: usize = 1_000;
/// The maximum number of labels on one diagnostic.
pub const MAX_LABELS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// One reported problem, with its message and fixes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    /// The characters to change.
    pub span: Span,
    /// A short statement of what is wrong.
    pub message: String,
    /// Related spans, each with its message.
    pub labels: Vec<(Span, String)>,
    /// Why it is wrong.
    pub note: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// Ordered from most to least likely.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether the fix cannot hide an error, and so may be applied without review.
    pub safe: bool,
}

impl Fix {
    pub fn new(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { title: title.into(), edits: edits.into_iter().collect(), safe: false }
    }

    pub fn mark_safe(self) -> Self {
        Self { safe: true, ..self }
    }
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            code,
            span,
            message: message.into(),
            labels: Vec::new(),
            note: None,
            help: None,
            fixes: Vec::new(),
        }
    }

    pub fn with_labels(mut self, spans: impl IntoIterator<Item = Span>, message: &str) -> Self {
        let remaining_capacity = MAX_LABELS.saturating_sub(self.labels.len());
        self.labels.extend(
            spans.into_iter().take(remaining_capacity).map(|span| (span, message.to_owned())),
        );
        self
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn with_fix(mut self, fix: Fix) -> Self {
        self.fixes.push(fix);
        self
    }

    /// Returns the note and the help, prefixed with `note: ` and `help: `.
    pub fn format_note_and_help(&self) -> impl Iterator<Item = String> {
        let footnotes = [("note", &self.note), ("help", &self.help)].into_iter();
        footnotes.filter_map(|(name, text)| Some(format!("{name}: {}", text.as_ref()?)))
    }

    /// Returns the diagnostic with every span moved forward by `offset` bytes.
    pub fn shift_spans_by(mut self, offset: usize) -> Self {
        let labels = self.labels.iter_mut().map(|(span, _)| span);
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        for span in labels.chain(edits).chain([&mut self.span]) {
            *span = span.shift_by(offset);
        }
        self
    }
}
