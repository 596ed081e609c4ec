//! The `parity` command: arguments, the terminal, signals and exit codes. `parity-app` does the work.

mod arguments;
mod commands;
mod console;
mod exit;
mod signals;
mod terminal;

use std::process::ExitCode;

use parity_app::CommandStatus;

use crate::commands::CliCommand;
use crate::console::Console;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    if let Some(code) = parity_app::import::serve_if_stand_in() {
        return ExitCode::from(code);
    }
    if let Some(served) = parity_production::serve_if_helper() {
        // This is how a shell says that a program could not be run, and it never passes for legacy.
        return served.map_or(ExitCode::from(126), |()| ExitCode::SUCCESS);
    }
    let command = commands::parse();
    // The shadow passes signals on to the program that serves.
    if !matches!(command, CliCommand::Shadow(_)) {
        signals::clean_up_on_signals();
    }
    let is_action = matches!(command, CliCommand::Action);
    let result = commands::dispatch(command, &Console::new());
    let status = result.unwrap_or_else(|failure| {
        terminal::print_failure(&failure);
        failure.status
    });
    parity_files::temporary::remove_before_exit();
    // The action's exit code is that of what it posted.
    exit::code(if signals::is_cancelled() && !is_action { CommandStatus::Cancelled } else { status })
}
