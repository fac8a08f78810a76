//! The verdict of one puzzle, and the cached results of further searches on it.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::options::AnalysisOptions;
use super::search_cache::SearchCache;
use crate::diagnostic::Code;
use crate::puzzle::{Puzzle, Route};
use crate::solver::{self, Budget, IdleWalls, Obstacle, RouteCount, Verdict, WallOpening};
use crate::syntax::Section;

/// The cancellation flag for work that cannot be cancelled.
pub static NEVER_CANCELLED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Debug)]
pub struct SolveOutcome {
    pub verdict: Verdict,
    obstacle: OnceLock<Box<Obstacle>>,
    caches: OnceLock<Arc<SearchCaches>>,
}

/// The results of further searches, each computed on first use.
#[derive(Debug, Default)]
struct SearchCaches {
    routes: SearchCache<RouteCount>,
    idle_walls: SearchCache<Arc<IdleWalls>>,
    removable_walls: SearchCache<Arc<IdleWalls>>,
    openings: SearchCache<Arc<[WallOpening]>>,
}

/// Returns a budget of `max_work` for a search on `section`, or an unlimited one if its board is
/// within the contest's limits.
pub fn create_search_budget_for_section<'a>(
    section: &Section,
    max_work: u64,
    cancelled: &'a AtomicBool,
) -> Budget<'a> {
    let is_contest_size = section
        .setup
        .as_ref()
        .is_some_and(|setup| section.dialect.limits().allows_size_and_max_length(setup));
    Budget::new(if is_contest_size { u64::MAX } else { max_work }).until(cancelled)
}

impl SolveOutcome {
    /// Solves the puzzle of `section`. Returns `None` if it has no valid puzzle.
    pub fn solve_section(section: &Section, max_work: u64, cancelled: &AtomicBool) -> Option<Self> {
        let verdict = solver::solve(
            section.as_puzzle()?,
            &mut create_search_budget_for_section(section, max_work, cancelled),
        );
        Some(Self { verdict, obstacle: OnceLock::new(), caches: OnceLock::new() })
    }

    /// Returns why `puzzle` is unsolvable, if it is. The obstacle is computed on first use.
    pub fn find_unsolvability_cause(&self, puzzle: Puzzle) -> Option<&Obstacle> {
        let is_unsolvable = self.verdict == Verdict::Unsolvable;
        is_unsolvable.then(|| &**self.obstacle.get_or_init(|| Obstacle::from_puzzle(puzzle).into()))
    }

    /// The number of shortest routes of `puzzle`.
    pub fn count_shortest_routes(&self, puzzle: Puzzle, budget: Budget) -> RouteCount {
        let search = |budget: &mut Budget| RouteCount::from_verdict(puzzle, &self.verdict, budget);
        let is_final = |routes: &RouteCount| {
            matches!(routes, RouteCount::Exactly(_) | RouteCount::AtLeast(RouteCount::MAX))
        };
        self.get_or_init_caches().routes.get_or_search(budget, search, is_final)
    }

    /// Returns each wall of `puzzle` that is idle while all other walls remain.
    pub fn find_idle_walls(&self, puzzle: Puzzle, budget: Budget) -> Arc<IdleWalls> {
        let search = |budget: &mut Budget| Arc::new(solver::find_idle_walls(puzzle, budget));
        self.get_or_init_caches().idle_walls.get_or_search(budget, search, |idle| idle.is_complete)
    }

    /// Returns walls of `puzzle` that can be removed together, leaving no idle wall.
    pub fn find_jointly_removable_walls(&self, puzzle: Puzzle, budget: Budget) -> Arc<IdleWalls> {
        let search =
            |budget: &mut Budget| Arc::new(solver::find_jointly_removable_walls(puzzle, budget));
        self.get_or_init_caches()
            .removable_walls
            .get_or_search(budget, search, |idle| idle.is_complete)
    }

    /// The walls whose removal is proven to make `puzzle` solvable, if it is unsolvable.
    pub fn find_solving_wall_removals(&self, puzzle: Puzzle, budget: Budget) -> Arc<[WallOpening]> {
        if self.verdict != Verdict::Unsolvable {
            return Arc::default();
        }
        let search =
            |budget: &mut Budget| Arc::from(solver::find_solving_wall_removals(puzzle, budget));
        self.get_or_init_caches().openings.get_or_search(budget, search, |_| false)
    }

    /// Runs and caches the searches that the rules of `options` need, so that the checker does not
    /// have to.
    pub fn precompute_design_rule_results(
        &self,
        section: &Section,
        options: &AnalysisOptions,
        cancelled: &AtomicBool,
    ) {
        let is_needed = options.needs_route_counts() && self.verdict.answer().is_some();
        let Some(puzzle) = section.as_puzzle().filter(|_| is_needed) else { return };
        let budget = create_search_budget_for_section(section, options.budget, cancelled);
        if options.resolve_severity(Code::SeveralRoutes).is_some() {
            self.count_shortest_routes(puzzle, budget);
        }
        if options.resolve_severity(Code::IdleWall).is_some() {
            self.find_idle_walls(puzzle, budget);
        }
    }

    fn get_or_init_caches(&self) -> &SearchCaches {
        self.caches.get_or_init(Arc::default)
    }

    /// Returns the shortest route, or else the best route found.
    pub fn best_route(&self) -> Option<&Route> {
        match &self.verdict {
            Verdict::Solved(route) => Some(route),
            Verdict::Unsolvable => None,
            Verdict::Undecided { best, .. } => best.as_ref(),
        }
    }
}
