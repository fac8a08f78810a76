//! Shared unit test support: the property runner, input strategies, and a brute-force oracle.

#[path = "../../tests/support/generate.rs"]
mod generate;
#[path = "../../tests/support/property.rs"]
mod property;
mod strategies;

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
pub use generate::{PuzzleSpec, SamplePuzzle, WallDistribution, join_puzzle_texts};
pub use property::check_property;
use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};
pub use strategies::{
    WALLED_DIALECTS, arbitrary_cycle, arbitrary_dense_puzzle, arbitrary_puzzle,
    arbitrary_puzzle_from_specs,
};

use crate::analysis::{
    AnalysisOptions, FileContext, FileKind, FileReport, RuleSet, analyze_source,
};
use crate::puzzle::{Cell, Setup, TailRule};
use crate::syntax::Dialect;

/// Returns the successors of `snake` after one move, computed from the rules without solver code.
pub fn list_successors(setup: &Setup, snake: &[Cell]) -> Vec<Vec<Cell>> {
    let without_tail = &snake[..snake.len() - 1];
    let blocking = if setup.rule() == TailRule::Blocks { snake } else { without_tail };
    let is_legal = |head: &Cell| {
        setup.size().contains(*head)
            && !setup.walls().contains(head)
            && !blocking.contains(head)
            && snake.get(1) != Some(head)
    };
    snake[0]
        .neighbours()
        .into_iter()
        .filter(is_legal)
        .map(|head| [&[head], without_tail].concat())
        .collect()
}

/// Returns every reachable snake with its minimum move count, by breadth-first search.
pub fn list_reachable_states(setup: &Setup) -> Vec<(Vec<Cell>, u32)> {
    let mut queue = VecDeque::from([(setup.snake().to_vec(), 0)]);
    let mut visited = HashSet::from([setup.snake().to_vec()]);
    let mut states = Vec::new();
    while let Some((snake, moves)) = queue.pop_front() {
        let successors =
            list_successors(setup, &snake).into_iter().filter(|next| visited.insert(next.clone()));
        queue.extend(successors.map(|next| (next, moves + 1)));
        states.push((snake, moves));
    }
    states
}

/// Returns the minimum move count for each cell that the head can reach.
pub fn brute_force_distances(setup: &Setup) -> HashMap<Cell, u32> {
    list_reachable_states(setup).into_iter().rev().map(|(snake, moves)| (snake[0], moves)).collect()
}

/// Generates a puzzle within the contest's limits, with side lengths in `sides`. It shrinks towards
/// small boards.
pub fn arbitrary_contest_puzzle(
    dialect: Dialect,
    sides: RangeInclusive<u16>,
) -> impl Strategy<Value = SamplePuzzle> {
    let min_side = *sides.start();
    (sides, any::<u64>().no_shrink()).prop_map(move |(side, seed)| {
        let contest = PuzzleSpec::from_contest_limits(dialect);
        let lengths = 3..=*contest.lengths.end().min(&(usize::from(side * side) - 1));
        PuzzleSpec { sides: min_side..=side, lengths, ..contest }
            .sample_puzzle(&mut Rng::with_seed(seed))
    })
}

/// Generates `count` small puzzles of one dialect.
pub fn arbitrary_contest_puzzles(
    count: RangeInclusive<usize>,
) -> impl Strategy<Value = Vec<SamplePuzzle>> {
    select(&Dialect::ALL).prop_flat_map(move |dialect| {
        proptest::collection::vec(arbitrary_contest_puzzle(dialect, 2..=6), count.clone())
    })
}

/// Generates a file of a few small puzzles, some with titles, notes and comments.
pub fn arbitrary_small_pack() -> impl Strategy<Value = String> {
    const PREFIXES: &[&str] =
        &["", "", "", "Easy\n", "# Level 2\n", "2.\n", "---\n", "// expect 3\n", "// héllo 🐍\n"];
    (
        arbitrary_contest_puzzles(1..=4),
        [select(PREFIXES), select(PREFIXES), select(PREFIXES), select(PREFIXES)],
        0..10,
    )
        .prop_map(|(samples, prefixes, style)| {
            let prefixed_texts: Vec<String> = samples
                .iter()
                .zip(prefixes)
                .map(|(sample, prefix)| prefix.to_owned() + &sample.to_text())
                .collect();
            let dialect = samples[0].dialect;
            let text = join_puzzle_texts(dialect, &prefixed_texts);
            match style {
                9 => text.replace('\n', "\r\n"),
                8 => text.replace("\n\n", "\n"),
                7 if dialect == Dialect::Holedox => join_puzzle_texts(
                    dialect,
                    &samples.iter().map(SamplePuzzle::to_text).collect::<Vec<_>>(),
                )
                .replace('\n', " "),
                _ => text,
            }
        })
}

/// A random edit that simulates a typing error.
#[derive(Clone, Debug)]
pub struct TypoEdit {
    position: Index,
    removed_length: usize,
    pub inserted_text: &'static str,
}

impl TypoEdit {
    pub fn resolve_range(&self, text: &str) -> Range<usize> {
        let start = text.floor_char_boundary(self.position.index(text.len() + 1));
        start..text.ceil_char_boundary(start + self.removed_length)
    }

    pub fn apply_to(&self, mut text: String) -> String {
        text.replace_range(self.resolve_range(&text), self.inserted_text);
        text
    }
}

pub fn arbitrary_typos(max_count: usize) -> impl Strategy<Value = Vec<TypoEdit>> {
    const INSERTIONS: &[&str] = &[
        "",
        "",
        "",
        "\n",
        "\n",
        "\r",
        "\r\n",
        " ",
        " ",
        ",",
        "0",
        "1",
        "2",
        "3",
        "9",
        "12",
        ".",
        "#",
        "@",
        "A",
        "a",
        "x",
        "/",
        "//",
        "(",
        "-",
        "。",
        "…",
        "🐍",
        "\u{a0}",
        "\u{2028}",
        "\x0c",
        "\0",
        "0 0 0",
        "\n0 0 0\n",
        "2 3\n",
        "2 2 2\n",
        "Title\n",
        "// expect 2\n",
        "99999999999",
    ];
    let typo = (any::<Index>(), select(&[0, 0, 1, 1, 1, 2, 5, 30]), select(INSERTIONS));
    proptest::collection::vec(
        typo.prop_map(|(position, removed_length, text)| TypoEdit {
            position,
            removed_length,
            inserted_text: text,
        }),
        0..=max_count,
    )
}

/// Generates a small pack with up to `max_count` typos applied.
pub fn arbitrary_corrupted_pack(max_count: usize) -> impl Strategy<Value = String> {
    (arbitrary_small_pack(), arbitrary_typos(max_count))
        .prop_map(|(text, typos)| typos.iter().fold(text, |text, typo| typo.apply_to(text)))
}

pub fn analyze_puzzle_text(text: &str, options: &AnalysisOptions) -> FileReport {
    let context =
        FileContext { suggests_fixes: true, ..FileContext::new(FileKind::Puzzles, options) };
    analyze_source(text, context, RuleSet::All, |_, _| (), drop)
}
