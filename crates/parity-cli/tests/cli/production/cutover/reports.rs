//! The gates that full runs close, and which reports count.

use std::fs;

use super::{releasing, releasing_layers, with_gates};
use crate::inventory::HEADER;
use crate::project::{PARITY_LAYER, Project};

const REPORT: &str = "parity-evidence/linux/report.json";

fn pair() -> Project {
    Project::pair("echo hi", "echo  hi")
}

#[test]
fn each_required_platform_needs_exactly_one_report() {
    let project = releasing(pair(), &["layers", "baseline"], "  platforms: [linux, arm]");
    project.run_on("linux").exits(0);
    project.run_on("other").exits(0);
    let decided = project.holds("layers", "parity run --platform arm").blocks("baseline", "for `arm`");
    assert!(decided.0["warnings"].to_string().contains("`other` is not a required platform"));
    let mut run = project.command(&["run", "--out", "parity-evidence/arm"]);
    project.finish(run.env("PARITY_PLATFORM", "arm")).exits(0);
    project.decides("go");
    fs::copy(project.path(REPORT), project.path("parity-evidence/again.json")).unwrap();
    project.holds("evidence", "the report for `linux` is repeated");
}

#[test]
fn a_report_that_is_not_a_whole_clean_run_of_this_commit_holds() {
    let project = with_gates(&["layers"]);
    let run = |more: &[&str]| {
        project.parity(&[&["run", "--no-book", "--out", "parity-evidence/linux"], more].concat()).exits(0)
    };
    run(&["--case", "only"]);
    project.holds("evidence", "is partial");
    run(&["--candidate", "echo hi"]);
    project.holds("evidence", "of other commands");
    fs::write(project.path("notes"), "").unwrap();
    run(&[]);
    project.holds("evidence", "the work tree has local changes: `notes`");
    fs::remove_file(project.path("notes")).unwrap();
    project.holds("evidence", "was made with local changes");
    project.edit(REPORT, "\"dirty\": true", "\"dirty\": false");
    project.holds("evidence", "has changed since it was written");
    run(&[]);
    project.decides("go");
    project.git(&["commit", "-q", "--allow-empty", "-m", "Later"]);
    project.holds("evidence", "is of another commit");
    run(&[]);
    for content in ["", "{}", "{\"format\": 1, \"verdict\": \"fa"] {
        fs::write(project.path("parity-evidence/arm.json"), content).unwrap();
        project.holds("evidence", "parity-evidence/arm.json: this is not a whole parity report");
    }
}

#[test]
fn merged_shards_count_unless_one_was_altered() {
    let project = releasing(pair().cases("cases: [{ name: a }, { name: b }]"), &["layers", "baseline"], "");
    for shard in ["1", "2"] {
        let (part, out) = (format!("{shard}/2"), format!("keys/{shard}"));
        project.parity(&["run", "--no-book", "--shard", &part, "--out", &out]).exits(0);
    }
    project.decides_with(&["keys/1"], "hold").blocks("evidence", "is partial");
    let merge =
        || project.parity(&["merge", "keys/1", "keys/2", "--no-book", "--out", "parity-evidence/all"]);
    merge().exits(0);
    project.decides("go");
    project.edit("keys/2/report.json", "\"name\": \"b\"", "\"name\": \"c\"");
    merge().exits(0);
    project.holds("evidence", "has changed since it was written");
}

#[test]
fn every_layer_must_pass_unless_it_may_be_skipped() {
    let nightly = format!(
        "{PARITY_LAYER}  - {{ name: slow, skip: {{ unless_event: schedule }}, steps: [run: ':'] }}\n"
    );
    let project = releasing_layers(pair(), &nightly, &["layers"], "");
    project.run_on("linux").exits(0);
    project.holds("layers", "the layer `slow` was skipped");
    let project = releasing_layers(pair(), &nightly, &["layers: { may_skip: slow }"], "");
    project.run_on("linux").exits(0);
    project.decides("go");
    let project = releasing(Project::pair("echo hi", "echo ho"), &["layers: { may_skip: parity }"], "");
    project.run_on("linux").exits(1);
    project.holds("layers", "the layer `parity` did not pass");
}

#[test]
fn a_search_of_some_length_may_be_required() {
    let searching =
        |tries| format!("{PARITY_LAYER}  - {{ name: search, explore: {{ tries: {tries}, seed: 1 }} }}\n");
    for (layers, lack) in
        [(PARITY_LAYER.to_owned(), Some("0 tries")), (searching(19), Some("19 tries")), (searching(20), None)]
    {
        let project =
            releasing_layers(Project::twins("echo hi 2>&-"), &layers, &["layers: { explored: 20 }"], "");
        project.run_on("linux").exits(0);
        match lack {
            Some(lack) => _ = project.holds("layers", lack),
            None => _ = project.decides("go"),
        }
    }
}

#[test]
fn a_baseline_case_must_have_matched_on_production_evidence() {
    let objections = [
        ("skip: Not yet", "1 case went unrun: `t/b`"),
        ("unsupported: { candidate: No plugins }", "1 case proved unsupported: `t/b`"),
        ("setup: 'false'", "1 case ended in an error: `t/b`"),
        ("argv: [x]", "1 case diverged: `t/b`"),
        ("argv: [x], known_gap: Later", "1 case had a known gap: `t/b`"),
    ];
    let with = |fields: &str| {
        Project::pair("echo hi", "echo hi $1")
            .cases(&format!("cases: [{{ name: a }}, {{ name: b, {fields} }}]"))
    };
    for (fields, objection) in objections {
        let project = releasing(with(fields), &["baseline"], "");
        project.run_on("linux");
        project.holds("baseline", objection);
    }
    for (cases, objection) in
        [("[t/a]", None), ("[t/a, t/gone]", Some("no case `t/gone`")), ("t/*", Some("unrun"))]
    {
        let project = releasing(with("skip: Not yet"), &[&format!("baseline: {{ cases: {cases} }}")], "");
        project.run_on("linux").exits(0);
        objection.map_or_else(|| project.decides("go"), |objection| project.holds("baseline", objection));
    }
    let project = with_gates(&["baseline"]);
    project.edit("parity.yaml", "./candidate }", "./candidate, evidence: synthetic }");
    project.commit();
    project.run_on("linux").exits(0);
    project.holds("baseline", "relied on synthetic evidence");
}

#[test]
fn a_case_that_ran_on_one_side_has_not_matched() {
    for side in ["legacy", "candidate"] {
        let cases =
            format!("cases: [{{ name: a }}, {{ name: b, only: {side}, expect: {{ exit_code: 0 }} }}]");
        let run = |gate: &str| {
            let project = releasing(pair().cases(&cases), &[gate], "");
            project.run_on("linux").exits(0);
            project
        };
        for gate in ["baseline", "baseline: { cases: t/* }", "baseline: { cases: [a, b], one_sided: a }"] {
            run(gate).holds("baseline", "1 case ran on one side only: `t/b`");
        }
        run("baseline: { one_sided: t/b }").decides("go");
    }
}

#[test]
fn frozen_results_count_only_when_they_are_legacys() {
    for (side, answer) in [("legacy", "go"), ("candidate", "hold")] {
        let project = with_gates(&["baseline"]);
        project.parity(&["freeze", "--from", side]).exits(0);
        project.commit();
        project.run_on("linux").exits(0);
        project.decides(answer);
        project.parity(&["run", "--live", "--no-book", "--out", "parity-evidence/linux"]).exits(0);
        project.decides("go");
    }
}

#[test]
fn the_cases_must_have_run_on_the_build_that_is_released() {
    for (gate, answer) in [("baseline", "hold"), ("baseline: { any_build: true }", "go")] {
        let project = releasing(pair().file("keys/build/data", "1"), &[gate], "");
        project.edit("parity.yaml", "artifact: candidate", "artifact: keys/build");
        project.commit();
        project.run_on("linux").exits(0);
        project.decides("go");
        project.file("keys/build/data", "2").decides(answer);
    }
}

#[test]
fn a_waiver_that_is_still_to_do_holds() {
    let project =
        Project::pair("echo hi", "echo hi $1").cases("cases: [{ name: a }, { name: b, argv: [x] }]");
    let project = releasing(project, &["baseline", "waivers"], "");
    project.run().exits(1);
    project.parity(&["accept", "--reason", "Later"]).exits(0);
    project.commit();
    project.run_on("linux").exits(0);
    assert_eq!(project.holds("waivers", "still to do for `t/b`").open_gates(), ["waivers"]);
    project.edit("parity-waivers.yaml", "class: to-do", "class: intended");
    project.commit();
    project.run_on("linux").exits(0);
    project.decides("go").finds("waivers", "`t/b`");
}

#[test]
fn a_rule_that_has_expired_since_the_run_holds() {
    let cases = "cases: [{ name: a, rules: [{ match: hi, replace: ho, expires: 2999-01-31 }] }]";
    let project = releasing(Project::twins("echo hi").cases(cases), &["baseline", "waivers"], "");
    project.run_on("linux").exits(0);
    project.decides("go");
    // As if the day had come.
    let file = format!("{}/linux/report.json", super::EVIDENCE);
    let mut report = parity_report::Report::read(&project.path(&file)).unwrap();
    report.rules[0].upkeep.expires = Some("2001-01-31".to_owned());
    project.file(&file, report.to_json().unwrap()).holds("waivers", "has expired");
}

#[test]
fn the_inventory_is_verified_or_dropped_with_approval() {
    let decide = |verified: usize, last: &str, gate: &str| {
        let rows: String = (0..verified).map(|row| format!("F-{row},,,,only,,1,both,\n")).collect();
        let project = pair().file("f.csv", format!("{},approved_by\n{rows}L,,,,,,2,{last}\n", HEADER.trim()));
        let project = releasing(project, &[gate], "inventory: { path: f.csv, due_phases: 1 }");
        project.run_on("linux").exits(0);
        project
    };
    decide(49, "legacy-only,web-team", "inventory").decides("go");
    decide(48, "legacy-only,web-team", "inventory").holds("inventory", "97.96% of the inventory is verified");
    decide(49, "legacy-only,TBD", "inventory").holds("inventory", "1 row is pending: `L`");
    decide(3, "both,", "inventory: { min: 75%, rest: any }").decides("go");
}

#[test]
fn a_correction_must_be_green_somewhere_and_a_missing_table_closes_nothing() {
    let project = with_gates(&["corrections", "inventory"]);
    project.run_on("linux").exits(0);
    project.holds("corrections", "names no table").blocks("inventory", "names no inventory");

    let cases = "cases: [{ name: a }, { name: b, skip: { unless_env: ON_ARM } }]";
    let project = pair().cases(cases).file("c.csv", "id,test_id,status\nBUG-1,b,both\n");
    let project = releasing(project, &["corrections"], "corrections: c.csv");
    project.run_on("linux").exits(0);
    project.holds("corrections", "1 row is not-run: `BUG-1`");
    let mut run = project.command(&["run", "--no-book", "--platform", "arm", "--out", "parity-evidence/arm"]);
    project.finish(run.env("ON_ARM", "1")).exits(0);
    project.decides("go");
}
