//! One `uses:` step: the variables that the runner gives it, and what the runner reads back.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::job::{Job, PARITY, repository_root};
use crate::stand_in::{REPOSITORY, TOKEN};

static RUN_ID: AtomicU64 = AtomicU64::new(1000);

pub(crate) fn action_yml() -> Value {
    serde_saphyr::from_str(&fs::read_to_string(repository_root().join("action.yml")).unwrap()).unwrap()
}

pub(crate) struct Step<'a> {
    pub(crate) job: &'a Job,
    pub(crate) variables: BTreeMap<String, String>,
    pub(crate) payload: Value,
}

impl<'a> Step<'a> {
    pub(crate) fn new(job: &'a Job) -> Self {
        let id = RUN_ID.fetch_add(1, Ordering::Relaxed);
        let path = |path: PathBuf| path.to_str().unwrap().to_owned();
        let command_file = |kind: &str| path(job.temp.join(format!("_runner_file_commands/{kind}_{id}")));
        let variables = [
            ("ACTIONS_RUNTIME_TOKEN", "runtime-token-of-the-tests".to_owned()),
            ("CI", "true".to_owned()),
            ("GITHUB_ACTIONS", "true".to_owned()),
            ("GITHUB_API_URL", job.github.api_url()),
            ("GITHUB_ENV", command_file("set_env")),
            ("GITHUB_EVENT_NAME", "pull_request".to_owned()),
            ("GITHUB_EVENT_PATH", path(job.temp.join(format!("_github_workflow/event_{id}.json")))),
            ("GITHUB_OUTPUT", command_file("set_output")),
            ("GITHUB_PATH", command_file("add_path")),
            ("GITHUB_REF", format!("refs/pull/{}/merge", job.number)),
            ("GITHUB_REPOSITORY", REPOSITORY.to_owned()),
            ("GITHUB_RUN_ID", id.to_string()),
            ("GITHUB_SERVER_URL", job.github.url.clone()),
            ("GITHUB_SHA", job.merge.clone()),
            ("GITHUB_STATE", command_file("save_state")),
            ("GITHUB_STEP_SUMMARY", command_file("step_summary")),
            ("GITHUB_WORKSPACE", path(job.workspace.clone())),
            ("HOME", path(job.temp.join("_github_home"))),
            ("RUNNER_TEMP", path(job.temp.clone())),
            ("RUNNER_WORKSPACE", path(job.workspace.parent().unwrap().to_owned())),
        ];
        let variables = variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let mut step = Self { job, variables, payload: job.payload() };
        for (name, input) in action_yml()["inputs"].as_object().unwrap() {
            step = step.with(name, &input["default"].as_str().unwrap().replace("${{ github.token }}", TOKEN));
        }
        step
    }

    pub(crate) fn with(self, input: &str, value: &str) -> Self {
        assert!(action_yml()["inputs"].get(input).is_some(), "action.yml does not declare `{input}`");
        self.env(&format!("INPUT_{}", input.to_uppercase()), value)
    }

    pub(crate) fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.insert(name.to_owned(), value.to_owned());
        self
    }

    pub(crate) fn on(self, event: &str, payload: Value) -> Self {
        Self { payload, ..self.env("GITHUB_EVENT_NAME", event) }
    }

    pub(crate) fn run(self) -> Ended {
        self.spawn().wait()
    }

    /// Starts the binary itself, with no container around it.
    pub(crate) fn spawn(self) -> Running {
        let mut command = Command::new(PARITY);
        command
            .arg("action")
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .envs(&self.variables);
        self.start(command)
    }

    pub(crate) fn start(self, mut command: Command) -> Running {
        fs::write(&self.variables["GITHUB_EVENT_PATH"], self.payload.to_string()).unwrap();
        for name in ["GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY"] {
            File::create(&self.variables[name]).unwrap();
        }
        let log = tempfile::NamedTempFile::new().unwrap();
        let stream = || log.as_file().try_clone().unwrap();
        command.current_dir(&self.job.workspace).stdin(Stdio::null()).stdout(stream()).stderr(stream());
        Running { child: command.spawn().unwrap(), log, variables: self.variables }
    }
}

pub(crate) struct Running {
    child: Child,
    log: tempfile::NamedTempFile,
    variables: BTreeMap<String, String>,
}

impl Running {
    /// Cancels the job as the runner does, which allows the step ten seconds.
    pub(crate) fn cancel(self) -> Ended {
        let started = Instant::now();
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        let ended = self.wait();
        assert!(started.elapsed() < Duration::from_secs(10), "took {:?}\n{}", started.elapsed(), ended.log);
        ended
    }

    pub(crate) fn wait(mut self) -> Ended {
        let code = self.child.wait().unwrap().code();
        let read = |name: &str| fs::read_to_string(&self.variables[name]).unwrap();
        let output =
            |line: &str| line.split_once('=').map(|(name, value)| (name.into(), value.into())).unwrap();
        let ended = Ended {
            code,
            log: String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()).into_owned(),
            outputs: read("GITHUB_OUTPUT").lines().map(output).collect(),
            summary: read("GITHUB_STEP_SUMMARY"),
            path: read("GITHUB_PATH").lines().map(PathBuf::from).collect(),
        };
        assert!(!format!("{ended:?}").contains(TOKEN), "the token shows in {ended:?}");
        ended
    }
}

#[derive(Debug)]
pub(crate) struct Ended {
    code: Option<i32>,
    pub(crate) log: String,
    pub(crate) outputs: BTreeMap<String, String>,
    pub(crate) summary: String,
    /// What the step added to `PATH`.
    pub(crate) path: Vec<PathBuf>,
}

impl Ended {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.log);
        self
    }

    /// The lines that the runner obeys, other than those that switch its parsing off and on.
    pub(crate) fn commands(&self) -> Vec<&str> {
        let mut resume = None;
        let mut commands = Vec::new();
        for line in self.log.split(['\n', '\r']).map(str::trim) {
            match (&resume, line.strip_prefix("::stop-commands::")) {
                (Some(token), _) if line == token => resume = None,
                (None, Some(token)) => resume = Some(format!("::{token}::")),
                (None, None) if line.starts_with("::") || line.contains("##[") => commands.push(line),
                _ => {}
            }
        }
        commands
    }

    /// The commands that are about the step itself, and those that are about a line of a file.
    pub(crate) fn remarks_and_annotations(&self) -> (Vec<&str>, Vec<&str>) {
        self.commands().into_iter().partition(|line| !line.starts_with("::error file="))
    }

    /// The step's one remark, which must have that level and hold each phrase.
    #[track_caller]
    pub(crate) fn says(&self, level: &str, phrases: &[&str]) {
        let (commands, _) = self.remarks_and_annotations();
        let fits = |line: &str| {
            line.starts_with(&format!("::{level}")) && phrases.iter().all(|text| line.contains(text))
        };
        assert!(
            matches!(commands[..], [line] if fits(line)),
            "wanted one {level} with {phrases:?} in\n{}",
            self.log
        );
    }

    #[track_caller]
    pub(crate) fn is_quiet(&self) {
        assert!(self.commands().is_empty(), "{}", self.log);
    }
}

#[track_caller]
pub(crate) fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "wanted {phrase:?} in\n{text}");
}
