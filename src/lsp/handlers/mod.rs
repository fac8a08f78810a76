//! The request handlers. Each is a plain function of a snapshot and the request's parameters.

pub mod actions;
pub mod commands;
mod cursor;
mod dispatch;
pub mod document;
pub mod edit;
mod play;
pub mod preview;
pub mod record;
mod tokens;

pub use dispatch::{Handler, RequestContext, Schedule};

use dispatch::{
    build_handler, choose_execution_mode_by_file_size, choose_execution_mode_by_puzzle_size,
    choose_solver_request_execution_mode,
};

/// The handler of a request about one document.
pub fn find_lsp_request_handler(method: &str) -> Option<Handler> {
    Some(match method {
        "textDocument/hover" => {
            build_handler(cursor::choose_hover_execution_mode, cursor::get_hover)
        }
        "textDocument/documentHighlight" => build_handler(
            choose_execution_mode_by_puzzle_size,
            cursor::list_route_or_snake_highlights,
        ),
        "textDocument/completion" => {
            build_handler(choose_execution_mode_by_puzzle_size, cursor::list_completions)
        }
        "textDocument/codeAction" => {
            build_handler(actions::choose_code_action_execution_mode, actions::list_code_actions)
        }
        "textDocument/codeLens" => {
            build_handler(choose_execution_mode_by_file_size, document::list_lenses)
        }
        "codeLens/resolve" => build_handler(|_, _| Schedule::Inline, document::resolve_lens),
        "textDocument/inlayHint" => {
            build_handler(document::choose_inlay_hint_execution_mode, document::list_inlay_hints)
        }
        "textDocument/documentSymbol" => {
            build_handler(choose_execution_mode_by_file_size, document::list_symbols)
        }
        "textDocument/foldingRange" => {
            build_handler(choose_execution_mode_by_file_size, document::list_folding_ranges)
        }
        "textDocument/formatting" => {
            build_handler(choose_execution_mode_by_file_size, document::format_document)
        }
        "textDocument/semanticTokens/full" => {
            build_handler(choose_execution_mode_by_file_size, tokens::get_document_semantic_tokens)
        }
        "textDocument/semanticTokens/full/delta" => build_handler(
            choose_execution_mode_by_file_size,
            tokens::handle_semantic_tokens_delta_request,
        ),
        "textDocument/semanticTokens/range" => {
            build_handler(choose_execution_mode_by_file_size, tokens::get_semantic_tokens_in_range)
        }
        "snake/board" => build_handler(
            choose_execution_mode_by_puzzle_size,
            preview::handle_board_preview_request,
        ),
        "snake/heat" => {
            build_handler(choose_solver_request_execution_mode, preview::compute_min_moves_per_cell)
        }
        "snake/routes" => {
            build_handler(choose_solver_request_execution_mode, preview::handle_route_count_request)
        }
        "snake/idleWalls" => {
            build_handler(choose_solver_request_execution_mode, preview::find_idle_walls)
        }
        "snake/edit" => {
            build_handler(edit::choose_board_edit_execution_mode, edit::handle_board_edit_request)
        }
        "snake/play" => {
            build_handler(choose_execution_mode_by_puzzle_size, play::handle_play_progress_request)
        }
        "snake/hint" => {
            build_handler(choose_solver_request_execution_mode, play::handle_move_hint_request)
        }
        _ => return None,
    })
}
