//! What a report says about a search for inputs on which the sides differ.

use serde::{Deserialize, Serialize};

use super::{CaseInput, CaseReport, is_default};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Exploration {
    /// With `tries`, it repeats the search.
    pub seed: u32,
    /// The varied inputs that were run. Confirming and shrinking do not count.
    pub tries: u64,
    /// The tries with other arguments, stdin or files that legacy accepted.
    pub accepted: u64,
    /// The tries that legacy rejected, or in which it could not serve as the baseline.
    pub rejected: u64,
    /// The tries in which both sides exited 0 and did nothing, where the case has no `expect`.
    pub silent: u64,
    /// The tries in which the sides differed, but legacy differed from itself too, or it did not come again.
    pub unsteady: u64,
    /// The tries in which all that differed is waived.
    pub waived: u64,
    /// How many cases were varied.
    pub cases: usize,
    /// How many more could have been, had the search been longer.
    pub unreached: usize,
    /// The distinct pairs of what legacy and the candidate did, by exit code and the shape of the output.
    pub behaviours: usize,
    /// The number of the try that showed the latest of them.
    pub last_new_behaviour: u64,
    /// The flags in legacy's help with which it accepted no try.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub never_accepted: Vec<String>,
    /// The cases that could not be varied.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<SkippedSeeds>,
    /// The gravest comes first.
    pub finds: Vec<Find>,
    /// How many smaller inputs were run to shrink the finds.
    pub shrinking_runs: u64,
    /// They fail nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub legacy_failures: Vec<LegacyFailure>,
    /// The scenario file that holds the finds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Why a case or its generator could not be used, or why its finds could not be written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// Whether it ended early, as it could make no new input or had as many finds as it keeps.
    #[serde(skip_serializing_if = "is_default")]
    pub ended_early: bool,
}

/// The cases that were left alone for one reason.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SkippedSeeds {
    /// Of the first of them.
    pub reason: String,
    /// The id of the first of them.
    pub case: String,
    pub cases: usize,
}

/// A shrunk input on which the sides differ.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Find {
    /// The id of its cause, as a run's `groups` have it.
    pub cause: String,
    pub title: String,
    pub severity: FindSeverity,
    /// The id of the case that was varied.
    pub seed: String,
    /// The number of the try that found it. It is 0 if that case itself diverges.
    pub found_at: u64,
    /// With only the first differences of this cause.
    pub case: CaseReport,
    /// A scenario file with this case alone. Left out when it is long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
}

/// The gravest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum FindSeverity {
    /// The candidate crashes or hangs.
    Crash,
    /// Both sides succeed, with other output.
    Output,
    /// One side rejects the input.
    Rejection,
    /// Both sides reject the input, in different ways.
    #[serde(other)]
    Wording,
}

/// The inputs on which legacy itself crashed, hung or went over a limit, in one way.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LegacyFailure {
    /// Completes "legacy …".
    pub how: String,
    pub tries: u64,
    /// The smallest of them.
    pub input: CaseInput,
}

impl Exploration {
    /// Whether the last fifth of the tries still showed a new behaviour.
    pub fn was_growing(&self) -> bool {
        self.last_new_behaviour.saturating_mul(5) > self.tries.saturating_mul(4)
    }
}
