//! Hides programs from `PATH`: a folder that holds one gives way to a folder of links to all the others.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use parity_files::paths;

use crate::sandbox::Scratch;

pub(crate) struct Hidden {
    globs: Vec<String>,
    /// What stands for each folder that has been looked at.
    stand_ins: Mutex<HashMap<PathBuf, PathBuf>>,
}

impl Hidden {
    pub(crate) fn new(globs: &[String]) -> Self {
        Self { globs: globs.to_vec(), stand_ins: Mutex::default() }
    }

    /// `None` when nothing is hidden. What a case has put in its own sandbox stays in sight.
    pub(crate) fn search_path(&self, path: &OsStr, scratch: &Scratch) -> io::Result<Option<OsString>> {
        if self.globs.is_empty() {
            return Ok(None);
        }
        let mut stand_ins = self.stand_ins.lock().unwrap_or_else(PoisonError::into_inner);
        let mut folders = Vec::new();
        for folder in std::env::split_paths(path) {
            if folder.is_absolute() && !scratch.holds(&folder) && !stand_ins.contains_key(&folder) {
                stand_ins.insert(folder.clone(), self.stand_in(&folder, scratch)?);
            }
            folders.push(stand_ins.get(&folder).cloned().unwrap_or(folder));
        }
        std::env::join_paths(folders).map(Some).map_err(io::Error::other)
    }

    fn stand_in(&self, folder: &Path, scratch: &Scratch) -> io::Result<PathBuf> {
        let globs: Vec<_> = self
            .globs
            .iter()
            .map(|glob| paths::glob(glob))
            .collect::<Result<_, _>>()
            .map_err(io::Error::other)?;
        let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let (hidden, shown): (Vec<_>, Vec<_>) =
            names.partition(|name| globs.iter().any(|glob| glob.is_match(name)));
        if hidden.is_empty() {
            return Ok(folder.to_owned());
        }
        let stand_in = scratch.fresh_path("path");
        fs::create_dir(&stand_in)?;
        shown
            .iter()
            .try_for_each(|name| std::os::unix::fs::symlink(folder.join(name), stand_in.join(name)))?;
        Ok(stand_in)
    }
}
