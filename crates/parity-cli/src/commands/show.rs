//! `parity show`.

use std::path::PathBuf;

use parity_app::show::{self, ShowRequest};
use parity_app::{CommandStatus, Failure};

use crate::arguments::report_flags;
use crate::terminal::print_shown;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity show
  parity show 3f9a1c2e
  parity show install/writes-settings
  parity show --out downloaded";

#[derive(Debug, clap::Args)]
pub(crate) struct ShowArgs {
    /// A cause's id, or a case's id or name. Without one, all the causes are listed.
    #[arg(value_name = "CAUSE | CASE")]
    name: Option<String>,
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder that holds the last run's report [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub(crate) fn show(arguments: ShowArgs) -> Result<CommandStatus, Failure> {
    let ShowArgs { name, config, out } = arguments;
    let flags = report_flags(config.as_deref(), out.as_deref());
    print_shown(&show::show(&ShowRequest { name, config, out })?, &flags);
    // It judges nothing, and so exits 0 whatever the report says.
    Ok(CommandStatus::Pass)
}
