//! What a shard's report carries so that `parity merge` needs nothing but the reports.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Shard {
    /// Counted from 1. The cases are dealt to the shards in turn.
    pub index: usize,
    pub count: usize,
    /// What every shard of one run has in common.
    pub whole: RunDefinition,
    /// The ids of its cases that this event skips and the nightly run does not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nightly_cases: Vec<String>,
}

/// The facts about a run that its cases and layers do not show.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RunDefinition {
    /// How many cases were selected.
    pub cases: usize,
    /// Whether a filter was given.
    pub filtered: bool,
    pub keep_going: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<super::AuditSettings>,
    /// Whether some case expects legacy to fail.
    pub expects_failure: bool,
    pub due_phases: Option<Vec<String>>,
    /// The names of each case that a filter left out, beginning with its id.
    pub filtered_out: Vec<Vec<String>>,
    /// The names of the layers that this event skips and the nightly run does not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nightly_layers: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inventory_changes: Option<super::InventoryChanges>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weakening: Option<super::Weakening>,
    /// Those that reading the project gave.
    pub warnings: Vec<String>,
}
