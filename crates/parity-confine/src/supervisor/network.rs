//! Decides where a program may connect or send.

use std::collections::BTreeSet;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use rustix::io::Errno;

use super::calls::Destination;
use super::holders::{self, Holders};
use super::placeholders::{Placeholder, Placeholders};
use super::seccomp::{Answer, Request};
use super::{devices, field, paths, sockets};
use crate::{Connection, Descendants, Policy, Protocol};

/// How many different connections are remembered for one program.
const MAX_CONNECTIONS: usize = 1000;
const MAX_ADDRESS_BYTES: usize = size_of::<libc::sockaddr_storage>();
/// The most messages that the kernel takes in one call.
const MAX_MESSAGES: u64 = 1024;
/// The C library asks these for the names of users and groups, which changes nothing.
const NAME_SERVICES: [&str; 3] = ["/run/nscd", "/run/systemd/userdb", "/var/lib/sss/pipes/nss"];
const LOCALHOST: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

/// What is known of one program's use of the network.
#[derive(Default)]
pub(super) struct Traffic {
    connections: BTreeSet<Connection>,
    holders: Holders,
    placeholders: Placeholders,
}

impl Traffic {
    pub(super) fn connections(&self) -> Vec<Connection> {
        let mut all = self.connections.clone();
        all.extend(self.placeholders.refused().map(refused_datagram));
        all.into_iter().collect()
    }

    fn record(&mut self, connection: Connection) {
        // A refusal decides a case, so there is always room for the first.
        if self.connections.len() < MAX_CONNECTIONS
            || (connection.refused && !self.connections.iter().any(|known| known.refused))
        {
            self.connections.insert(connection);
        }
    }

    fn record_use_of(&mut self, placeholder: &Placeholder) {
        if let Some(destination) = placeholder.refused() {
            self.record(refused_datagram(destination));
        }
    }
}

fn refused_datagram(destination: SocketAddr) -> Connection {
    Connection { protocol: Protocol::Udp, address: destination.to_string(), refused: true }
}

pub(super) struct Network<'a> {
    pub(super) request: &'a Request,
    pub(super) policy: &'a Policy,
    pub(super) descendants: Descendants,
    pub(super) traffic: &'a mut Traffic,
}

impl Network<'_> {
    pub(super) fn decide(&mut self, destination: Destination) -> Result<Answer, Errno> {
        let Ok(addresses) = self.addresses(destination) else {
            // A process that guards its memory gets no benefit of the doubt.
            return self.foreign(self.protocol(), "an address that could not be read".to_owned(), false);
        };
        let may_leave_placeholder = !addresses.is_empty() && !self.traffic.placeholders.is_empty();
        let earlier = may_leave_placeholder.then(|| self.socket()).flatten();
        let answer =
            addresses.iter().try_fold(Answer::Continue, |_, address| self.decide_address(address))?;
        if let Some(placeholder) = earlier.and_then(|inode| self.traffic.placeholders.take(inode)) {
            self.traffic.record_use_of(&placeholder);
            if answer == Answer::Continue {
                placeholder.withdraw(self.request).map_err(|_| Errno::ACCESS)?;
            }
        }
        Ok(answer)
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
    fn decide_address(&mut self, address: &[u8]) -> Result<Answer, Errno> {
        let Some(family) = field(address, 0).map(u16::from_ne_bytes) else { return Ok(Answer::Continue) };
        let host = match i32::from(family) {
            libc::AF_UNSPEC | libc::AF_NETLINK => None,
            libc::AF_UNIX => return self.decide_unix(&address[2..]),
            libc::AF_INET => field::<4>(address, 4).map(IpAddr::from),
            libc::AF_INET6 => field::<16>(address, 8).map(IpAddr::from),
            _ => return self.foreign(Protocol::Udp, format!("an address of family {family}"), false),
        };
        match host.zip(field(address, 2).map(u16::from_be_bytes)) {
            Some((host, port)) => self.decide_ip(SocketAddr::new(host.to_canonical(), port)),
            None => Ok(Answer::Continue),
        }
    }

    fn decide_ip(&mut self, address: SocketAddr) -> Result<Answer, Errno> {
        let protocol = self.protocol();
        let is_local = address.ip().is_loopback() || address.ip().is_unspecified();
        // The C library sorts a name's addresses by connecting to port 0, where nothing can listen.
        if address.port() == 0 && protocol == Protocol::Udp && is_local {
            return Ok(Answer::Continue);
        }
        let is_allowed = is_local && self.policy.ports.contains(&address.port());
        if is_local && !is_allowed {
            let listeners = sockets::bound_to(protocol, address);
            let attempt = |host| {
                let address = SocketAddr::new(host, address.port()).to_string();
                Connection { protocol, address, refused: false }
            };
            // A program may poll for a server of its own that is not yet up.
            if listeners.is_empty() && protocol == Protocol::Tcp && !self.policy.any_network {
                self.traffic.record(attempt(address.ip()));
                return Err(Errno::CONNREFUSED);
            }
            if !listeners.is_empty() && self.is_hosted(&listeners) {
                // It may also have tried the other address of `localhost` first.
                for host in LOCALHOST.into_iter().chain([address.ip()]) {
                    self.traffic.connections.remove(&attempt(host));
                }
                return Ok(Answer::Continue);
            }
        }
        if protocol == Protocol::Udp && !is_allowed && !self.policy.any_network && self.feign_connect(address)
        {
            return Ok(Answer::Return(0));
        }
        self.foreign(protocol, address.to_string(), is_allowed)
    }

    /// False unless the call connects a UDP socket that has no port yet. One that has may be waited on, and must stay.
    fn feign_connect(&mut self, destination: SocketAddr) -> bool {
        let is_v6 = match &self.protocol_name()[..] {
            b"UDP" => false,
            b"UDPv6" => true,
            _ => return false,
        };
        if self.request.number != libc::SYS_connect || self.socket().is_none_or(sockets::has_udp_port) {
            return false;
        }
        if self.traffic.placeholders.is_full() {
            let held = holders::held_by((self.descendants)(&self.policy.hosts));
            for closed in self.traffic.placeholders.take_all_but(&held) {
                self.traffic.record_use_of(&closed);
            }
        }
        self.traffic.placeholders.give(self.request, is_v6, destination).is_ok()
    }

    fn decide_unix(&mut self, name: &[u8]) -> Result<Answer, Errno> {
        if let [0, name @ ..] = name {
            let listeners = sockets::abstractly_named(name);
            return match &listeners[..] {
                [] => Err(Errno::CONNREFUSED),
                _ if self.is_hosted(&listeners) => Ok(Answer::Continue),
                _ => self.foreign(Protocol::Unix, format!("@{}", String::from_utf8_lossy(name)), false),
            };
        }
        let socket = paths::existing(&paths::meant(self.request, libc::AT_FDCWD, name), true);
        let Some(socket) = socket else { return Ok(Answer::Continue) };
        let is_harmless = self.policy.lets_write(&socket)
            || devices::is_common(&socket)
            || NAME_SERVICES.iter().any(|service| socket.starts_with(service));
        if is_harmless || sockets::at_path(&socket).is_some_and(|listener| self.is_hosted(&[listener])) {
            return Ok(Answer::Continue);
        }
        self.foreign(Protocol::Unix, socket.to_string_lossy().into_owned(), false)
    }

    fn foreign(&mut self, protocol: Protocol, address: String, is_allowed: bool) -> Result<Answer, Errno> {
        let refused = !is_allowed && !self.policy.any_network;
        self.traffic.record(Connection { protocol, address, refused });
        if refused { Err(Errno::ACCESS) } else { Ok(Answer::Continue) }
    }

    fn is_hosted(&mut self, listeners: &[u64]) -> bool {
        let holders = &mut self.traffic.holders;
        // Only a refusal is worth a second search.
        !(self.policy.any_network && holders.have_lacked(listeners))
            && holders.hold(listeners, self.request, || (self.descendants)(&self.policy.hosts))
    }

    fn socket(&self) -> Option<u64> {
        holders::socket_at(&self.request.path_of(self.request.descriptor()))
    }

    fn protocol(&self) -> Protocol {
        match &self.protocol_name()[..] {
            [b'U', b'N', b'I', b'X', ..] => Protocol::Unix,
            [b'T', b'C', b'P', ..] | [b'M', b'P', b'T', b'C', b'P', ..] | [] => Protocol::Tcp,
            _ => Protocol::Udp,
        }
    }

    /// Empty when it cannot be read.
    fn protocol_name(&self) -> Vec<u8> {
        let (socket, mut name) = (self.request.path_of(self.request.descriptor()), [0; 32]);
        let length = rustix::fs::getxattr(socket, "system.sockprotoname", &mut name).unwrap_or(0);
        name.into_iter().take(length).take_while(|byte| *byte != 0).collect()
    }
}
