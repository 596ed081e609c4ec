//! Keeps parity from holding open the files that its caller meant for the program.

#![expect(unsafe_code, reason = "inherited descriptors have no owner in Rust")]

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::signals::Set;

static WERE_CLOSED: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

/// Rust opens `/dev/null` for a standard stream that is closed, before `main` begins.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = note_closed_streams;

extern "C" fn note_closed_streams() {
    for (descriptor, was_closed) in (0..).zip(&WERE_CLOSED) {
        // SAFETY: it only asks for the descriptor's flags.
        was_closed.store(unsafe { libc::fcntl(descriptor, libc::F_GETFD) } < 0, Ordering::Relaxed);
    }
}

/// Which of stdin, stdout and stderr the caller had closed.
pub fn closed_streams() -> [bool; 3] {
    WERE_CLOSED.each_ref().map(|it| it.load(Ordering::Relaxed))
}

/// Has the program find those streams closed too.
pub fn keep_streams_closed(command: &mut Command) {
    let close = || {
        for (descriptor, _) in (0..).zip(closed_streams()).filter(|(_, was_closed)| *was_closed) {
            // SAFETY: nothing in the new process uses the descriptor before it becomes the program.
            unsafe { libc::close(descriptor) };
        }
        Ok(())
    };
    // SAFETY: `close` makes only system calls, which are safe between fork and exec.
    unsafe { command.pre_exec(close) };
}

/// Points every inherited descriptor at `/dev/null`, so that a pipe ends when the program closes it.
///
/// # Safety
///
/// Nothing in this process may use an inherited descriptor afterwards, and it must not have cleared the
/// close-on-exec flag of one of its own.
pub unsafe fn release_inherited_files() {
    let Ok(null) = File::options().read(true).write(true).open("/dev/null") else { return };
    let listed = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let open: Vec<RawFd> = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open {
        // SAFETY: all that Rust opens is closed on exec, so one without that flag was inherited, and the
        // caller has given those up. It stays open, on another file.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == 0 {
                libc::dup2(null.as_raw_fd(), descriptor);
            }
        }
    }
}

/// A copy of this binary, with the argument that names its job.
pub fn helper(argument: &str) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("parity").arg(argument).current_dir("/");
    command
}

/// Starts a helper that outlives this process, and that no signal to the caller's group reaches.
pub fn spawn_detached(command: &mut Command) -> io::Result<()> {
    let detach = || {
        rustix::process::setsid()?;
        Set::none().block();
        Ok(())
    };
    // SAFETY: `detach` makes only system calls, which are safe between fork and exec.
    unsafe { command.pre_exec(detach) }.spawn().map(drop)
}
