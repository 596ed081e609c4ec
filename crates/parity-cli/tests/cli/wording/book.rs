//! `parity book`.

use serde_json::{Value, json};

use crate::project::{Project, Run};

fn book(project: &Project, arguments: &[&str]) -> Run {
    project.finish(project.command(&["book"]).args(arguments))
}

#[test]
fn it_renders_the_last_run_as_that_run_would_have() {
    let project = Project::pair("echo a", "echo b");
    project.finish(&mut project.command(&["run"])).exits(1);
    book(&project, &["--out", "again"]).exits(0).says("again/index.html");
    assert_eq!(project.read("again/differences.html"), project.read(".parity/book/differences.html"));
}

#[test]
fn several_reports_make_a_site_whose_trend_leaves_out_partial_runs() {
    let project = Project::pair("echo a", "echo b");
    let save = |project: Project, name: &str, day: u8, arguments: &[&str]| {
        let mut report = project.run_with(arguments).report;
        report["started_at"] = format!("2026-01-0{day}T00:00:00Z").into();
        project.file(name, report.to_string())
    };
    let project = save(project, "z.json", 1, &[]).script("candidate", "echo a");
    let project = save(project, "y.json", 2, &[]).script("candidate", "echo c");
    let project = save(project, "x.json", 3, &["--case", "only"]);
    book(&project, &["x.json", "y.json", "z.json", "--out", "site"]).exits(0);
    let home = project.read("site/index.html");
    assert!(
        home.contains("from 0% to 100%") && home.contains("✓ Pass") && home.contains("partial run"),
        "{home}"
    );
    assert!(project.read("site/run/1/index.html").contains("✗ Fail"));
}

#[test]
fn fields_of_a_later_version_are_shown_and_not_dropped() {
    let project = Project::twins("echo done");
    let mut report: Value = project.run().report;
    report["cases"][0]["legacy"]["gpu/time"] = json!({ "seconds": "<b>7</b>" });
    let project = project.file("later.json", report.to_string());
    book(&project, &["later.json"]).exits(0);
    let page = project.read(".parity/book/index.html");
    assert!(page.contains("/cases/0/legacy/gpu~1time") && page.contains("&lt;b&gt;7"), "{page}");
}

#[test]
fn a_report_of_the_first_release_still_renders() {
    let project = Project::empty().file("old.json", include_str!("../stored/report-1.json"));
    book(&project, &["old.json"]).exits(0);
    assert!(!project.read(".parity/book/index.html").contains("Other fields"));
}

#[test]
fn it_replaces_nothing_but_a_book() {
    let project = Project::twins("echo done").file("notes/mine", "");
    book(&project, &[]).exits(2).says(".parity");
    project.run().exits(0);
    book(&project, &["--out", "notes"]).exits(2).has_error("`notes`, which holds other files");
    book(&project, &["parity.yaml"]).exits(2).has_error_at("parity.yaml", "not a whole parity report");
    book(&project, &["--out", "site"]).exits(0);
    let report = project.read(".parity/report.json");
    book(&project.file("site/kept.json", report), &["site/kept.json", "--out", "site"]).exits(2);
}

#[test]
fn source_links_come_from_the_remote_without_its_credentials() {
    for remote in ["https://me:hunter2@git.example/org/app.git", "git@git.example:org/app.git"] {
        let project = Project::pair("echo a", "echo b");
        project.commit();
        project.git(&["remote", "add", "origin", remote]);
        let run = project.finish(project.command(&["run"]).env_remove("GITHUB_REPOSITORY")).exits(1);
        assert_eq!(run.report["repository"], "https://git.example/org/app");
        let link = format!(
            "https://git.example/org/app/blob/{}/scenarios/t.yaml#L2",
            run.report["commit"].as_str().unwrap()
        );
        assert!(project.read(".parity/book/differences.html").contains(&link));
    }
}
