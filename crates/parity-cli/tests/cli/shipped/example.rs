//! Real pairs of programs: the shipped example, and GNU coreutils against busybox.

use std::process::Command;

use crate::project::{Project, column, describe, repository};

pub(crate) fn copy_of(example: &str) -> Project {
    let project = Project::empty();
    let source = repository().join("scenarios").join(example).join(".");
    assert!(Command::new("cp").arg("-R").arg(source).arg(project.root()).status().unwrap().success());
    project
}

#[test]
fn the_shell_migration_passes_with_every_layer_at_work() {
    let project = copy_of("shell-migration");
    let run = project.run_readme("shell-migration").exits(0).layers_are(&["passed"; 4]);
    assert!(project.path(".parity/book/index.html").exists());
    let statuses = column(&run.report["cases"], "status");
    assert!(statuses.len() >= 30 && statuses.contains(&"waived"));
    assert!(project.read(".parity/book/gaps.html").contains("bash -c 'mkdir build-{debug,release}'"));
}

#[test]
fn removing_a_known_gap_shows_that_difference() {
    let project = copy_of("shell-migration");
    let file = "scenarios/tier5-known-gaps.yaml";
    let edited = project.read(file).replacen("known_gap:", "description:", 1);
    project
        .file(file, edited)
        .run()
        .exits(1)
        .mentions("/cases/*/differences/*/legacy", "C:\\temp")
        .mentions("/cases/*/differences/*/candidate", "C:\temp");
}

#[test]
fn each_layer_of_the_example_can_fail() {
    let faults = [
        (
            "scripts/bump.sh",
            "[ -f \"$file\" ]",
            "[[ -f \"$file\" ]]",
            ["failed", "skipped", "skipped", "skipped"],
        ),
        ("scripts/lib/version.sh", "minor + 1", "minor + 2", ["passed", "failed", "skipped", "skipped"]),
        ("scripts/install.sh", "chmod +x", "chmod -x", ["passed", "passed", "failed", "skipped"]),
        ("scripts/changelog.sh", "printf -- '- %s\\n'", "echo -", ["passed", "passed", "passed", "failed"]),
    ];
    for (file, right, wrong, statuses) in faults {
        let project = copy_of("shell-migration");
        let edited = project.read(file).replace(right, wrong);
        project.file(file, edited).run().exits(1).layers_are(&statuses);
    }
}

#[test]
#[ignore = "needs the litellm and openai-agents packages"]
fn the_agent_moves_from_litellm_to_the_sdk() {
    let run = copy_of("agent-sdk").run_readme("agent-sdk").exits(0).cases_are(&["matched"; 2]);
    run.mentions("/rules/*/set", "llm-echoes");
}

#[test]
#[ignore = "needs busybox"]
fn coreutils_against_busybox_finds_true_differences_with_no_config() {
    let cases = r#"cases:
  - { name: sort, argv: [sort, -n], stdin: "10\n9\n" }
  - { name: copy, argv: [cp, a, b], setup: echo 1 >a }
  - { name: timeout, argv: [timeout, 1, sleep, 2] }
  - { name: absent, argv: [cat, absent], env: { LC_ALL: C } }
"#;
    let project = Project::empty().file("cases.yaml", cases);
    let run = project.run_with(&["--legacy", "env", "--candidate", "busybox", "cases.yaml"]);
    let run = run.exits(1).cases_are(&["matched", "matched", "diverged", "diverged"]).says("can't open");
    assert_eq!(describe(&run.report["cases"][2]["differences"]), ["exit_code $ changed: 124 | signal TERM"]);
}
