//! Files that root made in someone else's folder, which that person could no longer remove.

use std::io;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use walkdir::WalkDir;

/// When running as root, hands what was made under `folder` since `since` to the folder's owner.
pub fn give_back(folder: &Path, since: SystemTime) -> io::Result<()> {
    let owner = folder.metadata()?;
    if !rustix::process::geteuid().is_root() || owner.uid() == 0 {
        return Ok(());
    }
    foreign_files(folder, since)?
        .iter()
        .try_for_each(|path| lchown(path, Some(owner.uid()), Some(owner.gid())))
}

/// What has changed under `folder` since `since` and does not belong to its owner. Links are not followed.
pub(crate) fn foreign_files(folder: &Path, since: SystemTime) -> io::Result<Vec<PathBuf>> {
    let owner = folder.metadata()?.uid();
    // File times come from a coarser clock, which may lag.
    let since = since.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as i64 - 1;
    let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    let foreign = entries
        .filter(|entry| entry.metadata().is_ok_and(|file| file.uid() != owner && file.ctime() >= since));
    Ok(foreign.map(walkdir::DirEntry::into_path).collect())
}
