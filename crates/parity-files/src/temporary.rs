//! Temporary folders that are removed however parity ends.
//!
//! Each holds a file that its process keeps locked. If the process is killed the lock is freed, and the next
//! parity that makes a temporary folder in the same place removes the one that was left.

use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError, RwLock};

/// Held for reading by the work that [`remove_before_exit`] waits for.
static WORK: RwLock<()> = RwLock::new(());
/// Taken for good at the exit, so that no more such work begins.
static START: Mutex<()> = Mutex::new(());

#[derive(Default)]
struct Registry {
    folders: HashSet<PathBuf>,
    /// The places in which this process has looked for folders that others left.
    searched: HashSet<PathBuf>,
}

fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: LazyLock<Mutex<Registry>> = LazyLock::new(Mutex::default);
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct TemporaryFolder {
    path: PathBuf,
    _lock: File,
}

impl TemporaryFolder {
    /// Makes a folder in `place`. The `prefix` of its name begins with `parity-` or `.parity-`.
    pub fn new(place: &Path, prefix: &str) -> io::Result<Self> {
        let mut registry = registry();
        let folder = tempfile::Builder::new().prefix(prefix).tempdir_in(place)?;
        // It gets its name only once it is locked, or another parity could take the folder for abandoned.
        let lock = tempfile::NamedTempFile::new_in(&folder)?;
        // Where files cannot be locked, no parity can get the lock later either, and so none removes the folder.
        let _ = lock.as_file().lock();
        let lock = lock.persist(lock_file(folder.path()))?;
        let (owner, path) = (lock.metadata()?.uid(), folder.keep());
        registry.folders.insert(path.clone());
        let is_first = registry.searched.insert(place.to_owned());
        drop(registry);
        if is_first {
            remove_abandoned(place, owner);
        }
        Ok(Self { path, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves the folder to the user: no parity will remove it.
    pub fn keep(&self) -> io::Result<()> {
        registry().folders.remove(&self.path);
        fs::remove_file(lock_file(&self.path))
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        if registry().folders.contains(&self.path) {
            remove_with_lock_file(&self.path);
            registry().folders.remove(&self.path);
        }
    }
}

/// For brief work that makes any folder which is missing, and so would bring back one that was just removed.
pub fn finish_before_exit<T>(work: impl FnOnce() -> T) -> T {
    let start = START.lock();
    let _work = WORK.read();
    drop(start);
    work()
}

/// Removes the folders that other threads still use. The process must end next, since it can make no more of them.
pub fn remove_before_exit() {
    std::mem::forget((START.lock(), WORK.write()));
    let registry = registry();
    registry.folders.iter().for_each(|folder| remove_with_lock_file(folder));
    std::mem::forget(registry);
}

/// It is named after the folder, so that a copy which someone saved under another name is left alone.
fn lock_file(folder: &Path) -> PathBuf {
    folder.join(folder.file_name().unwrap_or_default()).with_added_extension("in-use")
}

fn remove_abandoned(place: &Path, owner: u32) {
    for entry in fs::read_dir(place).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().trim_start_matches('.').starts_with("parity-")
            && entry.metadata().is_ok_and(|it| it.is_dir() && it.uid() == owner);
        let open = || File::options().read(true).write(true).open(lock_file(&entry.path())).ok();
        if let Some(_lock) = is_ours.then(open).flatten().filter(|lock| lock.try_lock().is_ok()) {
            remove_with_lock_file(&entry.path());
        }
    }
}

/// The lock file goes last, so that a removal which is cut short is finished by the next parity.
fn remove_with_lock_file(folder: &Path) {
    remove_all_but(folder, &lock_file(folder));
    remove(folder);
}

/// Removes what it can of a folder's content, except `kept`. A link to a folder is not followed.
pub fn remove_all_but(folder: &Path, kept: &Path) {
    let entries = if folder.is_symlink() { None } else { fs::read_dir(folder).ok() };
    for path in entries.into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path != kept && fs::remove_file(&path).is_err() {
            remove(&path);
        }
    }
}

/// Removes a folder whatever the permissions in it. What cannot be removed is left to whoever cleans its place.
pub fn remove(folder: &Path) {
    fn open_up(folder: &Path) -> io::Result<()> {
        fs::set_permissions(folder, Permissions::from_mode(0o700))?;
        let entries = fs::read_dir(folder)?.flatten();
        let mut folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.try_for_each(|entry| open_up(&entry.path()))
    }
    if fs::remove_dir_all(folder).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
        let _ = open_up(folder).and_then(|()| fs::remove_dir_all(folder));
    }
}
