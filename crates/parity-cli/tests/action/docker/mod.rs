//! The real image, started as GitHub's runner starts it.

mod image_side;
mod image_step;
mod private_image;

use std::fs::File;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use walkdir::WalkDir;

use crate::cancelling::start_slow_run;
use crate::job::{BROKEN, FAITHFUL, Job, config_with_step, output_of, repository_root};
use crate::pull_request::fail_then_fix;
use crate::step::{Running, Step, action_yml};

/// A minimal Debian: it has neither git nor parity.
const DEBIAN: &str = "parity-test/debian";
const SOCKET: &str = "/var/run/docker.sock";
/// Owns the runner's folders when the tests run as root.
const RUNNER_UID: u32 = 4242;

/// A step that passes only in another container than the action's, with the workspace mounted.
pub(crate) const SIBLING_STEP: &str = "\
>-
  test ! -e /usr/local/bin/parity && sh -n candidate.sh &&
  echo '<testsuite><testcase name=\"in-a-sibling\"/></testsuite>' >unit.xml
reports: unit.xml
image: parity-test/debian";

/// Keeps tests in other processes from making the same images at the same time.
fn build_lock() -> File {
    let lock = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("images.lock")).unwrap();
    lock.lock().unwrap();
    lock
}

fn make_base_images() {
    static MADE: OnceLock<String> = OnceLock::new();
    MADE.get_or_init(|| {
        let _lock = build_lock();
        output_of(&mut Command::new(repository_root().join(".ci/stand-in-images")))
    });
}

/// Builds the file that `action.yml` names, on the stand-in base images.
pub(crate) fn action_image() -> &'static str {
    static BUILT: OnceLock<&str> = OnceLock::new();
    BUILT.get_or_init(|| {
        make_base_images();
        let _lock = build_lock();
        assert_eq!(action_yml()["runs"]["image"], "Dockerfile");
        output_of(&mut Command::new(repository_root().join(".ci/action-image")));
        "parity-test/action"
    })
}

/// The runner's `docker run`, plus the host's network, on whose loopback the stand-in listens.
fn in_container(step: Step<'_>) -> Running {
    let (temp, workspace) = (&step.job.temp, &step.job.workspace);
    let mounts = [
        (temp.join("_github_home"), "/github/home"),
        (temp.join("_github_workflow"), "/github/workflow"),
        (temp.join("_runner_file_commands"), "/github/file_commands"),
        (temp.clone(), "/github/runner_temp"),
        (workspace.clone(), "/github/workspace"),
        (SOCKET.into(), SOCKET),
    ];
    let mut docker = Command::new("docker");
    docker.args(["run", "--name", &format!("paritytestaction_{:06x}", fastrand::u32(..1 << 24))]);
    docker.args(["--label", "parity-test", "--workdir", "/github/workspace", "--rm", "--network=host"]);
    for (name, value) in &step.variables {
        let translated = mounts.iter().find_map(|(host, inside)| {
            let rest =
                value.strip_prefix(host.to_str()?).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(format!("{inside}{rest}"))
        });
        docker.args(["-e", name]).env(name, translated.as_ref().unwrap_or(value));
    }
    for (host, inside) in &mounts {
        docker.args(["-v", &format!("{}:{inside}", host.display())]);
    }
    docker.arg(action_image());
    give_to_user(&step.job.root.path().join("work"));
    step.start(docker)
}

/// The user who is not root: whoever runs the tests, if they can be it.
fn user() -> u32 {
    Some(rustix::process::getuid().as_raw()).filter(|uid| *uid != 0).unwrap_or(RUNNER_UID)
}

fn give_to_user(folder: &Path) {
    for entry in WalkDir::new(folder) {
        lchown(entry.unwrap().path(), Some(user()), None).unwrap();
    }
}

fn assert_user_owns(folder: &Path) {
    for entry in WalkDir::new(folder).into_iter().map(Result::unwrap) {
        assert_eq!(entry.metadata().unwrap().uid(), user(), "{}", entry.path().display());
    }
}

#[test]
#[ignore = "needs Docker"]
fn a_failing_push_and_then_a_fixed_one_with_a_sibling_container() {
    let mut job = Job::on_base(&[BROKEN, ("parity.yaml", &config_with_step(SIBLING_STEP))]);
    fail_then_fix(&mut job, |step| {
        let workspace = step.job.workspace.clone();
        let ended = in_container(step).wait();
        assert_user_owns(&workspace);
        ended
    });
    assert_eq!(job.github.page_json("parity/pr/7/report.json")["layers"][0]["tests"]["passed"], 1);
}

#[test]
#[ignore = "needs Docker"]
fn the_installed_binary_runs_on_the_host_and_its_report_is_published() {
    let job = Job::new(&[BROKEN]);
    let installed = in_container(job.action().with("mode", "install")).wait().exits(0);
    assert_user_owns(&job.temp.join("_github_home"));
    let path = std::env::join_paths(
        installed.path.iter().rev().map(AsRef::as_ref).chain([Path::new("/usr/bin"), Path::new("/bin")]),
    );
    let mut run = Command::new("sh");
    run.args(["-c", "parity run"]).env("PATH", path.unwrap()).current_dir(&job.workspace);
    assert_eq!(run.output().unwrap().status.code(), Some(1));

    let published = in_container(job.action().with("mode", "publish")).wait().exits(1);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_eq!(job.github.page("parity/pr/7/report.json"), job.read(&published.outputs["report"]));
}

#[test]
#[ignore = "needs Docker"]
fn a_signal_to_the_docker_client_cancels_the_check() {
    let mut job = Job::new(&[FAITHFUL]);
    start_slow_run(&mut job, in_container).cancel().exits(130);
    assert_eq!(job.github.gate(&job.head), ["cancelled", "error"]);
    assert_user_owns(&job.workspace);
}

#[test]
#[ignore = "needs Docker"]
fn the_image_has_its_tools_and_a_glibc_as_new_as_the_runners() {
    let script = "git lfs version >&2 && python3 -m venv /tmp/venv && test -x /tmp/venv/bin/pip \
                  && test -s /etc/ssl/certs/ca-certificates.crt \
                  && getconf GNU_LIBC_VERSION";
    let glibc = output_of(Command::new("docker").args([
        "run",
        "--rm",
        "--entrypoint=bash",
        action_image(),
        "-c",
        script,
    ]));
    assert!(glibc.trim().strip_prefix("glibc 2.").unwrap().parse::<u32>().unwrap() >= 43, "{glibc}");
}
