//! Which system calls are supervised, and where their arguments are.

use std::ops::RangeInclusive;

use self::Call::{Control, Signal};
use self::FileCall::{Create, Link, Metadata, Open, Remove, Rename, Run, Touch};
use self::IpcKind::{Memory, Queue, Semaphores};
use self::Name::{At, Descriptor, Plain};

#[derive(Clone, Copy)]
pub(super) enum Call {
    File(FileCall),
    /// An `ioctl` with one of the `FILE_CONTROLS`.
    FileControl,
    /// An `fcntl` that locks a database, or names who gets a file's `SIGIO`.
    DescriptorControl,
    Network(Destination),
    Signal(Target),
    /// Traces a process, or changes its limits, its priority or its processors.
    Control(Target),
    Ipc(IpcCall),
}

/// The numbers in these types are positions among a call's arguments.
#[derive(Clone, Copy)]
pub(super) enum FileCall {
    Open(Name, OpenFlags),
    Run(Name),
    Create(Name),
    Remove(Name),
    Rename(Name, Name),
    Link(Name, Name),
    /// Changes a mode, an owner or an attribute.
    Metadata(Name, Follows),
    /// Changes a time or a length.
    Touch(Name, Follows),
    /// An `fcntl` that locks a part of the open file.
    Lock,
}

/// How a call names a file.
#[derive(Clone, Copy)]
pub(super) enum Name {
    Descriptor,
    Plain(usize),
    /// A folder's descriptor, and a path in the next argument.
    At(usize),
}

#[derive(Clone, Copy)]
pub(super) enum OpenFlags {
    Argument(usize),
    /// At the start of the structure to which this argument points.
    Structure(usize),
    /// Those that `creat` stands for.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    Create,
}

/// Whether a link at the end of the path is followed.
#[derive(Clone, Copy)]
pub(super) enum Follows {
    Yes,
    No,
    ByFlags(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Destination {
    /// An address at this argument, and its length at the next.
    Address(usize),
    Message,
    Messages,
}

/// How a call names a process.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Process(usize),
    /// As `kill` does.
    ProcessOrGroup,
    Descriptor,
    /// By a kind and an id. The kinds are a process, which has this number, then a group, and then a user.
    ByKind(i32),
    /// As `ptrace` does.
    Traced,
    /// As `prlimit` does.
    Limited,
    /// As `fcntl` names who gets a file's `SIGIO`.
    Owner,
}

#[derive(Clone, Copy)]
pub(super) enum IpcCall {
    Get(IpcKind),
    Use(IpcKind),
    /// With a command at this argument.
    Control(IpcKind, usize),
    OpenQueue,
    RemoveQueue,
}

/// The kinds of System V object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum IpcKind {
    Memory,
    Semaphores,
    Queue,
}

pub(super) const F_SETOWN_EX: u32 = 15;

/// The requests by which a file's owner changes it through a descriptor that is open only for reading.
pub(super) const FILE_CONTROLS: [u32; 13] = [
    // Its flags, as `chattr` sets them, its version, its verity and its encryption.
    0x4008_6602,
    0x401C_5820,
    0x4008_7602,
    0x4008_6604,
    0x4080_6685,
    0x800C_6613,
    // Btrfs makes and removes subvolumes and snapshots, and sets their flags.
    0x5000_9401,
    0x5000_940E,
    0x5000_940F,
    0x5000_9417,
    0x5000_9418,
    0x5000_943F,
    0x4008_941A,
];

// The calls added since Linux 5.1 have one number on every architecture.
const FCHMODAT2: i64 = 452;
const SETXATTRAT: i64 = 463;
const REMOVEXATTRAT: i64 = 466;
const FILE_SETATTR: i64 = 469;

/// Each with its numbers in a 32-bit program, on x86 and on ARM.
const PROCESS_CALLS: &[(i64, [i64; 2], Call)] = &[
    (libc::SYS_kill, [37, 37], Signal(Target::ProcessOrGroup)),
    (libc::SYS_tkill, [238, 238], Signal(Target::Process(0))),
    (libc::SYS_tgkill, [270, 268], Signal(Target::Process(0))),
    (libc::SYS_rt_sigqueueinfo, [178, 178], Signal(Target::Process(0))),
    (libc::SYS_rt_tgsigqueueinfo, [335, 363], Signal(Target::Process(0))),
    (libc::SYS_pidfd_send_signal, [424, 424], Signal(Target::Descriptor)),
    (libc::SYS_fcntl, [221, 221], Call::DescriptorControl),
    (libc::SYS_ptrace, [26, 26], Control(Target::Traced)),
    (libc::SYS_process_vm_writev, [348, 377], Control(Target::Process(0))),
    (libc::SYS_pidfd_getfd, [438, 438], Control(Target::Descriptor)),
    (libc::SYS_prlimit64, [340, 369], Control(Target::Limited)),
    (libc::SYS_setpriority, [97, 97], Control(Target::ByKind(0))),
    (libc::SYS_ioprio_set, [289, 314], Control(Target::ByKind(1))),
    (libc::SYS_sched_setparam, [154, 154], Control(Target::Process(0))),
    (libc::SYS_sched_setscheduler, [156, 156], Control(Target::Process(0))),
    (libc::SYS_sched_setaffinity, [241, 241], Control(Target::Process(0))),
    (libc::SYS_sched_setattr, [351, 380], Control(Target::Process(0))),
];

const IPC_CALLS: [(i64, IpcCall); 13] = [
    (libc::SYS_shmget, IpcCall::Get(Memory)),
    (libc::SYS_shmat, IpcCall::Use(Memory)),
    (libc::SYS_shmctl, IpcCall::Control(Memory, 1)),
    (libc::SYS_semget, IpcCall::Get(Semaphores)),
    (libc::SYS_semop, IpcCall::Use(Semaphores)),
    (libc::SYS_semtimedop, IpcCall::Use(Semaphores)),
    (libc::SYS_semctl, IpcCall::Control(Semaphores, 2)),
    (libc::SYS_msgget, IpcCall::Get(Queue)),
    (libc::SYS_msgsnd, IpcCall::Use(Queue)),
    (libc::SYS_msgrcv, IpcCall::Use(Queue)),
    (libc::SYS_msgctl, IpcCall::Control(Queue, 1)),
    (libc::SYS_mq_open, IpcCall::OpenQueue),
    (libc::SYS_mq_unlink, IpcCall::RemoveQueue),
];

const NETWORK_CALLS: [(i64, Destination); 4] = [
    (libc::SYS_connect, Destination::Address(1)),
    (libc::SYS_sendto, Destination::Address(4)),
    (libc::SYS_sendmsg, Destination::Message),
    (libc::SYS_sendmmsg, Destination::Messages),
];

const FILE_CALLS: &[(i64, FileCall)] = &[
    (libc::SYS_openat, Open(At(0), OpenFlags::Argument(2))),
    (libc::SYS_openat2, Open(At(0), OpenFlags::Structure(2))),
    (libc::SYS_execve, Run(Plain(0))),
    (libc::SYS_execveat, Run(At(0))),
    (libc::SYS_mkdirat, Create(At(0))),
    (libc::SYS_mknodat, Create(At(0))),
    (libc::SYS_symlinkat, Create(At(1))),
    (libc::SYS_unlinkat, Remove(At(0))),
    (libc::SYS_renameat2, Rename(At(0), At(2))),
    (libc::SYS_linkat, Link(At(0), At(2))),
    (libc::SYS_truncate, Touch(Plain(0), Follows::Yes)),
    (libc::SYS_fchmod, Metadata(Descriptor, Follows::Yes)),
    (libc::SYS_fchmodat, Metadata(At(0), Follows::Yes)),
    (FCHMODAT2, Metadata(At(0), Follows::ByFlags(3))),
    (libc::SYS_fchown, Metadata(Descriptor, Follows::Yes)),
    (libc::SYS_fchownat, Metadata(At(0), Follows::ByFlags(4))),
    (libc::SYS_utimensat, Touch(At(0), Follows::ByFlags(3))),
    (libc::SYS_setxattr, Metadata(Plain(0), Follows::Yes)),
    (libc::SYS_lsetxattr, Metadata(Plain(0), Follows::No)),
    (libc::SYS_fsetxattr, Metadata(Descriptor, Follows::Yes)),
    (SETXATTRAT, Metadata(At(0), Follows::ByFlags(2))),
    (libc::SYS_removexattr, Metadata(Plain(0), Follows::Yes)),
    (libc::SYS_lremovexattr, Metadata(Plain(0), Follows::No)),
    (libc::SYS_fremovexattr, Metadata(Descriptor, Follows::Yes)),
    (REMOVEXATTRAT, Metadata(At(0), Follows::ByFlags(2))),
    (FILE_SETATTR, Metadata(At(0), Follows::ByFlags(4))),
];

pub(super) struct Architecture {
    /// How seccomp names it.
    pub(super) audit: u32,
    own_calls: &'static [(i64, FileCall)],
    /// The calls by which its 32-bit programs connect and send, and use System V objects, queues and keys.
    pub(super) narrow_refused_calls: &'static [RangeInclusive<u32>],
    /// Which of the two 32-bit numbers in `PROCESS_CALLS` is its own.
    narrow_column: usize,
}

#[cfg(target_arch = "x86_64")]
pub(super) const ARCHITECTURE: Option<Architecture> = Some(Architecture {
    audit: 0xC000_003E,
    own_calls: &[
        (libc::SYS_open, Open(Plain(0), OpenFlags::Argument(1))),
        (libc::SYS_creat, Open(Plain(0), OpenFlags::Create)),
        (libc::SYS_mkdir, Create(Plain(0))),
        (libc::SYS_mknod, Create(Plain(0))),
        (libc::SYS_symlink, Create(Plain(1))),
        (libc::SYS_unlink, Remove(Plain(0))),
        (libc::SYS_rmdir, Remove(Plain(0))),
        (libc::SYS_rename, Rename(Plain(0), Plain(1))),
        (libc::SYS_renameat, Rename(At(0), At(2))),
        (libc::SYS_link, Link(Plain(0), Plain(1))),
        (libc::SYS_chmod, Metadata(Plain(0), Follows::Yes)),
        (libc::SYS_chown, Metadata(Plain(0), Follows::Yes)),
        (libc::SYS_lchown, Metadata(Plain(0), Follows::No)),
        (libc::SYS_utime, Touch(Plain(0), Follows::Yes)),
        (libc::SYS_utimes, Touch(Plain(0), Follows::Yes)),
        (libc::SYS_futimesat, Touch(At(0), Follows::Yes)),
    ],
    narrow_refused_calls: &[
        102..=102,
        117..=117,
        277..=278,
        286..=288,
        345..=345,
        362..=362,
        369..=370,
        393..=402,
        420..=420,
    ],
    narrow_column: 0,
});
#[cfg(target_arch = "aarch64")]
pub(super) const ARCHITECTURE: Option<Architecture> = Some(Architecture {
    audit: 0xC000_00B7,
    // `renameat`, which the `libc` crate does not name on every C library.
    own_calls: &[(38, Rename(At(0), At(2)))],
    narrow_refused_calls: &[274..=275, 283..=283, 290..=290, 296..=296, 298..=312, 374..=374, 420..=420],
    narrow_column: 1,
});
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) const ARCHITECTURE: Option<Architecture> = None;

/// The supervised calls, by their numbers in a native program or in a 32-bit one.
pub(super) fn all(is_narrow: bool) -> impl Iterator<Item = (i64, Call)> {
    let of_files = FILE_CALLS.iter().chain(ARCHITECTURE.into_iter().flat_map(|known| known.own_calls));
    let native = of_files
        .map(|(number, call)| (*number, Call::File(*call)))
        .chain([(libc::SYS_ioctl, Call::FileControl)])
        .chain(NETWORK_CALLS.map(|(number, destination)| (number, Call::Network(destination))))
        .chain(IPC_CALLS.map(|(number, call)| (number, Call::Ipc(call))));
    let column = ARCHITECTURE.map_or(0, |known| known.narrow_column);
    let of_processes = PROCESS_CALLS
        .iter()
        .map(move |(number, narrow, call)| (if is_narrow { narrow[column] } else { *number }, *call));
    (!is_narrow).then_some(native).into_iter().flatten().chain(of_processes)
}

pub(super) fn named(number: i64, architecture: u32) -> Option<Call> {
    let is_narrow = ARCHITECTURE.is_some_and(|known| known.audit != architecture);
    all(is_narrow).find(|(known, _)| *known == number).map(|(_, call)| call)
}
