//! Runs the layers in order, each a checkpoint for the next.

mod alone;
mod coverage;
mod explore;
mod help;
mod probe;
mod suite;

use std::path::Path;
use std::thread::Scope;
use std::time::Instant;

pub use alone::with_legacy;
pub use help::draft_from_help;
use parity_config::Step;
use parity_config::derived::CaseFile;
use parity_config::project::Layer;
use parity_gate::conditions::{self, UnmetCondition};
use parity_report::{CaseReport, LayerReport, LayerStatus, Sides, StepReport};

use self::suite::Suite;
use crate::case::{self, Cases};
use crate::process::Supervisor;
use crate::{CANCELLED, Context, Event, STOPPED_EARLY, milliseconds, step};

pub(crate) fn run<'s>(
    context: &'s Context<'s>,
    scope: &'s Scope<'s, '_>,
    observe: &mut dyn FnMut(Event<'_>),
) -> (Vec<LayerReport>, Vec<CaseReport>, Option<Sides>) {
    let mut run = Run {
        steps: Steps { context, observe, blocked: None, supervisors: Vec::new() },
        suite: Suite::new(context),
        cases: Cases::new(context, scope),
        case_reports: Vec::new(),
        found: None,
    };
    let layers = &context.project.layers;
    let last_with_cases = layers.iter().rposition(|layer| !layer.unselected && layer.needs_sides());
    let layers = layers
        .iter()
        .enumerate()
        .map(|(index, layer)| run.layer(layer, Some(index) >= last_with_cases))
        .collect();
    let sides = run.suite.report(&run.case_reports);
    (layers, run.case_reports, sides)
}

struct Run<'a, 's, 'e> {
    steps: Steps<'a>,
    suite: Suite<'s>,
    cases: Cases<'s, 'e>,
    case_reports: Vec<CaseReport>,
    found: Option<CaseFile>,
}

impl<'s> Run<'_, 's, '_> {
    fn layer(&mut self, layer: &'s Layer, is_last_with_cases: bool) -> LayerReport {
        let (context, started) = (self.steps.context, Instant::now());
        let unmet_condition = match self.steps.obstacle() {
            _ if layer.unselected => Some(UnmetCondition::Skipped("a filter excluded it".to_owned())),
            Some(reason) => Some(UnmetCondition::Skipped(reason)),
            None => conditions::unmet_condition(&layer.conditions, context),
        };
        let unrun = |reason: &str| {
            let steps = layer.steps.iter().map(|step| step::skipped(context, layer, step, reason));
            let search = layer.explore.map(|_| explore::unrun(context, layer).skipped(reason));
            let measuring = layer.coverage.map(|_| coverage::unrun(context, layer).skipped(reason));
            (
                steps.chain(measuring).chain(search).collect::<Vec<_>>(),
                case::all_skipped(context, layer, reason),
            )
        };
        let ((mut steps, cases), skipped) = match unmet_condition {
            Some(UnmetCondition::Skipped(reason)) => (unrun(&reason), Some(reason)),
            Some(UnmetCondition::Lacking(reason)) => {
                let (mut steps, cases) = unrun("its layer lacks something that it needs");
                let needs = step::blank(context, layer, "needs".to_owned(), layer.line);
                steps.insert(0, StepReport { status: LayerStatus::Error, reason: Some(reason), ..needs });
                ((steps, cases), None)
            }
            None => (self.contents(layer), None),
        };
        // One case that cannot be stored is no reason to leave the rest as they were.
        let is_checkpoint = !context.options.keep_going && context.project.purpose.stored_side().is_none();
        let stops = |steps: &[StepReport]| {
            is_checkpoint && parity_gate::layer::judge_layer(steps, &cases).0.stops_the_run()
        };
        let is_over = context.has_failed_enough() || self.steps.obstacle().is_some();
        if is_last_with_cases || stops(&steps) || is_over {
            steps.extend(self.suite.close(&mut self.steps, layer));
        }
        if stops(&steps) {
            self.steps.blocked = Some(parity_gate::layer::blocked_by(&layer.name));
        } else if context.has_failed_enough() {
            self.steps.blocked = Some(STOPPED_EARLY.to_owned());
        }
        self.steps.supervisors.drain(..).for_each(Supervisor::dismiss);
        (self.steps.observe)(Event::LayerFinished);
        let heading = LayerReport {
            name: layer.name.clone(),
            property: layer.property.clone(),
            needs: layer.conditions.needs.iter().map(|need| need.what.to_string()).collect(),
            duration_ms: milliseconds(started.elapsed()),
            ..LayerReport::default()
        };
        let was_begun = skipped.is_none();
        let mut report = parity_gate::layer::complete(heading, steps, &cases, skipped);
        if was_begun && !report.status.stops_the_run() && context.cancel.is_set() {
            (report.status, report.reason) = (LayerStatus::Error, Some(CANCELLED.to_owned()));
        }
        self.case_reports.extend(cases);
        report
    }

    fn contents(&mut self, layer: &'s Layer) -> (Vec<StepReport>, Vec<CaseReport>) {
        let context = self.steps.context;
        let scrub = |text: &String| context.scrubber.text(text.as_bytes());
        (self.steps.observe)(Event::LayerStarted(
            &scrub(&layer.name),
            layer.property.as_ref().map(scrub).as_deref(),
        ));
        let mut steps: Vec<_> =
            layer.steps.iter().map(|step| self.steps.run(layer, step, &context.project.root)).collect();
        if !layer.needs_sides() {
            return (steps, Vec::new());
        }
        let preparations = self.suite.open(&mut self.steps, layer);
        // A program left by an earlier build must never stand in for the one that failed.
        let unprepared = preparations.iter().find(|step| step.status != LayerStatus::Passed);
        let obstacle =
            self.steps.obstacle().or(unprepared.map(|step| format!("`{}` did not pass", step.name)));
        steps.extend(preparations);
        let cases = match &obstacle {
            Some(reason) => case::all_skipped(context, layer, reason),
            None => self.cases.run(layer, self.suite.session(&self.steps.supervisors), self.steps.observe),
        };
        if layer.measures() {
            steps.push(self.measure(layer, obstacle.as_deref()));
        }
        if layer.explores() {
            steps.push(self.search(layer, obstacle));
        }
        (steps, cases)
    }

    fn measure(&mut self, layer: &Layer, obstacle: Option<&str>) -> StepReport {
        let unrun = coverage::unrun(self.steps.context, layer);
        match self.suite.session(&self.steps.supervisors).filter(|_| obstacle.is_none()) {
            Some(session) => self.steps.perform(unrun, |_, observe| coverage::run(session, layer, observe)),
            None => unrun.skipped(obstacle.unwrap_or_default()),
        }
    }

    fn search(&mut self, layer: &Layer, obstacle: Option<String>) -> StepReport {
        let (unrun, session) =
            (explore::unrun(self.steps.context, layer), self.suite.session(&self.steps.supervisors));
        match session {
            Some(session) if obstacle.is_none() => {
                self.steps.perform(unrun, |_, observe| explore::run(session, layer, &mut self.found, observe))
            }
            _ => unrun.skipped(&obstacle.unwrap_or_default()),
        }
    }
}

/// Runs steps, shows them, and stops after one that did not pass.
struct Steps<'a> {
    context: &'a Context<'a>,
    observe: &'a mut dyn FnMut(Event<'_>),
    /// Why nothing more may run.
    blocked: Option<String>,
    /// These hold what the current layer's steps left in the background, such as a server.
    supervisors: Vec<Supervisor>,
}

impl Steps<'_> {
    fn run(&mut self, layer: &Layer, step: &Step, root: &Path) -> StepReport {
        let context = self.context;
        self.perform(step::skipped(context, layer, step, ""), |supervisors, observe| {
            step::run(context, (layer, step), root, supervisors, &mut |line| observe(Event::StepOutput(line)))
        })
    }

    /// Does `work` as a step, unless nothing more may run. `unrun` is the report for that.
    fn perform(
        &mut self,
        unrun: StepReport,
        work: impl FnOnce(&mut Vec<Supervisor>, &mut dyn FnMut(Event<'_>)) -> StepReport,
    ) -> StepReport {
        let scrubber = &self.context.scrubber;
        let report = match self.obstacle() {
            Some(reason) => unrun.skipped(&reason),
            None => {
                (self.observe)(Event::StepStarted(&scrubber.text(unrun.name.as_bytes())));
                work(&mut self.supervisors, self.observe)
            }
        };
        if report.status.stops_the_run() && !self.context.options.keep_going {
            self.blocked = Some(format!("`{}` did not pass", report.name));
        }
        (self.observe)(Event::StepFinished(&scrubber.scrub(&report)));
        report
    }

    fn obstacle(&self) -> Option<String> {
        if self.context.cancel.is_set() { Some(CANCELLED.to_owned()) } else { self.blocked.clone() }
    }
}
