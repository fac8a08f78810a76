//! Makes a failing input smaller, step by step, for as long as it fails in the same way.

use crate::puzzle::OwnedPuzzle;
use std::io;
use std::time::Instant;

use super::judge::{Judge, TestFailure};
use crate::generate::{GeneratedLevel, GeneratedTest};
use crate::puzzle::{Cell, Direction, Route, Size};
use crate::syntax::Dialect;

#[derive(Clone, Copy)]
enum BoardAxis {
    Rows,
    Cols,
}

pub fn shrink_failure(
    judge: &mut Judge,
    mut failure: TestFailure,
    deadline: Instant,
) -> io::Result<TestFailure> {
    // After a success, continue from the same `index`, as the earlier candidates have just failed.
    // Stop after a full pass without a success.
    let mut index = 0;
    let mut has_shrunk = false;
    let mut candidates = list_shrink_candidates(judge.dialect, &failure.test);
    while Instant::now() < deadline {
        match candidates.get(index) {
            None if has_shrunk => {
                index = 0;
                has_shrunk = false;
            }
            None => break,
            Some(test) => match judge.reproduce_failure(failure.kind, test.clone())? {
                Some(smaller) => {
                    candidates = list_shrink_candidates(judge.dialect, &smaller.test);
                    failure = smaller;
                    has_shrunk = true;
                }
                None => index += 1,
            },
        }
    }
    Ok(failure)
}

/// Valid tests that are one step smaller, the largest steps first.
fn list_shrink_candidates(dialect: Dialect, test: &GeneratedTest) -> Vec<GeneratedTest> {
    let mut smaller: Vec<_> = iter_copies_without_chunk(&test.levels).collect();
    for (index, level) in test.levels.iter().enumerate() {
        for simpler in list_simpler_levels(dialect, level) {
            let mut levels = test.levels.clone();
            levels[index] = simpler;
            smaller.push(levels);
        }
    }
    smaller.into_iter().map(|levels| GeneratedTest { title: test.title.clone(), levels }).collect()
}

/// Yields `items` without each half, each quarter, and so on down to each item. Never empty.
pub fn iter_copies_without_chunk<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let halve =
        |&chunk_length: &usize| Some(chunk_length / 2).filter(|&chunk_length| chunk_length > 0);
    std::iter::successors(halve(&items.len()), halve).flat_map(move |chunk_length| {
        let remove_chunk = move |start| {
            [&items[..start], &items[items.len().min(start + chunk_length)..]].concat()
        };
        (0..items.len()).step_by(chunk_length).map(remove_chunk)
    })
}

fn list_simpler_levels(dialect: Dialect, level: &GeneratedLevel) -> Vec<GeneratedLevel> {
    let OwnedPuzzle { setup, goal } = &level.puzzle;
    let size = setup.size();
    let walls = setup.walls();
    let snake = setup.snake();
    let build_variant = |walls: &[Cell], snake: &[Cell], goal| {
        dialect.rules().build_puzzle(size, walls.to_vec(), snake.to_vec(), goal)
    };
    let mut candidates = Vec::new();
    // Two lines at once keep the parity of the routes.
    for width in [4, 2, 1] {
        for (axis, line_count) in [(BoardAxis::Rows, size.rows), (BoardAxis::Cols, size.cols)] {
            let remove_at =
                |first| remove_rows_or_columns(dialect, &level.puzzle, axis, first, width);
            candidates.extend((0..(line_count + 1).saturating_sub(width)).map(remove_at));
        }
    }
    for kept_count in [2, 1].map(|dropped_count| snake.len().saturating_sub(dropped_count)) {
        candidates.push(build_variant(walls, &snake[..kept_count], *goal));
        candidates.push(build_variant(walls, &snake[snake.len() - kept_count..], *goal));
    }
    candidates.push(build_variant(&[], snake, *goal));
    candidates.extend(
        walls.iter().map(|&wall| build_variant(setup.without_wall(wall).walls(), snake, *goal)),
    );
    // These bring the snake and the goal together, which leaves lines to cut.
    for direction in Direction::ALL {
        let moved = setup.replay(&Route(vec![direction]));
        candidates.push(moved.and_then(|moved| build_variant(walls, &moved, *goal)));
        candidates.push(build_variant(walls, snake, goal.step(direction)));
    }
    let min_length = dialect.limits().min_snake_length();
    let allowed =
        candidates.into_iter().flatten().filter(|puzzle| puzzle.setup.snake().len() >= min_length);
    allowed
        .map(GeneratedLevel::from_solving_puzzle)
        .filter(|simpler| compute_shrink_order_key(simpler) < compute_shrink_order_key(level))
        .collect()
}

/// Each step decreases this key, so shrinking terminates.
fn compute_shrink_order_key(
    GeneratedLevel { puzzle: OwnedPuzzle { setup, goal }, moves }: &GeneratedLevel,
) -> impl Ord {
    let distance = setup.head().distance(*goal);
    (setup.size().area(), setup.snake().len(), setup.walls().len(), *moves, distance)
}

/// Cuts out `width` rows or columns with all that is on them, and closes the gap.
fn remove_rows_or_columns(
    dialect: Dialect,
    OwnedPuzzle { setup, goal }: &OwnedPuzzle,
    axis: BoardAxis,
    first: u16,
    width: u16,
) -> Option<OwnedPuzzle> {
    let map_line = |line: u16| match line.checked_sub(first) {
        None => Some(line),
        Some(past_first) => (past_first >= width).then(|| line - width),
    };
    let map_cell = |cell: &Cell| match axis {
        BoardAxis::Rows => Some(Cell::new(map_line(cell.row)?, cell.col)),
        BoardAxis::Cols => Some(Cell::new(cell.row, map_line(cell.col)?)),
    };
    let Size { rows, cols } = setup.size();
    let size = match axis {
        BoardAxis::Rows => Size { rows: rows - width, cols },
        BoardAxis::Cols => Size { rows, cols: cols - width },
    };
    // A goal on a removed line keeps its coordinates, as the exit does.
    let goal = map_cell(goal).unwrap_or(*goal);
    let walls = setup.walls().iter().filter_map(map_cell).filter(|&wall| wall != goal).collect();
    dialect.rules().build_puzzle(
        size,
        walls,
        setup.snake().iter().filter_map(map_cell).collect(),
        goal,
    )
}
