//! `mode: publish` under `workflow_run`, which posts for a fork and trusts nothing in its report.

use std::fs;

use serde_json::{Value, json};

use crate::job::{BROKEN, FAITHFUL, Job, config_with_step};
use crate::stand_in::{CONTRIBUTOR, REPOSITORY, SITE};
use crate::step::{Step, assert_has};

const REPORT: &str = ".parity/report.json";

/// The step that follows a run of `job` which ended in `conclusion`.
pub(crate) fn relayed<'a>(job: &'a Job, conclusion: &str) -> Step<'a> {
    let step =
        job.action().with("mode", "publish").env("GITHUB_SHA", &job.git(&["rev-parse", "origin/main"]));
    let run = json!({
        "id": step.variables["GITHUB_RUN_ID"].parse::<u64>().unwrap(), "event": "pull_request", "conclusion": conclusion,
        "head_sha": job.head, "head_branch": format!("work/{}", job.number), "pull_requests": [],
        "head_repository": { "full_name": format!("{CONTRIBUTOR}/app"), "owner": { "login": CONTRIBUTOR } },
    });
    step.on("workflow_run", json!({ "workflow_run": run, "repository": job.payload()["repository"] }))
}

/// A fork's run has left its report.
fn tested(candidate: (&str, &str)) -> Job {
    let job = Job::new(&[candidate]);
    job.parity_run(&["--no-book"]);
    job
}

fn edit(job: &Job, edit: impl FnOnce(&mut Value)) {
    let mut report = serde_json::from_str(&job.read(REPORT)).unwrap();
    edit(&mut report);
    job.write(&[(REPORT, &report.to_string())]);
}

#[test]
fn a_forks_result_is_posted_on_its_own_pull_request_and_nothing_is_run() {
    for (candidate, conclusion, code) in [(FAITHFUL, "success", 0), (BROKEN, "failure", 1)] {
        let job = tested(candidate);
        let _other = job.beside(8, &[FAITHFUL]);
        job.write(&[("parity.yaml", &config_with_step("touch ran"))]);
        job.git(&["config", "core.fsmonitor", "touch ran"]);
        let step = relayed(&job, conclusion);
        let ended = step.run().exits(code);

        ended.is_quiet();
        assert_eq!(job.github.gate(&job.head), [conclusion, conclusion]);
        assert_eq!(ended.outputs["report-url"], format!("{SITE}parity/pr/7/"));
        assert_eq!(job.github.state().comments[0]["issue"], "7");
        assert_has(&job.github.page("parity/index.html"), "#7 From a fork");
        assert_eq!(
            job.github.check("gate", &job.head)["annotations"].as_array().unwrap().len(),
            2 * code as usize
        );
        assert!(!job.workspace.join("ran").exists());
    }
}

#[test]
fn success_takes_a_run_that_succeeded_and_a_whole_report_of_that_head() {
    let refuses = |conclusion: &str, cause: &str, spoil: &dyn Fn(&mut Job)| {
        let mut job = tested(FAITHFUL);
        spoil(&mut job);
        relayed(&job, conclusion).run().exits(2).says("error", &[cause]);
        assert_eq!(job.github.gate(&job.head), ["failure", "failure"], "{cause}");
        assert_has(&job.github.only_comment(), cause);
    };
    for conclusion in ["failure", "cancelled", "skipped"] {
        refuses(conclusion, "the run that made it ended in", &|_| {});
    }
    refuses("success", "no report to publish", &|job| fs::remove_file(job.workspace.join(REPORT)).unwrap());
    refuses("success", "partial", &|job| _ = job.parity_run(&["--no-book", "--case", "*by-name"]));
    refuses("success", "this run is about", &|job| job.push(&[BROKEN]));
    let of_main = |job: &mut Job| {
        let main = job.git(&["rev-parse", "origin/main"]);
        edit(job, |report| (report["commit"], report["parents"]) = (main.into(), json!([])));
    };
    refuses("success", "this run is about", &of_main);
    refuses("success", "the report is a link", &|job| {
        fs::rename(job.workspace.join(REPORT), job.temp.join("other.json")).unwrap();
        std::os::unix::fs::symlink(job.temp.join("other.json"), job.workspace.join(REPORT)).unwrap();
    });
}

#[test]
fn a_pull_request_is_found_only_by_its_owner_branch_and_head() {
    for (field, value) in [("/head_repository/owner/login", "stranger"), ("/head_branch", "work/8")] {
        let job = tested(BROKEN);
        let _other = job.beside(8, &[FAITHFUL]);
        let mut step = relayed(&job, "failure");
        *step.payload["workflow_run"].pointer_mut(field).unwrap() = value.into();
        step.run().exits(1);
        assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
        assert!(job.github.comments().is_empty() && job.github.branches() == ["main"]);
    }
}

#[test]
fn a_forged_report_links_nowhere_and_breaks_nothing() {
    let job = tested(BROKEN);
    edit(&job, |report| {
        (report["repository"], report["folder"]) = ("https://evil.example".into(), "../../..".into());
        (report["parity_rate"], report["inventory"]["coverage"]["rate"]) = (1e300.into(), (-4).into());
        report["layers"][1]["cases"]["matched"] = u64::MAX.into();
        report["layers"][0]["name"] = "🦀\n".repeat(300_000).into();
        report["problems"][0]["source"]["line"] = 0.into();
        report["base"] = json!({ "new": u64::MAX, "changed": u64::MAX });
    });
    relayed(&job, "failure").run().exits(1).is_quiet();
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_has(&job.github.only_comment(), "Parity: fail");
    for path in job.github.pages().iter().filter(|path| path.ends_with(".html")) {
        let page = job.github.page(path);
        assert!(!page.contains("evil.example") && page.len() < 1_000_000, "{path}");
    }
}

#[test]
fn a_closed_pull_request_loses_its_report_and_gets_no_verdict() {
    let job = tested(FAITHFUL);
    relayed(&job, "success").run().exits(0);
    job.github.state().closed.push(7);
    fs::remove_file(job.workspace.join(REPORT)).unwrap();
    relayed(&job, "success").run().exits(0).is_quiet();
    assert_eq!(job.github.state().statuses.len(), 1);
    assert!(!job.github.pages().iter().any(|path| path.contains("pr/7/")));
}

#[test]
fn only_this_repositorys_own_push_feeds_a_branch() {
    let job = tested(FAITHFUL);
    let push = |repository: &str| {
        let mut step = relayed(&job, "success");
        let run = &mut step.payload["workflow_run"];
        (run["event"], run["head_branch"], run["head_repository"]["full_name"]) =
            ("push".into(), "main".into(), repository.into());
        step.run()
    };
    push("contributor/app").exits(2).says("error", &["contributor/app"]);
    assert_eq!(job.github.branches(), ["main"]);
    assert_eq!(push(REPOSITORY).exits(0).outputs["report-url"], format!("{SITE}parity/branch/main/"));
}
