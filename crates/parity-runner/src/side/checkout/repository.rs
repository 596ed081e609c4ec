//! One of the user's repositories, from which a commit is copied.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use parity_files::files::describe;
use parity_git::lfs;
use walkdir::WalkDir;

use crate::Context;
use crate::tool::{Call, Tool};

/// The settings by which git tells whether a file has changed, and names a commit.
const OF_THE_FILES: &str = r"^filter\.|^core\.(autocrlf|eol|abbrev)$";
/// Without these, the user's own way to keep an index or a sparse work tree would pass to the copy.
const PLAIN_INDEX: [&str; 8] = [
    "-c",
    "core.sparseCheckout=false",
    "-c",
    "core.splitIndex=false",
    "-c",
    "core.fsmonitor=false",
    "-c",
    "submodule.recurse=false",
];

#[derive(Clone)]
pub(super) struct Repository<'a> {
    context: &'a Context<'a>,
    pub(super) git: &'a Tool,
    /// Its `.git`.
    pub(super) folder: PathBuf,
    /// What all its work trees share of that.
    pub(super) common: PathBuf,
}

impl<'a> Repository<'a> {
    pub(super) fn of(context: &'a Context<'a>, git: &'a Tool, work_tree: &Path) -> Result<Self, String> {
        let folder = |option| {
            let line = git.git(work_tree, &["rev-parse", option]).output()?;
            Ok::<_, String>(work_tree.join(OsStr::from_bytes(line.strip_suffix(b"\n").unwrap_or(&line))))
        };
        Ok(Self { context, git, folder: folder("--git-dir")?, common: folder("--git-common-dir")? })
    }

    /// A submodule's, which need have no work tree today.
    pub(super) fn at(&self, folder: PathBuf) -> Self {
        Self { common: folder.clone(), folder, ..*self }
    }

    /// For a call that reads no file of a work tree.
    pub(super) fn call(&self, arguments: &[&str]) -> Call<'a> {
        self.in_work_tree(&self.folder, arguments)
    }

    /// With this repository's objects, settings and credentials, but with the files and the index of `copy`.
    pub(super) fn call_on(&self, copy: &Path, arguments: &[&str]) -> Call<'a> {
        self.in_work_tree(copy, &[&PLAIN_INDEX, arguments].concat()).env("GIT_INDEX_FILE", index_of(copy))
    }

    fn in_work_tree(&self, work_tree: &Path, arguments: &[&str]) -> Call<'a> {
        // A download must not set off a repacking of the objects that are about to be copied.
        let arguments = [&["-c", "maintenance.auto=false"], arguments].concat();
        let call = self.git.git(work_tree, &arguments).until(self.context.cancel);
        call.env("GIT_DIR", &self.folder).env("GIT_WORK_TREE", work_tree)
    }

    pub(super) fn is_shallow(&self) -> bool {
        self.common.join("shallow").exists()
    }

    pub(super) fn has(&self, commit: &str) -> bool {
        self.call(&["cat-file", "-e", commit]).output().is_ok()
    }

    /// The tags of the commit and of its ancestors, as orders for `git update-ref`.
    pub(super) fn tags_behind(&self, commit: &str) -> Result<Vec<u8>, String> {
        let format = "--format=create %(refname) %(objectname)";
        self.call(&["for-each-ref", "--merged", commit, format, "refs/tags"]).output()
    }

    /// Those of its own whose keys match.
    pub(super) fn settings(&self, keys: &str) -> Vec<(String, String)> {
        settings(self.call(&["config", "--local", "--includes", "-z", "--get-regexp", keys]))
    }

    /// Makes `copy` a repository of its own at that commit, with pointers for its LFS files.
    ///
    /// Builds ask git for their version, also in a container, and a linked work tree would be recorded in the user's.
    pub(super) fn copy(&self, commit: &str, copy: &Path) -> Result<(), String> {
        let in_copy = |arguments: &[&str]| self.git.git(copy, arguments).until(self.context.cancel);
        let unwritten = |error| format!("`{}` cannot be written: {}", copy.display(), describe(&error));
        fs::create_dir_all(copy).map_err(unwritten)?;
        let format = self.call(&["rev-parse", "--show-object-format"]).line()?;
        in_copy(&["init", "--quiet", "--template=", &format!("--object-format={format}")]).output()?;
        // The files come first, since a partial clone downloads their objects only now.
        self.call_on(copy, &[&lfs::POINTERS[..], &["read-tree", "--reset", "-u", commit]].concat())
            .output()?;
        copy_objects(&self.common.join("objects"), &copy.join(".git/objects")).map_err(unwritten)?;
        if self.is_shallow() {
            fs::copy(self.common.join("shallow"), copy.join(".git/shallow")).map_err(unwritten)?;
        }
        for (key, value) in self.settings(OF_THE_FILES) {
            in_copy(&["config", "--", &key, &value]).output()?;
        }
        in_copy(&["update-ref", "--stdin"]).stdin(&self.tags_behind(commit)?).output()?;
        in_copy(&["update-ref", "--no-deref", "HEAD", commit]).output().map(drop)
    }
}

/// What `git config -z --get-regexp` prints. It fails when nothing matches.
pub(super) fn settings(call: Call<'_>) -> Vec<(String, String)> {
    let listing = call.output().unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    let settings = listing.split_terminator('\0').map(|it| it.split_once('\n').unwrap_or((it, "true")));
    settings.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

fn index_of(work_tree: &Path) -> PathBuf {
    parity_git::outside_folder(work_tree).unwrap_or_else(|| work_tree.join(".git")).join("index")
}

/// As `git clone --local` does, which refuses a shallow or partial clone. Borrowed objects are copied too.
fn copy_objects(from: &Path, to: &Path) -> io::Result<()> {
    let mut folders = vec![from.canonicalize()?];
    let mut next = 0;
    while let Some(from) = folders.get(next).cloned() {
        next += 1;
        let lenders = fs::read_to_string(from.join("info/alternates")).unwrap_or_default();
        for lender in lenders.lines().flat_map(|line| from.join(line).canonicalize()) {
            folders.extend((!folders.contains(&lender)).then_some(lender));
        }
        // Git's upkeep may be at work, with a lock at the top and temporary files below.
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            (entry.depth() > 1 || entry.file_type().is_dir()) && name != "info" && !name.contains("tmp")
        };
        for entry in WalkDir::new(&from).min_depth(1).into_iter().filter_entry(is_wanted) {
            let entry = entry?;
            let place = to.join(entry.path().strip_prefix(&from).map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(place)?;
            } else if !place.exists() {
                fs::copy(entry.path(), place)?;
            }
        }
    }
    Ok(())
}
