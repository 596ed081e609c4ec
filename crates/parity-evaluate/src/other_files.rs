//! What the target `files` covers: all that any side changed, less what the case's other targets and observations name.

use std::collections::BTreeSet;
use std::path::Path;

use parity_config::scenario::{Case, Source};
use parity_diff::{Entry, Format, Listing};

use crate::capture::Capture;

pub struct OtherFiles<'a> {
    others: BTreeSet<&'a Path>,
    /// The folders that were made to hold named files, and that some side lacks, since their names may be random.
    holders: BTreeSet<&'a Path>,
}

impl<'a> OtherFiles<'a> {
    pub fn of(case: &Case, sides: &[&'a Capture]) -> Self {
        let changed = sides.iter().flat_map(|side| side.files.changes.keys()).map(|name| name.as_path());
        let named: Vec<_> = case.sources().filter_map(Source::files).collect();
        let (covered, others): (BTreeSet<&Path>, BTreeSet<&Path>) = changed.partition(|name| {
            named.iter().any(|files| files.names(name)) || is_read_with_a_database(case, name)
        });
        let is_shared = |name: &Path| sides.iter().all(|side| side.files.after.get(name).is_some());
        let above = covered.iter().flat_map(|name| name.ancestors());
        let holders = above.filter(|name| others.contains(name) && !is_shared(name)).collect();
        Self { others, holders }
    }

    /// The entries that pair by name.
    pub fn listing(&self, side: &'a Capture) -> Listing<'a> {
        let is_held = |name: &Path, entry: &Entry| entry.is_folder() && self.holders.contains(name);
        present(&self.others, side).filter(|(name, entry)| !is_held(name, entry)).collect()
    }

    /// The folders of which only the modes are compared.
    pub(super) fn holders(&self, side: &'a Capture) -> Listing<'a> {
        present(&self.holders, side).filter(|(_, entry)| entry.is_folder()).collect()
    }
}

/// SQLite keeps a part of a database in files beside it.
fn is_read_with_a_database(case: &Case, name: &Path) -> bool {
    let database = ["-wal", "-shm", "-journal"].iter().find_map(|suffix| name.to_str()?.strip_suffix(suffix));
    let mut read =
        case.targets.iter().filter(|it| it.format == Format::Sqlite).filter_map(|it| it.source.files());
    database.is_some_and(|database| read.any(|files| files.names(Path::new(database))))
}

fn present<'a>(names: &BTreeSet<&'a Path>, side: &'a Capture) -> impl Iterator<Item = (&'a Path, &'a Entry)> {
    names.iter().filter_map(|name| Some((*name, side.files.after.get(name)?)))
}
