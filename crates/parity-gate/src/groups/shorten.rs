//! Picks the differences of a case that a report lists in full. Of the others it keeps the digests.

use std::collections::{HashMap, HashSet};

use parity_diff::MAX_LISTED;
use parity_report::{CaseReport, CaseStatus, Difference, OmittedDifferences};

use super::cause::{Cause, CauseKind};

/// The differences that have no waiver come first, and keep that place. Each cause gets an example while there is room.
pub(super) fn shorten(case: &mut CaseReport, cause_of: impl Fn(&CaseReport, &Difference) -> Cause) {
    if case.differences.iter().filter(|it| !it.review).count() <= MAX_LISTED {
        return;
    }
    let causes = causes(case, cause_of);
    let is_listed = pick(&case.differences, &causes);
    let mut places = HashMap::new();
    let all = std::mem::take(&mut case.differences).into_iter().zip(causes).zip(is_listed);
    for ((difference, group), is_listed) in all {
        if is_listed {
            case.differences.push(difference);
            continue;
        }
        let Difference { target, waived, digest, .. } = difference;
        let place = *places.entry((target, waived, group)).or_insert_with_key(|key| {
            let (target, waived, group) = key.clone();
            case.omitted.push(OmittedDifferences { target, waived, group, digests: Vec::new() });
            case.omitted.len() - 1
        });
        case.omitted[place].digests.extend(digest);
        case.differences_omitted += 1;
    }
}

/// For each difference that fails the case, the id of its cause.
fn causes(case: &CaseReport, cause_of: impl Fn(&CaseReport, &Difference) -> Cause) -> Vec<Option<String>> {
    // A failure of one side is the cause of all that differs, and reading its message again each time would be slow.
    let mut failures: HashMap<&str, String> = HashMap::new();
    let each = case.differences.iter().map(|difference| {
        if case.status != CaseStatus::Diverged || difference.waived || difference.review {
            return None;
        }
        failures.get(&*difference.target).cloned().or_else(|| {
            let Cause { id, kind, .. } = cause_of(case, difference);
            if matches!(kind, CauseKind::Crash | CauseKind::Rejection | CauseKind::Acceptance) {
                failures.insert(&difference.target, id.clone());
            }
            Some(id)
        })
    });
    each.collect()
}

fn pick(differences: &[Difference], causes: &[Option<String>]) -> Vec<bool> {
    // One without a digest would otherwise leave no trace.
    let mut is_listed: Vec<_> = differences.iter().map(|it| it.review || it.digest.is_none()).collect();
    let mut seen = HashSet::new();
    let examples = (0..causes.len()).filter(|at| causes[*at].as_ref().is_some_and(|id| seen.insert(id)));
    let mut room = MAX_LISTED;
    for at in examples.chain(0..differences.len()) {
        if room > 0 && !std::mem::replace(&mut is_listed[at], true) {
            room -= 1;
        }
    }
    is_listed
}
