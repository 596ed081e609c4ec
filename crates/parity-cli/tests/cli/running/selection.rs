//! Which cases run, in what order, and from which files.

use crate::project::{Project, column};

fn tiers() -> Project {
    let one = "cases: [{ name: slow, argv: [0.2] }, { name: 'odd [name]*', argv: [0] }]";
    Project::twins("sleep ${1:-0}; echo done")
        .file("scenarios/tier10.yaml", one)
        .file("scenarios/tier9.yml", one)
}

#[test]
fn cases_are_reported_in_a_fixed_order() {
    let run = tiers().run_with(&["--jobs", "8", "--verbose"]).exits(0);
    let ids = ["t/only", "tier9/slow", "tier9/odd [name]*", "tier10/slow", "tier10/odd [name]*"];
    assert_eq!(column(&run.report["cases"], "id"), ids);
    assert!(ids.map(|id| run.stdout.find(id).unwrap()).is_sorted());
    assert_eq!(run.report["partial"], false);
}

#[test]
fn a_filtered_run_is_partial() {
    let project = tiers();
    let filters: [(&[&str], &[&str]); 4] = [
        (&["--case", "tier9/*"], &["tier9/slow", "tier9/odd [name]*"]),
        (&["--case", "slow", "--case", "t/only"], &["t/only", "tier9/slow", "tier10/slow"]),
        (&["--case", "tier10/odd [name]*"], &["tier10/odd [name]*"]),
        (&["scenarios/t.yaml"], &["t/only"]),
    ];
    for (arguments, ids) in filters {
        let run = project.run_with(arguments).exits(0);
        assert_eq!(column(&run.report["cases"], "id"), ids);
        assert_eq!(run.report["partial"], true);
    }
}

#[test]
fn a_filter_that_selects_nothing_is_refused() {
    tiers().run_with(&["--case", "slwo"]).exits(2).has_error("did you mean `slow`?");
    tiers().run_with(&["--case", "slow", "--case", "none*"]).exits(2).has_error("selects no case");
    tiers().run_with(&["--layer", "party"]).exits(2).has_error("did you mean `parity`?");
}

#[test]
fn two_commands_and_a_file_need_no_config() {
    let project = Project::empty().file("my cases.yaml", "cases: [{ name: 'says it''s so', argv: [hi] }]");
    let run = project.run_with(&["--legacy", "echo", "--candidate", "printf %s", "my cases.yaml"]).exits(1);
    assert_eq!(run.report["partial"], false);
    // The command that it prints gives the same result when a shell runs it.
    let words = shlex::split(run.case()["reproduce"].as_str().unwrap()).unwrap();
    let again = project.finish(project.command(&[]).args(&words[1..]).arg("--no-book"));
    again.differs(&["stdout $ changed: hi\n | hi"]);
}

#[test]
fn paths_are_relative_to_the_configs_folder() {
    let project = Project::twins("echo done").file("elsewhere/x", "");
    let mut command = project.command(&["run", "--no-book", "--config", "../parity.yaml"]);
    project.finish(command.current_dir(project.path("elsewhere"))).matches();
}

#[test]
fn cases_in_subfolders_run_and_other_yaml_gets_a_warning() {
    let project = Project::twins("echo done")
        .file("scenarios/deep/u.yaml", "cases: [{ name: a }]")
        .file("scenarios/compose.yaml", "services: { db: !x y }\ntest: npm test\ntests: [unit]");
    project.run().exits(0).cases_are(&["matched"; 2]).warns("compose.yaml");
}

#[test]
fn the_definitions_digest_follows_the_scenarios() {
    let digest = |project: &Project| project.run().exits(0).report["definition_sha256"].clone();
    let project = Project::twins("echo done");
    assert_eq!(digest(&project), digest(&Project::twins("echo done")));
    assert_ne!(digest(&project), digest(&Project::twins("echo done").case("compare: [stdout]")));
}

#[test]
fn the_report_names_the_commit_and_whether_the_tree_is_dirty() {
    let project = Project::twins("echo done");
    assert!(project.run().report["commit"].is_null());
    let script = "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm one && git rev-parse HEAD";
    let head = std::process::Command::new("sh")
        .args(["-c", script])
        .current_dir(project.root())
        .output()
        .unwrap()
        .stdout;
    let run = project.run();
    assert_eq!(
        (&run.report["commit"], &run.report["dirty"]),
        (&str::from_utf8(&head).unwrap().trim().into(), &false.into())
    );
    assert_eq!(project.file("new", "").run().report["dirty"], true);
}
