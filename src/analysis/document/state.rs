//! The sections of an open file. An edit parses again only those that it touches.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::buffer::TextBuffer;
use super::section::DocumentSection;
use crate::analysis::checker::FileChecker;
use crate::analysis::context::FileContext;
use crate::analysis::options::AnalysisOptions;
use crate::analysis::report::FileReport;
use crate::analysis::rule_set::RuleSet;
use crate::analysis::source::{FileKind, LocatedSection, SourceFile};
use crate::diagnostic::{Code, Diagnostic, Edit, Span};
use crate::syntax::{Dialect, DialectDetection, Section, detect_dialect};

/// The maximum size of an open document, in bytes.
const MAX_BYTES: usize = 32 << 20;
/// The maximum number of sections. Each takes about a kilobyte, however small it is.
const MAX_SECTIONS: usize = 500_000;
/// The minimum number of bytes that are copied out of the rope at a time.
const MIN_WINDOW_BYTES: usize = 1 << 10;

/// Counts the parses of all documents, so that no two share a revision.
static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);

/// A clone is a snapshot: it shares the text, and the searches that are under way.
#[derive(Clone)]
pub struct Document {
    buffer: TextBuffer,
    kind: FileKind,
    options: Arc<AnalysisOptions>,
    revision: u64,
    /// Unused in Markdown, where each block has its own dialect.
    detection: DialectDetection,
    /// Empty past the limits, and in Markdown with no `snake` block.
    entries: Vec<Arc<DocumentSection>>,
    /// The start offset of each entry.
    starts: Vec<u32>,
    /// The maximum number of bytes that the parser read past the end of any section.
    lookahead: usize,
    unsolved: Vec<Arc<DocumentSection>>,
}

/// The new entries with their start offsets, and the index range of the old entries that they
/// replace.
type ReparseResult = (Vec<(u32, DocumentSection)>, Range<usize>);

impl Document {
    pub fn new(text: &str, kind: FileKind, options: Arc<AnalysisOptions>) -> Self {
        let detection = DialectDetection { dialect: Dialect::default(), examined_len: 0 };
        let (buffer, entries, starts, unsolved) = Default::default();
        let mut document = Self {
            buffer,
            kind,
            options,
            revision: 0,
            detection,
            entries,
            starts,
            lookahead: 0,
            unsolved,
        };
        document.parse_all(TextBuffer::new(text), text);
        document
    }

    /// Changes with every edit. An entry whose `revision` is at most a past revision already
    /// existed in that revision.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn byte_len(&self) -> usize {
        self.buffer.len()
    }

    pub fn buffer(&self) -> &TextBuffer {
        &self.buffer
    }

    pub fn kind(&self) -> FileKind {
        self.kind
    }

    pub fn options(&self) -> &Arc<AnalysisOptions> {
        &self.options
    }

    pub fn full_span(&self) -> Span {
        Span::new(0, self.byte_len())
    }

    /// Returns the entries that overlap or touch `span`, each with its start offset.
    pub fn iter_sections_in_span(
        &self,
        span: Span,
    ) -> impl Iterator<Item = (usize, &Arc<DocumentSection>)> {
        let indexes = self.find_section_index_at_offset(span.start as usize)
            ..self.entries.len().min(self.find_section_index_at_offset(span.end as usize) + 1);
        let entries = indexes.map(|index| (self.starts[index] as usize, &self.entries[index]));
        // Markdown has prose between its entries.
        entries.filter(move |(start, entry)| {
            Span::new(0, entry.text.len()).shift_by(*start).overlaps_or_touches(span)
        })
    }

    /// Returns the puzzles that overlap or touch `span`, each with its start offset.
    pub fn iter_puzzles_in_span(
        &self,
        span: Span,
    ) -> impl Iterator<Item = (usize, &Arc<DocumentSection>)> {
        self.iter_sections_in_span(span).filter(|(_, entry)| entry.section.has_puzzle())
    }

    /// Returns the puzzle at `offset`, or the previous one if no puzzle follows in its block, as
    /// its index among the puzzles, its start offset and its entry.
    pub fn find_puzzle_near_offset(
        &self,
        offset: usize,
    ) -> Option<(usize, usize, &Arc<DocumentSection>)> {
        let (start, entry) = self.iter_sections_in_span(Span::empty_at(offset)).next()?;
        let index = if entry.section.has_puzzle() {
            self.find_section_index_at_offset(offset)
        } else if entry.to_located_section(start).is_first {
            return None;
        } else {
            self.find_section_index_at_offset(offset) - 1
        };
        Some((self.count_puzzles_before(index), self.starts[index] as usize, &self.entries[index]))
    }

    pub fn puzzle_count(&self) -> usize {
        self.count_puzzles_before(self.entries.len())
    }

    fn count_puzzles_before(&self, index: usize) -> usize {
        // Only the last section of a block can be without a puzzle.
        let first_unchecked =
            if self.kind == FileKind::Markdown { 0 } else { index.saturating_sub(1) };
        let non_puzzles =
            self.entries[first_unchecked..index].iter().filter(|entry| !entry.section.has_puzzle());
        index - non_puzzles.count()
    }

    /// Turns edits of the sections into edits of the file, as [`SourceFile::add_markdown_margins_to_edits`] does.
    pub fn add_markdown_margins_to_edits(&self, edits: Vec<Edit>) -> Vec<Edit> {
        match self.kind {
            FileKind::Puzzles => edits,
            FileKind::Markdown => SourceFile::new(&self.buffer.to_text(), self.kind)
                .add_markdown_margins_to_edits(edits),
        }
    }

    /// The puzzles that have been parsed since the last call and still need a search.
    pub fn take_unsolved_sections(&mut self) -> Vec<Arc<DocumentSection>> {
        std::mem::take(&mut self.unsolved)
    }

    /// Stops every search for this document.
    pub fn cancel_searches(&self) {
        self.entries.iter().for_each(|entry| entry.cancel_search());
    }

    /// Returns the diagnostics, using the verdicts that are available so far.
    pub fn build_diagnostic_report(&self, context: FileContext) -> FileReport {
        if self.entries.is_empty() && self.kind == FileKind::Puzzles {
            return FileReport::from_error(build_document_too_large_diagnostic());
        }
        let mut checker = FileChecker::new(context, RuleSet::All);
        for (start, entry) in self.iter_sections_in_span(self.full_span()) {
            checker.visit_section(
                entry.to_located_section(start),
                entry.fingerprint,
                entry.outcome(),
            );
        }
        checker.into_report()
    }

    /// Replaces a range of bytes, and returns how many sections had to be parsed.
    pub fn replace_range(&mut self, range: Range<usize>, text: &str) -> usize {
        self.try_replace_within_reparse_limit(range.clone(), text, MAX_BYTES).unwrap_or_else(|| {
            let mut buffer = self.buffer.clone();
            buffer.replace_range(range, text);
            self.replace_text_and_reparse(buffer)
        })
    }

    /// As [`Self::replace_range`], but returns `None` and changes nothing if that requires reading more
    /// than about `max_bytes`.
    pub fn try_replace_within_reparse_limit(
        &mut self,
        range: Range<usize>,
        text: &str,
        max_bytes: usize,
    ) -> Option<usize> {
        let mut buffer = self.buffer.clone();
        if range.len() + text.len() > max_bytes {
            return None;
        }
        buffer.replace_range(range.clone(), text);
        let is_incremental =
            self.kind == FileKind::Puzzles && !self.entries.is_empty() && buffer.len() <= MAX_BYTES;
        let detection = if is_incremental && range.start < self.detection.examined_len {
            self.detect_dialect_in_prefix(&buffer, max_bytes)?
        } else {
            self.detection
        };
        if !is_incremental || detection.dialect != self.detection.dialect {
            return (buffer.len().max(self.byte_len()) <= max_bytes)
                .then(|| self.replace_text_and_reparse(buffer));
        }
        let (new_entries, replaced) =
            self.parse_affected_sections(&buffer, &range, text.len(), max_bytes)?;
        if self.entries.len() - replaced.len() + new_entries.len() > MAX_SECTIONS {
            return None;
        }
        let length_delta = (text.len() as u32).wrapping_sub(range.len() as u32);
        if length_delta != 0 {
            self.starts[replaced.end..]
                .iter_mut()
                .for_each(|start| *start = start.wrapping_add(length_delta));
        }
        self.buffer = buffer;
        self.detection = detection;
        Some(self.splice_reparsed_sections((new_entries, replaced)))
    }

    /// Replaces the text with `buffer`. Unchanged puzzles keep their searches.
    pub fn replace_text_and_reparse(&mut self, buffer: TextBuffer) -> usize {
        let text = if buffer.len() <= MAX_BYTES { buffer.to_text() } else { String::new() };
        self.parse_all(buffer, &text)
    }

    fn parse_all(&mut self, buffer: TextBuffer, text: &str) -> usize {
        let mut new_entries = Vec::new();
        let mut section_count = 0;
        if buffer.len() <= MAX_BYTES {
            self.detection = match self.options.dialect {
                None if self.kind == FileKind::Puzzles => detect_dialect(text),
                pinned => DialectDetection { dialect: pinned.unwrap_or_default(), examined_len: 0 },
            };
            let entry =
                |located: LocatedSection| (located.start as u32, DocumentSection::new(located));
            SourceFile::new(text, self.kind).parse_and_map_sections_parallel(
                &self.options,
                entry,
                |entry| {
                    section_count += 1;
                    new_entries.extend((section_count <= MAX_SECTIONS).then_some(entry));
                },
            );
        }
        self.buffer = buffer;
        self.lookahead = 0;
        self.splice_reparsed_sections((
            if section_count <= MAX_SECTIONS { new_entries } else { Vec::new() },
            0..self.entries.len(),
        ))
    }

    fn splice_reparsed_sections(&mut self, (new_entries, replaced): ReparseResult) -> usize {
        self.revision = NEXT_REVISION.fetch_add(1, Ordering::Relaxed);
        let lookaheads = new_entries
            .iter()
            .map(|(_, entry)| entry.section.examined_len.saturating_sub(entry.section.len));
        self.lookahead = lookaheads.fold(self.lookahead, usize::max);
        self.starts.splice(replaced.clone(), new_entries.iter().map(|&(start, _)| start));
        let old = self.entries[replaced.clone()].to_vec();
        let new_entries =
            self.transfer_or_cancel_searches(&old, new_entries.into_iter().map(|(_, entry)| entry));
        let parsed_count = new_entries.len();
        self.entries.splice(replaced, new_entries);
        parsed_count
    }

    fn find_section_index_at_offset(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= offset).saturating_sub(1)
    }

    fn detect_dialect_in_prefix(
        &self,
        buffer: &TextBuffer,
        max_bytes: usize,
    ) -> Option<DialectDetection> {
        let first = MIN_WINDOW_BYTES.max(self.detection.examined_len + 64).min(max_bytes);
        let window_lengths = std::iter::successors(Some(first), |&len| {
            (len < max_bytes).then(|| max_bytes.min(4 * len))
        });
        window_lengths.map(|len| buffer.read_chunk_with_eof_flag(0, len)).find_map(
            |(window, ends_text)| {
                Some(detect_dialect(&window))
                    .filter(|detection| detection.examined_len <= window.len() || ends_text)
            },
        )
    }

    /// Parses `buffer` from the first section whose parse read the `replaced` bytes, until a
    /// section ends where an unaffected one starts.
    fn parse_affected_sections(
        &self,
        buffer: &TextBuffer,
        replaced: &Range<usize>,
        inserted_len: usize,
        max_bytes: usize,
    ) -> Option<ReparseResult> {
        let starts = &self.starts;
        let containing_index = self.find_section_index_at_offset(replaced.start);
        let within_lookahead = (0..containing_index)
            .rev()
            .take_while(|&index| starts[index + 1] as usize + self.lookahead > replaced.start);
        let has_read_edit = |&index: &usize| {
            starts[index] as usize + self.entries[index].section.examined_len > replaced.start
        };
        let first_index = within_lookahead.filter(has_read_edit).last().unwrap_or(containing_index);
        let find_unaffected_section = |offset: usize| {
            let old_offset = replaced.end + offset.checked_sub(replaced.start + inserted_len)?;
            // The first section of a file is parsed in its own way.
            starts.binary_search(&(old_offset as u32)).ok().filter(|&index| index > 0)
        };

        let mut new_entries = Vec::new();
        let mut start = starts[first_index] as usize;
        let mut window_len = MIN_WINDOW_BYTES;
        let (mut window, mut ends_text) = buffer.read_chunk_with_eof_flag(start, window_len);
        let mut consumed_len = 0;
        loop {
            let section =
                Section::parse(&window[consumed_len..], self.detection.dialect, start == 0);
            if consumed_len + section.examined_len > window.len() && !ends_text {
                window_len = (window_len < max_bytes).then(|| max_bytes.min(8 * window_len))?;
                (window, ends_text) = buffer.read_chunk_with_eof_flag(start, window_len);
                consumed_len = 0;
                continue;
            }
            let text = &window[consumed_len..][..section.len];
            let end = start + section.len;
            let is_last = end == buffer.len();
            let located = LocatedSection {
                start,
                text,
                section: &section,
                fence: None,
                is_first: start == 0,
                is_last,
            };
            new_entries.push((start as u32, DocumentSection::new(located)));
            if let Some(next) =
                if is_last { Some(starts.len()) } else { find_unaffected_section(end) }
            {
                return Some((new_entries, first_index..next));
            }
            start = end;
            consumed_len += section.len;
        }
    }

    /// Transfers the search of each unchanged puzzle in `old_entries` to its new entry, and cancels
    /// the other searches.
    fn transfer_or_cancel_searches(
        &mut self,
        old_entries: &[Arc<DocumentSection>],
        new_entries: impl Iterator<Item = DocumentSection>,
    ) -> Vec<Arc<DocumentSection>> {
        let mut unmatched = FxHashMap::<_, Vec<&DocumentSection>>::default();
        for entry in old_entries {
            unmatched.entry(entry.fingerprint).or_default().push(entry);
        }
        let mut take_matching_entry = |entry: &DocumentSection| {
            let candidates = unmatched.get_mut(&entry.fingerprint)?;
            let puzzle = (entry.section.dialect, Some(entry.section.as_puzzle()?));
            candidates.pop_if(|old| (old.section.dialect, old.section.as_puzzle()) == puzzle)
        };
        let attach_search = |mut entry: DocumentSection| {
            entry.revision = self.revision;
            let old = take_matching_entry(&entry);
            if let Some(old) = old {
                entry.share_search_state_from(old);
            }
            let entry = Arc::new(entry);
            if old.is_none() && entry.section.as_puzzle().is_some() {
                self.unsolved.push(Arc::clone(&entry));
            }
            entry
        };
        let new_entries = new_entries.map(attach_search).collect();
        unmatched.into_values().flatten().for_each(DocumentSection::cancel_search);
        new_entries
    }
}

fn build_document_too_large_diagnostic() -> Diagnostic {
    Diagnostic::new(
        Code::TooLarge,
        Span::empty_at(0),
        "this file is too large to check in an editor",
    )
    .with_note(format!("the limits are {} MiB and {MAX_SECTIONS} puzzles", MAX_BYTES >> 20))
    .with_help("split it, or run `snake-lsp check` on it")
}
