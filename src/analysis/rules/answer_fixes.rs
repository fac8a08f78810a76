//! Quick fixes for the text of an answer file.

use crate::diagnostic::{Edit, Fix, Span, format_count_with_noun, truncate_and_quote_text};
use crate::syntax::answers::{self, AnswerEntry};
use crate::syntax::{Dialect, detect_line_ending};

/// An answer file, and the proven answer of each puzzle of its test.
pub struct AnswerFixer<'a> {
    pub text: &'a str,
    pub entries: &'a [AnswerEntry],
    pub dialect: Dialect,
    /// `None` for a puzzle that is invalid or undecided.
    pub proven: &'a [Option<i64>],
}

impl AnswerFixer<'_> {
    /// For the entry with this `index`, in a file that has one entry for each puzzle.
    pub fn build_entry_fix(&self, index: usize) -> Option<Fix> {
        let entry = self.entries[index];
        let answer = self.proven[index]?;
        if entry.case_number.is_some_and(|case| case != index + 1) {
            return self.build_rewrite_answer_file_fix();
        }
        if entry.answer.is_some() {
            return Some(Fix::new(
                format!("Change the answer to {answer}"),
                [Edit::new(entry.span, answer)],
            ));
        }
        let line = self.format_proven_answer_lines(index..index + 1)?;
        let line = line.trim_end();
        Some(Fix::new(
            format!("Change it to {}", truncate_and_quote_text(line)),
            [Edit::new(entry.span, line)],
        ))
    }

    /// For a file with too many or too few entries.
    pub fn build_entry_count_fix(&self) -> Option<Fix> {
        let mut pairs = self.entries.iter().zip(self.proven);
        let is_prefix_right =
            pairs.all(|(entry, &proven)| proven.is_some() && entry.answer == proven);
        let kept_count = self.entries.len().min(self.proven.len());
        let Some(last_kept) = self.entries[..kept_count].last().filter(|_| is_prefix_right) else {
            return self.build_rewrite_answer_file_fix();
        };
        let surplus = &self.entries[kept_count..];
        if let Some((first, last)) = surplus.first().zip(surplus.last()) {
            // A comment after the last right answer stays.
            let start = if first.line_number > last_kept.line_number {
                self.find_line_end(last_kept)
            } else {
                last_kept.span.collapse_to_end()
            };
            let title =
                format!("Remove {}", format_count_with_noun(surplus.len(), "surplus answer"));
            return Some(Fix::new(title, [Edit::new(start.extend_to(last.span), "")]));
        }
        let missing = self.format_proven_answer_lines(kept_count..self.proven.len())?;
        let added = format!("{}{}", detect_line_ending(self.text), missing.trim_end());
        let title = format!(
            "Add {}",
            format_count_with_noun(self.proven.len() - kept_count, "missing answer")
        );
        Some(Fix::new(title, [Edit::new(self.find_line_end(last_kept), added)]))
    }

    /// Gives the whole file the judge's output.
    pub fn build_rewrite_answer_file_fix(&self) -> Option<Fix> {
        let edit = Edit::new(
            Span::new(0, self.text.len()),
            self.format_proven_answer_lines(0..self.proven.len())?,
        );
        Some(Fix::new("Replace the text with the proven answers", [edit]))
    }

    fn find_line_end(&self, entry: &AnswerEntry) -> Span {
        let start = entry.span.end as usize;
        Span::empty_at(
            self.text[start..].find(['\n', '\r']).map_or(self.text.len(), |len| start + len),
        )
    }

    fn format_proven_answer_lines(&self, indexes: std::ops::Range<usize>) -> Option<String> {
        let mut lines = String::new();
        for index in indexes {
            answers::write_answer_line(
                &mut lines,
                self.dialect,
                index + 1,
                Some(self.proven[index]?),
            );
        }
        Some(lines.replace('\n', detect_line_ending(self.text)))
    }
}
