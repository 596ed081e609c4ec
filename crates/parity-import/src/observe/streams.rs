//! Copies a call's three streams. Where a pipe in between could change what legacy does, it gets the suite's own.

use std::fs::{self, File, Metadata};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::PathBuf;
use std::process::Command;

use parity_evaluate::capture::MAX_STREAM_BYTES;
use parity_relay::taps::{CopiedFor, StreamCopy, TapFailure, Taps, is_null};
use rustix::fs::{OFlags, fcntl_getfl};

use crate::call::{Call, MAX_INPUT_BYTES, STREAMS, Stream, paths_in};
use crate::reason::{LeftOut, Reason};
use crate::settings::Settings;

const REDIRECTIONS: [&str; 3] = ["<", ">", "2>"];

pub(super) struct Streams {
    folder: PathBuf,
    kinds: [Stream; 3],
    taps: Taps,
    /// Stdin if it is a file, with the offset at which it began, and whether it was copied.
    input: Option<(File, u64, io::Result<()>)>,
    /// The outputs that are read from their files afterwards, each with its name and its first offset.
    outputs: Vec<(File, &'static str, u64)>,
}

impl Streams {
    /// The command is changed only once nothing can fail any more.
    pub(super) fn tap(settings: &Settings, call: &Call, command: &mut Command) -> Result<Self, LeftOut> {
        let mut streams = Self {
            folder: call.folder.clone(),
            kinds: Default::default(),
            taps: Taps::new(CopiedFor::SameProgram)?,
            input: None,
            outputs: Vec::new(),
        };
        let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
        let (mut ids, mut reader, mut writers) = (Vec::new(), None, [None, None]);
        for (number, given) in [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()].into_iter().enumerate() {
            let mut file = File::from(given.try_clone_to_owned()?);
            let about = file.metadata()?;
            let (kind, id, name) = (about.file_type(), id_of(&about), STREAMS[number]);
            let is_the_suites = settings.streams.contains(&id);
            let redirected = |place: &str| Stream::Redirected(format!("{}{place}", REDIRECTIONS[number]));
            let copy = |room| StreamCopy::new(&call.folder, name, room);
            streams.kinds[number] = match () {
                () if parity_relay::closed_streams()[number] => redirected("&-"),
                () if is_null(&about) || (file.is_terminal() && is_the_suites) => Stream::Unseen,
                () if file.is_terminal() => return Err(Reason::Terminal.into()),
                () if kind.is_char_device() => redirected(&path_of(&file).read_link()?.to_string_lossy()),
                () if !(kind.is_file() || kind.is_fifo() || kind.is_socket()) => {
                    return Err(Reason::Pipe.because(format!("its {name} is a folder or a disk")));
                }
                () if number == 2 && ids[1] == id => {
                    writers[1] = writers[0].as_ref().map(io::PipeWriter::try_clone).transpose()?;
                    Stream::Joined
                }
                () if number == 0 && kind.is_file() => {
                    let start = file.stream_position()?;
                    let copied = copy(MAX_INPUT_BYTES)?.take_rest(&file, start);
                    streams.input = Some((file, start, copied));
                    Stream::File { was_read: false }
                }
                () if number == 0 => {
                    reader = Some(streams.taps.input(file, copy(MAX_INPUT_BYTES)?)?);
                    Stream::Copied
                }
                () => {
                    let appends = fcntl_getfl(&file).is_ok_and(|flags| flags.contains(OFlags::APPEND));
                    // Other calls may be writing to a log at the same time.
                    let is_a_log = is_the_suites || appends || about.len() > 0;
                    if kind.is_file() && (!is_a_log || ids[0] == id || is_named(call, id)) {
                        let start = if appends { about.len() } else { file.stream_position()? };
                        streams.outputs.push((file, name, start));
                    } else {
                        writers[number - 1] = Some(streams.taps.output(file, copy(MAX_STREAM_BYTES)?)?);
                    }
                    Stream::Copied
                }
            };
            ids.push(id);
        }
        let [stdout, stderr] = writers;
        reader.map(|pipe| command.stdin(pipe));
        stdout.map(|pipe| command.stdout(pipe));
        stderr.map(|pipe| command.stderr(pipe));
        Ok(streams)
    }

    pub(super) fn finish(
        mut self,
        was_killed: bool,
        has_reopened_stdin: bool,
    ) -> Result<[Stream; 3], LeftOut> {
        match self.taps.finish(was_killed).into_iter().next() {
            Some(TapFailure::Refused(error)) if error.kind() != io::ErrorKind::BrokenPipe => Err(error)?,
            Some(TapFailure::Copy(error)) => Err(error)?,
            Some(_) => Err(Reason::ReaderLeft)?,
            None => {}
        }
        if let Some((mut file, start, copied)) = self.input {
            let was_read = has_reopened_stdin || file.stream_position()? != start;
            self.kinds[0] = match copied {
                Ok(()) => Stream::File { was_read },
                Err(error) if was_read => Err(error)?,
                Err(_) => Stream::Unseen,
            };
        }
        for (file, name, start) in self.outputs {
            // The suite's descriptor is open only for writing.
            let mut written = File::open(path_of(&file))?;
            written.seek(SeekFrom::Start(start))?;
            let mut copy = File::create_new(self.folder.join(name))?;
            if io::copy(&mut written.take(MAX_STREAM_BYTES + 1), &mut copy)? > MAX_STREAM_BYTES {
                return Err(Reason::TooLarge.because(format!("{name} is over the limit")));
            }
        }
        Ok(self.kinds)
    }
}

fn id_of(about: &Metadata) -> [u64; 2] {
    [about.dev(), about.ino()]
}

fn path_of(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Programs check whether their output is one of their inputs.
fn is_named(call: &Call, id: [u64; 2]) -> bool {
    call.arguments.iter().flat_map(paths_in).flat_map(fs::metadata).any(|about| id_of(&about) == id)
}
