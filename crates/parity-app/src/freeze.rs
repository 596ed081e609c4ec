//! `parity freeze`.

use std::sync::Arc;

use parity_config::project::{self, Purpose, Request};
use parity_report::{Subject, Which};

use crate::failure::Failure;
use crate::frontend::{Frontend, Notice};
use crate::selection::CaseSelection;
use crate::stored::StoredCases;
use crate::{lock, run};

/// Runs the side `from`, and stores its results.
pub fn freeze(
    selection: &CaseSelection,
    from: Which,
    frontend: &dyn Frontend,
) -> Result<StoredCases, Failure> {
    frontend.cancel_on_interrupt();
    let _lock = lock::project(selection.config(), frontend)?;
    let project =
        Arc::new(project::load(&Request { purpose: Purpose::Freeze(from), ..selection.request() })?);
    let report = run::supervise(&project, selection.options(), frontend)?;
    let is_whole = !project.selection.filtered && project.selection.knows_all_cases && !report.cancelled;
    let removed = is_whole
        .then(|| project.frozen.keep_only(project.all_cases().map(|case| case.id.as_str())))
        .transpose()
        .map_err(Failure::unproven)?
        .unwrap_or_default();
    // With nothing frozen, the run's own problems only say that nothing was compared.
    let doubt =
        report.problems.iter().find(|problem| problem.about == Subject::Run && report.tally().covered > 0);
    doubt.iter().for_each(|doubt| frontend.notify(Notice::Warning(&doubt.message)));
    let has_failed =
        report.cancelled || doubt.is_some() || report.layers.iter().any(|layer| layer.status.stops_the_run());
    Ok(StoredCases { report, has_failed, folder: project.frozen.store.name.clone(), removed })
}
