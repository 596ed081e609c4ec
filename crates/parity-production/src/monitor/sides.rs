//! What the runs of one side add up to.

use parity_config::scenario::Ending;
use parity_report::Which;
use parity_report::monitor::{Crashes, Distribution, Tool};

use super::counts::{Histogram, Named, Ratio};
use crate::samples::Measured;

const METRICS: [&str; 4] = ["ms", "memory", "tokens", "cost"];
const TIMEOUT: &str = "timeout";
/// The code with which a Rust program ends after a panic.
const PANIC: i32 = 101;

#[derive(Default)]
pub(super) struct Runs {
    pub(super) crashes: Ratio,
    categories: Named<u64>,
    by_label: Named<Measurements>,
    pub(super) findings: Named<u64>,
    tools: Named<(Ratio, Histogram)>,
}

/// One for each of `METRICS`.
#[derive(Default)]
pub(super) struct Measurements(pub(super) [Histogram; 4]);

impl Measurements {
    pub(super) fn add(&mut self, run: &Measured) {
        let tokens = run.usage.map(|usage| usage.input_tokens as f64 + usage.output_tokens as f64);
        let values = [Some(run.ms), run.memory.map(|bytes| bytes as f64), tokens, run.cost];
        for (histogram, value) in self.0.iter_mut().zip(values) {
            value.into_iter().for_each(|value| histogram.add(value));
        }
    }
}

/// It goes by the ending alone, since that is all that an unsampled call shows.
fn crash_category(run: &Measured) -> Option<String> {
    match Ending::parse(&run.ended) {
        None => (run.ended == TIMEOUT).then(|| TIMEOUT.to_owned()),
        Some(Ending::Exited(PANIC)) => Some("panic".to_owned()),
        Some(Ending::Exited(126 | 127)) => Some("not started".to_owned()),
        Some(ending) => ending.crash().map(|signal| format!("signal {signal}")),
    }
}

/// Only the shadowing side has a timeout, so that is no crash when the sides are weighed against each other.
pub(super) fn has_crashed(run: &Measured) -> bool {
    crash_category(run).is_some_and(|category| category != TIMEOUT)
}

impl Runs {
    pub(super) fn add(&mut self, label: &str, run: &Measured) {
        self.crashes.add(has_crashed(run));
        crash_category(run).iter().for_each(|category| *self.categories.at(category) += 1);
        self.by_label.at(label).add(run);
        for (category, count) in &run.findings {
            let sum = self.findings.at(category);
            *sum = sum.saturating_add(*count);
        }
        for call in &run.tools {
            let (errors, times) = self.tools.at(&call.name);
            errors.add(call.failed);
            call.ms.into_iter().for_each(|ms| times.add(ms));
        }
    }

    pub(super) fn distributions(&self, side: Which) -> impl Iterator<Item = Distribution> {
        self.by_label.each().flat_map(move |(label, measurements)| {
            METRICS.into_iter().zip(&measurements.0).filter_map(move |(metric, histogram)| {
                Some(Distribution {
                    label: label.clone(),
                    side,
                    metric: metric.to_owned(),
                    spread: histogram.spread()?,
                })
            })
        })
    }

    pub(super) fn crashes(&self, side: Which) -> impl Iterator<Item = Crashes> {
        let runs = self.crashes.whole;
        self.categories.each().map(move |(category, &count)| Crashes {
            side,
            category: category.clone(),
            count,
            runs,
            rate: count as f64 / runs as f64,
        })
    }

    pub(super) fn tools(&self, side: Which) -> impl Iterator<Item = Tool> {
        self.tools.each().map(move |(name, (errors, times))| Tool {
            name: name.clone(),
            side,
            calls: errors.whole,
            errors: errors.part,
            error_rate: errors.rate().unwrap_or_default(),
            ms: times.spread(),
        })
    }
}
