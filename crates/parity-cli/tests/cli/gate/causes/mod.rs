//! Which differences share a cause, and which never do.

mod debian_12;

use std::collections::BTreeSet;

use parity_gate::groups::{Cause, CauseKind, cause_of};
use parity_report::Report;
use serde_json::{Value, json};

use crate::project::{Project, Run, column};

/// Each case has legacy's script, the candidate's, and their one argument.
fn project(defaults: Value, cases: &[(&str, &str, &str)]) -> Project {
    let (mut scripts, mut written) = ([String::new(), String::new()], Vec::new());
    for (&(legacy, candidate, argument), number) in cases.iter().zip(0..) {
        scripts[0] += &format!("{number}) {legacy};;\n");
        scripts[1] += &format!("{number}) {candidate};;\n");
        written.push(json!({ "name": format!("c{number}"), "argv": [argument], "env": { "N": number } }));
    }
    let [legacy, candidate] = scripts.map(|arms| format!("case $N in\n{arms}esac"));
    Project::pair(&legacy, &candidate)
        .cases(&format!("{:#}", json!({ "defaults": defaults, "cases": written })))
}

fn run(cases: &[(&str, &str, &str)]) -> Run {
    project(json!({}), cases).run().exits(1)
}

/// Those of each case, in the order of its differences.
fn causes(report: &Value) -> Vec<Vec<Cause>> {
    let report: Report = serde_json::from_value(report.clone()).unwrap();
    let of_case = |case: &parity_report::CaseReport| {
        let mut causes: Vec<_> = case.blocking().map(|difference| cause_of(case, difference)).collect();
        causes.dedup();
        causes
    };
    report.cases.iter().map(of_case).collect()
}

/// The one cause of each case.
fn sole_causes(run: &Run) -> Vec<Cause> {
    let only = |causes: Vec<Cause>| <[Cause; 1]>::try_from(causes).unwrap();
    causes(&run.report).into_iter().flat_map(only).collect()
}

fn distinct(causes: &[Cause]) -> usize {
    causes.iter().map(|cause| &cause.id).collect::<BTreeSet<_>>().len()
}

const PRETTY: &str = r#"printf '{\n "b": 1,\n "m": 0,\n "a": 2,\n "n": 0,\n "o": 0,\n "z": 3\n}\n'"#;
const SORTED: &str = r#"printf '{\n "a": 2,\n "b": 1,\n "m": 0,\n "n": 0,\n "o": 0,\n "z": %s\n}\n' $1"#;

#[test]
fn key_order_is_one_cause_and_a_changed_value_beside_it_still_fails() {
    let compact = [r#"echo '{"b":1,"a":2}'"#, r#"echo "{\"a\":$1,\"b\":1}""#];
    let cases = [
        (PRETTY, SORTED, "3"),
        (compact[0], compact[1], "2"),
        (PRETTY, SORTED, "4"),
        (compact[0], compact[1], "5"),
    ];
    let project = project(json!({}), &cases);
    let run = project.run().exits(1).reports("/groups/0/cases", 2).reports("/groups/1/cases", 3);
    let causes = causes(&run.report);
    let of_form: Vec<Vec<_>> = causes.iter().map(|all| all.iter().map(Cause::is_of_form).collect()).collect();
    assert_eq!(of_form, [vec![true], vec![true], vec![true, false], vec![false]]);
    project.finish(&mut project.command(&["accept", "--reason", "r", "--cause", &causes[0][0].id])).exits(0);
    project.run().cases_are(&["waived", "waived", "diverged", "diverged"]);
}

#[test]
fn unrelated_bugs_have_different_causes() {
    let run = run(&[
        ("echo -0042", "echo 00-42", ""),
        ("echo 42", ":", ""),
        ("echo 3000000000", "echo 2147483647", ""),
        ("echo a; echo b", "echo a", ""),
        ("echo a; echo b", "echo b; echo a", ""),
        ("echo abc", "echo ab", ""),
        ("echo ok", "echo 'tool: invalid width' >&2; exit 1", ""),
        ("echo ok", "echo 'tool: unknown unit' >&2; exit 1", ""),
        ("echo 'tool: invalid width' >&2; exit 1", "echo ok", ""),
        ("echo ok", "kill -SEGV $$", ""),
        (": >f; chmod 600 f", ": >f; chmod 644 f", ""),
    ]);
    let causes = sole_causes(&run);
    assert_eq!(distinct(&causes), causes.len(), "{causes:#?}");
    assert!(!causes.iter().any(Cause::is_of_form));
    let kinds = [7, 8, 9].map(|at| causes[at].kind);
    assert_eq!(kinds, [CauseKind::Rejection, CauseKind::Acceptance, CauseKind::Crash]);
}

#[test]
fn a_hang_and_an_uncaught_exception_are_no_rejections() {
    let hangs = project(json!({ "timeout": 1 }), &[("echo a", "exec sleep 9", "")]).run();
    assert_eq!(sole_causes(&hangs)[0].kind, CauseKind::Hang);
    let raises = r"printf 'Traceback (most recent call last):\n  File x\nKeyError: %s\n' $1 >&2; exit 1";
    let causes =
        sole_causes(&run(&[("echo 'no such key' >&2; exit 1", raises, "a"), ("echo", raises, "other")]));
    assert_eq!((causes[0].kind, distinct(&causes)), (CauseKind::Crash, 1));
}

#[test]
fn what_a_message_repeats_of_the_input_makes_no_other_cause() {
    for message in ["tool: invalid width $1", "tool: $1: not a width", "error: cannot read '$1' as a width"] {
        let candidate = format!("echo \"{message}\" >&2; exit 1");
        let inputs = ["", "x", "-12", "wide", "two words", "it's \"é\"", "a/b.txt", "left: right"];
        let causes = sole_causes(&run(&inputs.map(|input| ("echo ok", &*candidate, input))));
        assert_eq!(distinct(&causes), 1, "{causes:#?}");
    }
}

#[test]
fn two_wordings_of_a_rejection_are_form_but_another_exit_code_or_silence_is_not() {
    let legacy = "echo 'old: bad value' >&2; echo 'Try --help' >&2; exit 2";
    let run = run(&[
        (legacy, "echo 'error: cannot parse it' >&2; exit 2", ""),
        (legacy, "echo 'something else' >&2; exit 1", ""),
        (legacy, "exit 2", ""),
    ]);
    let causes = causes(&run.report);
    let kinds: Vec<Vec<_>> =
        causes.iter().map(|all| all.iter().map(|it| (it.kind, it.is_of_form())).collect()).collect();
    let reworded = (CauseKind::Rewording, true);
    assert_eq!(
        kinds,
        [vec![reworded], vec![(CauseKind::ExitCode, false), reworded], vec![(CauseKind::Diagnostics, false)]]
    );
    assert_eq!(causes[0][0], causes[1][1]);
}

#[test]
fn records_that_moved_were_reworded_or_changed_are_three_causes() {
    let cases = [
        ("echo 1; echo 2; echo 3", "echo 3; echo 1; echo 2", ""),
        (r#"echo '"Cannot index a number"'"#, r#"echo '"expected an object"'"#, ""),
        (r#"echo '["null has no keys"]'"#, r#"echo '["keys cannot be applied to null"]'"#, ""),
        (r#"echo '"a fine day"'"#, r#"echo '"a cold night"'"#, ""),
    ];
    let run = project(json!({ "compare": [{ "target": "stdout", "as": "jsonl" }] }), &cases).run();
    let causes = sole_causes(&run);
    assert_eq!((distinct(&causes), &causes[1]), (3, &causes[2]));
}

#[test]
fn cache_files_are_one_cause_and_its_rule_hides_them() {
    let legacy = "mkdir -p ~/.cache/old a/__pycache__ b/__pycache__; echo >~/.cache/old/$1; echo >a/__pycache__/x; echo >b/__pycache__/y; echo a";
    let candidate = "mkdir .new_cache a b; echo $1 >.new_cache/$1.bin; echo a";
    let cases = [(legacy, candidate, "one"), (legacy, candidate, "two")];
    let run = run(&cases);
    let [title] = column(&run.report["groups"], "title")[..] else { panic!("{}", run.stdout) };
    let rule = title.split('`').nth(1).unwrap().strip_prefix("observe: ").unwrap();
    let observed: Value = serde_json::from_str(rule).unwrap();
    project(json!({ "observe": observed }), &cases).run().exits(0);
}

#[test]
fn the_example_is_the_case_with_the_smallest_input() {
    run(&[
        ("echo 1", "echo 2", "a long input"),
        ("echo 1000", "echo 2000", "b"),
        ("echo 10", "echo 20", "c"),
    ])
    .reports("/groups/0/example/case", "t/c2");
}

#[test]
fn differences_with_no_nature_on_record_are_grouped_by_their_values() {
    let mut run = run(&[
        (r#"echo '{"b":1,"a":2}'"#, r#"echo '{"a":2,"b":1}'"#, ""),
        ("echo 1", "echo 2", ""),
        ("echo a; echo b", "echo a", ""),
    ]);
    let expected = causes(&run.report);
    for case in run.report["cases"].as_array_mut().unwrap() {
        case["differences"][0].as_object_mut().unwrap().remove("nature").unwrap();
    }
    assert_eq!(causes(&run.report), expected);
}
