//! Tests of the lower bounds and the state merging that the search relies on.

use std::collections::{HashMap, HashSet};

use proptest::prelude::any;
use proptest::sample::Index;

use super::iter_floor_cells;
use crate::puzzle::Puzzle;
use crate::solver::bfs::{DistanceMap, UNREACHABLE};
use crate::solver::blocks::BlockDecomposition;
use crate::solver::grid::{self, CellIndex, SearchGrid};
use crate::solver::heuristic::Heuristic;
use crate::solver::relaxed::RelaxedSearch;
use crate::solver::states::{StateTable, compute_collidable_body_prefix};
use crate::syntax::Dialect;
use crate::testing::{
    PuzzleSpec, WallDistribution, arbitrary_dense_puzzle, arbitrary_puzzle,
    arbitrary_puzzle_from_specs, brute_force_distances, check_property, list_reachable_states,
    list_successors,
};

#[test]
fn route_without_waits_is_legal_and_at_most_the_static_distance() {
    let mut shortcut_count = 0;
    check_property(3_000, arbitrary_dense_puzzle(), |sample| {
        let setup = &sample.to_setup();
        let (mut grid, body) = SearchGrid::build_grid_and_snake_indices(setup);
        grid.block_snake_cells(&body);
        let static_distances = DistanceMap::from_start(&mut grid, body[0]);
        for goal in iter_floor_cells(setup).filter(|&goal| goal != setup.head()) {
            let puzzle = Puzzle { setup, goal };
            let static_distance = static_distances.get_distance(grid.cell_to_index(goal));
            let route = RelaxedSearch::default().solve_without_waits(puzzle);
            assert!(route.iter().all(|route| puzzle.is_solved_by(route)), "{puzzle:?}");
            let moves = route.map_or(UNREACHABLE, |route| route.moves());
            assert!(moves <= static_distance, "{puzzle:?}");
            shortcut_count += usize::from(moves < static_distance);
        }
    });
    assert!(shortcut_count > 5_000, "{shortcut_count}");
}

#[test]
fn estimate_is_at_most_the_static_distance_despite_the_horizon() {
    let specs = [WallDistribution::Rooms(2, 4), WallDistribution::Scattered(0.5)]
        .map(|walls| PuzzleSpec { dialect: Dialect::Grid, sides: 8..=14, lengths: 5..=14, walls });
    let puzzles = arbitrary_puzzle_from_specs(specs.to_vec());
    check_property(20_000, puzzles, |sample| {
        let setup = sample.to_setup();
        let (mut grid, body) = SearchGrid::build_grid_and_snake_indices(&setup);
        let mut heuristic = Heuristic::default();
        grid.block_snake_cells(&body);
        let static_distances = DistanceMap::from_start(&mut grid, body[0]);
        for goal in (0..grid.padded_cell_count() as CellIndex)
            .filter(|&goal| static_distances.get_distance(goal) < UNREACHABLE)
        {
            grid.unblock_snake_cells(&body);
            heuristic.reset_for_goal(&mut grid, goal);
            grid.block_snake_cells(&body);
            heuristic.compute_distances_from_head(&mut grid, body[0], 0);
            let estimate = heuristic
                .estimate_remaining_moves(&mut grid, &body, UNREACHABLE)
                .map_or(UNREACHABLE, |estimate| estimate.moves);
            assert!(
                estimate <= static_distances.get_distance(goal),
                "to {} in {setup:?}",
                grid.index_to_cell(goal)
            );
        }
    });
}

#[test]
fn a_state_is_new_only_if_no_equal_one_was_reached_as_early() {
    let mut table = StateTable::default();
    let start = table.reset_to_initial_state(&[2, 1]);
    let mut add_states = |heads: &[CellIndex]| {
        heads.iter().fold(start, |state, &head| table.push_successor(state, head))
    };
    let [slow, fast, equally_fast] =
        [add_states(&[5, 6, 3, 4]), add_states(&[3, 4]), add_states(&[3, 4])];
    assert_eq!(
        [slow, fast, equally_fast, slow]
            .map(|state| table.mark_visited_if_fewer_moves(state, &[4, 3])),
        [true, true, false, false]
    );
    assert!(table.mark_visited_if_fewer_moves(slow, &[4, 3, 6]));
}

#[test]
fn both_lower_bounds_are_admissible() {
    let mut raised_count = 0;
    check_property(4_000, arbitrary_dense_puzzle(), |sample| {
        let setup = sample.to_setup();
        let expected_distances = brute_force_distances(&setup);
        for goal in iter_floor_cells(&setup).filter(|&goal| goal != setup.head()) {
            let moves = expected_distances.get(&goal).copied().unwrap_or(UNREACHABLE);
            let relaxed_bound =
                RelaxedSearch::default().solve_with_waits(Puzzle { setup: &setup, goal });
            let relaxed_bound = relaxed_bound.map_or(UNREACHABLE, |relaxation| relaxation.moves);
            let (mut grid, body) = SearchGrid::build_grid_and_snake_indices(&setup);
            let mut heuristic = Heuristic::default();
            let cell = grid.cell_to_index(goal);
            heuristic.reset_for_goal(&mut grid, cell);
            if heuristic.from_goal.get_distance(body[0]) < UNREACHABLE {
                grid.block_snake_cells(&body);
                heuristic.compute_distances_from_head(&mut grid, body[0], 0);
                let heuristic_bound = heuristic
                    .estimate_remaining_moves(&mut grid, &body, UNREACHABLE)
                    .map_or(UNREACHABLE, |estimate| estimate.moves);
                assert!(
                    heuristic_bound <= moves,
                    "{heuristic_bound} > {moves} to {goal} in {setup:?}"
                );
                raised_count += usize::from(heuristic_bound > relaxed_bound);
            }
            assert!(relaxed_bound <= moves, "{relaxed_bound} > {moves} to {goal} in {setup:?}");
        }
    });
    assert!(raised_count > 1_000, "too few inputs raise the heuristic bound: {raised_count}");
}

#[test]
fn blocks_bound_every_simple_path_and_cycle() {
    fn assert_paths_within_bounds(
        grid: &SearchGrid,
        blocks: &BlockDecomposition,
        path: &mut Vec<CellIndex>,
    ) {
        let last = path[path.len() - 1];
        assert!(blocks.get_max_path_length(last) as usize >= path.len() - 1);
        for next in grid.get_neighbours(last) {
            if let Some(start) = path.iter().position(|&cell| cell == next) {
                assert!(
                    blocks
                        .iter_cycle_candidate_cells((path.len() - start) as u32)
                        .any(|cell| cell == next)
                );
            } else if grid.get_earliest_entry_move(next) == grid::FLOOR {
                path.push(next);
                assert_paths_within_bounds(grid, blocks, path);
                path.pop();
            }
        }
    }
    let walls = WallDistribution::Scattered(0.4);
    let spec = PuzzleSpec { dialect: Dialect::Grid, sides: 2..=5, lengths: 4..=8, walls };
    check_property(1_500, arbitrary_puzzle(spec), |sample| {
        let (mut grid, body) = SearchGrid::build_grid_and_snake_indices(&sample.to_setup());
        let mut blocks = BlockDecomposition::default();
        grid.block_snake_cells(&body);
        blocks.reset_for_grid(&grid);
        let floor = DistanceMap::from_start(&mut grid, body[0]);
        blocks.compute_biconnected_components(&grid, &floor, body[0]);
        assert_paths_within_bounds(&grid, &blocks, &mut vec![body[0]]);
    });
}

#[test]
fn merged_states_allow_the_same_move_sequences() {
    let mut merged_count = 0;
    let inputs = (arbitrary_dense_puzzle(), any::<Index>());
    check_property(300, inputs, |(sample, goal_index)| {
        let setup = sample.to_setup();
        let (mut grid, _) = SearchGrid::build_grid_and_snake_indices(&setup);
        let mut heuristic = Heuristic::default();
        let mut reachable_cells: Vec<_> = brute_force_distances(&setup).into_keys().collect();
        reachable_cells.sort_unstable();
        let goal = grid.cell_to_index(*goal_index.get(&reachable_cells));
        heuristic.reset_for_goal(&mut grid, goal);
        let mut snake_by_key = HashMap::new();
        let mut pairs = Vec::new();
        for (snake, _) in list_reachable_states(&setup).into_iter().take(2_000) {
            let body: Vec<CellIndex> = snake.iter().map(|&cell| grid.cell_to_index(cell)).collect();
            grid.block_snake_cells(&body);
            heuristic.compute_distances_from_head(&mut grid, body[0], 0);
            let representative = snake_by_key
                .entry(compute_collidable_body_prefix(&grid, &heuristic.from_head, &body).to_vec())
                .or_insert(snake.clone());
            pairs.push((representative.clone(), snake));
            grid.unblock_snake_cells(&body);
        }
        merged_count += pairs.len() - snake_by_key.len();
        // Advance both snakes of each pair by the same moves until they are equal.
        let mut visited = HashSet::new();
        while let Some((left_snake, right_snake)) = pairs.pop() {
            if left_snake != right_snake
                && visited.insert((left_snake.clone(), right_snake.clone()))
            {
                let left_successors = list_successors(&setup, &left_snake);
                let right_successors = list_successors(&setup, &right_snake);
                assert!(
                    left_successors
                        .iter()
                        .map(|next| next[0])
                        .eq(right_successors.iter().map(|next| next[0])),
                    "{left_snake:?} {right_snake:?} in {setup:?}"
                );
                pairs.extend(left_successors.into_iter().zip(right_successors));
            }
        }
    });
    assert!(merged_count > 10_000, "too few states were merged: {merged_count}");
}
