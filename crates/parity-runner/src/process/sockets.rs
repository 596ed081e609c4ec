//! Lets parity connect to a server in a container that has no network.
//!
//! A copy of this binary starts the server in there, and stays. Whenever it is asked, it makes a socket and hands it
//! out. A socket belongs to the network in which it was made, so connecting it reaches the container's loopback.

use std::ffi::OsString;
use std::net::{SocketAddr, TcpStream};
use std::os::fd::AsFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io, thread};

use rustix::net::{AddressFamily, SocketType};
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::SIGTERM;
use signal_hook::iterator::Signals;

use super::{SOCKETS_ARGUMENT, protocol};

const REPLY_PATIENCE: Duration = Duration::from_secs(10);

/// The signal after which a server most likely cleans up. Python does so for SIGINT, and dies at once of SIGTERM.
pub(crate) fn gentle_signal(pid: Pid) -> Signal {
    let status = fs::read_to_string(format!("/proc/{}/status", pid.as_raw_nonzero())).unwrap_or_default();
    let caught =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigCgt:")?.trim(), 16).ok());
    let catches = |signal: Signal| caught.is_some_and(|mask| mask >> (signal.as_raw() - 1) & 1 == 1);
    if catches(Signal::INT) && !catches(Signal::TERM) { Signal::INT } else { Signal::TERM }
}

/// The arguments are the path at which parity waits, and the server's words. It ends as the server does.
pub(super) fn lend_beside_program(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let mut next = || arguments.next().ok_or(io::ErrorKind::InvalidInput);
    let (parity, program) = (UnixStream::connect(next()?)?, next()?);
    let mut signals = Signals::new([SIGTERM])?;
    let mut server = Command::new(program).args(arguments).spawn()?;
    let pid = Pid::from_child(&server);
    thread::spawn(move || signals.forever().for_each(|_| _ = kill_process(pid, gentle_signal(pid))));
    thread::spawn(move || {
        while let Ok((is_v6, _)) = protocol::receive::<bool>(&parity) {
            let family = if is_v6 { AddressFamily::INET6 } else { AddressFamily::INET };
            let socket = rustix::net::socket(family, SocketType::STREAM, None);
            let _ = protocol::send(&parity, &(), &Vec::from_iter(socket.iter().map(AsFd::as_fd)));
        }
    });
    let status = server.wait()?;
    #[expect(clippy::exit, reason = "this process stands in for the server")]
    std::process::exit(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default()))
}

/// Parity's end.
pub(crate) struct SocketSource {
    listener: UnixListener,
    container: Option<UnixStream>,
}

impl SocketSource {
    pub(crate) fn path_in(folder: &Path) -> PathBuf {
        folder.join("sockets")
    }

    /// What stands before the server's words. `helper` starts the copy of this binary, with some first argument.
    pub(crate) fn words(helper: &[OsString], folder: &Path) -> Vec<OsString> {
        [&helper[..helper.len() - 1], &[SOCKETS_ARGUMENT.into(), Self::path_in(folder).into()]].concat()
    }

    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        // An earlier start of the server had one here.
        let _ = fs::remove_file(Self::path_in(folder));
        let listener = UnixListener::bind(Self::path_in(folder))?;
        listener.set_nonblocking(true).map(|()| Self { listener, container: None })
    }

    /// It fails until the container has started.
    pub(crate) fn connect(&mut self, address: SocketAddr) -> io::Result<TcpStream> {
        let container = match self.container.take() {
            Some(container) => container,
            None => self.listener.accept()?.0,
        };
        let container = self.container.insert(container);
        container.set_read_timeout(Some(REPLY_PATIENCE))?;
        protocol::send(container, &address.is_ipv6(), &[])?;
        let socket = protocol::receive::<()>(container)?.1.pop().ok_or(io::ErrorKind::Unsupported)?;
        rustix::net::connect(&socket, &address)?;
        Ok(socket.into())
    }
}
