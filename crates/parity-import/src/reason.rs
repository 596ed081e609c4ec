//! Why a call did not become a case, and what to do about it.

use std::io;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Reason {
    Differs,
    SideEffect,
    ForeignFile,
    Pipe,
    Terminal,
    Signalled,
    ReaderLeft,
    Crashed,
    TooLarge,
    FileName,
    Unfit,
    Unrecorded,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct LeftOut {
    pub(crate) reason: Reason,
    /// What it was in this call. It may be empty.
    pub(crate) detail: String,
}

impl Reason {
    /// Completes "3 calls …".
    pub fn what(self) -> &'static str {
        self.words().0
    }

    pub fn remedy(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Differs => (
                "gave another result in a sandbox",
                "if that part varies from run to run, hide it with `rules` in the config's `defaults`, and import again",
            ),
            Self::SideEffect => (
                "wrote or connected outside the test's own folders",
                "`allow` that in the config, and import again",
            ),
            Self::ForeignFile => (
                "depended on a path of this machine",
                "have the test name a file in its source folder or in a temporary folder",
            ),
            Self::Pipe => (
                "used a named pipe, a socket or an extra descriptor",
                "have the test use a plain file, or write the case with a `pipeline`",
            ),
            Self::Terminal => {
                ("ran on a terminal that the test made", "write the case with `terminal` and `during`")
            }
            Self::Signalled => ("ended after a signal", "write the case with a `signal` under `during`"),
            Self::ReaderLeft => (
                "wrote to a pipe that was closed early",
                "write the case with a `pipeline`, such as `$PROGRAM | head -1`",
            ),
            Self::Crashed => (
                "made legacy crash",
                "write the case with `only: candidate`, and `expect` what should happen",
            ),
            Self::TooLarge => ("had too much input or output", "write a case whose `setup` makes the input"),
            Self::FileName => {
                ("used a file whose name is not UTF-8", "write a case whose `setup` makes the file")
            }
            Self::Unfit => ("made a case that cannot be judged", "fix that, and import again"),
            Self::Unrecorded => (
                "could not be recorded",
                "check that the temporary folder has free space, and that the test uses no debugger and no \
                 tight `ulimit`",
            ),
        }
    }

    pub(crate) fn because(self, detail: impl ToString) -> LeftOut {
        LeftOut { reason: self, detail: detail.to_string() }
    }
}

impl From<Reason> for LeftOut {
    fn from(reason: Reason) -> Self {
        reason.because("")
    }
}

impl From<io::Error> for LeftOut {
    fn from(error: io::Error) -> Self {
        let is_over_limit = error.kind() == io::ErrorKind::FileTooLarge && error.raw_os_error().is_none();
        let reason = if is_over_limit { Reason::TooLarge } else { Reason::Unrecorded };
        reason.because(parity_files::files::describe(&error))
    }
}
