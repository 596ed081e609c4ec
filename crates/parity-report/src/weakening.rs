//! What a report says about changes to the gate itself.

use serde::{Deserialize, Serialize};

use super::{SourceLine, is_default};

/// How the gate's definition has become looser since the base commit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Weakening {
    /// The base commit; null when it could not be found.
    pub base: Option<String>,
    /// Why the two definitions were not compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<String>,
    pub changes: Vec<Loosening>,
    /// Whether the base's config closes the gate for them, until they are allowed.
    pub blocks: bool,
    /// What would allow them.
    #[serde(skip_serializing_if = "is_default")]
    pub remedy: String,
    /// The label or the review that has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_by: Option<String>,
}

/// One change that may let through what the base would not.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Loosening {
    /// `rule`, `waiver`, `known-gap`, `case`, `target`, `assertion`, `step`, `row`, `setting`, `legacy`,
    /// `frozen`, `cassette` or `workflow`.
    pub kind: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLine>,
    /// The ids of the first 20 cases or rows that it bears on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub affects: Vec<String>,
    /// How many there are in all.
    #[serde(skip_serializing_if = "is_default")]
    pub affected: usize,
}
