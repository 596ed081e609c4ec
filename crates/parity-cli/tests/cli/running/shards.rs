//! `--shard` and `parity merge`.

use serde_json::Value;

use crate::inventory::HEADER;
use crate::project::{Project, Run};

/// Three layers, two tiers, rules, a waiver, a skip and an inventory. `BAD` names a case that differs.
fn suite() -> Project {
    let config = "legacy: { command: ./legacy }
candidate: { command: ./candidate, build: 'true', after: 'true' }
layers:
  - { name: unit, steps: [{ run: echo '1..1' >u.tap; echo ok 1 - adds >>u.tap, reports: u.tap }] }
  - { name: first, scenarios: one.yaml }
  - { name: second, scenarios: scenarios }
inventory: { path: f.csv, due_phases: [1] }";
    let rows = "A,cli,,,adds,,1,parity-verified\nB,cli,,,table,,1,parity-verified\nC,io,,,waived,,1,both\nD,io,,,later,,2,both";
    let project = Project::pair("echo $1 $$", "[ $1 != \"$BAD\" ] && [ $1 != w ] || echo other; echo $1 $$")
        .file("parity.yaml", format!("{config}\ndefaults: {{ rules: [{{ match: ' \\d+', replace: '' }}] }}"))
        .file("f.csv", format!("{HEADER}\n{rows}\n"))
        .file("one.yaml", "cases: [{ name: early, argv: [early] }]")
        .cases("cases:\n  - { name: table, each: { argv: [a, b, c, d] } }\n  - { name: waived, argv: [w] }\n  - { name: skipped, skip: Later }")
        .file(".gitignore", "u.tap\n");
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "r"])).exits(0);
    project.commit();
    project
}

fn shard(project: &Project, part: &str, bad: &str) -> String {
    let out = format!(".shard-{}", part.replace('/', "-"));
    project.command(&["run", "--no-book", "--shard", part, "--out", &out]).env("BAD", bad).output().unwrap();
    out
}

fn merge(project: &Project, shards: &[String]) -> Run {
    project.finish(project.command(&["merge", "--no-book"]).args(shards))
}

/// Without what no two runs share.
fn timeless(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|name, _| {
                !["duration_ms", "peak_memory_bytes", "started_at", "checksum", "stdout"]
                    .contains(&name.as_str())
            });
            fields.values_mut().for_each(|field| *field = timeless(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = timeless(item.take())),
        _ => {}
    }
    value
}

#[test]
fn the_merged_report_is_that_of_a_single_run() {
    let project = suite();
    for (bad, code, count) in [("", 0, 1), ("", 0, 3), ("", 0, 9), ("c", 1, 2), ("early", 1, 3)] {
        let single =
            project.finish(project.command(&["run", "--no-book"]).env("BAD", bad)).exits(code).report;
        let shards: Vec<_> =
            (1..=count).rev().map(|index| shard(&project, &format!("{index}/{count}"), bad)).collect();
        let merged = merge(&project, &shards).exits(code).report;
        let [single, merged] =
            [single, merged].map(|report| serde_json::to_string_pretty(&timeless(report)).unwrap());
        let first_unequal = single.lines().zip(merged.lines()).position(|(left, right)| left != right);
        let around = |text: &str| {
            text.lines()
                .skip(first_unequal.unwrap_or(0).saturating_sub(8))
                .take(20)
                .collect::<Vec<_>>()
                .join("\n")
        };
        assert!(single == merged, "{count} shards with {bad:?}:\n{}\n\n{}", around(&single), around(&merged));
    }
}

#[test]
fn a_shard_is_partial_and_needs_no_config_to_merge() {
    let project = suite();
    let shards = ["1/2", "2/2"]
        .map(|part| project.path(&shard(&project, part, "")).join("report.json").display().to_string());
    assert!(std::fs::read_to_string(&shards[0]).unwrap().contains("\"partial\": true"));
    assert_eq!(merge(&Project::empty(), &shards).exits(0).report["partial"], false);
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_unproven() {
    let project = suite();
    let [one, two] = ["1/2", "2/2"].map(|part| shard(&project, part, ""));
    let unproven = |project: &Project, shards: &[&String], message: &str| {
        let run = merge(project, &shards.iter().copied().cloned().collect::<Vec<_>>())
            .exits(3)
            .has_problem("run", message);
        assert_eq!(run.report["partial"], true);
    };
    unproven(&project, &[&one], "shard 2 of 2 is missing");
    unproven(&project, &[&one, &two, &two], "shard 2 of 2 is given twice");
    unproven(&project, &[&one, &shard(&project, "2/3", "")], "another number of shards");
    project
        .command(&["run", "--no-book", "--shard", "2/2", "--out", &two, "--case", "table"])
        .output()
        .unwrap();
    unproven(&project, &[&one, &two], "other options");
    project.git(&["commit", "-q", "--allow-empty", "-m", "Next"]);
    unproven(&project, &[&one, &shard(&project, "2/2", "")], "another commit");
    let one = shard(&project, "1/2", "");
    let project = project.file("one.yaml", "cases: [{ name: early, argv: [edited] }]");
    unproven(&project, &[&one, &shard(&project, "2/2", "")], "another definition");
}

#[test]
fn what_is_no_shard_is_refused_and_withdraws_an_old_pass() {
    let project = suite().file("cut.json", "{\"format\": 1");
    project.run().exits(0);
    let project = project.file("whole.json", std::fs::read(suite().path(".parity/report.json")).unwrap());
    assert!(
        merge(&project, &["cut.json".to_owned()])
            .exits(2)
            .has_error_at("cut.json", "not a whole")
            .report
            .is_null()
    );
    merge(&project, &["whole.json".to_owned()]).exits(2).has_error_at("whole.json", "of a shard");
    for part in ["0/2", "3/2", "1", "1/0", "1/1001"] {
        project.run_with(&["--shard", part]).exits(2).has_error("counted from 1");
    }
}

#[test]
fn a_rule_about_the_whole_run_is_applied_to_the_whole() {
    let project = Project::twins("exit 1").cases("cases: [{ name: a }, { name: b }]");
    merge(&project, &["1/2", "2/2"].map(|part| shard(&project, part, "")))
        .exits(3)
        .has_problem("run", "legacy never exited 0");
}

#[test]
fn the_commands_of_the_manuals_workflow_make_a_passing_report() {
    let page = std::fs::read_to_string(crate::project::repository().join("book/src/ratchet.md")).unwrap();
    let commands: Vec<_> = page.lines().filter_map(|line| line.trim().strip_prefix("- run: ")).collect();
    let uploaded = |part| {
        format!(
            "{}; mv \"$RUNNER_TEMP/shard\" \"$RUNNER_TEMP/shards/shard-{part}\"",
            commands[0].replace("${{ matrix.shard }}", part)
        )
    };
    let script = format!(
        "mkdir \"$RUNNER_TEMP/shards\"; {}; {}",
        ["1", "2", "3", "4"].map(uploaded).join("; "),
        commands[1]
    );
    let (project, temp) = (suite(), Project::empty());
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_parity")).parent().unwrap().display();
    let mut shell = std::process::Command::new("bash");
    shell
        .args(["-c", &script])
        .env("RUNNER_TEMP", temp.root())
        .env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
    assert_eq!(project.finish(shell.current_dir(project.root())).exits(0).report["verdict"], "pass");
}

#[test]
fn shards_that_ran_different_scripts_are_unproven() {
    let project = Project::twins("").cases("cases: [{ name: a }, { name: b }]");
    let one = shard(&project, "1/2", "");
    let project = project.script("candidate", ": edited");
    merge(&project, &[one, shard(&project, "2/2", "")])
        .exits(3)
        .has_problem("run", "same file as the candidate");
}
