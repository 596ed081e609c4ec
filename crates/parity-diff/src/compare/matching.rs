//! Pairs items that differ only in values under `tolerance` or `fuzzy`.
//!
//! Closeness is not transitive, so taking the first partner that fits can spoil a pairing that
//! exists. This finds a maximum matching by augmenting paths. Sorting by one number narrows each
//! item's possible partners to a window, in which the first free one nearly always fits.

use std::cell::Cell;
use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use bigdecimal::BigDecimal;
use foldhash::{HashMap, HashSet};

use super::judge::Judge;
use crate::canonical::View;
use crate::node::{Mode, Node};
use crate::number;
use crate::rule::Tolerance;

/// How many items are looked at to choose the number by which to sort.
const SAMPLE: usize = 256;
/// Comparing two items as floats takes a fraction of a step.
const ROUGH_CHECKS_PER_STEP: usize = 16;

pub(super) struct Matched {
    /// For each of legacy's items, the candidate's.
    pub(super) partners: Vec<Option<usize>>,
    /// Whether no pairing covers all of legacy's items. If not, an absent partner means that the
    /// budget ran out.
    pub(super) lacks_a_partner: bool,
}

/// All the items have the same skeleton.
pub(super) fn pair<'a>(legacy: &[&'a Node<'a>], candidate: &[&'a Node<'a>], judge: &Judge<'_>) -> Matched {
    if let ([old], [new]) = (legacy, candidate) {
        let is_close = judge.is_close(old, new);
        return Matched {
            partners: vec![is_close.then_some(0)],
            lacks_a_partner: !is_close && !judge.is_exhausted(),
        };
    }
    let measure = best_measure(candidate);
    let [old, new] = [legacy, candidate].map(|nodes| sorted(nodes, measure));
    let tolerance =
        |value: &Node<'_>| if let Mode::Near(rule) = value.mode.get() { judge.tolerance(rule) } else { None };
    let tolerances: Vec<_> =
        legacy.iter().take(1).flat_map(|item| loose_values(item)).map(tolerance).collect();
    let checks = Cell::new(0usize);
    let fits = |left: usize, right: usize| {
        judge.spend(checks.replace(checks.get() + 1).is_multiple_of(ROUGH_CHECKS_PER_STEP).into());
        let (old, new) = (&old[left], &new[right]);
        is_roughly_close(&old.rough, &new.rough, &tolerances)
            .unwrap_or_else(|| judge.is_close(old.node, new.node))
    };
    let mut search = Search {
        windows: old.iter().map(|item| window(item, &new, measure, judge)).collect(),
        partner_of_old: vec![None; old.len()],
        partner_of_new: vec![None; new.len()],
        free: (0..new.len()).collect(),
        unvisited: (0..new.len()).collect(),
        fits: &fits,
        judge,
    };
    // With one number and nothing else, taking the lowest that fits is already optimal.
    if measure.is_none() || loose_values(legacy[0]).len() > 1 {
        search.pair_identical(&old, &new);
    }
    let mut lacks_a_partner = false;
    for left in 0..old.len() {
        if search.partner_of_old[left].is_none() && !search.augment(left) {
            lacks_a_partner |= !judge.is_exhausted();
        }
    }
    let mut partners = vec![None; old.len()];
    for (item, partner) in old.iter().zip(search.partner_of_old) {
        partners[item.place] = partner.map(|right| new[right].place);
    }
    Matched { partners, lacks_a_partner }
}

struct Sorted<'a> {
    node: &'a Node<'a>,
    place: usize,
    measure: Option<BigDecimal>,
    /// Its loose values as floats, or NaN.
    rough: Vec<f64>,
}

/// `None` where floats cannot tell.
fn is_roughly_close(old: &[f64], new: &[f64], tolerances: &[Option<&Tolerance>]) -> Option<bool> {
    let mut is_sure = true;
    for ((old, new), tolerance) in old.iter().zip(new).zip(tolerances) {
        match tolerance.and_then(|tolerance| tolerance.admits_roughly(*old, *new)) {
            Some(false) => return Some(false),
            answer => is_sure &= answer.is_some(),
        }
    }
    is_sure.then_some(true)
}

fn sorted<'a>(nodes: &[&'a Node<'a>], measure: Option<usize>) -> Vec<Sorted<'a>> {
    let keyed = nodes.iter().enumerate().map(|(place, node)| {
        let values = loose_values(node);
        let measure = measure.and_then(|at| values.get(at)?.decimal());
        let rough =
            values.iter().map(|it| it.number_text().and_then(|it| number::rough(&it)).unwrap_or(f64::NAN));
        (
            Sorted { node, place, measure, rough: rough.collect() },
            values.iter().map(|value| value.scalar_text()).collect::<Vec<_>>(),
        )
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_by(|(left, left_texts), (right, right_texts)| {
        (&left.measure, left_texts).cmp(&(&right.measure, right_texts))
    });
    keyed.into_iter().map(|(item, _)| item).collect()
}

/// The values that a skeleton leaves blank, in its order. A reordered list stands for all in it.
fn loose_values<'a>(node: &'a Node<'a>) -> Vec<&'a Node<'a>> {
    fn collect<'a>(node: &'a Node<'a>, values: &mut Vec<&'a Node<'a>>) {
        match node.mode.get() {
            Mode::Exact => node.kept_children().for_each(|child| collect(child, values)),
            Mode::Masked(..) | Mode::Renamed(_) => {}
            _ => values.push(node),
        }
    }
    let mut values = Vec::new();
    collect(node, &mut values);
    values
}

/// Which of the loose values is the number that varies most.
fn best_measure<'a>(nodes: &[&'a Node<'a>]) -> Option<usize> {
    let sample: Vec<_> =
        nodes.iter().step_by(nodes.len() / SAMPLE + 1).map(|node| loose_values(node)).collect();
    let numbers =
        sample.first()?.iter().enumerate().filter(|(_, value)| matches!(value.mode.get(), Mode::Near(_)));
    numbers
        .map(|(at, _)| at)
        .max_by_key(|at| sample.iter().map(|values| values[*at].scalar_text()).collect::<HashSet<_>>().len())
}

fn window(
    item: &Sorted<'_>,
    others: &[Sorted<'_>],
    measure: Option<usize>,
    judge: &Judge<'_>,
) -> Range<usize> {
    let bounds = measure.zip(item.measure.as_ref()).and_then(|(at, value)| {
        match loose_values(item.node)[at].mode.get() {
            Mode::Near(rule) => Some(judge.tolerance(rule)?.around(value)),
            _ => None,
        }
    });
    bounds.map_or(0..others.len(), |(lowest, highest)| {
        others.partition_point(|other| other.measure.as_ref() < Some(&lowest))
            ..others.partition_point(|other| other.measure.as_ref() <= Some(&highest))
    })
}

/// Items are numbered as they were sorted.
struct Search<'s> {
    windows: Vec<Range<usize>>,
    partner_of_old: Vec<Option<usize>>,
    partner_of_new: Vec<Option<usize>>,
    /// The candidate's items without a partner.
    free: BTreeSet<usize>,
    /// Those that a search may still pass through. One that a failed search reached leads nowhere.
    unvisited: BTreeSet<usize>,
    fits: &'s dyn Fn(usize, usize) -> bool,
    judge: &'s Judge<'s>,
}

impl Search<'_> {
    fn pair_identical(&mut self, old: &[Sorted<'_>], new: &[Sorted<'_>]) {
        let digest = |item: &Sorted<'_>| self.judge.canon.digest(item.node, View::Normal);
        let mut by_digest: HashMap<_, Vec<usize>> = HashMap::default();
        new.iter()
            .enumerate()
            .rev()
            .for_each(|(right, item)| by_digest.entry(digest(item)).or_default().push(right));
        let pairs: Vec<_> = old
            .iter()
            .enumerate()
            .filter_map(|(left, item)| Some((left, by_digest.get_mut(&digest(item))?.pop()?)))
            .collect();
        pairs.into_iter().for_each(|(left, right)| _ = self.join(left, right));
    }

    /// Returns the partner that `left` had before.
    fn join(&mut self, left: usize, right: usize) -> Option<usize> {
        self.free.remove(&right);
        self.partner_of_new[right] = Some(left);
        self.partner_of_old[left].replace(right)
    }

    /// Finds `start` a partner, moving others to new partners where that helps.
    fn augment(&mut self, start: usize) -> bool {
        let mut reached_from: HashMap<usize, usize> = HashMap::default();
        let mut queue = VecDeque::from([start]);
        while let Some(mut left) = queue.pop_front() {
            let free = self.fitting(left, &self.free).next();
            if let Some(mut right) = free {
                while let Some(given_up) = self.join(left, right) {
                    (left, right) = (reached_from[&given_up], given_up);
                }
                self.unvisited.extend(reached_from.keys());
                return true;
            }
            let taken: Vec<_> = self.fitting(left, &self.unvisited).collect();
            for right in taken {
                self.unvisited.remove(&right);
                reached_from.insert(right, left);
                queue.extend(self.partner_of_new[right]);
            }
        }
        false
    }

    fn fitting<'i>(&'i self, left: usize, among: &'i BTreeSet<usize>) -> impl Iterator<Item = usize> + 'i {
        let in_window = among.range(self.windows[left].clone()).copied();
        in_window.take_while(|_| !self.judge.is_exhausted()).filter(move |right| (self.fits)(left, *right))
    }
}
