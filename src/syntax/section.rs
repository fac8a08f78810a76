//! The unit in which a file is parsed: one puzzle, with the text above it.

use std::hash::BuildHasher;

use super::dialect::Dialect;
use super::error::{SyntaxError, SyntaxErrorKind};
use super::expect::{self, CommentKind, Expectation};
use super::lex::{Lexer, find_comments, find_enclosing_line, is_separator, split_chained_comments};
use super::parse::{ParsedSection, find_title_span, parse_first_section, parse_next_section};
use super::route::{self, RecordedRoute};
use super::tile::Tile;
use super::tree::{PuzzleNode, SectionItem, SectionItemKind, SourceTile};
use crate::diagnostic::{Code, Edit, RuleGroup, Span};
use crate::puzzle::{Cell, CellSet, Puzzle, Setup, Size};

/// A puzzle with the items above it and the blank lines below, or else the text after the last
/// puzzle. Spans count from the start of the section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub dialect: Dialect,
    pub len: usize,
    /// The number of bytes that determined the parse. They extend into the next section.
    pub examined_len: usize,
    pub items: Vec<SectionItem>,
    pub node: Option<PuzzleNode>,
    pub expectations: Vec<Expectation>,
    pub routes: Vec<RecordedRoute>,
    /// The board size, as far as the text determines it.
    pub size: Size,
    /// Present if the board and the snake are valid, even if the goal is not.
    pub setup: Option<Setup>,
    pub goal: Option<Cell>,
    /// The puzzle's errors first, then those of the surrounding text.
    pub errors: Vec<SyntaxError>,
}

/// A hash of a puzzle that is the same however the puzzle is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PuzzleFingerprint(u64);

impl Section {
    /// Parses the section at the start of `text`, which runs to the end of the file. Never fails.
    pub fn parse(text: &str, dialect: Dialect, starts_file: bool) -> Self {
        let lexer = Lexer::new(text);
        let notation = dialect.file_format().notation;
        let ParsedSection { items, node, lowered, end } = if starts_file {
            parse_first_section(&lexer, notation)
        } else {
            parse_next_section(&lexer, notation)
        };
        let mut section = Self {
            dialect,
            len: end,
            examined_len: lexer.examined_len(),
            items,
            node,
            expectations: Vec::new(),
            routes: Vec::new(),
            size: lowered.size,
            setup: lowered.setup,
            goal: lowered.goal,
            errors: lowered.errors,
        };
        section.record_errors_outside_puzzle(&text[..end]);
        section.parse_expect_and_route_comments(&text[..end]);
        section
    }

    fn record_errors_outside_puzzle(&mut self, text: &str) {
        for run in self.items.chunk_by(|left, right| left.kind == right.kind) {
            let span = run[0].span.extend_to(run[run.len() - 1].span);
            match run[0].kind {
                SectionItemKind::Stray => {
                    self.errors.push(SyntaxErrorKind::StrayText.with_span(span))
                }
                SectionItemKind::MistypedTerminator => {
                    self.errors.push(SyntaxErrorKind::MistypedTerminator.with_span(span))
                }
                SectionItemKind::AfterTerminator => {
                    let terminator = self.find_terminator_line().map(|terminator| terminator.span);
                    self.errors.push(
                        SyntaxErrorKind::AfterTerminator.with_span(span).with_related(terminator),
                    );
                }
                SectionItemKind::Note | SectionItemKind::Title => {
                    for item in run {
                        if let CommentKind::Misspelt(span) =
                            expect::classify_expectation_comment(text, item.span)
                        {
                            self.errors.push(SyntaxErrorKind::MisspeltExpectation.with_span(span));
                        }
                    }
                }
                SectionItemKind::PuzzleCount(_) | SectionItemKind::Terminator => {}
            }
        }
    }

    fn parse_expect_and_route_comments(&mut self, text: &str) {
        let comment_spans = find_comments(text);
        let header =
            self.node.as_ref().filter(|_| !comment_spans.is_empty()).map(|node| node.header.span);
        let header_end = header
            .and_then(|header| find_enclosing_line(text, header))
            .map_or(0, |line| line.next_start);
        // What comes after `0 0 0` is reported as a whole, apart from answers that go unverified.
        let invalid_terminator =
            self.find_terminator_line().filter(|_| self.has_terminator_error());
        for comment in
            comment_spans.into_iter().flat_map(|comment| split_chained_comments(text, comment))
        {
            if invalid_terminator.is_some_and(|end| end.span < comment) {
                if let CommentKind::Expectation(_) =
                    expect::classify_expectation_comment(text, comment)
                {
                    self.errors.push(SyntaxErrorKind::UnreadExpectation.with_span(comment));
                }
                continue;
            }
            match expect::classify_expectation_comment(text, comment) {
                CommentKind::Expectation(expectation) if (comment.start as usize) < header_end => {
                    self.expectations.push(expectation)
                }
                CommentKind::Expectation(_) => {
                    self.errors.push(SyntaxErrorKind::MisplacedExpectation.with_span(comment))
                }
                CommentKind::Misspelt(span) => {
                    self.errors.push(SyntaxErrorKind::MisspeltExpectation.with_span(span))
                }
                CommentKind::Prose => {
                    self.routes.extend(route::parse_route_comment(text, comment, header_end))
                }
            }
        }
    }

    /// Whether it holds a puzzle, valid or not.
    pub fn has_puzzle(&self) -> bool {
        self.node.is_some()
    }

    pub fn as_puzzle(&self) -> Option<Puzzle<'_>> {
        Some(Puzzle { setup: self.setup.as_ref()?, goal: self.goal? })
    }

    pub fn compute_fingerprint(&self) -> Option<PuzzleFingerprint> {
        let hasher = foldhash::quality::FixedState::default();
        self.as_puzzle().map(|puzzle| PuzzleFingerprint(hasher.hash_one(puzzle)))
    }

    /// The puzzle's header, or else the start of the section.
    pub fn get_header_span(&self) -> Span {
        self.node.as_ref().map(|node| node.header.span).unwrap_or_default()
    }

    /// From the header to the end of the body.
    pub fn get_puzzle_span(&self) -> Span {
        let end = self.node.as_ref().map_or(0, |node| node.end);
        Span::new(self.get_header_span().start as usize, end)
    }

    pub fn find_title_span(&self) -> Option<Span> {
        find_title_span(&self.items)
    }

    /// Returns the line `0 0 0`, even if it is mistyped.
    pub fn find_terminator_line(&self) -> Option<SectionItem> {
        let is_terminator = |item: &SectionItem| {
            matches!(item.kind, SectionItemKind::Terminator | SectionItemKind::MistypedTerminator)
        };
        self.items.iter().rev().take(2).copied().find(is_terminator)
    }

    /// Whether its `0 0 0` is mistyped, or has text after it that is not read.
    pub fn has_terminator_error(&self) -> bool {
        let is_terminator_error = |item: &SectionItem| {
            matches!(
                item.kind,
                SectionItemKind::AfterTerminator | SectionItemKind::MistypedTerminator
            )
        };
        self.items.iter().rev().take(2).any(is_terminator_error)
    }

    /// Returns the first error that prevents solving the puzzle.
    pub fn find_fatal_error(&self) -> Option<&SyntaxError> {
        self.errors.first().filter(|error| error.is_fatal())
    }

    /// Returns the first error that prevents mapping some of the puzzle's text to board cells.
    pub fn find_cell_mapping_error(&self) -> Option<&SyntaxError> {
        self.find_fatal_error().filter(|error| {
            error.code().group() == RuleGroup::Text || error.code() == Code::OutOfBounds
        })
    }

    /// The last number or row of the body.
    pub fn find_last_token_span(&self, text: &str) -> Span {
        let end = self.get_puzzle_span().end as usize;
        Span::new(text[..end].trim_end_matches(|c| !is_separator(c)).len(), end)
    }

    /// Every tile or pair, in the order of the text.
    pub fn iter_source_tiles<'a>(&'a self, text: &'a str) -> impl Iterator<Item = SourceTile> + 'a {
        self.iter_source_tiles_from(text, 0)
    }

    fn iter_source_tiles_from<'a>(
        &'a self,
        text: &'a str,
        from: usize,
    ) -> impl Iterator<Item = SourceTile> + 'a {
        self.node.iter().flat_map(move |node| {
            self.dialect.file_format().notation.iter_source_tiles(text, node, from)
        })
    }

    /// The tile or pair under a cursor at `offset`, or just before it.
    pub fn find_source_tile_at(&self, text: &str, offset: usize) -> Option<SourceTile> {
        let cursor = Span::empty_at(offset);
        let before = self
            .iter_source_tiles_from(text, offset)
            .take_while(|source_tile| source_tile.span.start <= cursor.start);
        before.filter(|source_tile| source_tile.span.overlaps_or_touches(cursor)).last()
    }

    /// Returns the edit that inserts `comment` on its own line above the header. `starts_line` is
    /// false if the section starts in the middle of a line, which only the caller can know.
    pub fn build_add_comment_edit(
        &self,
        text: &str,
        comment: &str,
        starts_line: bool,
        newline: &str,
    ) -> Edit {
        let indent = find_enclosing_line(text, self.get_header_span()).map_or(
            self.get_header_span(),
            |line| {
                line.get_span_with_line_ending()
                    .collapse_to_start()
                    .extend_to(line.span.collapse_to_start())
            },
        );
        let prefix = if indent.start == 0 && !starts_line { newline } else { "" };
        Edit::new(
            indent.collapse_to_start(),
            format!("{prefix}{}{comment}{newline}", indent.slice_text(text)),
        )
    }

    /// The edit that removes the comment around `span`, with its line if that holds nothing else.
    pub fn build_remove_comment_edit(&self, text: &str, span: Span) -> Option<Edit> {
        let line = find_enclosing_line(text, span)?;
        let whole_comment = line.comment?;
        let mut parts = split_chained_comments(text, whole_comment);
        let part = parts.find(|part| part.overlaps(span))?;
        if line.has_no_content() && part == whole_comment {
            return Some(Edit::new(line.get_span_with_line_ending(), ""));
        }
        let kept_len = text[..part.start as usize].trim_end_matches([' ', '\t']).len();
        Some(Edit::new(Span::new(kept_len.max(line.start), part.end as usize), ""))
    }

    /// The edits that put floor, a wall or the only apple on `cell`, or why there are none.
    pub fn build_set_tile_edits(
        &self,
        text: &str,
        cell: Cell,
        tile: Tile,
    ) -> Result<Vec<Edit>, &'static str> {
        let node = self.node.as_ref().ok_or("There is no puzzle here.")?;
        self.dialect.file_format().notation.build_set_tile_edits(text, node, cell, tile)
    }

    /// The edits that turn the walls on `cells` into floor, all at once. The puzzle is valid.
    pub fn build_remove_walls_edits(&self, text: &str, cells: &CellSet) -> Vec<Edit> {
        let remove =
            |node| self.dialect.file_format().notation.build_remove_walls_edits(text, node, cells);
        self.node.as_ref().map(remove).unwrap_or_default()
    }

    /// The edits that turn a wall into floor or floor into a wall, or why there are none.
    pub fn build_toggle_wall_edits(
        &self,
        text: &str,
        cell: Cell,
    ) -> Result<Vec<Edit>, &'static str> {
        let is_wall = self
            .iter_source_tiles(text)
            .any(|source_tile| source_tile.cell == cell && source_tile.tile == Tile::Wall);
        self.build_set_tile_edits(text, cell, if is_wall { Tile::Floor } else { Tile::Wall })
    }
}

/// Yields each section of `text` from `start` on, with its start offset. An empty text has one.
pub fn parse_sections(
    text: &str,
    dialect: Dialect,
    start: usize,
) -> impl Iterator<Item = (usize, Section)> {
    let mut next_start = Some(start).filter(|&start| start < text.len() || start == 0);
    std::iter::from_fn(move || {
        let start = next_start?;
        let section = Section::parse(&text[start..], dialect, start == 0);
        next_start = Some(start + section.len).filter(|&end| end < text.len());
        Some((start, section))
    })
}
