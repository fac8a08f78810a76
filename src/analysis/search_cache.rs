//! Caches the result of a search that may have exhausted its budget.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::solver::Budget;

/// A cached result, with the largest budget for which a new search would not improve it.
#[derive(Debug)]
pub struct SearchCache<T>(Mutex<Option<(T, u64)>>);

impl<T> Default for SearchCache<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T: Clone> SearchCache<T> {
    /// Returns the cached result, or runs `search` if `budget` is larger and could improve it.
    pub fn get_or_search(
        &self,
        mut budget: Budget,
        search: impl FnOnce(&mut Budget) -> T,
        is_final: impl FnOnce(&T) -> bool,
    ) -> T {
        let work = budget.remaining_work();
        if let Some((cached, _)) =
            self.lock_cached_result().as_ref().filter(|(_, max_work)| work <= *max_work)
        {
            return cached.clone();
        }
        // The lock is released during `search`, as waiting for it could not be cancelled.
        let result = search(&mut budget);
        if !budget.is_cancelled() {
            let max_work = if is_final(&result) { u64::MAX } else { work };
            let mut slot = self.lock_cached_result();
            if slot.as_ref().is_none_or(|(_, cached_work)| *cached_work < max_work) {
                *slot = Some((result.clone(), max_work));
            }
        }
        result
    }

    fn lock_cached_result(&self) -> MutexGuard<'_, Option<(T, u64)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;

    #[test]
    fn search_is_repeated_only_if_a_larger_budget_could_improve_it() {
        let memo = SearchCache::default();
        let get = |budget| {
            memo.get_or_search(budget, |budget| budget.remaining_work(), |&result| result >= 100)
        };
        assert_eq!(get(Budget::new(50).until(&AtomicBool::new(true))), 50);
        let get = |work| {
            memo.get_or_search(
                Budget::new(work),
                |budget| budget.remaining_work(),
                |&result| result >= 100,
            )
        };
        assert_eq!([10, 5, 20, 100, 500].map(get), [10, 10, 20, 100, 100]);
    }
}
