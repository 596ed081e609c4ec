//! What `freeze` and `record` have stored.

use parity_report::Report;

use crate::status::CommandStatus;

pub struct StoredCases {
    /// A case that is `covered` has been stored. The verdict means nothing.
    pub report: Report,
    pub has_failed: bool,
    pub folder: String,
    /// The files of cases that no longer exist.
    pub removed: Vec<String>,
}

impl StoredCases {
    pub fn status(&self) -> CommandStatus {
        match self.has_failed {
            _ if self.report.cancelled => CommandStatus::Cancelled,
            true => CommandStatus::Unproven,
            false => CommandStatus::Pass,
        }
    }
}
