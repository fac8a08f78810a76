//! The design actions that take too long to offer at every move of the cursor.

use super::actions::{PuzzleAction, build_remove_idle_walls_action};
use crate::analysis::document::DocumentSection;
use crate::diagnostic::{Edit, format_count_with_noun};
use crate::generate;
use crate::puzzle::PlaybackOutcome;
use crate::solver::Budget;
use crate::syntax::{Section, route};

pub fn list_expensive_puzzle_edit_actions(
    entry: &DocumentSection,
    budget: Budget,
) -> Vec<PuzzleAction> {
    // A small puzzle has this one among its usual actions.
    let idle = (!entry.is_cheap_to_query())
        .then(|| build_remove_idle_walls_action(entry, budget))
        .flatten();
    idle.into_iter().chain(build_make_puzzle_harder_action(entry, budget)).collect()
}

/// Changes the walls so that the puzzle takes more moves, and keeps the snake and the goal.
///
/// `None` if the puzzle is not solvable, its format has no walls, nothing harder is found, or
/// `budget` is cancelled. It searches for a few hundredths of a second on a board of a contest's size,
/// and for under a second on a larger one, however large the budget.
fn build_make_puzzle_harder_action(
    entry: &DocumentSection,
    budget: Budget,
) -> Option<PuzzleAction> {
    let dialect = entry.section.dialect;
    let puzzle = entry.section.as_puzzle()?;
    let level = generate::generate_harder_level(dialect, puzzle, budget)?;

    // The edits for two stones would both rewrite the count, so each is applied to the result of
    // the previous one.
    let parse = |text: &str| Section::parse(text, dialect, entry.to_located_section(0).is_first);
    let mut text = entry.text.to_string();
    for cell in generate::find_changed_walls(puzzle.setup, &level.puzzle.setup) {
        text = Edit::apply_all(&text, &parse(&text).build_toggle_wall_edits(&text, cell).ok()?);
    }
    if parse(&text).as_puzzle() != Some(level.puzzle.as_puzzle()) {
        return None;
    }
    let moves = level.moves?;
    let text = update_expect_and_route_comments(text, parse, moves);
    Some(PuzzleAction {
        title: format!("Make it harder: {}", format_count_with_noun(moves, "move")),
        edits: vec![Edit::from_diff(&entry.text, &text)?],
        is_fix: false,
    })
}

/// Returns `text` with `moves` in each `// expect`, and without each `// route` that does not solve
/// its puzzle.
fn update_expect_and_route_comments(
    mut text: String,
    parse: impl Fn(&str) -> Section,
    moves: u32,
) -> String {
    let section = parse(&text);
    let corrections = section
        .expectations
        .iter()
        .filter_map(|old| old.build_correction_edit(&text, moves.into()));
    text = Edit::apply_all(&text, &corrections.collect::<Vec<_>>());
    // Two routes may share a line, so they are removed one at a time.
    while let Some(removal) = build_invalid_route_removal_edit(&text, &parse(&text)) {
        text = Edit::apply_all(&text, &[removal]);
    }
    text
}

fn build_invalid_route_removal_edit(text: &str, section: &Section) -> Option<Edit> {
    let puzzle = section.as_puzzle()?;
    let mut spans = section.routes.iter().map(|recorded| recorded.span);
    let broken = spans.find(|span| {
        puzzle.play_route(route::parse_moves(span.slice_text(text))).outcome
            != PlaybackOutcome::Solved
    })?;
    section.build_remove_comment_edit(text, broken)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use proptest::sample::select;
    use proptest::strategy::Strategy;

    use super::*;
    use crate::analysis::FileKind;
    use crate::analysis::document::Document;
    use crate::ide::actions::list_wall_and_apple_actions;
    use crate::syntax::Dialect;
    use crate::testing::{
        arbitrary_contest_puzzle, brute_force_distances, check_property, join_puzzle_texts,
    };

    fn parse_first_puzzle(text: &str) -> Arc<DocumentSection> {
        let document = Document::new(text, FileKind::Puzzles, Arc::default());
        Arc::clone(document.find_puzzle_near_offset(0).unwrap().2)
    }

    fn compute_min_moves(entry: &DocumentSection) -> Option<u32> {
        let puzzle = entry.section.as_puzzle().unwrap();
        brute_force_distances(puzzle.setup).get(&puzzle.goal).copied()
    }

    #[test]
    fn harder_action_matches_its_title_and_preserves_snake_and_comments() {
        let dialects = select(&[Dialect::Grid, Dialect::Holedox]);
        let mut offer_count = 0;
        check_property(
            40,
            dialects.prop_flat_map(|dialect| arbitrary_contest_puzzle(dialect, 4..=6)),
            |generated| {
                let text = join_puzzle_texts(
                    generated.dialect,
                    &[format!("Easy\n// a remark\n{}", generated.to_text())],
                );
                let old = parse_first_puzzle(&text);
                let Some(action) = build_make_puzzle_harder_action(&old, Budget::new(2_000_000))
                else {
                    return;
                };
                let new = parse_first_puzzle(&Edit::apply_all(&text, &action.edits));
                let moves = compute_min_moves(&new).unwrap();
                assert_eq!(action.title, format!("Make it harder: {moves} moves"));
                assert!(moves > compute_min_moves(&old).unwrap());
                assert_eq!(new.section.setup.as_ref().unwrap().snake(), generated.snake);
                assert_eq!(new.section.goal, Some(generated.goal));
                assert!(new.text.starts_with("Easy\n// a remark\n"));
                offer_count += 1;
            },
        );
        assert!(offer_count >= 15, "only {offer_count} puzzles were made harder");
    }

    #[test]
    fn harder_action_updates_the_recorded_answer_and_removes_only_broken_routes() {
        let board = "4 5\n321..\n.....\n.....\n....@\n";
        let text =
            format!("Easy\n// expect 5 (par) // route RRDDD\n// route DDDRR\n// a remark\n{board}");
        let action =
            build_make_puzzle_harder_action(&parse_first_puzzle(&text), Budget::default()).unwrap();
        let new = parse_first_puzzle(&Edit::apply_all(&text, &action.edits));
        let expected = format!(
            "Easy\n// expect {} (par)\n// a remark\n4 5\n",
            compute_min_moves(&new).unwrap()
        );
        assert!(new.text.starts_with(&expected), "{}", new.text);

        let valid = format!("// route RRDDD // route RRRRR\n{board}");
        let parse = |text: &str| Section::parse(text, Dialect::Grid, true);
        assert_eq!(
            update_expect_and_route_comments(valid, parse, 5),
            format!("// route RRDDD\n{board}")
        );
    }

    #[test]
    fn idle_wall_removal_is_a_slow_action_only_on_a_large_board() {
        let is_idle = |action: &PuzzleAction| action.title.starts_with("Remove 1 idle wall");
        for (cols, is_slow) in [(15, false), (16, true)] {
            let entry = parse_first_puzzle(&format!("1 {cols}\n321@#{}\n", ".".repeat(cols - 5)));
            assert!(entry.solve(Budget::DEFAULT));
            assert_eq!(
                list_expensive_puzzle_edit_actions(&entry, Budget::default()).iter().any(is_idle),
                is_slow
            );
            assert_eq!(
                list_wall_and_apple_actions(&entry, 0, Budget::default()).iter().any(is_idle),
                !is_slow
            );
        }
    }

    #[test]
    fn harder_action_is_not_offered_if_impossible_or_cancelled() {
        for text in
            ["1 5\n321.@\n", "2 5\n321#@\n...#.\n", "3 4\n210.\n....\n...A\n", "1 4\n321.\n"]
        {
            assert_eq!(
                build_make_puzzle_harder_action(&parse_first_puzzle(text), Budget::default()),
                None,
                "{text}"
            );
        }
        let entry = parse_first_puzzle("4 5\n321..\n.....\n.....\n....@\n");
        let cancelled = AtomicBool::new(true);
        assert!(build_make_puzzle_harder_action(&entry, Budget::new(u64::MAX)).is_some());
        assert_eq!(
            build_make_puzzle_harder_action(&entry, Budget::new(u64::MAX).until(&cancelled)),
            None
        );
    }
}
