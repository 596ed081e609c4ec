//! Copies a project for an instrumented build, so that the build which is compared is never touched.

use std::path::{Path, PathBuf};
use std::{fs, io};

use parity_files::paths;
use walkdir::WalkDir;

/// Copies the repository that holds `root` as it is now, less what git ignores. Gives the place of `root` in the copy.
pub(crate) fn copy_project(root: &Path, to: &Path) -> io::Result<PathBuf> {
    let top = paths::repository(root);
    let listed = parity_git::bytes(top, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
        .filter(|_| top.join(".git").exists());
    if listed.is_some() {
        // A build may ask git for its version, and can do without if this fails.
        parity_git::bytes(
            top,
            &["clone", "--quiet", "--shared", "--no-checkout", ".", &to.to_string_lossy()],
        );
        parity_git::bytes(to, &["read-tree", "HEAD"]);
    }
    let mut places = listed.map_or_else(|| vec![PathBuf::new()], |listing| parity_git::paths(&listing));
    // A file with a conflict is listed for each side of it.
    places.dedup();
    let is_wanted = |entry: &walkdir::DirEntry| {
        ![".git", ".parity"].iter().any(|name| entry.file_name() == *name)
            && !entry.path().join("CACHEDIR.TAG").exists()
    };
    for place in places.iter().map(|place| top.join(place)).filter(|place| place.symlink_metadata().is_ok()) {
        for entry in WalkDir::new(place).follow_root_links(false).into_iter().filter_entry(is_wanted) {
            let entry = entry?;
            copy_entry(&entry, &to.join(entry.path().strip_prefix(top).map_err(io::Error::other)?))?;
        }
    }
    Ok(to.join(root.strip_prefix(top).map_err(io::Error::other)?).components().collect())
}

fn copy_entry(entry: &walkdir::DirEntry, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    match entry.file_type() {
        kind if kind.is_dir() => fs::create_dir_all(to),
        kind if kind.is_symlink() => std::os::unix::fs::symlink(fs::read_link(entry.path())?, to),
        kind if kind.is_file() => {
            fs::copy(entry.path(), to)?;
            // Otherwise make would generate again what was generated, with tools that may not be here.
            fs::File::open(to)?.set_modified(entry.metadata()?.modified()?)
        }
        _ => Ok(()),
    }
}
