//! Changes to the rows of the inventory and of the corrections.

use std::collections::{BTreeSet, HashMap};

use parity_config::inventory::{Feature, Inventory};
use parity_config::project::Project;
use parity_report::SourceLine;

use super::Loosenings;
use super::cases::CasePair;
use crate::fits;
use crate::inventory::changes::weakened;
use crate::lookup::LIST_MARKS;

/// For each name of a case, the ids that such cases have now.
type CaseIds<'a> = HashMap<String, Vec<&'a str>>;

pub(super) fn compare(base: &Project, project: &Project, pairs: &[CasePair<'_>], found: &mut Loosenings) {
    let none = Inventory { file: String::new(), due_phases: None, features: Vec::new() };
    let mut ids = [CaseIds::new(), CaseIds::new()];
    // A case that is gone is listed as that.
    ids[0].extend(base.all_cases().flat_map(|old| old.names()).map(|name| (name, Vec::new())));
    for (old, case) in pairs {
        for (ids, named) in ids.iter_mut().zip([*old, Some(*case)]) {
            named
                .iter()
                .flat_map(|it| it.names())
                .for_each(|name| ids.entry(name).or_default().push(&case.id));
        }
    }
    for (before, now) in [
        (&base.tables.inventory, &project.tables.inventory),
        (&base.tables.corrections, &project.tables.corrections),
    ] {
        let Some(before) = before else { continue };
        let (file, source) =
            (&before.file, |line| Some(SourceLine { file: now.as_ref()?.file.clone(), line }));
        let now = now.as_ref().unwrap_or(&none);
        let (removed, downgraded) = weakened(before, now);
        for id in removed {
            found.note("row", format!("a row of `{file}` was removed"), source(1).as_ref(), &id);
        }
        for row in downgraded {
            let message = format!("a row of `{file}` went from {} to {}", row.from, row.to);
            found.note("row", message, source(1).as_ref(), &row.feature_id);
        }
        let by_id: HashMap<_, _> = now.features.iter().map(|row| (&row.id, row)).collect();
        for (old, row) in before.features.iter().filter_map(|old| Some((old, by_id.get(&old.id)?))) {
            let kept = evidence(row, &ids[1]);
            let is_kept = |name: &&str| kept.contains(name) || kept.iter().any(|glob| fits(glob, name));
            if !evidence(old, &ids[0]).iter().all(is_kept) {
                let message = format!("a row of `{file}` no longer names all the tests that it did");
                found.note("row", message, source(row.line).as_ref(), &row.id);
            }
        }
    }
}

/// The names of its tests, and the present ids of its cases.
fn evidence<'a>(row: &'a Feature, ids: &CaseIds<'a>) -> BTreeSet<&'a str> {
    let cell = row.test_id.as_str();
    let names =
        if ids.contains_key(cell) { vec![cell] } else { cell.split(LIST_MARKS).map(str::trim).collect() };
    let names =
        names.into_iter().chain(row.named_by.iter().map(String::as_str)).filter(|name| !name.is_empty());
    names.flat_map(|name| ids.get(name).cloned().unwrap_or_else(|| vec![name])).collect()
}
