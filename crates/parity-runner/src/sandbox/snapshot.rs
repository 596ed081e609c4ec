//! The files as `setup` left them, and what has changed since.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use parity_diff::{Entry, Identity, Tree};

#[derive(Default)]
pub(crate) struct Snapshot(BTreeMap<PathBuf, (Entry, Option<Identity>)>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Created,
    Changed,
    Removed,
}

impl Snapshot {
    pub(super) fn of(tree: &Tree) -> io::Result<Self> {
        let each = tree.under(Path::new("")).map(|(name, entry)| {
            Ok((name.to_owned(), (entry.clone(), if is_temporary(name) { None } else { digest(entry)? })))
        });
        each.collect::<io::Result<_>>().map(Self)
    }

    pub(super) fn of_folders(names: &[&str]) -> Self {
        Self(names.iter().map(|name| (name.into(), (Entry::Folder, None))).collect())
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// What was created, changed or removed since, outside `tmp/`.
    pub(crate) fn changes(&self, now: &Tree) -> io::Result<BTreeMap<PathBuf, Change>> {
        let removed = self.names().filter(|name| !is_temporary(name) && now.get(name).is_none());
        let mut changes: BTreeMap<_, _> = removed.map(|name| (name.to_owned(), Change::Removed)).collect();
        for (name, entry) in now.under(Path::new("")).filter(|(name, _)| !is_temporary(name)) {
            let change = match (self.0.get(name), entry) {
                (None, _) => Some(Change::Created),
                (
                    Some((Entry::File { size, executable, .. }, content)),
                    Entry::File { size: new_size, executable: new, .. },
                ) => (size != new_size || executable != new || *content != digest(entry)?)
                    .then_some(Change::Changed),
                (Some((before, _)), _) => (before != entry).then_some(Change::Changed),
            };
            changes.extend(change.map(|change| (name.to_owned(), change)));
        }
        Ok(changes)
    }
}

impl Change {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }
}

fn is_temporary(name: &Path) -> bool {
    name.starts_with("tmp")
}

fn digest(entry: &Entry) -> io::Result<Option<Identity>> {
    entry.file().map(|location| Ok(Identity::of_content(File::open(location)?)?.0)).transpose()
}
