//! Finds each change between two texts that are JSON, and the lines on which it stands.

use std::collections::VecDeque;
use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;

use super::kinds::Nature;
use super::text;
use super::tree::{self, Spelled, unquoted};

/// How deep JSON is followed into strings that hold JSON.
const MAX_EMBEDDINGS: usize = 2;

pub(super) struct Finding {
    pub(super) nature: Nature,
    /// Legacy's and the candidate's.
    pub(super) lines: [Range<usize>; 2],
}

/// `None` unless both are JSON values. White space between tokens is no finding.
pub(super) fn findings(texts: [&[u8]; 2]) -> Option<Vec<Finding>> {
    Walk::through(texts, 0)
}

struct Walk {
    findings: Vec<Finding>,
    embeddings: usize,
}

/// What it is when children have moved, when legacy has one more, and when the candidate has.
type Changes = [Nature; 3];

impl Walk {
    fn through(texts: [&[u8]; 2], embeddings: usize) -> Option<Vec<Finding>> {
        let (old, new) = (tree::documents(texts[0])?, tree::documents(texts[1])?);
        // Several values on a line are a row of a table.
        if [&old, &new].iter().any(|all| all.windows(2).any(|two| two[0].lines.end > two[1].lines.start)) {
            return None;
        }
        let mut walk = Self { findings: Vec::new(), embeddings };
        walk.items([&old, &new], [Nature::LineOrder, Nature::MissingLines, Nature::ExtraLines]);
        Some(walk.findings)
    }

    fn add(&mut self, nature: Nature, values: [Option<&Spelled<'_>>; 2]) {
        self.findings
            .push(Finding { nature, lines: values.map(|it| it.map_or(0..0, |it| it.lines.clone())) });
    }

    fn pair(&mut self, old: &Spelled<'_>, new: &Spelled<'_>) {
        let children = [&old.children[..], &new.children[..]];
        if old.key != new.key {
            self.add(Nature::Escapes, [Some(old), Some(new)]);
        }
        let nature = match (old.text, new.text) {
            (b"{", b"{") => {
                let partners = partners(children, |member| unquoted(member.key).into_owned());
                let changes = [Nature::KeyOrder, Nature::MissingField, Nature::ExtraField];
                self.note_order(children, &partners, Nature::KeyOrder);
                return self.children(children, &partners, changes);
            }
            (b"[", b"[") => {
                return self.items(children, [Nature::ItemOrder, Nature::MissingItem, Nature::ExtraItem]);
            }
            (old, new) if old == new => return,
            ([b'"', ..], [b'"', ..]) => self.of_strings(&unquoted(old.text), &unquoted(new.text)),
            (b"null", _) | (_, b"null") => Nature::Null,
            (old, new) => text::of_tokens(old, new).unwrap_or(Nature::Type),
        };
        self.add(nature, [Some(old), Some(new)]);
    }

    fn of_strings(&self, old: &[u8], new: &[u8]) -> Nature {
        if old == new {
            return Nature::Escapes;
        }
        let is_embedded = self.embeddings < MAX_EMBEDDINGS && matches!(old.first(), Some(b'{' | b'['));
        let inside = is_embedded.then(|| Self::through([old, new], self.embeddings + 1)).flatten();
        let gravest = inside.into_iter().flatten().map(|finding| finding.nature).max();
        // What is only form in a text is part of the value in a string.
        match gravest.unwrap_or_else(|| text::of(old, new)) {
            nature if nature.is_white_space() => Nature::SpaceInValue,
            Nature::NumberSpelling => Nature::NumberInString,
            Nature::MissingLines if new.is_empty() => Nature::TextLost,
            Nature::ExtraLines if old.is_empty() => Nature::TextAdded,
            nature => nature,
        }
    }

    /// Equal items pair first, and the others in their order.
    fn items(&mut self, lists: [&[Spelled<'_>]; 2], changes: Changes) {
        let mut partners = partners(lists, |item| item.hash);
        let is_in_step = lists[0].len() == lists[1].len() && partners.contains(&None);
        if is_in_step {
            // A changed value may equal another item by chance, which is no move.
            partners = (0..lists[0].len()).map(Some).collect();
        } else {
            self.note_order(lists, &partners, changes[0]);
            let mut free = unpaired(&partners, lists[1].len()).into_iter();
            partners
                .iter_mut()
                .filter(|partner| partner.is_none())
                .for_each(|partner| *partner = free.next());
        }
        self.children(lists, &partners, changes);
    }

    /// It lies on all the children's lines, since any of them may be the one that a diff shows as moved.
    fn note_order(&mut self, sides: [&[Spelled<'_>]; 2], partners: &[Option<usize>], nature: Nature) {
        if !partners.iter().flatten().is_sorted() {
            let lines = sides.map(|all| all[0].lines.start..all[all.len() - 1].lines.end);
            self.findings.push(Finding { nature, lines });
        }
    }

    fn children(&mut self, [old, new]: [&[Spelled<'_>]; 2], partners: &[Option<usize>], changes: Changes) {
        for (child, partner) in old.iter().zip(partners) {
            match partner {
                Some(at) => self.pair(child, &new[*at]),
                None => self.add(changes[1], [Some(child), None]),
            }
        }
        unpaired(partners, new.len()).into_iter().for_each(|at| self.add(changes[2], [None, Some(&new[at])]));
    }
}

/// For each of legacy's children, the place of the candidate's that has the same `name`.
fn partners<N: Hash + Eq>(
    [old, new]: [&[Spelled<'_>]; 2],
    name: impl Fn(&Spelled<'_>) -> N,
) -> Vec<Option<usize>> {
    if old.iter().map(&name).eq(new.iter().map(&name)) {
        return (0..old.len()).map(Some).collect();
    }
    let mut places: HashMap<N, VecDeque<usize>> = HashMap::default();
    new.iter().enumerate().for_each(|(at, child)| places.entry(name(child)).or_default().push_back(at));
    old.iter().map(|child| places.get_mut(&name(child))?.pop_front()).collect()
}

fn unpaired(partners: &[Option<usize>], count: usize) -> Vec<usize> {
    let mut is_free = vec![true; count];
    partners.iter().flatten().for_each(|at| is_free[*at] = false);
    (0..count).filter(|at| is_free[*at]).collect()
}
