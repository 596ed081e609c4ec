//! What a report says about the feature inventory.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct InventoryReport {
    /// Relative to the project root.
    #[serde(default)]
    pub file: String,
    #[serde(default)]
    pub coverage: Coverage,
    /// In the order in which the subsystems first appear.
    #[serde(default)]
    pub subsystems: Vec<SubsystemCoverage>,
    /// Like `subsystems`, as are `owners` and `statuses`.
    #[serde(default)]
    pub phases: Vec<SubsystemCoverage>,
    #[serde(default)]
    pub owners: Vec<SubsystemCoverage>,
    #[serde(default)]
    pub statuses: Vec<SubsystemCoverage>,
    pub rows: Vec<RowReport>,
    /// Present when there was a base to compare with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<InventoryChanges>,
}

impl InventoryReport {
    /// Each column by which coverage is broken down, with its groups.
    pub fn breakdowns(&self) -> [(&'static str, &[SubsystemCoverage]); 4] {
        [
            ("Subsystem", &self.subsystems),
            ("Phase", &self.phases),
            ("Owner", &self.owners),
            ("Status", &self.statuses),
        ]
    }
}

/// What a change did to the inventory, and to the paths that it watches.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct InventoryChanges {
    /// The commit that was compared with.
    pub base: Option<String>,
    /// Why the watched paths could not be compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<String>,
    /// Whether the base's inventory has rows that cannot be read, which are then in neither list.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub base_is_damaged: bool,
    /// Whether leaving the inventory alone fails the gate.
    pub required: bool,
    /// Whether the inventory's file changed.
    pub edited: bool,
    /// The watched files that changed.
    pub watched: Vec<String>,
    /// The ids of the rows whose `source_ref` is among those files.
    pub touched: Vec<String>,
    /// The ids of the rows that are gone.
    pub removed: Vec<String>,
    pub downgraded: Vec<Downgrade>,
}

/// A row that promises or proves less than it did.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Downgrade {
    pub feature_id: String,
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Coverage {
    pub verified: usize,
    pub total: usize,
    /// `verified` over `total`, from 0 to 1.
    pub rate: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SubsystemCoverage {
    pub name: String,
    pub coverage: Coverage,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// The ids of the cases that name this row under `proves`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub named_by: Vec<String>,
    /// The layers in which its tests and cases ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<String>,
    /// Whether it is `not-run` only because the nightly run is the one to prove it.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub nightly: bool,
    /// The items of the smoke checklist that prove it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub smoke_items: Vec<String>,
    /// Whether only those are still to show it verified, which they do at the cutover.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub awaits_smoke: bool,
    /// The worst 20 of its tests and cases.
    #[serde(default)]
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Evidence {
    pub layer: String,
    /// A case's id, or a test's class and name.
    pub id: String,
    /// The case's or the test's status.
    pub status: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
