//! Tells a copy of a program from another program that begins with the same script.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::identity::digest;

/// How many of the files in a folder are looked at.
const MAX_FILES: usize = 20_000;
/// Files with these endings or these names are no part of a program.
const DOCUMENT_ENDINGS: [&str; 6] = ["md", "rst", "txt", "log", "pyc", "lock"];
const DOCUMENTS: [&str; 5] = ["README", "LICENSE", "COPYING", "CHANGELOG", "NOTICE"];
/// A larger file is no script, and is not searched for the names of others.
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

/// Two equal files are two programs if the files around them differ. Those lie in the `artifacts`, if both are given.
pub(super) fn is_copy(files: [&Path; 2], artifacts: Option<[PathBuf; 2]>) -> bool {
    if !files.iter().all(|file| file.is_absolute() && file.is_file() && !file.is_symlink())
        || !are_equal(files)
    {
        return false;
    }
    let folders =
        artifacts.filter(|both| both.iter().all(|it| it.is_dir())).unwrap_or_else(|| own_folders(files));
    let script =
        size(files[0]).filter(|size| *size <= MAX_SCRIPT_BYTES).and_then(|_| fs::read(files[0]).ok());
    let is_named = |name: &Path| {
        let stem = name.iter().next().and_then(|first| Path::new(first).file_stem()).unwrap_or_default();
        script.as_ref().is_some_and(|script| memchr::memmem::find(script, stem.as_encoded_bytes()).is_some())
    };
    let tells_apart = |own: &Path, other: &Path| {
        files_under(own).filter(|file| !files.contains(&file.as_path()) && !is_document(file)).any(|file| {
            let name = file.strip_prefix(own).unwrap_or(&file);
            match other.join(name) {
                counterpart if files.contains(&counterpart.as_path()) => false,
                counterpart if counterpart.is_file() => !are_equal([&file, &counterpart]),
                // A file that only one side has may be a test, or the start of the rewrite.
                _ => is_named(name),
            }
        })
    };
    let [old, new] = &folders;
    old.starts_with(new) || new.starts_with(old) || !(tells_apart(old, new) || tells_apart(new, old))
}

/// Whether two folders, as of classes, hold the same files.
pub(super) fn is_copy_of_folder(folders: [&Path; 2]) -> bool {
    if !folders.iter().all(|folder| folder.is_absolute() && folder.is_dir()) {
        return false;
    }
    let [mut old, mut new] = folders.map(files_under);
    for compared in 0..MAX_FILES {
        match (old.next(), new.next()) {
            (Some(old), Some(new))
                if old.strip_prefix(folders[0]) == new.strip_prefix(folders[1])
                    && are_equal([&old, &new]) => {}
            (old, new) => return compared > 0 && old.is_none() && new.is_none(),
        }
    }
    false
}

/// The copies of these programs, and the hard links to them, that lie in these folders.
pub(super) fn copies_of(programs: &[PathBuf], folders: &[PathBuf]) -> Vec<PathBuf> {
    let programs: Vec<_> =
        programs.iter().filter_map(|it| Some((it, size(it).filter(|size| *size > 0)?))).collect();
    let files = folders.iter().filter(|_| !programs.is_empty()).flat_map(|folder| files_under(folder));
    let is_a_copy = |file: &PathBuf| {
        let own = size(file);
        programs
            .iter()
            .any(|(program, size)| own == Some(*size) && *program != file && is_copy([program, file], None))
    };
    files.filter(is_a_copy).collect()
}

/// Less the hidden ones.
fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown).flatten();
    entries.take(MAX_FILES).filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn is_document(file: &Path) -> bool {
    DOCUMENT_ENDINGS.iter().any(|ending| file.extension().is_some_and(|it| it == *ending))
        || DOCUMENTS.iter().any(|name| file.file_name().is_some_and(|it| it == *name))
}

fn size(file: &Path) -> Option<u64> {
    file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len())
}

fn are_equal([old, new]: [&Path; 2]) -> bool {
    size(old) == size(new) && digest(old) == digest(new)
}

/// `old/bin/app` and `new/bin/app` belong to `old` and `new`.
fn own_folders(files: [&Path; 2]) -> [PathBuf; 2] {
    let [old, new] = files.map(|file| file.ancestors().skip(1));
    let mut folders = old.zip(new);
    let (old, new) =
        folders.find(|(old, new)| old == new || old.file_name() != new.file_name()).unwrap_or(files.into());
    [old.to_owned(), new.to_owned()]
}
