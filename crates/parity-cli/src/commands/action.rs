//! `parity action`.

use parity_app::CommandStatus;

use crate::console::Console;
use crate::terminal::{Detail, ViewSettings};

pub(crate) const EXAMPLES: &str = "\
Examples:
  GitHub's runner starts `parity action` for each step of a workflow that uses the action.
  `parity init` writes such a workflow.";

pub(crate) fn action(console: &Console) -> CommandStatus {
    // The comment is the summary, and the log is where one looks for the rest.
    console.use_settings(ViewSettings { detail: Detail::Verbose, ..ViewSettings::default() });
    parity_app::action::action(console)
}
