//! Each command's arguments and help, and how its result is shown.

mod accept;
mod action;
mod assert;
mod audit;
mod book;
mod capture;
mod check;
mod completions;
mod coverage;
mod cutover;
mod diff;
mod explore;
mod freeze;
mod help;
mod import;
mod init;
mod inventory;
mod merge;
mod monitor;
mod noise;
mod receipt;
mod record;
#[cfg(test)]
mod reference;
mod run;
mod schema;
mod shadow;
mod show;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use parity_app::{CommandStatus, Failure};

use crate::console::Console;

const AFTER_HELP: &str = "\
Examples:
  parity init
  parity run
  parity run --legacy 'python3 ./old.py' --candidate ./new scenarios/
  parity help run

Exit codes:
  0    pass
  1    fail
  2    bad usage or a bad input file; nothing ran
  3    unproven: a case or a step had an error, or nothing was compared
  130  cancelled; the partial report is written";

/// Proves that a rewrite (candidate) behaves like the program it replaces (legacy).
#[derive(Parser)]
#[command(name = "parity", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
}

#[derive(Subcommand)]
pub(crate) enum CliCommand {
    /// Set up a project: a config, a first case and a CI workflow.
    #[command(after_help = init::EXAMPLES)]
    Init(init::InitArgs),
    /// Run both programs on every case, and report how they differ.
    #[command(after_help = run::EXAMPLES)]
    Run(run::RunArgs),
    /// Show the last run's differences, by cause or by case.
    #[command(after_help = show::EXAMPLES)]
    Show(show::ShowArgs),
    /// Turn a test suite, or a HAR recording, into cases.
    #[command(after_help = import::EXAMPLES)]
    Import(import::ImportArgs),
    /// Search for inputs on which the two programs differ.
    #[command(after_help = explore::EXAMPLES)]
    Explore(explore::ExploreArgs),
    /// Show the parts of legacy's code that no case reaches.
    #[command(after_help = coverage::EXAMPLES)]
    Coverage(coverage::CoverageArgs),
    /// Accept the last run's differences, by writing waivers.
    #[command(after_help = accept::EXAMPLES)]
    Accept(accept::AcceptArgs),
    /// Find what varies in legacy's own output, and propose rules.
    #[command(after_help = noise::EXAMPLES)]
    Noise(noise::NoiseArgs),
    /// Find changes of output that the gate would not notice.
    #[command(after_help = audit::EXAMPLES)]
    Audit(audit::AuditArgs),
    /// Store legacy's results, so that later runs do not need legacy.
    #[command(after_help = freeze::EXAMPLES)]
    Freeze(freeze::FreezeArgs),
    /// Record legacy's requests to HTTP services, for runs to replay.
    #[command(after_help = record::EXAMPLES)]
    Record(record::RecordArgs),
    /// Join the reports of a run's shards into one.
    #[command(after_help = merge::EXAMPLES)]
    Merge(merge::MergeArgs),
    /// Build the HTML report from saved reports.
    #[command(after_help = book::EXAMPLES)]
    Book(book::BookArgs),
    /// Compare two saved files or folders.
    #[command(after_help = diff::EXAMPLES)]
    Diff(diff::DiffArgs),
    /// Check a saved log against assertions.
    #[command(after_help = assert::EXAMPLES)]
    Assert(assert::AssertArgs),
    /// Check the project's files for mistakes, and run nothing.
    #[command(after_help = check::EXAMPLES)]
    Check(check::CheckArgs),
    /// Draft or check the inventory, the list of legacy's features.
    #[command(subcommand, after_help = inventory::EXAMPLES)]
    Inventory(inventory::InventoryCommand),
    /// Serve a real call, and repeat a sample with the other program.
    #[command(after_help = shadow::EXAMPLES)]
    Shadow(shadow::ShadowArgs),
    /// Report on shadow logs: parity rate, cost, crashes and alerts.
    #[command(after_help = monitor::EXAMPLES)]
    Monitor(monitor::MonitorArgs),
    /// Turn a mismatch from the shadow into a case.
    #[command(after_help = capture::EXAMPLES)]
    Capture(capture::CaptureArgs),
    /// Decide whether to release the candidate: GO, HOLD or ROLLBACK.
    #[command(after_help = cutover::EXAMPLES)]
    Cutover(cutover::CutoverArgs),
    /// Record that a check passed, for a reviewer to sign.
    #[command(after_help = receipt::EXAMPLES)]
    Receipt(receipt::ReceiptArgs),
    /// Print a completion script for your shell.
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::CompletionsArgs),
    /// Print the JSON Schema of a kind of file, for your editor.
    #[command(after_help = schema::EXAMPLES)]
    Schema(schema::SchemaArgs),
    /// Run as the GitHub Action. Only GitHub's runner calls this.
    #[command(after_help = action::EXAMPLES)]
    Action,
}

/// Exits when the arguments are wrong, or ask for help.
pub(crate) fn parse() -> CliCommand {
    if let Some(arguments) = shadow::ShadowArgs::of_this_call() {
        return CliCommand::Shadow(arguments);
    }
    let matches = help::group_by_task(Cli::command()).get_matches();
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command
}

pub(crate) fn dispatch(command: CliCommand, console: &Console) -> Result<CommandStatus, Failure> {
    match command {
        CliCommand::Accept(arguments) => accept::accept(arguments, console),
        CliCommand::Action => Ok(action::action(console)),
        CliCommand::Assert(arguments) => assert::assert(arguments),
        CliCommand::Audit(arguments) => audit::audit(arguments, console),
        CliCommand::Book(arguments) => book::book(arguments),
        CliCommand::Capture(arguments) => capture::capture(arguments),
        CliCommand::Check(arguments) => check::check(arguments),
        CliCommand::Completions(arguments) => completions::completions(&arguments, Cli::command()),
        CliCommand::Coverage(arguments) => coverage::coverage(arguments, console),
        CliCommand::Cutover(arguments) => cutover::cutover(arguments, console),
        CliCommand::Diff(arguments) => diff::diff(arguments),
        CliCommand::Explore(arguments) => explore::explore(arguments, console),
        CliCommand::Freeze(arguments) => freeze::freeze(arguments, console),
        CliCommand::Import(arguments) => import::import(arguments, console),
        CliCommand::Init(arguments) => init::init(arguments, console),
        CliCommand::Inventory(arguments) => inventory::inventory(arguments, console),
        CliCommand::Merge(arguments) => merge::merge(arguments, console),
        CliCommand::Monitor(arguments) => monitor::monitor(arguments, console),
        CliCommand::Noise(arguments) => noise::noise(arguments, console),
        CliCommand::Receipt(arguments) => receipt::receipt(arguments, console),
        CliCommand::Record(arguments) => record::record(arguments, console),
        CliCommand::Run(arguments) => run::run(arguments, console),
        CliCommand::Schema(arguments) => schema::schema(&arguments),
        CliCommand::Shadow(arguments) => shadow::shadow(arguments).map(|never| match never {}),
        CliCommand::Show(arguments) => show::show(arguments),
    }
}
