//! Pairs identifiers in documents that are not equal, so that one lost event does not make every
//! later identifier look wrong.

use foldhash::HashMap;

use super::Ids;
use super::graph::{Edge, Graph};
use crate::hash::quick;

/// Each round pairs what the last one made recognisable. Later ones add little.
const MAX_ROUNDS: usize = 12;

/// The uses of free identifiers in holders that look alike, on each side, in document order.
type Alike<'g> = [Vec<&'g Edge>; 2];

pub(super) fn bind_likeliest(graph: &Graph, ids: &Ids) {
    ids.label_all(|id| id as u64);
    ids.is_free.iter().for_each(|is_free| is_free.set(true));
    for round in 1..=MAX_ROUNDS {
        let (groups, signatures) = look_alikes(graph, ids);
        let is_last = round == MAX_ROUNDS;
        let has_voted = bind_by_votes(&groups, ids);
        if (!has_voted || is_last) && !bind_ambiguous(&groups, &signatures, graph, ids, is_last) {
            return;
        }
    }
}

/// The groups, and for each identifier a hash of all the groups that it is in.
fn look_alikes<'g>(graph: &'g Graph, ids: &Ids) -> (Vec<Alike<'g>>, Vec<u64>) {
    let mut contexts: Vec<u64> = graph.vertices.iter().map(|vertex| vertex.content).collect();
    for edge in graph.uses().filter(|edge| !ids.is_free[edge.held].get()) {
        contexts[edge.holder] =
            contexts[edge.holder].wrapping_add(quick((edge.slot, ids.labels[edge.held].get())));
    }
    let mut groups: Vec<Alike<'g>> = Vec::new();
    let mut numbers = HashMap::default();
    let mut signatures = vec![0u64; graph.id_count];
    for edge in graph.uses().filter(|edge| ids.is_free[edge.held].get()) {
        let context = quick((contexts[edge.holder], edge.slot));
        let number = *numbers.entry(context).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Default::default);
        groups[number][graph.vertices[edge.held].side].push(edge);
        signatures[edge.held] = signatures[edge.held].wrapping_add(context);
    }
    groups.retain(|group| group.iter().all(|uses| !uses.is_empty()));
    (groups, signatures)
}

/// A holder that has one look-alike on the other side votes for pairing their identifiers.
fn bind_by_votes(groups: &[Alike<'_>], ids: &Ids) -> bool {
    let mut votes: HashMap<(usize, usize), usize> = HashMap::default();
    for [old, new] in groups {
        let is_one_id = |uses: &[&Edge]| uses.iter().all(|edge| edge.held == uses[0].held);
        if is_one_id(old) && is_one_id(new) {
            *votes.entry((old[0].held, new[0].held)).or_default() += old.len().min(new.len());
        }
    }
    let mut votes: Vec<_> = votes.into_iter().collect();
    votes.sort_unstable_by_key(|(pair, count)| (std::cmp::Reverse(*count), *pair));
    votes.into_iter().filter(|((old, new), _)| ids.bind(*old, *new)).count() > 0
}

/// Pairs within the groups that have several identifiers. Unless `is_last`, it leaves a group for
/// a later round when one of its holders has just had another identifier paired.
fn bind_ambiguous(groups: &[Alike<'_>], signatures: &[u64], graph: &Graph, ids: &Ids, is_last: bool) -> bool {
    let mut order: Vec<_> = groups.iter().collect();
    order.sort_by_key(|[old, new]| (old.len() != new.len(), old.len()));
    let mut touched = vec![false; graph.vertices.len()];
    let mut holders: HashMap<usize, Vec<usize>> = HashMap::default();
    graph.uses().for_each(|edge| holders.entry(edge.held).or_default().push(edge.holder));
    for [old, new] in order {
        if !is_last && old.iter().any(|edge| touched[edge.holder]) {
            continue;
        }
        let mut bind = |old: &Edge, new: &Edge| {
            if ids.bind(old.held, new.held) {
                holders[&old.held].iter().for_each(|holder| touched[*holder] = true);
            }
        };
        let is_free = |edge: &&&Edge| ids.is_free[edge.held].get();
        if old.len() == new.len() && graph.vertices[old[0].holder].place.is_some() && !graph.has_lanes {
            old.iter().zip(new).for_each(|(old, new)| bind(old, new));
            continue;
        }
        for signature in [|signatures: &[u64], id: usize| signatures[id], |_: &[u64], _: usize| 0] {
            let mut waiting: HashMap<u64, Vec<&Edge>> = HashMap::default();
            new.iter()
                .rev()
                .for_each(|edge| waiting.entry(signature(signatures, edge.held)).or_default().push(edge));
            for old in old.iter().filter(is_free) {
                let Some(alike) = waiting.get_mut(&signature(signatures, old.held)) else { continue };
                std::iter::from_fn(|| alike.pop())
                    .find(|new| is_free(&new))
                    .into_iter()
                    .for_each(|new| bind(old, new));
            }
        }
    }
    touched.contains(&true)
}
