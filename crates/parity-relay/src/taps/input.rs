//! Passes the caller's piped input to the program, and takes from the caller only what was really read.
//!
//! A loop such as `while read line; do app; done` depends on that. Each piece is looked at without
//! being removed, and offered in a pipe that holds one piece, so the pipe has room again only once
//! the program has read all of it.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::unix::fs::FileTypeExt;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{ioctl_fionread, retry_on_intr};
use rustix::net::{RecvFlags, recv};
use rustix::pipe::{SpliceFlags, fcntl_setpipe_size, tee};

use super::copy::StreamCopy;
use super::output::await_either;

const PIECE_BYTES: usize = 4096;
/// What a pipe usually holds.
const UNREAD_BYTES: usize = 1 << 16;

pub(super) struct Relay {
    caller: File,
    /// A pipe can be looked into only by way of another. A socket needs none.
    mirror: Option<(PipeReader, PipeWriter)>,
    program: PipeWriter,
}

impl Relay {
    /// Also returns the program's stdin.
    pub(super) fn new(caller: File) -> io::Result<(PipeReader, Self)> {
        let is_socket = caller.metadata()?.file_type().is_socket();
        let (reader, program) = io::pipe()?;
        fcntl_setpipe_size(&program, PIECE_BYTES)?;
        Ok((reader, Self { caller, mirror: (!is_socket).then(io::pipe).transpose()?, program }))
    }

    pub(super) fn run(mut self, ended: &PipeReader, copies_unread: bool, mut copy: StreamCopy) -> StreamCopy {
        let mut buffer = vec![0; UNREAD_BYTES];
        // An error means that one end has gone, and the other learns that when this is dropped.
        let _ = self.pass_on(&mut buffer[..PIECE_BYTES], ended, &mut copy);
        if copies_unread {
            // As far as it has arrived.
            let unread = self.peek(&mut buffer).unwrap_or(0);
            copy.push(&buffer[..unread]);
        }
        copy
    }

    fn pass_on(&mut self, piece: &mut [u8], ended: &PipeReader, copy: &mut StreamCopy) -> io::Result<()> {
        while self.await_input(ended)? {
            let length = match self.peek(piece) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => continue,
                Ok(0) => break,
                length => length?,
            };
            self.program.write_all(&piece[..length])?;
            await_either((&self.program, PollFlags::OUT), ended)?;
            let read = length.saturating_sub(ioctl_fionread(&self.program)? as usize);
            self.caller.read_exact(&mut piece[..read])?;
            copy.push(&piece[..read]);
            if read < length {
                break;
            }
        }
        Ok(())
    }

    /// False when the program has ended, or has closed its input.
    fn await_input(&self, ended: &PipeReader) -> io::Result<bool> {
        let mut sources = [
            PollFd::new(&self.caller, PollFlags::IN),
            PollFd::new(&self.program, PollFlags::empty()),
            PollFd::new(ended, PollFlags::empty()),
        ];
        retry_on_intr(|| poll(&mut sources, None))?;
        Ok(sources[1..].iter().all(|source| source.revents().is_empty()))
    }

    fn peek(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some((reader, writer)) = &mut self.mirror else {
            return Ok(recv(&self.caller, buffer, RecvFlags::PEEK | RecvFlags::DONTWAIT)?.0);
        };
        let length = tee(&self.caller, &*writer, buffer.len(), SpliceFlags::NONBLOCK)?;
        reader.read_exact(&mut buffer[..length]).map(|()| length)
    }
}
