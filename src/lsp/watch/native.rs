//! Watches the directories of the workspace with the system's notifications.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use notify::event::ModifyKind;
use notify::{Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc::UnboundedSender;

use crate::lsp::event::Event;

/// Windows and macOS watch a whole tree with one handle, and macOS allows few of those. Linux needs
/// one for each directory, so it watches only those that a walk lists.
const IS_RECURSIVE: bool = cfg!(any(windows, target_os = "macos"));

#[derive(Clone)]
pub struct NativeWatcher(Arc<Mutex<WatchState>>);

struct WatchState {
    events: UnboundedSender<Event>,
    /// Started for the first directory.
    backend: Option<RecommendedWatcher>,
    watched: HashSet<PathBuf>,
    moved_paths: MovedPaths,
}

/// The paths that were renamed or removed since the last update. They have their own lock, because
/// adding a watch waits for the thread that records them.
type MovedPaths = Arc<Mutex<HashSet<PathBuf>>>;

#[derive(Default)]
pub struct WatchUpdate {
    /// Whether a directory is watched now that was not before.
    pub has_new_watch: bool,
    /// Why some directory is not watched.
    pub failure: Option<String>,
}

impl NativeWatcher {
    pub fn new(events: UnboundedSender<Event>) -> Self {
        let state = WatchState {
            events,
            backend: None,
            watched: HashSet::new(),
            moved_paths: Arc::default(),
        };
        Self(Arc::new(Mutex::new(state)))
    }

    /// Watches the `directories` that walks of `roots` listed, and releases every other watch.
    pub fn update_watches(&self, roots: &[PathBuf], directories: &[PathBuf]) -> WatchUpdate {
        let required: HashSet<&PathBuf> =
            if IS_RECURSIVE { roots } else { directories }.iter().collect();
        let mut state = lock_ignoring_poison(&self.0);
        state.remove_obsolete_watches(&required);
        let mut update = WatchUpdate::default();
        for directory in required {
            if state.watched.contains(directory) {
                continue;
            }
            match state.add_watch(directory) {
                Ok(()) => update.has_new_watch = true,
                // Its parent's watch reports that it has gone.
                Err(_) if !directory.is_dir() => {}
                Err(error) => update.failure = Some(error.to_string()),
            }
        }
        update
    }
}

impl WatchState {
    /// A watch follows its directory, so it is also released once its path names another one.
    fn remove_obsolete_watches(&mut self, required: &HashSet<&PathBuf>) {
        let moved_paths = std::mem::take(&mut *lock_ignoring_poison(&self.moved_paths));
        let is_obsolete = |directory: &PathBuf| {
            !required.contains(directory)
                || directory.ancestors().any(|path| moved_paths.contains(path))
        };
        for directory in self.watched.extract_if(is_obsolete) {
            // The system has dropped the watch of a removed directory already.
            let _ = self.backend.as_mut().map(|backend| backend.unwatch(&directory));
        }
    }

    fn add_watch(&mut self, directory: &Path) -> notify::Result<()> {
        let backend = match self.backend.take() {
            Some(backend) => backend,
            None => start_file_system_watcher(self.events.clone(), Arc::clone(&self.moved_paths))?,
        };
        let mode =
            if IS_RECURSIVE { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        self.backend.insert(backend).watch(directory, mode)?;
        self.watched.insert(directory.to_owned());
        Ok(())
    }
}

fn start_file_system_watcher(
    events: UnboundedSender<Event>,
    moved_paths: MovedPaths,
) -> notify::Result<RecommendedWatcher> {
    let forward_event = move |result| {
        let _server_has_ended = events.send(convert_file_system_event(result, &moved_paths));
    };
    // The default also reports reads, and each scan would then start another.
    RecommendedWatcher::new(forward_event, Config::default().with_event_kinds(EventKindMask::CORE))
}

fn convert_file_system_event(
    result: notify::Result<notify::Event>,
    moved_paths: &MovedPaths,
) -> Event {
    let Some(event) = result.ok().filter(|event| !event.need_rescan()) else {
        // Any directory may have moved among the lost events.
        let root = std::path::absolute("/").unwrap_or_default();
        lock_ignoring_poison(moved_paths).insert(root);
        return Event::ChangesLost;
    };
    if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
        lock_ignoring_poison(moved_paths).extend(event.paths.iter().cloned());
    }
    Event::DiskChanged(event.paths)
}

pub(super) fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use notify::event::Flag;

    use super::*;

    #[test]
    fn an_overflow_or_an_error_requests_a_full_scan() {
        let overflow = notify::Event::new(EventKind::Other).set_flag(Flag::Rescan);
        for result in [Ok(overflow), Err(notify::Error::generic("failed"))] {
            assert!(matches!(
                convert_file_system_event(result, &Arc::default()),
                Event::ChangesLost
            ));
        }
    }
}
