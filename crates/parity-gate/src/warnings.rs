//! What is worth a look and does not change the verdict.

use parity_report::{
    CaseReport, CaseStatus, EvidenceKind, LayerReport, RecordingChange, Sides, Which, count,
};

use crate::RunPlan;

pub(crate) fn all(plan: &RunPlan, cases: &[CaseReport]) -> Vec<String> {
    let mut warnings = plan.whole.warnings.clone();
    if let Some(sides) = &plan.sides {
        warnings.extend(of_evidence(sides));
        warnings.extend(of_confinement(sides));
    }
    let outdated = cases.iter().filter(|case| case.legacy_changed).count();
    warnings.extend((outdated > 0).then(|| {
        format!("legacy has changed since the results of {} were frozen; run `parity freeze` again, or run legacy itself with `--live`", count(outdated, "case"))
    }));
    let lacking = cases.iter().filter(|case| case.frozen_lacks_attributes).count();
    warnings.extend((lacking > 0).then(|| {
        format!(
            "the frozen results of {} are of version 1, which lacks file modes, times, hard links, refused \
             writes and whether credentials were sent, so those were not compared; run `parity freeze` \
             again while you still have legacy",
            count(lacking, "case")
        )
    }));
    if !plan.is_partial() {
        warnings.extend(of_unused_databases(cases));
    }
    for of_case in [drift, leftovers, refusals, review] {
        warnings.extend(cases.iter().filter_map(|case| Some(format!("{}: {}", case.id, of_case(case)?))));
    }
    warnings.extend(
        cases.iter().flat_map(|case| case.warnings.iter().map(|warning| format!("{}: {warning}", case.id))),
    );
    warnings
}

/// Two sides that keep their data somewhere else would agree on it.
fn of_unused_databases(cases: &[CaseReport]) -> impl Iterator<Item = String> {
    let sides = || cases.iter().flat_map(|case| case.legacy.iter().chain(&case.candidate));
    let names = sides().next().into_iter().flat_map(|side| &side.unchanged_databases);
    names.filter(move |name| sides().all(|side| side.unchanged_databases.contains(name))).map(|name| {
        format!("no case changed the database `{name}`; check that the sides use its path or its variable, or, if they only read it, write `observe: [db:{name}]` in `defaults`")
    })
}

pub(crate) fn of_retries(layers: &[LayerReport]) -> impl Iterator<Item = String> {
    let tests = layers.iter().flat_map(|layer| &layer.steps).flat_map(|step| &step.tests);
    tests
        .filter(|test| test.flaky)
        .map(|test| format!("the test `{}` is flaky: it passed only on a retry", test.id()))
}

fn of_evidence(sides: &Sides) -> Option<String> {
    match sides.each().map(|(_, side)| side.evidence == EvidenceKind::Synthetic) {
        [true, true] if sides.legacy.command == sides.candidate.command => {
            Some("both sides are the same command, so a match says nothing about a rewrite".to_owned())
        }
        [true, true] => Some("the evidence of both sides is synthetic".to_owned()),
        [true, _] => Some("legacy's evidence is synthetic".to_owned()),
        [_, true] => Some("the candidate's evidence is synthetic".to_owned()),
        _ => None,
    }
}

fn of_confinement(sides: &Sides) -> Vec<String> {
    let mut warnings = Vec::new();
    for confinement in sides.each().into_iter().filter_map(|(_, side)| side.confinement.as_ref()) {
        // What `allow`, `image` or another user's project opened was asked for, and the report's own line on confinement shows it.
        let is_asked_for = |kind: &str| {
            confinement.by == ["container"]
                || (kind == "capabilities" && !confinement.by.is_empty())
                || (matches!(kind, "TCP" | "UDP" | "Unix sockets")
                    && confinement.allowed.iter().any(|it| !it.starts_with("path ")))
        };
        let open: Vec<_> = confinement
            .kinds()
            .filter(|(kind, guarded)| !guarded && !is_asked_for(kind))
            .map(|(kind, _)| kind)
            .collect();
        if confinement.lifted {
            warnings.push("side effects are allowed: whatever the programs do outside their sandboxes really happens, once for each side".to_owned());
        } else if !open.is_empty() {
            warnings.push(format!(
                "this platform cannot confine {}, so such side effects really happen",
                open.join(", ")
            ));
        }
    }
    warnings.dedup();
    warnings
}

fn each_side(
    case: &CaseReport,
    list: impl Fn(&parity_report::SideRun) -> &[String],
    say: impl Fn(Which, String) -> String,
) -> Option<String> {
    let listed = Which::BOTH
        .into_iter()
        .filter_map(|which| Some((which, list(case.side(which)?))))
        .filter(|(_, items)| !items.is_empty());
    let phrases: Vec<_> =
        listed.map(|(which, items)| say(which, format!("`{}`", items.join("`, `")))).collect();
    (!phrases.is_empty()).then(|| phrases.join(", and "))
}

fn leftovers(case: &CaseReport) -> Option<String> {
    if case.differences.iter().any(|it| it.target.starts_with("leftovers") || it.path == "$.left_running") {
        return None;
    }
    let left = each_side(
        case,
        |run| &run.leftovers,
        |which, processes| format!("{which} left {processes} running"),
    )?;
    Some(format!("{left}; these leftover processes were ended"))
}

fn refusals(case: &CaseReport) -> Option<String> {
    let refused = each_side(
        case,
        |run| run.effects.as_ref().map_or(&[], |ledger| &ledger.refused),
        |which, requests| format!("{which} was refused {requests}"),
    )?;
    Some(format!("{refused}; what a side would have done there is not compared"))
}

/// Tells a service that has drifted from a rewrite that is broken.
fn drift(case: &CaseReport) -> Option<String> {
    match (
        case.recording.as_ref().filter(|recording| recording.from == Which::Legacy)?.change,
        matches!(case.status, CaseStatus::Diverged | CaseStatus::Flaky),
    ) {
        (RecordingChange::Changed, false) => {
            Some("its recording has changed, and the sides do not diverge on the new one")
        }
        (RecordingChange::Changed, true) => {
            Some("its recording has changed, and the sides diverge on the new one")
        }
        (RecordingChange::Same, true) => {
            Some("its recording has not changed, so the service is not why the sides diverge")
        }
        _ => None,
    }
    .map(str::to_owned)
}

fn review(case: &CaseReport) -> Option<String> {
    let first = case.differences.iter().find(|difference| difference.review)?;
    Some(format!("the candidate has more than legacy in `{}`, which is listed for review", first.target))
}
