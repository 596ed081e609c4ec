//! What a report says about the two sides' time and memory.

use serde::{Deserialize, Serialize};

/// Of the cases in which both sides really ran. It never bears on the verdict.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Performance {
    /// How many cases `legacy` and `candidate` are of: those in which both sides ended alike, and in time.
    pub cases: usize,
    pub legacy: Cost,
    pub candidate: Cost,
    /// The cases in which the candidate took ten times as long and a second longer, the worst first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slow_cases: Vec<SlowCase>,
}

/// What one side used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Cost {
    /// Wall time, summed over the cases.
    pub duration_ms: u64,
    /// The most in any one case in which both sides were measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_memory_bytes: Option<u64>,
    /// Whether it held too little to measure in all of those.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub memory_is_upper_bound: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct SlowCase {
    /// Its id.
    pub case: String,
    pub legacy_ms: u64,
    pub candidate_ms: u64,
}
