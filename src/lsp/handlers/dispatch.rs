//! The request handler type, and the scheduling policies.

use std::sync::atomic::AtomicBool;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Position, Range};

use crate::analysis::document::DocumentSection;
use crate::lsp::convert::{Json, to_json};
use crate::lsp::file::MAX_INLINE_BYTES;
use crate::lsp::pool::TaskQueue;
use crate::lsp::snapshot::{Snapshot, TargetPuzzle};
use crate::solver::Budget;

pub enum Schedule {
    /// On the event loop.
    Inline,
    Pool(TaskQueue),
    /// After the next edit or search.
    Deferred,
}

pub struct RequestContext<'a> {
    pub file: &'a Snapshot,
    pub cancelled: &'a AtomicBool,
}

impl RequestContext<'_> {
    /// Returns the budget for an interactive search of `entry`.
    pub fn get_search_budget(&self, entry: &DocumentSection) -> Budget<'_> {
        entry.create_query_budget(self.file.document.options().budget, self.cancelled)
    }
}

type HandlerFn = dyn Fn(RequestContext, &Value) -> Result<Json> + Send;

pub struct Handler {
    pub schedule: fn(&Snapshot, &Value) -> Schedule,
    pub handle: Box<HandlerFn>,
}

pub fn build_handler<P: DeserializeOwned + 'static, R: Serialize + 'static>(
    schedule: fn(&Snapshot, &Value) -> Schedule,
    handle: fn(RequestContext, P) -> R,
) -> Handler {
    let handle = move |context: RequestContext, params: &Value| {
        let params =
            P::deserialize(params).map_err(|error| Error::invalid_params(error.to_string()))?;
        Ok(to_json(&handle(context, params)))
    };
    Handler { schedule, handle: Box::new(handle) }
}

#[derive(Deserialize)]
pub struct PositionParams {
    pub position: Position,
}

#[derive(Deserialize)]
pub struct RangeParams {
    pub range: Range,
}

/// The parameters of a request about a whole file.
#[derive(Deserialize)]
pub struct WholeFileParams {}

pub fn find_puzzle_at_lsp_position<'a>(
    file: &'a Snapshot,
    position: &Value,
) -> Option<TargetPuzzle<'a>> {
    file.find_puzzle_near_position(Position::deserialize(position).ok()?)
}

fn choose_inline_or_pool(is_quick: bool, queue: TaskQueue) -> Schedule {
    if is_quick { Schedule::Inline } else { Schedule::Pool(queue) }
}

/// For a request that reads the whole file.
pub fn choose_execution_mode_by_file_size(file: &Snapshot, _: &Value) -> Schedule {
    choose_inline_or_pool(file.document.byte_len() <= MAX_INLINE_BYTES, TaskQueue::Text)
}

/// For a request that reads the puzzle at its position.
pub fn choose_execution_mode_by_puzzle_size(file: &Snapshot, params: &Value) -> Schedule {
    let text_len = find_puzzle_at_lsp_position(file, &params["position"])
        .map_or(0, |target| target.entry.text.len());
    choose_inline_or_pool(text_len <= MAX_INLINE_BYTES, TaskQueue::Text)
}

/// For a request that searches the puzzle at its position.
pub fn choose_solver_request_execution_mode(file: &Snapshot, params: &Value) -> Schedule {
    let is_small = find_puzzle_at_lsp_position(file, &params["position"])
        .is_none_or(|target| target.entry.is_cheap_to_query());
    choose_inline_or_pool(is_small, TaskQueue::Interactive)
}
