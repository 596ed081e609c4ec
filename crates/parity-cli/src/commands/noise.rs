//! `parity noise`.

use std::io::Write;

use clap::builder::RangedU64ValueParser;
use parity_app::{CommandStatus, Failure, Frontend};
use parity_app::{Notice, noise};

use crate::arguments::{CaseArgs, ProjectArgs};
use crate::console::Console;
use crate::terminal::RunView;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity noise
  parity noise --runs 10 --case 'export/*'
  parity noise >>parity.yaml";

#[derive(Debug, clap::Args)]
pub(crate) struct NoiseArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    cases: CaseArgs,
    /// How many times legacy runs in each case, from 2 to 100. If the order of its output varies, it runs four
    /// times as often.
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = RangedU64ValueParser::<usize>::new().range(2..=100))]
    runs: usize,
}

/// Only the YAML goes to stdout, so that it can be appended to a file.
pub(crate) fn noise(arguments: NoiseArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let NoiseArgs { project, cases, runs } = arguments;
    console.use_view(RunView::on_stderr);
    let Some(study) = noise::noise(&cases.within(project), runs, console)? else {
        console.notify(Notice::Warning(parity_runner::CANCELLED));
        return Ok(CommandStatus::Cancelled);
    };
    if !study.proposal.entries.is_empty() {
        // The line break ends a file that has none. A reader that has gone away changes nothing.
        let _ = write!(std::io::stdout(), "\n{}", study.proposal.to_yaml());
    }
    console.take_view().conclude_noise(&study, runs);
    Ok(if study.is_complete { CommandStatus::Pass } else { CommandStatus::Unproven })
}
