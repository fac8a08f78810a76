//! Lines and their comments. Nothing here depends on the lines around it.

use std::cell::Cell;

use crate::diagnostic::Span;

/// The delimiters of spreadsheet cells, the least likely to be part of a cell first.
pub const CELL_DELIMITERS: [char; 3] = ['\t', ';', ','];

/// The end of a longer line with spaces is found faster by a vectorized search.
const MAX_SPACED_LINE_LEN: usize = 32;

/// Reads lines and words from any offset, and records how far it has read.
pub struct Lexer<'a> {
    pub text: &'a str,
    examined_len: Cell<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct LexedLine<'a> {
    pub start: usize,
    /// The start of the next line.
    pub next_start: usize,
    /// The content: the line without its comment, and without blanks at either end.
    pub span: Span,
    pub text: &'a str,
    pub comment: Option<Span>,
    /// The blank lines directly above it, where it comes from [`Lexer::iter_content_lines`].
    pub blank_lines_above: u32,
    /// It has only ASCII digits, `.`, `#` and `@`, as most rows do.
    pub is_plain: bool,
    pub cached_shape: Option<LineShape>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineShape {
    /// This count of integers, and nothing else.
    Numbers(u32),
    /// This count of integers, mixed with other characters: `4 -5`, `2x3`, `1-2`.
    MalformedNumbers(u32),
    /// A numbered title, which may also be a row: `1.`, `#2`, `3.1`.
    Label,
    Tiles,
    Words,
    /// A divider, or a code fence.
    Punctuation,
}

impl LineShape {
    /// Returns whether the line cannot be part of a puzzle, even a mistyped one.
    pub fn is_prose(self) -> bool {
        matches!(self, Self::Words | Self::Punctuation)
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, examined_len: Cell::new(0) }
    }

    /// The number of bytes examined. It exceeds the text's length once the end of the text has
    /// affected a result.
    pub fn examined_len(&self) -> usize {
        self.examined_len.get()
    }

    #[inline]
    pub(super) fn mark_examined(&self, end: usize) {
        self.examined_len.set(self.examined_len.get().max(end));
    }

    /// The text up to `end`, or all of it if it is shorter.
    pub fn read_prefix(&self, end: usize) -> &'a str {
        let end = end.min(self.text.len() + 1);
        self.mark_examined(end);
        &self.text[..self.text.floor_char_boundary(end)]
    }

    /// The line from `start` on, or `None` at the end of the text.
    #[inline(always)]
    pub fn read_line(&self, start: usize) -> Option<LexedLine<'a>> {
        let bytes = self.text.as_bytes();
        let skip_plain_bytes = |offset: usize| {
            offset
                + bytes[offset..].iter().take_while(|&&byte| is_digit_or_tile_symbol(byte)).count()
        };
        let first_word_end = skip_plain_bytes(start);
        let mut end = first_word_end;
        // Single spaces between plain words, as in a pair of coordinates, need no trimming either.
        while end > start
            && let [b' ', next, ..] = bytes[end..]
            && is_digit_or_tile_symbol(next)
            && end - start < MAX_SPACED_LINE_LEN
        {
            end = skip_plain_bytes(end + 1);
        }
        if bytes.get(end) != Some(&b'\n') {
            return self.read_line_slow(start);
        }
        self.mark_examined(end + 1);
        let span = Span::new(start, end);
        let text = &self.text[start..end];
        Some(LexedLine {
            start,
            next_start: end + 1,
            span,
            text,
            comment: None,
            blank_lines_above: 0,
            is_plain: end == first_word_end,
            cached_shape: None,
        })
    }

    /// The start of the line after the one that holds `offset`.
    #[inline]
    pub fn find_next_line_start(&self, offset: usize) -> usize {
        self.read_line(offset).map_or(offset, |rest| rest.next_start)
    }

    /// The start of the first line from `start` on that is not blank.
    #[inline]
    pub fn skip_blank_lines(&self, mut start: usize) -> usize {
        // Fast path: a line that starts with a digit is not blank.
        while !self.text.as_bytes().get(start).is_some_and(u8::is_ascii_digit)
            && let Some(blank) = self.read_line(start).filter(LexedLine::has_no_content_or_comment)
        {
            start = blank.next_start;
        }
        self.mark_examined(start + 1);
        start
    }

    fn read_line_slow(&self, start: usize) -> Option<LexedLine<'a>> {
        let rest = &self.text[start..];
        let len = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (raw_line, after) = rest.split_at(len);
        let line_ending_len = if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
        let next = start + len + line_ending_len;
        // Text inserted here could extend the line, or turn its CR into CRLF.
        self.mark_examined(next + usize::from(!after[..line_ending_len].ends_with('\n')));
        let (content, comment) = raw_line.split_at(find_comment_start(raw_line));
        let text = content.trim_matches(is_invisible_character);
        let comment = comment.trim_end_matches(is_invisible_character);
        (!rest.is_empty()).then(|| LexedLine {
            start,
            next_start: next,
            span: get_substring_span(self.text, text),
            text,
            comment: (!comment.is_empty()).then(|| get_substring_span(self.text, comment)),
            blank_lines_above: 0,
            cached_shape: None,
            is_plain: text.bytes().all(is_digit_or_tile_symbol),
        })
    }

    pub fn iter_lines(&self, mut start: usize) -> impl Iterator<Item = LexedLine<'a>> {
        std::iter::from_fn(move || self.read_line(start).inspect(|line| start = line.next_start))
    }

    /// The lines from `start` on that hold more than separators and comments.
    #[inline]
    pub fn iter_content_lines(&self, mut start: usize) -> impl Iterator<Item = LexedLine<'a>> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let mut gap = 0;
                loop {
                    let line = self.read_line(start)?;
                    start = line.next_start;
                    if !line.has_no_content() {
                        return Some(LexedLine { blank_lines_above: gap, ..line });
                    }
                    gap += u32::from(line.comment.is_none());
                }
            },
        )
    }
}

#[inline(always)]
fn is_digit_or_tile_symbol(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte == b'.') | (byte == b'#') | (byte == b'@')
}

/// Returns the offset of the comment in `line`, or else its length. The `//` of a URL does not
/// start a comment.
fn find_comment_start(line: &str) -> usize {
    let mut search_start = 0;
    while let Some(slash) =
        memchr::memchr(b'/', &line.as_bytes()[search_start..]).map(|offset| search_start + offset)
    {
        search_start = slash + 1;
        if !line[search_start..].starts_with('/') {
            continue;
        }
        if !line[..slash].ends_with(':') {
            return slash;
        }
        search_start +=
            line[search_start..].find(is_invisible_character).unwrap_or(line.len() - search_start);
    }
    line.len()
}

impl LexedLine<'_> {
    /// Whether it holds nothing but separators and a comment.
    #[inline(always)]
    pub fn has_no_content(&self) -> bool {
        if self.is_plain { self.text.is_empty() } else { is_all_separators(self.text) }
    }

    /// Whether it is empty, and has no comment either.
    #[inline]
    pub fn has_no_content_or_comment(&self) -> bool {
        self.has_no_content() && self.comment.is_none()
    }

    /// Whether it is empty but for a quote with no partner, which is no spreadsheet's padding.
    pub fn is_lone_quote(&self) -> bool {
        self.has_no_content() && self.text.matches('"').count() % 2 == 1
    }

    /// Returns the empty span after the content and the comment, where a line is inserted below.
    pub fn get_empty_span_at_end(&self) -> Span {
        self.comment.unwrap_or(self.span).collapse_to_end()
    }

    /// Returns the line's slice of `text`, with all its whitespace but without its line ending.
    pub fn get_raw_text<'t>(&self, text: &'t str) -> &'t str {
        self.get_span_with_line_ending().slice_text(text).trim_end_matches(['\n', '\r'])
    }

    /// Returns the span of the line, including its line ending.
    pub fn get_span_with_line_ending(&self) -> Span {
        Span::new(self.start, self.next_start)
    }
}

/// Returns whether `character` is invisible. This includes the byte-order mark in concatenated
/// files and the DOS end-of-file marker.
pub fn is_invisible_character(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{2060}' | '\x1a')
}

/// Returns whether `character` may separate tiles or numbers. Spreadsheets quote their cells.
pub fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | '"') || is_invisible_character(character)
}

fn is_all_separators(text: &str) -> bool {
    text.chars().all(is_separator)
}

/// Returns whether `character` may separate numbers, which includes brackets, as in `(4,1)`.
pub fn is_number_separator(character: char) -> bool {
    matches!(character, '(' | ')' | '[' | ']') || is_separator(character)
}

/// The runs of `text` between separators.
pub fn split_words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Returns the first line ending of `text`, for inserted lines to match.
pub fn detect_line_ending(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|offset| &text.as_bytes()[offset..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// The span of `part`, which is a slice of `text`.
pub fn get_substring_span(text: &str, part: &str) -> Span {
    let range = text.substr_range(part).expect("`part` is a slice of `text`");
    Span::new(range.start, range.end)
}

/// The line of `text` in which `span` starts.
pub fn find_enclosing_line(text: &str, span: Span) -> Option<LexedLine<'_>> {
    let start = text[..span.start as usize].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    Lexer::new(text).read_line(start)
}

/// The comments of `text`, in order.
pub fn find_comments(text: &str) -> Vec<Span> {
    match memchr::memchr(b'/', text.as_bytes()) {
        Some(_) => Lexer::new(text).iter_lines(0).filter_map(|line| line.comment).collect(),
        None => Vec::new(),
    }
}

/// The parts of a `comment` in `text` that each start with `//`, as in `// expect 2 // route RR`.
pub fn split_chained_comments(text: &str, comment: Span) -> impl Iterator<Item = Span> {
    let mut rest = comment.slice_text(text);
    std::iter::from_fn(move || {
        let words = rest.trim_start_matches('/');
        let (part, after) = rest.split_at(rest.len() - words.len() + find_comment_start(words));
        rest = after;
        (!part.is_empty())
            .then(|| get_substring_span(text, part.trim_end_matches(is_invisible_character)))
    })
}
