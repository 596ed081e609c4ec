//! An input on which the sides differed once: what is special about it, and whether that comes again.

use std::time::Instant;

use parity_config::scenario::Case;
use parity_gate::groups::{Cause, CauseKind};
use parity_report::CaseReport;

use super::signature::Signature;
use crate::edit::Knowledge;
use crate::executor::{Comparison, Executor, Machine, Task, Trial};
use crate::input::Input;
use crate::seed::Seed;
use crate::{containment, plain};

pub(super) struct Suspect<'s, 'a> {
    pub(super) input: &'s Input,
    pub(super) comparison: &'s Comparison,
    pub(super) seed: &'s Seed<'a>,
    pub(super) knowledge: &'s Knowledge,
    pub(super) machine: &'s Machine,
    /// The number of its try.
    pub(super) number: u64,
    pub(super) deadline: Option<Instant>,
}

impl Suspect<'_, '_> {
    pub(super) fn signature(&self, input: &Input, cause: &Cause) -> Signature {
        Signature::of(input, &self.seed.input, self.knowledge, cause)
    }

    /// Without the features and flags that the input has only by chance, as the sides differ in that way without them too.
    pub(super) fn needed(
        &self,
        input: &Input,
        cause: &Cause,
        mut signature: Signature,
        executor: &mut dyn Executor,
    ) -> Option<Signature> {
        let (seed, mut plain) = (self.seed, input.clone());
        // The input's other causes would be there whatever this one needs.
        let is_alike = |other: &Cause| {
            other.id == cause.id || (other.kind == cause.kind && !self.comparison.has_cause(&other.id))
        };
        for feature in Vec::from_iter(signature.all().cloned()) {
            let own = self.signature(&plain, cause);
            let mut is_needed = own.has(&feature);
            for plainer in plain::without(&plain, &seed.input, &self.knowledge.command, &feature) {
                let left = self.signature(&plainer, cause);
                if is_needed
                    && !left.has(&feature)
                    && left.all().all(|it| own.has(it))
                    && seed.may_become(&plain, &plainer)
                    && containment::holds(&plainer, &seed.input, self.machine)
                    && let Trial::Compared(comparison) =
                        executor.run(seed.case_of(&plainer), Task::Compare)?
                    && comparison.causes.iter().any(is_alike)
                {
                    (plain, is_needed) = (plainer, false);
                }
            }
        }
        let left = self.signature(&plain, cause);
        signature.retain(|it| left.has(it));
        Some(signature)
    }

    /// Runs the case again. `None` when the search is cancelled.
    pub(super) fn repeat(
        &self,
        case: Case,
        cause: &Cause,
        times: usize,
        executor: &mut dyn Executor,
    ) -> Option<Repeats> {
        let timeout = case.timeout;
        let Trial::Repeated { mut rounds, varying } = executor.run(case, Task::Confirm(times))? else {
            return Some(Repeats::LegacyVaries);
        };
        let reports = rounds.iter().chain([self.comparison]).filter_map(|round| round.report.as_ref());
        let own = reports.flat_map(CaseReport::blocking).filter(|it| it.group.as_ref() == Some(&cause.id));
        if { own }.any(|difference| varying.contains(&difference.target)) {
            return Some(Repeats::LegacyVaries);
        }
        let is_only_slow =
            |round: &Comparison| cause.kind == CauseKind::Hang && round.legacy.duration * 10 > timeout;
        rounds.retain(|round| round.has_cause(&cause.id) && !is_only_slow(round));
        Some(Repeats::Seen(rounds))
    }
}

pub(super) enum Repeats {
    LegacyVaries,
    /// The runs that had the cause.
    Seen(Vec<Comparison>),
}
