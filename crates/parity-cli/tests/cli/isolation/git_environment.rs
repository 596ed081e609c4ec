//! Git finds the right repository, for parity and for all that it starts, and accepts it.

use std::process::Command;

use crate::production::shadow::assert_outcome;
use crate::project::{PARITY_LAYER, Project};

/// As a test suite does. It prints the one file of a new repository.
const SCRATCH: &str = "cd $(mktemp -d) && git init -q && touch scratch && git add . && git ls-files";

#[test]
fn a_hook_can_run_parity_also_in_a_linked_work_tree() {
    let config = format!(
        "legacy: {{ command: ./app, ref: HEAD, build: &scratch 'test \"$({SCRATCH})\" = scratch' }}
candidate: {{ command: ./app, build: *scratch }}
layers:
  - {{ name: unit, steps: [run: *scratch, no_files: '*.py'] }}\n{PARITY_LAYER}"
    );
    let main = Project::empty()
        .script("sub/app", SCRATCH)
        .file("sub/parity.yaml", config)
        .file(
            "sub/scenarios/t.yaml",
            "cases: [{ name: only, compare: [stdout], setup: 'cd tmp; git init -q' }]",
        )
        .file(".gitignore", ".parity\n");
    main.commit();
    let (linked, cache) = (Project::empty(), Project::empty());
    main.git(&["worktree", "add", "-q", linked.root().to_str().unwrap()]);
    let hook = format!(
        "cd sub && PARITY_CACHE_DIR={} exec env -u GITHUB_EVENT_NAME {} run --no-book --since HEAD --out ../.parity",
        cache.root().display(),
        env!("CARGO_BIN_EXE_parity")
    );
    let main = main.script(".git/hooks/pre-commit", &hook);
    for project in [linked, main] {
        let project = project.script("sub/app", &format!("{SCRATCH} # changed"));
        let (head, files) = (project.git(&["rev-parse", "HEAD"]), project.git(&["ls-files"]));
        project.git(&["commit", "-q", "--all", "-m", "Change"]);
        let report: serde_json::Value = serde_json::from_str(&project.read(".parity/report.json")).unwrap();
        assert_eq!([&report["commit"], &report["folder"]], [head.trim(), "sub"]);
        assert_eq!([&report["cases"][0]["status"], &report["verdict"]], ["matched", "pass"]);
        assert_eq!(project.git(&["ls-files"]), files);
        assert_eq!(project.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn variables_that_name_another_repository_are_not_followed() {
    let (project, other) =
        (Project::twins("echo ${GIT_DIR-no} ${GIT_COMMON_DIR-no}"), Project::empty().file("other", ""));
    let project = project.case("expect: { stdout: { line: 'no no' } }");
    project.commit();
    other.commit();
    let mut command = project.command(&["run", "--no-book", "--since", "HEAD"]);
    command.env("GIT_DIR", other.path(".git")).env("GIT_COMMON_DIR", other.path(".git"));
    command.env("GIT_OBJECT_DIRECTORY", other.path(".git/objects")).env("GIT_WORK_TREE", other.root());
    let run = project.finish(&mut command).matches();
    assert_eq!(run.report["commit"], project.git(&["rev-parse", "HEAD"]).trim());
    assert_ne!(run.report["dirty"], true);
}

#[test]
fn a_shadowed_program_keeps_them_on_both_sides() {
    let project = Project::twins("echo \"in $GIT_DIR\"");
    assert_outcome(&project.sample(project.shadow(&[]).env("GIT_DIR", "/srv/app.git")), "matched");
}

#[test]
#[ignore = "needs root or sudo, to be another user than the owner"]
fn steps_and_sides_can_use_git_on_a_project_of_another_user() {
    let ask = "git -C $PROJECT_ROOT log --format=%s && git config test.kept";
    let layers = format!("  - {{ name: unit, steps: [run: '{ask}'] }}\n");
    let project = Project::twins(ask)
        .config(&layers)
        .case(&format!("setup: {ask}\nexpect: {{ stdout: {{ line: [All, yes] }} }}"));
    project.commit();
    let mut command = Command::new("env");
    if rustix::process::geteuid().is_root() {
        assert!(Command::new("chown").args(["-R", "4242"]).arg(project.root()).status().unwrap().success());
    } else {
        command.args(["sudo", "--non-interactive", "env", "-u", "SUDO_UID"]);
    }
    command.args([
        "GIT_CONFIG_NOSYSTEM=1",
        "GIT_CONFIG_COUNT=1",
        "GIT_CONFIG_KEY_0=test.kept",
        "GIT_CONFIG_VALUE_0=yes",
    ]);
    command.args([env!("CARGO_BIN_EXE_parity"), "run", "--no-book"]).current_dir(project.root());
    project.finish(&mut command).matches().layers_are(&["passed"; 2]);
}
