//! What a report says about the parts of legacy's code that the cases reach.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CodeCoverage {
    /// How many cases were chosen for it.
    pub cases: usize,
    /// How many it would be without filters and shards. Only then does `min` apply.
    pub all_cases: usize,
    /// The share of the lines that must be reached, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    pub files: Vec<FileCoverage>,
    /// The cases in which a run left no data. They may have reached lines that count as unreached.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<UnmeasuredCase>,
    /// The inventory's rows whose `source_ref` names code that never ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreached_rows: Vec<UnreachedRow>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FileCoverage {
    /// Relative to the project root, where it lies inside.
    pub file: String,
    /// The numbers of the lines that ran, in order.
    pub reached: Vec<usize>,
    /// The numbers of those that hold code and never ran, in order.
    pub unreached: Vec<usize>,
    pub functions: Vec<FunctionCoverage>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FunctionCoverage {
    pub name: String,
    pub first_line: usize,
    pub last_line: usize,
    pub reached: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UnmeasuredCase {
    pub case: String,
    pub reason: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UnreachedRow {
    pub feature_id: String,
    /// The part of its `source_ref` that never ran.
    pub source_ref: String,
}

impl CodeCoverage {
    /// The name under which its step reports the rate as a figure.
    pub const FIGURE: &str = "code_coverage_rate";

    pub fn is_of_all_cases(&self) -> bool {
        self.cases >= self.all_cases
    }

    pub fn reached_lines(&self) -> usize {
        self.files.iter().map(|file| file.reached.len()).sum()
    }

    pub fn lines(&self) -> usize {
        self.files.iter().map(FileCoverage::lines).sum()
    }

    /// `None` when no line is known.
    pub fn rate(&self) -> Option<f64> {
        Some(self.lines()).filter(|lines| *lines > 0).map(|lines| self.reached_lines() as f64 / lines as f64)
    }

    /// Each with how many of its lines never ran, the largest first. One that shares its only line with its definition has one.
    pub fn unreached_functions(&self) -> Vec<(&FileCoverage, &FunctionCoverage, usize)> {
        let each = self.files.iter().flat_map(|file| {
            let unreached = file.functions.iter().filter(|function| !function.reached);
            unreached
                .map(move |function| (file, function, count_within(&file.unreached, function.span()).max(1)))
        });
        let mut all: Vec<_> = each.collect();
        all.sort_by_key(|(.., lines)| Reverse(*lines));
        all
    }
}

impl FileCoverage {
    pub fn lines(&self) -> usize {
        self.reached.len() + self.unreached.len()
    }

    /// The unreached lines, joined wherever no line between two of them ran.
    pub fn gaps(&self) -> Vec<RangeInclusive<usize>> {
        let gaps = self.unreached.chunk_by(|left, right| count_within(&self.reached, *left..=*right) == 0);
        gaps.map(|lines| lines[0]..=lines[lines.len() - 1]).collect()
    }
}

impl FunctionCoverage {
    pub fn span(&self) -> RangeInclusive<usize> {
        self.first_line..=self.last_line
    }
}

fn count_within(sorted: &[usize], span: RangeInclusive<usize>) -> usize {
    let before = sorted.partition_point(|line| line < span.start());
    sorted.partition_point(|line| line <= span.end()).saturating_sub(before)
}
