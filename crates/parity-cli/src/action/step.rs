//! What the step leaves with the runner, which needs no token: its outputs and its summary.

use std::path::PathBuf;

use parity_github::runner::{self, MAX_STEP_SUMMARY_BYTES};

use super::log;
use super::outcome::Outcome;
use super::pages::Published;

/// A step that only removes a report has no `outcome`.
pub(super) fn write(outcome: Option<&Outcome>, published: &Published) {
    let report = outcome.map(|outcome| &outcome.report);
    let path = |path: &PathBuf| path.display().to_string();
    let outputs = [
        ("verdict", report.map(|report| report.verdict.as_str().to_owned())),
        ("report", outcome.and_then(|outcome| outcome.file.as_ref()).map(path)),
        ("report-url", published.url.clone()),
        ("parity-rate", report.and_then(|report| report.parity_rate).map(|rate| rate.to_string())),
        ("inventory-coverage", report.and_then(|report| report.coverage_rate()).map(|rate| rate.to_string())),
        ("site", published.copy.as_ref().map(path)),
    ];
    if let Err(error) = runner::set_outputs(&outputs.map(|(name, value)| (name, value.unwrap_or_default()))) {
        log::warning(&format!("cannot write the outputs: {error}"));
    }
    let summary =
        report.map(|report| parity_render::summary(report, published.url.as_deref(), MAX_STEP_SUMMARY_BYTES));
    if let Err(error) = runner::add_step_summary(&summary.unwrap_or_default()) {
        log::warning(&format!("cannot write the step summary: {error}"));
    }
}
