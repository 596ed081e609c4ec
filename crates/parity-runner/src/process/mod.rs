//! Starts programs so that none outlives its turn and none can disturb the run.
//!
//! Every program is the child of a *warden*: a long-lived copy of this binary, in a session of its
//! own, that adopts whatever the program orphans. Its children are therefore exactly what the
//! program left behind, even after `setsid` or a double fork. A signal that a program sends to its
//! parent stops at the warden, and a warden that loses parity ends its children too.

mod family;
mod protocol;
mod pump;
mod serve;
mod warden;

use std::time::Duration;

use parity_model::scenario::Ending;

pub(crate) use family::adopt_orphans;
pub(crate) use protocol::Launch;
pub use serve::serve_as_warden;
pub(crate) use warden::Warden;

/// The only argument of a process that is to be a warden.
pub const WARDEN_ARGUMENT: &str = "__warden";

pub(crate) struct Job<'a> {
    pub(crate) launch: Launch,
    pub(crate) stdin: &'a [u8],
    pub(crate) timeout: Duration,
    pub(crate) role: Role,
    /// Measuring takes a warden that has run nothing else, so it is done only when asked.
    pub(crate) measures_memory: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A tested program. Its streams are kept apart, and what it leaves running is ended.
    Program,
    /// A step or a setup. Its streams are merged, and what it leaves running stays until a sweep.
    Script,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stream {
    Stdout,
    Stderr,
}

pub(crate) struct Finished {
    pub(crate) ending: Ending,
    pub(crate) duration: Duration,
    /// The most bytes that any one of its processes held, when that was measured.
    pub(crate) peak_memory: Option<u64>,
    /// The command lines of what outlived the program and was ended.
    pub(crate) leftovers: Vec<String>,
}

/// Why a program gave no result. The messages complete "the program …".
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stopped {
    #[error("could not start: {0}")]
    NotStarted(String),
    #[error("printed too much")]
    Refused,
    #[error("was cancelled")]
    Cancelled,
    #[error("lost the process that watched it, perhaps by killing its parent ({0})")]
    Lost(#[from] std::io::Error),
}
