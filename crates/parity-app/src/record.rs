//! `parity record`.

use std::path::PathBuf;
use std::sync::Arc;

use parity_config::cassette::Cassette;
use parity_config::project::{self, Purpose, Request};
use parity_files::Diagnostic;
use parity_report::Which;
use parity_runner::Options;

use crate::failure::Failure;
use crate::frontend::{Frontend, Notice};
use crate::run::{self, RunRequest};
use crate::selection::CaseSelection;
use crate::status::CommandStatus;
use crate::stored::StoredCases;
use crate::{lock, outputs};

#[derive(Debug)]
pub struct RecordRequest {
    pub selection: CaseSelection,
    /// The side that runs.
    pub from: Which,
    /// Why the candidate may ask differently.
    pub reason: Option<String>,
    /// Whether alternatives get their replies from the upstream.
    pub asks_upstream: bool,
    pub out: Option<PathBuf>,
    pub no_book: bool,
}

/// Records the cassettes, and then runs the cases on them.
pub fn record(request: RecordRequest, frontend: &dyn Frontend) -> Result<CommandStatus, Failure> {
    let RecordRequest { mut selection, from, reason, asks_upstream, out, no_book } = request;
    frontend.cancel_on_interrupt();
    let lock = lock::project(selection.config(), frontend)?;
    let project =
        Arc::new(project::load(&Request { purpose: Purpose::Record(from), ..selection.request() })?);
    if project.services.iter().all(|service| service.origin.is_none()) {
        let example = "add one to the config, such as `services: { llm: { upstream: \"https://api.example.com/v1\", env: OPENAI_BASE_URL } }`";
        return Err(Diagnostic::new("there is no service with an `upstream` to record").help(example).into());
    }
    // It was about the cassettes as they were.
    outputs::withdraw_pass(&outputs::out_folder(out.as_deref(), selection.config()));

    let recorded =
        run::supervise(&project, Options { reason, asks_upstream, ..selection.options() }, frontend)?;
    let has_failed = recorded.cancelled || recorded.layers.iter().any(|layer| layer.status.stops_the_run());
    let is_whole = !project.selection.filtered && project.selection.knows_all_cases && !has_failed;
    let removed = is_whole
        .then(|| Cassette::keep_only(&project.cassettes, project.all_cases().map(|case| case.id.as_str())))
        .transpose()
        .map_err(Failure::unproven)?
        .unwrap_or_default();
    drop(lock);
    let stored =
        StoredCases { report: recorded, has_failed, folder: project.cassettes.name.clone(), removed };
    frontend.notify(Notice::Stored(&stored));
    if has_failed {
        return Ok(stored.status());
    }

    if project.layers.iter().any(|layer| layer.unselected) {
        selection.layers =
            project.layers.iter().filter(|layer| !layer.unselected).map(|layer| layer.name.clone()).collect();
    }
    let rerun = RunRequest { selection, out, no_book, live: from == Which::Legacy, ..RunRequest::default() };
    let recordings =
        stored.report.cases.into_iter().filter_map(|case| Some((case.id, case.recording?))).collect();
    Ok(CommandStatus::of(&run::run_after_recording(&rerun, recordings, frontend)?.report))
}
