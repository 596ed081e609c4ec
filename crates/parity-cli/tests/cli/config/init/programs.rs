//! Which of a project's programs is taken. A gate on a helper would pass whatever became of the real one.

use super::{SCRIPT, commands_after_init, init, parity, with_crate};
use crate::project::Project;

const GO: &str = "package main\n\nfunc main() {}\n";

#[test]
fn the_one_that_is_called_after_the_project_is_taken_and_the_others_are_named() {
    let file = |name, text| Project::empty().file(name, text);
    let go = file("go.mod", "module example.com/tool/v2\n");
    for project in [
        go.file("cmd/helper/main.go", GO).file("cmd/tool/main.go", GO),
        file("package.json", r#"{ "name": "@org/tool", "bin": { "helper": "a.js", "tool": "b.js" } }"#),
        file("pyproject.toml", "[project]\nname = 'Tool_CLI'\nscripts = { helper = 'a:b', tool = 'a:c' }"),
        with_crate(Project::empty(), ".", "tool")
            .file("Cargo.toml", "[package]\nname = 'tool'\n[[bin]]\nname = 'helper'"),
        with_crate(Project::empty(), ".", "a")
            .file("Cargo.toml", "[package]\nname = 'a'\n[[bin]]\nname = 'tool'\npath = 'src/main.rs'")
            .file("src/bin/helper.rs", ""),
        with_crate(with_crate(Project::empty(), "a", "helper"), "b", "tool")
            .file("Cargo.toml", "[workspace]\nmembers = ['a', 'b']\ndefault-members = ['b']"),
    ] {
        init(&project, &[]).says("chose `tool` and not `helper`;");
    }
}

#[test]
fn legacys_program_is_not_the_candidate_of_the_project_around_it() {
    let workspace =
        with_crate(Project::empty(), "legacy", "a").file("Cargo.toml", "[workspace]\nmembers = ['*']");
    parity(&workspace, &["init"]).exits(2).has_error("candidate side");
    assert_eq!(
        commands_after_init(&with_crate(workspace, "crates/b", "b"), &[]),
        ["./legacy/target/release/a", "./target/release/b"]
    );
}

#[test]
fn legacys_tests_make_no_layer() {
    let project = Project::empty().file("app.py", SCRIPT).file("legacy/app.py", SCRIPT);
    let project = project.file("legacy/test_old.py", "def test_old(): pass\n");
    init(&project, &[]);
    assert!(!project.read("parity.yaml").contains("pytest"));
}

#[test]
fn a_package_may_start_in_a_module_with_a_usual_name() {
    let project = Project::empty().file("src/tool/__init__.py", "");
    let project = project.file("src/tool/cli.py", "if __name__ == '__main__': pass");
    assert_eq!(commands_after_init(&project, &[])[1], "python3 -m tool.cli");
}

const JAVA: &str = "package org.x;\nclass A { public static void main(String[] a) {} }\n";

#[test]
fn of_a_java_build_the_declared_class_is_taken_with_its_module_wrapper_and_version() {
    let pom = "<project><java.version>21</java.version><mainClass>org.x.Tool</mainClass></project>";
    let project = Project::empty().file("pom.xml", pom).file("mvnw", "");
    let project =
        project.file("a/src/main/java/org/x/Main.java", JAVA).file("b/src/main/java/org/x/Tool.java", JAVA);
    assert_eq!(
        commands_after_init(&project, &[])[1],
        "java -cp './b/target/parity:./b/target/parity/*' org.x.Tool"
    );
    assert!(
        project.read("parity.yaml").contains("bash mvnw --batch-mode --quiet --projects b --also-make clean")
    );
    assert!(project.read(super::WORKFLOW).contains("java-version: '21'"));
}

#[test]
fn a_java_program_is_legacy_beside_its_port_and_an_example_is_no_program() {
    let project = Project::empty()
        .file("jvm/build.gradle.kts", "")
        .file("jvm/examples/src/main/java/org/x/Main.java", JAVA)
        .file("jvm/src/main/kotlin/Cli.kt", "package org.x\n\nfun main() {}\n");
    let [legacy, candidate] = commands_after_init(&with_crate(project, ".", "app"), &[]);
    assert!(legacy.starts_with("java ") && legacy.ends_with("parity/*' org.x.CliKt"), "{legacy}");
    assert_eq!(candidate, "./target/release/app");
}

#[test]
fn pnpm_and_yarn_do_not_count_on_a_corepack_that_comes_with_node() {
    for (lock, tool) in [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn")] {
        let manifest = r#"{ "bin": "cli.js", "dependencies": { "a": "1" } }"#;
        let project = Project::empty().file("package.json", manifest).file(lock, "");
        init(&project, &[]);
        assert!(project.read("parity.yaml").contains(&format!("npx --yes corepack {tool} install")));
    }
}

#[test]
fn a_declared_class_is_found_in_any_layout() {
    let project = Project::empty()
        .file("pom.xml", "<mainClass>org.x.Main</mainClass>")
        .file("src/test/java/org/x/Main.java", JAVA)
        .file("tool/pom.xml", "<mainClass>org.x.Tool</mainClass>");
    init(&project.file("tool/src/org/x/Tool.java", JAVA), &[]).says("./tool/target/parity/*' org.x.Tool`");
}
