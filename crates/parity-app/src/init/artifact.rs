//! Says which file or folder holds each side's program.
//!
//! A change outside the candidate's artifact is no new build, so that one is as wide as the program may be.
//! The candidate cannot read legacy's, so that one holds nothing of the candidate's.

use std::path::{Path, PathBuf};

use parity_files::paths;
use parity_runner::BuildArtifact;

use super::folder::{NEW_NAMES, OLD_NAMES, ProjectFolder};
use super::side::DetectedSide;

/// Legacy's and the candidate's, from the project root.
pub(super) fn choose(legacy: &DetectedSide, candidate: &DetectedSide) -> [Option<String>; 2] {
    let folder = candidate.package.iter().map(|package| package.folder.top.clone());
    let shared: Vec<PathBuf> = folder
        .chain([PathBuf::new(), candidate.program.source.clone().into()])
        .chain(files_in(&candidate.program.command))
        .collect();
    let is_its_own = |path: &PathBuf| shared.iter().all(|other| !other.starts_with(path));
    // One program that is both sides has no files that are legacy's alone.
    let is_separate =
        legacy.program.command != candidate.program.command || legacy.program.env != candidate.program.env;
    let of_legacy = holders(legacy).into_iter().find(|path| is_separate && is_its_own(path));
    [of_legacy, holders(candidate).into_iter().next()].map(|path| {
        path.map(
            |path| if path == Path::new("") { ".".to_owned() } else { path.to_string_lossy().into_owned() },
        )
    })
}

/// What may hold the program, from the widest to a single file.
fn holders(side: &DetectedSide) -> Vec<PathBuf> {
    let mut files = files_in(&side.program.command);
    let folders = match side.package {
        Some(_) => {
            // An interpreter comes before its script.
            files.reverse();
            side.program.folders.iter().map(PathBuf::from).collect()
        }
        // What is yet to be built may turn out to be a script that starts the real program.
        None if files.is_empty() || !files.iter().all(|file| file.exists()) => return Vec::new(),
        None if is_one_native_file(&side.program.command, &files[0]) => Vec::new(),
        None => vec![own_folder(&files).unwrap_or_default()],
    };
    [folders, files].concat()
}

fn is_one_native_file(command: &str, file: &Path) -> bool {
    shlex::split(command).is_some_and(|words| words.len() == 1)
        && BuildArtifact { path: file.to_owned() }.is_self_contained()
}

/// A folder that is called after a side. One such as `bin` may well have a `lib` beside it.
fn own_folder(files: &[PathBuf]) -> Option<PathBuf> {
    let folder = PathBuf::from(files.first()?.components().next()?.as_os_str());
    let is_a_sides = ProjectFolder::at(folder.clone()).is_called(&[&OLD_NAMES[..], &NEW_NAMES].concat());
    (is_a_sides && folder.is_dir() && files.iter().all(|file| file.starts_with(&folder))).then_some(folder)
}

fn files_in(command: &str) -> Vec<PathBuf> {
    let words = shlex::split(command).unwrap_or_default();
    parity_config::command::paths_in_project(&words)
        .filter_map(|path| paths::confine(Path::new(path)))
        .collect()
}
