//! Adds up the cases' audits, and holds the score to its minimum.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use parity_report::{Audit, BlindSpot, CaseReport, Problem, RuleReport, Subject, Verdict};

use crate::RunPlan;

/// The plan's rules have been counted.
pub(crate) fn of(plan: &RunPlan, cases: &[CaseReport]) -> Option<Audit> {
    let mut audit = Audit { terms: plan.whole.audit?, ..Audit::default() };
    let mut spots = BTreeMap::new();
    for (case, own) in cases.iter().filter_map(|case| Some((case, case.audit.as_ref()?))) {
        audit.cases += 1;
        audit.tried = audit.tried.saturating_add(own.tried);
        audit.caught = audit.caught.saturating_add(own.tried.saturating_sub(own.survivors.len()));
        audit.vacuous_cases.extend(own.vacuous.then(|| case.id.clone()));
        let mut seen = BTreeSet::new();
        for cause in own.survivors.iter().map(|survivor| &survivor.cause) {
            let spot = spots
                .entry(cause)
                .or_insert_with(|| BlindSpot { cause: cause.clone(), ..BlindSpot::default() });
            spot.survivors += 1;
            spot.cases += usize::from(seen.insert(cause));
        }
    }
    audit.score = (audit.tried > 0).then(|| audit.caught as f64 / audit.tried as f64);
    audit.blind_spots = spots.into_values().collect();
    audit.blind_spots.sort_by_key(|spot| Reverse(spot.survivors));
    // Before anything was compared, every rule would look dead.
    let is_dead = |rule: &&RuleReport| is_idle(rule) && is_removable(rule) && audit.cases > 0;
    audit.dead_rules = plan.rules.values().filter(is_dead).map(|rule| rule.id).collect();
    Some(audit)
}

/// An `exact` never hides anything, and removing one that applies would loosen the gate.
fn is_idle(rule: &RuleReport) -> bool {
    if rule.rule.starts_with("exact: ") { rule.matched == 0 } else { rule.hidden == 0 }
}

/// What a service implies, or a shipped set holds, is not the project's to remove.
fn is_removable(rule: &RuleReport) -> bool {
    rule.source.is_some() || (rule.set.is_none() && rule.rule.starts_with("use: "))
}

/// A shard has only part of the score, so `parity merge` judges it.
pub(crate) fn problem(plan: &RunPlan, audit: &Audit) -> Option<Problem> {
    if plan.shard.is_some() {
        return None;
    }
    let minimum = audit.terms.min_score?;
    let (verdict, message) = match audit.score {
        Some(score) if score >= minimum => return None,
        Some(_) => {
            let (caught, tried, percent) = (audit.caught, audit.tried, (minimum * 1e6).round() / 1e4);
            let advice = "narrow the rules that hid the rest, or compare more";
            (
                Verdict::Fail,
                format!(
                    "the audit caught {caught} of {tried} mutations, which is under the minimum of {percent}%; {advice}"
                ),
            )
        }
        None => (
            Verdict::Unproven,
            "the audit has a minimum score, but no case passed for it to mutate".to_owned(),
        ),
    };
    Some(Problem { verdict, about: Subject::Run, name: String::new(), message, source: None })
}
