//! Tests of the movement rules and of setup validation.

use proptest::collection::vec;
use proptest::sample::select;

use super::*;
use crate::testing::{arbitrary_dense_puzzle, check_property, list_successors};

#[test]
fn setup_rejects_a_board_above_the_max_area() {
    let find_flaws = |rows, cols| {
        Setup::new(Size { rows, cols }, Vec::new(), vec![Cell::new(0, 0)], TailRule::Follows).err()
    };
    assert_eq!(find_flaws(8_192, 16_384), None);
    assert_eq!(find_flaws(8_193, 16_384), Some(vec![Flaw::TooLarge]));
    assert_eq!(find_flaws(u16::MAX, u16::MAX), Some(vec![Flaw::TooLarge]));
}

#[test]
fn game_accepts_exactly_the_legal_moves() {
    let inputs = (arbitrary_dense_puzzle(), vec(select(&Direction::ALL), 0..=60));
    check_property(1_000, inputs, |(sample, directions)| {
        let setup = sample.to_setup();
        let mut game = GameState::new(&setup);
        let mut route = Route::default();
        let mut snake = setup.snake().to_vec();
        for direction in directions {
            let head = snake[0].step(direction);
            let successor =
                list_successors(&setup, &snake).into_iter().find(|next| next[0] == head);
            route.0.push(direction);
            assert_eq!(
                game.apply_move(direction).is_ok(),
                successor.is_some(),
                "{route} in {setup:?}"
            );
            assert_eq!(setup.replay(&route), successor, "{route} in {setup:?}");
            match successor {
                Some(next) => snake = next,
                None => drop(route.0.pop()),
            }
            let expected =
                Setup::new(setup.size(), setup.walls().to_vec(), snake.clone(), setup.rule());
            assert_eq!(Ok(game.to_setup()), expected);
        }
    });
}

#[test]
fn illegal_move_identifies_the_obstacle() {
    // #12
    // .43
    let snake = [(0, 1), (0, 2), (1, 2), (1, 1)].map(|(row, col)| Cell::new(row, col));
    let wall = Cell::new(0, 0);
    let collect_move_errors = |rule| {
        let setup =
            Setup::new(Size { rows: 2, cols: 3 }, vec![wall], snake.to_vec(), rule).unwrap();
        Direction::ALL.map(|direction| GameState::new(&setup).apply_move(direction).err())
    };
    let mut expected = [
        Some(IllegalMove::OffBoard),
        Some(IllegalMove::Segment { index: 3, cell: snake[3] }),
        Some(IllegalMove::Wall(wall)),
        Some(IllegalMove::Neck(snake[1])),
    ];
    assert_eq!(collect_move_errors(TailRule::Blocks), expected);
    expected[Direction::Down as usize] = None;
    assert_eq!(collect_move_errors(TailRule::Follows), expected);
}
