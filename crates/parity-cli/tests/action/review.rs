//! `mode: review`, which runs the gate again when a review changes its verdict.

use serde_json::json;

use crate::job::{BROKEN, Job};
use crate::step::Ended;
use crate::weakening::hiding_a_regression;

/// Runs the gate, and gives the id of that run.
fn gate(job: &Job, code: i32) -> String {
    let step = job.action();
    let id = step.variables["GITHUB_RUN_ID"].clone();
    step.run().exits(code);
    id
}

fn review(job: &Job, login: &'static str, state: &'static str) -> Ended {
    job.github.state().reviews.push((login, state, job.head.clone()));
    let mut step = job.action().with("mode", "review").on("pull_request_review", job.payload());
    step.payload["review"] = json!({ "state": state.to_lowercase() });
    step.run()
}

fn started_again(job: &Job) -> Vec<String> {
    std::mem::take(&mut job.github.state().repeated)
}

#[test]
fn only_a_review_that_changes_the_verdict_repeats_the_run_that_gave_it() {
    let job = hiding_a_regression("");
    job.github.state().permissions.push("actions: write");
    let blocked = gate(&job, 1);
    for (login, state) in
        [("maintainer", "COMMENTED"), ("maintainer", "CHANGES_REQUESTED"), ("other", "APPROVED")]
    {
        review(&job, login, state).exits(0).is_quiet();
    }
    assert!(started_again(&job).is_empty());
    review(&job, "maintainer", "APPROVED").exits(0).is_quiet();
    assert_eq!(started_again(&job), [blocked]);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);

    let allowed = gate(&job, 0);
    review(&job, "maintainer-b", "APPROVED").exits(0);
    review(&job, "maintainer-b", "DISMISSED").exits(0);
    assert!(started_again(&job).is_empty());
    review(&job, "maintainer", "DISMISSED").exits(0);
    assert_eq!(started_again(&job), [allowed]);
}

#[test]
fn a_gate_that_fails_for_another_reason_or_of_an_earlier_head_is_not_repeated() {
    let (broken, mut moved) = (Job::new(&[BROKEN]), hiding_a_regression(""));
    gate(&broken, 1);
    gate(&moved, 1);
    moved.head = moved.merge.clone();
    for job in [broken, moved] {
        job.github.state().permissions.push("actions: write");
        review(&job, "maintainer", "APPROVED").exits(0).is_quiet();
        assert!(started_again(&job).is_empty());
    }
}

#[test]
fn it_says_what_to_do_when_it_cannot_repeat_the_run() {
    let job = hiding_a_regression("");
    gate(&job, 1);
    review(&job, "maintainer", "APPROVED").exits(3).says("error", &["`actions: write`", "again yourself"]);
    job.on_push("main").with("mode", "review").run().exits(2).says("error", &["pull_request_review"]);
}
