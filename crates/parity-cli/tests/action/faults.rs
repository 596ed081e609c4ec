//! A token that may do little, and an API that fails.

use std::time::{Duration, Instant, SystemTime};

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

        ended.says("notice", &["check run", "commit status", "comment", "Pages", "fork", "workflow_run"]);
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
    ended.says("notice", &["lacks the permissions to post the check run (`checks: write`)."]);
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
    let (warnings, _) = ended.remarks_and_annotations();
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
        let (warnings, _) = ended.remarks_and_annotations();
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
    job.github.intercept(("GET", ".git/info/refs"), 1, |_| Response::error(502, "Bad Gateway"));
    job.github.intercept(("POST", "/comments"), 1, |_| {
        Response::error(429, "Slow down").with_header("Retry-After: 0")
    });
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
    for (method, status) in [("POST", 422), ("POST", 500), ("PATCH", 403)] {
        let job = Job::new(&[BROKEN]);
        job.github.intercept((method, "/check-runs"), 1, move |_| Response::error(status, "No"));
        job.action().with("pages-branch", "").run().exits(1).is_quiet();
        assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    }
}

#[test]
fn a_spent_rate_limit_is_waited_out_until_it_resets() {
    let job = Job::new(&[FAITHFUL]);
    let reset = std::sync::OnceLock::new();
    job.github.intercept(("POST", "/statuses/"), usize::MAX, move |answer| {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
        match *reset.get_or_init(|| now + 4) {
            reset if now >= reset => answer(),
            reset => Response::error(403, "Forbidden")
                .with_header("X-RateLimit-Remaining: 0")
                .with_header(&format!("X-RateLimit-Reset: {reset}")),
        }
    });
    let started = Instant::now();
    job.action().with("pages-branch", "").run().exits(0).is_quiet();
    assert!(
        started.elapsed() < Duration::from_secs(55),
        "it took the minute that is for a limit with no end named"
    );
    let states: Vec<_> = job.github.state().statuses.iter().map(|status| status["state"].clone()).collect();
    assert_eq!(states, ["pending", "success"]);
}

#[test]
fn a_write_whose_answer_is_lost_doubles_no_check_and_no_annotation() {
    for mode in ["run", "publish"] {
        let job = Job::new(&[BROKEN]);
        job.parity_run(&[]);
        for method in ["POST", "PATCH"] {
            job.github.intercept((method, "/check-runs"), 1, |answer| {
                answer();
                Response::error(502, "Bad Gateway")
            });
        }
        job.action().with("mode", mode).with("pages-branch", "").run().exits(1).is_quiet();
        let [check] = job.github.state().checks.clone().try_into().unwrap();
        assert_eq!(
            (check["conclusion"].as_str(), check["annotations"].as_array().unwrap().len()),
            (Some("failure"), 2)
        );
    }
}

#[test]
fn the_api_and_git_go_through_the_runners_proxy() {
    let job = Job::new(&[BROKEN]);
    job.github.state().enterprise = true;
    let step = job
        .action()
        .env("GITHUB_SERVER_URL", "http://git.invalid")
        .env("GITHUB_API_URL", "http://git.invalid/api/v3");
    step.env("http_proxy", &job.github.url).env("HTTP_PROXY", &job.github.url).run().exits(1).is_quiet();
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_has(&job.github.page("parity/pr/7/differences.html"), "href=\"http://git.invalid/org/app/blob/");
    assert!(job.github.state().requests.iter().all(|request| request.header("host") == "git.invalid"));
}

#[test]
fn a_usual_run_makes_at_most_fourteen_requests() {
    for (candidate, code) in [(FAITHFUL, 0), (BROKEN, 1)] {
        let job = Job::new(&[candidate]);
        for step in [job.on_push("main"), job.action(), job.action()] {
            job.github.state().requests.clear();
            step.run().exits(code).is_quiet();
            assert!(job.github.api_requests().len() <= 14, "{:#?}", job.github.api_requests());
        }
    }
}
