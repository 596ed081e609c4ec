//! Runs a program in this process's place: it starts with the signal settings that this process
//! was given, gets the signals that are sent here, and its ending becomes this process's own.

#![cfg(target_os = "linux")]

mod files;
mod signals;
pub mod taps;

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

pub use files::{closed_streams, helper, keep_streams_closed, release_inherited_files, spawn_detached};
use libc::{SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGTTIN, SIGTTOU, SIGWINCH};
use rustix::process::{self, Pid, Signal};
pub use signals::die_of;

use crate::signals::{Arrival, Inherited, Set};

const STOPS: [i32; 3] = [SIGTSTP, SIGTTIN, SIGTTOU];
/// A terminal sends these to the whole process group, so the program has had them already.
const OF_A_TERMINAL: [i32; 7] = [SIGINT, SIGQUIT, SIGHUP, SIGWINCH, SIGTSTP, SIGTTIN, SIGTTOU];

/// Holds back every signal for the program. Make it before any thread is started.
pub struct Relay(Inherited);

pub struct Running {
    inherited: Inherited,
    pid: Pid,
    started: Instant,
    /// The signals that came before there was a program.
    early: Set,
}

pub struct Ended {
    pub status: ExitStatus,
    pub duration: Duration,
    /// The most bytes that any one of its processes held.
    pub peak_memory: u64,
    /// Whether something other than the program sent a signal that may have changed what it did.
    pub was_signalled: bool,
}

impl Relay {
    #[must_use]
    pub fn begin() -> Self {
        Self(Inherited::hold_all())
    }

    #[expect(unsafe_code, reason = "the standard library would reset the signal settings")]
    pub fn start(&self, mut command: Command) -> io::Result<Running> {
        let (inherited, parent) = (self.0, process::getpid());
        let prepare = move || {
            inherited.restore();
            // SIGKILL cannot be passed on.
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            if process::getppid() == Some(parent) { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
        };
        // SAFETY: `prepare` makes only system calls, which are safe between fork and exec.
        unsafe { command.pre_exec(prepare) };
        let (early, started) = (Set::pending(), Instant::now());
        Ok(Running { inherited, pid: Pid::from_child(&command.spawn()?), started, early })
    }
}

impl Running {
    /// Passes signals on until the program ends. After that they act on this process again.
    pub fn wait(mut self) -> Ended {
        let (mut was_signalled, mut is_stopped, mut must_stop) = (false, false, false);
        loop {
            let arrival = signals::next();
            if arrival.sender == Some(process::getpid()) {
                continue;
            }
            let is_from_outside = arrival.sender != Some(self.pid);
            match arrival.signal {
                SIGCHLD => match signals::reap(self.pid) {
                    Some((status, _)) if status.stopped_signal().is_some() => is_stopped = true,
                    Some((status, _)) if status.continued() => is_stopped = false,
                    Some((status, peak_memory)) => {
                        let duration = self.started.elapsed();
                        self.inherited.resume();
                        return Ended { status, duration, peak_memory, was_signalled };
                    }
                    None => {}
                },
                SIGCONT => (is_stopped, must_stop) = (false, false),
                SIGWINCH => {}
                signal => {
                    must_stop |= STOPS.contains(&signal);
                    was_signalled |= is_from_outside;
                }
            }
            if arrival.signal != SIGCHLD && is_from_outside && self.has_missed(&arrival) {
                signals::send(self.pid, arrival.signal);
            }
            // A shell learns that its job has stopped only from its own child.
            if is_stopped && must_stop {
                must_stop = false;
                let _ = process::kill_process(process::getpid(), Signal::STOP);
            }
        }
    }

    fn has_missed(&mut self, arrival: &Arrival) -> bool {
        let leads_session = || process::getsid(None) == Ok(process::getpid());
        self.early.take(arrival.signal)
            || arrival.sender.is_some()
            || !arrival.is_from_kernel
            || !OF_A_TERMINAL.contains(&arrival.signal)
            || (arrival.signal == SIGHUP && leads_session())
    }
}

/// The code with which a shell reports that a program could not be started.
pub fn start_failure_code(error: &io::Error) -> u8 {
    if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 }
}

/// The code by which a shell would report this ending.
pub fn shell_code(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}
