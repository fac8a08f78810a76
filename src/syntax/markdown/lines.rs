//! Lines of Markdown, their margins, and the lines that are fences.

use crate::diagnostic::Span;
use crate::syntax::lex::get_substring_span;

/// The fewest marks in a fence.
pub const MIN_FENCE_LENGTH: usize = 3;
/// The marks of CommonMark's fences, and the characters that are mistyped for them.
pub const FENCE_LIKE_MARKS: [char; 13] =
    ['`', '~', '\'', '"', '´', '‘', '’', '“', '”', 'ˋ', '｀', '～', '·'];

/// A line that starts with three or more backticks, tildes or colons after its margin.
#[derive(Clone, Copy, Debug)]
pub struct FenceLine<'a> {
    pub marks: &'a str,
    /// The trimmed text after `marks`.
    pub info: &'a str,
}

impl<'a> FenceLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let content = strip_whitespace_and_quote_markers(line);
        let mark = content.chars().next().filter(|mark| matches!(mark, '`' | '~' | ':'))?;
        let after_marks = content.trim_start_matches(mark);
        let marks = &content[..content.len() - after_marks.len()];
        (marks.len() >= MIN_FENCE_LENGTH).then(|| Self { marks, info: after_marks.trim_start() })
    }

    /// Whether this line closes a block that was opened with `opening_marks`.
    pub fn closes_block(self, opening_marks: &str) -> bool {
        self.info.is_empty() && self.marks.starts_with(opening_marks)
    }

    pub fn span_in(self, text: &str) -> Span {
        get_substring_span(text, self.marks).extend_to(get_substring_span(text, self.info))
    }
}

/// Splits `text` after each LF, CRLF or CR.
pub fn split_lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let line_length = match memchr::memchr2(b'\n', b'\r', text.as_bytes()) {
            Some(index) if text[index..].starts_with("\r\n") => index + 2,
            Some(index) => index + 1,
            None => text.len(),
        };
        let (line, rest) = text.split_at(line_length);
        text = rest;
        (!line.is_empty()).then_some(line)
    })
}

/// Returns the first line of `text`, with its line ending.
pub fn get_first_line(text: &str) -> &str {
    split_lines(text).next().unwrap_or(text)
}

/// Removes indentation, quote markers and trailing whitespace from `line`.
pub fn strip_whitespace_and_quote_markers(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>']).trim_end()
}

/// As [`strip_whitespace_and_quote_markers`], and also removes list markers.
pub fn strip_list_and_quote_markers(line: &str) -> &str {
    let mut content = strip_whitespace_and_quote_markers(line);
    while let Some(item) = strip_list_marker(content) {
        content = strip_whitespace_and_quote_markers(item);
    }
    content
}

fn strip_list_marker(content: &str) -> Option<&str> {
    let after_digits = content.trim_start_matches(|character: char| character.is_ascii_digit());
    let is_ordered = after_digits.len() < content.len();
    let item = if is_ordered {
        after_digits.strip_prefix(['.', ')'])?
    } else {
        content.strip_prefix(['-', '*', '+'])?
    };
    item.starts_with([' ', '\t']).then_some(item)
}

/// Whether `content` is one or more [`FENCE_LIKE_MARKS`], and nothing else.
pub fn is_only_fence_marks(content: &str) -> bool {
    !content.is_empty() && content.trim_start_matches(FENCE_LIKE_MARKS).is_empty()
}
