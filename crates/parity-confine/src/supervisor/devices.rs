//! Decides what a program may use in `/dev`, where Landlock cannot tell its terminals and its shared memory from others'.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use super::holders;
use super::seccomp::Request;
use crate::{DEVICES, Descendants, Policy, procfs};

/// Where all programs keep shared objects, each under a name of its own.
const SHARED_FOLDERS: [&str; 2] = ["/dev/shm", "/dev/mqueue"];
const PACKAGE_FOLDERS: [&str; 3] = ["/usr/lib/", "/usr/share/", "/lib/"];

#[derive(Default)]
pub(super) struct Devices {
    /// What the side has made directly in the shared folders.
    pub(super) made: BTreeSet<PathBuf>,
}

pub(super) fn is_device(path: &Path) -> bool {
    // Most of what a short program opens lies here, where there is none, and only the system's packages could put one.
    let text = path.as_os_str().as_encoded_bytes();
    let is_packaged = PACKAGE_FOLDERS.iter().any(|folder| text.starts_with(folder.as_bytes()))
        && !text.windows(2).any(|pair| pair == b"..");
    !is_packaged
        && path.metadata().is_ok_and(|it| it.file_type().is_char_device() || it.file_type().is_block_device())
}

/// Whether it is or lies in one of those that Landlock leaves open to every program.
pub(super) fn is_common(path: &Path) -> bool {
    DEVICES.iter().any(|device| path.starts_with(device))
}

/// Whether it is `/dev/null` or the like, or one of the common folders itself. Root owns these.
pub(super) fn is_fixture(path: &Path) -> bool {
    DEVICES.iter().chain(&["/dev/pts/ptmx"]).any(|device| path == Path::new(device))
}

impl Devices {
    /// Whether the caller may use this common path. If nothing is there, it is about to make it.
    pub(super) fn admit(
        &mut self,
        path: &Path,
        caller: &Request,
        policy: &Policy,
        descendants: Descendants,
    ) -> bool {
        let is_entry = |it: &&Path| it.parent().is_some_and(|it| SHARED_FOLDERS.map(Path::new).contains(&it));
        let Some(entry) = path.ancestors().find(is_entry) else {
            return is_fixture(path)
                || holds_terminal(vec![caller.thread.cast_signed()], path)
                || holds_terminal(descendants(&policy.hosts), path);
        };
        let Ok(found) = entry.symlink_metadata() else {
            self.made.insert(entry.to_owned());
            return true;
        };
        self.made.contains(entry)
            || found.created().ok().zip(policy.shares_since).is_some_and(|(made, since)| made >= since)
    }

    pub(super) fn remove_all(&mut self) {
        for entry in &self.made {
            let _ = fs::remove_file(entry).or_else(|_| fs::remove_dir_all(entry));
        }
    }
}

/// Whether one of the processes has either end of this pseudo-terminal.
fn holds_terminal(processes: Vec<i32>, terminal: &Path) -> bool {
    let index = terminal.file_name().and_then(|name| name.to_str()?.parse().ok());
    let index_behind = |descriptor: &Path| {
        let about = descriptor.parent()?.with_file_name("fdinfo").join(descriptor.file_name()?);
        procfs::number(&fs::read_to_string(about).ok()?, "tty-index:")
    };
    holders::descriptors(processes).any(|descriptor| {
        fs::read_link(&descriptor).is_ok_and(|file| {
            file == terminal
                || (file.ends_with("ptmx") && index.is_some() && index_behind(&descriptor) == index)
        })
    })
}
