//! A side from another commit, in the kinds of repository that people have.

mod cache;
mod lfs;
mod submodules;

use std::process::Command;

use crate::project::{PARITY_LAYER, Project, Run};

/// Both sides are `./app`, and legacy is that of the tag `v1`. `more` are further keys of both.
fn config(more: &str) -> String {
    format!(
        "legacy: {{ command: ./app, ref: v1, {more} }}\ncandidate: {{ command: ./app, {more} }}\nlayers:\n{PARITY_LAYER}"
    )
}

/// A repository with nothing committed.
fn project(app: &str, more: &str) -> Project {
    let project = Project::empty().script("app", app).file(".gitignore", ".parity\nout\n");
    project.git(&["init", "-q"]);
    project.file("parity.yaml", config(more)).case("")
}

fn release(project: &Project, tag: &str) {
    project.commit();
    project.git(&["tag", "-a", "-m", tag, tag]);
}

fn url(project: &Project) -> String {
    format!("file://{}", project.root().display())
}

fn clone(origin: &Project, options: &[&str]) -> Project {
    let clone = Project::empty();
    clone
        .git(&[&["-c", "protocol.file.allow=always", "clone", "-q"], options, &[&url(origin), "."]].concat());
    clone
}

/// As `actions/checkout` leaves it, with the tag fetched afterwards.
fn shallow_clone(origin: &Project, options: &[&str]) -> Project {
    let clone = clone(origin, &[&["--depth=1", "--no-tags"], options].concat());
    clone.git(&["fetch", "-q", "--depth=1", "--no-recurse-submodules", "origin", "tag", "v1"]);
    clone
}

fn command(project: &Project, cache: &Project) -> Command {
    let mut command = project.command(&["run", "--no-book"]);
    command.env("PARITY_CACHE_DIR", cache.root()).env("GIT_CONFIG_GLOBAL", "/dev/null");
    command
}

fn run(project: &Project, cache: &Project) -> Run {
    project.finish(&mut command(project, cache))
}

/// What legacy prints, where the candidate prints something else.
#[track_caller]
fn legacy_prints(project: &Project, cache: &Project) -> String {
    run(project, cache).cases_are(&["diverged"]).case()["legacy"]["stdout"].as_str().unwrap().to_owned()
}

const DESCRIBE: &str = "build: 'git describe --always --dirty >out'";
const PRINT_OUT: &str = "cat $PROJECT_ROOT/out";

#[test]
fn a_build_gets_its_version_from_git_in_either_hash() {
    for format in ["sha1", "sha256"] {
        let (project, cache) = (project(PRINT_OUT, DESCRIBE), Project::empty());
        std::fs::remove_dir_all(project.path(".git")).unwrap();
        project.git(&["init", "-q", &format!("--object-format={format}")]);
        release(&project, "v0");
        let project = project.file("more", "1");
        project.commit();
        project.git(&["branch", "v1"]);
        let project = project.file("more", "2");
        release(&project, "v2");
        assert_eq!(legacy_prints(&project, &cache), project.git(&["describe", "v1"]));
        // A later release changes nothing, and a tag on the commit itself does.
        let project = project.file("more", "3");
        release(&project, "v3");
        run(&project, &cache).says("from the cache");
        project.git(&["tag", "-a", "-m", "late", "late", "v1"]);
        assert_eq!(legacy_prints(&project, &cache), "late\n");
    }
}

#[test]
fn a_clone_may_be_shallow_partial_sparse_borrowed_or_a_linked_work_tree() {
    let origin = project("cat $PROJECT_ROOT/out $PROJECT_ROOT/data/file", DESCRIBE).file("data/file", "old");
    release(&origin, "v1");
    let origin = origin.script("app", "echo new").file("data/file", "new");
    origin.commit();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let (sparse, linked) = (clone(&origin, &["--sparse", "--filter=tree:0"]), Project::empty());
    sparse.git(&["sparse-checkout", "add", "scenarios"]);
    origin.git(&["worktree", "add", "-q", "--detach", linked.root().to_str().unwrap()]);
    let borrowed = clone(&origin, &["--reference", origin.root().to_str().unwrap()]);
    for clone in
        [shallow_clone(&origin, &[]), clone(&origin, &["--filter=blob:none"]), sparse, borrowed, linked]
    {
        assert_eq!(legacy_prints(&clone, &Project::empty()), "v1\nold");
        assert_eq!(clone.git(&["status", "--porcelain"]), "");
    }
    run(&shallow_clone(&origin, &[]), &Project::empty()).says("this clone is shallow");
}
