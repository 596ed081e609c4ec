//! The submodules of another commit.

use super::{clone, legacy_prints, project, release, run, shallow_clone, url};
use crate::project::Project;

const LOCAL: [&str; 2] = ["-c", "protocol.file.allow=always"];

fn submodule(project: &Project, arguments: &[&str]) {
    project.git(&[&LOCAL[..], &["submodule", "--quiet"], arguments].concat());
}

/// The project, its submodule `lib`, and that one's `inner`. Both have moved on since `v1`.
fn family() -> [Project; 3] {
    let (inner, lib) = (Project::empty().file("text", "inner 1\n"), Project::empty().file("text", "lib 1\n"));
    let app = project("cd $PROJECT_ROOT; cat lib/text lib/inner/text", "");
    inner.commit();
    lib.git(&["init", "-q"]);
    submodule(&lib, &["add", &url(&inner), "inner"]);
    lib.commit();
    let beside = format!("../{}", lib.root().file_name().unwrap().display());
    submodule(&app, &["add", "--name", "the library", &beside, "lib"]);
    submodule(&app, &["update", "--init", "--recursive"]);
    release(&app, "v1");
    let (inner, lib) = (inner.file("text", "inner 2\n"), lib.file("text", "lib 2\n"));
    inner.commit();
    submodule(&lib, &["update", "--remote"]);
    lib.commit();
    submodule(&app, &["update", "--remote"]);
    app.commit();
    submodule(&app, &["update", "--recursive"]);
    [app, lib, inner]
}

const OLD: &str = "lib 1\ninner 1\n";

#[test]
fn they_come_from_the_clone_even_after_their_removal_and_with_no_remote() {
    let [app, ..] = family();
    assert_eq!(legacy_prints(&app, &Project::empty()), OLD);
    assert_eq!(app.read("lib/text") + &app.git(&["status", "--porcelain"]), "lib 2\n");
    app.git(&["rm", "-q", "lib"]);
    assert_eq!(legacy_prints(&app.script("app", "echo new"), &Project::empty()), OLD);
}

#[test]
fn a_shallow_clone_fetches_their_older_commits() {
    let [app, lib, _inner] = family();
    let options = ["--recurse-submodules", "--shallow-submodules"];
    assert_eq!(legacy_prints(&shallow_clone(&app, &options), &Project::empty()), OLD);
    let clone = shallow_clone(&app, &options);
    drop(lib);
    run(&clone, &Project::empty()).exits(3).step_has_reason("submodule `lib`");
}

#[test]
fn one_that_was_never_cloned_is_downloaded_or_else_left_out_as_in_the_work_tree() {
    let [app, _lib, _inner] = family();
    let app = app.script("app", "echo new");
    app.commit();
    let (clone, cache) = (clone(&app, &[]), Project::empty());
    // Git refuses to clone a submodule from a local path, unless it is told to.
    for _ in 0..2 {
        run(&clone, &cache).exits(1).says("it lacks `lib`, as your work tree does");
    }
    let fresh = Project::empty();
    let mut allowed = super::command(&clone, &fresh);
    allowed.env("GIT_ALLOW_PROTOCOL", "file");
    assert_eq!(clone.finish(&mut allowed).case()["legacy"]["stdout"], OLD);
    submodule(&clone, &["update", "--init", "--recursive"]);
    assert_eq!(legacy_prints(&clone, &cache), OLD);
}

#[test]
fn a_build_may_still_update_them_itself() {
    let [app, _lib, _inner] = family();
    let build = "build: 'git submodule update --init --recursive && git diff --exit-code'";
    let config = super::config("").replacen("ref: v1,", &format!("ref: v1, {build}"), 1);
    assert_eq!(legacy_prints(&app.file("parity.yaml", config), &Project::empty()), OLD);
}
