//! Compares what two sides sent to a service.

use std::borrow::Cow;

use parity_config::scenario::Target;
use parity_diff::rule::Action;
use parity_diff::{CompareOptions, Diff, Error, Field, Input, JsonPath, Rule};

use crate::capture::Traffic;

/// A POST is left out, since programs send many of those to one path at the same time.
const CHANGES: [&str; 3] = ["PUT", "PATCH", "DELETE"];

pub(crate) fn compare(
    target: &Target,
    sides: [Input<'_>; 2],
    options: &CompareOptions<'_>,
) -> Result<Diff, Error> {
    let outcome = compare_records(sides, options)?;
    let any_order =
        target.rules.iter().position(|written| written.source.is_none() && written.rule.reorders_root());
    let Some(any_order) = any_order.filter(|_| outcome.blocking() == 0) else { return Ok(outcome) };
    let of_changes = compare_order_of_changes(sides, any_order, options).ok();
    Ok(of_changes.filter(|changes| changes.blocking() > 0).unwrap_or(outcome))
}

/// Compares two sides' records. A waiver names a whole request by its digest, so `credentials` is left
/// out of them unless it makes a difference.
fn compare_records(sides: [Input<'_>; 2], options: &CompareOptions<'_>) -> Result<Diff, Error> {
    let [legacy, candidate] = sides;
    let whole = parity_diff::compare(legacy, candidate, options)?;
    if whole.total() == 0 {
        return Ok(whole);
    }
    let bare = |lines: Cow<'_, [u8]>| Traffic::without_credentials(&lines);
    let (legacy, candidate) = (bare(legacy.load()?), bare(candidate.load()?));
    let bare =
        parity_diff::compare(Input::Bytes(legacy.as_bytes()), Input::Bytes(candidate.as_bytes()), options);
    let counts = |outcome: &Diff| (outcome.blocking(), outcome.total());
    Ok(bare.ok().filter(|bare| counts(bare) == counts(&whole)).unwrap_or(whole))
}

/// Compares the order of the requests that change one resource, where the last one decides what is left.
/// `any_order` is the place of the rule that lets requests be sent at the same time.
fn compare_order_of_changes(
    sides: [Input<'_>; 2],
    any_order: usize,
    options: &CompareOptions<'_>,
) -> Result<Diff, Error> {
    let changes = |lines: Cow<'_, [u8]>| -> String {
        let is_change = |line: &&str| {
            CHANGES.iter().any(|method| line.starts_with(&format!("{{\"method\":\"{method}\"")))
        };
        Traffic::without_credentials(&lines).split_inclusive('\n').filter(is_change).collect()
    };
    let (legacy, candidate) = (changes(sides[0].load()?), changes(sides[1].load()?));
    let by = ["path", "query"].into_iter().flat_map(Field::parse).collect();
    let by_resource = Rule::At(JsonPath::parse("$").into_iter().collect(), Action::Interleaved { by });
    let mut rules = options.rules.to_vec();
    rules[any_order] = &by_resource;
    let options = CompareOptions { rules: &rules, wants_hint: false, ..*options };
    let mut outcome =
        parity_diff::compare(Input::Bytes(legacy.as_bytes()), Input::Bytes(candidate.as_bytes()), &options)?;
    outcome.hint = Some(
        "requests that change one resource came in another order; the rule `unordered: $` allows that"
            .to_owned(),
    );
    Ok(outcome)
}
