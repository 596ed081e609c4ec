//! Finds out who listens at an address. A socket is known by its inode.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::{IpAddr, SocketAddr};
use std::path::Path;

use super::diag;
use crate::Protocol;

pub(super) const TCP_LISTEN: u32 = 10;
/// The flag of a Unix socket that accepts connections, and the type of one that takes datagrams.
const UNIX_LISTENING: &str = "00010000";
const UNIX_DATAGRAM: &str = "0002";

#[derive(Debug, PartialEq)]
pub(super) struct Bound {
    pub(super) host: IpAddr,
    pub(super) inode: u64,
}

/// The sockets that would get what is sent to a local address.
pub(super) fn bound_to(protocol: Protocol, address: SocketAddr) -> Vec<u64> {
    let fits = |host: IpAddr| host == address.ip() || host.is_unspecified() || address.ip().is_unspecified();
    let sockets = (address.port() != 0).then(|| on_port(protocol, address.port())).into_iter().flatten();
    sockets.filter(|socket| fits(socket.host)).map(|socket| socket.inode).collect()
}

pub(super) fn has_udp_port(inode: u64) -> bool {
    on_port(Protocol::Udp, 0).iter().any(|socket| socket.inode == inode)
}

/// Port 0 stands for any. A kernel may be built without the quick way, and a service may be kept from it.
fn on_port(protocol: Protocol, port: u16) -> Vec<Bound> {
    diag::on_port(protocol, port).unwrap_or_else(|_| listed_on_port(protocol, port))
}

fn listed_on_port(protocol: Protocol, port: u16) -> Vec<Bound> {
    let tables = if protocol == Protocol::Tcp { ["tcp", "tcp6"] } else { ["udp", "udp6"] };
    // Listeners come first, and the connections after them are many and slow to list.
    let is_bound = |row: &Vec<String>| {
        protocol != Protocol::Tcp
            || row.get(3).is_some_and(|state| u32::from_str_radix(state, 16) == Ok(TCP_LISTEN))
    };
    let sockets = tables.into_iter().flat_map(|table| rows(table, usize::MAX).take_while(is_bound));
    sockets
        .filter_map(|row| {
            let (host, own_port) = row.get(1)?.split_once(':')?;
            (port == 0 || u16::from_str_radix(own_port, 16) == Ok(port))
                .then_some(Bound { host: parse_host(host)?, inode: row.get(9)?.parse().ok()? })
        })
        .collect()
}

/// The kernel prints an address as 32-bit words in the processor's own order.
fn parse_host(text: &str) -> Option<IpAddr> {
    let words =
        text.as_bytes().chunks(8).map(|word| u32::from_str_radix(str::from_utf8(word).ok()?, 16).ok());
    let bytes: Vec<u8> = words.collect::<Option<Vec<_>>>()?.into_iter().flat_map(u32::to_ne_bytes).collect();
    let host = <[u8; 4]>::try_from(&bytes[..])
        .map(IpAddr::from)
        .or_else(|_| <[u8; 16]>::try_from(&bytes[..]).map(IpAddr::from));
    Some(host.ok()?.to_canonical())
}

pub(super) fn abstractly_named(name: &[u8]) -> Vec<u64> {
    let shown = format!("@{}", String::from_utf8_lossy(name).replace('\0', "@"));
    unix_listeners().filter(|(_, name)| *name == shown).map(|(inode, _)| inode).collect()
}

/// Found only if it was bound by an absolute path.
pub(super) fn at_path(socket: &Path) -> Option<u64> {
    let is_it = |name: &str| name.starts_with('/') && fs::canonicalize(name).is_ok_and(|path| path == socket);
    let mut found = unix_listeners().filter(|(_, name)| is_it(name));
    // One whose file was replaced is still listed, and then it is unknown which would answer.
    found.next().filter(|_| found.next().is_none()).map(|(inode, _)| inode)
}

fn unix_listeners() -> impl Iterator<Item = (u64, String)> {
    rows("unix", 8).filter_map(|row| match &row[..] {
        [_, _, _, flags, kind, _, inode, name] if flags == UNIX_LISTENING || kind == UNIX_DATAGRAM => {
            Some((inode.parse().ok()?, name.clone()))
        }
        _ => None,
    })
}

/// A table's rows in at most `columns` columns, the last of which may hold spaces.
fn rows(table: &str, columns: usize) -> impl Iterator<Item = Vec<String>> {
    let file = File::open(format!("/proc/net/{table}")).ok();
    let lines =
        file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n').skip(1).map_while(Result::ok));
    lines.map(move |line| {
        let line = String::from_utf8_lossy(&line);
        let (mut row, mut rest) = (Vec::new(), line.trim_start());
        while let Some((cell, after)) = rest.split_once(' ').filter(|_| row.len() + 1 < columns) {
            row.push(cell.to_owned());
            rest = after.trim_start();
        }
        row.push(rest.to_owned());
        row
    })
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream, UdpSocket};
    use std::os::fd::AsFd;

    use super::*;

    #[test]
    fn both_ways_of_asking_find_the_listener_and_not_its_connections() {
        let (tcp, udp) = (TcpListener::bind("127.0.0.9:0").unwrap(), UdpSocket::bind("127.0.0.9:0").unwrap());
        let _connection = (TcpStream::connect(tcp.local_addr().unwrap()).unwrap(), tcp.accept().unwrap());
        for (protocol, socket, address) in [
            (Protocol::Tcp, tcp.as_fd(), tcp.local_addr().unwrap()),
            (Protocol::Udp, udp.as_fd(), udp.local_addr().unwrap()),
        ] {
            let expected = [Bound { host: address.ip(), inode: rustix::fs::fstat(socket).unwrap().st_ino }];
            assert_eq!(listed_on_port(protocol, address.port()), expected);
            assert_eq!(diag::on_port(protocol, address.port()).unwrap(), expected);
        }
    }
}
