//! The limit on a search.

use std::sync::atomic::{AtomicBool, Ordering};

/// The remaining work limit of a search. One unit is about one cell visit.
///
/// Work is counted, not timed, so every machine gives the same verdict and route.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    remaining_work: u64,
    cancelled: Option<&'a AtomicBool>,
}

impl<'a> Budget<'a> {
    /// The default amount of work, which takes under a second.
    pub const DEFAULT: u64 = 150_000_000;

    /// A budget of `work` units.
    pub fn new(work: u64) -> Self {
        Self { remaining_work: work, cancelled: None }
    }

    /// The same budget, which also ends as soon as `cancelled` is set.
    pub fn until(self, cancelled: &'a AtomicBool) -> Self {
        Self { cancelled: Some(cancelled), ..self }
    }

    /// Whether the work has run out or was cancelled.
    pub fn is_spent(&self) -> bool {
        self.remaining_work == 0 || self.is_cancelled()
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub(crate) fn remaining_work(&self) -> u64 {
        self.remaining_work
    }

    pub(crate) fn charge_work(&mut self, work: usize) {
        self.remaining_work = self.remaining_work.saturating_sub(work as u64);
    }

    /// Runs `search` with an eighth of the remaining work, so that one expensive search cannot
    /// starve later ones.
    pub(crate) fn run_with_budget_fraction<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let share_work = self.remaining_work.div_ceil(8);
        let mut share = Self { remaining_work: share_work, ..*self };
        let result = search(&mut share);
        self.remaining_work -= share_work - share.remaining_work;
        result
    }
}

impl Default for Budget<'_> {
    fn default() -> Self {
        Self::new(Self::DEFAULT)
    }
}
