//! Runs one case: to compare its sides, to freeze one, or to record one.

pub(crate) mod abandon;
mod audit;
mod compare;
mod emptiness;
mod fingerprint;
mod freeze;
mod ids;
mod misses;
mod observe;
mod other_files;
mod placeholders;
mod pool;
mod prove;
mod queue;
mod record;
mod repeat;
mod rerun;
mod sample;
mod series;
mod side_effects;
mod summary;
mod thaw;

use std::time::Instant;

use parity_gate::conditions::{self, Hindrance};
use parity_model::Which;
use parity_model::project::{Layer, Purpose};
use parity_model::report::{CaseReport, CaseStatus};
use parity_model::scenario::Case;

use crate::side::Stage;
use crate::turn::{Abort, Bench, Turn};
use crate::{CANCELLED, Context, milliseconds};

pub(crate) use pool::Cases;
pub(crate) use sample::judge_sample;

pub(crate) fn all_skipped(context: &Context<'_>, layer: &Layer, reason: &str) -> Vec<CaseReport> {
    layer.cases().map(|case| unrun(context, layer, case, CaseStatus::Skipped, reason)).collect()
}

fn unrun(context: &Context<'_>, layer: &Layer, case: &Case, status: CaseStatus, reason: &str) -> CaseReport {
    let waivers =
        context.project.waivers.of_case(&case.id).filter(|_| context.project.purpose.stored_side().is_none());
    CaseReport {
        id: case.id.clone(),
        name: case.name.clone(),
        family: case.family.clone(),
        status,
        layer: layer.name.clone(),
        description: case.description.clone(),
        reason: Some(reason.to_owned()),
        known_gap: case.known_gap.clone(),
        known_gap_upkeep: case.known_gap_upkeep.on(&context.options.today),
        only: case.only,
        recording: context.options.recordings.get(&case.id).cloned(),
        source: case.source.clone(),
        reproduce: context.reproduce(layer, Some(&case.id)),
        waivers: waivers.map(|waiver| parity_gate::case::dated(waiver, &context.options.today)).collect(),
        ..CaseReport::default()
    }
}

/// The status of a case that is not to run, and the reason.
fn hindrance(context: &Context<'_>, case: &Case) -> Option<(CaseStatus, String)> {
    let unsupported =
        Which::BOTH.into_iter().find_map(|which| Some((which, case.unsupported[which].as_ref()?)));
    match (conditions::hindrance(&case.conditions, context), unsupported) {
        _ if context.cancel.is_set() => Some((CaseStatus::Skipped, CANCELLED.to_owned())),
        (Some(Hindrance::Skipped(reason)), _) => Some((CaseStatus::Skipped, reason)),
        (_, Some((which, reason))) => {
            let status = if context.project.purpose.stored_side().is_some() {
                CaseStatus::Skipped
            } else {
                CaseStatus::Unsupported
            };
            Some((status, format!("unsupported on {which}: {}", reason.trim())))
        }
        (Some(Hindrance::Lacking(reason)), _) => Some((CaseStatus::Error, reason)),
        (None, None) => None,
    }
}

fn run(stage: &Stage<'_>, layer: &Layer, case: &Case, bench: &mut Bench<'_>) -> CaseReport {
    let started = Instant::now();
    let mut report = unrun(stage.context, layer, case, CaseStatus::Skipped, CANCELLED);
    let turn = match Turn::new(stage, case, bench) {
        Ok(turn) => turn,
        Err(reason) => return CaseReport { status: CaseStatus::Error, reason: Some(reason), ..report },
    };
    let outcome = match stage.context.project.purpose {
        Purpose::Freeze(which) => freeze::freeze(&turn, which, bench, &mut report),
        Purpose::Record(which) => record::record(&turn, which, bench, &mut report),
        Purpose::Noise(times) => repeat::repeat(&turn, times, bench, &mut report),
        Purpose::Compare | Purpose::CompareLive => prove::prove(&turn, bench, &mut report),
    };
    if let Err(Abort::Error(reason)) = outcome {
        (report.status, report.reason) = (CaseStatus::Error, Some(reason));
    }
    report.reason = report.reason.map(|reason| turn.replacements.show(reason.as_bytes()));
    if matches!(report.status, CaseStatus::Matched | CaseStatus::Covered | CaseStatus::Skipped) {
        summary::drop_excerpts(&mut report);
    } else {
        report.input = Some(summary::input(&turn));
    }
    report.duration_ms = milliseconds(started.elapsed());
    report
}
