//! Has the captures of a varied input evaluated like any case's, and gives each difference its cause.

use std::collections::HashSet;

use parity_config::project::Layer;
use parity_config::scenario::{Case, Source, Target};
use parity_diff::Format;
use parity_evaluate::capture::Capture;
use parity_evaluate::{CaseContext, evaluate, flaw_of_baseline};
use parity_explore::Task;
use parity_gate::groups::{self, Cause, CauseKind};
use parity_report::{CaseReport, CaseStatus, Difference, Which};

use super::{summary, unrun};
use crate::driver::{Abort, CaseRun};
use crate::side::Session;

/// What all the tasks of a search share.
pub(crate) struct SearchContext<'a> {
    pub(crate) session: &'a Session<'a>,
    pub(crate) layer: &'a Layer,
    /// Of the differences that are waived, for whichever case.
    pub(crate) waived_digests: HashSet<&'a str>,
}

/// Each field means what the one of that name in a `Comparison` does.
#[derive(Default)]
pub(super) struct Judged {
    pub(super) causes: Vec<Cause>,
    pub(super) waived: Vec<Cause>,
    pub(super) report: Option<CaseReport>,
    pub(super) targets: Option<Vec<Target>>,
    pub(super) is_silent: bool,
}

pub(super) fn judge(
    case_run: &CaseRun<'_>,
    search: &SearchContext<'_>,
    context: &CaseContext<'_>,
    sides: [&Capture; 2],
    task: Task,
) -> Result<Judged, Abort> {
    let mut outcome = evaluate(context, sides.map(Some));
    let needs_a_look = outcome.status != CaseStatus::Matched && task != Task::CompareSeed;
    let readable = needs_a_look.then(|| with_readable_targets(context, sides[Which::Legacy])).flatten();
    if let Some(case) = &readable {
        outcome = evaluate(&CaseContext { case, ..*context }, sides.map(Some));
    }
    let defect = sides[Which::Candidate].defect.as_ref();
    match outcome.status {
        _ if defect.is_some() || outcome.blocking().next().is_some() => {}
        CaseStatus::Error => return Err(outcome.reason.unwrap_or_default().into()),
        _ => return Ok(Judged { is_silent: outcome.silent, ..Judged::default() }),
    }
    let [legacy, candidate] = sides.map(|capture| Some(summary::side(case_run, capture)));
    let heading = unrun(search.session.context, search.layer, case_run.case, CaseStatus::Diverged, "");
    let mut report = outcome.into_report(CaseReport { legacy, candidate, ..heading });
    // Only a confirmed find is shown, and so needs the scripts that repeat it by hand.
    match task {
        Task::Confirm(_) => summary::add_input(case_run, &mut report),
        _ => report.input = Some(summary::input(case_run)),
    }
    report.waivers.clear();
    mark_waived(&search.waived_digests, &mut report, task);
    let mut judged = Judged::default();
    let of_the_candidate = match (sides[Which::Candidate].exceeded(), defect) {
        (Some(resource), _) => Some(format!("the candidate goes over the limit on {resource}")),
        (_, defect) => defect.map(|it| case_run.replacements.show(it.to_string().as_bytes())),
    };
    let of_all = of_the_candidate.map(|title| Cause::titled(CauseKind::Crash, title));
    let causes: Vec<_> =
        report.blocking().map(|it| of_all.clone().unwrap_or_else(|| groups::cause_of(&report, it))).collect();
    judged.causes.extend(of_all);
    for (difference, cause) in report.blocking_mut().zip(causes) {
        let all = if difference.waived { &mut judged.waived } else { &mut judged.causes };
        difference.group = (!difference.waived).then(|| cause.id.clone());
        all.extend(all.iter().all(|known| known.id != cause.id).then_some(cause));
    }
    Ok(Judged { report: Some(report), targets: readable.map(|case| case.targets), ..judged })
}

/// On another input, legacy may not write a file that its seed names, or may print something that is not in the
/// seed's format. Such a target becomes optional, or is compared as bytes. `None` when every target fits as it is.
pub(super) fn with_readable_targets(context: &CaseContext<'_>, legacy: &Capture) -> Option<Case> {
    let is_flawed = |case: &Case| flaw_of_baseline(&CaseContext { case, ..*context }, legacy).is_some();
    // A find is no call, so a reply that is not JSON must get its format.
    let mut case = Case { call: None, ..context.case.clone() };
    let own = is_flawed(&case).then(|| case.clone())?;
    let fits = |target: &Target| {
        // Without it, a case whose one file is absent would compare nothing.
        let exit_code = Target { source: Source::ExitCode, rules: Vec::new(), ..target.clone() };
        !is_flawed(&Case { targets: vec![exit_code, target.clone()], ..own.clone() })
    };
    for target in &mut case.targets {
        let optional = Target { optional: true, ..target.clone() };
        let as_bytes = Target { format: Format::Bytes, merges: false, ..target.clone() };
        if let Some(fitting) = [target.clone(), optional, as_bytes].into_iter().find(fits) {
            *target = fitting;
        }
    }
    Some(case)
}

/// A waiver covers its very difference on any input. Two exit codes alone say too little for that.
fn mark_waived(digests: &HashSet<&str>, report: &mut CaseReport, task: Task) {
    for difference in report.blocking_mut() {
        difference.waived = difference.digest.as_deref().is_some_and(|digest| digests.contains(digest));
    }
    let is_of_ending = |difference: &Difference| difference.target.starts_with("exit_code");
    if task != Task::CompareSeed && !report.blocking().any(|it| it.waived && !is_of_ending(it)) {
        report.blocking_mut().for_each(|difference| difference.waived = false);
    }
}
