//! Finds a small input on which a user's solution fails.

mod explain;
mod judge;
mod program;
mod shrink;

pub use judge::{FailureKind, TestFailure};
pub use program::{MAX_OUTPUT_BYTES, Program, Termination};

use crate::puzzle::Limits;
use std::io;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::generate::{self, GeneratedTest};
use crate::mistakes::Mistake;
use crate::syntax::Dialect;
use judge::Judge;

/// Timeout for shrinking, as each step may cost a slow program its whole time limit.
const SHRINK_TIMEOUT: Duration = Duration::from_secs(15);
/// Maximum cell count of an input that can be traced by hand.
const SMALL_AREA: usize = 20;
/// The number of small random tests to try if shrinking stalls above `SMALL_AREA`.
const MAX_SHRINK_RESTARTS: usize = 150;
/// Maximum case count of a random Holedox file.
const MAX_CASES: u8 = 30;
/// Maximum board area in a multi-case file, so that a plain search finishes in time.
const MAX_MULTI_CASE_AREA: usize = 64;

pub enum StressOutcome {
    Passed { tests: usize },
    Failed(Box<Counterexample>),
}

/// A failure after shrinking.
pub struct Counterexample {
    pub failure: TestFailure,
    /// The number of the first test that failed, from 1.
    pub first_failed_number: usize,
    /// Whether shrinking ended before its time ran out.
    pub is_minimal: bool,
    /// The classic mistakes that best explain the program's answers.
    pub suspects: Vec<Mistake>,
    /// The input has several cases, and the program passes each when it is alone.
    pub needs_several_cases: bool,
}

/// Runs `program` on the suite and on `random_test_count` random tests, until its first failure.
pub fn run_stress_test(
    dialect: Dialect,
    program: &Program,
    random_test_count: usize,
    seed: u64,
    on_test: &dyn Fn(),
) -> io::Result<StressOutcome> {
    let mut judge = Judge::new(dialect, program);
    let mut rng = Rng::with_seed(seed);
    // A test of the suite that could not be made is no reason to skip the others.
    let suite = generate::generate_suite(dialect, seed, &|_| {}).flatten();
    let random = (0..random_test_count).map(|index| generate_stress_test(dialect, index, &mut rng));
    let mut test_count = 0;
    let mut failure = None;
    for test in suite.chain(random) {
        test_count += 1;
        failure = judge.run_test(test)?;
        on_test();
        if failure.is_some() {
            break;
        }
    }
    let Some(failure) = failure else { return Ok(StressOutcome::Passed { tests: test_count }) };

    let deadline = Instant::now() + SHRINK_TIMEOUT;
    let failure = shrink_failure_with_restarts(&mut judge, failure, deadline, &mut rng)?;
    let is_minimal = Instant::now() < deadline;
    Ok(StressOutcome::Failed(Box::new(Counterexample {
        first_failed_number: test_count,
        is_minimal,
        suspects: explain::find_suspected_mistakes(&mut judge, &failure, &mut rng)?,
        needs_several_cases: explain::fails_only_with_multiple_cases(&mut judge, &failure)?,
        failure,
    })))
}

/// Most are small, as those run fastest and are as likely to show a wrong answer.
fn generate_stress_test(dialect: Dialect, index: usize, rng: &mut Rng) -> GeneratedTest {
    let Limits { rows, cols, .. } = dialect.limits().clone();
    let contest_max_area = (rows.end() * cols.end()) as usize;
    let max_area =
        [SMALL_AREA, 2 * SMALL_AREA, SMALL_AREA, 4 * SMALL_AREA, contest_max_area][index % 5];
    if dialect.file_format().has_terminator && index.is_multiple_of(2) {
        let case_count = rng.u8(2..=MAX_CASES).into();
        generate::generate_random_test(dialect, max_area.min(MAX_MULTI_CASE_AREA), case_count, rng)
    } else {
        generate::generate_random_test(dialect, max_area, 1, rng)
    }
}

/// Shrinks `failure`. If the result is still large, restarts from small random inputs.
fn shrink_failure_with_restarts(
    judge: &mut Judge,
    failure: TestFailure,
    deadline: Instant,
    rng: &mut Rng,
) -> io::Result<TestFailure> {
    let failure = shrink::shrink_failure(judge, failure, deadline)?;
    if failure.test.count_cells() > SMALL_AREA {
        let case_count = failure.test.levels.len();
        for _ in (0..MAX_SHRINK_RESTARTS).take_while(|_| Instant::now() < deadline) {
            let test = generate::generate_random_test(
                judge.dialect,
                SMALL_AREA / case_count,
                case_count,
                rng,
            );
            if test.count_cells() <= SMALL_AREA
                && let Some(small) = judge.reproduce_failure(failure.kind, test)?
            {
                return shrink::shrink_failure(judge, small, deadline);
            }
        }
    }
    Ok(failure)
}
