//! `parity record`.

use std::path::PathBuf;

use parity_app::record::{self, RecordRequest};
use parity_app::{CommandStatus, Failure};
use parity_report::Which;

use crate::arguments::{CaseArgs, ProjectArgs, filled, report_flags, side};
use crate::console::Console;
use crate::terminal::{Detail, RunView, ViewSettings};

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
    /// The side that runs. Where the candidate's requests differ from legacy's, they are stored as alternatives.
    #[arg(long, value_name = "SIDE", default_value = "legacy", value_parser = side())]
    from: Which,
    /// Why the candidate's requests may differ. It is required with --from candidate.
    #[arg(long, value_name = "TEXT", required_if_eq("from", "candidate"), allow_hyphen_values = true, value_parser = filled)]
    reason: Option<String>,
    /// Ask the upstream for the replies to the candidate's alternatives. By default they get legacy's.
    #[arg(long, requires = "reason")]
    upstream: bool,
    /// The folder for the report of the run that follows the recording [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Do not build the HTML report.
    #[arg(long)]
    no_book: bool,
}

pub(crate) fn record(arguments: RecordArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let RecordArgs { project, cases, from, reason, upstream, out, no_book } = arguments;
    let report_flags = report_flags(project.config(), out.as_deref());
    console.use_settings(ViewSettings { detail: Detail::Normal, report_flags });
    console.use_view(|| RunView::for_storing("recorded"));
    record::record(
        RecordRequest {
            selection: cases.within(project),
            from,
            reason,
            asks_upstream: upstream,
            out,
            no_book,
        },
        console,
    )
}
