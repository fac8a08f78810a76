//! The judge's output: writing it, and reading it from answer files.

use core::fmt::NumBuffer;

use super::Dialect;
use super::expect::parse_answer;
use super::format::JudgeOutput;
use super::lex::{Lexer, get_substring_span, split_words};
use crate::diagnostic::Span;

/// Returns the judge's expected answer for a puzzle that takes `moves`, or `None` if unsolvable.
pub fn to_judge_answer(dialect: Dialect, moves: Option<u32>) -> i64 {
    match dialect.file_format().judge {
        JudgeOutput::Solvable => moves.is_some().into(),
        JudgeOutput::Moves | JudgeOutput::NumberedMoves => moves.map_or(-1, i64::from),
    }
}

/// Whether the judge's answers are numbers of moves.
pub fn has_move_count_answers(dialect: Dialect) -> bool {
    dialect.file_format().judge != JudgeOutput::Solvable
}

/// Appends the judge's line for the one-based `puzzle_number` to `output`, with `?` if `answer` is
/// `None`.
pub fn write_answer_line(
    output: &mut String,
    dialect: Dialect,
    puzzle_number: usize,
    answer: Option<i64>,
) {
    if dialect.file_format().judge == JudgeOutput::NumberedMoves {
        output.extend(["Case ", puzzle_number.format_into(&mut NumBuffer::new()), ": "]);
    }
    let mut digits = NumBuffer::new();
    output.extend([answer.map_or("?", |answer| answer.format_into(&mut digits)), "\n"]);
}

/// One entry of an answer file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnswerEntry {
    pub span: Span,
    /// One-based.
    pub line_number: usize,
    /// The number after `Case`, if it is there.
    pub case_number: Option<usize>,
    /// `None` if the entry is not a valid judge answer.
    pub answer: Option<i64>,
}

/// Parses the entries of an answer file, as leniently as puzzles are parsed.
pub fn parse_answers(text: &str, dialect: Dialect) -> Vec<AnswerEntry> {
    let mut entries = Vec::new();
    let is_valid_answer = |answer: &i64| has_move_count_answers(dialect) || matches!(answer, 0 | 1);
    let lexer = Lexer::new(text);
    for (line_number, content) in (1..).zip(lexer.iter_lines(0)) {
        let mut words = split_words(content.text)
            .flat_map(|word| word.split([':', '#']))
            .filter(|word| !word.is_empty());
        let first_entry_index = entries.len();
        while let Some(mut word) = words.next() {
            let mut case_number = None;
            if word.eq_ignore_ascii_case("case")
                && let Some(number) = words.next()
            {
                case_number = number.parse().ok();
                word = case_number.and_then(|_| words.next()).unwrap_or(word);
            }
            entries.push(AnswerEntry {
                span: get_substring_span(text, word),
                line_number,
                case_number,
                answer: parse_answer(word).filter(is_valid_answer),
            });
        }
        // A line of prose is one invalid entry, regardless of its word count.
        if entries[first_entry_index..].iter().any(|entry| entry.answer.is_none())
            && content.text.contains(char::is_alphabetic)
        {
            entries.truncate(first_entry_index);
            entries.push(AnswerEntry {
                span: content.span,
                line_number,
                case_number: None,
                answer: None,
            });
        }
    }
    // Titles above the first answer, such as `Sample Output`.
    let is_title = |entry: &AnswerEntry| {
        entry.answer.is_none() && entry.span.slice_text(text).contains(char::is_alphabetic)
    };
    let is_heading = |entry: &AnswerEntry| {
        ["output", "answer", "sep="]
            .iter()
            .any(|word| entry.span.slice_text(text).to_lowercase().contains(word))
    };
    let heading_count =
        entries.iter().take_while(|entry| is_title(entry) && is_heading(entry)).count();
    entries.split_off(if heading_count < entries.len() { heading_count } else { 0 })
}

/// Returns the first word of `text` that differs from the judge's output for `entries`, and the
/// expected line. A judge compares words, so whitespace and line endings are ignored.
pub fn find_judge_format_mismatch(
    text: &str,
    entries: &[AnswerEntry],
    dialect: Dialect,
) -> Option<(Span, String)> {
    let mut words = text.split_ascii_whitespace();
    let mut expected_line = String::new();
    for (puzzle_number, entry) in (1..).zip(entries) {
        expected_line.clear();
        write_answer_line(&mut expected_line, dialect, puzzle_number, entry.answer);
        for expected_word in expected_line.split_ascii_whitespace() {
            let word = words.next();
            if word != Some(expected_word) {
                let span = word.map_or(entry.span, |word| get_substring_span(text, word));
                return Some((span, expected_line.trim_end().to_owned()));
            }
        }
    }
    words.next().map(|extra_word| {
        (get_substring_span(text, extra_word), expected_line.trim_end().to_owned())
    })
}
