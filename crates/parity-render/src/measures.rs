//! The wording of what a run measured besides differences: time, memory, and legacy's behaviours.

use parity_report::{Performance, Report, SlowCase, amount, count};
use serde::Serialize;

/// Below this, one delay in starting a process would decide the ratio.
const MIN_COMPARABLE_MS: u64 = 250;
/// A smaller ratio is within what a busy machine does to one program.
const MIN_TELLING_RATIO: f64 = 1.15;
const ALIKE: &str = "about the same";
const TOO_LITTLE: &str = "too little to compare";

/// Such as `time`, `4 times faster` and `520 ms against legacy's 2.1 s, over 40 cases`.
#[derive(Debug, Serialize)]
pub struct Measure {
    pub name: &'static str,
    /// The gist, in a few words.
    pub headline: String,
    pub detail: String,
}

impl Measure {
    /// The headline and the detail, to follow the name.
    pub fn text(&self) -> String {
        format!("{} ({})", self.headline, self.detail)
    }
}

/// Those that the report has of `time`, `memory` and `behaviours`. They hold no user's text.
pub fn all(report: &Report) -> Vec<Measure> {
    let performance = report.performance.as_ref().filter(|it| it.cases > 0);
    [performance.map(time), performance.and_then(memory), behaviours(report)].into_iter().flatten().collect()
}

/// The worst first.
pub fn slow_cases(report: &Report) -> &[SlowCase] {
    report.performance.as_ref().map_or(&[], |it| &it.slow_cases)
}

/// What stands above the slow cases.
pub fn slow_heading(number: usize) -> String {
    format!("the candidate is at least ten times and a second slower in {}", count(number, "case"))
}

/// What follows a slow case's id: `1.2 s against legacy's 3 ms`.
pub fn slow_times(slow: &SlowCase) -> String {
    times([slow.legacy_ms, slow.candidate_ms])
}

fn time(performance: &Performance) -> Measure {
    let totals = [performance.legacy.duration_ms, performance.candidate.duration_ms];
    let headline = match totals.iter().all(|time| *time < MIN_COMPARABLE_MS) {
        true => "too short to compare".to_owned(),
        false => ratio(totals, ["faster", "slower"]).unwrap_or(ALIKE.to_owned()),
    };
    let detail = format!("{}, over {}", times(totals), count(performance.cases, "case"));
    Measure { name: "time", headline, detail }
}

fn memory(performance: &Performance) -> Option<Measure> {
    let Performance { legacy, candidate, .. } = performance;
    let peaks = [legacy.peak_memory_bytes?, candidate.peak_memory_bytes?];
    let headline = match (legacy.memory_is_upper_bound, candidate.memory_is_upper_bound) {
        (false, false) => ratio(peaks, ["less", "more"]).unwrap_or(ALIKE.to_owned()),
        (true, true) => TOO_LITTLE.to_owned(),
        _ => ratio(peaks, ["less", "more"]).map_or(TOO_LITTLE.to_owned(), |it| format!("at least {it}")),
    };
    let [old, new] = [(legacy, peaks[0]), (candidate, peaks[1])].map(|(cost, peak)| {
        format!(
            "{}{}",
            if cost.memory_is_upper_bound { "at most " } else { "" },
            amount("bytes", peak as f64)
        )
    });
    Some(Measure { name: "memory", headline, detail: format!("{new} at the peak, where legacy held {old}") })
}

fn behaviours(report: &Report) -> Option<Measure> {
    let headline = format!("{} distinct", report.behaviours?);
    let cases = count(report.cases.iter().filter(|case| case.behaviour.is_some()).count(), "case");
    let detail = format!("by how legacy ended and the shape of its output, in {cases}");
    Some(Measure { name: "behaviours", headline, detail })
}

fn times(milliseconds: [u64; 2]) -> String {
    let [legacy, candidate] = milliseconds.map(|value| amount("ms", value as f64));
    format!("{candidate} against legacy's {legacy}")
}

/// `None` for two that are close.
fn ratio(values: [u64; 2], [better, worse]: [&str; 2]) -> Option<String> {
    let [legacy, candidate] = values.map(|value| value.max(1) as f64);
    let (ratio, word) =
        if candidate < legacy { (legacy / candidate, better) } else { (candidate / legacy, worse) };
    match ratio {
        ..MIN_TELLING_RATIO => None,
        ..10.0 => Some(format!("{} times {word}", (ratio * 10.0).round() / 10.0)),
        _ => Some(format!("{ratio:.0} times {word}")),
    }
}
