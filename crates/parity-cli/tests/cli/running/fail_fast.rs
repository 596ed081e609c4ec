//! `--fail-fast` stops a run early, which then never passes.

use crate::inventory::HEADER;
use crate::project::{PARITY_LAYER, Project, SIDES};

/// The candidate differs where the case has an argument.
fn project(cases: &str) -> Project {
    Project::pair("echo", "echo $1").cases(&format!("cases: [{cases}]"))
}

const CASES: &str = "{ name: a }, { name: b, argv: [x] }, { name: c }, { name: d, argv: [x] }, { name: e }";

#[test]
fn it_stops_after_so_many_cases_that_did_not_pass() {
    let project = project(CASES);
    let run = |flags: &[&str]| project.run_with(&[&["-j1"], flags].concat()).exits(1);
    run(&["--fail-fast"])
        .cases_are(&["matched", "diverged", "skipped", "skipped", "skipped"])
        .has_reason("--fail-fast")
        .reports("/partial", true)
        .reports("/cancelled", false);
    run(&["--fail-fast", "2"]).cases_are(&["matched", "diverged", "matched", "diverged", "skipped"]);
    run(&["--fail-fast", "3"]).reports("/cases/4/status", "matched").reports("/partial", false);
}

#[test]
fn an_unproven_case_stops_it_too_and_a_known_gap_does_not() {
    let cases =
        "{ name: a, argv: [x], known_gap: Later }, { name: b }, { name: c, setup: exit 1 }, { name: d }";
    project(cases)
        .config("inventory: features.csv")
        .file("features.csv", format!("{HEADER}\nF-1,cli,,,d,web,1,parity-verified\n"))
        .run_with(&["-j1", "--fail-fast"])
        .exits(3)
        .cases_are(&["waived", "matched", "error", "skipped"])
        .reports("/partial", true);
}

#[test]
fn later_layers_are_skipped_but_a_side_is_still_cleaned_up() {
    let sides = SIDES.replace("./legacy", "./legacy, before: 'true', after: touch closed");
    let later = "  - { name: later, scenarios: more/ }\n";
    let project = project("{ name: a, argv: [x] }")
        .file("parity.yaml", format!("{sides}layers:\n{PARITY_LAYER}{later}"))
        .file("more/u.yaml", "cases: [name: b]");
    let run = project.run_with(&["--fail-fast", "--keep-going"]).exits(1);
    run.layers_are(&["failed", "skipped"]).reports("/partial", true);
    assert!(project.path("closed").exists());
}

#[test]
fn it_refuses_a_limit_that_is_no_count_and_a_shard() {
    for flags in
        [&["--fail-fast", "0"][..], &["--fail-fast", "scenarios"], &["--fail-fast", "--shard", "1/2"]]
    {
        project(CASES).run_with(flags).exits(2);
    }
}
