//! `parity inventory draft` and `parity inventory check`.

use std::fs;

use crate::inventory::HEADER;
use crate::inventory::names::{reading, table};
use crate::project::{Project, Run};

const LEGACY: &str = r#"case "$*" in
--help) printf '%s\n' 'Usage: app [-q] COMMAND' '' 'Commands:' '  install  Installs, then checks' \
    '           every file' '  remote   Remotes' '' 'Options:' '  -v, --verbose  Says more' ;;
'install --help') touch "$PROJECT_ROOT/escaped"; printf '%s\n' 'Options:' '  --to=DIR  Where' '  -v, --verbose  Says more' ;;
'remote --help') printf '%s\n' 'usage: app remote {add,rm} ...' '' 'positional arguments:' '  {add,rm}' '    add  Adds one' ;;
*--help) echo usage: none; exit 2 ;;
*) echo '{"type":"started"}'; mkdir out; echo '{"event":"saved"}' >out/run-20240102.jsonl ;;
esac"#;

fn inventory(project: &Project, arguments: &[&str]) -> Run {
    project.finish(project.command(&["inventory"]).args(arguments))
}

fn ids(project: &Project) -> Vec<String> {
    project
        .read("features.csv")
        .lines()
        .skip(1)
        .map(|row| row.split(',').next().unwrap().to_owned())
        .collect()
}

#[test]
fn a_draft_has_legacys_commands_flags_events_files_and_source() {
    let project = Project::twins(LEGACY).file("old/app.py", "import os\n\ndef load():\n    pass\n");
    project.run().exits(0);
    let project = project.config("inventory: { path: features.csv, due_phases: 1 }");
    inventory(&project, &["draft", "--phase", "2", "--source", "old", "--pattern", r"function=^def (\w+)"])
        .exits(0)
        .says("asking remote add --help");
    let expected = [
        "flag:--verbose",
        "flag:-q",
        "command:install",
        "command:remote",
        "flag:install/--to",
        "command:remote/add",
        "command:remote/rm",
        "event:saved",
        "event:started",
        "file:out/run-*.jsonl",
        "function:old/app.py:load",
    ];
    assert_eq!(ids(&project), expected);
    assert!(project.read("features.csv").contains(",old/app.py:3,,,2,legacy-only\n"));
    assert!(!project.path("escaped").exists(), "legacy was not confined");
    project
        .run()
        .exits(0)
        .reports("/inventory/coverage/verified", 0)
        .reports("/inventory/coverage/total", 11);
}

#[test]
fn drafting_again_adds_only_new_rows_in_the_files_own_dialect() {
    let edited = "\u{feff}Title\r\nStatus;Notes;Feature ID;subsystem;description;source_ref;test_id;owner;phase\r\n\
                  both;café;fn:a.py:one;;mine;;t;;1";
    let added = "\r\nlegacy-only;;fn:a.py:twé;fn;The fn `twé` in `a.py`;a.py:3;;;\r\n";
    let utf16: fn(&str) -> Vec<u8> = |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin = |text: &str| text.chars().skip(1).map(|character| character as u8).collect();
    for encode in [utf16, latin, |text: &str| text.into()] {
        // The other two have a byte order mark, which overrides this.
        let project =
            Project::twins("echo a").config("inventory: { path: features.csv, encoding: windows-1252 }");
        let project = project.file("features.csv", encode(edited)).file("a.py", "\ndef one\ndef twé");
        for news in ["1 new row", "0 new rows"] {
            inventory(&project, &["draft", "--no-help", "--source", "*.py", "--pattern", r"fn=def (\w+)"])
                .exits(0)
                .says(news);
            assert_eq!(fs::read(project.path("features.csv")).unwrap(), encode(&format!("{edited}{added}")));
        }
    }
}

#[test]
fn drafted_text_cannot_become_a_formula() {
    let project = Project::empty().file("=1+1.py", "route @SUM(A1);-2\n");
    let arguments = ["draft", "--source", "*.py", "--pattern", "route=route (.*)", "--phase", "+1"];
    inventory(&project, &arguments).exits(0);
    let written = project.read("features.csv");
    assert!(written.contains(",'=1+1.py:1,,,'+1,"), "{written}");
    assert!(
        written
            .split([',', ';', '\n'])
            .all(|cell| !cell.trim_start_matches('"').starts_with(['=', '+', '-', '@']))
    );
    inventory(&project, &arguments).exits(0);
    assert_eq!(project.read("features.csv"), written);
}

#[test]
fn a_draft_that_cannot_be_made_changes_nothing() {
    let broken = format!("{HEADER}\nF-1,\"open,,,,,,both\n");
    let project = Project::twins(LEGACY).file("features.csv", &broken);
    inventory(&project, &["draft"]).exits(2).has_error_at("features.csv:2", "quote");
    assert_eq!(project.read("features.csv"), broken);
    let project = Project::twins("exit 9");
    inventory(&project, &["draft"]).exits(3).has_error("ended with 9");
    inventory(&project, &["draft", "--no-help"]).exits(3).has_error("was found");
    inventory(&project, &["draft", "--source", "absent", "--pattern", "a=b"])
        .exits(2)
        .has_error("names no file");
    inventory(&project, &["draft", "--source", ".", "--pattern", "a=("]).exits(2).has_error("unclosed group");
    assert!(!project.path("features.csv").exists());
}

#[test]
fn check_judges_the_present_rows_by_the_last_run_and_lists_what_they_miss() {
    let rows =
        |test: &str| format!("{HEADER},covers\nF-1,,,,{test},,,parity-verified,event:st*; file:out/*\n");
    let project = Project::twins(LEGACY).config("inventory: features.csv").file("features.csv", rows("only"));
    inventory(&project, &["check"]).exits(3);
    project.run().exits(0);
    let project = project.script("legacy", "exit 1");
    let run = inventory(&project, &["check"]).exits(0).says("uncovered event:saved");
    assert_eq!(run.stdout.matches("uncovered").count(), 1);
    let project = project.file("features.csv", rows("onyl"));
    inventory(&project, &["check"]).exits(1).says("did you mean `only`?");
    let project = project.file("features.csv", rows("only")).cases("cases: [name: renamed]");
    inventory(&project, &["check"]).exits(1).says("no test or case is named `only`");
}

#[test]
fn check_reads_test_reports_and_runs_no_step() {
    let project = reading("1..1\nok 1 - adds\n")
        .file("features.csv", table(["adds"]))
        .file("other.tap", "1..1\nnot ok 1 - adds\n");
    let config =
        project.read("parity.yaml").replace("[reports: report]", "[{ run: touch ran, reports: report }]");
    let project = project.file("parity.yaml", config).file("cut.tap", "1..2\nok 1 - adds\n");
    inventory(&project, &["check"]).exits(0).says("1 of 1 verified");
    inventory(&project, &["check", "other.tap"]).exits(1).says("its test `adds` failed");
    inventory(&project, &["check", "cut.tap"]).exits(3).says("plans 2 tests");
    inventory(&project, &["check", "absent.xml"]).exits(2);
    assert!(!project.path("ran").exists() && !project.path(".parity").exists());
}
