//! What a report says about how much the gate can see.

use deepsize::DeepSizeOf;
use serde::{Deserialize, Serialize};

use super::is_default;

/// How the audit was asked for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct AuditSettings {
    pub seed: u32,
    /// The most that are tried in one case.
    pub mutations: usize,
    /// A lower score fails the gate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_score: Option<f64>,
}

impl Default for AuditSettings {
    fn default() -> Self {
        Self { seed: 0, mutations: 40, min_score: None }
    }
}

/// What came of mutating the candidate's outputs in the cases that passed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Audit {
    pub terms: AuditSettings,
    /// How many cases were audited.
    pub cases: usize,
    pub tried: usize,
    pub caught: usize,
    /// `caught` over `tried`, from 0 to 1; null when nothing was tried.
    pub score: Option<f64>,
    /// The one that hid most comes first.
    pub blind_spots: Vec<BlindSpot>,
    /// The `id` of each rule that the project wrote and that hid nothing in the run itself.
    pub dead_rules: Vec<usize>,
    /// The ids of the cases that would pass if the candidate did nothing.
    pub vacuous_cases: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct BlindSpot {
    pub cause: Blindness,
    pub survivors: usize,
    pub cases: usize,
}

/// Why the gate did not see a mutation.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Blindness {
    pub kind: BlindnessKind,
    /// For `rule`, the `id` of one of the report's `rules`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<usize>,
    /// For `uncovered`, the output. For `review` and `other`, the target.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum BlindnessKind {
    Rule,
    /// No target compares the output.
    Uncovered,
    /// `extra: review` lists the difference without failing.
    Review,
    KnownGap,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CaseAudit {
    pub tried: usize,
    /// The mutations after which the case still passed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub survivors: Vec<Survivor>,
    /// Whether it would pass if the candidate exited 0 and did nothing else.
    #[serde(skip_serializing_if = "is_default")]
    pub vacuous: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Survivor {
    /// What was mutated, as a difference would name it.
    pub output: String,
    /// Such as "drops the field `$[3].payload`".
    pub mutation: String,
    pub cause: Blindness,
}
