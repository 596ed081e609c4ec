//! The monitor's figures in Prometheus's text format. All are gauges, since the window moves.

use std::collections::BTreeMap;
use std::fmt::Write;

use parity_report::monitor::{Spread, Summary};

/// The samples of each metric, which the format wants together.
#[derive(Default)]
struct Metrics(BTreeMap<String, String>);

type Labels<'a> = [(&'a str, &'a str)];

pub fn prometheus(summary: &Summary) -> String {
    let mut metrics = Metrics::default();
    metrics.overview(summary);
    metrics.behaviour(summary);
    metrics.0.into_values().collect()
}

impl Metrics {
    fn overview(&mut self, summary: &Summary) {
        self.add(("samples", "Calls that were compared"), &[], summary.parity.samples as f64);
        if let Some((rate, bound)) = summary.parity.rate.zip(summary.parity.bound) {
            self.add(("rate", "The share of samples that matched"), &[], rate);
            self.add(("rate_lower_bound", "The one-sided 95% lower bound on that share"), &[], bound);
        }
        for (name, severity) in parity_report::monitor::ALERTS {
            let raised = summary.alerts.iter().filter(|alert| alert.name == name).count();
            self.add(
                ("alerts", "Alerts that are raised"),
                &[("name", name), ("severity", severity.as_str())],
                raised as f64,
            );
        }
        for (outcome, calls) in &summary.outcomes {
            self.add(("calls", "Calls by outcome"), &[("outcome", outcome)], *calls as f64);
        }
        for dropped in &summary.dropped {
            self.add(
                ("dropped", "Samples that were dropped"),
                &[("reason", &dropped.reason)],
                dropped.count as f64,
            );
        }
        for (kind, flaw) in &summary.lines.flaws {
            self.add(
                ("flawed_lines", "Lines of the logs that are damaged"),
                &[("kind", kind)],
                flaw.count as f64,
            );
        }
        for drift in &summary.drift {
            self.add(
                ("drift", "Samples in which a field differed"),
                &[("field", &drift.field)],
                drift.samples as f64,
            );
        }
        for (artifact, canary) in
            summary.candidates.iter().filter_map(|it| Some((&it.artifact, it.canary.as_ref()?)))
        {
            let size = [("cohort", canary.cohort as f64), ("seconds", canary.seconds)];
            for (figure, value) in
                size.into_iter().chain(canary.metrics.iter().map(|(name, value)| (&**name, *value)))
            {
                self.add(
                    ("canary", "A figure of a build's canary"),
                    &[("artifact", artifact), ("figure", figure)],
                    value,
                );
            }
        }
    }

    fn behaviour(&mut self, summary: &Summary) {
        for it in &summary.distributions {
            let (name, unit) = match it.metric.as_str() {
                "ms" => ("run_seconds", 1000.0),
                "memory" => ("run_memory_bytes", 1.0),
                "tokens" => ("run_tokens", 1.0),
                _ => ("run_cost", 1.0),
            };
            self.spread(
                (name, "Of one run"),
                &[("label", &it.label), ("side", it.side.key())],
                it.spread,
                unit,
            );
        }
        for it in &summary.crashes {
            let labels = [("category", &*it.category), ("side", it.side.key())];
            self.add(("crash_rate", "The share of runs that crashed"), &labels, it.rate);
        }
        for it in &summary.tools {
            let labels = [("tool", &*it.name), ("side", it.side.key())];
            self.add(("tool_calls", "Calls of a tool"), &labels, it.calls as f64);
            self.add(("tool_error_rate", "The share of those that failed"), &labels, it.error_rate);
            it.ms
                .into_iter()
                .for_each(|ms| self.spread(("tool_seconds", "Of one call"), &labels, ms, 1000.0));
        }
        let findings = summary
            .findings
            .iter()
            .map(|it| ("findings", "category", &it.category, [it.legacy, it.candidate]));
        let errors =
            summary.errors.iter().map(|it| ("errors", "class", &it.class, [it.legacy, it.candidate]));
        for (metric, label, name, counts) in findings.chain(errors) {
            for (side, count) in ["legacy", "candidate"].into_iter().zip(counts) {
                self.add(
                    (metric, "How many the samples had"),
                    &[(label, name), ("side", side)],
                    count as f64,
                );
            }
        }
    }

    fn spread(&mut self, metric: (&str, &str), labels: &Labels<'_>, spread: Spread, unit: f64) {
        let Spread { mean, p50, p90, p99, max, .. } = spread;
        for (statistic, value) in [("mean", mean), ("p50", p50), ("p90", p90), ("p99", p99), ("max", max)] {
            self.add(metric, &[labels, &[("statistic", statistic)]].concat(), value / unit);
        }
    }

    fn add(&mut self, (name, help): (&str, &str), labels: &Labels<'_>, value: f64) {
        let name = format!("parity_shadow_{name}");
        let text = self
            .0
            .entry(name.clone())
            .or_insert_with(|| format!("# HELP {name} {help}\n# TYPE {name} gauge\n"));
        let label = |(label, value): &(&str, &str)| {
            let value = crate::visible::line(value).replace('\\', "\\\\").replace('"', "\\\"");
            format!("{label}=\"{value}\"")
        };
        let labels = labels.iter().map(label).collect::<Vec<_>>().join(",");
        let labels = if labels.is_empty() { labels } else { format!("{{{labels}}}") };
        let _ = writeln!(text, "{name}{labels} {value}");
    }
}
