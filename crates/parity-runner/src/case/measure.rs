//! Runs an instrumented legacy in one case, for the data that it leaves. Nothing that it does is judged.

use parity_report::{CaseReport, CaseStatus, Which};

use super::summary;
use crate::driver::{Abort, CaseRun, Role, Worker};

/// Leaves the case `covered`, with a reason that says how legacy ended, in case it left no data.
pub(super) fn measure(
    case_run: &CaseRun<'_>,
    worker: &mut Worker<'_>,
    report: &mut CaseReport,
) -> Result<(), Abort> {
    let side = summary::side(case_run, &case_run.run(Which::Legacy, worker, Role::Compared)?);
    let endings = [side.ended_earlier, vec![side.ended]].concat().join(", then ");
    let said: Vec<_> = side.stderr.lines().filter(|line| !line.trim().is_empty()).take(3).collect();
    let said = if said.is_empty() { String::new() } else { format!(", and said: {:.400}", said.join(" ")) };
    (report.status, report.reason) =
        (CaseStatus::Covered, Some(format!("legacy ended with {endings}{said}")));
    Ok(())
}
