//! Puzzles in Markdown that are not read, and why.
//!
//! A block is reported only if its fence names `snake`, or nearly does, and a puzzle follows.

use super::evidence::{PuzzleEvidence, estimate_puzzle_likelihood};
use super::info::{self, TAG};
use super::lines::{
    FENCE_LIKE_MARKS, FenceLine, get_first_line, is_only_fence_marks, split_lines,
    strip_list_and_quote_markers, strip_whitespace_and_quote_markers,
};
use super::regions::{CodeBlock, Region, RegionKind, parse_non_prose_regions};
use crate::diagnostic::Span;
use crate::syntax::lex::get_substring_span;

/// A block that holds a puzzle and is not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unread {
    /// The tag if that is the cause, and otherwise the fence.
    pub span: Span,
    pub cause: UnreadCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnreadCause {
    MisspeltTag,
    /// The tag is the first line of the content.
    TagOnNextLine,
    WrongMarks,
    TextBeforeFence,
    BacktickAfterTag,
    Indented,
    InsideCodeBlock {
        outer_fence: Span,
    },
    InsideDirective {
        outer_fence: Span,
    },
    InsideHtml {
        first_line: Span,
        ends_at_blank_line: bool,
    },
    InsideFrontMatter,
}

/// A code block that holds a valid puzzle, and is tagged with another language or with none.
pub struct UntaggedBlock {
    pub fence: Span,
    pub info: Span,
}

/// Returns the first [`UntaggedBlock`] of `text`.
pub fn find_untagged_puzzle_block(text: &str) -> Option<UntaggedBlock> {
    parse_non_prose_regions(text).iter().find_map(|region| {
        let RegionKind::Code(CodeBlock { opening, content, .. }) = &region.kind else {
            return None;
        };
        let content = &text[content.clone()];
        let has_puzzle = !has_snake_fence(content)
            && estimate_puzzle_likelihood(content) == PuzzleEvidence::Valid;
        has_puzzle.then(|| UntaggedBlock {
            fence: opening.span_in(text),
            info: get_substring_span(text, opening.info),
        })
    })
}

/// Returns the unread blocks of `text`, which has `regions`.
pub fn find_ignored_puzzle_blocks(text: &str, regions: &[Region]) -> Vec<Unread> {
    let mistagged = regions.iter().filter_map(|region| match &region.kind {
        RegionKind::Code(code_block) => detect_mistagged_block(text, code_block),
        _ => None,
    });
    let unrecognized =
        split_lines(text).filter_map(|line| detect_unrecognized_fence(text, line, regions));
    mistagged.chain(unrecognized).collect()
}

/// Checks a `code_block` whose fence Markdown recognizes.
fn detect_mistagged_block(text: &str, code_block: &CodeBlock) -> Option<Unread> {
    let opening = code_block.opening;
    if code_block.is_snake {
        return None;
    }
    let content = &text[code_block.content.clone()];
    let first_line = strip_whitespace_and_quote_markers(get_first_line(content));
    let (tag, cause) = if opening.info.is_empty() && first_line.eq_ignore_ascii_case(TAG) {
        (first_line, UnreadCause::TagOnNextLine)
    } else {
        let tag = info::find_snake_like_tag(opening.info)
            .or_else(|| find_whitespace_split_snake_tag(text, opening.info));
        (tag?, UnreadCause::MisspeltTag)
    };
    let has_puzzle =
        !has_snake_fence(content) && estimate_puzzle_likelihood(content) >= PuzzleEvidence::Damaged;
    has_puzzle.then(|| Unread { span: get_substring_span(text, tag), cause })
}

/// Returns the tag that starts in `info` if one space or line end splits it, as in `sna ke`.
fn find_whitespace_split_snake_tag<'a>(text: &'a str, info: &str) -> Option<&'a str> {
    let rest = &text[get_substring_span(text, info).start as usize..];
    let mut words = rest.split_ascii_whitespace();
    let (first, second) = (words.next()?, words.next()?);
    let is_split = first.len() + second.len() == TAG.len()
        && [first, second].concat().eq_ignore_ascii_case(TAG);
    is_split.then(|| {
        get_substring_span(text, first).extend_to(get_substring_span(text, second)).slice_text(text)
    })
}

/// Whether a puzzle in `content` may belong to an inner fence, which [`detect_unrecognized_fence`] checks.
fn has_snake_fence(content: &str) -> bool {
    split_lines(content).any(|line| FenceCandidate::parse(line).is_some())
}

/// Checks whether `line` was meant to open a `snake` block, and Markdown takes it as text.
fn detect_unrecognized_fence(text: &str, line: &str, regions: &[Region]) -> Option<Unread> {
    let candidate = FenceCandidate::parse(line)?;
    let span = get_substring_span(text, candidate.fence);
    let offset = span.start as usize;
    let region_index = regions.partition_point(|region| region.range.end <= offset);
    let region = regions.get(region_index).filter(|region| region.range.contains(&offset));
    let cause = match region.map(|region| &region.kind) {
        None => candidate.find_syntax_error(),
        Some(RegionKind::Comment) => return None,
        Some(RegionKind::FrontMatter) => UnreadCause::InsideFrontMatter,
        Some(&RegionKind::Html { first_line, ends_at_blank_line }) => {
            UnreadCause::InsideHtml { first_line, ends_at_blank_line }
        }
        Some(RegionKind::Code(outer)) if outer.content.contains(&offset) => {
            find_nested_fence_error(text, &candidate, outer)?
        }
        Some(RegionKind::Code(_)) => return None,
    };
    let is_exact_fence =
        FenceLine::parse(line).is_some_and(|fence| info::is_snake_info_string(fence.info));
    let required = if is_exact_fence { PuzzleEvidence::Possible } else { PuzzleEvidence::Damaged };
    let body = take_until_fence(&text[get_substring_span(text, line).end as usize..]);
    (estimate_puzzle_likelihood(body) >= required).then_some(Unread { span, cause })
}

/// Returns `None` if `outer` shows the `candidate` on purpose, or is a `snake` block itself.
fn find_nested_fence_error(
    text: &str,
    candidate: &FenceCandidate,
    outer: &CodeBlock,
) -> Option<UnreadCause> {
    let outer_fence = outer.opening.span_in(text);
    if outer.is_snake {
        None
    } else if !outer.is_closed || candidate.fence.starts_with(outer.opening.marks) {
        Some(UnreadCause::InsideCodeBlock { outer_fence })
    } else if outer.is_container_directive {
        Some(UnreadCause::InsideDirective { outer_fence })
    } else {
        None
    }
}

/// Returns the lines of `text` before the first that resembles a fence.
fn take_until_fence(text: &str) -> &str {
    let is_like_fence = |line: &&str| {
        FenceLine::parse(line).is_some()
            || is_only_fence_marks(strip_whitespace_and_quote_markers(line))
            || FenceCandidate::parse(line).is_some()
    };
    let fence_line = split_lines(text).find(is_like_fence);
    &text[..fence_line.map_or(text.len(), |line| get_substring_span(text, line).start as usize)]
}

/// A line that resembles the opening fence of a `snake` block.
struct FenceCandidate<'a> {
    /// The text between the margin and `fence`.
    prefix: &'a str,
    /// From the marks to the end of the line.
    fence: &'a str,
}

impl<'a> FenceCandidate<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let content = strip_list_and_quote_markers(line);
        let fence =
            find_snake_fence_at_start(content).or_else(|| find_snake_fence_at_end(content))?;
        let without_margin = strip_whitespace_and_quote_markers(line);
        Some(Self { prefix: &without_margin[..without_margin.len() - fence.len()], fence })
    }

    /// Returns why Markdown sees no fence on this line, which is in no other block.
    fn find_syntax_error(&self) -> UnreadCause {
        match FenceLine::parse(self.fence) {
            None => UnreadCause::WrongMarks,
            Some(fence)
                if fence.marks.starts_with(':') && !info::is_myst_code_directive(fence.info) =>
            {
                UnreadCause::WrongMarks
            }
            Some(_) if !self.prefix.is_empty() => UnreadCause::TextBeforeFence,
            Some(fence) if fence.marks.starts_with('`') && fence.info.contains('`') => {
                UnreadCause::BacktickAfterTag
            }
            Some(_) => UnreadCause::Indented,
        }
    }
}

/// Returns `content` if it is marks and then a tag. After a single mark, the tag must be exact.
fn find_snake_fence_at_start(content: &str) -> Option<&str> {
    let is_mark = |mark: char| FENCE_LIKE_MARKS.contains(&mark) || matches!(mark, ':' | '\\');
    let info = content.trim_start_matches(is_mark).trim_start();
    let names_snake = match content.chars().take_while(|&mark| is_mark(mark)).count() {
        0 => false,
        1 => info.eq_ignore_ascii_case(TAG),
        _ => info::find_snake_like_tag(info).is_some(),
    };
    names_snake.then_some(content)
}

/// Returns the two or more marks and the tag that end `content`. If further words follow the tag,
/// the line only mentions a fence.
fn find_snake_fence_at_end(content: &str) -> Option<&str> {
    let before_info = content.trim_end_matches(|mark| !FENCE_LIKE_MARKS.contains(&mark));
    let marks_start = before_info.trim_end_matches(FENCE_LIKE_MARKS).len();
    let mark_count = before_info[marks_start..].chars().count();
    let info = content[before_info.len()..].trim_start();
    let is_bare_tag = !info.contains(' ') && info::is_snake_info_string(info);
    (mark_count >= 2 && is_bare_tag).then_some(&content[marks_start..])
}
