//! macOS has no inotify, so every file counts as changed each time.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use parity_diff::Tree;

use super::snapshot::is_temporary;

pub(crate) struct Watcher(PathBuf);

impl Watcher {
    pub(crate) fn new(root: &Path) -> io::Result<Self> {
        Ok(Self(root.to_owned()))
    }

    pub(crate) fn changed(&mut self) -> io::Result<BTreeSet<PathBuf>> {
        let tree = Tree::read(&self.0)?;
        let names = tree.under(Path::new("")).map(|(name, _)| name.to_owned());
        Ok(names.filter(|name| !is_temporary(name)).collect())
    }
}
