//! The words in which every view describes the code that the cases reach.

use std::cmp::Reverse;

use parity_report::{CodeCoverage, FileCoverage, count};

use crate::words::percent;

/// `45 of 50 lines (90%) and 3 of 4 functions, in 12 cases`.
pub fn extent(coverage: &CodeCoverage) -> String {
    let functions = || coverage.files.iter().flat_map(|file| &file.functions);
    let mut text = format!("{} ({})", lines(coverage), percent(coverage.rate().unwrap_or_default()));
    if functions().next().is_some() {
        let reached = functions().filter(|function| function.reached).count();
        text += &format!(" and {reached} of {}", count(functions().count(), "function"));
    }
    text += &match coverage.is_of_all_cases() {
        true => format!(" reached in {}", count(coverage.cases, "case")),
        false => format!(" reached in {} of {}", coverage.cases, count(coverage.all_cases, "case")),
    };
    if !coverage.unknown.is_empty() {
        text += &format!(", of which {} left no data", coverage.unknown.len());
    }
    text
}

pub(crate) fn lines(coverage: &CodeCoverage) -> String {
    let least = if coverage.unknown.is_empty() { "" } else { "at least " };
    format!("{least}{} of {}", coverage.reached_lines(), count(coverage.lines(), "line"))
}

fn rate(file: &FileCoverage) -> f64 {
    file.reached.len() as f64 / file.lines().max(1) as f64
}

/// With their rates, and the most unreached lines first.
pub fn unreached_files(coverage: &CodeCoverage) -> impl Iterator<Item = (&FileCoverage, f64)> {
    let mut files: Vec<_> = coverage.files.iter().filter(|file| !file.unreached.is_empty()).collect();
    files.sort_by_key(|file| Reverse(file.unreached.len()));
    files.into_iter().map(|file| (file, rate(file)))
}

/// `3, 8-12 and 4 more`.
pub fn gaps(file: &FileCoverage, limit: usize) -> String {
    let all = file.gaps();
    let more = Some(all.len().saturating_sub(limit)).filter(|more| *more > 0);
    let shown: Vec<_> = all.iter().take(limit).map(gap).collect();
    shown.join(", ") + &more.map(|more| format!(" and {more} more")).unwrap_or_default()
}

pub(crate) fn gap(lines: &std::ops::RangeInclusive<usize>) -> String {
    let (first, last) = (lines.start(), lines.end());
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}
