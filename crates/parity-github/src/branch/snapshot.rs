//! What the Pages branch holds at one commit.

use std::collections::{BTreeMap, HashSet};

use super::BranchPath;
use super::git::Git;
use crate::Error;

pub struct Snapshot<'a> {
    git: &'a Git,
    /// `None` when the branch does not exist yet.
    pub(super) commit: Option<String>,
    /// Everything but folders, by path.
    leaves: BTreeMap<String, Leaf>,
}

struct Leaf {
    object: String,
    /// False for a symbolic link and a submodule.
    is_file: bool,
}

impl<'a> Snapshot<'a> {
    pub(super) fn at(git: &'a Git, commit: Option<String>) -> Result<Self, Error> {
        let listing = match &commit {
            Some(commit) => git.run(&["ls-tree", "-r", "-z", commit], b"")?,
            None => Vec::new(),
        };
        let leaf = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            let object = about.rsplit(' ').next()?.to_owned();
            Some((path.to_owned(), Leaf { object, is_file: about.starts_with("100") }))
        };
        let leaves = String::from_utf8_lossy(&listing).split('\0').filter_map(leaf).collect();
        Ok(Self { git, commit, leaves })
    }

    /// The regular files below `folder` that are `wanted`, by their paths from there.
    pub fn files(
        &self,
        folder: &BranchPath,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<(BranchPath, Vec<u8>)>, Error> {
        let prefix = format!("{folder}/");
        let found: Vec<_> = (self.leaves.iter())
            .filter(|(_, leaf)| leaf.is_file)
            .filter_map(|(path, leaf)| Some((path.strip_prefix(&prefix).filter(|path| wanted(path))?, leaf)))
            .filter_map(|(path, leaf)| Some((BranchPath::new(path)?, leaf.object.as_str())))
            .collect();
        self.download(found.iter().map(|(_, object)| *object))?;
        let request: String = found.iter().map(|(_, object)| format!("{object}\n")).collect();
        let answer = self.git.run(&["cat-file", "--batch=%(objectsize)"], request.as_bytes())?;
        let mut rest = answer.as_slice();
        let read = |(path, _)| {
            let content =
                take_object(&mut rest).ok_or_else(|| Error::Invalid(format!("git cannot read {path}")))?;
            Ok((path, content.to_vec()))
        };
        found.into_iter().map(read).collect()
    }

    pub fn file(&self, folder: &BranchPath, path: &str) -> Result<Option<Vec<u8>>, Error> {
        if !self.has(&format!("{folder}/{path}")) {
            return Ok(None);
        }
        Ok(self.files(folder, |other| other == path)?.pop().map(|(_, content)| content))
    }

    /// All at once, since git would fetch each on its own as it is read.
    fn download<'o>(&self, objects: impl Iterator<Item = &'o str>) -> Result<(), Error> {
        let listing =
            self.git.run(&["cat-file", "--batch-all-objects", "--batch-check=%(objectname)"], b"")?;
        let present: HashSet<_> = listing.split(|byte| *byte == b'\n').collect();
        let absent = objects.filter(|object| !present.contains(object.as_bytes()));
        let request: String = absent.map(|object| format!("{object}\n")).collect();
        if request.is_empty() {
            return Ok(());
        }
        self.git.fetch(&["--no-write-fetch-head", "--stdin"], request.as_bytes())
    }

    pub fn commit(&self) -> Option<&str> {
        self.commit.as_deref()
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.leaves.contains_key(path)
    }
}

/// Splits off one answer of `git cat-file`: a line with the size, the content, and a line end.
fn take_object<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (size, tail) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')? + 1);
    let (content, tail) = tail.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
    *rest = tail.get(1..)?;
    Some(content)
}
