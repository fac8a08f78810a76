use std::sync::Arc;

use proptest::prelude::any;
use proptest::sample::{Index, select};

use super::{actions, hover, snippets, spans};
use crate::analysis::FileKind;
use crate::analysis::document::{Document, DocumentSection};
use crate::diagnostic::Edit;
use crate::solver::{self, Budget};
use crate::syntax::{Dialect, Tile};
use crate::testing::{
    arbitrary_corrupted_pack, arbitrary_dense_puzzle, brute_force_distances, check_property,
    join_puzzle_texts,
};

fn build_solved_document(text: &str) -> Document {
    let mut document = Document::new(text, FileKind::Puzzles, Arc::default());
    for entry in document.take_unsolved_sections() {
        assert!(entry.solve(Budget::DEFAULT));
    }
    document
}

fn solve_first_entry(text: &str) -> Arc<DocumentSection> {
    Arc::clone(build_solved_document(text).find_puzzle_near_offset(0).unwrap().2)
}

/// Returns the brute-force move count for the first puzzle of `text`, which must be valid.
fn brute_force_move_count(text: &str) -> Option<u32> {
    let entry = solve_first_entry(text);
    let puzzle = entry.section.as_puzzle().unwrap_or_else(|| panic!("{text:?} is invalid"));
    brute_force_distances(puzzle.setup).get(&puzzle.goal).copied()
}

/// Parses the last move count in `title`.
fn parse_move_count(title: &str) -> Option<u32> {
    title.rsplit_once(" move")?.0.rsplit([' ', '(']).next()?.parse().ok()
}

/// Renders the text, the hover and the actions for the cursor position marked with `$`.
fn render_cursor_features(marked_text: &str) -> String {
    let offset = marked_text.find('$').unwrap();
    let entry = solve_first_entry(&marked_text.replace('$', ""));
    let hover = hover::build_hover(&entry, offset, Budget::default())
        .map_or("(no hover)".to_owned(), |hover| hover.render(true));
    let actions = actions::list_wall_and_apple_actions(&entry, offset, Budget::default())
        .into_iter()
        .chain(actions::build_add_expect_comment_action(&entry, true, "\n"));
    let titles: String = actions.map(|action| format!("action: {}\n", action.title)).collect();
    format!("======\n{marked_text}------\n{hover}\n------\n{titles}\n")
}

#[test]
fn hovers_and_actions_match_snapshot() {
    let wide = format!("2 40\n321{}\n{}$.{}@\n", ".".repeat(37), ".".repeat(20), ".".repeat(18));
    let texts = [
        "$3 6\n321.#.\n.##.#@\n......\n",
        "3 7\n$@.4321.\n####...\n.......\n",
        "3 6\n321.#.\n.##.#.\n..$....\n",
        "2 5\n321#$.\n...#@\n",
        "2 5\n321$#.\n...#@\n",
        "2 5\n3$21..\n....@\n",
        "$2 6\n@4321.\n#####.\n",
        "$2 5\n.21..\n3...@\n",
        "$4 5 3\n3 4\n3 3\n3 2\n2\n2 2\n2 3\n",
        "4 5 3\n3 4\n3 3\n3 $2\n2\n2 2\n2 3\n",
        "3 3 2\n3 3\n3 2\n2\n1 2\n$2 1\n",
        "$2 4\n210.\n...A\n",
        &wide,
        "$3 3\n321\n...\n@..\n",
        "3 6\n321.$#.\n.##.#@\n......\n",
        "3 6\n321.#.\n.$##.#@\n......\n",
        "2 4\n321$#\n...@\n",
        "$3 9\n@.54321..\n######.#.\n######...\n",
    ];
    insta::assert_snapshot!(texts.map(render_cursor_features).concat());
}

#[test]
fn plain_text_has_no_markup() {
    let entry = solve_first_entry("1 5\n321.@\n");
    assert_eq!(
        hover::build_hover(&entry, 0, Budget::default()).unwrap().render(false),
        "2 moves, the only shortest route\n\nRoute: RR\n\n3 2 1 . @    . . → → @\n\nGrid (Codeforces 225D): the head may enter the cell that the tail is leaving."
    );
}

#[test]
fn displayed_move_counts_match_brute_force() {
    let mut action_kinds = std::collections::BTreeSet::new();
    let inputs = (arbitrary_dense_puzzle(), 0..4, any::<Index>());
    check_property(1_200, inputs, |(sample, style, tile_index)| {
        let canonical_text = join_puzzle_texts(sample.dialect, &[sample.to_text()]);
        let text = match (style, sample.dialect) {
            (0, Dialect::Grid) => canonical_text.replace('@', "."),
            (0, _) => canonical_text.replace('\n', " "),
            (1, _) => canonical_text.replace('\n', " // note\r\n"),
            _ => canonical_text,
        };
        let entry = solve_first_entry(&text);
        let distances = brute_force_distances(&sample.to_setup());
        let tiles: Vec<_> = entry.section.iter_source_tiles(&entry.text).collect();
        let placed = tile_index.get(&tiles);
        let offset = placed.span.start as usize;
        if placed.tile == Tile::Floor {
            let hover_text =
                hover::build_hover(&entry, offset, Budget::default()).unwrap().render(false);
            assert_eq!(
                parse_move_count(hover_text.lines().next().unwrap()),
                distances.get(&placed.cell).copied(),
                "{text}"
            );
        }
        for action in actions::list_wall_and_apple_actions(&entry, offset, Budget::default()) {
            action_kinds.insert(action.title.split(' ').take(3).collect::<String>());
            assert_eq!(
                parse_move_count(&action.title),
                brute_force_move_count(&Edit::apply_all(&text, &action.edits)),
                "{} in {text}",
                action.title
            );
            if action.title.contains("hardest") {
                let floor = distances.iter().filter(|(cell, _)| !sample.snake.contains(cell));
                assert_eq!(parse_move_count(&action.title), floor.map(|(_, &moves)| moves).max());
            }
        }
        if let Some(action) = actions::build_add_expect_comment_action(&entry, true, "\n") {
            let recorded =
                solve_first_entry(&Edit::apply_all(&text, &action.edits)).section.expectations[0]
                    .answer;
            assert_eq!(recorded, Some(brute_force_move_count(&text).map_or(-1, i64::from)));
        }
    });
    assert!(action_kinds.len() >= 6, "{action_kinds:?}");
}

#[test]
fn wall_hover_matches_brute_force() {
    let mut changed_count = 0;
    let inputs = (arbitrary_dense_puzzle(), any::<Index>());
    check_property(1_500, inputs, |(sample, wall_index)| {
        let entry = solve_first_entry(&join_puzzle_texts(sample.dialect, &[sample.to_text()]));
        let walls =
            entry.section.iter_source_tiles(&entry.text).filter(|placed| placed.tile == Tile::Wall);
        let walls: Vec<_> = walls.collect();
        if walls.is_empty() {
            return;
        }
        let wall = wall_index.get(&walls);
        let [current_moves, moves_without_wall] =
            [sample.to_setup(), sample.to_setup().without_wall(wall.cell)]
                .map(|setup| brute_force_distances(&setup).get(&sample.goal).copied());
        let offset = wall.span.start as usize;
        let hover_text =
            hover::build_hover(&entry, offset, Budget::default()).unwrap().render(false);
        let line = hover_text.lines().find(|line| line.starts_with("Without it")).unwrap();
        if current_moves == moves_without_wall {
            assert!(
                line.contains("nothing changes") || parse_move_count(line) == current_moves,
                "{line}"
            );
        } else {
            let current_moves =
                current_moves.map_or("unsolvable".to_owned(), |moves| moves.to_string());
            assert!(
                parse_move_count(line) == moves_without_wall
                    && line.ends_with(&format!("(now {current_moves})")),
                "{line}"
            );
            changed_count += 1;
        }
    });
    assert!(changed_count > 30, "{changed_count}");
}

#[test]
fn hover_ignores_the_budget_if_it_needs_no_search() {
    for text in
        ["3 6\n321.#.\n.##.#@\n......\n", Dialect::Holedox.file_format().sample, "1 5\n321#.\n"]
    {
        for offset in (0..text.len())
            .filter(|&offset| !hover::does_hover_require_solver(&solve_first_entry(text), offset))
        {
            let [with_zero_budget, with_default_budget] = [Budget::new(0), Budget::default()]
                .map(|budget| hover::build_hover(&solve_first_entry(text), offset, budget));
            assert_eq!(with_zero_budget, with_default_budget, "at {offset} of {text}");
        }
    }
}

#[test]
fn hover_reports_only_results_proven_within_the_budget() {
    let entry = solve_first_entry("3 3\n321\n.#.\n@..\n");
    let render_hover =
        |offset, budget| hover::build_hover(&entry, offset, budget).unwrap().render(false);
    assert!(render_hover(0, Budget::new(0)).starts_with("4 moves, at least 1 shortest route\n"));
    assert!(render_hover(0, Budget::default()).starts_with("4 moves, the only shortest route\n"));
    assert!(!render_hover(9, Budget::new(0)).contains("nothing changes"));
}

#[test]
fn one_action_removes_all_idle_walls_in_any_layout() {
    let mut action_count = 0;
    let inputs = (arbitrary_dense_puzzle(), 0..3);
    check_property(1_000, inputs, |(sample, style)| {
        let canonical_text = join_puzzle_texts(sample.dialect, &[sample.to_text()]);
        let text = match (style, sample.dialect) {
            (0, Dialect::Holedox) => canonical_text.replace('\n', " "),
            (1, _) => canonical_text.replace('\n', " // note\r\n"),
            _ => canonical_text,
        };
        let action =
            actions::build_remove_idle_walls_action(&solve_first_entry(&text), Budget::default());
        let changed =
            action.as_ref().map_or(text.clone(), |action| Edit::apply_all(&text, &action.edits));
        let entries = [solve_first_entry(&text), solve_first_entry(&changed)];
        let [old, new] = entries.each_ref().map(|entry| entry.section.as_puzzle().unwrap());
        let count_shortest_routes = |puzzle| solver::count_routes(puzzle, &mut Budget::default());
        assert_eq!(
            (count_shortest_routes(new), brute_force_move_count(&changed)),
            (count_shortest_routes(old), brute_force_move_count(&text)),
            "{text}"
        );
        assert_eq!(solver::find_idle_walls(new, &mut Budget::default()).walls, [], "{text}");
        assert_eq!(changed.matches("// note").count(), text.matches("// note").count());
        action_count += usize::from(action.is_some());
    });
    assert!(action_count > 300, "{action_count}");
}

#[test]
fn toggling_a_wall_changes_that_cell_alone() {
    let inputs = (arbitrary_dense_puzzle(), 0..5, select(&[") (", ")\n("]), any::<Index>());
    check_property(3_000, inputs, |(sample, style, pair_separator, cell_index)| {
        let canonical_text = join_puzzle_texts(sample.dialect, &[sample.to_text()]);
        let parenthesize_pair = |line: &str| {
            if line.split(' ').count() == 2 {
                format!("({})\n", line.replace(' ', ","))
            } else {
                format!("{line}\n")
            }
        };
        let text = match (style, sample.dialect) {
            (0, Dialect::Holedox) => canonical_text.replace('\n', " "),
            (1, Dialect::Holedox) => canonical_text
                .lines()
                .map(parenthesize_pair)
                .collect::<String>()
                .replace(")\n(", pair_separator),
            (2, _) => canonical_text.replace('\n', " // note\r\n  "),
            (3, _) => canonical_text.replace("\n\n0 0 0\n", ""),
            _ => canonical_text,
        };
        let entry = solve_first_entry(&text);
        let cell = *cell_index.get(&sample.size.cells().collect::<Vec<_>>());
        let Ok(edits) = entry.section.build_toggle_wall_edits(&entry.text, cell) else {
            return assert!(cell == sample.goal || sample.snake.contains(&cell));
        };
        let mut expected = sample.clone();
        expected.walls.retain(|&wall| wall != cell);
        expected.walls.extend((expected.walls.len() == sample.walls.len()).then_some(cell));
        let changed = Edit::apply_all(&text, &edits);
        assert_eq!(
            solve_first_entry(&changed).section.setup,
            Some(expected.to_setup()),
            "{text:?} became {changed:?}"
        );
        assert_eq!(changed.matches("// note").count(), text.matches("// note").count());
    });
}

#[test]
fn an_answer_is_recorded_for_its_own_case_in_the_middle_of_a_line() {
    let text = "2 2 2 1 1 1 2 0 2 2 2 1 2 2 2 0 0 0 0";
    let document = build_solved_document(text);
    let (_, start, entry) = document.find_puzzle_near_offset(20).unwrap();
    let edit = actions::build_add_expect_comment_action(entry, false, "\n")
        .unwrap()
        .edits
        .remove(0)
        .shift_by(start);
    assert_eq!(
        Edit::apply_all(text, &[edit]),
        "2 2 2 1 1 1 2 0 \n// expect 1\n2 2 2 1 2 2 2 0 0 0 0"
    );
}

#[test]
fn highlights_show_the_route_or_the_snake() {
    let entry = solve_first_entry("2 4\n321#\n...@\n");
    let list_highlight_offsets = |offset| {
        spans::find_route_or_snake_spans(&entry, offset)
            .into_iter()
            .map(|span| span.start)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (list_highlight_offsets(12), list_highlight_offsets(5), list_highlight_offsets(9)),
        (vec![6, 11, 12], vec![4, 5, 6], vec![])
    );
}

#[test]
fn snippets_are_offered_between_puzzles_only() {
    let list_snippet_dialects = |marked_text: &str| -> String {
        let snippets = snippets::list_new_puzzle_snippets(
            &build_solved_document(&marked_text.replace('$', "")),
            marked_text.find('$').unwrap(),
        );
        snippets
            .into_iter()
            .map(|snippet| snippet.dialect.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        ["$", "ho$", "1 4\n321@\n\n$", "2 4\n321@\n$\n....", "1 4\n321@$"]
            .map(list_snippet_dialects),
        ["grid holedox kattis", "holedox", "grid", "", ""]
    );
    let case = "2 2 2\n1 1\n1 2\n0\n";
    assert_eq!(
        [format!("{case}$\n0 0 0\n"), format!("{case}0 0 0\n$")]
            .map(|text| list_snippet_dialects(&text)),
        ["holedox", ""]
    );
}

#[test]
fn ide_invariants_hold_for_any_text() {
    check_property(6_000, (arbitrary_corrupted_pack(5), any::<Index>()), |(text, offset)| {
        crate::invariants::assert_ide_invariants(&text, offset.index(text.len() + 1));
    });
}
