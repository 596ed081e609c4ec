//! `parity freeze`.

use parity_app::{CommandStatus, Failure, Frontend};
use parity_app::{Notice, freeze};
use parity_report::Which;

use crate::arguments::{CaseArgs, ProjectArgs, side};
use crate::console::Console;
use crate::terminal::RunView;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity freeze
  parity freeze --case install/writes-settings
  parity freeze --from candidate";

#[derive(Debug, clap::Args)]
pub(crate) struct FreezeArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    cases: CaseArgs,
    /// The side whose results are stored. The candidate's are stored only for new and edited cases.
    #[arg(long, value_name = "SIDE", default_value = "legacy", value_parser = side())]
    from: Which,
}

pub(crate) fn freeze(arguments: FreezeArgs, console: &Console) -> Result<CommandStatus, Failure> {
    console.use_view(|| RunView::for_storing("frozen"));
    let stored = freeze::freeze(&arguments.cases.within(arguments.project), arguments.from, console)?;
    console.notify(Notice::Stored(&stored));
    Ok(stored.status())
}
