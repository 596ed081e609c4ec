//! Decides the status of a step and of a layer.

use parity_config::Step;
use parity_config::scenario::Ending;
use parity_report::{
    CaseReport, CaseStatus, CaseTally, LayerReport, LayerStatus, StepReport, TestCounts, count,
};

use crate::toolchain::{self, Place};

/// A status, and why it is not `passed`.
pub type Judgement = (LayerStatus, Option<String>);

/// `ending` is absent for a step that only reads reports. `forbidden` are the tracked files that
/// its `no_files` matches, and `flaw` is what is wrong with its reports.
pub fn judge_step(
    step: &Step,
    (ending, output): (Option<&Ending>, &str),
    place: Place<'_>,
    tests: TestCounts,
    forbidden: &[String],
    flaw: Option<String>,
) -> Judgement {
    let error = |reason: String| (LayerStatus::Error, Some(reason));
    // A program that does not build has not been shown to differ.
    let failed =
        |reason: String| if step.is_of_a_side { error(reason) } else { (LayerStatus::Failed, Some(reason)) };
    match (ending, flaw) {
        _ if tests.failed > 0 => failed(format!("{} failed", count(tests.failed, "test"))),
        (Some(Ending::TimedOut), _) => error(format!("it ran past its timeout of {:?}", step.timeout)),
        (Some(Ending::Exited(126)), _) => {
            error("a command could not be run; check its executable bit".to_owned())
        }
        (Some(Ending::Exited(code)), _) if *code != 0 => match toolchain::of_step(step, place, *code, output)
        {
            Some(lack) if *code == 127 => error(lack),
            Some(lack) => failed(format!("it exited {code}, and its output says that {lack}")),
            None => failed(format!("it exited {code}")),
        },
        (Some(Ending::Signalled(name)), _) => failed(format!("it was ended by signal {name}")),
        _ if !forbidden.is_empty() => failed(format!(
            "git tracks {} that `no_files` forbids, such as `{}`",
            count(forbidden.len(), "file"),
            forbidden[0]
        )),
        (_, Some(flaw)) => error(flaw),
        _ if !step.reports.is_empty() && tests.passed == 0 => {
            error("every test in its report was skipped".to_owned())
        }
        _ => (LayerStatus::Passed, None),
    }
}

/// Fills in a layer that has only its name, its property and its time. `skipped` is why it did not run.
pub fn complete(
    heading: LayerReport,
    steps: Vec<StepReport>,
    cases: &[CaseReport],
    skipped: Option<String>,
) -> LayerReport {
    let (status, reason) = match judge_layer(&steps, cases) {
        (LayerStatus::Passed, _) if skipped.is_some() => (LayerStatus::Skipped, skipped),
        judgement => judgement,
    };
    let tests = TestCounts::of(steps.iter().flat_map(|step| &step.tests));
    LayerReport {
        status,
        reason,
        tests,
        cases: (!cases.is_empty()).then(|| CaseTally::of(cases)),
        steps,
        ..heading
    }
}

/// The reason given for all that comes after a layer which did not pass.
pub fn blocked_by(layer: &str) -> String {
    format!("the layer `{layer}` did not pass")
}

/// What is proven bad wins over what is not proven.
pub fn judge_layer(steps: &[StepReport], cases: &[CaseReport]) -> Judgement {
    let tally = CaseTally::of(cases);
    let step = |status| {
        let step = steps.iter().find(|step| step.status == status)?;
        Some(format!("`{}`: {}", step.name, step.reason.as_deref().unwrap_or(status.as_str())))
    };
    let some = |number: usize, noun, rest| (number > 0).then(|| format!("{} {rest}", count(number, noun)));
    let failure = step(LayerStatus::Failed)
        .or_else(|| some(tally.diverged, "case", "diverged"))
        .or_else(|| {
            some(cases.iter().filter(|case| has_stale_gap(case)).count(), "known gap", "must be removed")
        })
        .or_else(|| {
            some(
                cases.iter().flat_map(|case| &case.waivers).filter(|waiver| waiver.status.fails()).count(),
                "waiver",
                "must be renewed or removed",
            )
        });
    if failure.is_some() {
        return (LayerStatus::Failed, failure);
    }
    let error = step(LayerStatus::Error).or_else(|| some(tally.unproven, "case", "could not be proven"));
    let nothing_ran = !cases.is_empty()
        && tally.skipped == cases.len()
        && steps.iter().all(|step| step.of_a_side || step.status == LayerStatus::Skipped);
    match error {
        Some(_) => (LayerStatus::Error, error),
        None if nothing_ran => (LayerStatus::Skipped, cases[0].reason.clone()),
        None => (LayerStatus::Passed, None),
    }
}

/// A mark that outlives its gap would excuse the next real difference.
pub(crate) fn has_stale_gap(case: &CaseReport) -> bool {
    case.status == CaseStatus::Matched && case.known_gap.is_some()
}
