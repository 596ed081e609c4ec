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

/// Those of the side's `tokens` that it gives again at once, and also a second later from a new process.
pub(super) fn fixed(
    case_run: &CaseRun<'_>,
    which: Which,
    mut tokens: Tokens,
    worker: &mut Worker<'_>,
) -> Result<Tokens, Abort> {
    if case_run.writes_to_url(which) {
        return Ok(Tokens::new());
    }
    for is_later in [false, true] {
        if tokens.is_empty() {
            break;
        } else if is_later {
            std::thread::sleep(CLOCK_TICK);
            worker.renew_server(which);
        }
        let again = case_run.run(which, worker, Role::Baseline)?;
        again.defect.map_or(Ok(()), Err)?;
        tokens.retain(|label, digest| again.tokens.get(label) == Some(digest));
    }
    Ok(tokens)
}
