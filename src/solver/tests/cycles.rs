//! Tests of the sweep for long cycles, and the bound that uses it.

use proptest::collection::vec;
use proptest::prelude::{Strategy, prop_oneof};
use proptest::sample::select;

use crate::puzzle::{Cell, Size};
use crate::solver::bfs::{DistanceMap, UNREACHABLE};
use crate::solver::blocks::BlockDecomposition;
use crate::solver::cycles::may_contain_long_cycle;
use crate::solver::grid::SearchGrid;
use crate::solver::heuristic::Heuristic;
use crate::solver::{Budget, Verdict, solve};
use crate::syntax::{Dialect, Section};
use crate::testing::{
    PuzzleSpec, SamplePuzzle, WALLED_DIALECTS, WallDistribution, arbitrary_cycle, arbitrary_puzzle,
    brute_force_distances, check_property,
};

/// Generates a snake in the top row, with its head above a door to a lattice of corridors. The
/// longest cycle of such a lattice is often shorter than the checkerboard colouring bound.
fn arbitrary_lattice_puzzle() -> impl Strategy<Value = SamplePuzzle> {
    const MAX_SIZE: Size = Size { rows: 7, cols: 34 };
    // A cell differs from the regular lattice if its value is high, so shrinking restores it.
    let cell_values = vec(0..80_u8, MAX_SIZE.area());
    let parts = (5..=7_u16, 5..=9_u16, 55..=75_u16, select(&WALLED_DIALECTS), cell_values);
    parts.prop_map(|(rows, cols, length_percent, dialect, cell_values)| {
        let length = (rows - 2) * cols * length_percent / 100;
        let size = Size { rows, cols: cols.max(length + 1) };
        let is_wall = |&cell: &Cell| {
            let Cell { row, col } = cell;
            let value = cell_values[MAX_SIZE.index(cell)];
            match row {
                0 => false,
                1 => col > 0 && value < 78,
                _ => col >= cols || (row % 2 == 1 && col % 2 == 1) != (value >= 75),
            }
        };
        let walls = size.cells().filter(is_wall).collect();
        let snake = (0..length).map(|col| Cell::new(0, col)).collect();
        // The tests try every goal, so `goal` is just the cell after the tail.
        SamplePuzzle { dialect, size, walls, snake, goal: Cell::new(0, length) }
    })
}

#[test]
fn the_sweep_finds_exactly_the_longest_cycle() {
    /// Returns the maximum length of the cycles that start with `path` and have no cell less than
    /// `path[0]`.
    fn find_max_cycle_length(floor: &[Cell], path: &mut Vec<Cell>) -> usize {
        let first = path[0];
        let last = path[path.len() - 1];
        let mut max_length = if last.touches(first) { path.len() } else { 0 };
        for next in last.neighbours() {
            if next > first && floor.contains(&next) && !path.contains(&next) {
                path.push(next);
                max_length = max_length.max(find_max_cycle_length(floor, path));
                path.pop();
            }
        }
        max_length
    }
    let mut below_colouring_bound_count = 0;
    let walls = WallDistribution::Scattered(0.4);
    let scattered = PuzzleSpec { dialect: Dialect::Grid, sides: 2..=7, lengths: 1..=1, walls };
    let puzzles = prop_oneof![arbitrary_puzzle(scattered), arbitrary_lattice_puzzle()];
    let inputs = (puzzles, arbitrary_cycle(0..500_u64));
    check_property(2_000, inputs, |(sample, mut work_limits)| {
        let setup = sample.to_setup();
        let (mut grid, body) = SearchGrid::build_grid_and_snake_indices(&setup);
        let mut blocks = BlockDecomposition::default();
        blocks.reset_for_grid(&grid);
        let reached = DistanceMap::from_start(&mut grid, body[0]);
        blocks.compute_biconnected_components(&grid, &reached, body[0]);
        for block in blocks.group_cycle_candidate_cells(4).filter(|block| block.len() <= 32) {
            let floor: Vec<Cell> = block.iter().map(|&cell| grid.index_to_cell(cell)).collect();
            let max_length = floor
                .iter()
                .map(|&first| find_max_cycle_length(&floor, &mut vec![first]))
                .max()
                .unwrap();
            let may_have_cycle =
                |length, work| may_contain_long_cycle(&floor, length, &mut Budget::new(work));
            assert!(
                may_have_cycle(max_length, u64::MAX) && !may_have_cycle(max_length + 1, u64::MAX),
                "{max_length} in {floor:?}"
            );
            assert!(
                may_have_cycle(max_length, work_limits.next().unwrap()),
                "an incomplete sweep must not rule out a cycle"
            );
            below_colouring_bound_count += usize::from(
                blocks
                    .iter_cycle_candidate_cells(max_length as u32 + 2)
                    .any(|cell| cell == block[1]),
            );
        }
    });
    assert!(below_colouring_bound_count > 100, "{below_colouring_bound_count}");
}

#[test]
fn rooms_without_a_joining_cycle_are_decided_within_half_the_budget() {
    let text = include_str!("../../../fixtures/hard.snake");
    let section = Section::parse(text, Dialect::Holedox, true);
    let verdict = solve(section.as_puzzle().unwrap(), &mut Budget::new(Budget::DEFAULT / 2));
    assert_eq!(verdict, Verdict::Unsolvable);
}

#[test]
fn bound_stays_admissible_after_ruling_out_cycles() {
    let mut raised_count = 0;
    check_property(1_000, arbitrary_lattice_puzzle(), |sample| {
        let setup = sample.to_setup();
        let expected_distances = brute_force_distances(&setup);
        let (mut grid, body) = SearchGrid::build_grid_and_snake_indices(&setup);
        let floor = DistanceMap::from_start(&mut grid, body[0]);
        for goal in setup.size().cells().filter(|&goal| goal != setup.head()) {
            if floor.get_distance(grid.cell_to_index(goal)) == UNREACHABLE {
                continue;
            }
            let [base_bound, sweep_bound] = [false, true].map(|use_sweep| {
                let mut heuristic = Heuristic::default();
                let goal = grid.cell_to_index(goal);
                heuristic.reset_for_goal(&mut grid, goal);
                if use_sweep {
                    heuristic.exclude_blocks_without_long_cycle(&grid, &mut Budget::default());
                }
                grid.block_snake_cells(&body);
                heuristic.compute_distances_from_head(&mut grid, body[0], 0);
                let estimate = heuristic.estimate_remaining_moves(&mut grid, &body, UNREACHABLE);
                grid.unblock_snake_cells(&body);
                estimate.map_or(UNREACHABLE, |estimate| estimate.moves)
            });
            let moves = expected_distances.get(&goal).copied().unwrap_or(UNREACHABLE);
            assert!(sweep_bound <= moves, "{sweep_bound} > {moves} to {goal} in {setup:?}");
            raised_count += usize::from(sweep_bound > base_bound);
        }
    });
    assert!(raised_count > 100, "too few inputs raise the bound: {raised_count}");
}
