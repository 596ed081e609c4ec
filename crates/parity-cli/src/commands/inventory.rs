//! `parity inventory`.

use std::path::PathBuf;

use parity_app::Notice;
use parity_app::inventory::{self, DraftRequest, InventoryCheckRequest};
use parity_app::{CommandStatus, Failure, Frontend};
use parity_gate::draft::Pattern;

use crate::console::Console;

pub(crate) const EXAMPLES: &str = r"Examples:
  parity inventory draft
  parity inventory draft --source 'legacy/**/*.py' --pattern 'function=^def (\w+)'
  parity inventory check
  parity inventory check unit.xml .parity/report.json";

#[derive(Debug, clap::Subcommand)]
pub(crate) enum InventoryCommand {
    /// Add a row for each feature that legacy is seen to have.
    #[command(after_help = EXAMPLES)]
    Draft(DraftArgs),
    /// Check the rows against saved reports, without running anything.
    #[command(after_help = EXAMPLES)]
    Check(InventoryCheckArgs),
}

#[derive(Debug, clap::Args)]
pub(crate) struct DraftArgs {
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The command of the program that is being replaced. It overrides the config's `legacy`, with all its
    /// settings.
    #[arg(long, value_name = "CMD")]
    legacy: Option<String>,
    /// Do not start legacy to read its subcommands and flags from its help.
    #[arg(long, conflicts_with = "legacy")]
    no_help: bool,
    /// The run in which to look for events, output files and coverage [default: the last one, if any].
    #[arg(long, value_name = "REPORT")]
    report: Option<PathBuf>,
    /// A file, folder or glob of legacy's source, under the project root. May be repeated.
    #[arg(long = "source", value_name = "GLOB", requires = "patterns")]
    sources: Vec<String>,
    /// What to look for in the source. The regex's groups give each row its name. May be repeated.
    #[arg(long = "pattern", value_name = "KIND=REGEX", requires = "sources")]
    patterns: Vec<Pattern>,
    /// The phase of the new rows. A row fails the gate until it has a test, unless its phase is not yet due.
    #[arg(long, value_name = "TEXT")]
    phase: Option<String>,
    /// The file to write [default: the config's inventory, or else features.csv].
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct InventoryCheckArgs {
    /// Test reports, and at most one report.json [default: the last run's report, or else the test reports that
    /// the steps name].
    reports: Vec<PathBuf>,
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Compare the inventory and its watched paths with this git ref [default: a pull request's base].
    #[arg(long, value_name = "REF")]
    since: Option<String>,
}

pub(crate) fn inventory(command: InventoryCommand, console: &Console) -> Result<CommandStatus, Failure> {
    match command {
        InventoryCommand::Draft(DraftArgs {
            config,
            legacy,
            no_help,
            report,
            sources,
            patterns,
            phase,
            to,
        }) => inventory::draft(
            &DraftRequest { config, legacy, no_help, report, sources, patterns, phase, to },
            console,
        ),
        InventoryCommand::Check(InventoryCheckArgs { reports, config, since }) => {
            let report = inventory::check(&InventoryCheckRequest { reports, config, since }, console)?;
            console.notify(Notice::RunEnded(&report, &[]));
            Ok(CommandStatus::of(&report))
        }
    }
}
