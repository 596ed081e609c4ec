//! Decides the status of a step and of a layer.

use parity_model::report::{CaseReport, CaseStatus, CaseTally, LayerStatus, StepReport, TestCounts};
use parity_model::scenario::Ending;
use parity_model::{Step, count};

/// A status, and why it is not `passed`.
pub type Judgement = (LayerStatus, Option<String>);

/// `ending` is absent for a step that only reads reports. `flaw` is what is wrong with its reports.
pub fn judge_step(
    step: &Step,
    ending: Option<&Ending>,
    tests: TestCounts,
    flaw: Option<String>,
) -> Judgement {
    let error = |reason: String| (LayerStatus::Error, Some(reason));
    // A program that does not build has not been shown to differ.
    let failed =
        |reason: String| if step.is_build { error(reason) } else { (LayerStatus::Failed, Some(reason)) };
    match (ending, flaw) {
        _ if tests.failed > 0 => failed(format!("{} failed", count(tests.failed, "test"))),
        (Some(Ending::TimedOut), _) => error(format!("it ran past its timeout of {:?}", step.timeout)),
        (Some(Ending::Exited(127)), _) => error(match &step.image {
            Some(image) => format!("a command was not found in `{image}`; name an `image:` that has it"),
            None => {
                "a command was not found; install it, give the step an `image:` that has it, or, since the \
                     action's container cannot see the runner's toolchains, use `mode: install`"
                    .to_owned()
            }
        }),
        (Some(Ending::Exited(126)), _) => {
            error("a command could not be run; check its executable bit".to_owned())
        }
        (Some(Ending::Exited(code)), _) if *code != 0 => failed(format!("it exited {code}")),
        (Some(Ending::Signalled(name)), _) => failed(format!("it was ended by signal {name}")),
        (_, Some(flaw)) => error(flaw),
        _ if !step.reports.is_empty() && tests.passed == 0 => {
            error("every test in its report was skipped".to_owned())
        }
        _ => (LayerStatus::Passed, None),
    }
}

/// What is proven bad wins over what is not proven.
pub fn judge_layer(steps: &[StepReport], cases: &[CaseReport]) -> Judgement {
    let tally = CaseTally::of(cases);
    let step = |status| {
        let step = steps.iter().find(|step| step.status == status)?;
        Some(format!("`{}`: {}", step.name, step.reason.as_deref().unwrap_or(status.as_str())))
    };
    let some = |number: usize, noun, rest| (number > 0).then(|| format!("{} {rest}", count(number, noun)));
    let failure =
        step(LayerStatus::Failed).or_else(|| some(tally.diverged, "case", "diverged")).or_else(|| {
            some(cases.iter().filter(|case| has_stale_gap(case)).count(), "known gap", "must be removed")
        });
    if failure.is_some() {
        return (LayerStatus::Failed, failure);
    }
    let error = step(LayerStatus::Error).or_else(|| some(tally.unproven, "case", "could not be proven"));
    (if error.is_some() { LayerStatus::Error } else { LayerStatus::Passed }, error)
}

/// A mark that outlives its gap would excuse the next real difference.
pub(crate) fn has_stale_gap(case: &CaseReport) -> bool {
    case.status == CaseStatus::Matched && case.known_gap.is_some()
}
