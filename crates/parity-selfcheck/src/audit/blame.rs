//! Says why a mutation survived, by comparing the candidate's output with its own mutant.

use std::sync::Arc;

use parity_config::rules::WrittenRule;
use parity_config::scenario::{Source, Target};
use parity_diff::rule::Action;
use parity_diff::{Diff, Rule};
use parity_report::{Blindness, BlindnessKind};

use super::Auditor;
use super::slot::Slot;
use crate::{Comparator, Output, series};

/// `None` when the mutant means the same in its format, as YAML does with two keys swapped.
pub(super) fn cause(auditor: &Auditor<'_>, slot: &Slot, outputs: [&Output; 2]) -> Option<Blindness> {
    let (context, case) = (auditor.context, auditor.context.case);
    let named = |kind, name| Some(Blindness { kind, name, rule: None });
    let is_compared = |target: &&Target| auditor.legacy.is_some() && slot.is_covered_by(case, target);
    let mut targets: Vec<_> = case.targets.iter().filter(is_compared).collect();
    // A target that takes only a part of the output is blind to the rest by design.
    targets.sort_by_key(|target| target.rules.iter().any(|written| written.rule.reshapes()));
    let Some(first) = targets.first() else {
        // All the files of an observed folder are one blind spot.
        let holds = |source: &&Source| match slot {
            Slot::File(name) => source.files().is_some_and(|files| files.names(name)),
            _ => false,
        };
        let observed = case.observe.iter().find(holds).map(Source::to_string);
        return named(BlindnessKind::Uncovered, observed.unwrap_or_else(|| slot.name(context)));
    };
    if case.known_gap.is_some() {
        return named(BlindnessKind::KnownGap, String::new());
    }
    let comparators: Vec<_> = targets.iter().map(|target| series::comparator(context, target)).collect();
    let is_equivalent = |comparator: &Comparator| {
        // The rule that parity gives a database hides nothing: its rows have no order.
        let Target { source, format, rules, .. } = &comparator.target;
        let is_given = |it: &&Arc<WrittenRule>| {
            source.database_name().is_some()
                && it.source.is_none()
                && matches!(it.rule, Rule::At(_, Action::Unordered { .. }))
        };
        let given: Vec<_> = rules.iter().filter(is_given).map(|written| &written.rule).collect();
        comparator.compare(outputs, *format, &given).is_ok_and(|it| it.total() == 0)
    };
    if comparators.iter().all(is_equivalent) {
        return None;
    }
    let blamed = comparators.iter().find_map(|comparator| {
        let outcome = comparator.compare(outputs, comparator.target.format, &comparator.rules()).ok()?;
        if outcome.total() > 0 && comparator.target.reviews_extras {
            return named(BlindnessKind::Review, comparator.target.source.to_string());
        }
        let rule = comparator.target.rules[culprit(comparator, outputs, &outcome)?].id;
        Some(Blindness { kind: BlindnessKind::Rule, rule: Some(rule), name: String::new() })
    });
    blamed.or_else(|| named(BlindnessKind::Other, first.source.to_string()))
}

/// The index of the rule that hid it. Of several that seem to have, it is one without which the mutant shows.
fn culprit(comparator: &Comparator, outputs: [&Output; 2], outcome: &Diff) -> Option<usize> {
    let which = |did: fn(&parity_diff::Usage) -> bool| {
        (0..outcome.usage.len()).filter(move |index| did(&outcome.usage[*index]))
    };
    let is_needed = |index: &usize| {
        let mut rules = comparator.rules();
        rules.remove(*index);
        comparator
            .compare(outputs, comparator.target.format, &rules)
            .is_ok_and(|without| without.total() > outcome.total())
    };
    match &which(|usage| usage.hidden > 0).collect::<Vec<_>>()[..] {
        [only] => Some(*only),
        [] => which(|usage| usage.matched > 0).find(is_needed),
        several => several.iter().copied().find(is_needed).or(several.first().copied()),
    }
}
