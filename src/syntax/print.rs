//! The canonical layout.

use super::lex::{LexedLine, Lexer, is_invisible_character};
use super::section::Section;
use super::tree::{SectionItem, SectionItemKind};
use crate::diagnostic::Span;
use crate::puzzle::Size;

/// Formats `section` in canonical layout, with LF line endings. Returns `None` if it is unreadable,
/// and so must be left unchanged.
pub fn format_section(text: &str, section: &Section, is_last: bool) -> Option<String> {
    if section.find_cell_mapping_error().is_some() || section.has_terminator_error() {
        return None;
    }
    let lexer = Lexer::new(text);
    let contest_text = format_section_in_contest_format(text, section);
    let mut contest_lines = iter_lines_with_source_offsets(&contest_text, section).peekable();
    let body = match section.find_terminator_line() {
        Some(terminator) => terminator.span,
        None => section.get_puzzle_span(),
    };
    let notes_span = find_notes_span(section);
    let mut output = String::with_capacity(text.len());
    for line in lexer.iter_lines(0) {
        let is_body =
            line.span.overlaps(body) || body.start < line.span.start && line.span.end < body.end;
        if !is_body {
            if line.is_lone_quote()
                || notes_span.is_some_and(|span| span.overlaps(line.get_span_with_line_ending()))
            {
                output.extend([line.get_raw_text(text), "\n"]);
            } else {
                append_trimmed_line(text, &line, &mut output);
            }
            continue;
        }
        let starts_on_line = |&(start, _): &(usize, &str)| start < line.next_start;
        let mut comment = line.comment.map(|comment| comment.slice_text(text));
        while let Some((_, content)) = contest_lines.next_if(starts_on_line) {
            output += content;
            // A recorded answer counts on the header's line only, so a comment there stays there.
            let takes_comment =
                line.span.start <= body.start || !contest_lines.peek().is_some_and(starts_on_line);
            if let Some(comment) = comment.take_if(|_| takes_comment) {
                output.extend([" ", comment]);
            }
            output.push('\n');
        }
        if let Some(comment) = comment {
            output.extend([comment, "\n"]);
        }
    }
    output.truncate(output.trim_end_matches(is_invisible_character).len());
    if !output.is_empty() {
        output += if is_last { "\n" } else { "\n\n" };
    }
    Some(output)
}

/// Returns the span from the first note to the title, or else to the end. Notes may be code or
/// Markdown, where whitespace is significant.
fn find_notes_span(section: &Section) -> Option<Span> {
    let is_note =
        |item: &SectionItem| matches!(item.kind, SectionItemKind::Note | SectionItemKind::Stray);
    if !section.items.iter().any(is_note) {
        return None;
    }
    let end =
        if section.has_puzzle() { section.items.last()?.span } else { Span::empty_at(section.len) };
    Some(section.items.first()?.span.extend_to(end))
}

/// Copies a line between puzzles, trimmed. Of several blank lines, one is kept.
fn append_trimmed_line(text: &str, line: &LexedLine, output: &mut String) {
    let content = (!line.has_no_content()).then_some(line.text);
    let parts: Vec<&str> =
        content.into_iter().chain(line.comment.map(|comment| comment.slice_text(text))).collect();
    if !parts.is_empty() || !(output.is_empty() || output.ends_with("\n\n")) {
        output.extend([&parts.join(" "), "\n"]);
    }
}

/// The puzzle or the terminator in the contest's form.
fn format_section_in_contest_format(text: &str, section: &Section) -> String {
    let Some(node) = &section.node else {
        return section.find_terminator_line().map_or("", |_| "0 0 0\n").to_owned();
    };
    let notation = section.dialect.file_format().notation;
    // Plain rows are in that form already.
    if let [first, ..] = node.body[..]
        && first.is_plain_row
    {
        let Size { rows, cols } = section.size;
        return format!("{rows} {cols}\n{}\n", &text[first.span.start as usize..node.end]);
    }
    notation.format_puzzle(
        section.size,
        &mut section.iter_source_tiles(text).map(|piece| (piece.tile, piece.cell)),
    )
}

/// Yields each line of `contest_text` with the offset of its first token in the source.
fn iter_lines_with_source_offsets<'a>(
    contest_text: &'a str,
    section: &'a Section,
) -> impl Iterator<Item = (usize, &'a str)> {
    let mut start =
        section.find_terminator_line().map_or(section.get_header_span(), |end| end.span).start;
    let mut tokens = section.node.iter().flat_map(|node| &node.body);
    contest_text.lines().enumerate().map(move |(index, line)| {
        if index > 0 {
            start = tokens.next().map_or(start, |first| first.span.start);
            // Each space on the line stands before one more of its tokens.
            tokens.by_ref().take(line.matches(' ').count()).for_each(drop);
        }
        (start as usize, line)
    })
}
