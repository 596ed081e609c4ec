//! What a report says about how artifacts were compared: rules, traces, tables and observations.

use deepsize::DeepSizeOf;
use parity_diff::{ColumnSummary, Neighbour, TableSummary, TraceSummary};
use serde::{Deserialize, Serialize};

use super::{Ownership, SourceLine, is_default};

/// A rule, and what it did in the whole run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RuleReport {
    /// What a case's `rules` call it, in this report only.
    pub id: usize,
    /// As it was written, on one line.
    pub rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub upkeep: Ownership,
    /// The named set that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set: Option<String>,
    /// Left out for a rule that ships with parity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLine>,
    /// The places that it applied to, on both sides together.
    pub matched: usize,
    /// The differences that it hid.
    pub hidden: usize,
}

impl RuleReport {
    /// Marked if it has expired by `today`.
    #[must_use]
    pub fn on(self, today: &str) -> Self {
        Self { upkeep: self.upkeep.on(today), ..self }
    }
}

/// What one rule did in one case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RuleUse {
    /// The `id` of one of the report's `rules`.
    pub id: usize,
    pub matched: usize,
    pub hidden: usize,
}

/// A target that is a list of records.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Trace {
    pub target: String,
    pub legacy: TraceSide,
    pub candidate: TraceSide,
    /// The path of the earliest difference that blocks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_divergence: Option<String>,
    /// The record that has it, between its neighbours on the same side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<TraceRecord>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TraceRecord {
    /// As in a path.
    pub index: usize,
    /// The start of its JSON, without what is ignored.
    pub text: String,
    /// On the record that diverges: the side that all these are from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diverges_on: Option<crate::Which>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TraceSide {
    /// How many records the rules left.
    pub records: usize,
    /// Of the normalised form.
    pub sha256: String,
}

impl Trace {
    pub fn of(target: &str, summary: &TraceSummary) -> Self {
        let [legacy, candidate] = [0, 1]
            .map(|side| TraceSide { records: summary.records[side], sha256: summary.sha256[side].clone() });
        let record = |record: &Neighbour| TraceRecord {
            index: record.index,
            text: record.text.clone(),
            diverges_on: record.diverges_on.map(|side| crate::Which::BOTH[side]),
        };
        Self {
            target: target.to_owned(),
            legacy,
            candidate,
            first_divergence: summary.first_divergence.clone(),
            context: summary.context.iter().map(record).collect(),
        }
    }
}

/// How the rows of two tables differ. It counts every difference, listed or not, and waived or not.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Table {
    pub target: String,
    /// `$`, or a table of a database.
    pub path: String,
    /// How many rows only legacy has.
    pub missing: usize,
    /// How many rows only the candidate has.
    pub extra: usize,
    /// How many rows both have, with a difference.
    pub changed: usize,
    /// Those that differ, the one with the most rows first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<TableColumn>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TableColumn {
    /// As in a path, after the row.
    pub name: String,
    /// In how many rows it differs.
    pub rows: usize,
    /// A decimal number, if both sides have numbers in any of those rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub largest_difference: Option<String>,
}

impl Table {
    pub fn of(target: &str, summary: &TableSummary) -> Self {
        let column = |column: &ColumnSummary| TableColumn {
            name: column.name.clone(),
            rows: column.rows,
            largest_difference: column.largest_difference.as_ref().map(ToString::to_string),
        };
        let mut columns: Vec<_> = summary.columns.iter().map(column).collect();
        columns.sort_by_key(|column| std::cmp::Reverse(column.rows));
        let TableSummary { missing, extra, changed, .. } = *summary;
        Self { target: target.to_owned(), path: summary.path.clone(), missing, extra, changed, columns }
    }
}

/// Output that is shown side by side and never compared. A side that lacks it is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Observation {
    pub target: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legacy: Option<Observed>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidate: Option<Observed>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Observed {
    pub bytes: u64,
    /// Of all its bytes, as the program wrote them.
    pub sha256: String,
    /// Its start.
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub truncated: bool,
}
