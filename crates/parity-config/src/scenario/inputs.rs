//! The project's files that cases take as input, and the digests that tell when one has changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use parity_diff::{Entry, Identity, Tree};
use parity_files::{Diagnostic, files};

use crate::yaml::Node;

/// Stands for the file that `each` is at.
pub(super) const FILE_PLACEHOLDER: &str = "${FILE}";

/// A file or a folder in the project's repository.
#[derive(Debug, Clone)]
pub struct Fixture {
    /// Absolute, with no links.
    pub path: PathBuf,
    pub is_folder: bool,
    pub identity: Identity,
}

pub(crate) struct Inputs {
    pub(crate) root: PathBuf,
    /// Nothing outside this is read, so that a case cannot copy a machine's files into a report.
    boundary: PathBuf,
    /// Holds files that are about to be put in the project.
    staged: Option<PathBuf>,
    known: RefCell<BTreeMap<PathBuf, Fixture>>,
}

impl Inputs {
    pub(crate) fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            boundary: parity_files::paths::repository(root).to_owned(),
            staged: None,
            known: RefCell::default(),
        }
    }

    pub(crate) fn staging(self, staged: Option<&Path>) -> Self {
        Self { staged: staged.map(Path::to_owned), ..self }
    }

    pub(crate) fn read(&self, node: &Node, what: &str) -> Result<Fixture, Diagnostic> {
        let written = node.filled(what)?;
        self.open(Path::new(written.strip_prefix("${PROJECT_ROOT}/").unwrap_or(&written)))
            .map_err(|error| error.at(node.position))
    }

    pub(super) fn open(&self, written: &Path) -> Result<Fixture, Diagnostic> {
        let shown = parity_files::paths::relative(&self.root, written);
        let unreadable = |error: io::Error| {
            Diagnostic::new(format!("cannot read `{shown}`: {}", files::describe(&error)))
                .help("paths are relative to the project root")
        };
        let staged = self.staged.as_ref().filter(|staged| staged.join(written).is_file());
        let path = staged.unwrap_or(&self.root).join(written).canonicalize().map_err(unreadable)?;
        if !path.starts_with(staged.unwrap_or(&self.boundary)) {
            return Err(Diagnostic::new(format!("`{shown}` leads outside the project and its repository"))
                .help("move it into the project"));
        }
        if let Some(known) = self.known.borrow().get(&path) {
            return Ok(known.clone());
        }
        let fixture =
            Fixture { identity: identify(&path).map_err(unreadable)?, is_folder: path.is_dir(), path };
        self.known.borrow_mut().insert(fixture.path.clone(), fixture.clone());
        Ok(fixture)
    }

    /// All that has been read.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.known.borrow().keys().cloned().collect()
    }

    /// Of all that has been read; `None` when that is nothing.
    pub(crate) fn identity(&self) -> Option<Identity> {
        let known = self.known.borrow();
        let each = known.values().map(|fixture| {
            fixture.identity.and(parity_files::paths::relative(&self.boundary, &fixture.path))
        });
        (!known.is_empty()).then(|| Identity::of(each))
    }
}

/// Covers what git keeps of a file or a tree, so a fresh clone gives the same.
pub fn identify(path: &Path) -> io::Result<Identity> {
    let of_entry = |name: &Path, entry: &Entry| match entry {
        Entry::File { location, executable, .. } => {
            Ok(Identity::of_content(File::open(location)?)?.0.and([u8::from(*executable)]))
        }
        Entry::Link(target) => Ok(Identity::of([target.as_os_str().as_encoded_bytes()]).and("link")),
        Entry::Folder(_) => Ok(Identity::default()),
        Entry::Special(kind, _) => {
            Err(io::Error::other(format!("`{}` is {kind}, which cannot be copied", name.display())))
        }
    };
    if !path.is_dir() {
        return of_entry(path, &Entry::of(path.to_owned(), &fs::metadata(path)?)?);
    }
    let tree = Tree::read(path)?;
    let each = tree
        .under(Path::new(""))
        .map(|(name, entry)| Ok(of_entry(name, entry)?.and(name.as_os_str().as_encoded_bytes())));
    Ok(Identity::of(each.collect::<io::Result<Vec<_>>>()?))
}
