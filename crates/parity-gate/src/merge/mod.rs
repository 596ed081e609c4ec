//! Joins the reports of a run's shards into the report that one run would have made.

mod layers;

use std::collections::{BTreeMap, HashMap};

use parity_config::inventory::{Feature, Inventory};
use parity_report::{
    CaseReport, EvidenceKind, InventoryReport, Report, RuleReport, Shard, SideReport, Sides, Which,
};

use crate::{RunPlan, conclude};

/// Each report comes with the name of its file, and with its `shard`. There is at least one.
pub fn merge(reports: Vec<(String, Shard, Report)>) -> Report {
    let (shards, mut gaps) = one_of_each(reports);
    let Some((Shard { count, mut whole, .. }, first)) =
        shards.first().map(|(shard, report)| (shard.clone(), report))
    else {
        return Report::default();
    };
    let reports = || shards.iter().map(|(_, report)| report);
    let mut cases = dealt_back(&shards, count);
    if gaps.is_empty() && cases.len() != whole.cases {
        gaps.push(format!(
            "the shards hold {} cases, but the run has {}; run them again",
            cases.len(),
            whole.cases
        ));
    }
    for which in Which::BOTH {
        let ran = || {
            reports()
                .filter_map(|report| Some(report.sides.as_ref()?.each()[which].1))
                .filter(|side| side.confinement.is_some())
        };
        let differ = |part: fn(&SideReport) -> String| {
            ran().zip(ran().skip(1)).any(|(left, right)| part(left) != part(right))
        };
        // Two builds of one commit need not give the same bytes, but a script or an image is not built.
        let is_built = reports()
            .flat_map(|report| &report.layers)
            .flat_map(|layer| &layer.steps)
            .any(|step| step.run.is_some());
        if differ(|side| format!("{:?}", (&side.sha256, &side.files, &side.version, &side.commit))) {
            let message = format!("the shards did not all run the same file as {which}");
            if is_built && !differ(|side| format!("{:?}", (&side.version, &side.commit))) {
                whole.warnings.push(message)
            } else {
                gaps.push(message)
            }
        }
    }
    let layers = layers::join(&reports().collect::<Vec<_>>(), &mut cases, whole.keep_going);
    let tiers: HashMap<_, _> =
        reports().flat_map(|report| &report.tiers).map(|tier| (&tier.file, tier)).collect();
    let files = cases.chunk_by(|a, b| a.source.file == b.source.file).map(|cases| &cases[0].source.file);
    let uncounted = |rule: &RuleReport| (rule.id, RuleReport { matched: 0, hidden: 0, ..rule.clone() });
    let table = |report: &InventoryReport| Inventory {
        file: report.file.clone(),
        due_phases: whole.due_phases.clone(),
        features: report.rows.iter().map(Feature::of).collect(),
    };
    let plan = RunPlan {
        definition_sha256: first.definition_sha256.clone(),
        sides: reports().filter_map(|report| report.sides.clone()).reduce(|left, right| Sides {
            legacy: join_side(left.legacy, right.legacy),
            candidate: join_side(left.candidate, right.candidate),
        }),
        tiers: files.filter_map(|file| tiers.get(file).copied().cloned()).collect(),
        rules: reports().flat_map(|report| &report.rules).map(uncounted).collect(),
        inventory: first.inventory.as_ref().map(table),
        corrections: first.corrections.as_ref().map(table),
        nightly_cases: shards.iter().flat_map(|(shard, _)| shard.nightly_cases.clone()).collect(),
        orphaned_waivers: first.orphaned_waivers.clone(),
        whole,
        gaps,
        ..RunPlan::default()
    };
    Report {
        commit: first.commit.clone(),
        parents: first.parents.clone(),
        repository: first.repository.clone(),
        folder: first.folder.clone(),
        dirty: reports().any(|report| report.dirty),
        parity_version: first.parity_version.clone(),
        platform: if reports().all(|it| it.platform == first.platform) {
            first.platform.clone()
        } else {
            None
        },
        may_be_altered: reports().any(|report| report.may_be_altered),
        started_at: reports().map(|report| report.started_at.clone()).min().unwrap_or_default(),
        duration_ms: reports().map(|report| report.duration_ms).max().unwrap_or_default(),
        ..conclude(plan, layers, cases, false)
    }
}

/// The shards that belong with the first, in order, and all that keeps them from being one whole run.
fn one_of_each(reports: Vec<(String, Shard, Report)>) -> (Vec<(Shard, Report)>, Vec<String>) {
    let mut kept: BTreeMap<usize, (String, Shard, Report)> = BTreeMap::new();
    let mut gaps = Vec::new();
    for (file, shard, report) in reports {
        let mismatch = kept.values().next().and_then(|(other, first_shard, first)| {
            let what = [
                (report.commit != first.commit, "of another commit"),
                (report.definition_sha256 != first.definition_sha256, "of another definition"),
                (report.parity_version != first.parity_version, "from another version of parity"),
                (shard.count != first_shard.count, "one of another number of shards"),
                (shard.whole != first_shard.whole, "from a run with other options"),
            ];
            what.into_iter()
                .find(|(differs, _)| *differs)
                .map(|(_, what)| format!("`{file}` is {what} than `{other}`"))
        });
        let name = format!("shard {} of {}", shard.index, shard.count);
        if let Some(mismatch) = mismatch {
            gaps.push(mismatch);
        } else if let Some((other, ..)) = kept.get(&shard.index) {
            gaps.push(format!("{name} is given twice, as `{other}` and as `{file}`"));
        } else {
            gaps.extend(report.cancelled.then(|| format!("{name} was cancelled")));
            kept.insert(shard.index, (file, shard, report));
        }
    }
    let count = kept.values().next().map_or(0, |(_, shard, _)| shard.count);
    gaps.extend(
        (1..=count)
            .filter(|index| !kept.contains_key(index))
            .map(|index| format!("shard {index} of {count} is missing")),
    );
    (kept.into_values().map(|(_, shard, report)| (shard, report)).collect(), gaps)
}

/// The cases in the order in which they were dealt.
fn dealt_back(shards: &[(Shard, Report)], count: usize) -> Vec<CaseReport> {
    let placed = shards.iter().flat_map(|(shard, report)| (shard.index..).step_by(count).zip(&report.cases));
    placed.collect::<BTreeMap<_, _>>().into_values().cloned().collect()
}

/// A shard in which a side did not run knows less of it.
fn join_side(left: SideReport, right: SideReport) -> SideReport {
    let confinement = [&left.confinement, &right.confinement]
        .into_iter()
        .flatten()
        .cloned()
        .reduce(|left, right| left.and(&right));
    let evidence = if right.evidence == EvidenceKind::Synthetic { right.evidence } else { left.evidence };
    SideReport { confinement, evidence, ..if left.confinement.is_some() { left } else { right } }
}
