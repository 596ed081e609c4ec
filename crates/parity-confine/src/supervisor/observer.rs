//! Tells which files a program is about to use, and refuses it nothing.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use super::calls::{self, ARCHITECTURE, Call, FileCall, Follows, Name, OpenFlags};
use super::filter::{ALLOW, ARCH, NUMBER, SUPERVISE, argument, instruction, load, when};
use super::seccomp::{self, Answer, Request};
use super::{field, paths};

const AT_EMPTY_PATH: u32 = 0x1000;

/// The calls that confinement has no need to see, since they only ask about a file.
const INQUIRIES: &[(i64, Name, Follows, Access)] = &[
    (libc::SYS_newfstatat, Name::At(0), Follows::ByFlags(3), Access::Look),
    (libc::SYS_statx, Name::At(0), Follows::ByFlags(2), Access::Look),
    (libc::SYS_faccessat, Name::At(0), Follows::Yes, Access::Look),
    (libc::SYS_faccessat2, Name::At(0), Follows::ByFlags(3), Access::Look),
    (libc::SYS_readlinkat, Name::At(0), Follows::No, Access::Look),
    (libc::SYS_chdir, Name::Plain(0), Follows::Yes, Access::Look),
    (libc::SYS_getdents64, Name::Descriptor, Follows::Yes, Access::List),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_stat, Name::Plain(0), Follows::Yes, Access::Look),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_lstat, Name::Plain(0), Follows::No, Access::Look),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_access, Name::Plain(0), Follows::Yes, Access::Look),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_readlink, Name::Plain(0), Follows::No, Access::Look),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Asks whether it is there, and what it is.
    Look,
    Read,
    List,
    /// Fails if it is there.
    Create,
    Change,
    Remove,
}

/// A file as a program names it.
pub struct Named {
    /// Where a relative `path` begins.
    pub folder: Option<PathBuf>,
    pub path: PathBuf,
    /// Whether a link at its end is followed.
    pub follows: bool,
}

pub enum FileUse {
    One(Named, Access),
    Rename(Named, Named),
    /// It opens one of its descriptors by a name such as `/dev/stdin`.
    Reopen(u32),
}

pub struct Observer {
    listener: OwnedFd,
    /// The thread that starts the program. Its own calls are passed over.
    starter: Option<u32>,
}

impl Observer {
    /// From now on the calls of this thread, and of all that it starts, wait for another thread to [`Self::watch`].
    /// It fails where something watches them already.
    pub fn of_this_thread() -> io::Result<Self> {
        let architecture = ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?;
        let of_files = calls::all(false).filter(|(_, call)| matches!(call, Call::File(_)));
        let mut native = vec![load(NUMBER)];
        native.extend(of_files.flat_map(|(number, _)| when(number as u32, &[SUPERVISE])));
        for (number, _, follows, _) in INQUIRIES {
            let mut decision = Vec::new();
            // The C library's `fstat` asks in this way about a file that is open already.
            if let Follows::ByFlags(at) = follows {
                let mask = instruction(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, AT_EMPTY_PATH, 0);
                decision = [vec![load(argument(*at)), mask], when(AT_EMPTY_PATH, &[ALLOW])].concat();
            }
            decision.push(SUPERVISE);
            native.extend(when(*number as u32, &decision));
        }
        native.push(ALLOW);
        let filter = [vec![load(ARCH)], when(architecture.audit, &native), vec![ALLOW]].concat();
        let starter = Some(rustix::thread::gettid().as_raw_pid().cast_unsigned());
        Ok(Self { listener: seccomp::install(&filter)?, starter })
    }

    /// Tells of each use before it happens, until `stop` can be read or nothing is left to watch.
    pub fn watch(&self, stop: Option<&impl AsFd>, mut tell: impl FnMut(FileUse)) {
        loop {
            let mut sources = vec![PollFd::new(&self.listener, PollFlags::IN)];
            sources.extend(stop.map(|stop| PollFd::new(stop, PollFlags::IN)));
            let is_stopped = retry_on_intr(|| poll(&mut sources, None)).is_err()
                || sources.get(1).is_some_and(|stop| !stop.revents().is_empty());
            if is_stopped || sources[0].revents().contains(PollFlags::HUP) {
                return;
            }
            // There is none when its caller has just been interrupted.
            let Ok(request) = seccomp::receive_once(&self.listener) else { continue };
            if Some(request.thread) != self.starter {
                uses(&request).into_iter().flatten().for_each(&mut tell);
            }
            seccomp::answer(&self.listener, &request, Ok(Answer::Continue));
        }
    }

    /// `None` when nothing is left to watch. Otherwise some process must hold the result and go on watching, or the
    /// calls of what is left would fail.
    pub fn into_remainder(self, patience: Duration) -> Option<OwnedFd> {
        let mut state = [PollFd::new(&self.listener, PollFlags::empty())];
        let _ = poll(&mut state, Timespec::try_from(patience).ok().as_ref());
        (!state[0].revents().contains(PollFlags::HUP)).then_some(self.listener)
    }

    pub fn of_remainder(listener: OwnedFd) -> Self {
        Self { listener, starter: None }
    }
}

fn uses(request: &Request) -> [Option<FileUse>; 2] {
    let name = |name, follows| named(request, &paths::named(request, name)?, follows);
    let one = |file, follows, access| Some(FileUse::One(name(file, follows)?, access));
    if let Some((_, file, follows, access)) = INQUIRIES.iter().find(|(number, ..)| *number == request.number)
    {
        return [one(*file, *follows, *access), None];
    }
    let Some(Call::File(call)) = calls::named(request.number, request.architecture) else {
        return [None, None];
    };
    let first = match call {
        FileCall::Open(file, flags) => opening(request, file, flags),
        FileCall::Run(file) => one(file, Follows::Yes, Access::Read),
        FileCall::Create(file) => one(file, Follows::No, Access::Create),
        FileCall::Remove(file) => one(file, Follows::No, Access::Remove),
        FileCall::Metadata(file, follows) | FileCall::Touch(file, follows) => {
            one(file, follows, Access::Change)
        }
        FileCall::Rename(from, to) => {
            name(from, Follows::No).zip(name(to, Follows::No)).map(|(from, to)| FileUse::Rename(from, to))
        }
        FileCall::Lock => None,
        FileCall::Link(from, to) => {
            return [one(from, Follows::No, Access::Read), one(to, Follows::No, Access::Create)];
        }
    };
    [first, None]
}

fn opening(request: &Request, file: Name, flags: OpenFlags) -> Option<FileUse> {
    let flags = match flags {
        OpenFlags::Argument(at) => request.arguments[at] as i32,
        OpenFlags::Structure(at) => {
            u64::from_ne_bytes(field(&request.read(request.arguments[at], 8).ok()?, 0)?) as i32
        }
        OpenFlags::Create => libc::O_CREAT,
    };
    let path = paths::named(request, file)?;
    if path.parent() == request.path_of(0).parent() && !path.is_dir() {
        return path.file_name()?.to_str()?.parse().ok().map(FileUse::Reopen);
    }
    let access = match () {
        () if flags & (libc::O_PATH | libc::O_DIRECTORY) != 0 => Access::Look,
        () if flags & (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) != 0 => Access::Change,
        () => Access::Read,
    };
    let follows = if flags & libc::O_NOFOLLOW == 0 { Follows::Yes } else { Follows::No };
    Some(FileUse::One(named(request, &path, follows)?, access))
}

/// `path` is how the supervisor reaches the file: by way of the caller's working folder or descriptor, if it is relative.
fn named(request: &Request, path: &Path, follows: Follows) -> Option<Named> {
    let follows = match follows {
        Follows::Yes => true,
        Follows::No => false,
        Follows::ByFlags(at) => request.arguments[at] as i32 & libc::AT_SYMLINK_NOFOLLOW == 0,
    };
    let process = PathBuf::from(format!("/proc/{}", request.thread));
    let Ok(inside) = path.strip_prefix(&process) else {
        return Some(Named { folder: None, path: path.to_owned(), follows });
    };
    let start: PathBuf = inside.iter().take(if inside.starts_with("fd") { 2 } else { 1 }).collect();
    let folder = process.join(&start).read_link().ok().filter(|folder| folder.is_absolute())?;
    Some(Named { folder: Some(folder), path: inside.strip_prefix(start).ok()?.to_owned(), follows })
}
