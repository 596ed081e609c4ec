//! Walks two labelled trees together, to the places that differ in nothing but their identifiers.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::Broken;
use super::nodes::{self, ENTRIES, LINE, NAME, NAMED_MEMBERS, SPELLING, VALUE};
use crate::canonical::{Digest, View};
use crate::compare::judge::Judge;
use crate::compare::list::List;
use crate::compare::plan::{self, Entry};
use crate::node::{Mode, Node, Value};
use crate::path::push_key;
use crate::{Correspondence, Difference, Identity};

type Pair<'a> = [&'a Node<'a>; 2];

pub(super) struct Walk<'a, 'j> {
    judge: &'j Judge<'j>,
    /// To this one, all identifiers are equal.
    blind: &'j Judge<'j>,
    pub(super) broken: Vec<Broken<'a>>,
    pub(super) has_left_out: bool,
}

#[derive(Clone, Default)]
struct Place<'a> {
    part: usize,
    file: Option<&'a [u8]>,
    path: String,
    /// The path without what may differ from run to run, for a waiver's digest.
    lasting: String,
    /// Whether it lies within two nodes that differ only in their identifiers.
    is_alike: bool,
}

impl<'a, 'j> Walk<'a, 'j> {
    pub(super) fn new(judge: &'j Judge<'j>, blind: &'j Judge<'j>) -> Self {
        Self { judge, blind, broken: Vec::new(), has_left_out: false }
    }

    pub(super) fn parts(&mut self, [legacy, candidate]: Pair<'a>) {
        for (part, (old, new)) in legacy.items().iter().zip(candidate.items()).enumerate() {
            self.pair([old, new], &Place { part, path: "$".to_owned(), ..Place::default() });
        }
    }

    fn pair(&mut self, pair @ [old, new]: Pair<'a>, place: &Place<'a>) {
        if !old.is_kept() || !new.is_kept() {
            return self.leave_out(&pair, place);
        }
        if self.judge.is_equal(old, new) {
            return;
        }
        let is_alike = self.blind.is_equal(old, new);
        let inner = Place { is_alike: is_alike || place.is_alike, ..place.clone() };
        let is_leaf = |node: &&Node<'_>| {
            nodes::rest_of(node).is_some() || matches!(node.mode.get(), Mode::Masked(..) | Mode::Renamed(_))
        };
        let found_before = self.broken.len();
        match (old.value(), new.value()) {
            _ if pair.iter().any(is_leaf) && is_alike => self.leaves(pair, place, ""),
            _ if pair.iter().any(is_leaf) => self.leave_out(&pair, place),
            (Value::Object(_), Value::Object(_)) => self.objects(pair, &inner),
            (Value::Array(_), Value::Array(_)) if old.mode.get() == new.mode.get() => {
                self.lists(pair, is_alike, &inner)
            }
            _ => self.leave_out(&pair, place),
        }
        // Each item may have its equal, and yet in another lane, or with a number that is too far off.
        if is_alike && self.broken.len() == found_before && !self.judge.is_equal(old, new) {
            let values: [&[u8]; 2] = [b"its items", b"the same items, under one another's identifiers"];
            self.report(place, values, b"", "");
        }
    }

    fn leave_out(&mut self, nodes: &[&Node<'_>], place: &Place<'a>) {
        for node in nodes.iter().filter(|node| !place.is_alike && node.is_kept()) {
            node.ignored_by.set(Some(0));
            self.has_left_out = true;
        }
    }

    fn leaves(&mut self, [old, new]: Pair<'a>, place: &Place<'a>, remark: &str) {
        let line = old.get(LINE).and_then(Node::scalar_text).map(String::from_utf8_lossy);
        let remark = line.map_or(remark.to_owned(), |line| format!(", in line {line}"));
        let inside = old.kept_children().zip(new.kept_children());
        let ids = [(old, new)].into_iter().chain(inside).filter(|(old, _)| old.id.get().is_some());
        let mut unequal = ids.filter(|(old, new)| {
            self.judge.ids.bind_if_free(old, new);
            !self.judge.is_equal(old, new)
        });
        if let Some(ids) = unequal.next() {
            // A value that stands in for an identifier inside it ends in zeros.
            let shown = |id: &'a Node<'a>| id.scalar_text().and_then(|id| id.split(|byte| *byte == 0).next());
            let values = [ids.0, ids.1].map(|id| shown(id).unwrap_or_default());
            self.report(place, values, nodes::rest_of(old).unwrap_or_default(), &remark);
        }
    }

    fn objects(&mut self, [old, new]: Pair<'a>, place: &Place<'a>) {
        let mut others: HashMap<&[u8], VecDeque<&Node<'a>>> = HashMap::default();
        new.members().iter().for_each(|(key, value)| others.entry(key).or_default().push_back(value));
        for (key, value) in old.members() {
            let mut inner = place.clone();
            if *key != NAMED_MEMBERS {
                [&mut inner.path, &mut inner.lasting].into_iter().for_each(|path| push_key(path, key));
            }
            match others.get_mut(key).and_then(VecDeque::pop_front) {
                Some(other) if *key == NAMED_MEMBERS => self.entries([value, other], false, &inner),
                Some(other) => self.pair([value, other], &inner),
                None => self.leave_out(&[value], place),
            }
        }
        self.leave_out(&Vec::from_iter(others.into_values().flatten()), place);
    }

    fn lists(&mut self, pair: Pair<'a>, is_alike: bool, place: &Place<'a>) {
        let mode = pair[0].mode.get();
        if mode == ENTRIES {
            return self.entries(pair, true, place);
        }
        for (index, items) in self.unequal_items(pair, is_alike, place) {
            let mut inner = place.clone();
            if items[0].get(LINE).is_none() {
                inner.path += &format!("[{index}]");
                inner.lasting += &if mode == Mode::Exact { format!("[{index}]") } else { "[*]".to_owned() };
            }
            self.pair(items, &inner);
        }
    }

    fn entries(&mut self, pair: Pair<'a>, are_files: bool, place: &Place<'a>) {
        for (_, entries) in self.unequal_items(pair, false, place) {
            let field = |key| entries[0].get(key).zip(entries[1].get(key)).map(<[_; 2]>::from);
            let (Some(names), Some(values), Some([spelling, _])) =
                (field(NAME), field(VALUE), field(SPELLING))
            else {
                continue;
            };
            let mut inner = place.clone();
            if are_files {
                inner.file = spelling.scalar_text();
            } else {
                let key = nodes::rest_of(names[0]).unwrap_or_default();
                [&mut inner.path, &mut inner.lasting].into_iter().for_each(|path| push_key(path, key));
            }
            self.leaves(names, &inner, ", in this name");
            self.pair(values, &inner);
        }
    }

    /// The items that have no equal, in pairs, each with legacy's index. Those that differ only in their
    /// identifiers pair first. One that finds no partner is left out.
    fn unequal_items(&mut self, pair: Pair<'a>, is_alike: bool, place: &Place<'a>) -> Vec<(usize, Pair<'a>)> {
        let kept =
            pair.map(|list| Vec::from_iter(list.items().iter().enumerate().filter(|(_, it)| it.is_kept())));
        let paired = |(old, new): (usize, usize)| (kept[0][old].0, [kept[0][old].1, kept[1][new].1]);
        if is_alike && pair[0].mode.get() == Mode::Exact {
            return (0..kept[0].len()).map(|at| paired((at, at))).collect();
        }
        let lists = pair.map(|list| List::of(list, self.judge.canon, View::Skeleton));
        let (mut single, mut nearest) = ([Vec::new(), Vec::new()], Vec::new());
        for entry in plan::pair_items(&lists, self.judge, false).unequal {
            match entry {
                Entry::Changed(old, new) => nearest.push((old, new)),
                Entry::Missing(old) => single[0].push(old),
                Entry::Extra(new) => single[1].push(new),
            }
        }
        let digest = |side: usize, at: usize| self.blind.canon.digest(kept[side][at].1, View::Skeleton);
        let (mut pairs, rest): (Vec<_>, Vec<_>) =
            nearest.into_iter().partition(|(old, new)| digest(0, *old) == digest(1, *new));
        rest.iter().for_each(|(old, new)| (0..2).for_each(|side| single[side].push([*old, *new][side])));
        single.iter_mut().for_each(|places| places.sort_unstable());
        let mut waiting: HashMap<Digest, VecDeque<usize>> = HashMap::default();
        single[1].iter().for_each(|new| waiting.entry(digest(1, *new)).or_default().push_back(*new));
        pairs.extend(
            single[0].iter().filter_map(|old| Some((*old, waiting.get_mut(&digest(0, *old))?.pop_front()?))),
        );
        let mut is_taken = kept.each_ref().map(|items| vec![false; items.len()]);
        pairs.extend(rest);
        pairs.retain(|&(old, new)| {
            let is_free = !is_taken[0][old] && !is_taken[1][new];
            (is_taken[0][old], is_taken[1][new]) = (is_taken[0][old] || is_free, is_taken[1][new] || is_free);
            is_free
        });
        let alone = (0..2).flat_map(|side| single[side].iter().map(move |at| (side, *at)));
        self.leave_out(
            &Vec::from_iter(
                alone.filter(|(side, at)| !is_taken[*side][*at]).map(|(side, at)| kept[side][at].1),
            ),
            place,
        );
        pairs.sort_unstable();
        pairs.into_iter().map(paired).collect()
    }

    fn report(&mut self, place: &Place<'a>, [legacy, candidate]: [&[u8]; 2], around: &[u8], remark: &str) {
        let difference = Difference {
            identity: Identity::of([b"identifiers", place.lasting.as_bytes(), around]),
            ..Difference::new(&place.path, Some(legacy), Some(candidate))
                .with_note(format!("{}{remark}", Correspondence::NOTE))
        };
        self.broken.push(Broken { part: place.part, file: place.file, difference });
    }
}
