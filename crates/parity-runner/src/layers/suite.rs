//! What the sides do once: before the first case, and after the last.

use std::sync::Arc;
use std::time::Instant;

use parity_config::project::Layer;
use parity_diff::Identity;
use parity_gate::conditions::unmet_condition;
use parity_report::{CaseReport, LayerStatus, Sides, StepReport, Which};

use super::Steps;
use crate::process::Supervisor;
use crate::side::{self, Checkout, Session};
use crate::{CANCELLED, Context, Event, milliseconds, step};

pub(super) struct Suite<'a> {
    context: &'a Context<'a>,
    /// `None` for a project without scenarios. It is shared only while a layer's cases run.
    session: Option<Arc<Session<'a>>>,
    /// What preparing the sides came to, once that has been tried.
    preparations: Option<Vec<StepReport>>,
    /// The sides whose `after` is due.
    open: Vec<Which>,
    /// These hold what each `before` left in the background.
    supervisors: Vec<Supervisor>,
}

impl<'a> Suite<'a> {
    pub(super) fn new(context: &'a Context<'a>) -> Self {
        let session = context.project.sides.as_ref().map(|sides| Arc::new(Session::new(context, sides)));
        Self { context, session, preparations: None, open: Vec::new(), supervisors: Vec::new() }
    }

    /// Prepares the sides the first time. Later layers get only what did not pass.
    pub(super) fn open(&mut self, steps: &mut Steps<'_>, layer: &Layer) -> Vec<StepReport> {
        if let Some(earlier) = &self.preparations {
            return earlier.iter().filter(|step| step.status != LayerStatus::Passed).cloned().collect();
        }
        let needed: Vec<_> = Which::BOTH.into_iter().filter(|which| self.is_needed(*which)).collect();
        self.prepare(steps, layer, &needed)
    }

    pub(super) fn prepare(
        &mut self,
        steps: &mut Steps<'_>,
        layer: &Layer,
        needed: &[Which],
    ) -> Vec<StepReport> {
        let mut reports = Vec::new();
        for phase in [Self::build, Self::begin, Self::probe] {
            if reports.iter().any(|step: &StepReport| step.status != LayerStatus::Passed) {
                break;
            }
            for which in needed {
                let before = self.legacy_digests(*which, needed);
                reports.extend(phase(self, steps, layer, *which));
                let changed =
                    self.legacy_digests(*which, needed).into_iter().find(|now| !before.contains(now));
                reports.extend(changed.map(|(file, _)| {
                    chore(steps, layer, ("check", Which::Legacy), None, |_| Err(format!(
                        "preparing the candidate changed legacy's file `{file}`; build the candidate somewhere else, or give legacy a `build` of its own"
                    )))
                }));
            }
        }
        self.preparations.insert(reports).clone()
    }

    /// Runs each `after` that is due, whatever has become of the run.
    pub(super) fn close(&mut self, steps: &mut Steps<'_>, layer: &Layer) -> Vec<StepReport> {
        let (project, mut reports) = (self.context.project, Vec::new());
        for after in
            self.open.drain(..).rev().filter_map(|which| project.sides.as_ref()?[which].after.as_ref())
        {
            let blocked = steps.blocked.take();
            reports.push(self.context.cancel.overruled(|| steps.run(layer, after, &project.root)));
            steps.blocked = blocked.or(steps.blocked.take());
        }
        self.supervisors.drain(..).for_each(Supervisor::dismiss);
        reports
    }

    /// `of_the_layer` are the supervisors of its steps, whose servers the sides may reach too.
    pub(super) fn session(&mut self, of_the_layer: &[Supervisor]) -> Option<&Arc<Session<'a>>> {
        let session = self.session.as_mut().and_then(Arc::get_mut)?;
        session.hosts = of_the_layer.iter().chain(&self.supervisors).filter_map(Supervisor::pid).collect();
        self.session.as_ref()
    }

    pub(super) fn report(&self, cases: &[CaseReport]) -> Option<Sides> {
        self.session.as_ref().map(|session| side::report(session, cases))
    }

    /// Those that the scripts of `which` side must leave as they are.
    fn legacy_digests(&self, which: Which, needed: &[Which]) -> Vec<(String, Option<Identity>)> {
        let session = self.session.as_ref().filter(|session| {
            let [old, new] =
                session.sides.each_ref().map(|it| it.side.build.as_ref().map(|build| &build.run));
            // Legacy's own build need not make the same bytes twice.
            which == Which::Candidate
                && (old.is_none() || old != new)
                && needed.contains(&Which::Legacy)
                && session.sides[which].side.steps().count() > 0
        });
        session.map(|session| session.legacy_digests()).unwrap_or_default()
    }

    /// A side whose every case is frozen or skipped is not even built.
    fn is_needed(&self, which: Which) -> bool {
        let (context, project) = (self.context, self.context.project);
        let layers = project
            .layers
            .iter()
            .filter(|layer| !layer.unselected && unmet_condition(&layer.conditions, context).is_none());
        // An earlier step may yet make a program that a case needs, so only its skips count.
        let may_run = |case: &&parity_config::scenario::Case| {
            unmet_condition(
                &parity_config::conditions::Conditions { needs: Vec::new(), ..case.conditions.clone() },
                context,
            )
            .is_none()
        };
        layers.clone().any(|layer| layer.explores() || (which == Which::Legacy && layer.measures()))
            || layers.flat_map(Layer::cases).filter(may_run).any(|case| project.starts(case, which))
    }

    fn build(&mut self, steps: &mut Steps<'_>, layer: &Layer, which: Which) -> Vec<StepReport> {
        let (context, mut reports) = (self.context, Vec::new());
        let Some(prepared) =
            self.session.as_mut().and_then(Arc::get_mut).map(|session| &mut session.sides[which])
        else {
            return reports;
        };
        let side = prepared.side;
        let mut checkout = None;
        if let Some(name) = &side.git_ref {
            reports.push(chore(steps, layer, ("checkout", which), side.line, |print| {
                let made = checkout.insert(Checkout::of(context, side, name)?);
                made.summary().iter().for_each(|line| print(line));
                prepared.move_to(made);
                Ok(())
            }));
        }
        let is_built = checkout.as_ref().is_some_and(|checkout| checkout.is_built);
        if let Some(build) = side.build.as_ref()
            && !is_built
            && checkout.is_some() == side.git_ref.is_some()
        {
            reports.push(steps.run(layer, build, &prepared.root));
        }
        if let Some(checkout) = checkout
            && reports.iter().all(|step| step.status == LayerStatus::Passed)
        {
            checkout.mark_built();
        }
        if let Some(image) = &side.image {
            reports.push(chore(steps, layer, ("image", which), side.line, |_| {
                prepared.fetch_image(context, image)
            }));
        }
        reports
    }

    fn begin(&mut self, steps: &mut Steps<'_>, layer: &Layer, which: Which) -> Vec<StepReport> {
        let Some(prepared) =
            self.session.as_mut().and_then(Arc::get_mut).map(|session| &mut session.sides[which])
        else {
            return Vec::new();
        };
        // Even a `before` that fails may have begun something.
        self.open.extend(steps.obstacle().is_none().then_some(which));
        let earlier_supervisors = steps.supervisors.len();
        let report =
            prepared.side.before.as_ref().map(|before| steps.run(layer, before, &self.context.project.root));
        self.supervisors.extend(steps.supervisors.drain(earlier_supervisors..));
        if steps.obstacle().is_none() {
            prepared.identify(self.context);
        }
        report.into_iter().collect()
    }

    fn probe(&mut self, steps: &mut Steps<'_>, layer: &Layer, which: Which) -> Vec<StepReport> {
        self.session(&steps.supervisors);
        let Some(session) = self.session.as_mut().and_then(Arc::get_mut) else { return Vec::new() };
        let side = session.sides[which].side;
        let mut reports = Vec::new();
        if let Some(probe) = &side.probe {
            reports.push(chore(steps, layer, ("probe", which), Some(probe.line), |print| {
                super::probe::probe(session, which, probe, print).map(drop)
            }));
        }
        if let Some(version) = &side.version {
            reports.push(chore(steps, layer, ("version", which), Some(version.line), |print| {
                let output = super::probe::probe(session, which, version, print)?;
                session.sides[which].learn_version(&output, version.pinned.as_deref())
            }));
        }
        reports
    }
}

/// Does something for a side as if it were a step. If it fails, nothing is shown about the rewrite.
fn chore(
    steps: &mut Steps<'_>,
    layer: &Layer,
    (name, which): (&str, Which),
    line: Option<usize>,
    work: impl FnOnce(&mut dyn FnMut(&str)) -> Result<(), String>,
) -> StepReport {
    let (context, started) = (steps.context, Instant::now());
    let unrun = StepReport {
        of_a_side: true,
        ..step::blank(context, layer, format!("{name} {}", which.key()), line)
    };
    steps.perform(unrun.clone(), |_, observe| {
        let mut output = Vec::new();
        let outcome = work(&mut |line| {
            let line = context.scrubber.text(line.as_bytes());
            observe(Event::StepOutput(&line));
            output.push(line);
        });
        let report = StepReport { duration_ms: milliseconds(started.elapsed()), ..unrun };
        match outcome {
            Ok(()) => StepReport { status: LayerStatus::Passed, ..report },
            Err(_) if context.cancel.is_set() => report.skipped(CANCELLED),
            Err(reason) => StepReport {
                status: LayerStatus::Error,
                reason: Some(reason),
                output: output.join("\n"),
                ..report
            },
        }
    })
}
