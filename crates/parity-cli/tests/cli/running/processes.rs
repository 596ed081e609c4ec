//! No process outlives its case, and no tested program can disturb the run.

use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::project::{PARITY_LAYER, Project, SIDES, eventually, is_running};

const SLEEPER: &str = "sleep 300 & echo $! >\"$PROJECT_ROOT/pid\"";

fn send(signal: Signal, child: &Child) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

#[test]
fn a_leftover_is_ended_and_reported() {
    let project = Project::twins(&format!("{SLEEPER}; echo up")).open_to_sides();
    let run = project.run().matches().warns("legacy left `sleep 300`");
    assert_eq!(run.case()["candidate"]["leftovers"][0], "sleep 300");
    assert!(!is_running(project.await_pid("pid")));
}

#[test]
fn a_daemon_in_its_own_session_is_ended_too() {
    let daemon = format!("setsid sh -c 'trap \"\" TERM; {SLEEPER}' </dev/null >/dev/null 2>&1; sleep 0.1");
    let project = Project::twins(&daemon).open_to_sides();
    project.run().matches();
    assert!(!is_running(project.await_pid("pid")));
}

#[test]
fn output_that_a_child_writes_just_after_the_program_ends_is_compared() {
    Project::pair("echo a | (sleep 0.02; cat) &", "").run().differs(&["stdout $ missing: a\n | -"]);
}

#[test]
fn a_candidate_that_hangs_diverges_and_keeps_its_output() {
    let project =
        Project::pair("echo a", &format!("echo a; {SLEEPER}; wait")).open_to_sides().case("timeout: 1");
    let run = project.run().differs(&["exit_code $ changed: 0 | timeout"]);
    assert_eq!(run.case()["candidate"]["stdout"], "a\n");
    assert!(!is_running(project.await_pid("pid")));
}

#[test]
fn what_setup_starts_serves_the_program_and_ends_with_it() {
    let setup = "setup: |\n  (while echo tick; do sleep 0.01; done) & echo $! >\"$PROJECT_ROOT/pid\"";
    let project = Project::twins("sleep 0.1; kill -0 $(cat \"$PROJECT_ROOT/pid\") && echo alive").case(setup);
    let run = project.run().matches();
    assert!(run.case()["legacy"]["leftovers"].is_null());
    assert!(!is_running(project.await_pid("pid")));
}

#[test]
fn a_signal_to_the_parent_or_the_group_stays_in_its_case() {
    let cases = "cases:
  - { name: interrupts, argv: ['kill -INT $PPID; kill -TERM $PPID; kill -HUP $PPID'] }
  - { name: group, argv: [kill -TERM 0] }
  - { name: stops, argv: ['kill -STOP $PPID'], timeout: 300ms }
  - { name: next, argv: [echo ok] }
";
    let project = Project::twins("eval \"$1\"").cases(cases);
    project.run_with(&["--jobs", "1"]).exits(0).cases_are(&["matched"; 4]);
    let run = project.run_with(&["--jobs", "1", "--allow-side-effects"]);
    run.exits(3).cases_are(&["matched", "matched", "error", "matched"]);
}

#[test]
fn an_unconfined_program_that_kills_its_parent_is_an_error_and_leaves_nothing() {
    let cases = "cases:\n  - { name: kills, argv: [x] }\n  - name: next\n";
    let project =
        Project::twins(&format!("[ -z \"$1\" ] || {{ {SLEEPER}; kill -KILL $PPID; wait; }}")).cases(cases);
    project.run_with(&["--jobs", "1", "--allow-side-effects"]).exits(3).cases_are(&["error", "matched"]);
    assert!(!is_running(project.await_pid("pid")));
}

#[test]
fn endless_output_is_stopped_at_the_stated_size() {
    Project::pair("", "exec yes").run().errs("candidate printed more than the limit of 256 MiB");
    Project::twins("exec yes >&2").run().errs("legacy printed more than the limit of 256 MiB");
}

#[test]
fn a_large_input_neither_deadlocks_nor_needs_reading() {
    let fields = format!("stdin: {}", "x".repeat(1 << 20));
    Project::pair("cat", "tee /dev/null").case(&fields).run().matches();
    Project::twins("echo done").case(&fields).run().matches();
}

#[test]
fn cases_run_in_parallel() {
    // Each case waits for the other's file, so one at a time they would time out.
    let meet = "cd \"$PROJECT_ROOT\"; touch $1; until [ -e $2 ]; do sleep 0.01; done; echo met";
    let cases = "cases:\n  - { name: a, argv: [a, b] }\n  - { name: b, argv: [b, a] }\n";
    Project::twins(meet).open_to_sides().cases(cases).run_with(&["--jobs", "2"]).exits(0);
}

#[test]
fn cancelling_ends_everything_and_still_writes_the_report() {
    let cases = "cases:\n  - { name: differs, argv: ['echo $0'] }\n  - { name: hangs, argv: [hang] }\n  - name: later\n";
    for signal in [Signal::INT, Signal::TERM] {
        let project = Project::twins(&format!("hang() {{ {SLEEPER}; wait; }}; eval \"$1\""))
            .open_to_sides()
            .cases(cases);
        let child = project.command(&["run", "--jobs", "1"]).spawn().unwrap();
        let sleeper = project.await_pid("pid");
        send(signal, &child);
        let run = project
            .collect(child.wait_with_output().unwrap())
            .exits(130)
            .cases_are(&["diverged", "skipped", "skipped"]);
        assert_eq!((&run.report["verdict"], &run.report["partial"]), (&"unproven".into(), &true.into()));
        assert!(project.read(".parity/book/index.html").contains("the run was cancelled"));
        assert!(!is_running(sleeper));
    }
}

#[test]
fn cancelling_a_step_lets_it_clean_up_and_skips_the_rest() {
    let step = format!(
        "  - name: slow\n    steps:\n      - run: |\n          trap 'touch cleaned' EXIT; {SLEEPER}; wait\n"
    );
    let project =
        Project::twins("echo done").file("parity.yaml", format!("{SIDES}layers:\n{step}{PARITY_LAYER}"));
    let child = project.command(&["run", "--no-book", "--keep-going"]).spawn().unwrap();
    let sleeper = project.await_pid("pid");
    send(Signal::INT, &child);
    project.collect(child.wait_with_output().unwrap()).exits(130).layers_are(&["error", "skipped"]);
    assert!(project.path("cleaned").exists());
    assert!(!is_running(sleeper));
}

#[test]
fn killing_parity_leaves_neither_a_process_nor_an_old_pass() {
    let project = Project::twins("echo done").open_to_sides();
    project.run().matches();
    let project = project.script("legacy", &format!("{SLEEPER}; wait"));
    let scratch = tempfile::tempdir().unwrap();
    let mut child = project.command(&["run", "--no-book"]).env("TMPDIR", scratch.path()).spawn().unwrap();
    let sleeper = project.await_pid("pid");
    send(Signal::KILL, &child);
    child.wait().unwrap();
    eventually(|| !is_running(sleeper));
    assert!(!project.path(".parity/report.json").exists());
}

#[test]
fn a_closed_terminal_changes_nothing() {
    let project = Project::pair("echo a", "echo b");
    let mut child = project.command(&["run", "--no-book"]).spawn().unwrap();
    drop(child.stdout.take());
    project.collect(child.wait_with_output().unwrap()).exits(1).cases_are(&["diverged"]);
}

#[test]
fn a_hangup_does_not_cancel_a_run_under_nohup() {
    let project = Project::twins("echo $$ >\"$PROJECT_ROOT/pid\"; sleep 0.3; echo done").open_to_sides();
    let mut command = std::process::Command::new("nohup");
    command.args([env!("CARGO_BIN_EXE_parity"), "run", "--no-book"]).current_dir(project.root());
    let child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    project.await_pid("pid");
    send(Signal::HUP, &child);
    project.collect(child.wait_with_output().unwrap()).matches();
}
