//! `parity action`.

use parity_app::CommandStatus;

use crate::console::Console;

pub(crate) const EXAMPLES: &str = "\
Examples:
  GitHub's runner starts `parity action` for each step of a workflow that uses the action.
  `parity init` writes such a workflow.";

pub(crate) fn action(console: &Console) -> CommandStatus {
    parity_app::action::action(console)
}
