//! The `parity` command: arguments, wiring, the terminal and exit codes.

mod accept;
mod action;
mod assert;
mod audit;
mod base_gate;
mod book;
mod capture;
mod check;
mod checkout;
mod completions;
mod cutover;
mod diff;
mod earlier;
mod exit;
mod failure;
mod findings;
mod freeze;
mod history;
mod init;
mod inventory;
mod lock;
mod merge;
mod monitor;
mod noise;
mod outputs;
mod project_args;
mod publication;
mod receipt;
mod record;
mod repository;
mod run;
mod saved;
mod schema;
mod shadow;
mod signals;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::exit::Exit;
use crate::failure::Failure;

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
  3    unproven: a case or a step errored, or nothing was compared
  130  cancelled; the partial report is written";

/// Proves that a rewrite behaves like the program it replaces.
#[derive(Parser)]
#[command(name = "parity", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a config, a first scenario, an inventory and a workflow. Overwrites nothing.
    #[command(after_help = init::EXAMPLES)]
    Init(init::InitArgs),
    /// Run the layers, compare the two sides, and write the report.
    #[command(after_help = run::EXAMPLES)]
    Run(run::RunArgs),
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

fn main() -> ExitCode {
    if let Some(served) = parity_production::serve_if_helper() {
        // This is how a shell says that a program could not be run, and it never passes for legacy.
        return served.map_or(ExitCode::from(126), |()| ExitCode::SUCCESS);
    }
    let command = shadow::ShadowArgs::of_this_call().map_or_else(|| Cli::parse().command, Command::Shadow);
    // The shadow passes signals on to the program that serves.
    if !matches!(command, Command::Shadow(_)) {
        signals::clean_up_on_signals();
    }
    let is_action = matches!(command, Command::Action);
    let exit = dispatch(command).unwrap_or_else(|failure| {
        failure.print();
        failure.exit
    });
    parity_files::temporary::remove_before_exit();
    // The action's exit code is that of what it posted.
    if signals::is_cancelled() && !is_action { Exit::Cancelled } else { exit }.into()
}

fn dispatch(command: Command) -> Result<Exit, Failure> {
    match command {
        Command::Init(arguments) => init::init(arguments),
        Command::Run(arguments) => Ok(Exit::of(&run::run(&arguments, &signals::cancel_on_signals())?.report)),
        Command::Accept(arguments) => accept::accept(&arguments),
        Command::Noise(arguments) => noise::noise(&arguments, &signals::cancel_on_signals()),
        Command::Audit(arguments) => audit::audit(arguments, &signals::cancel_on_signals()),
        Command::Freeze(arguments) => freeze::freeze(&arguments, &signals::cancel_on_signals()),
        Command::Record(arguments) => record::record(arguments, &signals::cancel_on_signals()),
        Command::Merge(arguments) => merge::merge(&arguments),
        Command::Book(arguments) => book::book(&arguments),
        Command::Diff(arguments) => diff::diff(&arguments),
        Command::Assert(arguments) => assert::assert(&arguments),
        Command::Check(arguments) => check::check(arguments),
        Command::Inventory(command) => inventory::dispatch(&command),
        Command::Shadow(arguments) => shadow::shadow(arguments).map(|never| match never {}),
        Command::Monitor(arguments) => monitor::monitor(&arguments),
        Command::Capture(arguments) => capture::capture(&arguments),
        Command::Cutover(arguments) => cutover::cutover(&arguments),
        Command::Receipt(arguments) => receipt::receipt(&arguments),
        Command::Completions(arguments) => completions::completions(&arguments, Cli::command()),
        Command::Schema(arguments) => schema::schema(&arguments),
        Command::Action => Ok(action::action()),
    }
}
