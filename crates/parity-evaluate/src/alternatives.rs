//! Shows what a cassette's alternatives let through, as a waiver's difference is shown.

use parity_config::scenario::Source;
use parity_diff::MAX_LISTED;
use parity_report::{Difference, DifferenceKind, Which};

use crate::capture::{Miss, Traffic};
use crate::conversation;

/// How each request that an alternative answered differs from the one that it stands for, under the rules.
pub fn alternative_differences(traffic: &Traffic) -> Vec<Difference> {
    let mut groups: Vec<(_, Vec<&Miss>)> = Vec::new();
    for (service, request) in &traffic.alternatives {
        match groups.iter_mut().find(|(key, _)| *key == (service, &request.reason)) {
            Some((_, requests)) => requests.push(request),
            None => groups.push(((service, &request.reason), vec![request])),
        }
    }
    let each = groups.into_iter().flat_map(|((service, reason), requests)| {
        let changed = conversation::of_misses(service, &requests, Which::Candidate).differences;
        let further = requests.into_iter().filter(|it| it.nearest.is_none()).map(|request| {
            let found = parity_diff::Difference::new("$", None, Some(request.document.as_bytes()));
            Difference {
                kind: DifferenceKind::Extra,
                ..Difference::of(&Source::requests(service).to_string(), &found)
            }
        });
        changed.into_iter().map(|(difference, _)| difference).chain(further).map(move |difference| {
            let allowed = reason.iter().map(|reason| format!("an alternative allows it: {reason}"));
            let note = difference
                .note
                .clone()
                .into_iter()
                .chain(allowed)
                .reduce(|own, more| format!("{own}; {more}"));
            Difference { note, ..difference }
        })
    });
    each.take(MAX_LISTED).collect()
}
