//! Bases that have no such config, or that cannot be read.

use super::{changes, committed, edited, since_head};
use crate::project::Project;

const WORKFLOW: &str = ".github/workflows/gate.yml";

fn with_config(project: &Project, config: &str) -> crate::project::Run {
    project.run_with(&["--config", config, "--since", "HEAD"])
}

#[test]
fn the_change_that_first_adds_a_config_passes_though_it_edits_a_workflow() {
    let project = Project::empty().file(WORKFLOW, "run: make\n").file("map.yaml", "layers: [roads]\n");
    project.commit();
    std::fs::remove_file(project.path("map.yaml")).unwrap();
    let project = project.script("legacy", "echo 1").script("candidate", "printf '1\\n'").config("").case("");
    since_head(&project.file(WORKFLOW, "run: parity run\n"))
        .exits(0)
        .mentions("/weakening/unknown", "no config");
}

#[test]
fn moving_a_config_that_blocks_does_not_escape_it() {
    for (policy, code) in [("", 3), ("weakening: block", 3), ("weakening: warn", 0)] {
        let project = committed(policy);
        project.git(&["mv", "parity.yaml", "gate.yaml"]);
        let run = with_config(&project, "gate.yaml").exits(code);
        assert_eq!(
            run.report["weakening"].to_string().contains("`parity.yaml` was moved or removed"),
            code == 3
        );
    }
}

#[test]
fn a_second_config_passes_unless_a_workflow_may_run_it_in_place_of_the_first() {
    let project = committed("weakening: { label: false }").file(WORKFLOW, "run: parity run\n");
    project.commit();
    let copy = project.read("parity.yaml").replace("{ label: false }", "warn");
    let project = project.file("copy.yaml", copy).file(".github/workflows/new.yml", "run: parity run\n");
    with_config(&project, "copy.yaml").exits(0);
    let project = edited(project, WORKFLOW, "parity run", "parity run --config copy.yaml");
    with_config(&project, "copy.yaml")
        .exits(3)
        .mentions("/weakening/unknown", "the place of `parity.yaml`")
        .has_problem("run", "an approving review");
}

#[test]
fn a_base_that_cannot_be_read_is_unproven_until_it_is_allowed() {
    for (file, damaged) in
        [("scenarios/t.yaml", "cases: []"), ("parity.yaml", "layers: ["), ("parity.yaml", "")]
    {
        let project = committed("");
        let whole = project.read(file);
        let project = project.file(file, damaged);
        project.commit();
        let project =
            edited(project.file(file, whole), "parity.yaml", "inventory", "weakening: warn\ninventory");
        since_head(&project).exits(3).mentions("/weakening/unknown", &format!("cannot be read: {file}"));
        let mut allowed = project.command(&["run", "--no-book", "--since", "HEAD"]);
        project.finish(allowed.env("PARITY_LABELS", "allow-weakening")).exits(0);
    }
}

#[test]
fn a_change_cannot_waive_a_base_that_is_not_in_the_clone() {
    let project = committed("weakening: warn");
    let mut run = project.command(&["run", "--no-book"]);
    run.env("GITHUB_EVENT_NAME", "pull_request").env("GITHUB_BASE_REF", "main");
    project.finish(&mut run).exits(3).has_problem("run", "fetch-depth: 0");
}

#[test]
fn a_project_that_is_in_no_clone_is_the_pull_requests_only_in_the_workspace() {
    let (project, elsewhere) = (committed(""), Project::empty());
    std::fs::remove_dir_all(project.path(".git")).unwrap();
    for (workspace, code) in [(&elsewhere, 0), (&project, 3)] {
        let mut run = project.command(&["run", "--no-book"]);
        run.env("GITHUB_EVENT_NAME", "pull_request").env("GITHUB_BASE_REF", "main");
        project
            .finish(run.env("GITHUB_WORKSPACE", workspace.root()))
            .exits(code)
            .mentions(if code == 0 { "/warnings/*" } else { "/problems/*/message" }, "was not compared");
    }
}

#[test]
fn what_git_ignores_is_the_bases_too() {
    let cases = "\
cases:
  - { name: piped, stdin: { file: made/a.txt } }
  - { name: laid, fixtures: { data: data } }
  - { name: listed, each: { file: 'made/*.csv' }, argv: ['${file}'] }
";
    let project = committed("").file(".gitignore", "made*\n").file("data/kept.txt", "hard");
    let project = project.file("scenarios/more.yaml", cases);
    project.commit();
    let project = project.file("made/a.txt", "a").file("made/b.csv", "b").file("data/made.bin", "c");
    let project = project.file("scenarios/made.yaml", "cases: [name: made]");
    assert!(changes(&since_head(&project).exits(0)).is_empty());
    let run = since_head(&project.file("data/kept.txt", "easy")).exits(1);
    assert_eq!(changes(&run), ["what a case is given or allowed changed"]);
}

#[test]
fn a_submodule_is_the_bases_until_it_moves() {
    let project = edited(committed(""), "scenarios/t.yaml", "[other]", "[other], stdin: { file: corpus/in }");
    let project = project.file("corpus/in", "hard");
    let commit_corpus = |project: &Project| {
        project.git(&["-C", "corpus", "add", "--all"]);
        project.git(&["-C", "corpus", "commit", "-m", "Corpus"]);
    };
    project.git(&["init", "corpus"]);
    commit_corpus(&project);
    project.commit();
    assert!(changes(&since_head(&project).exits(0)).is_empty());
    let project = project.file("corpus/in", "easy");
    commit_corpus(&project);
    since_head(&project).exits(3).mentions("/weakening/unknown", "`corpus/in`");
}
