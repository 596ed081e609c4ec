//! The agent example: its honest candidate passes, and each regression planted in a copy is traced.

pub(crate) mod regressions;

use std::process::Command;

use regressions::REGRESSIONS;

use crate::project::{Project, describe};
use crate::shipped::example::copy_of;

pub(crate) fn example() -> Project {
    copy_of("agent-harness")
}

#[test]
#[ignore = "needs the openai package"]
fn the_honest_candidate_passes_run_after_run() {
    let project = example();
    for round in 0..3 {
        let run = if round == 0 { project.run_readme("agent-harness") } else { project.run() };
        run.exits(0).cases_are(&["matched"; 8]).says("features 19 of 19 verified");
    }
}

#[test]
#[ignore = "needs the openai package"]
fn each_of_16_regressions_fails_the_gate_with_a_difference_at_its_cause() {
    let mut numbers: Vec<_> = REGRESSIONS.iter().map(|regression| regression.number).collect();
    numbers.dedup();
    assert_eq!(numbers, Vec::from_iter(1..=16));

    let mut untraced = String::new();
    for regression in REGRESSIONS {
        let run = regression.plant(example()).run_with(&["--case", regression.case]);
        let run = run.exits(1).cases_are(&["diverged"]);
        let found = describe(&run.case()["differences"]);
        for sign in regression.signs.iter().filter(|sign| !found.iter().any(|line| shows(line, sign))) {
            untraced += &format!("{}: no `{sign}` in {found:#?}\n", regression.what);
        }
    }
    assert!(untraced.is_empty(), "{untraced}");
}

/// A `…` in the sign stands for any text, and so does its end.
fn shows(difference: &str, sign: &str) -> bool {
    let mut parts = sign.split('…');
    let rest = parts.next().and_then(|start| difference.strip_prefix(start));
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

#[test]
#[ignore = "needs the openai package"]
fn recording_again_from_the_scripted_server_finds_no_change() {
    let project = example();
    let cassette = "parity-cassettes/baseline/sub-agents.yaml";
    let shipped = project.read(cassette);
    let mut record = Command::new("python3");
    record.args(["-B", "model/serve.py", env!("CARGO_BIN_EXE_parity"), "record", "--no-book"]);
    let run = project.finish(record.current_dir(project.root())).exits(0).cases_are(&["matched"; 8]);
    for case in run.report["cases"].as_array().unwrap() {
        assert_eq!(case["recording"]["change"], "same", "{}", run.stdout);
    }
    let recorded = project.read(cassette);
    assert_eq!(recorded, shipped, "new ids alone do not rewrite it");
    assert!(recorded.contains("and not from a real model"));
}

#[test]
fn the_example_loads_and_each_regression_still_applies_to_it() {
    let project = example();
    project.finish(&mut project.command(&["check"])).exits(0);
    for regression in REGRESSIONS {
        regression.plant(example());
    }
}
