//! Changes to cases, and each case as the base would have judged it.

use std::collections::{HashMap, HashSet};

use parity_config::conditions::Conditions;
use parity_config::project::{BaseDefinition, Project};
use parity_config::scenario::Case;
use parity_diff::Identity;
use parity_report::WaiverReport;

use super::files::{self, Changed};
use super::structure::skips_more;
use super::{Loosenings, assertions, targets};
use crate::fits;

/// A case as it was at the base, if it was there, and as it is.
pub(super) type CasePair<'a> = (Option<&'a Case>, &'a Case);

pub(super) fn compare(
    base: &Project,
    project: &Project,
    pairs: &[CasePair<'_>],
    changed: &Changed<'_>,
    found: &mut Loosenings,
) {
    let listed = &base.production.cutover.gates.baseline.cases;
    let is_listed = |case: &Case| listed.iter().any(|id| case.names().iter().any(|name| fits(id, name)));
    let explores = base.layers.iter().any(|layer| layer.explore.is_some());
    let kept: HashSet<_> = pairs.iter().filter_map(|(old, _)| Some(&old.as_ref()?.id)).collect();
    for old in base.all_cases().filter(|old| !kept.contains(&old.id)) {
        found.note("case", format!("a case of `{}` was removed", old.source.file), None, &old.id);
    }
    for &(old, case) in pairs {
        let mut note = |kind, message: String| found.note(kind, message, Some(&case.source), &case.id);
        if let Some(reason) = &case.known_gap
            && old.is_none_or(|old| old.known_gap.is_none())
        {
            note(
                "known-gap",
                format!("a known gap was added: {}", reason.lines().next().unwrap_or_default()),
            );
        }
        let Some(old) = old else { continue };
        let is_changed = |store: &parity_files::store::Store| changed.has(store.name_of(&case.id));
        let changes = [
            ("case", input(old) != input(case), "what a case is given or allowed changed"),
            ("case", case.only.is_some() && case.only != old.only, "a case runs on one side only"),
            ("case", is_listed(old) && !is_listed(case), "a case was renamed out of the cutover's baseline"),
            (
                "known-gap",
                case.known_gap.is_some() && case.known_gap_upkeep.outlasts(&old.known_gap_upkeep),
                "a known gap lasts longer",
            ),
            (
                "case",
                explores && !case.options.vary.covers(&old.options.vary),
                "the search varies less of a case",
            ),
            ("case", case.timeout > old.timeout, "a case's timeout was raised"),
            (
                "case",
                skips_more(&conditions(project, case), &conditions(base, old)),
                "a case is skipped more often",
            ),
            (
                "frozen",
                is_changed(&project.frozen.store),
                "legacy's frozen result was added, changed or removed",
            ),
            ("cassette", is_changed(&project.cassettes), "a cassette was added, changed or removed"),
        ];
        for (kind, _, message) in changes.into_iter().filter(|(_, holds, _)| *holds) {
            note(kind, message.to_owned());
        }
        files::of_case(base, old, changed).into_iter().for_each(|(kind, message)| note(kind, message));
        assertions::relaxations(old, case).into_iter().for_each(|message| note("assertion", message));
        targets::compare(old, case, found);
    }
}

/// Each case with the one that it was at the base, in an order that no shard or filter changes.
pub(super) fn pairs<'a>(base: &'a Project, project: &'a Project) -> Vec<CasePair<'a>> {
    let mut cases: Vec<_> = project.all_cases().collect();
    cases.sort_by_key(|case| (&case.source.file, case.source.line, &case.id));
    let mut before: HashMap<_, _> = base.all_cases().map(|old| (&old.id, old)).collect();
    let mut pairs: Vec<_> = cases.into_iter().map(|case| (before.remove(&case.id), case)).collect();
    // A new name for the same input is the same case, unless the name leads to stored results.
    let is_stored = |old: &Case| base.frozen.store.has(&old.id) || base.cassettes.has(&old.id);
    let mut gone: HashMap<Identity, Vec<&Case>> = HashMap::new();
    for old in base.all_cases().filter(|old| before.contains_key(&old.id) && !is_stored(old)) {
        gone.entry(input(old)).or_default().push(old);
    }
    for (old, case) in pairs.iter_mut().rev().filter(|(old, _)| old.is_none()) {
        *old = gone.get_mut(&input(case)).and_then(Vec::pop);
    }
    pairs
}

/// Of all that either side is given.
fn input(case: &Case) -> Identity {
    // The fingerprint has only those permissions that bear on legacy.
    case.input_identity().and(Identity::of(&case.teardown)).and(format!("{:?}", case.options.allow))
}

fn conditions<'a>(project: &'a Project, case: &'a Case) -> Vec<&'a Conditions> {
    let layer = project.layers.iter().find(|layer| layer.files.contains(&case.source.file));
    layer.map(|layer| &layer.conditions).into_iter().chain([&case.conditions]).collect()
}

/// The terms on which the base judged each case.
pub struct BaseSettings<'a> {
    base: &'a Project,
    project: &'a Project,
    before: HashMap<&'a str, &'a Case>,
}

impl<'a> BaseSettings<'a> {
    pub fn of(project: &'a Project) -> Option<Self> {
        let BaseDefinition::Loaded(base, _) = &project.base.gate.as_ref()?.definition else { return None };
        let pairs = pairs(base, project).into_iter();
        Some(Self {
            base,
            project,
            before: pairs.filter_map(|(old, case)| Some((&*case.id, old?))).collect(),
        })
    }

    /// The case with the base's targets, rules, known gap and assertions, and the base's waivers for it.
    /// `None` when those are its own.
    pub fn apply(&self, case: &Case) -> Option<(Case, Vec<&'a WaiverReport>)> {
        let old = self.before.get(&*case.id).copied();
        let waivers: Vec<_> = self.base.waivers.of_case(old.map_or(&case.id, |old| &old.id)).collect();
        let known: HashSet<_> =
            waivers.iter().flat_map(|old| old.digests().map(|digest| (digest, &old.expires))).collect();
        let is_known =
            |new: &WaiverReport| new.digests().all(|digest| known.contains(&(digest, &new.expires)));
        let mut is_same = self.project.waivers.of_case(&case.id).all(is_known)
            && (case.known_gap.is_none() || old.is_some_and(|old| old.known_gap.is_some()));
        is_same &= old.is_none_or(|old| {
            targets::are_the_same(&old.targets, &case.targets)
                && old.observe == case.observe
                && !case.known_gap_upkeep.outlasts(&old.known_gap_upkeep)
                && assertions::relaxations(old, case).is_empty()
        });
        if is_same {
            return None;
        }
        let mut judged = Case { known_gap: old.and_then(|old| old.known_gap.clone()), ..case.clone() };
        if let Some(old) = old {
            judged.known_gap_upkeep = old.known_gap_upkeep.clone();
            (judged.targets, judged.observe) = (old.targets.clone(), old.observe.clone());
            // What was asserted of other input says nothing of this.
            if input(old) == input(case) {
                judged.runs.iter_mut().zip(&old.runs).for_each(|(run, old)| run.expect = old.expect.clone());
            }
        }
        Some((judged, waivers))
    }
}
