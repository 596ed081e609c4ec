//! Writes the files that parity reads again, and keeps the folders that have one of them for each case.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use parity_diff::Identity;
use walkdir::WalkDir;

use crate::temporary::TemporaryFolder;
use crate::{Diagnostic, files, paths};

const MAX_NAME_BYTES: usize = 100;

/// Replaces `path` with what `write` produces, but only once `read`, which is how parity opens such a file, has
/// opened a draft of it. Otherwise the file stays as it was, and a refusal is of the kind `InvalidData`.
pub fn replace<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    read: impl FnOnce(&Path) -> Result<T, Diagnostic>,
) -> io::Result<()> {
    let drafts = TemporaryFolder::new(&path.with_file_name("."), ".parity-")?;
    let draft = drafts.path().join("draft");
    files::write_atomically(&draft, write)?;
    read(&draft).map_err(|refusal| {
        let cause = format!("parity would refuse to read it: {}", refusal.message);
        io::Error::new(io::ErrorKind::InvalidData, cause)
    })?;
    if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
        fs::set_permissions(&draft, old.permissions())?;
    }
    fs::rename(draft, path)
}

/// A folder of the project in which parity keeps one file for each case.
#[derive(Debug, Clone, Default)]
pub struct Store {
    pub folder: PathBuf,
    /// The folder as messages name it.
    pub name: String,
}

impl Store {
    /// The case's file, as messages name it.
    pub fn name_of(&self, id: &str) -> String {
        Path::new(&self.name).join(file_of(id)).to_string_lossy().into_owned()
    }

    pub fn has(&self, id: &str) -> bool {
        self.folder.join(file_of(id)).symlink_metadata().is_ok()
    }

    /// `None` when the case has no file. The error completes "the file …".
    pub fn read(&self, id: &str, limit: u64) -> Result<Option<String>, String> {
        let read = || {
            files::read_limited(&self.folder.join(file_of(id)), limit)
                .map_err(|error| format!("was not read: {}", error.message))
        };
        self.has(id).then(|| files::decode(&read()?).map_err(|error| files::undecodable(&error))).transpose()
    }

    /// Replaces the case's file whole, or leaves it as it was.
    pub fn write(&self, id: &str, text: &str, limit: u64) -> Result<(), String> {
        let path = self.folder.join(file_of(id));
        let write = |file: &mut dyn Write| file.write_all(text.as_bytes());
        let made = fs::create_dir_all(path.parent().unwrap_or(&self.folder));
        made.and_then(|()| replace(&path, write, |draft| files::read_limited(draft, limit))).map_err(
            |error| match error.kind() {
                io::ErrorKind::InvalidData => too_large(limit),
                _ => format!("`{}` cannot be written: {}", self.name_of(id), files::describe(&error)),
            },
        )
    }

    /// Removes the files that begin with `heading` and are of none of these cases, and returns their names.
    pub fn keep_only<'a>(
        &self,
        heading: &str,
        ids: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<String>, Diagnostic> {
        let remove = |path: PathBuf| {
            fs::remove_file(&path).map_err(|error| {
                Diagnostic::new(format!("cannot remove this: {}", files::describe(&error))).in_file(&path)
            })?;
            // It goes only if it is empty now.
            let _ = path.parent().map(fs::remove_dir);
            Ok(format!("{}/{}", self.name, paths::relative(&self.folder, &path)))
        };
        self.orphans(heading, ids).into_iter().map(remove).collect()
    }

    pub fn orphans<'a>(&self, heading: &str, ids: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
        let kept: HashSet<_> = ids.map(|id| self.folder.join(file_of(id))).collect();
        let is_ours = |path: &Path| {
            let mut start = vec![0; heading.len()];
            path.is_file()
                && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
                && start == heading.as_bytes()
        };
        let files =
            WalkDir::new(&self.folder).min_depth(2).max_depth(2).sort_by_file_name().into_iter().flatten();
        files.map(walkdir::DirEntry::into_path).filter(|path| !kept.contains(path) && is_ours(path)).collect()
    }
}

pub fn too_large(limit: u64) -> String {
    format!("it is larger than the limit of {} MiB; give the case a smaller input", limit >> 20)
}

/// Names that differ only in letter case, or in what a file's name cannot hold, get different files.
fn file_of(id: &str) -> PathBuf {
    let plain = |name: &str| {
        let is_safe = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "-_".contains(it);
        if name.len() <= MAX_NAME_BYTES && !name.is_empty() && name.chars().all(is_safe) {
            return name.to_owned();
        }
        let lower = name.to_ascii_lowercase();
        let words: Vec<_> = lower.split(|it: char| !is_safe(it)).filter(|word| !word.is_empty()).collect();
        format!("{:.MAX_NAME_BYTES$}~{:.8}", words.join("_"), Identity::of([name]).to_hex())
    };
    let (tier, name) = id.split_once('/').unwrap_or(("", id));
    Path::new(&plain(tier)).join(plain(name) + ".yaml")
}
