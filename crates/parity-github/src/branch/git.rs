//! Runs git on a repository without its work tree, with the token only in its environment.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use crate::{Cancelled, Error, Token};

const TIMEOUT: Duration = Duration::from_secs(300);
const FETCH_WAITS: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(1)];
pub(super) const REMOTE: &str = "origin";

pub(super) struct Git {
    url: String,
    folder: PathBuf,
    _scratch: Option<TempDir>,
    token: Token,
    cancelled: Cancelled,
}

impl Git {
    /// `commit` is any of the remote's, whose length tells which hash it uses.
    pub(super) fn init(
        url: String,
        commit: &str,
        token: &Token,
        cancelled: Cancelled,
    ) -> Result<Self, Error> {
        let scratch = tempfile::Builder::new().prefix("parity-pages-").tempdir()?;
        let git = Self::at(scratch.path(), url, token, cancelled);
        let format = if commit.len() == 64 { "--object-format=sha256" } else { "--object-format=sha1" };
        git.run(&["init", "--quiet", "--bare", "--template=", format], b"")?;
        Ok(Self { _scratch: Some(scratch), ..git })
    }

    pub(super) fn at(folder: &Path, url: String, token: &Token, cancelled: Cancelled) -> Self {
        Self { url, folder: folder.to_owned(), _scratch: None, token: token.clone(), cancelled }
    }

    /// Leaves out every file that is not asked for by its id. An absent branch is [`Error::NotFound`].
    pub(super) fn fetch(&self, args: &[&str], input: &[u8]) -> Result<(), Error> {
        let fetch = [&["fetch", "--quiet", "--no-tags", "--filter=blob:none", REMOTE], args].concat();
        for wait in FETCH_WAITS {
            match self.run(&fetch, input) {
                Err(Error::Unavailable(_)) => std::thread::sleep(wait),
                result => return result.map(drop),
            }
        }
        self.run(&fetch, input).map(drop)
    }

    /// Returns what git printed. Files stand in for pipes, so that nothing here can block.
    pub(super) fn run(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>, Error> {
        let (mut stdin, stdout, stderr) =
            (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut command = self.command();
        command.args(args).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let child = command.spawn().map_err(|error| Error::Invalid(format!("cannot start git: {error}")))?;
        if self.wait(child)?.success() {
            return contents(stdout);
        }
        let said = self.token.redact(String::from_utf8_lossy(&contents(stderr)?).trim());
        let message = format!("`git {}` failed: {said}", args.first().unwrap_or(&""));
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        Err(if mentions(&["returned error: 403"]) {
            Error::Denied
        } else if mentions(&["couldn't find remote ref"]) {
            Error::NotFound
        } else if mentions(&["could not read Username", "Authentication failed"]) {
            Error::Invalid("the git server refused the token; check the `github-token` input".to_owned())
        } else {
            Error::Unavailable(message)
        })
    }

    fn command(&self) -> Command {
        let mut command = parity_git::command(&self.folder);
        // Inherited settings could redirect the push or trace its headers, and the tested programs
        // could write to the global config. Only the trust in certificates is kept.
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| name.starts_with("GIT_") && !name.starts_with("GIT_SSL_")) {
                command.env_remove(name);
            }
        }
        let authorization = format!("Authorization: Basic {}", self.token.basic());
        let settings = [
            ("http.extraHeader", authorization.as_str()),
            ("http.followRedirects", "false"),
            ("http.lowSpeedLimit", "1"),
            ("http.lowSpeedTime", "30"),
            ("maintenance.auto", "false"),
            ("remote.origin.url", &self.url),
            // Nothing that is here spares a download of single files, and offering it could hide them.
            ("fetch.negotiationAlgorithm", "noop"),
        ];
        command
            .envs(parity_git::variables(0, settings))
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_DIR", &self.folder)
            .env("LC_ALL", "C")
            .env_remove("SSH_ASKPASS")
            .process_group(0);
        command
    }

    fn wait(&self, mut child: Child) -> Result<ExitStatus, Error> {
        let started = Instant::now();
        let error = loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            } else if (self.cancelled)() {
                break Error::Cancelled;
            } else if started.elapsed() > TIMEOUT {
                break Error::Invalid(format!("git did not finish in {} s", TIMEOUT.as_secs()));
            }
            std::thread::sleep(Duration::from_millis(2));
        };
        // The whole group, because git leaves the network to a helper process.
        kill_process_group(Pid::from_child(&child), Signal::KILL).map_err(std::io::Error::from)?;
        child.wait()?;
        Err(error)
    }
}

fn contents(mut file: File) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
