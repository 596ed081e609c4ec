//! How rates and measurements are written for people, by the gates and the views alike.

use std::fmt;
use std::time::Duration;

use crate::monitor::Parity;

/// With one decimal, or with as many more as keep it from being rounded onto a whole percent.
pub fn percent(rate: f64) -> String {
    let exact = rate * 100.0;
    let is_whole = (exact - exact.round()).abs() < 1e-9;
    let spelled = (1..=6).map(|decimals| format!("{exact:.decimals$}")).find(|text| !text.ends_with('0'));
    format!("{}%", spelled.filter(|_| !is_whole).unwrap_or_else(|| format!("{exact:.0}")))
}

/// A measurement, in the unit that the end of its name implies.
pub fn amount(name: &str, value: f64) -> String {
    let plain = |value: f64, decimals: usize| {
        format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    match name.rsplit('_').next().unwrap_or(name) {
        "rate" => percent(value),
        "ms" if value >= 1000.0 => format!("{} s", plain(value / 1000.0, 2)),
        "ms" => format!("{} ms", plain(value, 1)),
        "seconds" if value < 60.0 => format!("{}s", plain(value, 3)),
        "seconds" => humantime::format_duration(Duration::from_secs(value as u64)).to_string(),
        "memory" | "growth" | "bytes" if value >= 1e9 => format!("{} GB", plain(value / 1e9, 3)),
        "memory" | "growth" | "bytes" => format!("{} MB", plain(value / 1e6, 1)),
        "tokens" => plain(value, 1),
        _ => plain(value, 6),
    }
}

/// `6 of 7 samples matched: 85.7%, and at least 47.9% with 95% confidence`.
impl fmt::Display for Parity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((rate, bound)) = self.rate.zip(self.bound) else { return f.write_str("no samples") };
        let (samples, confidence) = (crate::count(self.samples as usize, "sample"), percent(self.confidence));
        let (matched, rate, bound) = (self.matched, percent(rate), percent(bound));
        write!(
            f,
            "{matched} of {samples} matched: {rate}, and at least {bound} with {confidence} confidence"
        )?;
        match self.calls.matched + self.calls.differed {
            calls if calls == self.samples => Ok(()),
            calls => write!(f, ", over {}", crate::count(calls as usize, "distinct call")),
        }
    }
}

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_near_miss_is_not_rounded_onto_its_target() {
        let spelled = [0.6518, 0.98999, 0.99, 1.0, 0.0004].map(super::percent);
        assert_eq!(spelled, ["65.2%", "98.999%", "99%", "100%", "0.04%"]);
    }
}
