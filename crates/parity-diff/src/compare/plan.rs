//! Pairs the items of two lists: first the equal ones, then each leftover with its nearest.

use foldhash::HashMap;

use super::judge::Judge;
use super::list::List;
use super::nearest::{Nearest, Pairing};
use super::{align, matching};
use crate::hidden::{self, Usage};
use crate::node::Mode;

/// Items by their places in the two lists.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Changed(usize, usize),
    Missing(usize),
    Extra(usize),
}

pub(super) struct Plan {
    /// For each of legacy's items, the candidate's item that equals it.
    partners: Vec<Option<u32>>,
    /// In the order in which they stand in the lists.
    pub(super) unequal: Vec<Entry>,
    pub(super) is_undecided: bool,
}

/// The places of items that have no equal partner, in legacy's list and in the candidate's.
pub(super) type Leftovers = [Vec<usize>; 2];

pub(super) fn pair_items(lists: &[List<'_>; 2], judge: &Judge<'_>, reviews_extras: bool) -> Plan {
    let plan = Plan { partners: vec![None; lists[0].items.len()], unequal: Vec::new(), is_undecided: false };
    let mut planner = Planner { lists, judge, reviews_extras, nearest: Nearest::new(lists, judge), plan };
    let everything = || lists.each_ref().map(|list| (0..list.items.len()).collect());
    match lists[0].mode {
        Mode::Unordered(_) => planner.multiset(),
        Mode::Interleaved(_) => planner.lanes(everything()),
        _ => planner.sequence(&everything()),
    }
    let mut plan = planner.plan;
    if matches!(lists[0].mode, Mode::Unordered(_) | Mode::Interleaved(_)) {
        plan.unequal.sort_by_key(|entry| match *entry {
            Entry::Changed(old, _) | Entry::Missing(old) => (lists[0].items[old].place, false),
            Entry::Extra(new) => (lists[1].items[new].place, true),
        });
    }
    plan
}

struct Planner<'p, 'a> {
    lists: &'p [List<'a>; 2],
    judge: &'p Judge<'p>,
    reviews_extras: bool,
    nearest: Nearest<'p, 'a>,
    plan: Plan,
}

impl Planner<'_, '_> {
    fn sequence(&mut self, places: &[Vec<usize>; 2]) {
        let mut next = (0, 0);
        let ends = (places[0].len()..places[0].len(), places[1].len()..places[1].len());
        let runs = align::items(self.lists, places, self.judge);
        if self.reviews_extras && runs.iter().any(|(old, _)| !old.is_empty()) && self.pair_with_gains(places)
        {
            return;
        }
        for (old, new) in runs.into_iter().chain([ends]) {
            for (old, new) in places[0][next.0..old.start].iter().zip(&places[1][next.1..new.start]) {
                self.plan.partners[*old] = Some(*new as u32);
            }
            next = (old.end, new.end);
            self.nearest.pair(
                [places[0][old].to_vec(), places[1][new].to_vec()],
                Pairing::InOrder,
                &mut self.plan.unequal,
            );
        }
    }

    /// Pairs the items if the candidate seems only to have added items and fields. Aligning the
    /// equal ones first can miss that. Each pair is still compared in full.
    fn pair_with_gains(&mut self, [old, new]: &[Vec<usize>; 2]) -> bool {
        let [legacy, candidate] = self.lists;
        let is_same = |old: usize, new: usize| legacy.items[old].digest == candidate.items[new].digest;
        let fits = |old, new| {
            if is_same(old, new) {
                legacy.is_close(old, candidate, new, self.judge)
            } else {
                self.nearest.only_gained(old, new)
            }
        };
        let Some(pairs) =
            align::as_subsequence(old.len(), new.len(), |left, right| fits(old[left], new[right]))
        else {
            return false;
        };
        let mut pairs = pairs.into_iter().peekable();
        for (right, place) in new.iter().enumerate() {
            match pairs.next_if(|(_, paired)| *paired == right).map(|(left, _)| old[left]) {
                Some(old) if is_same(old, *place) => self.plan.partners[old] = Some(*place as u32),
                Some(old) => self.plan.unequal.push(Entry::Changed(old, *place)),
                None => self.plan.unequal.push(Entry::Extra(*place)),
            }
        }
        true
    }

    fn lanes(&mut self, places: [Vec<usize>; 2]) {
        let mut strays = Leftovers::default();
        for lane in self.by_key(places) {
            if lane.iter().any(Vec::is_empty) {
                strays.iter_mut().zip(lane).for_each(|(strays, lane)| strays.extend(lane));
            } else {
                self.sequence(&lane);
            }
        }
        // A lane that only one side has may be the other's under another name.
        strays.iter_mut().for_each(|strays| strays.sort_unstable());
        self.nearest.pair(strays, Pairing::InOrder, &mut self.plan.unequal);
    }

    fn multiset(&mut self) {
        let mut rest = self.lists.each_ref().map(List::sorted);
        let has_loose_items = self.lists[0].items.iter().any(|item| item.is_loose);
        let mut leftovers = Leftovers::default();
        while let Some(least) = rest.iter().filter_map(|rest| rest.first()).map(|(digest, _)| *digest).min() {
            let same =
                rest.map(|rest| &rest[..rest.iter().take_while(|(digest, _)| *digest == least).count()]);
            rest = [0, 1].map(|side| &rest[side][same[side].len()..]);
            match same {
                [[(_, first), ..], [_, ..]]
                    if has_loose_items && self.lists[0].items[*first as usize].is_loose =>
                {
                    self.pair_close(
                        same.map(|same| same.iter().map(|(_, place)| *place).collect()),
                        &mut leftovers,
                    );
                }
                [old, new] => {
                    old.iter()
                        .zip(new)
                        .for_each(|((_, old), (_, new))| self.plan.partners[*old as usize] = Some(*new));
                    leftovers[0].extend(old.iter().skip(new.len()).map(|(_, place)| *place as usize));
                    leftovers[1].extend(new.iter().skip(old.len()).map(|(_, place)| *place as usize));
                }
            }
        }
        leftovers.iter_mut().for_each(|places| places.sort_unstable());
        if self.judge.canon.key_fields(self.lists[0].mode).is_empty() {
            return self.nearest.pair(leftovers, Pairing::IfRelated, &mut self.plan.unequal);
        }
        for same_key in self.by_key(leftovers) {
            self.nearest.pair(same_key, Pairing::Always, &mut self.plan.unequal);
        }
    }

    /// For items with one digest, which may still differ under `tolerance` or `fuzzy`.
    fn pair_close(&mut self, [old, new]: [Vec<u32>; 2], leftovers: &mut Leftovers) {
        let [legacy, candidate] = self.lists;
        let [old_nodes, new_nodes] = [(legacy, &old), (candidate, &new)]
            .map(|(list, places)| places.iter().map(|place| list.node(*place as usize)).collect::<Vec<_>>());
        let matched = matching::pair(&old_nodes, &new_nodes, self.judge);
        let must_differ = matched.lacks_a_partner
            || old.len() > new.len()
            || (old.len() < new.len() && !self.reviews_extras);
        if !must_differ && matched.partners.contains(&None) {
            self.plan.is_undecided = true;
            return;
        }
        let mut is_taken = vec![false; new.len()];
        for (old, partner) in old.iter().zip(matched.partners) {
            match partner {
                Some(partner) => {
                    (self.plan.partners[*old as usize], is_taken[partner]) = (Some(new[partner]), true)
                }
                None => leftovers[0].push(*old as usize),
            }
        }
        leftovers[1].extend(
            new.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|(place, _)| *place as usize),
        );
    }

    /// Splits both sides' places by the items' keys, in the order in which the keys first appear.
    fn by_key(&self, places: [Vec<usize>; 2]) -> Vec<[Vec<usize>; 2]> {
        let mut groups: Vec<[Vec<usize>; 2]> = Vec::new();
        let mut numbers = HashMap::default();
        for (side, places) in places.into_iter().enumerate() {
            for place in places {
                let number = *numbers.entry(self.lists[side].items[place].key).or_insert(groups.len());
                groups.resize_with(groups.len().max(number + 1), Default::default);
                groups[number][side].push(place);
            }
        }
        groups
    }
}

impl Plan {
    /// Counts what the rules hid in the equal items, in the ignored ones, and in their order.
    pub(super) fn count_hidden(&self, [legacy, candidate]: &[List<'_>; 2], usage: &mut [Usage]) {
        hidden::tally(legacy.ignored(), candidate.ignored(), usage);
        let (mut previous, mut steps_back) = (0, 0);
        for (old, new) in
            self.partners.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)? as usize)))
        {
            hidden::tally(legacy.traces(old), candidate.traces(new), usage);
            steps_back += usize::from(new < std::mem::replace(&mut previous, new));
        }
        if let Mode::Unordered(rule) | Mode::Interleaved(rule) = legacy.mode {
            usage[usize::from(rule)].hidden += steps_back;
        }
    }
}
