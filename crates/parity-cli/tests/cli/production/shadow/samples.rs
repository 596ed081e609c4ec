//! What a sample compares, what it may do, and what its record says.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use super::{LOG, assert_outcome};
use crate::project::{Project, eventually};

#[test]
fn a_mismatch_names_its_fields_under_the_projects_rules() {
    let line = |total| format!("echo \"{{\\\"at\\\":$$,\\\"rows\\\":[{{\\\"total\\\":{total}}}]}}\"");
    let config = "defaults: { as: json, rules: [ignore: $.at] }\nshadow: { label: '${1}-${--mode}' }";
    let project = Project::pair(&line(1), &(line(2) + "; echo 'KeyError: x' >&2; exit 3")).config(config);
    let record = project.sample(&mut project.shadow(&["scan", "--mode=deep"]));
    assert_outcome(&record, "diverged");
    assert_eq!(record["fields"], json!(["exit_code", "stderr", "stdout $.rows[*].total"]));
    assert_eq!(
        [&record["label"], &record["legacy"]["ended"], &record["candidate"]["ended"]],
        ["scan-deep", "0", "3"]
    );
    assert_eq!(record["candidate"]["errors"], json!(["KeyError"]));
    for side in ["legacy", "candidate"] {
        assert!(record[side]["ms"].as_f64() > Some(0.0) && record[side]["memory"].as_u64() > Some(100_000));
    }
    let project = project.script("candidate", &line(1));
    let config = project.read("parity.yaml").replace("./candidate", "./candidate, artifact: candidate");
    let project = project.file("parity.yaml", config);
    let mended = project.sample(&mut project.shadow(&[]));
    assert_outcome(&mended, "matched");
    let sum = project.shell("sha256sum candidate").output().unwrap().stdout;
    assert_eq!(mended["artifact"], str::from_utf8(&sum[..64]).unwrap());
}

#[test]
fn two_sides_that_break_alike_do_not_match() {
    for script in ["./absent", "kill -SEGV $$"] {
        let project = Project::twins(script);
        assert_outcome(&project.sample(&mut project.shadow(&[])), "error");
    }
}

#[test]
fn the_rate_decides_how_many_calls_are_sampled_and_every_call_is_logged() {
    let project = Project::twins("exit 5");
    project.shell("for _ in $(seq 150); do app; done").env_remove("PARITY_SHADOW_FORCE").output().unwrap();
    let records = project.records(150);
    let unsampled: Vec<_> = records.iter().filter(|record| record["outcome"] == "unsampled").collect();
    // A tenth is 15, and chance leaves these bounds less than once in a million runs.
    assert!((110..150).contains(&unsampled.len()), "{}", unsampled.len());
    assert_eq!([&unsampled[0]["serving"], &unsampled[0]["legacy"]["ended"]], ["legacy", "5"]);
    assert!(unsampled[0]["legacy"]["ms"].is_f64() && unsampled[0]["candidate"].is_null());
}

#[test]
fn inputs_are_copied_before_legacy_changes_them_and_outputs_are_compared() {
    let script = "cat data/n - ~/.rc \"$1\" > out/sum; echo more >> data/n; rm data/old; pwd; echo \"$0\" | xargs dirname";
    let config = "shadow: { inputs: [data, ~/.rc, '${ARGS}'], outputs: out }";
    let (home, elsewhere) = (Project::empty().file(".rc", "rc\n"), Project::empty().file("in", "far\n"));
    let call = |candidate: &str| {
        let project = Project::pair(script, candidate).config(config);
        let project = project.file("data/n", "1\n").file("data/old", "").file("out/earlier", "");
        let line = format!("echo piped | app {}", elsewhere.path("in").display());
        let record = project.sample(project.shell(&line).env("HOME", home.root()));
        assert_eq!([project.read("data/n"), project.read("out/sum")], ["1\nmore\n", "1\npiped\nrc\nfar\n"]);
        record
    };
    assert_outcome(&call(script), "matched");
    let wrong = call(&(script.replace("rm data/old", "touch out/extra undeclared") + "; echo >> out/sum"));
    assert_eq!(wrong["fields"], json!(["fs:data/old", "fs:out/extra", "fs:out/sum"]));
    assert_eq!(wrong["unwatched"], json!(["undeclared"]));
}

#[test]
fn a_full_path_among_the_arguments_leads_to_the_copy() {
    let elsewhere = Project::empty();
    let project =
        Project::twins("echo once >> \"${1#*=}\"; echo \"$1\"").config("shadow: { outputs: '${ARGS}' }");
    for file in [elsewhere.path("out"), project.path("out")] {
        assert_outcome(
            &project.sample(&mut project.shadow(&[&format!("--out={}", file.display())])),
            "matched",
        );
        assert_eq!(fs::read_to_string(file).unwrap(), "once\n");
    }
}

#[test]
fn the_candidate_is_confined_whatever_the_scenarios_are_allowed() {
    let project = Project::pair("", "echo again > \"$PROJECT_ROOT/effect\"").open_to_sides();
    let record = project.sample(&mut project.shadow(&[]));
    assert!(record["detail"].as_str().unwrap().contains("confinement") && !project.path("effect").exists());
    let mut free = project.command(&["shadow", "--allow-side-effects", "--"]);
    assert_outcome(&project.sample(free.env("PARITY_SHADOW_FORCE", "1")), "matched");
    assert!(project.path("effect").exists());
}

#[test]
fn a_candidate_that_cannot_be_confined_is_not_run() {
    // Inside a confined program, no second supervisor can be had.
    let inner = Project::pair("", "touch \"$PROJECT_ROOT/ran\"");
    let (parity, root) = (env!("CARGO_BIN_EXE_parity"), inner.root().display());
    let call = format!(
        "cd {root}; PARITY_SHADOW_FORCE=1 {parity} shadow --; until [ -s {LOG} ]; do sleep 0.02; done"
    );
    let outer = Project::pair(&format!("{call}; echo done"), "echo done")
        .config(&format!("allow: {{ paths: {root} }}"));
    outer.run().matches();
    let record = inner.records(1).remove(0);
    // A later kernel can confine all of it without one.
    assert!(record["reason"] == "unconfined" || record["outcome"] == "diverged", "{record}");
    assert!(!inner.path("ran").exists());
}

#[test]
fn samples_over_the_bounds_are_dropped_and_counted() {
    let project = Project::twins("wc -c").config("shadow: { max_input: 10, inputs: in }");
    for line in ["seq 99 | app", "seq 99 > big; app < big", "seq 99 > in; app"] {
        assert_outcome(&project.sample(&mut project.shell(line)), "too-large");
    }
    let waiting = "until [ -e \"$PROJECT_ROOT/go\" ]; do sleep 0.02; done";
    let project = Project::pair("", waiting).config("shadow: { max_running: 2 }");
    project.shell("app; app; app; app").output().unwrap();
    project.records(2).iter().for_each(|record| assert_outcome(record, "busy"));
    let project = project.file("go", "");
    project.records(4)[2..].iter().for_each(|record| assert_outcome(record, "matched"));
    project.json(&["monitor"]).exits(0).reports("/dropped/0/reason", "busy").reports("/dropped/0/count", 2);
}

#[test]
fn a_sample_whose_process_was_killed_is_counted_by_the_next() {
    let project = Project::twins("[ -z \"$1\" ] || { echo $$ > pid; exec sleep 300; }");
    let mut child = project.shadow(&["wait"]).spawn().unwrap();
    project.await_pid("pid");
    child.kill().unwrap();
    child.wait().unwrap();
    project.shadow(&[]).output().unwrap();
    let records = project.records(2);
    assert_outcome(&records[0], "lost");
    assert_outcome(&records[1], "matched");
}

#[test]
fn fifty_calls_at_once_leave_whole_lines_after_a_torn_one() {
    let project = Project::twins("echo \"$1\"").file(LOG, "{\"parity_shadow\":1,\"id\":\"cut");
    let calls: Vec<_> =
        (0..50).map(|n| project.shadow(&[&n.to_string()]).stdout(Stdio::null()).spawn().unwrap()).collect();
    calls.into_iter().for_each(|call| assert!(call.wait_with_output().unwrap().status.success()));
    eventually(|| project.read(LOG).matches('\n').count() >= 51);
    let summary = project.monitored(&[]);
    assert_eq!(summary["lines"]["records"], 50);
    assert_eq!(summary["lines"]["flaws"].as_object().unwrap().keys().collect::<Vec<_>>(), ["torn"]);
    assert_eq!(project.read(LOG).lines().count(), 51);
}

#[test]
fn one_setting_flips_the_roles() {
    let project =
        Project::pair("echo old; touch old", "echo new; touch new").config("shadow: { serve: candidate }");
    let config = project.read("parity.yaml").replace("./candidate", "./candidate, artifact: candidate");
    let project = project.file("parity.yaml", config);
    assert_eq!(project.shadow(&[]).output().unwrap().stdout, b"new\n");
    let record = project.records(1).remove(0);
    assert_eq!([&record["serving"], &record["outcome"]], ["candidate", "diverged"]);
    assert!(project.path("new").exists() && !project.path("old").exists());
    assert!(record["artifact"].is_string());
    let mut unsampled = project.command(&["shadow", "--"]);
    assert_eq!(
        project.sample(unsampled.env("PARITY_SHADOW_SAMPLE_RATE", "0"))["artifact"],
        record["artifact"]
    );
    assert_eq!(project.shadow(&[]).env("PARITY_SHADOW_SERVE", "legacy").output().unwrap().stdout, b"old\n");
    project.records(2);
    assert_eq!(project.shadow(&[]).env("PARITY_SHADOW_SERVE", "legcy").output().unwrap().stdout, b"old\n");
    assert_outcome(&project.records(3)[2], "config");
}

#[test]
fn joined_streams_are_compared_joined_unless_their_terms_differ() {
    let project = Project::pair("echo 1; echo a >&2", "echo 1; echo b >&2");
    assert_eq!(project.sample(&mut project.shell("app 2>&1"))["fields"], json!(["stdout"]));
    let project = project.config("shadow: { compare: [stdout] }");
    assert_outcome(&project.sample(&mut project.shell("app 2>&1")), "streams");
    let project = project.config("shadow: { compare: [stdout], split_streams: true }");
    assert_outcome(&project.sample(&mut project.shell("app 2>&1")), "matched");
}

#[test]
fn tools_findings_errors_and_cost_are_read_from_the_programs_own_log() {
    let events = r#"{"type":"tool","tool":{"name":"scan"},"ms":12}
{"type":"tool","tool":{"name":"scan"},"ms":30,"error":"refused"}
{"type":"failure","class":"Timeout"}
{"type":"reply","in":1000000,"out":500000}"#;
    let config = "shadow:
  prices: { input: 3, output: 10 }
  read:
    tools: { from: 'fs:runs/*/events.jsonl', where: { type: tool }, name: tool.name, ms: ms, error: error }
    errors: { from: 'fs:runs/*/events.jsonl', where: { type: failure }, name: class }
    usage: { from: 'fs:runs/*/events.jsonl', input: in, output: out }
    findings: { from: stdout, name: kind }";
    let script = format!(
        "mkdir -p runs/2; echo '{events}' > runs/2/events.jsonl; echo '[{{\"kind\":\"xss\"}},{{\"kind\":\"xss\"}}]'"
    );
    let project = Project::twins(&script).config(config).file("runs/1/events.jsonl", events);
    let record = project.sample(&mut project.shadow(&[]));
    assert_outcome(&record, "matched");
    for side in [&record["legacy"], &record["candidate"]] {
        assert_eq!(
            side["tools"],
            json!([{ "name": "scan", "ms": 12.0 }, { "name": "scan", "ms": 30.0, "failed": true }])
        );
        assert_eq!(
            [&side["errors"], &side["findings"], &side["cost"]],
            [&json!(["Timeout"]), &json!({ "xss": 2 }), &json!(8.0)]
        );
    }
}

#[test]
fn no_secret_is_stored_and_only_the_latest_mismatches_are_kept() {
    let secret = "fake-key-0123";
    let config = "secrets: KEY\nshadow: { label: '${1}', inputs: in, keep: 1, keep_env: KEY, as: json }";
    let project = Project::pair("echo \"{\\\"$1\\\":1}\"", "echo '{}'").config(config).file("in", secret);
    for _ in 0..2 {
        let record = project.sample(project.shell("echo $KEY | app $KEY").env("KEY", secret));
        assert_eq!([&record["label"], &record["kept"]], [&json!("<secret:KEY>"), &json!(true)]);
    }
    assert_eq!(fs::read_dir(project.path("shadow-samples/mismatches")).unwrap().count(), 1);
    let found = project.shell(&format!("grep -rl {secret} shadow*")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&found.stdout), "");
}

#[test]
fn a_mismatch_becomes_a_scenario_that_fails_until_the_candidate_is_mended() {
    let script = "cat data/n -; echo \"$1\" > out/name";
    let config = "shadow: { inputs: data, outputs: out, rules: [{ match: 'pid \\d+', replace: pid }] }";
    let project = Project::pair(&format!("{script}; echo pid $$"), script).config(config);
    let project = project.file("data/n", "1\n").file("out/earlier", "");
    let record = project.sample(&mut project.shell("printf 'a\\377' | app 'b: c'"));
    let id = &record["id"].as_str().unwrap()[..6];
    project.finish(&mut project.command(&["monitor"])).says(id);
    let capture = || project.finish(&mut project.command(&["capture", id, "--name", "odd-input"]));
    capture().exits(0).says("parity run scenarios/shadow-odd-input.yaml");
    capture().exits(2).has_error("there already");
    project.finish(&mut project.command(&["capture", "zz"])).exits(2).has_error("no mismatch");
    fs::remove_dir_all(project.path("data")).unwrap();
    let run = project.run_with(&["--case", "odd-input"]).exits(1).cases_are(&["diverged"]);
    let legacy = &run.case()["legacy"];
    assert!(legacy["stdout"].as_str().unwrap().starts_with("1\na") && legacy["stderr"].is_null(), "{legacy}");
    project
        .script("candidate", &format!("{script}; echo pid $$"))
        .run_with(&["--case", "odd-input"])
        .matches();
}

#[test]
fn a_hosts_config_needs_no_layers_and_proves_nothing_in_a_run() {
    let project = Project::twins("").file("parity.yaml", format!("{}shadow: {{}}", crate::project::SIDES));
    assert_outcome(&project.sample(&mut project.shadow(&[])), "matched");
    project.finish(&mut project.command(&["check"])).exits(0);
    project.run().exits(3);
}

#[test]
fn the_two_sides_are_enough_for_a_shadow_but_not_for_a_run() {
    let project = Project::twins("").file("parity.yaml", crate::project::SIDES);
    assert_outcome(&project.sample(&mut project.shadow(&[])), "matched");
    project.run().exits(2).has_error_at("parity.yaml", "`layers`");
}

#[test]
fn a_kept_mismatch_in_the_first_format_is_captured() {
    let project =
        Project::twins("echo \"$1\"").file("copied/sample.json", include_str!("../../stored/sample-1.json"));
    project.finish(&mut project.command(&["capture", "copied", "--name", "old"])).exits(0);
    assert!(project.read("scenarios/shadow-old.yaml").contains("- march"));
    project.run_with(&["--case", "old"]).matches();
}
