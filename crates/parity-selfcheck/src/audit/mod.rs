//! Mutates what the candidate produced in a case that passed, and judges the case again. Nothing runs.

mod blame;
mod slot;

use std::io;
use std::path::PathBuf;

use fastrand::Rng;
use parity_config::scenario::{Source, Target};
use parity_diff::{Envelope, Identity};
use parity_evaluate::capture::{Capture, Origin};
use parity_evaluate::{CaseContext, evaluate};
use parity_report::{AuditSettings, CaseAudit, Survivor, WaiverStatus};

use self::slot::{Slot, State};
use crate::mutation::{self, Mutation};

/// Each mutant of a large output takes long to compare.
const MAX_OF_A_KIND_IF_LARGE: usize = 8;

pub struct Auditor<'a> {
    pub context: &'a CaseContext<'a>,
    pub legacy: Option<&'a Capture>,
    /// Names a file for a mutant.
    pub fresh_path: &'a dyn Fn() -> PathBuf,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

/// One output, and the mutations that are yet to be tried on it.
struct Subject {
    slot: Slot,
    content: Vec<u8>,
    /// What the content was taken out of.
    envelope: Option<Envelope>,
    /// One list for each kind. `None` changes the output as a whole.
    queues: Vec<std::vec::IntoIter<Option<Mutation>>>,
}

impl Auditor<'_> {
    /// One for each output that is too large for the score to say much about.
    pub fn warnings(&self, candidate: &Capture) -> Vec<String> {
        let large = Slot::all(self.context.case, candidate)
            .into_iter()
            .filter(|slot| slot.size(candidate) > slot::MAX_LOADED_BYTES);
        let limit = slot::MAX_LOADED_BYTES >> 20;
        let warn = |name| {
            format!("`{name}` is over {limit} MiB, so the audit cannot tell what rules hide within it")
        };
        large
            .filter(|slot| slot.has_rules(self.context.case))
            .map(|slot| warn(slot.name(self.context)))
            .collect()
    }

    /// The kinds of mutation and the outputs take turns, so that a small output is tried as well as a large one.
    pub fn audit(&self, mut candidate: Capture, settings: &AuditSettings) -> io::Result<CaseAudit> {
        let (case, mut audit) = (self.context.case, CaseAudit::default());
        candidate.origin = Origin::Mutated;
        // Each case has its own sequence, whichever others run, and in whatever order.
        let seed = Identity::of([settings.seed.to_string(), case.id.clone()]).to_hex();
        let mut random = Rng::with_seed(u64::from_str_radix(&seed[..16], 16).unwrap_or_default());
        let mut slots = Slot::all(case, &candidate);
        random.shuffle(&mut slots);
        let subjects = slots
            .into_iter()
            .take(settings.mutations)
            .map(|slot| self.subject(slot, &candidate, settings, &mut random));
        let mut subjects = subjects.collect::<io::Result<Vec<_>>>()?;
        let mut attempts = 0;
        while !subjects.is_empty() && attempts < settings.mutations && !(self.is_cancelled)() {
            for subject in subjects.iter_mut().take(settings.mutations - attempts) {
                attempts += 1;
                let mut queue = subject.queues.remove(0);
                self.attempt(subject, queue.next().flatten().as_ref(), &mut candidate, &mut audit)?;
                subject.queues.extend((queue.len() > 0).then_some(queue));
            }
            subjects.retain(|subject| !subject.queues.is_empty());
        }
        slot::undo_everything(self.context, &mut candidate, self.fresh_path)?;
        audit.vacuous = self.passes(&candidate, |_| true);
        Ok(audit)
    }

    fn subject(
        &self,
        slot: Slot,
        candidate: &Capture,
        settings: &AuditSettings,
        random: &mut Rng,
    ) -> io::Result<Subject> {
        let (content, envelope) = slot.content(self.context, candidate, random)?;
        let limit =
            if content.len() > mutation::MUTATED_BYTES { MAX_OF_A_KIND_IF_LARGE } else { settings.mutations };
        let kinds =
            mutation::choose(&content, limit, slot.may_hide_additions(self.context.case), random).into_iter();
        let mut queues: Vec<Vec<_>> = kinds.map(|kind| kind.into_iter().map(Some).collect()).collect();
        if queues.is_empty() || matches!(slot, Slot::File(_)) {
            queues.push(vec![None]);
        }
        random.shuffle(&mut queues);
        Ok(Subject { slot, content, envelope, queues: queues.into_iter().map(Vec::into_iter).collect() })
    }

    fn attempt(
        &self,
        subject: &Subject,
        mutation: Option<&Mutation>,
        candidate: &mut Capture,
        audit: &mut CaseAudit,
    ) -> io::Result<()> {
        let (context, slot) = (self.context, &subject.slot);
        let mut mutant = mutation.map(|mutation| mutation.apply(&subject.content));
        let envelope = subject.envelope.as_ref().filter(|_| mutation.is_some());
        if let Some((envelope, mutant)) = envelope.zip(mutant.as_mut()) {
            *mutant = envelope.around(mutant)?;
        }
        let member =
            envelope.and_then(Envelope::member).map(|name| format!("/{}", context.replacements.show(name)));
        let before = slot.output(candidate);
        let mut state = State::of(slot, mutant.as_deref(), candidate, self.fresh_path)?;
        let description =
            mutation.map_or_else(|| state.description(), |mutation| mutation.description.clone());
        state.exchange(slot, context, candidate)?;
        let covers = |target: &Target| slot.is_covered_by(context.case, target);
        if !self.passes(candidate, |target| covers(target) || target.source == Source::EFFECTS) {
            audit.tried += 1;
        } else if let Some(cause) = blame::cause(self, slot, [&before, &slot.output(candidate)]) {
            audit.tried += 1;
            audit.survivors.push(Survivor {
                output: slot.name(context) + &member.unwrap_or_default(),
                mutation: description,
                cause,
            });
        }
        state.exchange(slot, context, candidate).and_then(|()| state.discard())
    }

    /// Only the targets that `may_see` the change are compared again.
    fn passes(&self, candidate: &Capture, may_see: impl Fn(&Target) -> bool) -> bool {
        // A waiver whose difference is not found again would fail the gate.
        // An identifier must still correspond to those of the other targets.
        let is_settled =
            |target: &Target| !may_see(target) && !target.holds_ids() && self.context.waivers.is_empty();
        let context = CaseContext { is_settled: &is_settled, explains: false, ..*self.context };
        let outcome = evaluate(&context, [self.legacy, Some(candidate)]);
        !outcome.status.blocks() && outcome.waivers.iter().all(|waiver| waiver.status != WaiverStatus::Stale)
    }
}
