//! The parts of a Markdown file that are not prose, as the CommonMark parser finds them.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::info;
use super::lines::{FenceLine, get_first_line};
use super::normalize::{find_front_matter, normalize_markdown};
use crate::diagnostic::Span;
use crate::syntax::lex::get_substring_span;

/// The most characters in a heading. Output repeats it for each puzzle below it.
const MAX_HEADING_LENGTH: usize = 200;
/// The starts of the HTML blocks that a blank line does not end.
const RAW_HTML_STARTS: [&str; 5] = ["<!--", "<pre", "<script", "<style", "<textarea"];

pub struct Region<'a> {
    pub range: Range<usize>,
    pub kind: RegionKind<'a>,
}

pub enum RegionKind<'a> {
    FrontMatter,
    Code(CodeBlock<'a>),
    Html { first_line: Span, ends_at_blank_line: bool },
    Comment,
}

/// A fenced code block, in any language.
pub struct CodeBlock<'a> {
    pub opening: FenceLine<'a>,
    /// The text before `opening` on its line.
    pub prefix: &'a str,
    /// The whole lines between the fences, with their margins.
    pub content: Range<usize>,
    pub is_closed: bool,
    pub is_snake: bool,
    pub is_container_directive: bool,
    pub heading: Option<Arc<str>>,
}

/// Returns the regions of `text`, in order. They do not overlap.
pub fn parse_non_prose_regions(text: &str) -> Vec<Region<'_>> {
    let front_matter = find_front_matter(text);
    let normalized = normalize_markdown(text, front_matter.as_ref().map_or(0, |range| range.end));
    let mut regions =
        Vec::from_iter(front_matter.map(|range| Region { range, kind: RegionKind::FrontMatter }));
    let mut heading = None;
    let mut events = Parser::new(&normalized).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Heading { .. }) => heading = read_heading(&mut events),
            Event::Start(Tag::HtmlBlock) => {
                regions.extend(split_html_block_at_comments(text, range))
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                let opening_line = get_first_line(&text[range.start..]);
                let Some(opening) = FenceLine::parse(opening_line) else { continue };
                let line_start = normalized[..range.start].rfind('\n').map_or(0, |end| end + 1);
                let marks_start = get_substring_span(text, opening.marks).start as usize;
                let content_start = range.start + opening_line.len();
                let content_end = read_code_block_end(&mut events).max(content_start);
                let after_content = text.get(content_end..range.end).unwrap_or_default();
                let code_block = CodeBlock {
                    opening,
                    prefix: &text[line_start..marks_start],
                    content: content_start..content_end,
                    is_closed: after_content.contains(['`', '~', ':']),
                    is_snake: info::is_snake_info_string(opening.info),
                    is_container_directive: info::is_myst_container_directive(opening.info),
                    heading: heading.clone(),
                };
                regions.push(Region { range, kind: RegionKind::Code(code_block) });
            }
            _ => {}
        }
    }
    regions
}

/// Consumes the `events` of a code block, and returns the end of its text, or 0 if it has none.
fn read_code_block_end<'a>(events: impl Iterator<Item = (Event<'a>, Range<usize>)>) -> usize {
    let text_events = events.take_while(|(event, _)| *event != Event::End(TagEnd::CodeBlock));
    text_events.last().map_or(0, |(_, range)| range.end)
}

/// Consumes the `events` of a heading, and returns its text, cut to [`MAX_HEADING_LENGTH`].
fn read_heading<'a>(events: impl Iterator<Item = (Event<'a>, Range<usize>)>) -> Option<Arc<str>> {
    let mut heading = String::new();
    for (event, _) in events {
        match event {
            Event::Text(words) | Event::Code(words) => heading += &words,
            Event::SoftBreak => heading.push(' '),
            Event::End(TagEnd::Heading(_)) => break,
            _ => {}
        }
    }
    if heading.chars().count() > MAX_HEADING_LENGTH {
        heading = heading.chars().take(MAX_HEADING_LENGTH - 1).chain(['…']).collect();
    }
    (!heading.is_empty()).then(|| heading.into())
}

/// Splits the HTML block at `range` into its closed comments and the HTML around them.
fn split_html_block_at_comments(text: &str, range: Range<usize>) -> Vec<Region<'_>> {
    let first_line = get_first_line(&text[range.clone()]).trim();
    let lowercase_line = first_line.to_ascii_lowercase();
    let ends_at_blank_line = !RAW_HTML_STARTS.iter().any(|start| lowercase_line.starts_with(start));
    let first_line = get_substring_span(text, first_line);
    let create_html_region =
        |range| Region { range, kind: RegionKind::Html { first_line, ends_at_blank_line } };
    let mut regions = Vec::new();
    let mut html_start = range.start;
    while let Some(comment) = find_html_comment(text, html_start..range.end) {
        regions.push(create_html_region(html_start..comment.start));
        html_start = comment.end;
        regions.push(Region { range: comment, kind: RegionKind::Comment });
    }
    regions.push(create_html_region(html_start..range.end));
    regions
}

fn find_html_comment(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let start = range.start + text[range.clone()].find("<!--")?;
    let end = start + text[start..range.end].find("-->")? + "-->".len();
    Some(start..end)
}
