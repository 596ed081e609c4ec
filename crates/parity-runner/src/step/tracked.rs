//! Finds the tracked files that a step's `no_files` forbids.

use std::path::PathBuf;

use parity_files::paths;

use crate::Context;

/// Paths are relative to the project root, and only what lies under that counts.
pub(super) fn forbidden(context: &Context<'_>, globs: &[String]) -> Result<Vec<String>, String> {
    let root = &context.project.root;
    let listing = context.git()?.git(root, &["ls-files", "-z", "--recurse-submodules"]).output();
    let listing = listing.map_err(|cause| format!("git cannot list the tracked files: {cause}"))?;
    let tracked = parity_git::paths(&listing);
    if tracked.is_empty() {
        return Err("git tracks no file here, so none could have matched".to_owned());
    }
    let (mut wanted, mut excepted) = (Vec::new(), Vec::new());
    for glob in globs {
        let (list, glob) =
            glob.strip_prefix('!').map_or((&mut wanted, glob.as_str()), |glob| (&mut excepted, glob));
        // As in `.gitignore`, a name without a folder is looked for at every depth.
        let glob = glob.trim_end_matches('/');
        let anchored = if glob.contains('/') {
            glob.trim_start_matches("./").trim_start_matches('/').to_owned()
        } else {
            format!("**/{glob}")
        };
        list.push(paths::glob(&anchored).map_err(|error| error.to_string())?);
    }
    let is_forbidden = |file: &PathBuf| {
        let [is_wanted, is_excepted] = [&wanted, &excepted]
            .map(|globs| globs.iter().any(|glob| file.ancestors().any(|path| glob.is_match(path))));
        is_wanted && !is_excepted
    };
    Ok(tracked.into_iter().filter(is_forbidden).map(|file| file.display().to_string()).collect())
}
