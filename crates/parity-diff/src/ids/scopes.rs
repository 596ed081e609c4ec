//! Says which rules share a correspondence.
//!
//! A rule has a scope of its own wherever it applies, or shares one with the rules that have the same `ids`.
//! The `1` of one scope is not the `1` of another. But a long identifier is the same one whichever rule finds it.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::known::{self, Identifiers, MIN_FOLLOWED_BYTES};
use super::{Part, read};
use crate::node::RuleIndex;

/// Of the identifiers inside another, so many are held to the correspondence.
const MAX_INNER: usize = 8;

pub(super) struct Scopes {
    pub(super) identifiers: Identifiers,
    /// Whether some identifiers that a rule with `ids` replaces could not be found again.
    pub(super) has_lost_ids: bool,
    /// For each part, the scope of each rule.
    numbers: Vec<Vec<usize>>,
    all: Vec<Scope>,
}

#[derive(Default)]
struct Scope {
    is_used: bool,
    /// On each side.
    has_long_ids: [bool; 2],
    /// Numbers of any length may be counters, which two kinds of thing can share.
    has_words: bool,
    /// On each side, those of a scope with a name. Its rules vouch for them, so even a short one counts inside another.
    named: [HashSet<Vec<u8>>; 2],
    /// The most identifiers that one of legacy's holds, as a URL holds a UUID.
    inner: usize,
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Name(&'a str),
    Rule(usize),
}

impl Scopes {
    pub(super) fn of(parts: &[Part<'_>]) -> Self {
        let mut by_key = HashMap::default();
        let numbers = parts.iter().map(|part| {
            let keys = part.options.rules.iter().zip(&part.names);
            let keys = keys.map(|(rule, name)| name.map_or(Key::Rule(known::address(rule)), Key::Name));
            let numbers = keys.map(|key| {
                let next = by_key.len();
                *by_key.entry(key).or_insert(next)
            });
            numbers.collect::<Vec<_>>()
        });
        let numbers: Vec<_> = numbers.collect();
        let mut all: Vec<_> = by_key.values().map(|_| Scope::default()).collect();
        let (mut identifiers, mut has_lost_ids) = (Identifiers::default(), false);
        for ((part, numbers), side) in parts.iter().zip(&numbers).flat_map(|part| [(part, 0), (part, 1)]) {
            has_lost_ids |= read::each_id(part, side, &mut |rule, id| {
                let index = usize::from(rule);
                let (rule, number) = (part.options.rules[index], numbers[index]);
                let scope = &mut all[number];
                scope.named[side].extend(part.names[index].map(|_| id.to_vec()));
                scope.is_used = true;
                scope.has_long_ids[side] |= id.len() >= MIN_FOLLOWED_BYTES;
                scope.has_words |= !id.iter().all(u8::is_ascii_digit);
                identifiers.add(id, side, (known::address(rule), number));
            });
        }
        let mut scopes = Self { identifiers, has_lost_ids, numbers, all };
        let long = scopes
            .identifiers
            .of_legacy()
            .flat_map(|(id, known)| known.rules.iter().map(move |(_, scope)| (id, *scope)));
        let named = scopes
            .all
            .iter()
            .zip(0..)
            .flat_map(|(it, scope)| it.named[0].iter().map(move |id| (&id[..], scope)));
        let counts = long.chain(named).map(|(id, scope)| (scope, scopes.inside(id, scope, 0).len()));
        for (scope, count) in Vec::from_iter(counts.filter(|(_, count)| *count > 0)) {
            scopes.all[scope].inner = scopes.all[scope].inner.max(count.min(MAX_INNER));
        }
        scopes
    }

    /// The other identifiers that stand within this one, each with its scope.
    pub(super) fn inside(&self, id: &[u8], scope: usize, side: usize) -> Vec<(Range<usize>, usize)> {
        let long = self.identifiers.find(id, |range, _| range.len() < id.len());
        let mut all: Vec<_> = long.into_iter().map(|(range, known)| (range, known.rules[0].1)).collect();
        let mut start = 0;
        for word in id.split(|byte| !byte.is_ascii_alphanumeric()) {
            let is_taken = all.iter().any(|(range, _)| range.contains(&start));
            if word.len() < id.len() && !is_taken && self.all[scope].named[side].contains(word) {
                all.push((start..start + word.len(), scope));
            }
            start += word.len() + 1;
        }
        all.sort_by_key(|(range, _)| range.start);
        all
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.iter().all(|scope| !scope.is_used)
    }

    pub(super) fn of_rule(&self, part: usize, rule: RuleIndex) -> usize {
        self.numbers[part][usize::from(rule)]
    }

    pub(super) fn inner(&self, scope: usize) -> usize {
        self.all[scope].inner
    }

    /// Identifiers are one if they have the same text and the same number here. It is decided for a whole scope,
    /// and from both sides, since one side may count where the other draws at random.
    pub(super) fn shared(&self, scope: usize) -> usize {
        let Scope { has_long_ids, has_words, .. } = self.all[scope];
        if has_long_ids == [true; 2] && has_words { 0 } else { scope + 1 }
    }
}
