//! Gets legacy's capture: from its frozen result where one stands in, and otherwise by running it.

use parity_config::frozen::FrozenResult;
use parity_evaluate::capture::Capture;
use parity_report::Which;

use super::fingerprint::fingerprint;
use crate::driver::{Abort, CaseRun, FrozenDriver, Role, Worker};
use crate::side::Session;

/// `None` for a case that does not run on legacy.
pub(super) fn capture(
    case_run: &CaseRun<'_>,
    frozen: Option<&FrozenResult>,
    worker: &mut Worker<'_>,
) -> Result<Option<Capture>, Abort> {
    match frozen {
        Some(frozen) => FrozenDriver::new(case_run, frozen, worker).capture(case_run, worker).map(Some),
        None if case_run.case.runs_on(Which::Legacy) => case_run
            .run(Which::Legacy, worker, Role::Baseline)
            .map(Some)
            .map_err(|abort| with_advice(case_run, abort)),
        None => Ok(None),
    }
}

/// The result that stands in for legacy in this case, if one does.
pub(super) fn stored(case_run: &CaseRun<'_>) -> Result<Option<FrozenResult>, Abort> {
    let (project, case) = (case_run.session.context.project, case_run.case);
    if !case.runs_on(Which::Legacy) || project.starts(case, Which::Legacy) {
        return Ok(None);
    }
    let current = project.frozen.read(&case.id).and_then(|frozen| {
        let is_current = frozen.fingerprint == fingerprint(case_run) && frozen.runs.len() == case.runs.len();
        if is_current {
            Ok(frozen)
        } else {
            Err("is stale, since the case, its fixtures, its cassette or its targets have changed".to_owned())
        }
    });
    current.map(Some).map_err(|fault| {
        format!("the frozen result `{}` {fault}; {}", project.frozen.store.name_of(&case.id), mend(case_run))
            .into()
    })
}

/// Says how to give a case a baseline when legacy could not, in a project that has frozen results.
pub(super) fn with_advice(case_run: &CaseRun<'_>, abort: Abort) -> Abort {
    match abort {
        Abort::Error(reason)
            if case_run.case.is_crossed() && case_run.session.context.project.frozen.in_use =>
        {
            Abort::Error(format!("`cross` needs legacy itself; remove it once legacy is gone\n{reason}"))
        }
        Abort::Error(reason) if case_run.session.context.project.frozen.in_use => {
            Abort::Error(format!("it has no frozen result; {}\n{reason}", mend(case_run)))
        }
        abort => abort,
    }
}

fn mend(case_run: &CaseRun<'_>) -> String {
    let command = |more: &[&str]| case_run.session.context.command("freeze", more, &case_run.case.id);
    format!("run `{}`, or, if legacy is gone, `{}`", command(&[]), command(&["--from", "candidate"]))
}

/// Whether legacy is still there, and is no longer the program whose result this is.
pub(super) fn is_outdated(session: &Session<'_>, frozen: &FrozenResult) -> bool {
    let origins = frozen.origin.as_deref().zip(session.sides[Which::Legacy].origin());
    frozen.from == Which::Legacy && origins.is_some_and(|(then, now)| then != now)
}
