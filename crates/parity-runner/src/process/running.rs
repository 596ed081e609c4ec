//! What parity knows of a program between its start and its end.

use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use parity_config::scenario::Ending;
use parity_confine::Attempts;
use parity_diff::shown;
use parity_evaluate::capture::Resource;

use super::protocol::{self, PeakMemory, Reply, Request};
use super::pump::Pipes;
use super::{Finished, Job, JobKind, ProcessEvent, Sink, Stopped, Stream, ending};

/// How long what a program started may go on, such as a `tee` that is still writing its output.
const LINGER: Duration = Duration::from_millis(400);

/// Its output is read, and its end is noticed, only while its supervisor is asked to `attend` to it.
pub(crate) struct Running<'a> {
    pub(super) role: JobKind,
    pub(super) pipes: Pipes<'a>,
    audience: Option<Sender<ProcessEvent>>,
    is_limited: bool,
    /// What it may still print. `None` once it has printed more.
    room: Option<usize>,
    started: Instant,
    timeout: Duration,
    deadline: Instant,
    ended: Option<(Ending, Duration, Option<PeakMemory>)>,
    /// Whether it has ended, with all that it started.
    is_alone: bool,
    attempts: Option<Attempts>,
    /// The answer to the latest `Request::Inspect`.
    pub(super) inspected: Option<Attempts>,
    exceeded: Option<Resource>,
}

impl<'a> Running<'a> {
    pub(super) fn start(job: Job<'a>, socket: &UnixStream) -> io::Result<Self> {
        let started = Instant::now();
        let room = job.limits.as_ref().map(|(limits, _)| limits.output_bytes);
        let start = Request::Start {
            launch: Box::new(job.launch),
            on_terminal: job.terminal.is_some(),
            wants_pid: job.audience.is_some(),
            umask: job.umask,
            limits: job.limits,
        };
        Ok(Self {
            role: job.role,
            pipes: Pipes::hand_over((job.stdin, job.keeps_stdin_open), job.role, job.terminal, |files| {
                protocol::send(socket, &start, files)
            })?,
            audience: job.audience,
            is_limited: room.is_some(),
            room: room.or(Some(usize::MAX)),
            started,
            timeout: job.timeout,
            deadline: started + job.timeout,
            ended: None,
            is_alone: false,
            attempts: None,
            inspected: None,
            exceeded: None,
        })
    }

    /// Whether it has ended, or is to be stopped for its timeout or a limit.
    pub(crate) fn is_over(&self) -> bool {
        self.is_alone || self.exceeded.is_some() || self.room.is_none() || Instant::now() >= self.deadline
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.ended.is_some()
    }

    /// Whether only its timeout makes it over.
    pub(super) fn has_hung(&self) -> bool {
        self.ended.is_none() && self.exceeded.is_none() && self.room.is_some() && self.is_over()
    }

    /// Replaces its timeout by one that counts from now.
    pub(crate) fn allow(&mut self, time: Duration) {
        if self.ended.is_none() {
            self.deadline = Instant::now() + time;
        }
    }

    /// Replaces its limit on output by one that counts from now.
    pub(super) fn allow_output(&mut self, bytes: usize) {
        self.room = self.room.and(Some(bytes));
    }

    /// Waits up to `patience` for its output or for news of it.
    pub(super) fn attend(
        &mut self,
        socket: &UnixStream,
        patience: Duration,
        sink: &mut Sink<'_>,
    ) -> Result<(), Stopped> {
        let patience = patience.min(self.deadline.saturating_duration_since(Instant::now()));
        let Self { pipes, audience, room, .. } = self;
        let has_reply = pipes.pump(socket, patience, &mut |stream, bytes| {
            audience.iter().for_each(|audience| _ = audience.send(ProcessEvent::Printed(bytes.to_vec())));
            pass_on(room, sink, stream, bytes)
        })?;
        if has_reply {
            self.note(protocol::receive(socket)?.0)?;
        }
        Ok(())
    }

    fn note(&mut self, reply: Reply) -> Result<(), Stopped> {
        match reply {
            Reply::NotStarted(cause) => return Err(Stopped::NotStarted(cause)),
            Reply::Started(pid) => {
                let keyboard = self.pipes.terminal.as_ref().map(File::try_clone).transpose()?;
                if let Some(audience) = &self.audience {
                    let _ = audience.send(ProcessEvent::Started { pid, keyboard });
                }
            }
            Reply::Ended { status, alone, peak_memory, attempts } => {
                self.ended = Some((ending(status), self.started.elapsed(), Some(peak_memory)));
                (self.is_alone, self.attempts, self.audience) = (alone, attempts, None);
                self.deadline =
                    Instant::now() + if self.role == JobKind::Program { LINGER } else { Duration::ZERO };
            }
            Reply::Alone(attempts) if self.ended.is_some() => {
                (self.is_alone, self.attempts) = (true, attempts)
            }
            Reply::Inspected(attempts) => self.inspected = Some(attempts.unwrap_or_default()),
            Reply::Exceeded(resource) => self.exceeded = Some(resource),
            Reply::Alone(_) | Reply::Swept(..) | Reply::Released => {}
        }
        Ok(())
    }

    /// `sweep` ends what is left of it. Also says whether it may have made shared objects.
    pub(super) fn finish(
        self,
        sweep: impl FnOnce() -> io::Result<(Vec<String>, Option<Attempts>)>,
        sink: &mut Sink<'_>,
    ) -> Result<(Finished, bool), Stopped> {
        let Self { mut room, mut ended, .. } = self;
        drop(self.audience);
        let may_stay = self.is_alone || (self.role == JobKind::Script && ended.is_some());
        let (mut leftovers, attempts) = if may_stay { (Vec::new(), self.attempts) } else { sweep()? };
        self.pipes.finish(&mut |stream, bytes| pass_on(&mut room, sink, stream, bytes))?;
        let wrote_too_much =
            self.is_limited && ended.as_ref().is_some_and(|(ending, ..)| ending.is_death_by("XFSZ"));
        let exceeded = (room.is_none().then_some(Resource::Output))
            .or(wrote_too_much.then_some(Resource::FileSize))
            .or(self.exceeded);
        if ended.is_none() || exceeded.is_some() {
            leftovers.clear();
        }
        if exceeded.is_some() {
            // Whether it had time to end by itself is a matter of chance.
            ended = Some((Ending::Signalled("KILL".to_owned()), self.started.elapsed(), None));
        }
        let (ending, duration, peak_memory) = ended.unwrap_or((Ending::TimedOut, self.timeout, None));
        let refused_writes = (attempts.as_ref()).map(|seen| {
            seen.refused_writes.iter().map(|path| shown::text(path.as_encoded_bytes()).to_string()).collect()
        });
        let Attempts { connections, forbidden, has_shared_objects, .. } = attempts.unwrap_or_default();
        let finished = Finished {
            ending,
            duration,
            peak_memory: peak_memory.map(|peak| peak.bytes),
            memory_is_upper_bound: peak_memory.is_some_and(|peak| peak.is_upper_bound),
            leftovers,
            connections,
            refused_writes,
            forbidden: forbidden.map(Into::into),
            exceeded,
        };
        Ok((finished, has_shared_objects))
    }
}

/// Gives `sink` as much as there is `room` for.
fn pass_on(room: &mut Option<usize>, sink: &mut Sink<'_>, stream: Stream, bytes: &[u8]) -> ControlFlow<()> {
    let left = room.unwrap_or(0);
    *room = room.and_then(|left| left.checked_sub(bytes.len()));
    sink(stream, &bytes[..bytes.len().min(left)])
}
