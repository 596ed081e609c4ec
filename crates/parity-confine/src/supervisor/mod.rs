//! Decides the system calls that Landlock cannot: where to connect, and whose metadata to change.

mod calls;
mod metadata;
mod network;
mod seccomp;
mod sockets;

use std::collections::BTreeSet;
use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};

use rustix::io::Errno;

use self::calls::Call;
use self::network::Network;
use self::seccomp::Request;
use crate::{Connection, DEVICES, Descendants, Policy};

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
    connections: BTreeSet<Connection>,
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
        *self.charge() = Charge { policy, connections: BTreeSet::new() };
    }

    pub(crate) fn connections(&self) -> Vec<Connection> {
        self.charge().connections.iter().cloned().collect()
    }

    fn decide(&self, request: &Request, descendants: Descendants) -> Result<(), Errno> {
        let Charge { policy, connections } = &mut *self.charge();
        match calls::named(request.number) {
            Some(Call::Metadata(target)) => metadata::decide(request, target, policy),
            Some(Call::Network(destination)) => {
                Network { request, policy, descendants, connections }.decide(destination)
            }
            None => Ok(()),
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
}

impl Request {
    /// Up to `length` bytes of the caller's memory; fewer where its mapping ends.
    fn read(&self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let length = File::open(format!("/proc/{}/mem", self.thread))?.read_at(&mut bytes, address)?;
        bytes.truncate(length);
        Ok(bytes)
    }
}
