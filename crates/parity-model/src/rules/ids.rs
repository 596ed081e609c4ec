//! Which targets take part in a case's correspondence of identifiers.

use crate::scenario::{Source, Target};

impl Target {
    /// What parity itself lists takes no part, since its order follows the identifiers' spelling.
    pub fn holds_ids(&self) -> bool {
        !matches!(self.source, Source::ExitCode | Source::Effects | Source::Leftovers)
            && self.rules.iter().any(|written| written.ids.is_some() || written.rule.finds_ids())
    }
}
