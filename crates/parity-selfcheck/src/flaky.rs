//! Tells a real difference from legacy's own variation, given more runs of legacy.
//!
//! It only ever turns `diverged` into `flaky`, and neither passes.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};

use parity_config::scenario::Source;
use parity_diff::Correspondence;
use parity_evaluate::capture::{Capture, Origin};
use parity_evaluate::{CaseContext, Outcome, evaluate, is_side_effect, name_of_file};
use parity_report::{CaseStatus, Difference, Occurrences, Which, count};

use crate::noise::{self, Series};
use crate::{Comparator, Output, series};

/// What running legacy again showed.
#[derive(Debug, Default)]
pub struct Reruns {
    /// How many runs were of use.
    pub count: usize,
    /// The targets in which legacy differed from itself. `None` when that is not known for all of them.
    varied: Option<BTreeSet<String>>,
}

impl Reruns {
    pub fn is_steady_in(&self, target: &str) -> bool {
        self.count > 0 && self.varied.as_ref().is_some_and(|varied| !varied.contains(target))
    }
}

/// Calls `run_legacy` up to `limit` times. That gives `None` to stop, or why its
/// run was of no use. `noise` is the command that proposes rules for this case.
pub fn check(
    context: &CaseContext<'_>,
    sides: [&Capture; 2],
    (limit, noise): (usize, &dyn Fn() -> String),
    mut run_legacy: impl FnMut() -> Option<Result<Capture, String>>,
    outcome: &mut Outcome,
) -> Reruns {
    // A crash, a timeout, an unmet assertion or a request without a reply is no variation of legacy's.
    let is_excusable = outcome.blocking().all(|it| it.digest.is_some() && (it.waived || !is_side_effect(it)))
        && sides[Which::Candidate].traffic.misses.is_empty();
    let is_live = sides[Which::Legacy].origin == Origin::Live;
    if outcome.status != CaseStatus::Diverged || !is_excusable || !is_live || !is_harmless(context) {
        return Reruns::default();
    }
    let context = &CaseContext { waivers: &[], explains: false, ..*context };
    let (mut again, mut has_varied) = (Vec::new(), false);
    let mut varied = Some(BTreeSet::new());
    while again.len() < limit
        && let Some(run) = run_legacy()
    {
        match run
            .and_then(|capture| capture.defect.as_ref().map(ToString::to_string).map_or(Ok(capture), Err))
        {
            Ok(capture) => again.push(capture),
            Err(cause) => {
                let cause = context.replacements.show(cause.lines().next().unwrap_or_default().as_bytes());
                outcome
                    .hints
                    .push(format!("legacy was run again, but that run gave no usable result: {cause}"));
                break;
            }
        }
        let own = evaluate(context, [Some(sides[Which::Legacy]), again.last()]);
        let varies = own.status == CaseStatus::Error || own.blocking().next().is_some();
        has_varied |= varies;
        varied = varied.filter(|_| own.status != CaseStatus::Error && own.differences_omitted == 0);
        varied.iter_mut().for_each(|varied| varied.extend(own.blocking().map(|it| it.target.clone())));
        if varies && is_explained(context, sides, &again, outcome) {
            let (times, noise) = (count(again.len() + 1, "run"), noise());
            outcome.status = CaseStatus::Flaky;
            outcome.reason = Some(format!(
                "legacy differed from itself in {times}, wherever the candidate differs from it; `{noise}` proposes rules for that"
            ));
            return Reruns { count: again.len(), varied };
        }
    }
    outcome.hints.extend(has_varied.then(|| {
        format!(
            "legacy also differs from itself, though not in all these places; `{}` proposes rules for that",
            noise()
        )
    }));
    Reruns { count: again.len(), varied }
}

/// Whether all that legacy does stays in its sandbox, so that doing it again changes nothing.
fn is_harmless(context: &CaseContext<'_>) -> bool {
    let guards = &context.sides[Which::Legacy].confinement;
    guards.files && guards.tcp && !guards.lifted && guards.allowed.is_empty()
}

/// Each stream of each run and each file is judged alone, since noise in one excuses nothing in another.
fn is_explained(
    context: &CaseContext<'_>,
    sides: [&Capture; 2],
    again: &[Capture],
    outcome: &Outcome,
) -> bool {
    let captures: Vec<_> =
        [sides[Which::Legacy]].into_iter().chain(again).chain([sides[Which::Candidate]]).collect();
    let waived: Vec<_> = outcome.blocking().filter(|it| it.waived).collect();
    // No one target shows that identifiers do not correspond, so legacy must have done that very thing.
    let own = LazyCell::new(|| {
        let each = again.iter().map(|later| evaluate(context, [Some(captures[0]), Some(later)]));
        each.flat_map(|own| own.differences).map(|it| it.digest).collect::<HashSet<_>>()
    });
    let is_of_ids =
        |it: &&Difference| it.note.as_ref().is_some_and(|note| note.starts_with(Correspondence::NOTE));
    let mut of_ids = outcome.blocking().filter(|it| !it.waived).filter(is_of_ids);
    of_ids.all(|it| own.contains(&it.digest))
        && context.case.targets.iter().all(|target| {
            series::runs(context, target).all(|run| {
                let name = context.case.target_name(&target.source, run);
                let is_of_files = target.source.files().is_some() || target.source == Source::OtherFiles;
                // The members of an archive follow its name.
                let is_open =
                    outcome.blocking().any(|it| !it.waived && it.target.split('/').next() == Some(&name));
                if !is_of_files && !is_open && outcome.unlisted.is_none() {
                    return true;
                }
                let all =
                    series::of_runs(context, series::comparator(context, target), &captures, run..run + 1);
                all.apart().into_iter().all(|one| lies_in_the_noise(one, &name, &waived))
            })
        })
}

/// The candidate's output is the last of the series. Each of its differences must vanish under rules that reach only
/// where legacy varied, or be one that legacy itself made.
fn lies_in_the_noise(mut series: Series, name: &str, waived: &[&Difference]) -> bool {
    let Some(candidate) = series.lineups.first_mut().and_then(Vec::pop) else { return true };
    let (first, later) = (&series.lineups[0][0], &series.lineups[0][1..]);
    let holds = |comparator: &Comparator| {
        let own = later.iter().filter_map(|output| differences(comparator, [first, output], name));
        let own = LazyCell::new(|| own.flat_map(|(listed, _)| listed).collect::<Vec<_>>());
        differences(comparator, [first, &candidate], name).is_some_and(|(listed, total)| {
            listed.len() == total
                && listed
                    .iter()
                    .all(|it| waived.iter().copied().chain(own.iter()).any(|other| is_same(it, other)))
        })
    };
    holds(&series.comparator)
        || noise::relax(series.clone())
            .into_iter()
            .all(|target| holds(&Comparator { target, ..series.comparator.clone() }))
}

/// A digest covers the rules that were in force too, so under others the values must tell.
fn is_same(one: &Difference, other: &Difference) -> bool {
    let told = |it: &Difference| {
        let line = it.lines.as_ref().map(|lines| lines.legacy);
        it.legacy.as_ref().or(it.candidate.as_ref()).filter(|_| !it.truncated)?;
        Some((it.target.clone(), it.path.clone(), line, it.values()))
    };
    one.digest.is_some() && (one.digest == other.digest || (told(one).is_some() && told(one) == told(other)))
}

/// Those that block and are listed, and how many block. `None` when the two cannot be compared.
fn differences(
    comparator: &Comparator,
    outputs: [&Output; 2],
    name: &str,
) -> Option<(Vec<Difference>, usize)> {
    let outcome = comparator.compare(outputs, comparator.target.format, &comparator.rules()).ok()?;
    let (mut listed, mut earlier) = (Vec::new(), Occurrences::default());
    for found in outcome.listed().filter(|found| !found.for_review) {
        let name = found.file.as_ref().map_or(name.to_owned(), |file| name_of_file(&comparator.target, file));
        listed.push(Difference::of(&name, found).identified(found.identity, &mut earlier));
    }
    Some((listed, outcome.blocking()))
}
