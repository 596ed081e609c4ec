//! The messages between parity and a supervisor: JSON after its length, on a Unix socket.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use parity_confine::{Abilities, Attempts, Policy};
use parity_evaluate::capture::Resource;
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::limits::ResourceLimits;
use crate::environment::Changes;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub(crate) program: OsString,
    /// Beginning with the name under which the program sees itself.
    pub(crate) argv: Vec<OsString>,
    pub(crate) env: Changes,
    pub(crate) cwd: OsString,
    pub(crate) confinement: Option<(Abilities, Policy)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request {
    /// Comes with the program's stdin, stdout and stderr.
    Start {
        launch: Box<Launch>,
        on_terminal: bool,
        wants_pid: bool,
        umask: Option<u16>,
        limits: Option<(ResourceLimits, OsString)>,
    },
    /// Ends every descendant, which have `grace` to obey SIGTERM.
    Sweep { grace: Duration },
    /// Removes the shared objects that confined programs have made.
    Release,
    /// Asks what the program has tried so far.
    Inspect,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct PeakMemory {
    /// The most that any one of the program's processes held, of those that have ended.
    pub(super) bytes: u64,
    pub(super) is_upper_bound: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    NotStarted(String),
    Started(i32),
    /// The program ended with this wait status, and is `alone` if it left nothing running.
    Ended {
        status: i32,
        alone: bool,
        peak_memory: PeakMemory,
        attempts: Option<Attempts>,
    },
    /// The last of what the program left running has ended.
    Alone(Option<Attempts>),
    /// The program has gone over a limit. What is left of it is to be swept.
    Exceeded(Resource),
    Swept(Vec<String>, Option<Attempts>),
    Released,
    Inspected(Option<Attempts>),
}

pub(super) fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let frame = [&(body.len() as u32).to_le_bytes()[..], &body].concat();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let sent = retry_on_intr(|| {
        rustix::net::sendmsg(socket, &[IoSlice::new(&frame)], &mut control, SendFlags::empty())
    })?;
    socket.write_all(&frame[sent..])
}

pub(super) fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::empty())
    })?;
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            files.extend(received);
        }
    }
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, files))
}
