//! An input on which the sides differed once: what is special about it, and whether that comes again.

use std::time::Instant;

use parity_config::scenario::Case;
use parity_gate::groups::{Cause, CauseKind};
use parity_report::CaseReport;

use crate::containment;
use crate::edit::Knowledge;
use crate::executor::{Comparison, Executor, Machine, Task, Trial};
use crate::features::{self, Features};
use crate::input::Input;
use crate::options::CommandLine;
use crate::seed::Seed;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub(super) cause: String,
    pub(super) kind: CauseKind,
    /// Whether one decision about the cause holds for every input.
    pub(super) is_of_form: bool,
    pub(super) command: String,
    pub(super) features: Features,
}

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
        Signature {
            cause: cause.id.clone(),
            kind: cause.kind,
            is_of_form: cause.is_of_form(),
            command: CommandLine::read(&self.knowledge.command, &input.argv).prefix,
            features: features::of(input, &self.seed.input, self.knowledge),
        }
    }

    /// Without the features that the input has only by chance, as the sides differ in that way without them too.
    pub(super) fn needed(
        &self,
        input: &Input,
        mut signature: Signature,
        executor: &mut dyn Executor,
    ) -> Option<Signature> {
        let mut plain = input.clone();
        for feature in signature.features.clone() {
            let Some(plainer) = features::without(&plain, &self.seed.input, &feature) else { continue };
            if containment::holds(&plainer, &self.seed.input, self.machine)
                && let Trial::Compared(comparison) =
                    executor.run(self.seed.case_of(&plainer), Task::Compare)?
                && comparison.causes.iter().any(|cause| cause.kind == signature.kind)
            {
                signature.features.remove(&feature);
                plain = plainer;
            }
        }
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
