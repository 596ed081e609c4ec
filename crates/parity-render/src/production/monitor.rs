//! Lays out what the monitor found.

use parity_report::monitor::{Health, Summary};
use parity_report::{Verdict, amount, count, percent};

use super::{Body, Document, Item, Section, table};

pub fn monitor(summary: &Summary) -> Document {
    let (word, tone) = match summary.health {
        Health::Healthy => ("HEALTHY", Verdict::Pass),
        Health::Review => ("REVIEW", Verdict::Unproven),
        Health::Urgent => ("URGENT", Verdict::Fail),
        Health::Unproven => ("UNPROVEN", Verdict::Unproven),
    };
    let calls = summary.outcomes.values().sum::<u64>() as usize;
    let headline = format!(
        "{}; {} on {} since {}",
        summary.parity,
        count(calls, "call"),
        count(summary.hosts, "host"),
        summary.from
    );
    let mut sections = vec![alerts(summary)];
    sections.extend(agreement(summary));
    sections.extend(behaviour(summary));
    sections.extend(builds(summary));
    Document {
        title: "Monitor",
        word,
        tone,
        headline,
        name: "monitor",
        sections,
        charts: super::charts::charts(summary),
    }
}

fn alerts(summary: &Summary) -> Section {
    let item = |status, text| Item { status, text, details: Vec::new() };
    let alerts = summary.alerts.iter().map(|alert| item(alert.severity.as_str(), alert.message.clone()));
    let flaws = summary.lines.flaws.iter().map(|(kind, flaw)| {
        format!("{}, first at `{}`", count(flaw.count as usize, &format!("{kind} line")), flaw.first)
    });
    let dropped = summary.dropped.iter().map(|dropped| {
        format!(
            "{} dropped as `{}`: {}",
            count(dropped.count as usize, "sample"),
            dropped.reason,
            dropped.detail
        )
    });
    let unwatched = summary.unwatched.keys().next().map(|first| {
        let number = summary.unwatched.len();
        format!(
            "`{first}` went uncompared, of {number} such files and connections; see `outputs`, `inputs` and `record`"
        )
    });
    let synthetic: u64 = summary.candidates.iter().map(|trial| trial.synthetic).sum();
    let synthetic = (synthetic > 0).then(|| {
        format!("{} compared a stub, or one program with itself", count(synthetic as usize, "sample"))
    });
    let warnings = flaws.chain(dropped).chain(unwatched).chain(synthetic).map(|text| item("warning", text));
    Section { title: "Alerts", body: Body::Items(alerts.chain(warnings).collect()) }
}

fn rate(rate: Option<f64>) -> String {
    rate.map(percent).unwrap_or_default()
}

fn agreement(summary: &Summary) -> [Section; 4] {
    let outcomes = summary.outcomes.iter().map(|(outcome, calls)| vec![outcome.clone(), calls.to_string()]);
    let drift = summary.drift.iter().map(|drift| {
        let last_day = drift.by_day.iter().zip(&summary.days).rfind(|(samples, _)| **samples > 0);
        let share =
            (summary.parity.samples > 0).then(|| drift.samples as f64 / summary.parity.samples as f64);
        let last_day = last_day.map(|(_, day)| day.day.clone()).unwrap_or_default();
        vec![drift.field.clone(), drift.samples.to_string(), rate(share), last_day]
    });
    let mismatches = summary.mismatches.iter().map(|it| {
        vec![it.id.clone(), it.time.clone(), it.host.clone(), it.outcome.clone(), it.fields.join(", ")]
    });
    let days = summary.days.iter().rev().filter(|day| day.calls > 0).map(|day| {
        let counts = [day.calls, day.samples, day.matched].map(|number| number.to_string());
        [&[day.day.clone()][..], &counts, &[rate(day.rolling.rate), rate(day.rolling.bound)]].concat()
    });
    [
        table("Outcomes", &["Outcome", "Calls"], outcomes),
        table("Fields that drift", &["Field", "Samples", "Share", "Last seen"], drift),
        table("Mismatches to capture", &["Id", "Time", "Host", "Outcome", "Fields"], mismatches),
        table("By day", &["Day", "Calls", "Samples", "Matched", "Rolling parity", "At least"], days),
    ]
}

fn behaviour(summary: &Summary) -> [Section; 5] {
    let distributions = summary.distributions.iter().map(|it| {
        let (spread, name) = (it.spread, if it.metric == "ms" { "time" } else { &it.metric });
        let names = [&it.label, it.side.key(), name, &spread.count.to_string()].map(str::to_owned);
        let values = [spread.mean, spread.p50, spread.p90, spread.p99, spread.max];
        names.into_iter().chain(values.map(|value| amount(&it.metric, value))).collect()
    });
    let crashes = summary.crashes.iter().map(|it| {
        vec![
            it.category.clone(),
            it.side.key().to_owned(),
            it.count.to_string(),
            it.runs.to_string(),
            percent(it.rate),
        ]
    });
    let errors = summary.errors.iter().map(|it| {
        let counts = [it.legacy, it.candidate].map(|number| number.to_string());
        let seen = [&*it.first_seen, &it.last_seen, if it.is_new { "new" } else { "" }].map(str::to_owned);
        [it.class.clone()].into_iter().chain(counts).chain(seen).collect()
    });
    let tools = summary.tools.iter().map(|it| {
        let times = it.ms.map(|ms| [ms.p50, ms.p99].map(|ms| amount("ms", ms))).unwrap_or_default();
        let counts =
            [it.name.clone(), it.side.key().to_owned(), it.calls.to_string(), percent(it.error_rate)];
        counts.into_iter().chain(times).collect()
    });
    let findings = summary
        .findings
        .iter()
        .map(|it| vec![it.category.clone(), it.legacy.to_string(), it.candidate.to_string()]);
    [
        table("Crashes", &["Category", "Side", "Crashes", "Runs", "Rate"], crashes),
        table(
            "Error classes",
            &["Class", "Legacy", "Candidate", "First seen", "Last seen", "Since cutover"],
            errors,
        ),
        table(
            "Time, memory, tokens and cost",
            &["Label", "Side", "Measure", "Runs", "Mean", "p50", "p90", "p99", "Most"],
            distributions,
        ),
        table("Tools", &["Tool", "Side", "Calls", "Errors", "p50", "p99"], tools),
        table("Findings", &["Category", "Legacy", "Candidate"], findings),
    ]
}

fn builds(summary: &Summary) -> [Section; 2] {
    let builds = summary.candidates.iter().map(|it| {
        let (parity, name) = (it.parity, format!("{:.12}", it.artifact));
        vec![name, it.last_seen.clone(), parity.samples.to_string(), rate(parity.rate), rate(parity.bound)]
    });
    let latest = summary.candidates.iter().find_map(|trial| trial.canary.as_ref());
    let canary = latest.into_iter().flat_map(|canary| {
        let size =
            [("cohort", canary.cohort as f64), ("hosts", canary.hosts as f64), ("seconds", canary.seconds)];
        let metrics = canary.metrics.iter().map(|(name, value)| (name.as_str(), *value));
        size.into_iter().chain(metrics).map(|(name, value)| vec![name.to_owned(), amount(name, value)])
    });
    [
        table("Canary of the latest build that served", &["Figure", "Value"], canary),
        table("Builds of the candidate", &["SHA-256", "Last seen", "Samples", "Parity", "At least"], builds),
    ]
}
