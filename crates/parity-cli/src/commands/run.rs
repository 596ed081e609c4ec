//! `parity run`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use parity_app::merge::MAX_SHARDS;
use parity_app::run::{self, RunRequest};
use parity_app::{CommandStatus, Failure};
use parity_config::SelfCheck;
use parity_config::project::ShardOf;

use crate::arguments::{CaseArgs, OutputArgs, ProjectArgs};
use crate::console::Console;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity run
  parity run --layer parity --case 'export/*'
  parity run --failed --keep
  parity run --fail-fast --json
  parity run --base main-report.json
  parity run --legacy env --candidate busybox cases.yaml";

#[derive(Debug, clap::Args)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    cases: CaseArgs,
    /// The folder for the report [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Run only the cases and layers that failed or were unproven in the last run.
    #[arg(long)]
    failed: bool,
    /// Split the cases into N parts, and run only part I. `parity merge` joins the reports.
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<ShardOf>,
    /// Label each difference as new, changed, fixed or known, compared with this report of a full run. The
    /// verdict stays the same.
    #[arg(long, value_name = "REPORT")]
    base: Option<PathBuf>,
    /// Check whether the changes since this git ref weaken the gate, or need a change to the inventory [default:
    /// a pull request's base].
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// Run legacy itself, even where its results are frozen.
    #[arg(long)]
    live: bool,
    /// How many times legacy may run again in a case that diverged, to see whether the case is flaky [default: 2,
    /// or none once the case's cause has proved steady].
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(..=SelfCheck::MAX_RERUNS))]
    reruns: Option<usize>,
    /// The platform's name in the report, for the cutover [default: `$PARITY_PLATFORM`, or a name such as
    /// linux-x86_64].
    #[arg(long, value_name = "NAME", value_parser = parity_config::cutover::plain_name)]
    platform: Option<String>,
    /// Keep the sandboxes after the run, and print where they are.
    #[arg(long)]
    keep: bool,
    /// Continue after a step or a layer that did not pass.
    #[arg(long)]
    keep_going: bool,
    /// Start no more cases once N have diverged or are unproven. N is 1 if you leave it out. It cannot be used
    /// with --shard.
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "1", value_parser = limit, conflicts_with = "shard")]
    fail_fast: Option<NonZeroUsize>,
    /// Do not build the HTML report.
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    output: OutputArgs,
}

fn limit(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "write a number above 0, and put scenario files before this flag")
}

fn shard(text: &str) -> Result<ShardOf, String> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let shard = numbers.map(|(index, count)| ShardOf { index, count });
    shard.filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= MAX_SHARDS).ok_or_else(
        || format!("write one such as `2/4`: shards are counted from 1, and there are at most {MAX_SHARDS}"),
    )
}

pub(crate) fn run(arguments: RunArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let RunArgs {
        project,
        cases,
        out,
        failed,
        shard,
        base,
        since,
        live,
        reruns,
        platform,
        keep,
        keep_going,
        fail_fast,
        no_book,
        output,
    } = arguments;
    console.use_settings(output.settings(project.config(), out.as_deref()));
    let request = RunRequest {
        selection: cases.within(project),
        out,
        failed,
        shard,
        base,
        since,
        live,
        reruns,
        platform,
        keep,
        keep_going,
        fail_fast,
        no_book,
        ..RunRequest::default()
    };
    Ok(CommandStatus::of(&run::run(&request, console)?.report))
}
