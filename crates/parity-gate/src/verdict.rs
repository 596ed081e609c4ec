//! Makes the report. This is the only place where a verdict is worked out.

use std::collections::{BTreeMap, HashMap};

use parity_model::project::Project;
use parity_model::report::{
    self, CaseReport, CaseStatus, CaseTally, LayerReport, LayerStatus, Problem, Report, RuleReport,
    SideReport, Sides, Subject, Tier, Verdict,
};
use parity_model::scenario::Ending;

use crate::inventory::{self, Reach};
use crate::layer::has_stale_gap;
use crate::lookup::Index;

/// `layers` has one report for each of the project's layers, and `cases` one for each of its cases.
pub fn conclude(
    project: &Project,
    layers: Vec<LayerReport>,
    cases: Vec<CaseReport>,
    cancelled: bool,
) -> Report {
    let partial = project.partial || cancelled;
    let mut problems: Vec<_> =
        layers.iter().flat_map(step_problems).chain(cases.iter().filter_map(case_problem)).collect();
    if cancelled {
        problems.insert(0, run_problem("the run was cancelled"));
    } else {
        problems.extend(empty_proof(project, &layers, &cases).map(run_problem));
    }
    let inventory = project.inventory.as_ref().map(|inventory| {
        let reach = Reach { partial, reports_unread: reports_unread(project, &layers) };
        let (report, objections) =
            inventory::judge(inventory, &mut Index::new(&layers, &cases, &project.unselected), reach);
        problems.extend(objections);
        report
    });
    let verdict = if !cancelled && problems.iter().any(|problem| problem.verdict == Verdict::Fail) {
        Verdict::Fail
    } else if problems.is_empty() {
        Verdict::Pass
    } else {
        Verdict::Unproven
    };
    problems.sort_by_key(|problem| problem.verdict != verdict);
    Report {
        format: report::FORMAT,
        verdict,
        definition_sha256: project.definition_sha256.clone(),
        partial,
        cancelled,
        sides: project.sides.as_ref().map(|sides| Sides {
            legacy: SideReport { command: sides.legacy.command.clone() },
            candidate: SideReport { command: sides.candidate.command.clone() },
        }),
        problems,
        warnings: project
            .warnings
            .iter()
            .cloned()
            .chain(cases.iter().filter_map(leftover_warning))
            .chain(cases.iter().filter_map(review_warning))
            .collect(),
        parity_rate: CaseTally::of(&cases).parity_rate(),
        tiers: tiers(project, &cases),
        rules: rules(project, &cases),
        layers,
        cases,
        inventory,
        ..Report::default()
    }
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
    if let Some(note) = case
        .differences
        .first()
        .filter(|first| first.is_unmet_assertion())
        .and_then(|first| first.note.clone())
    {
        return note;
    }
    let mut targets: Vec<_> =
        case.differences.iter().filter(|it| !it.review).map(|it| format!("`{}`", it.target)).collect();
    targets.dedup();
    let more = if targets.len() > NAMED { " and more" } else { "" };
    targets.truncate(NAMED);
    format!("the two sides differ in {}{more}", targets.join(", "))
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

/// Why the run shows nothing, even if nothing in it went wrong.
fn empty_proof(project: &Project, layers: &[LayerReport], cases: &[CaseReport]) -> Option<&'static str> {
    let tally = CaseTally::of(cases);
    let went_wrong = layers.iter().any(|layer| layer.status.stops_the_run());
    let legacy_endings = || cases.iter().filter_map(|case| Some(case.legacy.as_ref()?.ended.as_str()));
    let expects_failure = project
        .cases()
        .any(|case| case.expect.legacy.ending.as_ref().is_some_and(|e| *e != Ending::Exited(0)));
    if went_wrong {
        None
    } else if !layers.iter().any(|layer| layer.status == LayerStatus::Passed) {
        Some("no layer ran")
    } else if cases.is_empty() {
        None
    } else if tally.matched + tally.covered == 0 {
        Some("no case matched, so nothing is proven")
    } else if !project.partial && !expects_failure && !legacy_endings().any(|ended| ended == "0") {
        Some(
            "legacy never exited 0, so both sides may be broken alike; add a case that succeeds, or `expect` the failure",
        )
    } else {
        None
    }
}

fn reports_unread(project: &Project, layers: &[LayerReport]) -> bool {
    project.layers.iter().zip(layers).flat_map(|(planned, ran)| planned.steps.iter().zip(&ran.steps)).any(
        |(planned, ran)| {
            !planned.reports.is_empty() && (ran.tests.is_empty() || ran.status == LayerStatus::Error)
        },
    )
}

fn leftover_warning(case: &CaseReport) -> Option<String> {
    let sides = [("legacy", &case.legacy), ("the candidate", &case.candidate)];
    let left: Vec<_> = sides
        .into_iter()
        .filter_map(|(name, run)| Some((name, run.as_ref().filter(|run| !run.leftovers.is_empty())?)))
        .map(|(name, run)| format!("{name} left `{}` running", run.leftovers.join("`, `")))
        .collect();
    (!left.is_empty())
        .then(|| format!("{}: {}; these leftover processes were ended", case.id, left.join(", and ")))
}

fn review_warning(case: &CaseReport) -> Option<String> {
    let first = case.differences.iter().find(|difference| difference.review)?;
    Some(format!(
        "{}: the candidate has more than legacy in `{}`, which is listed for review",
        case.id, first.target
    ))
}

/// In the order in which they were written.
fn rules(project: &Project, cases: &[CaseReport]) -> Vec<RuleReport> {
    let mut by_id = BTreeMap::new();
    for written in project.cases().flat_map(|case| &case.targets).flat_map(|target| &target.rules) {
        by_id.entry(written.id).or_insert_with(|| RuleReport::of(written));
    }
    for used in cases.iter().flat_map(|case| &case.rules) {
        by_id.entry(used.id).and_modify(|rule| {
            (rule.matched, rule.hidden) = (rule.matched + used.matched, rule.hidden + used.hidden)
        });
    }
    by_id.into_values().collect()
}

fn tiers(project: &Project, cases: &[CaseReport]) -> Vec<Tier> {
    let mut by_file: HashMap<&str, Vec<&CaseReport>> = HashMap::new();
    for case in cases {
        by_file.entry(&case.source.file).or_default().push(case);
    }
    let tiers = project.layers.iter().flat_map(|layer| layer.tiers.iter().map(move |tier| (layer, tier)));
    tiers
        .map(|(layer, tier)| Tier {
            name: tier.name.clone(),
            layer: layer.name.clone(),
            file: tier.file.clone(),
            property: tier.property.clone(),
            cases: CaseTally::of(by_file.remove(tier.file.as_str()).unwrap_or_default()),
        })
        .collect()
}
