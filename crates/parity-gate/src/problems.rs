//! Every reason, but the inventory's, why a run does not pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use parity_config::rules::WrittenRule;
use parity_report::{
    CaseReport, CaseStatus, LayerReport, LayerStatus, Problem, RuleReport, Subject, Verdict, WaiverReport,
    WaiverStatus,
};

use crate::layer::has_stale_gap;
use crate::{RunPlan, empty_proof, groups};

pub(crate) fn all(
    plan: &RunPlan,
    layers: &[LayerReport],
    cases: &[CaseReport],
    cancelled: bool,
) -> Vec<Problem> {
    let of_the_run =
        cancelled.then_some("the run was cancelled").into_iter().chain(plan.gaps.iter().map(String::as_str));
    let mut problems: Vec<_> = of_the_run.map(run_problem).collect();
    problems.extend(layers.iter().flat_map(step_problems));
    for case in cases {
        problems.extend(case_problem(case));
        for waiver in case.waivers.iter().filter(|waiver| waiver.status.fails()) {
            let has_changed = case.blocking().filter(|it| !it.waived).any(|it| match &waiver.cause {
                Some(cause) => groups::cause_of(case, it).id == *cause,
                None => (&it.target, &it.path) == (&waiver.target, &waiver.path),
            });
            let why_stale = if has_changed {
                "its difference has changed; fix the difference or accept it again, or else"
            } else {
                "its difference is gone;"
            };
            problems.extend(waiver_problem(waiver, why_stale));
        }
    }
    problems.extend(
        plan.orphaned_waivers.iter().filter_map(|waiver| waiver_problem(waiver, "there is no such case;")),
    );
    problems.extend(plan.rules.values().filter_map(rule_problem));
    if !cancelled && plan.gaps.is_empty() {
        problems.extend(empty_proof::reason(plan, layers, cases).as_deref().map(run_problem));
    }
    problems
}

fn step_problems(layer: &LayerReport) -> impl Iterator<Item = Problem> {
    layer.steps.iter().filter(|step| step.status.stops_the_run()).map(|step| Problem {
        verdict: if step.status == LayerStatus::Failed { Verdict::Fail } else { Verdict::Unproven },
        about: Subject::Layer,
        name: layer.name.clone(),
        message: format!("`{}`: {}", step.name, step.reason.as_deref().unwrap_or_default()),
        source: step.source.clone(),
    })
}

fn case_problem(case: &CaseReport) -> Option<Problem> {
    let (verdict, message) = match case.status {
        _ if has_stale_gap(case) => {
            (Verdict::Fail, "the two sides now match; remove its `known_gap`".to_owned())
        }
        CaseStatus::Diverged => {
            (Verdict::Fail, case.reason.clone().unwrap_or_else(|| differing_targets(case)))
        }
        status if status.is_unproven() => (Verdict::Unproven, case.reason.clone().unwrap_or_default()),
        _ => return None,
    };
    Some(Problem {
        verdict,
        about: Subject::Case,
        name: case.id.clone(),
        message,
        source: Some(case.source.clone()),
    })
}

fn differing_targets(case: &CaseReport) -> String {
    const NAMED: usize = 4;
    let is_alone = |first: &&_| case.only.is_some() || parity_report::Difference::is_unmet_assertion(first);
    if let Some(note) =
        case.blocking().find(|it| !it.waived).filter(is_alone).and_then(|first| first.note.clone())
    {
        return note;
    }
    let mut targets: Vec<_> =
        case.blocking().filter(|it| !it.waived).map(|it| format!("`{}`", it.target)).collect();
    targets.dedup();
    let more = if targets.len() > NAMED { " and more" } else { "" };
    targets.truncate(NAMED);
    format!("the two sides differ in {}{more}", targets.join(", "))
}

fn waiver_problem(waiver: &WaiverReport, why_stale: &str) -> Option<Problem> {
    let about = match (&waiver.title, waiver.differences()) {
        (Some(title), 1) => format!("its waiver ({title})"),
        (Some(title), count) => format!("its waiver for {count} differences ({title})"),
        (None, _) if waiver.target.is_empty() => "its waiver".to_owned(),
        (None, _) => format!("its waiver for `{}`", waiver.target),
    };
    let message = match waiver.status {
        WaiverStatus::Expired => format!(
            "{about} expired on {}; fix the difference, or renew it with `parity accept --reason TEXT \
             --expires DATE`",
            waiver.expires.as_deref().unwrap_or_default()
        ),
        WaiverStatus::Stale => {
            format!("{about} no longer applies, because {why_stale} remove it with `parity accept --prune`")
        }
        WaiverStatus::Applied | WaiverStatus::Unchecked => return None,
    };
    Some(Problem {
        verdict: Verdict::Fail,
        about: Subject::Case,
        name: waiver.case.clone(),
        message,
        source: Some(waiver.source.clone()),
    })
}

/// The problem of each rule that has expired by `today`, for what applies rules outside a run.
pub fn expired_rules<'a>(rules: impl Iterator<Item = &'a Arc<WrittenRule>>, today: &str) -> Vec<Problem> {
    let distinct: BTreeMap<_, _> = rules.map(|rule| (rule.id, rule)).collect();
    distinct.into_values().filter_map(|rule| rule_problem(&rule.report().on(today))).collect()
}

/// An expired rule still applies, so that the report shows what it hides.
fn rule_problem(rule: &RuleReport) -> Option<Problem> {
    let day = rule.upkeep.expired_on()?;
    let message =
        format!("the rule `{}` expired on {day}; remove it, or give `expires` a later date", rule.rule);
    Some(Problem { verdict: Verdict::Fail, source: rule.source.clone(), ..run_problem(&message) })
}

fn run_problem(message: &str) -> Problem {
    Problem {
        verdict: Verdict::Unproven,
        about: Subject::Run,
        name: String::new(),
        message: message.to_owned(),
        source: None,
    }
}
