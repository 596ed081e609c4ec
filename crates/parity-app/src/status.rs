//! How a command ended.

use parity_report::{Report, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandStatus {
    Pass,
    Fail,
    /// Nothing ran.
    BadInput,
    Unproven,
    Cancelled,
}

impl CommandStatus {
    /// A pass that could not be written is not one that anybody can rely on.
    pub(crate) fn when_unwritten(self) -> Self {
        if self == Self::Pass { Self::Unproven } else { self }
    }

    pub fn of(report: &Report) -> Self {
        if report.cancelled { Self::Cancelled } else { report.verdict.into() }
    }
}

impl From<Verdict> for CommandStatus {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Pass,
            Verdict::Fail => Self::Fail,
            Verdict::Unproven => Self::Unproven,
        }
    }
}
