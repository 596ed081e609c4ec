//! What a run measures besides differences: time, memory, and legacy's behaviours.

use serde_json::Value;

use crate::project::{Project, column};

fn cases(arguments: &str) -> String {
    format!("cases: [{{ name: c, each: {{ argv: [{arguments}] }} }}]")
}

#[test]
fn time_and_memory_are_summed_up_and_a_slow_case_is_named() {
    let candidate =
        "case $1 in slow) sleep 3;; big) perl -e '$x = 1 x 100e6';; quits) exit 1;; esac; echo $1";
    let project = Project::pair("[ $1 != quits ] || sleep 0.5; echo $1", candidate)
        .cases(&cases("big, slow, quits, plain"));
    let run = project.finish(&mut project.command(&["run", "--jobs", "1"])).exits(1);
    let (performance, cases) = (&run.report["performance"], &run.report["cases"]);
    let number = |value: &Value| value.as_u64().unwrap();

    // The case that the candidate gave up on would flatter it.
    assert_eq!(performance["cases"], 3);
    for side in ["legacy", "candidate"] {
        let times = [0, 1, 3].map(|case| number(&cases[case][side]["duration_ms"]));
        assert_eq!(performance[side]["duration_ms"], times.iter().sum::<u64>());
    }
    assert!(number(&performance["candidate"]["peak_memory_bytes"]) > 90 << 20);
    assert!(number(&performance["legacy"]["peak_memory_bytes"]) < 50 << 20);
    assert!(number(&cases[3]["candidate"]["peak_memory_bytes"]) < 50 << 20);
    assert_eq!(performance["legacy"]["memory_is_upper_bound"], true);
    assert_eq!(performance["candidate"]["memory_is_upper_bound"], Value::Null);
    let slow = cases[1]["id"].as_str().unwrap();
    assert_eq!(column(&performance["slow_cases"], "case")[0], slow);
    assert!(!column(&performance["slow_cases"], "case").contains(&cases[3]["id"].as_str().unwrap()));
    for view in ["summary.md", "book/index.html"].map(|name| project.read(&format!(".parity/{name}"))) {
        for fact in ["times slower", "times more", "1 distinct", "ten times and a second slower", slow] {
            assert!(view.contains(fact), "no {fact:?} in {view}");
        }
    }
}

#[test]
fn a_frozen_legacy_has_behaviours_and_no_time() {
    let project = Project::twins("echo $1").cases(&cases("a, 1"));
    let live = project.run().exits(0).report;
    project.finish(&mut project.command(&["freeze"])).exits(0);
    let frozen = project.run().exits(0).reports("/behaviours", 2).report;
    assert_eq!(column(&frozen["cases"], "behaviour"), column(&live["cases"], "behaviour"));
    assert!(live["performance"].is_object() && frozen["performance"].is_null());
}

#[test]
fn a_behaviour_is_an_ending_and_a_shape_and_not_a_value() {
    let script = "case $1 in
        gone*) echo \"tool: $1: No such file or directory\" >&2; exit 1;;
        odd*) echo \"tool: unknown option $1\" >&2; exit 1;;
        list*) echo \"[\\\"$1\\\"]\";;
        save*) echo $1 | tee $1;;
        *) echo $1;;
    esac";
    let pairs = "ab, cde, 1, 234, '-1', '-56', gone, gonex, odd, oddy, list, listy, save, saved";
    let run = Project::twins(script).cases(&cases(pairs)).run().exits(0).reports("/behaviours", 7);
    assert!(column(&run.report["cases"], "behaviour").chunks(2).all(|pair| pair[0] == pair[1]));
}
