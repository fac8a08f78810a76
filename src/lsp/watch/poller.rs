//! Polls the metadata of a few files and directories.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;

use super::native::lock_ignoring_poison;
use crate::lsp::event::Event;
use crate::workspace::FileState;

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A second change within this time of the first may leave the modification time the same.
const TIMESTAMP_GRANULARITY: Duration = Duration::from_secs(2);

/// The paths of each group are replaced as a whole.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PollGroup {
    Workspace,
    OpenFiles,
}

#[derive(Clone)]
pub struct Poller(Arc<Mutex<PollState>>);

struct PollState {
    events: UnboundedSender<Event>,
    samples: HashMap<(PollGroup, PathBuf), FileMetadataSample>,
    /// The thread runs only while there are paths.
    is_running: bool,
}

#[derive(PartialEq)]
struct FileMetadataSample {
    state: Option<FileState>,
    /// When this turns false, the path is reported once more.
    is_recent: bool,
}

impl FileMetadataSample {
    fn read_from(path: &Path) -> Self {
        let state = FileState::read_from(path);
        let age = state.as_ref().and_then(|state| state.modified.elapsed().ok());
        Self { state, is_recent: age.is_some_and(|age| age < TIMESTAMP_GRANULARITY) }
    }
}

impl Poller {
    pub fn new(events: UnboundedSender<Event>) -> Self {
        Self(Arc::new(Mutex::new(PollState { events, samples: HashMap::new(), is_running: false })))
    }

    /// Replaces the paths of `group`, and returns whether any is new. A path need not exist.
    pub fn replace_polled_path_group(&self, group: PollGroup, paths: HashSet<PathBuf>) -> bool {
        let mut state = lock_ignoring_poison(&self.0);
        state.samples.retain(|(own_group, path), _| *own_group != group || paths.contains(path));
        let old_count = state.samples.len();
        for path in paths {
            state
                .samples
                .entry((group, path))
                .or_insert_with_key(|(_, path)| FileMetadataSample::read_from(path));
        }
        if !state.is_running && !state.samples.is_empty() {
            state.is_running = true;
            let poller = self.clone();
            std::thread::spawn(move || poller.poll_while_paths_are_watched());
        }
        state.samples.len() > old_count
    }

    fn poll_while_paths_are_watched(&self) {
        loop {
            std::thread::sleep(POLL_INTERVAL);
            let mut state = lock_ignoring_poison(&self.0);
            if state.samples.is_empty() {
                state.is_running = false;
                return;
            }
            let mut changed = Vec::new();
            for ((_, path), sample) in &mut state.samples {
                let current = FileMetadataSample::read_from(path);
                if current != *sample {
                    *sample = current;
                    changed.push(path.clone());
                }
            }
            if !changed.is_empty() {
                let _server_has_ended = state.events.send(Event::DiskChanged(changed));
            }
        }
    }
}
