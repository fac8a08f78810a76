//! The requests behind playing a puzzle. `docs/board.md` describes them.

use serde::Deserialize;
use tower_lsp::lsp_types::Position;

use super::dispatch::RequestContext;
use crate::ide::play::{self, Hint, PlayProgress};

#[derive(Deserialize)]
pub struct PlayParams {
    position: Position,
    /// The letters of all moves so far.
    route: String,
}

pub fn handle_play_progress_request(
    RequestContext { file, .. }: RequestContext,
    params: PlayParams,
) -> Option<PlayProgress> {
    play::compute_play_progress(
        file.find_puzzle_near_position(params.position)?.entry,
        &params.route,
    )
}

pub fn handle_move_hint_request(context: RequestContext, params: PlayParams) -> Option<Hint> {
    let entry = context.file.find_puzzle_near_position(params.position)?.entry;
    play::compute_next_move_hint(entry, &params.route, context.get_search_budget(entry))
}
