//! The candidate's `artifact` holds all of it, and legacy's holds nothing of the candidate's.

use super::{COMMANDS, SCRIPT, init, scripts, with_crate};
use crate::project::Project;

#[track_caller]
fn writes(project: Project, arguments: &[&str], expected: [Option<&str>; 2]) {
    init(&project, arguments);
    let config: serde_json::Value = serde_yaml::from_str(&project.read("parity.yaml")).unwrap();
    assert_eq!(["legacy", "candidate"].map(|side| config[side]["artifact"].as_str()), expected);
}

fn with_scripts(names: &[&str]) -> Project {
    names.iter().fold(Project::empty(), |project, name| project.file(name, SCRIPT))
}

#[test]
fn an_interpreted_project_is_its_folder_and_a_compiled_one_its_binary() {
    writes(with_scripts(&["legacy/app.py", "candidate/app.py"]), &[], [Some("legacy"), Some("candidate")]);
    writes(with_scripts(&["legacy/app.py", "app.py"]), &[], [Some("legacy"), Some(".")]);
    let node = Project::empty().file("js/package.json", r#"{ "bin": "cli.js" }"#);
    writes(with_crate(node, "rs", "app"), &[], [Some("js"), Some("rs/target/release/app")]);
}

#[test]
fn a_legacy_whose_folder_holds_the_candidate_gets_only_its_own_package_or_script() {
    let binary = Some("target/release/app");
    let package = with_scripts(&["src/tool/__init__.py"]);
    for (project, legacy) in [
        (with_scripts(&["app.py"]), "app.py"),
        (with_scripts(&["tool/__main__.py"]), "tool"),
        (package.file("pyproject.toml", "[project]\nscripts = { tool = 'tool:main' }"), "src/tool"),
        (Project::empty().file("package.json", r#"{ "bin": "src/cli.js" }"#), "src/cli.js"),
    ] {
        writes(with_crate(project, ".", "app"), &[], [Some(legacy), binary]);
    }
    let nested = with_crate(with_scripts(&["py/app.py"]), "py/port", "app");
    writes(nested, &[], [Some("py/app.py"), Some("py/port/target/release/app")]);
    let beside = with_scripts(&["old/app.py", "old/new.py"]);
    writes(
        beside,
        &["--legacy", "old", "--candidate", "pypy ./old/new.py"],
        [Some("old/app.py"), Some("old")],
    );
    writes(with_scripts(&["app.py"]), &[], [None, Some(".")]);
}

#[test]
fn a_commands_script_may_load_any_file_outside_a_folder_of_its_own() {
    writes(scripts(), COMMANDS, [Some("bin/old"), Some(".")]);
    let given = |legacy, candidate| ["--legacy", legacy, "--candidate", candidate];
    let apart = || with_scripts(&["old/bin/app.rb", "new/bin/app.rb"]);
    writes(apart(), &given("ruby old/bin/app.rb", "ruby new/bin/app.rb"), [Some("old"), Some("new")]);
    writes(apart(), &given("ruby old/bin/app.rb", "jruby old/bin/app.rb"), [None, Some("old")]);
    writes(apart(), &given("sort", "./not-built"), [None, None]);
    let native = Project::empty().file("bin/app", std::fs::read("/bin/sh").unwrap());
    writes(native, &given("sort", "./bin/app"), [None, Some("bin/app")]);
}
