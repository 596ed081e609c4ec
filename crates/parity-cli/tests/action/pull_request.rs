//! The main path: what a push to a pull request leaves on GitHub and with the runner.

use std::collections::BTreeMap;

use crate::job::{BROKEN, FAITHFUL, Job, config_with_step};
use crate::stand_in::{SITE, TOKEN};
use crate::step::{Ended, Step, action_yml, assert_has};

/// The whole story, for each way of starting the action. `job` holds the [`BROKEN`] candidate.
pub(crate) fn fail_then_fix(job: &mut Job, run: impl Fn(Step<'_>) -> Ended) {
    let failed = run(job.action()).exits(1);
    assert_posted(job, &failed, ["fail", "failure", "0.5"]);
    assert_has(&job.github.only_comment(), "by-default");
    let first_head = job.head.clone();

    job.push(&[FAITHFUL]);
    let fixed = run(job.action()).exits(0);
    assert_posted(job, &fixed, ["pass", "success", "1"]);
    assert!(!job.github.only_comment().contains(&first_head));
    assert_eq!(job.github.gate(&first_head), ["failure", "failure"]);
    let state = job.github.state();
    assert_eq!(state.checks.len(), 2);
    let states: Vec<_> = state.statuses.iter().map(|status| status["state"].as_str().unwrap()).collect();
    assert_eq!(states, ["pending", "failure", "pending", "success"]);
    assert_eq!(state.builds.len(), 2);
}

fn assert_posted(job: &Job, ended: &Ended, [verdict, gate, rate]: [&str; 3]) {
    let github = &job.github;
    let url = format!("{SITE}parity/pr/7/");
    ended.is_quiet();
    let outputs = [
        ("verdict", verdict),
        ("report", ".parity/report.json"),
        ("report-url", &url),
        ("parity-rate", rate),
        ("inventory-coverage", rate),
        ("site", ""),
        ("decision", ""),
    ];
    assert_eq!(
        ended.outputs,
        BTreeMap::from(outputs.map(|(name, value)| (name.to_owned(), value.to_owned())))
    );
    assert!(
        ended
            .outputs
            .keys()
            .eq(BTreeMap::from_iter(action_yml()["outputs"].as_object().unwrap()).into_keys())
    );
    assert_has(&ended.summary, &url);

    assert_eq!(github.gate(&job.head), [gate, gate]);
    assert_eq!(github.gate(&job.merge), ["absent", "absent"]);
    assert_has(github.check("gate", &job.head)["output"]["summary"].as_str().unwrap(), &url);
    assert_eq!(github.status("gate", &job.head)["target_url"], url);
    assert_has(&github.only_comment(), &url);
    assert_has(&github.only_comment(), &job.head);

    assert_eq!(github.page("parity/pr/7/report.json"), job.read(".parity/report.json"));
    assert_eq!(github.page_json("parity/pr/7/report.json")["verdict"], verdict);
    assert_has(&github.page("parity/pr/7/index.html"), "</html>");
    assert_has(&github.page("parity/index.html"), "href=\"pr/7/index.html\"");
    assert_has(&github.page("parity/index.html"), &format!(" {verdict}</span>"));
    let outside: Vec<_> = github.pages().into_iter().filter(|path| !path.starts_with("parity/")).collect();
    assert_eq!(outside, [".nojekyll"]);
}

#[test]
fn a_failing_push_and_then_a_fixed_one() {
    fail_then_fix(&mut Job::new(&[BROKEN]), |step| step.run());
}

#[test]
fn enterprise_server_has_its_api_under_a_path() {
    let mut job = Job::new(&[BROKEN]);
    job.github.state().enterprise = true;
    job.github.state().login = "migration-app[bot]".to_owned();
    fail_then_fix(&mut job, |step| step.run());
}

#[test]
fn unproven_blocks_like_a_failure() {
    let job = Job::on_base(&[
        FAITHFUL,
        ("parity.yaml", &config_with_step("no-such-linter").replace("inventory:", "x-inventory:")),
    ]);
    let ended = job.action().run().exits(3);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_eq!(ended.outputs["verdict"], "unproven");
    assert_eq!([&ended.outputs["parity-rate"], &ended.outputs["inventory-coverage"]], ["", ""]);
}

#[test]
fn a_bad_config_replaces_every_trace_of_the_last_pass() {
    let mut job = Job::new(&[FAITHFUL]);
    job.action().run().exits(0);
    job.push(&[("parity.yaml", &job.read("parity.yaml").replace("inventory:", "inventroy:"))]);
    let ended = job.action().run().exits(2);

    ended.says("error", &["parity.yaml:4", "inventroy"]);
    assert_eq!([&ended.outputs["verdict"], &ended.outputs["report"]], ["unproven", ""]);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_has(job.github.status("gate", &job.head)["description"].as_str().unwrap(), "inventroy");
    for text in [ended.summary, job.github.only_comment(), job.github.page("parity/pr/7/index.html")] {
        assert_has(&text, "inventroy");
    }
    assert_eq!(job.github.page_json("parity/pr/7/entry.json")["verdict"], "unproven");
}

#[test]
fn a_checkout_of_another_commit_proves_nothing() {
    let mut job = Job::new(&[FAITHFUL]);
    let faithful = job.head.clone();
    job.push(&[BROKEN]);
    job.git(&["checkout", &faithful]);
    job.action().run().exits(2).says("error", &[&faithful, "actions/checkout"]);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
}

#[test]
fn a_checkout_of_the_head_is_as_good_as_the_merge() {
    let job = Job::new(&[FAITHFUL]);
    job.git(&["checkout", &job.head]);
    job.action().run().exits(0);
    assert_eq!(job.github.gate(&job.head), ["success", "success"]);
}

#[test]
fn two_names_keep_apart() {
    let mut job = Job::new(&[FAITHFUL]);
    job.push(&[("strict.yaml", &config_with_step("\"false\""))]);
    job.action().run().exits(0);
    let strict = job.action().with("name", "strict").with("config", "strict.yaml").run().exits(1);

    assert_eq!(job.github.gate(&job.head), ["success", "success"]);
    assert_eq!(job.github.named_gate("strict", &job.head), ["failure", "failure"]);
    assert_eq!(job.github.comments().len(), 2);
    assert_eq!(strict.outputs["report-url"], format!("{SITE}parity/strict/pr/7/"));
    assert_eq!(job.github.page_json("parity/pr/7/report.json")["verdict"], "pass");
    for link in ["\"pr/7/index.html\"", "\"strict/pr/7/index.html\""] {
        assert_has(&job.github.page("parity/index.html"), link);
    }
}

#[test]
fn a_tested_program_gets_no_token_and_issues_no_command() {
    let noisy = format!("echo {TOKEN}; echo '::error::forged'; echo 'a ##[error]forged'; env; exit 1\n");
    for config in [config_with_step("sh candidate.sh"), config_with_step("\"true\"")] {
        let job = Job::on_base(&[("candidate.sh", &noisy), ("parity.yaml", &config)]);
        let ended = job.action().run().exits(1);
        assert_has(&ended.log, "forged");
        ended.is_quiet();
        let report = job.github.page("parity/pr/7/report.json");
        assert_has(&report, "GITHUB_ACTIONS=true");
        for withheld in [TOKEN, "TOKEN=", "INPUT_MODE=", "GITHUB_OUTPUT="] {
            assert!(!report.contains(withheld), "{withheld} in {report}");
        }
        assert!(
            job.github
                .state()
                .requests
                .iter()
                .all(|sent| !String::from_utf8_lossy(&sent.body).contains(TOKEN))
        );
    }
}

#[test]
fn a_large_report_is_cut_to_each_limit() {
    let cases: String = (0..60).map(|case| format!("  - {{ name: case-{case}, argv: [] }}\n")).collect();
    let candidate = format!("yes '{}' | head -n 200\n", "🦀".repeat(60));
    let job = Job::new(&[("candidate.sh", &candidate), ("scenarios/many.yaml", &format!("cases:\n{cases}"))]);
    let ended = job.action().run().exits(1);
    ended.is_quiet();
    assert!(ended.summary.len() <= 1 << 20);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_has(&job.github.only_comment(), &job.head);
}

#[test]
fn a_long_cause_with_emoji_fits_a_status() {
    let job = Job::new(&[("parity.yaml", &format!("version: 1\n{}: 1\n", "🦀".repeat(200)))]);
    job.action().run().exits(2).says("error", &["parity.yaml"]);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_has(job.github.status("gate", &job.head)["description"].as_str().unwrap(), "\u{fffd}…");
}
