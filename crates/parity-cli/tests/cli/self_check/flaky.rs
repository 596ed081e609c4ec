//! A diverged case is `flaky` only if legacy varies wherever the sides differ.

use super::pair;
use crate::project::{Project, Run};

/// The sandbox is new each time, but what `setup` does outside it is not confined.
pub(super) const COUNT: &str =
    r#"setup: echo x >>"$PROJECT_ROOT/turns"; wc -l <"$PROJECT_ROOT/turns" >tmp/turn"#;

#[track_caller]
fn is_flaky(project: &Project) -> Run {
    project.run().exits(3).cases_are(&["flaky"]).has_reason("`parity noise --case t/only`")
}

#[track_caller]
fn diverges(project: &Project, reruns: u64) -> Run {
    let run = project.run().exits(1).cases_are(&["diverged"]);
    assert_eq!(run.case()["reruns"].as_u64().unwrap_or(0), reruns);
    run
}

#[test]
fn noise_alone_is_flaky_and_never_a_pass() {
    for script in [
        "echo took $(number)ms",
        "seq 150 | sed \"s/^/$(now) step /\"",
        "seq 12 | shuf",
        "mkdir $(uuid); echo done >job-$(hex)",
    ] {
        let run = is_flaky(&pair(script, script));
        assert_eq!(run.case()["reruns"], 1);
        assert_ne!(run.case()["differences"][0], serde_json::Value::Null);
    }
}

#[test]
fn one_difference_where_legacy_is_steady_makes_it_real() {
    for (legacy, candidate, case) in [
        ("echo $(number) ok", "echo $(number) failed", ""),
        ("echo n $(number); echo n 5", "echo n $(number); echo n 6", ""),
        ("echo $(number)", "echo $(number); exit 1", ""),
        ("echo $(number)", "echo none", ""),
        (r#"echo "{\"n\": $(number)}""#, r#"echo "{\"n\":$(number)}""#, ""),
        (r#"echo "[{\"n\":$(number)},{\"n\":5}]""#, r#"echo "[{\"n\":$(number)},{\"n\":6}]""#, "as: json"),
        (r#"echo "{\"a\":1,\"n\":$(number)}""#, r#"echo '{"a":1}'"#, "as: json"),
    ] {
        diverges(&pair(legacy, candidate).case(case), 2).hints("differs from itself");
    }
    assert!(!diverges(&pair("echo a", "echo b"), 2).case().to_string().contains("differs from itself"));
}

#[test]
fn noise_in_one_place_excuses_nothing_in_its_like() {
    let files = r#"mkdir o; echo "{\"n\":$(number)}" >o/a.json; echo '{"n":5}' >o/b.json"#;
    let runs = r#"[ $1 = a ] && echo "{\"n\":$(number)}" || echo '{"n":5}'"#;
    for (script, case, old, new) in [
        (files, "compare: ['jsonfs:o']", ":5", ":6"),
        (runs, "as: json\nruns: [argv: [a], argv: [b]]", ":5", ":6"),
        (
            "for it in begin $(seq 12 | shuf); do echo $it; done",
            "",
            "begin $(seq 12 | shuf)",
            "$(seq 12 | shuf) begin",
        ),
        ("seq 12 | shuf; echo save; echo commit", "", "save; echo commit", "commit; echo save"),
        ("seq 12 | shuf; echo end", "", "echo end", "printf end"),
    ] {
        is_flaky(&pair(script, script).case(case));
        diverges(&pair(script, &script.replace(old, new)).case(case), 2);
    }
}

#[test]
fn events_that_come_and_go_excuse_only_their_repeats() {
    let script = r#"echo '{"type":"start"}'; echo '{"type":"charge","sum":10}'
        for _ in $(seq $(cat tmp/turn)); do echo "{\"type\":\"charge\",\"sum\":0,\"at\":\"$(now)\"}"; done"#;
    let script = script.replace(":10}", r#":10,"at":"noon"}"#);
    let case = format!("as: jsonl\n{COUNT}");
    diverges(&pair(&script, &script.replace(":10", ":99")).case(&case), 2);
    let ticks = script.replace(r#"\"charge"#, r#"\"tick"#);
    is_flaky(&pair(&ticks, &ticks).case(&case));
}

#[test]
fn a_candidate_that_does_what_legacy_sometimes_does_is_flaky() {
    let legacy = "[ $(cat tmp/turn) = 4 ] && { echo retrying; exit 1; }; echo ok";
    assert_eq!(is_flaky(&pair(legacy, "echo retrying; exit 1").case(COUNT)).case()["reruns"], 2);
    diverges(&pair(legacy, "echo retrying; exit 2").case(COUNT), 2);
    diverges(&pair(legacy, "echo retrying; exit 1").case(COUNT).config("reruns: 1"), 1);
    diverges(&pair("[ $(cat tmp/turn) = 1 ] || kill -SEGV $$", "echo b").case(COUNT), 0)
        .hints("no usable result");
}

#[test]
fn nothing_runs_again_when_side_effects_are_allowed_or_reruns_are_off() {
    let script = r#"echo x >>"$PROJECT_ROOT/runs"; echo $(number)"#;
    let project = pair(script, "echo $(number)");
    project.run_with(&["--allow-side-effects"]).exits(1).cases_are(&["diverged"]);
    let project = project.open_to_sides();
    diverges(&project, 0);
    assert_eq!(project.read("runs"), "x\nx\n");

    let project = pair("echo $(number)", "echo $(number)");
    project.run_with(&["--reruns", "0"]).exits(1);
    let project = project.config("reruns: 0");
    diverges(&project, 0);
    project.run_with(&["--reruns", "1"]).exits(3);
    project.config("reruns: often").run().exits(2).has_error_at("parity.yaml:7", "from 0 to 100");
}

#[test]
fn a_timeout_an_unmet_assertion_and_a_frozen_result_are_never_flaky() {
    let noisy = "echo $(number)";
    diverges(&pair(noisy, "echo $(number); sleep 30").case("timeout: 1"), 0);
    diverges(&pair("echo $(number); touch tmp/a", noisy).case("expect: { exists: tmp/a }"), 0);
    let project = pair("echo $(cat \"$PROJECT_ROOT/n\")", noisy).file("n", "1");
    project.finish(&mut project.command(&["freeze"])).exits(0);
    diverges(&project.file("n", "2"), 0);
}

#[test]
fn a_waived_difference_does_not_make_noise_real() {
    let project = pair("echo 1; echo old >&2", "echo 1; echo new >&2; exit 4");
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "Reworded"])).exits(0);
    let noisy = |project: Project, side| project.replacing(side, "echo 1;", "echo $(number);");
    is_flaky(&noisy(noisy(project, "legacy"), "candidate"));
}

fn reruns_of(run: &Run) -> Vec<u64> {
    run.report["cases"].as_array().unwrap().iter().map(|case| case["reruns"].as_u64().unwrap_or(0)).collect()
}

#[test]
fn a_cause_that_proved_steady_needs_no_more_reruns_but_another_does() {
    let project =
        pair("echo $1", "[ $1 = 9 ] && exit 1; echo 1$1").case("each: { argv: [1, 2, 3, 4, 5, 6, 7, 9] }");
    let run = project.run_with(&["-j1"]).exits(1).cases_are(&["diverged"; 8]);
    assert_eq!(reruns_of(&run), [2, 2, 2, 2, 2, 0, 0, 2]);
    assert_eq!(reruns_of(&project.run_with(&["-j1", "--reruns", "1"]).exits(1)), [1; 8]);
}

#[test]
fn noise_beside_a_real_difference_never_counts_as_steady() {
    let project = pair("echo took $(number)", "echo took $(number); [ $1 = 9 ] || echo $1 >&2")
        .case("each: { argv: [1, 2, 3, 4, 5, 6, 9] }");
    let run = project.run_with(&["-j1"]).exits(1).reports("/cases/6/status", "flaky");
    assert_eq!(reruns_of(&run), [2, 2, 2, 2, 2, 0, 1]);
}

#[test]
fn a_cause_that_was_noise_in_one_case_is_tested_in_all() {
    let project = pair("[ $1 = 9 ] && echo took $(number) || echo took 1", "echo took $(number)")
        .cases("cases: [{ name: a, argv: [9] }, { name: b, each: { argv: [1, 2, 3, 4, 5, 6, 9] } }]");
    let run = project.run_with(&["-j1"]).exits(1).reports("/cases/7/status", "flaky");
    assert_eq!(reruns_of(&run), [1, 2, 2, 2, 2, 2, 2, 1]);
}
