//! The supervisor's own side: it starts programs, reaps them, and ends what they leave.

use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use parity_confine::{Attempts, Jailer, Reaped, is_too_small_to_measure, reap_any};
use parity_files::files::describe;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::Mode;
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Signal};
use signal_hook::consts::signal::{
    SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2,
};

use super::limits::{KernelLimits, Meter};
use super::protocol::{self, Launch, PeakMemory, Reply, Request};
use super::{TERMINAL_ARGUMENT, family, platform, this_program};

/// Serves the socket on standard input until parity closes it.
pub(super) fn serve_as_supervisor() -> io::Result<()> {
    process::setsid()?;
    platform::set_subreaper(true)?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (signals, signalled) = UnixStream::pair()?;
    // Handled rather than ignored, because a program would inherit an ignored signal.
    for signal in [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP] {
        signal_hook::low_level::pipe::register(signal, signalled.try_clone()?)?;
    }
    let mut server = Server {
        socket,
        signals,
        program: None,
        state: State::Idle,
        jailer: None,
        meter: None,
        peak_memory: 0,
        kernel_limits: KernelLimits::inherited(),
    };
    let outcome = server.serve();
    server.sweep(Duration::ZERO);
    server.jailer.iter().for_each(Jailer::release);
    outcome.or_else(|error| if error.kind() == io::ErrorKind::UnexpectedEof { Ok(()) } else { Err(error) })
}

struct Server {
    socket: UnixStream,
    signals: UnixStream,
    /// The latest program.
    program: Option<Pid>,
    state: State,
    /// Made for the first program that is confined.
    jailer: Option<Jailer>,
    /// While a program with limits runs.
    meter: Option<Meter>,
    /// Of the processes that were reaped since the latest program started.
    peak_memory: u64,
    kernel_limits: KernelLimits,
}

#[derive(Clone, Copy)]
enum State {
    Idle,
    Running,
    /// The program has ended, and something that it started has not.
    Outlived,
}

impl Server {
    fn serve(&mut self) -> io::Result<()> {
        loop {
            let mut ready =
                [PollFd::new(&self.socket, PollFlags::IN), PollFd::new(&self.signals, PollFlags::IN)];
            let patience = self.meter.as_ref().and_then(|meter| Timespec::try_from(meter.patience()).ok());
            retry_on_intr(|| poll(&mut ready, patience.as_ref()))?;
            let [requested, signalled] = ready.map(|source| !source.revents().is_empty());
            if signalled {
                let _count = self.signals.read(&mut [0; 64])?;
                self.report_children()?;
            }
            if requested {
                self.obey()?;
            }
            if self.meter.as_ref().is_some_and(|meter| meter.patience().is_zero()) {
                self.enforce_limits(false)?;
            }
        }
    }

    fn obey(&mut self) -> io::Result<()> {
        let reply = match protocol::receive(&self.socket)? {
            (Request::Start { launch, on_terminal, wants_pid, umask, limits }, files) => {
                self.kernel_limits.set(limits.as_ref().map(|(limits, _)| limits))?;
                let meter = limits.map(|(limits, folder)| {
                    Meter::start(limits, folder.into(), launch.confinement.is_some())
                });
                let usual = umask.map(|umask| process::umask(Mode::from_bits_truncate(umask.into())));
                let started = self.start(*launch, on_terminal, files);
                usual.map(process::umask);
                match started {
                    Ok(pid) => {
                        (self.program, self.state) = (Pid::from_raw(pid), State::Running);
                        (self.meter, self.peak_memory) = (meter, 0);
                        if !wants_pid {
                            return Ok(());
                        }
                        Reply::Started(pid)
                    }
                    Err(error) => Reply::NotStarted(describe(&error)),
                }
            }
            (Request::Sweep { grace }, _) => Reply::Swept(self.sweep(grace), self.attempts()),
            (Request::Inspect, _) => Reply::Inspected(self.attempts()),
            (Request::Release, _) => {
                self.jailer.iter().for_each(Jailer::release);
                Reply::Released
            }
        };
        protocol::send(&self.socket, &reply, &[])
    }

    fn start(&mut self, mut launch: Launch, on_terminal: bool, files: Vec<OwnedFd>) -> io::Result<i32> {
        let child = match launch.confinement.take() {
            Some((abilities, policy)) => {
                let jailer =
                    self.jailer.get_or_insert_with(|| Jailer::new(abilities, family::descendants_of));
                jailer.spawn(command(launch, on_terminal, files)?, policy)?
            }
            None => command(launch, on_terminal, files)?.spawn()?,
        };
        Ok(child.id().cast_signed())
    }

    fn attempts(&self) -> Option<Attempts> {
        self.jailer.as_ref()?.attempts()
    }

    /// `is_over` when none of the program's processes is left.
    fn enforce_limits(&mut self, is_over: bool) -> io::Result<()> {
        let exceeded = self.meter.as_mut().and_then(|meter| meter.check(self.jailer.as_ref(), is_over));
        if is_over || exceeded.is_some() {
            self.meter = None;
        }
        let Some(resource) = exceeded else { return Ok(()) };
        if let (Some(group), false) = (self.program, is_over) {
            // One signal to the group cannot be outrun by forking.
            let _ = process::kill_process_group(group, Signal::KILL);
        }
        protocol::send(&self.socket, &Reply::Exceeded(resource), &[])
    }

    fn report_children(&mut self) -> io::Result<()> {
        let (status, alone) = self.reap();
        let reply = match (self.state, status) {
            (State::Running, Some(status)) => {
                let peak_memory = PeakMemory {
                    bytes: self.peak_memory,
                    is_upper_bound: is_too_small_to_measure(self.peak_memory),
                };
                Reply::Ended { status, alone, peak_memory, attempts: self.attempts() }
            }
            (State::Outlived, _) if alone => Reply::Alone(self.attempts()),
            _ => return Ok(()),
        };
        self.state = if alone { State::Idle } else { State::Outlived };
        self.enforce_limits(alone)?;
        protocol::send(&self.socket, &reply, &[])
    }

    fn sweep(&mut self, grace: Duration) -> Vec<String> {
        (self.state, self.meter) = (State::Idle, None);
        if self.reap().1 {
            return Vec::new();
        }
        let leftovers = family::describe_descendants();
        family::end_descendants(grace, &[], |_| while let Ok(Some(_)) = reap_any() {});
        leftovers
    }

    /// Reaps every child that has ended. Gives the program's status if it was one, and whether none is left.
    fn reap(&mut self) -> (Option<i32>, bool) {
        let mut of_program = None;
        loop {
            match reap_any() {
                Ok(Some(Reaped { pid, status, peak_memory })) => {
                    self.peak_memory = self.peak_memory.max(peak_memory);
                    of_program = of_program.or((Pid::from_raw(pid) == self.program).then_some(status));
                }
                Ok(None) => return (of_program, false),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(_) => return (of_program, !family::has_orphans()),
            }
        }
    }
}

fn command(launch: Launch, on_terminal: bool, files: Vec<OwnedFd>) -> io::Result<Command> {
    let [stdin, stdout, stderr]: [OwnedFd; 3] =
        files.try_into().map_err(|_| io::Error::other("too many files are open"))?;
    let mut command = Command::new(if on_terminal { this_program() } else { launch.program.clone().into() });
    if on_terminal {
        command.arg(TERMINAL_ARGUMENT).arg(launch.program).args(launch.argv);
    } else if let Some((name, arguments)) = launch.argv.split_first() {
        command.arg0(name).args(arguments).process_group(0);
    }
    command.env("PWD", &launch.cwd);
    for (name, value) in launch.env {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command.current_dir(launch.cwd).stdin(stdin).stdout(stdout).stderr(stderr);
    Ok(command)
}
