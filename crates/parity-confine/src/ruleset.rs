//! Applies a policy to the calling thread, and so to what it starts, with Landlock.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};

use landlock::{
    ABI, AccessFs, AccessNet, BitFlags, LandlockStatus, NetPort, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};
use rustix::fs::{FileType, Mode, OFlags};

use crate::{Abilities, DEVICES, Policy, procfs};

/// The first version of Landlock that can keep signals in.
const SCOPES_SIGNALS: u8 = 6;

/// The version of the interface that this thread can use. It restricts the thread.
pub(crate) fn probe() -> u8 {
    let status = Ruleset::default()
        .handle_access(AccessFs::MakeBlock)
        .and_then(|ruleset| ruleset.create()?.restrict_self());
    match status.map(|status| status.landlock) {
        // The first version refuses every move between folders, which ordinary programs make.
        Ok(LandlockStatus::Available { effective_abi, .. }) if effective_abi > ABI::V1 => effective_abi as u8,
        _ => 0,
    }
}

pub(crate) struct Rules {
    abilities: Abilities,
    /// Opened once, since every program gets them.
    devices: Vec<Writable>,
}

/// What keeps a program's signals from other processes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SignalGuard {
    /// It costs nothing, and never interrupts a call. But it cannot let a signal through to what a script started.
    Landlock,
    Supervisor,
}

/// What a thread enforces of a policy. Two are equal when they name the very same files.
#[derive(PartialEq)]
pub(crate) struct Grant {
    writable: Vec<Writable>,
    any_network: bool,
    ports: Vec<u16>,
    pub(crate) signals: SignalGuard,
    pub(crate) keeps_file_access: bool,
}

struct Writable {
    /// While it is open, no other file gets its inode's number.
    handle: OwnedFd,
    is_folder: bool,
    inode: (u64, u64),
}

impl PartialEq for Writable {
    fn eq(&self, other: &Self) -> bool {
        self.inode == other.inode
    }
}

impl Grant {
    pub(crate) fn of(policy: &Policy, abilities: Abilities) -> io::Result<Self> {
        let writable = policy.writable.iter().map(|path| Writable::open(path)).collect::<io::Result<_>>()?;
        let is_idle = |host: &i32| procfs::lists_children() && procfs::children_of(*host).is_empty();
        let is_scoped = abilities.landlock >= SCOPES_SIGNALS && policy.hosts.iter().all(is_idle);
        Ok(Self {
            writable,
            any_network: policy.any_network,
            ports: policy.ports.clone(),
            signals: if is_scoped { SignalGuard::Landlock } else { SignalGuard::Supervisor },
            keeps_file_access: policy.keeps_file_access,
        })
    }
}

impl Writable {
    fn open(path: &OsStr) -> io::Result<Self> {
        let handle = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let status = rustix::fs::fstat(&handle)?;
        let is_folder = FileType::from_raw_mode(status.st_mode).is_dir();
        Ok(Self { handle, is_folder, inode: (status.st_dev, status.st_ino) })
    }
}

impl Rules {
    pub(crate) fn new(abilities: Abilities) -> Self {
        Self {
            abilities,
            devices: DEVICES.iter().filter_map(|path| Writable::open(path.as_ref()).ok()).collect(),
        }
    }

    pub(crate) fn enforce(&self, grant: &Grant) -> io::Result<()> {
        if self.abilities.landlock == 0 {
            return Ok(());
        }
        match self.restrict(grant).map_err(io::Error::other)? {
            RulesetStatus::NotEnforced => {
                Err(io::Error::other("the kernel did not enforce Landlock's rules"))
            }
            _ => Ok(()),
        }
    }

    fn restrict(&self, grant: &Grant) -> Result<RulesetStatus, RulesetError> {
        // The supervisor tells hosts apart, and lets a program reach its own servers. Landlock cannot.
        let guards_network = !self.abilities.supervisor && !grant.any_network;
        let connecting = AccessNet::ConnectTcp | AccessNet::ConnectSendUdp;
        // Later versions count a terminal's ioctls as writing.
        let mut writing: BitFlags<AccessFs> = AccessFs::from_write(ABI::V3);
        let mut ruleset = Ruleset::default();
        if guards_network {
            writing |= AccessFs::ResolveUnix;
            ruleset = ruleset.handle_access(connecting)?.scope(Scope::AbstractUnixSocket)?;
        }
        if grant.signals == SignalGuard::Landlock {
            ruleset = ruleset.scope(Scope::Signal)?;
        }
        let mut ruleset = ruleset.handle_access(writing)?.create()?;
        for Writable { handle, is_folder, .. } in self.devices.iter().chain(&grant.writable) {
            let access = if *is_folder { writing } else { writing & AccessFs::from_file(ABI::V9) };
            ruleset = ruleset.add_rule(PathBeneath::new(handle.as_fd(), access))?;
        }
        for port in grant.ports.iter().filter(|_| guards_network) {
            ruleset = ruleset.add_rule(NetPort::new(*port, connecting))?;
        }
        Ok(ruleset.restrict_self()?.ruleset)
    }
}
