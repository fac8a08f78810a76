//! Infers a program's likely mistakes from its answers.

use std::io;

use fastrand::Rng;

use super::judge::{FailureKind, Judge, Observation, TestFailure, parse_output_if_single_answer};
use crate::generate::{self, GeneratedLevel, GeneratedTest};
use crate::mistakes::{Mistake, MistakeSimulator};
use crate::solver::Budget;
use crate::syntax::Dialect;

/// Maximum number of random puzzles generated to distinguish the suspected mistakes.
const MAX_GENERATED_PROBES: usize = 1_500;
/// Maximum number of those puzzles that the program is run on.
const MAX_PROBE_RUNS: usize = 12;
const PROBE_AREA: usize = 30;
/// Work limit for one mistake on one puzzle. A simulation that exceeds it is inconclusive.
const SIMULATION_WORK: u64 = 2_000_000;

/// The mistakes that give the program's wrong answer, and fit its other answers best.
pub fn find_suspected_mistakes(
    judge: &mut Judge,
    failure: &TestFailure,
    rng: &mut Rng,
) -> io::Result<Vec<Mistake>> {
    let dialect = judge.dialect;
    let answer = parse_output_if_single_answer(&failure.run.stdout, dialect);
    let (FailureKind::WrongAnswer, [level], Some(answer)) =
        (failure.kind, &failure.test.levels[..], answer)
    else {
        return Ok(Vec::new());
    };
    if answer == level.to_judge_answer(dialect) {
        // Only the form of the output is wrong.
        return Ok(Vec::new());
    }
    let mut suspects = Mistake::list_catchable(dialect);
    suspects.retain(|&mistake| {
        can_mistake_produce_answer(dialect, level, mistake, answer) == Some(true)
    });
    remove_disproved_mistakes(&mut suspects, dialect, &judge.observations);
    narrow_mistakes_with_probe_tests(&mut suspects, judge, rng)?;

    // A program with two mistakes has wrong answers that neither explains, so those eliminate none.
    let count_unexplained = |&mistake: &Mistake| {
        judge
            .observations
            .iter()
            .filter(|observation| observation_rules_out_mistake(dialect, observation, mistake))
            .count()
    };
    let min_unexplained = suspects.iter().map(count_unexplained).min();
    suspects.retain(|mistake| Some(count_unexplained(mistake)) == min_unexplained);
    Ok(suspects)
}

/// Runs the program on puzzles that catch some of the suspects and not the others.
fn narrow_mistakes_with_probe_tests(
    suspects: &mut Vec<Mistake>,
    judge: &mut Judge,
    rng: &mut Rng,
) -> io::Result<()> {
    let dialect = judge.dialect;
    let mut run_count = 0;
    for _ in 0..MAX_GENERATED_PROBES {
        if suspects.len() < 2 || run_count == MAX_PROBE_RUNS {
            break;
        }
        let probe = generate::generate_random_test(dialect, PROBE_AREA, 1, rng);
        let is_caught = |&&mistake: &&Mistake| {
            build_mistake_simulator(dialect, &probe.levels[0])
                .catches_mistake(mistake, &mut Budget::new(SIMULATION_WORK))
                == Ok(true)
        };
        let caught_count = suspects.iter().filter(is_caught).count();
        if (1..suspects.len()).contains(&caught_count) {
            let previous_count = judge.observations.len();
            judge.run_test(probe)?;
            remove_disproved_mistakes(suspects, dialect, &judge.observations[previous_count..]);
            run_count += 1;
        }
    }
    Ok(())
}

/// Removes from `suspects` each mistake that is caught by a puzzle that the program got right.
fn remove_disproved_mistakes(
    suspects: &mut Vec<Mistake>,
    dialect: Dialect,
    observations: &[Observation],
) {
    for observation in observations
        .iter()
        .filter(|observation| observation.answer == observation.level.to_judge_answer(dialect))
    {
        suspects.retain(|&mistake| !observation_rules_out_mistake(dialect, observation, mistake));
    }
}

fn observation_rules_out_mistake(
    dialect: Dialect,
    observation: &Observation,
    mistake: Mistake,
) -> bool {
    can_mistake_produce_answer(dialect, &observation.level, mistake, observation.answer)
        == Some(false)
}

fn can_mistake_produce_answer(
    dialect: Dialect,
    level: &GeneratedLevel,
    mistake: Mistake,
    answer: i64,
) -> Option<bool> {
    build_mistake_simulator(dialect, level)
        .may_mistake_produce_output(mistake, answer, &mut Budget::new(SIMULATION_WORK))
        .ok()
}

fn build_mistake_simulator(dialect: Dialect, level: &GeneratedLevel) -> MistakeSimulator<'_> {
    MistakeSimulator { dialect, puzzle: level.puzzle.as_puzzle(), min_moves: level.moves }
}

/// Whether the input has several cases, and the program passes each when it is alone.
pub fn fails_only_with_multiple_cases(
    judge: &mut Judge,
    failure: &TestFailure,
) -> io::Result<bool> {
    // A timeout on several cases says nothing about state that leaks between them.
    if failure.test.levels.len() == 1 || failure.kind == FailureKind::TimeOut {
        return Ok(false);
    }
    for level in &failure.test.levels {
        let single_case =
            GeneratedTest { title: failure.test.title.clone(), levels: vec![level.clone()] };
        if judge.run_test(single_case)?.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}
