//! Remembers the causes for which legacy has been run again often enough.
//!
//! A rerun can only turn `diverged` into `flaky`, so leaving one out never lets a case pass.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use parity_gate::groups::cause_of;
use parity_report::{CaseReport, CaseStatus};
use parity_selfcheck::flaky::Reruns;

/// In this many cases legacy must have repeated itself where a cause shows.
const ENOUGH_CASES: usize = 5;
/// Of each case. Leaving the rest out only costs reruns.
const MAX_DIFFERENCES: usize = 100;

#[derive(Default)]
pub(crate) struct SteadyCauses(Mutex<Evidence>);

#[derive(Default)]
struct Evidence {
    /// By the cause's id, the number of cases in which it was steady.
    steady: HashMap<String, usize>,
    /// The causes that were legacy's own noise in some case.
    noisy: HashSet<String>,
}

/// The cause and the target of each of a case's differences that no waiver covers.
pub(crate) struct CaseCauses(Vec<(String, String)>);

impl CaseCauses {
    pub(crate) fn of(case: &CaseReport) -> Self {
        let open = case.blocking().filter(|difference| !difference.waived).take(MAX_DIFFERENCES);
        Self(open.map(|difference| (cause_of(case, difference).id, difference.target.clone())).collect())
    }
}

impl SteadyCauses {
    /// One steady cause is enough, since a case is flaky only if all its differences are noise.
    pub(crate) fn explain(&self, causes: &CaseCauses) -> bool {
        let evidence = self.evidence();
        causes.0.iter().any(|(id, _)| {
            !evidence.noisy.contains(id)
                && evidence.steady.get(id).is_some_and(|cases| *cases >= ENOUGH_CASES)
        })
    }

    /// `status` is the case's after its reruns.
    pub(crate) fn learn(&self, causes: CaseCauses, reruns: &Reruns, status: CaseStatus) {
        let mut evidence = self.evidence();
        if status == CaseStatus::Flaky {
            return evidence.noisy.extend(causes.0.into_iter().map(|(id, _)| id));
        }
        let steady = causes.0.into_iter().filter(|(_, target)| reruns.is_steady_in(target));
        for id in steady.map(|(id, _)| id).collect::<BTreeSet<_>>() {
            *evidence.steady.entry(id).or_default() += 1;
        }
    }

    fn evidence(&self) -> MutexGuard<'_, Evidence> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
