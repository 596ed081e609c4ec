//! Finds the tokens that legacy's server does not make up at random, so that the candidate is held to their values.

use std::time::Duration;

use parity_diff::Replacements;
use parity_evaluate::capture::{Capture, Origin, Tokens};
use parity_report::Which;

use crate::driver::{Abort, CaseRun, Role, Worker};

/// Many tokens are made from the time in seconds.
const CLOCK_TICK: Duration = Duration::from_secs(1);

/// Gives another label to each of the candidate's tokens that lacks the value which legacy always gives it.
pub(super) fn mark_changed(
    case_run: &CaseRun<'_>,
    legacy: &Capture,
    candidate: &mut Capture,
    worker: &mut Worker<'_>,
) -> Result<(), Abort> {
    let mut changed = legacy.tokens.clone();
    changed.retain(|label, digest| candidate.tokens.get(label).is_some_and(|other| other != digest));
    if legacy.origin != Origin::Frozen {
        changed = fixed(case_run, Which::Legacy, changed, worker)?;
    }
    let mut marks = Replacements::default();
    for label in changed.keys() {
        marks.add(label.as_bytes(), label.replace('>', ", but not the value that legacy always gives>"));
    }
    candidate.replace(&marks);
    Ok(())
}

/// Those of the side's `tokens` that it gives again at once, and also a second later from a new process on another port.
pub(super) fn fixed(
    case_run: &CaseRun<'_>,
    which: Which,
    mut tokens: Tokens,
    worker: &mut Worker<'_>,
) -> Result<Tokens, Abort> {
    if tokens.is_empty() || case_run.writes_to_url(which) {
        return Ok(Tokens::new());
    }
    keep_repeated(&mut tokens, case_run, which, worker)?;
    if !tokens.is_empty() {
        std::thread::sleep(CLOCK_TICK);
        let mut other = Worker::new(case_run.session)?;
        let elsewhere = CaseRun::new(case_run.session, case_run.case, &other, None)?;
        keep_repeated(&mut tokens, &CaseRun { limits: case_run.limits, ..elsewhere }, which, &mut other)?;
    }
    Ok(tokens)
}

fn keep_repeated(
    tokens: &mut Tokens,
    case_run: &CaseRun<'_>,
    which: Which,
    worker: &mut Worker<'_>,
) -> Result<(), Abort> {
    let again = case_run.run(which, worker, Role::Baseline)?;
    tokens.retain(|label, digest| again.tokens.get(label) == Some(digest));
    Ok(again.defect.map_or(Ok(()), Err)?)
}
