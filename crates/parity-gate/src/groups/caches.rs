//! Tells the caches among the files that differ, since few teams mean to compare those.

use std::collections::BTreeSet;

use parity_report::Difference;

const MAX_LISTED: usize = 8;

/// What to write so that the caches are no longer compared.
pub fn hint<'a>(differences: impl IntoIterator<Item = &'a Difference>) -> Option<String> {
    let blocking = differences.into_iter().filter(|difference| !difference.review);
    let caches: BTreeSet<_> = blocking.filter_map(|difference| cache_of(&difference.target)).collect();
    (!caches.is_empty())
        .then(|| format!("some of these files look like caches, which {} leaves uncompared", rule(&caches)))
}

pub(super) fn title(caches: &BTreeSet<&str>) -> String {
    format!("cache files differ, which {} leaves uncompared", rule(caches))
}

/// Folders of one name in several places take one pattern.
fn rule(caches: &BTreeSet<&str>) -> String {
    let pattern = |cache: &&str| match caches.iter().filter(|other| name(other) == name(cache)).nth(1) {
        Some(_) => format!("\"fs:**/{}\"", name(cache)),
        None => format!("\"{cache}\""),
    };
    let patterns: BTreeSet<_> = caches.iter().map(pattern).collect();
    format!("`observe: [{}]`", patterns.into_iter().take(MAX_LISTED).collect::<Vec<_>>().join(", "))
}

/// The target of the outermost cache folder that holds the file, or that it is.
pub(super) fn cache_of(target: &str) -> Option<&str> {
    let is_plain = |folder: &&str| {
        !folder.contains(['"', '`', '\\', '*', '?', '[', '{']) && !folder.contains(char::is_control)
    };
    let is_cache = |folder: &&str| {
        let name = name(folder);
        name == "__pycache__" || name == ".npm" || name.starts_with('.') && name.ends_with("cache")
    };
    target.strip_prefix("fs:")?;
    let folders = target.match_indices('/').map(|(end, _)| &target[..end]).chain([target]);
    folders.filter(is_cache).find(is_plain)
}

fn name(folder: &str) -> &str {
    folder.rsplit(['/', ':']).next().unwrap_or_default()
}
