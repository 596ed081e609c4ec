//! The gates on what steps reported, or were measured at.

use std::time::Duration;

use parity_config::cutover::{Limit, MutationGate, SoakGate};
use parity_report::{Figure, LayerStatus, StepReport, amount, count, percent};

use super::evidence::Admitted;
use super::{Assessment, or_switch_off};

/// A step that has a figure, on one platform.
struct Source<'a> {
    platform: &'a str,
    layer: &'a str,
    step: &'a StepReport,
}

impl<'a> Source<'a> {
    fn all(admitted: &Admitted<'a>, figure: &str) -> Vec<Self> {
        let layers = admitted
            .reports
            .iter()
            .flat_map(|(platform, report)| report.layers.iter().map(move |layer| (*platform, layer)));
        let steps = layers.flat_map(|(platform, layer)| {
            layer.steps.iter().map(move |step| Self { platform, layer: &layer.name, step })
        });
        steps.filter(|source| source.values(figure).next().is_some()).collect()
    }

    fn values(&self, figure: &str) -> impl Iterator<Item = f64> {
        self.step.figures.iter().filter(move |it| it.name == figure).map(|it| it.value)
    }

    /// Its name for people. What it gave counts only if it came to its end, and passed.
    fn vouch(&self, assessment: &mut Assessment) -> String {
        let name = format!("on `{}`, `{}`", self.platform, self.step.name);
        if self.step.status != LayerStatus::Passed {
            let reason = self.step.reason.as_deref().unwrap_or_default();
            assessment.block(format!("{name} did not complete: {reason}"), "fix it, and run again");
        }
        name
    }
}

pub(super) fn mutation(gate: &MutationGate, admitted: &Admitted<'_>) -> Assessment {
    let mut assessment =
        admitted.assessment(format!("At least {} of the mutants are killed", percent(gate.min)));
    // A figure over 1 is a percentage that has lost its sign.
    let limit = Limit { figure: gate.figure.clone(), min: Some(gate.min), max: Some(1.0) };
    judge(&limit, admitted, ("mutation", "add tests that kill the mutants which survived"), &mut assessment);
    assessment
}

pub(super) fn within_limits(limits: &[Limit], admitted: &Admitted<'_>) -> Assessment {
    let mut assessment = admitted.assessment("The project's own figures meet their limits");
    for limit in limits {
        judge(limit, admitted, ("figures", "bring it within its limit, and run again"), &mut assessment);
    }
    assessment
}

/// Some step must report it, and every value must meet the limit.
fn judge(limit: &Limit, admitted: &Admitted<'_>, (gate, remedy): (&str, &str), assessment: &mut Assessment) {
    let (figure, sources) = (&limit.figure, Source::all(admitted, &limit.figure));
    if sources.is_empty() && !admitted.reports.is_empty() {
        let remedy = format!("have a step with `figures: {figure}` print it, in a full run");
        assessment.block(format!("no report has the figure `{figure}`"), or_switch_off(&remedy, gate));
    }
    for source in sources {
        let name = source.vouch(assessment);
        for value in source.values(figure) {
            let finding = format!("{name} gave a `{figure}` of {}", amount(figure, value));
            let under = limit.min.filter(|min| value < *min).map(|min| ("under", min));
            match under.or(limit.max.filter(|max| value > *max).map(|max| ("over", max))) {
                Some((side, end)) => {
                    assessment.block(format!("{finding}, {side} {}", amount(figure, end)), remedy)
                }
                None => assessment.find(finding),
            }
        }
    }
}

pub(super) fn soak(gate: &SoakGate, admitted: &Admitted<'_>) -> Assessment {
    let megabytes = |bytes| amount(Figure::MEMORY_GROWTH, bytes);
    let limit = megabytes(gate.max_growth as f64);
    let length = gate.duration.map(|least| format!(" of {}", humantime::format_duration(least)));
    let mut assessment = admitted.assessment(format!(
        "A soak{} completes with under {limit} of growth and nothing left running",
        length.unwrap_or_default()
    ));
    let mut sources = Source::all(admitted, Figure::MEMORY_GROWTH);
    sources.retain(|it| gate.step.as_ref().is_none_or(|name| [it.layer, &it.step.name].contains(&&**name)));
    if sources.is_empty() && !admitted.reports.is_empty() {
        let named = gate.step.as_ref().map(|name| format!(" named `{name}`")).unwrap_or_default();
        let remedy = or_switch_off("give the soak's step `measure: true`, and have it run", "soak");
        assessment.block(format!("no report has a measured step{named}"), remedy);
    }
    for source in sources {
        let name = source.vouch(&mut assessment);
        let [growth, left] = [Figure::MEMORY_GROWTH, Figure::LEFT_RUNNING]
            .map(|figure| source.values(figure).fold(0.0, f64::max));
        let took = Duration::from_millis(source.step.duration_ms);
        let finding =
            format!("{name} grew by {} in {}", megabytes(growth), amount("seconds", took.as_secs_f64()));
        if growth < gate.max_growth as f64 {
            assessment.find(finding);
        } else {
            assessment.block(format!("{finding}, which is not under {limit}"), "fix the leak, and run again");
        }
        if left > 0.0 {
            let cause = format!("{name} left {} running", count(left as usize, "program"));
            assessment.block(cause, "have it stop all that it starts, and run again");
        }
        if let Some(least) = gate.duration.filter(|least| took < *least) {
            let remedy = format!("let it run for {}", humantime::format_duration(least));
            assessment.block(format!("{name} was too short"), remedy);
        }
    }
    assessment
}
