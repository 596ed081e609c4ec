//! Decides which alerts the sums raise.

use parity_report::monitor::Alert;
use parity_report::{Which, percent};

use super::{Tally, spelled};

/// Keeps a value that lies exactly on its threshold from crossing it by rounding.
const ROUNDING: f64 = 1e-9;

impl Tally {
    /// The urgent ones come first.
    pub(super) fn alerts(&self) -> Vec<Alert> {
        let raised = [
            Vec::from_iter(self.low_parity()),
            Vec::from_iter(self.many_crashes()),
            self.window.expired_rules.messages(),
            self.rising_costs(),
            self.new_error_classes(),
        ];
        let each = parity_report::monitor::ALERTS.into_iter().zip(raised).flat_map(
            |((name, severity), messages)| {
                messages.into_iter().map(move |message| Alert { name: name.to_owned(), severity, message })
            },
        );
        each.collect()
    }

    fn low_parity(&self) -> Option<String> {
        let (limit, rate) = (self.settings.parity_under?, self.window.parity.ratio.rate()?);
        (rate < limit).then(|| format!("parity is {}, under {}", percent(rate), percent(limit)))
    }

    fn many_crashes(&self) -> Option<String> {
        let (factor, rate) =
            (self.settings.crashes_over?, self.window.sides[Which::Candidate].crashes.rate()?);
        let baseline = self.settings.crash_baseline.or(self.legacy_crashes.rate()).unwrap_or(0.0);
        (rate > factor * baseline + ROUNDING).then(|| {
            format!(
                "the candidate crashes in {} of its runs, more than {factor} times the baseline of {}",
                percent(rate),
                percent(baseline)
            )
        })
    }

    fn rising_costs(&self) -> Vec<String> {
        let Some(limit) = self.settings.cost_rise_over else { return Vec::new() };
        let mut messages = Vec::new();
        for (label, series) in self.costs.each() {
            let label = if label.is_empty() { "no label".to_owned() } else { format!("the label `{label}`") };
            let mut each = ["a served call", "the candidate's run"].into_iter().zip(series);
            messages.extend(each.find_map(|(what, [now, before])| {
                let (now, before) = (now.value()?, before.value()?);
                (now > before * (1.0 + limit + ROUNDING)).then(|| {
                    let rise = if before > 0.0 { percent(now / before - 1.0) } else { "from nothing".to_owned() };
                    format!("the mean cost of {what} with {label} is up {rise}: {now:.4} against {before:.4} in the window before")
                })
            }));
        }
        messages
    }

    fn new_error_classes(&self) -> Vec<String> {
        let classes =
            self.errors.each().filter(|(class, _)| self.settings.new_error_class && self.is_new_class(class));
        let recent = classes.filter_map(|(class, (_, span))| {
            let (first, last) = span.0?;
            (last > self.now - self.settings.window).then(|| {
                format!(
                    "the error class `{class}` was not seen before the cutover, and first at {}",
                    spelled(first)
                )
            })
        });
        recent.collect()
    }
}
