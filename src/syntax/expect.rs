//! `// expect N`.

use super::lex::{get_substring_span, is_invisible_character, is_separator};
use crate::diagnostic::{Edit, Span};

const KEYWORD: &str = "expect";

/// An answer that is recorded in a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expectation {
    pub comment: Span,
    /// The number, or else whatever follows the word `expect`.
    pub span: Span,
    /// The moves, or -1. `None` if it is neither.
    pub answer: Option<i64>,
}

impl Expectation {
    /// Returns the edit that records `answer` instead, or `None` if `span` has several words, which
    /// are the author's prose.
    pub fn build_correction_edit(&self, text: &str, answer: i64) -> Option<Edit> {
        let separator = if self.span.is_empty() { " " } else { "" };
        (!self.span.slice_text(text).contains(is_invisible_character))
            .then(|| Edit::new(self.span, format!("{separator}{answer}")))
    }
}

/// What a comment says about the answer.
pub enum CommentKind {
    Expectation(Expectation),
    /// A typo such as `// expects 9`, with the span up to its number.
    Misspelt(Span),
    Prose,
}

/// Classifies `comment`, which may also be a note that lacks the leading slashes.
pub fn classify_expectation_comment(text: &str, comment: Span) -> CommentKind {
    let comment_text = comment.slice_text(text);
    let words = comment_text
        .trim_start_matches(|c| is_invisible_character(c) || matches!(c, '/' | '#' | ';' | '*'));
    let words = words.strip_suffix("*/").unwrap_or(words);
    let (keyword, rest) =
        words.split_at(words.find(|c: char| !c.is_alphabetic()).unwrap_or(words.len()));
    if !(KEYWORD.len() - 1..=KEYWORD.len() + 5).contains(&keyword.len()) {
        return CommentKind::Prose;
    }
    let keyword = keyword.to_ascii_lowercase();
    let rest = rest.trim_start_matches(|c| is_invisible_character(c) || c == ':' || c == '=');
    // A spreadsheet pads every line with separators.
    let rest = rest.trim_end_matches(is_separator);
    let first_word = rest.split(|c| is_invisible_character(c) || c == '(').next().unwrap_or(rest);
    let number = first_word.trim_end_matches(|c| is_separator(c) || matches!(c, '.' | '!' | ':'));
    let number = number.trim_end_matches("moves").trim_end_matches("move");
    let answer = parse_answer(number);

    let is_prose = rest.contains(is_invisible_character) && !rest.contains(char::is_numeric);
    let is_keyword = keyword == KEYWORD && !is_prose || keyword == "expected" && answer.is_some();
    if is_keyword && comment_text.starts_with("//") {
        let span = get_substring_span(text, if answer.is_some() { number } else { rest });
        return CommentKind::Expectation(Expectation { comment, span, answer });
    }
    let is_typo = keyword == "except"
        || keyword != "expert" && strsim::damerau_levenshtein(&keyword, KEYWORD) == 1;
    if answer.is_some()
        && (keyword.starts_with(KEYWORD) || is_typo)
        && (comment_text.starts_with("//") || first_word == rest)
    {
        return CommentKind::Misspelt(
            comment
                .collapse_to_start()
                .extend_to(get_substring_span(text, number).collapse_to_start()),
        );
    }
    CommentKind::Prose
}

/// Parses a move count or -1. Accepts the Unicode minus signs that word processors substitute.
pub fn parse_answer(word: &str) -> Option<i64> {
    word.replace(['−', '–'], "-").parse().ok().filter(|&answer| answer >= -1)
}
