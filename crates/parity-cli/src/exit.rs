//! The exit codes. Scripts depend on them.

use std::process::ExitCode;

use parity_app::CommandStatus;

pub(crate) fn code(status: CommandStatus) -> ExitCode {
    ExitCode::from(match status {
        CommandStatus::Pass => 0,
        CommandStatus::Fail => 1,
        CommandStatus::BadInput => 2,
        CommandStatus::Unproven => 3,
        CommandStatus::Cancelled => 130,
    })
}
