//! The calls on signals for which there is no safe interface.

#![expect(unsafe_code, reason = "signal masks and dispositions are reached only through libc")]

use std::mem::zeroed;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};

use libc::{SIG_DFL, SIG_IGN, SIG_SETMASK, SIGCHLD, SIGPIPE, SIGXFSZ};
use rustix::process::{self, DumpableBehavior, Pid};

static WAS_PIPE_IGNORED: AtomicBool = AtomicBool::new(false);

/// Rust ignores SIGPIPE before `main` begins, so what the caller chose must be read earlier.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = note_pipe;

extern "C" fn note_pipe() {
    // SAFETY: all zeros is a valid `sigaction`, and with a null action the call only fills it in.
    let handler = unsafe {
        let mut action: libc::sigaction = zeroed();
        libc::sigaction(SIGPIPE, null(), &mut action);
        action.sa_sigaction
    };
    WAS_PIPE_IGNORED.store(handler == SIG_IGN, Ordering::Relaxed);
}

/// Returns whether it was ignored before.
fn set_ignored(signal: i32, is_ignored: bool) -> bool {
    // SAFETY: neither disposition runs any code.
    unsafe { libc::signal(signal, if is_ignored { SIG_IGN } else { SIG_DFL }) == SIG_IGN }
}

#[derive(Clone, Copy)]
pub(crate) struct Set(libc::sigset_t);

impl Set {
    fn filled_by(fill: unsafe extern "C" fn(*mut libc::sigset_t) -> i32) -> Self {
        // SAFETY: all zeros is a valid set, and each `fill` only writes to the set that it is given.
        unsafe {
            let mut set = zeroed();
            fill(&mut set);
            Self(set)
        }
    }

    pub(crate) fn none() -> Self {
        Self::filled_by(libc::sigemptyset)
    }

    fn all() -> Self {
        Self::filled_by(libc::sigfillset)
    }

    pub(crate) fn pending() -> Self {
        Self::filled_by(libc::sigpending)
    }

    /// Removes the signal, and says whether it was there.
    pub(crate) fn take(&mut self, signal: i32) -> bool {
        // SAFETY: the set is valid, and a wrong number is only an error.
        unsafe { libc::sigismember(&self.0, signal) == 1 && libc::sigdelset(&mut self.0, signal) == 0 }
    }

    /// Makes it this thread's mask, and returns the mask that it had.
    pub(crate) fn block(&self) -> Self {
        let mut before = Self::none();
        // SAFETY: both sets are valid.
        unsafe { libc::pthread_sigmask(SIG_SETMASK, &self.0, &mut before.0) };
        before
    }
}

/// The settings with which this process was started, where it has changed them.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    mask: Set,
    ignores_children: bool,
}

impl Inherited {
    pub(crate) fn hold_all() -> Self {
        // With SIGCHLD ignored, the kernel would discard the program's status.
        Self { mask: Set::all().block(), ignores_children: set_ignored(SIGCHLD, false) }
    }

    pub(crate) fn restore(&self) {
        set_ignored(SIGPIPE, WAS_PIPE_IGNORED.load(Ordering::Relaxed));
        set_ignored(SIGCHLD, self.ignores_children);
        self.mask.block();
    }

    /// What is still pending was meant for the program, which has ended.
    pub(crate) fn resume(&self) {
        let at_once = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the set and the time are valid, and no information is asked for.
        while unsafe { libc::sigtimedwait(&Set::all().0, null_mut(), &at_once) } > 0 {}
        // A log that has reached the limit on file sizes must not end this process.
        set_ignored(SIGXFSZ, true);
        self.mask.block();
    }
}

pub(crate) struct Arrival {
    pub(crate) signal: i32,
    /// `None` for the kernel, and for a process in an outer namespace.
    pub(crate) sender: Option<Pid>,
    pub(crate) is_from_kernel: bool,
}

/// Waits for any signal. All must be blocked.
pub(crate) fn next() -> Arrival {
    loop {
        // SAFETY: all zeros is a valid `siginfo_t`, and the union's sender is a plain integer.
        let (signal, code, sender) = unsafe {
            let mut about: libc::siginfo_t = zeroed();
            (libc::sigwaitinfo(&Set::all().0, &mut about), about.si_code, about.si_pid())
        };
        if signal > 0 {
            let is_from_kernel = code > 0;
            let sender = Some(sender).filter(|sender| !is_from_kernel && *sender > 0).and_then(Pid::from_raw);
            return Arrival { signal, sender, is_from_kernel };
        }
    }
}

pub(crate) fn send(pid: Pid, signal: i32) {
    // SAFETY: it takes only numbers.
    unsafe { libc::kill(pid.as_raw_pid(), signal) };
}

/// What has become of the child, if anything has, and its peak memory in bytes.
pub(crate) fn reap(pid: Pid) -> Option<(ExitStatus, u64)> {
    let (mut status, options) = (0, libc::WNOHANG | libc::WUNTRACED | libc::WCONTINUED);
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to locals.
    let (found, usage) = unsafe {
        let mut usage: libc::rusage = zeroed();
        (libc::wait4(pid.as_raw_pid(), &mut status, options, &mut usage), usage)
    };
    (found > 0).then(|| (ExitStatus::from_raw(status), (usage.ru_maxrss as u64) << 10))
}

/// Ends this process by the signal. It returns only in a container's first process, which is immune.
pub fn die_of(signal: i32) {
    // This process's core would replace the program's.
    let _ = process::set_dumpable_behavior(DumpableBehavior::NotDumpable);
    set_ignored(signal, false);
    Set::none().block();
    send(process::getpid(), signal);
}
