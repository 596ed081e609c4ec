//! Pages builds a site about ten times an hour, and each push asks for one.

use serde_json::json;

use crate::job::{BROKEN, FAITHFUL, Job};
use crate::stand_in::{Response, SITE, git};

fn pushes(job: &Job) -> usize {
    git(&job.github.remote, &["rev-list", "gh-pages"]).lines().count()
}

#[test]
fn a_run_that_finds_nothing_new_pushes_nothing_and_links_to_the_report() {
    let job = Job::new(&[BROKEN]);
    for _ in 0..2 {
        assert_eq!(
            job.on_push("main").run().exits(1).outputs["report-url"],
            format!("{SITE}parity/branch/main/")
        );
        assert_eq!(job.action().run().exits(1).outputs["report-url"], format!("{SITE}parity/pr/7/"));
        assert_eq!((pushes(&job), job.github.state().builds.len()), (2, 2));
    }
}

#[test]
fn another_result_title_head_or_night_is_pushed() {
    let mut job = Job::new(&[FAITHFUL]);
    job.action().run().exits(0);
    job.write(&[BROKEN]);
    job.action().run().exits(1);
    assert_eq!(job.github.page_json("parity/pr/7/report.json")["verdict"], "fail");
    let mut step = job.action();
    step.payload["pull_request"]["title"] = "Another title".into();
    step.run().exits(1);
    job.push(&[FAITHFUL]);
    job.action().run().exits(0);
    for _ in 0..2 {
        job.on_push("main").on("schedule", json!({ "schedule": "0 3 * * *" })).run().exits(0);
    }
    assert_eq!(pushes(&job), 6);
}

#[test]
fn a_slow_run_does_not_replace_the_report_that_a_later_one_confirmed() {
    let job = Job::new(&[BROKEN]);
    job.action().run().exits(1);
    job.write(&[FAITHFUL]);
    assert_eq!(job.parity_run(&["--out", ".parity/slow"]), 0);
    let slow = job.action().with("mode", "publish").with("report", ".parity/slow/report.json");
    job.write(&[BROKEN]);
    job.action().run().exits(1);
    slow.run().exits(0);
    assert_eq!(job.github.page_json("parity/pr/7/report.json")["verdict"], "fail");
}

#[test]
fn the_limit_fails_no_gate_and_is_not_waited_for() {
    let job = Job::new(&[FAITHFUL]);
    job.github.intercept(("POST", "pages/builds"), 1, |_| {
        Response::error(429, "Too many builds").with_header("Retry-After: 1")
    });
    job.action().run().exits(0).says("notice", &["ten an hour"]);
    assert_eq!(job.github.gate(&job.head), ["success", "success"]);
    assert!(job.github.state().builds.is_empty());
}

#[test]
fn a_build_that_failed_is_asked_for_again_without_a_push() {
    let job = Job::new(&[FAITHFUL]);
    job.action().run().exits(0);
    let commit = job.github.state().builds[0].clone();
    job.github.intercept(("GET", "pages/builds/latest"), 1, move |_| {
        Response::json(200, &json!({ "status": "errored", "commit": commit }))
    });
    job.action().run().exits(0).is_quiet();
    assert_eq!((pushes(&job), job.github.state().builds.len()), (1, 2));
}
