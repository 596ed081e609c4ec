//! What `parity init` writes runs with each language's real tools, and each of its layers can fail.

use std::process::Command;

use super::{WORKFLOW, init};
use crate::project::{Project, Run};

const RUST: &str = "fn main() {
    println!(\"{}\", word());
}

fn word() -> &'static str {
    \"usage\"
}

#[test]
fn has_a_word() {
    assert!(word().starts_with('u'));
}
";
const GO: &str =
    "package main\n\nimport \"fmt\"\n\nconst word = \"usage\"\n\nfunc main() { fmt.Println(word) }\n";
const GO_TEST: &str = "package main\n\nimport \"testing\"\n\nfunc TestWord(t *testing.T) {\n\tif word[0] != 'u' {\n\t\tt.Fail()\n\t}\n}\n";
const NODE: &str = "exports.word = \"usage\";\nif (require.main === module) console.log(exports.word);\n";
const NODE_TEST: &str =
    "require('node:test')('word', () => require('node:assert').equal(require('./cli.js').word[0], 'u'));";
const PYTHON: &str =
    "WORD = \"usage\"\n\n\ndef main():\n    print(WORD)\n\n\nif __name__ == '__main__':\n    main()\n";

fn run(project: &Project) -> Run {
    let mut command = project.command(&["run", "--no-book"]);
    // Builds this short end before the optimising compiler pays off.
    command.env("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    project.finish(command.env("PARITY_CACHE_DIR", project.path(".git/cache")).env_remove("CARGO_TARGET_DIR"))
}

/// `file` is the candidate's source, which prints `usage` and has a test of its first letter.
fn gates(mut project: Project, file: &str) -> Project {
    project.commit();
    init(&project, &[]);
    let passed = run(&project)
        .exits(0)
        .layers_are(&["passed", "passed", "passed", "skipped"])
        .cases_are(&["matched"; 2]);
    assert_eq!(passed.report["layers"][1]["tests"]["passed"], 1);
    let source = project.read(file);
    for (wrong, layers) in [
        ("\"usage\" ((", ["failed", "skipped", "skipped", "skipped"]),
        ("\"sage\"", ["passed", "failed", "skipped", "skipped"]),
        ("\"use\"", ["passed", "passed", "failed", "skipped"]),
    ] {
        project = project.file(file, source.replace("\"usage\"", wrong));
        run(&project).exits(1).layers_are(&layers);
    }
    project
}

fn go(project: Project, folder: &str) -> Project {
    project
        .file(&format!("{folder}/go.mod"), "module example.com/app\n\ngo 1.20\n")
        .file(&format!("{folder}/cmd/app/main.go"), GO)
        .file(&format!("{folder}/cmd/app/main_test.go"), GO_TEST)
}

fn node(folder: &str) -> Project {
    Project::empty()
        .file(
            &format!("{folder}/package.json"),
            r#"{ "bin": "cli.js", "scripts": { "test": "node --test" } }"#,
        )
        .file(&format!("{folder}/cli.js"), NODE)
        .file(&format!("{folder}/cli.test.js"), NODE_TEST)
}

#[test]
#[ignore = "needs rustfmt and clippy"]
fn rust_against_its_last_commit() {
    let manifest = "[package]\nname = 'app'\nedition = '2021'\n";
    gates(Project::empty().file("Cargo.toml", manifest).file("src/main.rs", RUST), "src/main.rs");
}

#[test]
#[ignore = "needs node and npm"]
fn node_against_its_last_commit() {
    gates(node("."), "cli.js");
}

#[test]
#[ignore = "needs go, node, actionlint and zizmor"]
fn go_against_node_in_folders_with_spaces() {
    let project = gates(go(node("the old"), "the port"), "the port/cmd/app/main.go");
    assert!(project.read(WORKFLOW).contains("go-version-file: the port/go.mod"));
    // Users follow the action's major version.
    let action = env!("CARGO_PKG_REPOSITORY").trim_start_matches("https://github.com/");
    let policy = format!(
        "rules: {{ unpinned-uses: {{ config: {{ policies: {{ {action}: ref-pin, '*': hash-pin }} }} }} }}"
    );
    let project = project.file(".github/zizmor.yml", policy);
    for (linter, arguments) in [("actionlint", &[WORKFLOW][..]), ("zizmor", &["--offline", WORKFLOW])] {
        let output = Command::new(linter).args(arguments).current_dir(project.root()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

#[test]
#[ignore = "needs python3 and PyPI"]
fn a_python_package_against_a_module() {
    let manifest = "[project]\nname = 'app'\nversion = '1'\nscripts = { app = 'app.cli:main' }\n";
    let project = Project::empty()
        .file("legacy/app/__main__.py", PYTHON)
        .file("rewrite/pyproject.toml", manifest)
        .file("rewrite/src/app/__init__.py", "")
        .file("rewrite/src/app/cli.py", PYTHON)
        .file(
            "rewrite/tests/test_cli.py",
            "from app.cli import WORD\ndef test_word(): assert WORD[0] == 'u'\n",
        );
    gates(project, "rewrite/src/app/cli.py");
}

#[test]
#[ignore = "needs python3 and PyPI"]
fn python_tests_get_their_dependencies_and_leave_out_legacys() {
    let project = Project::empty()
        .file("legacy/app.py", PYTHON.replace("WORD", "TEXT"))
        .file("legacy/unused.py", "print 'Python 2'\n")
        .file("legacy/test_old.py", "def test_old(): pass\n")
        .file("pyproject.toml", "[dependency-groups]\ntest = ['six']\n")
        .file("app.py", PYTHON)
        .file("test_app.py", "import app, six\ndef test_word(): assert app.WORD[0] == 'u'\n");
    gates(project, "app.py");
}

#[test]
#[ignore = "needs rustfmt and clippy"]
fn two_members_of_one_workspace() {
    let manifest = |name| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    let with_feature = "[features]\ncli = []\n[[bin]]\nname = 'new'\nrequired-features = ['cli']\n";
    let project = Project::empty()
        .file("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['legacy', 'next']\n")
        .file("legacy/Cargo.toml", manifest("old"))
        .file("legacy/src/main.rs", RUST)
        .file("next/Cargo.toml", manifest("new") + with_feature)
        .file("next/src/main.rs", "fn main() {\n    println!(\"{}\", new::word());\n}\n")
        .file("next/src/lib.rs", format!("pub {}", &RUST[RUST.find("fn word").unwrap()..]));
    gates(project, "next/src/lib.rs");
}

/// A copy of that folder of `projects/`, with its dependency.
fn prepared(name: &str) -> Project {
    let project = Project::empty();
    let mut script = Command::new("bash");
    script
        .args(["-ec", r#"cp -R "$PROJECTS/$0/." . && bash -e prepare.sh"#, name])
        .current_dir(project.root());
    project.finish(script.env("PROJECTS", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/projects"))).exits(0);
    project
}

#[test]
#[ignore = "needs Maven, and Debian's Java libraries"]
fn maven_against_its_last_commit() {
    gates(prepared("maven"), "src/main/java/com/example/tools/App.java");
}

#[test]
#[ignore = "needs Gradle, and Debian's Java libraries"]
fn gradle_against_its_last_commit() {
    gates(prepared("gradle"), "app/src/main/java/com/example/tools/App.java");
}
