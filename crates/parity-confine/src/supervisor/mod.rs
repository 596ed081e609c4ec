//! Decides the system calls that Landlock cannot, and takes note of what a program was refused.

mod calls;
mod diag;
mod exemptions;
mod files;
mod holders;
mod network;
mod paths;
mod placeholders;
mod seccomp;
mod sockets;

use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};

use rustix::io::Errno;

use self::calls::Call;
use self::files::Files;
use self::network::{Network, Traffic};
use self::seccomp::{Answer, Request};
use crate::{Attempts, DEVICES, Descendants, Policy};

/// Whether this thread can be supervised. It is filtered afterwards.
pub(crate) fn probe() -> bool {
    // From level 2 on, Yama keeps even a parent from reading a call's arguments.
    let yama = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    matches!(yama.trim(), "" | "0" | "1") && seccomp::can_continue_calls() && filter_this_thread().is_ok()
}

/// From now on the supervised calls of this thread, and of all that it starts, wait on the result.
pub(crate) fn filter_this_thread() -> io::Result<OwnedFd> {
    seccomp::install(&calls::filter()?)
}

pub(crate) struct Supervisor(Arc<Mutex<Charge>>);

#[derive(Default)]
struct Charge {
    policy: Policy,
    traffic: Traffic,
    files: Files,
}

impl Supervisor {
    pub(crate) fn start(listener: OwnedFd, descendants: Descendants) -> io::Result<Self> {
        let supervisor = Self(Arc::default());
        let shared = Self(supervisor.0.clone());
        thread::Builder::new().spawn(move || {
            while let Ok(request) = seccomp::receive(&listener) {
                let decision = shared.decide(&request, descendants);
                seccomp::answer(&listener, &request, decision);
            }
        })?;
        Ok(supervisor)
    }

    pub(crate) fn govern(&self, policy: Policy) {
        *self.charge() = Charge { policy, ..Charge::default() };
    }

    pub(crate) fn attempts(&self) -> Attempts {
        let Charge { traffic, files, .. } = &*self.charge();
        Attempts {
            connections: traffic.connections(),
            refused_writes: files.refused_writes(),
            forbidden: files.forbidden.clone().map(Into::into),
        }
    }

    fn decide(&self, request: &Request, descendants: Descendants) -> Result<Answer, Errno> {
        let Charge { policy, traffic, files } = &mut *self.charge();
        match calls::named(request.number) {
            Some(Call::File(call)) => files.decide(request, call, policy).map(|()| Answer::Continue),
            Some(Call::Network(destination)) => {
                Network { request, policy, descendants, traffic }.decide(destination)
            }
            None => Ok(Answer::Continue),
        }
    }

    fn charge(&self) -> MutexGuard<'_, Charge> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Policy {
    fn lets_write(&self, path: &Path) -> bool {
        self.writable
            .iter()
            .map(Path::new)
            .chain(DEVICES.map(Path::new))
            .any(|allowed| path.starts_with(allowed))
    }

    fn forbids(&self, path: &Path) -> bool {
        let longest = |paths: &[std::ffi::OsString]| {
            paths.iter().filter(|prefix| path.starts_with(prefix)).map(|prefix| prefix.len()).max()
        };
        longest(&self.forbidden) > longest(&self.readable)
    }
}

/// A part of one of the kernel's structures.
fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}
