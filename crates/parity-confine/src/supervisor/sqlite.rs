//! Sees an attempt to change an SQLite database that the program may only read.
//!
//! SQLite opens every database for writing. If that is refused it settles for reading, and then refuses
//! each change by itself, with no system call. So its `open` succeeds here, but gives a descriptor that can only read.
//! SQLite then asks for a write lock before each change, and that call shows the attempt.

use std::fs::File;
use std::ops::Range;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::seccomp::Request;
use super::{field, paths};
use crate::capabilities;

/// The numbers that these descriptors get. Only locks on them are supervised, so other databases are no slower.
pub(super) const DESCRIPTORS: Range<i32> = 960..1024;
const MAGIC: &[u8] = b"SQLite format 3\0";
/// The byte at this offset is 2 in a database that has a write-ahead log.
const WRITE_VERSION: usize = 18;
/// SQLite locks only the bytes from here on.
const FIRST_LOCKED_BYTE: i64 = 1 << 30;
/// Of `l_start` in `struct flock`.
const START_OFFSET: usize = 8;

/// A descriptor that can only read, which the caller has got in place of one that can write.
pub(super) struct Substitute {
    pub(super) descriptor: i32,
    /// An empty or an encrypted file does not tell. Then only the caller's first lock shows that it is SQLite.
    pub(super) is_database: bool,
}

pub(super) enum Lock {
    Read(PathBuf),
    Write(PathBuf),
}

/// Gives the caller one, if this may be SQLite that opens a database with these flags.
pub(super) fn open_for_reading(request: &Request, path: &Path, flags: i32) -> Option<Substitute> {
    let is_log = ["-wal", "-shm"].iter().any(|end| path.as_os_str().as_bytes().ends_with(end.as_bytes()));
    if flags & libc::O_NOFOLLOW == 0 || is_log || !path.is_file() {
        return None;
    }
    let file = capabilities::without(|| File::open(path)).ok()?.ok()?;
    let mut header = [0; WRITE_VERSION + 1];
    let is_database = file.read_exact_at(&mut header, 0).is_ok() && header.starts_with(MAGIC);
    // With a write-ahead log, even a reader takes the write lock, when it closes the database.
    if is_database && header[WRITE_VERSION] != 1 {
        return None;
    }
    let descriptor =
        DESCRIPTORS.clone().find(|number| request.path_of(*number).symlink_metadata().is_err())?;
    request.set_descriptor(descriptor, file.as_fd(), flags & libc::O_CLOEXEC).ok()?;
    Some(Substitute { descriptor, is_database })
}

/// What this `fcntl` asks for. A lock for reading counts only if it is SQLite's.
pub(super) fn lock(request: &Request) -> Option<Lock> {
    let lock = request.read(request.arguments[2], START_OFFSET + size_of::<i64>()).ok()?;
    let file = paths::existing(&request.path_of(request.descriptor()), true)?;
    match i32::from(i16::from_ne_bytes(field(&lock, 0)?)) {
        libc::F_WRLCK => Some(Lock::Write(file)),
        libc::F_RDLCK if i64::from_ne_bytes(field(&lock, START_OFFSET)?) == FIRST_LOCKED_BYTE => {
            Some(Lock::Read(file))
        }
        _ => None,
    }
}
