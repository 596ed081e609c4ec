//! Commands that rewrite a stored file take turns, and write only what parity can read.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};
use ssh_key::private::Ed25519Keypair;
use ssh_key::{LineEnding, PrivateKey};

use crate::project::{PARITY_LAYER, Project, Run};
use crate::traffic::http::Upstream;

const WAIVERS: &str = "parity-waivers.yaml";
const CASES: &str =
    "cases:\n  - { name: a, argv: [a] }\n  - { name: b, argv: [b] }\n  - { name: c, argv: [new] }\n";

impl Project {
    /// Holds this folder's lock, as another parity would.
    fn lock(&self, folder: &str) -> File {
        let folder = File::open(self.path(folder)).unwrap();
        folder.lock().unwrap();
        folder
    }

    /// Returns once the command says that it waits for a lock.
    fn start_waiting(&self, arguments: &[&str]) -> Child {
        let (mut child, mut line) = (self.command(arguments).spawn().unwrap(), String::new());
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.starts_with("waiting for another parity"), "{line}");
        child
    }

    /// Lets the commands go at the same moment, once each has come as far as this folder's lock.
    fn at_once(&self, folder: &str, commands: [&[&str]; 2]) {
        let lock = self.lock(folder);
        let children = commands.map(|arguments| self.start_waiting(arguments));
        drop(lock);
        children.into_iter().for_each(|child| _ = self.collect(child.wait_with_output().unwrap()).exits(0));
    }
}

fn parity(project: &Project, arguments: &[&str]) -> Run {
    project.finish(&mut project.command(arguments))
}

fn differing() -> Project {
    Project::pair("echo $1", "echo new").cases(CASES)
}

#[test]
fn two_accepts_at_once_keep_both_sets_and_leave_no_other_file() {
    let project = differing();
    project.commit();
    project.run().exits(1);
    let accept = |case| ["accept", "--reason", "Later", "--case", case];
    project.at_once(".", [&accept("a"), &accept("b")]);
    project.run().exits(0).cases_are(&["waived", "waived", "matched"]);
    assert_eq!(project.git(&["clean", "-nd"]), format!("Would remove {WAIVERS}\n"));
}

#[test]
fn pruning_keeps_what_is_accepted_meanwhile_in_a_file_that_is_linked_from_elsewhere() {
    let project = differing().file("shared/waivers.yaml", "");
    std::os::unix::fs::symlink("shared/waivers.yaml", project.path(WAIVERS)).unwrap();
    project.run().exits(1);
    parity(&project, &["accept", "--reason", "Later", "--case", "a"]).exits(0);
    let project = project.script("candidate", "echo $1 | tr b B");
    project.run().exits(1);
    project.at_once("shared", [&["accept", "--prune"], &["accept", "--reason", "Later", "--case", "b"]]);
    project.run().exits(0).cases_are(&["matched", "waived", "matched"]);
}

#[test]
fn two_drafts_at_once_keep_both_sets_of_rows() {
    let project = differing().file("old/app.py", "def load():\nclass Shop:\n");
    let draft = |pattern| ["inventory", "draft", "--no-help", "--source", "old", "--pattern", pattern];
    project.at_once(".", [&draft(r"function=^def (\w+)"), &draft(r"class=^class (\w+)")]);
    let rows = project.read("features.csv");
    assert!(rows.contains("load") && rows.contains("Shop"), "{rows}");
}

#[test]
fn a_freeze_that_waits_does_not_prune_a_case_that_was_added_and_frozen_meanwhile() {
    let project = differing();
    parity(&project, &["freeze"]).exits(0);
    let project = project.case("argv: [a]");
    let lock = project.lock(".");
    let child = project.start_waiting(&["freeze"]);
    let project = project.cases(CASES);
    drop(lock);
    project.collect(child.wait_with_output().unwrap()).exits(0);
    assert!(["a", "b"].iter().all(|case| project.path(&format!("parity-frozen/t/{case}.yaml")).exists()));
}

#[test]
fn recordings_at_once_take_turns() {
    let upstream = Upstream::fine();
    let project = upstream.pair("ask GET /$1", "ask GET \"/$1\"").cases(CASES);
    let record = |case| ["record", "--no-book", "--case", case, "--out", case];
    project.at_once(".", [&record("a"), &record("b")]);
    project.run_with(&["--case", "a", "--case", "b"]).exits(0).cases_are(&["matched", "matched"]);
}

const RECEIPT: &str = "parity-evidence/load.receipt.json";
const MAKE_RECEIPT: [&str; 6] = ["receipt", "--gate", "load", "--producer", "dev@example.com", "--"];

fn needing_a_receipt() -> Project {
    let sides = "legacy: { command: ./legacy }\ncandidate: { command: ./candidate, artifact: candidate }\n";
    let project = differing()
        .file("parity.yaml", format!("{sides}layers:\n{PARITY_LAYER}cutover: {{ receipts: load }}\n"))
        .file("parity-evidence/.gitignore", "*\n");
    project.commit();
    project
}

#[test]
fn receipts_at_once_do_not_mix_and_signatures_at_once_are_both_kept() {
    let mut project = needing_a_receipt();
    let [one, two] = ["one", "two"].map(|word| [&MAKE_RECEIPT[..], &["echo", word]].concat());
    project.at_once("parity-evidence", [&one, &two]);
    let receipt: serde_json::Value = serde_json::from_str(&project.read(RECEIPT)).unwrap();
    assert_eq!(receipt["command"][1], project.read("parity-evidence/load.receipt.log").trim());

    for (name, seed) in [("qa", 1), ("lead", 2)] {
        let key = PrivateKey::from(Ed25519Keypair::from_seed(&[seed; 32]));
        project = project.file(name, key.to_openssh(LineEnding::LF).unwrap().as_bytes());
    }
    let sign = |key| ["receipt", "sign", RECEIPT, "--key", key];
    project.at_once("parity-evidence", [&sign("qa"), &sign("lead")]);
    assert_ne!(project.read(&format!("{RECEIPT}.sig")), project.read(&format!("{RECEIPT}.2.sig")));
}

#[test]
fn a_receipt_that_would_pass_the_limit_is_not_written() {
    let (project, word) = (needing_a_receipt(), "\u{1}".repeat(100_000));
    parity(&project, &[&MAKE_RECEIPT[..], &["true", &word, &word]].concat())
        .exits(3)
        .has_error("refuse to read it");
    assert!(!project.path(RECEIPT).exists());
}

#[test]
fn a_command_that_waits_for_a_lock_can_be_cancelled() {
    let project = differing();
    let _lock = project.lock(".");
    let child = project.start_waiting(&["freeze"]);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    project.collect(child.wait_with_output().unwrap()).exits(130);
    assert!(!project.path("parity-frozen").exists());
}

#[test]
fn six_hundred_cases_of_long_changed_lines_can_be_accepted() {
    let lines =
        |word: &str| (0..120).map(|line| format!("{line}\n{}\n", word.repeat(40))).collect::<String>();
    let rows: Vec<_> = (0..600).map(|row| row.to_string()).collect();
    let project = Project::pair("cat \"$PROJECT_ROOT/old\"", "cat \"$PROJECT_ROOT/${FROM:-new}\"")
        .file("old", lines("older"))
        .file("new", lines("newer"))
        .file("scenarios/same.yaml", "cases: [{ name: same, env: { FROM: old } }]")
        .case(&format!("each: {{ argv: [{}] }}", rows.join(", ")));
    let code = |arguments: &[&str]| project.command(arguments).output().unwrap().status.code();
    assert_eq!(code(&["run", "--no-book", "--reruns", "0"]), Some(1));
    assert_eq!(code(&["accept", "--reason", "The wording changed"]), Some(0));
    assert_eq!(project.read(WAIVERS).split_whitespace().filter(|word| word.len() == 32).count(), 600 * 120);
    assert_eq!(code(&["run", "--no-book", "--case", "*599*", "--case", "same"]), Some(0));
}

/// A few bytes under the limit of what people write.
fn nearly_full(start: &str, end: &str) -> String {
    format!("{start}{}{end}", "x".repeat((32 << 20) - start.len() - end.len() - 10))
}

#[test]
fn waivers_that_would_pass_the_limit_are_not_written() {
    let old = nearly_full("version: 1\n# ", "\n");
    let project = differing();
    project.run().exits(1);
    let project = project.file(WAIVERS, &old);
    parity(&project, &["accept", "--reason", "Later"])
        .exits(3)
        .has_error_at(WAIVERS, "refuse to read it")
        .has_error_at(WAIVERS, "32 MiB");
    assert!(project.read(WAIVERS) == old);
}

#[test]
fn rows_that_would_pass_the_limit_are_not_written() {
    let old = nearly_full(&format!("{}\nF-1,cli,", crate::inventory::HEADER), ",legacy,t/a,core,1,both\n");
    let project = differing().file("features.csv", &old).file("app.py", "def load():\n");
    parity(
        &project,
        &["inventory", "draft", "--no-help", "--source", "app.py", "--pattern", r"f=^def (\w+)"],
    )
    .exits(2)
    .has_error_at("features.csv", "refuse to read it");
    assert!(fs::read(project.path("features.csv")).unwrap() == old.as_bytes());
}
