//! A file that changed has changed under each name that a link gives it.

use std::path::PathBuf;

use super::BaseCheckout;

/// The paths in the base's folder that lead to a changed file, with links or without.
pub(super) fn changed(base: &BaseCheckout) -> Vec<PathBuf> {
    let files: Vec<_> = base.changed.iter().map(|name| base.top.join(name)).collect();
    let mut through_links = Vec::new();
    for link in base.tracked.iter().map(|name| base.top.join(name)).filter(|path| path.is_symlink()) {
        let Ok(target) = link.canonicalize() else { continue };
        let below = files.iter().filter_map(|file| file.strip_prefix(&target).ok());
        through_links.extend(below.map(|rest| link.iter().chain(rest).collect::<PathBuf>()));
    }
    [files, through_links].concat()
}
