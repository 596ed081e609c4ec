//! The folder in which each side of a case runs.

mod real_file;
mod scratch;
mod snapshot;
mod times;
#[cfg_attr(target_os = "macos", path = "watch_macos.rs")]
mod watch;
mod writer;

use std::collections::HashSet;
use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use parity_diff::{Entry, Tree};
use parity_evaluate::capture::SandboxFiles;
pub use real_file::RealFile;
pub use scratch::Scratch;
pub use snapshot::Snapshot;
pub(crate) use watch::Watcher;
pub use writer::Writer;

const MAX_TICK_WAITS: usize = 20;
const ROOT: &str = "sandbox";
const USUAL_FOLDERS: [&str; 2] = ["home", "tmp"];

/// One path that the sides of many cases use in turn. Each side's files are moved aside when it ends.
///
/// Making and removing folders costs more than starting a small program, so a sandbox that nothing
/// has touched serves again.
pub struct Sandbox<'a> {
    scratch: &'a Scratch,
    folder: PathBuf,
    /// Lies one level inside `folder`, so that even a write to `..` cannot reach the other side.
    root: PathBuf,
    /// Of each folder when it was new.
    stamps: Option<[Stamp; 4]>,
    /// Its files, if it was found empty so long after it was made that any later change must alter the stamps.
    settled: Option<Tree>,
}

/// A folder's inode, mode, and times of change and of writing. The last was set back, so even a
/// write within the tick in which the folder was made shows.
type Stamp = (u64, u32, [i64; 4]);

impl<'a> Sandbox<'a> {
    pub fn new(scratch: &'a Scratch) -> Self {
        let folder = scratch.fresh_path("");
        Self { scratch, root: folder.join(ROOT), folder, stamps: None, settled: None }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Holds the root, and the scripts that are no part of what is compared.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer(&self.root)
    }

    /// Makes it as new.
    pub(crate) fn reset(&mut self) -> io::Result<()> {
        if !self.is_untouched() {
            self.settled = None;
            scratch::remove(&self.folder);
            self.folders().iter().try_for_each(|folder| writer::create_folder(folder))?;
            self.folders().iter().try_for_each(|folder| writer::fix_time(folder))?;
            self.stamps = self.current_stamps();
        } else if self.settled.is_none() && self.has_old_stamps() {
            self.settled = self.read_if_empty()?;
        }
        Ok(())
    }

    /// Keeps a script beside the root, and returns its path.
    pub(crate) fn store_script(&self, name: &str, script: &[u8]) -> io::Result<PathBuf> {
        Writer(&self.folder).file(Path::new(name), script, true).map(|()| self.folder.join(name))
    }

    /// The state of the files now. Permissions are left as `setup` made them.
    pub(crate) fn snapshot(&self) -> io::Result<Snapshot> {
        if self.is_untouched() {
            return Ok(Snapshot::of_folders(&USUAL_FOLDERS));
        }
        let locked = scratch::unlock(&self.root)?;
        let snapshot = Snapshot::of(&read_root(&self.root, &locked)?)?;
        scratch::relock(locked).map(|()| snapshot)
    }

    /// Waits until a file that is written gets a later time than any that `setup` has just made. The kernel's
    /// clock for files moves only every few milliseconds.
    pub(crate) fn await_later_time(&self, before: &Snapshot) -> io::Result<()> {
        let times: HashSet<_> = before.times().collect();
        // It also ends where the file system counts whole seconds.
        for _ in 0..MAX_TICK_WAITS {
            let probe = tempfile::tempfile_in(&self.folder)?.metadata()?;
            if !times.contains(&(probe.mtime(), probe.mtime_nsec() as u32)) {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    /// Makes all that is in it writable.
    pub(crate) fn unlock(&self) -> io::Result<()> {
        scratch::unlock(&self.root).map(drop)
    }

    /// Takes the files out of the next side's way. With `as_copy` they also stay where they are.
    pub(crate) fn set_aside(&self, as_copy: bool) -> io::Result<SavedFiles> {
        if self.is_untouched()
            && !self.scratch.is_kept()
            && let Some(files) =
                self.settled.clone().map_or_else(|| self.read_if_empty(), |it| Ok(Some(it)))?
        {
            return Ok(SavedFiles { folder: None, files, stays: false });
        }
        let folder = self.scratch.fresh_path("side-");
        let mut kept = SavedFiles {
            folder: Some(folder.clone()),
            files: Tree::default(),
            stays: self.scratch.is_kept(),
        };
        if as_copy {
            fs::create_dir(&folder)?;
            let locked = scratch::unlock(&self.root)?;
            if self.root.symlink_metadata().is_ok() {
                Writer(&folder).copy(&self.root, Path::new(ROOT))?;
            }
            // The copies have other attributes, and give only the content.
            kept.files = read_root(&self.root, &locked)?;
            for (name, entry) in kept.files.iter_mut() {
                if let Entry::File { location, .. } = entry {
                    *location = folder.join(ROOT).join(name);
                }
            }
            scratch::relock(locked)?;
        } else {
            fs::rename(&self.folder, &folder)?;
            kept.files = read_root(&folder.join(ROOT), &scratch::unlock(&folder)?)?;
        }
        Ok(kept)
    }

    /// Makes it as it was when these files were set aside as a copy.
    pub(crate) fn restore(&mut self, saved: &SavedFiles) -> io::Result<()> {
        self.reset()?;
        let Some(folder) = &saved.folder else { return Ok(()) };
        self.spoil();
        self.writer().copy(&folder.join(ROOT), Path::new(""))
    }

    fn read_if_empty(&self) -> io::Result<Option<Tree>> {
        let files = Tree::read(&self.root)?;
        Ok((files.under(Path::new("")).count() == USUAL_FOLDERS.len()).then_some(files))
    }

    /// Whether the clock for files has moved on since they were taken. Some file systems count only seconds.
    fn has_old_stamps(&self) -> bool {
        let now = parity_confine::file_time().duration_since(UNIX_EPOCH).unwrap_or_default();
        let now = (now.as_secs().cast_signed(), i64::from(now.subsec_nanos()));
        self.stamps
            .iter()
            .flatten()
            .all(|(.., [seconds, nanoseconds, ..])| *nanoseconds != 0 && (*seconds, *nanoseconds) < now)
    }

    fn folders(&self) -> [PathBuf; 4] {
        let [home, tmp] = USUAL_FOLDERS.map(|name| self.root.join(name));
        [self.folder.clone(), self.root.clone(), home, tmp]
    }

    pub(crate) fn is_untouched(&self) -> bool {
        self.stamps.is_some() && self.stamps == self.current_stamps()
    }

    fn current_stamps(&self) -> Option<[Stamp; 4]> {
        let stamp =
            |it: Metadata| (it.ino(), it.mode(), [it.ctime(), it.ctime_nsec(), it.mtime(), it.mtime_nsec()]);
        let [folder, root, home, tmp] =
            self.folders().map(|folder| folder.symlink_metadata().ok().map(stamp));
        Some([folder?, root?, home?, tmp?])
    }

    /// Says that it has been written to, which setting the times back could hide.
    pub(crate) fn spoil(&mut self) {
        self.stamps = None;
    }
}

impl Drop for Sandbox<'_> {
    fn drop(&mut self) {
        scratch::remove(&self.folder);
    }
}

/// One side's files, which last as long as this does.
#[derive(Default)]
pub(crate) struct SavedFiles {
    /// `None` when the side left nothing.
    folder: Option<PathBuf>,
    pub(crate) files: Tree,
    stays: bool,
}

impl SavedFiles {
    /// These files for a capture, with what has changed in them.
    pub(crate) fn since(mut self, before: &Snapshot) -> io::Result<SandboxFiles> {
        Ok(SandboxFiles {
            changes: before.changes(&self.files)?,
            before: before.names().map(Path::to_owned).collect(),
            after: std::mem::take(&mut self.files),
            lasting_root: self.folder.as_ref().filter(|_| self.stays).map(|folder| folder.join(ROOT)),
            guard: Some(Box::new(self)),
        })
    }
}

impl Drop for SavedFiles {
    fn drop(&mut self) {
        self.folder.iter().filter(|_| !self.stays).for_each(|folder| scratch::remove(folder));
    }
}

/// A program may remove the root, or put a link in its place, which is not followed. `locked` are the
/// permissions that had to be changed for reading.
fn read_root(root: &Path, locked: &[(PathBuf, Permissions)]) -> io::Result<Tree> {
    if !root.symlink_metadata().is_ok_and(|root| root.is_dir()) {
        return Ok(Tree::default());
    }
    let mut tree = Tree::read_linking(root, |name| !snapshot::is_temporary(name))?;
    for (path, permissions) in locked {
        let entry = path.strip_prefix(root).ok().and_then(|name| tree.get_mut(name));
        if let Some(attributes) = entry.and_then(Entry::attributes_mut) {
            attributes.mode = Some(permissions.mode() & 0o7777);
        }
    }
    Ok(tree)
}
