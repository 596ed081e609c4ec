//! `parity freeze`.

use std::sync::Arc;

use parity_config::project::{self, Purpose, Request};
use parity_report::{Subject, Which};
use parity_runner::Cancel;

use crate::exit::Exit;
use crate::failure::Failure;
use crate::project_args::{CaseArgs, ProjectArgs, side};
use crate::terminal::Terminal;
use crate::{lock, run};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity freeze
  parity freeze --case tier1/writes-settings
  parity freeze --from candidate";

#[derive(Debug, clap::Args)]
pub(crate) struct FreezeArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    cases: CaseArgs,
    /// The side that runs. The candidate gives a baseline only to new and edited cases.
    #[arg(long, value_name = "SIDE", default_value = "legacy", value_parser = side())]
    from: Which,
}

pub(crate) fn freeze(arguments: &FreezeArgs, cancel: &Cancel) -> Result<Exit, Failure> {
    let _lock = lock::project(arguments.project.config.as_deref())?;
    let project = Arc::new(project::load(&Request {
        purpose: Purpose::Freeze(arguments.from),
        ..arguments.cases.request(&arguments.project)
    })?);
    let mut terminal = Terminal::for_storing("frozen");
    let report =
        run::supervise(&project, arguments.cases.options(&arguments.project), cancel, &mut terminal)?;
    let is_whole = !project.selection.filtered && project.selection.knows_all_cases && !report.cancelled;
    let removed = is_whole
        .then(|| project.frozen.keep_only(project.all_cases().map(|case| case.id.as_str())))
        .transpose();
    let removed =
        removed.map_err(|diagnostic| Failure { exit: Exit::Unproven, diagnostics: vec![diagnostic] })?;
    // With nothing frozen, the run's own problems only say that nothing was compared.
    let doubt =
        report.problems.iter().find(|problem| problem.about == Subject::Run && report.tally().covered > 0);
    doubt.iter().for_each(|doubt| terminal.warn(&doubt.message));
    let has_failed =
        report.cancelled || doubt.is_some() || report.layers.iter().any(|layer| layer.status.stops_the_run());
    terminal.conclude_storing(&report, has_failed, &project.frozen.store.name, &removed.unwrap_or_default());
    Ok(match has_failed {
        _ if report.cancelled => Exit::Cancelled,
        true => Exit::Unproven,
        false => Exit::Pass,
    })
}
