//! The events other than `pull_request`.

use serde_json::json;

use crate::job::{BROKEN, CONFIG, FAITHFUL, Job, config_with_step};
use crate::stand_in::Response;
use crate::step::{assert_has, wait_until};

#[test]
fn a_commit_on_no_branch_gets_a_check_and_a_status_and_nothing_more() {
    for event in ["push", "merge_group", "schedule", "workflow_dispatch"] {
        let job = Job::new(&[BROKEN]);
        let payload = if event == "merge_group" {
            json!({ "merge_group": { "head_sha": job.merge } })
        } else {
            json!({})
        };
        let ended = job.action().on(event, payload).env("GITHUB_REF", "refs/tags/v1").run().exits(1);

        ended.is_quiet();
        assert_eq!(job.github.gate(&job.merge), ["failure", "failure"], "{event}");
        assert_has(
            job.github.status("gate", &job.merge)["target_url"].as_str().unwrap(),
            "/org/app/actions/runs/",
        );
        assert_eq!([&ended.outputs["verdict"], &ended.outputs["report-url"]], ["fail", ""]);
        assert!(job.github.comments().is_empty());
        assert_eq!(job.github.branches(), ["main"]);
    }
}

#[test]
fn a_review_judges_the_pull_request_again() {
    let job = Job::new(&[BROKEN]);
    let mut payload = job.payload();
    (payload["action"], payload["pull_request"]["state"]) = ("submitted".into(), "closed".into());
    job.action().on("pull_request_review", payload).run().exits(1);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
}

#[test]
fn those_that_check_out_another_commit_are_refused() {
    let job = Job::new(&[FAITHFUL]);
    let both = |event| [(event, "run"), (event, "publish")];
    for (event, mode) in [both("pull_request_target"), both("issue_comment")]
        .concat()
        .into_iter()
        .chain([("workflow_run", "run")])
    {
        let ended = job.action().with("mode", mode).on(event, job.payload()).run().exits(2);
        ended.says("error", &[event, "pull_request`"]);
        assert_eq!(ended.outputs["verdict"], "unproven");
    }
    assert!(job.github.state().requests.is_empty());
    assert!(!job.workspace.join(".parity").exists());
}

#[test]
fn a_broken_environment_names_its_fault() {
    let job = Job::new(&[FAITHFUL]);
    job.action().on("pull_request", json!([])).run().exits(2).says("error", &["pull_request.head.sha"]);
    for (name, value) in [
        ("GITHUB_EVENT_NAME", ""),
        ("GITHUB_SHA", "main"),
        ("GITHUB_REPOSITORY", "app"),
        ("GITHUB_API_URL", "no address"),
        ("GITHUB_SERVER_URL", ""),
        ("GITHUB_WORKSPACE", "/no/such/folder"),
    ] {
        job.action().env(name, value).run().exits(2).says("error", &[name]);
    }
    assert!(job.github.state().requests.is_empty());
}

#[test]
fn closing_one_pull_request_does_not_pass_another_with_the_same_head() {
    let job = Job::new(&[BROKEN]);
    job.git(&["push", "origin", &format!("{}:refs/pull/8/head", job.head)]);
    job.on_close().run().exits(3).says("error", &["pull request 8 has the same head"]);
    job.github
        .intercept(("GET", "/pulls"), 3, |_| Response::error(503, "Down").with_header("Retry-After: 0"));
    job.on_close().run().exits(3).says("error", &["cannot tell", "503"]);
    job.github.state().closed.push(8);
    job.on_close().run().exits(0);
}

#[test]
fn a_reviews_run_skips_nothing_that_the_pull_requests_own_runs() {
    let config = format!(
        "{CONFIG}  - {{ name: more, skip: {{ unless_event: pull_request }}, steps: [run: exit 1] }}\n"
    );
    let job = Job::on_base(&[FAITHFUL, ("parity.yaml", &config)]);
    job.action().on("pull_request_review", job.payload()).run().exits(1);
}

#[test]
fn an_older_run_that_posts_last_leaves_the_gate_as_the_newer_one_set_it() {
    let job = Job::new(&[FAITHFUL]);
    assert_eq!(job.parity_run(&["--no-book", "--out", ".parity/old"]), 0);
    let mut old: serde_json::Value = serde_json::from_str(&job.read(".parity/old/report.json")).unwrap();
    old["started_at"] = "2020-01-01T00:00:00Z".into();
    job.write(&[BROKEN, (".parity/old/report.json", &old.to_string())]);
    job.action().run().exits(1);

    let publish = || job.action().with("mode", "publish").with("report", ".parity/old/report.json");
    publish().run().exits(0);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert!(job.github.only_comment().contains("Parity: fail"));
    publish().env("GITHUB_RUN_ATTEMPT", "2").run().exits(0);
    assert_eq!(job.github.gate(&job.head), ["success", "success"]);
}

#[test]
fn a_run_that_another_has_overtaken_neither_passes_nor_cancels_its_status() {
    let step =
        config_with_step("touch $TURN.began; until [ -e $TURN.go ]; do sleep 0.05; done; [ $TURN != bad ]");
    let job = Job::on_base(&[FAITHFUL, ("parity.yaml", &step)]);
    // Each has its own runner, as two runs on one commit do.
    let start = |turn: &str| {
        let clone = job.root.path().join(turn);
        job.git(&["worktree", "add", "--detach", clone.to_str().unwrap()]);
        let step =
            job.on_push("main").with("pages-branch", "").env("GITHUB_WORKSPACE", clone.to_str().unwrap());
        let running = step.env("TURN", turn).spawn();
        wait_until(|| clone.join(format!("{turn}.began")).exists());
        running
    };
    let release = |turn: &str| std::fs::write(job.root.path().join(format!("{turn}/{turn}.go")), "").unwrap();
    let state = || job.github.status("gate", &job.merge)["state"].clone();
    let [early, late, cancelled, bad] = ["early", "late", "cancelled", "bad"].map(start);

    release("early");
    early.wait().exits(0);
    assert_eq!(state(), "pending");
    release("bad");
    bad.wait().exits(1);
    release("late");
    late.wait().exits(0);
    cancelled.cancel().exits(130);
    assert_eq!(state(), "failure");
    assert!(job.github.state().checks.iter().all(|check| check["status"] == "completed"));
}

#[test]
fn of_two_runs_that_began_in_one_second_the_later_events_stays() {
    let job = Job::new(&[FAITHFUL]);
    job.parity_run(&["--no-book"]);
    let [older, newer] = ["success", "failure"].map(|conclusion| {
        let mut step = crate::relay::relayed(&job, conclusion);
        step.payload["workflow_run"]["run_started_at"] = "2020-01-01T00:00:00Z".into();
        step
    });
    newer.run().exits(2);
    older.run().exits(0);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
}
