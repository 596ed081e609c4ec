//! Which system calls are supervised, where their arguments are, and the filter that picks them.

use std::io;

use libc::sock_filter;

use self::FileCall::{Create, Link, Metadata, Open, Remove, Rename, Run};
use self::Name::{At, Descriptor, Plain};

#[derive(Clone, Copy)]
pub(super) enum Call {
    File(FileCall),
    Network(Destination),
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
    /// Changes a mode, an owner, a time, an attribute or a length.
    Metadata(Name, Follows),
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

// The calls added since Linux 5.1 have one number on every architecture.
const FCHMODAT2: i64 = 452;
const SETXATTRAT: i64 = 463;
const REMOVEXATTRAT: i64 = 466;
const SENDTO_ADDRESS: usize = 4;

const NETWORK_CALLS: [(i64, Destination); 4] = [
    (libc::SYS_connect, Destination::Address(1)),
    (libc::SYS_sendto, Destination::Address(SENDTO_ADDRESS)),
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
    (libc::SYS_truncate, Metadata(Plain(0), Follows::Yes)),
    (libc::SYS_fchmod, Metadata(Descriptor, Follows::Yes)),
    (libc::SYS_fchmodat, Metadata(At(0), Follows::Yes)),
    (FCHMODAT2, Metadata(At(0), Follows::ByFlags(3))),
    (libc::SYS_fchown, Metadata(Descriptor, Follows::Yes)),
    (libc::SYS_fchownat, Metadata(At(0), Follows::ByFlags(4))),
    (libc::SYS_utimensat, Metadata(At(0), Follows::ByFlags(3))),
    (libc::SYS_setxattr, Metadata(Plain(0), Follows::Yes)),
    (libc::SYS_lsetxattr, Metadata(Plain(0), Follows::No)),
    (libc::SYS_fsetxattr, Metadata(Descriptor, Follows::Yes)),
    (SETXATTRAT, Metadata(At(0), Follows::ByFlags(2))),
    (libc::SYS_removexattr, Metadata(Plain(0), Follows::Yes)),
    (libc::SYS_lremovexattr, Metadata(Plain(0), Follows::No)),
    (libc::SYS_fremovexattr, Metadata(Descriptor, Follows::Yes)),
    (REMOVEXATTRAT, Metadata(At(0), Follows::ByFlags(2))),
];

struct Architecture {
    /// How seccomp names it.
    audit: u32,
    own_calls: &'static [(i64, FileCall)],
    /// The calls by which its 32-bit programs connect and send.
    narrow_network_calls: &'static [u32],
}

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: Option<Architecture> = Some(Architecture {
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
        (libc::SYS_utime, Metadata(Plain(0), Follows::Yes)),
        (libc::SYS_utimes, Metadata(Plain(0), Follows::Yes)),
        (libc::SYS_futimesat, Metadata(At(0), Follows::Yes)),
    ],
    narrow_network_calls: &[102, 345, 362, 369, 370],
});
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: Option<Architecture> = Some(Architecture {
    audit: 0xC000_00B7,
    // `renameat`, which the `libc` crate does not name on every C library.
    own_calls: &[(38, Rename(At(0), At(2)))],
    narrow_network_calls: &[283, 290, 296, 374],
});
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: Option<Architecture> = None;

fn all() -> impl Iterator<Item = (i64, Call)> {
    let of_files = FILE_CALLS.iter().chain(ARCHITECTURE.into_iter().flat_map(|known| known.own_calls));
    let of_the_network = NETWORK_CALLS.map(|(number, destination)| (number, Call::Network(destination)));
    of_files.map(|(number, call)| (*number, Call::File(*call))).chain(of_the_network)
}

pub(super) fn named(number: i64) -> Option<Call> {
    all().find(|(known, _)| *known == number).map(|(_, call)| call)
}

pub(super) fn filter() -> io::Result<Vec<sock_filter>> {
    // Offsets into `seccomp_data`.
    const NUMBER: u32 = 0;
    const ARCH: u32 = 4;
    const ARGUMENTS: u32 = 16;
    const ADDRESS: u32 = ARGUMENTS + 8 * SENDTO_ADDRESS as u32;
    let instruction = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let load = |offset| instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0);
    let give = |action| instruction(libc::BPF_RET | libc::BPF_K, action, 0);
    let refuse = |errno: i32| give(libc::SECCOMP_RET_ERRNO | errno.cast_unsigned());
    let when = |value: u32, then: &[sock_filter]| {
        [&[instruction(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, value, then.len() as u8)], then].concat()
    };
    let (allow, supervise) = (give(libc::SECCOMP_RET_ALLOW), give(libc::SECCOMP_RET_USER_NOTIF));
    let architecture = ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?;

    let mut native = vec![load(NUMBER)];
    // A ring could connect without a system call. Its users fall back to ordinary calls.
    native.extend(when(libc::SYS_io_uring_setup as u32, &[refuse(libc::ENOSYS)]));
    // Every plain `send` is a `sendto` with no address, which needs no decision.
    let upper_half = [vec![load(ADDRESS + 4)], when(0, &[allow])].concat();
    native.extend(when(
        libc::SYS_sendto as u32,
        &[vec![load(ADDRESS)], when(0, &upper_half), vec![supervise]].concat(),
    ));
    for (number, call) in all() {
        let mut decision = Vec::new();
        // Listing a folder needs no decision.
        if let Call::File(Open(_, OpenFlags::Argument(at))) = call {
            let kept = (libc::O_DIRECTORY | libc::O_ACCMODE) as u32;
            decision.push(load(ARGUMENTS + 8 * at as u32));
            decision.push(instruction(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, kept, 0));
            decision.extend(when(libc::O_DIRECTORY as u32, &[allow]));
        }
        decision.push(supervise);
        native.extend(when(number as u32, &decision));
    }
    native.push(allow);

    let mut filter = [vec![load(ARCH)], when(architecture.audit, &native), vec![load(NUMBER)]].concat();
    filter.extend(
        architecture.narrow_network_calls.iter().flat_map(|number| when(*number, &[refuse(libc::EACCES)])),
    );
    filter.push(allow);
    Ok(filter)
}
