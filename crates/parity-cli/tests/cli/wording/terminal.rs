//! What the commands print, whole. Other areas assert on the report, and leave its rendering to these.

use crate::inventory::HEADER;
use crate::project::{PARITY_LAYER, Project, SIDES};
use crate::traffic::http::Upstream;

const RUN: &[&str] = &["run", "--no-book"];

/// Legacy runs a case's first argument as a script, and the candidate its second.
fn scripted(cases: &str) -> Project {
    Project::pair("eval \"$1\"", "eval \"$2\"").cases(&format!("cases:\n{cases}"))
}

#[test]
fn a_run_that_passes() {
    let cases = "
- { name: same, argv: [echo a, echo a] }
- name: noisy
  argv: [echo 10:00:00, echo 11:00:00]
  rules: [{ use: timestamps, reason: The clock }, ignore: $..typo]
- { name: gap, argv: [echo a, echo b], known_gap: Not ported }
- { name: new, argv: ['', echo b], only: candidate, expect: { stdout: { contains: b } } }
- { name: slow, skip: { unless_event: schedule, reason: Takes an hour } }
";
    let rows =
        "F-1,cli,,,same,web,1,both\nF-2,cli,,,gap,web,2,both\nF-3,store,,,noisy,ops,2,candidate-only\n";
    let project = scripted(cases)
        .config("inventory: features.csv\ncorrections: bugs.csv")
        .file("features.csv", format!("{HEADER}\n{rows}"))
        .file("bugs.csv", "id,test_id\nB-1,same\n")
        .file("scenarios/compose.yaml", "services: {}\n");
    project.prints(&["run"], "run-passes");
    project.prints(&["run", "--verbose"], "run-passes-verbose");
}

#[test]
fn a_run_that_diverges() {
    let cases = r#"
- { name: text, argv: [seq 4, seq 4 | sed s/3/three/] }
- { name: events, argv: [seq 5, seq 5 | grep -v 3], as: jsonl }
- { name: mode, argv: [umask 077; echo k >key, umask 022; echo k >key] }
- { name: asserted, argv: [echo a, echo a], expect: { candidate: { stdout: { contains: Done } } } }
"#;
    let project = scripted(cases);
    project.prints(RUN, "run-diverges");
    project.prints(&["run", "--no-book", "--verbose"], "run-diverges-verbose");
    project.prints(&["run", "--no-book", "--quiet"], "run-diverges-quiet");
}

#[test]
fn showing_the_last_run() {
    let project = Project::pair("cat - \"$1\"", "cat - \"$1\" | tr 1 2").cases(
        r#"
defaults: { argv: [my notes], files: { my notes: "a\nb\n" } }
cases:
- { name: short, stdin: "1\n" }
- { name: long, stdin: "0\n11\n" }
- { name: broken, setup: exit 7 }
"#,
    );
    let run = project.run().exits(1);
    project.prints(&["show"], "show");
    project.prints(&["show", run.report["groups"][0]["id"].as_str().unwrap()], "show-cause");
    project.prints(&["show", "short"], "show-case");
}

#[test]
fn a_run_that_proves_nothing() {
    let cases = "
- { name: setup, setup: echo no fixture >&2; exit 7 }
- { name: tool, needs: { programs: no-such-tool } }
- { name: plugins, unsupported: { candidate: No plugins yet } }
";
    scripted(cases).prints(RUN, "run-unproven");
}

#[test]
fn a_step_that_fails() {
    let step = "{ name: tests, run: echo Testing; cp given.xml unit.xml, reports: unit.xml }";
    let figure = "{ name: speed, run: echo p99_ms=12.5, figures: p99_ms }";
    let failure = "<testcase name='adds' file='cart.py' line='3'><failure message='1 != 2'/></testcase>";
    Project::twins("echo done")
        .file(
            "parity.yaml",
            format!("{SIDES}layers:\n  - {{ name: unit, steps: [{figure}, {step}] }}\n{PARITY_LAYER}"),
        )
        .file("given.xml", format!("<testsuite><testcase name='opens'/>{failure}</testsuite>"))
        .prints(RUN, "step-fails");
}

#[test]
fn accepting_and_pruning() {
    let case = |candidate: &str| {
        format!(
            "cases: [{{ name: same, argv: [echo a, echo a] }}, {{ name: it, argv: [echo a, {candidate}] }}]"
        )
    };
    let project = scripted("").cases(&case("echo b"));
    project.run().exits(1);
    project.prints(&["accept", "--reason", "Reworded", "--class", "intended"], "accept");
    project.prints(RUN, "run-waived");
    let project = project.cases(&case("echo a"));
    project.prints(RUN, "run-stale-waiver");
    project.prints(&["accept", "--prune"], "accept-prune");
}

#[test]
fn a_run_against_a_base_report() {
    let known = "- { name: known, argv: [echo a, echo b] }\n";
    let project =
        scripted(&format!("{known}- {{ name: it, argv: [echo a, echo a >&2] }}\n- {{ name: gone }}"));
    project.run_with(&["--out", "base"]).exits(1);
    let project = project.cases(&format!("cases:\n{known}- {{ name: it, argv: [echo a, echo a; exit 1] }}"));
    project.prints(&["run", "--no-book", "--base", "base/report.json"], "run-base");
    project.prints(&["run", "--no-book", "--base", "base/report.json", "--verbose"], "run-base-verbose");
}

#[test]
fn a_run_whose_gate_was_weakened() {
    let project = Project::pair("echo 1", "echo 2").config("weakening: block");
    project.commit();
    let project = project.case("observe: stdout\nexpect: { exit_code: 0 }");
    project.prints(&["run", "--no-book", "--since", "HEAD"], "run-weakened");
}

#[test]
fn an_audit() {
    let cases = "
- { name: masked, argv: [echo paid 1, echo paid 2], rules: [{ match: '[0-9]', replace: N }, use: uuids] }
- { name: blind, argv: [echo a, echo a], compare: [exit_code] }
";
    scripted(cases).prints(&["audit", "--no-book", "--min-score", "90%"], "audit");
}

#[test]
fn freezing() {
    let project = Project::twins("echo a").cases("cases: [{ name: kept }, { name: deleted, argv: [x] }]");
    project.prints(&["freeze"], "freeze");
    let project = project.cases("cases: [{ name: kept }, { name: added, argv: [y] }]");
    project.prints(&["freeze", "--from", "candidate"], "freeze-candidate");
    project.prints(RUN, "run-frozen");
}

#[test]
fn recording() {
    let upstream = Upstream::saying(|asked| ["yes", "no", "no"][asked.index].to_owned());
    let project = upstream.twins("ask GET /a").recorded();
    project.prints(&["record", "--no-book"], "record");
    let project = project.caller("candidate", "ask GET '/a?page=1'");
    project.prints(&["record", "--no-book", "--from", "candidate", "--reason", "Paging"], "record-candidate");
}

#[test]
fn a_diff() {
    Project::empty()
        .file("old.json", r#"{"at":1,"rows":[{"n":1},{"n":2}]}"#)
        .file("new.json", r#"{"at":2,"rows":[{"n":1},{"n":3}],"more":true}"#)
        .file("rules.yaml", "- ignore: $.at\n")
        .prints(&["diff", "old.json", "new.json", "--as", "json", "--rules", "rules.yaml"], "diff");
}

#[test]
fn starting_a_project() {
    let project = Project::empty().script("old", "echo a").script("new", "echo a");
    project.prints(&["init", "--legacy", "./old", "--candidate", "./new"], "init");
    project.prints(&["check"], "check");
}
