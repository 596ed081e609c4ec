//! A waiver follows a renamed case by its input, and goes nowhere else.

use super::{FILE, accept};
use crate::project::Project;

/// Every case with an argument has the very same difference.
fn accepted(cases: &str) -> Project {
    let project = named(Project::pair("echo ${1:+old}", "echo ${1:+new}"), cases);
    project.run().exits(1);
    accept(&project, &["--reason", "Meant"]).exits(0);
    project
}

fn named(project: Project, cases: &str) -> Project {
    project.cases(&format!("cases: [{cases}, {{ name: same }}]"))
}

#[test]
fn a_renamed_case_keeps_its_waiver_and_accept_writes_the_new_id() {
    let project = named(accepted("{ name: a, argv: [x] }"), "{ name: b, argv: [x], compare: [stdout] }");
    project
        .run()
        .exits(0)
        .cases_are(&["waived", "matched"])
        .reports("/cases/0/waivers/0/case", "t/b")
        .reports("/cases/0/waivers/0/renamed_from", "t/a");
    accept(&project, &["--prune"]).exits(0).says("updated the id of 1 renamed case");
    assert!(!project.read(FILE).contains("t/a") && project.read(FILE).contains("in: t/b, stdout"));
    assert!(project.run().exits(0).case()["waivers"][0].get("renamed_from").is_none());
}

#[test]
fn it_does_not_follow_to_another_input_or_to_a_copy() {
    let project = named(accepted("{ name: a, argv: [x] }"), "{ name: b, argv: [y] }");
    project.run().exits(1).cases_are(&["diverged", "matched"]).reports("/orphaned_waivers/0/case", "t/a");
    let project = named(project, "{ name: a, argv: [x] }, { name: b, argv: [x] }");
    project.run().exits(1).cases_are(&["waived", "diverged", "matched"]);
    project.run_with(&["--case", "b"]).exits(1).cases_are(&["diverged"]);
    let project = named(project, "{ name: b, argv: [x] }, { name: c, argv: [x] }");
    project.run().exits(1).cases_are(&["diverged", "diverged", "matched"]);
}

#[test]
fn cases_with_one_input_keep_their_own_waivers() {
    let project = accepted("{ name: a, argv: [x] }, { name: b, argv: [x] }");
    let project = named(project, "{ name: a, argv: [x] }, { name: c, argv: [x] }");
    project.run().exits(0);
    let project = named(project, "{ name: a, argv: [x] }");
    project.run().exits(1).cases_are(&["waived", "matched"]).reports("/orphaned_waivers/0/case", "t/b");

    let project = named(project, "{ name: a, argv: [x] }, { name: b, argv: [x] }");
    std::fs::rename(project.path("scenarios/t.yaml"), project.path("scenarios/u.yaml")).unwrap();
    project.run().exits(0).reports("/cases/1/waivers/0/renamed_from", "t/b");
}

#[test]
fn a_renamed_case_whose_difference_changed_fails_and_can_be_accepted_again() {
    let project = named(accepted("{ name: a, argv: [x] }"), "{ name: b, argv: [x] }");
    let project = project.script("candidate", "echo ${1:+newer}");
    project.run().exits(1).reports("/cases/0/waivers/0/status", "stale");
    accept(&project, &["--reason", "Meant"]).exits(0);
    project.run().exits(0);
    assert!(!project.read(FILE).contains("t/a"));
}

#[test]
fn accept_notes_an_input_that_changed_so_that_a_later_rename_is_followed() {
    let project = named(accepted("{ name: a, argv: [x] }"), "{ name: a, argv: [y] }");
    project.run().exits(0);
    accept(&project, &["--prune"]).exits(0);
    named(project, "{ name: b, argv: [y] }").run().exits(0);
}

fn changes_since_head(project: &Project) -> Vec<String> {
    let run = project.run_with(&["--since", "HEAD"]);
    let changes = run.report["weakening"]["changes"].as_array().into_iter().flatten();
    changes.map(|change| format!("{} {}", change["message"].as_str().unwrap(), change["affects"])).collect()
}

#[test]
fn a_rename_does_not_weaken_the_gate_but_one_more_digest_or_another_input_does() {
    let project = accepted("{ name: a, argv: [x] }");
    project.commit();
    let project = named(project, "{ name: b, argv: [x] }");
    assert_eq!(changes_since_head(&project), [""; 0]);

    let project = named(project, "{ name: b, argv: [x] }, { name: c, argv: [y] }");
    let input = project.run().exits(1).report["cases"][1]["input"]["digest"].take();
    let before = project.read(FILE);
    accept(&project, &["--reason", "Meant"]).exits(0);
    assert_eq!(project.read(FILE).matches("reason:").count(), 1);
    assert_eq!(changes_since_head(&project), [r#"a waiver was added: Meant ["t/c"]"#]);

    let old = &before[before.find("input=").unwrap()..][.."input=".len() + 16];
    let project = project.file(FILE, before.replace(old, &format!("input={}", input.as_str().unwrap())));
    assert_eq!(changes_since_head(&project), [r#"a waiver was added: Meant ["t/c"]"#]);
}
