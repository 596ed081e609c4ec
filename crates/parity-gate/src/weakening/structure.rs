//! Changes to what stands beside the cases: steps, waivers, shadow mode's terms and the sign-off.

use std::collections::{BTreeSet, HashMap, HashSet};

use parity_config::Step;
use parity_config::conditions::Conditions;
use parity_config::project::{Layer, Project};
use parity_config::scenario::Case;

use super::cases::CasePair;
use super::files::Changed;
use super::{Loosenings, config_line, targets};

pub(super) fn compare(
    base: &Project,
    project: &Project,
    pairs: &[CasePair<'_>],
    changed: &Changed<'_>,
    found: &mut Loosenings,
) {
    steps(base, project, found);
    searches(base, project, found);
    coverage(base, project, found);
    let watch = &project.tables.watch;
    let is_watched = |old: &_| watch.globs.iter().any(|glob| glob.glob() == old);
    if base.tables.watch.required
        && !(watch.required && base.tables.watch.globs.iter().all(|old| is_watched(old.glob())))
    {
        found.note("setting", "the inventory's `watch` now blocks fewer changes".to_owned(), None, "");
    }
    waivers(base, project, pairs, found);
    shadow(base, project, found);
    sign_off(base, project, changed, found);
}

/// Its terms also come from `defaults`, `rule_sets` and `adjust`, which no case need use.
fn shadow(base: &Project, project: &Project, found: &mut Loosenings) {
    let line =
        |it: &Project| Some(it.definition.written.iter().find(|key| key.path.starts_with("shadow"))?.line);
    if let (Some(old), Some(now), Some(_)) = (&base.production.shadow, &project.production.shadow, line(base))
    {
        let source = config_line(project, line(project).unwrap_or(1)).unwrap_or_default();
        targets::compare(&old.case, &Case { id: "shadow".to_owned(), source, ..now.case.clone() }, found);
    }
}

fn steps(base: &Project, project: &Project, found: &mut Loosenings) {
    let now = || project.layers.iter().flat_map(|layer| layer.steps.iter().map(move |step| (layer, step)));
    let soak = base.production.cutover.gates.soak.step.as_ref();
    let is_soak =
        |layer: &Layer, step: &Step| soak.is_some_and(|name| [&layer.name, &step.name].contains(&name));
    for (old_layer, old) in base.layers.iter().flat_map(|it| it.steps.iter().map(move |step| (it, step))) {
        let same: Vec<_> = now()
            .filter(|(layer, step)| {
                checks_as_much(step, old) && (is_soak(layer, step) || !is_soak(old_layer, old))
            })
            .collect();
        let (what, line) = match (same.first(), now().find(|(_, step)| step.name == old.name)) {
            _ if same
                .iter()
                .any(|(layer, _)| !skips_more(&[&layer.conditions], &[&old_layer.conditions])) =>
            {
                continue;
            }
            (Some((layer, _)), _) => ("is skipped more often", layer.line),
            (None, Some((_, namesake))) => ("changed", Some(namesake.line)),
            (None, None) => ("was removed or replaced", None),
        };
        let source = line.and_then(|line| config_line(project, line));
        let message = format!("the step `{}` of the layer `{}` {what}", old.name, old_layer.name);
        found.note("step", message, source.as_ref(), "");
    }
}

fn searches(base: &Project, project: &Project, found: &mut Loosenings) {
    if base.layers.iter().any(|layer| layer.explore.is_some()) {
        let kept =
            std::collections::HashSet::<_>::from_iter(project.operations().iter().map(|it| it.shape()));
        for lost in base.operations().iter().filter(|it| !kept.contains(&it.shape())) {
            found.note("step", format!("the search no longer tries `{}`", lost.name()), None, "");
        }
    }
    for (old_layer, old) in base.layers.iter().filter_map(|layer| Some((layer, layer.explore?))) {
        let is_kept = project.layers.iter().any(|layer| {
            layer.explore.is_some_and(|now| now.covers(&old))
                && !skips_more(&[&layer.conditions], &[&old_layer.conditions])
        });
        if !is_kept {
            let namesake = project.layers.iter().find(|layer| layer.name == old_layer.name);
            let source = namesake.and_then(|layer| config_line(project, layer.line?));
            let what = "was removed, shortened or given a fixed seed, or is skipped more often";
            found.note(
                "step",
                format!("the search of the layer `{}` {what}", old_layer.name),
                source.as_ref(),
                "",
            );
        }
    }
}

/// Without a minimum it gates nothing, and the cutover misses its figure if it is gone.
fn coverage(base: &Project, project: &Project, found: &mut Loosenings) {
    for (old_layer, old) in base.layers.iter().filter_map(|layer| Some((layer, layer.coverage?.min?))) {
        let is_kept = project.layers.iter().any(|layer| {
            layer.coverage.and_then(|now| now.min).is_some_and(|now| now >= old)
                && !skips_more(&[&layer.conditions], &[&old_layer.conditions])
        });
        if !is_kept {
            let namesake = project.layers.iter().find(|layer| layer.name == old_layer.name);
            let message = format!(
                "the minimum of {} for the coverage in the layer `{}` was lowered or removed, or is skipped more often",
                parity_report::percent(old),
                old_layer.name
            );
            found.note(
                "step",
                message,
                namesake.and_then(|layer| config_line(project, layer.line?)).as_ref(),
                "",
            );
        }
    }
}

fn checks_as_much(step: &Step, old: &Step) -> bool {
    // A new field does not compile until it is compared here.
    let Step {
        run,
        image,
        env,
        cwd,
        reports,
        no_files,
        timeout,
        figures,
        measure,
        name: _,
        is_of_a_side: _,
        line: _,
    } = old;
    (&step.run, &step.image, &step.env, &step.cwd) == (run, image, env, cwd)
        && reports.iter().all(|report| step.reports.contains(report))
        && step.no_files == *no_files
        && step.timeout <= *timeout
        && figures.iter().all(|figure| step.figures.contains(figure))
        && measure.is_none_or(|old| step.measure.is_some_and(|now| now.warm_up <= old.warm_up))
}

pub(super) fn skips_more(now: &[&Conditions], before: &[&Conditions]) -> bool {
    let excuses = |all: &[&Conditions]| -> HashSet<String> {
        let skips = all.iter().flat_map(|it| &it.skips).map(|skip| format!("{:?}", skip.when));
        let needs = all.iter().flat_map(|it| &it.needs).filter(|need| need.optional);
        skips.chain(needs.map(|need| need.what.to_string())).collect()
    };
    !excuses(now).is_subset(&excuses(before))
}

/// What people answer for at the cutover.
fn sign_off(base: &Project, project: &Project, changed: &Changed<'_>, found: &mut Loosenings) {
    for old in base
        .production
        .smoke
        .iter()
        .filter(|old| project.production.smoke.iter().all(|item| item.text != old.text))
    {
        found.note("setting", format!("the smoke item `{}` was removed or reworded", old.text), None, "");
    }
    let tables = [&project.tables.inventory, &project.tables.corrections].into_iter().flatten();
    for row in tables.flat_map(|table| &table.features).filter(|row| !row.smoke_items.is_empty()) {
        if !base.production.smoke.iter().any(|item| item.proves().contains(&row.id.as_str())) {
            found.note("row", "a row is now left to the smoke checklist".to_owned(), None, &row.id);
        }
    }
    let signers = base.production.cutover.allowed_signers().trim_start_matches("./");
    if base.definition.written.iter().any(|key| key.path.starts_with("cutover")) && changed.has(signers) {
        found.note("setting", format!("the reviewers in `{signers}` changed"), None, "");
    }
}

fn waivers(base: &Project, project: &Project, pairs: &[CasePair<'_>], found: &mut Loosenings) {
    let old_ids: HashMap<_, _> =
        pairs.iter().filter_map(|(old, case)| Some((&case.id, &(*old)?.id))).collect();
    let each = base.waivers.all().iter();
    let before: HashMap<_, _> =
        each.flat_map(|old| old.digests().map(move |it| ((&old.case, it), old))).collect();
    // A case is counted once for a change only if its waivers come together.
    let mut waivers: Vec<_> = project.waivers.all().iter().collect();
    waivers.sort_by_key(|waiver| &waiver.case);
    for waiver in waivers {
        let id = old_ids.get(&waiver.case).copied().unwrap_or(&waiver.case);
        let changes = waiver.digests().filter_map(|digest| match before.get(&(id, digest)) {
            None => Some("was added"),
            Some(old)
                if old.expires.is_some()
                    && waiver.expires.as_ref().is_none_or(|day| Some(day) > old.expires.as_ref()) =>
            {
                Some("lasts longer")
            }
            Some(old) if old.class != waiver.class && old.class == parity_report::WaiverClass::ToDo => {
                Some("is no longer to do")
            }
            Some(_) => None,
        });
        let reason = waiver.reason.lines().next().unwrap_or_default();
        for what in changes.collect::<BTreeSet<_>>() {
            found.note("waiver", format!("a waiver {what}: {reason}"), Some(&waiver.source), &waiver.case);
        }
    }
}
