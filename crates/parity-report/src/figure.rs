//! A number that a step reported, or that was measured of it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Figure {
    pub name: String,
    /// A percentage is stored as a share of 1, and memory in bytes.
    pub value: f64,
}

impl Figure {
    pub const MEMORY_GROWTH: &str = "memory_growth";
    pub const PEAK_MEMORY: &str = "peak_memory";
    pub const LEFT_RUNNING: &str = "left_running";
    /// What `measure` gives. No step may report these itself.
    pub const MEASURED: [&str; 3] = [Self::MEMORY_GROWTH, Self::PEAK_MEMORY, Self::LEFT_RUNNING];

    /// A number, a percentage or a fraction such as `83/100`. A rate must be from 0 to 1.
    pub fn parse(name: &str, text: &str) -> Option<Self> {
        let number = crate::parse_number;
        let value = match text.split_once('/') {
            Some((part, whole)) => number(part)? / number(whole)?,
            None => number(text)?,
        };
        let is_a_rate = name.rsplit('_').next() == Some("rate");
        (value.is_finite() && (!is_a_rate || (0.0..=1.0).contains(&value)))
            .then(|| Self { name: name.to_owned(), value })
    }
}

impl std::fmt::Display for Figure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.name, crate::amount(&self.name, self.value))
    }
}

/// A finite number, or a percentage.
pub fn parse_number(text: &str) -> Option<f64> {
    // Dividing by 100 would not give the double that the same decimal fraction does.
    let text = text.trim();
    let plain = text.strip_suffix('%').map_or(text.to_owned(), |number| format!("{}e-2", number.trim()));
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}
