//! One test of a contest, and random ones.

use fastrand::Rng;

use super::anneal::optimize_puzzle_by_annealing;
use super::level::GeneratedLevel;
use super::mutate::MutationScope;
use super::objective::{Objective, TargetVerdict};
use super::random;
use super::shapes::ShapeSet;
use crate::solver::Budget;
use crate::syntax::{Dialect, answers};

/// The search for a random test is short, so that the tests stay varied.
const STEPS_PER_CELL: u32 = 4;

/// One input file. Only Holedox has several puzzles in one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedTest {
    pub title: String,
    pub levels: Vec<GeneratedLevel>,
}

impl GeneratedTest {
    /// Returns the total cell count of its boards.
    pub fn count_cells(&self) -> usize {
        self.levels.iter().map(|level| level.puzzle.setup.size().area()).sum()
    }

    /// Formats the input file in the contest's exact format.
    pub fn format_input(&self, dialect: Dialect) -> String {
        let puzzles = self.levels.iter().map(|level| dialect.print(level.puzzle.as_puzzle()));
        let terminator = dialect.file_format().has_terminator.then(|| "0 0 0\n".to_owned());
        puzzles.chain(terminator).collect::<Vec<_>>().join("\n")
    }

    /// Formats the output that the judge expects.
    pub fn format_expected_output(&self, dialect: Dialect) -> String {
        let mut output = String::new();
        for (number, level) in (1..).zip(&self.levels) {
            answers::write_answer_line(
                &mut output,
                dialect,
                number,
                Some(level.to_judge_answer(dialect)),
            );
        }
        output
    }
}

/// Generates a test within the contest's limits, on boards of at most `max_area` cells. Half of the
/// puzzles are purely random; half are optimized for a long route, where the body is more likely to
/// matter.
pub fn generate_random_test(
    dialect: Dialect,
    max_area: usize,
    case_count: usize,
    rng: &mut Rng,
) -> GeneratedTest {
    let contest_shapes = ShapeSet::from_dialect(dialect);
    let max_area = max_area.max(contest_shapes.min_size().area());
    let shapes = contest_shapes
        .filter_board_sizes(|size| size.area() <= max_area)
        .expect("the smallest is left");
    let choose_shape = |rng: &mut Rng| {
        let size = shapes.sample_board_size(rng);
        (size, shapes.sample_snake_length(size, size.area(), rng))
    };
    // State that leaks between cases is most visible when they have the same shape.
    let common_shape = rng.bool().then(|| choose_shape(rng));
    let generate_level = |_| {
        let (size, length) = common_shape.unwrap_or_else(|| choose_shape(rng));
        let initial = random::sample_puzzle(dialect, size, length, rng);
        let steps = if rng.bool() { STEPS_PER_CELL * size.area() as u32 } else { 0 };
        let objective = Objective::new(dialect, TargetVerdict::Solvable);
        let budget = &mut Budget::default();
        let best = optimize_puzzle_by_annealing(
            initial.clone(),
            &objective,
            MutationScope::Everything,
            steps,
            rng,
            budget,
        );
        GeneratedLevel::from_solving_puzzle(best.map_or(initial, |best| best.puzzle))
    };
    GeneratedTest {
        title: "Random".to_owned(),
        levels: (0..case_count).map(generate_level).collect(),
    }
}
