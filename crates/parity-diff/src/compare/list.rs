//! A list reduced to one digest for each item, which is all that pairing equal items needs.

use std::cell::{Cell, OnceCell};

use bumpalo::Bump;
use sha2::{Digest as _, Sha256};

use super::judge::Judge;
use super::loose;
use crate::canonical::{self, Canon, Digest, View};
use crate::hidden::{self, Trace};
use crate::node::{Mode, Node};
use crate::{Diff, Difference, Kind, Neighbour, TraceSummary};

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub(super) digest: Digest,
    /// A digest of the fields by which it pairs, or which name its lane.
    pub(super) key: u64,
    /// Its place in the list as written, which counts the ignored items too.
    pub(super) index: u32,
    /// Its place among all the items that are kept, of which a list may hold only some.
    pub(super) place: u32,
    traces_end: u32,
    /// Whether an item with the same digest may still differ, in a value under `tolerance` or `fuzzy`.
    pub(super) is_loose: bool,
}

impl Item {
    pub(crate) fn new(digest: Digest, key: u64, (index, place): (u32, u32), is_loose: bool) -> Self {
        Self { digest, key, index, place, traces_end: 0, is_loose }
    }
}

/// A record that was digested as it was read.
pub(crate) struct Reduced<'a, Traces> {
    pub(crate) item: Item,
    pub(crate) traces: Traces,
    /// As [`loose::write`] writes them.
    pub(crate) loose: &'a [u8],
}

/// The table of which a list holds some records.
pub(crate) struct Whole<'a> {
    /// How many records it keeps, and how many of them come before the list.
    pub(crate) count: usize,
    pub(crate) first: usize,
    /// Gives the index of the record at this place.
    pub(crate) index_of: Box<dyn Fn(usize) -> usize + 'a>,
}

/// An item's digest and its place. Sorted lists repeat the digest, so that reading them in order
/// does not jump about in memory.
pub(crate) type Placed = (Digest, u32);

/// The digests of a list's items, and the traces of what the rules relaxed in each.
#[derive(Default)]
struct Digests {
    items: Vec<Item>,
    traces: Vec<Trace>,
    ignored: Vec<Trace>,
    written: u32,
    sorted: OnceCell<Vec<Placed>>,
    form: Vec<u8>,
}

impl Digests {
    fn push<'a>(&mut self, item: &'a Node<'a>, list: Mode, canon: Canon<'_>, view: View) {
        if item.is_kept() {
            self.form.clear();
            let (key_length, is_loose) = canon.write_item(item, canon.key_fields(list), view, &mut self.form);
            if !canon.rules.is_empty() {
                hidden::collect(item, canon, &mut self.traces);
            }
            self.items.push(Item {
                digest: canonical::digest(&self.form),
                key: if key_length == 0 { 0 } else { canonical::digest(&self.form[..key_length])[0] },
                index: self.written,
                place: self.items.len() as u32,
                traces_end: self.traces.len() as u32,
                is_loose,
            });
        } else {
            hidden::collect(item, canon, &mut self.ignored);
        }
        self.written += 1;
    }

    fn sorted(&self) -> &[Placed] {
        self.sorted.get_or_init(|| {
            let mut order: Vec<Placed> = self.items.iter().map(|item| item.digest).zip(0..).collect();
            order.sort_unstable();
            order
        })
    }
}

/// Gives the node of the item with this index.
pub(crate) type Fetch<'a> = Box<dyn Fn(usize) -> &'a Node<'a> + 'a>;

pub(crate) struct List<'a> {
    pub(super) mode: Mode,
    pub(super) items: Vec<Item>,
    digests: Digests,
    fetch: Fetch<'a>,
    /// How many more nodes may be fetched for pairing.
    pub(crate) allowance: Cell<usize>,
    /// Empty, or for each item its values under `tolerance` and `fuzzy`.
    loose: Vec<&'a [u8]>,
    whole: Option<Whole<'a>>,
}

impl<'a> List<'a> {
    pub(super) fn of(list: &'a Node<'a>, canon: Canon<'_>, view: View) -> Self {
        let (items, mode) = (list.items(), list.mode.get());
        let mut digests = Digests::default();
        items.iter().for_each(|item| digests.push(item, mode, canon, view));
        Self::new(mode, digests, Box::new(move |index| &items[index]))
    }

    pub(crate) fn streamed(
        mode: Mode,
        records: impl Iterator<Item = Reduced<'a, impl Iterator<Item = Trace>>>,
        whole: Whole<'a>,
        fetch: Fetch<'a>,
    ) -> Self {
        let (mut digests, mut all_loose) = (Digests::default(), Vec::new());
        for Reduced { item, traces, loose } in records {
            digests.traces.extend(traces);
            digests.items.push(Item { traces_end: digests.traces.len() as u32, ..item });
            if !loose.is_empty() {
                all_loose.resize(digests.items.len() - 1, &[][..]);
                all_loose.push(loose);
            }
        }
        Self { loose: all_loose, whole: Some(whole), ..Self::new(mode, digests, fetch) }
    }

    fn new(mode: Mode, mut digests: Digests, fetch: Fetch<'a>) -> Self {
        if matches!(mode, Mode::Unordered(_)) {
            digests.sorted();
        }
        Self {
            mode,
            items: std::mem::take(&mut digests.items),
            digests,
            fetch,
            allowance: Cell::new(usize::MAX),
            loose: Vec::new(),
            whole: None,
        }
    }

    /// Its items as one node.
    pub(super) fn to_node(&self, arena: &'a Bump) -> &'a Node<'a> {
        let list = Node::array((0..self.items.len()).map(|place| self.node(place).clone()).collect(), arena);
        list.mode.set(self.mode);
        arena.alloc(list)
    }

    /// For when its identifiers have been labelled.
    pub(super) fn digest_again(&mut self, canon: Canon<'_>, view: View) {
        let mut digests = Digests::default();
        (0..self.items.len()).for_each(|place| digests.push(self.node(place), self.mode, canon, view));
        digests.sorted();
        for (item, new) in self.items.iter_mut().zip(std::mem::take(&mut digests.items)) {
            *item = Item { index: item.index, place: item.place, ..new };
        }
        (self.digests, self.loose) = (digests, Vec::new());
    }

    pub(super) fn node(&self, place: usize) -> &'a Node<'a> {
        (self.fetch)(self.items[place].index as usize)
    }

    /// How many items there are in the whole, of which this list may hold only some.
    pub(super) fn count(&self) -> usize {
        self.whole.as_ref().map_or(self.items.len(), |whole| whole.count)
    }

    /// How many items of the whole come before this list.
    pub(super) fn first(&self) -> usize {
        self.whole.as_ref().map_or(0, |whole| whole.first)
    }

    /// The item at this place in the whole.
    pub(super) fn nth(&self, place: usize) -> &'a Node<'a> {
        (self.fetch)(self.index_of(place))
    }

    fn index_of(&self, place: usize) -> usize {
        self.whole.as_ref().map_or_else(|| self.items[place].index as usize, |whole| (whole.index_of)(place))
    }

    /// For one of its items and one of the candidate's that has the same digest.
    pub(super) fn is_close(&self, old: usize, candidate: &Self, new: usize, judge: &Judge<'_>) -> bool {
        let values = self.loose.get(old).zip(candidate.loose.get(new));
        !self.items[old].is_loose
            || values.is_some_and(|(old, new)| loose::are_surely_close(old, new, judge.canon.rules))
            || judge.is_close(self.node(old), candidate.node(new))
    }

    /// Whether the two surely have the same items, in another order. A sum is enough, since no verdict follows.
    pub(super) fn has_items_of(&self, other: &Self) -> bool {
        let sum = |list: &Self| {
            list.items
                .iter()
                .try_fold(0, |sum: u64, it| (!it.is_loose).then(|| sum.wrapping_add(it.digest[0])))
        };
        self.mode == Mode::Exact
            && sum(self).is_some_and(|own| Some(own) == sum(other))
            && self.items.iter().zip(&other.items).any(|(own, other)| own.digest != other.digest)
    }

    /// Empty unless the list is unordered.
    pub(super) fn sorted(&self) -> &[Placed] {
        self.digests.sorted.get().map_or(&[], Vec::as_slice)
    }

    pub(super) fn traces(&self, place: usize) -> &[Trace] {
        let start = place.checked_sub(1).map_or(0, |before| self.items[before].traces_end);
        &self.digests.traces[start as usize..self.items[place].traces_end as usize]
    }

    pub(super) fn ignored(&self) -> &[Trace] {
        &self.digests.ignored
    }

    /// The SHA-256 of the items' digests, in an order that every equal list shares.
    pub(super) fn sha256(&self) -> String {
        let mut by_lane: Vec<&Item> =
            if self.sorted().is_empty() { self.items.iter().collect() } else { Vec::new() };
        by_lane.sort_by_key(|item| item.key);
        let mut hasher = Sha256::new();
        for digest in
            self.sorted().iter().map(|(digest, _)| digest).chain(by_lane.iter().map(|item| &item.digest))
        {
            hasher.update(digest.map(u64::to_le_bytes).as_flattened());
        }
        hex::encode(hasher.finalize())
    }
}

pub(super) fn summary(lists: &[List<'_>; 2], outcome: &Diff) -> TraceSummary {
    TraceSummary {
        records: lists.each_ref().map(|list| list.items.len()),
        sha256: lists.each_ref().map(List::sha256),
        first_divergence: outcome.first_blocking().map(|difference| difference.path.clone()),
        context: context(lists, outcome),
    }
}

/// The record with the first difference, and those around it.
pub(crate) fn context(lists: &[List<'_>; 2], outcome: &Diff) -> Vec<Neighbour> {
    outcome.first_blocking().and_then(|first| neighbours(lists, first)).unwrap_or_default()
}

fn neighbours(lists: &[List<'_>; 2], first: &Difference) -> Option<Vec<Neighbour>> {
    const EACH_WAY: usize = 2;
    const MAX_BYTES: usize = 500;
    let (index, rest) = first.path.strip_prefix("$[")?.split_once(']')?;
    // A path has the candidate's index only where legacy lacks the whole record.
    let side = usize::from(first.kind == Kind::Extra && rest.is_empty());
    let (list, index) = (&lists[side], index.parse::<usize>().ok()?);
    let at = (0..list.count().min(index + 1)).rev().find(|place| list.index_of(*place) == index)?;
    let neighbour = |place: usize| {
        let json = list.nth(place).to_json();
        let (kept, cut) = json.split_at(json.floor_char_boundary(MAX_BYTES));
        Neighbour {
            index: list.index_of(place),
            text: format!("{kept}{}", if cut.is_empty() { "" } else { "…" }),
            diverges_on: (place == at).then_some(side),
        }
    };
    Some((at.saturating_sub(EACH_WAY)..list.count().min(at + EACH_WAY + 1)).map(neighbour).collect())
}
