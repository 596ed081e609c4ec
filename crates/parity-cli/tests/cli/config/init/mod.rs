//! `parity init`: what it recognises, and what it leaves alone.

mod artifacts;
mod programs;
mod toolchains;

use crate::project::{Project, Run};

const WORKFLOW: &str = ".github/workflows/parity.yml";
const FILES: [&str; 4] = ["parity.yaml", "scenarios/tier1.yaml", "features.csv", WORKFLOW];
const SCRIPT: &str = "import sys\nprint(sys.argv[1:])\n";

pub(crate) fn parity(project: &Project, arguments: &[&str]) -> Run {
    project.finish(&mut project.command(arguments))
}

/// Starts `init`, whose files must then be valid without a warning.
fn init(project: &Project, arguments: &[&str]) -> Run {
    let run = parity(project, &[&["init"], arguments].concat()).exits(0);
    assert!(parity(project, &["check"]).exits(0).stdout.starts_with("valid"));
    run
}

/// Starts `init`, and gives legacy's command and the candidate's from the config that it wrote.
fn commands_after_init(project: &Project, arguments: &[&str]) -> [String; 2] {
    init(project, arguments);
    commands_in(&project.read("parity.yaml"))
}

fn commands_in(config: &str) -> [String; 2] {
    let config: serde_yaml::Value = serde_yaml::from_str(config).unwrap();
    ["legacy", "candidate"].map(|side| config[side]["command"].as_str().unwrap().to_owned())
}

fn with_crate(project: Project, folder: &str, name: &str) -> Project {
    project
        .file(&format!("{folder}/Cargo.toml"), format!("[package]\nname = '{name}'\nedition = '2021'\n"))
        .file(&format!("{folder}/src/main.rs"), "fn main() {}\n")
}

fn scripts() -> Project {
    Project::empty().script("bin/old", "echo \"$@\"").script("bin/new", "echo \"$@\"")
}

const COMMANDS: &[&str] = &["--legacy", "sh bin/old", "--candidate", "bin/new"];

#[test]
fn two_commands_need_no_project() {
    let project = scripts();
    assert_eq!(commands_after_init(&project, COMMANDS), ["sh ./bin/old", "./bin/new"]);
    let run = project.run().exits(0).cases_are(&["matched"; 2]);
    assert_eq!(run.report["inventory"]["rows"][1]["proof"], "verified");
    project.script("bin/new", "echo").run().exits(1).cases_are(&["diverged", "matched"]);
}

#[test]
fn nothing_is_overwritten() {
    let project = scripts();
    init(&project, COMMANDS);
    let edited = FILES.map(|name| project.read(name) + "\n");
    let project = FILES.iter().zip(&edited).fold(project, |project, (name, text)| project.file(name, text));
    init(&project, &["--legacy", "true", "--candidate", "false"]);
    assert_eq!(FILES.map(|name| project.read(name)), edited);

    std::fs::remove_file(project.path("features.csv")).unwrap();
    init(&project, COMMANDS).says("kept parity.yaml");
    assert!(project.path("features.csv").exists());
    assert_eq!(project.read("parity.yaml"), edited[0]);
}

#[test]
fn a_link_is_not_written_through() {
    let project = scripts();
    std::os::unix::fs::symlink("elsewhere", project.path("parity.yaml")).unwrap();
    parity(&project, &[&["init"], COMMANDS].concat()).exits(2).says("kept parity.yaml");
    assert!(!project.path("elsewhere").exists());
}

#[test]
fn a_gate_that_works_gets_only_its_workflow() {
    let project = Project::twins("echo");
    init(&project, &[]);
    assert!(project.path(WORKFLOW).exists());
    assert!(!project.path("features.csv").exists() && !project.path("scenarios/tier1.yaml").exists());
}

#[test]
fn scenarios_that_are_there_are_used() {
    let project = scripts().file("scenarios/smoke.yml", "cases: [{ name: a }, { name: b }]");
    init(&project, COMMANDS);
    assert!(project.read("features.csv").contains(",smoke/*,"));
    project.run().exits(0).cases_are(&["matched"; 2]);
}

#[test]
fn names_that_mean_something_else_here_are_avoided() {
    let project =
        scripts().file("features.csv", "height,width\n1,2\n").file("scenarios/load.yaml", "users: 9");
    init(&project, COMMANDS);
    assert!(
        project.path("parity-features.csv").exists() && project.path("parity-scenarios/tier1.yaml").exists()
    );
    project.run().exits(0);
}

#[test]
fn with_no_program_it_says_what_to_do_and_writes_nothing() {
    let library = Project::empty().file("Cargo.toml", "[package]\nname = 'a'").file("src/lib.rs", "");
    for project in [Project::empty(), library] {
        parity(&project, &["init"]).exits(2).has_error("parity init --legacy");
        parity(&project, &["init", "--candidate", "./new"]).exits(2).has_error("legacy side");
        parity(&project, &["init", "--legacy", "'a", "--candidate", "b"])
            .exits(2)
            .has_error("close its quotes");
        assert!(FILES.iter().all(|name| !project.path(name).exists()));
    }
}

#[test]
fn a_broken_manifest_is_named_with_its_line() {
    for (name, text) in [("Cargo.toml", "[package]\nname = \n"), ("package.json", "{\n\"bin\": ,\n}")] {
        let run = parity(&Project::empty().file(name, text), &["init"]).exits(2);
        assert!(run.errors()[0].is_at(&format!("{name}:2")), "{}", run.stderr);
    }
}

#[test]
fn manifests_are_read_as_people_save_them() {
    let project = with_crate(Project::empty(), ".", "app")
        .file("Cargo.toml", "\u{feff}[package]\r\nname = \"app\"\r\n")
        .file("package.json", "\u{feff}{\r\n\"bin\": { \"app\": \"./cli.js\" }\r\n}");
    assert_eq!(commands_after_init(&project, &[]), ["node ./cli.js", "./target/release/app"]);
}

#[test]
fn a_folders_name_counts_before_its_language_and_a_flag_before_both() {
    let both = |python: &str, rust| {
        with_crate(Project::empty().file(&format!("{python}/app.py"), SCRIPT), rust, "app")
    };
    assert_eq!(commands_after_init(&both("py", "."), &[]), ["python3 ./py/app.py", "./target/release/app"]);
    assert_eq!(
        commands_after_init(&both("py", "old"), &[]),
        ["./old/target/release/app", "python3 ./py/app.py"]
    );
    assert_eq!(
        commands_after_init(&both("py", "rs"), &["--legacy", "rs/"]),
        ["./rs/target/release/app", "python3 ./py/app.py"]
    );
    assert_eq!(
        commands_after_init(&both("py", "rs"), &["--candidate", "python3 -O py/app.py"]),
        ["./rs/target/release/app", "python3 -O ./py/app.py"]
    );
    let same = Project::empty().file("app.py", SCRIPT).file("legacy/app.py", SCRIPT);
    assert_eq!(commands_after_init(&same, &[]), ["python3 ./legacy/app.py", "python3 ./app.py"]);
}

#[test]
fn helpers_and_other_peoples_code_are_not_taken_for_legacy() {
    let project = with_crate(Project::empty(), "crates/cli", "app")
        .file("Cargo.toml", "[workspace]\nmembers = ['crates/*']")
        .file("scripts/main.py", SCRIPT)
        .file("env/pyvenv.cfg", "")
        .file("env/bin/main.py", SCRIPT)
        .file("node_modules/left/package.json", "{\"bin\": \"a.js\"}");
    init(&project, &[]).says("both sides are the same");
    assert_eq!(commands_in(&project.read("parity.yaml")), ["./target/release/app"; 2]);
    assert!(project.read("parity.yaml").contains("cargo build --release --workspace --bin app"));
}

#[test]
fn a_project_in_a_subfolder_gets_a_workflow_at_the_top() {
    let project = Project::empty().file("my tool/go.mod", "module example.com/tool/v2\n");
    let project = project.file("my tool/main.go", "package main\n\nfunc main() {}\n");
    project.commit();
    project.git(&["branch", "-M", "master"]);
    project.finish(project.command(&["init"]).current_dir(project.path("my tool"))).exits(0);
    assert!(commands_in(&project.read("my tool/parity.yaml"))[1].ends_with(".parity/bin/tool"));
    let workflow = project.read(".github/workflows/parity-my-tool.yml");
    for text in
        ["--config 'my tool/parity.yaml'", "config: my tool/parity.yaml", "file: my tool/go.mod", "- master"]
    {
        assert!(workflow.contains(text), "no {text} in {workflow}");
    }
    assert!(workflow.contains("fetch-depth: 0"));
    // Without it, the step would not ask what allows a weaker gate.
    assert!(workflow.contains("mode: install\n          config: my tool/parity.yaml"));
}

#[test]
fn the_workflow_runs_again_on_what_allows_a_weaker_gate() {
    let project = scripts();
    project.git(&["init", "-q", "--initial-branch", "trunk"]);
    init(&project, COMMANDS);
    let events = |yaml: &str| serde_yaml::from_str::<serde_json::Value>(yaml).unwrap()["on"].clone();
    let manual =
        crate::shipped::manual::blocks("yaml").into_iter().find(|yaml| yaml.contains("unlabeled")).unwrap();
    let (written, wanted) = (events(&project.read(WORKFLOW)), events(&manual));
    assert_eq!(written["pull_request"], wanted["pull_request"]);
    let manual = crate::shipped::manual::blocks("yaml")
        .into_iter()
        .find(|yaml| yaml.contains("mode: review"))
        .unwrap();
    assert_eq!(events(&project.read(".github/workflows/review-parity.yml")), events(&manual));
    assert_eq!(written["push"]["branches"][0], "trunk");
}
