//! What a report says about cases and their differences.

use std::collections::BTreeMap;

use deepsize::DeepSizeOf;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SourceLine, is_default};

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
    #[serde(default)]
    pub differences: Vec<Difference>,
    /// How many more differences were found than are listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub differences_omitted: usize,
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
    /// The start of its output, for reading only. Left out when the case matched.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stdout: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The processes that outlived the program and were ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leftovers: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, DeepSizeOf)]
pub struct Difference {
    /// `exit_code`, `stdout`, `stderr`, or `fs:` or `jsonfs:` and the path of one file.
    pub target: String,
    /// A JSONPath into the target. `$` is the whole target, and the path of every difference in text.
    pub path: String,
    pub kind: DifferenceKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legacy: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidate: Option<String>,
    /// How both values are written, when either is not UTF-8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
    /// Whether the values are excerpts, taken around the first byte that differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub truncated: bool,
    /// Present when the values are lines of text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    /// What the values alone do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Difference {
    /// Stores both values, as hexadecimal when either is not UTF-8.
    pub fn with_values(self, legacy: Option<&[u8]>, candidate: Option<&[u8]>) -> Self {
        let is_text = [legacy, candidate].into_iter().flatten().all(|value| str::from_utf8(value).is_ok());
        let write = |value: &[u8]| {
            if is_text { String::from_utf8_lossy(value).into_owned() } else { hex::encode(value) }
        };
        let encoding = (!is_text).then_some(Encoding::Hex);
        Self { legacy: legacy.map(write), candidate: candidate.map(write), encoding, ..self }
    }

    /// Legacy's and the candidate's values as the programs wrote them.
    pub fn values(&self) -> [Option<Vec<u8>>; 2] {
        [&self.legacy, &self.candidate].map(|value| {
            let value = value.as_ref()?;
            let decoded = self.encoding.and_then(|Encoding::Hex| hex::decode(value).ok());
            Some(decoded.unwrap_or_else(|| value.clone().into_bytes()))
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, DeepSizeOf)]
#[serde(rename_all = "lowercase")]
pub enum DifferenceKind {
    /// Only legacy has it.
    Missing,
    /// Only the candidate has it.
    Extra,
    #[default]
    #[serde(other)]
    Changed,
}

impl DifferenceKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Extra => "extra",
            Self::Changed => "changed",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, DeepSizeOf)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// Two lower-case hexadecimal digits for each byte.
    Hex,
}

/// Where differing lines stand in each side's text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, DeepSizeOf)]
pub struct Lines {
    /// The first line, counted from 1.
    pub legacy: usize,
    pub candidate: usize,
    /// The lines just before, which both sides share.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub before: String,
    /// The lines just after, which both sides share.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub after: String,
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
