//! The warden's own side: it starts programs, reaps them, and ends what they leave.

use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use parity_model::files::describe;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{self, Pid, WaitOptions};
use signal_hook::consts::signal::{
    SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2,
};

use super::family;
use super::protocol::{self, Launch, Reply, Request};

/// Serves the socket on standard input until parity closes it.
pub fn serve_as_warden() -> io::Result<()> {
    process::setsid()?;
    family::become_subreaper()?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (signals, signalled) = UnixStream::pair()?;
    // Handled rather than ignored, because a program would inherit an ignored signal.
    for signal in [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP] {
        signal_hook::low_level::pipe::register(signal, signalled.try_clone()?)?;
    }
    let mut server = Server { socket, signals, program: None, state: State::Idle };
    let outcome = server.serve();
    server.sweep(Duration::ZERO);
    outcome.or_else(|error| if error.kind() == io::ErrorKind::UnexpectedEof { Ok(()) } else { Err(error) })
}

struct Server {
    socket: UnixStream,
    signals: UnixStream,
    /// The latest program.
    program: Option<Pid>,
    state: State,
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
            retry_on_intr(|| poll(&mut ready, None))?;
            let [requested, signalled] = ready.map(|source| !source.revents().is_empty());
            if signalled {
                let _count = self.signals.read(&mut [0; 64])?;
                self.report_children()?;
            }
            if requested {
                self.obey()?;
            }
        }
    }

    fn obey(&mut self) -> io::Result<()> {
        let reply = match protocol::receive(&self.socket)? {
            (Request::Start(launch), files) => match start(launch, files) {
                Ok(program) => {
                    (self.program, self.state) = (program, State::Running);
                    return Ok(());
                }
                Err(error) => Reply::NotStarted(describe(&error)),
            },
            (Request::Sweep { grace }, _) => Reply::Swept(self.sweep(grace)),
        };
        protocol::send(&self.socket, &reply, &[])
    }

    fn report_children(&mut self) -> io::Result<()> {
        let (status, alone) = reap(self.program);
        let reply = match (self.state, status) {
            (State::Running, Some(status)) => Reply::Ended { status, alone, peak_memory: peak_memory() },
            (State::Outlived, _) if alone => Reply::Alone,
            _ => return Ok(()),
        };
        self.state = if alone { State::Idle } else { State::Outlived };
        protocol::send(&self.socket, &reply, &[])
    }

    fn sweep(&mut self, grace: Duration) -> Vec<String> {
        self.state = State::Idle;
        if reap(None).1 {
            return Vec::new();
        }
        let leftovers = family::describe_descendants();
        family::end_descendants(grace, &[], |_| _ = reap(None));
        leftovers
    }
}

fn start(launch: Launch, files: Vec<OwnedFd>) -> io::Result<Option<Pid>> {
    let [stdin, stdout, stderr]: [OwnedFd; 3] =
        files.try_into().map_err(|_| io::Error::other("too many files are open"))?;
    let mut command = Command::new(launch.program);
    if let Some((name, arguments)) = launch.argv.split_first() {
        command.arg0(name).args(arguments);
    }
    command.env("PWD", &launch.cwd);
    for (name, value) in launch.env {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    let child = command
        .current_dir(launch.cwd)
        .process_group(0)
        .stdin(stdin)
        .stdout(stdout)
        .stderr(stderr)
        .spawn()?;
    Ok(Pid::from_raw(child.id().cast_signed()))
}

fn peak_memory() -> Option<u64> {
    let kibibytes = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss();
    u64::try_from(kibibytes).ok().map(|kibibytes| kibibytes << 10)
}

/// Reaps every child that has ended. Gives the program's status if it was one, and whether none is left.
fn reap(program: Option<Pid>) -> (Option<i32>, bool) {
    let mut status = None;
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some((child, ended))) if Some(child) == program => status = Some(ended.as_raw()),
            Ok(Some(_)) | Err(Errno::INTR) => {}
            Ok(None) => return (status, false),
            Err(_) => return (status, true),
        }
    }
}
