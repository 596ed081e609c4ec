//! Counts what each rule hid.
//!
//! Wherever a rule relaxes something, it leaves a trace: a hash of what really stood there. Between
//! two things that compare equal, each trace that differs is a difference that its rule hid.

use crate::canonical::{Canon, View};
use crate::hash::quick;
use crate::node::{Mode, Node, RuleIndex, Value};

const HASH_BITS: u32 = u64::BITS - RuleIndex::BITS;

/// What one rule did in one comparison.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The places that it applied to, on both sides together.
    pub matched: usize,
    /// The places that would have differed without it.
    pub hidden: usize,
}

/// A rule in the high bits, and a hash in the rest. A trace of a million records holds millions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Trace(u64);

impl Trace {
    pub(crate) fn new(rule: RuleIndex, hash: u64) -> Self {
        Self(u64::from(rule) << HASH_BITS | hash >> RuleIndex::BITS)
    }

    pub(crate) fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    pub(crate) fn from_bytes(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }

    pub(crate) fn rule(self) -> usize {
        (self.0 >> HASH_BITS) as usize
    }
}

/// Adds the traces in and under `node`, in an order that equal nodes share.
pub(crate) fn collect(node: &Node<'_>, canon: Canon<'_>, traces: &mut Vec<Trace>) {
    if let Some(rule) = node.ignored_by.get() {
        return traces.push(Trace::new(rule, fingerprint(node)));
    }
    collect_replacements(node, traces);
    match node.mode.get() {
        Mode::Exact => node.children().for_each(|child| collect(child, canon, traces)),
        Mode::Masked(rule, _) | Mode::Near(rule) | Mode::Similar(rule) | Mode::Renamed(rule) => {
            traces.push(Trace::new(rule, fingerprint(node)));
        }
        Mode::Unordered(rule) | Mode::Interleaved(rule) => {
            let order: Vec<_> = node.kept_children().map(|item| canon.digest(item, View::Skeleton)).collect();
            traces.push(Trace::new(rule, quick(order)));
            let (lanes, _) = canon.lanes(node, View::Skeleton);
            let ignored = node.children().filter(|item| !item.is_kept());
            lanes
                .into_iter()
                .flat_map(|lane| lane.items)
                .chain(ignored)
                .for_each(|item| collect(item, canon, traces));
        }
    }
}

pub(crate) fn collect_replacements(node: &Node<'_>, traces: &mut Vec<Trace>) {
    let replacements = std::iter::successors(node.replaced.get(), |replaced| replaced.earlier);
    traces.extend(replacements.map(|replaced| Trace::new(replaced.rule, replaced.original)));
}

/// A quick hash of a node with no rule applied.
pub(crate) fn fingerprint(node: &Node<'_>) -> u64 {
    match node.value() {
        Value::String(text) => quick(text),
        _ => quick((node.plain_form(), 0)),
    }
}

/// Counts, for each rule, the traces in which the two sides differ.
pub(crate) fn tally(legacy: &[Trace], candidate: &[Trace], usage: &mut [Usage]) {
    if legacy.len() == candidate.len()
        && legacy.iter().zip(candidate).all(|(old, new)| old.rule() == new.rule())
    {
        return legacy
            .iter()
            .zip(candidate)
            .for_each(|(old, new)| usage[old.rule()].hidden += usize::from(old != new));
    }
    let mut all: Vec<(Trace, isize)> =
        legacy.iter().map(|trace| (*trace, 1)).chain(candidate.iter().map(|trace| (*trace, -1))).collect();
    all.sort_unstable();
    for of_rule in all.chunk_by(|left, right| left.0.rule() == right.0.rule()) {
        let balances = of_rule
            .chunk_by(|left, right| left.0 == right.0)
            .map(|same| same.iter().map(|(_, side)| side).sum::<isize>());
        let (only_old, only_new) =
            balances.fold((0, 0), |(old, new), balance| (old + balance.max(0), new - balance.min(0)));
        usage[of_rule[0].0.rule()].hidden += only_old.max(only_new).unsigned_abs();
    }
}
