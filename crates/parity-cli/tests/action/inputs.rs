//! Inputs that are wrong, and inputs that move things.

use crate::job::{CONFIG, FAITHFUL, Job};
use crate::stand_in::git;

#[test]
fn a_bad_one_fails_the_gate_before_anything_runs() {
    for (input, values, fix) in [
        (
            "mode",
            &["cut-over", "RUN", "a\n::add-mask::b"][..],
            "`run`, `install`, `publish`, `review` or `cutover`",
        ),
        ("pages-dir", &["..", "a/../../b", "/etc", ".", ".git", "a//b", "a b", "-a"], "use letters"),
        ("pages-branch", &["--force", "a:b", "+main", "a..b", "a.lock"], "use letters"),
        ("pages-public", &["yes"], "`true` or `false`"),
        ("config", &["../parity.yaml", "/etc/parity.yaml", "a\nverdict=pass", "."], "inside the workspace"),
        ("report", &["report.json"], "mode: publish"),
        ("evidence", &["evidence"], "mode: cutover"),
    ] {
        let job = Job::new(&[FAITHFUL]);
        for value in values {
            job.github.state().checks.clear();
            let ended = job.action().with(input, value).run().exits(2);
            ended.says("error", &[&format!("`{input}`"), fix]);
            assert_eq!(ended.outputs["verdict"], "unproven");
            assert_eq!(job.github.gate(&job.head), ["failure", "failure"], "{input}: {value}");
        }
        assert_eq!(job.github.branches(), ["main"]);
        assert!(!job.workspace.join(".parity").exists());
    }
}

#[test]
fn without_a_usable_name_or_token_nothing_is_posted() {
    let job = Job::new(&[FAITHFUL]);
    for name in ["../up", "a/b", "Gate", "a -->", ".git", &"a".repeat(65)] {
        job.action().with("name", name).run().exits(2).says("error", &["`name`"]);
    }
    let ended = job.action().with("github-token", "first\nsecond").run().exits(2);
    ended.says("error", &["`github-token`"]);
    assert!(!ended.log.contains("second"));
    assert!(job.github.state().requests.is_empty());
}

#[test]
fn the_report_output_is_relative_to_the_workspace() {
    let nested = CONFIG.replace("./", "../").replace("features.csv", "../features.csv");
    let nested = nested.replace("scenarios/", "../scenarios/").replace("-n ", "-n ../");
    let job = Job::new(&[FAITHFUL, ("my gate/parity.yaml", &nested)]);
    let absolute = job.workspace.join("my gate/parity.yaml");
    for mode in ["run", "publish"] {
        let ended = job.action().with("mode", mode).with("config", absolute.to_str().unwrap()).run().exits(0);
        assert_eq!(ended.outputs["report"], "my gate/.parity/report.json");
        assert_eq!(job.read(&ended.outputs["report"]), job.github.page("parity/pr/7/report.json"));
    }
}

#[test]
fn the_branch_and_the_folder_can_be_chosen() {
    let job = Job::new(&[FAITHFUL]);
    job.github.state().site.as_mut().unwrap()["source"] =
        serde_json::json!({ "branch": "site/live", "path": "/docs" });
    let ended = job.action().with("pages-branch", "site/live").with("pages-dir", "docs/qa/").run().exits(0);
    assert_eq!(ended.outputs["report-url"], "https://pages.example.com/app/qa/pr/7/");
    let listing = git(&job.github.remote, &["ls-tree", "-r", "--name-only", "site/live"]);
    assert!(listing.lines().all(|path| path == ".nojekyll" || path.starts_with("docs/qa/")), "{listing}");
    assert!(listing.contains("docs/qa/index.html\n") && listing.contains("docs/qa/pr/7/index.html\n"));
}

#[test]
fn an_empty_branch_turns_pages_off() {
    let job = Job::new(&[FAITHFUL]);
    let ended = job.action().with("pages-branch", "").run().exits(0);
    ended.is_quiet();
    assert_eq!(ended.outputs["report-url"], "");
    assert_eq!(job.github.branches(), ["main"]);
    assert_eq!(job.github.gate(&job.head), ["success", "success"]);
}
