//! Runs legacy, then the candidate at the same path, and has the two captures evaluated.

use parity_config::frozen::FrozenResult;
use parity_evaluate::capture::Capture;
use parity_evaluate::{CaseContext, Outcome, behaviour, evaluate, nothing_to_compare};
use parity_report::{CaseReport, CaseStatus, Which};
use parity_selfcheck::audit::Auditor;
use parity_selfcheck::flaky;

use super::{baseline, summary, tokens};
use crate::driver::{Abort, CaseRun, Role, Worker};
use crate::steady::CaseCauses;

pub(super) fn compare(
    case_run: &CaseRun<'_>,
    worker: &mut Worker<'_>,
    report: &mut CaseReport,
) -> Result<(), Abort> {
    nothing_to_compare(case_run.case).map_or(Ok(()), Err)?;
    let frozen = baseline::stored(case_run)?;
    describe_evidence(case_run, frozen.as_ref(), report);
    let [legacy, candidate] = capture(case_run, frozen.as_ref(), worker, report)?;
    let captures = [legacy.as_ref(), candidate.as_ref()];

    let (project, cancel) = (case_run.session.context.project, case_run.session.context.cancel);
    let program_names = &case_run.program_names(frozen.as_ref().map(|frozen| &frozen.command[..]));
    let context = CaseContext { program_names, waivers: &report.waivers, ..case_run.context() };
    let mut outcome = evaluate(&context, captures);
    if !outcome.status.blocks() {
        report.fails_at_base = fails_at_base(case_run, &context, captures);
    }
    if let ([Some(legacy), Some(candidate)], CaseStatus::Diverged) = (captures, outcome.status) {
        let causes = causes(case_run, report, &mut outcome);
        report.reruns = rerun_legacy(case_run, &context, [legacy, candidate], causes, worker, &mut outcome);
    }
    if let (Some(settings), Some(candidate), false) =
        (project.self_check.audit, candidate, outcome.status.blocks())
    {
        let auditor = Auditor {
            context: &context,
            legacy: legacy.as_ref(),
            fresh_path: &|| worker.scratch().fresh_path("mutant-"),
            is_cancelled: &|| cancel.is_set(),
        };
        outcome.warnings.extend(auditor.warnings(&candidate));
        report.audit = Some(auditor.audit(candidate, &settings)?);
    }
    *report = outcome.into_report(std::mem::take(report));
    Ok(())
}

fn causes(case_run: &CaseRun<'_>, report: &CaseReport, outcome: &mut Outcome) -> CaseCauses {
    let case = CaseReport {
        input: Some(summary::input(case_run)),
        legacy: report.legacy.clone(),
        candidate: report.candidate.clone(),
        differences: std::mem::take(&mut outcome.differences),
        ..CaseReport::default()
    };
    let causes = CaseCauses::of(&case);
    outcome.differences = case.differences;
    causes
}

/// Finds out whether a case that diverged is flaky, and returns how often legacy ran for that.
fn rerun_legacy(
    case_run: &CaseRun<'_>,
    context: &CaseContext<'_>,
    captures: [&Capture; 2],
    causes: CaseCauses,
    worker: &mut Worker<'_>,
    outcome: &mut Outcome,
) -> usize {
    let run = case_run.session.context;
    if !run.options.reruns_every_case && run.steady_causes.explain(&causes) {
        return 0;
    }
    let run_legacy = || match case_run.run(Which::Legacy, worker, Role::Baseline) {
        Ok(capture) => Some(Ok(capture)),
        Err(Abort::Error(cause)) => Some(Err(cause)),
        Err(Abort::Cancelled) => None,
    };
    let noise = || run.command("noise", &[], &case_run.case.id);
    let reruns =
        flaky::check(context, captures, (run.project.self_check.reruns, &noise), run_legacy, outcome);
    run.steady_causes.learn(causes, &reruns, outcome.status);
    reruns.count
}

/// Notes what stands in for legacy, and whether the sides are real and different programs.
fn describe_evidence(case_run: &CaseRun<'_>, frozen: Option<&FrozenResult>, report: &mut CaseReport) {
    let (session, case) = (case_run.session, case_run.case);
    let is_stub = |which: Which| case.runs_on(which) && session.sides[which].side.is_synthetic;
    report.frozen_from = frozen.map(|frozen| frozen.from);
    report.legacy_changed = frozen.is_some_and(|frozen| baseline::is_outdated(session, frozen));
    report.frozen_lacks_attributes = frozen.is_some_and(|frozen| !frozen.has_attributes());
    report.may_use_legacy = case.options.allow.legacy && case.runs_on(Which::Candidate);
    let is_declared = is_stub(Which::Candidate)
        || report.may_use_legacy
        || frozen.map_or_else(|| is_stub(Which::Legacy), |frozen| frozen.synthetic);
    // One command on both sides may be a program that is compared with its own frozen past.
    let [old, new] = session.sides.each_ref().map(|it| &it.side.command);
    let is_legacy_itself =
        frozen.is_none_or(|it| it.from == Which::Legacy && !report.legacy_changed && old != new);
    let is_one_program = is_legacy_itself && session.is_one_program(case);
    report.synthetic = is_declared || is_one_program;
    // A commit that changes nothing is compared with its base as a matter of course.
    report.same_program =
        is_one_program && !is_declared && session.sides[Which::Legacy].side.git_ref.is_none();
}

/// The candidate is not started when legacy's capture cannot serve as the baseline.
fn capture(
    case_run: &CaseRun<'_>,
    frozen: Option<&FrozenResult>,
    worker: &mut Worker<'_>,
    report: &mut CaseReport,
) -> Result<[Option<Capture>; 2], Abort> {
    let mut legacy = baseline::capture(case_run, frozen, worker)?;
    report.legacy = legacy.as_ref().map(|capture| summary::side(case_run, capture));
    if let Some(defect) = legacy.as_ref().and_then(|capture| capture.defect.clone()) {
        return Err(baseline::with_advice(case_run, defect.into()));
    }
    let of_legacy = legacy.as_ref().filter(|_| report.frozen_from != Some(Which::Candidate));
    report.behaviour = of_legacy.map(|capture| format!("{:016x}", behaviour::of(capture)));
    let runs = case_run.case.runs_on(Which::Candidate);
    let mut candidate = runs.then(|| case_run.run(Which::Candidate, worker, Role::Compared)).transpose()?;
    if let (Some(legacy), Some(candidate)) = (&legacy, &mut candidate) {
        tokens::mark_changed(case_run, legacy, candidate, worker)?;
    }
    if report.frozen_lacks_attributes {
        legacy.iter_mut().chain(&mut candidate).for_each(|capture| capture.traffic.reduce_to_version_1());
    }
    report.candidate = candidate.as_ref().map(|capture| summary::side(case_run, capture));
    if let Some(Capture { traffic, .. }) = &candidate {
        report.alternatives = traffic.alternatives.len();
        report.alternative_differences = parity_evaluate::alternative_differences(traffic);
    }
    Ok([legacy, candidate])
}

/// Whether the same captures diverge under the base's rules and waivers.
fn fails_at_base(case_run: &CaseRun<'_>, context: &CaseContext<'_>, captures: [Option<&Capture>; 2]) -> bool {
    let at_base =
        case_run.session.context.base_settings.as_ref().and_then(|terms| terms.apply(case_run.case));
    at_base.is_some_and(|(case, waivers)| {
        let waivers: Vec<_> = waivers.into_iter().map(|waiver| waiver.on(context.today)).collect();
        let context = CaseContext { case: &case, waivers: &waivers, explains: false, ..*context };
        evaluate(&context, captures).status == CaseStatus::Diverged
    })
}
