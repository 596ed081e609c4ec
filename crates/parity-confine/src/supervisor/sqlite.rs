//! Sees an attempt to change an SQLite database that the program may only read.
//!
//! SQLite opens every database for writing. If that is refused it settles for reading, and then refuses
//! each change by itself, with no system call. So its `open` succeeds here, but gives a descriptor that can only read.
//! SQLite then asks for a write lock before each change, and that call shows the attempt.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::paths;
use super::seccomp::Request;
use crate::capabilities;

/// The numbers that these descriptors get. Only locks on them are supervised, so other databases are no slower.
pub(super) const DESCRIPTORS: Range<i32> = 960..1024;
const MAGIC: &[u8] = b"SQLite format 3\0";
/// The byte at this offset is 2 in a database that has a write-ahead log.
const WRITE_VERSION: usize = 18;
/// An empty file is a database too, and only its name tells.
const EXTENSIONS: [&str; 3] = ["db", "sqlite", "sqlite3"];

/// Gives the caller a descriptor for reading, if this is SQLite that opens a database with these flags.
pub(super) fn open_for_reading(request: &Request, path: &Path, flags: i32) -> Option<i32> {
    if flags & libc::O_NOFOLLOW == 0 || !path.is_file() {
        return None;
    }
    let file = capabilities::without(|| File::open(path)).ok()?.ok()?;
    if !takes_write_lock_only_to_write(&file, path).ok()? {
        return None;
    }
    let free = DESCRIPTORS.clone().find(|number| request.path_of(*number).symlink_metadata().is_err())?;
    request.set_descriptor(free, file.as_fd(), flags & libc::O_CLOEXEC).ok().map(|()| free)
}

/// With a write-ahead log, even a reader takes that lock, when it closes the database.
fn takes_write_lock_only_to_write(file: &File, path: &Path) -> io::Result<bool> {
    let mut header = [0; WRITE_VERSION + 1];
    let length = file.read_at(&mut header, 0)?;
    let header = &header[..length];
    Ok(match header.get(WRITE_VERSION) {
        Some(version) => header.starts_with(MAGIC) && *version == 1,
        None => header.is_empty() && path.extension().is_some_and(|it| EXTENSIONS.iter().any(|db| it == *db)),
    })
}

/// The file that this `fcntl` wants to lock for writing.
pub(super) fn locked_for_writing(request: &Request) -> Option<PathBuf> {
    let kind = request.read(request.arguments[2], size_of::<i16>()).ok()?;
    if i32::from(i16::from_ne_bytes(*kind.first_chunk()?)) != libc::F_WRLCK {
        return None;
    }
    paths::existing(&request.path_of(request.descriptor()), true)
}
