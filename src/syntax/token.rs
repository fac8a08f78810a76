//! The words on a line, and the rows of a board, as tokens.

use std::hint::select_unpredictable;

use super::byte_masks::{ByteWindow, WINDOW_LEN, build_low_bits_mask};
use super::lex::{LexedLine, Lexer, is_number_separator};
use crate::diagnostic::Span;

/// A word between separators, or a whole row of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PuzzleToken {
    pub span: Span,
    value: u32,
    is_number: bool,
    pub starts_line: bool,
    /// It is a row from [`Lexer::read_fixed_width_tile_rows`].
    pub is_plain_row: bool,
}

/// Larger numbers are read as this one, which is past every limit.
const MAX_NUMBER: u32 = 100_000_000;

impl PuzzleToken {
    pub fn from_row(line: &LexedLine) -> Self {
        Self { span: line.span, starts_line: true, ..Self::default() }
    }

    /// The same word, known not to be the first of its line.
    pub fn with_line_start_flag_cleared(self) -> Self {
        Self { starts_line: false, ..self }
    }

    /// `None` unless it is written in ASCII digits alone.
    #[inline]
    pub fn as_number(self) -> Option<u32> {
        self.is_number.then_some(self.value)
    }

    #[inline]
    pub fn as_number_or_zero(self) -> u32 {
        self.value
    }
}

impl Lexer<'_> {
    /// The `rows` lines from `start` on, if each is `cols` plain bytes and an LF, as most are.
    #[inline]
    pub fn read_fixed_width_tile_rows(
        &self,
        start: usize,
        rows: usize,
        cols: usize,
    ) -> Option<Vec<PuzzleToken>> {
        let bytes = &self.text.as_bytes()[start..];
        let stride = cols + 1;
        let block_len = rows.checked_mul(stride).filter(|&len| len <= bytes.len())?;
        let mut has_line_ends = true;
        for left in (0..cols).step_by(WINDOW_LEN) {
            let mut plain_mask = u16::MAX;
            for row_start in (0..rows).map(|row| row * stride) {
                plain_mask &= ByteWindow::from_prefix(&bytes[row_start + left..])
                    .compute_tile_character_mask();
                has_line_ends &= bytes[row_start + cols] == b'\n';
            }
            let board_mask = build_low_bits_mask(cols - left);
            let is_plain = plain_mask & board_mask == board_mask;
            if !has_line_ends || !is_plain {
                return None;
            }
        }
        self.mark_examined(start + block_len);
        let build_row_token = |row: usize| PuzzleToken {
            span: Span::new(0, cols).shift_by(start + row * stride),
            starts_line: true,
            is_plain_row: true,
            ..PuzzleToken::default()
        };
        Some((0..rows).map(build_row_token).collect())
    }

    /// The words from `start` to the end of its line. They are read one at a time, as a line may
    /// hold a whole file.
    #[inline]
    pub fn iter_words(&self, start: usize) -> WordTokens<'_> {
        WordTokens { lexer: self, offset: start, starts_line: true }
    }
}

#[derive(Clone)]
pub struct WordTokens<'a> {
    lexer: &'a Lexer<'a>,
    offset: usize,
    starts_line: bool,
}

impl WordTokens<'_> {
    /// Once the words of this line are taken, moves to the next line. False at the end of the text.
    #[inline]
    pub fn advance_to_next_line(&mut self) -> bool {
        let next = match self.lexer.text.as_bytes().get(self.offset) {
            Some(b'\n') => Some(self.offset + 1),
            _ => self.lexer.read_line(self.offset).map(|line| line.next_start),
        };
        self.offset = next.unwrap_or(self.offset);
        self.starts_line = true;
        next.is_some()
    }

    /// Appends the words of the next `line_count` lines to `tokens`, if each line has the most
    /// common form: two numbers of one or two digits. Returns whether it did.
    #[inline]
    pub fn try_read_short_coordinate_pairs(
        &mut self,
        line_count: usize,
        tokens: &mut Vec<PuzzleToken>,
    ) -> bool {
        let bytes = self.lexer.text.as_bytes();
        let mut line_end = self.offset;
        if bytes.get(line_end) != Some(&b'\n') {
            return false;
        }
        // All lines are read before any is validated, so that the loop has no early exit.
        let original_len = tokens.len();
        let mut all_short = true;
        tokens.resize(original_len + 2 * line_count, PuzzleToken::default());
        for slots in tokens[original_len..].as_chunks_mut().0 {
            let start = line_end + 1;
            let line = bytes.get(start..).and_then(<[u8]>::first_chunk);
            let pair =
                ShortCoordinatePair::parse_ascii(line.copied().map_or(0, u64::from_le_bytes));
            all_short &= pair.is_valid;
            *slots = pair.to_tokens(start);
            line_end = start + pair.row_len + 1 + pair.col_len;
        }
        if all_short {
            self.offset = line_end;
            self.lexer.mark_examined(line_end + 1);
        } else {
            tokens.truncate(original_len);
        }
        all_short
    }

    #[inline]
    fn build_token(&mut self, span: Span, number: Option<u32>) -> PuzzleToken {
        let starts_line = std::mem::take(&mut self.starts_line);
        let value = number.unwrap_or(0);
        let is_number = number.is_some();
        PuzzleToken { span, value, is_number, starts_line, is_plain_row: false }
    }

    #[cold]
    fn read_word_slow(&mut self) -> Option<PuzzleToken> {
        let text = self.lexer.text;
        let ends_content = |offset: usize| {
            let is_comment = text[offset..].starts_with("//") && !text[..offset].ends_with(':');
            is_comment || text[offset..].starts_with(['\n', '\r'])
        };
        let find_boundary = |from: usize, expects_separator: bool| {
            let mut characters = text[from..].char_indices().map(|(offset, c)| (from + offset, c));
            let boundary = characters.find(|&(offset, c)| {
                is_number_separator(c) == expects_separator || ends_content(offset)
            });
            boundary.map_or(text.len(), |(offset, _)| offset)
        };
        let start = find_boundary(self.offset, false);
        self.offset = find_boundary(start, true);
        self.lexer.mark_examined(self.offset + 2);
        let number = text[start..self.offset]
            .bytes()
            .try_fold(0, |value, byte| byte.is_ascii_digit().then(|| append_digit(value, byte)));
        (start < self.offset).then(|| self.build_token(Span::new(start, self.offset), number))
    }
}

impl Iterator for WordTokens<'_> {
    type Item = PuzzleToken;

    #[inline(always)]
    fn next(&mut self) -> Option<PuzzleToken> {
        let bytes = self.lexer.text.as_bytes();
        let start = self.offset;
        let mut end = start;
        let mut value = 0;
        while let Some(&digit @ b'0'..=b'9') = bytes.get(end) {
            end += 1;
            value = append_digit(value, digit);
        }
        self.lexer.mark_examined(end + 1);
        match bytes.get(end) {
            Some(b'\n' | b'\r') if end == start => None,
            Some(&after @ (b' ' | b'\n' | b'\r')) if end > start => {
                self.offset = end + usize::from(after == b' ');
                Some(self.build_token(Span::new(start, end), Some(value)))
            }
            _ => self.read_word_slow(),
        }
    }
}

/// A line such as `7 12`. Whether a number has one digit or two is unpredictable, so parsing is
/// branchless.
struct ShortCoordinatePair {
    row: u8,
    col: u8,
    row_len: usize,
    col_len: usize,
    is_valid: bool,
}

impl ShortCoordinatePair {
    /// `line` holds the first eight bytes of the line, in little-endian order.
    #[inline(always)]
    fn parse_ascii(line: u64) -> Self {
        const ZEROS: u64 = u64::from_le_bytes(*b"00 00\n\0\0");
        // Added to a byte that differs from `ZEROS` by more than it may, this sets its highest bit.
        const HEADROOM: u64 = 0x7f7f_7f7f_7f7f - u64::from_le_bytes([9, 9, 0, 9, 9, 0, 0, 0]);
        const HIGHEST_BITS: u64 = 0x8080_8080_8080;

        let (line, row_len) = pad_to_two_digits(line, 0);
        let (line, col_len) = pad_to_two_digits(line, 3);
        let digits = (line ^ ZEROS) & 0xffff_ffff_ffff;
        // Each byte becomes ten times itself plus the next.
        let [row, _, _, col, ..] = (10 * digits + (digits >> 8)).to_le_bytes();
        let is_valid = (digits | (digits + HEADROOM)) & HIGHEST_BITS == 0;
        Self { row, col, row_len, col_len, is_valid }
    }

    #[inline(always)]
    fn to_tokens(&self, start: usize) -> [PuzzleToken; 2] {
        let build_token = |start, len, value: u8, starts_line| PuzzleToken {
            span: Span::new(start, start + len),
            value: value.into(),
            is_number: true,
            starts_line,
            is_plain_row: false,
        };
        let col_start = start + self.row_len + 1;
        [
            build_token(start, self.row_len, self.row, true),
            build_token(col_start, self.col_len, self.col, false),
        ]
    }
}

/// Inserts a `0` before the number at `byte_index` if it has one digit. Also returns its original
/// length.
#[inline(always)]
fn pad_to_two_digits(line: u64, byte_index: u32) -> (u64, usize) {
    // Digits have this bit, and a space and a line end do not.
    let has_two_digits = line >> (8 * byte_index + 8) & 0x10 != 0;
    let before = line & ((1 << (8 * byte_index)) - 1);
    let padded = before | u64::from(b'0') << (8 * byte_index) | (line ^ before) << 8;
    (select_unpredictable(has_two_digits, line, padded), 1 + usize::from(has_two_digits))
}

#[inline]
fn append_digit(value: u32, digit: u8) -> u32 {
    (value * 10 + u32::from(digit - b'0')).min(MAX_NUMBER)
}

#[test]
fn short_pair_parsing_matches_standard_library() {
    // Digits, the bytes on either side of them, and others that share bits with a digit or a space.
    const BYTES: &[u8] = b"079/: !\n\r\0p\xb0";
    let parse_short_number = |word: &str| {
        let is_short = word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit());
        Some((word.parse::<u8>().ok().filter(|_| is_short)?, word.len()))
    };
    let mut valid_count = 0;
    for combination in 0..BYTES.len().pow(6) {
        let line: [u8; 8] = std::array::from_fn(|byte_index| {
            BYTES[combination / BYTES.len().pow(byte_index as u32) % BYTES.len()]
        });
        let text = String::from_utf8_lossy(&line);
        let words = text.split_once('\n').and_then(|(line, _)| line.split_once(' '));
        let expected =
            words.and_then(|(row, col)| parse_short_number(row).zip(parse_short_number(col)));
        let pair = ShortCoordinatePair::parse_ascii(u64::from_le_bytes(line));
        let actual = pair.is_valid.then_some(((pair.row, pair.row_len), (pair.col, pair.col_len)));
        assert_eq!(actual, expected, "{text:?}");
        valid_count += usize::from(pair.is_valid);
    }
    assert!(valid_count > 1_000, "{valid_count}");
}
