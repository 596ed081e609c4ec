//! Turns the candidate's requests that had no reply into differences, whatever it made of the error.

use std::collections::HashSet;

use parity_config::scenario::{Case, Source};
use parity_diff::Identity;
use parity_report::{CaseStatus, Difference, DifferenceKind, Occurrences};

use crate::Outcome;
use crate::capture::Traffic;

pub(super) fn add(case: &Case, traffic: &Traffic, limit: usize, outcome: &mut Outcome) {
    let mut earlier = Occurrences::default();
    for (service, miss) in &traffic.misses {
        let target = Source::requests(service).to_string();
        let whole = Identity::of([&miss.document]);
        let found: Vec<_> = match &miss.nearest {
            Some((number, outcome)) if outcome.blocking() > 0 => {
                let note = format!(
                    "{} has no recorded reply; this is how it differs from exchange {number}",
                    miss.what
                );
                let each = outcome.listed().map(|found| {
                    let path = found.path.replacen("$[0]", &format!("$[{}]", number - 1), 1);
                    let identity = found.identity.and(number.to_string()).and(Identity::of(outcome.unlisted));
                    (
                        Difference { path, note: Some(note.clone()), ..Difference::of(&target, found) },
                        identity,
                    )
                });
                each.collect()
            }
            nearest => {
                let note = match nearest {
                    _ if case.options.scripts.contains_key(service) => {
                        format!("the scripted replies had run dry at {}", miss.what)
                    }
                    Some(_) => format!("{} was sent more often than it was recorded", miss.what),
                    None => format!("{} has no recorded reply", miss.what),
                };
                let found = parity_diff::Difference::new("$", None, Some(miss.document.as_bytes()));
                vec![(
                    Difference {
                        kind: DifferenceKind::Extra,
                        note: Some(note),
                        ..Difference::of(&target, &found)
                    },
                    whole,
                )]
            }
        };
        for (difference, identity) in found {
            if outcome.differences.len() < limit {
                outcome.differences.push(difference.identified(identity, &mut earlier));
            } else {
                let so_far = outcome.unlisted.take().and_then(|unlisted| unlisted.digest);
                outcome.unlisted = Some(Box::new(
                    Difference::unlisted()
                        .identified(Identity::of(so_far).and(identity), &mut Occurrences::default()),
                ));
                outcome.differences_omitted += 1;
            }
        }
    }
}

/// Once the case is judged, puts the differences with these digests before those that follow from them.
pub(super) fn lead(misses: &HashSet<Option<String>>, outcome: &mut Outcome) {
    if misses.is_empty() {
        return;
    }
    let is_miss = |difference: &Difference| misses.contains(&difference.digest) && !difference.waived;
    outcome.differences.sort_by_key(|difference| !is_miss(difference));
    let open = outcome.differences.iter().filter(|difference| is_miss(difference)).count();
    if outcome.status == CaseStatus::Diverged && open > 0 && open < outcome.differences.len() {
        let hint =
            "a request had no reply, and the other differences may only be a result of that; fix it first";
        outcome.hints.insert(0, hint.to_owned());
    }
}
