//! What lies under a folder.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Metadata};
use std::io;
use std::ops::Bound;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use crate::Attributes;

const MAX_ENTRIES: usize = 1_000_000;

/// Everything under a folder, by relative path. Links are never followed.
#[derive(Debug, Clone, Default)]
pub struct Tree(BTreeMap<PathBuf, Entry>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    File {
        location: PathBuf,
        size: u64,
        executable: bool,
        attributes: Attributes,
    },
    Folder(Attributes),
    Link(PathBuf),
    /// A FIFO, socket or device, which is never opened.
    Special(&'static str, Attributes),
}

impl Tree {
    pub fn read(root: &Path) -> io::Result<Self> {
        Self::read_linking(root, |_| true)
    }

    /// Only the names that `count` are taken for hard links.
    pub fn read_linking(root: &Path, count: impl Fn(&Path) -> bool) -> io::Result<Self> {
        let mut entries = BTreeMap::new();
        let mut linked: HashMap<_, Vec<PathBuf>> = HashMap::new();
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            for child in fs::read_dir(root.join(&folder))? {
                let child = child?;
                let name = folder.join(child.file_name());
                let metadata = child.metadata()?;
                let entry = Entry::of(child.path(), &metadata)?;
                if entry.is_folder() {
                    folders.push(name.clone());
                } else if metadata.nlink() > 1 && count(&name) {
                    linked.entry((metadata.dev(), metadata.ino())).or_default().push(name.clone());
                }
                entries.insert(name, entry);
                if entries.len() > MAX_ENTRIES {
                    return Err(io::Error::other(format!(
                        "it holds more than the limit of {MAX_ENTRIES} files"
                    )));
                }
            }
        }
        let mut tree = Self(entries);
        for mut names in linked.into_values() {
            names.sort();
            for name in &names {
                if let Some(attributes) = tree.get_mut(name).and_then(Entry::attributes_mut) {
                    attributes.hard_link = Some(names.iter().find(|other| *other != name).cloned());
                }
            }
        }
        Ok(tree)
    }

    pub fn get(&self, name: &Path) -> Option<&Entry> {
        self.0.get(name)
    }

    pub fn get_mut(&mut self, name: &Path) -> Option<&mut Entry> {
        self.0.get_mut(name)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Path, &mut Entry)> {
        self.0.iter_mut().map(|(name, entry)| (name.as_path(), entry))
    }

    /// Changes only this listing, and not the disk. Returns what stood under that name.
    pub fn put(&mut self, name: &Path, entry: Option<Entry>) -> Option<Entry> {
        match entry {
            Some(entry) => self.0.insert(name.to_owned(), entry),
            None => self.0.remove(name),
        }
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
    pub const FIFO: &str = "a FIFO";
    pub const SOCKET: &str = "a socket";

    /// Where its content is, if it is a regular file.
    pub fn file(&self) -> Option<&Path> {
        if let Self::File { location, .. } = self { Some(location) } else { None }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder(_))
    }

    /// A link has none.
    pub fn attributes(&self) -> Option<&Attributes> {
        match self {
            Self::File { attributes, .. } | Self::Folder(attributes) | Self::Special(_, attributes) => {
                Some(attributes)
            }
            Self::Link(_) => None,
        }
    }

    pub fn attributes_mut(&mut self) -> Option<&mut Attributes> {
        match self {
            Self::File { attributes, .. } | Self::Folder(attributes) | Self::Special(_, attributes) => {
                Some(attributes)
            }
            Self::Link(_) => None,
        }
    }

    pub fn of(location: PathBuf, metadata: &Metadata) -> io::Result<Self> {
        let (kind, attributes) = (metadata.file_type(), Attributes::of(&location, metadata));
        Ok(if kind.is_file() {
            Self::File {
                location,
                size: metadata.len(),
                executable: metadata.mode() & 0o100 != 0,
                attributes,
            }
        } else if kind.is_dir() {
            Self::Folder(attributes)
        } else if kind.is_symlink() {
            Self::Link(fs::read_link(location)?)
        } else if kind.is_fifo() {
            Self::Special(Self::FIFO, attributes)
        } else if kind.is_socket() {
            Self::Special(Self::SOCKET, attributes)
        } else {
            Self::Special("a device", attributes)
        })
    }
}
