//! The workflow that `parity init` writes, under `act`, on the Python-to-Rust example.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::act::{act_on, image_from, runner_image};
use crate::job::{Job, output_of, repository_root};

const WORKFLOW: &str = ".github/workflows/parity.yml";

/// Like GitHub's runner, it has a linker and Python's `venv`. Rust is mounted from this machine.
fn runner_with_toolchains() -> &'static str {
    let dockerfile = format!(
        "FROM {}
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev python3-venv
RUN for tool in cargo cargo-clippy cargo-fmt clippy-driver rustc rustfmt; do ln -s /opt/rust/bin/$tool /usr/local/bin/; done
ENV PIP_NO_INDEX=1 PIP_FIND_LINKS=/opt/wheels
",
        runner_image()
    );
    image_from(&dockerfile, "parity-test/runner-with-toolchains")
}

/// The example's tracked files, less those that `init` will write again.
fn copy_example(workspace: &Path) {
    let example = repository_root().join("scenarios/python-to-rust");
    let files = output_of(Command::new("git").arg("ls-files").current_dir(&example));
    let kept = files.lines().filter(|name| ![WORKFLOW, "parity.yaml"].contains(name));
    output_of(Command::new("cp").arg("--parents").args(kept).arg(workspace).current_dir(&example));
}

#[test]
#[ignore = "needs Docker, act, PyPI, rustfmt and clippy"]
fn the_workflow_that_init_writes_passes() {
    let mut job = Job::new(&[]);
    job.git(&["rm", "-r", "."]);
    job.git(&["commit", "-m", "Begin with no gate"]);
    job.head = job.git(&["rev-parse", "HEAD"]);
    job.land();
    copy_example(&job.workspace);
    assert_eq!(job.parity(&["init"]), 0);
    job.git(&["add", "--all"]);
    job.git(&["commit", "-m", "Add the gate"]);
    job.head = job.git(&["rev-parse", "HEAD"]);
    job.push(&[]);

    let wheels = job.temp.join("wheels");
    fs::create_dir(&wheels).unwrap();
    let mut download = Command::new("python3");
    download.args(["-m", "pip", "download", "-r", "legacy/requirements.txt", "--dest"]).arg(&wheels);
    output_of(download.current_dir(&job.workspace));
    let rust = output_of(Command::new("rustc").args(["--print", "sysroot"]));
    let mounts =
        format!("--container-options=-v {}:/opt/rust:ro -v {}:/opt/wheels:ro", rust.trim(), wheels.display());

    let (passed, log) = act_on(&job, runner_with_toolchains(), &[&mounts]);
    assert!(passed, "{log}");
    assert_eq!(job.github.gate(&job.head), ["success", "success"], "{log}");
    let report = job.github.page_json("parity/pr/7/report.json");
    assert_eq!(report["layers"][1]["tests"]["passed"], 2);
    assert_eq!(report["cases"].as_array().unwrap().len(), 13);
}
