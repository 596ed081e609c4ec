//! Starts programs that the kernel keeps from writing, connecting or signalling where they should not.
//!
//! Landlock guards the content of files. It knows a connection only by its port, does not see
//! `chmod`, cannot close one file in an open folder, and does not say what it refused. So seccomp
//! hands those system calls to a supervisor that looks at their arguments.
//! Neither needs root or a namespace, so both work inside a container. They stop accidents; a
//! program that sets out to escape can race the supervisor.

#[cfg(target_os = "linux")]
mod capabilities;
#[cfg(target_os = "linux")]
mod jailer;
#[cfg(target_os = "macos")]
mod macos;
pub mod procfs;
mod reap;
#[cfg(target_os = "linux")]
mod ruleset;
#[cfg(target_os = "linux")]
mod supervisor;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

#[cfg(target_os = "linux")]
pub use jailer::Jailer;
#[cfg(target_os = "macos")]
pub use macos::Jailer;
#[cfg(target_os = "macos")]
pub use macos::processes;
pub use reap::{Reaped, is_too_small_to_measure, reap_any};
use serde::{Deserialize, Serialize};
#[cfg(target_os = "linux")]
pub use supervisor::observer;

/// What one program, and all that it starts, may do.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Policy {
    /// Absolute paths without links. All under them may be written, and sockets there reached.
    pub writable: Vec<OsString>,
    /// What is at or under these paths may not be read, run or changed, unless it is `readable`.
    pub forbidden: Vec<OsString>,
    /// Exceptions to `forbidden`. The longer path decides, and the exception wins a tie.
    pub readable: Vec<OsString>,
    pub any_network: bool,
    /// Loopback ports that may be reached, whoever listens on them.
    pub ports: Vec<u16>,
    /// The descendants of these processes may be signalled, and what they listen on may be reached.
    pub hosts: Vec<i32>,
    /// Whether root keeps the two capabilities that let it use another user's files. It loses all others.
    pub keeps_file_access: bool,
    /// What others have made in `/dev/shm` since this [`file_time`] may be changed, as well as the program's own.
    pub shares_since: Option<SystemTime>,
    /// Whether what it makes in `/dev/shm` is removed with its System V objects.
    pub removes_shared_files: bool,
}

/// Now, by the clock that dates files, which lags by some milliseconds.
#[expect(unsafe_code, reason = "the standard library reads only the exact clock")]
pub fn file_time() -> SystemTime {
    #[cfg(target_os = "linux")]
    const CLOCK: libc::clockid_t = libc::CLOCK_REALTIME_COARSE;
    #[cfg(not(target_os = "linux"))]
    const CLOCK: libc::clockid_t = libc::CLOCK_REALTIME;
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call writes one `timespec`.
    unsafe { libc::clock_gettime(CLOCK, &raw mut now) };
    SystemTime::UNIX_EPOCH + Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}

/// What this kernel, and any container around this process, can enforce.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Abilities {
    /// The version of Landlock's interface; 0 without one that is fit for use.
    pub landlock: u8,
    /// Whether system calls can be handed to a supervisor. They cannot when one has them already.
    pub supervisor: bool,
}

impl Abilities {
    #[cfg(target_os = "linux")]
    pub fn probe() -> Self {
        // What a probe enforces stays with its thread, and ends with it.
        let probe = || Self { landlock: ruleset::probe(), supervisor: supervisor::probe() };
        std::thread::Builder::new()
            .spawn(probe)
            .ok()
            .and_then(|thread| thread.join().ok())
            .unwrap_or_default()
    }

    pub fn guards_files(self) -> bool {
        self.landlock >= 3 || (self.landlock == 2 && self.supervisor)
    }

    /// Modes, owners, times and extended attributes.
    pub fn guards_metadata(self) -> bool {
        self.supervisor
    }

    /// Signalling, tracing and adjusting other processes, and using their shared objects and their terminals.
    pub fn guards_processes(self) -> bool {
        self.supervisor
    }

    pub fn guards(self, protocol: Protocol) -> bool {
        let first_landlock = match protocol {
            Protocol::Tcp => 4,
            Protocol::Unix => 9,
            Protocol::Udp => 10,
        };
        self.supervisor || self.landlock >= first_landlock
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Protocol {
    Tcp,
    /// And whatever else goes over IP without being TCP.
    Udp,
    Unix,
}

/// What a supervisor saw a program try. Each list is sorted.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Attempts {
    pub connections: Vec<Connection>,
    /// The paths that it was kept from creating, changing or removing.
    pub refused_writes: Vec<OsString>,
    /// The first of the policy's `forbidden` files that it tried to use.
    pub forbidden: Option<OsString>,
    /// Whether there is anything for [`Jailer::release`] to do.
    pub has_shared_objects: bool,
}

/// Where a program may have stored something.
pub struct Footprint {
    /// Whether it may have made or changed any file.
    pub has_written: bool,
    /// What it has made in `/dev/shm`.
    pub shared_files: Vec<PathBuf>,
    /// The size of its System V shared memory.
    pub shared_bytes: u64,
}

/// An attempt to reach something other than the program's own processes and its hosts'.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Connection {
    pub protocol: Protocol,
    pub address: String,
    pub refused: bool,
}

impl Protocol {
    fn name(self) -> &'static str {
        match self {
            Self::Tcp => "tcp",
            Self::Udp => "udp",
            Self::Unix => "unix",
        }
    }
}

impl fmt::Display for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.protocol.name(), self.address)
    }
}

/// Lists the living descendants of some processes.
pub type Descendants = fn(&[i32]) -> Vec<i32>;

/// What Landlock lets every program write, since ordinary ones fail without it.
#[cfg(target_os = "linux")]
const DEVICES: [&str; 10] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/tty",
    "/dev/ptmx",
    "/dev/pts",
    "/dev/shm",
    "/dev/mqueue",
];
