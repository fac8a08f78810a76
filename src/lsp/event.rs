//! The events that the event loop receives.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc;

use super::convert::Json;

pub enum Event {
    /// The parameters of `initialize`.
    Initialize(Value),
    Request(PendingRequest),
    Notification {
        method: String,
        params: Value,
    },
    /// These paths have changed on disk.
    DiskChanged(Vec<PathBuf>),
    /// The watcher has missed changes, so any path may have changed.
    ChangesLost,
    Timer(Timer),
    Shutdown,
}

/// Debounced work, whose triggers may come in bursts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timer {
    SearchesEnded,
    DiskDebounce,
    /// A directory could not be watched.
    RetryWatches,
}

impl Timer {
    pub fn get_delay(self) -> Duration {
        match self {
            Self::SearchesEnded | Self::DiskDebounce => Duration::from_millis(40),
            Self::RetryWatches => Duration::from_secs(3),
        }
    }
}

pub struct PendingRequest {
    pub method: String,
    pub params: Value,
    pub reply: oneshot::Sender<jsonrpc::Result<Json>>,
    /// Set when the client cancels it, or when an edit changes the puzzle that it searches.
    pub cancelled: Arc<AtomicBool>,
}

impl PendingRequest {
    pub fn send_response(self, result: jsonrpc::Result<Json>) {
        let _was_cancelled = self.reply.send(result);
    }
}
