//! Runs the layers in order, each a checkpoint for the next.

use std::io;
use std::time::Instant;

use parity_model::Step;
use parity_model::project::{Layer, Project};
use parity_model::report::{CaseReport, CaseTally, LayerReport, LayerStatus, Report, StepReport, TestCounts};

use crate::case::{self, Cases};
use crate::environment::Environment;
use crate::process::{self, Warden};
use crate::secrets::Scrubber;
use crate::{CANCELLED, Cancel, Context, Event, Options, milliseconds, program_names, step};

/// Runs the project. The caller adds what only it knows to the report: the commit and the time.
///
/// The calling program must hand control to [`crate::serve_as_warden`] when it is started with
/// [`crate::WARDEN_ARGUMENT`].
pub fn run(
    project: &Project,
    options: &Options,
    cancel: &Cancel,
    observe: &mut dyn FnMut(Event<'_>),
) -> io::Result<Report> {
    let _orphanage = process::adopt_orphans()?;
    let environment = Environment::of_this_process();
    let scrubber = Scrubber::new(project, &environment);
    let context = Context {
        project,
        options,
        cancel,
        environment,
        scrubber,
        program_names: program_names::rewrites(project),
    };
    let mut run = Run {
        context: &context,
        observe,
        cases: Cases::new(&context),
        blocked: None,
        builds: None,
        wardens: Vec::new(),
    };
    let mut cases = Vec::new();
    let layers = project.layers.iter().map(|layer| run.layer(layer, &mut cases)).collect();
    let report = parity_gate::conclude(project, layers, cases, cancel.is_set());
    Ok(context.scrubber.scrub_owned(report))
}

struct Run<'a> {
    context: &'a Context<'a>,
    observe: &'a mut dyn FnMut(Event<'_>),
    cases: Cases<'a>,
    /// Why nothing more may run.
    blocked: Option<String>,
    /// The sides' builds, once they have run.
    builds: Option<Vec<StepReport>>,
    /// These hold what the current layer's steps left in the background, such as a server.
    wardens: Vec<Warden>,
}

impl Run<'_> {
    fn layer(&mut self, layer: &Layer, all_cases: &mut Vec<CaseReport>) -> LayerReport {
        let started = Instant::now();
        let skipped =
            if layer.unselected { Some("a filter left it out".to_owned()) } else { self.obstacle() };
        let (steps, cases) = match &skipped {
            Some(reason) => (
                layer.steps.iter().map(|step| step::skipped(self.context, layer, step, reason)).collect(),
                case::all_skipped(self.context, layer, reason),
            ),
            None => self.contents(layer),
        };
        let (status, reason) = match parity_gate::layer::judge_layer(&steps, &cases) {
            _ if skipped.is_some() => (LayerStatus::Skipped, skipped),
            (LayerStatus::Passed, _) if self.context.cancel.is_set() => {
                (LayerStatus::Error, Some(CANCELLED.to_owned()))
            }
            judgement => judgement,
        };
        if status.stops_the_run() && !self.context.options.keep_going {
            self.blocked = Some(format!("the layer `{}` did not pass", layer.name));
        }
        let report = LayerReport {
            name: layer.name.clone(),
            status,
            property: layer.property.clone(),
            reason,
            duration_ms: milliseconds(started.elapsed()),
            tests: TestCounts::of(steps.iter().flat_map(|step| &step.tests)),
            cases: (!layer.tiers.is_empty()).then(|| CaseTally::of(&cases)),
            steps,
        };
        all_cases.extend(cases);
        report
    }

    fn contents(&mut self, layer: &Layer) -> (Vec<StepReport>, Vec<CaseReport>) {
        let scrub = |text: &String| self.context.scrubber.text(text.as_bytes());
        (self.observe)(Event::LayerStarted(
            &scrub(&layer.name),
            layer.property.as_ref().map(scrub).as_deref(),
        ));
        let mut steps: Vec<_> = layer.steps.iter().map(|step| self.step(layer, step)).collect();
        let cases = match &self.context.project.sides {
            Some(sides) if !layer.tiers.is_empty() => {
                let builds = self.build(layer, [&sides.legacy.build, &sides.candidate.build]);
                // A program left by an earlier build must never stand in for the one that failed.
                let unbuilt = builds.iter().find(|build| build.status != LayerStatus::Passed);
                let obstacle =
                    self.obstacle().or(unbuilt.map(|build| format!("`{}` did not pass", build.name)));
                steps.extend(builds);
                match obstacle {
                    Some(reason) => case::all_skipped(self.context, layer, &reason),
                    None => self.cases.run(layer, sides, self.observe),
                }
            }
            _ => Vec::new(),
        };
        self.wardens.drain(..).for_each(Warden::dismiss);
        (self.observe)(Event::LayerFinished);
        (steps, cases)
    }

    /// Builds the sides the first time. Later layers get only the builds that did not pass.
    fn build(&mut self, layer: &Layer, builds: [&Option<Step>; 2]) -> Vec<StepReport> {
        if let Some(earlier) = &self.builds {
            return earlier.iter().filter(|build| build.status != LayerStatus::Passed).cloned().collect();
        }
        let reports = builds.into_iter().flatten().map(|build| self.step(layer, build)).collect();
        self.builds.insert(reports).clone()
    }

    fn step(&mut self, layer: &Layer, step: &Step) -> StepReport {
        let scrubber = &self.context.scrubber;
        let report = match self.obstacle() {
            Some(reason) => step::skipped(self.context, layer, step, &reason),
            None => {
                (self.observe)(Event::StepStarted(&scrubber.text(step.name.as_bytes())));
                let mut print = |line: &str| (self.observe)(Event::StepOutput(line));
                step::run(self.context, layer, step, &mut self.wardens, &mut print)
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
