//! Runs a property on seeded inputs, and shrinks the first failing input.

use std::cell::RefCell;

use proptest::prelude::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const SHRINK_TIMEOUT_MS: u32 = 60_000;

fn read_env_number(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |number| number.parse().unwrap())
}

/// Runs `test` on `cases` inputs. A failure prints the seed and a shrunk input. `SNAKE_SEED` sets
/// the seed, and `SNAKE_SOAK=100` runs a hundred times as many cases.
#[track_caller]
pub fn check_property<S: Strategy>(cases: u64, inputs: S, test: impl FnMut(S::Value)) {
    let seed = read_env_number("SNAKE_SEED", 0);
    let config = Config {
        cases: (cases * read_env_number("SNAKE_SOAK", 1)) as u32,
        rng_seed: RngSeed::Fixed(seed),
        // The default limits count the rejections of all cases together, and allow a test with few
        // cases too few shrink steps.
        max_local_rejects: u32::MAX,
        max_shrink_iters: 20_000,
        max_shrink_time: SHRINK_TIMEOUT_MS,
        failure_persistence: None,
        ..Config::default()
    };
    let test = RefCell::new(test);
    let result = TestRunner::new(config).run(&inputs, |input| {
        test.borrow_mut()(input);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("with SNAKE_SEED={seed}: {failure}"));
}
