//! Confirms a divergence, shrinks it, and tells whether it is one that has been found already.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parity_config::scenario::{Case, Ending};
use parity_gate::groups::{Cause, CauseKind};
use parity_report::{CaseReport, Find, FindSeverity};

use super::signature::Signature;
use super::suspect::{Repeats, Suspect};
use crate::executor::{Comparison, Executor, Task, Trial};
use crate::features;
use crate::input::Input;
use crate::{containment, shrink};

pub(super) const MAX_FINDS: usize = 100;
/// A coin that legacy tosses must not look like a steady difference.
const CONFIRMATIONS: usize = 8;
/// A difference that comes only at times is run this often, and must be seen this often in all. For a crash, half of that is enough.
const LONG_CONFIRMATION: usize = 30;
const SIGHTINGS: usize = 4;
const MAX_SHRINKING_RUNS: u64 = 250;
/// Each run that still hangs costs a whole timeout.
const MAX_SHRINKING_RUNS_OF_A_HANG: u64 = 15;
/// A hang is confirmed with this many times the usual timeout, of which legacy may take only a small part.
const PATIENCE: u32 = 4;
/// How long a find is still shrunk once the search's time is up.
const GRACE: Duration = Duration::from_secs(10);
/// Inputs that look alike may have different bugs. Only after this many have shown known ones is the next passed over.
const EXPLANATIONS: usize = 3;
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
    /// How often an input with this signature has turned out to show something known.
    explained: HashMap<Signature, usize>,
    /// By cause, those that come only at times. They are not shrunk.
    intermittent: HashMap<String, Intermittent<'a>>,
    pub(super) shrinking_runs: u64,
}

enum Intermittent<'a> {
    Seen(usize),
    Found(Box<(Signature, FoundCase<'a>)>),
    /// Legacy has been seen to vary in this way too, so chance may explain it.
    Noise,
}

impl<'a> Finds<'a> {
    pub(super) fn len(&self) -> usize {
        self.found.len()
            + self.intermittent.values().filter(|it| matches!(it, Intermittent::Found(_))).count()
    }

    /// The gravest comes first.
    pub(super) fn into_ranked(mut self) -> Vec<FoundCase<'a>> {
        // A find may have come before the simpler ones that explain it.
        self.found.sort_by_key(|(signature, ..)| (signature.complexity(), signature.kind));
        let mut all: Vec<(Signature, _)> = Vec::new();
        for (signature, _, found) in self.found {
            if !signature.is_among(&Vec::from_iter(all.iter().map(|(known, _)| known))) {
                all.push((signature, found));
            }
        }
        let steady = all.len();
        for state in self.intermittent.into_values() {
            if let Intermittent::Found(found) = state {
                all.push(*found);
            }
        }
        all[steady..].sort_by_key(|(signature, found)| (found.find.found_at, signature.cause.clone()));
        all.sort_by_key(|(signature, found)| (found.find.severity, signature.kind, signature.features.len()));
        all.into_iter().map(|(_, found)| found).collect()
    }

    fn is_known(&self, new: &Signature) -> bool {
        new.is_among(&Vec::from_iter(self.found.iter().map(|(known, ..)| known)))
    }

    /// Whether the cause is real. `None` when the search is cancelled.
    pub(super) fn examine(
        &mut self,
        suspect: &Suspect<'_, 'a>,
        cause: &Cause,
        executor: &mut dyn Executor,
    ) -> Option<bool> {
        let (seed, signature) = (suspect.seed, suspect.signature(suspect.input, cause));
        if self.is_known(&signature) || self.explained.get(&signature) == Some(&EXPLANATIONS) {
            return Some(true);
        }
        match suspect.repeat(seed.case_of(suspect.input), cause, 1, executor)? {
            Repeats::LegacyVaries => return Some(self.note_noise(cause)),
            Repeats::Seen(rounds)
                if rounds.is_empty()
                    || matches!(self.intermittent.get(&cause.id), Some(Intermittent::Found(_))) =>
            {
                return self.examine_intermittent(suspect, cause, executor);
            }
            Repeats::Seen(_) => {}
        }
        let mut needed = suspect.needed(suspect.input, cause, signature.clone(), executor)?;
        let (mut shrunk, mut latest) = (suspect.input.clone(), None);
        if !self.is_known(&needed) {
            (shrunk, latest) = self.shrink(suspect, cause, executor);
            let mut left = suspect.signature(&shrunk, cause);
            left.retain(|it| needed.has(it) || it.starts_with(features::ABSENT));
            needed = suspect.needed(&shrunk, cause, left.clone(), executor).unwrap_or(left);
        }
        if self.is_known(&needed) || self.found.iter().any(|(_, known, _)| *known == shrunk) {
            if self.explained.len() < MAX_REMEMBERED {
                *self.explained.entry(signature).or_default() += 1;
            }
            return Some(true);
        }
        // A difference that comes only at times may be steady in a larger input.
        for input in [&shrunk].into_iter().chain((shrunk != *suspect.input).then_some(suspect.input)) {
            let (mut case, mut times) = (seed.case_of(input), CONFIRMATIONS);
            if cause.kind == CauseKind::Hang {
                (case.timeout, times) = (Duration::from_secs((seed.timeout * PATIENCE).as_secs() + 1), 1);
            }
            let (comparison, outcome) = match suspect.repeat(case.clone(), cause, times, executor) {
                Some(Repeats::Seen(mut rounds)) if rounds.len() == times => {
                    (rounds.swap_remove(0), Some(true))
                }
                Some(Repeats::Seen(_)) => continue,
                Some(Repeats::LegacyVaries) if input != suspect.input => continue,
                Some(Repeats::LegacyVaries) => return Some(self.note_noise(cause)),
                None => (
                    latest.filter(|_| *input == shrunk).map_or_else(|| suspect.comparison.clone(), |it| *it),
                    None,
                ),
            };
            let found = found_case(suspect, (input, case), &needed, comparison);
            self.found.extend(found.map(|found| (needed, input.clone(), found)));
            return outcome;
        }
        self.examine_intermittent(suspect, cause, executor)
    }

    fn note_noise(&mut self, cause: &Cause) -> bool {
        self.intermittent.insert(cause.id.clone(), Intermittent::Noise);
        false
    }

    /// A race in the candidate is a bug, as long as legacy never varies in that way. A busy machine can look like a hang.
    fn examine_intermittent(
        &mut self,
        suspect: &Suspect<'_, 'a>,
        cause: &Cause,
        executor: &mut dyn Executor,
    ) -> Option<bool> {
        let earlier = match self.intermittent.get(&cause.id) {
            _ if cause.kind == CauseKind::Hang => return Some(false),
            Some(Intermittent::Noise) => return Some(false),
            Some(Intermittent::Found(_)) => return Some(true),
            Some(Intermittent::Seen(times)) => *times,
            None => 0,
        };
        let case = suspect.seed.case_of(suspect.input);
        let Repeats::Seen(rounds) = suspect.repeat(case.clone(), cause, LONG_CONFIRMATION, executor)? else {
            return Some(self.note_noise(cause));
        };
        let (sightings, signature) = (earlier + 1 + rounds.len(), suspect.signature(suspect.input, cause));
        let is_real = sightings >= if cause.kind == CauseKind::Crash { SIGHTINGS / 2 } else { SIGHTINGS };
        let comparison = rounds.first().unwrap_or(suspect.comparison).clone();
        let state = match found_case(suspect, (suspect.input, case), &signature, comparison) {
            Some(mut found) if is_real => {
                let share = format!(" (in {} of {} runs)", rounds.len() + 1, LONG_CONFIRMATION + 1);
                found
                    .case
                    .description
                    .iter_mut()
                    .chain([&mut found.find.title])
                    .for_each(|text| *text += &share);
                Intermittent::Found(Box::new((signature, found)))
            }
            _ => Intermittent::Seen(sightings),
        };
        self.intermittent.insert(cause.id.clone(), state);
        Some(is_real)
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
            if signature.features.difference(&features).any(|new| !features::is_a_lack(new))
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
}

fn found_case<'a>(
    suspect: &Suspect<'_, 'a>,
    (input, mut case): (&Input, Case),
    signature: &Signature,
    comparison: Comparison,
) -> Option<FoundCase<'a>> {
    let cause = comparison.causes.iter().find(|cause| cause.id == signature.cause)?;
    let (seed, title) = (suspect.seed, cause.title.clone());
    case.name = features::name(&seed.case.name, input, &seed.input, &signature.features);
    case.description = Some(format!("Found by varying `{}`: {title}", seed.case.id));
    if cause.kind != CauseKind::Hang {
        case.timeout = seed.case.timeout;
    }
    let severity = match comparison.endings.each_ref().map(|ending| *ending == Ending::Exited(0)) {
        _ if cause.kind <= CauseKind::Hang => FindSeverity::Crash,
        // Servers end well whatever they answer.
        [true, true] if matches!(cause.kind, CauseKind::Rejection | CauseKind::Acceptance) => {
            FindSeverity::Rejection
        }
        [true, true]
            if !input.requests.is_empty()
                && matches!(cause.kind, CauseKind::ExitCode | CauseKind::Rewording) =>
        {
            FindSeverity::Wording
        }
        [true, true] => FindSeverity::Output,
        [false, false] => FindSeverity::Wording,
        _ => FindSeverity::Rejection,
    };
    let mut report = CaseReport { name: case.name.clone(), ..comparison.report.unwrap_or_default() };
    report.differences.retain(|difference| difference.group.as_ref() == Some(&cause.id));
    report.differences.sort_by_key(|it| !(it.request.is_some() && it.path.ends_with("].status")));
    report.differences.truncate(SHOWN_DIFFERENCES);
    let (id, found_at) = (seed.case.id.clone(), suspect.number);
    let find =
        Find { cause: cause.id.clone(), title, severity, seed: id, found_at, case: report, scenario: None };
    case.targets = comparison.targets.unwrap_or(case.targets);
    Some(FoundCase { seed: seed.case, case, find })
}
