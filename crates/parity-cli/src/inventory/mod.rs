//! `parity inventory`.

mod check;
mod draft;

use std::io::Write;

use parity_render::visible;

use crate::exit::Exit;
use crate::failure::Failure;
use crate::signals;
use crate::terminal::Fenced;

pub(crate) const EXAMPLES: &str = r"Examples:
  parity inventory draft
  parity inventory draft --source 'legacy/**/*.py' --pattern 'function=^def (\w+)'
  parity inventory check
  parity inventory check unit.xml .parity/report.json";

#[derive(Debug, clap::Subcommand)]
pub(crate) enum InventoryCommand {
    /// Add rows for legacy's subcommands, flags, events, output files and source.
    #[command(after_help = EXAMPLES)]
    Draft(draft::DraftArgs),
    /// Check the rows against saved reports, without running anything.
    #[command(after_help = EXAMPLES)]
    Check(check::CheckArgs),
}

pub(crate) fn dispatch(command: &InventoryCommand) -> Result<Exit, Failure> {
    match command {
        InventoryCommand::Draft(arguments) => draft::draft(arguments, &signals::cancel_on_signals()),
        InventoryCommand::Check(arguments) => check::check(arguments),
    }
}

fn say(label: &str, text: &str) {
    let _ = writeln!(Fenced::new(anstream::stdout()), "{label:>10} {}", visible::line(text));
}
