//! Resolves the paths in a side's command.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use parity_config::command;

use crate::environment::Roots;

pub fn command_words(words: &[String], roots: Roots<'_>) -> Vec<OsString> {
    command::rewrite(words, |entry| resolve(entry, roots))
}

/// The program starts in another folder, so a relative path must be anchored to the side's root.
pub(crate) fn resolve(entry: &str, roots: Roots<'_>) -> OsString {
    let expanded = roots.expand(entry);
    if command::is_relative(entry) {
        let relative = Path::new(&expanded);
        roots.project.join(relative.strip_prefix(".").unwrap_or(relative)).into()
    } else {
        expanded
    }
}

/// The path itself, or the jars that Java takes `lib/*` for.
pub(crate) fn with_jars(path: PathBuf) -> Vec<PathBuf> {
    let files = path.parent().filter(|_| is_wildcard(&path)).into_iter().flat_map(fs::read_dir).flatten();
    let is_jar = |file: &PathBuf| file.extension().is_some_and(|it| it == "jar" || it == "JAR");
    let mut jars: Vec<_> = files.flatten().map(|entry| entry.path()).filter(is_jar).collect();
    jars.sort();
    if jars.is_empty() { vec![path] } else { jars }
}

pub(crate) fn is_wildcard(path: impl AsRef<Path>) -> bool {
    path.as_ref().ends_with("*")
}
