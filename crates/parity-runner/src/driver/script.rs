//! Runs a case's own scripts: `setup`, `teardown` and the commands of its cues. They are not confined.

use std::ops::ControlFlow;

use parity_config::scenario::Ending;
use parity_report::Which;

use super::{Abort, CaseRun, Worker};
use crate::Cancel;
use crate::environment::Changes;
use crate::excerpt::Log;
use crate::process::{Job, JobKind, Launch, Stopped, Supervisor};
use crate::sandbox::Sandbox;

/// A script by its name in the case, and its text.
pub(super) type Script<'s> = (&'s str, &'s str);

impl CaseRun<'_> {
    /// Runs a script that must succeed.
    pub(super) fn hook(
        &self,
        script: Script<'_>,
        which: Which,
        worker: &mut Worker<'_>,
        cancel: &Cancel,
    ) -> Result<(), Abort> {
        worker.has_run_scripts = true;
        let mut log = Log::new(&self.session.context.scrubber);
        let env = self.script_env(which);
        let outcome = self.run_script(
            script,
            which,
            env,
            (&worker.sandbox, &mut worker.scripts),
            cancel,
            &mut |bytes| {
                log.take(bytes, &mut |_| ());
                ControlFlow::Continue(())
            },
        );
        let fault = match outcome? {
            Ok(Ending::Exited(0)) => return Ok(()),
            Ok(Ending::TimedOut) => format!("ran past the timeout of {:?}", self.case.timeout),
            Ok(ending) => format!("ended with {ending}"),
            Err(stopped) => stopped.to_string(),
        };
        let name = script.0;
        let output =
            log.finish(&mut |_| ()).replace(&*worker.sandbox.folder().join(name).to_string_lossy(), name);
        Err(Abort::Error(format!("`{name}` for {} {fault}\n{output}", which.key()).trim_end().to_owned()))
    }

    /// Scripts run on this machine, with the variables of the side's first run, and nothing hidden.
    pub(super) fn script_env(&self, which: Which) -> Changes {
        let context = self.session.context;
        let mut env = context.environment.for_sandbox(
            &self.env_with_port(which, &self.case.runs[0]),
            self.root_of(which),
            &self.session.sides[which].root,
        );
        self.name_endpoints(which, &mut env);
        env
    }

    pub(super) fn run_script(
        &self,
        (name, text): Script<'_>,
        which: Which,
        env: Changes,
        (sandbox, supervisor): (&Sandbox<'_>, &mut Supervisor),
        cancel: &Cancel,
        sink: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<Result<Ending, Stopped>, Abort> {
        let bash = self.bash(name)?;
        // In a file, the script is not the input of the commands in it, and may be of any length.
        let file = sandbox.store_script(name, self.roots(which).expand(text).as_encoded_bytes())?;
        let launch = Launch {
            program: bash.into(),
            argv: vec!["bash".into(), file.into()],
            env,
            cwd: self.root_of(which).into(),
            confinement: None,
        };
        let job = Job { umask: self.umask, ..Job::new(launch, JobKind::Script, self.case.timeout) };
        match supervisor.run(job, cancel, &mut |_, bytes| sink(bytes)) {
            Err(Stopped::Cancelled) => Err(Abort::Cancelled),
            outcome => Ok(outcome.map(|finished| finished.ending)),
        }
    }

    pub(super) fn bash(&self, key: &str) -> Result<std::path::PathBuf, Abort> {
        self.session
            .context
            .environment
            .tool("bash")
            .ok_or_else(|| format!("`{key}` needs bash on PATH").into())
    }
}
