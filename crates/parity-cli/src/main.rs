//! The `parity` command: arguments, wiring, the terminal and exit codes.

mod action;
mod assert;
mod check;
mod checkout;
mod diff;
mod exit;
mod failure;
mod findings;
mod outputs;
mod run;
mod saved;
mod signals;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::exit::Exit;
use crate::failure::Failure;

const EXIT_CODES: &str = "\
Exit codes:
  0    pass
  1    fail
  2    bad usage or a bad input file; nothing ran
  3    unproven: a case or a step errored, or nothing was compared
  130  cancelled; the partial report is written";

/// Proves that a rewrite behaves like the program it replaces.
#[derive(Parser)]
#[command(name = "parity", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the layers, compare the two sides, and write the report.
    #[command(after_help = run::EXAMPLES)]
    Run(run::RunArgs),
    /// Compare two saved files or folders.
    #[command(after_help = diff::EXAMPLES)]
    Diff(diff::DiffArgs),
    /// Check a saved log against assertions, without starting a program.
    #[command(after_help = assert::EXAMPLES)]
    Assert(assert::AssertArgs),
    /// Validate the config, the scenarios and the inventory, without running anything.
    Check(check::CheckArgs),
    /// The GitHub Action's entry point. Reads INPUT_* and GITHUB_*.
    Action,
}

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == parity_runner::WARDEN_ARGUMENT) {
        return parity_runner::serve_as_warden().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let exit = dispatch(Cli::parse().command).unwrap_or_else(|failure| {
        failure.print();
        failure.exit
    });
    exit.into()
}

fn dispatch(command: Command) -> Result<Exit, Failure> {
    match command {
        Command::Run(arguments) => Ok(Exit::of(&run::run(&arguments, &signals::cancel_on_signals())?.report)),
        Command::Diff(arguments) => diff::diff(&arguments),
        Command::Assert(arguments) => assert::assert(&arguments),
        Command::Check(arguments) => check::check(arguments),
        Command::Action => Ok(action::action()),
    }
}
