//! Finds the shadow's logs among other files.

use std::path::{Path, PathBuf};

use parity_files::Diagnostic;
use parity_files::files::describe;
use walkdir::WalkDir;

use super::log;

pub(crate) fn logs_in(named: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let (folders, mut logs): (Vec<_>, Vec<_>) = named.iter().cloned().partition(|path| path.is_dir());
    for folder in folders {
        let found =
            files_under(&folder).collect::<Result<Vec<_>, _>>()?.into_iter().filter(|path| log::is_log(path));
        let before = logs.len();
        logs.extend(found);
        if logs.len() == before {
            return Err(Diagnostic::new("this folder holds no log")
                .in_file(&folder)
                .help("a log's name ends in `.jsonl`"));
        }
    }
    Ok(logs)
}

/// In order, less what is in a shadow's own folder, where a program's files lie.
pub(crate) fn files_under(folder: &Path) -> impl Iterator<Item = Result<PathBuf, Diagnostic>> {
    let is_a_shadows = |path: &Path| {
        path.to_string_lossy().ends_with("-samples")
            && ["running", "artifact"].iter().any(|it| path.join(it).exists())
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(move |entry| !is_a_shadows(entry.path())).filter_map(move |entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) => {
            let cause = error.io_error().map_or("it leads back to its own folder".to_owned(), describe);
            let unreadable = Diagnostic::new(format!("cannot read this: {cause}"));
            Some(Err(unreadable
                .in_file(error.path().unwrap_or(folder))
                .help("check its permissions and links")))
        }
    })
}
