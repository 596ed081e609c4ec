//! Puts pipes between a caller and a program, and copies what passes through them.

mod copy;
mod input;
mod output;

use std::fs::{File, Metadata};
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub use self::copy::StreamCopy;
use self::output::Relayed;
pub use self::output::serve_if_helper;

/// How long a program's last output may wait for a caller that has just ended the program.
const PATIENCE: Duration = Duration::from_secs(1);

/// Who the copies are for.
#[derive(Clone, Copy, PartialEq)]
pub enum CopiedFor {
    /// It is offered the input that this program left unread. A caller that stops reading shows as a refusal.
    AnotherProgram,
    /// It gets only the input that was read. An output closes as soon as its caller does.
    SameProgram,
}

pub enum TapFailure {
    Copy(io::Error),
    /// The caller did not take all of an output.
    Refused(io::Error),
    Stalled,
}

pub struct Taps {
    copied_for: CopiedFor,
    /// Closing this tells the threads that the program has ended.
    running: PipeWriter,
    ended: Arc<PipeReader>,
    input: Option<Receiver<StreamCopy>>,
    outputs: Vec<Receiver<Relayed>>,
}

impl Taps {
    pub fn new(copied_for: CopiedFor) -> io::Result<Self> {
        let (ended, running) = io::pipe()?;
        Ok(Self { copied_for, running, ended: Arc::new(ended), input: None, outputs: Vec::new() })
    }

    /// Returns the end that the program writes to.
    pub fn output(&mut self, caller: File, copy: StreamCopy) -> io::Result<PipeWriter> {
        let ((pipe, writer), ended) = (io::pipe()?, self.ended.clone());
        let closes_with_caller = self.copied_for == CopiedFor::SameProgram;
        if !(closes_with_caller && output::has_no_reader(&caller)?) {
            let relay = move || output::relay(pipe, caller, &ended, closes_with_caller, copy);
            self.outputs.push(in_background(relay)?);
        }
        Ok(writer)
    }

    /// Returns the end that the program reads. The caller's is a pipe or a socket.
    pub fn input(&mut self, caller: File, copy: StreamCopy) -> io::Result<PipeReader> {
        let ((reader, relay), ended) = (input::Relay::new(caller)?, self.ended.clone());
        let copies_unread = self.copied_for == CopiedFor::AnotherProgram;
        self.input = Some(in_background(move || relay.run(&ended, copies_unread, copy))?);
        Ok(reader)
    }

    /// Waits until the caller has all that the program printed.
    pub fn finish(self, was_killed: bool) -> Vec<TapFailure> {
        drop(self.running);
        let of_copy = |copy: StreamCopy| copy.finish().err().map(TapFailure::Copy);
        let of_outputs = self.outputs.into_iter().filter_map(|output| {
            match if was_killed { output.recv_timeout(PATIENCE).ok() } else { output.recv().ok() } {
                Some(Relayed { copy, refusal: None }) => of_copy(copy),
                Some(Relayed { refusal: Some(error), .. }) => Some(TapFailure::Refused(error)),
                None => Some(TapFailure::Stalled),
            }
        });
        let of_input = self
            .input
            .into_iter()
            .filter_map(|input| input.recv_timeout(PATIENCE).map_or(Some(TapFailure::Stalled), of_copy));
        of_outputs.chain(of_input).collect()
    }
}

/// Whether it is `/dev/null`.
pub fn is_null(about: &Metadata) -> bool {
    about.file_type().is_char_device() && about.rdev() == rustix::fs::makedev(1, 3)
}

fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || _ = sender.send(work()))?;
    Ok(receiver)
}
