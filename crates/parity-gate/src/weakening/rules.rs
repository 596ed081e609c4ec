//! Changes to one target's list of rules, in which the order counts.

use std::sync::Arc;

use parity_config::rules::WrittenRule;
use parity_diff::Rule;
use parity_report::SourceLine;

type RuleList = [Arc<WrittenRule>];

/// Each way in which `now` may hide more, with the line of the rule that does.
pub(super) fn relaxations<'a>(before: &RuleList, now: &'a RuleList) -> Vec<(String, Option<&'a SourceLine>)> {
    if are_the_same(before, now) {
        return Vec::new();
    }
    let hiding = now.iter().enumerate().filter(|(_, written)| !written.rule.only_tightens());
    let widened = hiding.filter_map(|(at, written)| {
        Some((widening(written, before, &now[at + 1..])?, written.source.as_ref()))
    });
    // Paths refer to what such a rule leaves, so without it they select something else.
    let has_paths = now.iter().any(|written| matches!(written.rule, Rule::At(..)));
    let lost = before
        .iter()
        .filter(|old| has_paths && old.rule.reshapes() && now.iter().all(|written| written.text != old.text))
        .map(|old| {
            (
                format!(
                    "the rule `{}` was removed, which changes what the paths of the other rules select",
                    old.text
                ),
                None,
            )
        });
    widened.chain(lost).collect()
}

/// A rule is no wider than one of the base's only while all that restrained that one still follows it.
fn widening(written: &WrittenRule, before: &RuleList, following: &RuleList) -> Option<String> {
    let is_lifted = |old: &&Arc<WrittenRule>| {
        old.rule.may_restrain(&written.rule)
            && !following.iter().any(|later| later.text == old.text || later.rule.stands_for(&old.rule))
    };
    let mut origins = before
        .iter()
        .enumerate()
        .filter(|(_, old)| old.text == written.text || written.rule.is_within(&old.rule));
    let lifted: Option<Vec<_>> =
        origins.clone().map(|(at, _)| before[at + 1..].iter().find(is_lifted)).collect();
    let lasts_longer =
        origins.clone().next().is_some() && origins.all(|(_, old)| written.upkeep.outlasts(&old.upkeep));
    if lasts_longer {
        return Some(format!("the rule `{}` lasts longer", written.text));
    }
    Some(match lifted?.first() {
        Some(old) => format!("the rule `{}` is no longer overridden by `{}`", written.text, old.text),
        None => format!("the rule `{}` was added or widened", written.text),
    })
}

pub(super) fn are_the_same(before: &RuleList, now: &RuleList) -> bool {
    before.len() == now.len()
        && before.iter().zip(now).all(|(old, new)| old.text == new.text && !new.upkeep.outlasts(&old.upkeep))
}
