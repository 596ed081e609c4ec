//! Confirms a divergence, shrinks it, and tells whether it is one that has been found already.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use parity_config::scenario::{Case, Ending};
use parity_gate::groups::{Cause, CauseKind};
use parity_report::{CaseReport, Find, FindSeverity};

use crate::edit::Knowledge;
use crate::executor::{Comparison, Executor, Machine, Task, Trial};
use crate::features::{self, EMPTY_INPUT, Features};
use crate::input::Input;
use crate::options::CommandLine;
use crate::seed::Seed;
use crate::{containment, shrink};

pub(super) const MAX_FINDS: usize = 100;
/// A coin that legacy tosses must not look like a steady difference.
const CONFIRMATIONS: usize = 8;
const MAX_SHRINKING_RUNS: u64 = 250;
/// Each run that still hangs costs a whole timeout.
const MAX_SHRINKING_RUNS_OF_A_HANG: u64 = 15;
/// A hang is confirmed with this many times the usual timeout, of which legacy may take only a small part.
const PATIENCE: u32 = 4;
/// How long a find is still shrunk once the search's time is up.
const GRACE: Duration = Duration::from_secs(10);
/// For one command: of one cause with different features, and of different causes with the same ones.
const MAX_OF_A_CAUSE: usize = 12;
const MAX_WITH_THE_SAME_FEATURES: usize = 2;
const MAX_REMEMBERED: usize = 10_000;
const SHOWN_DIFFERENCES: usize = 3;

/// A find, as a case that is still to be written.
pub struct FoundCase<'a> {
    pub seed: &'a Case,
    pub case: Case,
    pub find: Find,
}

#[derive(Default)]
pub(super) struct Finds<'a> {
    found: Vec<(Signature, Input, FoundCase<'a>)>,
    /// Those of inputs that shrank to something known.
    explained: HashSet<Signature>,
    pub(super) shrinking_runs: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    cause: String,
    kind: CauseKind,
    /// Whether one decision about the cause holds for every input.
    is_of_form: bool,
    command: String,
    features: Features,
}

pub(super) struct Suspect<'s, 'a> {
    pub(super) input: &'s Input,
    pub(super) seed: &'s Seed<'a>,
    pub(super) knowledge: &'s Knowledge,
    pub(super) machine: &'s Machine,
    /// The number of its try.
    pub(super) number: u64,
    pub(super) deadline: Option<Instant>,
}

impl Suspect<'_, '_> {
    fn signature(&self, input: &Input, cause: &Cause) -> Signature {
        Signature {
            cause: cause.id.clone(),
            kind: cause.kind,
            is_of_form: cause.is_of_form(),
            command: CommandLine::read(&self.knowledge.command, &input.argv).prefix,
            features: features::of(input, &self.seed.input, self.knowledge),
        }
    }

    /// Without the features that the input has only by chance, as the sides differ in that way without them too.
    fn needed(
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

    /// The inner `None` is for a cause that did not come again, or not steadily.
    fn confirm(
        &self,
        case: Case,
        cause: &Cause,
        times: usize,
        executor: &mut dyn Executor,
    ) -> Option<Option<Box<Comparison>>> {
        let timeout = case.timeout;
        let Trial::Compared(comparison) = executor.run(case, Task::Confirm(times))? else {
            return Some(None);
        };
        let is_only_slow = cause.kind == CauseKind::Hang && comparison.legacy.duration * 10 > timeout;
        Some((comparison.has_cause(&cause.id) && !is_only_slow).then_some(comparison))
    }
}

impl<'a> Finds<'a> {
    pub(super) fn len(&self) -> usize {
        self.found.len()
    }

    /// The gravest comes first.
    pub(super) fn into_ranked(mut self) -> Vec<FoundCase<'a>> {
        self.found.sort_by_key(|(signature, _, found)| {
            (found.find.severity, signature.kind, signature.features.len())
        });
        self.found.into_iter().map(|(.., found)| found).collect()
    }

    fn is_known(&self, new: &Signature) -> bool {
        let known = || self.found.iter().map(|(known, ..)| known);
        let of_command = || known().filter(|known| known.command == new.command);
        let of_cause = || of_command().filter(|known| known.cause == new.cause);
        // Outputs differ in many ways for one bug, while the other kinds of cause go by a message.
        let is_part = |known: &&Signature| match known.features.is_empty() {
            true => new.features.is_empty() && [known.kind, new.kind] == [CauseKind::Output; 2],
            false => {
                known.features.is_subset(&new.features)
                    && (new.kind > CauseKind::Hang || known.kind <= CauseKind::Hang)
            }
        };
        (new.is_of_form && known().any(|known| known.cause == new.cause))
            || of_cause().any(|known| known.features == new.features || is_part(&known))
            || of_cause().count() >= MAX_OF_A_CAUSE
            || of_command().filter(is_part).count() >= MAX_WITH_THE_SAME_FEATURES
            || self.explained.contains(new)
    }

    /// Whether the cause is real. `None` when the search is cancelled.
    pub(super) fn examine(
        &mut self,
        suspect: &Suspect<'_, 'a>,
        cause: &Cause,
        executor: &mut dyn Executor,
    ) -> Option<bool> {
        let (seed, signature) = (suspect.seed, suspect.signature(suspect.input, cause));
        if self.is_known(&signature) {
            return Some(true);
        }
        let Some(first) = suspect.confirm(seed.case_of(suspect.input), cause, 1, executor)? else {
            return Some(false);
        };
        let mut needed = suspect.needed(suspect.input, signature.clone(), executor)?;
        let (mut shrunk, mut latest) = (suspect.input.clone(), None);
        if !self.is_known(&needed) {
            (shrunk, latest) = self.shrink(suspect, cause, executor);
            let mut left = suspect.signature(&shrunk, cause);
            left.features.retain(|feature| needed.features.contains(feature));
            needed = suspect.needed(&shrunk, left.clone(), executor).unwrap_or(left);
        }
        if self.is_known(&needed) || self.found.iter().any(|(_, known, _)| *known == shrunk) {
            if self.explained.len() < MAX_REMEMBERED {
                self.explained.insert(signature);
            }
            return Some(true);
        }
        // A difference that comes only at times may be steady in a larger input.
        for input in [&shrunk].into_iter().chain((shrunk != *suspect.input).then_some(suspect.input)) {
            let (mut case, mut times) = (seed.case_of(input), CONFIRMATIONS);
            if cause.kind == CauseKind::Hang {
                (case.timeout, times) = (Duration::from_secs((seed.timeout * PATIENCE).as_secs() + 1), 1);
            }
            match suspect.confirm(case.clone(), cause, times, executor) {
                Some(Some(comparison)) => {
                    self.add(suspect, (input, case), needed, *comparison);
                    return Some(true);
                }
                Some(None) => {}
                None => {
                    self.add(suspect, (&shrunk, seed.case_of(&shrunk)), needed, *latest.unwrap_or(first));
                    return None;
                }
            }
        }
        Some(false)
    }

    /// Also gives the comparison of the result, if that is another input.
    fn shrink(
        &mut self,
        suspect: &Suspect<'_, '_>,
        cause: &Cause,
        executor: &mut dyn Executor,
    ) -> (Input, Option<Box<Comparison>>) {
        let (seed, mut runs, mut latest, mut is_known) = (suspect.seed, 0, None, false);
        let most =
            if cause.kind == CauseKind::Hang { MAX_SHRINKING_RUNS_OF_A_HANG } else { MAX_SHRINKING_RUNS };
        let mut features = suspect.signature(suspect.input, cause).features;
        let mut test = |input: &Input| {
            if is_known || runs == most || suspect.deadline.is_some_and(|end| Instant::now() > end + GRACE) {
                return None;
            }
            // What is newly special about a smaller input is likely to be another bug.
            let signature = suspect.signature(input, cause);
            if signature.features.difference(&features).any(|new| new != EMPTY_INPUT)
                || !containment::holds(input, &seed.input, suspect.machine)
            {
                return Some(false);
            }
            runs += 1;
            match executor.run(seed.case_of(input), Task::Compare)? {
                Trial::Compared(comparison) if comparison.has_cause(&cause.id) => {
                    (is_known, latest) = (self.is_known(&signature), Some(comparison));
                    features = signature.features;
                    Some(true)
                }
                _ => Some(false),
            }
        };
        let shrunk = shrink::shrink(suspect.input.clone(), seed, &suspect.knowledge.command, &mut test);
        self.shrinking_runs += runs;
        (shrunk, latest)
    }

    fn add(
        &mut self,
        suspect: &Suspect<'_, 'a>,
        (input, mut case): (&Input, Case),
        signature: Signature,
        comparison: Comparison,
    ) {
        let Some(cause) = comparison.causes.iter().find(|cause| cause.id == signature.cause) else { return };
        let (seed, title) = (suspect.seed, cause.title.clone());
        case.name = features::name(&seed.case.name, input, &seed.input, &signature.features);
        case.description = Some(format!("Found by varying `{}`: {title}", seed.case.id));
        if cause.kind != CauseKind::Hang {
            case.timeout = seed.case.timeout;
        }
        let severity = match comparison.endings.each_ref().map(|ending| *ending == Ending::Exited(0)) {
            _ if cause.kind <= CauseKind::Hang => FindSeverity::Crash,
            [true, true] => FindSeverity::Output,
            [false, false] => FindSeverity::Wording,
            _ => FindSeverity::Rejection,
        };
        let mut report = CaseReport { name: case.name.clone(), ..comparison.report.unwrap_or_default() };
        report.differences.retain(|difference| difference.group.as_ref() == Some(&cause.id));
        report.differences.truncate(SHOWN_DIFFERENCES);
        let (id, found_at) = (seed.case.id.clone(), suspect.number);
        let find = Find {
            cause: cause.id.clone(),
            title,
            severity,
            seed: id,
            found_at,
            case: report,
            scenario: None,
        };
        self.found.push((signature, input.clone(), FoundCase { seed: seed.case, case, find }));
    }
}
