//! Runs a program that parity itself needs, such as git, for its output.

use std::ffi::{OsStr, OsString};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parity_config::scenario::Ending;

use crate::Cancel;
use crate::environment::Environment;
use crate::process::{Job, JobKind, Launch, Stream, Supervisor};

const USUAL_TIMEOUT: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub(crate) struct Tool {
    name: &'static str,
    pub(crate) file: PathBuf,
    withheld: Vec<String>,
}

pub(crate) struct Call<'a> {
    tool: &'a Tool,
    job: Job<'a>,
    cancel: Cancel,
}

impl Tool {
    pub(crate) fn find(environment: &Environment, name: &'static str) -> Option<Self> {
        Some(Self { name, file: environment.tool(name)?, withheld: environment.withheld() })
    }

    pub(crate) fn call(&self, arguments: &[impl AsRef<OsStr>]) -> Call<'_> {
        let argv = [self.name.into()].into_iter().chain(arguments.iter().map(OsString::from)).collect();
        let launch = Launch { program: self.file.clone().into(), argv, cwd: "/".into(), ..Launch::default() };
        Call { tool: self, job: Job::new(launch, JobKind::Program, USUAL_TIMEOUT), cancel: Cancel::default() }
    }

    /// For git, in the repository that holds `folder`.
    pub(crate) fn git(&self, folder: &Path, arguments: &[&str]) -> Call<'_> {
        let git = parity_git::command(folder);
        let mut call = self.call(&Vec::from_iter(git.get_args().chain(arguments.iter().map(OsStr::new))));
        let variables =
            git.get_envs().map(|(name, value)| (name.to_string_lossy().into(), value.map(Into::into)));
        (call.job.launch.cwd, call.job.launch.env) = (folder.into(), variables.collect());
        call
    }
}

impl<'a> Call<'a> {
    pub(crate) fn timeout(mut self, timeout: Duration) -> Self {
        self.job.timeout = timeout;
        self
    }

    pub(crate) fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.job.launch.env.insert(name.to_owned(), Some(value.as_ref().into()));
        self
    }

    pub(crate) fn in_folder(mut self, folder: &Path) -> Self {
        self.job.launch.cwd = folder.into();
        self
    }

    pub(crate) fn stdin(mut self, bytes: &'a [u8]) -> Self {
        self.job.stdin = bytes;
        self
    }

    pub(crate) fn until(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// What it printed on stdout, or else why it failed.
    pub(crate) fn output(self) -> Result<Vec<u8>, String> {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let outcome =
            Supervisor::new(self.tool.withheld.clone()).run(self.job, &self.cancel, &mut |stream, bytes| {
                if stream == Stream::Stdout { &mut stdout } else { &mut stderr }.extend_from_slice(bytes);
                ControlFlow::Continue(())
            });
        match outcome.map_err(|stopped| format!("`{}` {stopped}", self.tool.name))?.ending {
            Ending::Exited(0) => Ok(stdout),
            ending => {
                Err(format!("{} ({ending})", String::from_utf8_lossy(&stderr).trim()).trim_start().to_owned())
            }
        }
    }

    pub(crate) fn line(self) -> Result<String, String> {
        self.output().map(|output| String::from_utf8_lossy(&output).trim().to_owned())
    }
}
