//! A terminal progress bar, displayed once an operation has run for `DISPLAY_DELAY`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DISPLAY_DELAY: Duration = Duration::from_millis(300);
/// The length of the bar for each file.
const STEPS_PER_FILE: u64 = 1 << 32;

/// A clone is a handle to the same bar. The default shows nothing.
#[derive(Clone, Default)]
pub struct ProgressHandle(Option<ProgressBar>);

impl ProgressHandle {
    pub fn start_delayed(verb: &'static str, file_count: usize) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let style = ProgressStyle::with_template("{spinner} {msg} [{bar:30}] {percent}% {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> ");
        let bar = ProgressBar::hidden().with_message(verb).with_style(style);
        bar.set_length(file_count as u64 * STEPS_PER_FILE);
        let weak_bar = bar.downgrade();
        std::thread::spawn(move || {
            std::thread::sleep(DISPLAY_DELAY);
            if let Some(bar) = weak_bar.upgrade().filter(|bar| !bar.is_finished()) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
        Self(Some(bar))
    }

    /// Advances the bar by `completed / total` of one file.
    pub fn advance_by_fraction(&self, completed: usize, total: usize) {
        if let Some(bar) = &self.0 {
            bar.inc(completed as u64 * STEPS_PER_FILE / total.max(1) as u64);
        }
    }

    pub fn is_enabled(&self) -> bool {
        self.0.is_some()
    }

    /// Hides the bar while `print` runs.
    pub fn suspend_during<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub fn finish_and_clear(self) {
        if let Some(bar) = &self.0 {
            bar.finish_and_clear();
        }
    }
}
