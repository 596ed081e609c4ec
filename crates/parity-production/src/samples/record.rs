//! One line of the shadow log. This is a stored format: later versions may only add fields and values.

use std::collections::BTreeMap;

use parity_report::{Usage, Which, is_default};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    /// The version of this format. It comes first, and tells a record from any other line.
    pub parity_shadow: u32,
    pub id: String,
    /// When the call began, in RFC 3339.
    pub time: String,
    #[serde(default)]
    pub host: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: String,
    pub serving: Which,
    pub outcome: SampleOutcome,
    /// The candidate's SHA-256, if the candidate ran and its host can tell what it consists of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub artifact: Option<String>,
    /// The digest of what the sample compared, and under which rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terms: Option<String>,
    /// Those of the rules that had expired, each with its last day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expired_rules: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub call: Option<CallDigest>,
    /// Set when the serving side printed nothing on stdout, changed no watched file and made no recorded request.
    #[serde(default, skip_serializing_if = "is_default")]
    pub showed_only: Option<ShowedOnly>,
    /// Whether a side was a stub, or both were one program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub synthetic: bool,
    /// Why the sample was dropped, in one word.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: Option<String>,
    /// The places that differ, without their values.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<String>,
    /// The files that a side changed and the connections that it tried, which were not compared.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unwatched: Vec<String>,
    /// Whether its inputs were kept for `parity capture`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub legacy: Option<Measured>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub candidate: Option<Measured>,
}

/// Tells a sample from those with other inputs, and gives no input away.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallDigest {
    /// Only digests under the same salt can be compared.
    pub salt_id: String,
    pub digest: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShowedOnly {
    Stderr,
    #[serde(other)]
    ExitCode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SampleOutcome {
    Unsampled,
    Dropped,
    Matched,
    Diverged,
    Timeout,
    #[serde(other)]
    Error,
}

/// How one side ran.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// As the `exit_code` target shows it.
    pub ended: String,
    pub ms: f64,
    /// In bytes, at the peak.
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub usage: Option<Usage>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tools: Vec<ToolUse>,
    /// How many there were in each category.
    #[serde(default, skip_serializing_if = "is_default")]
    pub findings: BTreeMap<String, u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub errors: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolUse {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ms: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub failed: bool,
}

impl Record {
    pub fn new(id: String, time: std::time::SystemTime, serving: Which) -> Self {
        Self {
            parity_shadow: 1,
            id,
            time: humantime::format_rfc3339_millis(time).to_string(),
            host: String::new(),
            label: String::new(),
            serving,
            outcome: SampleOutcome::Unsampled,
            artifact: None,
            terms: None,
            expired_rules: BTreeMap::new(),
            call: None,
            showed_only: None,
            synthetic: false,
            reason: None,
            detail: None,
            fields: Vec::new(),
            unwatched: Vec::new(),
            kept: false,
            legacy: None,
            candidate: None,
        }
    }

    pub fn side(&self, which: Which) -> Option<&Measured> {
        [&self.legacy, &self.candidate][which].as_ref()
    }

    pub fn side_mut(&mut self, which: Which) -> &mut Option<Measured> {
        if which == Which::Legacy { &mut self.legacy } else { &mut self.candidate }
    }
}

impl SampleOutcome {
    /// Whether it counts towards the parity rate, or against it.
    pub fn is_sample(self) -> bool {
        !matches!(self, Self::Unsampled | Self::Dropped)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unsampled => "unsampled",
            Self::Dropped => "dropped",
            Self::Matched => "matched",
            Self::Diverged => "diverged",
            Self::Timeout => "timeout",
            Self::Error => "error",
        }
    }
}
