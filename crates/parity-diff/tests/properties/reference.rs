//! What the rules mean, by trying every pairing.

use std::collections::HashMap;

use crate::logs::{Event, Order, Relaxed};

/// Whether each of legacy's events has a partner of its own among the candidate's.
pub(crate) fn is_covered(legacy: &[Event], candidate: &[Event], relaxed: Relaxed) -> bool {
    arrangements(legacy.len(), candidate.len()).iter().any(|partners| {
        let pairs: Vec<_> = legacy.iter().zip(partners.iter().map(|partner| &candidate[*partner])).collect();
        pairs.iter().all(|(old, new)| are_alike(old, new, relaxed))
            && ids_correspond(&pairs, relaxed)
            && keeps_order(legacy, partners, relaxed.order)
    })
}

pub(crate) fn is_equal(legacy: &[Event], candidate: &[Event], relaxed: Relaxed) -> bool {
    legacy.len() == candidate.len() && is_covered(legacy, candidate, relaxed)
}

/// Every way to choose `count` of `of` things in order.
fn arrangements(count: usize, of: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |shorter, _| {
        let longer = |start: &Vec<usize>| {
            (0..of)
                .filter(|next| !start.contains(next))
                .map(|next| [&start[..], &[next]].concat())
                .collect::<Vec<_>>()
        };
        shorter.iter().flat_map(longer).collect()
    })
}

fn are_alike(old: &Event, new: &Event, relaxed: Relaxed) -> bool {
    let near = |old: &[u8], new: &[u8]| {
        old.iter().zip(new).all(|(old, new)| old.abs_diff(*new) <= u8::from(relaxed.sizes))
    };
    let mut tag_orders = arrangements(new.tags.len(), new.tags.len())
        .into_iter()
        .filter(|order| relaxed.tag_order || order.is_sorted());
    (old.kind, old.actor) == (new.kind, new.actor)
        && (relaxed.time || old.time == new.time)
        && near(&old.size, &new.size)
        && old.word.abs_diff(new.word) <= u8::from(relaxed.words)
        && old.tags.len() == new.tags.len()
        && tag_orders.any(|order| near(&old.tags, &order.iter().map(|at| new.tags[*at]).collect::<Vec<_>>()))
}

fn ids_correspond(pairs: &[(&Event, &Event)], relaxed: Relaxed) -> bool {
    let (mut forth, mut back) = (HashMap::new(), HashMap::new());
    pairs.iter().flat_map(|(old, new)| [(old.id, new.id), (old.parent, new.parent)]).all(|(old, new)| {
        (relaxed.ids || old == new)
            && *forth.entry(old).or_insert(new) == new
            && *back.entry(new).or_insert(old) == old
    })
}

fn keeps_order(legacy: &[Event], partners: &[usize], order: Order) -> bool {
    let is_bound = |earlier: &Event, later: &Event| match order {
        Order::KeptSample => true,
        Order::Unordered | Order::KeyedByActor => false,
        Order::ByActor => earlier.actor == later.actor,
        Order::ById => earlier.id == later.id,
    };
    (0..legacy.len()).all(|later| {
        (0..later)
            .all(|earlier| !is_bound(&legacy[earlier], &legacy[later]) || partners[earlier] < partners[later])
    })
}
