//! Keeps a program to the System V objects and the POSIX message queues that it has made.
//!
//! The kernel does not record who made a queue or a semaphore. So the supervisor makes each System V
//! object itself, and hands the program its id.
#![allow(unsafe_code)]

use std::collections::{HashMap, HashSet};
use std::ffi::{CStr, CString};
use std::os::fd::{FromRawFd, OwnedFd};
use std::{fs, io};

use rustix::io::Errno;

use super::calls::{IpcCall, IpcKind};
use super::seccomp::{Answer, Request};
use crate::capabilities;

/// How many a side may have at once, since the whole machine has only some thousands.
const MAX_OBJECTS: usize = 1024;
const MAX_NAME_BYTES: usize = 256;
/// Some C libraries add this to a command.
const IPC_64: i32 = 0x100;

#[derive(Default)]
pub(super) struct Ipc {
    /// By their kinds and ids, with the bytes that a segment of memory may take.
    objects: HashMap<(IpcKind, i32), u64>,
    queues: HashSet<CString>,
}

pub(super) enum Refusal {
    /// The object is somebody else's. It is named by its kind alone, since ids are other ones in each run.
    Foreign(&'static str),
    Failed(Errno),
}

impl From<Errno> for Refusal {
    fn from(errno: Errno) -> Self {
        Self::Failed(errno)
    }
}

impl Ipc {
    pub(super) fn decide(&mut self, request: &Request, call: IpcCall) -> Result<Answer, Refusal> {
        let number = |at: usize| request.arguments[at] as i32;
        if request.has_own_namespace("ipc") {
            return Ok(Answer::Continue);
        }
        match call {
            IpcCall::Get(kind @ IpcKind::Queue) => self.get(kind, number(0), 0, number(1)),
            IpcCall::Get(kind) => self.get(kind, number(0), request.arguments[1], number(2)),
            IpcCall::Control(kind, at) if kind.listings().contains(&(number(at) & !IPC_64)) => {
                Ok(Answer::Continue)
            }
            IpcCall::Use(kind) | IpcCall::Control(kind, _) => self.check(kind, number(0)),
            IpcCall::OpenQueue => self.check_queue(request, number(1) & libc::O_CREAT != 0),
            IpcCall::RemoveQueue => self.check_queue(request, false),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.queues.is_empty()
    }

    pub(super) fn bytes(&mut self) -> u64 {
        self.forget_removed();
        self.objects.values().fold(0, |sum, bytes| sum.saturating_add(*bytes))
    }

    pub(super) fn remove_all(&mut self) {
        for ((kind, id), _) in self.objects.drain() {
            let [first, second] =
                if kind == IpcKind::Semaphores { [0, libc::IPC_RMID] } else { [libc::IPC_RMID, 0] };
            // SAFETY: this command takes no pointer.
            unsafe { libc::syscall(kind.control_call(), id, first, second, 0) };
        }
        for name in self.queues.drain() {
            // SAFETY: the name ends with a NUL, and is only read.
            unsafe { libc::syscall(libc::SYS_mq_unlink, name.as_ptr()) };
        }
    }

    fn get(&mut self, kind: IpcKind, key: i32, size: u64, flags: i32) -> Result<Answer, Refusal> {
        if key != libc::IPC_PRIVATE {
            match get(kind, key, 0, 0) {
                Ok(id) => return self.check(kind, id),
                Err(Errno::NOENT) if flags & libc::IPC_CREAT != 0 => {}
                Err(errno) => return Err(errno.into()),
            }
        }
        self.make_room()?;
        let id = capabilities::without(|| get(kind, key, size, flags | libc::IPC_CREAT | libc::IPC_EXCL))??;
        self.objects.insert((kind, id), if kind == IpcKind::Memory { size } else { 0 });
        Ok(Answer::Return(id.into()))
    }

    fn check(&self, kind: IpcKind, id: i32) -> Result<Answer, Refusal> {
        if self.objects.contains_key(&(kind, id)) {
            return Ok(Answer::Continue);
        }
        Err(if kind.ids().contains(&id) { Refusal::Foreign(kind.name()) } else { Errno::INVAL.into() })
    }

    fn check_queue(&mut self, request: &Request, creates: bool) -> Result<Answer, Refusal> {
        let text = request.read(request.arguments[0], MAX_NAME_BYTES).map_err(|_| Errno::FAULT)?;
        let name = CStr::from_bytes_until_nul(&text).map_err(|_| Errno::NAMETOOLONG)?;
        if self.queues.contains(name) {
            return Ok(Answer::Continue);
        }
        match open_queue(name) {
            Ok(_) => return Err(Refusal::Foreign("a POSIX message queue")),
            Err(Errno::NOENT) if creates => self.make_room()?,
            Err(errno) => return Err(errno.into()),
        }
        self.queues.insert(name.to_owned());
        Ok(Answer::Continue)
    }

    fn make_room(&mut self) -> Result<(), Errno> {
        let is_full = |ipc: &Self| ipc.objects.len() + ipc.queues.len() >= MAX_OBJECTS;
        if is_full(self) {
            self.forget_removed();
            self.queues.retain(|name| open_queue(name).err() != Some(Errno::NOENT));
        }
        if is_full(self) { Err(Errno::NOSPC) } else { Ok(()) }
    }

    fn forget_removed(&mut self) {
        let mut ids = HashMap::new();
        self.objects.retain(|(kind, id), _| ids.entry(*kind).or_insert_with(|| kind.ids()).contains(id));
    }
}

impl IpcKind {
    fn name(self) -> &'static str {
        match self {
            Self::Memory => "System V shared memory",
            Self::Semaphores => "a System V semaphore",
            Self::Queue => "a System V message queue",
        }
    }

    fn control_call(self) -> i64 {
        match self {
            Self::Memory => libc::SYS_shmctl,
            Self::Semaphores => libc::SYS_semctl,
            Self::Queue => libc::SYS_msgctl,
        }
    }

    /// The commands by which `ipcs` lists the objects: `IPC_INFO`, and the kind's `STAT`, `INFO` and `STAT_ANY`.
    fn listings(self) -> [i32; 4] {
        match self {
            Self::Memory => [3, 13, 14, 15],
            Self::Semaphores => [3, 18, 19, 20],
            Self::Queue => [3, 11, 12, 13],
        }
    }

    /// Of all that exist.
    fn ids(self) -> HashSet<i32> {
        let table = match self {
            Self::Memory => "/proc/sysvipc/shm",
            Self::Semaphores => "/proc/sysvipc/sem",
            Self::Queue => "/proc/sysvipc/msg",
        };
        let rows = fs::read_to_string(table).unwrap_or_default();
        rows.lines().filter_map(|row| row.split_whitespace().nth(1)?.parse().ok()).collect()
    }
}

fn get(kind: IpcKind, key: i32, size: u64, flags: i32) -> Result<i32, Errno> {
    // SAFETY: these calls take no pointer.
    returned(unsafe {
        match kind {
            IpcKind::Memory => libc::syscall(libc::SYS_shmget, key, size, flags),
            IpcKind::Semaphores => libc::syscall(libc::SYS_semget, key, size, flags),
            IpcKind::Queue => libc::syscall(libc::SYS_msgget, key, flags),
        }
    })
}

fn open_queue(name: &CStr) -> Result<OwnedFd, Errno> {
    let (flags, none) = (libc::O_RDONLY | libc::O_CLOEXEC, 0_usize);
    // SAFETY: the name ends with a NUL, and is only read. The call returns a descriptor that nothing else owns.
    unsafe {
        returned(libc::syscall(libc::SYS_mq_open, name.as_ptr(), flags, none, none))
            .map(|queue| OwnedFd::from_raw_fd(queue))
    }
}

fn returned(value: i64) -> Result<i32, Errno> {
    let error = || Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO);
    if value < 0 { Err(error()) } else { Ok(value as i32) }
}
