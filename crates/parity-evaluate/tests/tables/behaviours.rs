//! The behaviours of programs that repeat their input.

use std::collections::HashSet;

use parity_config::scenario::{Ending, Source};
use parity_diff::Identity;
use parity_evaluate::behaviour;
use parity_evaluate::capture::{Capture, Origin, RunResult};
use parity_report::Which;

fn count(tries: u32, (stream, code): (Source, i32), output: fn(&str) -> String) -> usize {
    const ALPHABET: &[char] =
        &['a', 'n', 'o', 'Z', '0', '7', '-', '.', ' ', ' ', '\n', '"', '[', '{', ':', 'é'];
    let behaviours = (0..tries).map(|seed| {
        let Identity([length, random @ ..]) = Identity::of([seed.to_le_bytes()]);
        let letters = random.iter().map(|byte| ALPHABET[usize::from(*byte) % ALPHABET.len()]);
        let input: String = letters.take(usize::from(length) % 32).collect();
        let mut run = RunResult::ended(Ending::Exited(code));
        *run.artifacts.entry(&stream) = output(&input).into();
        let (files, traffic) = Default::default();
        behaviour::of(&Capture::new(Which::Legacy, Origin::Live, vec![run], files, traffic))
    });
    behaviours.collect::<HashSet<_>>().len()
}

#[test]
fn random_inputs_give_few_behaviours() {
    let echoed = count(20_000, (Source::STDOUT, 0), str::to_owned);
    let refused = count(20_000, (Source::STDERR, 1), |input| format!("tool: cannot parse {input}\n"));
    assert!((10..250).contains(&echoed) && refused < 5, "{echoed} and {refused}");
}
