//! Finds the next puzzle, and classifies the text above it into items.

use super::error::SyntaxErrorKind;
use super::lex::{LexedLine, Lexer, find_enclosing_line, get_substring_span, is_separator};
use super::lower::LoweredPuzzle;
use super::notation::{LineRole, Notation};
use super::recover::{collect_body_lines_below, parse_puzzle_with_error_recovery};
use super::shape::is_digits;
use super::tree::{Header, HeaderKind, PuzzleNode, SectionItem, SectionItemKind};
use crate::diagnostic::Span;

/// The text up to the end of one puzzle, or else to the end of the file.
#[derive(Default)]
pub struct ParsedSection {
    pub items: Vec<SectionItem>,
    pub node: Option<PuzzleNode>,
    pub lowered: LoweredPuzzle,
    /// Where the text after it starts.
    pub end: usize,
}

/// Parses from the top of a file, where a number alone can count the puzzles.
pub fn parse_first_section(lexer: &Lexer, notation: &dyn Notation) -> ParsedSection {
    if is_binary(lexer.read_prefix(64)) {
        let header = Header { span: Span::empty_at(0), kind: HeaderKind::Missing };
        return ParsedSection {
            items: Vec::new(),
            node: Some(PuzzleNode { header, body: Vec::new(), end: 0 }),
            lowered: LoweredPuzzle::from_errors(
                Default::default(),
                vec![SyntaxErrorKind::NotText.with_span(header.span)],
            ),
            end: lexer.read_prefix(usize::MAX).len(),
        };
    }
    let mut parser = SectionParser::new(lexer, notation);
    let Some((count, line)) = parse_puzzle_count(lexer) else { return parser.parse_section(0) };
    let parsed = parser.parse_section(0);
    let next_is_numbered = || {
        let next = SectionParser::new(lexer, notation).parse_section(parsed.end);
        find_title_span(&next.items).is_some_and(|title| is_digits(title.slice_text(lexer.text)))
    };
    let is_title = find_title_span(&parsed.items).is_some_and(|title| title.overlaps(line.span));
    let is_above_puzzle = parsed
        .node
        .as_ref()
        .is_some_and(|node| line.span < node.header.span && !node.header.span.overlaps(line.span));
    if !is_above_puzzle || is_title && next_is_numbered() {
        return parsed;
    }
    parser.items.push(count);
    parser.parse_section(line.next_start)
}

pub fn parse_next_section(lexer: &Lexer, notation: &dyn Notation) -> ParsedSection {
    SectionParser::new(lexer, notation).parse_section(0)
}

pub fn find_title_span(items: &[SectionItem]) -> Option<Span> {
    items.iter().rfind(|item| item.kind == SectionItemKind::Title).map(|item| item.span)
}

/// Returns whether `text` has many control characters, as executables, archives and UTF-16 without
/// a byte-order mark do.
pub fn is_binary(text: &str) -> bool {
    let is_control = |byte: &u8| *byte < b'\t' || (0x0e..0x1a).contains(byte);
    text.bytes().filter(is_control).count() >= 6
}

/// The first line, if it is a number alone.
fn parse_puzzle_count<'a>(lexer: &Lexer<'a>) -> Option<(SectionItem, LexedLine<'a>)> {
    let line = lexer.iter_content_lines(0).next()?;
    let number = line.text.trim_end_matches(is_separator).trim_start_matches('"');
    let token = lexer.iter_words(line.start).next().filter(|_| is_digits(number))?;
    Some((
        SectionItem { kind: SectionItemKind::PuzzleCount(token.as_number()?), span: token.span },
        line,
    ))
}

struct SectionParser<'a> {
    lexer: &'a Lexer<'a>,
    notation: &'a dyn Notation,
    items: Vec<SectionItem>,
    /// The index of the last item that can be a title.
    title_index: Option<usize>,
}

impl<'a> SectionParser<'a> {
    fn new(lexer: &'a Lexer<'a>, notation: &'a dyn Notation) -> Self {
        Self { lexer, notation, items: Vec::new(), title_index: None }
    }

    fn parse_section(&mut self, mut offset: usize) -> ParsedSection {
        let Self { lexer, notation, .. } = *self;
        // Lines before this offset are known to start no puzzle.
        let mut no_puzzle_before = 0;
        loop {
            if let Some((node, lowered)) = self.parse_well_formed_puzzle(offset) {
                return self.finish_section(node, lowered);
            }
            if let Some(terminator) = notation.parse_terminator(lexer, offset) {
                self.add_terminator_and_trailing_text(terminator);
                break;
            }
            if let Some(node) = notation.parse_inline_puzzle(lexer, offset) {
                return self.lower_and_finish_section(node);
            }
            let Some(line) = lexer.read_line(offset) else { break };
            offset = line.next_start;
            if line.has_no_content() {
                continue;
            }
            let line = line.with_cached_shape();
            if line.start >= no_puzzle_before {
                match self.find_header(&line) {
                    Ok(header) => {
                        return self.lower_and_finish_section(parse_puzzle_with_error_recovery(
                            lexer, notation, header,
                        ));
                    }
                    Err(end) => no_puzzle_before = end,
                }
            }
            self.add_note_or_stray_item(&line);
        }
        let end = lexer.read_prefix(usize::MAX).len();
        ParsedSection { items: std::mem::take(&mut self.items), end, ..ParsedSection::default() }
    }

    /// Parses a header at `start` with exactly its declared body, if the end of that body is
    /// unambiguous.
    fn parse_well_formed_puzzle(&self, start: usize) -> Option<(PuzzleNode, LoweredPuzzle)> {
        let node = self.notation.parse_puzzle_of_declared_size(self.lexer, start)?;
        let lowered = self.notation.lower_node_to_puzzle(self.lexer.text, &node);
        if !node.body.iter().any(|token| token.starts_line) {
            return Some((node, lowered));
        }
        let lexer = self.lexer;
        let next_line = lexer.find_next_line_start(node.end);
        if lowered.is_valid()
            && self.notation.is_header_at(lexer, lexer.skip_blank_lines(next_line))
        {
            return Some((node, lowered));
        }
        let below = lexer.iter_content_lines(next_line).next();
        let is_unambiguous = !below.is_some_and(|line| self.could_be_extra_body_line(&node, &line))
            && (lowered.is_valid() || self.is_contiguous_and_blank_terminated(&node, below));
        is_unambiguous.then_some((node, lowered))
    }

    /// Returns whether the lines of `node` are contiguous, and a blank line or the end of the text
    /// is `below` them.
    fn is_contiguous_and_blank_terminated(
        &self,
        node: &PuzzleNode,
        below: Option<LexedLine>,
    ) -> bool {
        let lines = self
            .lexer
            .iter_content_lines(self.lexer.find_next_line_start(node.header.get_body_start()));
        let mut lines = lines.take_while(|line| line.start < node.end);
        let is_inside = |line: LexedLine| {
            line.blank_lines_above == 0
                && self.notation.classify_line_below_header(&node.header, &[], &line)
                    != LineRole::Header
        };
        below.is_none_or(|line| line.blank_lines_above > 0) && lines.all(is_inside)
    }

    fn could_be_extra_body_line(&self, node: &PuzzleNode, line: &LexedLine) -> bool {
        let Self { lexer, notation, .. } = *self;
        let last_line = find_enclosing_line(lexer.text, Span::empty_at(node.end));
        notation.classify_line_below_header(&node.header, last_line.as_slice(), line)
            == LineRole::Body
            && !notation
                .is_complete_puzzle_body(line, &collect_body_lines_below(lexer, notation, line))
    }

    /// The header of a puzzle that starts on `line`, or else the offset up to which none starts.
    fn find_header(&self, line: &LexedLine) -> Result<Header, usize> {
        if let Some(header) = self.notation.parse_header(self.lexer, line) {
            return Ok(header);
        }
        let starts_with_number =
            self.lexer.iter_words(line.start).next().is_some_and(|word| word.as_number().is_some());
        if line.classify_content().is_prose() && !starts_with_number && !line.is_likely_board_row()
        {
            return Err(line.next_start);
        }
        let run = collect_body_lines_below(self.lexer, self.notation, line);
        // The last line of the run may yet start a puzzle with the lines after a gap.
        let header = self.notation.recover_header(self.lexer, line, &run);
        let last_in_run = run.last().filter(|_| run[0].blank_lines_above == 0);
        header.ok_or(last_in_run.map_or(line.next_start, |last| last.start))
    }

    fn add_note_or_stray_item(&mut self, line: &LexedLine) {
        let kind = if line.classify_content().is_prose() {
            SectionItemKind::Note
        } else {
            SectionItemKind::Stray
        };
        if line.can_be_title() {
            self.title_index = Some(self.items.len());
        }
        self.items.push(SectionItem { kind, span: line.span });
    }

    fn add_terminator_and_trailing_text(&mut self, terminator: SectionItem) {
        self.items.push(terminator);
        let lexer = self.lexer;
        let end = terminator.span.end as usize;
        let remaining_lines =
            || lexer.iter_content_lines(lexer.read_line(end).map_or(end, |line| line.next_start));
        let to_item = |kind| move |line: LexedLine| SectionItem { kind, span: line.span };
        let on_same_line =
            lexer.iter_words(end).next().and_then(|word| lexer.read_line(word.span.start as usize));
        let unread = on_same_line
            .or_else(|| remaining_lines().find(|line| !line.classify_content().is_prose()));
        let unread = unread.map(to_item(SectionItemKind::AfterTerminator));
        self.items.extend(
            unread.or_else(|| remaining_lines().next().map(to_item(SectionItemKind::Note))),
        );
    }

    fn lower_and_finish_section(&mut self, node: PuzzleNode) -> ParsedSection {
        let lowered = self.notation.lower_node_to_puzzle(self.lexer.text, &node);
        self.finish_section(node, lowered)
    }

    fn finish_section(&mut self, node: PuzzleNode, lowered: LoweredPuzzle) -> ParsedSection {
        let text = self.lexer.text;
        if let Some(item) = self.title_index.take().map(|index| &mut self.items[index]) {
            // A spreadsheet pads every line with separators. Quotes inside a title are its own.
            let trimmed = item.span.slice_text(text).trim_end_matches(is_separator);
            let span =
                if trimmed.contains('"') { item.span } else { get_substring_span(text, trimmed) };
            *item = SectionItem { kind: SectionItemKind::Title, span };
        }
        let end = match self.lexer.iter_words(node.end).next() {
            Some(next_case) => next_case.span.start as usize,
            None => self.lexer.skip_blank_lines(self.lexer.find_next_line_start(node.end)),
        };
        ParsedSection { items: std::mem::take(&mut self.items), node: Some(node), lowered, end }
    }
}
