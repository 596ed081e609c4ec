//! Joins what each shard says of the layers. Every shard runs every step, and the worst result counts.

use parity_report::{CaseReport, LayerReport, LayerStatus, Report, StepReport};

use crate::{coverage, exploration, layer};

/// A shard cannot know that a layer failed in another, so the checkpoints are applied again here.
pub(super) fn join(shards: &[&Report], cases: &mut [CaseReport], keep_going: bool) -> Vec<LayerReport> {
    let mut joined: Vec<LayerReport> = Vec::new();
    let mut blocked: Option<String> = None;
    for (index, first) in shards[0].layers.iter().enumerate() {
        let parts: Vec<_> = shards.iter().filter_map(|shard| shard.layers.get(index)).collect();
        let mut steps = join_steps(&parts);
        // The sides are prepared once, but each shard does so in its own first layer with cases.
        let was_done = |step: &StepReport| {
            joined.iter().flat_map(|layer| &layer.steps).any(|done| done.of_a_side && done.name == step.name)
        };
        steps.retain(|step| !(step.of_a_side && step.status == LayerStatus::Passed && was_done(step)));
        let mut own: Vec<&mut CaseReport> =
            cases.iter_mut().filter(|case| case.layer == first.name).collect();
        let mut skipped = blocked.clone();
        if let Some(reason) = &blocked {
            steps.retain(|step| !step.of_a_side || step.status.stops_the_run());
            steps.iter_mut().filter(|step| !step.of_a_side).for_each(|step| *step = step.skipped(reason));
            own.iter_mut().for_each(|case| **case = case.skipped(reason));
        } else if parts.iter().all(|part| part.status == LayerStatus::Skipped) {
            skipped =
                parts.iter().max_by_key(|part| part.cases.is_some()).and_then(|part| part.reason.clone());
        }
        let own: Vec<CaseReport> = own.into_iter().map(|case| case.clone()).collect();
        let heading = LayerReport {
            name: first.name.clone(),
            property: first.property.clone(),
            needs: first.needs.clone(),
            duration_ms: parts.iter().map(|part| part.duration_ms).max().unwrap_or_default(),
            ..LayerReport::default()
        };
        let mut report = layer::complete(heading, steps, &own, skipped);
        // Likewise each runs `after` in its own last such layer.
        if keep_going || !report.status.stops_the_run() {
            let later = || {
                shards
                    .iter()
                    .flat_map(|shard| shard.layers.iter().skip(index + 1))
                    .flat_map(|layer| &layer.steps)
            };
            let comes_again = |step: &StepReport| {
                step.is_after() && later().any(|other| other.is_after() && other.name == step.name)
            };
            report.steps.retain(|step| step.status != LayerStatus::Passed || !comes_again(step));
        }
        if report.status.stops_the_run() && !keep_going {
            blocked.get_or_insert_with(|| layer::blocked_by(&report.name));
        }
        joined.push(report);
    }
    joined
}

fn join_steps(parts: &[&LayerReport]) -> Vec<StepReport> {
    const BEST_FIRST: [LayerStatus; 4] =
        [LayerStatus::Skipped, LayerStatus::Passed, LayerStatus::Error, LayerStatus::Failed];
    let badness = |step: &StepReport| BEST_FIRST.iter().position(|status| *status == step.status);
    let mut joined: Vec<StepReport> = Vec::new();
    for part in parts {
        // Steps may share a name and a line, so each is paired with one that is not yet taken.
        let mut is_taken = vec![false; joined.len()];
        for step in &part.steps {
            let twin = (0..is_taken.len()).find(|at| {
                !is_taken[*at] && (&joined[*at].name, &joined[*at].source) == (&step.name, &step.source)
            });
            match twin {
                Some(at) if joined[at].code_coverage.is_some() || step.code_coverage.is_some() => {
                    is_taken[at] = true;
                    coverage::join_steps(&mut joined[at], step);
                }
                Some(at) => {
                    is_taken[at] = true;
                    let mut search = joined[at].exploration.take();
                    if let Some((all, more)) = search.as_mut().zip(step.exploration.as_ref()) {
                        exploration::join(all, more);
                    }
                    if badness(step) > badness(&joined[at]) {
                        joined[at] = step.clone();
                    }
                    joined[at].exploration = search.or_else(|| step.exploration.clone());
                    if let Some(all) = &joined[at].exploration {
                        (joined[at].status, joined[at].reason) = exploration::judge(all);
                    }
                    let figures = &mut joined[at].figures;
                    for figure in &step.figures {
                        figures.extend((!figures.contains(figure)).then(|| figure.clone()));
                    }
                }
                None => joined.push(step.clone()),
            }
        }
    }
    joined
}
