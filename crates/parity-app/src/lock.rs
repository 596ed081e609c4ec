//! Makes the commands that rewrite the same stored files take turns.
//!
//! The lock is on the files' folder, which stays while they are replaced, and needs no lock file in the project.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use parity_files::Diagnostic;
use parity_files::files::describe;

use crate::failure::Failure;
use crate::frontend::{Frontend, Notice};

const RECHECK: Duration = Duration::from_millis(20);

/// Held until it is dropped, or the process ends.
#[must_use]
pub(crate) struct FolderLock {
    _folder: File,
}

/// Waits for the folder's lock, unless the command is cancelled.
pub(crate) fn folder(folder: &Path, frontend: &dyn Frontend) -> io::Result<FolderLock> {
    let (file, mut is_announced) = (File::open(folder)?, false);
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(FolderLock { _folder: file }),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if frontend.is_cancelled() => {
                return Err(io::Error::new(io::ErrorKind::Interrupted, parity_runner::CANCELLED));
            }
            Err(TryLockError::WouldBlock) => {}
        }
        if !std::mem::replace(&mut is_announced, true) {
            frontend.notify(Notice::Waiting(folder));
        }
        std::thread::sleep(RECHECK);
    }
}

/// Locks the folder that holds `file`, or the file that it links to.
pub(crate) fn folder_of(file: &Path, frontend: &dyn Frontend) -> Result<FolderLock, Failure> {
    let real = file.canonicalize().or_else(|_| std::path::absolute(file));
    real.and_then(|real| folder(real.parent().unwrap_or(&real), frontend)).map_err(|error| {
        Diagnostic::new(format!("cannot lock this file's folder: {}", describe(&error)))
            .in_file(file)
            .help("check the path and its permissions")
            .into()
    })
}

/// Locks the frozen results and the cassettes of the project with this config.
///
/// It comes before the project is loaded, so that no case is added and stored unseen, and then pruned.
pub(crate) fn project(config: Option<&Path>, frontend: &dyn Frontend) -> Result<FolderLock, Failure> {
    folder_of(config.unwrap_or(Path::new("parity.yaml")), frontend)
}
