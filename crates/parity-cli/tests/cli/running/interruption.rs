//! What Ctrl-C and SIGKILL leave behind, and how little a cancelled command waits for.

use std::fs;
use std::path::Path;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::project::{PARITY_LAYER, Project, Run, eventually};

const OUTPUTS: [&str; 4] = [".gitignore", "junit.xml", "report.json", "summary.md"];

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

fn start(project: &Project, arguments: &[&str], temporary: &Path) -> Child {
    project.command(arguments).env("TMPDIR", temporary).spawn().unwrap()
}

fn finish(project: &Project, child: Child) -> Run {
    project.collect(child.wait_with_output().unwrap())
}

fn stop(project: &Project, child: Child, signal: Signal) -> Run {
    kill_process(Pid::from_child(&child), signal).unwrap();
    finish(project, child)
}

/// Its second case has a million rows in the opposite order, and counts the sides that have ended in `turns`.
fn with_a_long_comparison() -> Project {
    let cases = r#"cases:
  - { name: first, argv: [1] }
  - { name: long, argv: [1000000], as: csv, teardown: 'echo >>"$PROJECT_ROOT/turns"' }
  - { name: last, argv: [1] }
"#;
    let config = format!(
        "legacy: {{ command: ./legacy, after: touch closed }}\ncandidate: {{ command: ./candidate }}\n\
         allow: {{ paths: turns }}\nlayers:\n{PARITY_LAYER}"
    );
    let project = Project::pair("echo n; seq $1", "echo n; seq $1 | tac");
    project.file("parity.yaml", config).file("turns", "").cases(cases)
}

#[test]
fn a_cancelled_run_does_not_wait_for_a_comparison() {
    let (project, temporary) = (with_a_long_comparison(), tempfile::tempdir().unwrap());
    let child = start(&project, &["run", "--jobs", "1"], temporary.path());
    eventually(|| project.read("turns").len() == 2);
    let run = stop(&project, child, Signal::INT).exits(130).cases_are(&["matched", "skipped", "skipped"]);
    assert_eq!((&run.report["verdict"], &run.report["cancelled"]), (&"unproven".into(), &true.into()));
    assert!(project.path("closed").exists());
    assert_eq!(names(temporary.path()), [""; 0]);
}

#[test]
fn a_cancelled_search_for_noise_still_cleans_up() {
    let (project, temporary) = (with_a_long_comparison(), tempfile::tempdir().unwrap());
    let project = project.script("legacy", "echo n; seq $1 | shuf");
    let child = start(&project, &["noise", "--case", "long", "--runs", "2"], temporary.path());
    eventually(|| project.read("turns").len() >= 2);
    assert_eq!(stop(&project, child, Signal::INT).exits(130).stdout, "");
    assert!(project.path("closed").exists());
    assert_eq!(names(temporary.path()), [""; 0]);
}

#[test]
fn a_cancelled_run_waits_for_a_teardown_that_outlasts_an_abandoned_comparison() {
    let project = Project::pair("echo $$ >\"$PROJECT_ROOT/out/pid\"; sleep 300", "echo a")
        .config("allow: { paths: out }")
        .file("out/pid", "")
        .case("teardown: sleep 1; touch \"$PROJECT_ROOT/out/torn-down\"");
    let child = project.command(&["run", "--no-book"]).spawn().unwrap();
    project.await_pid("out/pid");
    stop(&project, child, Signal::INT).exits(130).cases_are(&["skipped"]);
    assert!(project.path("out/torn-down").exists());
}

#[test]
fn a_book_is_given_up_and_the_report_stays_whole() {
    let rows: Vec<_> = (0..20).map(|row| row.to_string()).collect();
    let project = Project::pair("seq 200", "seq 200 | sed 's/[02468]$/&!/'")
        .case(&format!("each: {{ argv: [{}] }}", rows.join(", ")));
    let temporary = tempfile::tempdir().unwrap();
    // A shell that starts these tests in the background has `parity book` ignore INT.
    for (arguments, signal, code) in
        [(&["run", "--reruns", "0"][..], Signal::INT, Some(130)), (&["book"], Signal::TERM, None)]
    {
        let mut command = project.command(arguments);
        let child =
            command.env("TMPDIR", temporary.path()).stdout(std::process::Stdio::null()).spawn().unwrap();
        eventually(|| names(temporary.path()).iter().any(|name| name.starts_with("parity-book-")));
        let run = stop(&project, child, signal).cases_are(&["diverged"; 20]);
        assert_eq!(run.code, code);
        assert_eq!(names(&project.path(".parity")), OUTPUTS);
        assert_eq!(names(temporary.path()), [""; 0]);
    }
}

#[test]
fn a_run_that_is_killed_while_it_clears_the_old_book_does_not_stop_the_next() {
    let (project, temporary) = (Project::pair("echo a", "echo  a"), tempfile::tempdir().unwrap());
    let run = || start(&project, &["run"], temporary.path());
    finish(&project, run()).matches();
    let book = project.path(".parity/book");
    for gone in ["0.html", "parity-book.txt"] {
        (0..5000).for_each(|page| fs::write(book.join(format!("{page}.html")), "").unwrap());
        let mut child = run();
        while book.join(gone).exists() && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();

        finish(&project, run()).matches();
        assert_eq!(names(&project.path(".parity")), [&OUTPUTS[..1], &["book"], &OUTPUTS[1..]].concat());
    }
}

#[test]
fn the_next_run_removes_the_sandboxes_of_a_killed_one_and_nothing_else() {
    let temporary = tempfile::tempdir().unwrap();
    let (temporary, quick) = (temporary.path(), Project::pair("echo a | tee f", "echo  a | tee f"));
    let waiting = || {
        let script = "mkdir shut; echo a >shut/f; chmod 0 shut; echo $$ >\"$PROJECT_ROOT/out/pid\"
until [ -e \"$PROJECT_ROOT/out/go\" ]; do sleep 0.05; done; chmod 755 shut; cat shut/f";
        let project = Project::pair(script, "mkdir shut; echo a | tee shut/f");
        let project = project.config("allow: { paths: out }").file("out/pid", "").case("timeout: 5m");
        let child = start(&project, &["run", "--no-book"], temporary);
        project.await_pid("out/pid");
        (project, child)
    };
    fs::create_dir_all(temporary.join("parity-notes/draft")).unwrap();
    finish(&quick, start(&quick, &["run", "--no-book", "--keep"], temporary)).matches();
    let (alive, child) = waiting();
    let spared = names(temporary);
    assert_eq!(spared.len(), 3);

    let (killed, doomed) = waiting();
    stop(&killed, doomed, Signal::KILL);
    assert_eq!(names(temporary).len(), 4);
    finish(&quick, start(&quick, &["run", "--no-book"], temporary)).matches();
    assert_eq!(names(temporary), spared);
    finish(&alive.file("out/go", ""), child).matches();
}
