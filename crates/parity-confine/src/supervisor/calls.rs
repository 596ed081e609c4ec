//! Which system calls are supervised, where their arguments are, and the filter that picks them.

use std::io;

use libc::sock_filter;

#[derive(Clone, Copy)]
pub(super) enum Call {
    Metadata(Target),
    Network(Destination),
}

/// How a call names its file. The numbers are positions among its arguments.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Descriptor,
    Path,
    /// A path whose last link is not followed.
    Link,
    /// A folder's descriptor and a path, and where the flags are, if there are any.
    At(Option<usize>),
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

const CALLS: [(i64, Call); 19] = [
    (libc::SYS_connect, Call::Network(Destination::Address(1))),
    (libc::SYS_sendto, Call::Network(Destination::Address(SENDTO_ADDRESS))),
    (libc::SYS_sendmsg, Call::Network(Destination::Message)),
    (libc::SYS_sendmmsg, Call::Network(Destination::Messages)),
    (libc::SYS_truncate, Call::Metadata(Target::Path)),
    (libc::SYS_fchmod, Call::Metadata(Target::Descriptor)),
    (libc::SYS_fchmodat, Call::Metadata(Target::At(None))),
    (FCHMODAT2, Call::Metadata(Target::At(Some(3)))),
    (libc::SYS_fchown, Call::Metadata(Target::Descriptor)),
    (libc::SYS_fchownat, Call::Metadata(Target::At(Some(4)))),
    (libc::SYS_utimensat, Call::Metadata(Target::At(Some(3)))),
    (libc::SYS_setxattr, Call::Metadata(Target::Path)),
    (libc::SYS_lsetxattr, Call::Metadata(Target::Link)),
    (libc::SYS_fsetxattr, Call::Metadata(Target::Descriptor)),
    (SETXATTRAT, Call::Metadata(Target::At(Some(2)))),
    (libc::SYS_removexattr, Call::Metadata(Target::Path)),
    (libc::SYS_lremovexattr, Call::Metadata(Target::Link)),
    (libc::SYS_fremovexattr, Call::Metadata(Target::Descriptor)),
    (REMOVEXATTRAT, Call::Metadata(Target::At(Some(2)))),
];

struct Architecture {
    /// How seccomp names it.
    audit: u32,
    older_calls: &'static [(i64, Call)],
    /// The calls by which its 32-bit programs connect and send.
    narrow_network_calls: &'static [u32],
}

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: Option<Architecture> = Some(Architecture {
    audit: 0xC000_003E,
    older_calls: &[
        (libc::SYS_chmod, Call::Metadata(Target::Path)),
        (libc::SYS_chown, Call::Metadata(Target::Path)),
        (libc::SYS_lchown, Call::Metadata(Target::Link)),
        (libc::SYS_utime, Call::Metadata(Target::Path)),
        (libc::SYS_utimes, Call::Metadata(Target::Path)),
        (libc::SYS_futimesat, Call::Metadata(Target::At(None))),
    ],
    narrow_network_calls: &[102, 345, 362, 369, 370],
});
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: Option<Architecture> =
    Some(Architecture { audit: 0xC000_00B7, older_calls: &[], narrow_network_calls: &[283, 290, 296, 374] });
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: Option<Architecture> = None;

fn all() -> impl Iterator<Item = (i64, Call)> {
    CALLS.into_iter().chain(ARCHITECTURE.into_iter().flat_map(|known| known.older_calls.iter().copied()))
}

pub(super) fn named(number: i64) -> Option<Call> {
    all().find(|(known, _)| *known == number).map(|(_, call)| call)
}

pub(super) fn filter() -> io::Result<Vec<sock_filter>> {
    // Offsets into `seccomp_data`.
    const NUMBER: u32 = 0;
    const ARCH: u32 = 4;
    const ADDRESS: u32 = 16 + 8 * SENDTO_ADDRESS as u32;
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
    native.extend(all().flat_map(|(number, _)| when(number as u32, &[supervise])));
    native.push(allow);

    let mut filter = [vec![load(ARCH)], when(architecture.audit, &native), vec![load(NUMBER)]].concat();
    filter.extend(
        architecture.narrow_network_calls.iter().flat_map(|number| when(*number, &[refuse(libc::EACCES)])),
    );
    filter.push(allow);
    Ok(filter)
}
