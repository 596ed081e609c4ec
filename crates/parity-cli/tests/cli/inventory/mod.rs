//! Each row's proof, and the rules by which rows close the gate.

mod changes;
mod commands;
pub(crate) mod names;
mod real_runners;
mod report_formats;
mod runner_output;
mod shared;
mod test_reports;

use serde_json::json;

use crate::project::{PARITY_LAYER, Project, Run, SIDES, column};

pub(crate) const HEADER: &str = "feature_id,subsystem,description,source_ref,test_id,owner,phase,status";
const TESTS: &str = r#"<testsuite>
<testcase classname="tests.test_cart.TestCart" name="test_adds[1]"/>
<testcase classname="tests.test_cart.TestCart" name="test_adds[2]"/>
<testcase classname="tests.test_cart" name="test_half[a]"/>
<testcase classname="tests.test_cart" name="test_half[b]"><skipped/></testcase>
</testsuite>"#;

/// One row for each `test_id`, phase and status.
fn project(inventory: &str, rows: &[(&str, &str, &str)]) -> Project {
    let rows = rows
        .iter()
        .zip(1..)
        .map(|((test, phase, status), n)| format!("F-{n},core,,,{test},,{phase},{status}\n"));
    let unit = "  - { name: unit, steps: [{ reports: unit.xml }] }\n";
    Project::pair("echo $1", "echo")
        .cases("cases:\n  - name: same\n  - { name: gap, argv: [x], known_gap: later }\n")
        .file("parity.yaml", format!("{SIDES}layers:\n{unit}{PARITY_LAYER}inventory: {inventory}\n"))
        .file("unit.xml", TESTS)
        .file("features.csv", format!("{HEADER}\n{}", rows.collect::<String>()))
}

fn row(test: &str, status: &str) -> Project {
    project("features.csv", &[(test, "1", status)])
}

#[track_caller]
pub(crate) fn proofs_are(run: Run, proofs: &[&str]) -> Run {
    assert_eq!(column(&run.report["inventory"]["rows"], "proof"), proofs);
    run
}

#[test]
fn a_row_names_a_case_or_a_test_in_the_usual_ways() {
    let names = [
        "same",
        "t/same",
        "test_adds",
        "test_adds[2]",
        "TestCart#test_adds",
        "tests/test_cart.py::TestCart::test_adds",
    ];
    let rows = names.map(|name| (name, "1", "parity-verified"));
    proofs_are(project("features.csv", &rows).run().exits(0), &["verified"; 6]);
}

#[test]
fn an_unknown_test_fails_in_every_view() {
    let project = row("test_add", "both");
    let message = "no test or case is named";
    let run = project
        .finish(&mut project.command(&["run"]))
        .exits(1)
        .says(message)
        .says("did you mean `test_adds`?");
    assert_eq!(proofs_are(run, &["unknown-test"]).report["verdict"], "fail");
    assert!(
        project.read(".parity/junit.xml").contains(&format!("<failure type=\"fail\" message=\"{message}"))
    );
    for page in ["summary.md", "book/index.html", "book/inventory.html"] {
        assert!(project.read(&format!(".parity/{page}")).contains(message), "{page}");
    }
}

#[test]
fn an_empty_test_id_fails() {
    proofs_are(
        row("", "both")
            .run()
            .exits(1)
            .reports("/problems/0/source", json!({ "file": "features.csv", "line": 2 })),
        &["no-test"],
    );
}

#[test]
fn a_row_whose_case_diverges_has_failed() {
    proofs_are(row("same", "both").script("candidate", "echo other").run().exits(1), &["failed"]);
}

#[test]
fn a_waived_row_passes_unless_it_claims_to_be_verified() {
    proofs_are(row("gap", "both").run().exits(0), &["waived"]);
    proofs_are(row("gap", "parity-verified").run().exits(1), &["waived"]);
}

#[test]
fn a_claim_whose_test_was_skipped_is_unproven() {
    proofs_are(row("test_half", "both").run().exits(0), &["not-run"]);
    proofs_are(row("test_half", "parity-verified").run().exits(3), &["not-run"]);
}

#[test]
fn a_row_whose_phase_is_not_due_is_pending() {
    let due = "{ path: features.csv, due_phases: [0, 1] }";
    proofs_are(
        project(due, &[("", "2", "legacy-only"), ("same", "2", "both")]).run().exits(0),
        &["pending", "verified"],
    );
    proofs_are(project(due, &[("", "2", "parity-verified")]).run().exits(1), &["pending"]);
    proofs_are(
        project(due, &[("", "1.0", "both"), ("", "", "both")]).run().exits(1),
        &["no-test", "no-test"],
    );
}

#[test]
fn a_due_phase_is_due_however_a_row_spells_it() {
    let rows = |due: &str, phases: &[&str]| {
        let rows: Vec<_> = phases.iter().map(|phase| ("", *phase, "both")).collect();
        project(&format!("{{ path: features.csv, due_phases: {due} }}"), &rows).run()
    };
    let one = ["Phase 1", "1", "phase-01", "P1", "1 (core)", "Phase 1b", "Phase MVP"];
    proofs_are(rows("[1, mvp]", &one).exits(1), &["no-test"; 7]);
    proofs_are(rows("[Phase 1]", &one[..6]).exits(1), &["no-test"; 6]);
    proofs_are(rows("[1, mvp]", &["2/1", "3 & 1", "beta/mvp"]).exits(1), &["no-test"; 3]);
    let later = ["Phase 2", "10", "1.5", "Phase 11", "post-mvp", "beta 3", "2030 Q2", "backlog"];
    proofs_are(rows("[1, mvp, alpha 3, 2030 Q1]", &later).exits(0), &["pending"; 8]);
    rows("[lanuch]", &["later", "Launch"])
        .exits(2)
        .has_error_at("features.csv:3", "spell the two the same way");
}

#[test]
fn a_legacy_only_row_is_dropped_by_an_approval() {
    let rows = format!(
        "{HEADER},Approved By\nF-1,,,,,,1,legacy-only,owners\nF-2,,,,,,1,legacy-only,\nF-3,,,,,,1,both,owners\n"
    );
    proofs_are(row("", "both").file("features.csv", rows).run().exits(1), &["dropped", "no-test", "no-test"]);
}

#[test]
fn what_a_filter_left_out_is_not_run_rather_than_unknown() {
    let rows = [("test_adds", "1", "parity-verified"), ("same", "1", "parity-verified")];
    let project = project("features.csv", &rows);
    proofs_are(project.run_with(&["--layer", "parity"]).exits(0), &["not-run", "verified"]);
    proofs_are(project.run_with(&["--layer", "unit"]).exits(0), &["verified", "not-run"]);
}

#[test]
fn a_name_that_may_be_in_an_unreadable_report_is_not_run() {
    let rows = [("test_adds", "1", "parity-verified")];
    proofs_are(project("features.csv", &rows).file("unit.xml", "<testsuite>").run().exits(3), &["not-run"]);
}

#[test]
fn coverage_counts_only_verified_rows_overall_and_by_subsystem() {
    let rows = format!(
        "{HEADER}\nA,cli,,,same,,1,both\nB,store,,,gap,,1,both\nC,cli,,,test_adds,,1,sdk-only\nD,store,,,same,,1,both\n"
    );
    let run = row("", "both")
        .file("features.csv", rows)
        .run()
        .exits(0)
        .reports("/inventory/subsystems/1/coverage", json!({ "verified": 1, "total": 2, "rate": 0.5 }));
    assert_eq!(run.report["inventory"]["coverage"], json!({ "verified": 3, "total": 4, "rate": 0.75 }));
    assert_eq!(column(&run.report["inventory"]["subsystems"], "name"), ["cli", "store"]);
}

#[test]
fn coverage_is_also_broken_down_by_phase_owner_and_status() {
    let rows = format!("{HEADER}\nA,,,,same,web,1,both\nB,,,,gap,web,2,both\nC,,,,same,ops,2,sdk-only\n");
    let project = row("", "both").file("features.csv", rows);
    let run = project.finish(&mut project.command(&["run"])).exits(0);
    let group = |name: &str, total: u32| json!({ "name": name, "coverage": { "verified": 1, "total": total, "rate": 1.0 / f64::from(total) } });
    run.reports("/inventory/phases/*", group("2", 2))
        .reports("/inventory/owners/*", group("ops", 1))
        .reports("/inventory/statuses/*", group("both", 2));
    for page in ["summary.md", "book/inventory.html"] {
        assert!(project.read(&format!(".parity/{page}")).contains("Owner"), "{page}");
    }
}

#[test]
fn a_source_ref_that_points_at_no_file_is_a_warning() {
    let rows =
        format!("{HEADER}\nA,,,\"legacy:1,7; ./candidate#L2\",same,,,both\nB,,,gone.py::f,same,,,both\n");
    let run = row("", "both").file("features.csv", rows).run().exits(0);
    let warning = "features.csv:3: the `source_ref` of `B` names `gone.py`, but there is no such file";
    assert_eq!(run.report["warnings"], json!([warning]));
}
