//! Runs legacy again in a case that diverged, to tell a real difference from legacy's own variation.
//!
//! It only ever turns `diverged` into `flaky`, and neither passes.

use std::cell::LazyCell;

use parity_diff::Correspondence;
use parity_diff::rule::Rewrite;
use parity_model::report::{CaseReport, CaseStatus, Difference};
use parity_model::scenario::Source;
use parity_model::{Which, count};
use parity_selfcheck::noise::{self, Series};
use parity_selfcheck::{Lens, Output};

use super::{compare, prove, series, side_effects};
use crate::capture::Capture;
use crate::turn::{Abort, Bench, Turn};

/// Legacy's capture is a live one.
pub(super) fn rerun(turn: &Turn<'_>, sides: [&Capture; 2], bench: &mut Bench<'_>, report: &mut CaseReport) {
    // A crash, a timeout, an unmet assertion or a request without a reply is no variation of legacy's.
    let is_excusable =
        report.blocking().all(|it| it.digest.is_some() && (it.waived || !side_effects::is_one_of_these(it)))
            && sides[Which::Candidate].traffic.misses.is_empty();
    if report.status != CaseStatus::Diverged || !is_excusable || !is_harmless(turn) {
        return;
    }
    let (context, names) = (turn.stage.context, prove::names_of_programs(turn, None));
    let (mut again, mut has_varied) = (Vec::new(), false);
    while again.len() < context.project.self_check.reruns {
        match turn.take(Which::Legacy, bench, true) {
            Ok(Capture { defect: Some(cause), .. }) | Err(Abort::Error(cause)) => {
                let cause = turn.replacements.show(cause.lines().next().unwrap_or_default().as_bytes());
                report.hints.push(format!("legacy was run again, and that run was of no use: {cause}"));
                break;
            }
            Ok(capture) => again.push(capture),
            Err(Abort::Cancelled) => break,
        }
        report.reruns = again.len();
        let latest = [sides[Which::Legacy], &again[again.len() - 1]];
        let varies = differ(turn, latest, &names);
        has_varied |= varies;
        if varies && is_explained(turn, sides, &again, &names, report) {
            let (times, noise) =
                (count(again.len() + 1, "run"), context.command("noise", &[], &turn.case.id));
            report.status = CaseStatus::Flaky;
            report.reason = Some(format!(
                "legacy differed from itself in {times}, wherever the candidate differs from it; `{noise}` proposes rules for that"
            ));
            return;
        }
    }
    report.hints.extend(has_varied.then(|| {
        let noise = context.command("noise", &[], &turn.case.id);
        format!("legacy also differs from itself, though not in all these places; `{noise}` proposes rules for that")
    }));
}

/// Whether all that legacy does stays in its sandbox, so that doing it again changes nothing.
fn is_harmless(turn: &Turn<'_>) -> bool {
    let guards = turn.stage.confinement(Which::Legacy, &turn.case.allow);
    guards.files && guards.tcp && !guards.lifted && guards.allowed.is_empty()
}

/// Each stream of each run and each file is judged alone, since noise in one excuses nothing in another.
fn is_explained(
    turn: &Turn<'_>,
    sides: [&Capture; 2],
    again: &[Capture],
    names: &[Rewrite],
    report: &CaseReport,
) -> bool {
    let captures: Vec<_> =
        [sides[Which::Legacy]].into_iter().chain(again).chain([sides[Which::Candidate]]).collect();
    let waived: Vec<_> = report.blocking().filter(|it| it.waived).collect();
    // No one target shows that identifiers do not correspond, so legacy must have done that very thing.
    let own = LazyCell::new(|| {
        Vec::from_iter(
            again.iter().flat_map(|later| compared(turn, [captures[0], later], names).0.differences),
        )
    });
    let is_of_ids =
        |it: &&Difference| it.note.as_ref().is_some_and(|note| note.starts_with(Correspondence::NOTE));
    let mut of_ids = report.blocking().filter(|it| !it.waived).filter(is_of_ids);
    of_ids.all(|it| own.iter().any(|own| own.digest == it.digest))
        && turn.case.targets.iter().all(|target| {
            series::runs(turn, target).all(|run| {
                let name = parity_gate::case::target_name(turn.case, &target.source, run);
                let is_of_files = target.source.files().is_some() || target.source == Source::OtherFiles;
                let is_open = report.blocking().any(|it| !it.waived && it.target == name);
                if !is_of_files && !is_open && report.unlisted.is_none() {
                    return true;
                }
                let all = series::of_runs(turn, series::lens(turn, target, names), &captures, run..run + 1);
                all.apart().into_iter().all(|one| lies_in_the_noise(one, &name, &waived))
            })
        })
}

/// The candidate's output is the last of the series. Each of its differences must vanish under rules that reach only
/// where legacy varied, or be one that legacy itself made.
fn lies_in_the_noise(mut series: Series, name: &str, waived: &[&Difference]) -> bool {
    let Some(candidate) = series.lineups.first_mut().and_then(Vec::pop) else { return true };
    let (first, later) = (&series.lineups[0][0], &series.lineups[0][1..]);
    let holds = |lens: &Lens| {
        let own = later.iter().filter_map(|output| differences(lens, [first, output], name));
        let own = LazyCell::new(|| own.flat_map(|(listed, _)| listed).collect::<Vec<_>>());
        differences(lens, [first, &candidate], name).is_some_and(|(listed, total)| {
            listed.len() == total
                && listed
                    .iter()
                    .all(|it| waived.iter().copied().chain(own.iter()).any(|other| is_same(it, other)))
        })
    };
    holds(&series.lens)
        || noise::relax(series.clone())
            .into_iter()
            .all(|target| holds(&Lens { target, ..series.lens.clone() }))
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
fn differences(lens: &Lens, outputs: [&Output; 2], name: &str) -> Option<(Vec<Difference>, usize)> {
    let outcome = lens.compare(outputs, lens.target.format, &lens.rules()).ok()?;
    let mut listed = Vec::new();
    for found in outcome.listed().filter(|found| !found.for_review) {
        let name =
            found.file.as_ref().map_or(name.to_owned(), |file| compare::name_of_file(&lens.target, file));
        listed.push(Difference::of(&name, found).identified(found.identity, &listed));
    }
    Some((listed, outcome.blocking()))
}

/// With why the comparison proves nothing, if it does not.
fn compared(turn: &Turn<'_>, runs: [&Capture; 2], names: &[Rewrite]) -> (CaseReport, Option<String>) {
    let mut report = CaseReport::default();
    let flaw = compare::targets(&turn.judging(turn.case), runs, names, &mut report).err();
    (report, flaw)
}

fn differ(turn: &Turn<'_>, runs: [&Capture; 2], names: &[Rewrite]) -> bool {
    let (mut report, flaw) = compared(turn, runs, names);
    let findings = parity_gate::case::Findings {
        endings: runs.map(Capture::endings),
        violations: Vec::new(),
        flaw: None,
    };
    parity_gate::case::judge(turn.case, findings, &mut report);
    flaw.is_some() || report.blocking().next().is_some()
}
