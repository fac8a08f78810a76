//! `snake/edit`, which turns a gesture on the board into edits. `docs/board.md` describes it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp::lsp_types::{Position, TextEdit};

use super::dispatch::{RequestContext, Schedule, choose_execution_mode_by_puzzle_size};
use crate::diagnostic::Edit;
use crate::ide::{level, play, problems};
use crate::lsp::pool::TaskQueue;
use crate::lsp::snapshot::{Snapshot, TargetPuzzle};
use crate::puzzle::Cell;
use crate::syntax::{BoardChange, BoardResize, Edge, RejectionReason, Section, Tile};

const OUTDATED_VERSION: RejectionReason = "The text has changed; try again.";

#[derive(Deserialize)]
pub struct EditParams {
    position: Position,
    /// The document version that the user saw.
    version: i32,
    #[serde(flatten)]
    gesture: Gesture,
}

type EditResult = Result<Vec<Edit>, RejectionReason>;

/// Zero-based `(row, column)` pairs.
type CellCoordinates = Vec<(u16, u16)>;

#[derive(Deserialize)]
#[serde(tag = "change", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Gesture {
    ToggleWall {
        row: u16,
        col: u16,
    },
    MoveApple {
        row: u16,
        col: u16,
    },
    PaintWalls {
        cells: CellCoordinates,
    },
    Erase {
        cells: CellCoordinates,
    },
    DrawSnake {
        cells: CellCoordinates,
    },
    Grow {
        edge: Edge,
    },
    Shrink {
        edge: Edge,
    },
    Fix {
        problem: usize,
        title: String,
    },
    RecordRoute {
        route: String,
    },
    NewLevel {
        #[cfg_attr(test, ts(optional))]
        dialect: Option<String>,
        #[cfg_attr(test, ts(optional))]
        generated: Option<bool>,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "BoardEdit"))]
pub struct EditReply {
    #[cfg_attr(test, ts(type = "Array<TextEdit>"))]
    edits: Vec<TextEdit>,
    refusal: Option<RejectionReason>,
}

pub fn choose_board_edit_execution_mode(file: &Snapshot, params: &Value) -> Schedule {
    if params["change"] == "newLevel" {
        Schedule::Pool(TaskQueue::Text)
    } else {
        choose_execution_mode_by_puzzle_size(file, params)
    }
}

pub fn handle_board_edit_request(
    RequestContext { file, .. }: RequestContext,
    params: EditParams,
) -> EditReply {
    match convert_gesture_to_text_edits(file, params) {
        Ok(edits) => EditReply {
            edits: file.as_view().convert_edits(file.document.add_markdown_margins_to_edits(edits)),
            refusal: None,
        },
        Err(refusal) => EditReply { edits: Vec::new(), refusal: Some(refusal) },
    }
}

fn convert_gesture_to_text_edits(file: &Snapshot, params: EditParams) -> EditResult {
    let EditParams { position, version, gesture } = params;
    if file.version != Some(version) {
        return Err(OUTDATED_VERSION);
    }
    let target = file.find_puzzle_near_position(position).ok_or("There is no puzzle here.");
    let edit_puzzle = |get_edits: &dyn Fn(TargetPuzzle) -> EditResult| {
        let target = target?;
        Ok(get_edits(target)?.into_iter().map(|edit| edit.shift_by(target.start)).collect())
    };
    let edit_cells = |cells: &[Cell], get_edits: &dyn Fn(&Section, &str) -> EditResult| {
        edit_puzzle(&|TargetPuzzle { entry, .. }| {
            entry.section.build_edits_with_row_padding(&entry.text, cells, get_edits)
        })
    };
    let draw_cells = |cells: CellCoordinates, to_change: fn(Vec<Cell>) -> BoardChange| {
        let cells = to_cells(cells);
        edit_cells(&cells, &|section, text| {
            section.build_board_change_edits(text, &to_change(cells.clone()))
        })
    };
    let apply_change = |change: BoardChange| {
        edit_cells(&[], &|section, text| section.build_board_change_edits(text, &change))
    };
    match gesture {
        Gesture::ToggleWall { row, col } => {
            let cell = Cell::new(row, col);
            edit_cells(&[cell], &|section, text| section.build_toggle_wall_edits(text, cell))
        }
        Gesture::MoveApple { row, col } => {
            let cell = Cell::new(row, col);
            edit_cells(&[cell], &|section, text| {
                section.build_set_tile_edits(text, cell, Tile::Apple)
            })
        }
        Gesture::PaintWalls { cells } => draw_cells(cells, BoardChange::PaintWalls),
        Gesture::Erase { cells } => draw_cells(cells, BoardChange::Erase),
        Gesture::DrawSnake { cells } => draw_cells(cells, BoardChange::DrawSnake),
        Gesture::Grow { edge } => {
            apply_change(BoardChange::Resize(BoardResize { edge, grows: true }))
        }
        Gesture::Shrink { edge } => {
            apply_change(BoardChange::Resize(BoardResize { edge, grows: false }))
        }
        Gesture::Fix { problem, title } => {
            edit_puzzle(&|target| find_problem_fix_by_title(target, problem, &title))
        }
        Gesture::RecordRoute { route } => {
            edit_puzzle(&|target| build_route_comment_edits(file, target, &route))
        }
        Gesture::NewLevel { dialect, generated } => {
            let kind = match generated {
                Some(true) => level::NewLevelKind::Generated { seed: fastrand::u64(..) },
                _ => level::NewLevelKind::Blank,
            };
            let dialect = dialect.map(|name| name.parse()).transpose();
            let dialect = dialect.map_err(|_| "There is no such dialect.")?;
            level::build_new_level_edits(
                &file.document,
                file.as_view().position_to_offset(position),
                kind,
                dialect,
            )
        }
    }
}

fn to_cells(cells: CellCoordinates) -> Vec<Cell> {
    cells.into_iter().map(|(row, col)| Cell::new(row, col)).collect()
}

fn find_problem_fix_by_title(
    target: TargetPuzzle,
    problem_index: usize,
    title: &str,
) -> EditResult {
    let problem = problems::list_fatal_errors_with_fixes(target.entry)
        .into_iter()
        .nth(problem_index)
        .ok_or(OUTDATED_VERSION)?;
    Ok(problem.fixes.into_iter().find(|fix| fix.title == title).ok_or(OUTDATED_VERSION)?.edits)
}

fn build_route_comment_edits(file: &Snapshot, target: TargetPuzzle, route: &str) -> EditResult {
    if file.document.options().strict {
        return Err("Comments are not allowed in strict mode.");
    }
    let starts_line = file.as_view().offset_to_position(target.start).character == 0;
    Ok(vec![play::build_route_comment_edit(
        target.entry,
        route,
        starts_line,
        file.document.buffer().detect_line_ending(),
    )?])
}
