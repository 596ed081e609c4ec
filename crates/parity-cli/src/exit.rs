//! The exit codes. Scripts depend on them.

use std::process::ExitCode;

use parity_report::{Report, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Pass = 0,
    Fail = 1,
    BadInput = 2,
    Unproven = 3,
    Cancelled = 130,
}

impl Exit {
    pub(crate) fn of(report: &Report) -> Self {
        if report.cancelled { Self::Cancelled } else { report.verdict.into() }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Pass,
            Verdict::Fail => Self::Fail,
            Verdict::Unproven => Self::Unproven,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
