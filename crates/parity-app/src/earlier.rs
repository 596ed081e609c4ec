//! The reports of earlier runs that a command builds on.

use std::path::Path;

use parity_config::project::Rerun;
use parity_files::Diagnostic;
use parity_report::{CaseStatus, Report, Subject};

use crate::outputs::REPORT;

/// The report of the last run whose `--out` was `folder`.
pub(crate) fn last_run(folder: &Path) -> Result<Report, Diagnostic> {
    let file = folder.join(REPORT);
    if !file.exists() {
        return Err(Diagnostic::new(format!("there is no report at `{}`", file.display()))
            .help("run `parity run` first, or name its folder with `--out`"));
    }
    Report::read(&file)
}

/// `path` is a report, or the folder that holds it.
pub(crate) fn saved(path: &Path) -> Result<Report, Diagnostic> {
    Report::read(&if path.is_dir() { path.join(REPORT) } else { path.to_owned() })
}

pub(crate) fn base(file: &Path) -> Result<Report, Diagnostic> {
    let report = saved(file)?;
    if report.partial {
        return Err(Diagnostic::new("this report is partial, so it cannot serve as a base")
            .in_file(file)
            .help("use the report of a full run, or of `parity merge`"));
    }
    Ok(report)
}

/// The cases that are a problem, and the layers with a step that is, together with the cases that it kept from running.
pub(crate) fn what_failed(report: &Report) -> Result<Rerun, Diagnostic> {
    let named = |about| {
        report
            .problems
            .iter()
            .filter(move |problem| problem.about == about)
            .map(|problem| problem.name.clone())
    };
    let mut rerun = Rerun { cases: named(Subject::Case).collect(), layers: named(Subject::Layer).collect() };
    let held_back = report
        .cases
        .iter()
        .filter(|case| case.status == CaseStatus::Skipped && rerun.layers.contains(&case.layer));
    rerun.cases.extend(held_back.map(|case| case.id.clone()));
    if rerun.cases.is_empty() && rerun.layers.is_empty() {
        return Err(Diagnostic::new("no case or step failed in the last run").help("leave out `--failed`"));
    }
    Ok(rerun)
}
