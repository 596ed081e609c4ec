//! The folder in which each side of a case runs, and what is known of the files in it.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use parity_diff::{Entry, Tree};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

/// A folder for a layer's sandboxes, outside the project.
pub(super) fn scratch_folder(project: &Path) -> io::Result<TempDir> {
    let places = [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()];
    let mut places: Vec<_> = places.iter().filter_map(|place| place.canonicalize().ok()).collect();
    places.sort_by_key(|place| place.starts_with(project));
    let mut outcome = Err(io::Error::other("there is no temporary folder; set TMPDIR"));
    for place in places {
        outcome = outcome.or_else(|_| tempfile::Builder::new().prefix("parity-").tempdir_in(place));
    }
    outcome
}

/// One path that both sides use in turn. Each side's files are moved aside when it ends.
pub(super) struct Sandbox {
    folder: PathBuf,
    /// Lies one level inside `folder`, so that even a write to `..` cannot reach the other side.
    root: PathBuf,
}

impl Sandbox {
    pub(super) fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), root: folder.join("sandbox") }
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn create(&self) -> io::Result<()> {
        [&self.folder, &self.root, &self.root.join("home"), &self.root.join("tmp")]
            .into_iter()
            .try_for_each(fs::create_dir)
    }

    /// Keeps a script outside the root, where it is not among the compared files.
    pub(super) fn store_script(&self, script: &[u8]) -> io::Result<PathBuf> {
        let path = self.folder.join("setup");
        fs::write(&path, script).map(|()| path)
    }

    /// Creates a folder under the root. `None` when a link leads it outside.
    pub(super) fn make_folder(&self, relative: &Path) -> io::Result<Option<PathBuf>> {
        let mut path = self.root.clone();
        for name in relative {
            path.push(name);
            match path.symlink_metadata() {
                Err(_) => fs::create_dir(&path)?,
                Ok(found) if found.is_symlink() && !path.canonicalize()?.starts_with(&self.root) => {
                    return Ok(None);
                }
                Ok(_) => {}
            }
        }
        Ok(Some(path))
    }

    /// The state of the files now. Permissions are left as `setup` made them.
    pub(super) fn snapshot(&self, with_content: bool) -> io::Result<Snapshot> {
        let locked = unlock(&self.root)?;
        let tree = read_root(&self.root)?;
        let mut entries = BTreeMap::new();
        for (name, entry) in tree.under(Path::new("")) {
            let content = if with_content && !is_temporary(name) { digest(entry)? } else { None };
            entries.insert(name.to_owned(), (entry.clone(), content));
        }
        for (path, permissions) in locked.into_iter().rev() {
            fs::set_permissions(path, permissions)?;
        }
        Ok(Snapshot(entries))
    }

    /// Frees the path for the next side.
    pub(super) fn set_aside(&self, side: &str) -> io::Result<Kept> {
        let kept = self.folder.with_extension(side);
        fs::rename(&self.folder, &kept).map(|()| Kept(kept))
    }
}

/// Where one side's files lie until its case ends.
pub(super) struct Kept(PathBuf);

impl Kept {
    pub(super) fn files(&self) -> io::Result<Tree> {
        unlock(&self.0)?;
        read_root(&self.0.join("sandbox"))
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        for folder in ["", "legacy", "candidate"].map(|side| self.folder.with_extension(side)) {
            if fs::remove_dir_all(&folder).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
            {
                let _ = unlock(&folder).and_then(|_| fs::remove_dir_all(&folder));
            }
        }
    }
}

/// A program may remove the root, or put a link in its place, which is not followed.
fn read_root(root: &Path) -> io::Result<Tree> {
    if root.symlink_metadata().is_ok_and(|root| root.is_dir()) {
        Tree::read(root)
    } else {
        Ok(Tree::default())
    }
}

/// Makes everything readable and removable, and returns the permissions that it changed.
fn unlock(root: &Path) -> io::Result<Vec<(PathBuf, Permissions)>> {
    let mut changed = Vec::new();
    let mut pending = if rustix::process::geteuid().is_root() { Vec::new() } else { vec![root.to_owned()] };
    while let Some(path) = pending.pop() {
        let Ok(metadata) = path.symlink_metadata() else { continue };
        let needed = if metadata.is_dir() { 0o700 } else { 0o400 };
        let mode = metadata.permissions().mode();
        if !metadata.is_symlink() && mode & needed != needed {
            fs::set_permissions(&path, Permissions::from_mode(mode | needed))?;
            changed.push((path.clone(), metadata.permissions()));
        }
        if metadata.is_dir() {
            for child in fs::read_dir(&path)? {
                pending.push(child?.path());
            }
        }
    }
    Ok(changed)
}

type ContentDigest = [u8; 32];

/// The files as `setup` left them.
#[derive(Default)]
pub(super) struct Snapshot(BTreeMap<PathBuf, (Entry, Option<ContentDigest>)>);

impl Snapshot {
    pub(super) fn names(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// What was created, changed or removed since, outside `tmp/`.
    pub(super) fn changes<'a>(&'a self, now: &'a Tree) -> io::Result<Vec<&'a Path>> {
        let mut changed: Vec<&Path> = self.names().filter(|name| now.get(name).is_none()).collect();
        for (name, entry) in now.under(Path::new("")).filter(|(name, _)| !is_temporary(name)) {
            let is_same = match (self.0.get(name), entry) {
                (
                    Some((Entry::File { size, executable, .. }, content)),
                    Entry::File { size: new_size, executable: new, .. },
                ) => size == new_size && executable == new && *content == digest(entry)?,
                (before, _) => before.is_some_and(|(before, _)| before == entry),
            };
            if !is_same {
                changed.push(name);
            }
        }
        changed.retain(|name| !is_temporary(name));
        Ok(changed)
    }
}

fn is_temporary(name: &Path) -> bool {
    name.starts_with("tmp")
}

fn digest(entry: &Entry) -> io::Result<Option<ContentDigest>> {
    let Some(location) = entry.file() else { return Ok(None) };
    Ok(Some(sha256(File::open(location)?)?.0))
}

/// The digest and the length of all that `content` gives.
pub(super) fn sha256(mut content: impl Read) -> io::Result<(ContentDigest, u64)> {
    let (mut hasher, mut total) = (Sha256::new(), 0);
    let mut block = [0; 32 << 10];
    loop {
        let length = content.read(&mut block)?;
        if length == 0 {
            return Ok((hasher.finalize().into(), total));
        }
        hasher.update(&block[..length]);
        total += length as u64;
    }
}
