//! `parity coverage`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use parity_app::coverage::{self, CoverageRequest};
use parity_app::{CommandStatus, Failure};
use parity_config::coverage::CoverageRecipe;

use crate::arguments::{CaseArgs, ProjectArgs};
use crate::console::Console;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity coverage
  parity coverage --recipe python
  parity coverage scenarios/ .parity/found.yaml

Exit codes:
  0  the coverage was measured
  1  the coverage is under a layer's minimum
  3  the coverage could not be measured";

#[derive(Debug, clap::Args)]
pub(crate) struct CoverageArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    cases: CaseArgs,
    /// The recipe that measures legacy. It overrides legacy's `coverage` in the config.
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(CoverageRecipe::names()))]
    recipe: Option<String>,
    /// The folder for the report [default: .parity/coverage beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Do not build the HTML report.
    #[arg(long)]
    no_book: bool,
}

pub(crate) fn coverage(arguments: CoverageArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let CoverageArgs { project, cases, recipe, out, no_book } = arguments;
    let request = CoverageRequest { selection: cases.within(project), recipe, out, no_book };
    let completed = coverage::coverage(&request, console)?;
    console.take_view().conclude_coverage(&completed);
    Ok(CommandStatus::of(&completed.report))
}
