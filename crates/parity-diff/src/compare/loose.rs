//! A record's values under `tolerance` and `fuzzy` as bytes, which mostly tell that two records are close without
//! reading either again.

use crate::canonical::{Canon, View};
use crate::node::{Mode, Node, RuleIndex};
use crate::rule::{Action, Rule};

/// Stands for the rule of a value that is known only by its digest.
const OPAQUE: RuleIndex = RuleIndex::MAX;

/// Its rule and its text.
type Value<'v> = (RuleIndex, &'v [u8]);

/// Each value is its rule, its length and its text, in the order of the record's skeleton.
pub(crate) fn write(node: &Node<'_>, canon: Canon<'_>, out: &mut Vec<u8>) {
    let mut add = |rule: RuleIndex, text: &[u8]| {
        out.extend_from_slice([rule.to_le_bytes(), (text.len() as u16).to_le_bytes()].as_flattened());
        out.extend_from_slice(text);
    };
    match node.mode.get() {
        Mode::Exact => node.kept_children().for_each(|child| write(child, canon, out)),
        Mode::Masked(..) | Mode::Renamed(_) => {}
        Mode::Near(rule) => add(rule, node.number_text().unwrap_or_default().trim_ascii()),
        _ => add(OPAQUE, canon.digest(node, View::Normal).map(u64::to_le_bytes).as_flattened()),
    }
}

/// For two records with the same skeleton. If not, they may still be close.
pub(crate) fn are_surely_close(legacy: &[u8], candidate: &[u8], rules: &[&Rule]) -> bool {
    let is_close = |((rule, old), (_, new)): (Value<'_>, Value<'_>)| {
        let action = rules.get(usize::from(rule)).and_then(|rule| rule.action());
        old == new || matches!(action, Some(Action::Tolerance(tolerance)) if tolerance.admits(old, new))
    };
    legacy == candidate
        || (values(legacy).count() == values(candidate).count()
            && values(legacy).zip(values(candidate)).all(is_close))
}

/// Sorts as the numbers among them do.
pub(crate) fn rank(bytes: &[u8]) -> Vec<i64> {
    let numbers =
        values(bytes).filter(|(rule, _)| *rule != OPAQUE).filter_map(|(_, text)| crate::number::rough(text));
    numbers.map(|number| number.abs().to_bits().cast_signed() * number.signum() as i64).collect()
}

fn values(mut bytes: &[u8]) -> impl Iterator<Item = Value<'_>> {
    std::iter::from_fn(move || {
        let ([rule_low, rule_high, low, high], rest) = bytes.split_first_chunk()?;
        let text;
        (text, bytes) = rest.split_at_checked(u16::from_le_bytes([*low, *high]).into())?;
        Some((RuleIndex::from_le_bytes([*rule_low, *rule_high]), text))
    })
}
