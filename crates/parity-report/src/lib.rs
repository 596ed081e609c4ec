//! The types of `report.json`, the one value in which a run ends, and of `monitor.json` and `cutover.json`.
//!
//! This is a stored format: later versions may only add fields and values. The doc comments are
//! the descriptions in its JSON Schema.

mod audit;
mod bare_failure;
mod case;
mod checksum;
mod code_coverage;
mod comparison;
pub mod cutover;
mod difference;
mod exploration;
mod figure;
mod inventory;
mod layer;
pub mod monitor;
mod ownership;
mod performance;
mod ratchet;
mod read;
mod shard;
mod shell;
mod side;
mod source_ref;
mod spelling;
mod traffic;
mod weakening;
mod which;

pub use audit::{Audit, AuditSettings, BlindSpot, Blindness, BlindnessKind, CaseAudit, Survivor};
pub use bare_failure::BareFailure;
pub use case::{ByHand, CaseInput, CaseReport, CaseStatus, CaseTally, Ledger, SideRun, Tier, case_names};
pub use code_coverage::{CodeCoverage, FileCoverage, FunctionCoverage, UnmeasuredCase, UnreachedRow};
pub use comparison::{
    Observation, Observed, RuleReport, RuleUse, Table, TableColumn, Trace, TraceRecord, TraceSide,
};
use deepsize::DeepSizeOf;
pub use difference::{
    DIGEST_DIGITS, Difference, DifferenceKind, Encoding, HttpRequest, Hunk, Lines, Occurrences,
    OmittedDifferences, Pictures,
};
pub use exploration::{Exploration, Find, FindSeverity, LegacyFailure, SkippedSeeds};
pub use figure::{Figure, parse_number};
pub use inventory::{
    Coverage, Downgrade, Evidence, InventoryChanges, InventoryReport, Proof, RowReport, SubsystemCoverage,
};
pub use layer::{LayerReport, LayerStatus, StepReport, TestCounts, TestResult, TestStatus};
pub use ownership::Ownership;
pub use performance::{Cost, Performance, SlowCase};
pub use ratchet::{Base, CaseDifference, Change, Group, Symptom, WaiverClass, WaiverReport, WaiverStatus};
use serde::{Deserialize, Serialize};
pub use shard::{RunDefinition, Shard};
pub use shell::{posix_word, shell_word};
pub use side::{Confinement, EvidenceKind, SideReport, Sides};
pub use source_ref::{SourcePlace, source_places};
pub use spelling::{amount, count, percent};
pub use traffic::{Conversation, ConversationRow, Recording, RecordingChange, Usage};
pub use weakening::{Loosening, Weakening};
pub use which::Which;

/// The version of `report.json` that this build writes.
pub const FORMAT: u32 = 1;

/// The result of one `parity run`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Report {
    /// The version of this format.
    pub format: u32,
    pub verdict: Verdict,
    /// The commit that was checked out; null outside a git repository.
    pub commit: Option<String>,
    /// That commit's parents. The second of a pull request's test merge is its head.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<String>,
    /// The repository's page on the web, for links to its files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// The project root within the repository; left out when it is the top.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// Whether the work tree differed from that commit when the run began.
    pub dirty: bool,
    /// A digest of the config, the scenario files, their fixtures, the inventory, the waivers, the frozen
    /// results, the cassettes and both commands.
    pub definition_sha256: String,
    /// Whether part of the definition was left out, by a filter, by sharding or by cancelling.
    pub partial: bool,
    #[serde(default)]
    pub cancelled: bool,
    #[serde(default)]
    pub parity_version: String,
    /// Where it ran, such as `linux-x86_64`. Left out when its shards ran on several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub platform: Option<String>,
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
    /// How many distinct values of `behaviour` the cases have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behaviours: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub performance: Option<Performance>,
    pub layers: Vec<LayerReport>,
    #[serde(default)]
    pub tiers: Vec<Tier>,
    pub cases: Vec<CaseReport>,
    /// Every rule that the run's cases have.
    #[serde(default)]
    pub rules: Vec<RuleReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inventory: Option<InventoryReport>,
    /// Past bugs and audit findings. A row's `feature_id` is its `correction_id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corrections: Option<InventoryReport>,
    /// The blocking differences by cause, the most dangerous first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// The waivers that name no case. Each case has its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub orphaned_waivers: Vec<WaiverReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Base>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weakening: Option<Weakening>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The SHA-256 of the file up to the comma before this field, which is its last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checksum: Option<String>,
    /// Whether it was read from a file whose `checksum` is absent or wrong. Reading clears that field.
    #[serde(skip)]
    pub may_be_altered: bool,
    /// The path and the JSON of each field that a saved report has and this version does not know.
    #[serde(skip)]
    pub unknown_fields: Vec<(String, String)>,
}

impl Report {
    /// Each search, with its layer and its step.
    pub fn explorations(&self) -> impl Iterator<Item = (&LayerReport, &StepReport, &Exploration)> {
        let steps = self.layers.iter().flat_map(|layer| layer.steps.iter().map(move |step| (layer, step)));
        steps.filter_map(|(layer, step)| Some((layer, step, step.exploration.as_deref()?)))
    }

    pub fn finds(&self) -> impl Iterator<Item = &Find> {
        self.explorations().flat_map(|(.., search)| &search.finds)
    }

    /// That of the first layer that measured some of legacy's code.
    pub fn code_coverage(&self) -> Option<&CodeCoverage> {
        let steps = self.layers.iter().flat_map(|layer| &layer.steps);
        steps.filter_map(|step| step.code_coverage.as_deref()).find(|coverage| coverage.lines() > 0)
    }

    /// `None` unless it was measured in all the cases, since only such rates can be compared.
    pub fn code_coverage_rate(&self) -> Option<f64> {
        self.code_coverage().filter(|coverage| coverage.is_of_all_cases())?.rate()
    }

    pub fn tally(&self) -> CaseTally {
        CaseTally::of(&self.cases)
    }

    pub fn coverage_rate(&self) -> Option<f64> {
        self.inventory.as_ref().map(|inventory| inventory.coverage.rate)
    }

    /// `file` is relative to the project root. `None` for one outside the repository.
    pub fn path_in_repository(&self, file: &str) -> Option<String> {
        let path = parity_files::paths::confine(&std::path::Path::new(&self.folder).join(file))?;
        Some(path.to_string_lossy().into_owned()).filter(|path| !path.is_empty())
    }

    pub fn waivers(&self) -> impl Iterator<Item = &WaiverReport> {
        self.cases.iter().flat_map(|case| &case.waivers).chain(&self.orphaned_waivers)
    }

    /// Whether a side, or any one case, rests on a stub or on one program run twice.
    pub fn is_synthetic(&self) -> bool {
        let mut sides = self.sides.iter().flat_map(Sides::each);
        sides.any(|(_, side)| side.evidence == EvidenceKind::Synthetic)
            || self.cases.iter().any(|case| case.synthetic)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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

/// One reason why the gate is closed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Layer,
    Case,
    Feature,
    Correction,
    #[serde(other)]
    Run,
}

/// A line in one of the project's files.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[test]
fn the_published_schema_is_the_one_that_the_types_give() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../book/src/reference/report.schema.json");
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Report)).unwrap() + "\n";
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema, "run this test with UPDATE_SCHEMA=1");
}
