//! The folder, outside the project, that holds a run's sandboxes and its large outputs.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use parity_files::files::describe;
use parity_files::temporary::TemporaryFolder;
pub(super) use parity_files::temporary::remove;

use crate::Context;

/// With less room than this, a program may well have failed to write.
const MIN_FREE_BYTES: u64 = 64 << 10;

pub struct Scratch {
    folder: TemporaryFolder,
    next: AtomicUsize,
    is_kept: bool,
}

impl Scratch {
    /// Takes the first of the usual temporary folders that `is_fit`.
    pub fn new(context: &Context<'_>, is_fit: impl Fn(&Path) -> bool) -> Result<Self, String> {
        // In the action's container, only the last two are folders that a sibling can mount.
        let of_a_runner = ["RUNNER_TEMP", "HOME"]
            .into_iter()
            .filter_map(|name| context.environment.get(name).map(PathBuf::from));
        let places = [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()].into_iter().chain(of_a_runner);
        let mut places: Vec<_> =
            places.filter_map(|place| place.canonicalize().ok()).filter(|place| is_fit(place)).collect();
        places.sort_by_key(|place| place.starts_with(&context.project.root));
        let mut outcome =
            Err(io::Error::other("there is no temporary folder that Docker can mount; set TMPDIR"));
        for place in places {
            outcome = outcome.or_else(|_| TemporaryFolder::new(&place, "parity-"));
        }
        let (folder, is_kept) = (outcome.map_err(|error| describe(&error))?, context.options.keeps_sandboxes);
        // A list that it inherited would override the umask of all that a side makes.
        let _ = xattr::remove(folder.path(), parity_diff::INHERITED_ACCESS_LIST);
        if is_kept {
            folder.keep().map_err(|error| describe(&error))?;
        }
        Ok(Self { folder, next: AtomicUsize::new(0), is_kept })
    }

    /// A path where nothing is. Those of one `kind` have one length, so no column in an output depends on which it is.
    pub(crate) fn fresh_path(&self, kind: &str) -> PathBuf {
        self.folder.path().join(format!("{kind}{:06}", self.next.fetch_add(1, Ordering::Relaxed)))
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.folder.path())
    }

    pub fn stream_path(&self) -> PathBuf {
        self.fresh_path("stream-")
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.is_kept
    }

    pub fn is_full(&self) -> bool {
        rustix::fs::statvfs(self.folder.path()).is_ok_and(|disk| {
            let has_limits = [disk.f_blocks > 0, disk.f_files > 0];
            (has_limits[0] && disk.f_bavail.saturating_mul(disk.f_frsize) < MIN_FREE_BYTES)
                || (has_limits[1] && disk.f_favail == 0)
        })
    }
}

/// Makes everything readable and removable, and returns the permissions that it changed.
pub(super) fn unlock(root: &Path) -> io::Result<Vec<(PathBuf, Permissions)>> {
    let mut changed = Vec::new();
    let mut pending = if rustix::process::geteuid().is_root() { Vec::new() } else { vec![root.to_owned()] };
    while let Some(path) = pending.pop() {
        let Ok(metadata) = path.symlink_metadata() else { continue };
        let needed = if metadata.is_dir() { 0o700 } else { 0o400 };
        let mode = metadata.permissions().mode();
        if !metadata.is_symlink() && mode & needed != needed {
            fs::set_permissions(&path, Permissions::from_mode(mode | needed))?;
            changed.push((path.clone(), metadata.permissions()));
        }
        if metadata.is_dir() {
            for child in fs::read_dir(&path)? {
                pending.push(child?.path());
            }
        }
    }
    Ok(changed)
}

pub(super) fn relock(changed: Vec<(PathBuf, Permissions)>) -> io::Result<()> {
    changed.into_iter().rev().try_for_each(|(path, permissions)| fs::set_permissions(path, permissions))
}
