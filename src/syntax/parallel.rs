//! Parsing the sections of a text on every core.

use std::ops::Range;

use rayon::prelude::*;

use super::dialect::Dialect;
use super::lex::Lexer;
use super::section::{Section, parse_sections};

/// A text below this size is not worth starting threads for.
const MIN_PARALLEL_BYTES: usize = 4 << 10;
/// The chunks for each thread in one round. Results are delivered after each round.
const CHUNKS_PER_THREAD: usize = 24;
/// The size of a round, unless its sections are so large that it would have too few to distribute.
const DEFAULT_ROUND_BYTES: usize = 512 << 10;
const MAX_ROUND_BYTES: usize = 16 << 20;
/// This bounds the memory of results, which for tiny broken puzzles is some hundred times their text.
const MAX_SECTIONS_PER_ROUND: usize = 128 << 10;
const MIN_CHUNK_BYTES: usize = 1 << 10;
/// Up to this size, it costs little to start parsing in the middle of a section.
const MAX_SMALL_SECTION_BYTES: usize = 512;

/// The results for a run of sections, and their bytes.
struct SectionBatch<T> {
    results: Vec<T>,
    byte_range: Range<usize>,
}

struct ParallelParser<'a, F> {
    text: &'a str,
    dialect: Dialect,
    map_section: F,
}

/// Runs `map_section` on every section in parallel, and passes the results to `consume` in order.
///
/// Each chunk starts at a guessed offset. If the previous chunk ends elsewhere, it is reparsed from
/// there, so the results always equal those of [`parse_sections`].
pub fn map_sections_in_parallel<T: Send>(
    text: &str,
    dialect: Dialect,
    map_section: impl Fn(usize, Section) -> T + Sync,
    mut consume: impl FnMut(T),
) {
    if text.len() < MIN_PARALLEL_BYTES || rayon::current_num_threads() == 1 {
        for (start, section) in parse_sections(text, dialect, 0) {
            consume(map_section(start, section));
        }
        return;
    }
    let parser = ParallelParser { text, dialect, map_section };
    let mut batches = parser.parse_next_section_batches(0, Section::parse(text, dialect, true).len);
    while let Some((first, last)) = batches.first().zip(batches.last()) {
        let parsed_end = last.byte_range.end;
        let section_count: usize = batches.iter().map(|batch| batch.results.len()).sum();
        let section_len = (parsed_end - first.byte_range.start) / section_count;
        // The pool parses the next round while this thread consumes the previous one.
        let mut next_batches = Vec::new();
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                next_batches = parser.parse_next_section_batches(parsed_end, section_len)
            });
            batches.into_iter().flat_map(|batch| batch.results).for_each(&mut consume);
        });
        batches = next_batches;
    }
}

impl<T: Send, F: Fn(usize, Section) -> T + Sync> ParallelParser<'_, F> {
    /// The next batches from `start` on, where sections have about `section_len` bytes. There are
    /// none at the end of the text.
    fn parse_next_section_batches(&self, start: usize, section_len: usize) -> Vec<SectionBatch<T>> {
        if start == self.text.len() {
            return Vec::new();
        }
        let chunk_count = CHUNKS_PER_THREAD * rayon::current_num_threads();
        let target_len =
            section_len.saturating_mul(chunk_count).clamp(DEFAULT_ROUND_BYTES, MAX_ROUND_BYTES);
        let round_len = target_len.min(self.text.len() - start);
        let chunk_len = (round_len / chunk_count).max(MIN_CHUNK_BYTES);
        let guess_chunk_start = |index: usize| {
            let chunk_start = start + index * chunk_len;
            self.guess_section_start(chunk_start..chunk_start + chunk_len, section_len)
        };
        let mut bounds = vec![start];
        bounds.par_extend((1..round_len / chunk_len).into_par_iter().filter_map(guess_chunk_start));
        bounds.push(start + round_len);

        // Each chunk may parse a share of the round's sections in proportion to its size.
        let bytes_per_section = round_len.div_ceil(MAX_SECTIONS_PER_ROUND);
        let parse_from = |chunk_start: usize, chunk_bounds: &[usize]| {
            let max_sections =
                chunk_bounds[1].saturating_sub(chunk_bounds[0]).div_ceil(bytes_per_section);
            self.parse_chunk(chunk_start..chunk_bounds[1], max_sections)
        };
        let speculative_batches = bounds
            .par_windows(2)
            .with_max_len(1)
            .map(|chunk_bounds| parse_from(chunk_bounds[0], chunk_bounds));
        let mut batches: Vec<_> = speculative_batches.collect();
        let mut parsed_end = start;
        for (chunk_bounds, batch) in bounds.windows(2).zip(&mut batches) {
            if chunk_bounds[0] != parsed_end {
                *batch = parse_from(parsed_end, chunk_bounds);
            }
            parsed_end = batch.byte_range.end;
        }
        batches
    }

    /// Parses the sections that start within `starts`, at most `max_sections` of them.
    fn parse_chunk(&self, starts: Range<usize>, max_sections: usize) -> SectionBatch<T> {
        let mut batch =
            SectionBatch { results: Vec::new(), byte_range: starts.start..starts.start };
        let mut sections = parse_sections(self.text, self.dialect, starts.start).take(max_sections);
        while batch.byte_range.end < starts.end
            && let Some((start, section)) = sections.next()
        {
            batch.byte_range.end += section.len;
            batch.results.push((self.map_section)(start, section));
        }
        batch
    }

    /// Where a section may start, in or soon after `chunk`.
    fn guess_section_start(&self, chunk: Range<usize>, section_len: usize) -> Option<usize> {
        let Self { text, dialect, .. } = *self;
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', &text.as_bytes()[chunk.clone()]);
        let mut line_starts = line_ends.map(|end| chunk.start + end + 1);
        let find_section_end = |text: &str, line_start: usize| {
            let end = line_start + Section::parse(&text[line_start..], dialect, false).len;
            (end < text.len()).then_some(end)
        };
        if section_len <= MAX_SMALL_SECTION_BYTES {
            // A parser that starts on any line has found the right boundary by the end of that puzzle.
            return find_section_end(
                &text[..text.ceil_char_boundary(chunk.end)],
                line_starts.next()?,
            );
        }
        let lexer = Lexer::new(text);
        let notation = dialect.file_format().notation;
        let starts_puzzle = |&line_start: &usize| {
            let first_byte =
                text.as_bytes()[line_start..].iter().find(|byte| !b" \t\"".contains(byte));
            first_byte.is_some_and(u8::is_ascii_digit)
                && (notation.is_header_at(&lexer, line_start)
                    || notation.parse_puzzle_of_declared_size(&lexer, line_start).is_some())
        };
        let header_start = line_starts.find(starts_puzzle)?;
        // A header with text just above it may have a title, and then its section starts there.
        let follows_blank_line =
            text[..header_start].ends_with("\n\n") || text[..header_start].ends_with("\n\r\n");
        if follows_blank_line { Some(header_start) } else { find_section_end(text, header_start) }
    }
}
