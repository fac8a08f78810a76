//! Messages and diagnostics for a verdict.

use rustc_hash::FxHashSet;

use crate::analysis::outcome::SolveOutcome;
use crate::analysis::source::LocatedSection;
use crate::diagnostic::{
    Code, Diagnostic, MAX_LABELS, capitalize_first, format_cell_position, format_count_with_noun,
};
use crate::puzzle::{Puzzle, Route};
use crate::solver::{self, Budget, Obstacle};
use crate::syntax::{Dialect, Section};

/// Why a puzzle is unsolvable.
#[derive(Default)]
pub struct UnsolvableExplanation {
    pub statement: String,
    pub note: Option<String>,
}

impl UnsolvableExplanation {
    pub fn format_sentences(&self) -> String {
        let parts = std::iter::once(&self.statement).chain(&self.note);
        parts.map(|part| capitalize_first(part) + ".").collect::<Vec<_>>().join(" ")
    }
}

/// `at least 12 moves`, or `at least 12, at most 14 moves`.
pub fn format_move_count_bounds(at_least: u32, best: Option<&Route>) -> String {
    match best {
        Some(best) => format!("at least {at_least}, at most {} moves", best.moves()),
        None => format!("at least {}", format_count_with_noun(at_least, "move")),
    }
}

/// Formats the letters of `route`, truncated to `max_moves`.
pub fn format_truncated_route(route: &Route, max_moves: usize) -> String {
    let letters = route.0.iter().take(max_moves).map(|direction| direction.letter());
    letters.chain((route.0.len() > max_moves).then_some('…')).collect()
}

/// Why the section's puzzle is unsolvable, if it is.
pub fn explain_unsolvable(
    section: &Section,
    outcome: &SolveOutcome,
) -> Option<UnsolvableExplanation> {
    let format = section.dialect.file_format();
    let puzzle = section.as_puzzle()?;
    let (statement, note) = match outcome.find_unsolvability_cause(puzzle)? {
        Obstacle::WalledOff { .. } => (
            format!("{}s separate the snake from the {}", format.wall_noun, format.goal_noun),
            None,
        ),
        Obstacle::Trapped { moves: 0, .. } => ("the snake cannot move".to_owned(), None),
        Obstacle::Trapped { moves, .. } => (
            format!(
                "the snake gets stuck after {} at most",
                format_count_with_noun(*moves, "move")
            ),
            None,
        ),
        Obstacle::NoRoom { .. } => {
            let cells = puzzle.setup.shortest_loop();
            let note =
                format!("it needs a loop of at least {cells} cells that it can travel along");
            ("the snake has no room to turn around".to_owned(), Some(note))
        }
    };
    Some(UnsolvableExplanation { statement, note })
}

/// Returns the diagnostic for a `puzzle` whose `outcome` is unsolvable.
pub fn diagnose_unsolvable(
    located: LocatedSection,
    puzzle: Puzzle,
    outcome: &SolveOutcome,
    has_labels: bool,
) -> Diagnostic {
    let LocatedSection { start, text, section, .. } = located;
    let UnsolvableExplanation { statement, note } =
        explain_unsolvable(section, outcome).unwrap_or_default();
    let mut diagnostic = Diagnostic {
        note,
        ..Diagnostic::new(Code::Unsolvable, section.get_header_span(), statement)
    };
    if let Some(obstacle) = outcome.find_unsolvability_cause(puzzle).filter(|_| has_labels) {
        let blockers: FxHashSet<_> = obstacle.blocking_cells().iter().take(MAX_LABELS).collect();
        let head = (!matches!(obstacle, Obstacle::WalledOff { .. })).then_some(puzzle.setup.head());
        let marked = section
            .iter_source_tiles(text)
            .filter(|placed| Some(placed.cell) == head || blockers.contains(&placed.cell));
        for placed in marked.take(blockers.len() + usize::from(head.is_some())) {
            let label = if Some(placed.cell) == head { "the head" } else { "in the way" };
            diagnostic = diagnostic.with_labels([placed.span], label);
        }
    }
    diagnostic.shift_spans_by(start)
}

/// Returns help text that names the best single wall to remove.
pub fn suggest_wall_removal(
    dialect: Dialect,
    puzzle: Puzzle,
    budget: &mut Budget,
) -> Option<String> {
    if !dialect.rules().has_walls || budget.is_spent() {
        return None;
    }
    let wall = dialect.file_format().wall_noun;
    let best = solver::find_solving_wall_removals(puzzle, budget).into_iter().next()?;
    Some(format!(
        "without the {wall} at {}, it can be solved in {}",
        format_cell_position(best.wall),
        format_count_with_noun(best.moves, "move")
    ))
}

pub fn build_undecided_puzzle_diagnostic(
    located: LocatedSection,
    at_least: u32,
    best: Option<&Route>,
) -> Diagnostic {
    let subject = if best.is_some() { "the shortest solution" } else { "any solution" };
    Diagnostic::new(Code::Undecided, located.header_span(), "search limit reached")
        .with_note(format!("{subject} takes {}", format_move_count_bounds(at_least, best)))
        .with_help("a larger `budget` may decide it")
}
