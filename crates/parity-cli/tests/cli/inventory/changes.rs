//! The pull-request rule, nightly-only proof, and corrections.

use serde_json::json;

use crate::inventory::names::table;
use crate::inventory::{HEADER, proofs_are};
use crate::project::{PARITY_LAYER, Project, Run, SIDES, column};

const ROWS: &str = "F-1,,,src/a.py:3,only,,1,parity-verified\nF-2,,,src/b.py,only,,1,parity-verified\n";

fn watching(if_unchanged: &str) -> Project {
    let config = format!(
        "inventory: {{ path: features.csv, due_phases: 1, watch: src/, if_unchanged: {if_unchanged} }}\nweakening: warn"
    );
    let project =
        Project::twins("echo done").config(&config).file("features.csv", format!("{HEADER}\n{ROWS}"));
    let project =
        project.cases("cases: [name: only, name: second]").file("src/a.py", "").file("src/b.py", "");
    project.commit();
    project
}

fn on_event(project: &Project, event: &str, arguments: &[&str]) -> Run {
    let mut command = project.command(&["run", "--no-book"]);
    project.finish(command.args(arguments).env("GITHUB_EVENT_NAME", event).env("GITHUB_BASE_REF", "trunk"))
}

#[test]
fn a_watched_change_that_leaves_the_inventory_alone_is_flagged() {
    for (rule, code, flag) in [("warn", 0, "/warnings/*"), ("fail", 1, "/problems/*/message")] {
        let project = watching(rule).file("elsewhere", "");
        let run =
            project.run_with(&["--since", "HEAD"]).exits(0).reports("/inventory/changes/watched", json!([]));
        assert!(!run.report["warnings"].to_string().contains("did not"));
        let project = project.file("src/a.py", "changed");
        let run = project.run_with(&["--since", "HEAD"]).exits(code);
        run.reports("/inventory/changes/watched", ["src/a.py"])
            .reports("/inventory/changes/touched", ["F-1"])
            .mentions(flag, "`F-1`");
        let project = project.file("features.csv", format!("{HEADER}\n{ROWS}F-3,,,,only,,1,both\n"));
        assert_eq!(
            project.run_with(&["--since", "HEAD"]).exits(0).report["inventory"]["changes"]["touched"],
            json!(["F-1"])
        );
    }
}

#[test]
fn a_pull_request_is_compared_with_its_base_or_is_unproven() {
    let project = watching("fail");
    on_event(&project, "pull_request", &[]).exits(3).has_problem("run", "fetch-depth");
    project.git(&["update-ref", "refs/remotes/origin/trunk", "HEAD"]);
    let project = project.file("src/new.py", "");
    project.commit();
    on_event(&project, "pull_request", &[])
        .exits(1)
        .reports("/inventory/changes/watched", ["src/new.py"])
        .has_problem("run", "`src/new.py`");
    on_event(&project, "push", &[]).exits(0);
    project.run_with(&["--since", "absent"]).exits(2).has_error("no commit");
}

#[test]
fn removed_and_downgraded_rows_are_named() {
    let project = watching("warn");
    project.run_with(&["--out", "base"]).exits(0);
    let project = project.file("features.csv", format!("{HEADER}\nF-2,,,,only,,1,both\n"));
    for against in [&["--since", "HEAD"][..], &["--base", "base"], &["--since", "HEAD", "--base", "base"]] {
        let expected = [
            "1 row removed since the base: `F-1`",
            "1 row downgraded since the base: `F-2: parity-verified to both`",
        ];
        let warnings = project.run_with(against).exits(0).report["warnings"].clone();
        assert_eq!(warnings.as_array().unwrap()[..2], expected);
        assert_eq!(warnings.to_string().matches("since the base").count(), 2);
    }
}

fn with_a_nightly_layer(skip: &str) -> Project {
    let layer = format!("  - {{ name: slow, skip: {skip}, steps: [reports: slow.xml] }}\n");
    Project::twins("echo done")
        .file("parity.yaml", format!("{SIDES}layers:\n{layer}{PARITY_LAYER}inventory: features.csv"))
        .cases(&format!("cases:\n  - name: quick\n  - {{ name: long, skip: {skip} }}\n  - name: brief"))
        .file("slow.xml", "<testsuite><testcase name='soaks'/></testsuite>")
        .file("features.csv", table(["quick", "long", "soaks"]))
}

#[test]
fn what_only_the_nightly_run_proves_does_not_block_a_pull_request() {
    let project = with_a_nightly_layer("{ unless_event: schedule }");
    let run = on_event(&project, "pull_request", &[]).exits(0).warns("`F-3`");
    proofs_are(run, &["verified", "not-run", "not-run"]);
    proofs_are(on_event(&project, "schedule", &[]).exits(0), &["verified"; 3]);
    on_event(&project.file("features.csv", table(["soak"])), "schedule", &[])
        .exits(1)
        .has_problem("feature F-1", "`soaks`?");
}

#[test]
fn a_skip_that_no_nightly_run_lifts_leaves_a_claim_unproven() {
    for skip in ["broken", "{ unless_event: release }", "{ unless_env: NEVER_SET }"] {
        on_event(&with_a_nightly_layer(skip), "pull_request", &[]).exits(3);
    }
}

#[test]
fn merged_shards_judge_the_tables_as_one_run_does() {
    let project = with_a_nightly_layer("{ unless_event: schedule }");
    let config = project.read("parity.yaml").replace("features.csv", "{ path: features.csv, watch: legacy }");
    let project = project
        .file("parity.yaml", config + "\ncorrections: bugs.csv\nweakening: warn")
        .file("bugs.csv", "id,test_id\nB-1,brief");
    let project = project.cases("cases:\n  - name: quick\n  - { name: long, skip: { unless_event: schedule } }\n  - { name: brief, proves: F-1 }\n  - name: last");
    project.commit();
    let project = project.script("legacy", "true; echo done");
    let single = project
        .run_with(&["--since", "HEAD"])
        .exits(0)
        .reports("/inventory/changes/watched", ["legacy"])
        .warns("`legacy`")
        .report;
    for (shard, out) in [("1/2", "one"), ("2/2", "two")] {
        project.run_with(&["--since", "HEAD", "--shard", shard, "--out", out]).exits(0);
    }
    let merged = project.finish(&mut project.command(&["merge", "--no-book", "one", "two"])).exits(0).report;
    for part in ["inventory", "corrections", "warnings"] {
        assert_eq!(merged[part], single[part]);
    }
}

#[test]
fn each_correction_shows_the_layers_that_guard_it() {
    let unit = "  - { name: unit, steps: [reports: unit.xml] }\n";
    let project = Project::twins("echo done")
        .file("parity.yaml", format!("{SIDES}layers:\n{unit}{PARITY_LAYER}corrections: bugs.csv"))
        .file("unit.xml", "<testsuite><testcase name='locks'/></testsuite>")
        .file("bugs.csv", "Audit\nFinding ID;Description;Test ID;Severity\nA-1;<b>Lost</b> writes;locks, only;high\nA-2;;lock;\n");
    let run = project.finish(&mut project.command(&["run"])).exits(1);
    let run =
        run.reports("/corrections/rows/0/layers", ["unit", "parity"]).has_problem("correction A-2", "`lock`");
    assert_eq!(column(&run.report["corrections"]["rows"], "proof"), ["verified", "unknown-test"]);
    assert_eq!(run.report["corrections"]["rows"][0]["extra"], json!({ "Severity": "high" }));
    let page = project.read(".parity/book/corrections.html");
    assert!(page.contains("locks</a>: passed in unit") && !page.contains("<b>Lost"));
    assert!(project.read(".parity/summary.md").contains("verified in unit, parity"));
    assert!(project.read(".parity/junit.xml").contains("classname=\"corrections\""));
}

#[test]
fn a_base_with_a_bad_row_still_shows_what_was_removed() {
    let project = watching("warn").file("features.csv", format!("{HEADER}\n{ROWS}F-3,,,,only,,1,done\n"));
    project.commit();
    let project = project.file("features.csv", table(["only"]));
    let run = project.run_with(&["--since", "HEAD"]).exits(0);
    run.reports("/inventory/changes/removed", ["F-2"])
        .warns("`F-2`")
        .reports("/inventory/changes/base_is_damaged", true);
}

#[test]
fn an_unread_nightly_report_excuses_no_slip_in_a_cases_id_and_hides_no_lost_test() {
    let project = with_a_nightly_layer("{ unless_event: schedule }");
    on_event(&project, "pull_request", &["--out", "base"]).exits(0);
    let project = project.file("features.csv", table(["t/quik"]));
    on_event(&project, "pull_request", &[]).exits(1).has_problem("feature F-1", "did you mean `t/quick`?");
    let project = project.file("features.csv", table(["quik", "long", "soaks"]));
    on_event(&project, "pull_request", &["--base", "base"]).exits(0).reports(
        "/inventory/changes/downgraded",
        json!([{"feature_id":"F-1","from":"verified","to":"not-run"}]),
    );
}
