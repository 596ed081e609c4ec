//! The record of one call: what the stand-in leaves in a folder of its own, beside the copies of streams and files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use parity_config::scenario::Ending;
use serde::{Deserialize, Serialize};

use crate::reason::{LeftOut, Reason};

const RECORD: &str = "call.json";
/// The names of the copies.
pub(crate) const STREAMS: [&str; 3] = ["stdin", "stdout", "stderr"];
/// For each file that a call is given, and for its stdin. They end up in the repository.
pub(crate) const MAX_INPUT_BYTES: u64 = 16 << 20;
pub(crate) const SANDBOX_UMASK: u32 = parity_runner::driver::UMASK as u32;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Call {
    #[serde(skip)]
    pub(crate) folder: PathBuf,
    pub(crate) arguments: Vec<OsString>,
    /// The variables that are not as the suite was given them. `None` is one that it removed.
    pub(crate) variables: BTreeMap<String, Option<OsString>>,
    pub(crate) cwd: PathBuf,
    pub(crate) umask: u32,
    /// The ids of the processes above it, with which scripts make names unique.
    pub(crate) callers: Vec<i32>,
    pub(crate) streams: [Stream; 3],
    /// By their paths without links.
    pub(crate) files: BTreeMap<PathBuf, UsedFile>,
    pub(crate) status: i32,
    pub(crate) duration: Duration,
    /// Why it cannot become a case, if the stand-in could tell.
    pub(crate) flaw: Option<LeftOut>,
}

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stream {
    /// It is `/dev/null`, or the user's own terminal.
    #[default]
    Unseen,
    Copied,
    /// Stdin was a file, and the copy has all of it.
    File {
        was_read: bool,
    },
    /// Stderr went where stdout did, and is in that copy.
    Joined,
    /// How a shell would give the program this device, or close the stream.
    Redirected(String),
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct UsedFile {
    pub(crate) before: Option<Item>,
    /// It counts only if the call may have changed the file.
    pub(crate) after: Option<Item>,
    pub(crate) may_change: bool,
    /// Whether what it held before matters.
    pub(crate) is_read: bool,
    pub(crate) is_listed: bool,
    /// Whether an argument names it, or the call reached it from its working folder. Legacy's own code is never reached so.
    pub(crate) is_near: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Item {
    pub(crate) kind: Kind,
    pub(crate) mode: u32,
    /// Seconds and nanoseconds.
    pub(crate) modified: [i64; 2],
    /// Whether it was made after the suite began.
    pub(crate) is_new: bool,
    /// The device and the inode of a file that has several names.
    pub(crate) shared: Option<[u64; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Kind {
    /// `copy` is its number in the call's folder.
    File {
        size: u64,
        copy: Option<usize>,
    },
    Folder,
    Link(OsString),
    Special,
}

impl Call {
    pub(crate) fn write(&self) -> io::Result<()> {
        fs::write(self.folder.join(RECORD), serde_json::to_vec(self)?)
    }

    pub(crate) fn read(folder: &Path) -> Self {
        let unfinished = || Self {
            flaw: Some(Reason::Signalled.because("it was killed, or had not ended when the suite did")),
            ..Self::default()
        };
        let record = fs::read(folder.join(RECORD)).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Self { folder: folder.to_owned(), ..record.unwrap_or_else(unfinished) }
    }

    pub(crate) fn ending(&self) -> Ending {
        parity_runner::process::ending(self.status)
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&OsString> {
        self.variables.get(name)?.as_ref()
    }

    pub(crate) fn copy_of(&self, item: &Item) -> Option<PathBuf> {
        let Kind::File { copy: Some(number), .. } = item.kind else { return None };
        Some(self.folder.join(number.to_string()))
    }

    pub(crate) fn before(&self, path: &Path) -> Option<&Item> {
        self.files.get(path)?.before.as_ref()
    }

    /// Whether it was one before the call, or after it.
    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.files.get(path).is_some_and(|file| file.items().any(Item::is_folder))
    }
}

impl UsedFile {
    /// There is none for a path at which the call only found nothing.
    pub(crate) fn items(&self) -> impl Iterator<Item = &Item> {
        self.before.iter().chain(&self.after)
    }
}

impl Item {
    pub(crate) fn is_folder(&self) -> bool {
        matches!(self.kind, Kind::Folder)
    }

    pub(crate) fn is_executable(&self) -> bool {
        self.mode & 0o100 != 0
    }

    /// Whether it has the mode that a new one gets under this umask.
    pub(crate) fn has_mode_of(&self, umask: u32) -> bool {
        self.mode == if self.is_folder() || self.is_executable() { 0o777 } else { 0o666 } & !umask
    }
}

/// The argument, and the value in one such as `--out=a.txt`, `-oa.txt` or `@a.txt`. Each may be a path.
pub(crate) fn paths_in(argument: &OsString) -> impl Iterator<Item = &Path> {
    let text = argument.to_str().unwrap_or_default();
    let attached =
        text.strip_prefix('-').filter(|rest| !rest.starts_with('-')).and_then(|rest| rest.get(1..));
    let values = [text.split_once('=').map(|(_, value)| value), attached, text.strip_prefix('@')];
    let all = [Path::new(argument)].into_iter().chain(values.into_iter().flatten().map(Path::new));
    all.filter(|path| !path.as_os_str().is_empty())
}
