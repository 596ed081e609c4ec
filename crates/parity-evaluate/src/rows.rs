//! Compares what two sides changed in a database.

use std::collections::BTreeMap;

use parity_config::scenario::Source;
use parity_diff::rule::Action;
use parity_diff::{CompareOptions, Diff, Error, Field, Input, JsonPath, Rule, push_key};
use parity_report::Which;

use crate::capture::Capture;

/// Rows pair by their primary key, unless a person has written a key. Only the database knows it, so its rule is made here.
pub(crate) fn compare(
    source: &Source,
    sides: [&Capture; 2],
    [legacy, candidate]: [Input<'_>; 2],
    options: &CompareOptions<'_>,
) -> Result<Diff, Error> {
    let has_key = |rule: &&Rule| matches!(rule, Rule::At(_, Action::Unordered { key }) if !key.is_empty());
    let member = |name: &str| {
        let mut path = "$".to_owned();
        push_key(&mut path, name.as_bytes());
        path
    };
    let mut by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
    // Legacy may be frozen, and a waiver must hold either way.
    for table in sides[Which::Candidate].tables_of(source).filter(|table| !table.key.is_empty()) {
        by_key.entry(&table.key).or_default().extend(JsonPath::parse(&member(&table.name)));
    }
    let keyed = by_key.into_iter().filter(|_| !options.rules.iter().any(has_key)).map(|(key, tables)| {
        Rule::At(
            tables,
            Action::Unordered { key: key.iter().flat_map(|it| Field::parse(&member(it))).collect() },
        )
    });
    let keyed: Vec<_> = keyed.collect();
    let rules: Vec<_> =
        options.rules.iter().copied().chain(&keyed).take(parity_diff::rule::MAX_RULES).collect();
    parity_diff::compare(legacy, candidate, &CompareOptions { rules: &rules, ..*options })
}
