//! Writing board editor changes into the text, in the style that the text already has.

use super::lex::{detect_line_ending, find_enclosing_line};
use super::sketch::{BoardResize, PuzzleSketch, RejectionReason};
use super::tree::PuzzleNode;
use crate::diagnostic::{Edit, Span};
use crate::puzzle::Size;

/// The part of a notation that changes many cells at once.
pub trait Redraw {
    /// The edits that give the body the pieces of `sketch`, which has the same size.
    fn build_edits_to_match_sketch(
        &self,
        text: &str,
        node: &PuzzleNode,
        sketch: &PuzzleSketch,
    ) -> Result<Vec<Edit>, RejectionReason>;

    /// The edits of the body, which has this `size`. The header is left to the caller.
    fn build_resize_edits(
        &self,
        text: &str,
        node: &PuzzleNode,
        size: Size,
        resize: BoardResize,
    ) -> Result<Vec<Edit>, RejectionReason>;

    /// Returns the edit that inserts `puzzle_text`, which is in the contest's form, after `node`.
    fn build_append_puzzle_edit(&self, text: &str, node: &PuzzleNode, puzzle_text: &str) -> Edit;
}

/// The edit that adds `lines` below the line in which `anchor` starts, indented as that line is.
pub fn build_insert_lines_below_edit(
    text: &str,
    anchor: Span,
    lines: impl IntoIterator<Item = String>,
) -> Edit {
    let (end, indent) =
        find_enclosing_line(text, anchor).map_or((anchor.collapse_to_end(), ""), |line| {
            (
                line.get_empty_span_at_end(),
                line.get_span_with_line_ending()
                    .collapse_to_start()
                    .extend_to(line.span.collapse_to_start())
                    .slice_text(text),
            )
        });
    let newline = detect_line_ending(text);
    let format_line = |line: String| {
        if line.is_empty() { newline.to_owned() } else { format!("{newline}{indent}{line}") }
    };
    Edit::new(end, lines.into_iter().map(format_line).collect::<String>())
}

/// The edit that adds the `lines` of a puzzle below `node`, after a blank line.
pub fn build_insert_puzzle_below_edit(
    text: &str,
    node: &PuzzleNode,
    lines: impl Iterator<Item = String>,
) -> Edit {
    build_insert_lines_below_edit(
        text,
        Span::empty_at(node.end),
        std::iter::once(String::new()).chain(lines),
    )
}
