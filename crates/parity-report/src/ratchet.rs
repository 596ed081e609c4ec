//! What a report says about waivers, causes, and the change since a base.

use deepsize::DeepSizeOf;
use serde::{Deserialize, Serialize};

use super::{Difference, SourceLine};

/// A waiver as it concerns one case, and what became of it in this run. One whose differences did not all
/// fare alike is listed once for each status.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WaiverReport {
    pub case: String,
    /// The id that the waivers file has for the case, if it has been renamed since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    /// Where its difference is, for an entry of version 1. For any other it is empty, and `title` tells.
    pub target: String,
    pub path: String,
    /// That of the first difference which it covers.
    pub digest: String,
    /// Those of the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_digests: Vec<String>,
    /// The id of the group that its differences were in when they were accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The title of that group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub reason: String,
    pub class: WaiverClass,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The last day on which it holds, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
    pub status: WaiverStatus,
    /// Where its entry in the waivers file begins.
    pub source: SourceLine,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum WaiverClass {
    Intended,
    LegacyBug,
    #[default]
    #[serde(other)]
    ToDo,
}

impl WaiverClass {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Intended => "intended",
            Self::LegacyBug => "legacy-bug",
            Self::ToDo => "to-do",
        }
    }

    /// In any letter case, and with any separator or none.
    pub fn named(text: &str) -> Option<Self> {
        let bare = |text: &str| text.replace([' ', '-', '_'], "").to_lowercase();
        [Self::Intended, Self::LegacyBug, Self::ToDo]
            .into_iter()
            .find(|class| bare(class.as_str()) == bare(text))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum WaiverStatus {
    Applied,
    Expired,
    /// Its difference is gone, or its case is.
    Stale,
    /// Its case was not compared.
    #[default]
    #[serde(other)]
    Unchecked,
}

impl WaiverStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Expired => "expired",
            Self::Stale => "stale",
            Self::Unchecked => "unchecked",
        }
    }

    pub fn fails(self) -> bool {
        matches!(self, Self::Expired | Self::Stale)
    }
}

/// The blocking differences that seem to have one cause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Group {
    /// What `parity accept --cause` takes. It stays the same from run to run.
    pub id: String,
    pub title: String,
    pub symptom: Symptom,
    pub differences: usize,
    pub cases: usize,
    /// The smallest of them in the case with the smallest input.
    pub example: CaseDifference,
}

/// How a user of the candidate would meet a difference. The most dangerous comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Symptom {
    /// The candidate's output is wrong, and its exit code gives no sign of that.
    SilentOutput,
    /// The candidate succeeds where legacy fails.
    SilentSuccess,
    /// The candidate fails, or ends in another way.
    Failure,
    /// Only a message differs, or what is on stderr.
    Wording,
    /// Both say the same, and write it differently.
    #[serde(other)]
    Form,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseDifference {
    pub case: String,
    pub difference: Difference,
}

/// How the differences compare with those of the report given to `--base`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Base {
    pub commit: Option<String>,
    /// The base's own figures.
    pub parity_rate: Option<f64>,
    pub inventory_coverage: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code_coverage: Option<f64>,
    pub new: usize,
    pub changed: usize,
    pub known: usize,
    /// The base's differences that are gone from cases which this run compared.
    pub fixed: Vec<CaseDifference>,
    /// The base's cases that are no longer defined.
    pub deleted_cases: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// The base has this very difference.
    Known,
    /// The base has another at the same place.
    Changed,
    Fixed,
    #[serde(other)]
    New,
}

impl Change {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Known => "known",
            Self::Changed => "changed",
            Self::Fixed => "fixed",
            Self::New => "new",
        }
    }
}

impl WaiverReport {
    /// Before its case has run. `today` is a date as waivers write it.
    #[must_use]
    pub fn on(&self, today: &str) -> Self {
        let status = if self.has_expired(today) { WaiverStatus::Expired } else { self.status };
        Self { status, ..self.clone() }
    }

    pub fn has_expired(&self, today: &str) -> bool {
        self.expires.as_deref().is_some_and(|last_day| last_day < today)
    }

    /// Of all the differences that it covers.
    pub fn digests(&self) -> impl Iterator<Item = &String> {
        [&self.digest].into_iter().chain(&self.more_digests)
    }

    /// How many differences it covers.
    pub fn differences(&self) -> usize {
        1 + self.more_digests.len()
    }

    /// The id of its case as the waivers file has it.
    pub fn written_case(&self) -> &str {
        self.renamed_from.as_ref().unwrap_or(&self.case)
    }
}
