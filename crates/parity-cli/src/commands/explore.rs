//! `parity explore`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use parity_app::{CaseSelection, CommandStatus, Failure, explore};
use parity_config::ExploreSettings;

use crate::arguments::ProjectArgs;
use crate::console::Console;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity explore
  parity explore --for 10m --to scenarios/found.yaml
  parity explore --tries 2000 --seed 7 --case 'export/*'

Exit codes:
  0  nothing was found
  1  something was found
  3  nothing could be explored";

#[derive(Debug, clap::Args)]
pub(crate) struct ExploreArgs {
    #[command(flatten)]
    project: ProjectArgs,
    /// How long to search. Shrinking a find may take 10 seconds more [default: 60s, unless --tries is given].
    #[arg(long = "for", value_name = "TIME", value_parser = duration)]
    duration: Option<Duration>,
    /// How many inputs to try. If you give --for too, the search ends at the first limit that it reaches.
    #[arg(long, value_name = "N")]
    tries: Option<NonZeroU64>,
    /// The random seed that chooses the inputs. With --tries, the same seed gives the same result [default: a new
    /// seed each time].
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Vary only the cases whose id or name matches. May be repeated.
    #[arg(long = "case", value_name = "GLOB", allow_hyphen_values = true)]
    cases: Vec<String>,
    /// How many inputs run at once, up to 16 [default: the number of processors].
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Add the finds to this scenario file [default: replace .parity/found.yaml].
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
    /// It is taken only to be refused with a reason.
    #[arg(long, hide = true)]
    allow_side_effects: bool,
}

fn duration(text: &str) -> Result<Duration, String> {
    ExploreSettings::parse_duration(text)
        .map_err(|error| format!("{}; {}", error.message, error.help.unwrap_or_default()))
}

pub(crate) fn explore(arguments: ExploreArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let ExploreArgs { project, duration, tries, seed, cases, jobs, to, allow_side_effects } = arguments;
    let selection =
        CaseSelection { project: project.into(), cases, layers: Vec::new(), jobs, allow_side_effects };
    let settings = ExploreSettings { duration, tries: tries.map(NonZeroU64::get), seed };
    let search = explore::explore(&selection, settings, to.as_deref(), console)?;
    console.take_view().conclude_search(&search);
    Ok(search.status)
}
