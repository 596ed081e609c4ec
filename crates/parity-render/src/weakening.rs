//! What every view says about a gate that a change has loosened.

use parity_report::{CaseReport, Loosening, Report, count};

const MAX_NAMED: usize = 3;

pub struct Weakened<'a> {
    pub title: String,
    pub changes: &'a [Loosening],
    /// The cases that pass only because of them.
    pub cases: Vec<&'a CaseReport>,
}

impl<'a> Weakened<'a> {
    /// `None` when the gate is no looser than the base's.
    pub fn of(report: &'a Report) -> Option<Self> {
        let weakening = report.weakening.as_ref()?;
        let cases: Vec<_> = report.cases.iter().filter(|case| case.fails_at_base).collect();
        let allowed =
            weakening.allowed_by.as_ref().map(|by| format!(", allowed by {by}")).unwrap_or_default();
        let title = match weakening.changes.len() {
            0 if cases.is_empty() => return None,
            0 => format!("the gate's settings changed{allowed}"),
            changes => format!("the gate is weakened by {}{allowed}", count(changes, "change")),
        };
        Some(Self { title, changes: &weakening.changes, cases })
    }

    /// `None` when no case depends on the changes.
    pub fn consequence(&self) -> Option<String> {
        let verb = if self.cases.len() == 1 { "passes" } else { "pass" };
        let cause = if self.changes.len() > 1 { "them" } else { "it" };
        (!self.cases.is_empty())
            .then(|| format!("{} {verb} only because of {cause}", count(self.cases.len(), "case")))
    }
}

/// The change, and what it bears on.
pub fn describe(change: &Loosening) -> String {
    let named = &change.affects[..change.affects.len().min(MAX_NAMED)];
    match change.affected.saturating_sub(named.len()) {
        _ if named.is_empty() => change.message.clone(),
        0 => format!("{} (`{}`)", change.message, named.join("`, `")),
        more => format!("{} (`{}` and {more} more)", change.message, named.join("`, `")),
    }
}
