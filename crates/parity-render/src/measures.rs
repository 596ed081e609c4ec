//! The wording of what a run measured besides differences: time, memory, and legacy's behaviours.

use parity_report::{Performance, Report, SlowCase, amount, count};
use serde::Serialize;

/// Below this, starting a process is most of the time, and a ratio would be noise.
const MIN_COMPARABLE_MS: u64 = 20;
/// A smaller ratio is within what a busy machine does to one program.
const MIN_TELLING_RATIO: f64 = 1.15;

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
    against("ms", [slow.legacy_ms, slow.candidate_ms])
}

fn time(performance: &Performance) -> Measure {
    let times = [performance.legacy.duration_ms, performance.candidate.duration_ms];
    let headline = match times.iter().all(|time| *time < MIN_COMPARABLE_MS) {
        true => "too short to compare".to_owned(),
        false => ratio(times, ["faster", "slower"]),
    };
    let detail = format!("{}, over {}", against("ms", times), count(performance.cases, "case"));
    Measure { name: "time", headline, detail }
}

fn memory(performance: &Performance) -> Option<Measure> {
    let peaks = [performance.legacy.peak_memory_bytes?, performance.candidate.peak_memory_bytes?];
    let detail = format!("{}, at the peak", against("bytes", peaks));
    Some(Measure { name: "memory", headline: ratio(peaks, ["less", "more"]), detail })
}

fn behaviours(report: &Report) -> Option<Measure> {
    let headline = format!("{} distinct", report.behaviours?);
    let cases = count(report.cases.iter().filter(|case| case.behaviour.is_some()).count(), "case");
    let detail = format!("by how legacy ended and the shape of its output, in {cases}");
    Some(Measure { name: "behaviours", headline, detail })
}

fn against(unit: &str, values: [u64; 2]) -> String {
    let [legacy, candidate] = values.map(|value| amount(unit, value as f64));
    format!("{candidate} against legacy's {legacy}")
}

fn ratio(values: [u64; 2], [better, worse]: [&str; 2]) -> String {
    let [legacy, candidate] = values.map(|value| value.max(1) as f64);
    let (ratio, word) =
        if candidate < legacy { (legacy / candidate, better) } else { (candidate / legacy, worse) };
    match ratio {
        ..MIN_TELLING_RATIO => "about the same".to_owned(),
        ..10.0 => format!("{} times {word}", (ratio * 10.0).round() / 10.0),
        _ => format!("{ratio:.0} times {word}"),
    }
}
