//! The command of a lens.

use tower_lsp::lsp_types::{MessageType, Position};

use crate::analysis::verdict::{explain_unsolvable, format_truncated_route};
use crate::lsp::snapshot::{Snapshot, TargetPuzzle};
use crate::render::verdict::format_section_verdict_headline;

/// Returns the message that a click on a lens shows in an editor with no preview.
pub fn build_code_lens_click_message(file: &Snapshot, position: Position) -> (MessageType, String) {
    let Some(TargetPuzzle { entry, .. }) = file.find_puzzle_near_position(position) else {
        return (MessageType::WARNING, "There is no puzzle here.".to_owned());
    };
    let detail = entry.outcome().and_then(|outcome| match outcome.best_route() {
        Some(route) => {
            (route.moves() > 0).then(|| format!(": {}", format_truncated_route(route, 1_000)))
        }
        None => explain_unsolvable(&entry.section, outcome)
            .map(|reason| format!(" ({})", reason.statement)),
    });
    (MessageType::INFO, format_section_verdict_headline(entry) + &detail.unwrap_or_default())
}
