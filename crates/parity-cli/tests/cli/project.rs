//! A throwaway project, and what running `parity` in it gave.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const SIDES: &str = "legacy: { command: ./legacy }\ncandidate: { command: ./candidate }\n";
pub(crate) const PARITY_LAYER: &str = "  - name: parity\n    scenarios: scenarios/\n";

pub(crate) struct Project {
    folder: TempDir,
}

impl Project {
    pub(crate) fn empty() -> Self {
        Self { folder: tempfile::Builder::new().prefix("project").tempdir().unwrap() }
    }

    /// Two shell scripts as the sides, and one case that compares everything.
    pub(crate) fn pair(legacy: &str, candidate: &str) -> Self {
        Self::empty().script("legacy", legacy).script("candidate", candidate).config("").case("")
    }

    /// Both sides do the same.
    pub(crate) fn twins(script: &str) -> Self {
        Self::pair(script, script)
    }

    /// Layers with no sides. `layers` is the list's YAML.
    pub(crate) fn layers(layers: &str) -> Self {
        Self::empty().file("parity.yaml", format!("layers:\n{layers}"))
    }

    /// The usual config, and more top-level keys.
    pub(crate) fn config(self, more: &str) -> Self {
        self.file("parity.yaml", format!("version: 1\n{SIDES}layers:\n{PARITY_LAYER}{more}\n"))
    }

    /// Lets the sides write in the project, where a test can see it.
    pub(crate) fn open_to_sides(self) -> Self {
        self.config("allow: { paths: . }")
    }

    /// The one case `t/only`, with these fields.
    pub(crate) fn case(self, fields: &str) -> Self {
        let fields: String = fields.lines().map(|line| format!("    {line}\n")).collect();
        self.cases(&format!("cases:\n  - name: only\n{fields}"))
    }

    pub(crate) fn cases(self, yaml: &str) -> Self {
        self.file("scenarios/t.yaml", yaml)
    }

    pub(crate) fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Its last line keeps it from being a mere copy of another.
    pub(crate) fn script(self, name: &str, body: &str) -> Self {
        let project = self.file(name, format!("#!/bin/sh\n{body}\n# {name}\n"));
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        project
    }

    pub(crate) fn root(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// What git prints for these arguments, whatever the user's own settings are.
    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
        let output = git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(self.root()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Makes the project a repository, with all its files in one commit.
    pub(crate) fn commit(&self) {
        for arguments in [&["init", "-q"][..], &["add", "."], &["commit", "-q", "-m", "All"]] {
            self.git(arguments);
        }
    }

    /// `parity` with these arguments, untouched by the CI that runs these tests.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_parity"));
        command.args(arguments).current_dir(self.root()).stdin(Stdio::null());
        command
            .env_remove("GITHUB_ACTIONS")
            .env_remove("GITHUB_EVENT_NAME")
            .env_remove("PARITY_LABELS")
            .env_remove("PARITY_APPROVERS")
            .env_remove("CLICOLOR_FORCE")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self) -> Run {
        self.run_with(&[])
    }

    pub(crate) fn run_with(&self, arguments: &[&str]) -> Run {
        self.finish(self.command(&["run", "--no-book"]).args(arguments))
    }

    pub(crate) fn finish(&self, command: &mut Command) -> Run {
        self.collect(command.output().unwrap())
    }

    pub(crate) fn collect(&self, output: Output) -> Run {
        let report = fs::read(self.path(".parity/report.json"))
            .map_or(Value::Null, |json| serde_json::from_slice(&json).unwrap());
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code(), stdout, stderr, report }
    }

    /// Waits for a program to write its process id to this file.
    pub(crate) fn await_pid(&self, name: &str) -> u32 {
        let read = || fs::read_to_string(self.path(name)).ok()?.trim().parse().ok();
        eventually(|| read().is_some());
        read().unwrap()
    }
}

pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) report: Value,
}

impl Run {
    /// For a run whose `--out` is this folder.
    pub(crate) fn with_report(self, folder: &Path) -> Self {
        Self {
            report: serde_json::from_slice(&fs::read(folder.join("report.json")).unwrap()).unwrap(),
            ..self
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the terminal shows this text. For wording, and for what no report or file records.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts the status of every case, in order.
    #[track_caller]
    pub(crate) fn cases_are(self, statuses: &[&str]) -> Self {
        assert_eq!(column(&self.report["cases"], "status"), statuses, "{}", self.stdout);
        self
    }

    #[track_caller]
    pub(crate) fn layers_are(self, statuses: &[&str]) -> Self {
        assert_eq!(column(&self.report["layers"], "status"), statuses, "{}", self.stdout);
        self
    }

    #[track_caller]
    pub(crate) fn matches(self) -> Self {
        self.exits(0).cases_are(&["matched"])
    }

    #[track_caller]
    pub(crate) fn errs(self, reason: &str) -> Self {
        self.exits(3).cases_are(&["error"]).has_reason(reason)
    }

    /// Asserts that the only case diverged with exactly these differences, as `describe` spells them.
    #[track_caller]
    pub(crate) fn differs(self, expected: &[&str]) -> Self {
        let run = self.exits(1).cases_are(&["diverged"]);
        assert_eq!(describe(&run.case()["differences"]), expected);
        run
    }

    /// Asserts that the report has this value at a JSON pointer, in which `*` stands for any item of a list.
    #[track_caller]
    pub(crate) fn reports(self, pointer: &str, expected: impl Serialize) -> Self {
        let expected = json!(expected);
        self.has(pointer, &format!("{expected}"), |found| *found == expected)
    }

    /// Asserts that a text at this pointer holds the fact: a name, a path or a few words that tell the cause.
    #[track_caller]
    pub(crate) fn mentions(self, pointer: &str, fact: &str) -> Self {
        self.has(pointer, fact, |found| holds(found, fact))
    }

    /// Asserts why a case is an error, or was skipped.
    #[track_caller]
    pub(crate) fn has_reason(self, fact: &str) -> Self {
        self.mentions("/cases/*/reason", fact)
    }

    #[track_caller]
    pub(crate) fn step_has_reason(self, fact: &str) -> Self {
        self.mentions("/layers/*/steps/*/reason", fact)
    }

    #[track_caller]
    pub(crate) fn warns(self, fact: &str) -> Self {
        self.mentions("/warnings/*", fact)
    }

    #[track_caller]
    pub(crate) fn hints(self, fact: &str) -> Self {
        self.mentions("/cases/*/hints/*", fact)
    }

    /// `subject` is `run`, or a kind and a name such as `case t/only`.
    #[track_caller]
    pub(crate) fn has_problem(self, subject: &str, fact: &str) -> Self {
        let (about, name) = subject.split_once(' ').unwrap_or((subject, ""));
        self.has("/problems/*", &format!("{subject}: {fact}"), |problem| {
            problem["about"] == about && problem["name"] == name && holds(&problem["message"], fact)
        })
    }

    /// Asserts a difference at this place, which is `TARGET` or `TARGET PATH`.
    #[track_caller]
    pub(crate) fn differs_in(self, place: &str) -> Self {
        let pointer = self.differences_pointer();
        self.has(pointer, place, |difference| is_at(difference, place))
    }

    /// Asserts a difference at this place whose note holds the fact.
    #[track_caller]
    pub(crate) fn notes(self, place: &str, fact: &str) -> Self {
        let pointer = self.differences_pointer();
        self.has(pointer, &format!("{place}: {fact}"), |difference| {
            is_at(difference, place) && holds(&difference["note"], fact)
        })
    }

    /// Asserts an error whose message or help holds the fact. The source line that it quotes does not count.
    #[track_caller]
    pub(crate) fn has_error(self, fact: &str) -> Self {
        assert!(self.errors().iter().any(|error| error.holds(fact)), "no {fact:?} in\n{}", self.stderr);
        self
    }

    /// The same, of an error at `FILE`, `FILE:LINE` or `FILE:LINE:COLUMN`.
    #[track_caller]
    pub(crate) fn has_error_at(self, place: &str, fact: &str) -> Self {
        let found = self.errors().iter().any(|error| error.is_at(place) && error.holds(fact));
        assert!(found, "no {fact:?} at {place} in\n{}", self.stderr);
        self
    }

    /// Bad input leaves no report, so its errors are read back from stderr.
    pub(crate) fn errors(&self) -> Vec<PrintedError<'_>> {
        let mut errors = Vec::new();
        for line in self.stderr.lines() {
            if let Some(message) = line.strip_prefix("error: ") {
                errors.push(PrintedError { message, place: "", help: "" });
            } else if let Some(error) = errors.last_mut() {
                error.place = line.trim_start().strip_prefix("--> ").unwrap_or(error.place);
                error.help = line.trim_start().strip_prefix("= help: ").unwrap_or(error.help);
            }
        }
        errors
    }

    pub(crate) fn case(&self) -> &Value {
        &self.report["cases"][0]
    }

    /// `parity diff` and `parity assert` report no cases.
    fn differences_pointer(&self) -> &'static str {
        if self.report["cases"].is_null() { "/differences/*" } else { "/cases/*/differences/*" }
    }

    #[track_caller]
    fn has(self, pointer: &str, wanted: &str, fits: impl Fn(&Value) -> bool) -> Self {
        let found = select(&self.report, pointer);
        let shown = || format!("{:#}\n{}{}", json!(found), self.stdout, self.stderr);
        assert!(found.iter().copied().any(fits), "no {wanted} at {pointer}, which has {}", shown());
        self
    }
}

pub(crate) struct PrintedError<'a> {
    pub(crate) message: &'a str,
    pub(crate) place: &'a str,
    pub(crate) help: &'a str,
}

impl PrintedError<'_> {
    pub(crate) fn is_at(&self, place: &str) -> bool {
        format!("/{}:", self.place).contains(&format!("/{place}:"))
    }

    pub(crate) fn holds(&self, fact: &str) -> bool {
        self.message.contains(fact) || self.help.contains(fact)
    }
}

fn select<'a>(value: &'a Value, pointer: &str) -> Vec<&'a Value> {
    let Some((list, rest)) = pointer.split_once("/*") else { return Vec::from_iter(value.pointer(pointer)) };
    let items = value.pointer(list).and_then(Value::as_array).into_iter().flatten();
    items.flat_map(|item| select(item, rest)).collect()
}

fn holds(text: &Value, fact: &str) -> bool {
    text.as_str().is_some_and(|text| text.contains(fact))
}

fn is_at(difference: &Value, place: &str) -> bool {
    match place.split_once(' ') {
        Some((target, path)) => difference["target"] == target && difference["path"] == path,
        None => difference["target"] == place,
    }
}

/// `TARGET PATH KIND: LEGACY | CANDIDATE`, with `-` for an absent value.
pub(crate) fn describe(differences: &Value) -> Vec<String> {
    let line = |difference: &Value| {
        let [target, path, kind, legacy, candidate] = ["target", "path", "kind", "legacy", "candidate"]
            .map(|key| difference[key].as_str().unwrap_or("-"));
        format!("{target} {path} {kind}: {legacy} | {candidate}")
    };
    differences.as_array().unwrap().iter().map(line).collect()
}

pub(crate) fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().expect("no report").iter().map(|row| row[key].as_str().unwrap()).collect()
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

pub(crate) fn is_running(pid: u32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

/// The limit only keeps a broken build from hanging the suite.
#[track_caller]
pub(crate) fn eventually(holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never came true");
        std::thread::sleep(Duration::from_millis(10));
    }
}
