//! Several runs in one sandbox, terminals, cues, teardown and locks.

use rustix::process::{Pid, Signal, kill_process};

use crate::project::{Project, is_running};

const STORE: &str = "case $1 in add) echo $2 >>tmp/db;; list) cat tmp/db;; esac";

#[test]
fn state_that_does_not_survive_a_restart_is_found_in_its_run() {
    let fields = "runs: [{ argv: [add, x] }, { argv: [list] }, { argv: [list], setup: 'echo y >tmp/db' }]";
    let forgetful = "case $1 in add) : >tmp/db;; list) cat tmp/db;; esac";
    Project::pair(STORE, forgetful).case(fields).run().differs(&["stdout#2 $ missing: x\n | -"]);
    Project::twins(STORE).case(fields).run().matches();
}

#[test]
fn an_earlier_run_counts_as_much_as_the_last() {
    let runs = "runs: [{ argv: [first] }, { argv: [last] }]";
    let first = |then: &str| format!("[ $1 = last ] || {then}");
    Project::pair("", &first("exit 2")).case(runs).run().differs(&["exit_code#1 $ changed: 0 | 2"]);
    Project::twins(&first("kill -SEGV $$")).case(runs).run().errs("died of SEGV");
    let asserted = "runs: [{ expect: { stdout: { contains: absent } } }, {}]\nexpect: { exit_code: 0 }";
    Project::twins("echo a").case(asserted).run().exits(1).differs_in("expect:stdout#1");
    Project::twins("")
        .case("runs: [{ expect: { exists: a } }, {}]")
        .run()
        .exits(2)
        .has_error_at("t.yaml:3", "last run");
}

#[test]
fn a_run_that_prints_nothing_need_not_be_in_the_format_of_the_others() {
    let project = Project::pair("[ $1 = add ] || echo '[1]'", "[ $1 = add ] || echo '[ 1 ]'");
    project.case("as: json\nruns: [{ argv: [add] }, { argv: [list] }]").run().matches();
}

#[test]
fn a_terminal_shows_what_a_pipe_hides() {
    let project = Project::pair("if [ -t 1 ]; then stty size </dev/tty; echo $TERM $COLUMNS >&2; fi", "");
    project.run().cases_are(&["matched"]);
    let project = project.case("terminal: { columns: 100, rows: 30 }");
    project
        .finish(project.command(&["run", "--no-book"]).env("COLUMNS", "7"))
        .differs(&["stdout $ missing: 30 100\nxterm-256color\n | -"]);
}

#[test]
fn keys_wait_for_their_prompts() {
    let asks =
        "sleep 0.1; printf 'Name? '; read name; printf 'Secret? '; stty -echo; read it; echo \"$name $it\"";
    let cues = "during: [{ wait_for: 'Name? ', keys: \"ab\\r\" }, { wait_for: 'Secret? ', after: 300ms, keys: \"cd\\r\" }]";
    let run = Project::pair(asks, &format!("{asks}; exit 1"))
        .case(cues)
        .run()
        .differs(&["exit_code $ changed: 0 | 1"]);
    assert_eq!(run.case()["legacy"]["stdout"], "Name? ab\r\nSecret? ab cd\r\n");
}

#[test]
fn ctrl_c_on_the_terminal_interrupts() {
    let project = Project::pair("trap 'exit 7' INT; echo up; read x", "echo up; read x");
    project
        .case("during: { wait_for: up, keys: \"\\x03\" }")
        .run()
        .differs(&["exit_code $ changed: 7 | signal INT"]);
}

#[test]
fn a_cue_that_never_comes_is_an_error_for_legacy_and_a_difference_for_the_candidate() {
    let cues = "during: { wait_for: ready, signal: TERM }\ncompare: [stderr]";
    Project::twins("echo other").case(cues).run().errs("cue 1 (send TERM on \"ready\") never came");
    let project = Project::pair("echo ready; exec sleep 30", "").case(cues);
    project.run().differs(&["during $ changed: cue 1: done\n | cue 1: never came\n"]);
    let alone = format!("{cues}\nonly: candidate\nexpect: {{ exit_code: 0 }}");
    Project::twins("").case(&alone).run().exits(1).notes("expect:during", "every cue");
}

#[test]
fn a_child_that_survives_a_signal_is_a_difference() {
    let start = "sleep 300 & until grep -q sleep /proc/$!/comm; do :; done";
    let project = Project::pair(
        &format!("trap 'kill $!; wait; exit' TERM; {start}; echo up; wait"),
        &format!("trap exit TERM; {start}; echo up; wait"),
    );
    let project = project.case("during: { wait_for: up, signal: TERM }\ncompare: [leftovers]");
    project.run().differs(&["leftovers $ extra: - | sleep 300\n"]);
    let project =
        project.case("during: { wait_for: up, signal: TERM }\ncompare: [stdout]\nexpect: { leftovers: 0 }");
    project.run().exits(1).notes("expect:leftovers", "the candidate must leave 0");
}

#[test]
fn a_kill_that_the_case_sends_is_no_crash() {
    let fields = "runs: [{ argv: [hang], during: { wait_for: saved, after: 20ms, signal: KILL } }, {}]";
    Project::twins("[ -z \"$1\" ] || { echo 1 >db; echo saved; exec sleep 30; }; cat db")
        .case(fields)
        .run()
        .matches();
}

#[test]
fn a_command_runs_at_its_moment_while_the_program_goes_on_printing() {
    let program = |answer: &str| {
        format!(
            "echo up; until [ -e tmp/ask ]; do sleep 0.01; done; seq 50000; echo {answer} >tmp/a; mv tmp/a tmp/answer"
        )
    };
    let fields = "during:\n  wait_for: up\n  run: kill -0 $PROGRAM_PID && touch tmp/ask && until cat tmp/answer 2>/dev/null; do sleep 0.01; done";
    Project::pair(&program("yes"), &program("no"))
        .case(fields)
        .run()
        .differs(&["during $ changed: yes\n | no\n"]);
    Project::twins("echo up; sleep 0.3")
        .case("during: { wait_for: up, run: exit 7 }")
        .run()
        .errs("ended with 7");
}

#[test]
fn cues_that_make_no_sense_are_refused() {
    for (fields, message) in [
        ("during: { after: 1 }", "exactly one action"),
        ("during: { signal: TERMINATE }", "not a signal"),
        ("terminal: true\nstdin: a", "not `stdin`"),
        ("compare: [during]", "has no `during`"),
    ] {
        Project::twins("").case(fields).run().exits(2).has_error_at("t.yaml", message);
    }
}

#[test]
fn teardown_sees_the_sandbox_and_cannot_hide_a_difference() {
    let project =
        Project::pair("echo a >out", "echo b >out").case("teardown: cat out >>\"$PROJECT_ROOT/log\"; rm out");
    project.run().differs(&["fs:out $ changed: a\n | b\n"]);
    assert_eq!(project.read("log"), "a\nb\na\na\n", "once for each side, and for each rerun of legacy");
    Project::twins("").case("teardown: exit 5").run().errs("`teardown` for legacy ended with 5");
}

#[test]
fn teardown_runs_after_a_failed_setup_and_after_ctrl_c() {
    let teardown = "teardown: touch \"$PROJECT_ROOT/cleaned\"";
    let project = Project::twins("").case(&format!("setup: exit 1\n{teardown}"));
    project.run().errs("`setup` for legacy");
    assert!(project.path("cleaned").exists());

    let project =
        Project::twins("echo $$ >\"$PROJECT_ROOT/pid\"; exec sleep 300").open_to_sides().case(teardown);
    let child = project.command(&["run", "--no-book"]).spawn().unwrap();
    let sleeper = project.await_pid("pid");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    project.collect(child.wait_with_output().unwrap()).exits(130);
    assert!(project.path("cleaned").exists() && !is_running(sleeper));
}

#[test]
fn cases_with_one_lock_take_turns_and_others_pass_them() {
    // `a` ends only once `c` has run, which a worker that waited for `b`'s lock would never reach.
    let script = "cd \"$PROJECT_ROOT\"; [ $1 != c ] || exec touch c; mkdir held || exit; until [ -e c ]; do sleep 0.01; done; sleep 0.05; rmdir held";
    let cases = "defaults: { expect: { exit_code: 0 } }
cases:
  - { name: a, argv: [a], lock: db }
  - { name: b, argv: [b], lock: [other, db] }
  - { name: c, argv: [c] }
";
    Project::twins(script).open_to_sides().cases(cases).run_with(&["--jobs", "2"]).exits(0);
}
