//! Moves a program's input and output through pipes or a terminal without ever blocking on one.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Duration;

use parity_config::scenario::Terminal;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread, retry_on_intr};

use super::{JobKind, Sink, Stopped, Stream, terminal};

const CHUNK_BYTES: usize = 32 << 10;

pub(super) struct Pipes<'a> {
    input: Option<Input<'a>>,
    /// The streams that are still open.
    outputs: Vec<(Stream, File)>,
    /// The program's own ends of those. While parity holds them, it is not woken as each is closed.
    held: Vec<PipeWriter>,
    /// Closing this would hang up on the program.
    pub(super) terminal: Option<File>,
}

/// The pipe to the program.
struct Input<'a> {
    pipe: PipeWriter,
    bytes: Cow<'a, [u8]>,
    written: usize,
    /// Whether more may follow once all is written.
    stays_open: bool,
    /// Whether the program has closed its end.
    is_broken: bool,
}

impl Input<'_> {
    fn is_due(&self) -> bool {
        self.written < self.bytes.len() && !self.is_broken
    }
}

impl<'a> Pipes<'a> {
    /// Makes the pipes, and lends `send` the program's stdin, stdout and stderr.
    pub(super) fn hand_over(
        (stdin, stays_open): (&'a [u8], bool),
        role: JobKind,
        terminal: Option<Terminal>,
        send: impl FnOnce(&[BorrowedFd<'_>]) -> io::Result<()>,
    ) -> io::Result<Self> {
        // There a new pipe is inherited for a moment, and a supervisor that got it would keep it open.
        let _no_spawns = cfg!(target_os = "macos").then(super::family::known_children);
        if let Some((ours, theirs)) = terminal.map(terminal::open).transpose()? {
            send(&[theirs.as_fd(); 3])?;
            return Ok(Self {
                input: None,
                outputs: vec![(Stream::Stdout, ours.try_clone()?.into())],
                held: Vec::new(),
                terminal: Some(ours.into()),
            });
        }
        // Some programs read an empty pipe instead of doing their usual work, but never /dev/null.
        let (theirs, input): (OwnedFd, _) = if stdin.is_empty() && !stays_open {
            (File::open("/dev/null")?.into(), None)
        } else {
            let (reader, writer) = io::pipe()?;
            ioctl_fionbio(&writer, true)?;
            (
                reader.into(),
                Some(Input { pipe: writer, bytes: stdin.into(), written: 0, stays_open, is_broken: false }),
            )
        };
        let mut outputs = Vec::new();
        let mut open = |stream| {
            let (reader, writer) = io::pipe()?;
            outputs.push((stream, OwnedFd::from(reader).into()));
            io::Result::Ok(writer)
        };
        let stdout = open(Stream::Stdout)?;
        let stderr = if role == JobKind::Program { open(Stream::Stderr)? } else { stdout.try_clone()? };
        send(&[theirs.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
        Ok(Self { input, outputs, held: vec![stdout, stderr], terminal: None })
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
        sources.extend(
            self.input.iter().filter(|it| it.is_due()).map(|it| PollFd::new(&it.pipe, PollFlags::OUT)),
        );
        let patience = Timespec::try_from(patience).unwrap_or_default();
        retry_on_intr(|| poll(&mut sources, Some(&patience))).map_err(io::Error::from)?;
        let ready: Vec<bool> = sources.iter().map(|source| !source.revents().is_empty()).collect();
        self.feed();
        for index in (0..self.outputs.len()).rev().filter(|index| ready[index + 1]) {
            if self.read(index, sink)? == Some(0) {
                self.outputs.remove(index);
            }
        }
        Ok(ready[0])
    }

    /// Takes what the pipes hold now. A background process may keep them open for much longer.
    pub(super) fn finish(mut self, sink: &mut Sink<'_>) -> Result<(), Stopped> {
        if let Some(terminal) = self.terminal.take() {
            // A terminal does not say how much it holds, and a program may have opened it again.
            self.outputs = vec![(Stream::Stdout, terminal)];
            while self.read(0, sink)?.is_some_and(|length| length > 0) {}
            return Ok(());
        }
        self.held.clear();
        for index in 0..self.outputs.len() {
            let mut held = ioctl_fionread(&self.outputs[index].1).map_err(io::Error::from)?;
            while held > 0 {
                held = held.saturating_sub(self.read(index, sink)?.unwrap_or(0) as u64);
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

    /// More input, for a pipe that stays open.
    pub(super) fn send(&mut self, more: &[u8]) {
        if let Some(input) = &mut self.input {
            let bytes = input.bytes.to_mut();
            bytes.drain(..std::mem::take(&mut input.written));
            bytes.extend_from_slice(more);
        }
        self.feed();
    }

    /// How many bytes of its input the program has not read.
    pub(super) fn unread(&self) -> usize {
        let in_pipe = |input: &Input<'_>| ioctl_fionread(&input.pipe).unwrap_or(0) as usize;
        self.input.as_ref().map_or(0, |input| input.bytes.len() - input.written + in_pipe(input))
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    fn feed(&mut self) {
        let Some(input) = self.input.as_mut().filter(|input| input.is_due()) else { return };
        match input.pipe.write(&input.bytes[input.written..]) {
            Ok(written) => input.written += written,
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {}
            // A program need not read all of its input.
            Err(_) => input.is_broken = true,
        }
        self.input.take_if(|input| !input.is_due() && !input.stays_open);
    }

    /// `None` when there is nothing to read yet, and 0 at the end.
    fn read(&mut self, index: usize, sink: &mut Sink<'_>) -> Result<Option<usize>, Stopped> {
        let (stream, pipe) = &mut self.outputs[index];
        let mut chunk = [0; CHUNK_BYTES];
        let length = match pipe.read(&mut chunk) {
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                return Ok(None);
            }
            // This is how a terminal ends.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::IO) => 0,
            length => length?,
        };
        if sink(*stream, &chunk[..length]).is_break() {
            return Err(Stopped::Refused);
        }
        Ok(Some(length))
    }
}
