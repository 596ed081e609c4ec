//! Git LFS keeps a short pointer in a commit, and puts the content in its place as the file is checked out.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Options under which git checks out the pointers, and needs no `git-lfs`.
pub const POINTERS: [&str; 8] = [
    "-c",
    "filter.lfs.process=",
    "-c",
    "filter.lfs.smudge=",
    "-c",
    "filter.lfs.clean=",
    "-c",
    "filter.lfs.required=false",
];
/// Options under which git checks out the content, downloading it if need be, or fails.
pub const CONTENT: [&str; 4] =
    ["-c", "filter.lfs.process=git-lfs filter-process", "-c", "filter.lfs.required=true"];
/// The variable by which a user asks for pointers. It wins over [`CONTENT`].
pub const SKIP: &str = "GIT_LFS_SKIP_SMUDGE";
/// The arguments that list the index's files that are kept in LFS.
pub const LIST: [&str; 4] = ["ls-files", "-z", "--", ":(attr:filter=lfs)"];

pub fn is_pointer(file: &Path) -> bool {
    const START: &[u8] = b"version https://git-lfs.github.com/spec/";
    let mut start = [0; START.len()];
    is_plain_file(file)
        && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == START
}

pub fn has_content(file: &Path) -> bool {
    is_plain_file(file) && !is_pointer(file)
}

fn is_plain_file(file: &Path) -> bool {
    file.symlink_metadata().is_ok_and(|it| it.is_file())
}
