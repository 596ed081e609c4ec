//! `parity init`.

use parity_app::init::{self, InitRequest};
use parity_app::{CommandStatus, Failure};

use crate::arguments::filled;
use crate::console::Console;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity init
  parity init --legacy old/ --candidate new/
  parity init --legacy 'black -q' --candidate 'ruff format -q'";

#[derive(Debug, clap::Args)]
pub(crate) struct InitArgs {
    /// The program that is being replaced: its project's folder, or a command.
    #[arg(long, value_name = "FOLDER|CMD", value_parser = filled)]
    legacy: Option<String>,
    /// The program that replaces it: its project's folder, or a command.
    #[arg(long, value_name = "FOLDER|CMD", value_parser = filled)]
    candidate: Option<String>,
}

pub(crate) fn init(arguments: InitArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let InitArgs { legacy, candidate } = arguments;
    init::init(InitRequest { legacy, candidate }, console)?;
    Ok(CommandStatus::Pass)
}
