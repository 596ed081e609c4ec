//! What a report says about the feature inventory.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct InventoryReport {
    /// Relative to the project root.
    #[serde(default)]
    pub file: String,
    #[serde(default)]
    pub coverage: Coverage,
    /// In the order in which the subsystems first appear.
    #[serde(default)]
    pub subsystems: Vec<SubsystemCoverage>,
    pub rows: Vec<RowReport>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub verified: usize,
    pub total: usize,
    /// `verified` over `total`, from 0 to 1.
    pub rate: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SubsystemCoverage {
    pub name: String,
    pub coverage: Coverage,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RowReport {
    pub feature_id: String,
    pub proof: Proof,
    #[serde(default)]
    pub subsystem: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub source_ref: String,
    #[serde(default)]
    pub test_id: String,
    #[serde(default)]
    pub owner: String,
    #[serde(default)]
    pub phase: String,
    /// What the row claims: `legacy-only`, `both`, `candidate-only` or `parity-verified`.
    #[serde(default)]
    pub status: String,
    /// The row's other columns, by header.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extra: BTreeMap<String, String>,
    /// The row's line in the file, counted from 1.
    #[serde(default)]
    pub line: usize,
    /// The tests and cases that `test_id` named.
    #[serde(default)]
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub layer: String,
    /// A case's id, or a test's class and name.
    pub id: String,
    /// The case's or the test's status.
    pub status: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    Verified,
    Failed,
    UnknownTest,
    NoTest,
    Waived,
    Pending,
    Dropped,
    #[default]
    #[serde(other)]
    NotRun,
}

impl Proof {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Failed => "failed",
            Self::UnknownTest => "unknown-test",
            Self::NoTest => "no-test",
            Self::Waived => "waived",
            Self::Pending => "pending",
            Self::Dropped => "dropped",
            Self::NotRun => "not-run",
        }
    }
}
