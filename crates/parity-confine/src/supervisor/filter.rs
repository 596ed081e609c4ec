//! The seccomp program that picks the calls for the supervisor.

use std::io;

use libc::sock_filter;

use super::calls::{self, ARCHITECTURE, Call, Destination, FileCall, OpenFlags, Target};
use super::sqlite;

// Offsets into `seccomp_data`.
pub(super) const NUMBER: u32 = 0;
pub(super) const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

pub(super) const ALLOW: sock_filter = give(libc::SECCOMP_RET_ALLOW);
pub(super) const SUPERVISE: sock_filter = give(libc::SECCOMP_RET_USER_NOTIF);
/// The operations of `keyctl` that find, describe and read a key.
const KEY_READS: [u32; 4] = [0, 6, 10, 11];
/// `PTRACE_ATTACH` and `PTRACE_SEIZE`. Every other request is about a process that is traced already.
const ATTACHMENTS: [u32; 2] = [16, 0x4206];

pub(super) fn build(supervises_signals: bool) -> io::Result<Vec<sock_filter>> {
    let architecture = ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?;
    let decisions = |is_narrow| {
        calls::all(is_narrow)
            .flat_map(move |(number, call)| when(number as u32, &decision(call, supervises_signals)))
    };

    let mut native = vec![load(NUMBER)];
    // A ring could connect without a system call. Its users fall back to ordinary calls.
    native.extend(when(libc::SYS_io_uring_setup as u32, &[refuse(libc::ENOSYS)]));
    // All of a user's processes share the kernel's keyrings.
    native.extend(when(libc::SYS_add_key as u32, &[refuse(libc::EPERM)]));
    native.extend(when(libc::SYS_keyctl as u32, &one_of(0, &KEY_READS, ALLOW, refuse(libc::EPERM))));
    native.extend(decisions(false));
    native.push(ALLOW);

    let mut narrow = vec![load(NUMBER)];
    let refused = architecture.narrow_refused_calls.iter().cloned().flatten();
    narrow.extend(refused.flat_map(|number| when(number, &[refuse(libc::EACCES)])));
    narrow.extend(decisions(true));
    narrow.push(ALLOW);

    let skip_narrow = instruction(libc::BPF_JMP | libc::BPF_JA, narrow.len() as u32, 0);
    Ok([vec![load(ARCH)], when(architecture.audit, &[skip_narrow]), narrow, native].concat())
}

fn decision(call: Call, supervises_signals: bool) -> Vec<sock_filter> {
    match call {
        // Listing a folder needs no decision.
        Call::File(FileCall::Open(_, OpenFlags::Argument(at))) => {
            let kept = (libc::O_DIRECTORY | libc::O_ACCMODE) as u32;
            let mask = instruction(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, kept, 0);
            [vec![load(argument(at)), mask], when(libc::O_DIRECTORY as u32, &[ALLOW]), vec![SUPERVISE]]
                .concat()
        }
        Call::DescriptorControl => {
            let of_owner = decision(Call::Signal(Target::Owner), supervises_signals);
            [vec![load(argument(1))], when(libc::F_SETLK as u32, &on_database()), of_owner].concat()
        }
        Call::FileControl => one_of(1, &calls::FILE_CONTROLS, SUPERVISE, ALLOW),
        // Every plain `send` is a `sendto` with no address.
        Call::Network(Destination::Address(at)) => {
            let upper_half = [vec![load(argument(at) + 4)], when(0, &[ALLOW])].concat();
            [vec![load(argument(at))], when(0, &upper_half), vec![SUPERVISE]].concat()
        }
        Call::Signal(target) => {
            let mut decision = Vec::new();
            // A program may ask whether its parent lives, or tell it that it is ready. That succeeds, and nothing is sent.
            if matches!(target, Target::Process(0) | Target::ProcessOrGroup) {
                decision = [vec![load(argument(0))], when(std::process::id(), &[refuse(0)])].concat();
            }
            decision.extend(if supervises_signals { of_target(target) } else { vec![ALLOW] });
            decision
        }
        Call::Control(target) => of_target(target),
        _ => vec![SUPERVISE],
    }
}

/// Supervises a call on one of the descriptors that stand in for a database.
fn on_database() -> [sock_filter; 5] {
    let (first, count) = (sqlite::DESCRIPTORS.start as u32, sqlite::DESCRIPTORS.len() as u32);
    [
        load(argument(0)),
        instruction(libc::BPF_ALU | libc::BPF_SUB | libc::BPF_K, first, 0),
        instruction(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, count, 1),
        ALLOW,
        SUPERVISE,
    ]
}

fn of_target(target: Target) -> Vec<sock_filter> {
    match target {
        // The id 0 stands for the caller, or for its group.
        Target::Process(at) => one_of(at, &[0], ALLOW, SUPERVISE),
        Target::ProcessOrGroup | Target::Limited => one_of(0, &[0], ALLOW, SUPERVISE),
        Target::Traced => one_of(0, &ATTACHMENTS, SUPERVISE, ALLOW),
        Target::Owner => one_of(1, &[libc::F_SETOWN as u32, calls::F_SETOWN_EX], SUPERVISE, ALLOW),
        Target::Descriptor | Target::ByKind(_) => vec![SUPERVISE],
    }
}

/// Goes by the lower half of an argument.
fn one_of(at: usize, values: &[u32], then: sock_filter, otherwise: sock_filter) -> Vec<sock_filter> {
    let tests = values.iter().flat_map(|value| when(*value, &[then]));
    [load(argument(at))].into_iter().chain(tests).chain([otherwise]).collect()
}

/// `then` has at most 255 instructions.
pub(super) fn when(value: u32, then: &[sock_filter]) -> Vec<sock_filter> {
    [&[instruction(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, value, then.len() as u8)], then].concat()
}

pub(super) fn argument(at: usize) -> u32 {
    ARGUMENTS + 8 * at as u32
}

pub(super) fn load(offset: u32) -> sock_filter {
    instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0)
}

fn refuse(errno: i32) -> sock_filter {
    give(libc::SECCOMP_RET_ERRNO | errno.cast_unsigned())
}

const fn give(action: u32) -> sock_filter {
    instruction(libc::BPF_RET | libc::BPF_K, action, 0)
}

pub(super) const fn instruction(code: u32, k: u32, jf: u8) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf, k }
}
