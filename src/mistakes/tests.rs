//! Compares the models with a plain BFS that implements each mistake directly.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;
use proptest::prelude::any;
use proptest::sample::select;

use super::merging::list_direction_orders;
use super::{Mistake, MistakeSimulator, find_mistakes_exposed_by_puzzle};
use crate::puzzle::{Cell, Direction, Puzzle, Setup, Size, TailRule};
use crate::solver::Budget;
use crate::syntax::answers::to_judge_answer;
use crate::syntax::{Dialect, Section};
use crate::testing::{PuzzleSpec, check_property};

fn run_faulty_search(
    dialect: Dialect,
    Puzzle { setup, goal }: Puzzle,
    mistake: Option<Mistake>,
    order: [Direction; 4],
) -> i64 {
    let size = setup.size();
    let has_mistake = |candidate| mistake == Some(candidate);
    let mut start = setup.snake().to_vec();
    if has_mistake(Mistake::ShortSnake) && start.len() == dialect.limits().max_snake_length() {
        start.pop();
    }
    let tail_blocks = (setup.rule() == TailRule::Blocks) != has_mistake(Mistake::TailRule);
    let collides = |snake: &[Cell], head: Cell| match mistake {
        Some(Mistake::NoBody) => false,
        Some(Mistake::FrozenBody) => start.contains(&head),
        Some(Mistake::Neck) if snake.len() == 2 => false,
        _ if tail_blocks => snake.contains(&head),
        _ => snake[..snake.len() - 1].contains(&head) || snake.get(1) == Some(&head),
    };
    let build_key = |snake: &[Cell]| -> Vec<u16> {
        let stride = if has_mistake(Mistake::RowStride) { size.rows } else { size.cols };
        let key_length = match mistake {
            Some(Mistake::NoBody | Mistake::FrozenBody | Mistake::HeadOnly) => 1,
            Some(Mistake::HeadAndNeck) => 2,
            _ => snake.len(),
        };
        snake.iter().take(key_length).map(|cell| cell.row * stride + cell.col).collect()
    };
    if start[0] == goal {
        return to_judge_answer(dialect, Some(0));
    }
    let mut visited = HashSet::from([build_key(&start)]);
    let mut queue = VecDeque::from([(start.clone(), 0)]);
    while let Some((snake, moves)) = queue.pop_front() {
        if has_mistake(Mistake::MoveCap) && moves as usize == size.area() {
            break;
        }
        for head in order.map(|direction| snake[0].step(direction)) {
            let is_floor = size.contains(head) && !setup.walls().contains(&head);
            let is_legal = is_floor && !collides(&snake, head);
            if head == goal && (is_legal || has_mistake(Mistake::GoalFirst)) {
                return to_judge_answer(dialect, Some(moves + 1));
            }
            let next = [&[head], &snake[..snake.len() - 1]].concat();
            if is_legal && visited.insert(build_key(&next)) {
                queue.push_back((next, moves + 1));
            }
        }
    }
    to_judge_answer(dialect, None)
}

fn assert_models_agree(dialect: Dialect, puzzle: Puzzle) -> Vec<Mistake> {
    let expected = run_faulty_search(dialect, puzzle, None, Direction::ALL);
    let simulator = MistakeSimulator::new(dialect, puzzle, &mut Budget::default()).unwrap();
    let mut caught = Vec::new();
    for mistake in Mistake::ALL {
        let outputs: HashSet<i64> = list_direction_orders()
            .map(|order| run_faulty_search(dialect, puzzle, Some(mistake), order))
            .collect();
        for &output in &outputs {
            let may_print =
                simulator.may_mistake_produce_output(mistake, output, &mut Budget::default());
            assert_eq!(may_print, Ok(true), "{mistake}: {output}\n{}", dialect.print(puzzle));
        }
        if !outputs.contains(&expected) {
            caught.push(mistake);
        }
    }
    let actual = find_mistakes_exposed_by_puzzle(dialect, puzzle, &mut Budget::default());
    assert_eq!(
        (&actual.caught, &actual.undecided),
        (&caught, &vec![]),
        "{}",
        dialect.print(puzzle)
    );
    caught
}

#[test]
fn direction_orders_are_distinct() {
    assert_eq!(list_direction_orders().collect::<HashSet<_>>().len(), 24);
}

#[test]
fn random_puzzles_catch_what_the_wrong_searches_get_wrong() {
    check_property(400, (select(&Dialect::ALL), any::<u64>()), |(dialect, seed)| {
        let recipe = PuzzleSpec { sides: 1..=5, ..PuzzleSpec::from_contest_limits(dialect) };
        let generated = recipe.sample_puzzle(&mut Rng::with_seed(seed));
        assert_models_agree(dialect, Puzzle { setup: &generated.to_setup(), goal: generated.goal });
    });
}

/// On a low board the wrong stride makes many states collide, also with the starting one.
#[test]
fn low_boards_catch_a_wrong_stride_when_the_wrong_search_does() {
    let inputs = (select(&Dialect::ALL), 2..=3u16, 4..=9u16, 1..=5usize, any::<u64>());
    check_property(3_000, inputs, |(dialect, rows, cols, length, seed)| {
        let size = Size { rows, cols };
        let owned_puzzle = crate::generate::random::sample_puzzle(
            dialect,
            size,
            length,
            &mut Rng::with_seed(seed),
        );
        let puzzle = owned_puzzle.as_puzzle();
        let mistake = Mistake::RowStride;
        let expected = run_faulty_search(dialect, puzzle, None, Direction::ALL);
        let is_wrong = |order| run_faulty_search(dialect, puzzle, Some(mistake), order) != expected;
        let simulator = MistakeSimulator::new(dialect, puzzle, &mut Budget::default()).unwrap();
        assert_eq!(
            simulator.catches_mistake(mistake, &mut Budget::default()),
            Ok(list_direction_orders().all(is_wrong))
        );
    });
}

#[test]
fn a_wrong_stride_can_take_a_later_snake_for_the_starting_one() {
    let section = Section::parse("2 6\n.....@\n321###\n", Dialect::Grid, true);
    let caught = assert_models_agree(Dialect::Grid, section.as_puzzle().unwrap());
    assert!(caught.contains(&Mistake::RowStride));
}

/// Random puzzles seldom catch the rarer mistakes, so these are made to.
#[test]
fn the_small_tests_of_a_suite_catch_what_the_wrong_searches_get_wrong() {
    for dialect in Dialect::ALL {
        let tests = crate::generate::generate_suite(dialect, 1, &|_| {}).map(Result::unwrap);
        let mut caught = HashSet::new();
        for puzzle in tests.flat_map(|test| test.levels).map(|level| level.puzzle) {
            if puzzle.setup.size().area() <= 36 {
                caught.extend(assert_models_agree(dialect, puzzle.as_puzzle()));
            }
        }
        assert_eq!(caught, HashSet::from_iter(Mistake::list_catchable(dialect)), "{dialect}");
    }
}

#[test]
fn a_partial_budget_gives_only_proven_results() {
    let section = Section::parse("3 6\n@321..\n####..\n......\n", Dialect::Grid, true);
    let puzzle = section.as_puzzle().unwrap();
    let proven = find_mistakes_exposed_by_puzzle(Dialect::Grid, puzzle, &mut Budget::default());
    assert!(proven.caught.contains(&Mistake::HeadOnly) && proven.undecided.is_empty());
    assert!(
        !find_mistakes_exposed_by_puzzle(Dialect::Grid, puzzle, &mut Budget::new(0))
            .undecided
            .is_empty()
    );
    for work in (0..20_000).step_by(50) {
        let partial =
            find_mistakes_exposed_by_puzzle(Dialect::Grid, puzzle, &mut Budget::new(work));
        for mistake in Mistake::ALL.iter().filter(|mistake| !partial.undecided.contains(mistake)) {
            assert_eq!(partial.caught.contains(mistake), proven.caught.contains(mistake));
        }
    }
}

/// A route that is longer than its board has cells needs a cramped board.
#[test]
fn no_cramped_board_without_walls_catches_a_move_cap() {
    fn check_all_snakes(size: Size, snake: &mut Vec<Cell>) {
        let setup = Setup::new(size, Vec::new(), snake.clone(), TailRule::Follows).unwrap();
        for goal in size.cells().filter(|cell| !snake.contains(cell)) {
            let puzzle = Puzzle { setup: &setup, goal };
            let simulator =
                MistakeSimulator::new(Dialect::Kattis, puzzle, &mut Budget::default()).unwrap();
            assert_eq!(
                simulator.catches_mistake(Mistake::MoveCap, &mut Budget::default()),
                Ok(false)
            );
        }
        for next in snake[snake.len() - 1].neighbours() {
            if snake.len() < 16 && size.contains(next) && !snake.contains(&next) {
                snake.push(next);
                check_all_snakes(size, snake);
                snake.pop();
            }
        }
    }
    let sizes = (1..=4).flat_map(|rows| (rows..=10).map(move |cols| Size { rows, cols }));
    for size in sizes.filter(|size| size.area() <= 18) {
        for head in size.cells() {
            check_all_snakes(size, &mut vec![head]);
        }
    }
}
