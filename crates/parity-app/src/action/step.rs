//! What the step leaves with the runner, which needs no token: its outputs and its summary.

use std::collections::HashMap;
use std::path::PathBuf;

use parity_github::runner::{self, MAX_STEP_SUMMARY_BYTES};

use super::log::JobLog;
use super::outcome::ActionOutcome;
use super::pages::PublishedPages;

const OUTPUTS: [&str; 7] =
    ["verdict", "report", "report-url", "parity-rate", "inventory-coverage", "site", "decision"];

/// A step that only removes a report has no `outcome`.
pub(super) fn write(outcome: Option<&ActionOutcome>, published: &PublishedPages, log: JobLog<'_>) {
    let report = outcome.map(|outcome| &outcome.report);
    let path = |path: &PathBuf| path.display().to_string();
    let outputs = [
        ("verdict", outcome.map(|outcome| outcome.verdict().as_str().to_owned())),
        ("report", outcome.and_then(|outcome| outcome.file.as_ref()).map(path)),
        ("report-url", published.url.clone()),
        ("parity-rate", report.and_then(|report| report.parity_rate).map(|rate| rate.to_string())),
        ("inventory-coverage", report.and_then(|report| report.coverage_rate()).map(|rate| rate.to_string())),
        ("site", published.copy.as_ref().map(path)),
    ];
    let summary =
        report.map(|report| parity_render::summary(report, published.url.as_deref(), MAX_STEP_SUMMARY_BYTES));
    emit(
        outputs.into_iter().filter_map(|(name, value)| Some((name, value?))),
        &summary.unwrap_or_default(),
        log,
    );
}

/// An output that is not `given` is empty.
pub(super) fn emit(given: impl Iterator<Item = (&'static str, String)>, summary: &str, log: JobLog<'_>) {
    let mut given: HashMap<_, _> = given.collect();
    if let Err(error) =
        runner::set_outputs(&OUTPUTS.map(|name| (name, given.remove(name).unwrap_or_default())))
    {
        log.warning(&format!("cannot write the outputs: {error}"));
    }
    if let Err(error) = runner::add_step_summary(summary) {
        log.warning(&format!("cannot write the step summary: {error}"));
    }
}
