//! Seeded properties of the comparison, against references that are too slow to be wrong.

mod laws;
mod logs;
mod natures;
mod oracles;
mod reference;
mod shared;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestCaseResult, TestRng, TestRunner};

/// Runs a property on the same values every time.
#[track_caller]
fn check<S: Strategy>(cases: u32, values: S, property: impl Fn(S::Value) -> TestCaseResult) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    if let Err(failure) = runner.run(&values, property) {
        panic!("{failure}");
    }
}
