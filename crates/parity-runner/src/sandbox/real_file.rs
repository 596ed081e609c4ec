//! The mode, time, inode and extended attributes of a real file, which its copy in a sandbox is given.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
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
    extended: Vec<(Vec<u8>, Vec<u8>)>,
}

impl RealFile {
    /// `None` for what is neither a file nor a folder.
    pub fn of(real: &Path, name: PathBuf) -> Option<Self> {
        let it = real.symlink_metadata().ok().filter(|it| it.is_file() || it.is_dir())?;
        // A new folder takes setgid from the one above, which is not copied.
        let mode = it.mode() & if it.is_dir() { 0o5777 } else { 0o7777 };
        let mut extended = parity_diff::read_extended_attributes(real).unwrap_or_default();
        // Nor is the access control list that the folder above hands down.
        let handed_down = real.parent().map(|folder| xattr::get(folder, parity_diff::INHERITED_ACCESS_LIST));
        if matches!(handed_down, Some(Ok(Some(_)))) {
            extended.retain(|name, _| !parity_diff::is_access_list(name));
        }
        Some(Self {
            name,
            mode,
            modified: Some(it.mtime()),
            inode: it.is_file().then(|| [it.dev(), it.ino()]),
            extended: extended.into_iter().collect(),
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
            for (name, value) in &file.extended {
                xattr::set(&copy, OsStr::from_bytes(name), value)?;
            }
            fs::set_permissions(&copy, Permissions::from_mode(file.mode))?;
            file.modified.map_or(Ok(()), |seconds| writer::set_time(&copy, seconds))?;
        }
        Ok(())
    }
}
