//! Tests of the bit-parallel flood fill, and the regions that it fills.

use crate::puzzle::{Cell, Puzzle, Setup, Size, TailRule};
use crate::solver::bfs::{DistanceMap, UNREACHABLE};
use crate::solver::bitboard::Bitboard;
use crate::solver::grid::SearchGrid;
use crate::solver::{Budget, Verdict, obstacle, region, solve};
use crate::syntax::Dialect;
use crate::testing::{
    PuzzleSpec, WallDistribution, arbitrary_cycle, arbitrary_puzzle, check_property,
};

#[test]
fn the_bitboard_reaches_each_cell_on_the_layer_of_its_distance() {
    let mut board = Bitboard::default();
    let walls = WallDistribution::Scattered(0.45);
    let spec = PuzzleSpec { dialect: Dialect::Grid, sides: 1..=50, lengths: 1..=1, walls };
    let inputs = (arbitrary_puzzle(spec), arbitrary_cycle(proptest::bool::ANY));
    check_property(300, inputs, |(sample, mut should_count)| {
        let setup = sample.to_setup();
        let (mut grid, snake) = SearchGrid::build_grid_and_snake_indices(&setup);
        let distances = DistanceMap::from_start(&mut grid, snake[0]);
        let get_distance = |cell| distances.get_distance(grid.cell_to_index(cell));
        board.load_setup(&setup);
        board.start_search(setup.head());
        for layer in 0.. {
            let mut reached_count = 0;
            for cell in setup.size().cells() {
                assert_eq!(
                    board.is_reached(board.cell_to_bit_position(cell)),
                    get_distance(cell) <= layer
                );
                reached_count += usize::from(get_distance(cell) <= layer);
                if get_distance(cell) == layer && layer > 0 {
                    let (parent, direction) = board.get_bfs_parent_and_direction(cell);
                    assert_eq!((get_distance(parent), parent.step(direction)), (layer - 1, cell));
                }
            }
            if should_count.next().unwrap() {
                assert_eq!(board.count_reached(), reached_count, "{setup:?}");
            }
            if !board.expand_bfs_layer() {
                assert_eq!(board.count_reached(), distances.reached_cell_count(), "{setup:?}");
                break;
            }
        }
    });
}

#[test]
fn separating_walls_surround_the_smaller_region() {
    let mut separated_count = 0;
    let mut enclosed_count = 0;
    let walls = WallDistribution::Scattered(0.6);
    let spec = PuzzleSpec { dialect: Dialect::Grid, sides: 1..=50, lengths: 1..=1, walls };
    check_property(2_500, arbitrary_puzzle(spec), |sample| {
        let puzzle = Puzzle { setup: &sample.to_setup(), goal: sample.goal };
        let (mut grid, snake) = SearchGrid::build_grid_and_snake_indices(puzzle.setup);
        let goal = grid.cell_to_index(puzzle.goal);
        let regions = [goal, snake[0]].map(|start| DistanceMap::from_start(&mut grid, start));
        let expected = (regions[1].get_distance(goal) == UNREACHABLE).then(|| {
            let smaller =
                regions.iter().min_by_key(|distances| distances.reached_cell_count()).unwrap();
            obstacle::filter_cells_adjacent_to_region(&grid, smaller, puzzle.setup.walls())
        });
        assert_eq!(region::find_separating_walls(puzzle), expected, "{puzzle:?}");
        separated_count += usize::from(expected.is_some());
        if region::is_goal_enclosed(&mut Bitboard::default(), puzzle) {
            assert!(expected.is_some(), "{puzzle:?}");
            enclosed_count += 1;
        }
    });
    assert!(separated_count > 300 && enclosed_count > 30, "{separated_count} and {enclosed_count}");
}

#[test]
fn enclosed_goal_on_a_large_board_needs_a_small_budget() {
    let size = Size { rows: 1_000, cols: 1_000 };
    let walls = vec![Cell::new(0, 1), Cell::new(1, 0)];
    let setup = &Setup::new(size, walls, vec![Cell::new(500, 500)], TailRule::Blocks).unwrap();
    let mut budget = Budget::new(20_000);
    assert_eq!(solve(Puzzle { setup, goal: Cell::new(0, 0) }, &mut budget), Verdict::Unsolvable);
    assert!(!budget.is_spent());
}
