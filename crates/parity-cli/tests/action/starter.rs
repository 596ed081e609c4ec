//! The workflows that `parity init` writes and the README shows, under `act`, for a project in each language.
//!
//! Each project has a real dependency. Those for Node, Go and Java come from Debian's packages, so that the tests
//! need no registry for them.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;

use crate::act::{act_on, image_from, runner_image, workflows_in};
use crate::job::{Job, output_of, repository_root};

const WORKFLOW: &str = ".github/workflows/parity.yml";

/// Like GitHub's runner, it has a linker and Python's `venv`. Rust is mounted from this machine.
fn runner_with_toolchains() -> &'static str {
    static BUILT: OnceLock<&str> = OnceLock::new();
    BUILT.get_or_init(|| {
        let dockerfile = format!(
            "FROM {}
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev
RUN for tool in cargo cargo-clippy cargo-fmt clippy-driver rustc rustfmt; do ln -s /opt/rust/bin/$tool /usr/local/bin/; done
ENV PIP_NO_INDEX=1 PIP_FIND_LINKS=/opt/wheels JAVA_TOOL_OPTIONS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
",
            runner_image()
        );
        image_from(&dockerfile, "parity-test/runner-with-toolchains")
    })
}

/// A repository whose base has the project that `prepare` makes, and no gate.
fn project(prepare: &str) -> Job {
    let mut job = Job::new(&[]);
    job.git(&["rm", "-r", "."]);
    let mut script = Command::new("bash");
    script.args(["-ec", prepare]).env("REPOSITORY", repository_root()).env("WHEELS", job.temp.join("wheels"));
    fs::create_dir(job.temp.join("wheels")).unwrap();
    output_of(script.current_dir(&job.workspace));
    commit(&mut job, "Begin with no gate");
    job.land();
    job
}

fn commit(job: &mut Job, message: &str) {
    job.git(&["add", "--all"]);
    job.git(&["commit", "--allow-empty", "-m", message]);
    job.head = job.git(&["rev-parse", "HEAD"]);
}

/// GitHub's `setup-*` actions download a toolchain. These check their input, and put this machine's on the `PATH`.
fn setup_actions(job: &Job, tools: &str) -> Vec<String> {
    let workflow = job.read(WORKFLOW);
    let used = workflow.split_whitespace().filter(|word| word.starts_with("actions/setup-"));
    let stand_in = |name: &str| {
        let folder = job.temp.join(name.replace('/', "-"));
        let action = format!(
            "name: setup
inputs: {{ go-version-file: {{}}, node-version-file: {{}}, java-version: {{}}, distribution: {{}} }}
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        test -f '${{{{ inputs.go-version-file || inputs.node-version-file }}}}' || test '${{{{ inputs.java-version }}}}' -ge 17
        echo '{tools}/bin' >>\"$GITHUB_PATH\"
"
        );
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("action.yml"), action).unwrap();
        format!("--local-repository={name}={}", folder.display())
    };
    used.map(stand_in).collect()
}

/// Adds the gate in a pull request, with `workflow` in place of the one that is written, and returns its report.
fn assert_passes(name: &str, mut job: Job, workflow: Option<String>) -> Value {
    assert_eq!(job.parity(&["init"]), 0);
    // act names its containers after the workflow, and the tests run side by side.
    let workflow =
        workflow.unwrap_or_else(|| job.read(WORKFLOW)).replacen("name: Parity", &format!("name: {name}"), 1);
    job.write(&[(WORKFLOW, &workflow)]);
    commit(&mut job, "Add the gate");
    job.push(&[]);

    let tools =
        std::env::var("PARITY_TEST_TOOLS").expect("the folder in which `.ci/run` installs toolchains");
    let rust = output_of(Command::new("rustc").args(["--print", "sysroot"]));
    let mut mounts =
        format!("-v {}:/opt/rust:ro -v {}/wheels:/opt/wheels:ro", rust.trim(), job.temp.display());
    for folder in [&*tools, "/usr/share/java", "/usr/share/maven-repo"] {
        mounts += &format!(" -v {folder}:{folder}:ro");
    }
    let options = [setup_actions(&job, &tools), vec![format!("--container-options={mounts}")]].concat();
    let (passed, log) =
        act_on(&job, runner_with_toolchains(), &options.iter().map(|it| &**it).collect::<Vec<_>>());
    assert!(passed, "{log}");
    assert_eq!(job.github.gate(&job.head), ["success", "success"], "{log}");
    job.github.page_json("parity/pr/7/report.json")
}

/// One of the folders in `projects/`, whose `prepare.sh` adds its dependency.
fn assert_gates(language: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/projects").join(language);
    let prepare = format!("cp -R '{}/.' . && bash -e prepare.sh && rm prepare.sh", folder.display());
    let report = assert_passes(language, project(&prepare), None);
    assert_eq!(report["layers"][1]["tests"]["passed"], 1);
    assert_eq!(report["layers"][2]["cases"]["matched"], 2);
}

#[test]
#[ignore = "needs Docker, act, PyPI, rustfmt and clippy"]
fn python_to_rust_with_the_readmes_workflow() {
    let prepare = r#"git -C "$REPOSITORY/scenarios/python-to-rust" ls-files | grep -v -e ^.github -e ^parity.yaml |
        tar -C "$REPOSITORY/scenarios/python-to-rust" -cT - | tar -x
        python3 -m pip download --platform any --only-binary :all: -r legacy/requirements.txt --dest "$WHEELS""#;
    let report = assert_passes("readme", project(prepare), workflows_in("README.md").pop());
    assert_eq!(report["layers"][1]["tests"]["passed"], 2);
    assert_eq!(report["cases"].as_array().unwrap().len(), 13);
}

#[test]
#[ignore = "needs Docker, act and PyPI"]
fn python() {
    assert_gates("python");
}

#[test]
#[ignore = "needs Docker, act and Node"]
fn node() {
    assert_gates("node");
}

#[test]
#[ignore = "needs Docker, act and Go"]
fn go() {
    assert_gates("go");
}

#[test]
#[ignore = "needs Docker, act and Gradle"]
fn gradle() {
    assert_gates("gradle");
}

#[test]
#[ignore = "needs Docker, act and crates.io"]
fn rust() {
    assert_gates("rust");
}
