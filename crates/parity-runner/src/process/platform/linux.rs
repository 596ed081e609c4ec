//! Linux has a subreaper, and `/proc`.

use std::path::PathBuf;
use std::{fs, io};

use parity_confine::procfs;
use rustix::process::{self, Pid};

/// Whether all that a program orphans becomes a child of its supervisor.
pub(crate) const ADOPTS_ORPHANS: bool = true;

/// This names the running binary even after a build step has replaced its file.
pub fn this_program() -> PathBuf {
    "/proc/self/exe".into()
}

pub(crate) fn set_subreaper(is_on: bool) -> io::Result<()> {
    Ok(process::set_child_subreaper(is_on.then(process::getpid))?)
}

/// Every process, with its parent.
pub(crate) fn parents() -> Vec<(Pid, Pid)> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
    pids.filter_map(|pid| Some((pid, Pid::from_raw(procfs::parent_of(pid.as_raw_pid())?)?))).collect()
}

/// `None` for a process that has ended.
pub(crate) fn command_line(pid: Pid) -> Option<String> {
    let line = fs::read(format!("/proc/{pid}/cmdline")).ok().filter(|line| !line.is_empty())?;
    Some(String::from_utf8_lossy(&line).replace('\0', " ").trim().to_owned())
}
