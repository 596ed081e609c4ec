//! The site over time: history, bases, closing and retention.

use serde_json::{Value, json};

use crate::job::{BROKEN, FAITHFUL, Job};
use crate::pages::{entry, seed};
use crate::stand_in::SITE;
use crate::step::assert_has;

const MAIN: &str = "parity/branch/main";

fn verdicts(job: &Job, folder: &str) -> Vec<Value> {
    let entry = job.github.page_json(&format!("{folder}/entry.json"));
    entry["earlier"].as_array().unwrap().iter().chain([&entry]).map(|push| push["verdict"].clone()).collect()
}

fn reports(job: &Job) -> Vec<String> {
    let pages = job.github.pages();
    pages
        .iter()
        .filter_map(|path| Some(path.strip_prefix("parity/")?.strip_suffix("/entry.json")?.to_owned()))
        .collect()
}

#[test]
fn pushes_feed_the_home_page_its_trend_and_its_badges() {
    let mut job = Job::new(&[BROKEN]);
    job.on_push("main").run().exits(1).is_quiet();
    assert_has(&job.github.page(&format!("{MAIN}/parity.svg")), "parity rate: 50%");
    job.push(&[FAITHFUL]);
    assert_eq!(job.on_push("main").run().exits(0).outputs["report-url"], format!("{SITE}{MAIN}/"));

    assert_eq!(verdicts(&job, MAIN), ["fail", "pass"]);
    assert_has(&job.github.page(&format!("{MAIN}/verdict.svg")), "parity gate: pass");
    for text in [
        "✓ Pass",
        "up from 50%",
        "Parity rate, run by run: from 50% to 100%",
        &format!("({SITE}{MAIN}/coverage.svg)"),
    ] {
        assert_has(&job.github.page("parity/index.html"), text);
    }
    assert!(job.github.comments().is_empty());
}

#[test]
fn a_run_that_ends_late_adds_its_point_and_replaces_nothing() {
    let old = Job::new(&[BROKEN]);
    let (late, new) = (old.on_push("main"), old.beside(8, &[FAITHFUL]));
    new.on_push("main").run().exits(0);
    assert_eq!(late.run().exits(1).outputs["report-url"], "");
    assert_eq!(verdicts(&old, MAIN), ["fail", "pass"]);
    assert_eq!(old.github.page_json(&format!("{MAIN}/report.json"))["verdict"], "pass");
}

#[test]
fn a_pull_request_is_compared_with_its_own_base_even_on_a_forks_token() {
    let mut job = Job::new(&[BROKEN]);
    job.on_push("release/1").run().exits(1);
    job.push(&[FAITHFUL]);
    job.on_push("main").run().exits(0);
    job.push(&[BROKEN]);
    job.github.state().permissions = vec!["contents: read", "pull-requests: read"];
    for (base, changes) in
        [("main", "1 new, 0 changed, 0 fixed, 0 known"), ("release/1", "0 new, 0 changed, 0 fixed, 1 known")]
    {
        let mut step = job.action();
        step.payload["pull_request"]["base"]["ref"] = base.into();
        assert_has(&step.run().exits(1).summary, changes);
        assert_has(&job.read(".parity/book/index.html"), changes);
    }
}

#[test]
fn a_nightly_run_has_its_own_history_and_is_no_base() {
    let mut job = Job::new(&[FAITHFUL]);
    job.on_push("main").on("workflow_dispatch", job.payload()).run().exits(0).is_quiet();
    job.push(&[BROKEN]);
    job.on_push("main").on("schedule", json!({ "schedule": "0 3 * * *" })).run().exits(1).is_quiet();
    assert_eq!([verdicts(&job, MAIN), verdicts(&job, "parity/nightly/main")], [["pass"], ["fail"]]);
    assert_has(&job.github.page("parity/index.html"), "main (nightly)");
    let queued = json!({ "merge_group": { "head_sha": job.merge, "base_ref": "refs/heads/main" } });
    assert_has(&job.action().on("merge_group", queued).run().exits(1).summary, "1 new");
    assert_eq!(reports(&job), ["branch/main", "nightly/main"]);
}

#[test]
fn a_damaged_base_is_passed_over() {
    let job = Job::new(&[BROKEN]);
    seed(&job, &[(&format!("{MAIN}/report.json"), "{")], &[]);
    let ended = job.action().run().exits(1);
    ended.is_quiet();
    assert!(!ended.summary.contains("Since the base") && !ended.outputs["report-url"].is_empty());
}

/// An entry is a stored format. This one is as the first release wrote it.
#[test]
fn a_pull_request_keeps_its_earlier_pushes_from_any_version() {
    let mut job = Job::new(&[BROKEN]);
    let first = r#"{ "format": 1, "name": "gate", "pull_request": 7, "title": "Old", "commit": "0123456789abcdef", "run_id": 5,
        "verdict": "pass", "parity_rate": 0.25, "inventory_coverage": null, "published_at": "2026-01-02T03:04:05Z", "later": 1 }"#;
    seed(&job, &[("parity/pr/7/entry.json", first)], &[]);
    job.action().run().exits(1);
    job.push(&[FAITHFUL]);
    job.action().run().exits(0);
    assert_eq!(verdicts(&job, "parity/pr/7"), ["pass", "fail", "pass"]);
    assert_eq!(job.github.page_json("parity/pr/7/entry.json")["earlier"][0]["later"], 1);
    assert_has(&job.github.page("parity/pr/7/history.html"), "0123456789ab");
}

#[test]
fn closing_removes_the_report_and_its_link_and_runs_nothing() {
    let job = Job::new(&[BROKEN]);
    let (other, late) = (job.beside(8, &[FAITHFUL]), job.action());
    job.action().run().exits(1);
    other.action().run().exits(0);
    std::fs::remove_dir_all(job.workspace.join(".parity")).unwrap();
    let ended = job.on_close().run().exits(0);

    ended.is_quiet();
    assert_eq!(ended.outputs["verdict"], "");
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert!(!job.workspace.join(".parity").exists());
    assert!(!job.github.page("parity/toc.js").contains("pr/7/") && !job.github.comments()[0].contains(SITE));
    assert_has(&job.github.comments()[0], "Parity: fail");
    late.run().exits(1);
    assert_eq!(reports(&job), ["pr/8"]);
}

#[test]
fn a_push_clears_away_pull_requests_that_have_closed() {
    let job = Job::new(&[FAITHFUL]);
    let before = |number| entry(number, "abc", 1).replace("2999", "2001");
    let since = entry(4, "abc", 1);
    seed(
        &job,
        &[
            ("parity/pr/3/entry.json", &before(3)),
            ("parity/pr/4/entry.json", &since),
            ("parity/pr/7/entry.json", &before(7)),
        ],
        &[],
    );
    job.on_push("main").with("pages-retention-days", "0").run().exits(0);
    assert_eq!(reports(&job), ["branch/main", "pr/4", "pr/7"]);
}

#[test]
fn old_reports_go_by_age_count_and_size_but_never_the_default_branchs() {
    let kept_of = |entries: Vec<(String, Value)>| {
        let job = Job::new(&[FAITHFUL]);
        let file = |(folder, fields): &(String, Value)| {
            let mut entry: Value = serde_json::from_str(&entry(1, "abc", 1)).unwrap();
            fields.as_object().unwrap().iter().for_each(|(key, value)| entry[key] = value.clone());
            (format!("parity/{folder}/entry.json"), entry.to_string())
        };
        let files: Vec<_> = entries.iter().map(file).collect();
        seed(&job, &files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>(), &[]);
        job.action().run().exits(0).is_quiet();
        reports(&job)
    };
    let old = "2001-01-01T00:00:00Z";
    let by_age = [
        ("pr/1", json!({ "published_at": old })),
        ("other/pr/1", json!({ "published_at": old, "name": "other" })),
        ("branch/main", json!({ "published_at": old, "branch": "main", "pull_request": null })),
        ("branch/side", json!({ "published_at": old, "branch": "side", "pull_request": null })),
        ("notes", json!({ "published_at": old })),
    ];
    assert_eq!(
        kept_of(by_age.map(|(folder, fields)| (folder.to_owned(), fields)).into()),
        ["branch/main", "notes", "other/pr/1", "pr/7"]
    );
    let dated = |number: u64, bytes: u64| {
        (
            format!("pr/{number}"),
            json!({ "published_at": format!("3{number}-01-01T00:00:00Z"), "bytes": bytes }),
        )
    };
    assert_eq!(
        kept_of((100..104).map(|number| dated(number, 200_000_000)).collect()),
        ["pr/102", "pr/103", "pr/7"]
    );
    let last_night = json!({ "published_at": "2999-01-01T00:00:00Z", "branch": "main", "nightly": true, "pull_request": null });
    let many = (100..310).map(|number| dated(number, 1)).chain([("nightly/main".to_owned(), last_night)]);
    let many = kept_of(many.collect());
    assert_eq!((many.len(), &*many[0], &*many[1]), (200, "nightly/main", "pr/112"));
}

#[test]
fn reports_from_forks_evict_only_each_other() {
    let large = |number: u64, fields: Value| {
        let mut entry: Value = serde_json::from_str(&entry(number, "abc", 1)).unwrap();
        entry["published_at"] = format!("3{number}-01-01T00:00:00Z").into();
        fields.as_object().unwrap().iter().for_each(|(key, value)| entry[key] = value.clone());
        (format!("parity/pr/{number}/entry.json"), entry.to_string())
    };
    // The repository's own are the oldest, and fill their share.
    let own = (100..104).map(|number| large(number, json!({ "bytes": 125_000_000 })));
    let forks = (200..210).map(|number| large(number, json!({ "bytes": 100_000_000, "fork": true })));
    let files: Vec<_> = own.chain(forks).collect();
    for source in [Some(json!({ "full_name": "contributor/app" })), Some(Value::Null), None] {
        let job = Job::new(&[FAITHFUL]);
        seed(&job, &files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>(), &[]);
        job.parity_run(&["--no-book"]);
        let mut step = if source.is_some() { job.action() } else { crate::relay::relayed(&job, "success") };
        source.into_iter().for_each(|source| step.payload["pull_request"]["head"]["repo"] = source);
        step.run().exits(0).is_quiet();
        assert_eq!(reports(&job), ["pr/100", "pr/101", "pr/102", "pr/103", "pr/208", "pr/209", "pr/7"]);
        assert_eq!(job.github.page_json("parity/pr/7/entry.json")["fork"], true);

        let mut step = job.action();
        step.payload["pull_request"]["head"]["repo"]["full_name"] = "org/app".into();
        step.run().exits(0);
        assert_eq!(reports(&job), ["pr/101", "pr/102", "pr/103", "pr/208", "pr/209", "pr/7"]);
    }
}

#[test]
fn a_site_that_is_deployed_from_an_artifact_is_left_whole_in_a_folder() {
    let job = Job::new(&[FAITHFUL]);
    job.github.state().site = Some(json!({ "html_url": SITE, "public": true, "build_type": "workflow" }));
    job.beside(8, &[BROKEN]).action().run().exits(1);
    let ended = job.action().with("pages-url", "https://docs.example.com/reports").run().exits(0);
    ended.is_quiet();
    assert_eq!(ended.outputs["report-url"], "https://docs.example.com/reports/pr/7/");
    for path in job.github.pages().iter().filter_map(|path| path.strip_prefix("parity/")) {
        assert!(job.workspace.join(&ended.outputs["site"]).join(path).is_file(), "{path}");
    }
    assert!(job.github.state().builds.is_empty());
    for (input, value) in [("pages-url", "javascript:alert(1)"), ("pages-retention-days", "soon")] {
        job.action().with(input, value).run().exits(2).says("error", &[input]);
    }
}

#[test]
fn no_name_takes_a_folder_or_a_file_of_the_usual_one() {
    let job = Job::new(&[FAITHFUL]);
    let urls = ["branch", "nightly", "pr", "toc.js", "index.html"].map(|name| {
        let ended = job.action().with("name", name).run().exits(0);
        ended.is_quiet();
        ended.outputs["report-url"].clone()
    });
    job.on_push("pr").run().exits(0).is_quiet();
    job.on_push("pr").on("schedule", json!({})).run().exits(0).is_quiet();
    for url in urls {
        assert_eq!(job.github.page_json(&format!("{}entry.json", &url[SITE.len()..]))["pull_request"], 7);
    }
    assert_eq!(reports(&job).len(), 7);
}

#[test]
fn a_report_in_such_a_folder_moves_with_its_history() {
    let job = Job::new(&[FAITHFUL]);
    let stored = entry(7, "abc", 1).replace("\"gate\"", "\"nightly\"");
    seed(&job, &[("parity/nightly/pr/7/entry.json", &stored)], &[]);
    job.action().with("name", "nightly").run().exits(0).is_quiet();
    let [folder] = reports(&job).try_into().unwrap();
    assert!(folder.starts_with("nightly-"), "{folder}");
    assert_eq!(verdicts(&job, &format!("parity/{folder}")).len(), 2);
}
