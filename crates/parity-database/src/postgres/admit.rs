//! Reads the first message of a side's connection, which names the database and the user.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::os::fd::OwnedFd;

const CANCEL: u32 = 80_877_102;
/// The requests for TLS and for GSSAPI.
const ENCRYPTION: [u32; 2] = [80_877_103, 80_877_104];
/// The server's own limit.
const MAX_BYTES: u32 = 10_000;

/// Connects the client if it asks for this database as this user.
pub(super) fn admit(
    client: &mut TcpStream,
    (database, user): (&str, &str),
    dial: &dyn Fn() -> io::Result<OwnedFd>,
) -> io::Result<OwnedFd> {
    loop {
        let mut number = || {
            let mut bytes = [0; 4];
            client.read_exact(&mut bytes).map(|()| u32::from_be_bytes(bytes))
        };
        let (length, code) = (number()?, number()?);
        if !(8..=MAX_BYTES).contains(&length) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut rest = vec![0; length as usize - 8];
        client.read_exact(&mut rest)?;
        if ENCRYPTION.contains(&code) {
            client.write_all(b"N")?;
            continue;
        }
        let words: Vec<_> = rest.split(|byte| *byte == 0).collect();
        let is_only = |name: &str, value: &str| {
            let pairs = words.chunks_exact(2).take_while(|pair| !pair[0].is_empty());
            pairs.filter(|pair| pair[0] == name.as_bytes()).map(|pair| pair[1]).eq([value.as_bytes()])
        };
        if code != CANCEL && !(is_only("database", database) && is_only("user", user)) {
            client.write_all(&refusal())?;
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut server = File::from(dial()?);
        server.write_all(&[&length.to_be_bytes()[..], &code.to_be_bytes(), &rest].concat())?;
        return Ok(server.into());
    }
}

fn refusal() -> Vec<u8> {
    let fields =
        "SFATAL\0C28000\0Mparity lets a side use only the database and the user in its own address\0\0";
    [&b"E"[..], &(fields.len() as u32 + 4).to_be_bytes(), fields.as_bytes()].concat()
}
