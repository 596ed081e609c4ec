//! Puts files under a folder without ever following a link out of it.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use parity_diff::{Entry, Tree};
use rustix::fs::{AtFlags, CWD, FileType, Mode, Timespec, Timestamps};

/// 2020-01-01. All that parity lays in a sandbox has this time, so that listings and archives of it agree.
pub(super) const FIXED_SECONDS: i64 = 1_577_836_800;
pub(super) const FOLDER_MODE: u32 = 0o755;

#[derive(Clone, Copy)]
pub struct Writer<'a>(pub(super) &'a Path);

impl Writer<'_> {
    /// Creates the folder and those above it. A link on the way may lead only to somewhere inside.
    pub(crate) fn folder(self, relative: &Path) -> io::Result<PathBuf> {
        let mut path = self.0.to_owned();
        for name in relative {
            path.push(name);
            match path.symlink_metadata() {
                Err(_) => create_folder(&path)?,
                Ok(found)
                    if found.is_symlink()
                        && !path.canonicalize().is_ok_and(|real| real.starts_with(self.0)) =>
                {
                    return Err(io::Error::new(
                        io::ErrorKind::CrossesDevices,
                        "a link leads outside the sandbox",
                    ));
                }
                Ok(_) => {}
            }
        }
        Ok(path)
    }

    /// Removes what is there, if anything is, and returns the place.
    pub(crate) fn vacate(self, relative: &Path) -> io::Result<PathBuf> {
        let name = relative.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
        let path = self.folder(relative.parent().unwrap_or(Path::new("")))?.join(name);
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => super::scratch::remove(&path),
            Ok(_) => fs::remove_file(&path)?,
            Err(_) => {}
        }
        Ok(path)
    }

    /// Does nothing where there is nothing, or only by way of a link.
    pub fn remove(self, relative: &Path) -> io::Result<()> {
        let is_folder = |path: &Path| self.0.join(path).symlink_metadata().is_ok_and(|found| found.is_dir());
        if relative.ancestors().skip(1).all(is_folder) { self.vacate(relative).map(drop) } else { Ok(()) }
    }

    /// A folder that is there already keeps its content. Anything else gives way.
    pub fn replace_with_folder(self, relative: &Path) -> io::Result<()> {
        if !self.0.join(relative).symlink_metadata().is_ok_and(|found| found.is_dir()) {
            create_folder(&self.vacate(relative)?)?;
        }
        Ok(())
    }

    pub(crate) fn file(self, relative: &Path, mut content: impl Read, executable: bool) -> io::Result<()> {
        let mut file = File::create_new(self.vacate(relative)?)?;
        io::copy(&mut content, &mut file)?;
        file.set_permissions(Permissions::from_mode(if executable { 0o755 } else { 0o644 }))
    }

    pub fn link(self, relative: &Path, target: &Path) -> io::Result<()> {
        symlink(target, self.vacate(relative)?)
    }

    /// A FIFO or a socket.
    #[cfg(target_os = "linux")]
    pub(crate) fn special(self, relative: &Path, kind: FileType) -> io::Result<()> {
        Ok(rustix::fs::mknodat(CWD, self.vacate(relative)?, kind, Mode::RUSR | Mode::WUSR, 0)?)
    }

    #[cfg(target_os = "macos")]
    pub(crate) fn special(self, relative: &Path, kind: FileType) -> io::Result<()> {
        let path = self.vacate(relative)?;
        match kind {
            FileType::Socket => std::os::unix::net::UnixDatagram::bind(path).map(drop),
            _ => Ok(nix::unistd::mkfifo(&path, nix::sys::stat::Mode::from_bits_truncate(0o600))?),
        }
    }

    /// Copies a file, or all that is in a folder.
    pub fn copy(self, source: &Path, relative: &Path) -> io::Result<()> {
        let entry = Entry::of(source.to_owned(), &source.symlink_metadata()?)?;
        if !entry.is_folder() {
            return self.entry(relative, &entry);
        }
        self.folder(relative)?;
        Tree::read(source)?
            .under(Path::new(""))
            .try_for_each(|(name, entry)| self.entry(&relative.join(name), entry))
    }

    fn entry(self, relative: &Path, entry: &Entry) -> io::Result<()> {
        match entry {
            Entry::File { location, executable, .. } => {
                self.file(relative, File::open(location)?, *executable)
            }
            Entry::Folder(_) => self.replace_with_folder(relative),
            Entry::Link(target) => self.link(relative, target),
            Entry::Special(Entry::FIFO, _) => self.special(relative, FileType::Fifo),
            Entry::Special(Entry::SOCKET, _) => self.special(relative, FileType::Socket),
            Entry::Special(kind, _) => Err(io::Error::other(format!("`{}` is {kind}", relative.display()))),
        }
    }

    /// Gives everything here the fixed time.
    pub(crate) fn fix_times(self) -> io::Result<()> {
        let tree = Tree::read(self.0)?;
        tree.under(Path::new(""))
            .map(|(name, _)| self.0.join(name))
            .chain([self.0.to_owned()])
            .try_for_each(|path| fix_time(&path))
    }
}

/// Its mode does not depend on this machine's umask.
pub(super) fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)?;
    fs::set_permissions(path, Permissions::from_mode(FOLDER_MODE))
}

pub(super) fn fix_time(path: &Path) -> io::Result<()> {
    set_time(path, FIXED_SECONDS)
}

pub(super) fn set_time(path: &Path, seconds: i64) -> io::Result<()> {
    let time = Timespec { tv_sec: seconds, tv_nsec: 0 };
    let times = Timestamps { last_access: time, last_modification: time };
    Ok(rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW)?)
}
