//! Cases on one side or on neither, needs, and skips.

use crate::inventory::HEADER;
use crate::project::{PARITY_LAYER, Project, SIDES, column};

fn beside_a_match(fields: &str) -> Project {
    Project::pair("echo $1", "echo $1 $MORE")
        .cases(&format!("cases:\n  - name: other\n  - {{ name: it, {fields} }}\n"))
}

#[test]
fn a_one_sided_case_is_covered_by_its_assertions_and_starts_no_other_side() {
    let fields =
        "only: candidate, argv: [new], legacy: { command: ./absent }, expect: { stdout: { contains: new } }";
    let run = beside_a_match(fields)
        .run()
        .exits(0)
        .cases_are(&["matched", "covered"])
        .reports("/cases/1/only", "candidate");
    assert_eq!(run.report["parity_rate"], 1.0);
    let run =
        beside_a_match(&fields.replace("[new]", "[old]")).run().exits(1).cases_are(&["matched", "diverged"]);
    assert_eq!(run.report["parity_rate"], 1.0);
    let crashes = "only: candidate, candidate: { command: [sh, -c, 'kill -SEGV $$'] }, expect: { stdout: { lacks: x } }";
    beside_a_match(crashes).run().exits(1).mentions("/cases/1/differences/*/note", "the candidate crashed");
}

#[test]
fn a_one_sided_case_that_asserts_nothing_of_its_side_is_refused() {
    for expect in ["{}", "{ denied: true }", "{ legacy: { exit_code: 0 } }"] {
        beside_a_match(&format!("only: candidate, expect: {expect}"))
            .run()
            .exits(2)
            .has_error_at("t.yaml", "asserts nothing");
    }
}

#[test]
fn legacy_alone_verifies_no_row_and_proves_no_run() {
    let rows = format!("{HEADER}\nF-1,,,,it,,,both\n");
    for (side, proof) in [("legacy", "not-run"), ("candidate", "verified")] {
        let project = beside_a_match(&format!("only: {side}, expect: {{ exit_code: 0 }}"))
            .config("inventory: f.csv")
            .file("f.csv", &rows);
        assert_eq!(column(&project.run().exits(0).report["inventory"]["rows"], "proof"), [proof]);
    }
    Project::twins("echo done")
        .case("only: legacy\nexpect: { exit_code: 0 }")
        .run()
        .exits(3)
        .has_problem("run", "nothing about the candidate");
}

#[test]
fn an_unsupported_case_keeps_the_run_unproven() {
    let run = beside_a_match("unsupported: { candidate: No plugins yet }").run();
    run.exits(3).cases_are(&["matched", "unsupported"]).has_reason("the candidate: No plugins yet");
    beside_a_match("unsupported: later").run().exits(2).has_error_at("t.yaml", "a side and a reason");
}

#[test]
fn a_missing_need_is_unproven_unless_it_is_optional() {
    beside_a_match("needs: { programs: [sh, ./legacy], env: PATH }")
        .run()
        .exits(0)
        .cases_are(&["matched"; 2]);
    beside_a_match("needs: { programs: no-such-tool }").run().exits(3).has_reason("program `no-such-tool`");
    let run = beside_a_match("needs: { env: NO_SUCH, optional: true }").run();
    run.exits(0).cases_are(&["matched", "skipped"]).has_reason("variable `NO_SUCH`");
    let both = "needs: [{ env: NO_SUCH, optional: true }, { programs: ./absent }]";
    beside_a_match(both).run().exits(3).has_reason("program `./absent`");
}

#[test]
fn a_skip_follows_variables_and_events() {
    for (skip, variable, status) in [
        ("{ if_env: FAST }", ("FAST", "1"), "skipped"),
        ("{ if_env: FAST }", ("FAST", "0"), "matched"),
        ("{ unless_env: MODE=full }", ("MODE", "full"), "matched"),
        ("{ unless_env: MODE=full }", ("MODE", "quick"), "skipped"),
        ("{ unless_event: nightly }", ("GITHUB_EVENT_NAME", "schedule"), "matched"),
        ("{ unless_event: nightly }", ("GITHUB_EVENT_NAME", "pull_request"), "skipped"),
        ("{ unless_event: schedule }", ("PARITY_EVENT", "nightly"), "matched"),
        ("{ if_event: [push, local] }", ("OTHER", ""), "skipped"),
    ] {
        let project = beside_a_match(&format!("skip: {skip}"));
        project
            .finish(project.command(&["run", "--no-book"]).envs([variable]))
            .exits(0)
            .cases_are(&["matched", status]);
    }
    beside_a_match("skip: { unless_event: nigthly }")
        .run()
        .exits(2)
        .has_error_at("t.yaml", "did you mean `nightly`");
    beside_a_match("skip: true").run().exits(2).has_error_at("t.yaml", "needs a reason");
}

#[test]
fn every_view_gives_the_reason_for_a_skip() {
    let project = beside_a_match("skip: { unless_event: schedule, reason: Takes an hour }");
    let run = project
        .finish(&mut project.command(&["run", "--verbose"]))
        .exits(0)
        .says("Takes an hour (the event is `local`, and not `schedule` or `nightly`)");
    assert!(run.report["cases"][1]["reason"].as_str().unwrap().starts_with("Takes an hour"));
    for view in ["junit.xml", "summary.md", "book/cases.html"] {
        assert!(project.read(&format!(".parity/{view}")).contains("Takes an hour"), "{view}");
    }
}

#[test]
fn a_file_has_conditions_too_and_a_run_of_skips_never_passes() {
    let project =
        Project::twins("echo done").cases("skip: Not today\ncases: [{ name: a }, { name: b, skip: false }]");
    project.run().exits(3).cases_are(&["skipped"; 2]).layers_are(&["skipped"]);
}

#[test]
fn a_layer_is_skipped_or_unproven_as_a_whole() {
    let with = |condition: &str| {
        let layer = format!("  - {{ name: slow, steps: [{{ run: touch ran }}], {condition} }}\n");
        Project::twins("echo done").file("parity.yaml", format!("{SIDES}layers:\n{layer}{PARITY_LAYER}"))
    };
    let project = with("skip: { unless_event: nightly }");
    project.run().exits(0).layers_are(&["skipped", "passed"]).mentions("/layers/0/reason", "`local`");
    assert!(!project.path("ran").exists());
    with("needs: { programs: no-such-tool }")
        .run()
        .exits(3)
        .layers_are(&["error", "skipped"])
        .step_has_reason("no-such-tool");
    with("needs: { programs: no-such-tool, optional: true }")
        .run()
        .exits(0)
        .layers_are(&["skipped", "passed"]);
}

#[test]
fn a_candidate_alone_that_never_got_going_is_not_covered() {
    for script in ["no-such-tool", "echo >$PROJECT_ROOT/out"] {
        Project::twins(script)
            .case("only: candidate\nexpect: { stdout: { lacks: error } }")
            .run()
            .exits(3)
            .cases_are(&["error"]);
    }
}
