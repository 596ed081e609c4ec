//! Finds the one-to-one correspondence between the two sides' identifiers.
//!
//! Each identifier gets a label, and identifiers with the same label count as equal. No two on one
//! side share a label unless each is used only once, so a wrong guess can cause a difference but
//! never hide one. The rest of the comparison then needs to know nothing of renaming.

mod graph;
mod search;
pub(crate) mod ties;
mod vote;

use std::cell::Cell;

use foldhash::{HashMap, HashSet};

use self::graph::Graph;
use super::judge::Judge;
use crate::node::{Mode, Node};

/// Both sides' identifiers, numbered as they first appear: legacy's, then the candidate's.
#[derive(Default)]
pub(super) struct Ids {
    legacy_count: usize,
    labels: Vec<Cell<u64>>,
    /// Whether it has no counterpart yet.
    is_free: Vec<Cell<bool>>,
}

impl Ids {
    pub(super) fn number<'a>(roots: [&'a Node<'a>; 2]) -> Self {
        fn visit(node: &Node<'_>, first: usize, numbers: &mut HashMap<(Mode, Vec<u8>), u32>) {
            if let Mode::Renamed(_) = node.mode.get() {
                let next = (first + numbers.len()) as u32;
                node.id.set(Some(*numbers.entry((node.mode.get(), node.plain_form())).or_insert(next)));
            }
            node.kept_children().for_each(|child| visit(child, first, numbers));
        }
        let mut count = 0;
        let [legacy_count, count] = roots.map(|root| {
            let mut numbers = HashMap::default();
            visit(root, count, &mut numbers);
            count += numbers.len();
            count
        });
        Self { legacy_count, labels: vec![Cell::new(0); count], is_free: vec![Cell::new(false); count] }
    }

    pub(super) fn labels(&self) -> &[Cell<u64>] {
        &self.labels
    }

    pub(super) fn is_free(&self, node: &Node<'_>) -> bool {
        node.id.get().is_some_and(|id| self.is_free[id as usize].get())
    }

    /// Two identifiers without counterparts that meet in the same place become each other's.
    pub(super) fn bind_if_free(&self, legacy: &Node<'_>, candidate: &Node<'_>) {
        if let (Some(old), Some(new)) = (legacy.id.get(), candidate.id.get()) {
            self.bind(old as usize, new as usize);
        }
    }

    fn bind(&self, legacy: usize, candidate: usize) -> bool {
        let are_free = self.is_free[legacy].get() && self.is_free[candidate].get();
        if are_free {
            self.labels[candidate].set(self.labels[legacy].get());
            [legacy, candidate].iter().for_each(|id| self.is_free[*id].set(false));
        }
        are_free
    }

    fn label_all(&self, label: impl Fn(usize) -> u64) {
        self.labels.iter().enumerate().for_each(|(id, cell)| cell.set(label(id)));
    }
}

/// Labels the identifiers so that the documents are equal, if any labelling does that, or else so
/// that they differ little. False when the budget ran out before it was known which.
pub(super) fn correspond<'a>(
    roots: [&'a Node<'a>; 2],
    ids: &Ids,
    judge: &Judge<'_>,
    reviews_extras: bool,
) -> bool {
    if ids.labels.is_empty() {
        return true;
    }
    // A field that legacy never has would make every record that gained it unrecognisable.
    let mut gained = Vec::new();
    if reviews_extras {
        let mut known = HashSet::default();
        visit_fields(roots[0], 0, &mut |place, _| _ = known.insert(place));
        visit_fields(roots[1], 0, &mut |place, field| {
            gained.extend((!known.contains(&place)).then_some(field))
        });
    }
    gained.iter().for_each(|field| field.ignored_by.set(Some(0)));
    let is_settled = label(roots, ids, judge, false);
    gained.iter().for_each(|field| field.ignored_by.set(None));
    is_settled
}

/// Each field that is not ignored, with a hash of the keys that lead to it.
fn visit_fields<'a>(node: &'a Node<'a>, place: u64, visit: &mut dyn FnMut(u64, &'a Node<'a>)) {
    node.items().iter().filter(|item| item.is_kept()).for_each(|item| visit_fields(item, place, visit));
    for (key, field) in node.members().iter().filter(|(_, field)| field.is_kept()) {
        let place = crate::hash::quick((place, key));
        visit(place, field);
        visit_fields(field, place, visit);
    }
}

/// With `trusts_places`, items at one index vote for each other if nothing but identifiers differs.
fn label<'a>(roots: [&'a Node<'a>; 2], ids: &Ids, judge: &Judge<'_>, trusts_places: bool) -> bool {
    let is_equal = || judge.is_equal(roots[0], roots[1]);
    ids.label_all(|id| id.checked_sub(ids.legacy_count).unwrap_or(id) as u64);
    if is_equal() {
        return true;
    }
    ids.label_all(|_| 0);
    judge.is_blind_to_ids.set(true);
    let may_be_equal = is_equal() || judge.is_exhausted();
    judge.is_blind_to_ids.set(false);
    let mut graph = Graph::of(roots, ids, judge.canon);
    // Where nothing is reordered, the order of first appearance was the only candidate.
    let must_search = may_be_equal && graph.has_reordered_ids;
    if must_search && search::find(&graph, ids, judge, &is_equal) {
        return true;
    }
    if trusts_places && may_be_equal {
        graph.vertices.iter_mut().for_each(|it| it.content = crate::hash::quick((it.content, it.place)));
    }
    vote::bind_likeliest(&graph, ids);
    !may_be_equal || !judge.is_exhausted()
}
