//! Generates a contest's test suite.

use crate::puzzle::OwnedPuzzle;
use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use fastrand::Rng;
use rayon::prelude::*;

use super::ProgressCallback;
use super::error::GenerationError;
use super::level::{EXIT, GeneratedLevel};
use super::objective::{Objective, TargetVerdict, UnsolvableReason};
use super::pack::choose_verdict_exposing_mistake;
use super::random;
use super::request::GenerationRequest;
use super::shapes::ShapeSet;
use super::test_file::GeneratedTest;
use crate::mistakes::{self, Mistake};
use crate::puzzle::{Cell, Size};
use crate::solver::Budget;
use crate::syntax::Dialect;

/// Upper bound on a suite's size: a test for `move-cap` also catches the first three mistakes.
pub const MAX_SUITE_TESTS: usize = 40;
/// Case count of the test that checks whether a solution resets its state between cases.
const MULTI_CASE_COUNT: usize = 4;

struct TestPlan {
    title: String,
    source: TestSource,
}

enum TestSource {
    Fixed(OwnedPuzzle),
    /// A request, and the number of cases to generate for it.
    Generated(GenerationRequest, usize),
    /// A test that catches `mistake`, preferably with a board area in `areas`. Skipped if
    /// `required_catches` earlier tests already catch it.
    CatchesMistake {
        mistake: Mistake,
        areas: RangeInclusive<usize>,
        required_catches: usize,
    },
}

/// The puzzles of the tests generated so far, and how many tests catch each mistake.
#[derive(Default)]
struct SuiteCoverage {
    puzzles: HashSet<OwnedPuzzle>,
    catches: BTreeMap<Mistake, usize>,
}

/// Generates the tests, smallest first. Each stage is generated lazily, at its first test.
pub fn generate_suite(
    dialect: Dialect,
    seed: u64,
    progress: ProgressCallback<'_>,
) -> impl Iterator<Item = Result<GeneratedTest, GenerationError>> {
    let stages = SuitePlanner { dialect, shapes: ShapeSet::from_dialect(dialect) }
        .plan_tests_by_board_size();
    let plan_count = stages.iter().map(Vec::len).sum();
    let mut seeds = Rng::with_seed(seed);
    let mut coverage = SuiteCoverage::default();
    stages.into_iter().flat_map(move |plans| {
        let plans: Vec<(TestPlan, Rng)> =
            plans.into_iter().map(|plan| (plan, seeds.fork())).collect();
        let generate_if_needed = |(plan, mut rng): (TestPlan, Rng)| {
            let generated = coverage
                .is_planned_test_needed(&plan)
                .then(|| plan.generate_test(dialect, &coverage, &mut rng));
            progress(plan_count);
            Some((plan, rng, generated?))
        };
        let generated: Vec<_> =
            plans.into_par_iter().with_max_len(1).filter_map(generate_if_needed).collect();
        let mut tests = Vec::new();
        for (plan, mut rng, mut test) in generated {
            if !coverage.is_planned_test_needed(&plan) {
                continue;
            }
            if test.as_ref().is_ok_and(|test| coverage.shares_puzzle_with_test(test)) {
                test = plan.generate_test(dialect, &coverage, &mut rng);
            }
            tests.push(test.inspect(|test| coverage.add_test(dialect, test)));
        }
        tests
    })
}

impl SuiteCoverage {
    fn is_planned_test_needed(&self, plan: &TestPlan) -> bool {
        match &plan.source {
            TestSource::CatchesMistake { mistake, required_catches, .. } => {
                self.catches.get(mistake) < Some(required_catches)
            }
            TestSource::Fixed(_) | TestSource::Generated(..) => true,
        }
    }

    fn shares_puzzle_with_test(&self, test: &GeneratedTest) -> bool {
        test.levels.iter().any(|level| self.puzzles.contains(&level.puzzle))
    }

    fn add_test(&mut self, dialect: Dialect, test: &GeneratedTest) {
        let mut caught = HashSet::new();
        for GeneratedLevel { puzzle, .. } in &test.levels {
            caught.extend(
                mistakes::find_mistakes_exposed_by_puzzle(
                    dialect,
                    puzzle.as_puzzle(),
                    &mut Budget::default(),
                )
                .caught,
            );
            self.puzzles.insert(puzzle.clone());
        }
        for mistake in caught {
            *self.catches.entry(mistake).or_default() += 1;
        }
    }
}

impl TestPlan {
    fn generate_test(
        &self,
        dialect: Dialect,
        coverage: &SuiteCoverage,
        rng: &mut Rng,
    ) -> Result<GeneratedTest, GenerationError> {
        let mut levels: Vec<GeneratedLevel> = Vec::new();
        let mut generate_level = |request: &GenerationRequest, earlier: &[GeneratedLevel]| {
            let is_new = |puzzle: &OwnedPuzzle| {
                !coverage.puzzles.contains(puzzle)
                    && earlier.iter().all(|level| level.puzzle != *puzzle)
            };
            request.generate_level(rng, &is_new, &|| {})
        };
        match &self.source {
            TestSource::Fixed(puzzle) => {
                levels.push(GeneratedLevel::from_solving_puzzle(puzzle.clone()))
            }
            TestSource::Generated(request, case_count) => {
                for _ in 0..*case_count {
                    levels.push(generate_level(request, &levels)?);
                }
            }
            TestSource::CatchesMistake { mistake, areas, required_catches } => {
                let shapes = ShapeSet::from_dialect(dialect)
                    .restrict_to_shapes_catching_mistake(*mistake, dialect);
                let base_objective =
                    Objective::new(dialect, choose_verdict_exposing_mistake(*mistake, dialect));
                let objective = Objective { catches: Some(*mistake), ..base_objective };
                let fallback = GenerationRequest::for_test(
                    shapes.map_err(GenerationError::Impossible)?,
                    objective,
                );
                // The first test gets more attempts, as a small test is the best one for debugging.
                let attempts = if *required_catches == 1 { fallback.attempts } else { 7 };
                let preferred_shapes =
                    fallback.shapes.filter_board_sizes(|size| areas.contains(&size.area()));
                let preferred_level = preferred_shapes.and_then(|shapes| {
                    generate_level(&GenerationRequest { shapes, attempts, ..fallback.clone() }, &[])
                        .ok()
                });
                levels.push(preferred_level.map_or_else(|| generate_level(&fallback, &[]), Ok)?);
            }
        }
        Ok(GeneratedTest { title: self.title.clone(), levels })
    }
}

struct SuitePlanner {
    dialect: Dialect,
    shapes: ShapeSet,
}

impl SuitePlanner {
    fn plan_tests_by_board_size(&self) -> [Vec<TestPlan>; 3] {
        [
            self.plan_small_board_tests(),
            self.plan_medium_board_tests(),
            self.plan_large_board_tests(),
        ]
    }

    fn plan_small_board_tests(&self) -> Vec<TestPlan> {
        let limits = self.dialect.limits();
        let min_length = limits.min_snake_length();
        let max_length = limits.max_snake_length();
        let max_tight_area = self.filter_shapes_by_length(max_length).min_size().area() + 2;
        let is_small = |size: Size| size.area() <= 20;
        let plan_unsolvable = |title, reason| {
            self.plan_size_constrained_test(
                title,
                is_small,
                None,
                TargetVerdict::Unsolvable(reason),
            )
        };
        let smallest =
            random::build_serpentine_puzzle(self.dialect, self.shapes.min_size(), min_length);
        let mut plans = vec![
            plan_fixed_test("The smallest board and the shortest snake", smallest),
            self.plan_size_constrained_test(
                "One move",
                is_small,
                None,
                TargetVerdict::exact_moves(1),
            ),
            plan_unsolvable("Unsolvable: the snake cannot move", UnsolvableReason::CannotMove),
            plan_unsolvable("Unsolvable: the snake gets stuck", UnsolvableReason::GetsStuck),
            plan_unsolvable("Unsolvable: no room to turn around", UnsolvableReason::NoRoom),
            self.plan_size_constrained_test(
                "The longest snake on a small board",
                |size| size.area() <= max_tight_area,
                Some(max_length),
                TargetVerdict::Solvable,
            ),
        ];
        if !self.dialect.rules().has_apple() {
            plans.push(self.plan_size_constrained_test(
                "The head starts on the exit",
                is_small,
                None,
                TargetVerdict::exact_moves(0),
            ));
        }
        plans.extend(self.plan_mistake_tests(1..=20, 1));
        plans
    }

    fn plan_medium_board_tests(&self) -> Vec<TestPlan> {
        let side = self.dialect.limits().max_board_size().rows;
        let plan_board = |title, rows, cols| {
            self.plan_size_constrained_test(
                title,
                |size| size == Size { rows, cols },
                None,
                TargetVerdict::Solvable,
            )
        };
        let mut plans = vec![
            plan_board("One row", 1, side),
            plan_board("One column", side, 1),
            plan_board("Wider than tall", side / 3, side),
            plan_board("Taller than wide", side, side / 3),
        ];
        if self.dialect.file_format().has_terminator {
            let shapes = self.filter_shapes(|size| size == Size { rows: 5, cols: 5 }, Some(3));
            let request = GenerationRequest::for_test(
                shapes,
                Objective::new(self.dialect, TargetVerdict::Solvable),
            );
            let source = TestSource::Generated(request, MULTI_CASE_COUNT);
            plans.push(TestPlan { title: "Several cases in one file".to_owned(), source });
        }
        plans.extend(self.plan_mistake_tests(21..=60, 2));
        plans
    }

    fn plan_large_board_tests(&self) -> Vec<TestPlan> {
        let dialect = self.dialect;
        let limits = dialect.limits();
        let largest = self.shapes.max_size();
        let max_moves_request = GenerationRequest::for_test(
            self.shapes.clone(),
            Objective::new(dialect, TargetVerdict::MaxMoves),
        );
        let max_moves_request =
            GenerationRequest { attempts: 4, steps_per_cell: 40, ..max_moves_request };
        let mut plans = vec![
            TestPlan {
                title: "The most moves".to_owned(),
                source: TestSource::Generated(max_moves_request, 1),
            },
            self.plan_size_constrained_test(
                "The largest board and the shortest snake",
                |size| size == largest,
                Some(limits.min_snake_length()),
                TargetVerdict::Solvable,
            ),
        ];
        plans.extend(self.plan_mistake_tests(61..=largest.area(), 3));
        // Plain BFS visits nearly every state before it crosses an empty board, and every state
        // before it rejects a walled-in goal.
        let build_with_walls = |walls| {
            dialect.rules().build_puzzle(
                largest,
                walls,
                build_corner_snake(largest, limits.max_snake_length()),
                EXIT,
            )
        };
        let open = build_with_walls(Vec::new());
        let walled_in = dialect
            .rules()
            .has_walls
            .then(|| build_with_walls(vec![Cell::new(0, 1), Cell::new(1, 0)]))
            .flatten();
        plans.extend(
            open.map(|puzzle| {
                plan_fixed_test("The longest snake across the largest board", puzzle)
            }),
        );
        plans.extend(
            walled_in.map(|puzzle| {
                plan_fixed_test("Unsolvable: walled off, on the largest board", puzzle)
            }),
        );
        plans
    }

    /// The rarer mistakes come first, as their tests tend to catch the common ones too.
    fn plan_mistake_tests(
        &self,
        areas: RangeInclusive<usize>,
        required_catches: usize,
    ) -> impl Iterator<Item = TestPlan> {
        Mistake::list_catchable(self.dialect).into_iter().rev().map(move |mistake| TestPlan {
            title: format!("Catches {mistake}"),
            source: TestSource::CatchesMistake { mistake, areas: areas.clone(), required_catches },
        })
    }

    fn plan_size_constrained_test(
        &self,
        title: &str,
        has_size: impl Fn(Size) -> bool,
        length: Option<usize>,
        target: TargetVerdict,
    ) -> TestPlan {
        let request = GenerationRequest::for_test(
            self.filter_shapes(has_size, length),
            Objective::new(self.dialect, target),
        );
        TestPlan { title: title.to_owned(), source: TestSource::Generated(request, 1) }
    }

    fn filter_shapes_by_length(&self, length: usize) -> ShapeSet {
        self.shapes.restrict_to_snake_length(length).expect("the contest allows this length")
    }

    fn filter_shapes(&self, has_size: impl Fn(Size) -> bool, length: Option<usize>) -> ShapeSet {
        let shapes =
            length.map_or(self.shapes.clone(), |length| self.filter_shapes_by_length(length));
        shapes.filter_board_sizes(has_size).expect("the contest allows such a board")
    }
}

fn plan_fixed_test(title: &str, puzzle: OwnedPuzzle) -> TestPlan {
    TestPlan { title: title.to_owned(), source: TestSource::Fixed(puzzle) }
}

/// Builds a snake with its head in the bottom-right corner, winding along the last rows.
fn build_corner_snake(size: Size, length: usize) -> Vec<Cell> {
    let rotate = |cell: Cell| Cell::new(size.rows - 1 - cell.row, size.cols - 1 - cell.col);
    random::iter_serpentine_cells(size).take(length).map(rotate).collect()
}
