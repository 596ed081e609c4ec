//! The causes that lie in the status of a response.

use parity_report::Difference;

use super::cause::{Cause, CauseKind};
use super::place;

pub(super) const FIELD: &str = ".status";
const FIRST_ERROR: u16 = 400;
const UNCAUGHT_EXCEPTION: u16 = 500;

pub(super) fn of(difference: &Difference) -> Option<Cause> {
    let Some([old, new]) = changed(difference) else { return of_rewording(difference) };
    let kind = match (old < FIRST_ERROR, new < FIRST_ERROR) {
        _ if new == UNCAUGHT_EXCEPTION => CauseKind::Crash,
        (true, true) => CauseKind::Output,
        (true, false) => CauseKind::Rejection,
        (false, true) => CauseKind::Acceptance,
        (false, false) => CauseKind::ExitCode,
    };
    Some(Cause::titled(kind, format!("the candidate answers {new} where legacy answers {old}")))
}

/// Each server has error pages of its own. A field of a JSON body is more than wording, since clients read it.
fn of_rewording(difference: &Difference) -> Option<Cause> {
    let status = difference.request.as_ref()?.status.filter(|status| *status >= FIRST_ERROR)?;
    let (_, field) = position(difference)?;
    [".body", ".headers['content-type']"].contains(&field).then(|| {
        Cause::titled(CauseKind::Rewording, format!("both answer {status}, with different error pages"))
    })
}

/// Whether it is a status, and an error on only one side.
pub(super) fn is_refused_by_one(difference: &Difference) -> bool {
    changed(difference).is_some_and(|[old, new]| (old < FIRST_ERROR) != (new < FIRST_ERROR))
}

fn changed(difference: &Difference) -> Option<[u16; 2]> {
    position(difference).filter(|(_, field)| *field == FIELD)?;
    let [old, new] = [&difference.legacy, &difference.candidate].map(|it| it.as_ref()?.parse().ok());
    Some([old?, new?])
}

/// The index of its response, and the rest of its path.
pub(super) fn position(difference: &Difference) -> Option<(usize, &str)> {
    let path = difference.path.strip_prefix("$[").filter(|_| place::target(difference) == "responses")?;
    let (index, field) = path.split_once(']')?;
    Some((index.parse().ok()?, field))
}
