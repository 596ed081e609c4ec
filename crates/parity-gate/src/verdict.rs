//! Makes the report. This is the only place where a verdict is worked out.

use std::collections::HashMap;

use parity_model::report::{
    self, CaseReport, CaseTally, LayerReport, LayerStatus, Report, StepReport, Verdict,
};

use crate::inventory::{self, Reach};
use crate::lookup::Index;
use crate::{Outline, groups, problems, warnings};

/// `layers` has one report for each of the project's layers, and `cases` one for each of its cases.
pub fn conclude(
    mut outline: Outline,
    layers: Vec<LayerReport>,
    mut cases: Vec<CaseReport>,
    cancelled: bool,
) -> Report {
    let partial = outline.is_partial() || cancelled;
    let mut problems = problems::all(&outline, &layers, &cases, cancelled);
    let inventory = outline.inventory.as_ref().map(|inventory| {
        let is_unread = |step: &StepReport| {
            step.reads_reports && (step.tests.is_empty() || step.status == LayerStatus::Error)
        };
        let results_unknown =
            !outline.gaps.is_empty() || layers.iter().flat_map(|layer| &layer.steps).any(is_unread);
        let unselected = outline.whole.filtered_out.iter().chain(&outline.of_other_shards);
        let (report, objections) = inventory::judge(
            inventory,
            &mut Index::new(&layers, &cases, unselected),
            Reach { partial, results_unknown },
        );
        problems.extend(objections);
        report
    });
    // What is left of a broken set of shards is no run at all, so it cannot be proven bad either.
    let verdict = if !cancelled
        && outline.gaps.is_empty()
        && problems.iter().any(|problem| problem.verdict == Verdict::Fail)
    {
        Verdict::Fail
    } else if problems.is_empty() {
        Verdict::Pass
    } else {
        Verdict::Unproven
    };
    problems.sort_by_key(|problem| problem.verdict != verdict);
    count(&mut outline, &cases);
    Report {
        format: report::FORMAT,
        verdict,
        partial,
        cancelled,
        problems,
        warnings: warnings::all(&outline, &cases),
        parity_rate: CaseTally::of(&cases).parity_rate(),
        groups: groups::assign(&mut cases),
        shard: outline.shard(),
        definition_sha256: outline.definition_sha256,
        sides: outline.sides,
        tiers: outline.tiers,
        rules: outline.rules.into_values().collect(),
        orphaned_waivers: outline.orphaned_waivers,
        layers,
        cases,
        inventory,
        ..Report::default()
    }
}

/// Fills in what each tier's cases came to, and what each rule did.
fn count(outline: &mut Outline, cases: &[CaseReport]) {
    let mut by_file: HashMap<&str, Vec<&CaseReport>> = HashMap::new();
    for case in cases {
        by_file.entry(&case.source.file).or_default().push(case);
    }
    for tier in &mut outline.tiers {
        tier.cases = CaseTally::of(by_file.remove(tier.file.as_str()).unwrap_or_default());
    }
    for used in cases.iter().flat_map(|case| &case.rules) {
        outline.rules.entry(used.id).and_modify(|rule| {
            (rule.matched, rule.hidden) = (rule.matched + used.matched, rule.hidden + used.hidden)
        });
    }
}
