//! Byte ranges in a text, and edits that replace them.

use std::ops::Range;

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn empty_at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub fn to_range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn slice_text(self, text: &str) -> &str {
        &text[self.to_range()]
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn collapse_to_start(self) -> Self {
        Self { end: self.start, ..self }
    }

    pub fn collapse_to_end(self) -> Self {
        Self { start: self.end, ..self }
    }

    /// Returns the span from the start of this span to the end of `last`.
    pub fn extend_to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn shift_by(self, offset: usize) -> Self {
        Self::new(self.start as usize + offset, self.end as usize + offset)
    }

    /// Returns whether the spans overlap or are adjacent.
    pub fn overlaps_or_touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl ToString) -> Self {
        Self { span, text: text.to_string() }
    }

    pub fn shift_by(self, offset: usize) -> Self {
        Self { span: self.span.shift_by(offset), ..self }
    }

    /// Returns `text` after `edits`, which must not overlap.
    pub fn apply_all(text: &str, edits: &[Self]) -> String {
        let mut edits: Vec<&Self> = edits.iter().collect();
        edits.sort_by_key(|edit| edit.span);
        let mut result = String::with_capacity(text.len());
        let mut copied_end = 0;
        for edit in edits {
            result += &text[copied_end..edit.span.start as usize];
            result += &edit.text;
            copied_end = edit.span.end as usize;
        }
        result + &text[copied_end..]
    }

    /// Returns the edit that turns `old` into `new`, excluding their common prefix and suffix.
    pub fn from_diff(old: &str, new: &str) -> Option<Self> {
        // An offset between CR and LF has no line and column.
        let is_boundary = |text: &str, offset: usize| {
            text.is_char_boundary(offset)
                && !(text[..offset].ends_with('\r') && text[offset..].starts_with('\n'))
        };
        let common_prefix_len = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let start = (0..=common_prefix_len)
            .rfind(|&offset| is_boundary(old, offset) && is_boundary(new, offset))?;
        let common_suffix_len = old[start..]
            .bytes()
            .rev()
            .zip(new[start..].bytes().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let suffix_len = (0..=common_suffix_len).rfind(|&suffix_len| {
            is_boundary(old, old.len() - suffix_len) && is_boundary(new, new.len() - suffix_len)
        })?;
        (old != new).then(|| {
            Self::new(Span::new(start, old.len() - suffix_len), &new[start..new.len() - suffix_len])
        })
    }
}
