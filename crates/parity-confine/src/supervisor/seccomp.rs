//! The system calls for which no maintained crate has a safe form without a C library.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::net::SocketAddr;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use libc::{seccomp_data, seccomp_notif, seccomp_notif_addfd, seccomp_notif_resp, sock_filter, sock_fprog};
use rustix::io::Errno;

/// A system call that waits for a decision.
pub(super) struct Request {
    listener: RawFd,
    id: u64,
    pub(super) thread: u32,
    pub(super) architecture: u32,
    pub(super) number: i64,
    pub(super) arguments: [u64; 6],
}

/// What becomes of a call that is not refused.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Continue,
    /// It returns this without being made.
    Return(i64),
}

impl Request {
    /// The first argument, of a call on a socket or an open file.
    pub(super) fn descriptor(&self) -> i32 {
        self.arguments[0] as i32
    }

    pub(super) fn path_of(&self, descriptor: i32) -> PathBuf {
        format!("/proc/{}/fd/{descriptor}", self.thread).into()
    }

    /// Whether the caller has left the supervisor's namespace of this kind for a new one.
    pub(super) fn has_own_namespace(&self, kind: &str) -> bool {
        let of = |process: &str| std::fs::read_link(format!("/proc/{process}/ns/{kind}")).ok();
        of(&self.thread.to_string()).zip(of("self")).is_some_and(|(callers, own)| callers != own)
    }

    /// As if the caller had called `dup3` with these flags. It needs Linux 5.9.
    pub(super) fn set_descriptor(&self, number: i32, with: BorrowedFd<'_>, flags: i32) -> io::Result<()> {
        let order = seccomp_notif_addfd {
            id: self.id,
            flags: libc::SECCOMP_ADDFD_FLAG_SETFD as u32,
            srcfd: with.as_raw_fd().cast_unsigned(),
            newfd: number.cast_unsigned(),
            newfd_flags: flags.cast_unsigned(),
        };
        rustix::io::retry_on_intr(|| {
            // SAFETY: the request's number holds the size of `seccomp_notif_addfd`, and the kernel reads one.
            checked(unsafe { libc::ioctl(self.listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const order) })
        })
        .map_err(Into::into)
    }

    /// Up to `length` bytes of the caller's memory; fewer where its mapping ends.
    pub(super) fn read(&self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let own = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: length };
        let callers = libc::iovec { iov_base: address as *mut libc::c_void, iov_len: length };
        // SAFETY: the kernel writes at most `length` bytes to `bytes`, and checks the other address itself.
        let read = unsafe {
            libc::process_vm_readv(self.thread.cast_signed(), &raw const own, 1, &raw const callers, 1, 0)
        };
        // A container's own filter may refuse that call, where the slower file still serves.
        let read = usize::try_from(read)
            .or_else(|_| File::open(format!("/proc/{}/mem", self.thread))?.read_at(&mut bytes, address))?;
        bytes.truncate(read);
        Ok(bytes)
    }
}

/// Before Linux 5.5 a supervisor could only refuse or imitate a call.
pub(super) fn can_continue_calls() -> bool {
    let release = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    let version: Vec<u32> = release.split(['.', '-']).take(2).filter_map(|part| part.parse().ok()).collect();
    version[..] >= [5, 5][..]
}

pub(super) fn install(filter: &[sock_filter]) -> io::Result<OwnedFd> {
    rustix::thread::set_no_new_privs(true)?;
    let program = sock_fprog {
        len: filter.len().try_into().map_err(io::Error::other)?,
        filter: filter.as_ptr().cast_mut(),
    };
    let attempt = |flags: libc::c_ulong| {
        // SAFETY: `program` and the instructions that it points to outlive the call, which only reads them.
        let listener = unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
        };
        if listener < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: with `NEW_LISTENER` the call returns a new descriptor, which nothing else owns.
        Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
    };
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // Where the kernel knows this flag, a signal does not interrupt a call that is being decided.
    let listener =
        attempt(flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| attempt(flags))?;
    // From Linux 6.6 the supervisor can run on the caller's own processor, which is several times as fast.
    const SYNC_WAKE_UP: libc::c_ulong = 1;
    // SAFETY: this request takes its argument by value.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
    Ok(listener)
}

pub(super) fn receive(listener: &OwnedFd) -> io::Result<Request> {
    loop {
        match receive_once(listener) {
            // The second means that the caller was killed while it waited.
            Err(Errno::INTR | Errno::NOENT) if !is_abandoned(listener) => {}
            received => return Ok(received?),
        }
    }
}

pub(super) fn receive_once(listener: &OwnedFd) -> Result<Request, Errno> {
    let data = seccomp_data { nr: 0, arch: 0, instruction_pointer: 0, args: [0; 6] };
    let mut notice = seccomp_notif { id: 0, pid: 0, flags: 0, data };
    // SAFETY: the request's number holds the size of `seccomp_notif`, and the kernel writes one.
    checked(unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut notice) })?;
    Ok(Request {
        listener: listener.as_raw_fd(),
        id: notice.id,
        thread: notice.pid,
        architecture: notice.data.arch,
        number: notice.data.nr.into(),
        arguments: notice.data.args,
    })
}

/// Whether nothing that the filter governs is left.
fn is_abandoned(listener: &OwnedFd) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let mut state = [PollFd::new(listener, PollFlags::IN)];
    poll(&mut state, Some(&Timespec::default())).is_ok() && state[0].revents().contains(PollFlags::HUP)
}

/// A caller that has died since needs no answer, so a failure is of no concern.
pub(super) fn answer(listener: &OwnedFd, request: &Request, decision: Result<Answer, Errno>) {
    let (val, error, flags) = match decision {
        Ok(Answer::Continue) => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        Ok(Answer::Return(value)) => (value, 0, 0),
        Err(errno) => (0, -errno.raw_os_error(), 0),
    };
    let mut response = seccomp_notif_resp { id: request.id, val, error, flags };
    // SAFETY: the request's number holds the size of `seccomp_notif_resp`, and the kernel reads one.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
}

/// The socket gets its port only when it first sends.
pub(super) fn bind_without_port(socket: &OwnedFd, address: SocketAddr) -> io::Result<()> {
    let (option, on) = (libc::IP_BIND_ADDRESS_NO_PORT, 1_i32);
    // SAFETY: the length is that of `on`, which the kernel only reads.
    checked(unsafe {
        libc::setsockopt(
            socket.as_raw_fd(),
            libc::SOL_IP,
            option,
            (&raw const on).cast(),
            size_of_val(&on) as u32,
        )
    })?;
    Ok(rustix::net::bind(socket, &address)?)
}

fn checked(returned: i32) -> Result<(), Errno> {
    let error = || Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO);
    if returned < 0 { Err(error()) } else { Ok(()) }
}
