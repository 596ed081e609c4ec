//! The files as `setup` left them, and what has changed since.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_diff::{Attributes, Entry, Identity, Modified, Tree};
use parity_evaluate::capture::Change;

use super::times::{Stamp, Times, stamp_of};
use super::writer::{FIXED_SECONDS, FOLDER_MODE};

#[derive(Default)]
pub struct Snapshot(BTreeMap<PathBuf, (Entry, Option<Identity>)>);

impl Snapshot {
    pub fn of(tree: &Tree) -> io::Result<Self> {
        let each = tree.under(Path::new("")).map(|(name, entry)| {
            Ok((name.to_owned(), (entry.clone(), if is_temporary(name) { None } else { digest(entry)? })))
        });
        each.collect::<io::Result<_>>().map(Self)
    }

    pub(super) fn of_folders(names: &[&str]) -> Self {
        let modified = Some(Modified { seconds: Some(FIXED_SECONDS), ..Modified::default() });
        let folder = Entry::Folder(Attributes {
            mode: Some(FOLDER_MODE),
            modified,
            extended: Some(BTreeMap::new()),
            ..Attributes::default()
        });
        Self(names.iter().map(|name| (name.into(), (folder.clone(), None))).collect())
    }

    pub fn get(&self, name: &Path) -> Option<&Entry> {
        self.0.get(name).map(|(entry, _)| entry)
    }

    pub(super) fn times(&self) -> impl Iterator<Item = Stamp> {
        self.0.values().filter_map(|(entry, _)| stamp_of(entry))
    }

    /// Relates the times here and in `now` to a turn that `began` then, and has just ended.
    pub(crate) fn interpret_times(&mut self, now: &mut Tree, began: SystemTime) {
        let times = Times::new(began, self.0.iter().map(|(name, (entry, _))| (name.as_path(), entry)));
        let own = self.0.iter_mut().map(|(name, (entry, _))| (name.as_path(), entry));
        own.chain(now.iter_mut()).for_each(|(name, entry)| times.interpret(name, entry));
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
                (Some((Entry::Folder(_), _)), Entry::Folder(_)) => None,
                (Some((Entry::Special(before, _), _)), Entry::Special(kind, _)) if before == kind => None,
                (Some((before, _)), _) => (before != entry).then_some(Change::Changed),
            };
            let change = change.or_else(|| {
                self.get(name)?.attributes()?.differ_from(entry.attributes()?).then_some(Change::Attributes)
            });
            changes.extend(change.map(|change| (name.to_owned(), change)));
        }
        Ok(changes)
    }
}

pub(super) fn is_temporary(name: &Path) -> bool {
    name.starts_with("tmp")
}

fn digest(entry: &Entry) -> io::Result<Option<Identity>> {
    entry.file().map(|location| Ok(Identity::of_content(File::open(location)?)?.0)).transpose()
}
