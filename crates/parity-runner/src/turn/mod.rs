//! One side's turn in the sandbox: its setup, its program, and what they left.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::Path;

use parity_diff::{Replacements, Tree};
use parity_model::Side;
use parity_model::scenario::{Case, Ending, Expect, Source};

use super::Abort;
use super::sandbox::{Sandbox, Snapshot};
use crate::Context;
use crate::environment::{Changes, Roots};
use crate::excerpt::Log;
use crate::process::{Finished, Job, Launch, Role, Stopped, Stream, Warden};
use crate::produced::Produced;

/// The most that a program may print on each stream.
const MAX_STREAM_BYTES: usize = 32 << 20;

/// Two, so that a server which `setup` starts is not taken for the program's leftover.
pub(super) struct Wardens {
    setup: Warden,
    program: Warden,
}

impl Wardens {
    pub(super) fn new(context: &Context<'_>) -> Self {
        Self { setup: Warden::new(&context.environment), program: Warden::new(&context.environment) }
    }
}

/// All that one side produced.
pub(super) struct Capture {
    pub(super) finished: Finished,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
    pub(super) before: Snapshot,
    pub(super) after: Tree,
}

impl Capture {
    pub(super) fn produced(&self) -> Produced<'_> {
        Produced { run: Some((&self.finished, [&self.stdout, &self.stderr])), files: &self.after }
    }
}

/// What both sides of a case share.
pub(super) struct Turn<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) case: &'a Case,
    pub(super) sandbox: &'a Sandbox,
    pub(super) replacements: &'a Replacements,
}

impl Turn<'_> {
    pub(super) fn take(&self, name: &str, side: &Side, wardens: &mut Wardens) -> Result<Capture, Abort> {
        self.sandbox.create()?;
        let env = self.context.environment.for_sandbox(
            &self.case.env,
            self.sandbox.root(),
            &self.context.project.root,
        );
        let capture = self
            .set_up(name, &env, &mut wardens.setup)
            .and_then(|()| self.run(name, side, env, &mut wardens.program));
        if self.case.setup.is_some() {
            wardens.setup.clear();
        }
        let mut capture = capture?;
        let kept = self.sandbox.set_aside(name)?;
        if self.needs_files() {
            capture.after = kept.files()?;
        }
        Ok(capture)
    }

    fn set_up(&self, name: &str, env: &Changes, warden: &mut Warden) -> Result<(), Abort> {
        let Some(script) = &self.case.setup else { return Ok(()) };
        let bash = self
            .context
            .environment
            .tool("bash")
            .ok_or_else(|| Abort::Error("`setup` needs bash on PATH".to_owned()))?;
        // In a file, the script is not the input of the commands in it, and may be of any length.
        let file = self.sandbox.store_script(self.roots().expand(script).as_encoded_bytes())?;
        let launch = Launch {
            program: bash.into(),
            argv: vec!["bash".into(), file.clone().into()],
            env: env.clone(),
            cwd: self.sandbox.root().into(),
        };
        let mut log = Log::new(&self.context.scrubber);
        let job = Job {
            launch,
            stdin: &[],
            timeout: self.case.timeout,
            role: Role::Script,
            measures_memory: false,
        };
        let outcome = warden.run(job, self.context.cancel, &mut |_, bytes| {
            log.take(bytes, &mut |_| ());
            ControlFlow::Continue(())
        });
        let fault = match outcome.map(|finished| finished.ending) {
            Ok(Ending::Exited(0)) => return Ok(()),
            Ok(Ending::TimedOut) => format!("ran past the timeout of {:?}", self.case.timeout),
            Ok(ending) => format!("ended with {ending}"),
            Err(Stopped::Cancelled) => return Err(Abort::Cancelled),
            Err(stopped) => stopped.to_string(),
        };
        let output = log.finish(&mut |_| ()).replace(&*file.to_string_lossy(), "setup");
        Err(Abort::Error(format!("`setup` for {name} {fault}\n{output}").trim_end().to_owned()))
    }

    fn run(&self, name: &str, side: &Side, env: Changes, warden: &mut Warden) -> Result<Capture, Abort> {
        let cwd = self.sandbox.make_folder(&self.case.cwd)?.ok_or_else(|| {
            Abort::Error(format!(
                "`cwd` is `{}`, where a link leads outside the sandbox",
                self.case.cwd.display()
            ))
        })?;
        let before = if self.needs_files() {
            self.sandbox
                .snapshot(self.case.targets.iter().any(|target| target.source == Source::OtherFiles))?
        } else {
            Snapshot::default()
        };
        let command = side.command.iter().map(|word| self.command_word(word));
        let argv: Vec<OsString> =
            command.chain(self.case.argv.iter().map(|word| self.roots().expand(word))).collect();
        let not_started = |cause: &str| self.not_started(name, &side.command[0], cause);
        let program = self
            .context
            .environment
            .find_program(&argv[0], &env, &cwd)
            .ok_or_else(|| not_started("it is not on PATH"))?;
        let measures_memory = self.case.sources().any(|source| *source == Source::PeakMemory)
            || self.expects(|expect| expect.peak_memory.is_some());
        let launch = Launch { program: program.into(), argv, env, cwd: cwd.into() };
        let job = Job {
            launch,
            stdin: self.case.stdin.as_bytes(),
            timeout: self.case.timeout,
            role: Role::Program,
            measures_memory,
        };
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let outcome = warden.run(job, self.context.cancel, &mut |stream, bytes| {
            let kept = if stream == Stream::Stdout { &mut stdout } else { &mut stderr };
            if kept.len() + bytes.len() > MAX_STREAM_BYTES {
                return ControlFlow::Break(());
            }
            kept.extend_from_slice(bytes);
            ControlFlow::Continue(())
        });
        let finished = outcome.map_err(|stopped| match stopped {
            Stopped::Cancelled => Abort::Cancelled,
            Stopped::NotStarted(cause) => not_started(&cause),
            Stopped::Refused => Abort::Error(format!(
                "{name} printed more than the limit of {} MiB on one stream, and was stopped; have it write a file instead",
                MAX_STREAM_BYTES >> 20
            )),
            Stopped::Lost(_) => Abort::Error(format!("{name} {stopped}")),
        })?;
        Ok(Capture { finished, stdout, stderr, before, after: Tree::default() })
    }

    /// The program starts in the sandbox, so a relative word must be anchored to the project.
    fn command_word(&self, word: &str) -> OsString {
        let expanded = self.roots().expand(word);
        if word.starts_with("./") || word.starts_with("../") {
            let relative = Path::new(&expanded);
            self.context.project.root.join(relative.strip_prefix(".").unwrap_or(relative)).into()
        } else {
            expanded
        }
    }

    fn not_started(&self, name: &str, program: &str, cause: &str) -> Abort {
        let in_project = self.context.project.root.join(program).is_file();
        let hint = match (in_project, program.starts_with(['.', '/'])) {
            (true, false) => format!("; write `./{program}` for the file in the project"),
            (true, true) => "; check its executable bit and its `#!` line".to_owned(),
            (false, _) => "; install or build it first".to_owned(),
        };
        Abort::Error(format!("{name}'s program `{program}` could not start: {cause}{hint}"))
    }

    fn needs_files(&self) -> bool {
        self.case.sources().any(|source| matches!(source, Source::Path { .. } | Source::OtherFiles))
            || self.expects(Expect::names_files)
    }

    fn expects(&self, wanted: impl Fn(&Expect) -> bool) -> bool {
        wanted(&self.case.expect.legacy) || wanted(&self.case.expect.candidate)
    }

    fn roots(&self) -> Roots<'_> {
        Roots { sandbox: Some(self.sandbox.root()), project: &self.context.project.root }
    }
}
