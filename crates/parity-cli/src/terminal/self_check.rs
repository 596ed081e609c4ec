//! What the terminal shows of an audit, and of legacy's noise.

use parity_app::noise::NoiseStudy;
use parity_render::{audit, words};
use parity_report::{CaseStatus, Report};

use super::lines;
use super::style::{INDENT, aside, detail, heading, labelled, listed, verdict_line};

/// Of each blind spot. The book has them all.
const MAX_SURVIVORS: usize = 3;

pub(super) fn audit(report: &Report) -> String {
    let Some(found) = &report.audit else { return String::new() };
    let place = |rule: &parity_report::RuleReport| {
        rule.source.as_ref().map(|it| format!(" ({it})")).unwrap_or_default()
    };
    let spots = audit::blind_spots(report, found).into_iter().map(|spot| {
        let title = format!("{}{}: {}", spot.title, spot.rule.map(place).unwrap_or_default(), spot.extent);
        let shown = spot.survivors.iter().take(MAX_SURVIVORS);
        let shown =
            shown.map(|(case, survivor)| format!("{case}: {}: {}", survivor.output, survivor.mutation));
        let more = spot.survivors.len().saturating_sub(MAX_SURVIVORS);
        let more = (more > 0).then(|| aside(&format!("and {more} more, in the report")));
        labelled("blind spot", &title)
            + &shown.map(|line| labelled("", &line)).chain(more).collect::<String>()
    });
    let dead = audit::dead_rules(report, found).into_iter();
    let dead = dead
        .map(|rule| labelled("dead rule", &format!("{}: {}{}", words::effect(rule), rule.rule, place(rule))));
    let vacuous = found
        .vacuous_cases
        .iter()
        .map(|id| labelled("vacuous", &format!("{id} would also pass if the candidate did nothing")));
    [heading("Audit"), listed(spots), listed(dead), listed(vacuous), labelled("score", &audit::score(found))]
        .concat()
}

pub(super) fn noise(study: &NoiseStudy, runs: usize) -> String {
    let NoiseStudy { report, proposal, is_complete } = study;
    let unstudied = report.cases.iter().filter(|case| case.status != CaseStatus::Covered);
    let mut text = listed(unstudied.map(|case| lines::case(case, case.status.as_str())));
    if !proposal.unexplained.is_empty() {
        text += &heading("Unexplained");
        text += &detail("No rule fits these. `-` is legacy's first run, and `+` a later one.");
        text += &listed(proposal.unexplained.iter().map(|it| {
            labelled("varies", &it.case)
                + &lines::differences(&it.differences, it.omitted, INDENT, (usize::MAX, 6))
        }));
        let caches =
            parity_gate::groups::caches::hint(proposal.unexplained.iter().flat_map(|it| &it.differences));
        text.extend(caches.map(|hint| detail(&format!("hint: {hint}"))));
    }
    let mut varying: Vec<_> = proposal.unexplained.iter().map(|it| &it.case).collect();
    varying.sort();
    varying.dedup();
    let tally = report.tally();
    let findings = [
        Some(match tally.covered {
            0 => "no case ran".to_owned(),
            covered => format!("legacy ran at least {runs} times in {}", words::count(covered, "case")),
        }),
        (tally.unproven > 0).then(|| format!("{} could not run", words::count(tally.unproven, "case"))),
        (!varying.is_empty())
            .then(|| format!("what varies in {} is not explained", words::count(varying.len(), "case"))),
        match proposal.entries.is_empty() {
            true => (varying.is_empty() && tally.covered > 0)
                .then(|| "nothing varied that the rules do not cover".to_owned()),
            false => Some(format!(
                "{} proposed, and none applied: paste the YAML into the config",
                words::count(proposal.rules().count(), "rule")
            )),
        },
    ];
    let about = findings.into_iter().flatten().collect::<Vec<_>>().join("; ");
    text + "\n" + &verdict_line(if *is_complete { "explained" } else { "unproven" }, &about)
}
