//! An audit in words, for the terminal, the summary and the book.

use std::collections::{BTreeMap, HashMap};

use parity_report::{Audit, BlindSpot, Blindness, BlindnessKind, Report, RuleReport, Survivor};

use crate::words::{count, percent};

/// One cause, with the mutations that it let through.
pub struct Spot<'a> {
    /// Such as "the rule `ignore: $..payload`".
    pub title: String,
    /// Such as "12 mutations survived in 3 cases".
    pub extent: String,
    pub rule: Option<&'a RuleReport>,
    /// Each with its case's id.
    pub survivors: Vec<(&'a str, &'a Survivor)>,
}

pub fn score(audit: &Audit) -> String {
    let Some(score) = audit.score else { return "no case passed, so nothing was mutated".to_owned() };
    let minimum = audit.terms.min_score.map(|minimum| format!("; the minimum is {}", percent(minimum)));
    format!(
        "sensitivity {}: the gate caught {} of {} in {} (seed {}{})",
        percent(score),
        audit.caught,
        count(audit.tried, "mutation"),
        count(audit.cases, "case"),
        audit.terms.seed,
        minimum.unwrap_or_default()
    )
}

pub fn blind_spots<'a>(report: &'a Report, audit: &'a Audit) -> Vec<Spot<'a>> {
    let mut survivors: BTreeMap<&Blindness, Vec<_>> = Default::default();
    for case in &report.cases {
        for survivor in case.audit.iter().flat_map(|audit| &audit.survivors) {
            survivors.entry(&survivor.cause).or_default().push((case.id.as_str(), survivor));
        }
    }
    let rules = rules_by_id(report);
    let spot = |BlindSpot { cause, survivors: hidden, cases }: &'a BlindSpot| {
        let (rule, name) = (cause.rule.and_then(|id| rules.get(&id).copied()), &cause.name);
        let title = match (cause.kind, rule) {
            (BlindnessKind::Rule, Some(rule)) => format!("the rule `{}`", rule.rule),
            (BlindnessKind::Uncovered, _) => format!("no target covers `{name}`"),
            (BlindnessKind::Review, _) => format!("`extra: review` on `{name}`"),
            (BlindnessKind::KnownGap, _) => "a known gap".to_owned(),
            _ => format!("the way in which `{name}` is compared"),
        };
        let extent = format!("{} survived in {}", count(*hidden, "mutation"), count(*cases, "case"));
        Spot { title, extent, rule, survivors: survivors.remove(cause).unwrap_or_default() }
    };
    audit.blind_spots.iter().map(spot).collect()
}

pub fn dead_rules<'a>(report: &'a Report, audit: &Audit) -> Vec<&'a RuleReport> {
    let rules = rules_by_id(report);
    audit.dead_rules.iter().filter_map(|id| rules.get(id).copied()).collect()
}

fn rules_by_id(report: &Report) -> HashMap<usize, &RuleReport> {
    report.rules.iter().map(|rule| (rule.id, rule)).collect()
}
