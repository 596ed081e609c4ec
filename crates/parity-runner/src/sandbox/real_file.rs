//! The mode, time and inode of a real file, which its copy in a sandbox is given.

use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::writer::{self, Writer};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RealFile {
    /// In the sandbox.
    pub name: PathBuf,
    pub mode: u32,
    /// `None` stands for now.
    pub modified: Option<i64>,
    /// With its device. `None` for a folder.
    inode: Option<[u64; 2]>,
}

impl RealFile {
    /// `None` for what is neither a file nor a folder.
    pub fn of(real: &Path, name: PathBuf) -> Option<Self> {
        let it = real.symlink_metadata().ok().filter(|it| it.is_file() || it.is_dir())?;
        // A new folder takes setgid from the one above, which is not copied.
        let mode = it.mode() & if it.is_dir() { 0o5777 } else { 0o7777 };
        Some(Self {
            name,
            mode,
            modified: Some(it.mtime()),
            inode: it.is_file().then(|| [it.dev(), it.ino()]),
        })
    }
}

impl Writer<'_> {
    /// The copies must be there already.
    pub fn make_like(self, files: &[RealFile]) -> io::Result<()> {
        let mut names = HashMap::new();
        // A folder comes after its files, since its mode may close it.
        for file in files.iter().rev() {
            let copy = self.0.join(&file.name);
            if let Some(other) = file.inode.and_then(|inode| names.insert(inode, copy.clone())) {
                fs::hard_link(other, self.vacate(&file.name)?)?;
            }
            fs::set_permissions(&copy, Permissions::from_mode(file.mode))?;
            file.modified.map_or(Ok(()), |seconds| writer::set_time(&copy, seconds))?;
        }
        Ok(())
    }
}
