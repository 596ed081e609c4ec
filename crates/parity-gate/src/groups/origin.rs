//! Finds the difference from which another follows, so that both have one cause.

use parity_report::{CaseReport, Difference};

use super::{conversation, place, statuses};

/// How many of a case's differences are searched.
const MAX_SEARCHED: usize = 100;

/// All else in a response follows from its status, and all else in a row from the kind of its change. When only one
/// side refuses a request, the later responses and the rows follow from that.
pub(super) fn of<'a>(case: &'a CaseReport, difference: &Difference) -> Option<&'a Difference> {
    if let Some(parting) = conversation::origin(case, difference) {
        return Some(parting);
    }
    let others = || case.differences.iter().take(MAX_SEARCHED).filter(|it| !it.waived);
    let in_its_target = || others().filter(|it| it.target == difference.target);
    if place::target(difference).starts_with("db:") {
        let is_of_its_row = |it: &&Difference| {
            let row = it.path.strip_suffix("._change").filter(|row| row.ends_with(']'));
            row.is_some_and(|row| it.path != difference.path && difference.path.starts_with(row))
        };
        return others()
            .find(|it| statuses::is_refused_by_one(it))
            .or_else(|| in_its_target().find(is_of_its_row));
    }
    let (own, _) = statuses::position(difference).filter(|(_, field)| *field != statuses::FIELD)?;
    let is_earlier = |it: &&Difference| statuses::position(it).is_some_and(|(index, _)| index < own);
    (in_its_target().find(|it| statuses::position(it) == Some((own, statuses::FIELD))))
        .or_else(|| in_its_target().filter(is_earlier).find(|it| statuses::is_refused_by_one(it)))
}
