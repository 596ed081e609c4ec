//! A build is the whole program, for samples, reports and receipts alike.

use std::fs;

use parity_production::samples::SampleOutcome::{Diverged, Matched, Unsampled};
use parity_report::Which::{Candidate, Legacy};

use super::production::{FILE, log_calls, sample_calls};
use super::{RELEASED, releasing};
use crate::project::Project;

const ONE_SAMPLE: &str = "shadow: { confidence: off, samples: 1 }";
const UNKNOWN: &str = "cannot tell what the candidate program consists of";

/// Commits the project with these keys as its candidate's.
fn with_candidate(project: &Project, keys: &str) {
    let config = project.read("parity.yaml");
    let line = config.lines().find(|line| line.starts_with("candidate:")).unwrap();
    project.edit("parity.yaml", line, &format!("candidate: {{ {keys} }}"));
    project.commit();
}

/// The entry script prints `hi`, and loads the module.
fn a_changed_module_is_another_build(command: &str, entry: (&str, &str), module: &str) {
    let project = Project::empty().script("legacy", "echo hi").case("").file(entry.0, entry.1);
    let project = releasing(project.file(module, "# Cents\n"), &[ONE_SAMPLE], "");
    with_candidate(&project, &format!("command: {command}"));
    assert!(sample_calls(&project, &["app"])[0]["artifact"].is_null());
    project.holds("evidence", UNKNOWN).blocks("evidence", "give `candidate` an `artifact`");

    with_candidate(&project, &format!("command: {command}, artifact: candidate"));
    project.holds("shadow", "1 sample that matched with a build that is unknown");
    sample_calls(&project, &["app"]);
    project.decides("go");
    let project = project.file(module, "# Whole dollars\n");
    project.commit();
    project.holds("shadow", "no samples that count").finds("shadow", "1 sample of other builds");
}

#[test]
fn a_change_to_what_a_script_loads_is_another_build() {
    let script = ". \"${0%/*}/money.sh\"; echo hi";
    a_changed_module_is_another_build(
        "sh ./candidate/app.sh",
        ("candidate/app.sh", script),
        "candidate/money.sh",
    );
}

#[test]
#[ignore = "needs python3"]
fn a_change_to_what_python_imports_is_another_build() {
    let entry = ("candidate/app.py", "import money\nprint('hi')\n");
    a_changed_module_is_another_build("python3 ./candidate/app.py", entry, "candidate/money.py");
}

#[test]
fn only_one_native_file_needs_no_artifact() {
    let project = Project::pair("echo hi", "echo  hi").file("app.jar", "PK").file("main.c", "int main() {}");
    let project = releasing(project, &[], "  receipts: load");
    for (name, options) in [("plain", &[][..]), ("linked", &["-Wl,-rpath,$ORIGIN/lib"])] {
        let mut compiler = std::process::Command::new("cc");
        project
            .finish(compiler.args(["main.c", "-o", name]).args(options).current_dir(project.root()))
            .exits(0);
    }
    for keys in [
        "command: ./candidate",
        "command: sh ./candidate",
        "command: python3 -m app",
        "command: ./plain -m app",
        "command: java -cp ./app.jar Main",
        "command: ./linked",
        "command: ./plain, env: { LD_LIBRARY_PATH: /opt/lib }",
        "command: sh, image: 'app:latest'",
    ] {
        with_candidate(&project, keys);
        project.holds("evidence", UNKNOWN);
        project.receipt("load", &["--", "touch", "ran"]).exits(2).has_error(UNKNOWN);
        assert!(!project.path("ran").exists());
    }
    for keys in ["command: ./plain", "command: sh", "command: ./linked, artifact: ."] {
        with_candidate(&project, keys);
        project.receipt("load", &["--", "true"]).exits(0);
        project.sign("load", "qa");
        project.decides("go");
    }
}

#[test]
fn a_report_and_a_receipt_are_of_the_whole_artifact_and_not_of_its_by_products() {
    let project = Project::pair("echo hi", "echo  hi").file("keys/module", "1");
    let project = releasing(project, &["baseline", ONE_SAMPLE], "  receipts: load");
    with_candidate(&project, "command: ./candidate, artifact: .");
    project.run_on("linux").exits(0);
    sample_calls(&project, &["app"]);
    project.receipt("load", &["--", "true"]).exits(0);
    project.sign("load", "qa");
    let project = project.file("keys/.pytest_cache/v", "");
    project.parity(&["cutover"]).exits(0);
    project.decides("go");
    let project = project.file("keys/module", "2");
    project.holds("baseline", "another build").blocks("load", "is of another artifact");
    project.file("notes", "").holds("evidence", "local changes: `notes`");
}

#[test]
fn a_receipt_does_not_pass_for_a_build_that_arrived_while_its_command_ran() {
    let project = releasing(Project::pair("echo hi", "echo  hi"), &[], "  receipts: load");
    with_candidate(&project, "command: ./keys/app, artifact: keys/app");
    project.receipt("load", &["--", "cp", "legacy", "keys/app"]).exits(0);
    project.receipt("load", &["--", "cp", "candidate", "keys/app"]).exits(3).says("changed meanwhile");
    project.sign("load", "qa");
    project.holds("load", "has the status `error`");
}

#[test]
fn a_copy_of_legacy_proves_nothing_but_a_shared_entry_script_may() {
    let project = releasing(Project::pair("echo hi", "echo  hi"), &[ONE_SAMPLE], "");
    fs::copy(project.path("legacy"), project.path("candidate")).unwrap();
    project.commit();
    sample_calls(&project, &["app"]);
    project.holds("shadow", "no samples that count").finds("shadow", "1 sample synthetic");

    let entry = ". \"${0%/*}/module\"";
    let project = project.script("old/app", entry).file("old/module", "echo hi");
    let project = project.script("new/app", entry).file("new/module", "echo  hi");
    let sides =
        "legacy: { command: ./old/app, artifact: old }\ncandidate: { command: ./new/app, artifact: new }\n";
    project.edit("parity.yaml", RELEASED, sides);
    project.commit();
    sample_calls(&project, &["app"]);
    project.decides("go");
}

#[test]
fn a_mismatch_of_an_unknown_build_counts_against_the_release() {
    let project = releasing(Project::pair("echo hi", "echo  hi"), &[ONE_SAMPLE], "");
    log_calls(&project, (Legacy, Matched), 1, |_| ());
    project.decides("go");
    log_calls(&project, (Legacy, Diverged), 1, |record| record.artifact = None);
    project.holds("shadow", "1 of 2").blocks("shadow", "1 sample of a build that is unknown");
}

fn on_two_platforms(gates: &[&str]) -> (Project, Option<String>) {
    let more = "  platforms: [x86, arm]\n  artifacts: { arm: legacy }";
    let project = releasing(Project::pair("echo hi", "echo  hi"), gates, more);
    let arm = project.decides("hold").0["artifacts"][1]["sha256"].as_str().map(str::to_owned);
    (project, arm)
}

#[test]
fn each_platforms_build_needs_samples_of_its_own() {
    let (project, arm) = on_two_platforms(&["shadow: { confidence: off }"]);
    log_calls(&project, (Legacy, Matched), 500, |_| ());
    project.holds("shadow", "for `arm`, this build has no samples");
    let whole = project.read(FILE);
    log_calls(&project, (Legacy, Matched), 7, |record| record.artifact.clone_from(&arm));
    project.decides("go").finds("shadow", "for `arm`, 7 of 7");
    log_calls(&project, (Legacy, Diverged), 1, |record| record.artifact.clone_from(&arm));
    project.holds("shadow", "for `arm`, 7 of 8");

    let project = project.file(FILE, whole);
    project.edit("parity.yaml", "confidence: off", "confidence: off, platforms: x86");
    project.commit();
    project.decides("go").finds("shadow", "for `arm`, no samples are asked for");
    project.edit("parity.yaml", "platforms: x86", "platforms: x68");
    project.parity(&["cutover"]).exits(2).has_error_at("parity.yaml", "`x68`");
}

#[test]
fn one_platforms_canary_neither_stands_for_anothers_nor_hides_its_breach() {
    let (project, arm) =
        on_two_platforms(&["canary: { cohort: 2, duration: 30s, abort: { error_rate: 5% } }"]);
    log_calls(&project, (Candidate, Unsampled), 200, |_| ());
    project.holds("canary", "for `arm`, this build has served no call");
    project.edit("parity.yaml", "cohort: 2", "cohort: 2, platforms: x86");
    project.commit();
    project.decides("go");
    log_calls(&project, (Candidate, Unsampled), 1, |record| {
        record.artifact.clone_from(&arm);
        "1".clone_into(&mut record.candidate.as_mut().unwrap().ended);
    });
    project.decides("rollback").blocks("canary", "for `arm`, `error_rate` is 100%");
}
