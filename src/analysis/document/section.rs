//! One section of a document, and the search for its puzzle.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use crate::analysis::options::AnalysisOptions;
use crate::analysis::outcome::{SolveOutcome, create_search_budget_for_section};
use crate::analysis::source::LocatedSection;
use crate::solver::{Budget, ReachabilityMap, WallOpening};
use crate::syntax::markdown::Fence;
use crate::syntax::{PuzzleFingerprint, Section};

/// The work limit for the first attempt at a larger puzzle: about 0.25 ms.
const QUICK_WORK: u64 = 50_000;
/// Hovers and actions divide the budget by this, as the user is waiting for them.
const QUERY_BUDGET_DIVISOR: u64 = 4;

pub struct DocumentSection {
    pub text: Box<str>,
    pub section: Section,
    pub fingerprint: Option<PuzzleFingerprint>,
    /// The revision of the document in which this section was parsed.
    pub revision: u64,
    /// The number of semantic tokens, computed on first use.
    pub token_count: OnceLock<u32>,
    fence: Option<Box<Fence>>,
    is_first: bool,
    is_last: bool,
    search: Arc<SharedSearch>,
}

/// The search state, which survives edits that leave the puzzle unchanged.
#[derive(Default)]
struct SharedSearch {
    outcome: OnceLock<Box<SolveOutcome>>,
    /// Set when the puzzle is removed from the document.
    cancelled: AtomicBool,
}

impl DocumentSection {
    pub(super) fn new(located: LocatedSection) -> Self {
        Self {
            text: located.text.into(),
            // A copy has no spare capacity, which adds up in a large pack.
            section: located.section.clone(),
            fingerprint: located.section.compute_fingerprint(),
            revision: 0,
            token_count: OnceLock::new(),
            fence: located.fence.cloned().map(Box::new),
            is_first: located.is_first,
            is_last: located.is_last,
            search: Arc::default(),
        }
    }

    /// Returns the section, located at the file offset `start`.
    pub fn to_located_section(&self, start: usize) -> LocatedSection<'_> {
        let Self { text, section, is_first, is_last, .. } = self;
        LocatedSection {
            start,
            text,
            section,
            fence: self.fence.as_deref(),
            is_first: *is_first,
            is_last: *is_last,
        }
    }

    pub(super) fn share_search_state_from(&mut self, old: &Self) {
        self.search = Arc::clone(&old.search);
    }

    pub(super) fn cancel_search(&self) {
        self.search.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_search_cancelled(&self) -> bool {
        self.search.cancelled.load(Ordering::Relaxed)
    }

    /// `None` for an invalid puzzle, and for one that is still being solved.
    pub fn outcome(&self) -> Option<&SolveOutcome> {
        self.search.outcome.get().map(Box::as_ref)
    }

    pub fn is_solve_pending(&self) -> bool {
        self.section.as_puzzle().is_some() && self.outcome().is_none()
    }

    /// Returns whether every query on this section takes negligible time.
    pub fn is_cheap_to_query(&self) -> bool {
        match &self.section.setup {
            Some(setup) => self.section.dialect.limits().allows_size_and_max_length(setup),
            None => self.text.len() < 10_000,
        }
    }

    /// Solves with a budget of `max_work`. Returns whether the search ended before the puzzle was
    /// removed from the document.
    pub fn solve(&self, max_work: u64) -> bool {
        self.solve_cancellable(max_work, &self.search.cancelled)
    }

    /// As [`Self::solve`], for a search that `cancelled` stops.
    pub fn solve_cancellable(&self, max_work: u64, cancelled: &AtomicBool) -> bool {
        let is_active = || !cancelled.load(Ordering::Relaxed);
        let outcome = is_active()
            .then(|| SolveOutcome::solve_section(&self.section, max_work, cancelled))
            .flatten();
        self.store_outcome(outcome.filter(|_| is_active()));
        !self.is_solve_pending()
    }

    /// Solves with at most `QUICK_WORK`, and returns whether the puzzle is no longer pending.
    pub fn try_quick_solve(&self, max_work: u64) -> bool {
        if self.section.size.area() as u64 <= QUICK_WORK / 8 {
            let outcome = SolveOutcome::solve_section(
                &self.section,
                max_work.min(QUICK_WORK),
                &self.search.cancelled,
            );
            // A search that ends within a small budget ends the same way within a larger one.
            self.store_outcome(outcome.filter(|outcome| outcome.verdict.answer().is_some()));
        }
        !self.is_solve_pending()
    }

    fn store_outcome(&self, outcome: Option<SolveOutcome>) {
        if let Some((puzzle, outcome)) = self.section.as_puzzle().zip(outcome) {
            // The lens needs the obstacle, and must not wait for it.
            outcome.find_unsolvability_cause(puzzle);
            self.search.outcome.get_or_init(|| outcome.into());
        }
    }

    /// Runs the searches for the enabled design rules. Removing the puzzle cancels them.
    pub fn precompute_design_rule_results(&self, options: &AnalysisOptions) {
        if let Some(outcome) = self.outcome() {
            outcome.precompute_design_rule_results(&self.section, options, &self.search.cancelled);
        }
    }

    /// The budget for a hover or an action.
    pub fn create_query_budget<'a>(&self, max_work: u64, cancelled: &'a AtomicBool) -> Budget<'a> {
        create_search_budget_for_section(&self.section, max_work / QUERY_BUDGET_DIVISOR, cancelled)
    }

    /// The walls whose removal is proven to make the puzzle solvable, if it is unsolvable.
    pub fn find_solving_wall_removals(&self, budget: Budget) -> Arc<[WallOpening]> {
        match self.section.as_puzzle().zip(self.outcome()) {
            Some((puzzle, outcome)) => outcome.find_solving_wall_removals(puzzle, budget),
            None => Arc::default(),
        }
    }

    /// Computes the minimum move count to every cell, if the board and the snake are valid.
    pub fn compute_min_moves_per_cell(&self, mut budget: Budget) -> Option<ReachabilityMap> {
        Some(ReachabilityMap::from_setup(self.section.setup.as_ref()?, &mut budget))
    }
}
