//! Decides whether two nodes are equal under the rules, and keeps the budget for hard pairings.

use std::cell::Cell;

use super::matching;
use super::rename::Ids;
use crate::canonical::{Canon, View};
use crate::node::{Mode, Node, RuleIndex};
use crate::rule::{Action, Rule, Tolerance};

/// Pairing may take this many steps, and `STEPS_PER_BYTE` more for the size of the input.
const BASE_STEPS: usize = 50_000_000;
const STEPS_PER_BYTE: usize = 4;
/// A step is about a visit to one edge of a graph. Comparing two decimals takes this many.
const STEPS_PER_VALUE: usize = 20;

pub(super) struct Judge<'j> {
    pub(super) canon: Canon<'j>,
    pub(super) ids: &'j Ids,
    budget: usize,
    spent: Cell<usize>,
    /// While this is set, every identifier has the same label, and "equal" means "may be equal".
    pub(super) is_blind_to_ids: Cell<bool>,
}

impl<'j> Judge<'j> {
    pub(super) fn new(rules: &'j [&'j Rule], ids: &'j Ids, bytes: usize) -> Self {
        Self {
            canon: Canon { rules, labels: ids.labels() },
            ids,
            budget: BASE_STEPS + bytes * STEPS_PER_BYTE,
            spent: Cell::new(0),
            is_blind_to_ids: Cell::new(false),
        }
    }

    pub(super) fn spend(&self, steps: usize) {
        self.spent.set(self.spent.get().saturating_add(steps));
    }

    /// Once this is so, "equal" can still be trusted, but "not equal" cannot.
    pub(super) fn is_exhausted(&self) -> bool {
        self.spent.get() > self.budget
    }

    pub(super) fn renew_budget(&self) {
        self.spent.set(0);
    }

    pub(super) fn is_equal<'a>(&self, legacy: &'a Node<'a>, candidate: &'a Node<'a>) -> bool {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        let is_loose = self.canon.write(legacy, View::Skeleton, &mut old);
        self.canon.write(candidate, View::Skeleton, &mut new);
        old == new && (!is_loose || self.is_close(legacy, candidate))
    }

    /// For two nodes with the same skeleton: whether the values that it leaves blank are near enough.
    pub(super) fn is_close<'a>(&self, legacy: &'a Node<'a>, candidate: &'a Node<'a>) -> bool {
        self.spend(1);
        let texts = legacy.scalar_text().zip(candidate.scalar_text());
        match (legacy.mode.get(), texts) {
            (Mode::Near(_) | Mode::Similar(_), Some((old, new))) if old == new => true,
            (Mode::Near(rule), Some(_)) => {
                self.spend(STEPS_PER_VALUE);
                let numbers = legacy.number_text().zip(candidate.number_text());
                self.tolerance(rule)
                    .zip(numbers)
                    .is_some_and(|(tolerance, (old, new))| tolerance.admits(&old, &new))
            }
            (Mode::Similar(rule), Some((old, new))) => {
                self.spend(STEPS_PER_VALUE + old.len() + new.len());
                matches!(self.action(rule), Some(Action::Fuzzy(similarity)) if similarity.holds(old, new))
            }
            (Mode::Unordered(_) | Mode::Interleaved(_), _) => self.are_reordered_close(legacy, candidate),
            (Mode::Exact, _) => legacy
                .kept_children()
                .zip(candidate.kept_children())
                .all(|(old, new)| self.is_close(old, new)),
            (Mode::Masked(..) | Mode::Renamed(_), _) => true,
            (Mode::Near(_) | Mode::Similar(_), None) => false,
        }
    }

    fn are_reordered_close<'a>(&self, legacy: &'a Node<'a>, candidate: &'a Node<'a>) -> bool {
        let [(old, is_loose), (new, _)] =
            [legacy, candidate].map(|list| self.canon.lanes(list, View::Skeleton));
        self.spend(legacy.items().len() * STEPS_PER_VALUE);
        let is_interleaved = matches!(legacy.mode.get(), Mode::Interleaved(_));
        let [old, new] = [&old, &new].map(|lanes| lanes.chunk_by(|left, right| left.digest == right.digest));
        !is_loose
            || old.zip(new).all(|(old, new)| match (old, new) {
                ([old], [new]) => old.items.iter().zip(&new.items).all(|(old, new)| self.is_close(old, new)),
                // Lanes have distinct keys, and so distinct digests, unless identifiers are blank.
                _ if is_interleaved => self.is_blind_to_ids.get(),
                _ => {
                    let [old, new] =
                        [old, new].map(|lanes| lanes.iter().map(|lane| lane.items[0]).collect::<Vec<_>>());
                    matching::pair(&old, &new, self).partners.iter().all(Option::is_some)
                }
            })
    }

    pub(super) fn tolerance(&self, rule: RuleIndex) -> Option<&'j Tolerance> {
        if let Some(Action::Tolerance(tolerance)) = self.action(rule) { Some(tolerance) } else { None }
    }

    fn action(&self, rule: RuleIndex) -> Option<&'j Action> {
        self.canon.rules[usize::from(rule)].action()
    }
}
