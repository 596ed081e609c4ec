//! Brings loopback listeners out of a container that has no network.
//!
//! A copy of this binary is the container's entry point. It binds the ports, hands the sockets to
//! parity through a Unix socket in a shared folder, and becomes the program.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::AsFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{LISTEN_ARGUMENT, protocol, this_program};

/// Copies this binary and its libraries into `folder`, so that it runs in any image, and returns the words that start it.
pub(crate) fn make_portable(folder: &Path) -> io::Result<Vec<OsString>> {
    fs::create_dir(folder)?;
    fs::copy(this_program(), folder.join("parity"))?;
    let maps = fs::read_to_string("/proc/self/maps")?;
    let is_library =
        |file: &PathBuf| file.file_name().is_some_and(|name| name.to_string_lossy().contains(".so"));
    let libraries: BTreeSet<_> = maps
        .lines()
        .filter_map(|line| Some(PathBuf::from(&line[line.find('/')?..])))
        .filter(is_library)
        .collect();
    let mut words = Vec::new();
    for (library, name) in libraries.iter().filter_map(|library| Some((library, library.file_name()?))) {
        fs::copy(library, folder.join(name))?;
        if name.as_encoded_bytes().starts_with(b"ld-") {
            words = vec![folder.join(name).into(), "--library-path".into(), folder.into()];
        }
    }
    super::await_spawns();
    Ok([words, vec![folder.join("parity").into(), LISTEN_ARGUMENT.into()]].concat())
}

/// The arguments are the socket's path, the ports with commas between them, and the program's words.
pub(super) fn listen_and_become_program(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let mut next = || arguments.next().ok_or(io::ErrorKind::InvalidInput);
    let (socket, ports, program) = (UnixStream::connect(next()?)?, next()?, next()?);
    for port in ports.to_string_lossy().split(',').filter_map(|port| port.parse::<u16>().ok()) {
        protocol::send(&socket, &port, &[TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.as_fd()])?;
    }
    drop(socket);
    Err(Command::new(program).args(arguments).exec())
}

/// Where a container hands over its listeners.
pub(crate) struct ListenerHandover {
    pub(crate) path: PathBuf,
    socket: UnixListener,
}

impl ListenerHandover {
    pub(crate) fn open(path: PathBuf) -> io::Result<Self> {
        // An earlier run of the case had one here.
        let _ = fs::remove_file(&path);
        Ok(Self { socket: UnixListener::bind(&path)?, path })
    }

    /// Waits for the container, or for `give_up`, and passes on each listener with its port.
    pub(crate) fn receive(&self, mut take: impl FnMut(u16, TcpListener) -> io::Result<()>) -> io::Result<()> {
        let (socket, _) = self.socket.accept()?;
        while let Ok((port, files)) = protocol::receive::<u16>(&socket) {
            files.into_iter().try_for_each(|file| take(port, file.into()))?;
        }
        Ok(())
    }

    /// Whether the container has come, so that `receive` would not wait for it.
    pub(crate) fn has_caller(&self) -> bool {
        poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
    }

    /// Ends a `receive` whose container never came.
    pub(crate) fn give_up(&self) {
        let _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
    }
}
