//! Decides where a program may connect or send.

use std::collections::BTreeSet;
use std::io;
use std::net::{IpAddr, SocketAddr};

use rustix::io::Errno;

use super::calls::Destination;
use super::seccomp::Request;
use super::{paths, sockets};
use crate::{Connection, Descendants, Policy, Protocol};

/// How many different connections are remembered for one program.
const MAX_CONNECTIONS: usize = 1000;
const MAX_ADDRESS_BYTES: usize = size_of::<libc::sockaddr_storage>();
/// The most messages that the kernel takes in one call.
const MAX_MESSAGES: u64 = 1024;
/// The C library asks these for the names of users and groups, which changes nothing.
const NAME_SERVICES: [&str; 3] = ["/run/nscd", "/run/systemd/userdb", "/var/lib/sss/pipes/nss"];

pub(super) struct Network<'a> {
    pub(super) request: &'a Request,
    pub(super) policy: &'a Policy,
    pub(super) descendants: Descendants,
    pub(super) connections: &'a mut BTreeSet<Connection>,
}

impl Network<'_> {
    pub(super) fn decide(&mut self, destination: Destination) -> Result<(), Errno> {
        match self.addresses(destination) {
            Ok(addresses) => addresses.iter().try_for_each(|address| self.decide_address(address)),
            // A process that guards its memory gets no benefit of the doubt.
            Err(_) => self.foreign(self.protocol(), "an address that could not be read".to_owned(), false),
        }
    }

    fn addresses(&self, destination: Destination) -> io::Result<Vec<Vec<u8>>> {
        let arguments = self.request.arguments;
        let headers = |count: u64| {
            let size = size_of::<libc::mmsghdr>();
            let bytes = self.request.read(arguments[1], size * count as usize)?;
            let name = |header: &[u8]| {
                Some((u64::from_ne_bytes(field(header, 0)?), u32::from_ne_bytes(field(header, 8)?)))
            };
            io::Result::Ok(bytes.chunks(size).filter_map(name).collect())
        };
        let places: Vec<(u64, u32)> = match destination {
            Destination::Address(at) => vec![(arguments[at], arguments[at + 1] as u32)],
            Destination::Message => headers(1)?,
            Destination::Messages => headers(arguments[2].min(MAX_MESSAGES))?,
        };
        let named = places.into_iter().filter(|(address, length)| *address != 0 && *length != 0);
        named
            .map(|(address, length)| self.request.read(address, MAX_ADDRESS_BYTES.min(length as usize)))
            .collect()
    }

    /// An address too short for its family is left to the kernel, which refuses it.
    fn decide_address(&mut self, address: &[u8]) -> Result<(), Errno> {
        let Some(family) = field(address, 0).map(u16::from_ne_bytes) else { return Ok(()) };
        let host = match i32::from(family) {
            libc::AF_UNSPEC | libc::AF_NETLINK => None,
            libc::AF_UNIX => return self.decide_unix(&address[2..]),
            libc::AF_INET => field::<4>(address, 4).map(IpAddr::from),
            libc::AF_INET6 => field::<16>(address, 8).map(IpAddr::from),
            _ => return self.foreign(Protocol::Udp, format!("an address of family {family}"), false),
        };
        match host.zip(field(address, 2).map(u16::from_be_bytes)) {
            Some((host, port)) => self.decide_ip(SocketAddr::new(host.to_canonical(), port)),
            None => Ok(()),
        }
    }

    fn decide_ip(&mut self, address: SocketAddr) -> Result<(), Errno> {
        let protocol = self.protocol();
        let is_local = address.ip().is_loopback() || address.ip().is_unspecified();
        // The C library sorts a name's addresses by connecting to port 0, where nothing can listen.
        if address.port() == 0 && protocol == Protocol::Udp && is_local {
            return Ok(());
        }
        let is_allowed = is_local && self.policy.ports.contains(&address.port());
        if is_local && !is_allowed {
            let listeners = sockets::bound_to(protocol, address);
            let attempt = Connection { protocol, address: address.to_string(), refused: false };
            // A program may poll for a server of its own that is not yet up.
            if listeners.is_empty() && protocol == Protocol::Tcp && !self.policy.any_network {
                self.record(attempt);
                return Err(Errno::CONNREFUSED);
            }
            if !listeners.is_empty() && self.is_hosted(&listeners) {
                self.connections.remove(&attempt);
                return Ok(());
            }
        }
        self.foreign(protocol, address.to_string(), is_allowed)
    }

    fn decide_unix(&mut self, name: &[u8]) -> Result<(), Errno> {
        if let [0, name @ ..] = name {
            let listeners = sockets::abstractly_named(name);
            return match &listeners[..] {
                [] => Err(Errno::CONNREFUSED),
                _ if self.is_hosted(&listeners) => Ok(()),
                _ => self.foreign(Protocol::Unix, format!("@{}", String::from_utf8_lossy(name)), false),
            };
        }
        let socket = paths::existing(&paths::meant(self.request, libc::AT_FDCWD, name), true);
        let Some(socket) = socket else { return Ok(()) };
        let is_harmless = self.policy.lets_write(&socket)
            || NAME_SERVICES.iter().any(|service| socket.starts_with(service));
        if is_harmless || sockets::at_path(&socket).is_some_and(|listener| self.is_hosted(&[listener])) {
            return Ok(());
        }
        self.foreign(Protocol::Unix, socket.to_string_lossy().into_owned(), false)
    }

    fn foreign(&mut self, protocol: Protocol, address: String, is_allowed: bool) -> Result<(), Errno> {
        let refused = !is_allowed && !self.policy.any_network;
        self.record(Connection { protocol, address, refused });
        if refused { Err(Errno::ACCESS) } else { Ok(()) }
    }

    fn record(&mut self, connection: Connection) {
        // A refusal decides a case, so there is always room for the first.
        if self.connections.len() < MAX_CONNECTIONS
            || (connection.refused && !self.connections.iter().any(|known| known.refused))
        {
            self.connections.insert(connection);
        }
    }

    fn is_hosted(&self, listeners: &[u64]) -> bool {
        let held = sockets::held_by(&(self.descendants)(&self.policy.hosts));
        listeners.iter().all(|listener| held.contains(listener))
    }

    fn protocol(&self) -> Protocol {
        let mut name = [0; 32];
        let socket = format!("/proc/{}/fd/{}", self.request.thread, self.request.arguments[0] as i32);
        match rustix::fs::getxattr(socket, "system.sockprotoname", &mut name).map(|length| &name[..length]) {
            Ok([b'U', b'N', b'I', b'X', ..]) => Protocol::Unix,
            Ok([b'T', b'C', b'P', ..] | [b'M', b'P', b'T', b'C', b'P', ..]) | Err(_) => Protocol::Tcp,
            Ok(_) => Protocol::Udp,
        }
    }
}

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}
