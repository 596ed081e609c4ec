//! What a site knows of one report without opening it. This is a stored format: later versions may only add to it.

use parity_report::{Report, Verdict};
use serde::{Deserialize, Serialize};

use crate::words;

const MAX_EARLIER: usize = 1000;
const MAX_TITLE_BYTES: usize = 200;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    pub format: u32,
    /// The action's `name` input.
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pull_request: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Whether a schedule started the branch's runs.
    #[serde(default)]
    pub nightly: bool,
    /// Whether the pull request comes from a fork.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fork: bool,
    pub title: String,
    /// How its differences stand to the base's.
    #[serde(default)]
    pub changes: String,
    /// The size of its folder. Zero for a book that has its own sidebar and styles.
    #[serde(default)]
    pub bytes: u64,
    #[serde(flatten)]
    pub latest: Push,
    /// The oldest first.
    #[serde(default)]
    pub earlier: Vec<Push>,
}

/// The result of one run.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Push {
    pub commit: String,
    pub run_id: Option<u64>,
    pub verdict: Verdict,
    pub parity_rate: Option<f64>,
    pub inventory_coverage: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code_coverage: Option<f64>,
    #[serde(default)]
    pub counts: String,
    /// RFC 3339, in UTC, as is `published_at`.
    #[serde(default)]
    pub started_at: String,
    pub published_at: String,
    /// What a later version added.
    #[serde(flatten)]
    pub other: serde_json::Map<String, serde_json::Value>,
}

impl Push {
    pub fn of(report: &Report) -> Self {
        let counts = words::counts(report);
        Self {
            commit: report.commit.clone().unwrap_or_default(),
            verdict: report.verdict,
            parity_rate: report.parity_rate,
            inventory_coverage: report.coverage_rate(),
            code_coverage: report.code_coverage_rate(),
            counts: counts[..counts.floor_char_boundary(MAX_TITLE_BYTES)].to_owned(),
            started_at: report.started_at.clone(),
            published_at: report.started_at.clone(),
            ..Self::default()
        }
    }
}

impl Entry {
    pub const FORMAT: u32 = 1;
    /// The `name` that needs no mention.
    pub const USUAL_NAME: &str = "gate";

    pub fn of(report: &Report) -> Self {
        Self {
            format: Self::FORMAT,
            name: Self::USUAL_NAME.to_owned(),
            changes: report.base.as_ref().map(words::changes).unwrap_or_default(),
            latest: Push::of(report),
            ..Self::default()
        }
    }

    /// Adds runs to its past. A run that is repeated counts once, and the oldest go beyond the limit.
    pub fn remember(&mut self, pushes: impl IntoIterator<Item = Push>) {
        let is_same_run = |one: &Push, other: &Push| one.run_id.is_some() && one.run_id == other.run_id;
        for push in pushes.into_iter().filter(|push| !is_same_run(push, &self.latest)) {
            self.earlier.retain(|known| !is_same_run(known, &push));
            self.earlier.push(push);
        }
        self.earlier.sort_by_key(|push| push.run_id);
        self.earlier.drain(..self.earlier.len().saturating_sub(MAX_EARLIER));
    }

    pub fn pushes(&self) -> impl Iterator<Item = &Push> {
        self.earlier.iter().chain([&self.latest])
    }

    pub(crate) fn label(&self) -> String {
        let number = self.pull_request.map(|number| format!("#{number} ")).unwrap_or_default();
        let notes =
            [self.nightly.then_some("nightly"), Some(&*self.name).filter(|name| *name != Self::USUAL_NAME)];
        let notes: String = notes.into_iter().flatten().map(|note| format!(" ({note})")).collect();
        format!("{number}{}{notes}", &self.title[..self.title.floor_char_boundary(MAX_TITLE_BYTES)])
    }

    pub(crate) fn shares_the_site(&self) -> bool {
        self.bytes > 0
    }
}
