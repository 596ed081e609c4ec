//! The caller gets what it would have got without the shadow, sampled or not.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{LOG, assert_outcome};
use crate::project::{Project, eventually, is_running};

const UNSAMPLED: [(&str, &str); 2] = [("PARITY_SHADOW_FORCE", "0"), ("PARITY_SHADOW_SAMPLE_RATE", "0")];
const SAMPLED: [(&str, &str); 2] = [("PARITY_SHADOW_FORCE", "1"), ("PARITY_SHADOW_SAMPLE_RATE", "0")];

/// Runs the line with legacy itself as `app`, and with the shadow in both modes.
#[track_caller]
fn assert_transparent(script: &str, line: &str) {
    let project = Project::twins(script).config("shadow: { max_running: 20 }");
    let direct = project.shell(&format!("app() {{ ./legacy \"$@\"; }}\n{line}")).output().unwrap();
    assert!(!direct.stdout.is_empty(), "{direct:?}");
    for mode in [UNSAMPLED, SAMPLED] {
        assert_eq!(project.shell(line).envs(mode).output().unwrap(), direct, "{mode:?}");
    }
}

#[test]
fn streams_arguments_variables_and_the_exit_code_are_legacys() {
    assert_transparent(
        "printf '[%s]' \"$@\"; printf '\\377' >&2; exit 7",
        "app '' --help -- $'a\\xff' 'b c'; echo $?",
    );
    assert_transparent("env | grep -v '^_=' | grep -v ^PARITY_SHADOW | sort; pwd; umask", "app");
    assert_transparent("echo three >&3", "app 3>&1");
    assert_transparent("head -c 3000000 /dev/zero", "app | cksum");
}

#[test]
fn the_order_of_two_joined_streams_is_kept() {
    assert_transparent("for n in $(seq 200); do echo out $n; echo err $n >&2; done", "app 2>&1 | cat");
}

#[test]
fn only_what_legacy_reads_is_taken_from_the_input() {
    assert_transparent("echo \"got $1\"", "seq 3 | while read -r n; do app \"$n\"; done");
    assert_transparent("read -r line; echo \"got $line\"", "seq 3 | { app; echo then; cat; }");
    assert_transparent("read -r line; echo \"got $line\"", "seq 3 > in; { app; echo then; cat; } < in");
    assert_transparent("cksum", "seq 200000 | app");
    assert_transparent("head -n 1", "yes | app");
}

#[test]
fn a_reader_that_leaves_or_a_full_device_is_met_as_it_would_be() {
    assert_transparent("exec yes", "app | head -n 1; echo \"${PIPESTATUS[0]}\"");
    assert_transparent("exec /bin/echo hi", "app > /dev/full; echo $?");
}

#[test]
fn ignored_signals_stay_ignored_and_none_is_blocked() {
    for traps in ["", "trap '' PIPE HUP;"] {
        // The digits before these are for signals that the C library keeps to itself.
        let line = format!("{traps} app | cut -c18-");
        assert_transparent("exec grep -E 'Sig(Ign|Blk)' /proc/self/status", &line);
    }
}

#[test]
fn what_legacy_leaves_running_goes_on_printing_and_is_not_waited_for() {
    let script =
        "(n=0; until [ -e go ] || [ $n = 900 ]; do n=$((n+1)); sleep 0.02; done; echo late) & echo early";
    assert_transparent(script, "rm -f go; { app; echo ended; touch go; } | cat");
}

#[test]
fn output_comes_as_it_is_printed_and_input_may_be_a_socket() {
    let project = Project::twins("echo ready; read -r word; echo \"$word\"");
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    let mut child = project.shadow(&[]).stdin(OwnedFd::from(theirs)).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "ready");
    ours.write_all(b"go\n").unwrap();
    assert_eq!(lines.collect::<Vec<_>>(), ["go"]);
    assert!(child.wait().unwrap().success());
    assert_outcome(&project.records(1)[0], "matched");
}

#[test]
fn the_caller_never_waits_for_the_candidate_whose_timeout_counts_against_parity() {
    let project = Project::pair("echo hi", "sleep 300").config("shadow: { timeout: 4s }");
    // A further inherited pipe must end at once too.
    let output = project.shell("app 3>&1").output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stdout[..], &output.stderr[..]),
        (Some(0), &b"hi\n"[..], &b""[..])
    );
    assert!(!project.path(LOG).exists(), "the caller waited for the record");
    assert_outcome(&project.records(1)[0], "timeout");
    project.json(&["monitor"]).exits(1).reports("/parity/samples", 1).reports("/parity/matched", 0);
}

#[test]
fn signals_reach_legacy_and_its_death_is_the_shadows() {
    for mode in [UNSAMPLED, SAMPLED] {
        let script = "trap 'echo usr1' USR1; echo $$; while :; do sleep 0.02; done";
        let project = Project::twins(script);
        for signal in [Signal::TERM, Signal::KILL] {
            let mut child = project.shadow(&[]).envs(mode).spawn().unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
            let legacy: u32 = lines.next().unwrap().parse().unwrap();
            kill_process(Pid::from_child(&child), Signal::USR1).unwrap();
            assert_eq!(lines.next().unwrap(), "usr1");
            kill_process(Pid::from_child(&child), signal).unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
            eventually(|| !is_running(legacy));
        }
        assert_eq!(project.records(1)[0]["legacy"]["ended"], "signal TERM");
        let crashing = Project::twins("kill -SEGV $$");
        assert_eq!(crashing.shadow(&[]).envs(mode).status().unwrap().signal(), Some(11));
    }
}

#[test]
fn a_stream_that_legacy_closes_ends_for_the_caller() {
    for mode in [UNSAMPLED, SAMPLED] {
        let project = Project::twins("echo hi; exec >&-; read -r _");
        let mut child = project.shadow(&[]).envs(mode).stdin(Stdio::piped()).spawn().unwrap();
        let mut stdout = String::new();
        child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        assert_eq!((stdout.as_str(), child.try_wait().unwrap()), ("hi\n", None));
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn no_fault_of_the_shadow_reaches_the_caller() {
    let served = |project: &Project, prelude: &str| {
        let output = project.shell(&format!("{prelude} echo in | app")).output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stdout[..], &output.stderr[..]),
            (Some(4), &b"in\n"[..], &b""[..])
        );
    };
    let pair = |config: &str| Project::twins("cat; exit 4").config(config);
    served(&pair("shadow: { log: /dev/full }"), "");
    served(&pair("shadow: { log: legacy/log }"), "");
    served(&pair(""), "mkfifo shadow.jsonl;");
    // No file can grow, as on a full disk.
    served(&pair(""), "ulimit -f 0;");
    for (project, prelude, outcome) in [
        (pair("shadow: { inptus: x }"), "", "config"),
        (pair("shadow: { sample_rate: often }"), "", "config"),
        (pair("layer: 1"), "", "config"),
        (pair(""), "export PARITY_SHADOW_SERVE=both;", "config"),
        (pair("").file("parity.yaml", "legacy: { command: ./legacy }"), "", "config"),
        (pair("").file("shadow-samples", "in the way"), "", "storage"),
        (pair(""), "rm candidate;", "error"),
    ] {
        served(&project, prelude);
        assert_outcome(&project.records(1)[0], outcome);
    }
}

#[test]
fn a_call_from_a_folder_that_is_gone_is_served_and_counted() {
    let project = Project::twins("echo hi");
    let line = "root=$PWD; mkdir old; cd old; rmdir ../old; $PARITY shadow --config $root/parity.yaml --";
    let output = project.shell(line).output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"hi\n"[..]));
    assert_eq!(project.records(1)[0]["outcome"], "dropped");
}

#[test]
fn a_legacy_that_is_absent_or_unknown_is_said_to_be() {
    let project = Project::twins("");
    std::fs::remove_file(project.path("legacy")).unwrap();
    project.finish(&mut project.shadow(&[])).exits(127).says("legacy could not be started");
    assert_outcome(&project.records(1)[0], "not-started");
    let project = project.file("parity.yaml", "legacy: [");
    project.finish(&mut project.shadow(&[])).exits(2).has_error_at("parity.yaml", "YAML");
}

#[test]
fn a_call_on_a_terminal_keeps_its_terminal() {
    // `parity run` lends the terminal.
    let inner = Project::twins("test -t 0 && test -t 1 && echo on a terminal");
    let call = format!(
        "exec {} shadow --config {} --",
        env!("CARGO_BIN_EXE_parity"),
        inner.path("parity.yaml").display()
    );
    let case =
        "terminal: true\nenv: { PARITY_SHADOW_FORCE: 1 }\nexpect: { stdout: { contains: on a terminal } }";
    Project::twins(&call).case(case).run_with(&["--allow-side-effects"]).matches();
    inner.records(2).iter().for_each(|record| assert_outcome(record, "terminal"));
}
