//! The rules for level designers, which are off unless the settings turn them on.

use super::mirrors::MirrorDetector;
use super::routes::format_route_count;
use crate::analysis::options::AnalysisOptions;
use crate::analysis::outcome::{NEVER_CANCELLED, SolveOutcome, create_search_budget_for_section};
use crate::analysis::report::DiagnosticCollector;
use crate::analysis::source::LocatedSection;
use crate::diagnostic::{Code, Diagnostic, format_cell_position, format_count_with_noun};
use crate::puzzle::{CellSet, Puzzle};
use crate::solver::{IdleWalls, RouteCount, Verdict};
use crate::syntax::Tile;

/// Applies the design rules to the puzzles of one file, in order.
pub struct DesignRules<'a> {
    options: &'a AnalysisOptions,
    mirrors: MirrorDetector,
}

impl<'a> DesignRules<'a> {
    pub fn new(options: &'a AnalysisOptions) -> Self {
        Self { options, mirrors: MirrorDetector::default() }
    }

    /// Checks the puzzle at `index`. Runs the searches unless
    /// [`SolveOutcome::precompute_design_rule_results`] has cached them.
    pub fn check_puzzle(
        &mut self,
        index: usize,
        located: LocatedSection,
        outcome: Option<&SolveOutcome>,
        collector: &mut DiagnosticCollector,
    ) {
        let Some(puzzle) = located.section.as_puzzle() else { return };
        let is_enabled = |code| self.options.resolve_severity(code).is_some();
        if is_enabled(Code::MirroredPuzzle)
            && let Some(diagnostic) =
                self.mirrors.check_against_earlier_puzzles(index, located.header_span(), puzzle)
        {
            collector.add_diagnostic(diagnostic);
        }
        // An undecided puzzle is reported as such.
        let Some(outcome) = outcome.filter(|outcome| outcome.verdict.answer().is_some()) else {
            return;
        };
        let budget = || {
            create_search_budget_for_section(located.section, self.options.budget, &NEVER_CANCELLED)
        };
        if is_enabled(Code::SeveralRoutes)
            && let Verdict::Solved(route) = &outcome.verdict
        {
            report_multiple_shortest_routes(
                located,
                route.moves(),
                outcome.count_shortest_routes(puzzle, budget()),
                collector,
            );
        }
        if is_enabled(Code::IdleWall) {
            report_idle_walls(
                located,
                puzzle,
                &outcome.find_idle_walls(puzzle, budget()),
                collector,
            );
        }
    }
}

fn report_multiple_shortest_routes(
    located: LocatedSection,
    moves: u32,
    routes: RouteCount,
    collector: &mut DiagnosticCollector,
) {
    match routes {
        RouteCount::Exactly(..=1) => {}
        RouteCount::AtLeast(..=1) => {
            let note = "the puzzle may have several shortest routes";
            collector.add_lazily(Code::SeveralRoutes, || diagnose_incomplete_search(located, note));
        }
        _ => collector.add_lazily(Code::SeveralRoutes, || {
            let message = format!("the puzzle has {}", format_route_count(routes));
            Diagnostic::new(Code::SeveralRoutes, located.header_span(), message)
                .with_note(format!("each takes {}", format_count_with_noun(moves, "move")))
        }),
    }
}

fn report_idle_walls(
    located: LocatedSection,
    puzzle: Puzzle,
    idle: &IdleWalls,
    collector: &mut DiagnosticCollector,
) {
    let LocatedSection { start, text, section, .. } = located;
    let noun = section.dialect.file_format().wall_noun;
    if !idle.is_complete {
        let note = format!("some {noun}s may be idle without being marked");
        collector.add_lazily(Code::IdleWall, || diagnose_incomplete_search(located, &note));
    }
    if idle.walls.is_empty() {
        return;
    }
    let cells = CellSet::from_cells(section.size, &idle.walls);
    let walls = section.iter_source_tiles(text).filter(|placed| placed.tile == Tile::Wall);
    for wall in walls.filter(|wall| cells.contains(wall.cell)) {
        collector.add_lazily(Code::IdleWall, || {
            let message = format!("the {noun} at {} does nothing", format_cell_position(wall.cell));
            let bound = if idle.is_complete { "" } else { "at least " };
            let idle_ratio =
                format!("{bound}{} of {}", idle.walls.len(), puzzle.setup.count_walls());
            Diagnostic::new(Code::IdleWall, wall.span.shift_by(start), message).with_note(format!(
                "the shortest routes are the same without it; idle {noun}s: {idle_ratio}"
            ))
        });
    }
}

/// Reported at the level of the rule that could not finish, so that the rule never passes unchecked.
fn diagnose_incomplete_search(located: LocatedSection, note: &str) -> Diagnostic {
    Diagnostic::new(Code::Undecided, located.header_span(), "search limit reached")
        .with_note(note)
        .with_help("a larger `budget` may decide it")
}
