//! The prefix that keeps each line of a block inside its list item, quote or admonition.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Fence;
use super::lines::split_lines;
use crate::diagnostic::Edit;

/// Returns the margin of a block whose opening fence follows `prefix`: list markers become spaces.
pub fn compute_code_block_margin(prefix: &str) -> String {
    prefix.replace(|character| character != '>' && character != '\t', " ")
}

impl Fence {
    /// Returns `block` with a space for each `>` of its margin, so that offsets hold.
    pub fn mask_blockquote_markers<'a>(&self, block: &'a str) -> Cow<'a, str> {
        match self.margin.matches('>').count() {
            0 => block.into(),
            depth => split_lines(block).map(|line| line.replacen('>', " ", depth)).collect(),
        }
    }

    /// Returns `block` after `edits` of its unquoted text, with the margin on each changed line.
    pub fn apply_edits_preserving_margin(&self, block: &str, edits: &[Edit]) -> String {
        let unquoted = self.mask_blockquote_markers(block);
        let original_lines: FxHashMap<&str, &str> =
            split_lines(&unquoted).zip(split_lines(block)).collect();
        let mut output = String::with_capacity(block.len());
        for line in split_lines(&Edit::apply_all(&unquoted, edits)) {
            match original_lines.get(line) {
                Some(original_line) => output += original_line,
                None => self.push_with_margin(line, &mut output),
            }
        }
        output
    }

    /// Appends `line` to `output`, with the margin in place of as much of its indentation.
    fn push_with_margin(&self, line: &str, output: &mut String) {
        let indentation = line.bytes().take_while(|byte| b" \t".contains(byte));
        let content = &line[indentation.take(self.margin.len()).count()..];
        *output += if content.trim().is_empty() { self.margin.trim_end() } else { &self.margin };
        *output += content;
    }
}
