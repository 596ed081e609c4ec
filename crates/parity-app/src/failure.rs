//! Why a command gave no result.

use std::fmt;

use parity_files::Diagnostic;

use crate::status::CommandStatus;

#[derive(Debug)]
pub struct Failure {
    pub status: CommandStatus,
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { status: CommandStatus::BadInput, diagnostics }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

/// One line for each diagnostic.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().take(Self::MAX_SHOWN).try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}

impl Failure {
    /// How many diagnostics are worth showing.
    pub const MAX_SHOWN: usize = 50;

    /// The input was sound, but the command could not do its work.
    pub(crate) fn unproven(diagnostic: Diagnostic) -> Self {
        Self { status: CommandStatus::Unproven, diagnostics: vec![diagnostic] }
    }
}
