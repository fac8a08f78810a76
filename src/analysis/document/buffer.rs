//! Editable text, with conversions between byte offsets and lines and columns.

use std::ops::Range;

use ropey::Rope;

use super::position::{LineColumn, PositionEncoding};
use crate::syntax::detect_line_ending;

#[derive(Clone, Default)]
pub struct TextBuffer {
    rope: Rope,
}

impl TextBuffer {
    pub fn new(text: &str) -> Self {
        Self { rope: Rope::from_str(text) }
    }

    pub fn len(&self) -> usize {
        self.rope.len_bytes()
    }

    pub fn to_text(&self) -> String {
        self.rope.to_string()
    }

    /// Returns the byte range of `line`, including its line ending.
    pub fn get_line_range(&self, line: u32) -> Range<usize> {
        self.rope.line_to_byte(line as usize)..self.rope.line_to_byte(line as usize + 1)
    }

    pub fn offset_to_line(&self, offset: usize) -> u32 {
        self.rope.byte_to_line(offset.min(self.len())) as u32
    }

    /// Returns the line ending of the first line, for inserted lines to match.
    pub fn detect_line_ending(&self) -> &'static str {
        let first = self.rope.line(0);
        detect_line_ending(&first.slice(first.len_chars().saturating_sub(2)..).to_string())
    }

    /// Returns up to `len` bytes from `start`, and whether they reach the end of the text.
    pub(super) fn read_chunk_with_eof_flag(&self, start: usize, len: usize) -> (String, bool) {
        let end = self.rope.char_to_byte(self.rope.byte_to_char((start + len).min(self.len())));
        (String::from(self.rope.byte_slice(start..end)), end == self.len())
    }

    pub fn replace_range(&mut self, range: Range<usize>, text: &str) {
        let start = self.rope.byte_to_char(range.start);
        self.rope.remove(start..self.rope.byte_to_char(range.end));
        self.rope.insert(start, text);
    }

    pub fn offset_to_position(&self, offset: usize, encoding: PositionEncoding) -> LineColumn {
        let rope = &self.rope;
        let offset = offset.min(self.len());
        let line = rope.byte_to_line(offset);
        let start = rope.line_to_byte(line);
        let column = match encoding {
            _ if rope.len_bytes() == rope.len_chars() => offset - start,
            PositionEncoding::Utf8 => offset - start,
            PositionEncoding::Utf16 => rope.byte_slice(start..offset).len_utf16_cu(),
            PositionEncoding::Characters => rope.byte_slice(start..offset).len_chars(),
        };
        LineColumn { line: line as u32, column: column as u32 }
    }

    /// Returns the byte offset of `position`, clamped to the end of its line or of the text.
    pub fn position_to_offset(&self, position: LineColumn, encoding: PositionEncoding) -> usize {
        self.find_character_byte_offset(position, encoding).0
    }

    /// Returns the byte range and the replacement text for an edit between `from` and `to`, which
    /// may be in either order.
    pub fn convert_to_byte_range_edit(
        &self,
        from: LineColumn,
        to: LineColumn,
        text: &str,
        encoding: PositionEncoding,
    ) -> (Range<usize>, String) {
        let (start, splits_start) = self.find_character_byte_offset(from.min(to), encoding);
        let (end, splits_end) = self.find_character_byte_offset(from.max(to), encoding);
        // The editor keeps half of a split surrogate pair. A replacement character of the same
        // width keeps the columns in sync.
        let lone_surrogate_placeholder = |splits| if splits { "\u{fffd}" } else { "" };
        (
            start..end + 4 * usize::from(splits_end),
            [
                lone_surrogate_placeholder(splits_start),
                text,
                lone_surrogate_placeholder(splits_end),
            ]
            .concat(),
        )
    }

    /// The offset of the character at `position`, and whether `position` splits its surrogate pair.
    fn find_character_byte_offset(
        &self,
        position: LineColumn,
        encoding: PositionEncoding,
    ) -> (usize, bool) {
        let Some(line) = self.rope.get_line(position.line as usize) else {
            return (self.len(), false);
        };
        let line_ending_len = line
            .chars_at(line.len_chars())
            .reversed()
            .take_while(|&c| c == '\n' || c == '\r')
            .count();
        let line = line.slice(..line.len_chars() - line_ending_len);
        let column = position.column as usize;
        let char_index = match encoding {
            PositionEncoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            PositionEncoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            PositionEncoding::Characters => column.min(line.len_chars()),
        };
        let splits_pair = encoding == PositionEncoding::Utf16
            && char_index < line.len_chars()
            && line.char_to_utf16_cu(char_index) < column;
        (
            self.rope.line_to_byte(position.line as usize) + line.char_to_byte(char_index),
            splits_pair,
        )
    }
}
