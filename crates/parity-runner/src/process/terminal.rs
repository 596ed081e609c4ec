//! Gives a program a pseudo-terminal.

use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use parity_config::scenario::Terminal;
use rustix::fs::{Mode, OFlags};
use rustix::pty;
use rustix::termios::{self, Winsize};

/// Parity's end, which never blocks, and the program's.
pub(super) fn open(size: Terminal) -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let ours = rustix::fs::open("/dev/ptmx", flags, Mode::empty())?;
    pty::grantpt(&ours)?;
    pty::unlockpt(&ours)?;
    let theirs = rustix::fs::open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
    termios::tcsetwinsize(
        &ours,
        Winsize { ws_row: size.rows, ws_col: size.columns, ws_xpixel: 0, ws_ypixel: 0 },
    )?;
    rustix::io::ioctl_fionbio(&ours, true)?;
    Ok((ours, theirs))
}

/// Makes standard input the controlling terminal of a new session, and becomes the program, so that
/// Ctrl-C and `/dev/tty` work. The arguments are its file and then its whole `argv`.
pub(super) fn become_program(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    rustix::process::setsid()?;
    rustix::process::ioctl_tiocsctty(io::stdin())?;
    let (file, name) = arguments.next().zip(arguments.next()).ok_or(io::ErrorKind::InvalidInput)?;
    Err(Command::new(file).arg0(name).args(arguments).exec())
}
