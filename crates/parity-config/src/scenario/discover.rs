//! Finds the scenario files that a path or a glob names.

use std::path::{Path, PathBuf};

use parity_files::{Diagnostic, paths};
use walkdir::{DirEntry, WalkDir};

pub(crate) struct ScenarioFile {
    pub(crate) path: PathBuf,
    /// Whether the file was named itself, and so must hold scenarios.
    pub(crate) named: bool,
}

/// The files in natural order. A folder gives every YAML file under it that is not hidden.
pub(crate) fn discover(root: &Path, pattern: &str) -> Result<Vec<ScenarioFile>, Diagnostic> {
    let mut found = Vec::new();
    for path in paths::expand(root, pattern)? {
        if !path.is_dir() {
            let named = path == root.join(pattern);
            if named || is_yaml(&path) {
                found.push(ScenarioFile { path, named });
            }
            continue;
        }
        let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(&path).min_depth(1).follow_links(true).into_iter().filter_entry(is_visible)
        {
            match entry {
                Ok(entry) if !entry.file_type().is_dir() && is_yaml(entry.path()) => {
                    found.push(ScenarioFile { path: entry.into_path(), named: false });
                }
                Ok(_) => {}
                // Fixtures may hold links that lead nowhere or in a circle.
                Err(error) if error.path().is_some_and(|link| link.is_symlink() && !is_yaml(link)) => {}
                Err(error) => {
                    return Err(Diagnostic::new(format!("cannot read `{pattern}`: {error}"))
                        .help("fix or remove that path"));
                }
            }
        }
    }
    if found.is_empty() {
        return Err(Diagnostic::new(format!("there is no scenario file at `{pattern}`"))
            .help("name a `.yaml` file, a folder of them, or a glob"));
    }
    found.sort_by(|left, right| paths::natural_order(&left.path, &right.path));
    Ok(found)
}

fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("yaml") || ending.eq_ignore_ascii_case("yml"))
}
