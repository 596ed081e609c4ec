//! Starts programs that the kernel keeps from writing or connecting where they should not.
//!
//! Landlock guards the content of files. It knows a connection only by its port, does not see
//! `chmod`, cannot close one file in an open folder, and does not say what it refused. So seccomp
//! hands those system calls to a supervisor that looks at their arguments.
//! Neither needs root or a namespace, so both work inside a container. They stop accidents; a
//! program that sets out to escape can race the supervisor.

#[cfg(target_os = "linux")]
mod jailer;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod ruleset;
#[cfg(target_os = "linux")]
mod supervisor;

use std::ffi::OsString;
use std::fmt;

#[cfg(target_os = "linux")]
pub use jailer::Jailer;
#[cfg(target_os = "macos")]
pub use macos::Jailer;
#[cfg(target_os = "macos")]
pub use macos::processes;
use serde::{Deserialize, Serialize};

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
    /// What the descendants of these processes listen on may be reached.
    pub hosts: Vec<i32>,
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

/// What every program may write, since ordinary ones fail without it.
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
