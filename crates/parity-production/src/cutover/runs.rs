//! The gates that each platform's full run closes: its layers, its baseline cases and its waivers.

use std::collections::BTreeMap;
use std::time::SystemTime;

use parity_config::cutover::{BaselineGate, LayersGate};
use parity_gate::{fits, listed};
use parity_report::cutover::Build;
use parity_report::{
    CaseReport, CaseStatus, CaseTally, EvidenceKind, LayerStatus, Report, Subject, Verdict, WaiverClass,
    Which, count,
};

use super::evidence::Admitted;
use super::{Assessment, or_switch_off, short};
use crate::release::Release;

pub(super) fn layers(gate: &LayersGate, admitted: &Admitted<'_>) -> Assessment {
    let mut assessment = admitted.assessment("Every layer passed on each platform");
    for (platform, report) in &admitted.reports {
        let before = assessment.blockers.len();
        for layer in &report.layers {
            let (name, reason) = (&layer.name, layer.reason.as_deref().unwrap_or_default());
            match layer.status {
                LayerStatus::Passed => {}
                LayerStatus::Skipped if gate.may_skip.contains(name) => {
                    assessment.find(format!("on `{platform}`, `{name}` was skipped, which `may_skip` allows"));
                }
                LayerStatus::Skipped => assessment.block(
                    format!("on `{platform}`, the layer `{name}` was skipped: {reason}"),
                    "have it run, as `PARITY_EVENT=schedule` does for a nightly one, or list it under `may_skip`",
                ),
                _ => assessment.block(
                    format!("on `{platform}`, the layer `{name}` did not pass: {reason}"),
                    "fix it, and run again",
                ),
            }
        }
        if report.verdict != Verdict::Pass && assessment.blockers.len() == before {
            let first = report.problems.first().map(|problem| match problem.about {
                Subject::Run => problem.message.clone(),
                _ => format!("`{}`: {}", problem.name, problem.message),
            });
            let cause = format!("on `{platform}`, the run did not pass: {}", first.unwrap_or_default());
            assessment.block(cause, "fix each problem in its report, and run again");
        }
        let searches = report.explorations().filter(|(_, step, _)| step.status == LayerStatus::Passed);
        let tries = searches.fold(0, |sum: u64, (.., search)| sum.saturating_add(search.tries));
        match gate.explored {
            Some(fewest) if tries < fewest => assessment.block(
                format!("on `{platform}`, a search passed {tries} tries, and {fewest} are required"),
                "run a layer with `explore`, and give it more time",
            ),
            _ if tries > 0 => {
                assessment.find(format!("on `{platform}`, a search found nothing in {tries} tries"))
            }
            _ => {}
        }
        let passed = report.layers.iter().filter(|layer| layer.status == LayerStatus::Passed).count();
        assessment
            .find(format!("on `{platform}`, {passed} of {} passed", count(report.layers.len(), "layer")));
    }
    assessment
}

pub(super) fn baseline(gate: &BaselineGate, admitted: &Admitted<'_>, release: &Release) -> Assessment {
    let which = if gate.cases.is_empty() { "Every case" } else { "Every listed case" };
    let mut assessment = admitted.assessment(format!("{which} matched, on production evidence"));
    let names = |case: &CaseReport, id: &str| case.names().iter().any(|name| fits(id, name));
    for (platform, report) in &admitted.reports {
        let absent = gate.cases.iter().filter(|id| !report.cases.iter().any(|case| names(case, id)));
        let absent: Vec<_> = absent.cloned().collect();
        if !absent.is_empty() {
            let cause = format!("on `{platform}`, there is no case {}", listed(&absent));
            assessment.block(cause, "add it, or correct the list under `baseline`");
        }
        let is_baseline =
            |case: &&CaseReport| gate.cases.is_empty() || gate.cases.iter().any(|id| names(case, id));
        let cases: Vec<_> = report.cases.iter().filter(is_baseline).collect();
        let mut by_objection: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for case in &cases {
            let may_be_one_sided = gate.one_sided.iter().any(|id| names(case, id));
            if let Some(objection) = objection(report, case, may_be_one_sided) {
                by_objection.entry(objection).or_default().push(case.id.clone());
            }
        }
        let tally = CaseTally::of(cases);
        if tally.matched == 0 && by_objection.is_empty() && absent.is_empty() {
            let remedy = or_switch_off("add a case that both sides run", "baseline");
            assessment.block(format!("on `{platform}`, no baseline case matched"), remedy);
        }
        for ((what, remedy), ids) in by_objection {
            let cause = format!("on `{platform}`, {} {what}: {}", count(ids.len(), "case"), listed(&ids));
            assessment.block(cause, remedy);
        }
        if let Some(released) = Build::digest(&release.builds, Some(platform))
            && !gate.any_build
            && tally.matched > 0
            && !has_run(report, &released)
        {
            assessment.block(
                format!("on `{platform}`, the cases ran on another build than {}", short(&released)),
                "release the build that was tested, test this one, or set `any_build: true` under `baseline`",
            );
        }
        let CaseTally { matched, waived, covered, .. } = tally;
        assessment.find(format!(
            "on `{platform}`, {matched} of {} matched, {waived} waived and {covered} on one side only",
            count(tally.total(), "case")
        ));
    }
    assessment
}

/// What completes "N cases …", and the remedy.
fn objection(
    report: &Report,
    case: &CaseReport,
    may_be_one_sided: bool,
) -> Option<(&'static str, &'static str)> {
    let mut sides = report.sides.iter().flat_map(|sides| sides.each());
    let is_synthetic = case.synthetic || sides.any(|(_, side)| side.evidence == EvidenceKind::Synthetic);
    Some(match case.status {
        CaseStatus::Diverged => ("diverged", "fix the candidate, or accept the difference as `intended`"),
        CaseStatus::Skipped => ("went unrun", "have each run, or list the baseline's `cases` without it"),
        CaseStatus::Flaky => ("proved flaky", "remove the noise with a rule, or fix its cause"),
        CaseStatus::Unsupported => ("proved unsupported", "port what it tests, and remove its `unsupported`"),
        CaseStatus::Error => ("ended in an error", "fix the cause that the report gives"),
        _ if is_synthetic => ("relied on synthetic evidence", "run the two real programs, and not a stub"),
        _ if case.frozen_from == Some(Which::Candidate) => {
            ("relied on the candidate's own frozen result", "freeze legacy's, or run with `--live`")
        }
        _ if case.legacy_changed => ("relied on an older legacy's result", "run `parity freeze` again"),
        _ if case.known_gap.is_some() => (
            "had a known gap",
            "fix it, or remove `known_gap` and run `parity accept --class intended --reason TEXT`",
        ),
        CaseStatus::Covered if !may_be_one_sided => {
            ("ran on one side only", "run each on both, or list it as `one_sided` under `baseline`")
        }
        CaseStatus::Matched | CaseStatus::Covered | CaseStatus::Waived => return None,
    })
}

fn has_run(report: &Report, build: &String) -> bool {
    report.sides.as_ref().map(|sides| &sides.candidate).is_some_and(|side| match &side.artifact {
        Some(artifact) => artifact == build,
        None => side.sha256.iter().chain(side.files.values()).any(|file| file == build),
    })
}

pub(super) fn waivers(admitted: &Admitted<'_>, now: SystemTime) -> Assessment {
    let mut assessment = admitted.assessment("No waiver is still to do");
    let today = parity_config::ownership::day_of(now);
    let (mut to_do, mut expired, mut settled) = (Vec::new(), Vec::new(), Vec::new());
    for waiver in admitted.reports.iter().flat_map(|(_, report)| report.waivers()) {
        match waiver.class {
            WaiverClass::ToDo => to_do.push(waiver.case.clone()),
            _ if waiver.expires.as_ref().is_some_and(|last| *last < today) => {
                expired.push(waiver.case.clone())
            }
            _ => settled.push(waiver.case.clone()),
        }
    }
    for cases in [&mut to_do, &mut expired, &mut settled] {
        cases.sort();
        cases.dedup();
    }
    for (cases, what, remedy) in [
        (
            to_do,
            "is still to do",
            "fix the difference, or set the waiver's class to `intended` or `legacy-bug`",
        ),
        (expired, "has expired", "fix the difference, or renew the waiver"),
    ] {
        if !cases.is_empty() {
            assessment.block(format!("a waiver {what} for {}", listed(&cases)), remedy);
        }
    }
    let rules = admitted.reports.iter().flat_map(|(_, report)| &report.rules);
    let lapsed: std::collections::BTreeSet<_> =
        rules.filter(|rule| rule.upkeep.on(&today).expired).map(|rule| &rule.rule).collect();
    for rule in lapsed {
        assessment
            .block(format!("the rule `{rule}` has expired"), "remove it, or give its `expires` a later date");
    }
    if !settled.is_empty() {
        assessment.find(format!("intended differences or legacy's bugs are waived for {}", listed(&settled)));
    }
    assessment
}
