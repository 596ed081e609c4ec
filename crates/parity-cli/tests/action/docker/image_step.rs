//! A step with `image:`, run by `parity run` on a laptop, by a user who is not root.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{
    DEBIAN, RUNNER_UID, SIBLING_STEP, SOCKET, action_image, assert_user_owns, give_to_user, make_base_images,
    user,
};
use crate::job::{FAITHFUL, Job, PARITY, config_with_step, output_of};
use crate::step::assert_has;

/// Runs a project whose first layer is `step`, expects that exit code, and returns the layer's report.
fn run_step(job: &Job, step: &str, code: i32) -> Value {
    make_base_images();
    job.write(&[("parity.yaml", &config_with_step(step).replace("inventory:", "x-inventory:"))]);
    // The build folder may be closed to the user.
    let binary = job.temp.join("parity");
    output_of(Command::new("cp").arg(PARITY).arg(&binary));
    give_to_user(job.root.path());
    let mut parity = Command::new(binary);
    parity.arg("run").current_dir(&job.workspace).env("HOME", &job.temp);
    if user() == RUNNER_UID {
        parity.uid(RUNNER_UID).gid(fs::metadata(SOCKET).unwrap().gid());
    }
    let output = parity.output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    serde_json::from_str::<Value>(&job.read(".parity/report.json")).unwrap()["layers"][0].take()
}

#[test]
#[ignore = "needs Docker"]
fn it_runs_in_its_image_and_the_user_gets_the_files() {
    let job = Job::new(&[FAITHFUL]);
    let step = SIBLING_STEP
        .replace("sh -n", "! command -v git && mkdir -p made/deep && touch made/deep/file && sh -n");
    assert_eq!(run_step(&job, &step, 0)["tests"]["passed"], 1);
    assert!(job.workspace.join("made/deep/file").exists());
    assert_user_owns(&job.workspace);
}

#[test]
#[ignore = "needs Docker"]
fn git_works_on_the_workspace_also_as_a_linked_work_tree() {
    let mut job = Job::new(&[FAITHFUL]);
    let linked = job.temp.join("linked");
    job.git(&["worktree", "add", "--detach", linked.to_str().unwrap()]);
    // A local clone starts another git, which is given no settings through variables.
    let step =
        format!("git describe --always --dirty && git clone --quiet . /tmp/clone\nimage: {}", action_image());
    assert_eq!(run_step(&job, &step, 0)["status"], "passed");
    job.workspace = linked;
    assert_eq!(run_step(&job, &step, 0)["status"], "passed");
}

#[test]
#[ignore = "needs Docker"]
fn its_exit_code_fails_the_layer() {
    assert_eq!(run_step(&Job::new(&[FAITHFUL]), &format!("exit 4\nimage: {DEBIAN}"), 1)["status"], "failed");
}

#[test]
#[ignore = "needs Docker"]
fn a_missing_image_is_an_error() {
    let job = Job::new(&[FAITHFUL]);
    // Docker asks the stand-in for it, and no registry.
    let image = format!("{}/absent", job.github.url.trim_start_matches("http://"));
    let layer = run_step(&job, &format!("\"true\"\nimage: {image}"), 3);
    assert_eq!(layer["status"], "error");
    assert_has(&layer.to_string(), &image);
}

#[test]
#[ignore = "needs Docker"]
fn a_command_that_the_image_lacks_is_an_error() {
    let layer = run_step(&Job::new(&[FAITHFUL]), &format!("git --version\nimage: {DEBIAN}"), 3);
    assert_eq!(layer["status"], "error");
    assert_has(&layer.to_string(), "not found");
}

#[test]
#[ignore = "needs Docker"]
fn a_timeout_leaves_no_container() {
    let job = Job::new(&[FAITHFUL]);
    make_base_images();
    let started = Instant::now();
    let step = format!("trap '' TERM; touch started; sleep 300\nimage: {DEBIAN}\ntimeout: 10");
    assert_ne!(run_step(&job, &step, 3)["status"], "passed");
    assert!(started.elapsed() < Duration::from_secs(60));
    assert!(job.workspace.join("started").exists());
    assert_user_owns(&job.workspace);
    let mounts =
        output_of(Command::new("docker").args(["ps", "--all", "--no-trunc", "--format={{.Mounts}}"]));
    assert!(!mounts.contains(job.workspace.to_str().unwrap()), "{mounts}");
}
