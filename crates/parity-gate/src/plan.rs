//! What the verdict needs to know of a project besides its results.

use std::collections::BTreeMap;

use parity_config::inventory::Inventory;
use parity_config::project::Project;
use parity_config::scenario::{Action, Case, Ending, Run};
use parity_report::{RuleReport, RunDefinition, Shard, Sides, Tier, WaiverReport, WaiverStatus, Which};

use crate::conditions::{Surroundings, is_left_to_the_night};

/// It comes from the project, or from the reports of its shards.
#[derive(Default)]
pub struct RunPlan {
    pub(crate) definition_sha256: String,
    pub(crate) whole: RunDefinition,
    /// This run's index and the number of shards.
    pub(crate) shard: Option<(usize, usize)>,
    /// The names of each case that another shard runs.
    pub(crate) of_other_shards: Vec<Vec<String>>,
    /// The ids of this run's cases that this event skips and the nightly run does not.
    pub(crate) nightly_cases: Vec<String>,
    /// Why the results are not all there, when shards are merged.
    pub(crate) gaps: Vec<String>,
    pub(crate) sides: Option<Sides>,
    /// Not yet counted, like the rules.
    pub(crate) tiers: Vec<Tier>,
    pub(crate) rules: BTreeMap<usize, RuleReport>,
    pub(crate) inventory: Option<Inventory>,
    pub(crate) corrections: Option<Inventory>,
    pub(crate) orphaned_waivers: Vec<WaiverReport>,
}

impl RunPlan {
    pub fn of(project: &Project, sides: Option<Sides>, keep_going: bool, here: &dyn Surroundings) -> Self {
        let selected = || project.cases().chain(&project.selection.of_other_shards);
        let mut rules = BTreeMap::new();
        for written in project.cases().flat_map(|case| &case.targets).flat_map(|target| &target.rules) {
            rules.entry(written.id).or_insert_with(|| written.report());
        }
        let tiers = project.layers.iter().flat_map(|layer| {
            layer.tiers.iter().map(|tier| Tier {
                name: tier.name.clone(),
                layer: layer.name.clone(),
                file: tier.file.clone(),
                property: tier.property.clone(),
                ..Tier::default()
            })
        });
        let nightly_layers =
            project.layers.iter().filter(|layer| is_left_to_the_night([&layer.conditions], here));
        let nightly_cases = project.layers.iter().flat_map(|layer| {
            layer
                .cases()
                .filter(move |case| is_left_to_the_night([&layer.conditions, &case.conditions], here))
        });
        Self {
            definition_sha256: project.definition.sha256.clone(),
            whole: RunDefinition {
                cases: selected().count(),
                filtered: project.selection.filtered,
                keep_going,
                audit: if project.purpose.stored_side().is_none() { project.self_check.audit } else { None },
                expects_failure: selected().flat_map(|case| &case.runs).any(expects_failure),
                due_phases: project
                    .tables
                    .inventory
                    .as_ref()
                    .and_then(|inventory| inventory.due_phases.clone()),
                filtered_out: project.selection.filtered_out.iter().map(Case::names).collect(),
                nightly_layers: nightly_layers.map(|layer| layer.name.clone()).collect(),
                inventory_changes: crate::inventory::changes::of(project),
                weakening: crate::weakening::of(project),
                warnings: project.warnings.clone(),
            },
            shard: project.selection.shard.map(|shard| (shard.index, shard.count)),
            of_other_shards: project.selection.of_other_shards.iter().map(Case::names).collect(),
            nightly_cases: nightly_cases.map(|case| case.id.clone()).collect(),
            gaps: Vec::new(),
            sides,
            tiers: tiers.collect(),
            rules,
            inventory: project.tables.inventory.clone(),
            corrections: project.tables.corrections.clone(),
            orphaned_waivers: orphaned_waivers(project),
        }
    }

    /// Marks the rules that have expired by `today`.
    #[must_use]
    pub fn on(mut self, today: &str) -> Self {
        self.rules.values_mut().for_each(|rule| rule.upkeep = rule.upkeep.on(today));
        self
    }

    /// Counts these cases as not run, without making the run partial.
    #[must_use]
    pub fn lacking<'a>(mut self, cases: impl Iterator<Item = &'a Case>) -> Self {
        self.whole.filtered_out.extend(cases.map(Case::names));
        self
    }

    /// For a run that stopped before it had started all that was selected.
    #[must_use]
    pub fn partial_if(mut self, has_stopped_early: bool) -> Self {
        self.whole.filtered |= has_stopped_early;
        self
    }

    pub(crate) fn is_partial(&self) -> bool {
        self.whole.filtered || self.shard.is_some() || !self.gaps.is_empty()
    }

    pub(crate) fn shard(&self) -> Option<Shard> {
        self.shard.map(|(index, count)| Shard {
            index,
            count,
            whole: self.whole.clone(),
            nightly_cases: self.nightly_cases.clone(),
        })
    }
}

fn expects_failure(run: &Run) -> bool {
    run.expect[Which::Legacy].ending.as_ref().is_some_and(|ending| *ending != Ending::Exited(0))
        || run.requests().any(|request| request.expect.status.is_some_and(|status| status >= 400))
        || run.cues.iter().any(|cue| matches!(cue.action, Action::Signal(_)))
}

fn orphaned_waivers(project: &Project) -> Vec<WaiverReport> {
    let is_orphan = project.lacks_case();
    let orphans = project.waivers.all().iter().filter(|waiver| is_orphan(&waiver.case));
    orphans.map(|waiver| WaiverReport { status: WaiverStatus::Stale, ..waiver.clone() }).collect()
}
