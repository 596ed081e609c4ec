//! Starts programs so that none outlives its turn and none can disturb the run.
//!
//! Every program is the child of a *supervisor*: a long-lived copy of this binary, in a session of its
//! own, that adopts whatever the program orphans. Its children are therefore exactly what the
//! program left behind, even after `setsid` or a double fork. A signal that a program sends to its
//! parent stops at the supervisor, and a supervisor that loses parity ends its children too.

mod conversation;
mod family;
mod limits;
mod listen;
mod platform;
mod protocol;
mod pump;
mod running;
mod serve;
mod sockets;
mod supervisor;
mod terminal;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::mpsc::Sender;
use std::time::Duration;

pub(crate) use conversation::{Answer, Conversation};
pub use family::adopt_orphans;
pub(crate) use family::{await_spawns, descendants_of, spawn_known};
pub(crate) use limits::NO_CORE_DUMPS;
pub use limits::ResourceLimits;
pub(crate) use listen::{ListenerHandover, make_portable};
use parity_config::scenario::{Ending, Terminal};
use parity_confine::Connection;
use parity_evaluate::capture::Resource;
pub use platform::this_program;
pub(crate) use protocol::Launch;
pub(crate) use running::Running;
pub(crate) use sockets::{SocketSource, gentle_signal};
pub(crate) use supervisor::Supervisor;

/// The first arguments of the copies of this binary that a run starts.
const SUPERVISOR_ARGUMENT: &str = "__supervisor";
const TERMINAL_ARGUMENT: &str = "__terminal";
const LISTEN_ARGUMENT: &str = "__listen";
const SOCKETS_ARGUMENT: &str = "__sockets";

/// Does a helper's job if this process was started as one. The binary must call this first.
pub fn serve_if_helper() -> Option<io::Result<()>> {
    let mut arguments = std::env::args_os().skip(1);
    match arguments.next()?.to_str()? {
        SUPERVISOR_ARGUMENT => Some(serve::serve_as_supervisor()),
        TERMINAL_ARGUMENT => Some(terminal::become_program(arguments)),
        LISTEN_ARGUMENT => Some(listen::listen_and_become_program(arguments)),
        SOCKETS_ARGUMENT => Some(sockets::lend_beside_program(arguments)),
        _ => None,
    }
}

pub(crate) struct Job<'a> {
    pub(crate) launch: Launch,
    pub(crate) stdin: &'a [u8],
    /// Whether more input may follow.
    pub(crate) keeps_stdin_open: bool,
    pub(crate) timeout: Duration,
    pub(crate) role: JobKind,
    /// Takes the place of all three streams.
    pub(crate) terminal: Option<Terminal>,
    pub(crate) audience: Option<Sender<ProcessEvent>>,
    /// `None` leaves it parity's own.
    pub(crate) umask: Option<u16>,
    /// With the folder whose files count towards them.
    pub(crate) limits: Option<(ResourceLimits, OsString)>,
}

impl Job<'_> {
    pub(crate) fn new(launch: Launch, role: JobKind, timeout: Duration) -> Self {
        Self {
            launch,
            stdin: &[],
            keeps_stdin_open: false,
            timeout,
            role,
            terminal: None,
            audience: None,
            umask: None,
            limits: None,
        }
    }
}

/// What a program does, told as it happens. The channel closes when the program ends.
pub(crate) enum ProcessEvent {
    /// What is written to the `keyboard` is typed on its terminal.
    Started {
        pid: i32,
        keyboard: Option<File>,
    },
    Printed(Vec<u8>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JobKind {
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

/// Takes a piece of output, or refuses it and so stops the program.
pub(crate) type Sink<'a> = dyn FnMut(Stream, &[u8]) -> ControlFlow<()> + 'a;

pub(crate) struct Finished {
    pub(crate) ending: Ending,
    pub(crate) duration: Duration,
    /// The most bytes that any one of its processes held, when that was measured.
    pub(crate) peak_memory: Option<u64>,
    pub(crate) memory_is_upper_bound: bool,
    /// The command lines of what outlived the program and was ended.
    pub(crate) leftovers: Vec<String>,
    /// What it tried to reach, if it was confined.
    pub(crate) connections: Vec<Connection>,
    /// The paths outside its sandbox that it was kept from changing. `None` when nothing watched for that.
    pub(crate) refused_writes: Option<Vec<String>>,
    /// The first of legacy's files that it was kept from using.
    pub(crate) forbidden: Option<PathBuf>,
    /// The limit at which it was stopped.
    pub(crate) exceeded: Option<Resource>,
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

pub fn ending(status: i32) -> Ending {
    let status = ExitStatus::from_raw(status);
    match status.signal() {
        Some(number) => Ending::Signalled(
            signal_hook::low_level::signal_name(number)
                .map_or(number.to_string(), |name| name.replacen("SIG", "", 1)),
        ),
        None => Ending::Exited(status.code().unwrap_or(-1)),
    }
}
