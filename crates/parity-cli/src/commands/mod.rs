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
mod import;
mod init;
mod inventory;
mod merge;
mod monitor;
mod noise;
mod receipt;
mod record;
mod run;
mod schema;
mod shadow;
mod show;

use clap::{CommandFactory, Parser, Subcommand};
use parity_app::{CommandStatus, Failure};

use crate::console::Console;

const AFTER_HELP: &str = "\
Examples:
  parity init
  parity run
  parity show
  parity run --legacy 'python3 ./old.py' --candidate ./new scenarios/
  parity help run

Exit codes:
  0    pass
  1    fail
  2    bad usage or a bad input file; nothing ran
  3    unproven: a case or a step errored, or nothing was compared
  130  cancelled; the partial report is written";

/// Proves that a rewrite behaves like the program it replaces.
#[derive(Parser)]
#[command(name = "parity", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
}

#[derive(Subcommand)]
pub(crate) enum CliCommand {
    /// Write a config, a first scenario, an inventory and a workflow. Overwrites nothing.
    #[command(after_help = init::EXAMPLES)]
    Init(init::InitArgs),
    /// Run the layers, compare the two sides, and write the report.
    #[command(after_help = run::EXAMPLES)]
    Run(run::RunArgs),
    /// Show the last run's causes, the differences of one cause, or one case. Runs nothing.
    #[command(after_help = show::EXAMPLES)]
    Show(show::ShowArgs),
    /// Make cases of a test suite's calls to legacy, or of a recording in HAR.
    #[command(after_help = import::EXAMPLES)]
    Import(import::ImportArgs),
    /// Vary the cases, to find inputs on which the two sides differ.
    #[command(after_help = explore::EXAMPLES)]
    Explore(explore::ExploreArgs),
    /// Run legacy under a coverage tool, and show the code that no case reaches.
    #[command(after_help = coverage::EXAMPLES)]
    Coverage(coverage::CoverageArgs),
    /// Write waivers for the last run's differences, or prune those that no longer apply.
    #[command(after_help = accept::EXAMPLES)]
    Accept(accept::AcceptArgs),
    /// Run legacy against itself, and propose the narrowest rules for what varies.
    #[command(after_help = noise::EXAMPLES)]
    Noise(noise::NoiseArgs),
    /// Mutate the outputs of passing cases, and show what the gate would not notice.
    #[command(after_help = audit::EXAMPLES)]
    Audit(audit::AuditArgs),
    /// Store legacy's results, so that later runs do not need it.
    #[command(after_help = freeze::EXAMPLES)]
    Freeze(freeze::FreezeArgs),
    /// Record what legacy asks of each service, and run the cases again on the new cassettes.
    #[command(after_help = record::EXAMPLES)]
    Record(record::RecordArgs),
    /// Join the reports of a run's shards into one.
    #[command(after_help = merge::EXAMPLES)]
    Merge(merge::MergeArgs),
    /// Render saved reports as a book that opens from disk.
    #[command(after_help = book::EXAMPLES)]
    Book(book::BookArgs),
    /// Compare two saved files or folders.
    #[command(after_help = diff::EXAMPLES)]
    Diff(diff::DiffArgs),
    /// Check a saved log against assertions, without starting a program.
    #[command(after_help = assert::EXAMPLES)]
    Assert(assert::AssertArgs),
    /// Validate the config, the scenarios and the inventory, without running anything.
    #[command(after_help = check::EXAMPLES)]
    Check(check::CheckArgs),
    /// Draft the inventory from legacy, or check it against saved reports.
    #[command(subcommand, after_help = inventory::EXAMPLES)]
    Inventory(inventory::InventoryCommand),
    /// Serve a real call with legacy, and repeat a sample of such calls with the candidate.
    #[command(after_help = shadow::EXAMPLES)]
    Shadow(shadow::ShadowArgs),
    /// Report on shadow logs: parity, drift, cost, crashes and alerts.
    #[command(after_help = monitor::EXAMPLES)]
    Monitor(monitor::MonitorArgs),
    /// Turn a mismatch that the shadow kept into a scenario.
    #[command(after_help = capture::EXAMPLES)]
    Capture(capture::CaptureArgs),
    /// Decide GO, HOLD or ROLLBACK from the evidence.
    #[command(after_help = cutover::EXAMPLES)]
    Cutover(cutover::CutoverArgs),
    /// Record that a command or a checklist passed for this commit and artifact, for a reviewer to sign.
    #[command(after_help = receipt::EXAMPLES)]
    Receipt(receipt::ReceiptArgs),
    /// Print a script that completes parity's commands and flags in a shell.
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::CompletionsArgs),
    /// Print the JSON Schema of a file that you write, for your editor.
    #[command(after_help = schema::EXAMPLES)]
    Schema(schema::SchemaArgs),
    /// The GitHub Action's entry point. Reads INPUT_* and GITHUB_*.
    #[command(after_help = action::EXAMPLES)]
    Action,
}

/// Exits when the arguments are wrong, or ask for help.
pub(crate) fn parse() -> CliCommand {
    shadow::ShadowArgs::of_this_call().map_or_else(|| Cli::parse().command, CliCommand::Shadow)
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
