//! Pairs each leftover item with its nearest match, so that a changed field reads as one `changed`
//! while a lost item and an unrelated new one read as `missing` and `extra`.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::judge::Judge;
use super::list::List;
use super::plan::{Entry, Leftovers};
use crate::canonical::View;
use crate::hash::quick;
use crate::node::{Mode, Node};

/// How many of the other side's items each item is weighed against.
const MAX_RIVALS: usize = 24;
/// How many items show which values are common, and the fewest from which that can be told.
const SAMPLE: usize = 200;
const MIN_SAMPLE: usize = 10;
/// What a value counts for when every item has it.
const MIN_WEIGHT: f32 = 0.05;
/// An item with no more values than this has too few to be recognised by.
const FEW_VALUES: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pairing {
    /// Related items pair, as long as no two pairs cross.
    InOrder,
    IfRelated,
    /// The items share a key, so they pair however little else they share.
    Always,
}

/// The hashes of an item's values, each with its place in the item. Sorted.
type Features = Vec<u64>;

pub(super) struct Nearest<'n, 'a> {
    lists: &'n [List<'a>; 2],
    judge: &'n Judge<'n>,
    /// The weights of the common features. Any other counts for 1.
    weights: OnceCell<HashMap<u64, f32>>,
}

impl<'n, 'a> Nearest<'n, 'a> {
    pub(super) fn new(lists: &'n [List<'a>; 2], judge: &'n Judge<'n>) -> Self {
        Self { lists, judge, weights: OnceCell::new() }
    }

    pub(super) fn pair(&self, [old, new]: Leftovers, pairing: Pairing, entries: &mut Vec<Entry>) {
        // Two that alone have their key need no weighing.
        if let (Pairing::Always, [old], [new]) = (pairing, &old[..], &new[..])
            && self.lists.iter().all(|list| list.allowance.get() > 0)
        {
            self.lists.iter().for_each(|list| list.allowance.update(|left| left - 1));
            return entries.push(Entry::Changed(*old, *new));
        }
        let fetched = [0, 1].map(|side| {
            let wanted = if old.is_empty() || new.is_empty() { &[][..] } else { [&old, &new][side] };
            let allowance = &self.lists[side].allowance;
            let allowed = &wanted[..wanted.len().min(allowance.get())];
            allowance.set(allowance.get() - allowed.len());
            allowed.iter().map(|place| self.features(side, *place)).collect::<Vec<_>>()
        });
        let mut pairs = self.best_pairs(&fetched, pairing);
        fill_gaps(&mut pairs, &fetched, pairing);
        let mut is_taken = vec![false; new.len()];
        pairs.values().for_each(|right| is_taken[*right] = true);
        let mut extras = (0..new.len()).filter(|right| !is_taken[*right]).peekable();
        for (left, place) in old.iter().enumerate() {
            let Some(right) = pairs.get(&left) else {
                entries.push(Entry::Missing(*place));
                continue;
            };
            entries.extend(
                std::iter::from_fn(|| extras.next_if(|extra| extra < right))
                    .map(|extra| Entry::Extra(new[extra])),
            );
            entries.push(Entry::Changed(*place, new[*right]));
        }
        entries.extend(extras.map(|extra| Entry::Extra(new[extra])));
    }

    /// Whether the candidate's item seems to have all that legacy's has.
    pub(super) fn only_gained(&self, old: usize, new: usize) -> bool {
        let new = self.features(1, new);
        self.features(0, old).iter().all(|feature| new.binary_search(feature).is_ok())
    }

    fn best_pairs(&self, [old, new]: &[Vec<Features>; 2], pairing: Pairing) -> BTreeMap<usize, usize> {
        let mut holders: HashMap<u64, Vec<usize>> = HashMap::default();
        for (right, features) in new.iter().enumerate() {
            features.iter().for_each(|feature| holders.entry(*feature).or_default().push(right));
        }
        let mut scored = Vec::new();
        for (left, features) in old.iter().enumerate() {
            let expected = left * new.len() / old.len();
            for right in rivals(features, expected, &holders) {
                let (score, is_related) = self.score(features, &new[right]);
                scored.extend((is_related || pairing == Pairing::Always).then_some((
                    score,
                    right.abs_diff(expected),
                    left,
                    right,
                )));
            }
        }
        scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2, a.3).cmp(&(b.1, b.2, b.3))));
        let mut pairs = BTreeMap::new();
        let mut is_taken = vec![false; new.len()];
        for (.., left, right) in scored {
            let crosses = || {
                pairs.range(..left).next_back().is_some_and(|(_, before)| *before > right)
                    || pairs.range(left..).next().is_some_and(|(_, after)| *after < right)
            };
            if !is_taken[right] && !pairs.contains_key(&left) && (pairing != Pairing::InOrder || !crosses()) {
                pairs.insert(left, right);
                is_taken[right] = true;
            }
        }
        pairs
    }

    /// How much two items share, and whether that is enough to call them one item, changed.
    fn score(&self, old: &Features, new: &Features) -> (f32, bool) {
        let weights = self.weights.get_or_init(|| self.weigh());
        let weight = |feature: &u64| weights.get(feature).copied().unwrap_or(1.0);
        let shared: Vec<_> = old.iter().filter(|feature| new.binary_search(feature).is_ok()).collect();
        let total = f32::max(old.iter().map(weight).sum(), new.iter().map(weight).sum());
        let share = shared.iter().copied().map(weight).sum::<f32>() / total;
        // An item that only gained fields is the best match there can be.
        let only_gained = shared.len() == old.len();
        let is_related = only_gained
            || share >= 0.5
            || (!shared.is_empty() && old.len().max(new.len()) - shared.len() <= 1);
        (share + f32::from(u8::from(only_gained)), is_related)
    }

    /// A value that most items have says little about which item this is.
    fn weigh(&self) -> HashMap<u64, f32> {
        let count = self.lists[0].count();
        let sample: Vec<_> = (0..count).step_by(count / SAMPLE + 1).filter(|_| count >= MIN_SAMPLE).collect();
        let mut weights = HashMap::default();
        for feature in sample.iter().flat_map(|place| self.features_of(self.lists[0].nth(*place))) {
            let weight = weights.entry(feature).or_insert(1.0f32);
            *weight = (*weight - 1.0 / sample.len() as f32).max(MIN_WEIGHT);
        }
        weights
    }

    fn features(&self, side: usize, place: usize) -> Features {
        self.features_of(self.lists[side].node(place))
    }

    fn features_of(&self, item: &Node<'_>) -> Features {
        let mut features = Vec::new();
        self.collect(item, 0, &mut features, &mut Vec::new());
        features.sort_unstable();
        features.dedup();
        features
    }

    fn collect(&self, node: &Node<'_>, place: u64, features: &mut Features, form: &mut Vec<u8>) {
        if matches!(node.mode.get(), Mode::Masked(..)) || node.kept_children().next().is_none() {
            form.clear();
            if !self.judge.ids.is_free(node) {
                self.judge.canon.write(node, View::Skeleton, form);
            }
            return features.push(quick((place, &form)));
        }
        // An item's index is left out, so that one lost from a list does not unsettle the rest.
        node.items()
            .iter()
            .filter(|item| item.is_kept())
            .for_each(|item| self.collect(item, quick((place, 0)), features, form));
        for (key, value) in node.members().iter().filter(|(_, value)| value.is_kept()) {
            self.collect(value, quick((place, key)), features, form);
        }
    }
}

/// The items that share an item's rarest features; of many, those nearest the `expected` place.
fn rivals(features: &Features, expected: usize, holders: &HashMap<u64, Vec<usize>>) -> Vec<usize> {
    let mut lists: Vec<_> = features.iter().filter_map(|feature| holders.get(feature)).collect();
    lists.sort_by_key(|holders| holders.len());
    let mut rivals = Vec::new();
    for holders in lists {
        let room = MAX_RIVALS - rivals.len();
        let start = holders
            .partition_point(|right| *right < expected)
            .saturating_sub(room / 2)
            .min(holders.len().saturating_sub(room));
        for right in holders[start..].iter().take(room) {
            rivals.extend((!rivals.contains(right)).then_some(*right));
        }
    }
    rivals
}

/// Pairs by position what could not be paired by likeness, where position means something.
fn fill_gaps(pairs: &mut BTreeMap<usize, usize>, [old, new]: &[Vec<Features>; 2], pairing: Pairing) {
    let mut added = Vec::new();
    match pairing {
        Pairing::IfRelated => {}
        Pairing::Always => {
            let taken: foldhash::HashSet<_> = pairs.values().collect();
            added.extend(
                (0..old.len())
                    .filter(|left| !pairs.contains_key(left))
                    .zip((0..new.len()).filter(|right| !taken.contains(right))),
            );
        }
        Pairing::InOrder => {
            let mut next = (0, 0);
            for (left, right) in
                pairs.iter().map(|(left, right)| (*left, *right)).chain([(old.len(), new.len())])
            {
                let gap = (next.0..left).zip(next.1..right);
                added.extend(
                    gap.filter(|(left, right)| old[*left].len().max(new[*right].len()) <= FEW_VALUES),
                );
                next = (left + 1, right + 1);
            }
        }
    }
    pairs.extend(added);
}
