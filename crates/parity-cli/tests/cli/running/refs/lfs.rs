//! The files that Git LFS keeps.

use super::{command, legacy_prints, project, release, run, shallow_clone};
use crate::project::{PARITY_LAYER, Project, SIDES, column};

const ATTRIBUTES: &str = "*.bin filter=lfs -text\n";
const APP: &str = "cat $PROJECT_ROOT/data.bin";
const SKIP: &str = "GIT_LFS_SKIP_SMUDGE";

#[test]
fn a_pointer_never_stands_in_for_a_file_unless_that_is_asked_for() {
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 3\n", "0".repeat(64));
    let (project, cache) =
        (project(APP, "").file(".gitattributes", ATTRIBUTES).file("data.bin", pointer), Project::empty());
    release(&project, "v1");
    run(&project, &cache).exits(3).step_has_reason("LFS keeps `data.bin`").step_has_reason(SKIP);
    project.finish(command(&project, &cache).env(SKIP, "1")).matches().says("it lacks `data.bin`");
    run(&project, &cache).exits(3).step_has_reason("LFS keeps `data.bin`");
}

fn with_lfs(project: Project) -> Project {
    project.git(&["init", "-q"]);
    project.git(&["lfs", "install", "--local"]);
    project.file(".gitattributes", ATTRIBUTES)
}

#[test]
#[ignore = "needs git-lfs"]
fn the_content_comes_from_the_clone_or_from_its_remote() {
    let build = "build: 'touch data.bin; git diff --exit-code'";
    let origin = with_lfs(project(APP, build)).file("data.bin", "old");
    release(&origin, "v1");
    let origin = origin.file("data.bin", "new");
    origin.commit();
    assert_eq!(legacy_prints(&origin, &Project::empty()), "old");
    let [clone, later] = [(); 2].map(|()| shallow_clone(&origin, &[]));
    for clone in [&clone, &later] {
        clone.git(&["lfs", "install", "--local"]);
        clone.git(&["lfs", "pull"]);
    }
    // A job often sets this for its checkout, and pulls the files afterwards.
    let run = clone.finish(command(&clone, &Project::empty()).env(SKIP, "1"));
    run.differs(&["stdout $ changed: old | new"]);
    drop(origin);
    super::run(&later, &Project::empty()).exits(3).says("the content is not in this clone");
}

#[test]
#[ignore = "needs git-lfs"]
fn the_base_of_a_change_has_them_as_the_work_tree_does() {
    let cases = "cases: [{ name: a, fixtures: a.bin }, { name: b, fixtures: b.bin }]";
    let project = with_lfs(Project::twins("cat *.bin")).file("a.bin", "a").file("b.bin", "b").cases(cases);
    let project = project.file("parity.yaml", format!("{SIDES}layers:\n{PARITY_LAYER}"));
    project.commit();
    let weakened = |project: &Project| {
        let run = project.run_with(&["--since", "HEAD"]).cases_are(&["matched"; 2]);
        column(&run.report["weakening"]["changes"], "message").len()
    };
    let pointers = super::clone(&project, &["--no-checkout"]);
    pointers.git(&["-c", "filter.lfs.process=git-lfs filter-process --skip", "checkout", "-q", "HEAD", "."]);
    pointers.git(&["lfs", "install", "--local"]);
    assert!(pointers.read("a.bin").starts_with("version "));
    assert_eq!([weakened(&project), weakened(&pointers)], [0, 0]);
    assert_eq!(weakened(&project.file("b.bin", "other")), 1);
}
