//! Finds out from `/proc` who listens at an address. A socket is known by its inode.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::{IpAddr, SocketAddr};
use std::path::Path;

use crate::Protocol;

const TCP_LISTENING: &str = "0A";
/// The flag of a Unix socket that accepts connections, and the type of one that takes datagrams.
const UNIX_LISTENING: &str = "00010000";
const UNIX_DATAGRAM: &str = "0002";

/// The sockets that would get what is sent to a local address.
pub(super) fn bound_to(protocol: Protocol, address: SocketAddr) -> Vec<u64> {
    let tables = if protocol == Protocol::Tcp { ["tcp", "tcp6"] } else { ["udp", "udp6"] };
    // Listeners come first, and the connections after them are many and slow to list.
    let is_bound = |row: &Vec<String>| {
        protocol != Protocol::Tcp || row.get(3).is_some_and(|state| state == TCP_LISTENING)
    };
    let sockets = tables.into_iter().flat_map(|table| rows(table, usize::MAX).take_while(is_bound));
    sockets
        .filter_map(|row| {
            let (host, port) = row.get(1)?.split_once(':')?;
            let host = parse_host(host)?;
            let fits = host == address.ip() || host.is_unspecified() || address.ip().is_unspecified();
            (fits && u16::from_str_radix(port, 16).ok()? == address.port())
                .then_some(row.get(9)?.parse().ok()?)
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

pub(super) fn held_by(processes: &[i32]) -> HashSet<u64> {
    let descriptors =
        processes.iter().flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten());
    descriptors
        .filter_map(|descriptor| {
            let target = fs::read_link(descriptor.ok()?.path()).ok()?;
            target.to_str()?.strip_prefix("socket:[")?.strip_suffix(']')?.parse().ok()
        })
        .collect()
}
