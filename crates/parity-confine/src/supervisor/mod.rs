//! Decides the system calls that Landlock cannot, and takes note of what a program was refused.

mod calls;
mod devices;
mod diag;
mod exemptions;
mod files;
mod filter;
mod holders;
mod ipc;
mod network;
pub mod observer;
mod paths;
mod placeholders;
mod processes;
mod seccomp;
mod sockets;
mod sqlite;

use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};

use rustix::io::Errno;

use self::calls::{Call, FileCall, Follows, Name, Target};
use self::devices::Devices;
use self::files::{FileAccess, Files};
use self::ipc::{Ipc, Refusal};
use self::network::{Network, Traffic};
use self::seccomp::{Answer, Request};
use crate::{Attempts, Descendants, Footprint, Policy};

/// Whether this thread can be supervised. It is filtered afterwards.
pub(crate) fn probe() -> bool {
    // From level 2 on, Yama keeps even a parent from reading a call's arguments.
    let yama = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    matches!(yama.trim(), "" | "0" | "1")
        && seccomp::can_continue_calls()
        && filter_this_thread(false).is_ok()
}

/// From now on the supervised calls of this thread, and of all that it starts, wait on the result.
pub(crate) fn filter_this_thread(supervises_signals: bool) -> io::Result<OwnedFd> {
    seccomp::install(&filter::build(supervises_signals)?)
}

#[derive(Clone)]
pub(crate) struct Supervisor {
    charge: Arc<Mutex<Charge>>,
    descendants: Descendants,
}

#[derive(Default)]
struct Charge {
    policy: Policy,
    traffic: Traffic,
    files: Files,
    // These two last from one program to the next, until they are released.
    devices: Devices,
    ipc: Ipc,
}

impl Supervisor {
    pub(crate) fn new(descendants: Descendants) -> Self {
        Self { charge: Arc::default(), descendants }
    }

    /// Decides the calls that one filter hands over.
    pub(crate) fn listen(&self, listener: OwnedFd) -> io::Result<()> {
        let shared = self.clone();
        let decide_all = move || {
            while let Ok(request) = seccomp::receive(&listener) {
                let decision = shared.decide(&request);
                seccomp::answer(&listener, &request, decision);
            }
        };
        thread::Builder::new().spawn(decide_all).map(drop)
    }

    pub(crate) fn govern(&self, policy: Policy) {
        let charge = &mut *self.charge();
        (charge.policy, charge.traffic, charge.files) = (policy, Traffic::default(), Files::default());
    }

    pub(crate) fn attempts(&self) -> Attempts {
        let Charge { traffic, files, devices, ipc, .. } = &*self.charge();
        Attempts {
            connections: traffic.connections(),
            refused_writes: files.refused_writes(),
            forbidden: files.forbidden.clone().map(Into::into),
            has_shared_objects: !ipc.is_empty() || !devices.made.is_empty(),
        }
    }

    pub(crate) fn footprint(&self) -> Footprint {
        let Charge { files, devices, ipc, .. } = &mut *self.charge();
        Footprint {
            has_written: files.has_written,
            shared_files: devices.made.iter().cloned().collect(),
            shared_bytes: ipc.bytes(),
        }
    }

    pub(crate) fn release(&self) {
        let Charge { policy, devices, ipc, .. } = &mut *self.charge();
        ipc.remove_all();
        if policy.removes_shared_files {
            devices.remove_all();
        }
        devices.made.clear();
    }

    fn decide(&self, request: &Request) -> Result<Answer, Errno> {
        let Charge { policy, traffic, files, devices, ipc } = &mut *self.charge();
        let descendants = self.descendants;
        let mut on_file = |call| FileAccess { request, policy, descendants, files, devices }.decide(call);
        match calls::named(request.number, request.architecture) {
            Some(Call::File(call)) => return on_file(call),
            Some(Call::DescriptorControl) if request.arguments[1] as i32 == libc::F_SETLK => {
                return on_file(FileCall::Lock);
            }
            Some(Call::DescriptorControl) => processes::decide(request, Target::Owner, policy, descendants)?,
            Some(Call::FileControl) => return on_file(FileCall::Metadata(Name::Descriptor, Follows::Yes)),
            Some(Call::Signal(target) | Call::Control(target)) => {
                processes::decide(request, target, policy, descendants)?;
            }
            Some(Call::Network(destination)) => {
                return Network { request, policy, descendants, traffic }.decide(destination);
            }
            Some(Call::Ipc(call)) => {
                return ipc.decide(request, call).map_err(|refusal| match refusal {
                    Refusal::Failed(errno) => errno,
                    Refusal::Foreign(object) => {
                        files.refuse(object.into());
                        Errno::ACCESS
                    }
                });
            }
            None => {}
        }
        Ok(Answer::Continue)
    }

    fn charge(&self) -> MutexGuard<'_, Charge> {
        self.charge.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Policy {
    fn lets_write(&self, path: &Path) -> bool {
        self.writable.iter().any(|allowed| path.starts_with(allowed))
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
