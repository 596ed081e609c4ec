//! Matches a case's waivers with its differences.

use std::collections::HashMap;

use parity_report::{WaiverReport, WaiverStatus};

use crate::Outcome;

/// Marks the differences that are waived, puts them after the others, and gives each waiver its status.
pub(crate) fn apply(outcome: &mut Outcome) {
    let written = std::mem::take(&mut outcome.waivers);
    if written.is_empty() {
        return;
    }
    let blocking: Vec<_> = outcome.blocking().collect();
    let mut places = HashMap::with_capacity(blocking.len());
    places.extend(blocking.iter().enumerate().filter_map(|(at, it)| Some((it.digest.as_deref()?, at))));
    let (mut is_waived, mut waivers) = (vec![false; blocking.len()], Vec::new());
    for mut waiver in written {
        let has_expired = waiver.status == WaiverStatus::Expired;
        let status = if has_expired { WaiverStatus::Expired } else { WaiverStatus::Applied };
        let own = waivers.len();
        for digest in [waiver.digest.clone()].into_iter().chain(std::mem::take(&mut waiver.more_digests)) {
            let place = places.remove(&*digest);
            place.into_iter().for_each(|at| is_waived[at] = !has_expired);
            let status = if place.is_some() { status } else { WaiverStatus::Stale };
            match waivers[own..].iter_mut().find(|part: &&mut WaiverReport| part.status == status) {
                Some(part) => part.more_digests.push(digest),
                None => waivers.push(WaiverReport { digest, status, ..waiver.clone() }),
            }
        }
    }
    outcome.waivers = waivers;
    outcome.blocking_mut().zip(is_waived).for_each(|(difference, is_waived)| difference.waived = is_waived);
    outcome.differences.sort_by_key(|difference| (difference.review, difference.waived));
}

/// Whether a waiver that found no difference may be one for all those after the first `limit`.
pub(crate) fn may_cover_the_rest(outcome: &Outcome, limit: usize) -> bool {
    // Where identifiers are spelt out, the waivers may be for more differences than were found.
    let waived: usize = outcome.waivers.iter().map(WaiverReport::differences).sum();
    outcome.waivers.iter().any(|waiver| waiver.status == WaiverStatus::Stale)
        && outcome.differences.len().max(waived) > limit
}

/// Whether a waiver that found no difference may be one for records that 0.1.0 did not pair, since so many differed.
pub(crate) fn may_be_of_unpaired_records(outcome: &Outcome) -> bool {
    stale(outcome) > 0
        && outcome.tables.iter().any(|it| it.changed + it.missing.max(it.extra) > parity_diff::FEW_PAIRED)
}

/// How many waived differences were not found.
pub(crate) fn stale(outcome: &Outcome) -> usize {
    outcome
        .waivers
        .iter()
        .filter(|waiver| waiver.status == WaiverStatus::Stale)
        .map(WaiverReport::differences)
        .sum()
}

/// Whether there is a waiver, expired or not, for the differences that have no digest of their own.
pub(crate) fn covers_the_rest(outcome: &Outcome) -> bool {
    let rest = outcome.unlisted.as_ref().and_then(|rest| rest.digest.as_ref());
    outcome.waivers.iter().flat_map(WaiverReport::digests).any(|digest| Some(digest) == rest)
}
