//! Judges a shadow's sample as a case is judged, though either side may have run first.

use parity_gate::case::Findings;
use parity_model::Which;
use parity_model::report::{CaseReport, CaseStatus};

use super::{compare, misses};
use crate::capture::Capture;
use crate::turn::Turn;

pub(crate) fn judge_sample(turn: &Turn<'_>, sides: [&Capture; 2], shadowing: Which) -> CaseReport {
    let (case, mut report) = (turn.case, CaseReport::default());
    misses::add(case, &sides[shadowing].traffic, &mut report);
    let compared = compare::targets(turn, sides, &turn.stage.context.program_names, &mut report);
    let run = &case.runs[0];
    let ending = &sides[Which::Legacy].last().finished.ending;
    let flaw = (sides[shadowing].defect.clone())
        .or(parity_gate::case::broken_baseline(case, run, Which::Legacy, ending)
            .map(|_| format!("legacy ended with {ending}")))
        .or(compared.err());
    let findings = Findings { endings: sides.map(Capture::endings), violations: Vec::new(), flaw };
    parity_gate::case::judge(case, findings, &mut report);
    if report.status != CaseStatus::Matched {
        let sign = turn.sign_of_denial(shadowing, run, sides[shadowing].last()).ok().flatten();
        let hint = sign.map(|sign| format!("{shadowing} {sign}, so confinement may have stopped it"));
        report.reason = report.reason.or(hint);
    }
    report
}
