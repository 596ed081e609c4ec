//! Parity's handle on a supervisor.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use parity_confine::Attempts;
use rustix::process::{Pid, Signal, kill_process};

use super::protocol::{self, Reply, Request};
use super::running::Running;
use super::{Finished, Job, JobKind, SUPERVISOR_ARGUMENT, Sink, Stopped, family, this_program};
use crate::Cancel;

/// How long a script has to clean up after SIGTERM.
const SCRIPT_GRACE: Duration = Duration::from_secs(1);
const REPLY_PATIENCE: Duration = Duration::from_secs(10);
/// How soon a cancellation is noticed.
const TICK: Duration = Duration::from_millis(50);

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
        let mut running = self.start(job, cancel)?;
        while !running.is_over() {
            self.attend(&mut running, Duration::MAX, cancel, sink)?;
        }
        self.finish(running, cancel, sink)
    }

    /// For a program that runs while parity does something else. No other may start here until it is finished.
    pub(crate) fn start<'a>(&mut self, job: Job<'a>, cancel: &Cancel) -> Result<Running<'a>, Stopped> {
        let role = job.role;
        let socket = self.socket().map_err(|error| Stopped::NotStarted(error.to_string()));
        let outcome = socket.and_then(|socket| Ok(Running::start(job, socket)?));
        self.settle(role, cancel, outcome)
    }

    /// Waits for the program's next output or its end, for at most `patience`. It may return with neither.
    pub(crate) fn attend(
        &mut self,
        running: &mut Running<'_>,
        patience: Duration,
        cancel: &Cancel,
        sink: &mut Sink<'_>,
    ) -> Result<(), Stopped> {
        let outcome = match &self.process {
            Some((_, socket)) if !cancel.is_set() => running.attend(socket, patience.min(TICK), sink),
            _ => Err(Stopped::Cancelled),
        };
        self.settle(running.role, cancel, outcome)
    }

    /// Whether confinement has refused the program anything so far.
    pub(crate) fn was_refused(
        &mut self,
        running: &mut Running<'_>,
        cancel: &Cancel,
        sink: &mut Sink<'_>,
    ) -> Result<bool, Stopped> {
        let asked = self.socket().and_then(|socket| protocol::send(socket, &Request::Inspect, &[]));
        self.settle(running.role, cancel, asked.map_err(Stopped::from))?;
        let deadline = Instant::now() + REPLY_PATIENCE;
        while Instant::now() < deadline {
            self.attend(running, TICK, cancel, sink)?;
            if let Some(Attempts { connections, refused_writes, forbidden, .. }) = running.inspected.take() {
                return Ok(forbidden.is_some()
                    || !refused_writes.is_empty()
                    || connections.iter().any(|it| it.refused));
            }
        }
        self.settle(running.role, cancel, Err(io::Error::from(io::ErrorKind::TimedOut).into()))
    }

    /// Ends what is left of the program. If that is the program itself, its ending is `TimedOut`.
    pub(crate) fn finish(
        &mut self,
        running: Running<'_>,
        cancel: &Cancel,
        sink: &mut Sink<'_>,
    ) -> Result<Finished, Stopped> {
        let role = running.role;
        let outcome = running.finish(|| self.sweep(role), sink);
        let (finished, has_shared_objects) = self.settle(role, cancel, outcome)?;
        self.has_shared_objects |= has_shared_objects;
        Ok(finished)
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

    /// After an error, nothing of the program is left.
    fn settle<T>(
        &mut self,
        role: JobKind,
        cancel: &Cancel,
        outcome: Result<T, Stopped>,
    ) -> Result<T, Stopped> {
        self.has_shared_objects |= outcome.is_err();
        match outcome {
            Err(Stopped::Lost(_)) => self.abandon(),
            Err(_) => self.end_all(role),
            Ok(_) => {}
        }
        // Ctrl-C may reach a supervisor that has only just started, and that is no fault of the program.
        outcome.map_err(|stopped| if cancel.is_set() { Stopped::Cancelled } else { stopped })
    }

    fn socket(&mut self) -> io::Result<&UnixStream> {
        let process = match self.process.take() {
            Some(process) => process,
            None => self.spawn()?,
        };
        Ok(&self.process.insert(process).1)
    }

    fn spawn(&self) -> io::Result<(Child, UnixStream)> {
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
