//! The `snake` code blocks of a Markdown file.
//!
//! `normalize` rewrites the extensions of Markdown as CommonMark, and `regions` parses the result.
//! From those regions, `blocks` takes the text that is read, and `unread` finds the puzzles that
//! are missed. `lines` and `info` classify single lines for all of them.

mod blocks;
mod evidence;
mod info;
mod lines;
mod margin;
mod normalize;
mod regions;
mod unread;

use std::ops::Range;
use std::sync::Arc;

pub use blocks::Unclosed;
pub use unread::{Unread, UnreadCause, find_untagged_puzzle_block};

use regions::{RegionKind, parse_non_prose_regions};

/// What a code block takes from the Markdown around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fence {
    /// The heading above, which is the title of a puzzle that has none.
    pub heading: Option<Arc<str>>,
    /// The prefix of each line, inside a list, a quote or an admonition.
    pub margin: String,
    /// The line ending of the opening fence.
    pub line_ending: &'static str,
    /// Present if the block holds a puzzle and is not read. Its range is then empty.
    pub unread: Option<Unread>,
    /// Present if the block has no closing fence.
    pub unclosed: Option<Unclosed>,
}

/// Returns the content range of each `snake` block, and an empty range for each block that is
/// [`Unread`], in the order of `text`.
pub fn find_snake_blocks(text: &str) -> Vec<(Range<usize>, Fence)> {
    let regions = parse_non_prose_regions(text);
    let mut blocks = Vec::new();
    for region in &regions {
        if let RegionKind::Code(code_block) = &region.kind
            && code_block.is_snake
        {
            blocks.extend(blocks::split_at_nested_snake_fences(text, code_block));
        }
    }
    for unread in unread::find_ignored_puzzle_blocks(text, &regions) {
        let fence = Fence {
            heading: None,
            margin: String::new(),
            line_ending: "\n",
            unread: Some(unread),
            unclosed: None,
        };
        blocks.push((unread.span.collapse_to_start().to_range(), fence));
    }
    blocks.sort_by_key(|(content, _)| content.start);
    blocks
}
