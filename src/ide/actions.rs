//! Code actions for puzzle authors, each verified by the solver before it is offered.

use crate::analysis::document::DocumentSection;
use crate::diagnostic::{Edit, format_cell_position, format_count_with_noun};
use crate::puzzle::{Cell, CellSet, Puzzle};
use crate::solver::{self, Budget, Reachability};
use crate::syntax::{SourceTile, Tile};

/// The maximum number of wall removals in one menu.
const MAX_WALL_ACTIONS: usize = 16;
/// With more walls, idle walls are not searched for, as the edits are sent with every menu.
const MAX_IDLE_SEARCH_WALLS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleAction {
    pub title: String,
    /// In the entry's text.
    pub edits: Vec<Edit>,
    /// It makes an unsolvable puzzle solvable, or gives an apple to one that has none.
    pub is_fix: bool,
}

/// The actions on walls and the apple, for a cursor at `offset` in the entry's text.
pub fn list_wall_and_apple_actions(
    entry: &DocumentSection,
    offset: usize,
    budget: Budget,
) -> Vec<PuzzleAction> {
    let under_cursor = entry.section.find_source_tile_at(&entry.text, offset);
    let mut actions = list_unblocking_wall_removal_actions(entry, under_cursor, budget);
    if entry.section.dialect.rules().has_apple() {
        actions.extend(build_apple_at_cursor_action(entry, under_cursor, budget));
        actions.extend(build_farthest_apple_placement_action(entry, budget));
    }
    actions.extend(
        entry.is_cheap_to_query().then(|| build_remove_idle_walls_action(entry, budget)).flatten(),
    );
    actions
}

pub(super) fn build_remove_idle_walls_action(
    entry: &DocumentSection,
    budget: Budget,
) -> Option<PuzzleAction> {
    let section = &entry.section;
    let outcome = entry.outcome()?;
    let noun = section.dialect.file_format().wall_noun;
    let moves = outcome.verdict.answer()?;
    let has_searchable_wall_count =
        |puzzle: &Puzzle| (1..=MAX_IDLE_SEARCH_WALLS).contains(&puzzle.setup.count_walls());
    let idle = outcome.find_jointly_removable_walls(
        section.as_puzzle().filter(has_searchable_wall_count)?,
        budget,
    );
    if idle.walls.is_empty() {
        return None;
    }
    let walls = format_count_with_noun(idle.walls.len(), &format!("idle {noun}"));
    let verdict_text =
        moves.map_or("unsolvable".to_owned(), |moves| format_count_with_noun(moves, "move"));
    let caveat = if idle.is_complete { "" } else { "; others may be idle too" };
    Some(PuzzleAction {
        title: format!("Remove {walls} (still {verdict_text}{caveat})"),
        edits: section
            .build_remove_walls_edits(&entry.text, &CellSet::from_cells(section.size, &idle.walls)),
        is_fix: false,
    })
}

fn list_unblocking_wall_removal_actions(
    entry: &DocumentSection,
    under_cursor: Option<SourceTile>,
    budget: Budget,
) -> Vec<PuzzleAction> {
    let noun = entry.section.dialect.file_format().wall_noun;
    let cursor_cell = under_cursor.map(|placed| placed.cell);
    let mut openings = entry.find_solving_wall_removals(budget).to_vec();
    openings.sort_by_key(|opening| Some(opening.wall) != cursor_cell);
    let build_action = |opening: &solver::WallOpening| {
        let wall_name = if Some(opening.wall) == cursor_cell {
            format!("this {noun}")
        } else {
            format!("the {noun} at {}", format_cell_position(opening.wall))
        };
        let edits =
            entry.section.build_set_tile_edits(&entry.text, opening.wall, Tile::Floor).ok()?;
        Some(PuzzleAction {
            title: format!(
                "Remove {wall_name}: solvable in {}",
                format_count_with_noun(opening.moves, "move")
            ),
            edits,
            is_fix: true,
        })
    };
    openings.iter().take(MAX_WALL_ACTIONS).filter_map(build_action).collect()
}

fn build_place_apple_action(
    entry: &DocumentSection,
    cell: Cell,
    title: &str,
    moves: Option<u32>,
) -> Option<PuzzleAction> {
    let edits = entry.section.build_set_tile_edits(&entry.text, cell, Tile::Apple).ok()?;
    let verdict_text =
        moves.map_or("unreachable".to_owned(), |moves| format_count_with_noun(moves, "move"));
    Some(PuzzleAction {
        title: format!("{title} ({verdict_text})"),
        edits,
        is_fix: entry.section.goal.is_none(),
    })
}

fn build_apple_at_cursor_action(
    entry: &DocumentSection,
    under_cursor: Option<SourceTile>,
    mut budget: Budget,
) -> Option<PuzzleAction> {
    let goal = under_cursor.filter(|placed| placed.tile == Tile::Floor)?.cell;
    let moves = solver::solve(Puzzle { setup: entry.section.setup.as_ref()?, goal }, &mut budget)
        .answer()?;
    build_place_apple_action(entry, goal, "Put the apple here", moves)
}

fn build_farthest_apple_placement_action(
    entry: &DocumentSection,
    budget: Budget,
) -> Option<PuzzleAction> {
    let section = &entry.section;
    let reach = entry.compute_min_moves_per_cell(budget)?;
    let snake = CellSet::from_cells(section.size, section.setup.as_ref()?.snake());
    let mut hardest = None;
    for cell in section.size.cells().filter(|&cell| !snake.contains(cell)) {
        match reach.get_reachability(cell) {
            // The apple stays where it is if no cell is harder.
            Reachability::Moves(moves) => {
                hardest = hardest.max(Some((moves, Some(cell) == section.goal, cell)))
            }
            Reachability::Unreachable => {}
            Reachability::Undecided => return None,
        }
    }
    let (moves, _, cell) = hardest?;
    let title = if section.goal.is_some() {
        "Move the apple to the hardest cell"
    } else {
        "Put the apple on the hardest cell"
    };
    build_place_apple_action(entry, cell, title, Some(moves))
}

/// Writes the proven answer above the header, unless one is there already.
pub fn build_add_expect_comment_action(
    entry: &DocumentSection,
    starts_line: bool,
    newline: &str,
) -> Option<PuzzleAction> {
    let moves =
        entry.outcome().filter(|_| entry.section.expectations.is_empty())?.verdict.answer()?;
    let comment = format!("// expect {}", moves.map_or(-1, i64::from));
    let edit = entry.section.build_add_comment_edit(&entry.text, &comment, starts_line, newline);
    Some(PuzzleAction {
        title: format!("Record the answer as `{comment}`"),
        edits: vec![edit],
        is_fix: moves.is_none(),
    })
}
