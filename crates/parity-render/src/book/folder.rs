//! Writes a book to disk, whole or not at all, and never over anything else.

use std::path::Path;
use std::{fs, io};

use parity_files::temporary::{self, TemporaryFolder};

use crate::Error;

/// Marks a folder as a book that parity wrote, and so may replace.
const MARKER: &str = "parity-book.txt";

/// Whether `folder` is absent, empty, or a book of ours.
pub fn is_replaceable_by_book(folder: &Path) -> bool {
    folder.symlink_metadata().is_err()
        || folder.join(MARKER).is_file()
        || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

/// The marker goes last, so that a book whose removal was cut short is still known as one.
pub fn remove(folder: &Path) -> io::Result<()> {
    temporary::remove_all_but(folder, &folder.join(MARKER));
    fs::remove_dir_all(folder)
}

pub fn replace(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<(), Error> {
    if !is_replaceable_by_book(folder) {
        let cause = format!("{} holds something other than parity's HTML report", folder.display());
        return Err(io::Error::other(cause).into());
    }
    temporary::finish_before_exit(|| write_and_swap(folder, files))
}

fn write_and_swap(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<(), Error> {
    let parent = std::path::absolute(folder)?.parent().map(Path::to_owned).unwrap_or_default();
    fs::create_dir_all(&parent)?;
    let workshop = TemporaryFolder::new(&parent, ".parity-")?;
    let built = workshop.path().join("book");
    fs::create_dir(&built)?;
    for (name, content) in files {
        let path = built.join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, content)?;
    }
    fs::write(built.join(MARKER), "parity wrote this folder, and replaces it whole on each run.\n")?;
    if folder.symlink_metadata().is_ok() {
        fs::rename(folder, workshop.path().join("replaced"))?;
    }
    Ok(fs::rename(built, folder)?)
}
