//! Says why a run shows nothing, even if nothing in it went wrong.

use std::collections::{BTreeMap, HashSet};

use parity_report::{BareFailure, CaseReport, CaseStatus, LayerReport, LayerStatus, Which};

use crate::RunPlan;

/// With fewer cases, most may well be meant to fail in one way.
const FEWEST_FOR_A_MAJORITY: usize = 10;

pub(crate) fn reason(plan: &RunPlan, layers: &[LayerReport], cases: &[CaseReport]) -> Option<String> {
    let matched: Vec<_> = cases.iter().filter(|case| case.status == CaseStatus::Matched).collect();
    let reason = if layers.iter().any(|layer| layer.status.stops_the_run()) {
        return None;
    } else if !cases.is_empty() && !cases.iter().any(is_proving) {
        "no case matched, so nothing is proven"
    } else if !layers.iter().any(|layer| layer.status == LayerStatus::Passed) {
        "no layer ran"
    } else if !matched.is_empty() && matched.iter().all(|case| case.same_program) {
        "both sides are the same program, or copies of it, so the run proves nothing about a rewrite; \
         correct a side's `command`, or write `evidence: synthetic` on a side if that is intended"
    } else if plan.is_partial() {
        return None;
    } else {
        return of_a_whole_run(plan, cases);
    };
    Some(reason.to_owned())
}

fn is_proving(case: &CaseReport) -> bool {
    matches!(case.status, CaseStatus::Matched | CaseStatus::Covered)
}

/// A part of a run may hold only the odd cases.
fn of_a_whole_run(plan: &RunPlan, cases: &[CaseReport]) -> Option<String> {
    let legacy_runs = || cases.iter().filter_map(|case| case.legacy.as_ref());
    let legacy_succeeded = legacy_runs().any(|run| match &run.statuses[..] {
        [] => run.ended_earlier.iter().chain([&run.ended]).any(|ended| ended == "0"),
        statuses => statuses.iter().any(|status| *status < 400),
    });
    let compared: Vec<_> = cases.iter().filter(|case| case.only.is_none() && case.was_compared()).collect();
    let reason = if !cases.is_empty()
        && cases.iter().filter(|case| is_proving(case)).all(|case| case.only == Some(Which::Legacy))
    {
        "only cases that run on legacy alone passed, so the run proves nothing about the candidate"
    } else if let Some(reason) = common_failure(&compared) {
        return Some(reason);
    } else if !plan.whole.expects_failure && legacy_runs().next().is_some() && !legacy_succeeded {
        if legacy_runs().all(|run| run.statuses.is_empty()) {
            "legacy never exited 0, so both sides may be broken in the same way; add a case that succeeds, \
             or `expect` the failure"
        } else {
            "legacy answered every request with an error, so both sides may be broken in the same way; add \
             a request that succeeds, or `expect` its status"
        }
    } else if !compared.is_empty() && compared.iter().all(|case| case.silent) {
        "in every case both sides exited 0, and printed, wrote and requested nothing; add a case that shows what they do, or write `expect: {exit_code: 0}` if that is all there is to see"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

/// The error with which most of the cases were turned away, before either program did its work.
fn common_failure(cases: &[&CaseReport]) -> Option<String> {
    let failures = || cases.iter().filter_map(|case| Some((*case, case.bare_failure.as_ref()?)));
    // A usage text holds some cases' arguments by chance, so each case's are masked in all.
    let arguments: HashSet<&str> =
        failures().flat_map(|(_, failure)| &failure.arguments).map(String::as_str).collect();
    let mut alike: BTreeMap<Vec<&str>, Vec<(&CaseReport, &BareFailure)>> = BTreeMap::new();
    for (case, failure) in failures() {
        // Of `-xyz`, an error may quote one letter.
        let is_given = |word: &str| arguments.contains(word) || word.chars().count() == 1;
        let mut words: Vec<_> =
            BareFailure::words(&failure.message).map(|word| if is_given(word) { "" } else { word }).collect();
        words.dedup();
        alike.entry(words).or_default().push((case, failure));
    }
    let most = alike.into_values().max_by_key(Vec::len)?;
    let (first, failure) = most[0];
    (cases.len() >= FEWEST_FOR_A_MAJORITY && most.len() * 2 > cases.len()).then(|| {
        format!(
            "{} of {} cases do nothing but fail with the same message, as `{}` does with `{:.200}`; \
             correct their arguments, or give them an `expect` if that failure is intended",
            most.len(),
            cases.len(),
            first.id,
            failure.message.trim().lines().next().unwrap_or_default().replace('`', "'")
        )
    })
}
