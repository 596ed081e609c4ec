//! A request repeats all the turns before it, so one change shows in every later request. This folds those into one
//! difference, whose digest covers them all.

use std::collections::HashMap;

use parity_conversation::{Json, is_form};
use parity_diff::Identity;
use parity_report::{Conversation, Difference, count};

use super::place::Place;
use super::{view, words};

/// Legacy's request and the candidate's. One that is absent is null.
type Pair = [Json; 2];

/// One service's differences, each with its identity, and the pair of requests in which the first lies.
#[derive(Default)]
pub(crate) struct Explanation {
    pub(crate) differences: Vec<(Difference, Identity)>,
    pub(crate) view: Option<Conversation>,
}

/// A difference in one pair of requests.
pub(super) struct Finding<'a> {
    /// Of the request, counted from 1.
    pub(super) number: usize,
    pub(super) pair: &'a Pair,
    pub(super) place: Place<'a>,
    pub(super) difference: &'a parity_diff::Difference,
    pub(super) identity: Identity,
}

pub(super) fn fold(target: &str, mut found: Vec<Finding<'_>>) -> Explanation {
    found.sort_by_key(|it| (it.number, it.place.rank()));
    let (mut groups, mut places) = (Vec::<Vec<&Finding<'_>>>::new(), HashMap::new());
    for one in &found {
        let parity_diff::Difference { legacy, candidate, for_review, .. } = one.difference;
        let at = *places.entry((one.place.rest, legacy, candidate, for_review)).or_insert(groups.len());
        match groups.get_mut(at) {
            Some(group) => group.push(one),
            None => groups.push(vec![one]),
        }
    }
    let differences = groups.into_iter().map(|group| {
        let Finding { number, pair, place, difference, .. } = group[0];
        let mut identities: Vec<_> = group.iter().map(|it| it.identity).collect();
        identities.sort_unstable();
        let again =
            (group.len() > 1).then(|| format!(", and again in {}", count(group.len() - 1, "later request")));
        let seen = format!("in request {number}{}", again.unwrap_or_default());
        let told = Difference {
            path: format!("$[{}]{}", number - 1, place.rest),
            named_path: None,
            summary: pair.iter().any(is_form).then(|| words::summary(*place, difference, pair)),
            note: difference.note.iter().cloned().chain([seen]).reduce(|own, more| format!("{own}; {more}")),
            ..Difference::of(target, difference)
        };
        (told, Identity::of(identities))
    });
    let view = found.first().and_then(|first| {
        let same_pair = found.iter().filter(|it| std::ptr::eq(it.pair, first.pair));
        view::of(target, first.pair, &same_pair.map(|it| (it.place, it.difference.kind)).collect::<Vec<_>>())
    });
    Explanation { differences: differences.collect(), view }
}
