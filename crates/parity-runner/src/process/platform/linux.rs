//! Linux has a subreaper, and `/proc`.

use std::path::PathBuf;
use std::{fs, io};

use rustix::process::{self, Pid};

/// Whether all that a program orphans becomes a child of its supervisor.
pub(crate) const ADOPTS_ORPHANS: bool = true;
/// The bytes in a unit of `ru_maxrss`.
pub(crate) const MEMORY_UNIT: u64 = 1024;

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
    pids.filter_map(|pid| Some((pid, parent_of(pid)?))).collect()
}

fn parent_of(pid: Pid) -> Option<Pid> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The name, in brackets, may hold any byte. The state and the parent follow it.
    let fields = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
    Pid::from_raw(fields.split_whitespace().nth(1)?.parse().ok()?)
}

/// `None` for a process that has ended.
pub(crate) fn command_line(pid: Pid) -> Option<String> {
    let line = fs::read(format!("/proc/{pid}/cmdline")).ok().filter(|line| !line.is_empty())?;
    Some(String::from_utf8_lossy(&line).replace('\0', " ").trim().to_owned())
}
