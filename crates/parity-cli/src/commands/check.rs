//! `parity check`.

use parity_app::check::{self, ValidProject};
use parity_app::{CommandStatus, Failure};
use parity_render::words;

use crate::arguments::ProjectArgs;
use crate::terminal::print_lines;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity check
  parity check --config ci/parity.yaml
  parity check --legacy ./old --candidate ./new scenarios/";

#[derive(Debug, clap::Args)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    project: ProjectArgs,
}

pub(crate) fn check(arguments: CheckArgs) -> Result<CommandStatus, Failure> {
    let ValidProject { warnings, layers, cases, features } = check::check(&arguments.project.into())?;
    let mut lines: Vec<_> = warnings.iter().map(|warning| format!("warning: {warning}")).collect();
    let counts = [(layers, "layer"), (cases, "case"), (features, "feature")];
    lines.push(format!("valid: {}", counts.map(|(number, noun)| words::count(number, noun)).join(", ")));
    print_lines(&lines);
    Ok(CommandStatus::Pass)
}
