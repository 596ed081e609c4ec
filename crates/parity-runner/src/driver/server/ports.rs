//! Finds a free port, and keeps it for one worker.

use std::io;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::ops::Range;

/// Below those that the kernel gives to outgoing connections, so that none takes a port between two servers.
/// All have five digits, and so none is the start of another.
const PORTS: Range<u16> = 10_000..32_768;
const MAX_TRIES: usize = 1000;

pub(super) struct Port {
    pub(super) number: u16,
    /// Every parity takes the UDP port of the same number first. Holding the TCP port would keep the server out.
    _claim: UdpSocket,
}

impl Port {
    pub(super) fn reserve() -> Result<Self, String> {
        let claim = |number| {
            let claim = UdpSocket::bind((Ipv4Addr::LOCALHOST, number))?;
            TcpListener::bind((Ipv4Addr::LOCALHOST, number))?;
            io::Result::Ok(Self { number, _claim: claim })
        };
        let mut tries = std::iter::repeat_with(|| claim(fastrand::u16(PORTS))).take(MAX_TRIES);
        tries.find_map(Result::ok).ok_or_else(|| "no free port was found for the server".to_owned())
    }
}
