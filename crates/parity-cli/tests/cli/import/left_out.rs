//! The calls that do not become cases, and the exit codes.

use super::{FILE, shell};
use crate::project::Project;

#[track_caller]
fn is_left_out(suite: &str, reason: &str) {
    let project = shell();
    project.import(suite).exits(3).says(&format!("1 call that {reason}")).says("$ legacy");
    assert!(!project.path(FILE).exists());
}

#[test]
fn a_call_whose_output_or_files_come_out_otherwise_is_left_out() {
    is_left_out("legacy 'date +%N'", "gave another result");
    is_left_out("legacy 'date +%N' >/dev/null", "gave another result");
    is_left_out("cd $T; legacy 'date +%N >f'", "gave another result");
    is_left_out("cd $T; BATS_X=7 legacy 'exit ${BATS_X-0}'", "gave another result");
    is_left_out("cd $T; BATS_X=600 legacy ': >f; chmod ${BATS_X-644} f'", "gave another result");
    is_left_out("cd $T; : >f; BATS_X=rm legacy '${BATS_X-cat} f'", "gave another result");
}

#[test]
fn each_other_reason_is_named() {
    is_left_out("legacy 'exec yes' | head -1", "wrote to a pipe that was closed early");
    is_left_out("legacy 'cat $1' <(echo a)", "used a named pipe");
    is_left_out("cd $T; mkfifo p; echo a >p & legacy 'cat p'", "used a named pipe");
    is_left_out(
        "cd $T; legacy ': >f; exec sleep 60' & until [ -e f ]; do sleep 0.01; done; kill $!; wait",
        "ended after a signal",
    );
    is_left_out("legacy 'ulimit -c 0; kill -SEGV $$'", "made legacy crash");
    is_left_out("cd $T; truncate -s 17M f; legacy 'cksum f'", "had too much input");
    is_left_out("legacy '(: >$(dirname $0)/log) 2>/dev/null; echo a'", "wrote or connected outside");
    is_left_out("legacy 'echo a' $PROGRAM", "depended on a path of this machine");
}

#[test]
fn a_file_that_only_legacy_knows_the_place_of_is_no_input_that_a_case_could_give() {
    let other = Project::empty();
    let project = super::project(&format!("cat {}/state", other.root().display()));
    project
        .import(&format!("echo a >{}/state; legacy", other.root().display()))
        .exits(3)
        .says("nothing in the call names");
}

#[test]
fn rules_in_the_defaults_keep_a_call_whose_output_varies() {
    let project = shell().config("defaults: { rules: [{ match: '\\d+', replace: N }] }");
    project.import_one("legacy 'date \"+at %N\"'");
}

#[test]
fn a_failing_suite_and_failing_calls_are_imported() {
    let project = shell();
    project
        .import("legacy 'echo Permission denied >&2; exit 2'; legacy 'exit 127'; exit 5")
        .exits(0)
        .says("the suite ended with 5");
    let cases = project.imported();
    assert_eq!(
        (&cases[0]["expect"]["denied"], &cases[1]["expect"]["exit_code"]),
        (&true.into(), &127.into())
    );
}

#[test]
fn a_suite_that_never_reaches_legacy_proves_nothing() {
    shell().import("./legacy 'echo a'").exits(3).says("never called `legacy`").says("--name");
}

#[test]
fn bad_usage_is_refused_before_the_suite_runs() {
    let refused = |project: Project, flags: &[&str], fact: &str| {
        project.finish(&mut project.import_command(flags, ": >ran")).exits(2).says(fact);
        assert!(!project.path("ran").exists());
    };
    refused(Project::empty(), &[], "--legacy");
    refused(shell(), &["--name", "bin/app"], "without a folder");
    refused(shell().file(FILE, "cases: [{ name: a }]"), &[], "in YAML's bracket style");
    refused(shell().file(FILE, "cases:\n  - name: a\n    argz: []\n"), &[], "argz");
    refused(shell(), &["--to", "parity.yaml"], "parity.yaml");
    let project = shell();
    project
        .finish(&mut project.command(&["import", "--", "no such program"]))
        .exits(2)
        .has_error("could not be started");
}
