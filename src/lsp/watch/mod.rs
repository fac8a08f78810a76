//! Detects changes on disk. An editor may announce that it watches files and still not do so, so
//! the server always watches too.
//!
//! The system watches the workspace. The few paths outside it that matter are polled, because a
//! watch on Windows keeps the directories above it from being renamed.

mod native;
mod poller;

use tokio::sync::mpsc::UnboundedSender;

use super::event::Event;
pub use native::NativeWatcher;
pub use poller::{PollGroup, Poller};

/// A job registers its paths before it trusts what it read, so that no change falls in between.
#[derive(Clone)]
pub struct Watcher {
    pub native: NativeWatcher,
    pub poller: Poller,
}

impl Watcher {
    pub fn new(events: UnboundedSender<Event>) -> Self {
        Self { native: NativeWatcher::new(events.clone()), poller: Poller::new(events) }
    }
}
