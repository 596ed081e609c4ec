//! The config's `cutover`, what the command writes, and the stored formats.

use std::fs;

use parity_production::receipt::Receipt;
use parity_report::cutover::{Answer, Decision};
use serde_json::Value;

use super::{releasing_layers, with_gates};
use crate::inventory::HEADER;
use crate::project::{PARITY_LAYER, Project};

const CHANGES: &str = "/weakening/changes/*/message";

#[test]
fn a_bad_setting_is_named_with_its_fix() {
    let faults = [
        ("gates: { soak: off }", "give a reason"),
        ("gates: { soak: { off: true } }", "give a reason"),
        ("gates: { soak: { off: } }", "give a reason"),
        ("gates: { saok: {} }", "did you mean `soak`?"),
        ("gates: { evidence: { off: Why } }", "unknown key `evidence`"),
        ("gates: { shadow: { min: 99 } }", "from 0 to 1, or a percentage"),
        ("gates: { shadow: { samples: 0 } }", "above zero"),
        ("gates: { shadow: { confidence: 100% } }", "under 100%"),
        ("gates: { canary: { cohort: 5, duration: 1h } }", "has no `abort`"),
        ("gates: { canary: { cohort: 5, duration: 1h, abort: {} } }", "nothing could stop"),
        ("gates: { canary: { cohort: 5, duration: 1h, abort: { crash_rate: 5 } } }", "from 0 to 1"),
        ("gates: { canary: { cohort: 5, duration: 1h, abort: { crashrate: 5% } } }", "`crash_rate`?"),
        ("gates: { figures: { speed: {} } }", "has no limit"),
        ("platforms: [a, a]", "twice"),
        ("platforms: []", "is empty"),
        ("artifacts: { arm: app }", "not a required platform"),
        ("receipts: soak, gates: { soak: { off: Why } }", "switched off"),
    ];
    for (settings, message) in faults {
        let project = Project::twins("echo done").config(&format!("cutover: {{ {settings} }}"));
        project.parity(&["cutover"]).exits(2).has_error_at("parity.yaml:7", message);
    }
    Project::empty().parity(&["cutover"]).exits(2).has_error("no `parity.yaml`");
}

#[test]
fn with_every_gate_off_nothing_is_proven() {
    with_gates(&[]).holds("evidence", "every gate is switched off");
    with_gates(&["live"]).holds("evidence", "every gate is switched off");
}

#[test]
fn every_view_shows_why_a_gate_is_off_as_plain_text() {
    let project = with_gates(&["layers", r#"soak: { off: "A batch job <script>x</script> \e[31m @team" }"#]);
    project.run_on("linux").exits(0);
    let run = project.parity(&["cutover"]).exits(0).says("switched off: A batch job <script>");
    assert!(!run.stdout.contains('\x1b'));
    for view in ["cutover.md", "book/cutover.html"] {
        let text = project.read(&format!(".parity/cutover/{view}"));
        assert!(text.contains("A batch job") && !text.contains("<script>x"), "{text}");
    }
    assert_eq!(project.git(&["status", "--porcelain"]), "");

    project.edit("parity.yaml", "cutover:", "cutovre:");
    project.parity(&["cutover"]).exits(2);
    assert_eq!(fs::read_dir(project.path(".parity/cutover")).unwrap().count(), 0);
}

#[test]
fn a_decision_is_never_evidence_and_never_replaces_a_runs_book() {
    let project = with_gates(&["layers"]);
    project.parity(&["run"]).exits(0);
    for _ in 0..2 {
        project.parity(&["cutover", ".parity"]).exits(0);
    }
    project.decides_with(&[".parity/cutover"], "hold");
    project
        .parity(&["cutover", ".parity", "--out", ".parity"])
        .exits(2)
        .has_error("`parity cutover` did not write");
}

#[test]
fn evidence_that_git_does_not_ignore_is_no_local_change() {
    let project = with_gates(&["layers"]);
    project.run().exits(0);
    let report = project.read(".parity/report.json");
    project.file("downloads/linux.json", report).decides_with(&["downloads"], "go");
}

#[test]
fn the_first_formats_open_whole() {
    let (receipt, decision) =
        (include_str!("../../stored/receipt-1.json"), include_str!("../../stored/cutover-1.json"));
    let json = |text| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(serde_json::to_value(Receipt::parse(receipt.as_bytes()).unwrap()).unwrap(), json(receipt));
    let read = |text: &str| serde_json::from_str::<Decision>(text).unwrap();
    assert_eq!(serde_json::to_value(read(decision)).unwrap(), json(decision));
    assert_eq!(read(r#"{"decision": "proceed"}"#).decision, Answer::Hold);
}

#[test]
fn a_change_that_eases_the_cutover_is_listed_as_weakening() {
    let project = Project::twins("echo done").file("smoke.md", "- [ ] It starts\n- [ ] It stops\n");
    let project = project.file("f.csv", format!("{}\nF-1,,,,only,,,both\n", HEADER.trim()));
    let layers = format!("{PARITY_LAYER}    steps: [{{ run: ':', measure: true }}]\n");
    let project = releasing_layers(project, &layers, &["smoke", "live: { samples: 20 }"], "inventory: f.csv");
    project.run_with(&["--since", "HEAD"]).exits(0);
    project.edit("parity.yaml", "samples: 20", "samples: 2000");
    project.edit("parity.yaml", "measure: true", "measure: false");
    project.edit("smoke.md", "It stops", "It works (proves F-1)");
    project.edit("allowed_signers", "qa@", "anyone@");
    let run = project.run_with(&["--since", "HEAD"]);
    assert_eq!(run.report["weakening"]["changes"].as_array().unwrap().len(), 5);
    run.mentions(CHANGES, "`It stops` was removed")
        .mentions(CHANGES, "left to the smoke checklist")
        .mentions(CHANGES, "`allowed_signers` changed");
}
