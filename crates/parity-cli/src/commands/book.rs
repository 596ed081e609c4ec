//! `parity book`.

use std::io::Write;
use std::path::PathBuf;

use parity_app::DEFAULT_FOLDER;
use parity_app::book::{self, BookRequest};
use parity_app::{CommandStatus, Failure};
use parity_render::visible;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity book
  parity book downloaded/report.json --out site
  parity book reports/*.json --out site";

#[derive(Debug, clap::Args)]
pub(crate) struct BookArgs {
    /// Saved reports, each a report.json or the folder that holds it. Several reports make one site, with trends.
    #[arg(value_name = "REPORTS", default_value = DEFAULT_FOLDER)]
    reports: Vec<PathBuf>,
    /// The folder for the HTML report. parity replaces this folder whole [default: .parity/book].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub(crate) fn book(arguments: BookArgs) -> Result<CommandStatus, Failure> {
    let BookArgs { reports, out } = arguments;
    let first_page = book::book(&BookRequest { reports, out })?;
    let _ = writeln!(std::io::stdout(), "{}", visible::line(&first_page.to_string_lossy()));
    // It judges nothing, and so exits 0 whatever the reports say.
    Ok(CommandStatus::Pass)
}
