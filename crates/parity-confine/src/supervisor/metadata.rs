//! Refuses changes to the mode, owner, times or attributes of a file that may not be written.

use std::ffi::OsStr;
use std::fs;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::calls::Target;
use super::seccomp::Request;
use crate::Policy;

/// Paths that mean something else to the supervisor than to the caller, and where they lead in its folder.
const OWN_PATHS: [(&str, &str); 3] = [("/proc/self", ""), ("/proc/thread-self", ""), ("/dev/fd", "fd")];

/// A file that cannot be found is left to the kernel, which has the right error for it.
pub(super) fn decide(request: &Request, target: Target, policy: &Policy) -> Result<(), Errno> {
    let arguments = request.arguments;
    let (folder, address, follows) = match target {
        Target::Descriptor => (arguments[0] as i32, 0, true),
        Target::Path => (libc::AT_FDCWD, arguments[0], true),
        Target::Link => (libc::AT_FDCWD, arguments[0], false),
        Target::At(flags) => {
            let follows = flags.is_none_or(|at| arguments[at] as i32 & libc::AT_SYMLINK_NOFOLLOW == 0);
            (arguments[0] as i32, arguments[1], follows)
        }
    };
    let text = if address == 0 { Ok(Vec::new()) } else { request.read(address, libc::PATH_MAX as usize) };
    match text.ok().and_then(|text| resolve(request, folder, &text, follows)) {
        Some(file) if !policy.lets_write(&file) => Err(Errno::ACCESS),
        _ => Ok(()),
    }
}

/// The file that the caller means by `text`, up to its NUL. `None` when it has no place in any folder.
pub(super) fn resolve(request: &Request, folder: i32, text: &[u8], follows: bool) -> Option<PathBuf> {
    let path = Path::new(OsStr::from_bytes(text.split(|byte| *byte == 0).next()?));
    let process = PathBuf::from(format!("/proc/{}", request.thread));
    let base = process.join(if folder == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{folder}") });
    let own = OWN_PATHS
        .iter()
        .find_map(|(prefix, inside)| Some(process.join(inside).join(path.strip_prefix(prefix).ok()?)));
    let is_base = path.as_os_str().is_empty();
    let path = if is_base { base } else { own.unwrap_or_else(|| base.join(path)) };
    let flags = if follows || is_base { OFlags::empty() } else { OFlags::NOFOLLOW };
    let handle = rustix::fs::open(&path, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()?;
    let is_linked = rustix::fs::fstat(&handle).ok()?.st_nlink > 0;
    fs::read_link(format!("/proc/self/fd/{}", handle.as_raw_fd()))
        .ok()
        .filter(|file| is_linked && file.is_absolute())
}
