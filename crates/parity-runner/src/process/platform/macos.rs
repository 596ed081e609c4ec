//! macOS gives every orphan to `launchd`. An orphan stays in its supervisor's session, and is found by that.

use std::io;
use std::path::PathBuf;

use parity_confine::processes;
use rustix::process::{self, Pid};

pub(crate) const ADOPTS_ORPHANS: bool = false;

pub fn this_program() -> PathBuf {
    std::env::current_exe().unwrap_or_else(|_| "parity".into())
}

pub(crate) fn set_subreaper(_: bool) -> io::Result<()> {
    Ok(())
}

/// Every process, with its parent, or for an orphan the leader of its session.
pub(crate) fn parents() -> Vec<(Pid, Pid)> {
    let with_parent = |raw| {
        let (pid, parent) = (Pid::from_raw(raw)?, Pid::from_raw(processes::describe(raw)?.0)?);
        let leader = || process::getsid(Some(pid)).ok().filter(|leader| *leader != pid);
        Some((pid, parent.is_init().then(leader).flatten().unwrap_or(parent)))
    };
    processes::all().into_iter().filter_map(with_parent).collect()
}

/// Only the program's name.
pub(crate) fn command_line(pid: Pid) -> Option<String> {
    processes::describe(pid.as_raw_pid()).map(|(_, name)| name)
}
