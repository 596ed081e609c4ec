//! What a receipt records, and when it closes its gate.

use std::fs;

use serde_json::{Value, json};

use super::releasing;
use crate::project::Project;

const RECEIPT: &str = "parity-evidence/load.receipt.json";

pub(super) fn needing_load() -> Project {
    releasing(Project::pair("echo hi", "echo  hi"), &[], "  receipts: load\nsecrets: TOKEN")
}

fn signed(project: &Project, more: &[&str]) {
    project.receipt("load", more);
    project.sign("load", "qa");
}

/// As if its producer had written it so, and a reviewer had signed that.
fn rewrite(project: &Project, old: &str, new: &str) {
    project.edit(RECEIPT, old, new);
    fs::remove_file(project.path(&format!("{RECEIPT}.sig"))).unwrap();
    project.sign("load", "qa");
}

#[test]
fn a_receipt_records_the_command_its_scrubbed_output_and_what_it_was_run_on() {
    let project = needing_load();
    project.git(&["config", "user.email", "dev@example.com"]);
    let mut command =
        project.command(&["receipt", "--gate", "load", "--", "sh", "-c", "echo hunter22; echo b >&2"]);
    let run = project.finish(command.env("TOKEN", "hunter22").env_remove("GITHUB_ACTOR")).exits(0);
    assert!(!run.stdout.contains("hunter22"));
    assert_eq!(project.read("parity-evidence/load.receipt.log"), "<secret:TOKEN>\nb\n");
    let sha256sum = |file| {
        project.finish(std::process::Command::new("sha256sum").arg(project.path(file))).stdout[..64]
            .to_owned()
    };
    let receipt: Value = serde_json::from_str(&project.read(RECEIPT)).unwrap();
    assert!(humantime::parse_rfc3339(receipt["time"].as_str().unwrap()).is_ok());
    let expected = json!({
        "parity_receipt": 1, "gate": "load", "status": "passed", "exit_code": 0, "dirty": false,
        "command": ["sh", "-c", "echo <secret:TOKEN>; echo b >&2"],
        "commit": project.git(&["rev-parse", "HEAD"]).trim(),
        "artifact_sha256": sha256sum("candidate"),
        "evidence": "load.receipt.log",
        "evidence_sha256": sha256sum("parity-evidence/load.receipt.log"),
        "producer": "dev@example.com",
        "time": receipt["time"],
    });
    assert_eq!(receipt, expected);
    project.parity(&["receipt", "verify", RECEIPT]).exits(3).says("is not signed");
    project.sign("load", "qa");
    project.parity(&["receipt", "verify", RECEIPT]).exits(0).says("signed by `qa@example.com`");
}

#[test]
fn only_a_receipt_that_passed_closes_its_gate() {
    let project = needing_load();
    project.holds("load", "there is no receipt");
    let attempts: [(&[&str], _, _); 4] = [
        (&["--", "false"], 1, "failed"),
        (&["--", "sh", "-c", "kill -SEGV $$"], 1, "failed"),
        (&["--", "no-such-program"], 3, "error"),
        (&["--timeout", "50ms", "--", "sleep", "60"], 3, "error"),
    ];
    for (arguments, code, status) in attempts {
        project.receipt("load", arguments).exits(code);
        project.sign("load", "qa");
        project.holds("load", &format!("has the status `{status}`"));
    }
    signed(&project, &["--", "false"]);
    rewrite(&project, "\"failed\"", "\"passed\"");
    project.holds("load", "its exit code or its checklist does not");
    signed(&project, &["--", "true"]);
    project.decides("go");
    rewrite(&project, "\"passed\"", "\"accepted\"");
    project.holds("load", "has the status `accepted`");
}

#[test]
fn it_must_name_the_very_commit_and_artifact() {
    let project = needing_load();
    project
        .receipt("load", &["--", "touch", "stray"])
        .exits(3)
        .says("local changes, such as the one to `stray`");
    project.receipt("load", &["--", "rm", "stray"]).exits(3);
    project.sign("load", "qa");
    project.holds("load", "was made with local changes");
    signed(&project, &["--artifact", "legacy", "--", "true"]);
    project.holds("load", "is of another artifact");
    project.decides_with(&["--artifact", "legacy"], "go");
    project.decides_with(&["--artifact", "absent"], "hold").blocks("evidence", "cannot read the artifact");
    signed(&project, &["--", "true"]);
    project.git(&["commit", "-q", "--allow-empty", "-m", "Later"]);
    project.holds("load", "is of another commit");
}

#[test]
fn a_receipt_for_no_one_platform_names_every_platforms_artifact() {
    let more = "  receipts: load\n  platforms: [x86, arm]\n  artifacts: { x86: keys/x86, arm: keys/arm }";
    let project = releasing(Project::twins("").file("keys/x86", "1").file("keys/arm", "2"), &[], more);
    signed(&project, &["--", "true"]);
    project.decides("go");
    project.decides_with(&["--artifact", "arm=legacy"], "hold");
    project.file("keys/x86", "3").holds("load", "is of another artifact");
}

#[test]
fn it_takes_an_allowed_reviewer_other_than_its_producer() {
    let project = needing_load();
    for producer in ["dev@example.com", "DEV@Example.com", "dev", "A Developer <dev@example.com>"] {
        project.parity(&["receipt", "--gate", "load", "--producer", producer, "--", "true"]).exits(0);
        project.sign("load", "dev");
        project.holds("load", "signed only by its own producer");
    }
    project.sign("load", "qa");
    project.decides("go");
    project.sign("load", "stranger");
    project.holds("load", "not an allowed signer's");

    // A second name for the producer's key does not make a second person.
    let allowed = project.read("allowed_signers");
    let alias = allowed.lines().next().unwrap().replace("dev@", "other@");
    let project = project.file("allowed_signers", format!("{alias}\n{allowed}"));
    project.commit();
    project.receipt("load", &["--", "true"]).exits(0);
    project.sign("load", "dev");
    project.holds("load", "signed only by its own producer");
}

#[test]
fn the_options_of_allowed_signers_are_obeyed() {
    let project = needing_load();
    let allowed = project.read("allowed_signers");
    let variants = [
        ("namespaces=\"git,par*\",valid-after=\"20200101\"", None),
        ("namespaces=\"git\"", Some("not allowed to sign")),
        ("valid-before=\"20200101Z\"", Some("not allowed to sign")),
        ("valid-after=\"29990101\"", Some("not allowed to sign")),
        ("cert-authority", Some("not an allowed signer's")),
        ("valid-before=\"soon\"", Some("allowed_signers:3:1: `soon` is not a time")),
    ];
    for (options, objection) in variants {
        let text = allowed.replace("qa@example.com", &format!("qa@example.com {options}"));
        fs::write(
            project.path("allowed_signers"),
            format!("\u{feff}# Reviewers\n{text}").replace('\n', "\r\n"),
        )
        .unwrap();
        project.commit();
        signed(&project, &["--", "true"]);
        objection.map_or_else(|| project.decides("go"), |objection| project.holds("load", objection));
    }
}

#[test]
fn a_gate_closes_on_one_receipt_with_all_that_it_rests_on() {
    let project = needing_load().file("keys/graph.json", "[1]");
    signed(&project, &["--attach", "keys/graph.json", "--", "echo", "fine"]);
    assert_eq!(project.decides("go").0["warnings"], json!([]));
    project.receipt("load", &["--out", "parity-evidence/again", "--", "true"]).exits(0);
    project.holds("load", "is repeated");
    fs::remove_dir_all(project.path("parity-evidence/again")).unwrap();
    project.edit("parity-evidence/load.receipt.1-graph.json", "1", "2");
    project.holds("load", "`load.receipt.1-graph.json`, which has changed");
    project.parity(&["receipt", "sign", RECEIPT, "--key", "keys/lead"]).exits(2).has_error("has changed");
    project.edit(RECEIPT, "dev@", "dew@");
    project.holds("load", "does not match");
    project.edit(RECEIPT, "\"load\"", "\"loaf\"");
    project.holds("evidence", "did you mean `load`?");
    signed(&project, &["--", "true"]);
    project.decides("go");
}

#[test]
fn an_attachment_is_copied_less_its_secrets_or_not_at_all() {
    let project = needing_load().file("keys/out.txt", "token hunter22\n").file("keys/plain.bin", b"\xff\0");
    let project = project.file("keys/dump.bin", b"\xff\0hunter22");
    let attach = |file: &str| {
        let mut command = project.command(&["receipt", "--producer", "dev", "--gate", "load", "--attach"]);
        project.finish(command.args([file, "--", "true"]).env("TOKEN", "hunter22"))
    };
    attach("keys/out.txt").exits(0);
    assert_eq!(project.read("parity-evidence/load.receipt.1-out.txt"), "token <secret:TOKEN>\n");
    attach("keys/plain.bin").exits(0);
    assert_eq!(fs::read(project.path("parity-evidence/load.receipt.1-plain.bin")).unwrap(), b"\xff\0");
    attach("keys/dump.bin").exits(3).has_error("holds a secret");
    assert!(!project.path("parity-evidence/load.receipt.1-dump.bin").exists());
}

#[test]
fn a_usual_gate_can_take_a_receipt_as_well_as_its_evidence() {
    let project =
        releasing(Project::pair("echo hi", "echo  hi"), &["layers", "waivers"], "  receipts: layers");
    project.receipt("layers", &["--", "true"]).exits(0);
    project.sign("layers", "qa");
    project.holds("layers", "no usable report");
    let run = [env!("CARGO_BIN_EXE_parity"), "run", "--no-book", "--out", "parity-evidence/run"];
    let attached = ["--attach", "parity-evidence/run/report.json", "--"];
    project.receipt("layers", &[&attached[..], &run].concat()).exits(0);
    project.holds("layers", "is not signed");
    project.sign("layers", "qa");
    project.decides("go");
    project.receipt("waivers", &["--", "false"]).exits(1);
    project.holds("waivers", "has the status `failed`");
}

#[test]
fn a_receipt_that_could_never_count_is_refused_before_its_command_runs() {
    let project = needing_load();
    project.receipt("laod", &["--", "touch", "ran"]).exits(2).has_error("did you mean `load`?");
    project.receipt("smoke", &["--", "touch", "ran"]).exits(2).has_error("only a checklist");
    project.receipt("load", &["--platform", "../up", "--", "touch", "ran"]).exits(2);
    project.receipt("load", &[]).exits(2);
    fs::remove_dir_all(project.path(".git")).unwrap();
    project.receipt("load", &["--", "touch", "ran"]).exits(2).has_error("which commit");
    assert!(!project.path("ran").exists());
}
