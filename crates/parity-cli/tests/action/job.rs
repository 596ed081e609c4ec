//! A small migration in a repository on the stand-in, checked out in a runner's folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::stand_in::{GitHub, REPOSITORY, git};
use crate::step::Step;

pub(crate) const PARITY: &str = env!("CARGO_BIN_EXE_parity");

pub(crate) const CONFIG: &str = "\
version: 1
legacy: { command: [sh, ./legacy.sh] }
candidate: { command: [sh, ./candidate.sh] }
inventory: features.csv
layers:
  - name: static
    steps:
      - run: sh -n candidate.sh
  - name: parity
    scenarios: scenarios/
";
const SCENARIOS: &str = "\
cases:
  - { name: by-name, argv: [moon] }
  - { name: by-default, argv: [] }
";
const INVENTORY: &str = "\
feature_id,subsystem,description,source_ref,test_id,owner,phase,status
F-1,greeting,Greets by name,legacy.sh,greeting/by-name,core,1,both
F-2,greeting,Greets the world,legacy.sh,greeting/by-default,core,1,both
";
pub(crate) const FAITHFUL: (&str, &str) = ("candidate.sh", "printf 'hello %s\\n' \"${1:-world}\"\n");
/// Differs from the legacy program in one case of the two.
pub(crate) const BROKEN: (&str, &str) = ("candidate.sh", "printf 'hello %s\\n' \"${1:-nobody}\"\n");

pub(crate) fn repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Runs a command that must succeed, and returns what it printed.
pub(crate) fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}\n{printed}\n{}", String::from_utf8_lossy(&output.stderr));
    printed
}

/// The config with its first step's `run` replaced by `step`, which may go on with more keys.
pub(crate) fn config_with_step(step: &str) -> String {
    CONFIG.replace("sh -n candidate.sh", &step.replace('\n', "\n        "))
}

pub(crate) struct Job {
    pub(crate) github: Arc<GitHub>,
    pub(crate) workspace: PathBuf,
    /// The runner's temporary folder.
    pub(crate) temp: PathBuf,
    pub(crate) number: u64,
    pub(crate) head: String,
    /// The test merge commit, which is checked out.
    pub(crate) merge: String,
    pub(crate) root: TempDir,
}

impl Job {
    /// Pull request 7, with `files` written over the base project.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        let mut job = Self::in_folder(Arc::new(GitHub::start(&root.path().join("remote"))), root, 7);
        job.write(&[
            ("parity.yaml", CONFIG),
            ("scenarios/greeting.yaml", SCENARIOS),
            ("features.csv", INVENTORY),
            ("legacy.sh", "echo \"hello ${1:-world}\"\n"),
            (".gitignore", ".parity/\n"),
        ]);
        let base = job.commit();
        job.git(&["push", "origin", &format!("{base}:refs/heads/main")]);
        job.head = base;
        job.push(files);
        job
    }

    /// The same, but `files` are the base's too, so that they do not count as weakening its gate.
    pub(crate) fn on_base(files: &[(&str, &str)]) -> Self {
        let mut job = Self::new(files);
        job.land();
        job.push(&[]);
        job
    }

    /// Makes the head the base of the pull request's next push.
    pub(crate) fn land(&mut self) {
        self.git(&["push", "origin", &format!("{}:refs/heads/main", self.head)]);
    }

    /// Another pull request in the same repository, on a runner of its own.
    pub(crate) fn beside(&self, number: u64, files: &[(&str, &str)]) -> Self {
        let mut job = Self::in_folder(Arc::clone(&self.github), tempfile::tempdir().unwrap(), number);
        job.git(&["fetch", "origin"]);
        job.head = "origin/main".to_owned();
        job.push(files);
        job
    }

    fn in_folder(github: Arc<GitHub>, root: TempDir, number: u64) -> Self {
        let (workspace, temp) = (root.path().join("work/app/app"), root.path().join("work/_temp"));
        for folder in ["_github_home", "_github_workflow", "_runner_file_commands"] {
            fs::create_dir_all(temp.join(folder)).unwrap();
        }
        fs::create_dir_all(&workspace).unwrap();
        git(&workspace, &["init"]);
        git(&workspace, &["remote", "add", "origin", github.remote.to_str().unwrap()]);
        Self { github, workspace, temp, number, head: String::new(), merge: String::new(), root }
    }

    /// Pushes a commit to the pull request, and checks out its test merge as `actions/checkout` does.
    pub(crate) fn push(&mut self, files: &[(&str, &str)]) {
        self.git(&["checkout", "--detach", &self.head]);
        self.write(files);
        self.head = self.commit();
        self.merge =
            self.git(&["commit-tree", "-p", "origin/main", "-p", "HEAD", "-m", "Merge", "HEAD^{tree}"]);
        let refspec = |commit: &str, kind: &str| format!("+{commit}:refs/pull/{}/{kind}", self.number);
        self.git(&["push", "origin", &refspec(&self.head, "head"), &refspec(&self.merge, "merge")]);
        self.git(&["checkout", "--detach", &self.merge]);
    }

    pub(crate) fn write(&self, files: &[(&str, &str)]) {
        for (name, content) in files {
            let path = self.workspace.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.workspace.join(name)).unwrap()
    }

    pub(crate) fn git(&self, args: &[&str]) -> String {
        git(&self.workspace, args).trim().to_owned()
    }

    fn commit(&self) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "-m", &format!("Work on {}", self.number)]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub(crate) fn payload(&self) -> Value {
        json!({
            "action": "synchronize",
            "number": self.number,
            "pull_request": {
                "number": self.number, "title": "Port the greeting", "head": { "sha": self.head }, "base": { "ref": "main" },
            },
            "repository": { "full_name": REPOSITORY, "private": false, "default_branch": "main" },
        })
    }

    /// A step of the workflow that a push of the checked-out commit to `branch` starts.
    pub(crate) fn on_push(&self, branch: &str) -> Step<'_> {
        let payload = json!({ "repository": self.payload()["repository"] });
        self.action().on("push", payload).env("GITHUB_REF", &format!("refs/heads/{branch}"))
    }

    pub(crate) fn on_close(&self) -> Step<'_> {
        self.github.state().closed.push(self.number);
        let mut step = self.action();
        step.payload["action"] = "closed".into();
        step
    }

    /// A `uses:` step of this action, on the pull request's latest push.
    pub(crate) fn action(&self) -> Step<'_> {
        Step::new(self)
    }

    /// A plain `run: parity run ARGS` step, which gives its exit code.
    pub(crate) fn parity_run(&self, args: &[&str]) -> i32 {
        self.parity(&[&["run"], args].concat())
    }

    pub(crate) fn parity(&self, args: &[&str]) -> i32 {
        let output = Command::new(PARITY).args(args).current_dir(&self.workspace).output();
        output.unwrap().status.code().unwrap()
    }
}
