//! What legacy was seen to have, as rows for the inventory. An id depends only on the thing that it names.

mod coverage;
mod help;
mod operations;
mod runs;
mod source;

use std::collections::HashSet;

pub use coverage::from_coverage;
pub use help::{Ask, entries, flags_in, from_help};
pub use operations::{from_operations, unreached_operations};
use parity_config::inventory::{Feature, NewRow};
pub use runs::{event_types, from_run};
pub use source::Pattern;

use crate::fits;

/// Those of `seen` that no row covers, each once. A row covers what has its id or its description, and
/// what its `covers` cell lists.
pub fn uncovered(mut seen: Vec<NewRow>, features: &[Feature]) -> Vec<NewRow> {
    let listed = features
        .iter()
        .filter_map(|feature| feature.cell("covers"))
        .flat_map(|cell| cell.split([';', ',', '\n']));
    let (globs, ids): (Vec<_>, Vec<_>) = listed.map(str::trim).partition(|id| id.contains('*'));
    let mut known: HashSet<String> = ids.into_iter().map(str::to_owned).collect();
    known.extend(features.iter().flat_map(|feature| [feature.id.clone(), feature.description.clone()]));
    seen.retain(|row| {
        !known.contains(&row.description)
            && !globs.iter().any(|glob| fits(glob, &row.id))
            && known.insert(row.id.clone())
    });
    seen
}

/// The id leaves out what a list or a spreadsheet would split it at, so that it is read back as written.
fn row(kind: &str, name: &str, subsystem: &str, description: String) -> NewRow {
    let escape = |it: char| match it {
        _ if it.is_whitespace() || it.is_control() || ",;|\"%\u{200b}\u{feff}".contains(it) => {
            format!("%{:02X}", u32::from(it))
        }
        _ => it.to_string(),
    };
    let id = format!("{kind}:{}", name.chars().map(escape).collect::<String>());
    NewRow { id, subsystem: subsystem.to_owned(), description, source_ref: String::new() }
}
