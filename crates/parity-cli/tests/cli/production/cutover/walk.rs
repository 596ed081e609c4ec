//! The shipped example, through every gate.

use std::fs;
use std::time::Duration;

use super::{EVIDENCE, with_reviewers};
use crate::production::shadow::LOG;
use crate::project::Project;
use crate::shipped::example::copy_of;

/// Makes sampled calls one at a time, and copies the log to the evidence.
fn call(project: &Project, side: &str, arguments: &[&str], calls: usize) {
    for _ in 0..calls {
        let before = fs::read_to_string(project.path(LOG)).unwrap_or_default().lines().count();
        let line = format!("echo 'R&D Day {before}' | app {}", arguments.join(" "));
        project.shell(&line).env("PARITY_SHADOW_SERVE", side).output().unwrap();
        project.records(before + 1);
    }
    fs::copy(project.path(LOG), project.path(EVIDENCE).join(LOG)).unwrap();
}

#[test]
fn the_example_goes_from_hold_to_go_needs_every_piece_and_rolls_back() {
    let project = with_reviewers(copy_of("cutover"));
    project.commit();
    let all =
        "evidence layers baseline waivers corrections inventory shadow mutation soak smoke signoff canary";
    assert_eq!(project.decides("hold").open_gates().join(" "), all);
    assert!(!project.path(EVIDENCE).exists());

    let run = project.run_on("linux").exits(0).with_report(&project.path(EVIDENCE).join("linux"));
    run.reports("/layers/*/steps/*/figures/*", serde_json::json!({ "name": "kill_rate", "value": 1.0 }));
    let decided = project.holds("inventory", "1 row is waiting for the smoke checklist: `S-4`");
    assert_eq!(decided.open_gates(), ["inventory", "shadow", "smoke", "signoff", "canary"]);

    call(&project, "legacy", &[], 6);
    project.holds("shadow", "collect 1 more clean sample");
    call(&project, "legacy", &[], 1);
    project.holds("canary", "served no call").finds("shadow", "at least 65.2% with 95% confidence");
    call(&project, "candidate", &[], 1);
    project.holds("canary", "add 4 more calls").blocks("canary", "too short");
    std::thread::sleep(Duration::from_secs(1));
    call(&project, "candidate", &[], 4);

    let ticked = project.read("smoke.md").replace("[ ]", "[x]");
    let project = project.file("keys/ticked.md", ticked).file("keys/agreed.md", "- [x] We agree\n");
    project.receipt("smoke", &["--platform", "linux", "--checklist", "keys/ticked.md"]).exits(0);
    project.receipt("signoff", &["--checklist", "keys/agreed.md"]).exits(0);
    project.holds("smoke", "is not signed").blocks("signoff", "is not signed");
    project.sign("smoke.linux", "qa");
    project.sign("signoff", "lead");
    project.parity(&["cutover"]).exits(0).says("GO 13 of 13 gates closed");
    assert!(project.read(".parity/cutover/cutover.md").contains("- [x] **closed** `canary`"));
    assert!(project.read(".parity/cutover/book/cutover.html").contains("4 of 4 rows verified"));
    assert!(project.read(".parity/cutover/book/monitor.html").contains("12 of 12 samples matched"));

    let of_receipts = ["smoke.linux", "signoff"]
        .into_iter()
        .flat_map(|stem| ["json", "json.sig", "md"].map(|ending| format!("{stem}.receipt.{ending}")));
    for piece in ["linux/report.json", LOG].map(str::to_owned).into_iter().chain(of_receipts) {
        let path = project.path(EVIDENCE).join(&piece);
        let whole = fs::read(&path).unwrap();
        fs::remove_file(&path).unwrap();
        project.decides("hold");
        for at in [0, whole.len() / 3, whole.len() / 2, whole.len() - 2] {
            let mut altered = whole.clone();
            altered[at] ^= 1;
            fs::write(&path, altered).unwrap();
            project.decides("hold");
        }
        fs::write(&path, whole).unwrap();
    }
    project.decides("go");

    call(&project, "candidate", &["--upper"], 1);
    project.parity(&["cutover"]).exits(1).says("ROLLBACK").says("`error_rate` is 16.7%, over its abort");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn the_examples_readme_ends_in_go() {
    copy_of("cutover").run_readme("cutover").exits(0).says("GO 13 of 13");
}
