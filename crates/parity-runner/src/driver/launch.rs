//! Works out how one run of one side is started: its words, its variables and its confinement.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use parity_config::Env;
use parity_config::scenario::Run;
use parity_confine::{Abilities, Policy};
use parity_report::Which;

use super::container::Container;
use super::jvm::JvmOptions;
use super::{Abort, CaseRun, Worker};
use crate::environment::{Changes, JVM_OPTIONS, is_program};
use crate::process::{self, Launch};
use crate::side::{LegacyFiles, command_words};

/// A file beside the sandbox root, to which `$PROGRAM` adds a line when it starts.
const STARTED: &str = "started";
const USUAL_TERMINAL: &str = "xterm-256color";

/// One run of one side, with everything expanded.
pub(super) struct Command {
    /// Beginning with the program.
    pub(super) words: Vec<OsString>,
    pub(super) env: Changes,
    pub(super) cwd: PathBuf,
}

impl<'a> CaseRun<'a> {
    pub(super) fn launch(
        &self,
        which: Which,
        run: &Run,
        worker: &Worker<'_>,
        ports: &[u16],
    ) -> Result<(Launch, Option<Container<'a>>, JvmOptions), Abort> {
        let (context, prepared) = (self.session.context, &self.session.sides[which]);
        let written = self.written_command(which, run);
        if written.is_empty() {
            return Err(format!("there is no `{}` command to run", which.key()).into());
        }
        let written: Vec<_> = written.iter().map(|word| self.with_port(which, word)).collect();
        let command = command_words(&written, self.roots(which)).into_iter();
        let mut written_env = self.env_with_port(which, run);
        if run.terminal.is_some() {
            written_env.entry("TERM".to_owned()).or_insert_with(|| USUAL_TERMINAL.to_owned());
        }
        let environment = prepared.image.as_ref().map_or(&context.environment, |image| &image.environment);
        let mut command = Command {
            words: command
                .chain(
                    run.sides[which]
                        .argv
                        .iter()
                        .map(|word| self.roots(which).expand(&self.with_port(which, word))),
                )
                .collect(),
            env: environment.for_sandbox(&written_env, self.root_of(which), &prepared.root),
            cwd: self.cwd(&worker.sandbox)?,
        };
        self.name_endpoints(which, &mut command.env);
        let jvm = JvmOptions::of(&command.env);
        jvm.add_to(&mut command.env, environment.get(JVM_OPTIONS));
        if let Some(instrumentation) = context.instrumentation {
            instrumentation.apply(&self.case.id, (&mut command.words, &mut command.env), environment)?;
        }
        // These would speak of the user's own terminal.
        for name in
            ["COLUMNS", "LINES"].into_iter().filter(|_| run.terminal.is_some() && prepared.image.is_none())
        {
            command.env.entry(name.to_owned()).or_default();
        }
        match &prepared.image {
            Some(image) => {
                let ports = &[ports, &self.databases.ports(which)].concat()[..];
                let listeners = Some(ports).filter(|ports| !ports.is_empty() && self.has_own_network(which));
                let container = Container::new(context.docker()?, listeners, &worker.sandbox)?;
                Ok((
                    self.in_container(&container, (which, &image.id), run, command, worker)?,
                    Some(container),
                    jvm,
                ))
            }
            None => Ok((self.on_this_machine(which, run, command, worker)?, None, jvm)),
        }
    }

    fn on_this_machine(
        &self,
        which: Which,
        run: &Run,
        mut command: Command,
        worker: &Worker<'_>,
    ) -> Result<Launch, Abort> {
        let (environment, prepared) = (&self.session.context.environment, &self.session.sides[which]);
        if let Some(path) =
            prepared.hidden.search_path(environment.search_path(&command.env), worker.scratch)?
        {
            command.env.insert("PATH".to_owned(), Some(path));
        }
        let not_started = |cause: &str| self.not_started(which, run, cause);
        let mut program = environment
            .find_program(&command.words[0], &command.env, &command.cwd)
            .ok_or_else(|| not_started("it is not on PATH"))?;
        // Between parity and the program stands another, which would report this as the program's own failure.
        if (run.pipeline.is_some() || run.terminal.is_some()) && !is_program(&program) {
            return Err(not_started(if program.exists() {
                "Permission denied"
            } else {
                "No such file or directory"
            }));
        }
        if let Some(name) = prepared.side.argv0.as_ref()
            && run.sides[which].command.is_none()
        {
            command.words[0] = self.roots(which).expand(name);
        }
        if let Some(pipeline) = &run.pipeline {
            let bash = self.bash("pipeline")?;
            let words =
                [&["-a".into(), command.words[0].clone(), program.into()], &command.words[1..]].concat();
            self.export_program(&bash, &words, &mut command.env, worker)?;
            command.words =
                ["bash", "--noprofile", "--norc", "-o", "pipefail", "-c", "--"].map(Into::into).into();
            command.words.push(self.roots(which).expand(pipeline));
            program = bash;
        }
        let confinement = self.policy(which, run, worker)?;
        Ok(Launch {
            program: program.into(),
            argv: command.words,
            env: command.env,
            cwd: command.cwd.into(),
            confinement,
        })
    }

    /// Sets `PROGRAM` to a script that becomes these words, so that it works quoted, and after `xargs` or `timeout`.
    pub(super) fn export_program(
        &self,
        shell: &Path,
        words: &[OsString],
        env: &mut Changes,
        worker: &Worker<'_>,
    ) -> Result<(), Abort> {
        let words = shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()))
            .map_err(|error| error.to_string())?;
        let mark = worker.sandbox.store_script(STARTED, b"")?;
        let mark = shlex::bytes::try_quote(mark.as_os_str().as_bytes()).map_err(|error| error.to_string())?;
        let script =
            [b"#!", shell.as_os_str().as_bytes(), b"\necho >>", &mark, b"\nexec ", &words, b" \"$@\"\n"]
                .concat();
        env.insert("PROGRAM".to_owned(), Some(worker.sandbox.store_script("program", &script)?.into()));
        process::await_spawns();
        Ok(())
    }

    fn policy(
        &self,
        which: Which,
        run: &Run,
        worker: &Worker<'_>,
    ) -> Result<Option<(Abilities, Policy)>, Abort> {
        let abilities = self.session.abilities();
        if abilities == Abilities::default() {
            return Ok(None);
        }
        let LegacyFiles { forbidden, readable } = self.forbidden_to(which, run);
        let policy = Policy {
            forbidden: forbidden.into_iter().map(Into::into).collect(),
            readable: readable.into_iter().map(Into::into).collect(),
            writable: self.writable(run, worker)?.into_iter().map(Into::into).collect(),
            any_network: self.case.options.allow.network,
            ports: self
                .case
                .options
                .allow
                .ports
                .iter()
                .copied()
                .chain(self.services.ports())
                .chain(self.databases.ports(which))
                .collect(),
            hosts: self.session.hosts.iter().copied().chain(worker.scripts.pid()).collect(),
            keeps_file_access: self.session.needs_file_access(which, &self.case.options.allow),
            // What a varied input names is nobody's intention, so only a script of the case can share with it.
            shares_since: (self.limits.is_none() || worker.has_run_scripts).then_some(self.session.began),
            removes_shared_files: self.limits.is_some(),
        };
        Ok(Some((abilities, policy)))
    }

    pub(super) fn forbidden_to(&self, which: Which, run: &Run) -> LegacyFiles {
        match which {
            Which::Legacy => LegacyFiles::default(),
            Which::Candidate => self.session.legacy_files(self.case, run),
        }
    }

    /// Whether the latest pipeline has started the program.
    pub(super) fn has_started(&self, worker: &Worker<'_>) -> bool {
        worker.sandbox.folder().join(STARTED).metadata().is_ok_and(|mark| mark.len() > 0)
    }

    /// The sandbox, the paths that the case allows, and a pipeline's mark.
    pub(super) fn writable(&self, run: &Run, worker: &Worker<'_>) -> Result<Vec<PathBuf>, Abort> {
        let allowed = self
            .case
            .options
            .allow
            .paths
            .iter()
            .map(|written| self.session.allowed_path(written, Some(worker.sandbox.root())));
        let mark = run.pipeline.as_ref().map(|_| worker.sandbox.folder().join(STARTED));
        Ok([worker.sandbox.root().to_owned()]
            .into_iter()
            .chain(mark)
            .map(Ok)
            .chain(allowed)
            .collect::<Result<_, _>>()?)
    }

    pub(super) fn written_env(&self, which: Which, run: &Run) -> Env {
        self.session.sides[which]
            .side
            .env
            .iter()
            .chain(run.sides[which].env.iter().filter(|(name, _)| !self.withholds(which, run, name)))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }

    /// With `PORT`, in a case with a server.
    pub(super) fn env_with_port(&self, which: Which, run: &Run) -> Env {
        let mut env = self.written_env(which, run);
        env.extend(self.case.has_http().then(|| ("PORT".to_owned(), "${PORT}".to_owned())));
        env.values_mut().for_each(|value| *value = self.with_port(which, value));
        env
    }

    pub(crate) fn written_command<'r>(&self, which: Which, run: &'r Run) -> &'r [String]
    where
        'a: 'r,
    {
        run.sides[which].command.as_ref().unwrap_or(self.session.sides[which].side.command_for(run))
    }

    pub(super) fn not_started(&self, which: Which, run: &Run, cause: &str) -> Abort {
        let (prepared, program) = (&self.session.sides[which], &self.written_command(which, run)[0]);
        let hint = match (prepared.root.join(program).is_file(), program.starts_with(['.', '/'])) {
            (true, false) => format!("; write `./{program}` for the file in the project"),
            (true, true) => "; check its executable bit and its `#!` line".to_owned(),
            (false, false) if !prepared.side.hide.is_empty() => {
                "; install it, or check that `hide` does not name it".to_owned()
            }
            (false, true) => "; install or build it first".to_owned(),
            (false, false) => format!("; {}", parity_gate::toolchain::way_out(self.sides[which].place)),
        };
        Abort::Error(format!("{}'s program `{program}` could not start: {cause}{hint}", which.key()))
    }
}
