//! A list reduced to one digest for each item, which is all that pairing equal items needs.

use std::cell::{Cell, OnceCell};

use sha2::{Digest as _, Sha256};

use crate::canonical::{self, Canon, Digest, View};
use crate::hidden::{self, Trace};
use crate::node::{Mode, Node};
use crate::{Diff, Difference, Kind, Neighbour, TraceSummary};

/// How many records of a stream are read a second time in order to explain their differences.
const MAX_REREAD: usize = 5000;

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub(super) digest: Digest,
    /// A digest of the fields by which it pairs, or which name its lane.
    pub(super) key: u64,
    /// Its place in the list as written, which counts the ignored items too.
    pub(super) index: u32,
    traces_end: u32,
    /// Whether an item with the same digest may still differ, in a value under `tolerance` or `fuzzy`.
    pub(super) is_loose: bool,
}

/// An item's digest and its place. Sorted lists repeat the digest, so that reading them in order
/// does not jump about in memory.
pub(crate) type Placed = (Digest, u32);

/// The digests of a list's items, and the traces of what the rules relaxed in each.
#[derive(Default)]
pub(crate) struct Digests {
    items: Vec<Item>,
    traces: Vec<Trace>,
    ignored: Vec<Trace>,
    written: u32,
    sorted: OnceCell<Vec<Placed>>,
    form: Vec<u8>,
}

impl Digests {
    pub(crate) fn push<'a>(&mut self, item: &'a Node<'a>, list: Mode, canon: Canon<'_>, view: View) {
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
                traces_end: self.traces.len() as u32,
                is_loose,
            });
        } else {
            hidden::collect(item, canon, &mut self.ignored);
        }
        self.written += 1;
    }

    pub(crate) fn sorted(&self) -> &[Placed] {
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
    pub(super) allowance: Cell<usize>,
}

impl<'a> List<'a> {
    pub(super) fn of(list: &'a Node<'a>, canon: Canon<'_>, view: View) -> Self {
        let (items, mode) = (list.items(), list.mode.get());
        let mut digests = Digests::default();
        items.iter().for_each(|item| digests.push(item, mode, canon, view));
        Self::new(mode, digests, Box::new(move |index| &items[index]), usize::MAX)
    }

    /// With `must_pair_all`, how the leftovers pair bears on the verdict, so none is passed over.
    pub(crate) fn streamed(mode: Mode, digests: Digests, fetch: Fetch<'a>, must_pair_all: bool) -> Self {
        Self::new(mode, digests, fetch, if must_pair_all { usize::MAX } else { MAX_REREAD })
    }

    fn new(mode: Mode, mut digests: Digests, fetch: Fetch<'a>, allowance: usize) -> Self {
        if matches!(mode, Mode::Unordered(_)) {
            digests.sorted();
        }
        Self {
            mode,
            items: std::mem::take(&mut digests.items),
            digests,
            fetch,
            allowance: Cell::new(allowance),
        }
    }

    pub(super) fn node(&self, place: usize) -> &'a Node<'a> {
        (self.fetch)(self.items[place].index as usize)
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
    fn sha256(&self) -> String {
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
        context: outcome.first_blocking().and_then(|first| neighbours(lists, first)).unwrap_or_default(),
    }
}

fn neighbours(lists: &[List<'_>; 2], first: &Difference) -> Option<Vec<Neighbour>> {
    const EACH_WAY: usize = 2;
    const MAX_BYTES: usize = 500;
    let (index, rest) = first.path.strip_prefix("$[")?.split_once(']')?;
    // A path has the candidate's index only where legacy lacks the whole record.
    let side = usize::from(first.kind == Kind::Extra && rest.is_empty());
    let (list, index) = (&lists[side], index.parse().ok()?);
    let at = list.items.binary_search_by_key(&index, |item| item.index).ok()?;
    let neighbour = |place: usize| {
        let json = list.node(place).to_json();
        let (kept, cut) = json.split_at(json.floor_char_boundary(MAX_BYTES));
        Neighbour {
            index: list.items[place].index as usize,
            text: format!("{kept}{}", if cut.is_empty() { "" } else { "…" }),
            diverges_on: (place == at).then_some(side),
        }
    };
    Some((at.saturating_sub(EACH_WAY)..list.items.len().min(at + EACH_WAY + 1)).map(neighbour).collect())
}
