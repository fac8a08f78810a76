//! Adding a new level to a file.

use crate::analysis::document::{Document, DocumentSection};
use crate::diagnostic::{Edit, Span};
use crate::generate::generate_single_level;
use crate::puzzle::OwnedPuzzle;
use crate::puzzle::{Cell, Puzzle, Setup, Size};
use crate::syntax::{Dialect, RejectionReason, SectionItemKind};

#[derive(Clone, Copy)]
pub enum NewLevelKind {
    Blank,
    Generated { seed: u64 },
}

/// Creates a board with no walls. It has a snake and a goal, as dialect detection needs them.
fn create_blank_puzzle(dialect: Dialect) -> OwnedPuzzle {
    let rules = dialect.rules();
    let snake = vec![Cell::new(3, 3), Cell::new(3, 2), Cell::new(3, 1)];
    let setup = Setup::new(Size { rows: 7, cols: 9 }, Vec::new(), snake, rules.tail);
    let goal = rules.fixed_goal.unwrap_or(Cell::new(3, 7));
    OwnedPuzzle { setup: setup.expect("the snake lies on the board"), goal }
}

/// Returns the edits that add a level after the puzzle at `offset`. `requested_dialect` applies
/// only if neither the text nor the settings determine one.
pub fn build_new_level_edits(
    document: &Document,
    offset: usize,
    kind: NewLevelKind,
    requested_dialect: Option<Dialect>,
) -> Result<Vec<Edit>, RejectionReason> {
    let nearest_puzzle =
        document.find_puzzle_near_offset(offset).map(|(_, start, entry)| (start, entry));
    let (start, entry) = nearest_puzzle
        .or_else(|| document.iter_sections_in_span(Span::empty_at(offset)).next())
        .ok_or("Put the cursor in a `snake` block first.")?;
    let section = &entry.section;
    let dialect = if section.has_puzzle() || section.find_terminator_line().is_some() {
        section.dialect
    } else {
        document.options().dialect.or(requested_dialect).unwrap_or_default()
    };
    let owned_puzzle = match kind {
        NewLevelKind::Blank => create_blank_puzzle(dialect),
        NewLevelKind::Generated { seed } => generate_single_level(dialect, seed).puzzle,
    };
    let puzzle = owned_puzzle.as_puzzle();
    let edit = section
        .build_append_puzzle_edit(&entry.text, puzzle)
        .unwrap_or_else(|| build_first_puzzle_edit(entry, dialect, puzzle));
    // A section of one line has no line ending to copy.
    let text =
        edit.text.replace("\r\n", "\n").replace('\n', document.buffer().detect_line_ending());
    let edit = Edit { text, ..edit }.shift_by(start);
    Ok(build_puzzle_count_increment_edit(document, start).into_iter().chain([edit]).collect())
}

/// Returns the edit that inserts `puzzle` into an `entry` that has none.
fn build_first_puzzle_edit(entry: &DocumentSection, dialect: Dialect, puzzle: Puzzle) -> Edit {
    let printed = dialect.print(puzzle);
    if let Some(terminator) = entry.section.find_terminator_line() {
        return Edit::new(terminator.span.collapse_to_start(), printed + "\n");
    }
    let starts_line = entry.text.is_empty() || entry.text.ends_with(['\n', '\r']);
    let prefix = if starts_line { "" } else { "\n" };
    let suffix = if dialect.file_format().has_terminator { "\n0 0 0\n" } else { "" };
    Edit::new(Span::empty_at(entry.text.len()), format!("{prefix}{printed}{suffix}"))
}

/// Adds one to the number of puzzles at the top of the file or block that holds `offset`.
fn build_puzzle_count_increment_edit(document: &Document, offset: usize) -> Option<Edit> {
    let above = document.iter_sections_in_span(Span::new(0, offset));
    let (start, top) =
        above.filter(|(start, entry)| entry.to_located_section(*start).is_first).last()?;
    top.section.items.iter().find_map(|item| match item.kind {
        SectionItemKind::PuzzleCount(count) => {
            Some(Edit::new(item.span.shift_by(start), u64::from(count) + 1))
        }
        _ => None,
    })
}
