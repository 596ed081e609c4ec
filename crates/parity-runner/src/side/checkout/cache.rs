//! The folder that holds the checkouts, and what is removed from it.
//!
//! Three files lie beside each checkout. `.built` says that its build has passed. `.lock` is held while it
//! is built, and tells which project last used it, and when. `.lease` is shared by the runs that use it.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parity_files::files::describe;
use parity_files::temporary;

use crate::Context;

const KEPT_FOR_A_PROJECT: usize = 4;
const MAX_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);
const LOCK_RECHECK: Duration = Duration::from_millis(100);

/// While this lives, no run removes the checkout.
pub(in crate::side) type Lease = Arc<File>;

pub(super) struct Entry {
    pub(super) folder: PathBuf,
    pub(super) lease: Lease,
    /// Keeps another run from building in the same folder.
    _lock: File,
}

impl Entry {
    /// Waits for any run that is building it, and then prunes the cache.
    pub(super) fn open(context: &Context<'_>, key: &str) -> Result<Self, String> {
        let cache = location(context).ok_or("there is no cache folder for `ref`; set PARITY_CACHE_DIR")?;
        let project = context.project.root.as_os_str().as_encoded_bytes();
        let open = || {
            fs::create_dir_all(&cache)?;
            let folder = cache.canonicalize()?.join(key);
            let lease = acquire(context, &folder.with_extension("lease"), File::try_lock_shared)?;
            let mut lock = acquire(context, &folder.with_extension("lock"), File::try_lock)?;
            lock.set_len(0)?;
            lock.write_all(project)?;
            io::Result::Ok(Self { folder, lease: lease.into(), _lock: lock })
        };
        let entry = open().map_err(|error| {
            format!(
                "the cache at `{}` cannot be used: {}; set PARITY_CACHE_DIR",
                cache.display(),
                describe(&error)
            )
        })?;
        prune(&cache, project);
        Ok(entry)
    }

    pub(super) fn mark(&self) -> PathBuf {
        self.folder.with_extension("built")
    }

    pub(super) fn clear(&self) {
        clear(&self.folder);
    }
}

fn location(context: &Context<'_>) -> Option<PathBuf> {
    let named = |name, inside| {
        Some(Path::new(context.environment.get(name).filter(|value| !value.is_empty())?).join(inside))
    };
    named("PARITY_CACHE_DIR", "refs")
        .or_else(|| named("XDG_CACHE_HOME", "parity/refs"))
        .or_else(|| named("HOME", ".cache/parity/refs"))
}

fn acquire(
    context: &Context<'_>,
    path: &Path,
    lock: fn(&File) -> Result<(), TryLockError>,
) -> io::Result<File> {
    loop {
        let file = open(path)?;
        match lock(&file) {
            Ok(()) if file.metadata()?.nlink() > 0 => return Ok(file),
            // Another run has just pruned it.
            Ok(()) => {}
            Err(TryLockError::WouldBlock) if !context.cancel.is_set() => std::thread::sleep(LOCK_RECHECK),
            Err(error) => return Err(error.into()),
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

/// What cannot be removed now is left for the next run.
fn prune(cache: &Path, project: &[u8]) {
    let files = fs::read_dir(cache).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut locks: Vec<_> = files
        .filter(|file| file.extension().is_some_and(|it| it == "lock") && is_key(&file.with_extension("")))
        .filter_map(|lock| Some((Reverse(lock.metadata().ok()?.modified().ok()?), lock)))
        .collect();
    locks.sort();
    let mut own = 0;
    for (Reverse(used), lock) in locks {
        let is_own = fs::read(&lock).is_ok_and(|user| user == project);
        own += usize::from(is_own);
        if (is_own && own > KEPT_FOR_A_PROJECT) || used.elapsed().is_ok_and(|unused| unused > MAX_UNUSED) {
            let _ = remove(&lock.with_extension(""));
        }
    }
}

/// `PARITY_CACHE_DIR` may name a folder that holds other things too.
fn is_key(folder: &Path) -> bool {
    let is_digest = |part: &str| part.len() == 12 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let parts = folder.file_name().and_then(|name| name.to_str()?.split_once('-'));
    parts.is_some_and(|(commit, build)| is_digest(commit) && is_digest(build))
}

fn remove(folder: &Path) -> io::Result<()> {
    let lease = open(&folder.with_extension("lease"))?;
    lease.try_lock()?;
    if lease.metadata()?.nlink() > 0 {
        clear(folder);
    }
    if folder.exists() {
        return Ok(());
    }
    let _ = fs::remove_file(folder.with_extension("lock"));
    fs::remove_file(folder.with_extension("lease"))
}

/// The mark goes first, so that half a checkout never counts as built.
fn clear(folder: &Path) {
    let _ = fs::remove_file(folder.with_extension("built"));
    temporary::remove(folder);
}
