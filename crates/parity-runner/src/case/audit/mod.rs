//! Mutates what the candidate produced in a case that passed, and judges the case again. Nothing runs.

mod blame;
mod slot;

use std::io;

use fastrand::Rng;
use parity_diff::Identity;
use parity_diff::rule::Rewrite;
use parity_gate::case::Findings;
use parity_model::Which;
use parity_model::report::{AuditTerms, CaseAudit, CaseReport, Survivor, WaiverStatus};
use parity_model::scenario::{Case, Source, Target};
use parity_selfcheck::mutation::{self, Mutation};

use self::slot::{Slot, State};
use super::{compare, misses, prove};
use crate::capture::Capture;
use crate::sandbox::Scratch;
use crate::turn::Turn;

/// Each mutant of a large output takes long to compare.
const MAX_OF_A_KIND_IF_LARGE: usize = 8;

pub(super) struct Auditor<'a> {
    pub(super) turn: &'a Turn<'a>,
    pub(super) legacy: Option<&'a Capture>,
    pub(super) program_names: &'a [Rewrite],
    pub(super) report: &'a CaseReport,
    pub(super) scratch: &'a Scratch,
}

/// One output, and the mutations that are yet to be tried on it.
struct Subject {
    slot: Slot,
    content: Vec<u8>,
    /// One list for each kind. `None` changes the output as a whole.
    queues: Vec<std::vec::IntoIter<Option<Mutation>>>,
}

impl Auditor<'_> {
    /// One for each output that is too large for the score to say much about.
    pub(super) fn warnings(&self, candidate: &Capture) -> Vec<String> {
        let large = Slot::all(self.turn.case, candidate)
            .into_iter()
            .filter(|slot| slot.size(candidate) > slot::MAX_LOADED_BYTES);
        let limit = slot::MAX_LOADED_BYTES >> 20;
        let warn = |name| {
            format!("`{name}` is over {limit} MiB, so the audit cannot tell what rules hide within it")
        };
        large.filter(|slot| slot.has_rules(self.turn.case)).map(|slot| warn(slot.name(self.turn))).collect()
    }

    /// The kinds of mutation and the outputs take turns, so that a small output is tried as well as a large one.
    pub(super) fn audit(&self, mut candidate: Capture, terms: &AuditTerms) -> io::Result<CaseAudit> {
        let (case, mut audit) = (self.turn.case, CaseAudit::default());
        // Each case has its own sequence, whichever others run, and in whatever order.
        let seed = Identity::of([terms.seed.to_string(), case.id.clone()]).to_hex();
        let mut random = Rng::with_seed(u64::from_str_radix(&seed[..16], 16).unwrap_or_default());
        let mut slots = Slot::all(case, &candidate);
        random.shuffle(&mut slots);
        let subjects = slots
            .into_iter()
            .take(terms.mutations)
            .map(|slot| self.subject(slot, &candidate, terms, &mut random));
        let mut subjects = subjects.collect::<io::Result<Vec<_>>>()?;
        let mut attempts = 0;
        while !subjects.is_empty() && attempts < terms.mutations && !self.turn.stage.context.cancel.is_set() {
            for subject in subjects.iter_mut().take(terms.mutations - attempts) {
                attempts += 1;
                let mut queue = subject.queues.remove(0);
                self.attempt(subject, queue.next().flatten().as_ref(), &mut candidate, &mut audit)?;
                subject.queues.extend((queue.len() > 0).then_some(queue));
            }
            subjects.retain(|subject| !subject.queues.is_empty());
        }
        slot::undo_everything(self.turn, &mut candidate, self.scratch)?;
        audit.vacuous = self.passes(&candidate, |_| true);
        Ok(audit)
    }

    fn subject(
        &self,
        slot: Slot,
        candidate: &Capture,
        terms: &AuditTerms,
        random: &mut Rng,
    ) -> io::Result<Subject> {
        let content = slot.content(self.turn, candidate)?;
        let limit =
            if content.len() > mutation::MUTATED_BYTES { MAX_OF_A_KIND_IF_LARGE } else { terms.mutations };
        let kinds =
            mutation::choose(&content, limit, slot.may_hide_additions(self.turn.case), random).into_iter();
        let mut queues: Vec<Vec<_>> = kinds.map(|kind| kind.into_iter().map(Some).collect()).collect();
        if queues.is_empty() || matches!(slot, Slot::File(_)) {
            queues.push(vec![None]);
        }
        random.shuffle(&mut queues);
        Ok(Subject { slot, content, queues: queues.into_iter().map(Vec::into_iter).collect() })
    }

    fn attempt(
        &self,
        subject: &Subject,
        mutation: Option<&Mutation>,
        candidate: &mut Capture,
        audit: &mut CaseAudit,
    ) -> io::Result<()> {
        let (turn, slot) = (self.turn, &subject.slot);
        let mutant = mutation.map(|mutation| mutation.apply(&subject.content));
        let before = slot.output(candidate);
        let mut state = State::of(slot, mutant.as_deref(), candidate, self.scratch)?;
        let description =
            mutation.map_or_else(|| state.description(), |mutation| mutation.description.clone());
        state.exchange(slot, turn, candidate)?;
        let covers = |target: &Target| slot.is_covered_by(turn.case, target);
        if !self.passes(candidate, |target| covers(target) || target.source == Source::Effects) {
            audit.tried += 1;
        } else if let Some(cause) = blame::cause(self, slot, [&before, &slot.output(candidate)]) {
            audit.tried += 1;
            audit.survivors.push(Survivor { output: slot.name(turn), mutation: description, cause });
        }
        state.exchange(slot, turn, candidate).and_then(|()| state.discard())
    }

    /// Only the targets that `may_see` the change are compared again.
    fn passes(&self, candidate: &Capture, may_see: impl Fn(&Target) -> bool) -> bool {
        let case = self.turn.case;
        let mut report = CaseReport { waivers: self.report.waivers.clone(), ..CaseReport::default() };
        // Left out, a waived miss would seem to be gone, and every mutant to be caught by that.
        misses::add(case, &candidate.traffic, &mut report);
        let mut flaw = None;
        if let Some(legacy) = self.legacy {
            // A waiver whose difference is not found again would fail the gate.
            // An identifier must still correspond to those of the other targets.
            let is_kept =
                |target: &&Target| may_see(target) || target.holds_ids() || !report.waivers.is_empty();
            let (kept, left_out): (Vec<_>, Vec<_>) = case.targets.iter().partition(is_kept);
            // The exit code stands for the substance of those left out, and `files` must still pass over their paths.
            let stand_in =
                left_out.first().map(|target| Target { source: Source::ExitCode, ..(*target).clone() });
            let reduced = Case {
                targets: kept.into_iter().cloned().chain(stand_in).collect(),
                observe: case.sources().cloned().collect(),
                runs: case.runs.clone(),
                ..Case::default()
            };
            flaw = compare::targets(
                &self.turn.judging(&reduced),
                [legacy, candidate],
                self.program_names,
                &mut report,
            )
            .err();
        }
        let endings = [self.legacy.map(Capture::endings).unwrap_or_default(), candidate.endings()];
        parity_gate::case::judge(case, Findings { endings, violations: Vec::new(), flaw }, &mut report);
        !report.status.blocks()
            && report.waivers.iter().all(|waiver| waiver.status != WaiverStatus::Stale)
            && prove::violations(self.turn, Which::Candidate, candidate).is_ok_and(|found| found.is_empty())
    }
}
