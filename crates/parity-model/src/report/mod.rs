//! The types of `report.json`, the one value in which a run ends.
//!
//! This is a stored format: later versions may only add fields and values. The doc comments are
//! the descriptions in its JSON Schema.

mod case;
mod comparison;
mod difference;
mod inventory;
mod layer;
mod read;

use deepsize::DeepSizeOf;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use case::{CaseInput, CaseReport, CaseStatus, CaseTally, SideRun, Tier};
pub use comparison::{Observation, Observed, RuleReport, RuleUse, Trace, TraceSide};
pub use difference::{Difference, DifferenceKind, Encoding, Lines};
pub use inventory::{Coverage, Evidence, InventoryReport, Proof, RowReport, SubsystemCoverage};
pub use layer::{LayerReport, LayerStatus, StepReport, TestCounts, TestResult, TestStatus};

/// The version of `report.json` that this build writes.
pub const FORMAT: u32 = 1;

/// The result of one `parity run`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of this format.
    pub format: u32,
    pub verdict: Verdict,
    /// The commit that was checked out; null outside a git repository.
    pub commit: Option<String>,
    /// Whether the work tree differed from that commit when the run began.
    pub dirty: bool,
    /// A digest of the config, the scenario files, the inventory and both commands.
    pub definition_sha256: String,
    /// Whether part of the definition was left out, by a filter or by cancelling.
    pub partial: bool,
    #[serde(default)]
    pub cancelled: bool,
    #[serde(default)]
    pub parity_version: String,
    /// RFC 3339, in UTC.
    #[serde(default)]
    pub started_at: String,
    #[serde(default)]
    pub duration_ms: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sides: Option<Sides>,
    /// Every reason why the verdict is not `pass`.
    #[serde(default)]
    pub problems: Vec<Problem>,
    /// Things worth a look that do not change the verdict.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// `matched` over all two-sided cases that were not skipped, from 0 to 1; null when there are none.
    #[serde(default)]
    pub parity_rate: Option<f64>,
    pub layers: Vec<LayerReport>,
    #[serde(default)]
    pub tiers: Vec<Tier>,
    pub cases: Vec<CaseReport>,
    /// Every rule that the run's cases have.
    #[serde(default)]
    pub rules: Vec<RuleReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inventory: Option<InventoryReport>,
}

impl Report {
    pub fn tally(&self) -> CaseTally {
        CaseTally::of(&self.cases)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    #[default]
    #[serde(other)]
    Unproven,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unproven => "unproven",
        }
    }
}

/// The two programs that were compared.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sides {
    pub legacy: SideReport,
    pub candidate: SideReport,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SideReport {
    /// The command as it was written, one word an item.
    pub command: Vec<String>,
}

/// One reason why the gate is closed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    /// The verdict that this problem alone would give.
    pub verdict: Verdict,
    pub about: Subject,
    /// The layer's name, the case's id or the row's `feature_id`; empty for the run.
    pub name: String,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLine>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Layer,
    Case,
    Feature,
    #[serde(other)]
    Run,
}

/// A line in one of the project's files.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, DeepSizeOf)]
pub struct SourceLine {
    /// Relative to the project root.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

impl std::fmt::Display for SourceLine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
