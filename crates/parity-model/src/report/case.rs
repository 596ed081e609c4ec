//! What a report says about cases.

use std::collections::BTreeMap;

use deepsize::DeepSizeOf;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Difference, Observation, RuleUse, SourceLine, Trace, is_default};

/// One scenario file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tier {
    /// The file's stem, which begins the id of each of its cases.
    pub name: String,
    pub layer: String,
    /// Relative to the project root.
    pub file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    pub cases: CaseTally,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, DeepSizeOf)]
pub struct CaseReport {
    /// `<file stem>/<name>`.
    pub id: String,
    pub name: String,
    pub status: CaseStatus,
    #[serde(default)]
    pub layer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Why the case is an error or was skipped, or why its known gap does not excuse it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_gap: Option<String>,
    #[serde(default)]
    pub duration_ms: u64,
    #[serde(default)]
    pub source: SourceLine,
    /// The command that runs this case alone.
    #[serde(default)]
    pub reproduce: String,
    /// What both sides were given. Left out when the case matched or was skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<CaseInput>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legacy: Option<SideRun>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidate: Option<SideRun>,
    /// Those that block come first.
    #[serde(default)]
    pub differences: Vec<Difference>,
    /// How many more differences were found than are listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub differences_omitted: usize,
    /// Formats or rules under which a target would be equal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<Trace>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observations: Vec<Observation>,
    /// The rules that applied to something in this case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleUse>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, DeepSizeOf)]
#[serde(rename_all = "lowercase")]
pub enum CaseStatus {
    Matched,
    Waived,
    Covered,
    Skipped,
    Diverged,
    Flaky,
    Unsupported,
    #[default]
    #[serde(other)]
    Error,
}

impl CaseStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Matched => "matched",
            Self::Waived => "waived",
            Self::Covered => "covered",
            Self::Skipped => "skipped",
            Self::Diverged => "diverged",
            Self::Flaky => "flaky",
            Self::Unsupported => "unsupported",
            Self::Error => "error",
        }
    }

    /// Whether the status alone keeps the gate closed.
    pub fn blocks(self) -> bool {
        self == Self::Diverged || self.is_unproven()
    }

    pub fn is_unproven(self) -> bool {
        matches!(self, Self::Error | Self::Flaky | Self::Unsupported)
    }
}

/// A case's fields as they were written, with its defaults applied. Long texts are cut.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, DeepSizeOf)]
#[serde(default)]
pub struct CaseInput {
    pub argv: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub setup: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cwd: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stdin: String,
}

/// How one side of a case ran.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, DeepSizeOf)]
pub struct SideRun {
    /// How it ended, as the `exit_code` target shows it: `0`, `signal TERM`, `timeout`.
    pub ended: String,
    pub duration_ms: u64,
    /// The most that any one of its processes held. Measured only when the case asks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_memory_bytes: Option<u64>,
    /// The start of its output, for reading only. Left out when the case matched.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stdout: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The processes that outlived the program and were ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leftovers: Vec<String>,
}

/// Cases counted by status.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CaseTally {
    pub matched: usize,
    pub waived: usize,
    pub covered: usize,
    pub diverged: usize,
    /// `error`, `flaky` and `unsupported`.
    pub unproven: usize,
    pub skipped: usize,
}

impl CaseTally {
    pub fn of<'a>(cases: impl IntoIterator<Item = &'a CaseReport>) -> Self {
        let mut tally = Self::default();
        for case in cases {
            match case.status {
                CaseStatus::Matched => tally.matched += 1,
                CaseStatus::Waived => tally.waived += 1,
                CaseStatus::Covered => tally.covered += 1,
                CaseStatus::Diverged => tally.diverged += 1,
                CaseStatus::Error | CaseStatus::Flaky | CaseStatus::Unsupported => tally.unproven += 1,
                CaseStatus::Skipped => tally.skipped += 1,
            }
        }
        tally
    }

    pub fn total(&self) -> usize {
        self.two_sided() + self.covered + self.skipped
    }

    /// The cases that were to be compared and were not skipped.
    pub fn two_sided(&self) -> usize {
        self.matched + self.waived + self.diverged + self.unproven
    }

    pub fn parity_rate(&self) -> Option<f64> {
        (self.two_sided() > 0).then(|| self.matched as f64 / self.two_sided() as f64)
    }
}
