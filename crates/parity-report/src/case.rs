//! What a report says about cases.

use std::collections::BTreeMap;

use deepsize::DeepSizeOf;
use serde::{Deserialize, Serialize};

use super::{
    Difference, Observation, OmittedDifferences, Recording, RuleUse, SourceLine, Table, Trace, Usage,
    WaiverReport, WaiverStatus, is_default,
};
use crate::Which;

/// One scenario file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseReport {
    /// `<file stem>/<name>`.
    pub id: String,
    pub name: String,
    /// The name as it was written, when `each` made this case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub known_gap_upkeep: super::Ownership,
    /// The one side on which it runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Which>,
    /// The side whose frozen result stood in for legacy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frozen_from: Option<Which>,
    /// Whether legacy is still there, and has changed since that result was frozen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub legacy_changed: bool,
    /// Whether that result is of version 1, and so lacks modes, times, hard links, refused writes and credentials.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frozen_lacks_attributes: bool,
    /// Whether it passes only because the gate was weakened: the base's terms would not pass the same output.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fails_at_base: bool,
    /// How many of the candidate's requests were answered by one of the cassette's alternatives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternatives: usize,
    /// How those requests differ from legacy's. Each note has the alternative's reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternative_differences: Vec<Difference>,
    /// For each service with `conversation`, the request in which the sides first part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conversations: Vec<super::Conversation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<Recording>,
    /// Whether a side was a stub, the candidate might use legacy, or both were the same program given the same things.
    #[serde(default, skip_serializing_if = "is_default")]
    pub synthetic: bool,
    /// Whether `allow` let the candidate use legacy's files.
    #[serde(default, skip_serializing_if = "is_default")]
    pub may_use_legacy: bool,
    /// Whether both were the same program, and the config does not say that this is meant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub same_program: bool,
    /// Whether both sides exited 0 and did nothing, where neither `expect` nor `compare` asks for that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub silent: bool,
    /// Present when both sides did nothing but fail, and the case has no `expect`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bare_failure: Option<super::BareFailure>,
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
    /// A digest of how legacy ended and of the shape of what it produced, without the values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<String>,
    /// Those that nothing excuses come first, then those that are waived, and then those for review.
    #[serde(default)]
    pub differences: Vec<Difference>,
    /// How many more differences were found than are listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub differences_omitted: usize,
    /// The digests of the blocking ones among those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<OmittedDifferences>,
    /// Stands for the blocking ones that have no digest of their own, so that a waiver can be tied to them together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unlisted: Option<Box<Difference>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waivers: Vec<WaiverReport>,
    /// Things worth a look that do not change its status.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Formats or rules under which a target would be equal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<Trace>,
    /// One for each table whose rows differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observations: Vec<Observation>,
    /// The rules that applied to something in this case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleUse>,
    /// How often legacy ran again, to see whether it varies where the sides differ.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reruns: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<super::CaseAudit>,
}

impl CaseReport {
    /// The differences that would fail it if nothing excused them.
    pub fn blocking(&self) -> impl Iterator<Item = &Difference> {
        self.differences.iter().chain(self.unlisted.as_deref()).filter(|difference| !difference.review)
    }

    pub fn blocking_mut(&mut self) -> impl Iterator<Item = &mut Difference> {
        self.differences
            .iter_mut()
            .chain(self.unlisted.as_deref_mut())
            .filter(|difference| !difference.review)
    }

    /// Of all the differences that block, whether they are listed or not.
    pub fn digests(&self) -> impl Iterator<Item = &String> {
        let omitted = self.omitted.iter().flat_map(|omitted| &omitted.digests);
        self.blocking().filter_map(|difference| difference.digest.as_ref()).chain(omitted)
    }

    /// How many of the differences that are not listed lack a waiver.
    pub fn omitted_without_waiver(&self) -> usize {
        let waived = self.omitted.iter().filter(|omitted| omitted.waived);
        self.differences_omitted.saturating_sub(waived.map(|omitted| omitted.digests.len()).sum())
    }

    /// The same case, had it not run.
    #[must_use]
    pub fn skipped(&self, reason: &str) -> Self {
        let unchecked = |waiver: &WaiverReport| match waiver.status {
            WaiverStatus::Expired => waiver.clone(),
            _ => WaiverReport { status: WaiverStatus::Unchecked, ..waiver.clone() },
        };
        let Self { id, name, family, layer, description, known_gap, only, source, reproduce, .. } =
            self.clone();
        Self {
            status: CaseStatus::Skipped,
            reason: Some(reason.to_owned()),
            waivers: self.waivers.iter().map(unchecked).collect(),
            id,
            name,
            family,
            layer,
            description,
            known_gap,
            known_gap_upkeep: self.known_gap_upkeep.clone(),
            only,
            source,
            reproduce,
            ..Self::default()
        }
    }

    pub fn names(&self) -> Vec<String> {
        crate::case_names(&self.id, &self.name, self.family.as_deref())
    }

    pub fn side(&self, which: Which) -> Option<&SideRun> {
        [&self.legacy, &self.candidate][which].as_ref()
    }

    /// Whether its differences are all that there are.
    pub fn was_compared(&self) -> bool {
        matches!(
            self.status,
            CaseStatus::Matched | CaseStatus::Waived | CaseStatus::Covered | CaseStatus::Diverged
        )
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CaseInput {
    /// The side's command, which `argv` follows. Left out when the case has its own, with which `argv` then begins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub program: Vec<String>,
    pub argv: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub setup: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cwd: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stdin: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub pipeline: String,
    /// The paths that `files` and `fixtures` laid in the sandbox.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// The content of those that the case spells out.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub contents: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub during: Vec<String>,
    /// The first of its requests, each as its method and its path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub http: Vec<String>,
    /// The candidate's `argv`, where it is not legacy's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate_argv: Option<Vec<String>>,
    /// The `argv` of each run after the first, which the other fields describe.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub later_runs: Vec<Vec<String>>,
    /// The whole size of its arguments, stdin, files and `setup`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    /// Of all that the sides were given. A waiver finds a renamed case by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

/// How one side of a case ran.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SideRun {
    /// How it ended, as the `exit_code` target shows it: `0`, `signal TERM`, `timeout`.
    pub ended: String,
    /// How the runs before the last one ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ended_earlier: Vec<String>,
    pub duration_ms: u64,
    /// The most that any one of its processes held. Left out for a side in a container.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_memory_bytes: Option<u64>,
    /// Whether it held too little to measure, so that it may have held much less than that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory_is_upper_bound: bool,
    /// The start of its output, for reading only. Left out when the case matched.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stdout: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The end of what a server printed, for reading only. Left out when the case matched.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
    /// Each status with which a server answered, once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub statuses: Vec<u16>,
    /// The processes that outlived the program and were ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leftovers: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effects: Option<Ledger>,
    /// The compared databases in which it changed nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchanged_databases: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Where `--keep` left its sandbox.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<String>,
    /// Left out when the case matched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<ByHand>,
}

/// How to run one side of a case without parity.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ByHand {
    /// Lines of bash. They start in an empty folder, which the exported `SANDBOX_ROOT` names, and need `PROJECT_ROOT`.
    pub script: Vec<String>,
    /// What the script leaves to its user.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// What one side did besides printing. A list has at most its first 20 items, unless it says otherwise.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Ledger {
    /// Of the whole ledger, as the `effects` target has it.
    pub sha256: String,
    /// Such as `created out.txt`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Such as `tcp 127.0.0.1:5432`, or `llm POST /v1/messages` for a service.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<String>,
    /// The requests that confinement refused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub processes: Vec<String>,
    /// The first 200 files that it wrote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<String>,
    /// The first 200 types of the JSON lines that it printed or logged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<String>,
}

/// Cases counted by status.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CaseTally {
    pub matched: usize,
    pub waived: usize,
    pub covered: usize,
    pub diverged: usize,
    /// `error`, `flaky` and `unsupported`.
    pub unproven: usize,
    pub skipped: usize,
    /// The diverged and unproven cases that run on one side only.
    #[serde(skip_serializing_if = "is_default")]
    pub one_sided: usize,
}

impl CaseTally {
    pub fn of<'a>(cases: impl IntoIterator<Item = &'a CaseReport>) -> Self {
        let mut tally = Self::default();
        for case in cases {
            tally.one_sided += usize::from(case.only.is_some() && case.status.blocks());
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
        let kinds = [self.matched, self.waived, self.diverged, self.unproven, self.covered, self.skipped];
        // A saved report may hold any numbers.
        kinds.into_iter().fold(0, usize::saturating_add)
    }

    /// The cases that were to be compared and were not skipped.
    pub fn two_sided(&self) -> usize {
        (self.matched + self.waived + self.diverged + self.unproven).saturating_sub(self.one_sided)
    }

    pub fn parity_rate(&self) -> Option<f64> {
        (self.two_sided() > 0).then(|| self.matched as f64 / self.two_sided() as f64)
    }
}

/// A case's id and name, and the two as they were written if `each` made it.
pub fn case_names(id: &str, name: &str, family: Option<&str>) -> Vec<String> {
    let tier = id.strip_suffix(name).unwrap_or_default();
    [name].into_iter().chain(family).flat_map(|name| [format!("{tier}{name}"), name.to_owned()]).collect()
}
