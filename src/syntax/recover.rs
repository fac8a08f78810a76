//! Error recovery: finds where a damaged puzzle ends, by choosing the parse with the fewest errors.
//!
//! The lines up to the next well-formed header are grouped into runs. A run is a line and the body
//! lines that are adjacent to it, or are spaced like those above. A puzzle can end only between two
//! runs.

use super::lex::{LexedLine, Lexer};
use super::lower::{MAX_BOARD_SIDE, MAX_SEGMENTS};
use super::notation::{LineRole, Notation};
use super::tree::{Header, HeaderKind, PuzzleNode};

/// Looking further ahead from each of many damaged puzzles would take quadratic time.
const MAX_LOOKAHEAD_RUNS: usize = 8;
/// More lines than the largest puzzle has.
const MAX_LINES: usize = MAX_BOARD_SIDE * MAX_BOARD_SIDE + MAX_SEGMENTS + 2;

struct LineRun {
    /// The index of its first line.
    start_index: usize,
    role: LineRole,
}

/// Parses the damaged puzzle that starts with `header`.
pub fn parse_puzzle_with_error_recovery(
    lexer: &Lexer,
    notation: &dyn Notation,
    header: Header,
) -> PuzzleNode {
    let mut lines = Vec::new();
    let mut runs = Vec::<LineRun>::new();
    let mut below =
        lexer.iter_content_lines(find_body_start(lexer, &header)).map(LexedLine::with_cached_shape);
    // The line that ended the search, unless the text did.
    let stop_line = loop {
        let Some(line) = below.next() else { break None };
        let role = notation.classify_line_below_header(&header, &lines, &line);
        let is_header_line = line.span.overlaps(header.span);
        let is_boundary = !is_header_line
            && (is_unambiguous_puzzle_start(lexer, notation, lines.last(), &line)
                || role != LineRole::Body
                    && notation.parse_terminator(lexer, line.start).is_some());
        if is_boundary || !is_header_line && !continues_body_line_run(&lines, &line, role) {
            // A complete puzzle keeps its answer, whatever follows.
            let node = notation.build_puzzle_node(lexer, header, &lines);
            let is_complete = has_declared_size(&header)
                && notation.count_body_errors(lexer, &header, &lines) == 0;
            if is_complete || notation.lower_node_to_puzzle(lexer.text, &node).is_valid() {
                return node;
            }
            let is_second_header =
                role == LineRole::Header && runs.iter().any(|run| run.role == LineRole::Header);
            if runs.len() == MAX_LOOKAHEAD_RUNS || is_second_header || is_boundary {
                break Some(line);
            }
            runs.push(LineRun { start_index: lines.len(), role });
        }
        push_line_bounded(&mut lines, line);
    };

    let can_end_in_title = stop_line.is_some_and(|line| {
        line.blank_lines_above == 0 && notation.parse_terminator(lexer, line.start).is_none()
    });
    let candidate_ends = runs.iter().map(|run| run.start_index).chain([lines.len()]);
    let rank_end = |&(run_count, end): &(usize, usize)| {
        let mut error_count = notation.count_body_errors(lexer, &header, &lines[..end]);
        if !has_declared_size(&header) {
            // Without a declared size, a blank line is the best indicator of the end.
            error_count += runs[..run_count]
                .iter()
                .filter(|run| run.start_index > 0 && lines[run.start_index].blank_lines_above > 0)
                .count();
        }
        let ends_at_blank_line =
            lines.get(end).or(stop_line.as_ref()).is_none_or(|line| line.blank_lines_above > 0);
        let leftover_count =
            count_errors_outside_puzzle(&lines, &runs[run_count..], can_end_in_title);
        // Ties go to the first blank line, or else to the parse with the fewest diagnostics.
        (error_count + leftover_count, if ends_at_blank_line { 0 } else { 1 + leftover_count })
    };
    let best = candidate_ends.enumerate().min_by_key(rank_end);
    notation.build_puzzle_node(lexer, header, &lines[..best.map_or(0, |(_, end)| end)])
}

fn find_body_start(lexer: &Lexer, header: &Header) -> usize {
    if header.kind == HeaderKind::Missing {
        header.get_body_start()
    } else {
        lexer.find_next_line_start(header.get_body_start())
    }
}

fn has_declared_size(header: &Header) -> bool {
    matches!(header.get_declared_sizes(), [Some(_), Some(_), _])
}

/// The run of body lines below `first`, whatever header they may have.
pub fn collect_body_lines_below<'a>(
    lexer: &Lexer<'a>,
    notation: &dyn Notation,
    first: &LexedLine,
) -> Vec<LexedLine<'a>> {
    let header = Header { span: first.span, kind: HeaderKind::Missing };
    let mut run = Vec::new();
    for line in lexer.iter_content_lines(first.next_start).map(LexedLine::with_cached_shape) {
        let role = notation.classify_line_below_header(&header, &run, &line);
        if !(role == LineRole::Body && run.is_empty() || continues_body_line_run(&run, &line, role))
        {
            break;
        }
        push_line_bounded(&mut run, line);
    }
    run
}

/// Whether `line` belongs with the lines above it, whatever they are.
fn continues_body_line_run(above: &[LexedLine], line: &LexedLine, role: LineRole) -> bool {
    let has_same_spacing = || {
        above.iter().rev().take(2).all(|above| above.blank_lines_above >= line.blank_lines_above)
    };
    role == LineRole::Body
        && (line.blank_lines_above == 0 || !above.is_empty() && has_same_spacing())
}

/// Appends `line`. Beyond `MAX_LINES`, it replaces the last line, so only the end position is kept.
fn push_line_bounded<'a>(lines: &mut Vec<LexedLine<'a>>, line: LexedLine<'a>) {
    lines.truncate(MAX_LINES);
    lines.push(line);
}

/// Returns whether a puzzle definitely starts on `line`. A matching shape can be coincidental, so a
/// puzzle with no blank line or title above it must also be valid.
fn is_unambiguous_puzzle_start(
    lexer: &Lexer,
    notation: &dyn Notation,
    above: Option<&LexedLine>,
    line: &LexedLine,
) -> bool {
    let is_separated = line.blank_lines_above > 0
        || above.is_some_and(|above| above.classify_content().is_prose());
    let is_unambiguous = |node: PuzzleNode| {
        is_separated || notation.lower_node_to_puzzle(lexer.text, &node).is_valid()
    };
    notation.parse_puzzle_of_declared_size(lexer, line.start).is_some_and(is_unambiguous)
}

/// Counts the errors that `runs` contain if they are outside the puzzle.
fn count_errors_outside_puzzle(
    lines: &[LexedLine],
    runs: &[LineRun],
    can_end_in_title: bool,
) -> usize {
    let mut error_count = 0;
    for (index, run) in runs.iter().enumerate() {
        if run.role == LineRole::Header {
            // It starts a damaged puzzle, which takes the rest.
            return error_count + 1;
        }
        let next = runs.get(index + 1);
        let is_note_or_title =
            match &lines[run.start_index..next.map_or(lines.len(), |next| next.start_index)] {
                [line] if line.classify_content().is_prose() => true,
                [line] => {
                    line.can_be_title()
                        && next.map_or(can_end_in_title, |next| next.role == LineRole::Header)
                }
                _ => false,
            };
        error_count += usize::from(!is_note_or_title);
    }
    error_count
}
