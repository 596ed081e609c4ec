//! The causes that lie in a conversation with a model, which the evaluation has put into words already.

use parity_report::{CaseReport, Difference};

use super::cause::{Cause, CauseKind};

/// How many of a case's differences are searched. Those of conversations come first.
const MAX_SEARCHED: usize = 100;

/// The point at which the conversations part, if it leads the case and `difference` only follows from it.
pub(super) fn origin<'a>(case: &'a CaseReport, difference: &Difference) -> Option<&'a Difference> {
    let first = case.differences.first().filter(|it| it.summary.is_some() && !it.waived)?;
    // A request that only one side sent has nothing after its index.
    let is_of_a_whole = |it: &Difference| it.summary.is_some() && !it.path.contains('.');
    // A side that got all its replies has no excuse for other output, and accepting this cause must not accept that.
    let broke_off = case.differences.iter().take(MAX_SEARCHED).any(is_of_a_whole)
        || first.note.as_ref().is_some_and(|note| note.contains("has no recorded reply"));
    let follows = broke_off && (difference.summary.is_none() || is_of_a_whole(difference));
    let is_alike = difference.summary == first.summary;
    (first.digest != difference.digest && (is_alike || follows)).then_some(first)
}

/// The numbers of turns, lines and requests vary from case to case, and are no part of its id.
pub(super) fn cause(difference: &Difference) -> Option<Cause> {
    let summary = difference.summary.as_ref()?;
    let words = summary.split([' ', ':', ',']).filter(|word| word.parse::<usize>().is_err());
    let key: Vec<_> = words.map(|word| if word == "requests" { "request" } else { word }).collect();
    Some(Cause::new(CauseKind::Output, &key, summary.clone()))
}
