//! Ideas for the lists at one path: their order, and items that come and go.

use std::collections::{BTreeSet, HashMap, HashSet};

use parity_diff::Data;

use super::idea::{Idea, one_or_list, rule};
use super::survey::ListSighting;
use super::tokens::{self, Class};
use super::{Reach, places};

/// How many fields are tried as the `by` of `interleaved`.
const MAX_LANE_FIELDS: usize = 3;

/// It reaches only the members in which the order moved.
pub(super) fn of_order(path: &str, all: &[ListSighting<'_>], members: usize, reach: Reach) -> Option<Idea> {
    let (moved, steady): (Vec<_>, Vec<_>) = all.iter().partition(|list| list.has_moved());
    let first = moved.first()?;
    let steady = steady.iter().filter(|list| list.first.len() > 1).map(|list| &list.spot);
    let spots: Vec<_> = moved.iter().map(|list| &list.spot).collect();
    let places = places::narrowest(path, &spots, &steady.collect::<Vec<_>>(), reach)?.paths;
    let paths = one_or_list(&places);
    let mut fields = Vec::new();
    scalar_fields(first.first.iter().find(|item| **item != Data::Ignored)?, &mut Vec::new(), &mut fields);
    let mut fields: Vec<_> =
        fields.into_iter().filter_map(|field| Some((lanes(&moved, &field)?, field.join(".")))).collect();
    fields.sort();
    let interleaved = fields.into_iter().take(MAX_LANE_FIELDS);
    let interleaved = interleaved.map(|(_, by)| rule([("interleaved", paths.clone()), ("by", by.into())]));
    let spared = (0..members).filter(|member| spots.iter().all(|spot| spot.member != *member)).collect();
    let rungs = interleaved.chain([rule([("unordered", paths.clone())])]);
    let frame = (reach == Reach::Seen).then(|| {
        let [head, tail] =
            [false, true].map(|back| moved.iter().map(|list| steady_end(list, back)).min().unwrap_or(0));
        let end = if tail == 0 { String::new() } else { format!("-{tail}") };
        let stretches: Vec<_> = places.iter().map(|path| format!("{path}[{head}:{end}]")).collect();
        rule([("ignore", one_or_list(&stretches))])
    });
    Some(Idea { frame, ..Idea::new(rungs, "The order differs from run to run", spared) })
}

/// How many items at its start, or at its `back`, kept their place. One that is like another which moved did so by chance.
fn steady_end(list: &ListSighting<'_>, back: bool) -> usize {
    let index = |length: usize, nth: usize| if back { length.checked_sub(nth + 1) } else { Some(nth) };
    let stays = |nth: usize, at: usize| {
        list.later.iter().all(|(items, partners)| partners[at] == index(items.len(), nth))
    };
    let each = || (0..list.first.len()).filter_map(|nth| Some((nth, index(list.first.len(), nth)?)));
    let moving: HashSet<_> =
        each().filter(|(nth, at)| !stays(*nth, *at)).map(|(_, at)| wording(&list.first[at])).collect();
    each().take_while(|(_, at)| !moving.contains(&wording(&list.first[*at]))).count()
}

/// What items of one kind share: their keys, and their words without digits.
fn wording(item: &Data) -> Vec<&str> {
    let words = item.text().into_iter().flat_map(tokens::split);
    let fields = item.members().iter().flat_map(|(key, value)| {
        [key.as_str(), value.text().filter(|text| !tokens::has_digit(text)).unwrap_or_default()]
    });
    words.filter(|word| !tokens::has_digit(word)).chain(fields).collect()
}

/// Whether the two say the same, apart from their times and identifiers.
fn is_a_repeat(item: &Data, other: &Data) -> bool {
    item.members().iter().zip(other.members()).all(|((key, own), (_, other))| {
        let class = || Class::of(&[own.text()?, other.text()?]);
        own == other
            || tokens::names_a_clock(key)
            || tokens::names_an_id(key)
            || matches!(class(), Some(Class::Time | Class::Uuid))
    })
}

/// For items of a kind that some runs have more of than others.
pub(super) fn of_presence(
    path: &str,
    all: &[ListSighting<'_>],
    members: usize,
    reach: Reach,
) -> Option<Idea> {
    let (mut fickle, mut needy) = (Vec::new(), BTreeSet::new());
    for list in all {
        for (items, partners) in &list.later {
            let taken: BTreeSet<_> = partners.iter().flatten().collect();
            let missing = list
                .first
                .iter()
                .zip(partners)
                .filter(|(_, partner)| partner.is_none())
                .map(|(item, _)| item);
            let extra =
                items.iter().enumerate().filter(|(index, _)| !taken.contains(index)).map(|(_, item)| item);
            for item in missing.chain(extra).filter(|item| **item != Data::Ignored) {
                fickle.push(item);
                needy.insert(list.spot.member);
            }
        }
    }
    // Items with other fields are of another kind, and a rule that took those too would hide them all.
    let items = || all.iter().flat_map(|list| list.first);
    let is_named_alike = |item: &Data| {
        let is_alike = |other: &&Data| {
            wording(other) == wording(item) && (reach == Reach::Likely || is_a_repeat(item, other))
        };
        fickle.iter().take(100).any(is_alike)
    };
    fickle.first()?;
    let others: Vec<_> = items().filter(|item| !is_named_alike(item)).collect();
    let filter = places::filter(&fickle, &others, |_| !others.is_empty())?;
    let spared = (0..members).filter(|member| !needy.contains(member)).collect();
    Some(Idea::new(
        [rule([("ignore", format!("{path}{filter}").into())])],
        "Some runs have more of these than others",
        spared,
    ))
}

fn scalar_fields<'a>(data: &'a Data, path: &mut Vec<&'a str>, fields: &mut Vec<Vec<&'a str>>) {
    let is_name = |key: &str| {
        !tokens::has_digit(&key[..key.ceil_char_boundary(1)])
            && key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    for (key, value) in data.members().iter().filter(|(key, _)| !key.is_empty() && is_name(key)) {
        path.push(key);
        fields.extend(value.text().map(|_| path.clone()));
        scalar_fields(value, path, fields);
        path.pop();
    }
}

/// How many values the field has, if it may tell apart the lanes within which the order held.
fn lanes(lists: &[&ListSighting<'_>], field: &[&str]) -> Option<usize> {
    // Items that differ only in a random id may have been paired across lanes, so the trial must decide.
    let is_id = field.last().is_some_and(|name| tokens::names_an_id(name));
    let mut total = 0;
    for (list, (_, partners)) in
        lists.iter().flat_map(|list| list.later.iter().map(move |later| (list, later)))
    {
        let mut latest = HashMap::new();
        for (item, partner) in list.first.iter().zip(partners).filter(|(_, partner)| partner.is_some()) {
            let lane = field.iter().try_fold(item, |data, key| data.get(key))?.text()?;
            (latest.insert(lane, partner).is_none_or(|earlier| earlier < partner) || is_id).then_some(())?;
        }
        (2..=list.first.len() / 2).contains(&latest.len()).then_some(())?;
        total += latest.len();
    }
    Some(total)
}
