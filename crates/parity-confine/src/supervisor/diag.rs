//! Asks the kernel for the sockets on one port, as `ss` does. Other connections, however many, do not slow it.

use std::cell::Cell;
use std::io;
use std::net::IpAddr;
use std::os::fd::OwnedFd;

use rustix::io::{read, retry_on_intr, write};
use rustix::net::{AddressFamily, SocketFlags, SocketType, netlink};

use super::field;
use super::sockets::{Bound, TCP_LISTEN};
use crate::Protocol;

const TCPDIAG_GETSOCK: u16 = 18;
const SOCK_DIAG_BY_FAMILY: u16 = 20;
const HEADER_BYTES: usize = size_of::<libc::nlmsghdr>();
/// The size of `inet_diag_sockid`.
const ID_BYTES: usize = 48;
/// The kernel sends no more than this at a time to a reader who offers no more.
const REPLY_BYTES: usize = 8192;
/// Offsets into `inet_diag_msg`.
const HOST: usize = 8;
const INODE: usize = 68;

thread_local! {
    /// Kept only after a whole reply, so that nothing is left in it.
    static KERNEL: Cell<Option<OwnedFd>> = const { Cell::new(None) };
}

/// For TCP, only those that listen. Port 0 stands for any.
pub(super) fn on_port(protocol: Protocol, port: u16) -> io::Result<Vec<Bound>> {
    let open = || {
        let flags = SocketFlags::CLOEXEC;
        rustix::net::socket_with(AddressFamily::NETLINK, SocketType::DGRAM, flags, Some(netlink::SOCK_DIAG))
    };
    let kernel = KERNEL.take().map_or_else(open, Ok)?;
    let mut found = Vec::new();
    for request in requests(protocol, port) {
        retry_on_intr(|| write(&kernel, &request))?;
        receive(&kernel, &mut found)?;
    }
    KERNEL.set(Some(kernel));
    Ok(found)
}

fn requests(protocol: Protocol, port: u16) -> Vec<Vec<u8>> {
    let mut id = [0; ID_BYTES];
    id[..2].copy_from_slice(&port.to_be_bytes());
    if protocol == Protocol::Tcp {
        // `inet_diag_req`, the older form, takes IPv4 and IPv6 in one pass. It is for TCP alone.
        return vec![message(
            TCPDIAG_GETSOCK,
            &[&[0; 4], &id, &(1_u32 << TCP_LISTEN).to_ne_bytes(), &[0; 4]],
        )];
    }
    // `inet_diag_req_v2`, for every state.
    let of_family = |family: i32| {
        message(SOCK_DIAG_BY_FAMILY, &[&[family as u8, libc::IPPROTO_UDP as u8, 0, 0], &[u8::MAX; 4], &id])
    };
    [libc::AF_INET, libc::AF_INET6].map(of_family).into()
}

fn message(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    let body = fields.concat();
    let (length, flags) =
        ((HEADER_BYTES + body.len()) as u32, (libc::NLM_F_REQUEST | libc::NLM_F_DUMP) as u16);
    [&length.to_ne_bytes()[..], &kind.to_ne_bytes(), &flags.to_ne_bytes(), &[0; 8], &body].concat()
}

fn receive(kernel: &OwnedFd, found: &mut Vec<Bound>) -> io::Result<()> {
    let mut reply = [0; REPLY_BYTES];
    loop {
        let length = retry_on_intr(|| read(kernel, &mut reply))?;
        let mut rest = &reply[..length];
        while !rest.is_empty() {
            let (kind, body) = take_message(&mut rest).ok_or(io::ErrorKind::InvalidData)?;
            if ![TCPDIAG_GETSOCK, SOCK_DIAG_BY_FAMILY].contains(&kind) {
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
