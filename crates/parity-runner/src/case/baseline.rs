//! Gets legacy's capture: from its frozen result where one stands in, and otherwise by running it.

use parity_evaluate::capture::Capture;
use parity_model::Which;
use parity_model::frozen::FrozenResult;

use super::fingerprint::fingerprint;
use crate::side::Stage;
use crate::turn::{Abort, Bench, FrozenDriver, Role, Turn};

/// `None` for a case that does not run on legacy.
pub(super) fn capture(
    turn: &Turn<'_>,
    frozen: Option<&FrozenResult>,
    bench: &mut Bench<'_>,
) -> Result<Option<Capture>, Abort> {
    match frozen {
        Some(frozen) => turn.drive(FrozenDriver::new(turn, frozen, bench), bench, Role::Compared).map(Some),
        None if turn.case.runs_on(Which::Legacy) => {
            turn.run(Which::Legacy, bench, Role::Baseline).map(Some).map_err(|abort| with_advice(turn, abort))
        }
        None => Ok(None),
    }
}

/// The result that stands in for legacy in this case, if one does.
pub(super) fn stored(turn: &Turn<'_>) -> Result<Option<FrozenResult>, Abort> {
    let (project, case) = (turn.stage.context.project, turn.case);
    if !case.runs_on(Which::Legacy) || project.starts(case, Which::Legacy) {
        return Ok(None);
    }
    let current = project.frozen.read(&case.id).and_then(|frozen| {
        let is_current = frozen.fingerprint == fingerprint(turn) && frozen.runs.len() == case.runs.len();
        if is_current {
            Ok(frozen)
        } else {
            Err("is stale, since the case, its fixtures, its cassette or its targets have changed".to_owned())
        }
    });
    current.map(Some).map_err(|fault| {
        format!("the frozen result `{}` {fault}; {}", project.frozen.store.name_of(&case.id), mend(turn))
            .into()
    })
}

/// Says how to give a case a baseline when legacy could not, in a project that has frozen results.
pub(super) fn with_advice(turn: &Turn<'_>, abort: Abort) -> Abort {
    match abort {
        Abort::Error(reason) if turn.stage.context.project.frozen.in_use => {
            Abort::Error(format!("it has no frozen result; {}\n{reason}", mend(turn)))
        }
        abort => abort,
    }
}

fn mend(turn: &Turn<'_>) -> String {
    let command = |more: &[&str]| turn.stage.context.command("freeze", more, &turn.case.id);
    format!("run `{}`, or, if legacy is gone, `{}`", command(&[]), command(&["--from", "candidate"]))
}

/// Whether legacy is still there, and is no longer the program whose result this is.
pub(super) fn is_outdated(stage: &Stage<'_>, frozen: &FrozenResult) -> bool {
    let origins = frozen.origin.as_deref().zip(stage.sides[Which::Legacy].origin());
    frozen.from == Which::Legacy && origins.is_some_and(|(then, now)| then != now)
}
