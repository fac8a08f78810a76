//! One error in a file gives one diagnostic, and leaves the other puzzles unchanged.

use std::ops::Range;

use fastrand::Rng;
use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};

use super::parse_puzzles;
use crate::puzzle::Cell;
use crate::syntax::Dialect;
use crate::testing::{SamplePuzzle, arbitrary_contest_puzzle, check_property, join_puzzle_texts};

/// The lines of the puzzle to inject an error into. Each mutation returns `None` where it does not
/// apply.
struct PuzzleMutator<'a> {
    lines: Vec<String>,
    drawn: &'a SamplePuzzle,
    rng: &'a mut Rng,
}

/// The expected rule code, and the mutation that must cause it.
type ErrorInjection = (&'static str, fn(&mut PuzzleMutator) -> Option<()>);

fn is_apple(tile: char) -> bool {
    tile == '@' || tile == 'A'
}

fn is_floor(tile: char) -> bool {
    tile == '.'
}

impl PuzzleMutator<'_> {
    /// Replaces a random tile for which `is_target` returns true with one of `replacement`.
    fn replace_random_tile(
        &mut self,
        is_target: impl Fn(char) -> bool,
        replacement: &[&str],
    ) -> Option<()> {
        let find_positions = |(row, line): (usize, &String)| {
            line.match_indices(&is_target).map(|(col, _)| (row, col)).collect::<Vec<_>>()
        };
        let (row, col) = self.rng.choice(
            self.lines.iter().enumerate().skip(1).flat_map(find_positions).collect::<Vec<_>>(),
        )?;
        self.lines[row].replace_range(col..=col, self.rng.choice(replacement)?);
        Some(())
    }

    fn format_segment(&self, index: usize) -> String {
        char::from_digit(index as u32 + u32::from(self.drawn.dialect == Dialect::Grid), 36)
            .unwrap()
            .into()
    }

    /// Replaces a random word of `line`, with an index in `word_range`, with one of `replacement`.
    fn replace_random_word(
        &mut self,
        line: usize,
        word_range: Range<usize>,
        replacement: &[impl ToString],
    ) -> Option<()> {
        let mut line_words: Vec<String> = self.lines[line].split(' ').map(String::from).collect();
        line_words[self.rng.usize(word_range)] = self.rng.choice(replacement)?.to_string();
        self.set_line(line, line_words.join(" "))
    }

    fn splice_lines(&mut self, lines: Range<usize>, replacement: Option<String>) -> Option<()> {
        self.lines.splice(lines, replacement);
        Some(())
    }

    fn set_line(&mut self, line: usize, replacement: String) -> Option<()> {
        self.splice_lines(line..line + 1, Some(replacement))
    }

    fn get_count_line_index(&self) -> usize {
        self.drawn.snake.len() + 1
    }

    /// Applies `mutate` to a random row, or to a random line with a pair.
    fn mutate_random_line(
        &mut self,
        mutate: impl Fn(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        let count = (self.drawn.dialect == Dialect::Holedox).then(|| self.get_count_line_index());
        let line = self.rng.choice(
            (1..self.lines.len()).filter(|&line| Some(line) != count).collect::<Vec<_>>(),
        )?;
        mutate(self, line)
    }

    fn replace_random_stone(&mut self, replacement: String) -> Option<()> {
        let line = self.rng.choice(self.get_count_line_index() + 1..self.lines.len())?;
        self.set_line(line, replacement)
    }

    /// Picks a segment other than the head, and a cell that is not adjacent to the previous
    /// segment.
    fn pick_disconnected_cell(&mut self) -> Option<(usize, Cell)> {
        let SamplePuzzle { snake, size, .. } = self.drawn;
        let index = self.rng.usize(1..snake.len());
        let target = self.rng.choice(size.cells().collect::<Vec<_>>())?;
        (!target.touches(snake[index - 1]) && !snake[..index].contains(&target))
            .then_some((index, target))
    }
}

const COMMON_ERRORS: &[ErrorInjection] = &[
    ("missing-header", |mutator| mutator.splice_lines(0..1, None)),
    ("bad-header", |mutator| mutator.replace_random_word(0, 0..2, &["-3", "0", "x", "4.5", "４"])),
    ("too-large", |mutator| {
        mutator.replace_random_word(0, 0..2, &["1001", "77777777777777777777"])
    }),
    ("unexpected-text", |mutator| {
        mutator.mutate_random_line(|mutator, line| {
            mutator.splice_lines(line..line, Some("what a nice place".to_owned()))
        })
    }),
];

const BOARD_ERRORS: &[ErrorInjection] = &[
    ("missing-apple", |mutator| mutator.replace_random_tile(is_apple, &["."])),
    ("extra-apple", |mutator| {
        mutator.replace_random_tile(
            is_floor,
            if mutator.drawn.dialect == Dialect::Grid { &["@"] } else { &["A"] },
        )
    }),
    ("unknown-tile", |mutator| {
        mutator.replace_random_tile(|_| true, &["?", "*", "x", "é", "🐍", "_"])
    }),
    ("unknown-tile", |mutator| mutator.replace_random_tile(is_floor, &["。", "．", "o", "O"])),
    ("row-width", |mutator| mutator.replace_random_tile(|_| true, &[""])),
    ("row-width", |mutator| mutator.replace_random_tile(is_floor, &[".."])),
    ("row-width", |mutator| {
        mutator.replace_random_word(
            0,
            1..2,
            &[mutator.drawn.size.cols - 1, mutator.drawn.size.cols + 1],
        )
    }),
    ("row-count", |mutator| {
        mutator.replace_random_word(
            0,
            0..1,
            &[mutator.drawn.size.rows - 1, mutator.drawn.size.rows + 1],
        )
    }),
    ("row-count", |mutator| {
        mutator.mutate_random_line(|mutator, row| mutator.splice_lines(row..row + 1, None))
    }),
    ("row-count", |mutator| {
        mutator.mutate_random_line(|mutator, row| {
            mutator.splice_lines(row..row, Some(mutator.lines[row].clone()))
        })
    }),
    ("bad-header", |mutator| {
        mutator.replace_random_word(
            0,
            1..2,
            &["3", "1 2"].map(|extra_words| format!("{} {extra_words}", mutator.drawn.size.cols)),
        )
    }),
    ("missing-snake", |mutator| {
        let is_segment = |tile: char| tile.is_ascii_alphanumeric() && !is_apple(tile);
        mutator.drawn.snake.iter().try_for_each(|_| mutator.replace_random_tile(is_segment, &["."]))
    }),
    ("missing-segment", |mutator| {
        let index = mutator.rng.usize(..mutator.drawn.snake.len() - 1);
        let removed_tile = mutator.format_segment(index);
        mutator.replace_random_tile(|tile| removed_tile.contains(tile), &["."])
    }),
    ("duplicate-segment", |mutator| {
        let index = mutator.rng.usize(..mutator.drawn.snake.len());
        mutator.replace_random_tile(is_floor, &[&mutator.format_segment(index)])
    }),
    ("duplicate-segment", |mutator| {
        let index = mutator.rng.usize(1..mutator.drawn.snake.len());
        let old_tile = mutator.format_segment(index);
        mutator.replace_random_tile(
            |tile| old_tile.contains(tile),
            &[&mutator.format_segment(index - 1)],
        )
    }),
    ("broken-snake", |mutator| {
        let (index, target) = mutator.pick_disconnected_cell()?;
        let row = usize::from(target.row) + 1;
        let col = usize::from(target.col);
        let moved_tile = mutator.format_segment(index);
        mutator.lines[row][col..].starts_with('.').then_some(())?;
        mutator.replace_random_tile(|tile| moved_tile.contains(tile), &["."])?;
        mutator.lines[row].replace_range(col..=col, &moved_tile);
        Some(())
    }),
];

const COORDINATE_ERRORS: &[ErrorInjection] = &[
    ("count-mismatch", |mutator| {
        mutator.mutate_random_line(|mutator, line| mutator.splice_lines(line..line + 1, None))
    }),
    ("count-mismatch", |mutator| {
        mutator.mutate_random_line(|mutator, line| {
            mutator.splice_lines(line..line, Some(mutator.lines[line].clone()))
        })
    }),
    ("count-mismatch", |mutator| {
        mutator.replace_random_word(
            0,
            2..3,
            &[mutator.drawn.snake.len() - 1, mutator.drawn.snake.len() + 1],
        )
    }),
    ("count-mismatch", |mutator| {
        mutator.replace_random_word(
            mutator.get_count_line_index(),
            0..1,
            &[mutator.drawn.walls.len() + 1, mutator.drawn.walls.len().abs_diff(1)],
        )
    }),
    ("count-mismatch", |mutator| {
        mutator
            .splice_lines(mutator.get_count_line_index()..mutator.get_count_line_index() + 1, None)
    }),
    ("count-mismatch", |mutator| {
        mutator.mutate_random_line(|mutator, line| {
            mutator.set_line(line, mutator.lines[line].replace(' ', ""))
        })
    }),
    ("count-mismatch", |mutator| {
        mutator.mutate_random_line(|mutator, line| {
            mutator.set_line(line, mutator.lines[line].replace(' ', "\n"))
        })
    }),
    ("count-mismatch", |mutator| {
        mutator.mutate_random_line(|mutator, line| {
            mutator.set_line(line, mutator.lines[line].replace(' ', " 0 "))
        })
    }),
    ("bad-number", |mutator| {
        mutator.mutate_random_line(|mutator, line| {
            mutator.replace_random_word(line, 0..2, &["x", "O", "-1", "2.5", "３", "l0"])
        })
    }),
    ("bad-number", |mutator| {
        mutator.replace_random_word(mutator.get_count_line_index(), 0..1, &["x", "-1", "1.5"])
    }),
    ("out-of-bounds", |mutator| {
        mutator.mutate_random_line(|mutator, line| {
            mutator.replace_random_word(line, 0..2, &["0", "21", "99999999999999"])
        })
    }),
    ("bad-header", |mutator| mutator.replace_random_word(0, 2..3, &["-3", "x", "4.5"])),
    ("too-large", |mutator| mutator.replace_random_word(0, 2..3, &["10001"])),
    ("blocked-exit", |mutator| {
        mutator
            .replace_random_stone("1 1".to_owned())
            .filter(|()| !mutator.drawn.snake.contains(&mutator.drawn.goal))
    }),
    ("overlap", |mutator| {
        let segment = mutator.rng.usize(1..=mutator.drawn.snake.len());
        mutator.replace_random_stone(mutator.lines[segment].clone())
    }),
    ("broken-snake", |mutator| {
        let (index, target) = mutator.pick_disconnected_cell()?;
        mutator.set_line(index + 1, format!("{} {}", target.row + 1, target.col + 1))
    }),
];

#[test]
fn one_error_gives_one_diagnostic() {
    let puzzle_lists = select(&Dialect::ALL).prop_flat_map(|dialect| {
        proptest::collection::vec(arbitrary_contest_puzzle(dialect, 3..=8), 1..=3)
    });
    let inputs =
        (puzzle_lists, any::<Index>(), any::<Index>().no_shrink(), any::<u64>().no_shrink());
    check_property(30_000, inputs, |(drawn, target_index, injection_index, seed)| {
        let dialect = drawn[0].dialect;
        let target_index = target_index.index(drawn.len());
        let rng = &mut Rng::with_seed(seed);
        let injections = [
            COMMON_ERRORS,
            if dialect == Dialect::Holedox { COORDINATE_ERRORS } else { BOARD_ERRORS },
        ]
        .concat();
        let mut puzzles: Vec<String> = drawn.iter().map(SamplePuzzle::to_text).collect();
        let mut mutator = PuzzleMutator {
            lines: puzzles[target_index].lines().map(String::from).collect(),
            drawn: &drawn[target_index],
            rng,
        };
        let (code, inject_error) = *injection_index.get(&injections);
        let Some(()) = inject_error(&mut mutator) else { return };
        puzzles[target_index] = mutator.lines.join("\n") + "\n";

        let mut expected: Vec<_> =
            drawn.iter().map(|drawn| Ok((drawn.to_setup(), drawn.goal))).collect();
        expected[target_index] = Err(vec![code]);
        let text = join_puzzle_texts(dialect, &puzzles);
        let actual = parse_puzzles(&text);
        let codes: Vec<_> = actual.iter().map(|puzzle| puzzle.as_ref().err()).collect();
        assert!(
            actual == expected,
            "{codes:?}, not {code} in puzzle {}: {text:?}",
            target_index + 1
        );
    });
}
