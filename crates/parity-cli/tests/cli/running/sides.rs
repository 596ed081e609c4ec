//! What a side can be: named, hidden from, probed, pinned, prepared, synthetic, or another commit.

use rustix::process::{Pid, Signal, kill_process};

use crate::project::{PARITY_LAYER, Project, column, is_running};

/// The usual two scripts, with more keys on each side.
fn with_sides(project: Project, legacy: &str, candidate: &str) -> Project {
    let sides = format!(
        "legacy: {{ command: ./legacy, {legacy} }}\ncandidate: {{ command: ./candidate, {candidate} }}\n"
    );
    project.file("parity.yaml", format!("{sides}layers:\n{PARITY_LAYER}"))
}

#[test]
fn argv0_is_the_name_that_the_program_sees() {
    let config = format!(
        "legacy: {{ command: cat, argv0: tool }}\ncandidate: {{ command: cat }}\nlayers:\n{PARITY_LAYER}"
    );
    for fields in ["", "\npipeline: $PROGRAM"] {
        let project = Project::empty()
            .file("parity.yaml", &config)
            .case(&format!("argv: [/proc/self/cmdline]{fields}"));
        project.run().differs(&["stdout $ changed: tool\0/proc/self/cmdline\0 | cat\0/proc/self/cmdline\0"]);
    }
}

#[test]
fn hidden_programs_are_not_found_and_all_others_are() {
    let project = with_sides(
        Project::twins("seq 1; command -v sort >/dev/null || echo none").case("setup: sort </dev/null"),
        "",
        "hide: [so*]",
    );
    project.run().differs(&["stdout $ extra: - | none\n"]);
}

#[test]
fn a_step_finds_tracked_files_at_any_depth() {
    let step = |globs: &str| format!("layers: [{{ name: gone, steps: [{{ no_files: {globs} }}] }}]");
    let project =
        Project::empty().file("parity.yaml", step("'*.py'")).file("a/b/old.py", "").file("tools/keep.py", "");
    project.run().exits(3).step_has_reason("git cannot list");
    project.commit();
    project.run().exits(1).step_has_reason("2 files").step_has_reason("`a/b/old.py`");
    project.git(&["rm", "-q", "--cached", "a/b/old.py"]);
    let project = project.file("parity.yaml", step("['**/*.py', '!tools/']"));
    project.run().exits(0);
    project
        .file("parity.yaml", step("'!tools'"))
        .run()
        .exits(2)
        .has_error_at("parity.yaml:1", "could never fail");
}

#[test]
fn before_and_after_run_once_around_all_the_cases() {
    let project = Project::pair("kill -0 $(cat $PROJECT_ROOT/pid) && echo up", "echo up")
        .file("more.yaml", "cases: [{ name: a }, { name: b }]");
    let sides = "legacy: { command: ./legacy, before: 'echo before >>log; sleep 300 & echo $! >pid', after: 'kill -0 $(cat pid); echo after >>log' }
candidate: { command: ./candidate, build: echo build >>log }";
    let layers = format!(
        "{PARITY_LAYER}  - {{ name: between, steps: [{{ run: echo between >>log }}] }}\n  - {{ name: more, scenarios: more.yaml }}"
    );
    let project = project.file("parity.yaml", format!("{sides}\nlayers:\n{layers}"));
    project.run().exits(0).cases_are(&["matched"; 3]);
    assert_eq!(project.read("log"), "build\nbefore\nbetween\nafter\n");
    assert!(!is_running(project.await_pid("pid")));
}

#[test]
fn after_runs_whatever_went_wrong_and_can_go_wrong_itself() {
    for (candidate, before, code) in [("echo differs", "'true'", 1), ("", "exit 1", 3)] {
        let project =
            with_sides(Project::pair("", candidate), &format!("before: {before}, after: touch cleaned"), "");
        project.run().exits(code);
        assert!(project.path("cleaned").exists());
    }
    with_sides(Project::twins("echo done"), "", "after: exit 4")
        .run()
        .exits(3)
        .mentions("/layers/*/reason", "`after candidate`")
        .step_has_reason("exited 4");
}

#[test]
fn after_runs_on_ctrl_c() {
    let project = with_sides(
        Project::twins("echo done").case("setup: echo $$ >$PROJECT_ROOT/pid; sleep 300"),
        "after: sleep 0.2; touch cleaned",
        "",
    );
    let child = project.command(&["run", "--no-book"]).spawn().unwrap();
    project.await_pid("pid");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    project.collect(child.wait_with_output().unwrap()).exits(130);
    assert!(project.path("cleaned").exists());
}

#[test]
fn a_legacy_that_fails_its_probe_never_becomes_the_truth() {
    let broken = "[ $1 = --help ] || { echo 'No module named yaml' >&2; exit 1; }";
    let cases = "cases: [{ name: help, argv: [--help] }, { name: works, argv: [load] }]";
    Project::twins(broken).cases(cases).run().exits(0);
    let project = with_sides(Project::twins(broken).cases(cases), "probe: $PROGRAM load; true", "");
    project
        .run()
        .exits(3)
        .cases_are(&["skipped"; 2])
        .mentions("/layers/0/steps/*/output", "No module named yaml")
        .step_has_reason("cannot run the cases");
    with_sides(Project::twins("echo done"), "probe: 'test $PWD = $SANDBOX_ROOT'", "").run().matches();
}

#[test]
fn the_report_records_what_each_side_is_and_a_pin_holds_it_there() {
    let project = || Project::twins("echo 'tool 9.10.2'; echo 'licence version 3'");
    let run = with_sides(project(), "version: { is: 9.10 }", "version: $PROGRAM -V").run().matches();
    let sides = &run.report["sides"];
    assert_eq!([&sides["legacy"]["version"], &sides["candidate"]["version"]], ["tool 9.10.2"; 2]);
    assert_eq!(sides["legacy"]["program"], "legacy");
    for wrong in ["9.1", "10.2", "3"] {
        with_sides(project(), &format!("version: {{ is: {wrong} }}"), "")
            .run()
            .exits(3)
            .step_has_reason("pinned");
    }
}

#[test]
fn the_digests_are_those_of_the_program_and_of_its_script() {
    let project = Project::twins("echo done");
    let run = project.run_with(&["--legacy", "sh ./legacy"]).matches();
    let sum = |file: &std::path::Path| {
        String::from_utf8(
            std::process::Command::new("sha256sum").arg(file).output().unwrap().stdout[..64].to_vec(),
        )
        .unwrap()
    };
    let legacy = &run.report["sides"]["legacy"];
    assert_eq!(legacy["sha256"], sum("/bin/sh".as_ref()));
    assert_eq!(legacy["files"]["legacy"], sum(&project.path("legacy")));
}

fn is_synthetic(run: &crate::project::Run) -> bool {
    serde_json::from_value::<parity_report::Report>(run.report.clone()).unwrap().is_synthetic()
}

#[test]
fn synthetic_evidence_is_labelled_in_every_view() {
    let (declared, same) =
        (with_sides(Project::twins("echo done"), "", "evidence: synthetic"), Project::twins("echo done"));
    for (project, flags, code) in [(&declared, &[][..], 0), (&same, &["--legacy", "./candidate"], 3)] {
        let run =
            project.finish(project.command(&["run"]).args(flags)).exits(code).says("synthetic evidence");
        assert_eq!(run.report["sides"]["candidate"]["evidence"], "synthetic");
        for view in ["junit.xml", "summary.md", "book/index.html", "book/cases.html"] {
            assert!(project.read(&format!(".parity/{view}")).contains("synthetic"), "{view}");
        }
    }
    assert!(!is_synthetic(&same.run().matches()));
}

#[test]
fn a_case_is_synthetic_when_it_runs_one_program_twice() {
    let cases = "cases: [{ name: same, python_command: /bin/echo, rust_command: /bin/echo }, { name: real }]";
    let run = Project::twins("echo done").cases(cases).run().exits(0);
    assert_eq!([0, 1].map(|at| run.report["cases"][at]["synthetic"] == true), [true, false]);
    let project = Project::twins("echo done").case("legacy: { argv: [-a] }");
    assert!(!is_synthetic(&project.run_with(&["--legacy", "./candidate"]).matches()));
}

fn with_history() -> Project {
    let sides = "legacy: { command: ./out/app, ref: v1, build: &build 'mkdir -p out; cp app.sh out/app; pwd >>\"$BUILDS\"' }
candidate: { command: ./out/app, build: *build }";
    let project = Project::empty()
        .script("sub/app.sh", "echo old $0")
        .file("sub/t.yaml", "cases: [{ name: only }]")
        .file(".gitignore", "out\n.*\n");
    let project =
        project.file("sub/parity.yaml", format!("{sides}\nlayers: [{{ name: p, scenarios: t.yaml }}]"));
    project.commit();
    project.git(&["tag", "v1"]);
    project
}

fn run_in_history(project: &Project, cache: &Project) -> crate::project::Run {
    let mut command =
        project.command(&["run", "--no-book", "--config", "sub/parity.yaml", "--out", ".parity"]);
    project.finish(command.env("PARITY_CACHE_DIR", cache.root()).env("BUILDS", cache.path("builds")))
}

#[test]
fn legacy_can_be_another_commit_which_is_built_once() {
    let (project, cache) = (with_history(), Project::empty());
    run_in_history(&project, &cache).matches().reports("/sides/candidate/evidence", "synthetic");
    let project = project.script("sub/app.sh", "echo new $0");
    let run = run_in_history(&project, &cache);
    let run = run.differs(&["stdout $ changed: old <PROJECT_ROOT>/out/app\n | new <PROJECT_ROOT>/out/app\n"]);
    assert_eq!(run.report["sides"]["legacy"]["commit"], project.git(&["rev-parse", "v1"]).trim());
    assert_eq!(run.report["sides"]["legacy"]["evidence"], "production");
    let in_cache = cache.read("builds").lines().map(|folder| folder.contains("/refs/")).collect::<Vec<_>>();
    assert_eq!(in_cache, [true, false, false]);
    assert_eq!(project.git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn a_failed_build_is_not_cached_and_an_absent_commit_is_an_error() {
    let (project, cache) = (with_history(), Project::empty());
    std::fs::create_dir(cache.path("builds")).unwrap();
    run_in_history(&project, &cache).exits(3).mentions("/layers/0/reason", "`build legacy`");
    std::fs::remove_dir(cache.path("builds")).unwrap();
    let run = run_in_history(&project, &cache).matches();
    assert_eq!(
        column(&run.report["layers"][0]["steps"], "name"),
        ["checkout legacy", "build legacy", "build candidate"]
    );
    project.git(&["tag", "-d", "v1"]);
    run_in_history(&project, &cache)
        .exits(3)
        .step_has_reason("no commit `v1`")
        .step_has_reason("fetch-depth: 0");
}

#[test]
fn another_commit_never_reaches_todays_code_through_the_project_root() {
    let sides = "legacy: { command: [sh, -c, '. $LIB/lib.sh; . $PROJECT_ROOT/lib.sh'], ref: v1 }\ncandidate: { command: [sh, -c, '. $LIB/lib.sh; . $PROJECT_ROOT/lib.sh'] }";
    let (project, cache) = (with_history().file("sub/lib.sh", "echo old"), Project::empty());
    project.commit();
    project.git(&["tag", "-f", "v1"]);
    let config = format!(
        "{sides}\ndefaults: {{ env: {{ LIB: '${{PROJECT_ROOT}}' }} }}\nlayers: [{{ name: p, scenarios: t.yaml }}]"
    );
    let project = project.file("sub/parity.yaml", config).file("sub/lib.sh", "echo new");
    let run = run_in_history(&project, &cache).differs(&["stdout $ changed: old\nold\n | new\nnew\n"]);
    assert!(!is_synthetic(&run));
}

#[test]
fn a_link_to_legacy_is_the_same_program() {
    let project = Project::twins("echo done");
    std::os::unix::fs::symlink("legacy", project.path("placeholder")).unwrap();
    let run = project.run_with(&["--candidate", "./placeholder"]);
    run.exits(3)
        .cases_are(&["matched"])
        .reports("/sides/candidate/evidence", "synthetic")
        .has_problem("run", "same program");
}
