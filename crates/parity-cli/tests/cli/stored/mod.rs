//! What an earlier release stored opens whole, and its waivers, frozen results and cassettes still hold.

mod storing;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use parity_production::receipt::Receipt;
use parity_production::samples::Record;
use parity_production::samples::kept::KeptSample;
use parity_report::Report;
use parity_report::cutover::Decision;
use serde::Serialize;
use serde_json::{Value, json};

use crate::project::{Project, Run, column, describe};

const REPORT: &str = "evidence/linux/report.json";
const LOG: &str = "evidence/shadow.jsonl";
const RECEIPT: &str = "evidence/signoff.receipt.json";

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/stored/e06794a").join(name)
}

fn stored_json(name: &str) -> Value {
    serde_json::from_slice(&fs::read(stored(name)).unwrap()).unwrap()
}

fn copy(name: &str, to: &Path) {
    assert!(Command::new("cp").arg("-R").arg(stored(name)).arg(to).status().unwrap().success());
}

fn project() -> Project {
    let project = Project::empty();
    copy("project/.", project.root());
    project
}

/// At the very commit that the evidence names, and with that evidence.
fn release() -> Project {
    let project = project();
    project.git(&["init", "-q", "--object-format=sha1"]);
    project.git(&["add", "."]);
    let tree = project.git(&["write-tree"]);
    let person = "Test <test@example.com> 1700000000 +0000";
    let project =
        project.file(".git/made", format!("tree {tree}author {person}\ncommitter {person}\n\nAll\n"));
    let commit = project.git(&["hash-object", "-t", "commit", "-w", ".git/made"]);
    assert_eq!(commit.trim(), stored_json(RECEIPT)["commit"], "the stored project was edited");
    project.git(&["update-ref", "HEAD", commit.trim()]);
    copy("evidence", &project.path("parity-evidence"));
    project
}

fn parity(project: &Project, arguments: &[&str], files: &[&str]) -> Run {
    project.finish(project.command(arguments).args(files.iter().map(|name| stored(name))))
}

/// Asserts that every field of `old` is in `new`, which may have more.
#[track_caller]
fn assert_keeps(old: &Value, new: &impl Serialize) {
    fn lost(old: &Value, new: &Value, path: String) -> Vec<String> {
        match (old, new) {
            (Value::Object(old), Value::Object(_)) => {
                old.iter().flat_map(|(key, old)| lost(old, &new[key], format!("{path}/{key}"))).collect()
            }
            (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
                let pairs = old.iter().zip(new).enumerate();
                pairs.flat_map(|(index, (old, new))| lost(old, new, format!("{path}/{index}"))).collect()
            }
            _ if old == new => Vec::new(),
            _ => vec![format!("{path}: {old} became {new}")],
        }
    }
    assert_eq!(lost(old, &serde_json::to_value(new).unwrap(), String::new()), [""; 0]);
}

/// Asserts a pass in which each case has the status and the very digests that it had then.
#[track_caller]
fn assert_as_then(run: Run) -> Run {
    let digests = |case: &Value| {
        let listed = case["differences"].as_array().into_iter().flatten().chain(case.get("unlisted"));
        let mut digests: Vec<_> = listed.map(|difference| difference["digest"].to_string()).collect();
        digests.sort();
        digests
    };
    let then = stored_json(REPORT);
    assert_eq!(column(&run.report["cases"], "id"), column(&then["cases"], "id"), "{}", run.stderr);
    let cases = run.report["cases"].as_array().unwrap().iter().zip(then["cases"].as_array().unwrap());
    let changed =
        cases.filter(|(now, then)| now["status"] != then["status"] || digests(now) != digests(then));
    let changed = changed.map(|(now, _)| {
        let listed = now["differences"].as_array().into_iter().flatten();
        let open = describe(&listed.filter(|it| it["waived"] != true).take(10).cloned().collect());
        format!("{} is {}: {} {open:#?}\n", now["id"], now["status"], now["reason"])
    });
    let changed: String = changed.collect();
    assert!(changed.is_empty(), "{changed}");
    run.exits(0)
}

#[test]
fn the_waivers_and_the_cassettes_still_hold() {
    let run = assert_as_then(project().run_with(&["--live"]));
    let waivers = run.report["cases"].as_array().unwrap().iter().filter_map(|case| case.get("waivers"));
    assert_eq!(waivers.flat_map(|waivers| column(waivers, "status")).collect::<Vec<_>>(), ["applied"; 389]);
}

#[test]
fn one_waiver_for_all_after_the_first_hundred_fails_on_a_change_and_gives_way_to_a_digest_for_each() {
    let (project, case) = (project(), ["--live", "--case", "waived/unlisted", "--case", "same/tree"]);
    let rest = "(the differences that are not listed)";
    let changed =
        project.read("candidate").replacen('\n', "\n[ \"$1\" != unlisted ] || trap 'echo new' EXIT\n", 1);
    let project = project.file("candidate", changed);
    project.run_with(&case).exits(1).has_problem("case waived/unlisted", rest);
    parity(&project, &["accept", "--reason", "Again"], &[]).exits(0);
    assert_eq!(project.read("parity-waivers.yaml").matches(rest).count(), 2);
    let run = project.run_with(&case).exits(0);
    assert!(run.report["cases"].as_array().unwrap().iter().all(|case| case.get("unlisted").is_none()));
}

#[test]
fn the_frozen_results_still_stand_in_for_a_legacy_that_is_gone() {
    let project = project();
    fs::remove_file(project.path("legacy")).unwrap();
    let run = assert_as_then(project.run());
    assert_eq!(column(&run.report["cases"], "frozen_from"), ["legacy"; 33]);
    run.reports("/cases/0/frozen_lacks_attributes", true).warns("33 cases are of version 1");

    let changed = project.read("candidate").replace("ln -s tool", "ln -s other");
    let run = project.file("candidate", changed).run_with(&["--case", "same/tree"]).exits(1);
    assert_eq!(column(&run.case()["differences"], "target"), ["fs:d/link"]);
}

#[test]
fn the_waivers_still_hold_against_results_that_are_frozen_again() {
    let project = project();
    parity(&project, &["freeze"], &[]).exits(0);
    assert_as_then(project.run());
}

#[test]
fn the_reports_open_whole_and_serve_as_a_base() {
    let project = project();
    for name in [REPORT, "shard-1.json", "shard-2.json"] {
        let (mut old, report) = (stored_json(name), Report::read(&stored(name)).unwrap());
        assert!(!report.may_be_altered && report.unknown_fields.is_empty(), "{name}");
        old.as_object_mut().unwrap().remove("checksum").unwrap();
        assert_keeps(&old, &report);
    }
    parity(&project, &["book"], &[REPORT]).exits(0);
    let page = project.read(".parity/book/index.html");
    assert!(page.contains("30 waived") && !page.contains("Other fields"), "{page}");
    parity(&project, &["run", "--no-book", "--live", "--base"], &[REPORT])
        .exits(0)
        .reports("/base/new", 0)
        .reports("/base/changed", 0)
        .reports("/base/fixed", Value::Array(Vec::new()));
}

#[test]
fn the_shards_merge_into_the_whole_run() {
    assert_as_then(parity(&Project::empty(), &["merge", "--no-book"], &["shard-1.json", "shard-2.json"]));
}

#[test]
fn the_shadow_log_opens_whole() {
    for line in fs::read_to_string(stored(LOG)).unwrap().lines() {
        let mut old: Value = serde_json::from_str(line).unwrap();
        old.as_object_mut().unwrap().remove("crc32").unwrap();
        assert_keeps(&old, &serde_json::from_str::<Record>(line).unwrap());
    }
    let (project, until) = (project(), stored_json("cutover.json")["time"].as_str().unwrap().to_owned());
    copy(LOG, project.root());
    let summary = project.monitored(&["--until", &until]);
    assert_eq!(summary["lines"], json!({ "records": 3, "flaws": {} }));
    assert_eq!(summary["outcomes"], json!({ "diverged": 1, "matched": 1, "unsampled": 1 }));
}

#[test]
fn the_kept_sample_becomes_a_case_with_its_difference() {
    assert_keeps(&stored_json("sample/sample.json"), &KeptSample::read(&stored("sample")).unwrap());
    let project = project();
    parity(&project, &["capture", "--name", "kept"], &["sample"]).exits(0);
    assert_eq!(project.read("parity-samples/kept/stdin"), "input\n");
    project.run_with(&["--case", "kept"]).differs(&["stderr $ extra: - | KeyError\n"]);
}

#[test]
fn the_signed_receipt_still_closes_its_gate() {
    assert_keeps(&stored_json(RECEIPT), &Receipt::parse(&fs::read(stored(RECEIPT)).unwrap()).unwrap());
    let project = release();
    parity(&project, &["receipt", "verify", "parity-evidence/signoff.receipt.json"], &[]).exits(0);
    let decision = project.json(&["cutover"]).exits(3).report;
    let signoff = decision["gates"].as_array().unwrap().iter().find(|gate| gate["name"] == "signoff");
    assert_eq!(signoff.unwrap()["status"], "closed");
    assert_keeps(&stored_json("cutover.json")["evidence"], &decision["evidence"]);
}

#[test]
fn the_decision_opens_whole() {
    let old = stored_json("cutover.json");
    assert_keeps(&old, &serde_json::from_value::<Decision>(old.clone()).unwrap());
}
