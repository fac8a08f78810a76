//! Rewrites the extensions of Markdown as CommonMark of the same length, so that offsets hold.
//!
//! Only the structure is taken from the result. The content of a block comes from the original.

use std::ops::Range;

use super::info;
use super::lines::{FenceLine, split_lines, strip_list_and_quote_markers};
use crate::syntax::lex::get_substring_span;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A list item whose content is indented by four columns, as an admonition's is. It starts with an
/// empty quote, which the next line cannot continue as it would a paragraph.
const ADMONITION_REPLACEMENT: &str = "-   >";

/// Returns the range of the YAML or TOML front matter of `text`, with its delimiters.
pub fn find_front_matter(text: &str) -> Option<Range<usize>> {
    let mut lines = split_lines(text.trim_start_matches(BYTE_ORDER_MARK));
    let closing_delimiters: &[&str] = match lines.next()?.trim_end() {
        "---" => &["---", "..."],
        "+++" => &["+++"],
        _ => return None,
    };
    // An unindented fence is neither YAML nor TOML, so the first line was a thematic break.
    let closing_line = lines
        .take_while(|line| !line.starts_with("```") && !line.starts_with("~~~"))
        .find(|line| closing_delimiters.contains(&line.trim_end()))?;
    Some(0..get_substring_span(text, closing_line).end as usize)
}

/// Returns `text` as CommonMark, with blank lines in place of the bytes before `body_start`.
pub fn normalize_markdown(text: &str, body_start: usize) -> String {
    let body = text[body_start..].trim_start_matches(BYTE_ORDER_MARK);
    let mut output = "\n".repeat(text.len() - body.len());
    let mut fence_tracker = FenceTracker::default();
    for line in split_lines(body) {
        let without_ending = line.trim_end_matches(['\n', '\r']);
        let content = strip_list_and_quote_markers(without_ending);
        let (prefix, rest) =
            without_ending.split_at(get_substring_span(line, content).start as usize);
        output += prefix;
        let replacement = match FenceLine::parse(content) {
            Some(fence) => Some(fence_tracker.convert_colon_fence_to_tildes(fence, content)),
            None => is_admonition(content).then(|| ADMONITION_REPLACEMENT.to_owned()),
        };
        match replacement {
            Some(replacement) => {
                output += &replacement;
                output.extend(std::iter::repeat_n(' ', rest.len() - replacement.len()));
            }
            None => output += rest,
        }
        // The parser does not end the lines of a code block at a lone CR.
        output += match &line[without_ending.len()..] {
            "\r" => "\n",
            line_ending => line_ending,
        };
    }
    output
}

/// Matches MkDocs' `!!! note`, `??? note`, `???+ note` and `=== "Tab"`.
fn is_admonition(content: &str) -> bool {
    let Some((marker, rest)) = content.split_at_checked(3) else { return false };
    let argument = rest.trim_start_matches(['+', '!']).trim_start();
    let has_argument = match marker {
        "!!!" | "???" => argument.starts_with(char::is_alphanumeric),
        "===" => argument.starts_with('"'),
        _ => false,
    };
    has_argument && content.len() >= ADMONITION_REPLACEMENT.len()
}

/// Pairs fences, to tell MyST's colon fences around code from those of other containers, and from
/// those that a code block only shows.
#[derive(Default)]
struct FenceTracker<'a> {
    opening_marks: Option<&'a str>,
}

impl<'a> FenceTracker<'a> {
    /// Returns the `content` of a `fence` line, with tildes for the colons that delimit code.
    fn convert_colon_fence_to_tildes(&mut self, fence: FenceLine<'a>, content: &str) -> String {
        let is_colon_fence = fence.marks.starts_with(':');
        let delimits_code = match self.opening_marks {
            Some(opening_marks) => fence.closes_block(opening_marks),
            None => !is_colon_fence || info::is_myst_code_directive(fence.info),
        };
        if delimits_code {
            self.opening_marks = self.opening_marks.xor(Some(fence.marks));
        }
        if delimits_code && is_colon_fence {
            content.replacen(':', "~", fence.marks.len())
        } else {
            content.to_owned()
        }
    }
}
