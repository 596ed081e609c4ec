//! `noise` and `audit` on the agent example.

use crate::project::Project;
use crate::shipped::agent_example::example;
use crate::shipped::agent_example::regressions::REGRESSIONS;

const CASES: &str = "scenarios/baseline.yaml";

/// Everything is compared exactly, and not even a request finds its recorded reply.
fn without_rules() -> Project {
    let rule = "    rules:\n      - { mask: \"$[*].body.user\", like: uuid, reason: Each request names the run by its random id }\n";
    example().replacing("parity.yaml", rule, "").replacing(
        CASES,
        "use: agent-harness",
        "exit_code, stdout, stderr, files",
    )
}

#[test]
#[ignore = "needs the openai package"]
fn the_proposed_rules_pass_the_honest_candidate_and_catch_every_regression() {
    let proposal = without_rules().noise(&[]).exits(0).says("interleaved: $").stdout;
    assert!(!proposal.contains("ignore:"), "{proposal}");
    without_rules().pasting(&proposal).run().exits(0).cases_are(&["matched"; 8]);

    // One of them only waits for its timeout, so the others go on beside it.
    let (waiting, others): (Vec<_>, Vec<_>) =
        REGRESSIONS.iter().partition(|regression| regression.number == 15);
    std::thread::scope(|scope| {
        for regressions in [&waiting, &others] {
            scope.spawn(|| {
                for regression in regressions.iter() {
                    let run = regression
                        .plant(without_rules().pasting(&proposal))
                        .run_with(&["--case", regression.case]);
                    assert_eq!(run.case()["status"], "diverged", "{}\n{}", regression.what, run.stdout);
                }
            });
        }
    });
}

#[test]
#[ignore = "needs the openai package"]
fn ignoring_the_payload_is_named_as_a_blind_spot() {
    let audit = |project: Project| project.audit(&["--case", "plain-run", "--mutations", "100"]).exits(0);
    let before = audit(example());
    let after =
        audit(example().replacing(CASES, "defaults:\n", "defaults:\n  rules: [ignore: $..payload]\n"));
    let after = after.says("blind spot the rule `ignore: $..payload` (scenarios/baseline.yaml:4)");
    let survivors = after.case()["audit"]["survivors"].as_array().unwrap();
    let rule = after.report["rules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|rule| rule["rule"] == "ignore: $..payload")
        .unwrap();
    let mut hidden = survivors.iter().filter(|survivor| survivor["cause"]["rule"] == rule["id"]).peekable();
    assert!(
        hidden.peek().is_some()
            && hidden.all(|survivor| survivor["mutation"].as_str().unwrap().contains(".payload"))
    );
    assert!(after.report["audit"]["score"].as_f64() < before.report["audit"]["score"].as_f64());
}
