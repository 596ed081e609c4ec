//! `parity record`.

use std::path::PathBuf;
use std::sync::Arc;

use parity_config::cassette::Cassette;
use parity_config::project::{self, Purpose, Request};
use parity_files::Diagnostic;
use parity_report::Which;
use parity_runner::{Cancel, Options};

use crate::exit::Exit;
use crate::failure::Failure;
use crate::project_args::{self, CaseArgs, ProjectArgs, out_folder};
use crate::run::{self, RunArgs};
use crate::terminal::Terminal;
use crate::{lock, outputs};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity record
  parity record --case agent/plain-run
  parity record --from candidate --reason 'The new SDK sends tool_choice'";

#[derive(Debug, clap::Args)]
pub(crate) struct RecordArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    cases: CaseArgs,
    /// The side that runs. What the candidate asks differently is kept as alternatives.
    #[arg(long, value_name = "SIDE", default_value = "legacy", value_parser = project_args::side())]
    from: Which,
    /// Why the candidate may ask differently.
    #[arg(long, value_name = "TEXT", required_if_eq("from", "candidate"), allow_hyphen_values = true, value_parser = project_args::filled)]
    reason: Option<String>,
    /// Where the report of the run after recording goes [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Do not build the book.
    #[arg(long)]
    no_book: bool,
}

pub(crate) fn record(arguments: RecordArgs, cancel: &Cancel) -> Result<Exit, Failure> {
    let RecordArgs { project: project_args, mut cases, from, reason, out, no_book } = arguments;
    let lock = lock::project(project_args.config.as_deref())?;
    let request = Request { purpose: Purpose::Record(from), ..cases.request(&project_args) };
    let project = Arc::new(project::load(&request)?);
    if project.services.iter().all(|service| service.origin.is_none()) {
        let example = "add one to the config, such as `services: { llm: { upstream: \"https://api.example.com/v1\", env: OPENAI_BASE_URL } }`";
        return Err(Diagnostic::new("there is no service with an `upstream` to record").help(example).into());
    }
    // It was about the cassettes as they were.
    outputs::withdraw_pass(&out_folder(out.as_deref(), project_args.config.as_deref()));
    let mut terminal = Terminal::for_storing("recorded");
    let recorded =
        run::supervise(&project, Options { reason, ..cases.options(&project_args) }, cancel, &mut terminal)?;
    let has_failed = recorded.cancelled || recorded.layers.iter().any(|layer| layer.status.stops_the_run());
    let is_whole = !project.selection.filtered && project.selection.knows_all_cases && !has_failed;
    let removed = is_whole
        .then(|| Cassette::keep_only(&project.cassettes, project.all_cases().map(|case| case.id.as_str())))
        .transpose();
    let removed =
        removed.map_err(|diagnostic| Failure { exit: Exit::Unproven, diagnostics: vec![diagnostic] })?;
    drop(lock);
    terminal.conclude_storing(&recorded, has_failed, &project.cassettes.name, &removed.unwrap_or_default());
    if has_failed {
        return Ok(if recorded.cancelled { Exit::Cancelled } else { Exit::Unproven });
    }

    if project.layers.iter().any(|layer| layer.unselected) {
        cases.layers =
            project.layers.iter().filter(|layer| !layer.unselected).map(|layer| layer.name.clone()).collect();
    }
    let rerun = RunArgs {
        project: project_args,
        cases,
        out,
        no_book,
        live: from == Which::Legacy,
        ..RunArgs::default()
    };
    let recordings = recorded.cases.into_iter().filter_map(|case| Some((case.id, case.recording?))).collect();
    Ok(Exit::of(&run::run_after_recording(&rerun, recordings, cancel)?.report))
}
