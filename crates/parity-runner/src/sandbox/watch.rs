//! Tells which files a running program has finished with, at a cost that does not grow with the sandbox.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;
use walkdir::WalkDir;

use super::snapshot::is_temporary;

pub(crate) struct Watcher {
    root: PathBuf,
    events: OwnedFd,
    /// By the numbers of their watches.
    folders: HashMap<i32, PathBuf>,
}

impl Watcher {
    pub(crate) fn new(root: &Path) -> io::Result<Self> {
        let events = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)?;
        let mut watcher = Self { root: root.to_owned(), events, folders: HashMap::new() };
        watcher.add(Path::new("")).map(|_| watcher)
    }

    /// What was written and closed, moved or removed since the last time, outside `tmp/`.
    pub(crate) fn changed(&mut self) -> io::Result<BTreeSet<PathBuf>> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(&self.events, &mut buffer);
        let (mut names, mut new_folders) = (BTreeSet::new(), Vec::new());
        loop {
            let event = match reader.next() {
                Err(Errno::AGAIN) => break,
                event => event?,
            };
            let name = self.folders.get(&event.wd()).zip(event.file_name());
            let name = name.map(|(folder, name)| folder.join(OsStr::from_bytes(name.to_bytes())));
            match name {
                _ if event.events().contains(ReadFlags::QUEUE_OVERFLOW) => new_folders.push(PathBuf::new()),
                Some(name) if is_temporary(&name) => {}
                Some(name) if event.events().contains(ReadFlags::ISDIR) => {
                    names.insert(name.clone());
                    new_folders.push(name);
                }
                Some(name) if !event.events().contains(ReadFlags::CREATE) => _ = names.insert(name),
                _ => {}
            }
        }
        for folder in new_folders {
            names.extend(self.add(&folder)?);
        }
        Ok(names)
    }

    /// Watches the folder and those in it, and gives their files.
    fn add(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let wanted = WatchFlags::CLOSE_WRITE | WatchFlags::MOVE | WatchFlags::CREATE | WatchFlags::DELETE;
        let name_of = |path: &Path| path.strip_prefix(&self.root).unwrap_or(path).to_owned();
        let entries = WalkDir::new(self.root.join(folder)).follow_root_links(false).into_iter();
        let mut files = Vec::new();
        for entry in entries.filter_entry(|entry| !is_temporary(&name_of(entry.path()))).flatten() {
            if !entry.file_type().is_dir() {
                files.push(name_of(entry.path()));
                continue;
            }
            match inotify::add_watch(&self.events, entry.path(), wanted) {
                Err(Errno::NOENT | Errno::ACCESS) => {}
                watch => _ = self.folders.insert(watch?, name_of(entry.path())),
            }
        }
        Ok(files)
    }
}
