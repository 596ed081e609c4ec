//! Puts copying pipes between the caller and the serving side, where that changes nothing for either.

use std::fs::{self, File, Metadata};
use std::io::{self, IsTerminal, Seek};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use parity_evaluate::capture::MAX_STREAM_BYTES;
use parity_relay::taps::{CopiedFor, StreamCopy, TapFailure, Taps, is_null};

use super::Dropped;
use crate::samples::kept::STDIN;

pub(super) const OUTPUTS: [&str; 2] = ["stdout", "stderr"];

/// The caller's stdin, stdout and stderr.
pub(super) struct Caller([(File, Metadata); 3]);

pub(super) struct Streams {
    taps: Taps,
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
                () if file.is_terminal() => Err(Dropped(
                    "terminal",
                    "a program behaves differently when it writes to a pipe".to_owned(),
                )),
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
        let (mut taps, mut writers) = (Taps::new(CopiedFor::AnotherProgram)?, Vec::new());
        let held = about_stdout.is_file().then(|| stderr.try_clone()).transpose()?;
        for (caller, name) in [stdout, stderr].into_iter().zip(OUTPUTS).take(if joins { 1 } else { 2 }) {
            let writer = taps.output(caller, StreamCopy::new(folder, name, MAX_STREAM_BYTES)?)?;
            writers.extend(joins.then(|| writer.try_clone()).transpose()?);
            writers.push(writer);
        }
        let copy = StreamCopy::new(folder, STDIN, room)?;
        if about.is_file() {
            let start = stdin.stream_position()?;
            copy.take_rest(&stdin, start).map_err(uncopied)?;
        } else if !is_null(&about) {
            command.stdin(taps.input(stdin, copy)?);
        }
        let mut writers = writers.into_iter().map(Stdio::from);
        if let Some((stdout, stderr)) = writers.next().zip(writers.next()) {
            command.stdout(stdout).stderr(stderr);
        }
        Ok(Streams { taps, stderr: held })
    }
}

impl Streams {
    /// Waits until the caller has all that the program printed.
    pub(super) fn finish(
        mut self,
        was_killed: bool,
        lost: &mut Option<(io::Error, File)>,
    ) -> Result<(), Dropped> {
        let stalled = || Dropped("interrupted", "the caller stopped reading".to_owned());
        let mut outcome = Ok(());
        for failure in self.taps.finish(was_killed) {
            outcome = outcome.and(Err(match failure {
                TapFailure::Copy(error) => uncopied(error),
                TapFailure::Refused(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    *lost = lost.take().or(self.stderr.take().map(|stderr| (error, stderr)));
                    stalled()
                }
                _ => stalled(),
            }));
        }
        outcome
    }
}

fn uncopied(error: io::Error) -> Dropped {
    // The caller's own limit on file sizes has the same kind, and a number.
    if error.kind() == io::ErrorKind::FileTooLarge && error.raw_os_error().is_none() {
        return Dropped("too-large", error.to_string());
    }
    error.into()
}
