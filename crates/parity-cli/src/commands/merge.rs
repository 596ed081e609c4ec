//! `parity merge`.

use std::path::PathBuf;

use parity_app::merge::{self, MergeRequest};
use parity_app::{CommandStatus, Failure};

use crate::arguments::OutputArgs;
use crate::console::Console;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity run --shard 1/2 --out one; parity run --shard 2/2 --out two
  parity merge one/report.json two/report.json";

#[derive(Debug, clap::Args)]
pub(crate) struct MergeArgs {
    /// Each shard's report.json, or the folder that holds it.
    #[arg(required = true, value_name = "REPORTS")]
    reports: Vec<PathBuf>,
    /// The folder for the merged report [default: .parity].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Label each difference as new, changed, fixed or known, compared with this report of a full run. The
    /// verdict stays the same.
    #[arg(long, value_name = "REPORT")]
    base: Option<PathBuf>,
    /// Do not build the HTML report.
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    output: OutputArgs,
}

pub(crate) fn merge(arguments: MergeArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let MergeArgs { reports, out, base, no_book, output } = arguments;
    console.use_settings(output.settings(None, out.as_deref()));
    Ok(CommandStatus::of(&merge::merge(&MergeRequest { reports, out, base, no_book }, console)?))
}
