//! What the step leaves with the runner, which needs no token: its outputs and its summary.

use parity_github::runner::{self, MAX_STEP_SUMMARY_BYTES};

use super::log;
use super::outcome::Outcome;

pub(super) fn write(outcome: &Outcome, report_url: Option<&str>) {
    let figure = |rate: Option<f64>| rate.map(|rate| rate.to_string()).unwrap_or_default();
    let outputs = [
        ("verdict", outcome.report.verdict.as_str().to_owned()),
        ("report", outcome.file.as_ref().map(|file| file.display().to_string()).unwrap_or_default()),
        ("report-url", report_url.unwrap_or_default().to_owned()),
        ("parity-rate", figure(outcome.report.parity_rate)),
        ("inventory-coverage", figure(outcome.inventory_coverage())),
    ];
    if let Err(error) = runner::set_outputs(&outputs) {
        log::warning(&format!("cannot write the outputs: {error}"));
    }
    let summary = parity_render::summary(&outcome.report, report_url, MAX_STEP_SUMMARY_BYTES);
    if let Err(error) = runner::add_step_summary(&summary) {
        log::warning(&format!("cannot write the step summary: {error}"));
    }
}
