//! Tells the differences between two conversations with a model: each once, in words, and the earliest first.

mod fold;
mod place;
mod view;
mod words;

use std::collections::HashMap;

use parity_config::scenario::Source;
use parity_conversation::{Json, is_form};
use parity_diff::{Diff, Identity, Kind};
use parity_report::{Difference, Which, count};

use self::fold::{Explanation, Finding, fold};
use self::place::Place;
use crate::capture::{Capture, Miss};

fn parse(record: &[u8]) -> Json {
    str::from_utf8(record).ok().and_then(Json::parse).unwrap_or_default()
}

pub(crate) fn is_conversation(miss: &Miss) -> bool {
    is_form(&parse(miss.document.as_bytes()))
}

fn records<'a>(capture: &'a Capture, service: &str) -> Vec<&'a [u8]> {
    let lines = capture.traffic.requests().filter(|(name, _)| *name == service);
    lines.flat_map(|(_, lines)| lines.split(|byte| *byte == b'\n')).filter(|line| !line.is_empty()).collect()
}

/// Such as "the candidate sent 1 request, and legacy 3". `None` when they sent equally many.
pub(crate) fn counts(service: &str, sides: [&Capture; 2]) -> Option<String> {
    let [legacy, candidate] = sides.map(|side| {
        let unlisted =
            side.traffic.misses.iter().filter(|(name, miss)| name == service && miss.nearest.is_none());
        records(side, service).len() + unlisted.count()
    });
    (legacy != candidate)
        .then(|| format!("the candidate sent {}, and legacy {legacy}", count(candidate, "request")))
}

/// How these requests, which `sender` made, differ from the nearest recorded ones.
pub(crate) fn of_misses(service: &str, misses: &[&Miss], sender: Which) -> Explanation {
    let pair = |miss: &&Miss| {
        let mut pair = [&miss.recorded, &miss.document].map(|record| parse(record.as_bytes()));
        pair.rotate_left(usize::from(sender == Which::Legacy));
        pair
    };
    let pairs: Vec<_> = misses.iter().map(pair).collect();
    let explained = misses.iter().zip(&pairs).filter_map(|(miss, pair)| Some((miss.nearest.as_ref()?, pair)));
    let found = explained.flat_map(|((number, apart), pair)| {
        apart.listed().map(move |difference| Finding {
            number: *number,
            pair,
            place: Place::of(&difference.path),
            difference,
            identity: difference.identity.and(number.to_string()).and(Identity::of(apart.unlisted)),
        })
    });
    fold(&Source::requests(service).to_string(), found.collect())
}

/// The differences between all that two sides sent. `None` unless some of that is a conversation.
pub(crate) fn of_lists(service: &str, sides: [&Capture; 2], outcome: &Diff) -> Option<Explanation> {
    outcome.listed().next()?;
    let lists = sides.map(|side| records(side, service));
    let may_be_one = |record: &&&[u8]| memchr::memmem::find(record, b"\"turns\":[").is_some();
    lists.iter().flatten().filter(may_be_one).find(|record| is_form(&parse(record)))?;
    let pair_at =
        |at: usize| lists.each_ref().map(|list| list.get(at).map(|it| parse(it)).unwrap_or_default());
    let target = Source::requests(service).to_string();

    let placed = outcome.listed().map(|difference| (Place::of(&difference.path), difference));
    let (whole, within): (Vec<_>, Vec<_>) =
        placed.partition(|(place, it)| place.rest.is_empty() && !it.for_review);
    let mut pairs = HashMap::new();
    within
        .iter()
        .for_each(|(place, _)| _ = pairs.entry(place.record).or_insert_with(|| pair_at(place.record)));
    let found = within.into_iter().map(|(place, difference)| Finding {
        number: place.record + 1,
        pair: &pairs[&place.record],
        place,
        difference,
        identity: difference.identity,
    });
    let mut told = fold(&target, found.collect());

    let Some((place, first)) = whole.iter().min_by_key(|(place, _)| place.record).map(|it| (it.0, it.1))
    else {
        return Some(told);
    };
    let mut identities: Vec<_> = whole.iter().map(|(_, it)| it.identity).collect();
    identities.sort_unstable();
    let counts = counts(service, sides);
    let [legacy, _] = pair_at(place.record);
    let repeats = |at: usize| lists[0].get(at) == lists[0].get(place.record) && at != place.record;
    let is_retry = first.kind == Kind::Missing && is_form(&legacy) && repeats(place.record.saturating_sub(1));
    let summary = match counts {
        Some(counts) if is_retry => format!("request {} {}: {counts}", place.record, words::NOT_RETRIED),
        Some(counts) => counts,
        None => format!("the conversations first differ at request {}", place.record + 1),
    };
    let more = (whole.len() > 1)
        .then(|| format!("the first of {} that only one side sent", count(whole.len(), "request")));
    let difference = Difference { summary: Some(summary), note: more, ..Difference::of(&target, first) };
    told.differences.push((difference, Identity::of(identities)));
    told.view = told.view.or_else(|| {
        let last = |list: &Vec<&[u8]>| {
            list.get(place.record).or(list.last()).map(|it| parse(it)).unwrap_or_default()
        };
        view::of(&target, &lists.each_ref().map(last), &[])
    });
    Some(told)
}

/// Whether the rest of a case's differences are likely to follow from this one. A side that sends fewer requests may
/// just have failed for some other reason, unless it failed to try again.
pub(crate) fn leads(difference: &Difference, has_other_ending: bool) -> bool {
    difference.summary.as_ref().is_some_and(|summary| {
        !has_other_ending
            || !Place::of(&difference.path).rest.is_empty()
            || summary.contains(words::NOT_RETRIED)
    })
}
