//! Each guarantee is checked independently of the generator, by plain search where possible.

use crate::puzzle::Limits;
use std::collections::{HashMap, HashSet};

use proptest::prelude::any;
use proptest::sample::select;

use super::{
    Difficulty, GeneratedLevel, MAX_SUITE_TESTS, PackRequest, generate_level_pack,
    generate_single_level, generate_suite,
};
use crate::mistakes::{Mistake, find_mistakes_exposed_by_puzzle};
use crate::puzzle::{Puzzle, Size};
use crate::solver::{Budget, Obstacle};
use crate::syntax::Dialect;
use crate::testing::{brute_force_distances, check_property, list_successors};

fn build_request(dialect: Dialect, difficulty: Difficulty) -> PackRequest {
    let limits = Limits { rows: 3..=5, cols: 4..=5, lengths: 3..=7 };
    PackRequest { dialect, limits, count: 3, difficulty, unique: false, catches: None }
}

/// Returns the minimum move count and the number of routes of that length.
fn count_shortest_routes(Puzzle { setup, goal }: Puzzle) -> Option<(u32, u64)> {
    let min_moves = *brute_force_distances(setup).get(&goal)?;
    let mut route_counts = HashMap::from([(setup.snake().to_vec(), 1)]);
    for _ in 0..min_moves {
        for (snake, count) in std::mem::take(&mut route_counts) {
            for next in list_successors(setup, &snake) {
                *route_counts.entry(next).or_default() += count;
            }
        }
    }
    Some((
        min_moves,
        route_counts
            .iter()
            .filter(|(snake, _)| snake[0] == goal)
            .map(|(_, route_counts)| route_counts)
            .sum(),
    ))
}

/// Generates a pack, and asserts the invariants of every pack.
fn generate_checked_pack(request: &PackRequest, seed: u64) -> Vec<GeneratedLevel> {
    let levels = generate_level_pack(request, seed, &|_| {}).unwrap();
    let distinct: HashSet<_> = levels.iter().map(|level| &level.puzzle).collect();
    assert_eq!((levels.len(), distinct.len()), (request.count as usize, levels.len()));
    assert!(levels.is_sorted_by_key(|level| level.moves));
    for GeneratedLevel { puzzle, moves } in &levels {
        let setup = &puzzle.setup;
        let Limits { rows, cols, lengths } = &request.limits;
        assert!(
            rows.contains(&setup.size().rows.into()) && cols.contains(&setup.size().cols.into())
        );
        assert!(lengths.contains(&(setup.snake().len() as u32)));
        let routes = count_shortest_routes(puzzle.as_puzzle());
        assert_eq!(routes.map(|(min_moves, _)| min_moves), *moves);
        assert!(!request.unique || matches!(routes, Some((_, 1))));
        for &wall in setup.walls() {
            let without_wall = Puzzle { setup: &setup.without_wall(wall), goal: puzzle.goal };
            assert_ne!(
                count_shortest_routes(without_wall),
                routes,
                "the wall at {wall} is redundant"
            );
        }
    }
    levels
}

#[test]
fn moves_are_spread_evenly() {
    check_property(
        12,
        (select(&Dialect::ALL), any::<bool>(), any::<u64>()),
        |(dialect, unique, seed)| {
            let request =
                PackRequest { unique, ..build_request(dialect, Difficulty::Moves(2..=6)) };
            let moves: Vec<_> =
                generate_checked_pack(&request, seed).iter().map(|level| level.moves).collect();
            assert_eq!(moves, [Some(2), Some(4), Some(6)]);
        },
    );
}

#[test]
fn unsolvable_levels_are_not_just_walled_off() {
    check_property(12, (select(&Dialect::ALL), any::<u64>()), |(dialect, seed)| {
        for GeneratedLevel { puzzle, moves } in
            generate_checked_pack(&build_request(dialect, Difficulty::Unsolvable), seed)
        {
            assert_eq!(moves, None);
            assert!(!matches!(
                Obstacle::from_puzzle(puzzle.as_puzzle()),
                Obstacle::WalledOff { .. }
            ));
        }
    });
}

#[test]
fn each_mistake_can_be_requested() {
    for dialect in Dialect::ALL {
        for mistake in Mistake::list_catchable(dialect) {
            let limits = Limits { rows: 1..=4, cols: 1..=7, ..dialect.limits().clone() };
            let base_request = build_request(dialect, Difficulty::Any);
            let request = PackRequest { limits, count: 1, catches: Some(mistake), ..base_request };
            for GeneratedLevel { puzzle, .. } in generate_checked_pack(&request, 0) {
                let caught = find_mistakes_exposed_by_puzzle(
                    dialect,
                    puzzle.as_puzzle(),
                    &mut Budget::default(),
                )
                .caught;
                assert!(caught.contains(&mistake), "{dialect} {mistake}");
            }
        }
    }
}

#[test]
fn the_hardest_level_takes_more_moves_than_it_has_cells_unless_its_route_is_unique() {
    let limits = Limits { rows: 6..=6, cols: 6..=6, lengths: 4..=4 };
    let hardest =
        PackRequest { limits, count: 1, ..build_request(Dialect::Grid, Difficulty::Hardest) };
    assert!(generate_checked_pack(&hardest, 0)[0].moves > Some(36));
    assert!(generate_checked_pack(&PackRequest { unique: true, ..hardest }, 0)[0].moves > Some(18));
}

#[test]
fn a_board_with_few_levels_gives_them_all_and_no_more() {
    let limits = Limits { rows: 1..=1, cols: 5..=5, lengths: 3..=3 };
    // There are six, of which each is the mirror image of another.
    let exhaustive =
        PackRequest { limits, count: 3, ..build_request(Dialect::Grid, Difficulty::Any) };
    generate_checked_pack(&exhaustive, 0);
    let message = generate_level_pack(&PackRequest { count: 4, ..exhaustive }, 0, &|_| {})
        .unwrap_err()
        .to_string();
    assert_eq!(message, "found no pack of 4 levels; the search ran out after 3 different levels");
}

#[test]
fn a_single_level_is_within_contest_limits_and_takes_at_least_8_moves() {
    check_property(9, (select(&Dialect::ALL), any::<u64>()), |(dialect, seed)| {
        let level = generate_single_level(dialect, seed);
        assert!(
            dialect.limits().allows_size_and_max_length(&level.puzzle.setup)
                && level.moves >= Some(8)
        );
        assert_eq!(GeneratedLevel::from_solving_puzzle(level.puzzle.clone()), level);
    });
}

#[test]
fn a_suite_covers_the_limits_the_obstacles_and_the_mistakes() {
    for dialect in Dialect::ALL {
        let tests = generate_suite(dialect, 2, &|_| {}).map(Result::unwrap);
        let levels: Vec<GeneratedLevel> = tests.flat_map(|test| test.levels).collect();
        assert!(levels.len() <= MAX_SUITE_TESTS);

        let limits = dialect.limits();
        let side = limits.max_board_size().rows;
        let setups = || levels.iter().map(|level| &level.puzzle.setup);
        for (rows, cols) in [(1, side), (side, 1), (side / 3, side), (side, side / 3), (side, side)]
        {
            assert!(setups().any(|setup| setup.size() == Size { rows, cols }));
        }
        for length in &[limits.min_snake_length(), limits.max_snake_length()] {
            assert!(setups().any(|setup| setup.snake().len() == *length));
        }
        assert!(levels.iter().any(|level| level.moves == Some(1)));

        let unsolvable = levels.iter().filter(|level| level.moves.is_none());
        let obstacles: HashSet<_> = unsolvable
            .map(|level| std::mem::discriminant(&Obstacle::from_puzzle(level.puzzle.as_puzzle())))
            .collect();
        assert_eq!(obstacles.len(), if dialect.rules().has_walls { 3 } else { 2 });

        let find_catches = |level: &GeneratedLevel| {
            find_mistakes_exposed_by_puzzle(
                dialect,
                level.puzzle.as_puzzle(),
                &mut Budget::default(),
            )
        };
        let caught: Vec<Mistake> =
            levels.iter().flat_map(|level| find_catches(level).caught).collect();
        for mistake in Mistake::list_catchable(dialect) {
            let catch_count = caught.iter().filter(|&&other| other == mistake).count();
            assert!(catch_count >= 3, "{catch_count} {dialect} tests catch {mistake}");
        }
    }
}
