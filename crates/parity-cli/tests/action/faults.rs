//! A token that may do little, and an API that fails.

use crate::job::{BROKEN, FAITHFUL, Job};
use crate::stand_in::{Response, TOKEN};
use crate::step::assert_has;

#[test]
fn a_forks_token_leaves_the_verdict_and_one_notice() {
    for (candidate, code, verdict) in [(FAITHFUL, 0, "pass"), (BROKEN, 1, "fail")] {
        let job = Job::new(&[candidate]);
        job.github.state().permissions =
            vec!["checks: read", "contents: read", "pages: read", "pull-requests: read"];
        let ended = job.action().run().exits(code);

        ended.says("notice", &["check run", "commit status", "comment", "Pages", "fork"]);
        assert_eq!([&ended.outputs["verdict"], &ended.outputs["report-url"]], [verdict, ""]);
        assert_has(&ended.summary.to_lowercase(), verdict);
        assert_eq!(job.github.gate(&job.head), ["absent", "absent"]);
        assert_eq!(job.github.branches(), ["main"]);
    }
}

#[test]
fn one_missing_permission_costs_only_its_own_part() {
    let job = Job::new(&[BROKEN]);
    job.github.state().permissions.retain(|permission| *permission != "checks: write");
    let ended = job.action().run().exits(1);
    ended.says("notice", &["left out the check run (`checks: write`)."]);
    assert_eq!(job.github.gate(&job.head), ["absent", "failure"]);
    assert_has(&job.github.only_comment(), &ended.outputs["report-url"]);
}

#[test]
fn an_empty_token_posts_nothing() {
    let job = Job::new(&[BROKEN]);
    let ended = job.action().with("github-token", "").run().exits(1);
    ended.says("notice", &["`github-token` is empty"]);
    assert_eq!(ended.outputs["verdict"], "fail");
    assert!(job.github.state().requests.is_empty());
}

#[test]
fn a_wrong_token_is_a_warning_for_each_part() {
    let job = Job::new(&[BROKEN]);
    let ended = job.action().with("github-token", "ghs_expired").run().exits(1);
    let warnings = ended.commands();
    assert_eq!(warnings.len(), 4, "{}", ended.log);
    assert!(
        warnings.iter().all(|line| line.starts_with("::warning") && line.contains("`github-token`")),
        "{warnings:?}"
    );
    assert!(!ended.log.contains("ghs_expired"));
}

#[test]
fn an_outage_never_changes_the_exit_code() {
    for (candidate, code) in [(FAITHFUL, 0), (BROKEN, 1)] {
        let job = Job::new(&[candidate]);
        let quoting = format!("No route for Bearer {TOKEN}\n::add-mask::x");
        job.github.intercept(("", "/"), usize::MAX, move |_| {
            Response::error(503, &quoting).with_header("Retry-After: 0")
        });
        let ended = job.action().run().exits(code);
        let warnings = ended.commands();
        assert_eq!(warnings.len(), 4, "{}", ended.log);
        assert!(
            warnings.iter().all(|line| line.starts_with("::warning") && line.contains("503")),
            "{warnings:?}"
        );
        assert_eq!(ended.outputs["report"], ".parity/report.json");
    }
}

#[test]
fn passing_faults_are_tried_again() {
    let job = Job::new(&[FAITHFUL]);
    job.github.intercept(("PATCH", "/check-runs/"), 1, |_| Response::error(502, "Bad Gateway"));
    job.github.intercept(("GET", "/comments"), 2, |_| {
        Response::error(403, "You have exceeded a secondary rate limit").with_header("Retry-After: 0")
    });
    job.github.intercept(("POST", "git-receive-pack"), 1, |_| Response::error(500, "Internal Server Error"));
    job.action().run().exits(0).is_quiet();
    assert_eq!(job.github.gate(&job.head), ["success", "success"]);
    assert_eq!(job.github.state().checks.len(), 1);
    assert_has(&job.github.only_comment(), "parity/pr/7/");
}

#[test]
fn a_long_rate_limit_is_not_waited_for() {
    let job = Job::new(&[FAITHFUL]);
    job.github.intercept(("POST", "/statuses/"), usize::MAX, |_| {
        Response::error(403, "API rate limit exceeded").with_header("Retry-After: 3000")
    });
    job.action().run().exits(0).says("warning", &["commit status", "rate limit"]);
}

#[test]
fn a_check_that_cannot_be_started_or_edited_is_created_complete() {
    for (method, status) in [("POST", 500), ("PATCH", 403)] {
        let job = Job::new(&[BROKEN]);
        job.github.intercept((method, "/check-runs"), 1, move |_| Response::error(status, "No"));
        job.action().with("pages-branch", "").run().exits(1).is_quiet();
        assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    }
}
