//! What `parity monitor` finds in shadow logs. `monitor.json` is a stored format: later versions may
//! only add fields and values.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Which;

/// All is about the window, unless it says otherwise. Times are in RFC 3339.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    /// The version of this format.
    pub parity_monitor: u32,
    pub health: Health,
    pub alerts: Vec<Alert>,
    pub from: String,
    pub to: String,
    /// Of the whole logs.
    pub lines: Lines,
    pub hosts: usize,
    /// How many calls had each outcome.
    pub outcomes: BTreeMap<String, u64>,
    pub dropped: Vec<Dropped>,
    pub parity: Parity,
    /// The latest days of the whole logs.
    pub days: Vec<Day>,
    /// Over those days, the most frequent first.
    pub drift: Vec<Drift>,
    pub distributions: Vec<Distribution>,
    pub findings: Vec<Findings>,
    pub crashes: Vec<Crashes>,
    pub tools: Vec<Tool>,
    /// Of the whole logs.
    pub errors: Vec<ErrorClass>,
    /// When the candidate first served.
    pub cutover_at: Option<String>,
    /// Each build of the candidate in the whole logs, the latest first.
    pub candidates: Vec<Trial>,
    /// Files that the shadowing side wrote and that were not compared, with how often.
    pub unwatched: BTreeMap<String, u64>,
    /// The latest whose inputs were kept, the latest first.
    pub mismatches: Vec<Mismatch>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Healthy,
    Review,
    Urgent,
    /// There is no sample, and nothing urgent.
    #[default]
    #[serde(other)]
    Unproven,
}

impl Health {
    pub fn as_str(self) -> &'static str {
        ["healthy", "review", "urgent", "unproven"][self as usize]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Alert {
    /// Its key in the config.
    pub name: String,
    /// `urgent` or `review`.
    pub severity: Health,
    pub message: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Lines {
    pub records: u64,
    /// By `torn`, `foreign`, `altered`, `repeated` and `future`.
    pub flaws: BTreeMap<String, Flaw>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Flaw {
    pub count: u64,
    /// As `FILE:LINE`.
    pub first: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Dropped {
    pub reason: String,
    pub count: u64,
    /// Of the last one read.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Parity {
    pub samples: u64,
    pub matched: u64,
    /// From 0 to 1, and null without samples.
    pub rate: Option<f64>,
    #[serde(default)]
    pub calls: Calls,
    /// The one-sided lower bound on the rate, which holds for the samples and for the distinct calls.
    pub bound: Option<f64>,
    pub confidence: f64,
}

/// The distinct calls among some samples. One has matched only if it did so every time.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Calls {
    pub matched: u64,
    pub differed: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Day {
    /// In UTC.
    pub day: String,
    pub calls: u64,
    pub samples: u64,
    pub matched: u64,
    /// Over as many days as the window has, ending with this one.
    pub rolling: Parity,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Drift {
    pub field: String,
    /// In how many of the window's samples it differed.
    pub samples: u64,
    /// The same for each of the summary's `days`.
    pub by_day: Vec<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Distribution {
    pub label: String,
    pub side: Which,
    /// `ms`, `memory`, `tokens` or `cost`.
    pub metric: String,
    #[serde(flatten)]
    pub spread: Spread,
}

/// The quantiles are at most 1% too high.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Spread {
    pub count: u64,
    pub mean: f64,
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    pub category: String,
    pub legacy: u64,
    pub candidate: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Crashes {
    pub side: Which,
    pub category: String,
    pub count: u64,
    pub runs: u64,
    pub rate: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub side: Which,
    pub calls: u64,
    pub errors: u64,
    pub error_rate: f64,
    pub ms: Option<Spread>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ErrorClass {
    pub class: String,
    pub legacy: u64,
    pub candidate: u64,
    pub first_seen: String,
    pub last_seen: String,
    /// Whether the candidate has it, and neither side had it before the candidate first served.
    pub is_new: bool,
}

/// What the logs say of one build of the candidate. Synthetic samples are only counted.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trial {
    /// Empty for the records that name none.
    pub artifact: String,
    pub last_seen: String,
    pub synthetic: u64,
    pub dropped: u64,
    /// The samples that matched, but in which something went uncompared.
    pub unwatched: u64,
    /// The samples that matched, but in which legacy did not exit 0.
    pub failed_alike: u64,
    /// By the digest of what they compared, and under which rules.
    pub matches_by_terms: BTreeMap<String, Matches>,
    /// The build, and how many samples it has.
    pub samples_by_build: BTreeMap<String, u64>,
    /// In the whole logs.
    pub parity: Parity,
    pub parity_in_window: Parity,
    pub canary: Option<Canary>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Matches {
    pub count: u64,
    /// Those of them in which something went uncompared.
    pub unwatched: u64,
}

/// Of the calls that this build served.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Canary {
    /// How many there were.
    pub cohort: u64,
    pub hosts: u64,
    /// From the start of the first to the start of the last.
    pub seconds: f64,
    pub parity: Parity,
    pub parity_in_window: Parity,
    /// Those of `CANARY_METRICS` for which there are measurements.
    pub metrics: BTreeMap<String, f64>,
    pub metrics_in_window: BTreeMap<String, f64>,
}

pub const CANARY_METRICS: [&str; 10] = [
    "crash_rate",
    "error_rate",
    "mismatch_rate",
    "tool_error_rate",
    "p50_ms",
    "p99_ms",
    "p99_memory",
    "mean_tokens",
    "mean_cost",
    "new_error_classes",
];

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mismatch {
    pub time: String,
    pub id: String,
    pub host: String,
    pub outcome: String,
    pub fields: Vec<String>,
}

/// Each alert that the monitor can raise, and how severe it is.
pub const ALERTS: [(&str, Health); 5] = [
    ("parity_under", Health::Urgent),
    ("crashes_over", Health::Urgent),
    ("expired_rule", Health::Urgent),
    ("cost_rise_over", Health::Review),
    ("new_error_class", Health::Review),
];
