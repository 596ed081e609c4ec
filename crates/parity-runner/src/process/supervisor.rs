//! Parity's handle on a supervisor.

use std::cell::Cell;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use parity_config::scenario::Ending;
use parity_confine::Attempts;
use parity_diff::shown;
use parity_evaluate::capture::Resource;
use rustix::process::{Pid, Signal, kill_process};

use super::protocol::{self, Reply, Request};
use super::pump::Pipes;
use super::{
    Finished, Job, JobKind, ProcessEvent, SUPERVISOR_ARGUMENT, Stopped, Stream, family, this_program,
};
use crate::Cancel;

/// How long what a program started may go on, such as a `tee` that is still writing its output.
const LINGER: Duration = Duration::from_millis(400);
/// How long a script has to clean up after SIGTERM.
const SCRIPT_GRACE: Duration = Duration::from_secs(1);
const REPLY_PATIENCE: Duration = Duration::from_secs(10);
/// How soon a cancellation is noticed.
const TICK: Duration = Duration::from_millis(50);

/// Takes a piece of output, or refuses it and so stops the program.
pub(crate) type Sink<'a> = dyn FnMut(Stream, &[u8]) -> ControlFlow<()> + 'a;

/// The process starts on first use, and again after it is lost.
pub(crate) struct Supervisor {
    withheld: Vec<String>,
    process: Option<(Child, UnixStream)>,
    /// Whether its programs may have left shared objects.
    has_shared_objects: bool,
}

impl Supervisor {
    /// Its programs do not inherit the `withheld` variables.
    pub(crate) fn new(withheld: Vec<String>) -> Self {
        Self { withheld, process: None, has_shared_objects: false }
    }

    pub(crate) fn run(
        &mut self,
        job: Job<'_>,
        cancel: &Cancel,
        sink: &mut Sink<'_>,
    ) -> Result<Finished, Stopped> {
        let role = job.role;
        let outcome = self.watch(job, cancel, sink);
        self.has_shared_objects |= outcome.is_err();
        match outcome {
            Err(Stopped::Lost(_)) => self.abandon(),
            Err(_) => self.end_all(role),
            Ok(_) => {}
        }
        // Ctrl-C may reach a supervisor that has only just started, and that is no fault of the program.
        outcome.map_err(|stopped| if cancel.is_set() { Stopped::Cancelled } else { stopped })
    }

    /// Ends at once whatever earlier scripts left running.
    pub(crate) fn clear(&mut self) {
        self.end_all(JobKind::Program);
    }

    /// Removes the System V objects and the like that confined programs have made.
    pub(crate) fn release(&mut self) {
        let Some((_, socket)) = &self.process else { return };
        let ask = || {
            protocol::send(socket, &Request::Release, &[]).and_then(|()| protocol::receive::<Reply>(socket))
        };
        if std::mem::take(&mut self.has_shared_objects) && ask().is_err() {
            self.abandon();
        }
    }

    /// Asks whatever earlier scripts left running to end, and then makes it.
    pub(crate) fn dismiss(mut self) {
        self.end_all(JobKind::Script);
    }

    /// What this supervisor's programs left running descends from this process.
    pub(crate) fn pid(&self) -> Option<i32> {
        self.process.as_ref().map(|(child, _)| child.id().cast_signed())
    }

    /// Its `pid`, before it has run anything.
    pub(crate) fn wake(&mut self) -> Option<i32> {
        self.socket().ok()?;
        self.pid()
    }

    fn watch(&mut self, job: Job<'_>, cancel: &Cancel, sink: &mut Sink<'_>) -> Result<Finished, Stopped> {
        let socket = self.socket().map_err(|error| Stopped::NotStarted(error.to_string()))?;
        let started = Instant::now();
        let is_limited = job.limits.is_some();
        // What it may still print. `None` once it has printed more.
        let room = Cell::new(Some(job.limits.as_ref().map_or(usize::MAX, |(limits, _)| limits.output_bytes)));
        let sink = &mut |stream, bytes: &[u8]| {
            let left = room.get().unwrap_or(0);
            room.set(room.get().and_then(|left| left.checked_sub(bytes.len())));
            sink(stream, &bytes[..bytes.len().min(left)])
        };
        let start = Request::Start {
            launch: Box::new(job.launch),
            on_terminal: job.terminal.is_some(),
            wants_pid: job.audience.is_some(),
            umask: job.umask,
            limits: job.limits,
        };
        let mut pipes = Pipes::hand_over(job.stdin, job.role, job.terminal, |files| {
            protocol::send(socket, &start, files)
        })?;
        let mut audience = job.audience;
        let mut deadline = started + job.timeout;
        let (mut ended, mut alone, mut attempts, mut exceeded) = (None, false, None, None);
        while !alone && exceeded.is_none() && room.get().is_some() && Instant::now() < deadline {
            if cancel.is_set() {
                return Err(Stopped::Cancelled);
            }
            let patience = TICK.min(deadline.saturating_duration_since(Instant::now()));
            let has_reply = pipes.pump(socket, patience, &mut |stream, bytes| {
                audience.iter().for_each(|audience| _ = audience.send(ProcessEvent::Printed(bytes.to_vec())));
                sink(stream, bytes)
            })?;
            if !has_reply {
                continue;
            }
            match protocol::receive(socket)?.0 {
                Reply::NotStarted(cause) => return Err(Stopped::NotStarted(cause)),
                Reply::Started(pid) => {
                    let keyboard = pipes.terminal.as_ref().map(File::try_clone).transpose()?;
                    if let Some(audience) = &audience {
                        let _ = audience.send(ProcessEvent::Started { pid, keyboard });
                    }
                }
                Reply::Ended { status, alone: left_nothing, peak_memory, attempts: so_far } => {
                    ended = Some((ending(status), started.elapsed(), Some(peak_memory)));
                    (alone, attempts, audience) = (left_nothing, so_far, None);
                    deadline =
                        Instant::now() + if job.role == JobKind::Program { LINGER } else { Duration::ZERO };
                }
                Reply::Alone(so_far) if ended.is_some() => (alone, attempts) = (true, so_far),
                Reply::Exceeded(resource) => exceeded = Some(resource),
                Reply::Alone(_) | Reply::Swept(..) | Reply::Released => {}
            }
        }
        drop(audience);
        let may_stay = alone || (job.role == JobKind::Script && ended.is_some());
        let (mut leftovers, attempts) = if may_stay { (Vec::new(), attempts) } else { self.sweep(job.role)? };
        pipes.finish(sink)?;
        let wrote_too_much =
            is_limited && ended.as_ref().is_some_and(|(ending, ..)| ending.is_death_by("XFSZ"));
        let exceeded = (room.get().is_none().then_some(Resource::Output))
            .or(wrote_too_much.then_some(Resource::FileSize))
            .or(exceeded);
        if ended.is_none() || exceeded.is_some() {
            leftovers.clear();
        }
        if exceeded.is_some() {
            // Whether it had time to end by itself is a matter of chance.
            ended = Some((Ending::Signalled("KILL".to_owned()), started.elapsed(), None));
        }
        let (ending, duration, peak_memory) = ended.unwrap_or((Ending::TimedOut, job.timeout, None));
        let refused_writes = (attempts.as_ref()).map(|seen| {
            seen.refused_writes.iter().map(|path| shown::text(path.as_encoded_bytes()).to_string()).collect()
        });
        let Attempts { connections, forbidden, has_shared_objects, .. } = attempts.unwrap_or_default();
        self.has_shared_objects |= has_shared_objects;
        let forbidden = forbidden.map(Into::into);
        Ok(Finished {
            ending,
            duration,
            peak_memory: peak_memory.map(|peak| peak.bytes),
            memory_is_upper_bound: peak_memory.is_some_and(|peak| peak.is_upper_bound),
            leftovers,
            connections,
            refused_writes,
            forbidden,
            exceeded,
        })
    }

    fn socket(&mut self) -> io::Result<&UnixStream> {
        let process = match self.process.take() {
            Some(process) => process,
            None => self.start()?,
        };
        Ok(&self.process.insert(process).1)
    }

    fn start(&self) -> io::Result<(Child, UnixStream)> {
        let mut known = family::known_children();
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(REPLY_PATIENCE))?;
        let mut command = Command::new(this_program());
        command.arg0("parity").arg(SUPERVISOR_ARGUMENT).current_dir("/");
        for name in &self.withheld {
            command.env_remove(name);
        }
        let child =
            command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        known.push(Pid::from_child(&child));
        Ok((child, ours))
    }

    fn end_all(&mut self, role: JobKind) {
        if self.sweep(role).is_err() {
            self.abandon();
        }
    }

    fn sweep(&self, role: JobKind) -> io::Result<(Vec<String>, Option<Attempts>)> {
        let Some((child, socket)) = &self.process else { return Ok(Default::default()) };
        // The program may have stopped its parent.
        kill_process(Pid::from_child(child), Signal::CONT)?;
        let grace = if role == JobKind::Script { SCRIPT_GRACE } else { Duration::ZERO };
        protocol::send(socket, &Request::Sweep { grace }, &[])?;
        loop {
            if let (Reply::Swept(leftovers, attempts), _) = protocol::receive(socket)? {
                return Ok((leftovers, attempts));
            }
        }
    }

    /// Gives up on a supervisor that does not answer, and ends what it was watching.
    fn abandon(&mut self) {
        if let Some((child, _)) = &mut self.process {
            let _ = child.kill();
        }
        self.close();
        family::end_strays();
    }

    fn close(&mut self) {
        if let Some((mut child, socket)) = self.process.take() {
            let pid = Pid::from_child(&child);
            drop(socket);
            let _ = kill_process(pid, Signal::CONT);
            let _ = child.wait();
            family::known_children().retain(|known| *known != pid);
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.close();
    }
}

pub fn ending(status: i32) -> Ending {
    let status = ExitStatus::from_raw(status);
    match status.signal() {
        Some(number) => Ending::Signalled(
            signal_hook::low_level::signal_name(number)
                .map_or(number.to_string(), |name| name.replacen("SIG", "", 1)),
        ),
        None => Ending::Exited(status.code().unwrap_or(-1)),
    }
}
