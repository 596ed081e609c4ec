//! `parity explore`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parity_config::ExploreSettings;
use parity_config::derived::CaseFile;
use parity_config::project::{self, Purpose, Request};
use parity_files::Diagnostic;
use parity_report::{LayerStatus, StepReport};
use parity_runner::Options;

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::outputs::{self, out_folder};
use crate::run;
use crate::selection::CaseSelection;
use crate::status::CommandStatus;

pub struct CompletedSearch {
    pub status: CommandStatus,
    /// The search's own, or else the one that kept it from running.
    pub step: StepReport,
}

/// The finds are added to the file `to`. Without one they replace the last search's, beside the reports.
pub fn explore(
    selection: &CaseSelection,
    settings: ExploreSettings,
    to: Option<&Path>,
    frontend: &dyn Frontend,
) -> Result<CompletedSearch, Failure> {
    frontend.cancel_on_interrupt();
    if selection.allow_side_effects {
        let refusal = Diagnostic::new(
            "a search always runs confined, since an input that it makes up could make a program do \
                 damage",
        );
        return Err(refusal.help("leave out `--allow-side-effects`").into());
    }
    let project = project::load(&Request { purpose: Purpose::Explore(settings), ..selection.request() })?;
    let found_file = match to {
        // It is refused now, and not when there is something to lose.
        Some(file) => CaseFile::open(file).map(|_| file.to_owned())?,
        None => default_file(selection)?,
    };
    let mut options = Options { found_file, adds_to_found_file: to.is_some(), ..selection.options() };
    options.invocation.extend(selection.cases.iter().flat_map(|case| ["--case".to_owned(), case.clone()]));
    let report = run::supervise(&Arc::new(project), options, frontend)?;
    let steps = || report.layers.iter().flat_map(|layer| &layer.steps);
    let search = steps().find(|step| step.exploration.is_some());
    let failed = || steps().find(|step| step.status.stops_the_run());
    let step = search
        .filter(|step| step.status != LayerStatus::Passed)
        .or_else(failed)
        .or(search)
        .cloned()
        .unwrap_or_default();
    let status = match step.status {
        _ if report.cancelled => CommandStatus::Cancelled,
        LayerStatus::Passed => CommandStatus::Pass,
        LayerStatus::Failed if step.exploration.is_some() => CommandStatus::Fail,
        _ => CommandStatus::Unproven,
    };
    Ok(CompletedSearch { status, step })
}

fn default_file(selection: &CaseSelection) -> Result<PathBuf, Diagnostic> {
    let folder = out_folder(None, selection.config());
    outputs::create(&folder).map_err(|error| {
        Diagnostic::new(format!(
            "cannot write under `{}`: {}",
            folder.display(),
            parity_files::files::describe(&error)
        ))
        .help("name a file elsewhere with `--to`")
    })?;
    Ok(outputs::found_file(&folder))
}
