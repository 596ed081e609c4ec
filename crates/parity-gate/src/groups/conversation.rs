//! The causes that lie in a conversation with a model, which the evaluation has put into words already.

use parity_report::{CaseReport, Difference};

use super::cause::{Cause, CauseKind};

/// The point at which the conversations part, if it leads the case and `difference` only follows from it.
pub(super) fn origin<'a>(case: &'a CaseReport, difference: &Difference) -> Option<&'a Difference> {
    let first = case.differences.first().filter(|it| it.summary.is_some() && !it.waived)?;
    // A request that only one side sent has nothing after its index.
    let is_own_cause = difference.summary.is_some() && difference.path.contains('.');
    let is_alike = difference.summary == first.summary;
    (first.digest != difference.digest && (is_alike || !is_own_cause)).then_some(first)
}

/// The numbers of turns, lines and requests vary from case to case, and are no part of its id.
pub(super) fn cause(difference: &Difference) -> Option<Cause> {
    let summary = difference.summary.as_ref()?;
    let words = summary.split([' ', ':', ',']).filter(|word| word.parse::<usize>().is_err());
    let key: Vec<_> = words.map(|word| if word == "requests" { "request" } else { word }).collect();
    Some(Cause::new(CauseKind::Output, &key, summary.clone()))
}
