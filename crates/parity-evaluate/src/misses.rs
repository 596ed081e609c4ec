//! Turns the candidate's requests that had no reply into differences, whatever it made of the error.

use std::collections::{BTreeMap, HashSet};

use parity_config::scenario::{Case, Source};
use parity_diff::Identity;
use parity_report::{CaseStatus, Difference, DifferenceKind, Occurrences};

use crate::capture::{Capture, Miss};
use crate::{Outcome, conversation};

/// `sender` is one of the `sides`.
pub(super) fn add(
    case: &Case,
    sender: &Capture,
    sides: [Option<&Capture>; 2],
    limit: usize,
    outcome: &mut Outcome,
) {
    let (mut found, mut of_conversations) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (service, miss) in &sender.traffic.misses {
        let is_explained = miss.nearest.as_ref().is_some_and(|(_, apart)| apart.blocking() > 0);
        if is_explained && conversation::is_conversation(miss) {
            of_conversations.entry(service).or_default().push(miss);
            continue;
        }
        let summary = miss.reason.clone().or_else(|| {
            let counts = sides[0].zip(sides[1]).and_then(|sides| conversation::counts(service, sides.into()));
            let further = || format!("{} sent a request that the other side did not", sender.side);
            conversation::is_conversation(miss).then(|| counts.unwrap_or_else(further))
        });
        let each = of_one(case, service, miss).into_iter();
        found.extend(each.map(|(it, identity)| (Difference { summary: summary.clone(), ..it }, identity)));
    }
    let mut first = Vec::new();
    for (service, misses) in of_conversations {
        let told = conversation::of_misses(service, &misses, sender.side);
        first.extend(told.differences);
        outcome.conversations.extend(told.view);
    }
    let mut earlier = Occurrences::default();
    for (difference, identity) in first.into_iter().chain(found) {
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

fn of_one(case: &Case, service: &str, miss: &Miss) -> Vec<(Difference, Identity)> {
    let target = Source::requests(service).to_string();
    match &miss.nearest {
        Some((number, outcome)) if outcome.blocking() > 0 => {
            let note =
                format!("{} has no recorded reply; this is how it differs from exchange {number}", miss.what);
            let each = outcome.listed().map(|found| {
                let path = found.path.replacen("$[0]", &format!("$[{}]", number - 1), 1);
                let identity = found.identity.and(number.to_string()).and(Identity::of(outcome.unlisted));
                (Difference { path, note: Some(note.clone()), ..Difference::of(&target, found) }, identity)
            });
            each.collect()
        }
        nearest => {
            let note = match nearest {
                _ if miss.reason.is_some() => format!("{} got no reply", miss.what),
                _ if case.options.scripts.contains_key(service) => {
                    format!("no scripted reply was left for {}", miss.what)
                }
                Some(_) => format!("{} was sent more often than it was recorded", miss.what),
                None => format!("{} has no recorded reply", miss.what),
            };
            let found = parity_diff::Difference::new("$", None, Some(miss.document.as_bytes()));
            let extra = Difference {
                kind: DifferenceKind::Extra,
                note: Some(note),
                ..Difference::of(&target, &found)
            };
            vec![(extra, Identity::of([&miss.document]))]
        }
    }
}

/// Once the case is judged, puts the differences with these digests, and those of conversations, before those that
/// follow from them.
pub(super) fn lead(misses: &HashSet<Option<String>>, outcome: &mut Outcome) {
    let has_other_ending = outcome.differences.iter().any(|it| it.target.starts_with("exit_code"));
    let leads = |it: &Difference| {
        (misses.contains(&it.digest) || conversation::leads(it, has_other_ending)) && !it.waived && !it.review
    };
    let open = outcome.differences.iter().filter(|difference| leads(difference)).count();
    if open == 0 {
        return;
    }
    outcome.differences.sort_by_key(|difference| !leads(difference));
    if outcome.status == CaseStatus::Diverged && open < outcome.differences.len() {
        let hint = match outcome.differences[0].summary {
            Some(_) => {
                "the requests differ, and the other differences may only be a result of that; fix them first"
            }
            None => {
                "a request had no reply, and the other differences may only be a result of that; fix it first"
            }
        };
        outcome.hints.insert(0, hint.to_owned());
    }
}
