//! Asks the kernel for the sockets on one port, as `ss` does. Other connections, however many, do not slow it.

use std::io;
use std::net::IpAddr;
use std::os::fd::OwnedFd;

use rustix::io::{read, retry_on_intr, write};
use rustix::net::{AddressFamily, SocketFlags, SocketType, netlink};

use super::field;
use super::sockets::{Bound, TCP_LISTEN};
use crate::Protocol;

const SOCK_DIAG_BY_FAMILY: u16 = 20;
const HEADER_BYTES: usize = size_of::<libc::nlmsghdr>();
/// With an `inet_diag_req_v2`.
const REQUEST_BYTES: usize = HEADER_BYTES + 56;
/// The kernel sends no more than this at a time to a reader who offers no more.
const REPLY_BYTES: usize = 8192;
/// Offsets into `inet_diag_msg`.
const HOST: usize = 8;
const INODE: usize = 68;

/// For TCP, only those that listen. Port 0 stands for any.
pub(super) fn on_port(protocol: Protocol, port: u16) -> io::Result<Vec<Bound>> {
    let kernel = rustix::net::socket_with(
        AddressFamily::NETLINK,
        SocketType::DGRAM,
        SocketFlags::CLOEXEC,
        Some(netlink::SOCK_DIAG),
    )?;
    let mut found = Vec::new();
    for family in [libc::AF_INET, libc::AF_INET6] {
        retry_on_intr(|| write(&kernel, &request(family, protocol, port)))?;
        receive(&kernel, &mut found)?;
    }
    Ok(found)
}

fn request(family: i32, protocol: Protocol, port: u16) -> Vec<u8> {
    let (protocol, states) = match protocol {
        Protocol::Tcp => (libc::IPPROTO_TCP, 1 << TCP_LISTEN),
        _ => (libc::IPPROTO_UDP, u32::MAX),
    };
    let mut request = Vec::with_capacity(REQUEST_BYTES);
    request.extend((REQUEST_BYTES as u32).to_ne_bytes());
    request.extend(SOCK_DIAG_BY_FAMILY.to_ne_bytes());
    request.extend(((libc::NLM_F_REQUEST | libc::NLM_F_DUMP) as u16).to_ne_bytes());
    request.resize(HEADER_BYTES, 0);
    request.extend([family as u8, protocol as u8, 0, 0]);
    request.extend(states.to_ne_bytes());
    request.extend(port.to_be_bytes());
    request.resize(REQUEST_BYTES, 0);
    request
}

fn receive(kernel: &OwnedFd, found: &mut Vec<Bound>) -> io::Result<()> {
    let mut reply = [0; REPLY_BYTES];
    loop {
        let length = retry_on_intr(|| read(kernel, &mut reply))?;
        let mut rest = &reply[..length];
        while !rest.is_empty() {
            let (kind, body) = take_message(&mut rest).ok_or(io::ErrorKind::InvalidData)?;
            if kind != SOCK_DIAG_BY_FAMILY {
                // Both the end of the list and a refusal begin with an error's number.
                let error = field(body, 0).map(i32::from_ne_bytes).filter(|error| *error != 0);
                return error.map_or(Ok(()), |error| Err(io::Error::from_raw_os_error(-error)));
            }
            found.push(socket(body).ok_or(io::ErrorKind::InvalidData)?);
        }
    }
}

fn take_message<'a>(rest: &mut &'a [u8]) -> Option<(u16, &'a [u8])> {
    let (length, kind) = (u32::from_ne_bytes(field(rest, 0)?) as usize, u16::from_ne_bytes(field(rest, 4)?));
    let body = rest.get(HEADER_BYTES..length)?;
    *rest = rest.get(length.next_multiple_of(4)..).unwrap_or_default();
    Some((kind, body))
}

fn socket(body: &[u8]) -> Option<Bound> {
    let host = match i32::from(*body.first()?) {
        libc::AF_INET => IpAddr::from(field::<4>(body, HOST)?),
        _ => IpAddr::from(field::<16>(body, HOST)?),
    };
    Some(Bound { host: host.to_canonical(), inode: u32::from_ne_bytes(field(body, INODE)?).into() })
}
