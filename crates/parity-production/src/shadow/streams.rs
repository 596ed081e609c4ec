//! Puts copying pipes between the caller and the serving side, where that changes nothing for either.

use std::fs::{self, File, Metadata};
use std::io::{self, IsTerminal, PipeWriter, Seek, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use parity_evaluate::capture::MAX_STREAM_BYTES;

use super::output::{self, Relayed};
use super::{Dropped, input};
use crate::samples::kept::STDIN;

pub(super) const OUTPUTS: [&str; 2] = ["stdout", "stderr"];
/// How long a program's last output may wait for a caller that has just ended the program.
const PATIENCE: Duration = Duration::from_secs(1);

/// The caller's stdin, stdout and stderr.
pub(super) struct Caller([(File, Metadata); 3]);

/// A copy of one stream. Its failure is noted, and never stops the stream.
pub(super) struct Copy {
    file: Result<File, Dropped>,
    name: &'static str,
    room: u64,
}

pub(super) struct Streams {
    /// Closing this tells the threads that the program has ended.
    running: PipeWriter,
    input: Option<Receiver<Copy>>,
    outputs: Vec<Receiver<Relayed>>,
    /// Held only when stdout is a file, which may fill up.
    stderr: Option<File>,
}

impl Caller {
    pub(super) fn open() -> Result<Self, Dropped> {
        let open = |stream: BorrowedFd<'_>| {
            let file = File::from(stream.try_clone_to_owned()?);
            let about = file.metadata()?;
            let kind = about.file_type();
            match () {
                () if file.is_terminal() => {
                    Err(Dropped("terminal", "a program acts otherwise behind a pipe".to_owned()))
                }
                () if kind.is_file() || kind.is_fifo() || kind.is_socket() || is_null(&about) => {
                    Ok((file, about))
                }
                () => Err(Dropped("streams", "one of them is a device".to_owned())),
            }
        };
        Ok(Self([open(io::stdin().as_fd())?, open(io::stdout().as_fd())?, open(io::stderr().as_fd())?]))
    }

    /// Whether stdout and stderr are one place, so that their order shows.
    pub(super) fn is_joined(&self) -> bool {
        let [_, (_, stdout), (_, stderr)] = &self.0;
        (stdout.dev(), stdout.ino()) == (stderr.dev(), stderr.ino()) && !is_null(stdout)
    }

    /// The files to which the caller has led stdout and stderr. They are compared as those streams.
    pub(super) fn output_files(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.0[1..].iter().filter(|(_, about)| about.is_file());
        files.filter_map(|(file, _)| fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).ok())
    }

    /// The command is changed only once nothing can fail any more.
    pub(super) fn tap(
        self,
        command: &mut Command,
        folder: &Path,
        joins: bool,
        room: u64,
    ) -> Result<Streams, Dropped> {
        let [(mut stdin, about), (stdout, about_stdout), (stderr, _)] = self.0;
        let (ended, running) = io::pipe()?;
        let ended = Arc::new(ended);
        let held = about_stdout.is_file().then(|| stderr.try_clone()).transpose()?;
        let (mut writers, mut outputs) = (Vec::new(), Vec::new());
        for (caller, name) in [stdout, stderr].into_iter().zip(OUTPUTS).take(if joins { 1 } else { 2 }) {
            let ((pipe, writer), ended) = (io::pipe()?, ended.clone());
            let copy = Copy::new(folder, name, MAX_STREAM_BYTES)?;
            outputs.push(in_background(move || output::relay(pipe, caller, &ended, copy))?);
            writers.extend(joins.then(|| writer.try_clone()).transpose()?);
            writers.push(writer);
        }
        let copy = Copy::new(folder, STDIN, room)?;
        let mut input = None;
        if about.is_file() {
            let start = stdin.stream_position()?;
            copy.take_rest(&stdin, start)?;
        } else if !is_null(&about) {
            let (reader, relay) = input::Relay::new(stdin, about.file_type().is_socket())?;
            input = Some(in_background(move || relay.run(&ended, copy))?);
            command.stdin(reader);
        }
        let mut writers = writers.into_iter().map(Stdio::from);
        if let Some((stdout, stderr)) = writers.next().zip(writers.next()) {
            command.stdout(stdout).stderr(stderr);
        }
        Ok(Streams { running, input, outputs, stderr: held })
    }
}

fn is_null(about: &Metadata) -> bool {
    about.file_type().is_char_device() && about.rdev() == rustix::fs::makedev(1, 3)
}

fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || _ = sender.send(work()))?;
    Ok(receiver)
}

impl Streams {
    /// Waits until the caller has all that the program printed.
    pub(super) fn finish(
        mut self,
        was_killed: bool,
        lost: &mut Option<(io::Error, File)>,
    ) -> Result<(), Dropped> {
        drop(self.running);
        let stalled = || Dropped("interrupted", "the caller stopped reading".to_owned());
        let mut outcome = Ok(());
        for output in self.outputs {
            let relayed = if was_killed { output.recv_timeout(PATIENCE).ok() } else { output.recv().ok() };
            outcome = outcome.and(match relayed {
                Some(Relayed { copy, refusal: None }) => copy.file.map(drop),
                Some(Relayed { refusal: Some(error), .. }) if error.kind() != io::ErrorKind::BrokenPipe => {
                    *lost = lost.take().or(self.stderr.take().map(|stderr| (error, stderr)));
                    Err(stalled())
                }
                _ => Err(stalled()),
            });
        }
        let input =
            self.input.map(|input| input.recv_timeout(PATIENCE).map_err(|_| stalled())?.file.map(drop));
        outcome.and(input.unwrap_or(Ok(())))
    }
}

impl Copy {
    fn new(folder: &Path, name: &'static str, room: u64) -> io::Result<Self> {
        Ok(Self { file: Ok(File::create_new(folder.join(name))?), name, room })
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        let Ok(file) = &mut self.file else { return };
        let Some(room) = self.room.checked_sub(bytes.len() as u64) else {
            self.file = Err(Dropped("too-large", format!("{} is over the limit", self.name)));
            return;
        };
        self.room = room;
        if let Err(error) = file.write_all(bytes) {
            self.file = Err(error.into());
        }
    }

    /// Leaves the file's offset, which the program shares, where it is.
    fn take_rest(mut self, file: &File, mut offset: u64) -> Result<(), Dropped> {
        let mut chunk = vec![0; 1 << 16];
        if file.metadata()?.len().saturating_sub(offset) > self.room {
            self.room = 0;
        }
        while self.file.is_ok() {
            match file.read_at(&mut chunk, offset)? {
                0 => return Ok(()),
                length => {
                    self.push(&chunk[..length]);
                    offset += length as u64;
                }
            }
        }
        self.file.map(drop)
    }
}
