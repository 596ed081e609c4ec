//! Finds the file that a supervised call means.

use std::ffi::OsStr;
use std::fs;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::calls::Name;
use super::seccomp::Request;

/// Paths that mean something else to the supervisor than to the caller, and where they lead in its folder.
const OWN_PATHS: [(&str, &str); 6] = [
    ("/proc/self", ""),
    ("/proc/thread-self", ""),
    ("/dev/fd", "fd"),
    ("/dev/stdin", "fd/0"),
    ("/dev/stdout", "fd/1"),
    ("/dev/stderr", "fd/2"),
];
/// Nearly every path ends within this many bytes, so the rest is read only if it does not.
const USUAL_PATH_BYTES: usize = 256;
/// As many as the kernel follows.
const MAX_LINKS: usize = 40;

/// A path by which the supervisor reaches what the caller names. `None` when the name cannot be read.
pub(super) fn named(request: &Request, name: Name) -> Option<PathBuf> {
    let arguments = request.arguments;
    let (folder, address) = match name {
        Name::Descriptor => (arguments[0] as i32, 0),
        Name::Plain(at) => (libc::AT_FDCWD, arguments[at]),
        Name::At(at) => (arguments[at] as i32, arguments[at + 1]),
    };
    if address == 0 {
        return Some(meant(request, folder, &[]));
    }
    let text = [USUAL_PATH_BYTES, libc::PATH_MAX as usize]
        .into_iter()
        .find_map(|length| request.read(address, length).ok().filter(|text| text.contains(&0)))?;
    Some(meant(request, folder, &text))
}

/// A path by which the supervisor reaches what the caller means by `text`, up to its NUL.
pub(super) fn meant(request: &Request, folder: i32, text: &[u8]) -> PathBuf {
    let path = Path::new(OsStr::from_bytes(text.split(|byte| *byte == 0).next().unwrap_or_default()));
    let in_process = |inside: &str, rest: &Path| {
        let mut path = PathBuf::from(format!("/proc/{}/{inside}", request.thread));
        path.extend(rest);
        path
    };
    if path.is_absolute() {
        let own = |(prefix, inside): &(&str, &str)| Some(in_process(inside, path.strip_prefix(prefix).ok()?));
        // Most paths are those of libraries, and this runs for each.
        let may_be_own = path.iter().nth(1).is_some_and(|top| top == "proc" || top == "dev");
        may_be_own.then(|| OWN_PATHS.iter().find_map(own)).flatten().unwrap_or_else(|| path.to_owned())
    } else if folder == libc::AT_FDCWD {
        in_process("cwd", path)
    } else {
        in_process(&format!("fd/{folder}"), path)
    }
}

/// Where the file really is. `None` when it is absent, or has no place in any folder, as a pipe has none.
pub(super) fn existing(path: &Path, follows: bool) -> Option<PathBuf> {
    // With no name after it, such a path stands for the caller's open file, and not for a link.
    let is_descriptor = path.starts_with("/proc")
        && (path.ends_with("cwd") || path.parent().is_some_and(|folder| folder.ends_with("fd")));
    let flags = if follows || is_descriptor { OFlags::empty() } else { OFlags::NOFOLLOW };
    let handle = rustix::fs::open(path, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()?;
    let is_linked = rustix::fs::fstat(&handle).ok()?.st_nlink > 0;
    fs::read_link(format!("/proc/self/fd/{}", handle.as_raw_fd()))
        .ok()
        .filter(|file| is_linked && file.is_absolute())
}

/// Where a new file of this name would be. `None` when something is there, or its folder is absent.
pub(super) fn vacant(path: &Path) -> Option<PathBuf> {
    if path.symlink_metadata().is_ok() {
        return None;
    }
    Some(existing(path.parent()?, true)?.join(path.file_name()?))
}

/// The same for an `open`, which creates the file that a dangling link leads to.
pub(super) fn vacant_behind_links(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return None;
    }
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    vacant(&std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last()?)
}
