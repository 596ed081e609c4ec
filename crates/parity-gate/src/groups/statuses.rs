//! The causes that lie in the status of a response.

use parity_report::{CaseReport, Difference};

use super::cause::{Cause, CauseKind};
use super::place;

const FIRST_ERROR: u16 = 400;
const UNCAUGHT_EXCEPTION: u16 = 500;

pub(super) fn of(case: &CaseReport, difference: &Difference) -> Option<Cause> {
    of_change(case, difference).or_else(|| of_rewording(difference))
}

/// Each server has error pages of its own. A field of a JSON body is more than wording, since clients read it.
fn of_rewording(difference: &Difference) -> Option<Cause> {
    let status = difference.request.as_ref()?.status.filter(|status| *status >= FIRST_ERROR)?;
    let (_, field) = position(difference)?;
    [".body", ".headers['content-type']"].contains(&field).then(|| {
        Cause::titled(CauseKind::Rewording, format!("both answer {status}, with different error pages"))
    })
}

/// All else in a response follows from its status. When only one side refuses a request, so do the later responses and the rows.
fn of_change(case: &CaseReport, difference: &Difference) -> Option<Cause> {
    let own = position(difference).map(|(index, _)| index);
    if own.is_none() && !difference.target.starts_with("db:") {
        return None;
    }
    let of_status = |other: &Difference| {
        let (index, _) = position(other).filter(|(_, field)| *field == ".status")?;
        let [old, new] = [&other.legacy, &other.candidate].map(|it| it.as_ref()?.parse::<u16>().ok());
        let is_in_its_run = own.is_none() || other.target == difference.target;
        is_in_its_run.then_some((index, [old?, new?]))
    };
    let changes = || case.differences.iter().filter_map(of_status);
    let is_decisive = |(index, [old, new]): &(usize, [u16; 2])| {
        (*old < FIRST_ERROR) != (*new < FIRST_ERROR) && own.is_none_or(|own| *index < own)
    };
    let (_, [old, new]) =
        changes().find(|(index, _)| Some(*index) == own).or_else(|| changes().find(is_decisive))?;
    let kind = match (old < FIRST_ERROR, new < FIRST_ERROR) {
        _ if new == UNCAUGHT_EXCEPTION => CauseKind::Crash,
        (true, true) => CauseKind::Output,
        (true, false) => CauseKind::Rejection,
        (false, true) => CauseKind::Acceptance,
        (false, false) => CauseKind::ExitCode,
    };
    Some(Cause::titled(kind, format!("the candidate answers {new} where legacy answers {old}")))
}

/// The index of its response, and the rest of its path.
fn position(difference: &Difference) -> Option<(usize, &str)> {
    let path = difference.path.strip_prefix("$[").filter(|_| place::target(difference) == "responses")?;
    let (index, field) = path.split_once(']')?;
    Some((index.parse().ok()?, field))
}
