//! Turns the sums into the one value that every view of the monitor shows.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use parity_report::Which;
use parity_report::monitor::{Day, Drift, Dropped, ErrorClass, Findings, Health, Summary, Trial};

use super::{DAY, SHOWN_DAYS, Samples, Tally, day_of, spelled};

impl Tally {
    pub fn summary(&self) -> Summary {
        let (window, days) = (&self.window, self.days());
        let sides = || Which::BOTH.into_iter().zip(&window.sides);
        let mut distributions: Vec<_> = sides().flat_map(|(side, runs)| runs.distributions(side)).collect();
        distributions.sort_by(|left, right| left.label.cmp(&right.label));
        let mut tools: Vec<_> = sides().flat_map(|(side, runs)| runs.tools(side)).collect();
        tools.sort_by(|left, right| left.name.cmp(&right.name));
        let dropped = window.dropped.each().map(|(reason, (count, detail))| Dropped {
            reason: reason.clone(),
            count: *count,
            detail: detail.clone(),
        });
        let (alerts, parity) = (self.alerts(), window.parity.parity(self.settings.confidence));
        let worst = alerts.iter().map(|alert| alert.severity).max().unwrap_or(Health::Healthy);
        Summary {
            parity_monitor: 1,
            health: if parity.samples == 0 && worst != Health::Urgent { Health::Unproven } else { worst },
            alerts,
            from: spelled(self.now - self.settings.window),
            to: spelled(self.now),
            lines: self.lines.clone(),
            hosts: window.hosts.len(),
            outcomes: window
                .outcomes
                .iter()
                .map(|(outcome, count)| (outcome.as_str().to_owned(), *count))
                .collect(),
            dropped: dropped.collect(),
            parity,
            drift: self.drift(days.len()),
            days,
            distributions,
            findings: self.findings(),
            crashes: sides().flat_map(|(side, runs)| runs.crashes(side)).collect(),
            tools,
            errors: self.error_classes(),
            cutover_at: self.cutover.first().map(spelled),
            candidates: self.trials(),
            unwatched: window.unwatched.each().map(|(path, count)| (path.clone(), *count)).collect(),
            mismatches: window.mismatches.iter().rev().cloned().collect(),
        }
    }

    fn days(&self) -> Vec<Day> {
        let Some(first) = self.days.keys().next() else { return Vec::new() };
        let today = day_of(self.now);
        let length = self.settings.window.as_secs().div_ceil(DAY).max(1);
        let day = |day: u64| {
            let (calls, samples) =
                self.days.get(&day).map(|(calls, it)| (*calls, it.ratio)).unwrap_or_default();
            let rolling =
                self.days.range((day + 1).saturating_sub(length)..=day).map(|(_, (_, samples))| samples);
            Day {
                day: format!("{:.10}", spelled(SystemTime::UNIX_EPOCH + Duration::from_secs(day * DAY))),
                calls,
                samples: samples.whole,
                matched: samples.part,
                rolling: rolling.fold(Samples::default(), Samples::and).parity(self.settings.confidence),
            }
        };
        ((today + 1).saturating_sub(SHOWN_DAYS as u64).max(*first)..=today).map(day).collect()
    }

    fn drift(&self, days: usize) -> Vec<Drift> {
        let each = self.drift.each().map(|(field, (samples, by_day))| Drift {
            field: field.clone(),
            samples: *samples,
            by_day: by_day[..days].iter().rev().copied().collect(),
        });
        let mut drift: Vec<_> = each.collect();
        drift.sort_by_key(|field| Reverse((field.samples, field.by_day.iter().sum::<u64>())));
        drift
    }

    fn findings(&self) -> Vec<Findings> {
        let sides = self.window.sides.each_ref().map(|runs| &runs.findings);
        let categories: BTreeSet<_> =
            sides.iter().flat_map(|side| side.each()).map(|(name, _)| name).collect();
        let counted = |category: &String| {
            let [legacy, candidate] = sides.map(|side| side.get(category).copied().unwrap_or(0));
            Findings { category: category.clone(), legacy, candidate }
        };
        categories.into_iter().map(counted).collect()
    }

    fn error_classes(&self) -> Vec<ErrorClass> {
        let each = self.errors.each().map(|(class, ([legacy, candidate], span))| ErrorClass {
            class: class.clone(),
            legacy: *legacy,
            candidate: *candidate,
            first_seen: span.first().map(spelled).unwrap_or_default(),
            last_seen: span.last().map(spelled).unwrap_or_default(),
            is_new: self.is_new_class(class),
        });
        each.collect()
    }

    pub(super) fn is_new_class(&self, class: &str) -> bool {
        // A class for which there was no room is not known to be old.
        self.errors.get(class).is_none_or(|(counts, span)| {
            counts[Which::Candidate] > 0
                && self.cutover.first().is_some()
                && span.first() >= self.cutover.first()
        })
    }

    fn trials(&self) -> Vec<Trial> {
        let mut trials: Vec<_> = self.trials.iter().collect();
        trials.sort_by_key(|(artifact, evidence)| (Reverse(evidence.seen.last()), *artifact));
        let is_new = |class: &str| self.is_new_class(class);
        trials
            .into_iter()
            .map(|(artifact, it)| it.trial(artifact, self.settings.confidence, &is_new))
            .collect()
    }
}
