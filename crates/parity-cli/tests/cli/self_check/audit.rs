//! `parity audit` finds what the gate cannot see.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::project::{Project, Run};

const CAUSES: &str = "/audit/blind_spots/*/cause";
const MUTATIONS: &str = "/cases/*/audit/survivors/*/mutation";
const EVENTS: &str = r#"echo '{"type":"start","payload":{"files":12,"ok":true}}'; echo '{"type":"end","payload":{"tags":["a","b"]}}'"#;

/// Each as `OUTPUT: MUTATION`.
fn survivors(run: &Run) -> BTreeSet<String> {
    let all = run.case()["audit"]["survivors"].as_array().into_iter().flatten();
    all.map(|it| format!("{}: {}", it["output"].as_str().unwrap(), it["mutation"].as_str().unwrap()))
        .collect()
}

#[test]
fn an_exact_comparison_catches_everything_and_nothing_runs_twice() {
    let script = format!(
        r#"{EVENTS}; echo warning 1 >&2; printf 'a,b\n1,2\n' >out.csv; echo x >>"$PROJECT_ROOT/runs""#
    );
    let project = Project::twins(&script).open_to_sides();
    let run =
        project.audit(&["--mutations", "1000", "--min-score", "100%"]).exits(0).reports("/audit/score", 1.0);
    assert!(run.report["audit"]["tried"].as_u64().unwrap() > 35);
    assert_eq!(run.report["audit"]["vacuous_cases"], Value::Array(Vec::new()));
    assert_eq!(project.read("runs"), "x\nx\n");
}

#[test]
fn each_kind_of_mutation_is_shown_beside_the_output_that_no_target_covers() {
    let project = Project::twins(&format!("echo ok >&2; {EVENTS}; printf 'row 1\\nrow 2\\n' >out.txt"))
        .case("compare: [stderr]");
    let run = project
        .audit(&["--mutations", "1000"])
        .exits(0)
        .reports(CAUSES, json!({ "kind": "uncovered", "name": "fs:out.txt" }));
    let found = survivors(&run);
    for expected in [
        "exit_code: changes it to 1",
        "stdout: drops the field `$[0].payload.files`",
        r#"stdout: drops the event `$[1]`, `{"type":"end","payload":{"tags":["a","b"]}}`"#,
        r#"stdout: changes the type of `$[0].payload.files`, to `"12"`"#,
        "stdout: changes `$[0].payload.ok` to `false`",
        "stdout: swaps the event `$[0]` with the next",
        "stdout: swaps the item `$[1].payload.tags[0]` with the next",
        "fs:out.txt: drops the file",
        "fs:out.txt: drops line 2, `row 2`",
        "fs:out.txt: changes a digit in line 1, to `row 2`",
        "fs:out.txt: swaps lines 1 and 2",
    ] {
        assert!(found.contains(expected), "no {expected} in {found:#?}");
    }
    assert!(!found.iter().any(|it| it.starts_with("stderr")));
}

#[test]
fn a_survivor_is_blamed_on_the_rule_that_hid_it_and_a_dead_rule_is_named() {
    let rules = "as: jsonl\nrules:\n  - ignore: $..absent\n  - ignore: $..payload\n  - unordered: $";
    let project = Project::pair(EVENTS, &EVENTS.replace("12", "13")).case(rules);
    let run = project.finish(&mut project.command(&["audit", "--mutations", "1000"])).exits(0);
    let run = run
        .reports("/audit/blind_spots/0/cause", json!({"kind":"rule","rule": 2 }))
        .reports("/rules/1/source/line", 6)
        .reports(
            "/audit/blind_spots/1",
            json!({ "cause": { "kind": "rule", "rule": 3 }, "survivors": 1, "cases": 1 }),
        )
        .reports("/rules/2/source/line", 7)
        .reports("/audit/dead_rules/*", 1)
        .reports("/rules/0/matched", 0)
        .reports("/rules/0/source/line", 5);
    assert_eq!(run.report["audit"]["blind_spots"].as_array().unwrap().len(), 2);
    assert_eq!(run.report["audit"]["dead_rules"].as_array().unwrap().len(), 2);
    assert!(survivors(&run).iter().all(|it| it.contains(".payload") || it.contains("swaps the event")));
    let page = project.read(".parity/book/audit.html");
    for text in ["Sensitivity", "ignore: $..payload", "$[0].payload.files", "ignore: $..absent"] {
        assert!(page.contains(text), "no {text} in {page}");
    }
    assert!(project.read(".parity/summary.md").contains("Audit: sensitivity"));
}

#[test]
fn assertions_catch_and_known_gaps_and_review_hide() {
    let asserted = Project::twins("echo a; echo ready >&2")
        .case("compare: [stdout]\nexpect: { exit_code: 0, stderr: { contains: ready } }");
    assert_eq!(survivors(&asserted.audit(&[]).exits(0)), BTreeSet::new());

    let gap = Project::pair("echo a", "echo b $1").cases("cases: [{ name: gap, known_gap: Later }]");
    gap.audit(&[]).reports(CAUSES, json!({ "kind": "known-gap" })).reports("/audit/score", 0.0);

    let review = Project::pair("echo a", "echo a; echo more 1")
        .case("compare: [exit_code, { target: stdout, extra: review }]");
    review.audit(&[]).exits(0).reports(CAUSES, json!({ "kind": "review", "name": "stdout" }));
}

#[test]
fn a_rule_that_hides_words_costs_sensitivity() {
    for (script, letters) in [("echo paid 1", "a-z"), (r#"echo '["paid 1"]'"#, "a-z"), ("echo да", "а-я")]
    {
        let project =
            Project::twins(script).case(&format!("rules: [{{ match: '[{letters}]+', replace: x }}]"));
        project.audit(&["--min-score", "100%"]).exits(1).mentions(MUTATIONS, "changes a letter");
    }
}

#[test]
fn a_waived_request_does_not_make_every_mutant_seem_caught() {
    let project = crate::traffic::http::callers("echo 1", "ask GET /a >/dev/null; echo 1")
        .cases("cases: [{ name: only, replies: [], compare: [exit_code] }]");
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "It asks"])).exits(0);
    project
        .audit(&[])
        .cases_are(&["waived"])
        .reports(CAUSES, json!({ "kind": "uncovered", "name": "stdout" }));
}

#[test]
fn rules_over_a_large_output_cost_sensitivity() {
    let project = Project::twins("seq -f 'row %g, which is one of very many' 40000")
        .case("rules: [{ match: '[0-9]+', replace: N }]");
    project.audit(&["--min-score", "100%"]).exits(1).mentions(MUTATIONS, "changes a digit in line");
    let list = r#"printf '[{"id":1},"%1100000s"]' a"#;
    let project = Project::twins(list).case("as: json\nrules: [{ ignore: '$[*]' }, { exact: '$[1]' }]");
    project
        .audit(&["--min-score", "100%"])
        .exits(1)
        .reports(CAUSES, json!({"kind":"rule","rule": 1 }))
        .mentions("/rules/0/rule", "ignore");
}

#[test]
fn what_may_be_added_unseen_costs_sensitivity() {
    for (terms, survivor) in [
        ("as: jsonl, extra: review", "adds a field to `$[0]`"),
        ("as: jsonl, rules: [distinct: $]", "repeats the event `$[1]`"),
        ("extra: review", "repeats the event `$[0]`"),
    ] {
        let project =
            Project::twins(EVENTS).case(&format!("compare: [exit_code, {{ target: stdout, {terms} }}]"));
        let found = survivors(&project.audit(&["--mutations", "1000"]).exits(0));
        assert!(found.contains(&format!("stdout: {survivor}")), "{found:#?}");
    }
    let lines = Project::twins("echo a").case("compare: [exit_code, { target: stdout, extra: review }]");
    assert_eq!(Vec::from_iter(survivors(&lines.audit(&[]))), ["stdout: repeats line 1"]);
}

#[test]
fn an_exact_is_dead_only_if_it_never_applied() {
    let project =
        Project::twins(r#"echo '{"a":1}'"#).case("as: json\nrules: [ignore: $.*, exact: $.a, exact: $.b]");
    let run = project.audit(&[]).reports("/audit/dead_rules/*", 3).reports("/rules/2/matched", 0);
    assert_eq!(run.report["rules"][1]["rule"], "exact: $.a");
    assert!(!run.report["audit"]["dead_rules"].as_array().unwrap().contains(&json!(2)), "{}", run.stdout);
}

#[test]
fn a_mutant_that_means_the_same_is_not_counted() {
    let project = Project::twins("printf '# note\\na: 1\\nb: 2\\n'").case("as: yaml");
    project.audit(&[]).exits(0).reports("/audit/score", 1.0);
}

#[test]
fn a_case_that_would_pass_with_no_candidate_is_named() {
    let cases = "cases:
  - { name: silent, argv: [':'] }
  - { name: code-only, argv: [echo a], compare: [exit_code] }
  - { name: untouched, argv: [echo a], setup: echo 1 >kept, compare: ['fs:kept'] }
  - { name: prints, argv: [echo a] }
  - { name: fails, argv: [exit 2], compare: [exit_code] }
  - { name: edits, argv: [echo 2 >kept], setup: echo 1 >kept }
  - { name: removes, argv: [rm kept], setup: echo 1 >kept }";
    let run = Project::twins("eval \"$1\"").cases(cases).audit(&[]).exits(0);

    assert_eq!(run.report["audit"]["vacuous_cases"], json!(["t/silent", "t/code-only", "t/untouched"]));
}

#[test]
fn it_is_seeded_and_bounded() {
    let project = Project::twins("seq 500").case("compare: [exit_code]");
    let of = |seed| {
        survivors(&project.audit(&["--seed", seed, "--mutations", "9"]).exits(0).reports("/audit/tried", 9))
    };
    assert_eq!(of("1"), of("1"));
    assert_ne!(of("1"), of("2"));
    let large = Project::twins("seq 300000").case("compare: [exit_code]").audit(&[]);
    assert_eq!(Vec::from_iter(survivors(&large)), ["stdout: drops all of it"]);
}

#[test]
fn a_minimum_score_is_a_gate_in_every_run_that_the_config_asks_it_of() {
    let cases = "cases: [{ name: blind, compare: [exit_code] }, { name: sharp }]";
    let project = Project::twins("echo 1").cases(cases);
    assert_eq!(project.run().exits(0).report["audit"], Value::Null);
    project.audit(&["--min-score", "0.6"]).exits(0);
    project
        .audit(&["--min-score", "70%"])
        .exits(1)
        .reports("/audit/caught", 4)
        .reports("/audit/tried", 6)
        .has_problem("run", "70%");
    project.audit(&["--min-score", "70"]).exits(2);

    let project = project.config("audit: { min_score: 70% }");
    assert_eq!(project.run().exits(1).cases_are(&["matched"; 2]).report["verdict"], "fail");
    project.run_with(&["--case", "blind"]).exits(0);
    for (shard, out) in [("1/2", "one"), ("2/2", "two")] {
        project.run_with(&["--shard", shard, "--out", out]).exits(0);
    }
    project.finish(&mut project.command(&["merge", "one", "two"])).exits(1).has_problem("run", "4 of 6");
}

#[test]
fn a_minimum_is_not_met_by_mutating_nothing() {
    Project::layers("  - { name: unit, steps: [run: 'true'] }")
        .audit(&["--min-score", "0"])
        .exits(3)
        .has_problem("run", "no case passed");
    Project::pair("echo a", "echo b")
        .audit(&[])
        .exits(1)
        .reports("/audit/tried", 0)
        .reports("/audit/score", Value::Null);
}

#[test]
fn frozen_results_and_waivers_are_audited_and_secrets_stay_hidden() {
    let project = Project::pair("echo old; echo $TOKEN 1 >&2", "echo new; echo $TOKEN 1 >&2")
        .config("secrets: [TOKEN]")
        .case("compare: [exit_code, stdout]");
    let parity =
        |arguments: &[&str]| project.finish(project.command(arguments).env("TOKEN", "hunter2hunter2"));
    parity(&["freeze"]).exits(0);
    parity(&["run", "--no-book"]).exits(1);
    parity(&["accept", "--reason", "Reworded"]).exits(0);
    let run = parity(&["audit", "--no-book"]).cases_are(&["waived"]);
    assert!(survivors(&run).iter().all(|it| it.starts_with("stderr")) && survivors(&run).len() == 2);
    assert!(!project.read(".parity/report.json").contains("unter"));
}

#[test]
fn a_secret_in_the_output_does_not_make_a_mutant_seem_caught() {
    let survivors_with = |secrets| {
        let project = Project::twins("echo key $WORD; echo total 12345 items").config(secrets).case(
            "env: { WORD: open-sesame }\ncompare: [stdout]\nrules: [{ match: 'total .*', replace: X }]",
        );
        let mut found = survivors(&project.audit(&["--mutations", "1000"]).exits(0));
        found.retain(|survivor| survivor.starts_with("stdout"));
        found.len()
    };
    assert!(survivors_with("") > 0);
    assert_eq!(survivors_with("secrets: [WORD]"), survivors_with(""));
}
