//! Finds and ends the descendants of this process.

use std::collections::HashMap;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::process::{self, Pid, Signal, WaitOptions};

use super::platform;

/// How long SIGKILL is repeated before a process counts as beyond reach, as one run by sudo is.
const KILL_PATIENCE: Duration = Duration::from_secs(2);
const RECHECK: Duration = Duration::from_millis(2);

/// The children of parity that are not strays: its supervisors, and any that it was started with.
static KNOWN_CHILDREN: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

pub(super) fn known_children() -> MutexGuard<'static, Vec<Pid>> {
    KNOWN_CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A process that is being started holds a copy of every open file for a moment, and a file that is
/// open for writing cannot be run. After this, the files that were closed before it can.
pub(crate) fn await_spawns() {
    drop(known_children());
}

/// Starts a child that is no supervisor and no stray.
pub(crate) fn spawn_known(command: &mut Command) -> io::Result<Child> {
    let mut known = known_children();
    command.spawn().inspect(|child| known.push(Pid::from_child(child)))
}

/// While this lives, the children of a supervisor that is killed fall to parity instead of escaping.
pub struct Orphanage;

pub fn adopt_orphans() -> io::Result<Orphanage> {
    platform::set_subreaper(true)?;
    *known_children() = children_by_parent().remove(&process::getpid()).unwrap_or_default();
    Ok(Orphanage)
}

impl Drop for Orphanage {
    fn drop(&mut self) {
        let _ = platform::set_subreaper(false);
    }
}

/// Ends what a lost supervisor left to parity.
pub(super) fn end_strays() {
    end_descendants(Duration::ZERO, &known_children(), |stray| {
        _ = process::waitpid(Some(stray), WaitOptions::NOHANG)
    });
}

/// Ends every descendant but the `spared` and theirs. `reap` is called for each until it is gone.
pub(super) fn end_descendants(grace: Duration, spared: &[Pid], reap: impl Fn(Pid)) {
    let started = Instant::now();
    let mut living = descendants(spared);
    if !grace.is_zero() {
        signal_all(&living, Signal::TERM);
    }
    while !living.is_empty() && started.elapsed() < grace + KILL_PATIENCE {
        if started.elapsed() >= grace {
            signal_all(&living, Signal::KILL);
        }
        thread::sleep(RECHECK);
        living.into_iter().for_each(&reap);
        living = descendants(spared);
    }
}

fn signal_all(processes: &[Pid], signal: Signal) {
    for &pid in processes {
        // It may have ended since it was listed.
        let _ = process::kill_process(pid, signal);
    }
}

/// The command lines of the living descendants.
pub(super) fn describe_descendants() -> Vec<String> {
    let mut described: Vec<_> = descendants(&[]).into_iter().filter_map(platform::command_line).collect();
    described.sort();
    described
}

/// Whether something is left that this process cannot wait for.
pub(super) fn has_orphans() -> bool {
    !platform::ADOPTS_ORPHANS && !descendants(&[]).is_empty()
}

pub(crate) fn descendants_of(ancestors: &[i32]) -> Vec<i32> {
    let ancestors = ancestors.iter().copied().filter_map(Pid::from_raw).collect();
    below(ancestors, &[]).into_iter().map(Pid::as_raw_pid).collect()
}

fn descendants(spared: &[Pid]) -> Vec<Pid> {
    below(vec![process::getpid()], spared)
}

/// Parents come before their children, so that none can replace a child that was just ended.
fn below(mut found: Vec<Pid>, spared: &[Pid]) -> Vec<Pid> {
    let mut children = children_by_parent();
    let (ancestors, mut next) = (found.len(), 0);
    while let Some(parent) = found.get(next) {
        found.extend(children.remove(parent).into_iter().flatten().filter(|child| !spared.contains(child)));
        next += 1;
    }
    found.split_off(ancestors)
}

fn children_by_parent() -> HashMap<Pid, Vec<Pid>> {
    let mut children: HashMap<Pid, Vec<Pid>> = HashMap::new();
    for (pid, parent) in platform::parents() {
        children.entry(parent).or_default().push(pid);
    }
    children
}
