//! Compares route counts and idle walls with brute-force counting.

use std::collections::{BTreeMap, HashMap, HashSet};

use proptest::prelude::{Strategy, prop_oneof};

use super::iter_floor_cells;
use crate::puzzle::{Cell, Puzzle, Setup, Size, TailRule};
use crate::solver::{
    Budget, IdleWalls, RouteCount, compute_wall_removal_effect, count_routes, find_idle_walls,
    find_jointly_removable_walls,
};
use crate::syntax::Dialect;
use crate::testing::{
    PuzzleSpec, SamplePuzzle, WALLED_DIALECTS, WallDistribution, arbitrary_cycle,
    arbitrary_dense_puzzle, arbitrary_puzzle, arbitrary_puzzle_from_specs, check_property,
    list_successors,
};

/// Returns the minimum move count and the number of shortest routes for each cell, by breadth-first
/// search over whole snakes.
fn brute_force_route_counts(setup: &Setup) -> HashMap<Cell, (u32, u64)> {
    let mut counts = HashMap::new();
    let mut visited = HashSet::new();
    let mut layer = BTreeMap::from([(setup.snake().to_vec(), 1)]);
    let mut moves = 0;
    while !layer.is_empty() {
        visited.extend(layer.keys().cloned());
        let mut next_layer = BTreeMap::new();
        for (snake, path_count) in layer {
            let (min_moves, routes) = counts.entry(snake[0]).or_insert((moves, 0));
            if *min_moves == moves {
                *routes += path_count;
            }
            for next in
                list_successors(setup, &snake).into_iter().filter(|next| !visited.contains(next))
            {
                *next_layer.entry(next).or_default() += path_count;
            }
        }
        layer = next_layer;
        moves += 1;
    }
    counts
}

/// Generates a small puzzle of any of the three dialects.
fn arbitrary_small_puzzle() -> impl Strategy<Value = SamplePuzzle> {
    let kattis = PuzzleSpec { sides: 2..=4, ..PuzzleSpec::from_contest_limits(Dialect::Kattis) };
    let rooms = PuzzleSpec {
        dialect: Dialect::Holedox,
        sides: 7..=9,
        lengths: 4..=8,
        walls: WallDistribution::Rooms(1, 3),
    };
    prop_oneof![
        1 => arbitrary_puzzle(kattis),
        4 => arbitrary_dense_puzzle(),
        1 => arbitrary_puzzle(rooms),
    ]
}

fn build_empty_board(side: u16) -> Setup {
    let size = Size { rows: side, cols: side };
    Setup::new(size, Vec::new(), vec![Cell::new(0, 0)], TailRule::Follows).unwrap()
}

#[test]
fn route_count_of_every_goal_matches_brute_force() {
    let mut tied_detour_count = 0;
    check_property(2_500, arbitrary_small_puzzle(), |sample| {
        let setup = &sample.to_setup();
        let expected_counts = brute_force_route_counts(setup);
        for goal in setup.size().cells() {
            let (moves, routes) = expected_counts.get(&goal).copied().unwrap_or_default();
            let count = count_routes(Puzzle { setup, goal }, &mut Budget::default());
            assert_eq!(count, RouteCount::Exactly(routes), "{goal} in {setup:?}");
            tied_detour_count += usize::from(routes > 1 && moves > goal.distance(setup.head()) + 4);
        }
    });
    assert!(tied_detour_count > 2_000, "{tied_detour_count}");
}

#[test]
fn a_count_that_runs_out_of_budget_is_a_lower_bound() {
    let mut nontrivial_bound_count = 0;
    let inputs = (arbitrary_small_puzzle(), arbitrary_cycle(0..1_500_u64));
    check_property(1_500, inputs, |(sample, mut work_limits)| {
        let setup = &sample.to_setup();
        let expected_counts = brute_force_route_counts(setup);
        for goal in iter_floor_cells(setup) {
            let routes = expected_counts.get(&goal).map_or(0, |&(_, routes)| routes);
            match count_routes(
                Puzzle { setup, goal },
                &mut Budget::new(work_limits.next().unwrap()),
            ) {
                RouteCount::Exactly(count) => assert_eq!(count, routes, "{goal} in {setup:?}"),
                RouteCount::AtLeast(count) => {
                    assert!(count <= routes, "{goal} in {setup:?}");
                    nontrivial_bound_count += usize::from(count > 1);
                }
            }
        }
    });
    assert!(nontrivial_bound_count > 100, "{nontrivial_bound_count}");
}

#[test]
fn narrow_search_gives_a_large_valid_lower_bound() {
    let mut large_bound_count = 0;
    let walls = WallDistribution::Scattered(0.1);
    let spec = PuzzleSpec { dialect: Dialect::Grid, sides: 14..=14, lengths: 20..=20, walls };
    check_property(40, arbitrary_puzzle(spec), |sample| {
        let setup = &sample.to_setup();
        for &goal in setup.snake().iter().skip(1).take(2) {
            let puzzle = Puzzle { setup, goal };
            let mut large_budget = Budget::new(3_000_000);
            let RouteCount::Exactly(routes) = count_routes(puzzle, &mut large_budget) else {
                continue;
            };
            let insufficient_work = (3_000_000 - large_budget.remaining_work()) / 2;
            if let RouteCount::AtLeast(count) =
                count_routes(puzzle, &mut Budget::new(insufficient_work))
            {
                assert!(count <= routes, "{puzzle:?}");
                large_bound_count += usize::from(count > 10);
            }
        }
    });
    assert!(large_bound_count > 5, "{large_bound_count}");
}

#[test]
fn empty_board_has_a_binomial_route_count_up_to_the_limit() {
    let mut routes: u128 = 1;
    for steps in 1..=40 {
        routes = routes * (4 * u128::from(steps) - 2) / u128::from(steps);
        let puzzle = Puzzle { setup: &build_empty_board(steps + 1), goal: Cell::new(steps, steps) };
        let expected = match u64::try_from(routes) {
            Ok(routes @ ..=RouteCount::MAX) => RouteCount::Exactly(routes),
            _ => RouteCount::AtLeast(RouteCount::MAX),
        };
        assert_eq!(count_routes(puzzle, &mut Budget::new(100_000)), expected);
    }
}

#[test]
fn wall_effects_match_brute_force() {
    let mut idle_wall_count = 0;
    let mut route_only_change_count = 0;
    let inputs = (arbitrary_small_puzzle(), arbitrary_cycle(0..1_000_u64), 0..3_000_u64);
    check_property(500, inputs, |(sample, mut work_limits, work_limit)| {
        let setup = &sample.to_setup();
        let goal = sample.goal;
        let puzzle = Puzzle { setup, goal };
        let baseline = brute_force_route_counts(setup).get(&goal).copied();
        let mut idle = Vec::new();
        for &wall in setup.walls() {
            let without_wall =
                brute_force_route_counts(&setup.without_wall(wall)).get(&goal).copied();
            let effect = compute_wall_removal_effect(puzzle, wall, &mut Budget::default());
            let (moves, routes) = without_wall.unzip();
            assert_eq!(
                (effect.verdict.answer(), effect.routes, effect.is_idle),
                (
                    Some(moves),
                    RouteCount::Exactly(routes.unwrap_or(0)),
                    Some(without_wall == baseline)
                ),
                "{wall} in {puzzle:?}"
            );
            let limited_result = compute_wall_removal_effect(
                puzzle,
                wall,
                &mut Budget::new(work_limits.next().unwrap()),
            );
            assert!(
                [None, effect.is_idle].contains(&limited_result.is_idle),
                "{wall} in {puzzle:?}"
            );
            idle.extend((without_wall == baseline).then_some(wall));
            route_only_change_count +=
                usize::from(without_wall != baseline && moves == baseline.unzip().0);
        }
        idle.sort_unstable();
        idle_wall_count += idle.len();
        let limited_result = find_idle_walls(puzzle, &mut Budget::new(work_limit));
        assert!(limited_result.walls.iter().all(|wall| idle.contains(wall)), "{puzzle:?}");
        assert!(!limited_result.is_complete || limited_result.walls == idle, "{puzzle:?}");
        let expected = IdleWalls { walls: idle, is_complete: true };
        assert_eq!(find_idle_walls(puzzle, &mut Budget::default()), expected, "{puzzle:?}");
    });
    assert!(
        idle_wall_count > 1_000 && route_only_change_count > 50,
        "{idle_wall_count} and {route_only_change_count}"
    );
}

#[test]
fn removing_idle_walls_keeps_the_routes_and_leaves_none() {
    let mut retained_idle_count = 0;
    let specs = WALLED_DIALECTS.map(|dialect| PuzzleSpec {
        dialect,
        sides: 3..=5,
        lengths: 1..=6,
        walls: WallDistribution::Scattered(0.6),
    });
    let inputs = (arbitrary_puzzle_from_specs(specs.to_vec()), 0..3_000_u64);
    check_property(600, inputs, |(sample, work_limit)| {
        let puzzle = Puzzle { setup: &sample.to_setup(), goal: sample.goal };
        let brute_force_answer =
            |setup: &Setup| brute_force_route_counts(setup).get(&sample.goal).copied();
        let expected = brute_force_answer(puzzle.setup);
        for work in [Budget::DEFAULT, work_limit] {
            let removed = find_jointly_removable_walls(puzzle, &mut Budget::new(work));
            let remove_wall = |setup: Setup, &wall| setup.without_wall(wall);
            let remaining = removed.walls.iter().fold(puzzle.setup.clone(), remove_wall);
            assert_eq!(brute_force_answer(&remaining), expected, "{puzzle:?}");
            assert!(removed.is_complete || work < Budget::DEFAULT);
            if removed.is_complete {
                let affects_answer =
                    |&wall: &Cell| brute_force_answer(&remaining.without_wall(wall)) != expected;
                assert!(remaining.walls().iter().all(affects_answer), "{puzzle:?}");
                let idle = find_idle_walls(puzzle, &mut Budget::default()).walls;
                retained_idle_count += idle.len() - removed.walls.len();
            }
        }
    });
    assert!(retained_idle_count > 50, "{retained_idle_count}");
}

#[test]
fn walls_are_classified_even_if_the_route_count_overflows() {
    let board = build_empty_board(60);
    let on_route = Cell::new(20, 20);
    let off_route = Cell::new(55, 3);
    let walls = vec![on_route, off_route];
    let setup = &Setup::new(board.size(), walls, board.snake().to_vec(), board.rule()).unwrap();
    let puzzle = Puzzle { setup, goal: Cell::new(50, 50) };
    let is_idle = |wall| compute_wall_removal_effect(puzzle, wall, &mut Budget::default()).is_idle;
    assert_eq!([on_route, off_route].map(is_idle), [Some(false), Some(true)]);
    assert_eq!(find_idle_walls(puzzle, &mut Budget::default()).walls, [off_route]);
}
