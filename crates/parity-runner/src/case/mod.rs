//! Runs one case: to compare its sides, to freeze one, or to record one.

mod baseline;
mod causes;
mod compare;
mod fingerprint;
mod freeze;
mod layer;
mod measure;
mod noise;
mod record;
mod summary;
mod tokens;
mod trial;

use std::time::Instant;

pub(crate) use causes::SearchContext;
pub(crate) use layer::Cases;
use parity_config::project::{Layer, Purpose};
use parity_config::scenario::Case;
use parity_evaluate::capture::Capture;
use parity_evaluate::{CaseContext, flaw_of_baseline};
use parity_gate::conditions::{self, UnmetCondition};
use parity_report::{CaseReport, CaseStatus, Which};
pub(crate) use trial::trial;

use crate::driver::{Abort, CaseRun, Passes, Role, Worker};
use crate::side::Session;
use crate::{CANCELLED, Context, STOPPED_EARLY, milliseconds};

pub(crate) fn all_skipped(context: &Context<'_>, layer: &Layer, reason: &str) -> Vec<CaseReport> {
    layer.cases().map(|case| unrun(context, layer, case, CaseStatus::Skipped, reason)).collect()
}

fn unrun(context: &Context<'_>, layer: &Layer, case: &Case, status: CaseStatus, reason: &str) -> CaseReport {
    let mut waivers = Vec::new();
    if context.project.purpose.stored_side().is_none() {
        waivers.extend(context.project.waivers.of_case(&case.id).map(|it| it.on(&context.options.today)));
    }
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
        waivers,
        ..CaseReport::default()
    }
}

/// The status of a case that is not to run, and the reason.
fn why_not_run(context: &Context<'_>, case: &Case) -> Option<(CaseStatus, String)> {
    let unsupported =
        Which::BOTH.into_iter().find_map(|which| Some((which, case.unsupported[which].as_ref()?)));
    match (conditions::unmet_condition(&case.conditions, context), unsupported) {
        _ if context.cancel.is_set() => Some((CaseStatus::Skipped, CANCELLED.to_owned())),
        _ if context.has_failed_enough() => Some((CaseStatus::Skipped, STOPPED_EARLY.to_owned())),
        (Some(UnmetCondition::Skipped(reason)), _) => Some((CaseStatus::Skipped, reason)),
        (_, Some((which, reason))) => {
            let status = if context.project.purpose.stored_side().is_some() {
                CaseStatus::Skipped
            } else {
                CaseStatus::Unsupported
            };
            Some((status, format!("unsupported on {which}: {}", reason.trim())))
        }
        (Some(UnmetCondition::Lacking(reason)), _) => Some((CaseStatus::Error, reason)),
        (None, None) => None,
    }
}

/// `previous` is what the worker's latest case ran with, if that was a call.
fn run<'a>(
    session: &'a Session<'a>,
    layer: &Layer,
    case: &'a Case,
    (worker, previous): (&mut Worker<'_>, &mut Option<CaseRun<'a>>),
) -> CaseReport {
    let started = Instant::now();
    let mut report = unrun(session.context, layer, case, CaseStatus::Skipped, CANCELLED);
    let purpose = session.context.project.purpose;
    let records = if let Purpose::Record(which) = purpose { Some(which) } else { None };
    let case_run = match previous.take().filter(|previous| previous.case.shares_process_with(case)) {
        Some(previous) => Ok(CaseRun { case, ..previous }),
        None => {
            let last = || layer.cases().filter(|it| it.shares_process_with(case)).last()?.call.as_ref();
            worker.passes = case.call.as_ref().and_then(|_| last()).map(Passes::up_to);
            CaseRun::new(session, case, worker, records)
        }
    };
    let case_run = match case_run {
        Ok(case_run) => case_run,
        Err(reason) => return CaseReport { status: CaseStatus::Error, reason: Some(reason), ..report },
    };
    let outcome = match purpose {
        _ if session.context.instrumentation.is_some() => measure::measure(&case_run, worker, &mut report),
        Purpose::Freeze(which) => freeze::freeze(&case_run, which, worker, &mut report),
        Purpose::Record(which) => record::record(&case_run, which, worker, &mut report),
        Purpose::Noise(times) => noise::sample(&case_run, times, worker, &mut report),
        Purpose::Compare | Purpose::CompareLive | Purpose::Explore(_) | Purpose::Coverage => {
            compare::compare(&case_run, worker, &mut report)
        }
    };
    if let Err(Abort::Error(reason)) = outcome {
        (report.status, report.reason) = (CaseStatus::Error, Some(reason));
    }
    report.reason = report.reason.map(|reason| case_run.replacements.show(reason.as_bytes()));
    if matches!(report.status, CaseStatus::Matched | CaseStatus::Covered | CaseStatus::Skipped) {
        summary::drop_excerpts(&mut report);
    } else {
        summary::add_input(&case_run, &mut report);
    }
    parity_gate::groups::shorten(&mut report);
    report.duration_ms = milliseconds(started.elapsed());
    if let Some((call, passes)) = case.call.as_ref().zip(worker.passes.as_ref()) {
        if passes.have_failed(call) {
            report.reproduce = session.context.reproduce(layer, case.written_id().as_deref());
        }
        *previous = Some(case_run);
    }
    report
}

/// Runs one side for its result or its requests to be stored, unless that would prove nothing.
fn capture_to_store(
    case_run: &CaseRun<'_>,
    which: Which,
    worker: &mut Worker<'_>,
    report: &mut CaseReport,
) -> Result<Capture, Abort> {
    let capture = case_run.run(which, worker, Role::Baseline)?;
    *[&mut report.legacy, &mut report.candidate][which] = Some(summary::side(case_run, &capture));
    let program_names = &case_run.program_names(None);
    // No fault is laid while a case is recorded, so what it expects of one cannot hold yet.
    let mut case = case_run.case.clone();
    if !case.options.faults.is_empty() && case_run.is_recording() {
        case.runs.iter_mut().for_each(|run| run.expect = Default::default());
    }
    let flaw = flaw_of_baseline(&CaseContext { case: &case, program_names, ..case_run.context() }, &capture);
    flaw.map_or(Ok(capture), |flaw| Err(flaw.into()))
}
