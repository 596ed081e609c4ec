//! Writes the shell commands with which a person can run one side of a case without parity.

mod files;
mod words;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use parity_config::Env;
use parity_config::scenario::Run;
use parity_config::scenario::http::{BY_HAND_PORT, HttpStep, Value};
use parity_diff::Replacements;
use parity_report::{ByHand, Which};

use self::files::Files;
use self::words::{Words, is_identifier, variable};
use super::CaseRun;
use super::jvm::JvmOptions;
use crate::environment::{JVM_OPTIONS, Roots, expand};
use crate::side::{Prepared, command_words};

/// A report holds two scripts for each case that diverged.
const MAX_SCRIPT_BYTES: usize = 128 << 10;

impl CaseRun<'_> {
    /// `None` when the side has no command, as when frozen results stand in for it.
    pub(crate) fn by_hand(&self, which: Which) -> Option<ByHand> {
        if self.case.runs.iter().any(|run| self.written_command(which, run).is_empty()) {
            return None;
        }
        // The two programs then need two roots.
        if self.case.is_crossed()
            && which == Which::Candidate
            && self.session.sides.iter().any(|it| it.side.git_ref.is_some())
        {
            return None;
        }
        let (sandbox, project) = (variable("SANDBOX_ROOT"), variable("PROJECT_ROOT"));
        let writer = ScriptWriter {
            case_run: self,
            side: &self.session.sides[which],
            words: Words(&self.session.context.scrubber),
            roots: Roots { sandbox: Some(Path::new(&sandbox)), project: Path::new(&project) },
        };
        let mut script = writer.script();
        if self.case.has_http() {
            script.iter_mut().for_each(|line| *line = line.replace("${PORT}", &BY_HAND_PORT.to_string()));
            script.insert(0, format!("export PORT={BY_HAND_PORT}"));
        }
        if script.iter().map(String::len).sum::<usize>() > MAX_SCRIPT_BYTES {
            let note = "The case spells out more input than a report keeps. Move the input to a file, and name that with `file:`.";
            return Some(ByHand { script: Vec::new(), notes: vec![note.to_owned()] });
        }
        Some(ByHand { notes: writer.notes(&script), script })
    }
}

struct ScriptWriter<'a> {
    case_run: &'a CaseRun<'a>,
    side: &'a Prepared<'a>,
    words: Words<'a>,
    /// These mark the places of the shell's variables.
    roots: Roots<'a>,
}

impl ScriptWriter<'_> {
    fn script(&self) -> Vec<String> {
        let case = self.case_run.case;
        let checkout = "HEAD_ROOT=$PROJECT_ROOT PROJECT_ROOT=\"${CHECKOUT:?set it to the built checkout}\"";
        let mut lines = Vec::from_iter(self.side.side.git_ref.as_ref().map(|_| checkout.to_owned()));
        lines.push("umask 022; mkdir home tmp; unset XDG_{CACHE,CONFIG,DATA,STATE}_HOME".to_owned());
        lines.extend(self.files().lay(&case.files));
        let runs = case.runs.iter().enumerate();
        let mut parts: Vec<_> = runs
            .map(|(index, run)| self.for_program_of(run).run(run, case.setup.as_ref().filter(|_| index == 0)))
            .collect();
        if parts.len() == 1 && case.teardown.is_none() {
            return [lines, parts.remove(0)].concat();
        }
        // A subshell keeps each run's variables and folder from the next.
        for part in parts {
            lines.push("(".to_owned());
            lines.extend(part.iter().map(|line| format!("  {line}")));
            lines.push(")".to_owned());
        }
        if let Some(teardown) = &case.teardown {
            let teardown = format!("({}; {})", self.export(&case.runs[0]), self.hook(teardown));
            lines.extend(["ended=$?".to_owned(), teardown, "exit $ended".to_owned()]);
        }
        lines
    }

    fn for_program_of(&self, run: &Run) -> Self {
        let side = &self.case_run.session.sides[run.program_of(self.side.which)];
        Self { side, words: Words(self.words.0), ..*self }
    }

    /// Its last line starts the program.
    fn run(&self, run: &Run, setup_of_case: Option<&String>) -> Vec<String> {
        let hooks = setup_of_case.into_iter().chain(&run.setup).map(|script| self.hook(script));
        let mut lines: Vec<_> = match self.side.image {
            // Docker's client needs the user's own variables.
            Some(_) => hooks.map(|hook| format!("({}; {hook}) || exit", self.export(run))).collect(),
            None => [self.export(run)].into_iter().chain(hooks.map(|hook| hook + " || exit")).collect(),
        };
        let cwd = &self.case_run.case.cwd;
        if !cwd.as_os_str().is_empty() {
            lines.push(format!("command -p mkdir -p {0} && cd {0} || exit", self.words.path(cwd)));
        }
        let mut command = self.command(run);
        if let Some(pipeline) = &run.pipeline {
            let shell = if self.side.image.is_some() { "/bin/sh" } else { "/usr/bin/env bash" };
            // It lies beside the sandbox, where the program does not see it.
            lines.push(r#"export PROGRAM="$(command -p mktemp "$SANDBOX_ROOT".XXXXXX)""#.to_owned());
            lines.push(r#"command -p chmod +x "$PROGRAM""#.to_owned());
            lines.push(format!(
                "{{ echo '#!{shell}'; printf '%q ' exec {}; echo '\"$@\"'; }} >\"$PROGRAM\"",
                command.join(" ")
            ));
            let bash = match self.side.image {
                Some(_) => ["sh", "-c", crate::docker::SHELL, "sh"],
                None => ["bash", "-o", "pipefail", "-c"],
            };
            command = bash.map(|word| self.words.literal(word)).into();
            command.push(self.words.expanded(self.roots.expand(pipeline)));
        }
        let command = match &self.side.side.image {
            Some(image) => self.in_container(run, image, &command),
            None => self.on_this_machine(run, &command),
        };
        if run.is_http() {
            return [lines, self.requests(run, &command)].concat();
        }
        lines.push(match run.terminal {
            Some(_) => command,
            None if run.stdin.is_empty() => command + " </dev/null",
            None => format!("{} | {command}", self.files().print(&run.stdin)),
        });
        lines
    }

    /// `server` is the command that starts it.
    fn requests(&self, run: &Run, server: &str) -> Vec<String> {
        let start = [
            format!("{server} </dev/null & server=$!"),
            "until (: <>/dev/tcp/127.0.0.1/$PORT) 2>/dev/null; do kill -0 $server || exit; sleep 0.1; done"
                .to_owned(),
        ];
        let (env, stop) = (&run.sides[self.side.which].env, "kill $server; wait $server".to_owned());
        let step = |step: &HttpStep| match step.request() {
            Some(request) => {
                let curl =
                    request.filled(&mut |name| env.get(name).map(|it| Value::of_text(it))).curl(env.values());
                vec![self.case_run.session.context.scrubber.text(curl.as_bytes())]
            }
            None => [std::slice::from_ref(&stop), &start].concat(),
        };
        [start.to_vec(), run.http.iter().flat_map(step).collect(), vec![stop.clone()]].concat()
    }

    fn command(&self, run: &Run) -> Vec<String> {
        let (which, side) = (self.side.which, self.side.side);
        let argv0 = side.argv0.iter().filter(|_| run.sides[which].command.is_none() && side.image.is_none());
        let name = argv0.flat_map(|name| ["-a".into(), self.roots.expand(name)]);
        let program = command_words(self.case_run.written_command(which, run), self.roots);
        let argv = run.sides[which].argv.iter().map(|word| self.roots.expand(word));
        name.chain(program).chain(argv).map(|word| self.words.expanded(word)).collect()
    }

    /// `exec` keeps the shell from running an alias or a built-in command of the same name.
    fn on_this_machine(&self, run: &Run, command: &[String]) -> String {
        // `export` refuses a name such as `log.level`.
        let variables = self.variables(run, None).into_iter().filter(|(name, _)| !is_identifier(name));
        let odd: String = variables.map(|(_, assignment)| assignment + " ").collect();
        format!("exec {}{odd}{}", if odd.is_empty() { "" } else { "env -- " }, command.join(" "))
    }

    fn in_container(&self, run: &Run, image: &str, command: &[String]) -> String {
        let network =
            if self.case_run.has_own_network(self.side.which) && !run.is_http() { "none" } else { "host" };
        let mut words = vec![format!(
            "docker run --rm --init --network {network} --user \"$(id -u):$(id -g)\" -w \"$PWD\" \
             -v \"$PROJECT_ROOT:$PROJECT_ROOT:ro\" -v \"$SANDBOX_ROOT:$SANDBOX_ROOT\" -e PROJECT_ROOT -e SANDBOX_ROOT"
        )];
        words.extend((!run.stdin.is_empty()).then(|| "-i".to_owned()));
        words.extend(run.is_http().then(|| "-e PORT".to_owned()));
        words.extend(run.terminal.map(|_| "-it".to_owned()));
        words.extend(run.pipeline.as_ref().map(|_| "-v \"$PROGRAM:$PROGRAM:ro\" -e PROGRAM".to_owned()));
        let variables = self.variables(run, self.side.image.as_ref());
        words.extend(variables.values().map(|assignment| format!("-e {assignment}")));
        words.push(format!("--entrypoint {} {}", command[0], self.words.literal(image)));
        [&words, &command[1..]].concat().join(" ")
    }

    fn hook(&self, script: &str) -> String {
        format!("bash -c {} </dev/null >&2", self.words.expanded(self.roots.expand(script)))
    }

    /// In one command, each `${NAME}` still has the value that it had before.
    fn export(&self, run: &Run) -> String {
        let variables = self.variables(run, None).into_iter().filter(|(name, _)| is_identifier(name));
        let assignments: Vec<_> = variables.map(|(_, assignment)| assignment).collect();
        format!("export {}", assignments.join(" "))
    }

    fn variables(&self, run: &Run, image: Option<&crate::side::Image>) -> BTreeMap<String, String> {
        let environment = image.map_or(&self.case_run.session.context.environment, |it| &it.environment);
        let sandbox = self.roots.sandbox.unwrap_or(self.roots.project);
        let mut changes = environment.for_sandbox(&Env::new(), sandbox, self.roots.project);
        changes.retain(|name, _| !["SANDBOX_ROOT", "PROJECT_ROOT"].contains(&name.as_str()));
        // Those of toolchains lie in the home of whoever pastes this.
        for value in changes.values_mut().flatten() {
            if let Some(rest) = environment.get("HOME").and_then(|it| Path::new(value).strip_prefix(it).ok())
            {
                *value = Path::new(&variable("HOME")).join(rest).into();
            }
        }
        let value_of = |name: &str| match name {
            "PATH" if image.is_some() => environment.get(name).map(OsString::from),
            _ => Some(variable(name)),
        };
        let written = self.case_run.written_env(self.side.which, run);
        changes.extend(written.iter().map(|(name, value)| (name.clone(), Some(expand(value, value_of)))));
        let command = self.case_run.written_command(self.side.which, run);
        if command.iter().any(|word| Path::new(word).ends_with("java")) || written.contains_key(JVM_OPTIONS) {
            JvmOptions::of(&changes).add_to(&mut changes, None);
        }
        let assign =
            |name: &str, value| format!("{}={}", self.words.literal(name), self.words.expanded(value));
        changes.into_iter().filter_map(|(name, value)| Some((name.clone(), assign(&name, value?)))).collect()
    }

    fn files(&self) -> Files<'_> {
        let variable = if self.side.side.git_ref.is_some() { "HEAD_ROOT" } else { "PROJECT_ROOT" };
        let project = (&*self.case_run.session.context.project.root, variable);
        Files { words: self.words, roots: self.roots, project }
    }

    /// What parity does for the side, and the script does not.
    fn notes(&self, script: &[String]) -> Vec<String> {
        let (side, runs) = (self.side.side, &self.case_run.case.runs);
        let checkout = side.git_ref.as_ref().map(|name| {
            format!("This side is built from the git ref `{name}`. Check that out, build it, and set CHECKOUT to the project's folder in it.")
        });
        let others = [
            (side.before.is_some(), "Run this side's `before` script first."),
            (
                self.case_run.case.call.as_ref().is_some_and(|call| call.index > 0),
                "This makes the call alone. In the run, the same process had answered the calls above it in the file.",
            ),
            (
                runs.iter().flat_map(Run::requests).any(|request| !request.save.is_empty()),
                "Put what an earlier response gave in the place of each saved `${…}`.",
            ),
            (!side.hide.is_empty(), "The programs under `hide` are not hidden."),
            (
                self.case_run.services.ports().next().is_some(),
                "No recording answers its requests, so they go to the real services unless you set their variables.",
            ),
            (
                !self.case_run.case.databases.is_empty(),
                "Make each database from its seed first, and set its variables.",
            ),
            (runs.iter().any(|run| !run.cues.is_empty()), "Do what `during` says yourself."),
            (
                script.iter().any(|line| line.contains(Replacements::SECRET)),
                "Put the real text in the place of each `<secret:…>`.",
            ),
        ];
        let others = others.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned());
        checkout.into_iter().chain(others).collect()
    }
}
