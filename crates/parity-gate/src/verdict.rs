//! Makes the report. This is the only place where a verdict is worked out.

use std::collections::{HashMap, HashSet};

use parity_report as report;
use parity_report::{CaseReport, CaseTally, LayerReport, Report, Verdict};

use crate::inventory::{self, Judged};
use crate::{RunPlan, audit, coverage, groups, performance, problems, warnings, weakening};

/// `layers` has one report for each of the project's layers, and `cases` one for each of its cases.
pub fn conclude(
    mut plan: RunPlan,
    mut layers: Vec<LayerReport>,
    mut cases: Vec<CaseReport>,
    cancelled: bool,
) -> Report {
    let partial = plan.is_partial() || cancelled;
    let mut problems = problems::all(&plan, &layers, &cases, cancelled);
    let Judged { inventory, corrections, problems: objections, mut warnings } =
        inventory::judge(&plan, &layers, &cases, partial);
    problems.extend(objections);
    warnings.extend(inventory.iter().flat_map(|inventory| coverage::flag_rows(&mut layers, inventory)));
    if let Some(weakening) = &plan.whole.weakening {
        weakening::judge(weakening, &cases, &mut problems, &mut warnings);
    }
    count(&mut plan, &cases);
    let audit = audit::of(&plan, &cases);
    problems.extend(audit.iter().filter_map(|audit| audit::problem(&plan, audit)));
    warnings.extend(warnings::of_retries(&layers).chain(warnings::all(&plan, &cases)));
    // What is left of a broken set of shards is no run at all, so it cannot be proven bad either.
    let verdict = if !cancelled
        && plan.gaps.is_empty()
        && problems.iter().any(|problem| problem.verdict == Verdict::Fail)
    {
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
        partial,
        cancelled,
        problems,
        warnings,
        parity_rate: CaseTally::of(&cases).parity_rate(),
        behaviours: behaviours(&cases),
        performance: performance::of(&cases),
        groups: groups::assign(&mut cases),
        shard: plan.shard(),
        weakening: plan.whole.weakening,
        definition_sha256: plan.definition_sha256,
        sides: plan.sides,
        tiers: plan.tiers,
        rules: plan.rules.into_values().collect(),
        orphaned_waivers: plan.orphaned_waivers,
        audit,
        layers,
        cases,
        inventory,
        corrections,
        ..Report::default()
    }
}

fn behaviours(cases: &[CaseReport]) -> Option<usize> {
    let distinct: HashSet<_> = cases.iter().filter_map(|case| case.behaviour.as_ref()).collect();
    Some(distinct.len()).filter(|count| *count > 0)
}

/// Fills in what each tier's cases came to, and what each rule did.
fn count(plan: &mut RunPlan, cases: &[CaseReport]) {
    let mut by_file: HashMap<&str, Vec<&CaseReport>> = HashMap::new();
    for case in cases {
        by_file.entry(&case.source.file).or_default().push(case);
    }
    for tier in &mut plan.tiers {
        tier.cases = CaseTally::of(by_file.remove(tier.file.as_str()).unwrap_or_default());
    }
    for used in cases.iter().flat_map(|case| &case.rules) {
        plan.rules.entry(used.id).and_modify(|rule| {
            (rule.matched, rule.hidden) = (rule.matched + used.matched, rule.hidden + used.hidden)
        });
    }
}
