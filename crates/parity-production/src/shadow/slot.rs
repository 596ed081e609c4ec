//! Bounds the samples that run at once. Each holds the lock of one slot, and keeps its files in that slot's folder.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use parity_report::count;

use super::Dropped;
use crate::samples::{Record, SampleOutcome, log};

/// The sample's record so far. Whoever finds it under a free lock logs the sample as lost.
const PENDING: &str = "pending.json";

pub(super) struct Slot {
    pub(super) folder: PathBuf,
    /// `None` once the worker has it.
    lock: Option<File>,
}

/// Makes the shadow's own folder, which git is to ignore.
pub(super) fn create_folder(folder: &Path) -> io::Result<()> {
    if !folder.exists() {
        fs::create_dir_all(folder)?;
        fs::write(folder.join(".gitignore"), "*\n")?;
    }
    Ok(())
}

/// Production's data is for nobody else to read.
pub(super) fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).create(folder)
}

/// Writes the record that stands for the sample in this folder, should it be lost.
pub(super) fn note(folder: &Path, record: &Record) -> io::Result<()> {
    let draft = folder.join("pending.draft");
    fs::write(&draft, serde_json::to_vec(record)?)?;
    fs::rename(draft, folder.join(PENDING))
}

impl Slot {
    pub(super) fn take(samples: &Path, most: u64, log: &Path) -> Result<Self, Dropped> {
        create_folder(samples)?;
        let running = samples.join("running");
        fs::create_dir_all(&running)?;
        let used = fs::read_dir(&running)?.flatten().map(|entry| entry.path()).filter(|path| path.is_dir());
        used.for_each(|folder| _ = Self::lock(folder, log));
        for number in 1..=most {
            if let Some(slot) = Self::lock(running.join(number.to_string()), log)? {
                create_private(&slot.folder)?;
                return Ok(slot);
            }
        }
        Err(Dropped("busy", format!("`max_running` allows {} at once", count(most as usize, "sample"))))
    }

    /// `None` when another sample has it.
    fn lock(folder: PathBuf, log: &Path) -> io::Result<Option<Self>> {
        let lock = File::options().append(true).create(true).open(folder.with_extension("lock"))?;
        if lock.try_lock().is_err() {
            return Ok(None);
        }
        let pending = fs::read(folder.join(PENDING)).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let _ = fs::remove_dir_all(&folder);
        if let Some(record) = pending {
            let (reason, detail) =
                (Some("lost".to_owned()), Some("parity was ended before it had finished".to_owned()));
            log::append(log, &Record { outcome: SampleOutcome::Dropped, reason, detail, ..record })?;
        }
        Ok(Some(Self { folder, lock: Some(lock) }))
    }

    /// `start` gives the lock to the worker, which is then the one to clear the folder.
    pub(super) fn hand_over(mut self, start: impl FnOnce(File) -> io::Result<()>) -> io::Result<()> {
        start(self.lock.as_ref().ok_or(io::ErrorKind::NotFound)?.try_clone()?)?;
        self.lock = None;
        Ok(())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if self.lock.is_some() {
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}
