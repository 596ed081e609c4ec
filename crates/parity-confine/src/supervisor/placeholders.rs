//! Lets a UDP `connect` succeed where no datagram may go.
//!
//! That call sends nothing. Go and the C libraries make it to learn their own address, and so to sort
//! a name's addresses. But a `write` after it is not supervised, so it cannot simply be allowed.
//! The caller's socket is therefore replaced with one that has that address, no port and no peer.
//! The kernel refuses to send on it, and gives it a port at the first attempt, which shows that there was one.

use std::collections::{HashMap, HashSet};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::os::fd::{AsFd, OwnedFd};
use std::{fs, io};

use rustix::net::{AddressFamily, SocketFlags, SocketType};

use super::seccomp::{self, Request};
use crate::capabilities;

/// Each takes one of the supervisor's descriptors.
const MAX_PLACEHOLDERS: usize = 256;

/// By their inodes.
#[derive(Default)]
pub(super) struct Placeholders(HashMap<u64, Placeholder>);

pub(super) struct Placeholder {
    socket: UdpSocket,
    destination: SocketAddr,
}

impl Placeholders {
    /// Puts one in the place of the caller's socket, which is for IPv6 if `is_v6`.
    pub(super) fn give(&mut self, caller: &Request, is_v6: bool, destination: SocketAddr) -> io::Result<()> {
        if self.is_full() {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        let source = match source_for(destination) {
            IpAddr::V4(source) if is_v6 => source.to_ipv6_mapped().into(),
            source => source,
        };
        let socket =
            replace(caller, is_v6, |socket| seccomp::bind_without_port(socket, SocketAddr::new(source, 0)))?;
        let inode = rustix::fs::fstat(&socket)?.st_ino;
        self.0.insert(inode, Placeholder { socket: socket.into(), destination });
        Ok(())
    }

    pub(super) fn take(&mut self, inode: u64) -> Option<Placeholder> {
        self.0.remove(&inode)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.len() >= MAX_PLACEHOLDERS
    }

    /// Takes those that the programs have closed.
    pub(super) fn take_all_but(&mut self, held: &HashSet<u64>) -> Vec<Placeholder> {
        self.0.extract_if(|inode, _| !held.contains(inode)).map(|(_, closed)| closed).collect()
    }

    pub(super) fn refused(&self) -> impl Iterator<Item = SocketAddr> {
        self.0.values().filter_map(Placeholder::refused)
    }
}

impl Placeholder {
    /// Its destination, if the program has tried to send there.
    pub(super) fn refused(&self) -> Option<SocketAddr> {
        let is_unused = self.socket.local_addr().is_ok_and(|own| own.port() == 0);
        (!is_unused).then_some(self.destination)
    }

    /// Gives the caller an ordinary socket again, which is not tied to this one's address.
    pub(super) fn withdraw(self, caller: &Request) -> io::Result<()> {
        replace(caller, self.socket.local_addr()?.is_ipv6(), |_| Ok(())).map(drop)
    }
}

/// The address from which this machine would send. With no route it is the unspecified one, so that a datagram is still seen.
fn source_for(destination: SocketAddr) -> IpAddr {
    let any = if destination.is_ipv6() { Ipv6Addr::UNSPECIFIED.into() } else { Ipv4Addr::UNSPECIFIED.into() };
    let ask = || {
        let socket = UdpSocket::bind(SocketAddr::new(any, 0))?;
        socket.connect(destination)?;
        socket.local_addr()
    };
    ask().map_or(any, |source| source.ip())
}

/// The new socket blocks, and is closed by `exec`, if the old one was.
fn replace(
    caller: &Request,
    is_v6: bool,
    prepare: impl FnOnce(&OwnedFd) -> io::Result<()>,
) -> io::Result<OwnedFd> {
    let about = fs::read_to_string(format!("/proc/{}/fdinfo/{}", caller.thread, caller.descriptor()))?;
    let flags =
        about.lines().find_map(|line| i32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok());
    let flags = flags.ok_or(io::ErrorKind::InvalidData)?;
    let family = if is_v6 { AddressFamily::INET6 } else { AddressFamily::INET };
    let open = || rustix::net::socket_with(family, SocketType::DGRAM, SocketFlags::CLOEXEC, None);
    let socket = capabilities::without(open)??;
    rustix::io::ioctl_fionbio(&socket, flags & libc::O_NONBLOCK != 0)?;
    capabilities::without(|| prepare(&socket))??;
    caller.set_descriptor(caller.descriptor(), socket.as_fd(), flags & libc::O_CLOEXEC)?;
    Ok(socket)
}
