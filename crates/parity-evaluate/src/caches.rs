//! Tells the caches among the files that differ, since few teams mean to compare those. It only ever advises.

use parity_report::Difference;

/// What to write so that the caches are no longer compared.
pub fn hint<'a>(differences: impl IntoIterator<Item = &'a Difference>) -> Option<String> {
    let blocking = differences.into_iter().filter(|difference| !difference.review);
    let mut caches: Vec<_> = blocking.filter_map(|difference| cache_of(&difference.target)).collect();
    caches.sort_unstable();
    caches.dedup();
    let list = caches.iter().map(|cache| format!("\"{cache}\"")).reduce(|list, more| list + ", " + &more)?;
    Some(format!("some of these files look like caches, which `observe: [{list}]` leaves uncompared"))
}

/// The target of the outermost cache folder that holds the file.
fn cache_of(target: &str) -> Option<&str> {
    let is_plain = |folder: &&str| !folder.contains(['"', '\\', '*', '?', '[', '{']);
    let is_cache = |folder: &&str| {
        let name = folder.rsplit(['/', ':']).next().unwrap_or_default();
        name == "__pycache__" || name == ".npm" || name.starts_with('.') && name.ends_with("cache")
    };
    let folders = target.match_indices('/').map(|(end, _)| &target[..end]);
    folders.filter(is_plain).find(is_cache).filter(|folder| folder.starts_with("fs:"))
}
