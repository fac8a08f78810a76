//! Compares the solver's results with brute-force search.

mod bounds;
mod cycles;
mod flood;
mod routes;

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use proptest::prelude::any;
use proptest::sample::{Index, select};

use super::bfs::UNREACHABLE;
use super::*;
use crate::puzzle::{Cell, Puzzle, Setup, Size};
use crate::syntax::Dialect;
use crate::testing::{
    PuzzleSpec, WALLED_DIALECTS, WallDistribution, arbitrary_cycle, arbitrary_dense_puzzle,
    arbitrary_puzzle_from_specs, brute_force_distances, check_property, list_successors,
};

fn iter_floor_cells(setup: &Setup) -> impl Iterator<Item = Cell> {
    setup.size().cells().filter(|cell| !setup.walls().contains(cell))
}

fn assert_matches_brute_force(setup: &Setup) {
    let expected_distances = brute_force_distances(setup);
    for goal in iter_floor_cells(setup) {
        let puzzle = Puzzle { setup, goal };
        let verdict = solve(puzzle, &mut Budget::default());
        assert_eq!(verdict.answer(), Some(expected_distances.get(&goal).copied()), "{puzzle:?}");
        if let Verdict::Solved(route) = verdict {
            assert!(puzzle.is_solved_by(&route), "{route} in {puzzle:?}");
        }
    }
}

#[test]
fn every_goal_on_a_dense_board_matches_brute_force() {
    check_property(4_000, arbitrary_dense_puzzle(), |sample| {
        assert_matches_brute_force(&sample.to_setup())
    });
}

#[test]
fn every_goal_in_a_maze_matches_brute_force() {
    let build_specs = |dialect| {
        [WallDistribution::Rooms(1, 3), WallDistribution::Rooms(2, 4)].map(|walls| PuzzleSpec {
            dialect,
            sides: 7..=10,
            lengths: 5..=10,
            walls,
        })
    };
    let mazes = arbitrary_puzzle_from_specs(WALLED_DIALECTS.map(build_specs).concat());
    check_property(250, mazes, |sample| assert_matches_brute_force(&sample.to_setup()));
}

/// Translates `setup` onto a larger board that is otherwise wall, so that it overlaps or touches
/// the tile boundaries at row and column 16. `overlap` selects the number of rows and of columns
/// before those boundaries, and `padding` is added at the bottom and the right.
fn translate_across_tiles(setup: &Setup, overlap: [Index; 2], padding: Size) -> Setup {
    let Size { rows, cols } = setup.size();
    let row_offset = 16 - overlap[0].index(usize::from(rows) + 1) as u16;
    let col_offset = 16 - overlap[1].index(usize::from(cols) + 1) as u16;
    let translate = |cell: Cell| Cell::new(cell.row + row_offset, cell.col + col_offset);
    let size =
        Size { rows: rows + row_offset + padding.rows, cols: cols + col_offset + padding.cols };
    let floor: HashSet<Cell> = iter_floor_cells(setup).map(translate).collect();
    let walls = size.cells().filter(|cell| !floor.contains(cell)).collect();
    Setup::new(size, walls, setup.snake().iter().copied().map(translate).collect(), setup.rule())
        .unwrap()
}

#[test]
fn tile_boundaries_do_not_affect_move_counts() {
    // A wide board has too many tiles for each layer to scan all of them.
    let inputs = (arbitrary_dense_puzzle(), any::<[Index; 2]>(), 0..2_u16, select(&[0, 1, 50]));
    check_property(600, inputs, |(sample, overlap, rows, cols)| {
        assert_matches_brute_force(&translate_across_tiles(
            &sample.to_setup(),
            overlap,
            Size { rows, cols },
        ));
    });
}

#[test]
fn small_budget_gives_valid_bounds_or_the_same_verdict() {
    let mut undecided_count = 0;
    let inputs = (arbitrary_dense_puzzle(), arbitrary_cycle(0..150_u64));
    check_property(5_000, inputs, |(sample, mut work_limits)| {
        let setup = sample.to_setup();
        let expected_distances = brute_force_distances(&setup);
        for goal in iter_floor_cells(&setup) {
            let puzzle = Puzzle { setup: &setup, goal };
            let moves = expected_distances.get(&goal).copied();
            match solve(puzzle, &mut Budget::new(work_limits.next().unwrap())) {
                Verdict::Undecided { at_least, best } => {
                    undecided_count += 1;
                    assert!(at_least <= moves.unwrap_or(UNREACHABLE), "{puzzle:?}");
                    assert!(
                        best.is_none_or(
                            |best| puzzle.is_solved_by(&best) && best.moves() > at_least
                        )
                    );
                }
                decided => assert_eq!(decided, solve(puzzle, &mut Budget::default())),
            }
        }
    });
    assert!(undecided_count > 500);
}

#[test]
fn cancelled_search_gives_no_incorrect_answer() {
    let mut cancelled_count = 0;
    check_property(300, arbitrary_dense_puzzle(), |sample| {
        let cancelled = AtomicBool::new(true);
        let puzzle = Puzzle { setup: &sample.to_setup(), goal: sample.goal };
        match solve(puzzle, &mut Budget::default().until(&cancelled)).answer() {
            Some(moves) => {
                assert_eq!(moves, brute_force_distances(puzzle.setup).get(&sample.goal).copied())
            }
            None => cancelled_count += 1,
        }
    });
    assert!(cancelled_count > 5);
}

#[test]
fn reach_map_is_exact_or_undecided() {
    let mut undecided_count = 0;
    let inputs = (arbitrary_dense_puzzle(), 0..3_000_u64);
    check_property(3_000, inputs, |(sample, work_limit)| {
        let setup = sample.to_setup();
        let expected_distances = brute_force_distances(&setup);
        let maps = [Budget::default(), Budget::new(work_limit)]
            .map(|mut budget| ReachabilityMap::from_setup(&setup, &mut budget));
        for cell in setup.size().cells() {
            let expected = expected_distances
                .get(&cell)
                .map_or(Reachability::Unreachable, |&moves| Reachability::Moves(moves));
            assert_eq!(maps[0].get_reachability(cell), expected, "{cell} in {setup:?}");
            assert!(
                [expected, Reachability::Undecided].contains(&maps[1].get_reachability(cell)),
                "{cell} in {setup:?}"
            );
            undecided_count +=
                usize::from(maps[1].get_reachability(cell) == Reachability::Undecided);
        }
    });
    assert!(undecided_count > 100);
}

#[test]
fn obstacles_and_openings_match_brute_force() {
    let mut obstacle_kinds = HashSet::new();
    check_property(2_500, arbitrary_dense_puzzle(), |sample| {
        let setup = &sample.to_setup();
        let goal = sample.goal;
        if brute_force_distances(setup).contains_key(&goal) {
            return;
        }
        let build_head_only_setup = |walls: &[Cell]| {
            Setup::new(setup.size(), walls.to_vec(), vec![setup.head()], setup.rule()).unwrap()
        };
        let obstacle = Obstacle::from_puzzle(Puzzle { setup, goal });
        obstacle_kinds.insert(std::mem::discriminant(&obstacle));
        assert_eq!(
            brute_force_distances(&build_head_only_setup(setup.walls())).contains_key(&goal),
            !matches!(obstacle, Obstacle::WalledOff { .. })
        );
        match &obstacle {
            Obstacle::WalledOff { walls } => {
                assert!(!brute_force_distances(&build_head_only_setup(walls)).contains_key(&goal))
            }
            Obstacle::Trapped { moves, .. } => {
                let expand_layer = |snakes: &Vec<Vec<Cell>>| {
                    Some(snakes.iter().flat_map(|snake| list_successors(setup, snake)).collect())
                };
                let layers =
                    std::iter::successors(Some(vec![setup.snake().to_vec()]), expand_layer);
                assert_eq!(
                    layers.take(200).take_while(|snakes| !snakes.is_empty()).count() as u32,
                    moves + 1,
                    "{setup:?}"
                );
            }
            Obstacle::NoRoom { .. } => assert!(
                setup.snake()[1..]
                    .iter()
                    .all(|cell| !brute_force_distances(setup).contains_key(cell))
            ),
        }
        let find_opening = |&wall: &Cell| {
            Some(WallOpening {
                moves: *brute_force_distances(&setup.without_wall(wall)).get(&goal)?,
                wall,
            })
        };
        let mut expected: Vec<WallOpening> =
            setup.walls().iter().filter_map(find_opening).collect();
        expected.sort();
        assert_eq!(
            find_solving_wall_removals(Puzzle { setup, goal }, &mut Budget::default()),
            expected,
            "{goal} in {setup:?}"
        );
    });
    assert_eq!(obstacle_kinds.len(), 3);
}

#[test]
fn routes_of_long_snakes_replay() {
    let mut solved_count = 0;
    let specs = [WallDistribution::Scattered(0.2), WallDistribution::Rooms(7, 12)].map(|walls| {
        PuzzleSpec { dialect: Dialect::Holedox, sides: 30..=70, lengths: 50..=400, walls }
    });
    let puzzles = arbitrary_puzzle_from_specs(specs.to_vec());
    check_property(60, puzzles, |sample| {
        let puzzle = Puzzle { setup: &sample.to_setup(), goal: sample.goal };
        if let Verdict::Solved(route) = solve(puzzle, &mut Budget::new(2_000_000)) {
            assert!(puzzle.is_solved_by(&route));
            solved_count += 1;
        }
    });
    assert!(solved_count >= 15);
}
