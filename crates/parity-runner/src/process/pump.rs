//! Moves a program's input and output through pipes without ever blocking on one.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, ioctl_fionread, retry_on_intr};

use super::warden::Sink;
use super::{Role, Stopped, Stream};

const CHUNK_BYTES: usize = 32 << 10;

pub(super) struct Pipes<'a> {
    /// The pipe to the program, and what is still to be written to it.
    input: Option<(PipeWriter, &'a [u8])>,
    /// The streams that are still open.
    outputs: Vec<(Stream, PipeReader)>,
}

impl<'a> Pipes<'a> {
    /// Makes the pipes, and lends `send` the program's stdin, stdout and stderr.
    pub(super) fn hand_over(
        stdin: &'a [u8],
        role: Role,
        send: impl FnOnce(&[BorrowedFd<'_>]) -> io::Result<()>,
    ) -> io::Result<Self> {
        // Some programs read an empty pipe instead of doing their usual work, but never /dev/null.
        let (theirs, input): (OwnedFd, _) = if stdin.is_empty() {
            (File::open("/dev/null")?.into(), None)
        } else {
            let (reader, writer) = io::pipe()?;
            ioctl_fionbio(&writer, true)?;
            (reader.into(), Some((writer, stdin)))
        };
        let (reader, stdout) = io::pipe()?;
        let mut outputs = vec![(Stream::Stdout, reader)];
        let stderr = if role == Role::Program {
            let (reader, stderr) = io::pipe()?;
            outputs.push((Stream::Stderr, reader));
            stderr
        } else {
            stdout.try_clone()?
        };
        send(&[theirs.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
        Ok(Self { input, outputs })
    }

    /// Waits up to `patience` and moves what is ready. Says whether `socket` has something to read.
    pub(super) fn pump(
        &mut self,
        socket: &UnixStream,
        patience: Duration,
        sink: &mut Sink<'_>,
    ) -> Result<bool, Stopped> {
        let mut sources = vec![PollFd::new(socket, PollFlags::IN)];
        sources.extend(self.outputs.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)));
        sources.extend(self.input.iter().map(|(pipe, _)| PollFd::new(pipe, PollFlags::OUT)));
        let patience = Timespec::try_from(patience).unwrap_or_default();
        retry_on_intr(|| poll(&mut sources, Some(&patience))).map_err(io::Error::from)?;
        let ready: Vec<bool> = sources.iter().map(|source| !source.revents().is_empty()).collect();
        self.feed();
        for index in (0..self.outputs.len()).rev().filter(|index| ready[index + 1]) {
            if self.read(index, sink)? == 0 {
                self.outputs.remove(index);
            }
        }
        Ok(ready[0])
    }

    /// Takes what the pipes hold now. A background process may keep them open for much longer.
    pub(super) fn finish(mut self, sink: &mut Sink<'_>) -> Result<(), Stopped> {
        for index in 0..self.outputs.len() {
            let mut held = ioctl_fionread(&self.outputs[index].1).map_err(io::Error::from)?;
            while held > 0 {
                held = held.saturating_sub(self.read(index, sink)? as u64);
            }
        }
        for (_, mut pipe) in self.outputs {
            let mut state = [PollFd::new(&pipe, PollFlags::IN)];
            let is_closed = poll(&mut state, Some(&Timespec::default())).is_ok()
                && state[0].revents().contains(PollFlags::HUP);
            if !is_closed {
                // A server that a script started would die of SIGPIPE at its next log line.
                thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut io::sink()))?;
            }
        }
        Ok(())
    }

    fn feed(&mut self) {
        self.input = self.input.take().and_then(|(mut pipe, rest)| match pipe.write(rest) {
            Ok(written) => (written < rest.len()).then(|| (pipe, &rest[written..])),
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                Some((pipe, rest))
            }
            // A program need not read all of its input.
            Err(_) => None,
        });
    }

    fn read(&mut self, index: usize, sink: &mut Sink<'_>) -> Result<usize, Stopped> {
        let (stream, pipe) = &mut self.outputs[index];
        let mut chunk = [0; CHUNK_BYTES];
        let length = pipe.read(&mut chunk)?;
        if sink(*stream, &chunk[..length]).is_break() {
            return Err(Stopped::Refused);
        }
        Ok(length)
    }
}
