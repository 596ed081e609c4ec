//! The suite runs as it always does.

use std::os::unix::fs::symlink;
use std::process::Command;

use super::{project, shell};
use crate::project::{Project, eventually, is_running};

/// Runs the suite by itself and under an import, and gives what it printed in both.
#[track_caller]
fn is_undisturbed(suite: &str) -> String {
    let project = Project::empty().config("");
    symlink("/bin/sh", project.path("legacy")).unwrap();
    let path = format!("{}:{}", project.root().display(), std::env::var("PATH").unwrap());
    let suite = format!("cd $T; {suite}");
    let imported = project.finish(project.import_command(&[], &suite).env("PATH", &path));
    let bare = Command::new("bash")
        .args(["-c", &format!("T=$(mktemp -d -p {}); {suite}", project.root().display())])
        .env("PATH", path)
        .stdin(std::process::Stdio::null())
        .output()
        .unwrap();
    let stdout = String::from_utf8(bare.stdout).unwrap();
    assert!(imported.stdout.starts_with(&format!("{stdout}\n")), "{}\n{stdout}", imported.stdout);
    assert_eq!(imported.stderr, String::from_utf8(bare.stderr).unwrap());
    stdout
}

#[test]
fn output_exit_codes_and_the_programs_name_are_the_same() {
    let printed =
        is_undisturbed("legacy -c 'echo $0; echo err >&2; exit 7'; echo $?; legacy -c 'echo x >&3' 3>&1");
    assert_eq!(printed, "legacy\n7\nx\n");
}

#[test]
fn signals_go_both_ways() {
    let suite = r#"perl -e 'system "legacy", "-c", q(kill -TERM $$); print $? & 127, "\n"'
        legacy -c 'trap "echo caught; exit 3" USR1; : >ready; while :; do sleep 0.01; done' &
        until [ -e ready ]; do sleep 0.01; done; kill -USR1 $!; wait $!; echo $?"#;
    assert_eq!(is_undisturbed(suite), "15\ncaught\n3\n");
}

#[test]
fn a_closed_pipe_ends_legacy_as_it_would_have() {
    let suite = r#"legacy -c 'while :; do echo y; done' | head -1; echo ${PIPESTATUS[0]}
        perl -e 'pipe R, W; close R; open STDOUT, ">&W"; system "legacy", "-c", "echo x"; warn $? & 127, "\n"'"#;
    assert_eq!(is_undisturbed(suite), "y\n141\n");
}

#[test]
fn legacy_sees_the_suites_own_files_and_devices_as_its_streams() {
    let suite =
        "legacy -c 'test -f /dev/stdout' >f; echo $?; legacy -c 'test -c /dev/stdout' >/dev/null; echo $?
        legacy -c 'test /dev/stdout -ef $0' f >>f; echo $?; legacy -c 'test -e /dev/stdin' <&-; echo $?";
    assert_eq!(is_undisturbed(suite), "0\n0\n0\n1\n");
}

#[test]
fn what_legacy_leaves_running_goes_on_working() {
    let suite =
        "legacy -c '(until [ -e go ]; do sleep 0.01; done; echo late >tmp; mv tmp out) >/dev/null 2>&1 &'
        touch go; for i in $(seq 3000); do [ -e out ] && break; sleep 0.01; done; cat out";
    assert_eq!(is_undisturbed(suite), "late\n");
}

#[test]
fn the_users_terminal_reaches_legacy() {
    let project = project("test -t 0 && test -t 1 && echo on a terminal; exit 0");
    let inner = "$PROGRAM import --config \"$PROJECT_ROOT/parity.yaml\" -- legacy";
    let parity = env!("CARGO_BIN_EXE_parity");
    let outer = Project::empty().file(
        "scenarios/t.yaml",
        format!(
            "cases: [{{ name: t, terminal: true, only: legacy, env: {{ PROJECT_ROOT: {} }}, pipeline: '{inner}',
              expect: {{ exit_code: 0, stdout: {{ contains: on a terminal }} }} }}]",
            project.root().display()
        ),
    );
    outer
        .run_with(&["--legacy", parity, "--candidate", "true", "--allow-side-effects"])
        .cases_are(&["covered"]);
    assert_eq!(project.imported_names(), ["without-arguments"]);
}

#[test]
fn parallel_calls_that_share_a_log_keep_their_own_output() {
    let project = shell();
    let suite = "for i in $(seq 12); do (mkdir $T/$i; cd $T/$i; echo $i >f; legacy 'cat f; sleep 0.05; cat f') & done >>$T/log; wait";
    let cases = project.import_all(suite);
    let mut contents = Vec::from_iter(
        cases.iter().map(|it| it["files"]["f"].as_str().unwrap().trim().parse::<u32>().unwrap()),
    );
    contents.sort_unstable();
    assert_eq!(contents, Vec::from_iter(1..=12));
}

#[test]
fn a_call_that_legacy_makes_to_itself_is_a_part_of_the_outer_one() {
    let project = project("if [ $1 = outer ]; then $(command -v legacy || echo $0) inner; else cat f; fi");
    let case = project.import_one("cd $T; echo x >f; legacy outer");
    assert_eq!([&case["argv"][0], &case["files"]["f"]], ["outer", "x\n"]);
}

#[test]
fn legacy_is_built_first_and_is_found_by_the_name_given() {
    let config = "legacy: { command: [sh, ./app.sh], build: cp source app.sh, env: { WHO: legacy } }";
    let project = Project::empty().file("parity.yaml", config).file("source", "echo $WHO $1");
    let mut command =
        project.import_command(&["--name", "app", "--to", "deep/er.yaml"], "app a; sh $PROGRAM b");
    project.finish(&mut command).exits(0).says("legacy a\nlegacy b\n").says("2 new cases into deep/er.yaml");
}

#[test]
fn a_signal_ends_the_suite_and_nothing_is_written() {
    let project = shell();
    let child = project
        .import_command(&[], "legacy 'echo a'; echo $$ >pid; while :; do sleep 0.01; done")
        .spawn()
        .unwrap();
    let suite = project.await_pid("pid");
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::TERM)
        .unwrap();
    project.collect(child.wait_with_output().unwrap()).exits(130);
    eventually(|| !is_running(suite));
    assert!(!project.path("scenarios").exists());
}

#[test]
fn a_suite_that_has_its_own_path_to_legacy_is_served_by_a_link() {
    let case = project("echo $1; command -v app >/dev/null; exit 0")
        .import_one("mkdir src; ln -s $PROGRAM src/app; PATH=$PWD/src:$PATH app a");
    assert!(case["files"].is_null() && case["env"].is_null(), "{case}");
}

#[test]
fn a_wrapper_reaches_the_program_of_its_own_name() {
    let project = Project::empty().script("bin/tr", "exec tr a-z A-Z");
    let mut command = project.import_command(&["--legacy", "./bin/tr"], "echo abc | tr");
    project.finish(&mut command).exits(0).says("ABC\n").says("1 of 1 call");
}
