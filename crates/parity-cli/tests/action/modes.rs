//! The second way: `mode: install`, a plain `parity run`, then `mode: publish`.

use std::process::Command;

use serde_json::{Value, json};

use crate::job::{BROKEN, FAITHFUL, Job};
use crate::step::{Ended, assert_has};

fn publish(job: &Job) -> Ended {
    job.action().with("mode", "publish").run()
}

/// Publishes a passing report, lets `spoil` at it, and expects the pass to be withdrawn everywhere.
fn assert_refused(cause: &str, spoil: impl FnOnce(&mut Job)) {
    let mut job = Job::new(&[FAITHFUL]);
    assert_eq!(job.parity_run(&[]), 0);
    publish(&job).exits(0);
    spoil(&mut job);

    let ended = publish(&job).exits(2);
    ended.says("error", &[".parity/report.json", cause]);
    assert_eq!(
        [&ended.outputs["verdict"], &ended.outputs["report"], &ended.outputs["parity-rate"]],
        ["unproven", "", ""]
    );
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_has(job.github.check("gate", &job.head)["output"]["summary"].as_str().unwrap(), cause);
    assert_has(&job.github.only_comment(), cause);
    assert_eq!(job.github.page_json("parity/pr/7/report.json")["verdict"], "unproven");
}

fn edit_report(job: &Job, edit: impl FnOnce(&mut Value)) {
    let mut report = serde_json::from_str(&job.read(".parity/report.json")).unwrap();
    edit(&mut report);
    job.write(&[(".parity/report.json", &report.to_string())]);
}

#[test]
fn install_puts_parity_on_the_path_and_posts_nothing() {
    let job = Job::new(&[BROKEN]);
    let [folder] = job.action().with("mode", "install").run().exits(0).path.try_into().unwrap();
    let run = Command::new(folder.join("parity")).arg("run").current_dir(&job.workspace).output().unwrap();
    assert_eq!(run.status.code(), Some(1));
    assert_eq!(job.git(&["status", "--porcelain"]), "");
    assert!(job.github.api_requests().iter().all(|request| request.method == "GET"));
}

#[test]
fn publish_posts_the_saved_verdict_and_runs_nothing() {
    let job = Job::new(&[BROKEN]);
    assert_eq!(job.parity_run(&["--out", "results"]), 1);
    job.write(&[FAITHFUL, ("results/book/index.html", "planted")]);
    let saved = job.read("results/report.json").replacen('{', "{ \"from_a_later_version\" : 1.10,", 1);
    job.write(&[("results/report.json", &saved)]);
    let ended = job.action().with("mode", "publish").with("report", "./results/report.json").run().exits(1);

    ended.is_quiet();
    assert_eq!([&ended.outputs["verdict"], &ended.outputs["report"]], ["fail", "results/report.json"]);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_eq!(job.github.page("parity/pr/7/report.json"), saved);
    assert_has(&job.github.page("parity/pr/7/index.html"), "</html>");
    assert!(!job.workspace.join(".parity").exists());
}

#[test]
fn an_absent_report_fails() {
    assert_refused("no report to publish", |job| {
        std::fs::remove_dir_all(job.workspace.join(".parity")).unwrap()
    });
}

#[test]
fn a_report_cut_short_fails() {
    assert_refused("not a whole parity report", |job| {
        job.write(&[(".parity/report.json", &job.read(".parity/report.json")[..200])]);
    });
}

#[test]
fn a_partial_report_fails() {
    assert_refused("partial", |job| {
        job.push(&[BROKEN]);
        assert_eq!(job.parity_run(&["--case", "*by-name"]), 0);
    });
}

#[test]
fn the_last_pushs_report_fails() {
    assert_refused("this run is about", |job| job.push(&[BROKEN]));
}

#[test]
fn a_report_without_a_commit_fails() {
    assert_refused("names no commit", |job| edit_report(job, |report| report["commit"] = Value::Null));
}

#[test]
fn a_reports_text_issues_no_command() {
    assert_refused("this run is about", |job| {
        edit_report(job, |report| report["commit"] = json!("x\n::add-mask::y\r::notice::z ##[error]w"));
    });
}

#[test]
fn a_pass_that_its_cases_do_not_support_fails() {
    let job = Job::new(&[BROKEN]);
    job.parity_run(&[]);
    edit_report(&job, |report| report["verdict"] = json!("pass"));
    assert_eq!(publish(&job).exits(3).outputs["verdict"], "unproven");
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
}
