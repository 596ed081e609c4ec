//! What the records of one build of the candidate add up to, with its canary's figures.

use std::collections::BTreeMap;
use std::time::SystemTime;

use parity_report::Which;
use parity_report::monitor::{CANARY_METRICS, Canary, Matches, Trial};

use super::Samples;
use super::counts::{Named, Ratio, Span};
use super::sides::{Measurements, has_crashed};
use crate::samples::{Measured, Record, SampleOutcome};

/// A pair is of the whole logs, and of the window.
#[derive(Default)]
pub(super) struct Evidence {
    pub(super) seen: Span,
    synthetic: u64,
    dropped: u64,
    unwatched: u64,
    failed_alike: u64,
    matches_by_terms: Named<Matches>,
    parity: [Samples; 2],
    span_served: Span,
    hosts: Named<()>,
    served: [Served; 2],
}

/// The calls that the build served.
#[derive(Default)]
struct Served {
    parity: Samples,
    crashes: Ratio,
    errors: Ratio,
    tool_errors: Ratio,
    classes: Named<()>,
    measurements: Measurements,
}

impl Evidence {
    pub(super) fn add(&mut self, record: &Record, time: SystemTime, is_recent: bool) {
        self.seen.add(time);
        self.dropped += u64::from(record.outcome == SampleOutcome::Dropped);
        if record.synthetic {
            self.synthetic += u64::from(record.outcome.is_sample());
            return;
        }
        if record.outcome == SampleOutcome::Matched {
            let unwatched = u64::from(!record.unwatched.is_empty());
            self.unwatched += unwatched;
            self.failed_alike += u64::from(record.legacy.as_ref().is_some_and(|run| run.ended != "0"));
            if let Some(terms) = &record.terms {
                let matches = self.matches_by_terms.at(terms);
                matches.count += 1;
                matches.unwatched += unwatched;
            }
        }
        self.parity[..=usize::from(is_recent)].iter_mut().for_each(|samples| samples.add(record));
        self.add_to_canary(record, time, is_recent);
    }

    pub(super) fn add_to_canary(&mut self, record: &Record, time: SystemTime, is_recent: bool) {
        if let Some(run) = record.candidate.as_ref()
            && record.serving == Which::Candidate
        {
            self.served[..=usize::from(is_recent)].iter_mut().for_each(|served| served.add(record, run));
            self.span_served.add(time);
            self.hosts.at(&record.host);
        }
    }

    /// `is_new` says whether an error class was first seen after the cutover.
    pub(super) fn trial(&self, artifact: &str, confidence: f64, is_new: &dyn Fn(&str) -> bool) -> Trial {
        let [parity, parity_in_window] = self.parity.each_ref().map(|samples| samples.parity(confidence));
        let is_sampled = parity.samples > 0 && !artifact.is_empty();
        Trial {
            artifact: artifact.to_owned(),
            last_seen: self.seen.last().map(super::spelled).unwrap_or_default(),
            synthetic: self.synthetic,
            dropped: self.dropped,
            unwatched: self.unwatched,
            failed_alike: self.failed_alike,
            matches_by_terms: self.matches_by_terms.each().map(|(terms, it)| (terms.clone(), *it)).collect(),
            samples_by_build: is_sampled.then(|| (artifact.to_owned(), parity.samples)).into_iter().collect(),
            parity,
            parity_in_window,
            canary: self.canary(confidence, is_new),
        }
    }

    fn canary(&self, confidence: f64, is_new: &dyn Fn(&str) -> bool) -> Option<Canary> {
        let (first, last) = self.span_served.0?;
        let [parity, parity_in_window] =
            self.served.each_ref().map(|served| served.parity.parity(confidence));
        let [metrics, metrics_in_window] = self.served.each_ref().map(|served| served.metrics(is_new));
        Some(Canary {
            cohort: self.served[0].crashes.whole,
            hosts: self.hosts.len() as u64,
            seconds: last.duration_since(first).unwrap_or_default().as_secs_f64(),
            parity,
            parity_in_window,
            metrics,
            metrics_in_window,
        })
    }
}

impl Served {
    fn add(&mut self, record: &Record, run: &Measured) {
        self.parity.add(record);
        self.crashes.add(has_crashed(run));
        self.errors.add(run.ended != "0");
        run.tools.iter().for_each(|call| self.tool_errors.add(call.failed));
        run.errors.iter().for_each(|class| _ = self.classes.at(class));
        self.measurements.add(run);
    }

    fn metrics(&self, is_new: &dyn Fn(&str) -> bool) -> BTreeMap<String, f64> {
        let [ms, memory, tokens, cost] = self.measurements.0.each_ref().map(|histogram| histogram.spread());
        let samples = self.parity.ratio;
        let mismatches = Ratio { part: samples.whole - samples.part, ..samples };
        let values: [_; CANARY_METRICS.len()] = [
            self.crashes.rate(),
            self.errors.rate(),
            mismatches.rate(),
            self.tool_errors.rate(),
            ms.map(|spread| spread.p50),
            ms.map(|spread| spread.p99),
            memory.map(|spread| spread.p99),
            tokens.map(|spread| spread.mean),
            cost.map(|spread| spread.mean),
            // Only a sample's output is read.
            samples.rate().map(|_| self.classes.each().filter(|(class, _)| is_new(class)).count() as f64),
        ];
        let metrics = CANARY_METRICS.into_iter().zip(values);
        metrics.filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}
