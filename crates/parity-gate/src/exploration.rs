//! Judges a search, and joins those of several shards.

use parity_report::{Exploration, LayerStatus, count};

use crate::layer::Judgement;

/// A search proves nothing if legacy rejected more than this many tries for each that it accepted.
const MOST_REJECTED_FOR_EACH_ACCEPTED: u64 = 19;

pub fn judge(search: &Exploration) -> Judgement {
    if let Some(first) = search.finds.first() {
        let finds = count(search.finds.len(), "input");
        return (
            LayerStatus::Failed,
            Some(format!("the sides differ on {finds} that it found; {}", first.title)),
        );
    }
    let reason = match (&search.fault, search.skipped.first()) {
        (Some(fault), _) => fault.clone(),
        (_, Some(first)) if search.cases == 0 => {
            format!("no case could be varied; `{}` was skipped, since {}", first.case, first.reason)
        }
        _ if search.tries == 0 => {
            "no input was tried; give the search more time, or add a case that it can vary".to_owned()
        }
        _ if search.accepted == 0 || search.rejected / search.accepted > MOST_REJECTED_FOR_EACH_ACCEPTED => {
            format!(
                "legacy rejected nearly every varied input ({} of {}); add a case that it accepts, or make valid inputs with `vary: {{generate: CMD}}`",
                search.rejected,
                search.rejected + search.accepted
            )
        }
        _ if search.silent == search.tries => {
            "in every try both sides exited 0, and printed, wrote and requested nothing; add a case that shows what they do".to_owned()
        }
        _ => return (LayerStatus::Passed, None),
    };
    (LayerStatus::Error, Some(reason))
}

/// Each shard varies its own cases. The seed stays that of `all`.
pub(crate) fn join(all: &mut Exploration, more: &Exploration) {
    let was_growing = all.was_growing() || more.was_growing();
    all.tries = all.tries.saturating_add(more.tries);
    all.accepted = all.accepted.saturating_add(more.accepted);
    all.rejected = all.rejected.saturating_add(more.rejected);
    all.unsteady = all.unsteady.saturating_add(more.unsteady);
    all.silent = all.silent.saturating_add(more.silent);
    all.unreached = all.unreached.saturating_add(more.unreached);
    all.waived = all.waived.saturating_add(more.waived);
    all.shrinking_runs = all.shrinking_runs.saturating_add(more.shrinking_runs);
    all.cases = all.cases.saturating_add(more.cases);
    // Shards may have seen the same ones, so only this many are certain.
    all.behaviours = all.behaviours.max(more.behaviours);
    all.last_new_behaviour =
        if was_growing { all.tries } else { all.last_new_behaviour.max(more.last_new_behaviour) };
    all.never_accepted.retain(|flag| more.never_accepted.contains(flag));
    all.skipped.extend(more.skipped.iter().cloned());
    all.legacy_failures.extend(more.legacy_failures.iter().cloned());
    for find in &more.finds {
        if all.finds.iter().all(|known| (&known.cause, &known.case.name) != (&find.cause, &find.case.name)) {
            all.finds.push(find.clone());
        }
    }
    all.finds.sort_by_key(|find| find.severity);
    all.file = all.file.take().or_else(|| more.file.clone());
    all.fault = all.fault.take().or_else(|| more.fault.clone());
    all.ended_early &= more.ended_early;
}
