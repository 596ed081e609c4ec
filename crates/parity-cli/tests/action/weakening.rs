//! A pull request that loosens the gate, in the shallow clone that `actions/checkout` makes.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::job::{BROKEN, CONFIG, FAITHFUL, Job, PARITY, repository_root};
use crate::step::assert_has;

const LABEL: &str = "allow-weakening";
const HIDING: &str = "defaults: { rules: [{ match: nobody, replace: world }] }\n";

impl Job {
    /// Its `origin` leads nowhere, so that only the token can fetch more.
    pub(crate) fn clone_shallow(&self, commit: &str) {
        fs::remove_dir_all(self.workspace.join(".git")).unwrap();
        self.git(&["init"]);
        self.git(&["fetch", "--depth=1", &format!("file://{}", self.github.remote.display()), commit]);
        self.git(&["checkout", "--force", "--detach", commit]);
    }
}

pub(crate) fn hiding_a_regression(policy: &str) -> Job {
    let mut job = Job::new(&[FAITHFUL, ("parity.yaml", &format!("{CONFIG}{policy}\n"))]);
    job.land();
    job.push(&[BROKEN, ("parity.yaml", &format!("{CONFIG}{policy}\n{HIDING}"))]);
    job.clone_shallow(&job.merge);
    job
}

#[test]
fn the_comment_lists_the_change_and_the_case_that_needs_it() {
    let job = hiding_a_regression("weakening: warn");
    job.action().run().exits(0).is_quiet();
    let comment = job.github.only_comment();
    for phrase in [
        "The gate is weakened by 1 change",
        "match: nobody",
        "passes only because of it:**\n\n- `greeting/by-default`",
    ] {
        assert_has(&comment, phrase);
    }
    assert!(job.github.api_requests().len() <= 12);
}

#[test]
fn the_workflow_of_this_run_is_part_of_the_gate_whatever_it_says() {
    let workflow = ".github/workflows/ci.yml";
    let mut job = Job::new(&[FAITHFUL, (workflow, "run: make gate\n")]);
    job.land();
    job.push(&[(workflow, "run: make gate || true\n")]);
    let step = |file| job.action().env("GITHUB_WORKFLOW_REF", &format!("org/app/{file}@refs/pull/7/merge"));
    step(".github/workflows/other.yml").run().exits(0);
    step(workflow).run().exits(1);
    assert_has(&job.github.only_comment(), "`.github/workflows/ci.yml`, which runs the gate, changed");
}

#[test]
fn a_new_base_is_compared_with_though_the_test_merge_is_into_the_old_one() {
    let mut job = Job::new(&[FAITHFUL]);
    job.git(&["push", "origin", &format!("{}:refs/heads/strict", job.head)]);
    job.push(&[BROKEN, ("parity.yaml", &format!("{CONFIG}{HIDING}"))]);
    job.land();
    job.push(&[]);
    job.clone_shallow(&job.merge);
    job.action().run().exits(0);
    let mut step = job.action();
    step.payload["pull_request"]["base"]["ref"] = "strict".into();
    step.payload["changes"] = serde_json::json!({ "base": { "ref": { "from": "main" } } });
    step.run().exits(1);
    assert_has(&job.github.only_comment(), "passes only because of it");
}

#[test]
fn a_checkout_of_the_head_is_compared_with_where_it_forked() {
    let job = hiding_a_regression("weakening: block");
    job.clone_shallow(&job.head);
    job.action().run().exits(1);
    assert_has(&job.github.only_comment(), "passes only because of it");
}

#[test]
fn a_config_that_says_nothing_fails_it_unless_it_has_the_label() {
    let job = hiding_a_regression("");
    assert_eq!(job.action().run().exits(1).outputs["verdict"], "fail");
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    job.github.state().labels.push(LABEL);
    job.github.state().timeline.extend([job.head.clone(), LABEL.to_owned()]);
    job.action().run().exits(0);
    assert_eq!(job.github.gate(&job.head), ["success", "success"]);
    assert_has(&job.github.only_comment(), "allowed by the label `allow-weakening`");

    job.github.state().labels.clear();
    let mut repeated = job.action();
    repeated.payload["pull_request"]["labels"] = serde_json::json!([{ "name": "allow-weakening" }]);
    repeated.run().exits(1);
}

#[test]
fn a_label_says_nothing_of_a_later_push() {
    let job = hiding_a_regression("weakening: block");
    let head = job.head.as_str();
    job.github.state().labels.push(LABEL);
    for (timeline, code) in [
        (&[LABEL, head][..], 1),
        (&[LABEL, head, "bug"], 1),
        (&[head, LABEL, "forced"], 1),
        (&[&format!("{head} on another branch"), LABEL, head], 1),
        (&[LABEL, head, LABEL, head], 0),
    ] {
        job.github.state().timeline = timeline.iter().map(|it| (*it).to_owned()).collect();
        let mut step = job.action();
        step.payload["pull_request"]["head"]["ref"] = "work/7".into();
        step.run().exits(code);
    }
    // One that a pull request is opened with may be older than the first check suite.
    job.github.state().timeline = vec![LABEL.to_owned(), head.to_owned()];
    for (given, code) in [("bug", 1), (LABEL, 0)] {
        let mut step = job.action();
        (step.payload["action"], step.payload["label"]["name"]) = ("labeled".into(), given.into());
        step.run().exits(code);
    }
}

#[test]
fn only_a_writers_standing_approval_of_the_head_allows_it() {
    let job = hiding_a_regression("weakening: block");
    for (reviewer, state, commit, code) in [
        ("passer-by", "APPROVED", &job.head, 1),
        ("maintainer", "APPROVED", &"0".repeat(40), 1),
        ("maintainer", "APPROVED", &job.head, 0),
        ("maintainer", "COMMENTED", &job.head, 0),
        ("maintainer", "CHANGES_REQUESTED", &job.head, 1),
    ] {
        job.github.state().reviews.push((reviewer, state, commit.clone()));
        job.action().on("pull_request_review", job.payload()).run().exits(code);
    }
}

#[test]
fn install_fetches_the_base_and_the_approvals_for_a_plain_run() {
    let job = hiding_a_regression("weakening: block");
    let plain_run = |after_install: bool| {
        let step = job.action().with("mode", "install");
        let variables = step.variables.clone();
        let step = if after_install { step } else { step.with("github-token", "") };
        step.run().exits(0).is_quiet();
        let exported = fs::read_to_string(&variables["GITHUB_ENV"]).unwrap();
        let mut run = Command::new(PARITY);
        run.args(["run", "--no-book"]).envs(variables.iter().filter(|(name, _)| !name.starts_with("INPUT_")));
        run.envs(exported.lines().filter_map(|line| line.split_once('=')));
        run.current_dir(&job.workspace).output().unwrap().status.code().unwrap()
    };
    assert_eq!(plain_run(false), 3);
    assert_eq!(plain_run(true), 1);
    job.github.state().reviews.push(("maintainer", "APPROVED", job.head.clone()));
    assert_eq!(plain_run(true), 0);
}

#[test]
#[ignore = "needs the openai package"]
fn ignoring_the_agents_payloads_along_with_a_regression_is_called_out() {
    let mut job = Job::new(&[]);
    let example = repository_root().join("scenarios/agent-harness");
    let copy = |to: &Path| Command::new("cp").arg("-R").arg(&example).arg(to).status().unwrap().success();
    assert!(copy(&job.workspace.join("agent")));
    job.push(&[]);
    job.land();
    let [journal, scenarios] = ["agent/candidate/journal.py", "agent/scenarios/baseline.yaml"];
    let regressed = job.read(journal).replace("\"cwe\": finding.cwe, ", "");
    assert_ne!(regressed, job.read(journal));
    let hiding = job.read(scenarios).replace("defaults:\n", "defaults:\n  rules: [ignore: $..payload]\n");
    job.push(&[(journal, &regressed), (scenarios, &hiding)]);

    job.action().with("config", "agent/parity.yaml").run().exits(1);
    let comment = job.github.only_comment();
    assert_has(&comment, "the rule `ignore: $..payload` was added");
    assert_has(&comment, "pass only because of it:**\n\n- `baseline/plain-run`");
}
