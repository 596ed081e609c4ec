//! Judges the inventory as it is now by reports that are already there. Nothing is run.

use std::collections::HashSet;
use std::io;

use parity_config::Step;
use parity_config::project::{Layer, Project};
use parity_gate::RunPlan;
use parity_gate::conditions::{UnmetCondition, unmet_condition};
use parity_report::{LayerReport, Report};

use crate::{Cancel, Context, Options, step};

/// `files` are test reports. With none and no `earlier` run, those that the config's steps name are read.
pub fn judge_saved_reports(
    project: &Project,
    earlier: Option<Report>,
    files: Vec<String>,
) -> io::Result<Report> {
    let (options, cancel) = (Options::default(), Cancel::default());
    let context = Context::new(project, &options, &cancel);
    let reads_the_config = earlier.is_none() && files.is_empty();
    let Report { mut layers, mut cases, sides, .. } = earlier.unwrap_or_default();
    let given = Layer {
        name: "saved reports".to_owned(),
        steps: vec![Step { name: files.join(", "), reports: files, ..Step::default() }],
        ..Layer::default()
    };
    let sources = if reads_the_config { &project.layers } else { std::slice::from_ref(&given) };
    layers.extend(sources.iter().filter_map(|layer| saved_reports(&context, layer)));
    // A case that has since been deleted proves nothing any more.
    let defined: HashSet<_> = project.cases().map(|case| &case.id).collect();
    cases.retain(|case| defined.contains(&case.id));
    let saved: HashSet<_> = cases.iter().map(|case| &case.id).collect();
    let plan = RunPlan::of(project, sides, true, &context)
        .lacking(project.cases().filter(|case| !saved.contains(&case.id)));
    context.scrubber.scrub_owned(parity_gate::conclude(plan, layers, cases, false))
}

/// `None` for a layer that names no report.
fn saved_reports(context: &Context<'_>, layer: &Layer) -> Option<LayerReport> {
    let skipped = match unmet_condition(&layer.conditions, context) {
        Some(UnmetCondition::Skipped(reason)) => Some(reason),
        _ => None,
    };
    let read = |written: &Step| {
        let reading = Step { run: None, no_files: Vec::new(), figures: Vec::new(), ..written.clone() };
        match &skipped {
            Some(reason) => step::skipped(context, layer, &reading, reason),
            None => {
                step::run(context, (layer, &reading), &context.project.root, &mut Vec::new(), &mut |_| ())
            }
        }
    };
    let steps: Vec<_> = layer.steps.iter().filter(|step| !step.reports.is_empty()).map(read).collect();
    let heading = LayerReport { name: layer.name.clone(), ..LayerReport::default() };
    (!steps.is_empty()).then(|| parity_gate::layer::complete(heading, steps, &[], skipped))
}
