//! The blocks of a file that contain puzzles, and the position of each section in them.

use std::borrow::Cow;
use std::path::Path;

use super::options::AnalysisOptions;
use crate::diagnostic::{Edit, Span};
use crate::syntax::markdown::{Fence, find_snake_blocks};
use crate::syntax::{Dialect, Section, map_sections_in_parallel};

const MARKDOWN_EXTENSIONS: [&str; 5] = ["md", "markdown", "qmd", "rmd", "mdx"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileKind {
    /// The whole file is puzzles.
    #[default]
    Puzzles,
    /// Only the code blocks that are tagged `snake` contain puzzles.
    Markdown,
}

impl FileKind {
    pub fn from_path(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        let is_markdown =
            MARKDOWN_EXTENSIONS.iter().any(|candidate| extension.eq_ignore_ascii_case(candidate));
        if is_markdown { Self::Markdown } else { Self::Puzzles }
    }
}

pub struct SourceFile<'a> {
    pub text: &'a str,
    pub kind: FileKind,
    pub blocks: Vec<SourceBlock<'a>>,
}

/// Text that is parsed as a file of its own, with its own dialect.
pub struct SourceBlock<'a> {
    pub start: usize,
    pub text: Cow<'a, str>,
    pub fence: Option<Fence>,
}

impl<'a> SourceFile<'a> {
    pub fn new(text: &'a str, kind: FileKind) -> Self {
        let to_fenced_block = |(range, fence): (std::ops::Range<usize>, Fence)| SourceBlock {
            start: range.start,
            text: fence.mask_blockquote_markers(&text[range]),
            fence: Some(fence),
        };
        let blocks = match kind {
            FileKind::Puzzles => vec![SourceBlock { start: 0, text: text.into(), fence: None }],
            FileKind::Markdown => {
                find_snake_blocks(text).into_iter().map(to_fenced_block).collect()
            }
        };
        Self { text, kind, blocks }
    }

    /// Parses the sections on every core. `summarize` runs there too, and `consume` receives its
    /// results in order.
    pub fn parse_and_map_sections_parallel<T: Send>(
        &self,
        options: &AnalysisOptions,
        summarize: impl Fn(LocatedSection) -> T + Sync,
        mut consume: impl FnMut(T),
    ) {
        for block in &self.blocks {
            let visit = |offset, section| summarize(block.to_located_section(offset, &section));
            map_sections_in_parallel(
                &block.text,
                options.resolve_dialect(&block.text),
                visit,
                &mut consume,
            );
        }
    }

    /// Returns whether the file contains a puzzle, valid or not.
    pub fn has_puzzle(&self, options: &AnalysisOptions) -> bool {
        // Only the last section of a block can be without one.
        let parse_first_section = |block: &SourceBlock| {
            Section::parse(&block.text, options.resolve_dialect(&block.text), true)
        };
        self.blocks.iter().any(|block| parse_first_section(block).has_puzzle())
    }

    /// Converts `edits` of the blocks into edits of the file. In a list or a quote, inserted lines
    /// need the margin that keeps them inside their block.
    pub fn add_markdown_margins_to_edits(&self, mut edits: Vec<Edit>) -> Vec<Edit> {
        edits.sort_by_key(|edit| edit.span);
        let count_blocks_up_to = |edit: &Edit| {
            self.blocks.partition_point(|block| block.start <= edit.span.start as usize)
        };
        let convert_block_edits = |edits: &[Edit]| {
            let Some(block) = self.blocks[..count_blocks_up_to(&edits[0])].last() else {
                return edits.to_vec();
            };
            let Some(fence) = block.fence.as_ref().filter(|fence| !fence.margin.is_empty()) else {
                return edits.to_vec();
            };
            let old_text = &self.text[block.start..][..block.text.len()];
            // The correction of a closing fence lies after the content, and has its margin.
            if edits.iter().any(|edit| edit.span.end as usize > block.start + old_text.len()) {
                return edits.to_vec();
            }
            let to_block_offsets = |edit: &Edit| {
                let range = edit.span.to_range();
                Edit::new(Span::new(range.start - block.start, range.end - block.start), &edit.text)
            };
            let new = fence.apply_edits_preserving_margin(
                old_text,
                &edits.iter().map(to_block_offsets).collect::<Vec<_>>(),
            );
            Vec::from_iter(Edit::from_diff(old_text, &new).map(|edit| edit.shift_by(block.start)))
        };
        edits
            .chunk_by(|left, right| count_blocks_up_to(left) == count_blocks_up_to(right))
            .flat_map(convert_block_edits)
            .collect()
    }
}

impl SourceBlock<'_> {
    /// `section` starts at `offset` in this block.
    pub(super) fn to_located_section<'s>(
        &'s self,
        offset: usize,
        section: &'s Section,
    ) -> LocatedSection<'s> {
        LocatedSection {
            start: self.start + offset,
            text: &self.text[offset..][..section.len],
            section,
            fence: self.fence.as_ref(),
            is_first: offset == 0,
            is_last: offset + section.len == self.text.len(),
        }
    }
}

/// A section with its text and its `start` offset in the file.
#[derive(Clone, Copy)]
pub struct LocatedSection<'a> {
    pub start: usize,
    pub text: &'a str,
    pub section: &'a Section,
    pub fence: Option<&'a Fence>,
    /// Whether it starts its block.
    pub is_first: bool,
    /// Whether it ends its block.
    pub is_last: bool,
}

impl<'a> LocatedSection<'a> {
    pub fn dialect(&self) -> Dialect {
        self.section.dialect
    }

    /// Returns the span of the header in file offsets.
    pub fn header_span(&self) -> Span {
        self.section.get_header_span().shift_by(self.start)
    }

    /// Returns the section's title, or else the Markdown heading above it.
    pub fn title(&self) -> Option<&'a str> {
        let section_title = self.section.find_title_span().map(|title| title.slice_text(self.text));
        section_title.or_else(|| self.fence?.heading.as_deref())
    }
}
