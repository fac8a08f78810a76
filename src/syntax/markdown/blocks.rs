//! The text that is read from a code block tagged `snake`, and whether the block is closed.

use std::ops::Range;

use super::lines::{
    FenceLine, MIN_FENCE_LENGTH, get_first_line, is_only_fence_marks, split_lines,
    strip_whitespace_and_quote_markers,
};
use super::margin::compute_code_block_margin;
use super::regions::CodeBlock;
use super::{Fence, info};
use crate::diagnostic::Span;
use crate::syntax::lex::get_substring_span;

/// How a `snake` block with no closing fence ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unclosed {
    /// The marks at `span` do not close it. The text `correction` in place of `replaced` would.
    MistypedFence {
        span: Span,
        replaced: Span,
        correction: String,
    },
    /// Another block opens at `next_fence`.
    NextBlock {
        opening: Span,
        next_fence: Span,
    },
    /// The list item, quote or admonition that holds it ends.
    EndOfContainer {
        opening: Span,
    },
    EndOfFile {
        opening: Span,
    },
}

/// Returns the content of `code_block`, which is tagged `snake`. If it lacks its closing fence and
/// so contains further `snake` blocks, each of those is returned as a block of its own.
pub fn split_at_nested_snake_fences(
    text: &str,
    code_block: &CodeBlock,
) -> Vec<(Range<usize>, Fence)> {
    let margin = compute_code_block_margin(code_block.prefix);
    let outer_marks = code_block.opening.marks;
    let mut blocks = Vec::new();
    let mut heading = code_block.heading.clone();
    let mut add_block = |opening: FenceLine, content: Range<usize>, unclosed: Option<Unclosed>| {
        let mut fence = Fence {
            heading: heading.take(),
            margin: margin.clone(),
            line_ending: get_trailing_line_ending(&text[..content.start]),
            unread: None,
            unclosed,
        };
        let mut content = skip_directive_options(text, opening, content);
        if let Some(marks) = find_mistyped_closing_fence(&text[content.clone()], opening, &fence) {
            content.end = end_block_at_mistyped_fence(
                text,
                get_substring_span(text, marks),
                opening,
                &mut fence,
            );
        }
        blocks.push((content, fence));
    };

    let mut open_block = Some((code_block.opening, code_block.content.start));
    for line in split_lines(&text[code_block.content.clone()]) {
        // In a closed block, a shorter fence or one of other marks is a note.
        let Some(inner) = FenceLine::parse(line).filter(|inner| {
            !inner.info.is_empty()
                && (inner.marks.starts_with(outer_marks) || !code_block.is_closed)
        }) else {
            continue;
        };
        let line_range = get_substring_span(text, line).to_range();
        if let Some((opening, content_start)) = open_block.take() {
            let unclosed = Unclosed::NextBlock {
                opening: opening.span_in(text),
                next_fence: inner.span_in(text),
            };
            if is_closing_fence_with_tag(text, line_range.clone(), inner) {
                add_block(opening, content_start..line_range.end, Some(unclosed));
                continue;
            }
            add_block(opening, content_start..line_range.start, Some(unclosed));
        }
        let is_sibling =
            line.strip_prefix(&margin).is_some_and(|rest| rest.starts_with(outer_marks));
        if is_sibling && info::is_snake_info_string(inner.info) {
            open_block = Some((inner, line_range.end));
        }
    }
    if let Some((opening, content_start)) = open_block {
        let span = opening.span_in(text);
        let unclosed = if code_block.is_closed {
            None
        } else if text[code_block.content.end..].trim_start().is_empty() {
            Some(Unclosed::EndOfFile { opening: span })
        } else {
            Some(Unclosed::EndOfContainer { opening: span })
        };
        add_block(opening, content_start..code_block.content.end, unclosed);
    }
    blocks
}

/// Whether the `fence` on the line at `line_range` repeats the tag, but stands where a closing
/// fence does: directly below text, and above a blank line or the end of the file.
fn is_closing_fence_with_tag(text: &str, line_range: Range<usize>, fence: FenceLine) -> bool {
    let above = &text[..line_range.start];
    let above = above.strip_suffix(get_trailing_line_ending(above)).unwrap_or(above);
    let previous_line = above.rsplit(['\n', '\r']).next().unwrap_or(above);
    let next_line = get_first_line(&text[line_range.end..]);
    info::is_snake_info_string(fence.info)
        && !strip_whitespace_and_quote_markers(previous_line).is_empty()
        && strip_whitespace_and_quote_markers(next_line).is_empty()
}

/// Returns the line ending at the end of `text`, or LF if there is none.
fn get_trailing_line_ending(text: &str) -> &'static str {
    ["\r\n", "\r"].into_iter().find(|ending| text.ends_with(ending)).unwrap_or("\n")
}

/// Returns `content` without the options of a MyST directive or a Quarto cell at its start, and
/// without the blank lines around them.
fn skip_directive_options(text: &str, opening: FenceLine, content: Range<usize>) -> Range<usize> {
    if !opening.info.starts_with('{') {
        return content;
    }
    let mut lines = split_lines(&text[content.clone()])
        .filter(|line| !strip_whitespace_and_quote_markers(line).is_empty())
        .peekable();
    let mut has_options = false;
    if lines.peek().is_some_and(|line| strip_whitespace_and_quote_markers(line) == "---") {
        let mut after_yaml = lines.clone();
        let first_other_line = after_yaml.by_ref().skip(1).find(|line| !starts_with_yaml_key(line));
        if first_other_line.is_some_and(|line| strip_whitespace_and_quote_markers(line) == "---") {
            lines = after_yaml;
            has_options = true;
        }
    }
    while lines.next_if(|line| is_code_block_option_line(line)).is_some() {
        has_options = true;
    }
    if !has_options {
        return content;
    }
    lines.next().map_or(content.end, |line| get_substring_span(text, line).start as usize)
        ..content.end
}

/// Matches `:linenos:`, `:caption: Easy` and `#| echo: false`.
fn is_code_block_option_line(line: &str) -> bool {
    let content = strip_whitespace_and_quote_markers(line);
    content
        .strip_prefix(':')
        .or_else(|| content.strip_prefix("#|"))
        .is_some_and(starts_with_yaml_key)
}

fn starts_with_yaml_key(line: &str) -> bool {
    let is_key_byte = |byte: u8| byte.is_ascii_alphabetic() || b"-_.".contains(&byte);
    strip_whitespace_and_quote_markers(line)
        .split_once(':')
        .is_some_and(|(key, _)| key.bytes().all(is_key_byte))
}

/// Returns the first marks in `content` that were meant to close the block of `opening`.
fn find_mistyped_closing_fence<'a>(
    content: &'a str,
    opening: FenceLine,
    fence: &Fence,
) -> Option<&'a str> {
    let mut lines = split_lines(content)
        .map(strip_whitespace_and_quote_markers)
        .filter(|line| !line.is_empty());
    if fence.unclosed.is_none() {
        // Markdown has closed the block with the opening fence of a later one, if text follows.
        let is_short_fence =
            |line: &&str| line.len() < MIN_FENCE_LENGTH && line.bytes().all(|byte| byte == b'`');
        let marks = lines.find(is_short_fence)?;
        return lines.next().map(|_| marks);
    }
    let opening_mark = opening.marks.chars().next()?;
    lines.find_map(|line| {
        let before_marks = line.trim_end_matches(opening_mark);
        let trailing_marks = &line[before_marks.len()..];
        if is_only_fence_marks(line) || before_marks.is_empty() || line.starts_with(opening.marks) {
            return Some(line);
        }
        // Marks at the end of a row, which are not the end of a code span.
        let is_fence = trailing_marks.len() >= 2 && !before_marks.contains(opening_mark);
        is_fence.then_some(trailing_marks)
    })
}

/// Records the mistyped closing fence at `span` in `fence`, and returns where the content ends.
fn end_block_at_mistyped_fence(
    text: &str,
    span: Span,
    opening: FenceLine,
    fence: &mut Fence,
) -> usize {
    let marks_start = span.start as usize;
    let before_margin = text[..marks_start].trim_end_matches([' ', '\t', '>']);
    let (content_end, line_break) = if before_margin.ends_with(['\n', '\r']) {
        (before_margin.len(), "")
    } else {
        (marks_start, fence.line_ending)
    };
    fence.unclosed = Some(Unclosed::MistypedFence {
        span,
        replaced: Span::empty_at(content_end).extend_to(span),
        correction: format!("{line_break}{}{}", fence.margin, opening.marks),
    });
    content_end
}
