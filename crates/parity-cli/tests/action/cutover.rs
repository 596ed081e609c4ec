//! `mode: cutover`.

use crate::job::{CONFIG, FAITHFUL, Job};
use crate::stand_in::Response;
use crate::step::{Step, assert_has};

/// A pull request whose head is checked out, and that lacks only its sign-off.
fn ready(signoff: &str) -> Job {
    let off = ["corrections", "shadow", "mutation", "soak", "smoke", "canary"];
    let off = off.map(|gate| format!("    {gate}: {{ off: Not here }}\n")).concat();
    let config = format!("{CONFIG}cutover:\n  gates:\n{off}    signoff: {{ {signoff} }}\n");
    let config = config.replace("./candidate.sh] }", "./candidate.sh], artifact: candidate.sh }");
    let job = Job::new(&[FAITHFUL, ("parity.yaml", &config)]);
    job.git(&["checkout", "--detach", &job.head]);
    assert_eq!(job.parity_run(&["--no-book", "--out", "parity-evidence/run"]), 0);
    job
}

fn cutover(job: &Job) -> Step<'_> {
    job.action().with("mode", "cutover")
}

fn review(job: &Job, login: &'static str, state: &'static str) {
    job.github.state().reviews.push((login, state, job.head.clone()));
}

/// The check's conclusion and the status's state.
fn posted(job: &Job) -> [String; 2] {
    let (check, status) =
        (job.github.check("gate cutover", &job.head), job.github.status("gate/cutover", &job.head));
    [&check["conclusion"], &status["state"]].map(|value| value.as_str().unwrap_or("absent").to_owned())
}

#[track_caller]
fn holds(step: Step<'_>, cause: &str) {
    let job = step.job;
    let ended = step.run().exits(3);
    assert_eq!([&ended.outputs["decision"], &ended.outputs["verdict"]], ["hold", "unproven"]);
    assert_eq!(posted(job), ["failure", "failure"]);
    assert_has(job.github.check("gate cutover", &job.head)["output"]["summary"].as_str().unwrap(), cause);
}

#[test]
fn approving_reviews_sign_off_and_the_decision_is_a_check_of_its_own() {
    let job = ready("");
    job.github.state().reviews.push(("maintainer-a", "APPROVED", job.merge.clone()));
    review(&job, "passer-by", "APPROVED");
    holds(cutover(&job), "this commit has 0 of 1 approving review");

    review(&job, "maintainer-a", "APPROVED");
    review(&job, "passer-by", "CHANGES_REQUESTED");
    let ended = cutover(&job).run().exits(0);
    ended.is_quiet();
    assert_eq!(posted(&job), ["success", "success"]);
    assert_eq!([&ended.outputs["decision"], &ended.outputs["verdict"]], ["go", "pass"]);
    assert_has(&job.read(&ended.outputs["report"]), "\"decision\": \"go\"");
    assert_has(&ended.summary, "- [x] **closed** `signoff`");
    assert_has(&ended.summary, "switched off: Not here");
    assert_eq!(job.github.gate(&job.head), ["absent", "absent"]);
    assert!(job.github.comments().is_empty() && job.github.branches() == ["main"]);

    review(&job, "maintainer-b", "CHANGES_REQUESTED");
    holds(cutover(&job), "`maintainer-b` requested changes");
}

#[test]
fn only_the_listed_reviewers_count() {
    let job = ready("approvals: 2, reviewers: [Maintainer-A, '@maintainer-b']");
    review(&job, "maintainer-a", "APPROVED");
    review(&job, "maintainer-c", "APPROVED");
    holds(cutover(&job), "1 of 2 approving reviews");
    review(&job, "maintainer-b", "APPROVED");
    cutover(&job).run().exits(0);
}

#[test]
fn whatever_cannot_be_known_replaces_a_go_with_hold() {
    let job = ready("");
    review(&job, "maintainer-a", "APPROVED");
    std::fs::rename(job.workspace.join("parity-evidence"), job.workspace.join("downloads")).unwrap();
    let step = || cutover(&job).with("evidence", "downloads");
    step().run().exits(0);
    holds(cutover(&job), "there is no evidence at");
    holds(step().with("artifact", "legacy.sh\n"), "another build");
    job.github.intercept(("GET", "/reviews"), 1, |_| Response::error(403, "Resource not accessible"));
    holds(step(), "reviews cannot be read");

    step().run().exits(0);
    let ended = step().with("evidence", "../downloads").run().exits(2);
    assert_eq!((&*ended.outputs["decision"], &*ended.outputs["report"]), ("hold", ""));
    assert_eq!(posted(&job), ["failure", "failure"]);

    job.git(&["checkout", "--detach", &job.merge]);
    assert_eq!(job.parity_run(&["--no-book", "--out", "downloads/run"]), 0);
    holds(step(), "is checked out, but this run is about");
}

#[test]
fn a_rollback_fails_the_check_and_says_so() {
    let job = ready("");
    let build = parity_runner::BuildArtifact { path: job.workspace.join("candidate.sh") }.sha256().ok();
    for id in 0..20 {
        use parity_production::samples::{Measured, Record, SampleOutcome, log};
        let mut record =
            Record::new(id.to_string(), std::time::SystemTime::now(), parity_report::Which::Candidate);
        (record.outcome, record.artifact, record.candidate) =
            (SampleOutcome::Diverged, build.clone(), Some(Measured::default()));
        log::append(&job.workspace.join("parity-evidence/web-1.jsonl"), &record).unwrap();
    }
    let ended = job.on_push("main").env("GITHUB_SHA", &job.head).with("mode", "cutover").run().exits(1);
    assert_eq!([&ended.outputs["decision"], &ended.outputs["verdict"]], ["rollback", "fail"]);
    assert_eq!(posted(&job), ["failure", "failure"]);
    assert_has(job.github.status("gate/cutover", &job.head)["description"].as_str().unwrap(), "ROLLBACK");
}
