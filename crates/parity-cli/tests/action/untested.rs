//! No run passes a commit that it has not judged.

use serde_json::json;

use crate::job::{BROKEN, FAITHFUL, Job};
use crate::relay::relayed;
use crate::stand_in::Response;
use crate::weakening::hiding_a_regression;

/// The head is broken, and what is checked out is the test merge of the head before it, which passes.
fn stale() -> Job {
    let mut job = Job::new(&[FAITHFUL]);
    let earlier = job.merge.clone();
    job.push(&[BROKEN]);
    job.git(&["checkout", "--detach", &earlier]);
    job.merge = earlier;
    assert_eq!(job.parity_run(&["--no-book"]), 0);
    job
}

#[test]
fn a_test_merge_of_another_head_passes_nothing() {
    for (mode, event) in [
        ("run", "pull_request"),
        ("publish", "pull_request"),
        ("run", "pull_request_review"),
        ("run", "merge_group"),
    ] {
        let job = stale();
        let mut payload = job.payload();
        payload["merge_group"] = json!({ "head_sha": job.head, "base_ref": "refs/heads/main" });
        let ended = job.action().with("mode", mode).on(event, payload).run().exits(2);
        ended.says("error", &["does not merge the head", &job.head]);
        assert_eq!(job.github.gate(&job.head), ["failure", "failure"], "{mode} {event}");
    }
    let job = stale();
    relayed(&job, "success").run().exits(2);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
}

#[test]
fn a_job_that_only_installs_fails_on_it_too() {
    let job = stale();
    let step = job.action().with("mode", "install").with("github-token", "");
    step.run().exits(2).says("error", &["does not merge the head"]);
}

#[test]
fn a_run_of_the_branch_does_not_pass_what_its_pull_request_failed() {
    let job = hiding_a_regression("");
    job.action().run().exits(1);
    job.clone_shallow(&job.head);
    let on_branch =
        |event| job.on_push("work/7").env("GITHUB_SHA", &job.head).env("GITHUB_EVENT_NAME", event);
    for step in [
        on_branch("push"),
        on_branch("workflow_dispatch"),
        on_branch("push").env("GITHUB_REF", "refs/tags/v1"),
    ] {
        step.run().exits(0).says("notice", &["the head of pull request 7"]);
    }
    job.github.intercept(("GET", "/pulls"), 3, |_| Response::error(502, "Bad Gateway"));
    on_branch("push").run().exits(0).says("notice", &["may be the head"]);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);

    job.github.state().closed.push(7);
    on_branch("push").run().exits(0).is_quiet();
    assert_eq!(job.github.gate(&job.head), ["success", "success"]);
}
