//! Folders as artifacts: names, kinds, content, link targets and the executable bit.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::ops::Bound;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::difference::shared_prefix;
use crate::{Difference, Differences, Error, Format, Terms};

/// Larger files are compared as bytes, a block at a time.
const MAX_LOADED_BYTES: u64 = 256 << 20;
const BLOCK_BYTES: u64 = 1 << 20;
const MAX_ENTRIES: usize = 1_000_000;

/// Everything under a folder, by relative path. Links are never followed.
#[derive(Debug, Default)]
pub struct Tree(BTreeMap<PathBuf, Entry>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    File {
        location: PathBuf,
        size: u64,
        executable: bool,
    },
    Folder,
    Link(PathBuf),
    /// A FIFO, socket or device, which is never opened.
    Special(&'static str),
}

impl Tree {
    pub fn read(root: &Path) -> io::Result<Self> {
        let mut entries = BTreeMap::new();
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            for child in fs::read_dir(root.join(&folder))? {
                let child = child?;
                let name = folder.join(child.file_name());
                let entry = Entry::of(child.path(), &child.metadata()?)?;
                if entry == Entry::Folder {
                    folders.push(name.clone());
                }
                entries.insert(name, entry);
                if entries.len() > MAX_ENTRIES {
                    return Err(io::Error::other(format!(
                        "it holds more than the limit of {MAX_ENTRIES} files"
                    )));
                }
            }
        }
        Ok(Self(entries))
    }

    pub fn get(&self, name: &Path) -> Option<&Entry> {
        self.0.get(name)
    }

    /// `name` itself, if it exists, and all that lies under it. The empty path is the root.
    pub fn under<'a>(&'a self, name: &'a Path) -> impl Iterator<Item = (&'a Path, &'a Entry)> {
        self.0
            .range::<Path, _>((Bound::Included(name), Bound::Unbounded))
            .take_while(move |(path, _)| path.starts_with(name))
            .map(|(path, entry)| (path.as_path(), entry))
    }
}

impl Entry {
    fn of(location: PathBuf, metadata: &Metadata) -> io::Result<Self> {
        let kind = metadata.file_type();
        Ok(if kind.is_file() {
            Self::File {
                location,
                size: metadata.len(),
                executable: metadata.permissions().mode() & 0o100 != 0,
            }
        } else if kind.is_dir() {
            Self::Folder
        } else if kind.is_symlink() {
            Self::Link(fs::read_link(location)?)
        } else if kind.is_fifo() {
            Self::Special("a FIFO")
        } else if kind.is_socket() {
            Self::Special("a socket")
        } else {
            Self::Special("a device")
        })
    }

    /// All about the entry but its content. Bytes, since a link's target may be any.
    fn describe(&self, terms: &Terms<'_>) -> Vec<u8> {
        match self {
            Self::File { executable: true, .. } => b"an executable file".to_vec(),
            Self::File { executable: false, .. } => b"a file".to_vec(),
            Self::Folder => b"a folder".to_vec(),
            Self::Link(target) => {
                [b"a link to ", &*terms.replacements.apply(target.as_os_str().as_bytes())].concat()
            }
            Self::Special(kind) => kind.as_bytes().to_vec(),
        }
    }

    /// What stands for the entry when the other side has none.
    fn alone(&self, terms: &Terms<'_>) -> io::Result<Vec<u8>> {
        match self {
            Self::File { location, size: 1..=BLOCK_BYTES, .. } => {
                Ok(terms.replacements.apply(&fs::read(location)?).into_owned())
            }
            Self::File { size: 0, .. } => Ok(b"an empty file".to_vec()),
            Self::File { size, .. } => Ok(format!("a file of {size} bytes").into_bytes()),
            _ => Ok(self.describe(terms)),
        }
    }
}

/// Compares what the two sides have under one name.
pub fn compare_entries(
    legacy: Option<&Entry>,
    candidate: Option<&Entry>,
    terms: &Terms<'_>,
) -> Result<Differences, Error> {
    let (legacy, candidate) = match (legacy, candidate) {
        (Some(legacy), Some(candidate)) => (legacy, candidate),
        (None, None) => return Ok(Differences::default()),
        _ => {
            let note = if legacy.is_some() {
                "only legacy has this path"
            } else {
                "only the candidate has this path"
            };
            let [legacy, candidate] =
                [legacy, candidate].map(|entry| entry.map(|e| e.alone(terms)).transpose());
            return Ok(Differences::one(
                Difference::new("$", legacy?.as_deref(), candidate?.as_deref()).with_note(note),
            ));
        }
    };
    let mut found = match (legacy, candidate) {
        (
            Entry::File { location: old, size: old_size, .. },
            Entry::File { location: new, size: new_size, .. },
        ) => {
            if *old_size.max(new_size) <= MAX_LOADED_BYTES {
                crate::compare(&fs::read(old)?, &fs::read(new)?, terms)?
            } else if terms.format == Format::Json {
                return Err(Error::Limit("JSON is read only up to the limit of 256 MiB".to_owned()));
            } else {
                first_differing_offset(old, new)?.map_or_else(Differences::default, |offset| {
                    let [old, new] =
                        [old_size, new_size].map(|size| format!("a file of {size} bytes").into_bytes());
                    let note = format!("too large to show; the bytes first differ at offset {offset}");
                    Differences::one(Difference::new("$", Some(&old), Some(&new)).with_note(note))
                })
            }
        }
        _ => Differences::default(),
    };
    let (legacy, candidate) = (legacy.describe(terms), candidate.describe(terms));
    if legacy != candidate {
        found.listed.insert(0, Difference::new("$", Some(&legacy), Some(&candidate)));
    }
    Ok(found)
}

fn first_differing_offset(legacy: &Path, candidate: &Path) -> io::Result<Option<u64>> {
    let mut files = [File::open(legacy)?, File::open(candidate)?];
    let mut blocks = [Vec::new(), Vec::new()];
    let mut offset = 0;
    loop {
        for (file, block) in files.iter_mut().zip(&mut blocks) {
            block.clear();
            file.take(BLOCK_BYTES).read_to_end(block)?;
        }
        if blocks[0] != blocks[1] {
            return Ok(Some(offset + shared_prefix(&blocks[0], &blocks[1]) as u64));
        }
        if blocks[0].is_empty() {
            return Ok(None);
        }
        offset += BLOCK_BYTES;
    }
}
