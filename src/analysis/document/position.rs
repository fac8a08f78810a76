//! Lines and columns, as editors and terminals count them.

use std::ops::Range;

use memchr::{memchr, memchr_iter};

/// The unit in which columns are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PositionEncoding {
    Utf8,
    #[default]
    Utf16,
    Characters,
}

/// Zero-based `line` and `column`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

/// Converts byte offsets in `text` to positions. It is fastest when each offset is near the
/// previous one.
pub struct PositionCursor<'a> {
    text: &'a str,
    encoding: PositionEncoding,
    origin: LineColumn,
    offset: usize,
    position: LineColumn,
}

impl<'a> PositionCursor<'a> {
    /// Creates a cursor for `text`, whose first byte is at the position `origin`.
    pub fn new(text: &'a str, origin: LineColumn, encoding: PositionEncoding) -> Self {
        Self { text, encoding, origin, offset: 0, position: origin }
    }

    #[inline]
    pub fn seek_to_offset(&mut self, offset: usize) -> LineColumn {
        let bytes = self.text.as_bytes();
        let ends_line = |&index: &usize| {
            bytes[index] == b'\n' || bytes[index] == b'\r' && bytes.get(index + 1) != Some(&b'\n')
        };
        let count_lines = |range: Range<usize>| match memchr(b'\r', &bytes[range.clone()]) {
            None => memchr_iter(b'\n', &bytes[range]).count() as u32,
            Some(_) => range.filter(ends_line).count() as u32,
        };
        if offset < self.offset {
            self.position.line -= count_lines(offset..self.offset);
            self.offset = (0..offset).rfind(ends_line).map_or(0, |end| end + 1);
            self.position.column = if self.offset == 0 { self.origin.column } else { 0 };
        }
        if let Some(last_line_end) = (self.offset..offset).rfind(ends_line) {
            self.position = LineColumn {
                line: self.position.line + count_lines(self.offset..last_line_end + 1),
                column: 0,
            };
            self.offset = last_line_end + 1;
        }
        let skipped_text = &self.text[self.offset..offset];
        self.position.column += match self.encoding {
            PositionEncoding::Utf8 => skipped_text.len(),
            PositionEncoding::Utf16 => skipped_text.chars().map(char::len_utf16).sum(),
            PositionEncoding::Characters => skipped_text.chars().count(),
        } as u32;
        self.offset = offset;
        self.position
    }
}
