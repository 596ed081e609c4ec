//! Nothing is confined on macOS, and the abilities say so.

use std::io;
use std::process::{Child, Command};

use crate::{Abilities, Attempts, Descendants, Footprint, Policy};

impl Abilities {
    pub fn probe() -> Self {
        Self::default()
    }
}

pub struct Jailer;

impl Jailer {
    pub fn new(_: Abilities, _: Descendants) -> Self {
        Self
    }

    pub fn spawn(&mut self, mut command: Command, _: Policy) -> io::Result<Child> {
        command.spawn()
    }

    pub fn attempts(&self) -> Option<Attempts> {
        None
    }

    pub fn footprint(&self) -> Option<Footprint> {
        None
    }

    pub fn release(&self) {}
}

/// What Linux has in `/proc`.
#[expect(unsafe_code, reason = "the table of processes is reached only through libproc")]
pub mod processes {
    /// More than the system allows.
    const MAX_PROCESSES: usize = 100_000;

    pub fn all() -> Vec<i32> {
        let mut pids = vec![0; MAX_PROCESSES];
        // SAFETY: the size is the buffer's own.
        let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), size_of_val(&*pids) as i32) };
        pids.truncate(count.try_into().unwrap_or(0));
        pids
    }

    /// The parent and the name of a living process of this user.
    pub fn describe(pid: i32) -> Option<(i32, String)> {
        let size = size_of::<libc::proc_bsdinfo>() as i32;
        // SAFETY: all zeros is a valid `proc_bsdinfo`, and the size is its own.
        let (written, about) = unsafe {
            let mut about: libc::proc_bsdinfo = std::mem::zeroed();
            (libc::proc_pidinfo(pid, libc::PROC_PIDTBSDINFO, 0, (&raw mut about).cast(), size), about)
        };
        let name: Vec<_> =
            about.pbi_comm.iter().map(|byte| *byte as u8).take_while(|byte| *byte != 0).collect();
        (written == size).then(|| (about.pbi_ppid.cast_signed(), String::from_utf8_lossy(&name).into_owned()))
    }
}
