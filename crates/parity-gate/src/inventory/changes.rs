//! The pull-request rule: a change to watched paths should change the inventory, and no row gets weaker unseen.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use parity_config::inventory::{Claim, Feature, Inventory};
use parity_config::project::{BaseDefinition, Project};
use parity_report::{
    Downgrade, InventoryChanges, InventoryReport, LayerStatus, Problem, Proof, Report, SourceLine, Subject,
    Verdict, count,
};

use super::listed;

/// `None` when there is nothing to compare with, and no need to.
pub(crate) fn of(project: &Project) -> Option<InventoryChanges> {
    let (inventory, watch) = (project.tables.inventory.as_ref()?, &project.tables.watch);
    let blank = InventoryChanges { required: watch.required, ..InventoryChanges::default() };
    let history = match project.base.history.as_ref()? {
        Ok(history) => history,
        Err(_) if watch.globs.is_empty() => return None,
        Err(reason) => return Some(InventoryChanges { unknown: Some(reason.clone()), ..blank }),
    };
    let watched: Vec<_> = history.changed.iter().filter(|file| watch.covers(file)).cloned().collect();
    let places: HashSet<_> = watched.iter().flat_map(|file| Path::new(file).ancestors()).collect();
    let is_touched = |feature: &&Feature| feature.source_files().any(|file| places.contains(Path::new(file)));
    let touched = inventory.features.iter().filter(is_touched).map(|feature| feature.id.clone()).collect();
    // Only the base's own config knows its encoding, which this change may have replaced.
    let loaded = project.base.gate.as_ref().and_then(|base| match &base.definition {
        BaseDefinition::Loaded(base, _) => {
            base.tables.inventory.as_ref().filter(|it| it.file == inventory.file)
        }
        _ => None,
    });
    let earlier = Inventory {
        file: inventory.file.clone(),
        due_phases: inventory.due_phases.clone(),
        features: loaded.map_or(&history.features, |loaded| &loaded.features).clone(),
    };
    let (removed, downgraded) = weakened(&earlier, inventory);
    Some(InventoryChanges {
        base: Some(history.base.clone()),
        edited: history.changed.contains(&inventory.file),
        base_is_damaged: history.is_damaged && loaded.is_none(),
        watched,
        touched,
        removed,
        downgraded,
        ..blank
    })
}

/// The rows that are gone, and those that promise less.
pub(crate) fn weakened(earlier: &Inventory, inventory: &Inventory) -> (Vec<String>, Vec<Downgrade>) {
    let before = &earlier.features;
    let now: HashMap<_, _> = inventory.features.iter().map(|feature| (&feature.id, feature)).collect();
    let rank = |feature: &Feature| match feature.claim {
        _ if feature.is_dropped() => (0, "dropped"),
        Claim::LegacyOnly => (1, feature.claim.as_str()),
        Claim::CandidateOnly => (2, feature.claim.as_str()),
        Claim::Both => (3, feature.claim.as_str()),
        Claim::ParityVerified => (4, feature.claim.as_str()),
    };
    let downgrade = |old: &Feature| {
        let new = now.get(&old.id)?;
        let (from, to) = match (rank(old), rank(new)) {
            (from, to) if to < from => (from.1, to.1),
            _ if earlier.is_due(old) && !inventory.is_due(new) => ("due", "not due"),
            _ => return None,
        };
        Some(Downgrade { feature_id: old.id.clone(), from: from.to_owned(), to: to.to_owned() })
    };
    let removed = before.iter().filter(|old| !now.contains_key(&old.id)).map(|old| old.id.clone());
    (removed.collect(), before.iter().filter_map(downgrade).collect())
}

pub(super) fn judge(
    changes: &InventoryChanges,
    file: &str,
    problems: &mut Vec<Problem>,
    warnings: &mut Vec<String>,
) {
    let objection = match &changes.unknown {
        Some(reason) => Some((Verdict::Unproven, format!("the watched paths were not checked: {reason}"))),
        None if changes.edited || changes.watched.is_empty() => None,
        None => {
            let rows = match changes.touched.as_slice() {
                [] => "add a row for what is new".to_owned(),
                touched => format!("review the rows {}", listed(touched)),
            };
            Some((
                Verdict::Fail,
                format!("{} changed, but `{file}` did not; {rows}", listed(&changes.watched)),
            ))
        }
    };
    match objection {
        Some((verdict, message)) if changes.required => {
            let source = Some(SourceLine { file: file.to_owned(), line: 1 });
            problems.push(Problem { verdict, about: Subject::Run, name: String::new(), message, source });
        }
        other => warnings.extend(other.map(|(_, message)| message)),
    }
    warnings.extend(changes.base_is_damaged.then(|| {
        format!("the base's `{file}` cannot be read in full, so more rows may be removed or downgraded than are named")
    }));
    warnings.extend(losses(&changes.removed, &changes.downgraded));
}

fn losses(removed: &[String], downgraded: &[Downgrade]) -> impl Iterator<Item = String> {
    let downgraded: Vec<_> =
        downgraded.iter().map(|row| format!("{}: {} to {}", row.feature_id, row.from, row.to)).collect();
    let line = |what: &str, rows: &[String]| {
        (!rows.is_empty())
            .then(|| format!("{} {what} since the base: {}", count(rows.len(), "row"), listed(rows)))
    };
    [line("removed", removed), line("downgraded", &downgraded)].into_iter().flatten()
}

/// Adds what only an earlier report can show, such as a row that was verified and is now waived.
pub(crate) fn label(report: &mut Report, base: &Report) {
    let table = |it: Option<&InventoryReport>| Inventory {
        file: String::new(),
        due_phases: None,
        features: it.iter().flat_map(|it| &it.rows).map(Feature::of).collect(),
    };
    let Some(before) = &base.inventory else { return };
    let (mut removed, mut downgraded) = weakened(&table(Some(before)), &table(report.inventory.as_ref()));
    if let Some(inventory) = &mut report.inventory {
        let was_verified: HashMap<_, _> = before
            .rows
            .iter()
            .filter(|row| row.proof == Proof::Verified)
            .map(|row| (&row.feature_id, &row.layers))
            .collect();
        let has_passed = |name: &String| {
            report.layers.iter().any(|it| it.name == *name && it.status == LayerStatus::Passed)
        };
        let lost = inventory.rows.iter().filter(|row| {
            was_verified.get(&row.feature_id).is_some_and(|layers| match row.proof {
                Proof::Verified => false,
                // Its test was in a layer that has run, and is now only presumed to be nightly.
                Proof::NotRun => row.nightly && row.evidence.is_empty() && layers.iter().all(has_passed),
                _ => true,
            })
        });
        downgraded.extend(lost.map(|row| Downgrade {
            feature_id: row.feature_id.clone(),
            from: Proof::Verified.as_str().to_owned(),
            to: row.proof.as_str().to_owned(),
        }));
        let changes = inventory.changes.get_or_insert_with(|| InventoryChanges {
            base: base.commit.clone(),
            ..InventoryChanges::default()
        });
        let earlier = changes.downgraded.iter().map(|row| &row.feature_id);
        let mut named: HashSet<_> = changes.removed.iter().chain(earlier).cloned().collect();
        removed.retain(|id| named.insert(id.clone()));
        downgraded.retain(|row| named.insert(row.feature_id.clone()));
        changes.removed.extend(removed.clone());
        changes.downgraded.extend(downgraded.clone());
    }
    report.warnings.splice(..0, losses(&removed, &downgraded));
}
