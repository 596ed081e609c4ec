//! Decides the calls that signal, trace or adjust a process. A program may do that to the run's own processes.

use std::fs;

use rustix::io::Errno;
use rustix::process::{self, Pid};

use super::calls::{F_SETOWN_EX, Target};
use super::field;
use super::seccomp::Request;
use crate::{Descendants, Policy, procfs};

/// The kind of owner in `f_owner_ex` that is a group.
const F_OWNER_PGRP: i32 = 2;

enum Subject {
    Process(i32),
    Group(i32),
    /// Those of a user, or all that there are.
    Everyone,
}

pub(super) fn decide(
    request: &Request,
    target: Target,
    policy: &Policy,
    descendants: Descendants,
) -> Result<(), Errno> {
    let decision = match subject(request, target) {
        None | Some(Subject::Process(..=0) | Subject::Group(..=0)) => Ok(()),
        Some(Subject::Process(pid)) => check_process(pid, policy),
        Some(Subject::Group(group)) => check_group(group, policy, descendants),
        Some(Subject::Everyone) => Err(Errno::PERM),
    };
    // In a namespace of its own, it has other ids, and can name only what it has started.
    let goes_by_id = !matches!(target, Target::Descriptor);
    decision.or_else(|errno| if goes_by_id && request.has_own_namespace("pid") { Ok(()) } else { Err(errno) })
}

/// `None` when the call changes nothing, or the kernel will refuse it.
fn subject(request: &Request, target: Target) -> Option<Subject> {
    let number = |at: usize| request.arguments[at] as i32;
    let signed = |id: i32| match id {
        -1 => Subject::Everyone,
        ..0 => Subject::Group(id.wrapping_neg()),
        _ => Subject::Process(id),
    };
    Some(match target {
        Target::Process(at) => Subject::Process(number(at)),
        Target::ProcessOrGroup => signed(number(0)),
        Target::Traced => Subject::Process(number(1)),
        Target::Limited if request.arguments[2] == 0 => return None,
        Target::Limited => Subject::Process(number(0)),
        Target::ByKind(of_a_process) => match number(0).wrapping_sub(of_a_process) {
            0 => Subject::Process(number(1)),
            1 => Subject::Group(number(1)),
            2 => Subject::Everyone,
            _ => return None,
        },
        Target::Owner if number(1).cast_unsigned() == F_SETOWN_EX => {
            let owner = request.read(request.arguments[2], 8).ok()?;
            let (kind, id) = (i32::from_ne_bytes(field(&owner, 0)?), i32::from_ne_bytes(field(&owner, 4)?));
            if kind == F_OWNER_PGRP { Subject::Group(id) } else { Subject::Process(id) }
        }
        Target::Owner => signed(number(2)),
        Target::Descriptor => Subject::Process(behind_descriptor(request)?),
    })
}

/// The descriptor is a pidfd, or a process's folder in `/proc`.
fn behind_descriptor(request: &Request) -> Option<i32> {
    let about =
        fs::read_to_string(format!("/proc/{}/fdinfo/{}", request.thread, request.descriptor())).ok()?;
    let of_folder =
        || fs::read_link(request.path_of(request.descriptor())).ok()?.file_name()?.to_str()?.parse().ok();
    procfs::number(&about, "Pid:").map(|pid| pid as i32).or_else(of_folder)
}

fn check_process(pid: i32, policy: &Policy) -> Result<(), Errno> {
    // An ancestor may end during the search. Its children have then been adopted, so the search starts again.
    let (mut current, mut restarts) = (pid, 0..100);
    loop {
        current = match procfs::parent_of(current) {
            Some(parent) if policy.hosts.contains(&parent) => return Ok(()),
            Some(0) => return Err(Errno::PERM),
            Some(parent) => parent,
            None if current == pid => return Err(Errno::SRCH),
            None => restarts.next().map(|_| pid).ok_or(Errno::PERM)?,
        };
    }
}

/// A group lies within a session, and the run shares none with other processes. So one member speaks for all.
fn check_group(group: i32, policy: &Policy, descendants: Descendants) -> Result<(), Errno> {
    let is_member = |pid| process::getpgid(Pid::from_raw(pid)).is_ok_and(|it| it.as_raw_pid() == group);
    match check_process(group, policy) {
        // Its leader has ended.
        Err(Errno::SRCH) if descendants(&policy.hosts).into_iter().any(is_member) => Ok(()),
        Err(Errno::SRCH) => {
            Pid::from_raw(group).map_or(Ok(()), process::test_kill_process_group).and(Err(Errno::PERM))
        }
        decision => decision,
    }
}
