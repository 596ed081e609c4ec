//! Finds and copies the declared files: the inputs before the serving side runs, and what it changed after.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use globset::GlobMatcher;
use parity_config::shadow::ARGUMENTS;
use parity_files::paths;
use walkdir::WalkDir;

use super::Dropped;
use super::arguments::{is_the_kernels, split_option};
use super::places::Places;

/// How many files and folders one look may meet. The caller waits for it.
const MAX_ENTRIES: usize = 20_000;

#[derive(Default)]
pub(super) struct Watch {
    patterns: Vec<Pattern>,
    /// The shadow's own log and folder, and the files that take the call's streams.
    unwatched: Vec<PathBuf>,
}

struct Pattern {
    /// Absolute, and the whole of a pattern that is no glob.
    base: PathBuf,
    glob: Option<GlobMatcher>,
    /// How deep under `base` the glob can match.
    depth: usize,
}

/// By their real paths.
pub(super) type Listing = BTreeMap<PathBuf, Kind>;

#[derive(PartialEq)]
pub(super) enum Kind {
    Folder,
    Link(PathBuf),
    /// With its inode and time of change.
    File {
        size: u64,
        mode: u32,
        stamp: (u64, i64, i64),
    },
}

impl Watch {
    pub(super) fn new(
        written: &[String],
        arguments: &[String],
        places: &Places,
        unwatched: &[PathBuf],
    ) -> Self {
        let literal = |path: &str| Pattern { base: places.absolute(path.as_ref()), glob: None, depth: 0 };
        let mut patterns = Vec::new();
        for pattern in written {
            if pattern == ARGUMENTS {
                let named = arguments.iter().map(|argument| split_option(argument).1);
                patterns.extend(named.filter(|path| !path.is_empty()).map(literal));
                continue;
            }
            let Some(first_mark) = pattern.find(['*', '?', '[', '{']) else {
                patterns.push(literal(pattern));
                continue;
            };
            let (base, rest) = pattern.split_at(pattern[..first_mark].rfind('/').map_or(0, |at| at + 1));
            let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
            let glob = paths::glob(rest.trim_end_matches('/')).ok();
            patterns.push(if glob.is_some() {
                Pattern { glob, depth, ..literal(base) }
            } else {
                literal(pattern)
            });
        }
        patterns.retain(|pattern| !is_the_kernels(&pattern.base));
        Self { patterns, unwatched: unwatched.to_vec() }
    }

    pub(super) fn list(&self) -> Result<Listing, Dropped> {
        let (mut listing, mut met) = (Listing::new(), 0);
        for pattern in self.patterns.iter().filter(|pattern| pattern.base.exists()) {
            let is_wanted = |entry: &walkdir::DirEntry| {
                !self.unwatched.iter().any(|own| own == entry.path())
                    && (entry.depth() < pattern.depth || pattern.names_under(&pattern.base, entry.path()))
            };
            // What vanishes meanwhile, or cannot be read, is no file of this call.
            for entry in WalkDir::new(&pattern.base).into_iter().filter_entry(is_wanted).flatten() {
                met += 1;
                if met > MAX_ENTRIES {
                    let place = pattern.base.display();
                    return Err(Dropped(
                        "too-large",
                        format!("`{place}` holds more than {MAX_ENTRIES} files"),
                    ));
                }
                if pattern.names_under(&pattern.base, entry.path()) {
                    let follows_links = entry.depth() == 0 || entry.depth() == pattern.depth;
                    listing
                        .extend(Kind::of(entry.path(), follows_links).map(|kind| (entry.into_path(), kind)));
                }
            }
        }
        Ok(listing)
    }

    /// Whether it names this path in the sandbox.
    pub(super) fn covers(&self, name: &Path, places: &Places) -> bool {
        self.patterns.iter().any(|pattern| pattern.names_under(&places.inside(&pattern.base), name))
    }

    /// The folders that exist, and in which a program would expect to write what is watched.
    pub(super) fn holders(&self) -> BTreeSet<PathBuf> {
        let nearest = |pattern: &Pattern| pattern.base.ancestors().find(|it| it.is_dir()).map(Path::to_owned);
        self.patterns.iter().filter_map(nearest).filter(|folder| folder.parent().is_some()).collect()
    }

    /// Whether this real path is watched, and could be written as far as its folder goes.
    pub(super) fn expects(&self, path: &Path) -> bool {
        path.parent().is_some_and(|folder| folder.parent().is_some() && folder.is_dir())
            && self.patterns.iter().any(|pattern| pattern.names_under(&pattern.base, path))
    }
}

impl Pattern {
    fn names_under(&self, base: &Path, path: &Path) -> bool {
        path.strip_prefix(base).is_ok_and(|rest| {
            let matches =
                |glob: &GlobMatcher| rest.ancestors().any(|it| it != Path::new("") && glob.is_match(it));
            self.glob.as_ref().is_none_or(matches)
        })
    }
}

impl Kind {
    /// `None` for a pipe or a device, which reading would disturb.
    fn of(path: &Path, follows_links: bool) -> Option<Self> {
        let it = if follows_links { path.metadata() } else { path.symlink_metadata() }.ok()?;
        match it.file_type() {
            kind if kind.is_dir() => Some(Self::Folder),
            kind if kind.is_symlink() => fs::read_link(path).ok().map(Self::Link),
            kind => kind.is_file().then(|| Self::File {
                size: it.size(),
                mode: it.mode(),
                stamp: (it.ino(), it.ctime(), it.ctime_nsec()),
            }),
        }
    }

    pub(super) fn size(&self) -> u64 {
        if let Self::File { size, .. } = self { *size } else { 0 }
    }

    pub(super) fn copy(&self, real: &Path, copy: &Path) -> io::Result<()> {
        fs::create_dir_all(copy.parent().filter(|_| *self != Self::Folder).unwrap_or(copy))?;
        match self {
            Self::Folder => Ok(()),
            Self::Link(target) => symlink(target, copy),
            Self::File { size, mode, .. } => {
                let mut copy =
                    File::options().write(true).create_new(true).mode(0o600 | mode & 0o100).open(copy)?;
                io::copy(&mut File::open(real)?.take(*size), &mut copy).map(drop)
            }
        }
    }
}
